"""Temporary folders that a later run removes if this process is killed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

COPY_PREFIX = "tribunal-seat-"


@contextmanager
def scratch() -> Iterator[Path]:
    folder, lock = locked()
    try:
        (folder / "scratch").mkdir()
        yield folder / "scratch"
    finally:
        remove(folder)
        os.close(lock)


def locked() -> tuple[Path, int]:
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
