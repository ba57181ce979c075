"""The paths that the user names. Unlike a brief's, they may be ignored by git, outside the project, or a pipe."""

import itertools
import os
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from tribunal import limits
from tribunal.errors import BadInput
from tribunal.evidence.store import Store

STDIN = Path("-")
OUTSIDE = "outside"
"""The folder in which seats find what is not the project's. Where it really is stays out of the record."""

Places = Mapping[str, Path]
"""Where each name's file or folder is, for those that are taken on the user's word."""


def locate(paths: Sequence[Path], root: Path, base: Path, taken: Collection[str] = ()) -> tuple[list[str], Places]:
    """The name under which seats get each path, which is read from `base`."""
    names, places = dict[Path, str](), dict[str, Path]()

    def add(path: Path, wanted: str, place: Path) -> None:
        stem, suffix = os.path.splitext(wanted)
        tries = itertools.chain([wanted], (f"{stem}-{number}{suffix}" for number in itertools.count(2)))
        name = next(each for each in tries if not (each in places or each in taken or os.path.lexists(root / each)))
        names[path], places[name] = name, place

    for path in dict.fromkeys(paths):
        full = base / path
        name = in_project(full, root)
        # A link that the project holds is not the user's word, wherever it leads.
        is_beyond = Path(name).parts[:1] == ("..",) and not Path(os.path.abspath(full)).is_relative_to(root)
        if path in (STDIN, Path("/dev/stdin")):
            if not (piped := read_stdin(limits.DIFF_BYTES)).strip():
                raise BadInput('"stdin" is empty: nothing was piped in, or "-" is given twice and it was read already.')
            add(path, "stdin", _kept(piped))
        elif is_beyond and full.is_fifo():
            with full.open("rb") as pipe:
                add(path, "pipe", _kept(_read(pipe, limits.DIFF_BYTES, str(path))))
        elif is_beyond and not (full.is_file() or full.is_dir()):
            raise BadInput(f"{path} {'is no file or folder' if full.exists() else 'does not exist'}.")
        elif is_beyond or (".git" in Path(name).parts and full.is_file()):
            add(path, f"{OUTSIDE}/{Path(os.path.abspath(full)).name.removesuffix('.git') or 'folder'}", full.resolve())
        else:
            names[path] = name
            if full.is_file() and full.resolve() == root / name:
                places[name] = root / name
    return [names[path] for path in paths], places


def in_project(path: Path, root: Path) -> str:
    return os.path.relpath(path.parent.resolve() / path.name, root)


def read_stdin(most: int) -> bytes:
    if sys.stdin is None:
        raise BadInput('"-" reads stdin, which is closed.')
    return _read(sys.stdin.buffer, most, "stdin")


def _read(stream: BinaryIO, most: int, what: str) -> bytes:
    if len(data := stream.read(most + 1)) > most:
        raise BadInput(f"{what} is over the limit of {most // limits.MIB} MiB.")
    return data


def _kept(data: bytes) -> Path:
    cache = Store()
    return Path(cache.path(cache.put(data)))
