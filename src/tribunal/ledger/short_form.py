"""The review of a change, for a model that loses its way in the full form: one claim, and no script or fix."""

from collections.abc import Sequence

from tribunal.evidence.snapshot import DIFF
from tribunal.ledger.ledger import Ledger, LedgerPlan
from tribunal.ledger.packet import Packet
from tribunal.ledger.remarks import Remark
from tribunal.replies.schema import STRING, Schema, array_of, object_of, one_of

PAGES = {"r0": "short/r0", "r1": "short/reply", "r2": "short/reply"}
_LOW, _HIGH = [0.1, 0.3], [0.7, 0.9]


def suffices(plan: LedgerPlan, step: str, shown: Packet, own_remarks: Sequence[Remark]) -> bool:
    """It has no place for an answer about earlier defects, test results or remarks."""
    owed = plan.terms.earlier or shown.results or shown.settled or any(remark.stands for remark in own_remarks)
    return plan.terms.diff and step in PAGES and not owed


def quotable(diff: Sequence[str]) -> list[str]:
    changed = (
        line[1:].strip() for line in diff if line.startswith(("+", "-")) and not line.startswith(("+++ ", "--- "))
    )
    return list(dict.fromkeys(filter(None, changed)))


def schema(step: str, ledger: Ledger, shown: Packet, lines: list[str]) -> Schema:
    """A quotation that is picked from a list shows no reading, so `ship` is not among the stances."""
    positions = array_of(object_of(stance=one_of(["dont", "human-call"]), recommendation=STRING), 1, 1)
    if step != "r0":
        owed = [name for name, id in shown.theirs.items() if not ledger.claims[id].position]
        moves = (("attack", _LOW), ("concede", _HIGH))
        reply = {
            "anyOf": [object_of(why=STRING, move=one_of([move]), probability=_among(odds)) for move, odds in moves]
        }
        return object_of(replies=object_of(**dict.fromkeys(owed, reply)) if owed else None, positions=positions)
    cite = object_of(path=one_of([DIFF]), quote=one_of(lines) if lines else STRING, line={"type": "integer"})
    claim = object_of(
        cites=array_of(cite, 1, 1),
        claim=STRING,
        falsifier=STRING,
        confidence=_among(_LOW + _HIGH),
        defect=one_of(["major", "minor", "not a defect"]),
    )
    return object_of(claims=array_of(claim, 1, 1), positions=positions)


def _among(numbers: list[float]) -> Schema:
    return {"type": "number", "enum": numbers}
