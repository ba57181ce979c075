"""Account for every file under review: it was reviewed, or it was left out, and why."""

from collections.abc import Iterator, Mapping

from tribunal import text
from tribunal.evidence.snapshot import WHY_LEFT_OUT, Snapshot
from tribunal.records.ledger import Ledger
from tribunal.records.result import Coverage, LeftOut

_NAMED = 10


def of(snapshot: Snapshot, ledger: Ledger, names: Mapping[str, str]) -> Coverage | None:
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


def sentence(coverage: Coverage) -> str:
    total = text.count(len(coverage.reviewed) + len(coverage.left_out), "file")
    silent = " and ".join(coverage.unconfirmed_by)
    caveat = f" {silent} did not say whether any went unread." if silent and coverage.reviewed else ""
    return f"{len(coverage.reviewed):,} of {total} reviewed.{caveat}"


def notes(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.change and snapshot.change.left_out:
        yield f"Not in the diff, and not reviewed: {', '.join(snapshot.change.left_out)}."
    if left_out := [f"{path} ({WHY_LEFT_OUT[why]})" for path, why in (snapshot.left_out or {}).items()]:
        more = f", and {len(left_out) - _NAMED:,} more" if len(left_out) > _NAMED else ""
        yield f"Not shown to the seats, and not reviewed: {', '.join(left_out[:_NAMED])}{more}."
