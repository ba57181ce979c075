"""The steps that a panel and an ask share. Each asks the seats, unless the ledger has its result already."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, TypeVar, get_args

from msgspec.structs import replace

from tribunal import text
from tribunal.errors import MalformedReply
from tribunal.evidence import edits, quotes, unread
from tribunal.evidence.citations import Citations
from tribunal.evidence.tree import Tree
from tribunal.ledger import packet, remarks
from tribunal.ledger.entries import Match, Round, Statement
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.packet import Packet
from tribunal.ledger.prompts import Prompts
from tribunal.ledger.remarks import Found, Remark
from tribunal.ledger.replies import match
from tribunal.ledger.replies.reader import read_answer, read_report
from tribunal.ledger.replies.types import Report
from tribunal.ledger.restatement import restatement
from tribunal.ledger.second_try import Tries
from tribunal.ledger.state import LedgerState
from tribunal.ledger.statement import Occasion, faults
from tribunal.records.citation import Span
from tribunal.records.terms import Severity
from tribunal.records.value import Value
from tribunal.replies.json import is_json, stray_words
from tribunal.runs.caller import Caller, Question
from tribunal.seats.failures import Cause
from tribunal.seats.seat import Seat

T = TypeVar("T")


class Deal(Value, frozen=True):
    """Journalled before a step's first call, so that `P3` means the same claim after any resume."""

    packets: dict[str, Packet]
    amendments: int = 0


class LedgerSteps:
    def __init__(self, state: LedgerState, caller: Caller) -> None:
        caller.use_snapshot(state.snapshot)
        self.state, self.caller, self.run, self.plan = state, caller, state.run, state.plan
        self.tree = Tree(state.in_view, self.run.root)
        self.cite = Citations(self.tree, self.plan.brief.text)
        own_names = {id: [info.family for info in self.run.seating.heard(id)] for id in self.run.names}
        own_names |= {id: [*own_names[id], *seat.own_names] for id, seat in caller.seats.items()}
        self.prompts = Prompts(self.plan, self.tree, own_names, caller.sandbox is not None, caller.settings.toolchain)
        for seat in caller.seats.values() if not self.plan.terms.diff else ():
            if not seat.has_files:
                self._note_missing_context(seat)

    def _note_missing_context(self, seat: Seat) -> None:
        given = {*self.prompts.context_for(seat), *self.state.snapshot.generated}
        if named := [name for name in self.state.snapshot.context if name not in given]:
            listed = ", ".join(named[:5]) + (f" and {len(named) - 5:,} more" if len(named) > 5 else "")
            how = (
                "was not given the context, unless it read it through tools"
                if seat.has_tools
                else "cannot open files, so it was not given the context"
            )
            self.run.note(f"Seat {seat.name} {how}: {listed}.")

    @property
    def ledger(self) -> Ledger:
        return self.state.ledger

    def begun(self, step: str) -> bool:
        return self.run.recall(self.state.scope + step, Deal) is not None

    async def round(self, step: str) -> None:
        """Citations are checked as each answer comes in, since they decide whether a seat is asked again."""
        if step in self.ledger.steps:
            return
        deal = self._deal(step)
        tries = {id: Tries() for id in deal.packets}

        def occasion(shown: Packet) -> Occasion:
            return self._occasion(step, shown, tries[shown.reader].set_aside)

        def read(shown: Packet, raw: str) -> Statement:
            answer = read_answer(raw)
            found = faults(answer, occasion(shown), live=True)
            said = tries[shown.reader].add(answer, occasion(shown), is_usable=not found)
            if found:
                raise MalformedReply("; ".join(found[:5]))
            return said

        def salvage(shown: Packet, raw: str, cause: Cause) -> None:
            answer = read_answer(raw)
            if cause == "cut off" or answer.blocks or answer.closings or answer.moves:
                tries[shown.reader].add(answer, occasion(shown), is_usable=False)
            else:
                words = "\n".join(each.text for each in answer.leftovers)
                tries[shown.reader].keep(remarks.in_passing(words, "in a call that failed"), occasion(shown))

        await self._ask_all(
            step,
            deal,
            read,
            salvage,
            held=lambda shown: occasion(shown).remarks,
            flaws=lambda said: tries[said.seat].flaws,
            told_as=step,
            must_read=self._must_read if step == "r0" else {},
            tally=_findings if step == "r0" and not self.plan.terms.quick else None,
        )
        statements = tuple(filter(None, (tries[id].standing(occasion(shown)) for id, shown in deal.packets.items())))
        masked = self.prompts.masked(self.ledger, deal.packets)
        statements = tuple(map(self._with_unread, statements)) if step == "r0" else statements
        self.state.enter(step, Round(step, statements, deal.amendments, masked))

    @property
    def _must_read(self) -> dict[str, Span | None]:
        snapshot, number = self.tree.snapshot, self.plan.terms.part
        span = self.plan.parts[number - 1].lines if number else None
        return {snapshot.stored_as(name): span for name in snapshot.artifacts if name not in (snapshot.left_out or {})}

    def _with_unread(self, said: Statement) -> Statement:
        """What Tribunal's tools never gave a seat is unread, whatever the seat says."""
        step, snapshot = self.state.scope + "r0", self.tree.snapshot
        tries = [
            call.unread or ()
            for call in self.run.calls
            if (call.step, call.seat, call.cause) == (step, said.seat, None)
        ]
        missed = [
            name for name in snapshot.artifacts if tries and all(snapshot.stored_as(name) in each for each in tries)
        ]
        if not missed:
            return said
        words = f"{said.unread}\nTribunal's tools did not give it all of {', '.join(missed[:20])}".strip()
        return replace(said, unread=words, unread_artifacts=tuple(sorted({*said.unread_artifacts, *missed})))

    async def match(self, step: Literal["match", "rematch", "fair"] = "match") -> None:
        if step in self.ledger.steps:
            return
        deal = self._deal(step)
        said: dict[str, list[Found]] = {id: [] for id in deal.packets}

        def keep_prose(shown: Packet, raw: str, *_: object) -> None:
            said[shown.reader] += remarks.in_passing(match.prose(raw), "in the match")

        def read(shown: Packet, raw: str) -> Report:
            try:
                report = report_of(self.ledger, shown, raw)
            except MalformedReply:
                keep_prose(shown, raw)
                raise
            keep_prose(shown, stray_words(raw) if is_json(raw) else raw)
            return report

        tries = await self._ask_all(step, deal, read, keep_prose, optional=True, told_as="match")
        reports = {id: usable[-1] if usable else None for id, usable in tries.items()}
        known = list(self.ledger.remarks.values())
        made = tuple(
            remark
            for id, found in said.items()
            for remark in remarks.numbered(found, id, step, known, self.plan.terms.number)
        )
        self.state.enter(step, Match(step, reports, self.prompts.masked(self.ledger, deal.packets), made))

    async def reverify(self, step: str, packets: dict[str, Packet]) -> None:
        """A seat that gives no usable answer leaves its claims as they were."""
        if step in self.ledger.steps:
            return

        def read(shown: Packet, raw: str) -> Statement:
            return restatement(read_answer(raw), self._occasion(step, shown))

        tries = await self._ask_all(step, self._deal(step, packets), read, optional=True, told_as="reverify")
        self.state.enter(step, Round(step, tuple(usable[-1] for usable in tries.values() if usable)))

    def _deal(self, step: str, packets: dict[str, Packet] | None = None) -> Deal:
        ledger, scope = self.ledger, self.state.scope

        def deal() -> Deal:
            readers = ledger.seats or tuple(self.run.names)
            return Deal(
                packets or packet.deal(ledger, step, readers, self.run.start.id + scope), len(ledger.amendments)
            )

        return self.run.step(scope + step, Deal, deal)

    async def _ask_all(
        self,
        step: str,
        deal: Deal,
        read: Callable[[Packet, str], T],
        salvage: Callable[[Packet, str, Cause], None] = lambda *_: None,
        held: Callable[[Packet], Sequence[Remark]] = lambda _: (),
        **how: Any,
    ) -> dict[str, list[T]]:
        ledger, amendments = self.ledger, self.ledger.amendments[: deal.amendments]

        def question(shown: Packet) -> Question[T]:
            return Question(
                self.state.scope + step,
                prompt=lambda seat: self.prompts.render(step, seat, ledger, shown, amendments, held(shown)),
                schema=lambda seat: self.prompts.schema(step, seat, ledger, shown, held(shown)),
                read=partial(read, shown),
                salvage=partial(salvage, shown),
                **how,
            )

        return await self.caller.ask_all({id: question(shown) for id, shown in deal.packets.items()})

    def _occasion(self, step: str, shown: Packet, set_aside: tuple[Remark, ...] = ()) -> Occasion:
        artifacts_in = partial(unread.artifacts_in, tree=self.tree)
        as_fix, brief = partial(edits.as_fix, tree=self.tree), self.plan.brief
        return Occasion(
            shown.reader,
            step,
            self.ledger,
            self.cite,
            artifacts_in,
            brief,
            shown,
            set_aside,
            as_fix,
            self._quotes_intent,
            partial(self._first_prompt, shown.reader),
        )

    def _first_prompt(self, seat: str) -> str:
        asked = (call for call in self.run.calls if (call.step, call.seat) == (f"{self.state.scope}r0", seat))
        return next((self.run.prompt_path(call.stem).read_text("utf-8", "replace") for call in asked), "")

    def _quotes_intent(self, said: str) -> bool:
        change = self.state.snapshot.change
        stated = quotes.Text(f"{change.intent if change else ''}\n{self.plan.brief.text}")
        quoted = [said, *re.findall(r'["“]([^"“”]+)["”]', said)]
        return any(len(quote.split()) >= 3 and stated.find(quote) for quote in quoted)


def report_of(ledger: Ledger, shown: Packet, raw: str) -> Report:
    said = read_report(raw)
    named = {name for group in (*said.same, *said.conflict, said.fair) for name in group}
    named -= shown.dismissed.keys()
    if unknown := sorted((named - shown.theirs.keys()) | ({*said.clear, *said.objections} - shown.remarks.keys())):
        raise MalformedReply(f"it names {', '.join(unknown[:5])}, which the list does not have")

    def ids(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(shown.theirs.get(name) or shown.remarks[name] for name in names if name not in shown.dismissed)

    rated = {shown.theirs[name]: rating for name, rating in said.scores.items() if name in shown.theirs}
    scores = {id: rating for id, rating in rated.items() if ledger.claims[id].position}
    same, conflict = tuple(map(ids, said.same)), tuple(map(ids, said.conflict))
    old = ((group, shown.dismissed[name]) for group in said.same for name in group if name in shown.dismissed)
    repeated = {id: at for group, at in old for id in ids(group)}
    return Report(same, conflict, ids(said.fair), scores, ids(said.clear), ids(said.objections), repeated)


def _findings(said: Statement) -> str:
    severities = Counter(claim.severity for claim in said.claims if claim.severity)
    each = ", ".join(f"{severities[name]} {name}" for name in get_args(Severity) if name in severities)
    return f"{text.count(severities.total(), 'finding')} ({each})" if each else "no findings"
