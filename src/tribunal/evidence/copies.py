"""Private, throwaway copies of the frozen files."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tribunal.evidence import encodings
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.store import Store
from tribunal.evidence.tree import COPY_PREFIX

Stamp = tuple[int, int, int]


class Copy:
    """`project` holds the files, and `scratch` is for whatever else a process needs on disk."""

    def __init__(self, snapshot: Snapshot, *, inert: bool = True) -> None:
        self.folder, self._lock = _locked_folder()
        self.project, self.scratch = self.folder / "project", self.folder / "scratch"
        try:
            self.project.mkdir()
            self.scratch.mkdir()
            self._stamps = dict(self._fill(snapshot, inert))
        except BaseException:
            self.remove()
            raise

    def changes(self) -> list[str]:
        unseen = dict(self._stamps)
        changed = [name for name, stamp in _stamps(str(self.project)) if unseen.pop(name, None) != stamp]
        return sorted([*changed, *unseen])

    def remove(self) -> None:
        remove(self.folder)
        os.close(self._lock)

    def _fill(self, snapshot: Snapshot, inert: bool) -> Iterator[tuple[str, Stamp]]:
        store, project, folders = Store(), str(self.project), {""}
        # A seat reads a document's text. A check runs the project, which needs the document itself.
        for name, file in (snapshot.files | snapshot.texts if inert else snapshot.files).items():
            stored = snapshot.stored_as(name) if inert else name
            if (folder := stored.rpartition("/")[0]) not in folders:
                os.makedirs(f"{project}/{folder}", exist_ok=True)
                folders.add(folder)
            target = f"{project}/{stored}"
            if inert and name in snapshot.encodings:
                Path(target).write_bytes(encodings.decode(store.get(file.digest), snapshot.encodings[name]).encode())
            else:
                store.copy(file.digest, file.size, target)
            if file.executable:
                os.chmod(target, 0o755)
            yield stored, _stamp(target)


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder that a later run removes if this process is killed."""
    copy = Copy(Snapshot())
    try:
        yield copy.scratch
    finally:
        copy.remove()


def _locked_folder() -> tuple[Path, int]:
    """The lock is held until this process ends, however it ends, so that a later one can tell an abandoned copy."""
    while True:
        folder = Path(tempfile.mkdtemp(prefix=COPY_PREFIX)).resolve()
        # Until it is locked, another process may take it for abandoned.
        with suppress(FileNotFoundError):
            lock = os.open(folder, os.O_RDONLY)
            fcntl.flock(lock, fcntl.LOCK_EX)
            if folder.exists():
                return folder, lock
            os.close(lock)


def abandoned() -> Iterator[Path]:
    """Copies whose process was killed before it could remove them."""
    for folder in Path(tempfile.gettempdir()).resolve().glob(f"{COPY_PREFIX}*"):
        try:
            lock = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW)
        except OSError:
            continue
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(lock).st_uid == os.getuid():
                yield folder
        except OSError:
            continue
        finally:
            os.close(lock)


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():  # A seat took away the right to write.
        for parent, folders, _ in os.walk(folder):
            for path in (os.path.join(parent, name) for name in folders):
                if not os.path.islink(path):
                    os.chmod(path, 0o700)
        shutil.rmtree(folder, ignore_errors=True)


def _stamps(folder: str) -> Iterator[tuple[str, Stamp]]:
    for parent, _, names in os.walk(folder):
        inner = f"{parent}/"[len(folder) + 1 :]
        for name in names:
            yield inner + name, _stamp(f"{parent}/{name}")


def _stamp(path: str) -> Stamp:
    found = os.lstat(path)
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns
