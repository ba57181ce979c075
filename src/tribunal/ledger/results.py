"""Which results of checks count. A one-sided one does only once the seats that it goes against have seen it."""

from tribunal.ledger.entries import Broken
from tribunal.ledger.ledger import Ledger
from tribunal.records.terms import CheckRun


def unbroken(ledger: Ledger) -> dict[int, CheckRun]:
    """Each claim's latest result, by its place among the checks, unless a seat has called its script broken."""
    latest = {run.claim: at for at, run in enumerate(ledger.checks) if run.outcome != "unsettled"}
    broken = {each.run for each in ledger.broken}
    return {at: ledger.checks[at] for at in latest.values() if at not in broken}


def unseen_by(ledger: Ledger, at: int) -> set[str]:
    run = ledger.checks[at]
    if not run.one_sided:
        return set()
    claim = ledger.claims[run.claim]
    authors = ledger.authors(claim)
    if run.outcome == "refuted":
        against = set() if claim.assigned else authors
    else:
        rivals = (ledger.claims[rival] for id in (claim.id, *claim.same) for rival in ledger.claims[id].conflicts)
        against = {seat for rival in rivals for seat in ledger.authors(rival)}
        against |= set(ledger.seats) - authors if claim.severity else set()
    return {seat for seat in against if (at, seat) not in ledger.seen}


def to_show(ledger: Ledger) -> dict[int, CheckRun]:
    waiting = ((at, run, ledger.claims[run.claim]) for at, run in unbroken(ledger).items() if unseen_by(ledger, at))
    return {at: run for at, run, claim in waiting if not claim.ruling and claim.withdrawal is None}


def is_worth_a_round(ledger: Ledger) -> bool:
    """Whether a result waits that could change the verdict. That a minor defect is real could not."""
    for at, run in to_show(ledger).items():
        claim = ledger.claims[run.claim]
        could_matter = claim.relevant and (claim.serious or claim.conflicts or run.outcome == "refuted")
        if could_matter and unseen_by(ledger, at) - set(ledger.excused):
            return True
    return False


def repairs_due(ledger: Ledger) -> list[Broken]:
    """A claim's check is repaired once."""
    repaired = {run.claim for run in ledger.checks if run.repair}
    offered = (each for each in reversed(ledger.broken) if each.repair)
    first = {ledger.checks[each.run].claim: each for each in offered}
    return [each for id, each in sorted(first.items()) if id not in repaired and not ledger.claims[id].ruling]
