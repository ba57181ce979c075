"""List, read and search, for a model behind an API. They reach the seat's copy of the files and nothing else."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from tribunal import kit
from tribunal.records.citation import Span
from tribunal.seats import config

RESULT_BYTES = 40_000
_MATCH_CHARACTERS = 300


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: object
    """JSON text, or as some servers send it, the object itself."""


class _Arguments(msgspec.Struct):
    path: str | None = None
    start_line: int | None = None
    text: str | None = None


class _Wording(msgspec.Struct):
    tools: list[dict[str, Any]]
    results: dict[str, str]


class _Refused(Exception):
    pass


@cache
def wording() -> _Wording:
    return msgspec.convert(config.read_yaml(Path(kit.ROOT, "core/file-tools.yaml"), "list of tools"), _Wording)


class FileTools:
    def __init__(self, folder: Path, room: int) -> None:
        """`room` is the bytes that all results together may take."""
        self.folder, self.room = folder.resolve(), room
        self._served: dict[Path, set[int]] = defaultdict(set)

    def has_served(self, name: str, span: Span | None) -> bool:
        """Whether the model was given every line of that file, or of that part of it."""
        if _is_binary(file := self.folder / name):
            return True
        first, last = span or (1, math.inf)
        return all(number in self._served[file] for number, line in _lines(file) if first <= number <= last and line)

    def run(self, call: ToolCall) -> str:
        """A fault is told to the model, which can then try something else."""
        results = wording().results
        tool = {"list_files": self._list, "read_file": self._read, "search": self._search}.get(call.name)
        if self.room <= 0:
            return results["spent"]
        if not tool:
            return results["no tool"]
        try:
            given = msgspec.json.decode(call.arguments or "{}") if isinstance(call.arguments, str) else call.arguments
            return self._within_budget(tool(msgspec.convert(given or {}, _Arguments, strict=False)))
        except (msgspec.MsgspecError, RecursionError) as error:
            return results["arguments"].format(error=error)
        except _Refused as refusal:
            return results[str(refusal)]
        except (OSError, ValueError, RuntimeError):  # A NUL in the name, a name too long, or a loop of links.
            return results["missing"]

    def _list(self, given: _Arguments) -> Iterator[str]:
        for entry in sorted(self._inside(given.path).iterdir()):
            yield f"{entry.relative_to(self.folder)}{'/' * entry.is_dir()}"

    def _read(self, given: _Arguments) -> Iterator[str]:
        if not (file := self._inside(given.path)).is_file():
            raise _Refused("missing")
        if _is_binary(file):
            raise _Refused("binary")
        for number, line in islice(_lines(file), max(given.start_line or 1, 1) - 1, None):
            yield f"{number}|{line}"
            self._served[file].add(number)  # Reached only if the line was kept.

    def _search(self, given: _Arguments) -> Iterator[str]:
        """For plain text: a model's regular expression could run for ever."""
        if not (wanted := (given.text or "").lower()):
            raise _Refused("no text")
        for file in self._files(self._inside(given.path)):
            for number, line in () if _is_binary(file) else _lines(file):
                if (at := line.lower().find(wanted)) >= 0:
                    start = max(0, at - _MATCH_CHARACTERS // 2)
                    yield f"{file.relative_to(self.folder)}:{number}|{line[start : start + _MATCH_CHARACTERS]}"

    def _inside(self, name: str | None) -> Path:
        path = (self.folder / (name or ".")).resolve()
        if not (path.is_relative_to(self.folder) and path.exists()):
            raise _Refused("missing")
        return path

    def _files(self, top: Path) -> Iterator[Path]:
        if top.is_file():
            yield top
        for parent, folders, names in os.walk(top):
            folders.sort()
            files = (Path(parent, name) for name in sorted(names))
            yield from (file for file in files if file.is_file() and not file.is_symlink())

    def _within_budget(self, lines: Iterable[str]) -> str:
        """Whatever is cut is said to be, or the model would take a part for the whole."""
        results, kept, left = wording().results, list[str](), min(self.room, RESULT_BYTES)
        for line in lines:
            if (size := len(line.encode()) + 1) > left:
                kept += [results["more"]] if kept else [line.encode()[:left].decode(errors="ignore"), results["cut"]]
                break
            kept.append(line)
            left -= size
        said = "\n".join(kept) or results["nothing"]
        self.room -= len(said.encode())
        return said


def _is_binary(file: Path) -> bool:
    with file.open("rb") as opened:
        return b"\0" in opened.read(8192)


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    with file.open(encoding="utf-8-sig", errors="replace") as opened:
        for number, line in enumerate(opened, 1):
            yield number, line.removesuffix("\n")
