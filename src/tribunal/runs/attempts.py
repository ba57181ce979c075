"""What the user last tried to run here, so that a bare `resume` never takes an older run for it."""

import time
from contextlib import suppress
from pathlib import Path

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence import git
from tribunal.runs import archive


def note(folder: Path | None) -> None:
    """With None, a command has begun and has no run yet. A cache that cannot be written does not stop it."""
    with suppress(OSError):
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_bytes(bytes(folder) if folder else b"")


def latest() -> Path:
    if not _file().is_file():
        return archive.find(None)
    folder, noted_at = Path(_file().read_text(errors="surrogateescape")), _file().stat().st_mtime
    newest = archive.here()[-1:]
    if newest and archive.started(newest[0]) > time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(noted_at)):
        return newest[0]
    if folder.is_absolute() and archive.is_run(folder):
        return folder
    if not newest:
        return archive.find(None)
    why = (
        f"the last run, {folder}, is gone" if folder.is_absolute() else "the last command stopped before it began a run"
    )
    raise BadInput(
        f"{why}, so there is nothing to resume. Run that command again, "
        f'or name an earlier run: "tribunal resume {archive.shown(newest[0])}".'
    )


def _file() -> Path:
    here = Path.cwd()
    return disk.cache_folder() / "attempts" / disk.digest(bytes(git.top(here) or here))[:32]
