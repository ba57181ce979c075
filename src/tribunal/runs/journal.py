"""An append-only, hash-chained file of events: the source of truth of a run."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.records.result import FORMAT

T = TypeVar("T")
FILE = "journal.jsonl"
_SEAL = re.compile(rb',"hash":"([0-9a-f]{64})"\}')
_SEAL_LENGTH = len(',"hash":""}') + 64


class Event(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    format: int | None = None
    kind: str
    name: str = ""
    at: str
    data: msgspec.Raw

    def read(self, kind: type[T] | Any) -> T:
        try:
            return msgspec.json.decode(self.data, type=kind)
        except msgspec.DecodeError as error:
            raise BadInput(f"the journal's {self.kind} event {self.name} cannot be read: {error}.") from None


class Broken(BadInput):
    def __init__(self, path: Path, line: int) -> None:
        super().__init__(f"{path}:{line}: this line was changed, or one before it removed. Restore the journal.")
        self.line = line


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.events: list[Event] = []
        self.torn = False
        self._hash, self._whole = "", 0

    @classmethod
    def read(cls, folder: Path) -> "Journal":
        return cls.parse(folder, (folder / FILE).read_bytes())

    @classmethod
    def parse(cls, folder: Path, data: bytes) -> "Journal":
        journal = cls(folder)
        version = re.match(rb'\{"format": ?(\d{1,9})', data)
        if version and int(version[1]) > FORMAT:
            raise BadInput(
                f"{folder} is a run of format {int(version[1])}, and this Tribunal reads up to {FORMAT}. Update it."
            )
        *lines, tail = data.split(b"\n")
        for number, line in enumerate(lines, 1):
            if not journal._accept(line):
                raise Broken(journal.path, number)
        # A line with no end was being written when the process died. It counts only if its hash shows it whole.
        journal.torn = bool(tail) and not journal._accept(tail)
        if not journal.events:
            raise Broken(journal.path, 1)
        return journal

    def append(self, kind: str, name: str, data: object) -> None:
        event = Event(
            format=None if self.events else FORMAT,
            kind=kind,
            name=name,
            at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            data=msgspec.Raw(msgspec.json.encode(data)),
        )
        body = msgspec.json.encode(event)[:-1]
        line = b'%b,"hash":"%b"}' % (body, self._chained(body).encode())
        if not self.events:
            disk.write(self.path, line + b"\n")
        else:
            with disk.naming(self.path), self.path.open("r+b") as file:
                file.seek(self._whole - 1)
                file.write(b"\n%b\n" % line)
                file.truncate()
                os.fsync(file.fileno())
        self._accept(line)

    def repair(self) -> None:
        """Drop a last line that was cut short."""
        if self.torn:
            os.truncate(self.path, self._whole)
            self.torn = False

    def of(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    @property
    def concluded(self) -> Event | None:
        """The latest verdict, unless something has been entered since."""
        last = next((event for event in reversed(self.events) if event.kind in ("entry", "verdict")), None)
        return last if last and last.kind == "verdict" else None

    def _chained(self, body: bytes) -> str:
        return disk.digest(self._hash.encode() + body)

    def _accept(self, raw: bytes) -> bool:
        line = raw.removesuffix(b"\r")
        seal = _SEAL.fullmatch(line[-_SEAL_LENGTH:])
        if not seal or seal[1].decode() != self._chained(line[:-_SEAL_LENGTH]):
            return False
        try:
            self.events.append(msgspec.json.decode(line, type=Event))
        except msgspec.DecodeError:
            return False
        self._hash, self._whole = seal[1].decode(), self._whole + len(raw) + 1
        return True
