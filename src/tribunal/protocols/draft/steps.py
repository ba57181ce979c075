"""The steps of a draft, in the order of core/DRAFT.md. The expert's pass is in `inbox`."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from tribunal import extras
from tribunal.evidence.snapshot import Snapshot
from tribunal.protocols.draft import dossier, prose, replies, rules
from tribunal.protocols.draft.replies import prompt
from tribunal.protocols.draft.rules import kept
from tribunal.protocols.draft.state import DraftState
from tribunal.protocols.draft.types import LEADS, Alarm, Attack, Compression, Cycle, Excerpt, Priors, Recheck, Text
from tribunal.protocols.draft.verifier import Verifier
from tribunal.replies.schema import Schema
from tribunal.runs.caller import Caller, Question
from tribunal.seats import embedding, websearch

T = TypeVar("T")


async def proceed(state: DraftState, caller: Caller) -> None:
    """Each step ends the run early if it leaves nothing to go on with."""
    run, steps = state.run, DraftSteps(state, caller)
    priors = await run.once("priors", Priors, steps.priors)
    if not priors.dossier or not (first := await run.once("first", str, steps.write)):
        return
    drafted = await run.once("verified", Text, lambda: steps.verifier.verify("draft", prose.read(first)))
    text = kept(await run.once("besieged", Text, lambda: steps.besiege(drafted)))
    if not text:
        return
    await run.once("compression", Compression, lambda: steps.compress(text))
    # A run whose sentinel has answered is at its end, even if it is from before there was a recheck.
    if state.work.alarms is None and steps.has_more_to_check():
        await run.once("recheck", Recheck, steps.recheck)
    await run.once("alarms", tuple[Alarm, ...], steps.sentinel)


class DraftSteps:
    def __init__(self, state: DraftState, caller: Caller) -> None:
        extras.require("draft", "tribunal draft")
        self.state, self.caller, self.plan, self.roles = state, caller, state.plan, state.plan.roles
        self.verifier = Verifier(state, caller)
        # The dossier is all that a seat may write from.
        caller.use_snapshot(Snapshot())

    async def priors(self) -> Priors:
        if self.plan.web:
            websearch.check(self.caller.settings.search)

        async def retrieve() -> Priors:
            if not self.plan.web and (whole := dossier.whole(self.state)):
                return Priors(dossier=whole, is_whole=True)
            sources = list(self.state.run.start.snapshot.files)
            queries = await self._ask(self.roles.searcher, "queries", replies.QUERIES, replies.queries, sources=sources)
            return Priors(queries=queries, dossier=await dossier.build(self.state, self.caller, queries))

        graph = replies.outline_schema(small=self.caller.seats[self.roles.drafter].small)
        work: dict[str, Awaitable[Any]] = {
            "map": self._ask(self.roles.drafter, "map", graph, replies.outline),
            "doubts": self._ask(self.roles.searcher, "doubts", replies.DOUBTS, replies.doubts),
            "dossier": retrieve(),
        }
        done = await self.caller.together(work)
        priors: Priors = done["dossier"]
        return replace(priors, outline=done["map"], doubts=done["doubts"])

    async def write(self) -> str:
        priors = self.state.work.priors
        return await self._ask(self.roles.drafter, "write", replies.TEXT, replies.first_text, priors=priors)

    async def besiege(self, drafted: Text) -> Text:
        """Each revision is verified before the next attack, so that the red team sees what it cites."""
        run, text = self.state.run, await self._repaired("draft", drafted)
        for number in range(1, self.plan.cycles + 1):
            if not kept(text):
                break
            stage, cycle = (
                f"siege-{number}",
                await run.once(f"cycle-{number}", Cycle, partial(self._cycle, number, kept(text))),
            )
            if cycle.distance:
                has_more = bool(run.recall(f"found-{number}", tuple[Excerpt, ...]))
                revised = partial(self.verifier.verify, stage, prose.read(cycle.revision), has_more)
                text = await self._repaired(stage, await run.once(stage, Text, revised))
            if cycle.is_locked:
                break
        return text

    async def compress(self, text: Text) -> Compression:
        draft = prose.write(text)
        offered = await self._ask(self.roles.drafter, "compress", replies.TEXT, replies.first_text, draft=draft)
        if not offered:
            return Compression(offered, rejected="the drafter found nothing to cut")
        if len(prose.write(prose.read(offered))) >= len(draft):
            return Compression(offered, rejected="it is no shorter")
        shorter = await self.verifier.verify("compression", prose.read(offered))
        if any(sentence.tier == 3 for sentence in shorter):
            return Compression(offered, shorter, "it brings in what the sources do not support")
        standing = {each for sentence in shorter for each in sentence.propositions}
        moved = [each for sentence in text for each in sentence.propositions if each not in standing]
        if lost := rules.lost(moved, await self.verifier.carriers(moved, shorter), shorter):
            return Compression(offered, shorter, f"it loses {', '.join(each.id for each in lost)}: {lost[0].text}")
        return Compression(offered, shorter)

    def has_more_to_check(self) -> bool:
        """An objection was made, or a sentence went after the drafter last saw the text."""
        work = self.state.work
        return any(each.attacks for each in work.cycles) or any(
            each.text in work.removed for each in work.besieged or ()
        )

    async def recheck(self) -> Recheck:
        work = self.state.work
        text, made = rules.final(work), list(dict.fromkeys(each for cycle in work.cycles for each in cycle.attacks))
        read = partial(replies.standing, objections=len(made))
        said = await self._ask(
            self.roles.red_team, "recheck", replies.STANDING, read, text=self._masked(text), made=self._shown(made)
        )
        unchanged = {each for cycle in work.cycles[-1:] if not cycle.distance for each in cycle.attacks}
        unmet = tuple(each for at, each in enumerate(made, 1) if at in said.standing or each in unchanged)
        return Recheck(unmet, tuple(each.text for at, each in enumerate(text, 1) if f"S{at}" in said.dangling))

    async def sentinel(self) -> tuple[Alarm, ...]:
        draft, run = prose.write(rules.final(self.state.work)), self.state.run
        said = await self._ask(self.roles.sentinel, "sentinel", replies.ALARMS, replies.alarms, draft=draft)
        # A try that the seat's CLI reported as failed was never read, and may have begun with an alarm.
        failed = [run.answer_path(call) for call in run.calls if call.step == "sentinel" and call.cause]
        return said or tuple(alarm for path in failed for alarm in replies.raised(path.read_text("utf-8", "replace")))

    async def _repaired(self, stage: str, text: Text) -> Text:
        """The drafter is told why each sentence failed, and has one try at mending it and its neighbours."""
        if not (failed := [(each.text, each.propositions) for each in text if each.tier == 3]):
            return text

        async def repair() -> Text:
            draft = prose.write(text)
            read = replies.first_text
            said = prose.read(
                await self._ask(
                    self.roles.drafter,
                    f"repair-{stage}",
                    replies.TEXT,
                    read,
                    _is_part(kept(text)),
                    draft=draft,
                    failed=failed,
                )
            )
            return (
                await self.verifier.verify(f"{stage}-repaired", said) if said and prose.write(said) != draft else text
            )

        return await self.state.run.once(f"{stage}-repaired", Text, repair)

    async def _cycle(self, number: int, text: Text) -> Cycle:
        from rapidfuzz.distance import Levenshtein

        draft, lead, roles, work = prose.write(text), LEADS[number - 1], self.roles, self.state.work
        can_search = not (work.priors and work.priors.is_whole)
        made = self._shown([each for cycle in work.cycles for each in cycle.attacks])
        said, searches = await self._ask(
            roles.red_team,
            f"attack-{number}",
            replies.ATTACKS,
            replies.attacks,
            text=self._masked(text),
            lead=lead,
            made=made,
            can_search=can_search,
            words=self.plan.words,
        )
        sentences = {f"S{at}": sentence.text for at, sentence in enumerate(text, 1)}
        if not (attacks := tuple(replace(each, on=sentences.get(each.on, "")) for each in said)):
            return Cycle(lead, (), draft, distance=0, cosine=1)
        if searches and can_search:
            more = partial(dossier.more, self.state, self.caller, searches)
            await self.state.run.once(f"found-{number}", tuple[Excerpt, ...], more)
        revise = self._ask(
            roles.drafter, f"revise-{number}", replies.TEXT, replies.text, _is_part(text), draft=draft, attacks=attacks
        )
        revision = prose.write(prose.read(await revise))
        cosine = await embedding.cosine(draft, revision, self.caller.settings.embeddings)
        return Cycle(lead, attacks, revision, Levenshtein.normalized_distance(draft, revision), cosine)

    def _masked(self, text: Text) -> Text:
        return tuple(replace(sentence, text=self._without_request(sentence.text)) for sentence in text)

    def _shown(self, attacks: list[Attack]) -> list[Attack]:
        return [replace(each, on=self._without_request(each.on)) for each in attacks]

    def _without_request(self, sentence: str) -> str:
        """A drafter often makes the request its title. One of a word or two is only the subject, which is no secret."""
        words = re.findall(r"\w+", self.plan.topic)
        return re.sub(r"\W+".join(words), "…", sentence, flags=re.I) if len(words) > 2 else sentence

    async def _ask(
        self,
        seat: str,
        step: str,
        schema: Schema,
        read: Callable[[str], T],
        flaws: Callable[[T], str] = lambda _: "",
        **values: object,
    ) -> T:
        name = step.partition("-")[0]
        given = {"dossier": self.state.work.dossier} | ({} if name in ("attack", "recheck") else {"plan": self.plan})
        question = Question(step, prompt(name, **given, **values), lambda _: schema, read, flaws, told_as=name)
        return await self.caller.ask_one(seat, question)


def _is_part(text: Text) -> Callable[[str], str]:
    least = len(prose.write(text)) / 3
    return lambda said: "it is under a third of the document. Give all of it" * (len(said) < least)
