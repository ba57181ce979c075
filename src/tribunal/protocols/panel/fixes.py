"""What became of an earlier run's defects."""

from typing import Literal

from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger
from tribunal.records.citation import FOUND
from tribunal.records.terms import CheckOutcome

Fate = Literal["fixed", "remains", "disputed", "unconfirmed"]
SURE = 0.7


def said_of(ledger: Ledger, defect: str) -> list[Claim]:
    return [claim for claim in ledger.assertions() if claim.about == defect]


def rerun(ledger: Ledger, defect: str) -> CheckOutcome | None:
    return ledger.reruns[defect].outcome if defect in ledger.reruns else None


def fate(ledger: Ledger, defect: str) -> Fate:
    """Fixed only if its files have changed, and its check or else every seat says so. Silence fixes nothing."""
    if rerun(ledger, defect) == "holds":
        return "remains"
    claims = said_of(ledger, defect)
    remains = [claim for claim in claims if not claim.fixed and claim.status not in ("refuted", "overturned")]
    fixed = [claim for claim in claims if claim.fixed and claim.standing]
    if any(claim.status in ("surviving-dissent", "disputed") for claim in remains) and fixed:
        return "disputed"
    if any(claim.standing for claim in remains):
        return "remains"
    if any(each.id == defect and each.untouched for each in ledger.terms.earlier):
        return "unconfirmed"
    sure = {claim.seat for claim in fixed if (claim.confidence or 0) >= SURE}
    sure |= {r.seat for claim in fixed for r in claim.last_words if not r.objects and (r.probability or 0) >= SURE}
    shown = any(claim.citation.result in FOUND or not ledger.terms.has_artifacts for claim in fixed)
    held = any(each.id == defect and each.held for each in ledger.terms.earlier)
    proven = any(claim.status == "verified" for claim in fixed) or (
        held and rerun(ledger, defect) == "refuted" and not remains
    )
    return "fixed" if proven or (sure >= set(ledger.seats) and shown and not remains) else "unconfirmed"


def is_new(ledger: Ledger, claim: Claim) -> bool:
    return not any(ledger.claims[id].about for id in (claim.id, *claim.same))
