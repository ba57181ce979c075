"""Show that a record is consistent. It needs no model, and says nothing of who made the record."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from tribunal import disk, lint, protocols, text
from tribunal.errors import BadInput
from tribunal.evidence import seal, store
from tribunal.evidence.snapshot import Snapshot
from tribunal.lint import pages
from tribunal.lint.folder import on_disk
from tribunal.records.result import FORMAT
from tribunal.runs import archive, journal
from tribunal.runs.run import BRIEF, Run
from tribunal.runs.view import View

REPORTS = ("ledger.md", "verdict.md", "verdict.json", "report.md")


class Fault(msgspec.Struct, frozen=True):
    path: str
    line: int
    message: str


class Verification(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    ok: bool
    faults: list[Fault]
    drift: list[str]
    """Cited files that have changed in the project since. That is no fault."""
    notes: list[str]


def verify(folder: Path) -> Verification:
    found: list[Fault] = []
    drift: list[str] = []
    notes: list[str] = []
    if archive.is_run(folder):
        try:
            run = Run.read(folder)
        except journal.Broken as broken:
            found.append(Fault(journal.FILE, broken.line, "this line was changed, or one before it removed"))
        else:
            view = protocols.view(run)
            found += [*_files(run), *_derivation(view, notes), *_reports(view)]
            drift = _drift(view.snapshot, run.root, {pointer.path for pointer in view.pointers()})
    else:
        notes.append("This record was kept by hand and has no journal, so only its lint rules and seal were checked.")
        for path in folder.glob(f"*{seal.SUFFIX}"):
            sealed = seal.parse(path.read_bytes(), path)
            drift += _drift(sealed.snapshot, folder / sealed.project, sealed.snapshot.files)

    findings, records = lint.check(list(on_disk([folder]))[:1])
    if not records and not archive.is_run(folder):
        raise BadInput(f"{folder} holds no run and no record of a panel.")
    if not found:
        found = [Fault(os.path.basename(each.path), each.line, f"{each.code} {each.message}") for each in findings]
    located = [Fault(archive.shown(folder / fault.path), fault.line, fault.message) for fault in found]
    return Verification(ok=not found, faults=located, drift=drift, notes=notes)


def _files(run: Run) -> Iterator[Fault]:
    if run.journal.torn and run.journal.concluded:
        yield Fault(journal.FILE, len(run.journal.events) + 1, "this line was added after the run ended, or is cut off")
    if run.brief_was_edited():
        yield _changed(run.folder, BRIEF, run.brief)
    for name in run.start.snapshot.kept_in_run:
        path = run.folder / name
        if not path.is_file() or disk.digest(path.read_bytes()) != run.start.snapshot.files[name].digest:
            yield _changed(run.folder, name, None)
    for call in run.calls:
        for path, digest in (
            (run.prompt_path(call.stem), call.prompt_digest),
            (run.answer_path(call), call.answer_digest),
        ):
            if not path.is_file() or disk.digest(path.read_bytes()) != digest:
                yield _changed(run.folder, f"calls/{path.name}", None)


def _derivation(view: View, notes: list[str]) -> Iterator[Fault]:
    run, known, line = view.run, view.run.concluded, len(view.run.journal.events)
    state = protocols.state(run)
    answers: dict[str, str] = {}
    for call in (call for call in run.calls if run.answer_path(call).is_file()):
        said = pages.gist_of_answer(run.answer_path(call).read_bytes().decode(errors="replace"))
        answers[call.seat] = f"{answers.get(call.seat, '')}\0{said}"
    for id, seat, words in view.said():
        if pages.gist(words) not in answers.get(seat, ""):
            yield Fault(journal.FILE, line, f"{id} is not verbatim in an answer of seat {seat}")
    if not known:
        notes.append("The run has no verdict yet. What it holds so far was checked.")
    elif known.rules != state.rules_version:
        notes.append(
            f"Its statuses and verdict come from version {known.rules} of the rules, and were not derived again."
        )
    else:
        yield from (Fault(journal.FILE, line, fault) for fault in state.faults())


def _reports(view: View) -> Iterator[Fault]:
    folder, known = view.run.folder, view.run.concluded
    if not known:
        yield from (Fault(name, 1, "the journal has no verdict") for name in REPORTS if (folder / name).exists())
        return
    for name, digest in known.files.items():
        if not (folder / name).is_file() or disk.digest((folder / name).read_bytes()) != digest:
            # Today's templates can show the line only if they give what was written then.
            expected = view.files().get(name, "")
            yield _changed(folder, name, expected if disk.digest(expected) == digest else None)


def _changed(folder: Path, name: str, expected: str | None) -> Fault:
    if not (folder / name).is_file():
        return Fault(name, 1, "this file is missing")
    actual = (folder / name).read_bytes().decode(errors="replace")
    line = text.first_difference(expected, actual) if expected is not None else None
    was = expected.split("\n")[line - 1 : line] if expected and line else []
    return Fault(
        name, line or 1, "this is not what the journal recorded" + "".join(f": it had {each[:160]}" for each in was)
    )


def _drift(snapshot: Snapshot, root: Path, paths: Iterable[str]) -> list[str]:
    files = snapshot.files
    return [
        path
        for path in sorted(paths)
        if path in files and path not in snapshot.generated and path not in snapshot.outside
        if not store.is_at(root / path, files[path])
    ]
