"""Fill the prompts of a panel or an ask. Their words are in core/templates/."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tribunal import templating, text
from tribunal.checks import layout
from tribunal.checks.layout import Layout
from tribunal.evidence.quotes import split_lines
from tribunal.evidence.snapshot import BEFORE, DIFF, WHY_LEFT_OUT
from tribunal.evidence.tree import Tree
from tribunal.ledger import packet, short_form
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Defect, Dismissal, Ledger, LedgerPlan, Part
from tribunal.ledger.packet import Packet
from tribunal.ledger.remarks import Remark
from tribunal.ledger.replies import schemas
from tribunal.records.brief import Amendment
from tribunal.records.terms import CheckRun
from tribunal.replies.schema import Schema
from tribunal.seats.seat import BYTES_PER_TOKEN, Seat

_LISTED = 100
_CONTEXT_BYTES = 200_000


@dataclass(frozen=True)
class Prompts:
    plan: LedgerPlan
    tree: Tree
    own_names: Mapping[str, Sequence[str]]
    """By seat: what is masked in its words."""
    checks: bool = False
    toolchain: Sequence[str] = ()

    def render(
        self,
        step: str,
        seat: Seat,
        ledger: Ledger,
        shown: Packet,
        amendments: Sequence[Amendment] = (),
        own_remarks: Sequence[Remark] = (),
    ) -> str:
        matching, quick = step in packet.MATCHES, self.plan.terms.quick
        theirs = [self._row(name, ledger.claims[id]) for name, id in shown.theirs.items()]
        needs_files = not matching or (not quick and any(row["check"] for row in theirs))
        page = "panel/match" if matching else f"ask/{step.split('-')[0]}" if quick else f"panel/{step}"
        page = short_form.PAGES[step] if self._is_short(step, seat, shown, own_remarks) else page
        return templating.render(
            f"core/templates/{page}.md",
            quick=quick,
            is_diff=self.plan.terms.diff,
            before=[(text.line(asked), text.line(said.get(shown.reader, ""))) for asked, said in self.plan.before],
            hints=shown.hints,
            reasons={
                name: [n for n, id in shown.theirs.items() if id in ledger.claims[row].rests_on]
                for name, row in shown.theirs.items()
                if quick and ledger.claims[row].position
            },
            brief=self.plan.brief,
            amendments=amendments,
            schema=seat.takes_schema,
            small=seat.small,
            has_files=seat.has_files,
            has_artifacts=self.plan.terms.has_artifacts,
            files=self._files if seat.has_files and needs_files else [],
            unlisted=max(0, len(self.tree.snapshot.artifacts) - _LISTED),
            inline=self._inline if needs_files and not seat.has_files else [],
            inline_context=self.context_for(seat) if needs_files and not seat.has_files else {},
            has_tools=seat.has_tools,
            lacks_files=needs_files and self._lacks_files(seat),
            also_read=self.plan.also_read if needs_files else (),
            theirs=theirs,
            remarks={name: self._remark(ledger.remarks[id]) for name, id in shown.remarks.items()},
            my_remarks={each.id[1:]: self._remark(each) for each in own_remarks if each.stands},
            left_out=[(name, WHY_LEFT_OUT[why]) for name, why in (self.tree.snapshot.left_out or {}).items()][:_LISTED],
            renamed_context=self._renamed_context if seat.has_files and needs_files else [],
            mine=[self._row(name, ledger.claims[id]) for name, id in shown.mine.items()],
            my_positions=[self._row("", row) for row in ledger.positions() if row.seat == shown.reader],
            withdrawn=[self._row("", ledger.claims[id]) for id in shown.withdrawn],
            settled=[self._row(name, ledger.claims[id], ledger) for name, id in shown.settled.items()],
            results=[self._result(name, ledger.checks[at], ledger) for name, at in shown.results.items()],
            intent=self._intent if needs_files else "",
            layout=lambda: self._layout,
            failed_checks=self.plan.terms.failed_checks,
            side=self.plan.sides.get(shown.reader),
            lens=self.plan.lenses.get(shown.reader),
            reruns=ledger.reruns,
            terms=self.plan.terms,
            part=self._part,
            rules={name: _quoted(words, "rules") for name, words in self.plan.rules.items()} if not matching else {},
            language=self.plan.language,
            dismissed=[self._dismissal(each) for each in self.plan.terms.dismissed],
            to_compare={name: self._dismissal(self.plan.terms.dismissed[at]) for name, at in shown.dismissed.items()},
            earlier=[self._defect(defect) for defect in self.plan.terms.earlier],
        )

    def schema(self, step: str, seat: Seat, ledger: Ledger, shown: Packet, own_remarks: Sequence[Remark]) -> Schema:
        quick, rows = self.plan.terms.quick, {name: ledger.claims[id] for name, id in shown.theirs.items()}
        if step in packet.MATCHES:
            to_rate = [name for name, row in rows.items() if quick and row.position]
            with_checks = [name for name, row in rows.items() if row.check]
            # A model that needs the short form calls any two claims the same, which would hide one of them.
            may_pair = not (seat.config.short_form and self.plan.terms.diff)
            return schemas.report_schema([*rows, *shown.dismissed], with_checks, to_rate, list(shown.remarks), may_pair)
        if quick:
            steps = "steps" in shown.hints.values()
            return schemas.quick_schema(self.plan.brief, list(self.tree.snapshot.artifacts), list(shown.mine), steps)
        if self._is_short(step, seat, shown, own_remarks):
            return short_form.schema(step, ledger, shown, short_form.quotable(dict(self._inline).get(DIFF) or ()))
        owed = [name for name, id in shown.theirs.items() if not ledger.claims[id].position]
        owed = [defect.id for defect in ledger.terms.earlier] if step == "r0" else owed
        ids = {"theirs": owed, "mine": list(shown.mine), "settled": list(shown.settled)}
        ids["results"] = [*shown.results, *(name for name, id in shown.settled.items() if ledger.claims[id].standing)]
        ids["remarks"] = [remark.id[1:] for remark in own_remarks if remark.stands]
        # A small model spends minutes on a script, so it is asked for one only where it would be run.
        checks = self.checks or self.plan.scripts or seat.queue != "local"
        return schemas.answer_schema(self.plan.brief, step, list(self.tree.snapshot.artifacts), ids, checks)

    def _is_short(self, step: str, seat: Seat, shown: Packet, own_remarks: Sequence[Remark]) -> bool:
        wanted = seat.config.short_form and seat.takes_schema
        return wanted and short_form.suffices(self.plan, step, shown, own_remarks)

    def context_for(self, seat: Seat) -> dict[str, list[str]]:
        """For a seat that cannot open files: each path of the context that fits its prompt whole."""
        snapshot, brief, shown = self.tree.snapshot, self.plan.brief, dict[str, list[str]]()
        # Half is kept for what later rounds add.
        room = min((seat.context_tokens or _CONTEXT_BYTES) * BYTES_PER_TOKEN // 2, _CONTEXT_BYTES)
        room -= sum(file.size for file in snapshot.artifacts.values())
        paths = (*self.plan.also_read, *(check.path for check in brief.checks), *brief.context * (not snapshot.change))
        for path in dict.fromkeys(map(posixpath.normpath, paths)):
            under = (name for name in snapshot.context if path in (".", name) or name.startswith(f"{path}/"))
            names = [name for name in under if name not in shown and not name.startswith(BEFORE)]
            if (size := sum((snapshot.texts.get(name) or snapshot.context[name]).size for name in names)) <= room:
                room -= size
                contents = zip(names, self.tree.contents(names), strict=True)
                shown |= {name: split_lines(content) for name, content in contents if content}
        return shown

    def _lacks_files(self, seat: Seat) -> bool:
        return not seat.has_files and len(self.context_for(seat)) < len(self.tree.snapshot.context)

    def masked(self, ledger: Ledger, packets: Mapping[str, Packet]) -> tuple[str, ...]:
        """The rows in which a name is masked."""
        ids = {
            id for shown in packets.values() for id in (*shown.theirs.values(), *shown.withdrawn, *shown.mine.values())
        }
        said = {
            id: [(c.seat, words) for words in (c.text, c.evidence, c.falsifier)]
            + [(r.seat, r.text) for r in c.rebuttals]
            for id, c in ledger.claims.items()
            if id in ids
        }
        return tuple(id for id, all in said.items() if any(packet.mask(w, self.own_names[s]) != w for s, w in all))

    def _result(self, name: str, run: CheckRun, ledger: Ledger) -> dict[str, Any]:
        claim = ledger.claims[run.claim]
        row = self._row(name, replace(claim, check=run.repair or claim.check))
        return row | {"run": run, "output": text.printable(packet.inert(run.output[-1500:]))}

    @cached_property
    def _intent(self) -> str:
        change = self.tree.snapshot.change
        return _quoted(change.intent, "intent") if change else ""

    @property
    def _part(self) -> Part | None:
        return self.plan.parts[self.plan.terms.part - 1] if self.plan.terms.part else None

    @staticmethod
    def _dismissal(each: Dismissal) -> dict[str, str]:
        said = {"finding": each.finding, "why": each.why, "paths": ", ".join({p.path: 0 for p in each.cites})}
        return {key: text.printable(packet.inert(words)) for key, words in said.items()}

    @cached_property
    def _layout(self) -> Layout:
        return layout.describe(self.tree.root or Path.cwd(), self.tree.snapshot, self.toolchain)

    def _remark(self, remark: Remark) -> str:
        return text.printable(packet.inert(packet.mask(remark.excerpt, self.own_names[remark.seat])))

    def _defect(self, defect: Defect) -> Defect:
        names = [name for each in self.own_names.values() for name in each]
        said, evidence = (
            text.printable(packet.inert(packet.mask(each, names))) for each in (defect.text, defect.evidence)
        )
        return replace(defect, text=said, evidence=evidence)

    def _row(self, name: str, claim: Claim, ledger: Ledger | None = None) -> dict[str, Any]:
        def words(said: str, seat: str = claim.seat) -> str:
            return text.printable(packet.inert(packet.mask(said, self.own_names[seat])))

        source = claim.ruling.source if claim.ruling and ledger else None
        shown = [run.output for run in ledger.checks if run.claim == source] if ledger else []
        shown += [finding.how for finding in ledger.findings if finding.claim == source] if ledger else []
        script = claim.check.code if claim.check else ""
        return {
            "id": name,
            "text": words(claim.text),
            "position": claim.position,
            "evidence": words(claim.evidence),
            "citation": claim.citation.result,
            "struck": [words(pointer.place) for pointer in claim.citation.struck],
            "confidence": claim.confidence,
            "provenance": claim.provenance,
            "severity": claim.severity,
            "falsifier": words(claim.falsifier),
            "check": [packet.unforged(text.printable(line)) for line in script.splitlines()],
            "was": words(claim.first.text) if claim.first.text != claim.text else "",
            "attacks": [(r.probability, words(r.text, r.seat)) for r in claim.last_words if r.verb == "attack"],
            "ruling": claim.ruling,
            "proof": next((run.proof for run in reversed(ledger.checks) if run.claim == source), None)
            if ledger
            else None,
            "output": words(shown[-1][-400:]) if shown else "",
            "marks": ", ".join(f"{hypothesis} {mark}" for hypothesis, mark in claim.marks),
            "about": f"{claim.about} {'is fixed' if claim.fixed else 'remains'}: " if claim.about else "",
            "withdrawal": words(claim.withdrawal or ""),
        }

    @cached_property
    def _files(self) -> list[tuple[str, str]]:
        names = list(self.tree.snapshot.artifacts)
        renamed = [name for name in names[_LISTED:] if self.tree.snapshot.stored_as(name) != name]
        return [(name, self.tree.snapshot.stored_as(name)) for name in names[:_LISTED] + renamed]

    @cached_property
    def _renamed_context(self) -> list[tuple[str, str]]:
        snapshot = self.tree.snapshot
        stored = ((name, snapshot.stored_as(name)) for name in self.plan.brief.context if name in snapshot.context)
        return [(name, copied_as) for name, copied_as in stored if copied_as != name]

    @cached_property
    def _inline(self) -> list[tuple[str, list[str] | None]]:
        contents = ((name, self.tree.content(name)) for name in self.tree.snapshot.artifacts)
        shown = slice(self._part.lines[0] - 1, self._part.lines[1]) if self._part else slice(None)
        return [(name, None if content is None else split_lines(content)[shown]) for name, content in contents]


def _quoted(words: str, tag: str) -> str:
    """Text that cannot close the tag around it, nor pass for an entry of a packet."""
    return re.sub(f"(?i)<(/?{tag})", r"(\1", packet.unforged(words))
