"""Ledger rows from answers that a person collected by hand."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tribunal import disk, limits
from tribunal.errors import BadInput
from tribunal.evidence.citations import Citations
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.tree import Tree
from tribunal.hearing.convene import Frozen
from tribunal.records import answer_reader, fold, wire
from tribunal.records.citation import Citation
from tribunal.records.entries import Round
from tribunal.records.ledger import Ledger, Terms
from tribunal.records.result import FORMAT, ClaimRow, claim_row
from tribunal.records.statement import Occasion, faults, statement
from tribunal.runs.run import seat_ids


class SavedAnswer(msgspec.Struct, frozen=True):
    id: str
    file: str
    valid: bool
    problems: list[str]
    unread: str


class Claims(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    claims: list[ClaimRow]
    answers: list[SavedAnswer]
    notes: list[str]


def read_saved(paths: Sequence[Path], frozen: Frozen | None) -> tuple[Claims, Ledger, dict[str, str]]:
    if len(paths) > limits.SEATS:
        raise BadInput(f"{len(paths)} answers are too many: the limit is {limits.SEATS} seats.")
    tree = Tree(frozen.snapshot, frozen.matter.root) if frozen else Tree(Snapshot())
    brief = frozen.plan.brief if frozen else None
    check = Citations(tree, brief.text if brief else "")

    def cite(evidence: str) -> Citation:
        found = check(evidence)
        unchecked = (replace(pointer, result="unverified", why="no brief was given") for pointer in found.pointers)
        return found if frozen else Citation(tuple(unchecked))

    names = {id: path.stem for id, path in zip(seat_ids(len(paths)), paths, strict=True)}
    answers, statements = [], []
    for id, path in zip(names, paths, strict=True):
        raw = disk.read_text(path, "answer", errors="replace")
        answer = wire.read_answer(raw) if wire.is_json(raw) else answer_reader.read_answer(raw)
        occasion = Occasion(id, "r0", Ledger(Terms("open")), cite, lambda _: (), brief)
        problems = faults(answer, occasion, live=False)
        answers.append(SavedAnswer(id, str(path), not problems, problems, answer.unread or ""))
        # The whole blocks of a dead answer are shown, for the person to judge. Its recommendation is not.
        statements.append(statement(replace(answer, closings=()) if problems else answer, occasion))

    terms = frozen.plan.terms if frozen else Terms("open")
    ledger = fold.fold(terms, [Round("r0", tuple(statements))])
    # Nothing has been matched, so nothing is yet agreed or disputed.
    rows = {id: replace(row, status="open") if row.status == "disputed" else row for id, row in ledger.claims.items()}
    listing = Claims(claims=[claim_row(row, names) for row in rows.values()], answers=answers, notes=list(ledger.notes))
    return listing, replace(ledger, claims=rows), names
