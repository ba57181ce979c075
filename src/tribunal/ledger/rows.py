"""A ledger as the JSON result gives it: its claims, its remarks, and which files were reviewed."""

from collections.abc import Iterable, Mapping

from tribunal import text
from tribunal.evidence.snapshot import WHY_LEFT_OUT, Snapshot
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.remarks import Remark
from tribunal.records.result import ClaimRow, Coverage, LeftOut, PointerRow, RebuttalRow, RemarkRow


def remark_rows(remarks: Iterable[Remark], names: dict[str, str]) -> list[RemarkRow]:
    return [RemarkRow(r.id, names[r.seat], r.round, r.text, r.where, r.stands, r.withdrawal) for r in remarks]


def claim_row(claim: Claim, names: dict[str, str]) -> ClaimRow:
    position = claim.position
    return ClaimRow(
        id=claim.id,
        seat=names[claim.seat],
        text=claim.text,
        confidence=claim.confidence,
        citation=claim.citation.result,
        status=claim.status,
        confidence_raw=claim.confidence_raw,
        evidence=claim.evidence,
        pointers=[PointerRow(p.place, p.result, p.quote, p.absent, p.why) for p in claim.citation.pointers],
        falsifier=claim.falsifier,
        severity=claim.severity,
        has_check=claim.check is not None,
        provenance=claim.provenance,
        relevant=claim.relevant,
        rests_on=list(claim.rests_on),
        same=list(claim.same),
        conflicts=list(claim.conflicts),
        stance=position.stance if position else None,
        option=position.option if position else None,
        counter=position.counter if position else None,
        assigned=claim.assigned,
        marks=dict(claim.marks),
        earlier=[wording.text for wording in claim.earlier],
        rebuttals=[RebuttalRow(names[r.seat], r.round, r.verb, r.probability, r.text) for r in claim.rebuttals],
    )


def coverage(snapshot: Snapshot, ledger: Ledger, names: Mapping[str, str]) -> Coverage | None:
    """None if no file is under review, no seat has answered, or the run is from before this was recorded."""
    if snapshot.left_out is None or not snapshot.artifacts or not ledger.seats:
        return None
    why = {path: WHY_LEFT_OUT[omission] for path, omission in snapshot.left_out.items()}
    for seat in (seat for seat, reading in ledger.readings.items() if reading == "vague"):
        why |= dict.fromkeys(snapshot.shown, f"{names[seat]} did not read everything, and did not say what it read")
    for seat, paths in ledger.unread_artifacts.items():
        why |= dict.fromkeys(paths, f"{names[seat]} did not read it")
    return Coverage(
        reviewed=[path for path in snapshot.shown if path not in why],
        left_out=[LeftOut(path, reason) for path, reason in sorted(why.items())],
        unconfirmed_by=[names[seat] for seat, reading in ledger.readings.items() if reading == "unstated"],
    )


def coverage_sentence(coverage: Coverage) -> str:
    total = text.count(len(coverage.reviewed) + len(coverage.left_out), "file")
    silent = " and ".join(coverage.unconfirmed_by)
    caveat = f" {silent} did not say whether every file was read." if silent and coverage.reviewed else ""
    return f"{len(coverage.reviewed):,} of {total} reviewed.{caveat}"
