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
CheckOutcome = Literal["holds", "refuted", "unsettled"]
Proof = Literal["regression", "existing", "reproduced"]
StopRule = Literal["agreed at Round 0", "positions converged", "everything settled", "nothing changed", "last round"]
Rule = Literal["verified-blocker", "same-position", "no-stable-position", "pending-check", "tie-break", "undecided"]


class Script(Value, frozen=True):
    language: Literal["sh", "python"]
    code: str


Mode = Stance


class Edit(Value, frozen=True):
    """Replace `old`, which the file has once, with `new`. With no `old`, the file is new."""

    path: str
    old: str
    new: str


class Fix(Value, frozen=True):
    edits: tuple[Edit, ...]
    patch: str
    fault: str = ""
    """Why it does not apply to the frozen files."""


class CheckRun(Value, frozen=True, tag="check"):
    claim: str
    outcome: CheckOutcome
    output: str
    why: str = ""
    consent: Literal["fair", "owner"] = "fair"
    before: CheckOutcome | None = None
    """On the code before the change. None if there is none, or the script did not hold on the change."""
    fixed: CheckOutcome | None = None
    """With the fix of the claim `fix_of` applied."""
    fix_of: str | None = None
    owner_checks: dict[str, bool] = {}
    """The brief's checks that passed without the fix, and whether each passed with it."""
    one_sided: bool = False
    """The script has said only one thing, so it settles nothing until the seats that it goes against have seen it."""
    repair: Script | None = None
    """The script that ran, if a seat gave it in place of a broken one."""

    @property
    def proof(self) -> Proof | None:
        if self.outcome == "holds" and self.before == "refuted":
            return "regression"
        if self.outcome == "holds" and self.fixed == "refuted":
            return "existing" if self.before == "holds" else "reproduced"
        return None

    @property
    def fix_works(self) -> bool:
        return self.fixed == "refuted" and all(self.owner_checks.values())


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
