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
from tribunal.protocols.draft.types import LEADS, Alarm, Compression, Cycle, Priors, Text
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
    text = kept(await run.once("verified", Text, lambda: steps.verify("draft", first)))
    if not text:
        return
    text = kept(await run.once("besieged", Text, lambda: steps.attack(text)))
    if not text:
        return
    await run.once("compression", Compression, lambda: steps.compress(text))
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
        return Priors(done["map"], done["doubts"], done["dossier"].queries, done["dossier"].dossier)

    async def write(self) -> str:
        priors = self.state.work.priors
        return await self._ask(self.roles.drafter, "write", replies.TEXT, replies.first_text, priors=priors)

    async def verify(self, stage: str, markdown: str, before: Text = ()) -> Text:
        return await self.verifier.verify(stage, prose.read(markdown), before)

    async def attack(self, verified: Text) -> Text:
        draft = rules.markdown(verified)
        for number in range(1, self.plan.cycles + 1):
            cycle = await self.state.run.once(f"cycle-{number}", Cycle, partial(self._cycle, number, draft, verified))
            draft = cycle.revision
            if cycle.is_locked:
                break
        return await self.verify("siege", draft, verified)

    async def compress(self, text: Text) -> Compression:
        draft = rules.markdown(text)
        offered = await self._ask(self.roles.drafter, "compress", replies.TEXT, replies.text, draft=draft)
        if len(rules.markdown(prose.read(offered))) >= len(draft):
            return Compression(offered, rejected="it is no shorter")
        shorter = await self.verify("compression", offered, text)
        if any(sentence.tier == 3 for sentence in shorter):
            return Compression(offered, shorter, "it brings in what the sources do not support")
        standing = {each for sentence in shorter for each in sentence.propositions}
        moved = [each for sentence in text for each in sentence.propositions if each not in standing]
        if lost := rules.lost(moved, await self.verifier.carriers(moved, shorter), shorter):
            return Compression(offered, shorter, f"it loses {', '.join(each.id for each in lost)}: {lost[0].text}")
        return Compression(offered, shorter)

    async def sentinel(self) -> tuple[Alarm, ...]:
        draft, run = rules.markdown(rules.final(self.state.work)), self.state.run
        said = await self._ask(self.roles.sentinel, "sentinel", replies.ALARMS, replies.alarms, draft=draft)
        # A try that the seat's CLI reported as failed was never read, and may have begun with an alarm.
        failed = [run.answer_path(call) for call in run.calls if call.step == "sentinel" and call.cause]
        return said or tuple(alarm for path in failed for alarm in replies.raised(path.read_text("utf-8", "replace")))

    async def _cycle(self, number: int, draft: str, verified: Text) -> Cycle:
        from rapidfuzz.distance import Levenshtein

        graded, lead, roles = {sentence.text: sentence for sentence in verified}, LEADS[number - 1], self.roles
        text = [graded.get(sentence.text, sentence) for sentence in prose.read(draft)]
        shown = [replace(sentence, text=self._without_request(sentence.text)) for sentence in text]
        attack = self._ask(roles.red_team, f"attack-{number}", replies.ATTACKS, replies.attacks, text=shown, lead=lead)
        sentences = {f"S{at}": sentence.text for at, sentence in enumerate(text, 1)}
        attacks = tuple(replace(each, on=sentences.get(each.on, "")) for each in await attack)
        if not attacks:
            return Cycle(lead, (), draft, distance=0, cosine=1)

        def flaws(said: str) -> str:
            return "it is under a third of the document. Give all of it" if 3 * len(said) < len(draft) else ""

        revise = self._ask(
            roles.drafter, f"revise-{number}", replies.TEXT, replies.text, flaws, draft=draft, attacks=attacks
        )
        revision = rules.markdown(prose.read(await revise))
        cosine = await embedding.cosine(draft, revision, self.caller.settings.embeddings)
        return Cycle(lead, attacks, revision, Levenshtein.normalized_distance(draft, revision), cosine)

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
        name, priors = step.partition("-")[0], self.state.work.priors
        given = {"dossier": priors.dossier if priors else ()} | ({} if name == "attack" else {"plan": self.plan})
        question = Question(step, prompt(name, **given, **values), lambda _: schema, read, flaws, told_as=name)
        return await self.caller.ask_one(seat, question)
