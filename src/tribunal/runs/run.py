"""A run: a folder, and the journal in it."""

import os
import re
import secrets
import shlex
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from itertools import accumulate
from pathlib import Path
from string import ascii_uppercase
from typing import Any, TypeVar

import msgspec

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.store import Store
from tribunal.records.brief import Amendment
from tribunal.records.result import SeatRow
from tribunal.runs import archive, locks, receipts
from tribunal.runs.events import Action, Call, Concluded, Replacement, SeatInfo, Start
from tribunal.runs.journal import Journal
from tribunal.runs.seating import Seating

T = TypeVar("T")
BRIEF = "brief.md"
WAITING_DIR = "waiting"


class Run:
    def __init__(self, folder: Path, journal: Journal) -> None:
        self.folder, self.journal = folder, journal
        self.start: Start = journal.events[0].read(Start)
        self.root = Path(os.path.normpath(folder / self.start.project))
        self.calls: list[Call] = [event.read(Call) for event in journal.of("call")]
        self._replacements: list[Replacement] = [event.read(Replacement) for event in journal.of("replacement")]

    @classmethod
    def read(cls, folder: Path) -> "Run":
        return cls(folder, Journal.read(folder))

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator["Run"]:
        """For writing: locked, with what a dead process left half done made good, and its brief as it was frozen."""
        with locks.locked(folder):
            run = cls.read(folder)
            run._recover()
            # An amendment is journalled before it is written, so a kill can leave the brief one behind.
            on_disk = (folder / BRIEF).read_bytes().decode(errors="replace") if (folder / BRIEF).exists() else None
            if on_disk is None or on_disk in run.briefs[:-1]:
                disk.write(folder / BRIEF, run.brief)
            if run.brief_was_edited():
                raise BadInput(
                    f"{run.shown}/{BRIEF} was edited after the freeze. Delete it and it is restored from the journal; "
                    'to change what is asked, use "tribunal amend" or start a new run.'
                )
            yield run

    @classmethod
    @contextmanager
    def create(
        cls,
        protocol: str,
        *,
        title: str,
        brief: str,
        seats: Sequence[SeatInfo],
        snapshot: Snapshot,
        plan: object,
        root: Path,
        out: Path | None,
        memo: archive.Memo,
        home: Path | None = None,
        on_folder: Callable[[Path], None] = lambda _: None,
    ) -> Iterator["Run"]:
        today = date.today().isoformat()
        with locks.new_folder(home or root / archive.FOLDER, out, title, today) as folder:
            on_folder(folder)
            project, settings = os.path.relpath(root, folder), msgspec.Raw(msgspec.json.encode(plan))
            journal = Journal(folder)
            start = Start(
                protocol, secrets.token_hex(8), title, today, tuple(seats), brief, project, snapshot, settings
            )
            archive.remember(start.id, memo)
            journal.append("start", "", start)
            run = cls(folder, journal)
            try:
                run._furnish()
            except OSError as error:
                raise BadInput(run.advice(error)) from None
            yield run

    def _furnish(self) -> None:
        """Write what a run has from the start beside its journal, where that is missing."""
        snapshot = self.start.snapshot
        # Were git to convert line ends, every hash would break.
        for name, content in {BRIEF: self.start.brief, ".gitattributes": "* -text\n"}.items():
            if not (self.folder / name).exists():
                disk.write(self.folder / name, content)
        for name in snapshot.files.keys() & snapshot.kept_in_run:
            # The journal may be someone else's, and name any path.
            if (path := (self.folder / name).resolve()).is_relative_to(self.folder.resolve()) and not path.exists():
                with suppress(FileNotFoundError):
                    disk.write(path, Store().get(snapshot.files[name].digest))

    def _recover(self) -> None:
        self.journal.repair()
        if len(self.journal.events) == 1:
            self._furnish()
        for call, answer in receipts.left_in(self.folder / "calls"):
            self.record(call, answer)
        locks.tidy(self.folder, concluded.files if (concluded := self.concluded) else {})

    @property
    def name(self) -> str:
        """The run's path from the project's root."""
        return os.path.relpath(self.folder, self.root)

    @property
    def shown(self) -> str:
        """The run's path as the user would type it."""
        return shlex.quote(archive.shown(self.folder))

    @property
    def address(self) -> str:
        """For a command in a report, which holds no path of this machine and works anywhere in the project."""
        name = self.folder.name if self.is_in_cache else self.name
        return shlex.quote(f"./{name}" if name.startswith("-") else name)

    @property
    def inbox(self) -> Callable[..., str]:
        """Makes the command for an item. Items keep it, so it must not hold the run and its journal."""
        is_listed = self.is_in_cache or self.folder.parent == self.root / archive.FOLDER
        where = [] if is_listed else ["--dir", self.address]  # The inbox does not know of a run made with --out.
        return lambda *words: " ".join(["tribunal inbox", *words, *where])

    @property
    def is_in_cache(self) -> bool:
        return self.folder.parent.name == archive.in_cache(self.root).name

    @property
    def seating(self) -> Seating:
        return Seating(self.start.seats, self._replacements, self.calls)

    @property
    def seats(self) -> Sequence[SeatInfo]:
        return self.seating.shown if self._replacements else self.start.seats

    @property
    def names(self) -> dict[str, str]:
        return {info.id: info.name for info in self.seats}

    def replace_seat(self, seat: SeatInfo) -> None:
        self._replacements.append(made := Replacement(seat, len(self.calls)))
        self.journal.append("replacement", "", made)

    @property
    def briefs(self) -> list[str]:
        """As frozen, and after each amendment."""
        sections = (amendment.section for amendment in self.entries("amendment", Amendment))
        return list(accumulate(sections, initial=self.start.brief))

    @property
    def brief(self) -> str:
        return self.briefs[-1]

    @property
    def mode(self) -> str | None:
        concluded = self.concluded
        return concluded.verdict.mode if concluded and concluded.verdict else None

    def with_run_path(self, message: str, path: str | None = None) -> str:
        """A journalled message says RUN for the folder, whose path is not ours to record."""
        return re.sub(r"\bRUN(?=[/\"])", lambda _: path or self.shown, message)

    def advice(self, error: OSError) -> str:
        return f'{disk.fault(error)}. Fix that, then run "tribunal resume {self.shown}". Finished calls are saved.'

    def brief_was_edited(self) -> bool:
        path = self.folder / BRIEF
        return not path.exists() or path.read_bytes().replace(b"\r\n", b"\n") != self.brief.encode()

    def recall(self, name: str, kind: type[T] | Any) -> T | None:
        return next((event.read(kind) for event in self.journal.of("step") if event.name == name), None)

    def step(self, name: str, kind: type[T] | Any, compute: Callable[[], T]) -> T:
        """Compute a value once in the life of the run."""
        known: T | None = self.recall(name, kind)
        if known is None:
            self.journal.append("step", name, known := compute())
        return known

    async def once(self, name: str, kind: type[T] | Any, perform: Callable[[], Awaitable[T]]) -> T:
        """A `step` that calls seats."""
        known: T | None = self.recall(name, kind)
        if known is None:
            self.journal.append("step", name, known := await perform())
        return known

    def entries(self, name: str, kind: type[T]) -> list[T]:
        return [event.read(kind) for event in self.journal.of("entry") if event.name == name]

    def enter(self, name: str, entry: object) -> None:
        """Something happened that bears on the result."""
        # A result from before it stays in the journal, and must not be taken for the current one.
        for file in concluded.files if (concluded := self.concluded) else ():
            (self.folder / Path(file).name).unlink(missing_ok=True)
        self.journal.append("entry", name, entry)

    def conclude(self, conclusion: msgspec.Struct, files: Mapping[str, str]) -> None:
        """Write the reports, and journal their hashes beside all that they were made from."""
        hashes = {name: disk.digest(content) for name, content in files.items()}
        # No report may be seen to give a verdict that the journal does not have.
        with disk.staged({self.folder / name: content for name, content in files.items()}):
            self.journal.append("verdict", "", msgspec.to_builtins(conclusion) | {"files": hashes})

    def conclusion(self, kind: type[T]) -> T | None:
        last = self.journal.concluded
        return last.read(kind) if last else None

    @property
    def concluded(self) -> Concluded | None:
        return self.conclusion(Concluded)

    def was_edited(self, name: str) -> bool:
        """A report is there, and is not what was written."""
        path, written = self.folder / name, self.concluded.files.get(name) if self.concluded else None
        return path.exists() and disk.digest(path.read_bytes()) != written

    @property
    def is_reported(self) -> bool:
        """It is concluded, and none of its reports has gone missing."""
        concluded = self.concluded
        return concluded is not None and all((self.folder / name).exists() for name in concluded.files)

    @property
    def actions(self) -> list[Action]:
        return [event.read(Action) for event in self.journal.events if "action" in (event.kind, event.name)]

    @property
    def is_in_use(self) -> bool:
        return locks.is_locked(self.folder)

    def item(self, key: str) -> str:
        """A short, lasting id for something in this run that a person may act on."""
        return disk.digest(f"{self.start.id}/{key}")[:6]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.journal.append("note", "", text)

    @property
    def notes(self) -> list[str]:
        return [event.read(str) for event in self.journal.of("note")]

    def record(self, call: Call, answer: bytes) -> None:
        if all(known.stem != call.stem for known in self.calls):
            disk.write(self.answer_path(call), answer)
            self.journal.append("call", call.stem, call)
            self.calls.append(call)
        for part in ("prompt", "answer"):
            if (pasted := self.folder / WAITING_DIR / f"{Path(call.stem).name}.{part}.md").exists():
                pasted.unlink()

    def answer(self, call: Call) -> str:
        """As recorded, less the prompt: some programs print that first, and it holds an example of an answer."""
        answer, prompt = _recorded(self.answer_path(call), call.answer_digest, "answer"), self.prompt_path(call.stem)
        if not prompt.exists():
            return answer
        return answer.replace(_recorded(prompt, call.prompt_digest, "prompt").strip(), "")

    def answer_path(self, call: Call) -> Path:
        return self.folder / "calls" / f"{Path(call.stem).name}.answer.md"

    def prompt_path(self, stem: str) -> Path:
        return self.folder / "calls" / f"{Path(stem).name}.prompt.md"

    def seat_rows(self) -> list[SeatRow]:
        rows = []
        for info in self.seats:
            calls = [call for call in self.calls if call.seat == info.id]
            is_replaced = any(each.seat.id == info.id for each in self._replacements)
            model = info.model if is_replaced else next((call.model for call in calls if call.model), info.model)
            tokens = [total([getattr(call, key) for call in calls]) for key in ("input_tokens", "output_tokens")]
            cost = total([call.cost_usd for call in calls])
            rows.append(
                SeatRow(
                    info.id,
                    info.name,
                    info.family,
                    info.kind,
                    model,
                    info.scripted,
                    len(calls),
                    tokens[0],
                    tokens[1],
                    cost,
                    info.effort,
                )
            )
        return rows

    @property
    def cost_usd(self) -> float | None:
        cost: float | None = total([call.cost_usd for call in self.calls])
        return cost


def total(figures: Sequence[Any]) -> Any:
    """Unknown if any part is: what a seat does not report is not zero."""
    return None if not figures or None in figures else round(sum(figures), 6)


def seat_ids(count: int) -> str:
    return ascii_uppercase[:count]


def _recorded(path: Path, digest: str, what: str) -> str:
    raw = path.read_bytes() if path.is_file() else None
    if raw is None or disk.digest(raw) != digest:
        raise BadInput(f"{path} is not the {what} that the journal recorded. Restore it, or start a new run.")
    return raw.decode(errors="replace")
