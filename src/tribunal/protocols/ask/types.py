"""What an ask journals: each turn, and what it came to."""

from tribunal.evidence.snapshot import Snapshot
from tribunal.ledger.divergence import Divergence
from tribunal.ledger.ledger import Ledger, LedgerPlan
from tribunal.protocols.ask.rules import Showing
from tribunal.records.terms import StoredThresholds
from tribunal.records.value import Value


class Turn(Value, frozen=True):
    plan: LedgerPlan
    limits: StoredThresholds
    snapshot: Snapshot | None = None
    """None for the first, whose files are the run's."""
    best: str | None = None
    """The seat with the best record on this topic, if the archive shows one."""


class Conclusion(Value, frozen=True):
    """Each turn's outcome is journalled as it is reached, so nothing is left to add."""

    rules: int


class Outcome(Value, frozen=True):
    number: int
    at: str
    question: str
    ledger: Ledger
    dates: dict[str, str]
    first: Divergence
    """Before any re-verification."""
    final: Divergence
    path: tuple[str, ...]
    floor: float
    showing: Showing
    escalated: bool
    order: tuple[str, ...]
    favoured: str | None = None
    weight: float = 0.0

    @property
    def is_disagreement(self) -> bool:
        return bool(self.first.triggers) or self.showing in ("quiet", "block", "held") or bool(self.path)
