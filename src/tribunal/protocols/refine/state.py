"""A refine's journal, read as turns and decisions, and the conclusion that follows from them."""

from collections.abc import Iterator
from functools import partial

from tribunal.protocols.refine import replies
from tribunal.protocols.refine.course import Conclusion, Course, Verdict
from tribunal.protocols.refine.report import RefineView
from tribunal.protocols.refine.rules import RULES, fold
from tribunal.protocols.refine.types import Decision, RefinePlan, Turn, step_name
from tribunal.runs.state import State


class RefineState(State[RefinePlan, Conclusion, RefineView]):
    plan_type, conclusion_type, rules_version = RefinePlan, Conclusion, RULES

    @property
    def turns(self) -> list[Turn]:
        steps: list[list[Turn]] = [e.read(list[Turn]) for e in self.run.journal.of("entry") if e.name != "decision"]
        return [turn for step in steps for turn in step]

    def has(self, step: str, round: int) -> bool:
        return any(event.name == step_name(step, round) for event in self.run.journal.of("entry"))

    @property
    def course(self) -> Course:
        decisions = (event for event in self.run.journal.of("entry") if event.name == "decision")
        return fold(self.plan, self.turns, [event.read(Decision) for event in decisions])

    def derive(self) -> Conclusion | None:
        course = self.course
        stop = course.stop if course.is_accepted else None
        return Conclusion(RULES, course, Verdict(stop)) if stop else None

    def view_of(self, known: Conclusion | None) -> RefineView:
        return RefineView(self.run, self.plan, self.turns, known.course if known else self.course, done=bool(known))

    def faults(self) -> Iterator[str]:
        for turn in self.turns:
            step = step_name(turn.step, turn.round)
            if turn.answer not in self.reread(step, partial(replies.read, kind=type(turn.answer)), turn.seat):
                yield f"{step} is not what seat {turn.seat} answered"
        if self.derive() != self.conclusion:
            yield "the text and its scores do not follow from the entries before them"
