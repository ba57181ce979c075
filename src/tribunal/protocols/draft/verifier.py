"""Split a text into propositions and have them graded, in batches that go side by side."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import count
from typing import TypeVar

from msgspec.structs import replace

from tribunal.protocols.draft import grading, replies, rules
from tribunal.protocols.draft.replies import prompt
from tribunal.protocols.draft.state import DraftState
from tribunal.protocols.draft.types import HEADER, Grade, Proposition, Sentence, Text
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

    async def verify(self, stage: str, text: Text, has_new_excerpts: bool = False) -> Text:
        """What stands as it stood keeps its grades. So does what was unsupported, unless the dossier has grown."""
        work = self.state.work
        last = work.texts[-1][1] if work.texts else ()
        refused = {
            words: sentence.propositions
            for words, sentence in work.removed.items()
            if not has_new_excerpts and any(p.tier == 3 and not p.is_misquoted for p in sentence.propositions)
        }
        settled = {
            at: each.propositions
            for before in (last, rules.kept(last))
            for at, each in zip(_in_context(before), before, strict=True)
            if not each.adrift and each.tier != 3
        }
        sentences = {f"S{number}": sentence for number, sentence in enumerate(text, 1)}
        known = {
            id: () if each.lead == HEADER else refused.get(each.text) or settled.get(context)
            for (id, each), context in zip(sentences.items(), _in_context(text), strict=True)
        }
        unknown = [id for id, propositions in known.items() if propositions is None]
        copies = {
            id: grade
            for id in unknown
            if sentences[id].is_code and (grade := grading.copied(sentences[id].text, work.dossier))
        }
        # Format 1 read code and tables as prose, so the answers in such a run are about other sentences.
        stage += "-blocks" * any(each.is_code or each.is_row for each in text)
        split = await self._batched(
            f"split-{stage}",
            [id for id in unknown if id not in copies],
            lambda ids: {"text": text, "ids": ids},
            replies.propositions_schema,
            replies.propositions,
        )
        numbers = count(len(work.propositions) + 1)
        new = {id: {f"P{next(numbers)}": words for words in _to_grade(sentences[id], split.get(id))} for id in unknown}
        given = {name: grade for id, grade in copies.items() for name in new[id]}
        judged = await self._grade(stage, {id: words for each in new.values() for id, words in each.items()}, given)
        return tuple(
            replace(sentence, propositions=known[id] or tuple(judged[each] for each in new.get(id, ())))
            for id, sentence in sentences.items()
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

    async def _grade(self, stage: str, new: dict[str, str], grades: dict[str, Grade]) -> dict[str, Proposition]:
        """The verifier is told of each grade that code refuses, and may give it once more."""
        work, failed = self.state.work, dict[str, Proposition]()
        standing = {each.id: each for each in work.propositions.values() if each.tier == 1}
        every = {id: each.text for id, each in standing.items()} | new
        excerpts, refused = [excerpt.id for excerpt in work.dossier], dict[str, Grade]()

        def values(ids: list[str]) -> dict[str, object]:
            return {
                "dossier": work.dossier,
                "propositions": {id: new[id] for id in ids},
                "others": {id: words for id, words in every.items() if id not in ids},
                "failed": [failed[id] for id in ids if id in failed],
            }

        for step in (f"grade-{stage}", f"grade-{stage}-again"):
            said = await self._batched(
                step,
                [id for id in new if id in failed or id not in grades],
                values,
                lambda ids: replies.grades_schema(ids, excerpts, self.caller.seats[self.seat].small),
                lambda raw, ids: replies.grades(raw, ids, refused),
            )
            grades = grades | said | refused
            judged = grading.judge({id: (words, grades[id]) for id, words in new.items()}, work.dossier, standing)
            failed = {id: each for id, each in judged.items() if each.is_misquoted}
        return judged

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


def _to_grade(sentence: Sentence, split: list[str] | None) -> list[str]:
    if sentence.is_code:
        return split or [sentence.text]
    # The number of a step is no figure.
    return grading.whole(
        re.sub(r"^(?:Step )?\d+[.:)]? ", "", sentence.text) if sentence.is_heading else sentence.text, split or []
    )


def _in_context(text: Text) -> list[tuple[str, str, str]]:
    """Each sentence with its heading and the one before it: when those change, so may what "it" means."""
    contexts, heading, previous = [], "", ""
    for sentence in text:
        contexts.append((heading, previous, sentence.text))
        heading, previous = sentence.text if sentence.is_heading else heading, sentence.text
    return contexts
