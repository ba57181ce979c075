"""Private, throwaway copies of the frozen files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from tribunal.evidence import folders, streams
from tribunal.evidence.folders import abandoned, remove, scratch
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.store import Store

__all__ = ["Copy", "abandoned", "remove", "scratch"]

Stamp = tuple[int, int, int]
_NEW = os.O_WRONLY | os.O_CREAT | os.O_TRUNC


class Copy:
    """`project` holds the files, and `scratch` is for whatever else a process needs on disk."""

    def __init__(self, snapshot: Snapshot, root: Path | None = None, *, inert: bool = True) -> None:
        """The files of a change are read from the repository at `root`."""
        self.folder, self._lock = folders.locked()
        self.project, self.scratch = self.folder / "project", self.folder / "scratch"
        self.stamps: dict[str, Stamp] = {}
        try:
            self.project.mkdir()
            self.scratch.mkdir()
            _fill([self], snapshot, Store(root), inert)
        except BaseException:
            self.remove()
            raise

    @classmethod
    def several(cls, snapshot: Snapshot, root: Path, count: int) -> list["Copy"]:
        """From one reading of the files: unpacking them costs more than writing them."""
        with ExitStack() as undo:
            copies = []
            for _ in range(count):
                copies.append(cls(Snapshot()))
                undo.callback(copies[-1].remove)
            _fill(copies, snapshot, Store(root), inert=True)
            undo.pop_all()
        return copies

    @classmethod
    async def for_check(cls, snapshot: Snapshot, root: Path) -> "Copy":
        """Made in a thread, so that the checks that are running are still watched and timed."""
        import asyncio

        making = asyncio.get_running_loop().run_in_executor(None, lambda: cls(snapshot, root, inert=False))
        try:
            return await asyncio.shield(making)
        except asyncio.CancelledError:
            (await making).remove()
            raise

    def changes(self) -> list[str]:
        unseen = dict(self.stamps)
        changed = [name for name, stamp in _stamps(str(self.project)) if unseen.pop(name, None) != stamp]
        return sorted([*changed, *unseen])

    def remove(self) -> None:
        remove(self.folder)
        os.close(self._lock)


def _fill(copies: Sequence[Copy], snapshot: Snapshot, store: Store, inert: bool) -> None:
    projects, made = [str(copy.project) for copy in copies], {""}
    # A seat reads a document's text. A check runs the project, which needs the document itself.
    files = snapshot.files | snapshot.texts if inert else snapshot.files
    for (name, file), stream in zip(files.items(), store.streams(files.values()), strict=True):
        stored = snapshot.stored_as(name) if inert else name
        if (folder := stored.rpartition("/")[0]) not in made:
            made.add(folder)
            for project in projects:
                os.makedirs(f"{project}/{folder}", exist_ok=True)
        encoding = inert and snapshot.encodings.get(name)
        # Python's file objects cost more than a small file's writing does.
        targets = []
        try:
            for project in projects:
                targets.append(os.open(f"{project}/{stored}", _NEW, 0o755 if file.executable else 0o666))
            for chunk in streams.as_utf8(stream, encoding) if encoding else stream():
                for target in targets:
                    streams.write(target, chunk)
            for copy, target in zip(copies, targets, strict=True):
                copy.stamps[stored] = _stamp(os.fstat(target))
        finally:
            for target in targets:
                os.close(target)


def _stamps(folder: str) -> Iterator[tuple[str, Stamp]]:
    for parent, _, names in os.walk(folder):
        inner = f"{parent}/"[len(folder) + 1 :]
        for name in names:
            yield inner + name, _stamp(os.lstat(f"{parent}/{name}"))


def _stamp(found: os.stat_result) -> Stamp:
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns
