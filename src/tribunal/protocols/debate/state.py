"""A debate's journal, read as its transcript, and the verdict that follows from it."""

from collections.abc import Iterator

from msgspec.structs import replace

from tribunal.protocols.debate import replies, rules
from tribunal.protocols.debate.report import DebateView
from tribunal.protocols.debate.rules import Verdict
from tribunal.protocols.debate.types import (
    ADVOCATE,
    EVALUATOR,
    OPPOSITION,
    DebatePlan,
    Defence,
    Evaluation,
    Exchange,
    Framing,
    Said,
    Synthesis,
    Turn,
)
from tribunal.records.value import Value
from tribunal.runs.state import State

FRAME, SYNTHESIS = "frame", "synthesis"


class Conclusion(Value, frozen=True):
    rules: int
    verdict: Verdict


def defence_step(dimension: str, turn: int) -> str:
    return f"{dimension.lower()}-t{turn}-defence"


def challenge_step(dimension: str, turn: int) -> str:
    return f"{dimension.lower()}-t{turn}-challenge"


def score_step(dimension: str) -> str:
    return f"{dimension.lower()}-score"


class DebateState(State[DebatePlan, Conclusion, DebateView]):
    plan_type, conclusion_type, rules_version = DebatePlan, Conclusion, rules.RULES

    def derive(self) -> Conclusion | None:
        view, calls = self.view_of(None), self.run.calls
        if not (view.exchanges and view.synthesis and all(each.evaluation for each in view.exchanges)):
            return None
        served = {seat: {call.model for call in calls if call.seat == seat and call.model} for seat in self.run.names}
        own_judge = bool(served[EVALUATOR] & (served[ADVOCATE] | served[OPPOSITION]))
        verdict = rules.derive(view.exchanges, view.synthesis, bool(view.snapshot.artifacts), own_judge)
        return Conclusion(rules.RULES, verdict)

    def view_of(self, known: Conclusion | None) -> DebateView:
        framing: Framing | None = self.run.recall(FRAME, Framing)
        exchanges = [self._recalled(each) for each in framing.exchanges()] if framing else []
        synthesis = self.run.recall(SYNTHESIS, Synthesis)
        return DebateView(self.run, self.plan, framing, exchanges, synthesis, known.verdict if known else None)

    def faults(self) -> Iterator[str]:
        view, derived = self.view(), self.derive()
        if not derived:
            yield "there is a verdict, but the debate did not end"
            return
        for each in view.exchanges:
            if each.evaluation not in self.reread(score_step(each.id), replies.evaluation):
                yield f"the scores of {each.id} are not those in the Evaluator's answer"
        if view.synthesis not in self.reread(SYNTHESIS, replies.synthesis):
            yield "the synthesis is not that in the Director's answer"
        if derived.verdict != view.verdict:
            yield "the verdict does not follow from the debate"

    def _recalled(self, exchange: Exchange) -> Exchange:
        run, id = self.run, exchange.id
        turns: list[Turn] = []
        while defence := run.recall(defence_step(id, len(turns) + 1), Defence):
            turns.append(Turn(defence, run.recall(challenge_step(id, len(turns) + 1), tuple[Said, ...]) or ()))
        return replace(exchange, turns=tuple(turns), evaluation=run.recall(score_step(id), Evaluation))
