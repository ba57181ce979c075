"""`--fail-on`: whether a review lets a change through. One that is not whole never does."""

from collections.abc import Iterable
from typing import cast, get_args

from tribunal import text
from tribunal.errors import BadInput
from tribunal.ledger.ledger import Ledger
from tribunal.protocols.panel import approval, fixes
from tribunal.protocols.panel.findings import PanelFinding
from tribunal.records.result import GateRow
from tribunal.records.terms import Severity


def severity(word: str | None) -> Severity | None:
    if word is not None and word not in get_args(Severity):
        raise BadInput(f'fail_on is "{word}". It must be blocker, major or minor.')
    return cast(Severity | None, word)


def of(ledger: Ledger, findings: Iterable[PanelFinding], fail_on: Severity) -> GateRow:
    if decided := ledger.decided:
        passed = decided.stance == "ship"
        return GateRow(fail_on, passed, [] if passed else [f"a person decided against it: {decided.how}"])
    severities = get_args(Severity)
    gating = severities[: severities.index(fail_on) + 1]
    listed = [each for each in findings if each.severity in gating]
    unfixed = {d.id for d in ledger.terms.earlier if d.severity in gating and fixes.fate(ledger, d.id) != "fixed"}
    count = len(listed) + len(unfixed - {each.earlier.id for each in listed if each.earlier})
    why = [f"{text.count(count, 'finding')} of severity {fail_on}{' or worse' * (fail_on != 'blocker')}"] * bool(count)
    why += dict.fromkeys(gap.text for question in ledger.questions for gap in approval.gaps(ledger, question))
    return GateRow(fail_on, not why, why)
