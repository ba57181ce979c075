"""Refine, from the first revision to the user's acceptance. A step that the journal has is not taken again."""

from collections.abc import Sequence
from itertools import count
from typing import NoReturn

from tribunal import text
from tribunal.errors import MalformedReply
from tribunal.protocols.refine import prompts, replies
from tribunal.protocols.refine.state import RefineState
from tribunal.protocols.refine.types import (
    ROUTES,
    Account,
    Addition,
    Answer,
    Comparison,
    Exploration,
    Fusion,
    Questions,
    Ranking,
    Review,
    Schedule,
    Scores,
    Turn,
    Vote,
    Writing,
    changes_nothing,
    step_name,
)
from tribunal.runs.caller import Caller, NeedsUser, Question

_WORTH_ADDING = 10


async def proceed(state: RefineState, caller: Caller) -> None:
    steps = RefineSteps(state, caller)
    if state.plan.asks:
        await steps.ask()
    if state.course.checkpoint == "questions":
        _wait(state)
    if not state.plan.file:
        await steps.explore()
        await steps.draft()
    await steps.revise()

    if not state.plan.route:
        await steps.vote()
    schedule = ROUTES[state.course.route or _wait(state)]
    await (_until_no_gain if state.plan.compares else _by_schedule)(state, steps, schedule)


async def _until_no_gain(state: RefineState, steps: "RefineSteps", schedule: Schedule) -> None:
    for round in count(1):
        if round > schedule.fusions:
            await steps.expand(round)
            await steps.edit(round)
        elif round > 1 or any(version.step == "revise" for version in state.course.versions):
            await steps.compete(round)
        await steps.compare(round)
        if round == 1 or state.course.rounds[round - 1].improved:
            await steps.review("critique" if round <= schedule.fusions else "audit", round)
        if state.course.rounds[round - 1].ended_by:
            await steps.account(round)
            await steps.score(round)
            if _is_accepted(state, round):
                return


async def _by_schedule(state: RefineState, steps: "RefineSteps", schedule: Schedule) -> None:
    for round in count(1):
        if round <= schedule.fusions:
            await steps.compete(round)
            await steps.review("critique", round, state.plan.referee(round))
            continue
        await steps.expand(round)
        await steps.edit(round)
        await steps.review("audit", round, steps.editor)
        if round >= sum(schedule):
            await steps.score(round)
            if _is_accepted(state, round):
                return


def _is_accepted(state: RefineState, round: int) -> bool:
    """Whether the run ends with this round."""
    scored = state.course.rounds[round - 1]
    if scored.stop and not scored.choice:
        _wait(state)
    return scored.choice in ("accept", "use")


def _wait(state: RefineState) -> NoReturn:
    raise NeedsUser(state.view().sentence("waiting"))


class RefineSteps:
    def __init__(self, state: RefineState, caller: Caller) -> None:
        self.state, self.caller, self.run, self.plan = state, caller, state.run, state.plan
        self.ids = {info.name: info.id for info in self.run.start.seats}

    @property
    def editor(self) -> str:
        return self.state.course.standing[0]

    @property
    def author(self) -> str:
        """Of the text as it stands. No seat, if that is the original."""
        course = self.state.course
        return course.versions[course.current].seat or ""

    async def ask(self) -> None:
        await self._ask("ask", 0, self.plan.seats[:1], Questions)

    async def explore(self) -> None:
        await self._ask("explore", 0, self.plan.seats[:1], Exploration)

    async def draft(self) -> None:
        await self._ask("draft", 0, self.plan.seats[:1], Writing)

    async def revise(self) -> None:
        await self._ask("revise", 0, self.plan.seats, Writing)

    async def vote(self) -> None:
        await self._ask("route", 0, self.plan.seats, Vote)

    async def compete(self, round: int) -> None:
        await self._ask("rank", round, self.plan.seats, Ranking)
        # A call apart from the ranking, because here a seat is told which version is its own.
        await self._ask("rewrite", round, self.plan.seats, Writing)
        await self._ask("fuse", round, [self.plan.referee(round)], Fusion)

    async def compare(self, round: int) -> None:
        if any(each.rivals for each in self.state.course.rounds[round - 1 : round]):
            await self._ask("compare", round, self.plan.seats, Comparison)

    async def review(self, step: str, round: int, author: str | None = None) -> None:
        await self._ask(step, round, self.plan.others(author or self.author), Review)

    async def account(self, round: int) -> None:
        if self.plan.file and self.state.course.current and not self.state.has("score", round):
            await self._ask("account", round, self.plan.others(self.author)[:1], Account)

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

    async def score(self, round: int) -> None:
        await self._ask("score", round, self.plan.seats, Scores)

    async def _ask(self, step: str, round: int, seats: Sequence[str], kind: type[Answer]) -> None:
        if not self.state.has(step, round):
            turns = await self.caller.together({self.ids[seat]: self._turn(step, round, seat, kind) for seat in seats})
            self.run.enter(step_name(step, round), list(turns.values()))

    async def _turn(self, step: str, round: int, name: str, kind: type[Answer]) -> Turn:
        plan, course, start = self.plan, self.state.course, self.run.start
        texts = {seat: course.text_of(seat) for seat in plan.seats} if kind is Ranking else {}
        if kind is Comparison:
            texts = {str(at): course.versions[at].text for at in course.rounds[-1].rivals}
        shown = prompts.shuffled(start, round, name, list(texts)) if texts else ()
        rivals = [prompts.unsigned(start, plan, texts[each]) for each in shown]

        def read(raw: str) -> Answer:
            said = replies.read(raw, kind)
            replies.refuse(plan, course.text, said, len(shown))
            if step == "draft" and changes_nothing(said):
                raise MalformedReply("it has no draft")
            return said

        question = Question(
            step_name(step, round),
            prompt=lambda seat: prompts.render(step, seat, plan, course, rivals),
            schema=lambda seat: replies.schema(kind, plan, course.text, seat.small, len(shown)),
            read=read,
            flaws=lambda said: replies.flaw(plan, course.text, said),
            told_as=step,
        )
        said = await self.caller.ask_one(self.ids[name], question)
        if flaw := question.flaws(said):
            self.run.note(text.line(f"The answer of {name} at {question.step} does not count: {flaw}."))
        if changes_nothing(said):
            self.run.note(
                text.line(f"At {question.step}, {name} had nothing to {'add' if step == 'expand' else 'change'}.")
            )
        return Turn(step, round, name, said, shown, counts=not flaw)
