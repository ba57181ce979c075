"""The values that several layers share: the words of a result, a check, and the thresholds of `ask`."""

from typing import Literal

from tribunal.records.value import Value

Stance = Literal["ship", "dont", "decide-after-check", "human-call"]
"""In rising order of caution. A verdict's mode is one of the same four."""
Severity = Literal["blocker", "major", "minor"]
Status = Literal[
    "open",
    "agreed-r0",
    "no-stable-position",
    "disputed",
    "conceded",
    "overturned",
    "verified",
    "refuted",
    "dropped",
    "surviving-dissent",
]
Provenance = Literal["USER-FACT", "PANELIST-CLAIM", "INFERENCE", "VERIFIED"]
StopRule = Literal["agreed at Round 0", "positions converged", "everything settled", "nothing changed", "last round"]
Rule = Literal["verified-blocker", "same-position", "no-stable-position", "pending-check", "tie-break", "undecided"]


class Script(Value, frozen=True):
    language: Literal["sh", "python"]
    code: str


Mode = Stance


class CheckRun(Value, frozen=True, tag="check"):
    claim: str
    outcome: Literal["holds", "refuted", "unsettled"]
    output: str
    why: str = ""
    consent: Literal["fair", "owner"] = "fair"


class Thresholds(Value, frozen=True, forbid_unknown_fields=True):
    confidence_gap: float = 0.15
    chain_gap: int = 2
    pillar_gap: float = 0.12
    age_days: int = 90
    decay: float = 0.05
    unsure: float = 0.70
    show_all: float = 0.90
    settled: float = 0.92


class StoredThresholds(Thresholds, frozen=True, omit_defaults=False):
    """A run records each value. Early ones left out those below, which must stay whatever the settings become."""

    confidence_gap: float = 0.15
    chain_gap: int = 2
    pillar_gap: float = 0.12
    age_days: int = 90
    decay: float = 0.05
    unsure: float = 0.70
    show_all: float = 0.90
    settled: float = 0.92
