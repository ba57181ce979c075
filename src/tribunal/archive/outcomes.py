"""What happened afterwards: the retro's second half, and the Brier scores that it feeds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec

from tribunal import disk, protocols, text
from tribunal.archive import listing
from tribunal.errors import BadInput
from tribunal.ledger import scores
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.scores import Forecast
from tribunal.ledger.state import LedgerState
from tribunal.lint import pages
from tribunal.lint.ledger_reader import ID, Table, read_table
from tribunal.records import retro
from tribunal.runs import archive
from tribunal.runs.events import SeatInfo
from tribunal.runs.run import Run

_NO_TOPIC = set("this that what which when where should would could does have with from into review change".split())


class Calibration(msgspec.Struct, frozen=True):
    seat: str
    n: int
    brier: float | None
    runs: int


def retro_of(folder: Path) -> Path:
    if path := listing.retro_file(folder):
        return path
    if archive.is_run(folder) and (protocol := Run.read(folder).start.protocol) != "panel":
        raise BadInput(f"{archive.shown(folder)} is a run of {protocol}, and only a panel has a retro.")
    cure = 'Finish it with "tribunal resume"' if archive.is_run(folder) else 'Start one with "tribunal new retro"'
    raise BadInput(f"{archive.shown(folder)} has no retro.md. {cure}.")


def record(folder: Path, values: dict[str, str]) -> Path:
    path = retro_of(folder)
    if fault := retro.delta_fault(values["template_delta"]):
        raise BadInput(f"{fault}.")
    updated = retro.with_fields(
        disk.read_text(path, "retro"), {name: text.line(value) for name, value in values.items()}
    )
    known = retro.values(updated)
    true, false = (_ids(known.get(name, "")) for name in ("claims_true", "claims_false"))
    if both := true & false:
        raise BadInput(f"{min(both)} cannot have proved both true and false.")
    if true or false:
        if unknown := (true | false) - _claim_ids(folder):
            raise BadInput(f"the ledger has no claim {min(unknown)}.")
        said = ", ".join(f"{seat} {scores.describe(each)}" for seat, each in forecasts(folder, known).items())
        updated = retro.with_fields(updated, {"brier_by_seat": said})
    disk.write(path, updated)
    return path


def forecasts(folder: Path, values: dict[str, str]) -> dict[str, list[Forecast]]:
    """By seat: its Round 0 confidence in each claim that a check or the outcome settled."""
    outcome = retro.settled_claims(values)
    if archive.is_run(folder):
        ledger = _ledger(run := Run.read(folder))
        return {info.label: scores.forecasts(ledger, info.id, outcome) for info in run.seats} if ledger else {}

    seats = [re.split(r" ?\(", seat)[0].lower() for seat in retro.seats(values.get("seats", ""))]
    by_letter = dict(zip("abcdefghi", seats, strict=False))
    found: dict[str, list[Forecast]] = {seat: [] for seat in seats}
    for row in table.rows if (table := _table(folder)) else ():
        held = outcome.get(row.id, {"verified": True, "refuted": False}.get(row.status or ""))
        # One figure for two authors is nobody's forecast.
        if held is not None and len(row.authors) == len(row.confidences):
            for author, confidence in zip(row.authors, row.confidences, strict=True):
                if confidence is not None:
                    found.setdefault(by_letter.get(author, author), []).append((confidence, held))
    return found


def calibration(folders: list[Path]) -> tuple[list[Calibration], list[str]]:
    """Each seat's score, and what kept any run out of it."""
    settled: dict[str, list[list[Forecast]]] = defaultdict(list)
    skipped = []
    for folder in folders:
        try:
            for seat, found in forecasts(folder, listing.retro_values(folder)).items():
                settled[seat].append(found)
        except BadInput as error:
            skipped.append(str(error))
    pooled = {seat: [forecast for run in runs for forecast in run] for seat, runs in sorted(settled.items())}
    return [Calibration(seat, len(all), scores.brier(all), len(settled[seat])) for seat, all in pooled.items()], skipped


def best_record(root: Path, question: str, seats: Sequence[SeatInfo]) -> str | None:
    """The seat whose Brier score is best over panels whose title shares a word with the question, if two have one."""

    def topic(words: str) -> set[str]:
        return set(re.findall(r"[^\W\d_]{4,}", words.lower())) - _NO_TOPIC

    folders = listing.folders(root) if (root / archive.FOLDER).is_dir() else []
    scored = calibration([folder for folder in folders if topic(folder.name) & topic(question)])[0]
    briers = {row.seat: row.brier for row in scored if row.brier is not None}
    ranked = sorted((briers[info.label], info.id) for info in seats if info.label in briers)
    return ranked[0][1] if len(ranked) > 1 and ranked[0][0] < ranked[1][0] else None


def _ids(value: str) -> set[str]:
    return set(re.findall(rf"\b{ID}\b", value.upper()))


def _claim_ids(folder: Path) -> set[str]:
    if archive.is_run(folder):
        return set(ledger.claims if (ledger := _ledger(Run.read(folder))) else ())
    return set(table.by_id if (table := _table(folder)) else ())


def _ledger(run: Run) -> Ledger | None:
    """None for a protocol that has no one ledger."""
    state = protocols.state(run)
    return state.ledger if isinstance(state, LedgerState) else None


def _table(folder: Path) -> Table | None:
    path = listing.record_file(folder, "ledger")
    return read_table(pages.blocks(disk.read_text(path, "ledger"))) if path else None
