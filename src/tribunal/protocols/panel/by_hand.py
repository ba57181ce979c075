"""For a panel that a person runs: freeze and amend a brief, and turn saved answers into ledger rows."""

import os
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tribunal import disk, limits
from tribunal.errors import BadInput
from tribunal.evidence import freeze as files
from tribunal.evidence import seal as seals
from tribunal.evidence.citations import Citations
from tribunal.evidence.seal import Seal
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.tree import Tree
from tribunal.ledger import fold
from tribunal.ledger.entries import Round
from tribunal.ledger.ledger import Ledger, LedgerPlan, Terms
from tribunal.ledger.replies.reader import read_answer
from tribunal.ledger.rows import claim_row
from tribunal.ledger.start import Frozen, freeze_request, with_checks
from tribunal.ledger.state import terms
from tribunal.ledger.statement import Occasion, faults, statement
from tribunal.protocols.start import Place
from tribunal.records.brief import Amendment
from tribunal.records.citation import Citation
from tribunal.records.result import FORMAT, ClaimRow
from tribunal.runs.request import from_file
from tribunal.runs.run import seat_ids


def freeze(brief: Path, project: Path | None, say: Callable[[str], None]) -> Seal:
    """A second freeze changes nothing."""
    if known := intact(brief):
        return known
    frozen = with_checks(freeze_request(from_file(brief, project)), say)
    files.keep_in(brief.parent, frozen.snapshot)
    source, root = frozen.request.source, os.path.relpath(frozen.request.root, brief.resolve().parent)
    seal = Seal(
        date=date.today().isoformat(), brief=source, digest=disk.digest(source), project=root, snapshot=frozen.snapshot
    )
    seals.write(brief, seal)
    return seal


def as_frozen(brief: Path, project: Path | None) -> Frozen:
    """The files as they were sealed, or as they are now if the brief has no seal."""
    seal = intact(brief)
    if not seal:
        return freeze_request(from_file(brief, project))
    request = from_file(brief, project or brief.parent / seal.project)
    files.thaw(seal.snapshot, request.root, brief.parent)
    return Frozen(request, LedgerPlan(request.brief, terms(request.brief, seal.snapshot)), seal.snapshot)


def amend(brief: Path, text: str, names: tuple[str, ...]) -> Amendment:
    seal = intact(brief)
    if not seal:
        raise BadInput(f"{brief} is not frozen, so it can simply be edited.")
    amendment = Amendment(seal.amendments + 1, date.today().isoformat(), text, names)
    source = seal.brief + amendment.section
    seals.write(brief, replace(seal, brief=source, digest=disk.digest(source), amendments=amendment.number))
    disk.write(brief, source)
    return amendment


def intact(brief: Path) -> Seal | None:
    seal = seals.read(brief)
    if seal and disk.read_text(brief, "brief") != seal.brief:
        raise BadInput(
            f'{brief} has changed since it was frozen on {seal.date}. Undo that and use "tribunal amend", '
            f"or delete {seals.beside(brief).name} to start over."
        )
    return seal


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
    tree = Tree(frozen.snapshot, frozen.request.root) if frozen else Tree(Snapshot())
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
        answer = read_answer(raw)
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


def claims(answers: Sequence[Place], *, brief: Place | None = None, project: Place | None = None) -> Claims:
    """Turn the seats' saved first answers into a table of claims. With a brief, check their citations too."""
    frozen = as_frozen(Path(brief), Path(project) if project else None) if brief else None
    return read_saved([Path(answer) for answer in answers], frozen)[0]
