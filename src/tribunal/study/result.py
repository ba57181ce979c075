"""What `tribunal study --json` prints. It holds all that its reports say, so later changes cannot alter it."""

from typing import Literal

from msgspec import Struct

from tribunal.records.result import FORMAT
from tribunal.runs.events import SeatInfo
from tribunal.study.intervals import Estimate
from tribunal.study.plan import StudyPlan
from tribunal.study.trial import Stamp, Trial, Truth, Usage


class GateRow(Struct, frozen=True):
    gate: str
    metric: str = ""
    lift: bool = False
    found: Estimate | None = None
    passed: bool = False


class Lift(Struct, frozen=True):
    """In the suite's main metric, paired by item."""

    arm: str
    over: str
    found: Estimate | None


class StudyResult(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    state: Literal["done"] = "done"
    verdict: Literal["AFFIRMED", "REJECTED"]
    official: bool
    simulation: bool
    """A seat was a script, so this says nothing about any model."""
    date: str
    n: int
    faulty: int
    error_rate: float
    deviations: list[str]
    gates: list[GateRow]
    figures: dict[str, dict[str, Estimate | None]]
    best: str | None
    lifts: list[Lift]
    disagreement: Estimate | None
    correlations: dict[str, Estimate | None]
    spent: Usage
    judge: SeatInfo | None
    plan: StudyPlan
    stamps: list[Stamp]
    truths: dict[str, Truth]
    trials: list[Trial]


class Standing(Struct, frozen=True, kw_only=True):
    """A study that has no result yet: after a dry run, a registration, or one of its shards."""

    format: int = FORMAT
    state: Literal["planned", "registered", "shard done"]
    folder: str
    trials: int
    left: int
    min_calls: int
    max_calls: int
    """For the whole study, not counting retries."""
    breaches: list[str]
