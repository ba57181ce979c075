"""The records in one folder, and the files that they are checked against."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tribunal import disk, limits
from tribunal.errors import BadInput
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger
from tribunal.lint import pages
from tribunal.lint.ledger_reader import Table, read_table
from tribunal.lint.pages import MarkdownBlock
from tribunal.records import retro
from tribunal.records.value import Value
from tribunal.runs import journal
from tribunal.runs.run import Run

KINDS = ("ledger", "verdict", "retro", "brief")
ANSWER_FOLDERS = ("calls", "answers")
_MARKDOWN = re.compile(r"(?i).*\.(?:md|markdown)")
_TITLE = re.compile(r"(?im)^# +(?:claims? |frozen |panel )?(ledger|verdict|retro|brief)(?:spective)?\b")
_SEAT = re.compile(r"(?i)(?:^|[-_ ./])(?:seat[-_ ]?)?([a-i])(?=[-_ .])")


@dataclass(frozen=True)
class Record:
    folder: "Folder"
    name: str
    kind: str
    text: str

    @property
    def path(self) -> str:
        return os.path.normpath(os.path.join(self.folder.path, self.name))

    @cached_property
    def blocks(self) -> list[MarkdownBlock]:
        return pages.blocks(self.text)

    @cached_property
    def table(self) -> Table | None:
        return read_table(self.blocks)

    @cached_property
    def is_as_written(self) -> bool:
        """Byte for byte what Tribunal wrote, so any id or phrase in mid-sentence is a seat's own."""
        concluded = self.folder.run.concluded if isinstance(self.folder.run, Run) else None
        return concluded is not None and concluded.files.get(self.name) == disk.digest(self.text)

    def sibling(self, kind: str) -> "Record | None":
        """The record of that kind from the same panel: the one of like name, or the only one."""
        found = [record for record in self.folder.known if record.kind == kind]
        alike = [record for record in found if record.name.lower().replace(kind, self.kind) == self.name.lower()]
        alone = len(found) == 1 and sum(record.kind == self.kind for record in self.folder.known) == 1
        return alike[0] if alike else found[0] if alone else None


class _Ledgered(Value, frozen=True):
    ledger: Ledger | None = None


class Folder:
    def __init__(self, path: str, names: list[str], read: Callable[[str], bytes]) -> None:
        """`names` are its files and those of its answer folders, in a working tree or in git's index."""
        self.path, self.names, self.read = path, sorted(names), read

    def records(self) -> list[Record]:
        # Blank forms and templates look like records, and are not.
        return [] if os.path.basename(os.path.abspath(self.path)) == "templates" else self.known

    def feeds(self, record: Record, asked: set[str]) -> bool:
        """Whether one of those files is something that this record is checked against."""
        kinds = {other.name: other.kind for other in self.known}
        upstream = {"verdict": "ledger", "retro": "verdict"}.get(record.kind)
        return any(
            name not in kinds or kinds[name] == upstream for name in asked if name in self._inputs or name in kinds
        )

    @cached_property
    def known(self) -> list[Record]:
        return [record for name in self.names if "/" not in name and (record := self._record(name))]

    @cached_property
    def run(self) -> Run | BadInput | None:
        if journal.FILE not in self.names:
            return None
        try:
            return Run(Path(self.path), journal.Journal.parse(Path(self.path), self.read(journal.FILE)))
        except BadInput as error:
            return error

    @cached_property
    def journalled_mode(self) -> str | None:
        """Empty for a run that has no verdict now, and None where there is no journal to ask."""
        return (self.run.mode or "") if isinstance(self.run, Run) else None

    @cached_property
    def journalled_claims(self) -> dict[str, Claim]:
        known = self.run.conclusion(_Ledgered) if isinstance(self.run, Run) else None
        return known.ledger.claims if known and known.ledger else {}

    @cached_property
    def answers(self) -> dict[str, tuple[str, str]]:
        """By file name: the letter of the seat that the name shows, if any, and the gist."""
        records = {record.name for record in self.known}
        texts = {
            name: self.read(name).decode("utf-8-sig", "replace")
            for name in self.names
            if name not in records and re.search(r"(?i)(?<!prompt)\.(?:md|txt)$", name)
        }
        return {
            name: (seat[1].lower() if (seat := _SEAT.search(name)) else "", pages.gist_of_answer(text))
            for name, text in texts.items()
            if "/" in name
            or (re.search(r"(?im)^[^\w\n]*(?:confidence|stance)\b", text) and re.search("CLAIM|VERDICT", text))
        }

    @cached_property
    def _inputs(self) -> set[str]:
        return {
            name for name in self.names if name == journal.FILE or name.endswith(".seal.json")
        } | self.answers.keys()

    @cached_property
    def _kinds_by_name(self) -> set[str]:
        return {os.path.splitext(name)[0].lower() for name in self.names} & {*KINDS, "journal"}

    def _record(self, name: str) -> Record | None:
        if not _MARKDOWN.fullmatch(name):
            return None
        stem = os.path.splitext(name)[0]
        named = next((kind for kind in KINDS if re.search(rf"(?i)(?<![a-z]){kind}(?:spective)?(?![a-z])", stem)), None)
        exact = self._kinds_by_name
        sealed = f"{stem}.seal.json" in self.names
        data = self.read(name)
        try:
            text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError as error:
            unreadable = f"it is not UTF-8 (byte {error.start}). Save it as UTF-8"
            return Record(self, name, "unreadable", unreadable) if stem.lower() in KINDS or sealed else None
        # A run names its records, and a text that it gives out may have any title.
        titled = None if journal.FILE in self.names else _TITLE.search(text[:2000])
        kind = "brief" if sealed else named or (titled[1].lower() if titled else None)
        if not kind or (kind == "brief" and len(data) > limits.TEXT_BYTES * 2):
            return None
        record = Record(self, name, kind, text)
        # Among a panel's other files, a record cannot escape by no longer looking like one.
        in_a_panel = sealed or (
            stem.lower() == kind and ("journal" in exact or {"ledger", "verdict"} <= exact) and stem.islower()
        )
        return record if in_a_panel or _looks_like_one(record) else None


def _looks_like_one(record: Record) -> bool:
    if record.kind == "ledger":
        return (
            record.table is not None
            and len(record.table.columns & {"author", "evidence", "provenance", "confidence"}) > 1
        )
    if record.kind == "retro":
        return any(name.startswith(("verdict_", "template_", "rounds_")) for _, name, _ in retro.fields(record.text))
    sign = (
        r"question\b"
        if record.kind == "brief"
        else r"(?:mode[*: ]*:|mode\W*$|independent agreement\W*$|surviving dissent)"
    )
    return bool(re.search(rf"(?im)^[#*\d. -]{{0,12}}{sign}", record.text))


def on_disk(paths: list[Path]) -> Iterator[tuple[Folder, set[str] | None]]:
    asked: dict[str, set[str] | None] = {}
    for path in paths:
        if not path.exists():
            raise BadInput(f"there is no file or folder {path}.")
        if path.is_dir():
            for parent, folders, _ in os.walk(path):
                folders[:] = [name for name in folders if _worth_entering(parent, name)]
                asked[os.path.normpath(parent)] = None
        else:
            folder, name = owner(os.path.normpath(path))
            if (names := asked.setdefault(folder, set())) is not None:
                names.add(name)
    for folder, names in asked.items():
        files = [entry.name for entry in os.scandir(folder) if entry.is_file()]
        for inner in ANSWER_FOLDERS:
            if os.path.isdir(answers := os.path.join(folder, inner)):
                files += [f"{inner}/{entry.name}" for entry in os.scandir(answers) if entry.is_file()]
        yield Folder(folder, files, _reader(folder)), names


def owner(path: str) -> tuple[str, str]:
    """The folder whose records a file belongs with, and the file's name there."""
    folder, name = os.path.split(path)
    above, inner = os.path.split(folder)
    return (above or ".", f"{inner}/{name}") if inner in ANSWER_FOLDERS else (folder or ".", name)


def _reader(folder: str) -> Callable[[str], bytes]:
    return lambda name: Path(folder, name).read_bytes()


def _worth_entering(parent: str, name: str) -> bool:
    ours = name in ("calls", "waiting") and os.path.exists(os.path.join(parent, journal.FILE))
    return (
        not ours and name != "node_modules" and (name == ".tribunal" or not name.startswith((".git", ".venv", ".tox")))
    )
