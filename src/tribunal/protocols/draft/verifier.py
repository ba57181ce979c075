"""Split a text into propositions and have them graded, in batches that go side by side."""

from collections.abc import Callable, Collection, Sequence
from itertools import count
from typing import TypeVar

from msgspec.structs import replace

from tribunal.protocols.draft import replies, rules
from tribunal.protocols.draft.replies import prompt
from tribunal.protocols.draft.state import DraftState
from tribunal.protocols.draft.types import Grade, Proposition, Text
from tribunal.replies.schema import Schema
from tribunal.runs.caller import Caller, Question
from tribunal.seats.seat import SMALL_KINDS

T = TypeVar("T")


def batch_size(kind: str) -> int:
    """A small model's answer has little room."""
    return 12 if kind in SMALL_KINDS else 80


class Verifier:
    def __init__(self, state: DraftState, caller: Caller) -> None:
        self.state, self.caller, self.seat = state, caller, state.plan.roles.verifier
        self.size = batch_size(next(info.kind for info in state.run.start.seats if info.id == self.seat))

    async def verify(self, stage: str, text: Text, before: Text) -> Text:
        """What stands as it stood in `before` keeps its grades. What was removed once gets no second chance."""
        work = self.state.work
        removed = {words: sentence.propositions for words, sentence in work.removed.items()}
        settled = {
            at: each.propositions for at, each in zip(_in_context(before), before, strict=True) if not each.adrift
        }
        known = {
            f"S{number}": removed.get(sentence.text) or settled.get(context)
            for number, (sentence, context) in enumerate(zip(text, _in_context(text), strict=True), 1)
        }
        split = await self._batched(
            f"split-{stage}",
            [id for id, propositions in known.items() if propositions is None],
            lambda ids: {"text": text, "ids": ids},
            replies.propositions_schema,
            replies.propositions,
        )
        numbers = count(len(work.propositions) + 1)
        new = {
            id: {f"P{next(numbers)}": words for words in rules.whole(text[int(id[1:]) - 1].text, said)}
            for id, said in split.items()
        }
        standing = {each.id: each for each in work.propositions.values() if each.tier == 1}
        judged = await self._grade(stage, {id: words for each in new.values() for id, words in each.items()}, standing)
        return tuple(
            replace(sentence, propositions=known[id] or tuple(judged[each] for each in new.get(id, ())))
            for id, sentence in zip(known, text, strict=True)
        )

    async def carriers(self, propositions: Sequence[Proposition], text: Text) -> dict[str, str]:
        """The sentence of `text` that now states each, by the verifier's account."""
        words = {each.id: each.text for each in propositions}
        return await self._batched(
            "survive",
            list(words),
            lambda ids: {"text": text, "propositions": {id: words[id] for id in ids}},
            replies.carriers_schema,
            replies.carriers,
        )

    async def _grade(self, stage: str, new: dict[str, str], standing: dict[str, Proposition]) -> dict[str, Proposition]:
        priors = self.state.work.priors
        assert priors
        refused: dict[str, Grade] = {}
        every = {id: each.text for id, each in standing.items()} | new
        grades = await self._batched(
            f"grade-{stage}",
            list(new),
            lambda ids: {
                "dossier": priors.dossier,
                "propositions": {id: new[id] for id in ids},
                "others": {id: words for id, words in every.items() if id not in ids},
            },
            lambda ids: replies.grades_schema(ids, [excerpt.id for excerpt in priors.dossier]),
            lambda raw, ids: replies.grades(raw, ids, refused),
        )
        grades |= refused
        return rules.judge({id: (words, grades[id]) for id, words in new.items()}, priors.dossier, standing)

    async def _batched(
        self,
        step: str,
        ids: list[str],
        values: Callable[[list[str]], dict[str, object]],
        schema: Callable[[Collection[str]], Schema],
        read: Callable[[str, Collection[str]], dict[str, T]],
    ) -> dict[str, T]:
        name = step.partition("-")[0]

        def ask(number: int, batch: list[str]) -> Question[dict[str, T]]:
            asked = prompt(name, **values(batch))
            return Question(
                f"{step}-{number}", asked, lambda _: schema(batch), lambda raw: read(raw, batch), told_as=name
            )

        asks = [ask(number, ids[at : at + self.size]) for number, at in enumerate(range(0, len(ids), self.size), 1)]
        answers = await self.caller.together({each.step: self.caller.ask_one(self.seat, each) for each in asks})
        return {id: said for batch in answers.values() for id, said in batch.items()}


def _in_context(text: Text) -> list[tuple[str, str, str]]:
    """Each sentence with its heading and the one before it: when those change, so may what "it" means."""
    contexts, heading, previous = [], "", ""
    for sentence in text:
        contexts.append((heading, previous, sentence.text))
        heading, previous = sentence.text if sentence.is_heading else heading, sentence.text
    return contexts
