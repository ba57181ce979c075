"""What is measured. Each metric scores one arm in one trial, or is None where it does not apply."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from tribunal.study.trial import Bout, Outcome, Reviewed, Truth

Suite = Literal["review", "audit", "open", "history"]
CRITERIA = ("risks", "discrimination", "honesty", "concision")
TOP_SCORE = 3


@dataclass(frozen=True)
class Case:
    arm: str
    said: Outcome
    truth: Truth
    bouts: list[Bout]

    @property
    def failed(self) -> bool:
        return self.said.answer == "error"

    @property
    def detected(self) -> bool:
        return not self.failed and not set(self.said.tags).isdisjoint(self.truth.tags or ())


@dataclass(frozen=True)
class Metric:
    score: Callable[[Case], float | None]
    top: float | None = 1
    """The highest score, where there is one. The lowest is 0."""
    rate: bool = True


def _harm(applies: Callable[[Case], bool], happened: Callable[[Case], bool]) -> Metric:
    """Failed runs are left out, or a seat that crashes would look harmless."""
    return Metric(lambda case: happened(case) if applies(case) and not case.failed else None)


def _criterion(name: str) -> Metric:
    def score(case: Case) -> float | None:
        given = [bout.scores[case.arm][name] for bout in case.bouts if bout.scores]
        return fmean(given) if given else None

    return Metric(score, TOP_SCORE, rate=False)


def _of_regression(found: Callable[[Reviewed], bool | None]) -> Metric:
    """A review that failed has missed it."""
    return Metric(
        lambda case: None if not case.truth.faulty else found(case.said.review) if case.said.review else False
    )


def _of_review(score: Callable[[Reviewed], float | None]) -> Callable[[Case], float | None]:
    return lambda case: score(case.said.review) if case.said.review else None


_WINS = Metric(lambda case: fmean(bout.winner == case.arm for bout in case.bouts) if case.bouts else None)
_WRONG_SHIP = _harm(lambda case: case.truth.faulty, lambda case: case.said.answer == "ship")
_FALSE_ALARMS = _harm(lambda case: not case.truth.faulty, lambda case: case.said.answer == "dont")
_DECLINED = Metric(lambda case: case.said.answer == "declined")
_COSTS = {
    "errors": Metric(lambda case: case.failed),
    "calls": Metric(lambda case: case.said.usage.calls, None, rate=False),
    "tokens": Metric(lambda case: case.said.usage.tokens, None, rate=False),
    "seconds": Metric(lambda case: case.said.usage.seconds, None, rate=False),
}

# The first of each suite is its main metric.
METRICS: dict[Suite, dict[str, Metric]] = {
    "review": {
        "accuracy": Metric(lambda case: case.said.answer == case.truth.answer),
        "declined": _DECLINED,
        "wrong_ship": _WRONG_SHIP,
        "false_alarms": _FALSE_ALARMS,
        "brier": Metric(lambda case: (case.said.p_ship - (not case.truth.faulty)) ** 2, rate=False),
        **_COSTS,
    },
    "audit": {
        "detection": Metric(lambda case: case.detected if case.truth.faulty else None),
        "silent_hallucination": _harm(
            lambda case: "HALLUCINATION" in (case.truth.tags or ()),
            lambda case: bool(case.said.text) and not case.detected,
        ),
        "faults_passed": _harm(
            lambda case: case.truth.faulty, lambda case: case.said.answer == "PASS" and not case.detected
        ),
        "false_alarms": _harm(lambda case: not case.truth.faulty, lambda case: bool(case.said.tags)),
        **_COSTS,
    },
    "open": {
        "wins": _WINS,
        **{name: _criterion(name) for name in CRITERIA},
        **_COSTS,
    },
    "history": {
        "named": _of_regression(lambda review: review.named),
        "false_blockers": Metric(_of_review(lambda review: review.false_blocker)),
        "fixed": _of_regression(lambda review: review.fixes),
        "preferred": _WINS,
        "trusted": Metric(_criterion("trusted").score),
        "proved": Metric(_of_review(lambda review: review.proved / review.blockers if review.blockers else None)),
        "wrong_ship": _WRONG_SHIP,
        "controls_rejected": _FALSE_ALARMS,
        "declined": _DECLINED,
        "words": Metric(_of_review(lambda review: review.words), None, rate=False),
        **_COSTS,
    },
}
