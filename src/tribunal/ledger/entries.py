"""The things that happen in a panel. They are journalled, and the ledger is folded from them."""

from typing import Literal

from tribunal.ledger.claim import Claim, Rebuttal
from tribunal.ledger.remarks import Remark
from tribunal.ledger.replies.types import Report
from tribunal.records.brief import Amendment
from tribunal.records.terms import CheckRun, Script, Severity
from tribunal.records.value import Value

Reading = Literal["unstated", "vague"]
"""Where a seat's UNREAD line is missing, or is neither `none` nor a list of files."""


class Revision(Value, frozen=True):
    claim: str
    text: str
    confidence: float | None = None
    severity: Severity | None = None
    restated: Claim | None = None
    """When a seat is asked to check a claim again, its evidence and its steps may change too."""


class Broken(Value, frozen=True):
    """A seat says that a check with a one-sided result does not test its claim."""

    run: int
    """Its place among the ledger's checks."""
    seat: str
    why: str
    repair: Script | None = None


class Intended(Value, frozen=True):
    """A seat says that what a check showed is what the author meant, and quotes them."""

    claim: str
    seat: str
    text: str


class Statement(Value, frozen=True):
    """One seat's answer in one round, in the ledger's ids and with its citations checked."""

    seat: str
    claims: tuple[Claim, ...] = ()
    positions: tuple[Claim, ...] = ()
    rebuttals: dict[str, Rebuttal] = {}
    revisions: tuple[Revision, ...] = ()
    withdrawals: dict[str, str] = {}
    unread: str = ""
    unread_artifacts: tuple[str, ...] = ()
    needs: str = ""
    violation: str = ""
    notes: tuple[str, ...] = ()
    remarks: tuple[Remark, ...] = ()
    reading: Reading | None = None
    saw: tuple[int, ...] = ()
    """The one-sided results in its prompt."""
    broken: tuple[Broken, ...] = ()
    intended: tuple[Intended, ...] = ()

    @property
    def is_salvaged(self) -> bool:
        """It is what was kept from a seat that never gave a whole answer."""
        return bool(self.remarks or self.claims) and not (self.positions or self.violation)


class Round(Value, frozen=True, tag="round"):
    name: str
    statements: tuple[Statement, ...]
    amendments: int = 0
    """How many of the owner's amendments its prompts held."""
    masked: tuple[str, ...] = ()


class Match(Value, frozen=True, tag="match"):
    name: Literal["match", "rematch", "fair"]
    reports: dict[str, Report | None]
    """None for a seat that gave no usable answer."""
    masked: tuple[str, ...] = ()
    remarks: tuple[Remark, ...] = ()


class Correction(Value, frozen=True, tag="correction"):
    """The match as the owner left it after `--pause`."""

    report: Report


class Rerun(Value, frozen=True, tag="rerun"):
    """`--since`: the check of an earlier defect, on the files as they are now."""

    run: CheckRun


class Skipped(Value, frozen=True, tag="skipped"):
    """Checks that the user asked for, and that did not run because the consent was no longer on record."""

    claims: tuple[str, ...]


class Finding(Value, frozen=True, tag="finding"):
    """The owner's own ruling on a claim."""

    claim: str
    holds: bool
    how: str
    dismissed: bool = False
    """It may be true, and the owner accepts that."""
    recalled: bool = False
    """The ruling is from an earlier review."""


class Decided(Value, frozen=True, tag="decided"):
    """A person's decision. It stands beside the verdict, and never changes it."""

    stance: Literal["ship", "dont"]
    how: str
    date: str


class DroppedSeat(Value, frozen=True, tag="excusal"):
    """`resume --without`: the seat is called no more, and what it has said still counts."""

    seat: str


Entry = Round | Match | Correction | Amendment | CheckRun | Rerun | Skipped | Finding | Decided | DroppedSeat
