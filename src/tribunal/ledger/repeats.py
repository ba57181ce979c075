"""Claims that repeat a finding which the owner has dismissed. Citing the same line is not enough to be one."""

import re
from collections.abc import Iterator, Mapping
from typing import get_args

from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Finding
from tribunal.ledger.ledger import Dismissal, Ledger
from tribunal.ledger.replies.types import Report
from tribunal.records.terms import Severity


def to_compare(ledger: Ledger) -> list[int]:
    """The dismissed findings that some claim could be a repeat of."""
    defects = [claim for claim in ledger.assertions() if claim.severity and claim.standing]
    return [at for at, each in enumerate(ledger.terms.dismissed) if any(_is_near(claim, each) for claim in defects)]


def rulings(ledger: Ledger, reports: Mapping[str, Report | None]) -> Iterator[Finding]:
    """For each claim that has the words of a dismissed finding, or that its author calls the same as one."""
    dismissed, ruled = ledger.terms.dismissed, {finding.claim for finding in ledger.findings}
    for claim in ledger.assertions() if dismissed else ():
        report = reports.get(claim.seat)
        same = [dismissed[report.repeats[claim.id]]] if report and claim.id in report.repeats else []
        same += [each for each in dismissed if _words(each.finding) == _words(claim.text)]
        same = [each for each in same if not _is_graver(claim, each)]
        if claim.severity and claim.id not in ruled and (found := next((d for d in same if _is_near(claim, d)), None)):
            yield Finding(claim.id, False, found.why, recalled=True)


def _is_graver(claim: Claim, dismissal: Dismissal) -> bool:
    order = get_args(Severity)
    return bool(claim.severity and dismissal.severity and order.index(claim.severity) < order.index(dismissal.severity))


def _is_near(claim: Claim, dismissal: Dismissal) -> bool:
    cited = {pointer.path.removeprefix(BEFORE) for pointer in claim.citation.pointers}
    return not cited or not cited.isdisjoint((DIFF, *(place.path for place in dismissal.cites)))


def _words(said: str) -> list[str]:
    return re.sub(r"[`*]|\.\s*$", "", said).casefold().split()
