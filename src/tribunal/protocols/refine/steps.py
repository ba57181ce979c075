"""Refine, from the first revision to the user's acceptance. A step that the journal has is not taken again."""

from collections.abc import Sequence
from itertools import count
from typing import NoReturn

from tribunal import text
from tribunal.protocols.refine import prompts, replies
from tribunal.protocols.refine.state import RefineState
from tribunal.protocols.refine.types import (
    ROUTES,
    Addition,
    Answer,
    Exploration,
    Fusion,
    Ranking,
    Review,
    Scores,
    Turn,
    Vote,
    Writing,
    step_name,
)
from tribunal.runs.caller import Caller, NeedsUser, Question

_WORTH_ADDING = 10


async def proceed(state: RefineState, caller: Caller) -> None:
    steps = RefineSteps(state, caller)
    if not state.plan.file:
        await steps.explore()
        await steps.draft()
    await steps.revise()

    if not state.plan.route:
        await steps.vote()
    fusions, passes = ROUTES[state.course.route or _wait(state)]

    for round in range(1, fusions + 1):
        await steps.rank(round)
        await steps.rewrite(round)
        await steps.fuse(round)
        await steps.critique(round)

    for round in count(fusions + 1):
        await steps.expand(round)
        await steps.edit(round)
        await steps.audit(round)
        if round >= fusions + passes:
            await steps.score(round)
            if _is_accepted(state, round):
                return


def _is_accepted(state: RefineState, round: int) -> bool:
    """Whether the run ends with this round."""
    scored = state.course.rounds[round - 1]
    if scored.stop and not scored.choice:
        _wait(state)
    return scored.choice == "accept"


def _wait(state: RefineState) -> NoReturn:
    raise NeedsUser(state.view().sentence("waiting"))


class RefineSteps:
    def __init__(self, state: RefineState, caller: Caller) -> None:
        self.state, self.caller, self.run, self.plan = state, caller, state.run, state.plan
        self.ids = {info.name: info.id for info in self.run.start.seats}

    @property
    def editor(self) -> str:
        return self.state.course.standing[0]

    async def explore(self) -> None:
        await self._ask("explore", 0, self.plan.seats[:1], Exploration)

    async def draft(self) -> None:
        await self._ask("draft", 0, self.plan.seats[:1], Writing)

    async def revise(self) -> None:
        await self._ask("revise", 0, self.plan.seats, Writing)

    async def vote(self) -> None:
        await self._ask("route", 0, self.plan.seats, Vote)

    async def rank(self, round: int) -> None:
        await self._ask("rank", round, self.plan.seats, Ranking)

    async def rewrite(self, round: int) -> None:
        """A call apart from the ranking, because here a seat is told which version is its own."""
        await self._ask("rewrite", round, self.plan.seats, Writing)

    async def fuse(self, round: int) -> None:
        await self._ask("fuse", round, [self.plan.referee(round)], Fusion)

    async def critique(self, round: int) -> None:
        await self._ask("critique", round, self.plan.others(self.plan.referee(round)), Review)

    async def expand(self, round: int) -> None:
        """Before the edit, since with two seats the audit is by the critic who wrote the passage."""
        if self.state.has("edit", round):
            return
        room = prompts.room(self.plan, self.state.course)
        if room is not None and room < _WORTH_ADDING:
            self.run.note(f"Round {round} has no expansion: the text was within {_WORTH_ADDING} words of --length.")
        else:
            await self._ask("expand", round, [self.plan.expander(round, self.editor)], Addition)

    async def edit(self, round: int) -> None:
        await self._ask("edit", round, [self.editor], Writing)

    async def audit(self, round: int) -> None:
        await self._ask("audit", round, self.plan.others(self.editor), Review)

    async def score(self, round: int) -> None:
        await self._ask("score", round, self.plan.seats, Scores)

    async def _ask(self, step: str, round: int, seats: Sequence[str], kind: type[Answer]) -> None:
        if not self.state.has(step, round):
            turns = await self.caller.together({self.ids[seat]: self._turn(step, round, seat, kind) for seat in seats})
            self.run.enter(step_name(step, round), list(turns.values()))

    async def _turn(self, step: str, round: int, name: str, kind: type[Answer]) -> Turn:
        plan, course, start = self.plan, self.state.course, self.run.start
        shown = prompts.shuffled(start, round, name) if kind is Ranking else ()
        rivals = [prompts.unsigned(start, plan, course.text_of(author)) for author in shown]

        def read(raw: str) -> Answer:
            said = replies.read(raw, kind)
            replies.refuse(plan, course.text, said)
            return said

        question = Question(
            step_name(step, round),
            prompt=lambda seat: prompts.render(step, seat, plan, course, rivals),
            schema=lambda seat: replies.schema(kind, plan, course.text, small=seat.small),
            read=read,
            flaws=lambda said: replies.flaw(plan, course.text, said),
            told_as=step,
        )
        said = await self.caller.ask_one(self.ids[name], question)
        if flaw := question.flaws(said):
            self.run.note(text.line(f"The answer of {name} at {question.step} does not count: {flaw}."))
        return Turn(step, round, name, said, shown, counts=not flaw)
