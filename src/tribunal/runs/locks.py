"""Take a run's folder for one process, and clear up after one that died in it."""

import fcntl
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.runs import archive, journal

_TRIES, _PAUSE = 50, 0.01


@contextmanager
def locked(folder: Path, wait: bool = False, patient: bool = True) -> Iterator[None]:
    """The kernel drops the lock when the process ends, so none is ever stale."""
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        # A listing holds the lock for an instant, to see whether a run is in use.
        for left in reversed(range(_TRIES)):
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                break
            except BlockingIOError:
                if not (left and patient):
                    raise BadInput(f"{folder} is in use by another process. Wait for it to end.") from None
                time.sleep(_PAUSE)
        yield
    finally:
        os.close(handle)


def is_locked(folder: Path) -> bool:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(handle, fcntl.LOCK_SH | fcntl.LOCK_NB)
        return False
    except BlockingIOError:
        return True
    finally:
        os.close(handle)


@contextmanager
def new_folder(home: Path, out: Path | None, title: str, date: str) -> Iterator[Path]:
    """Empty and locked. If it never gets a journal it is removed, now or when the next run starts."""
    with ExitStack() as held:
        with ExitStack() as choosing:
            if not out:
                home.mkdir(parents=True, exist_ok=True)
                # Or a folder that another process has made, and is about to lock, would look abandoned.
                choosing.enter_context(locked(home, wait=True))
                _remove_abandoned(home)
            folder = archive.new_folder(home, out, title, date)
            held.enter_context(locked(folder))
        archive.refuse_occupied(folder)
        try:
            yield folder
        finally:
            if not out:
                with suppress(OSError):
                    folder.rmdir()


def tidy(folder: Path, reports: Mapping[str, str]) -> None:
    """Drafts of the reports with these hashes were about to be put in place. Any other draft is dropped."""
    for name, digest in reports.items():
        draft = disk.draft_of(report := folder / Path(name).name)
        if draft.is_file() and disk.digest(draft.read_bytes()) == digest:
            draft.replace(report)
    for draft in list(folder.rglob(f".*{disk.PART}")):
        draft.unlink(missing_ok=True)


def _remove_abandoned(home: Path) -> None:
    dated = (name for name in os.listdir(home) if re.match(r"\d{4}-\d\d-\d\d-", name))
    for folder in (home / name for name in dated if not os.path.lexists(f"{home}/{name}/{journal.FILE}")):
        # A record that is kept by hand has no journal either, but it is not empty.
        with suppress(OSError, BadInput), locked(folder, patient=False):
            disk.draft_of(folder / journal.FILE).unlink(missing_ok=True)
            folder.rmdir()
