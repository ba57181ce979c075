"""Where runs are kept."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence import git
from tribunal.runs import journal

FOLDER = ".tribunal"


def new_folder(home: Path, out: Path | None, title: str, date: str) -> Path:
    if out:
        refuse_occupied(out)
        out.mkdir(parents=True, exist_ok=True)
        return out.resolve()
    slug = "-".join(re.findall(r"[^\W_]+", title.lower())[:6])[:48].strip("-") or "run"
    for number in itertools.count(1):
        folder = home / (f"{date}-{slug}" + (f"-{number}" if number > 1 else ""))
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if not folder.parent.is_dir():
                raise
        else:
            break
    return folder.resolve()


def refuse_occupied(out: Path) -> None:
    if is_run(out):
        raise BadInput(f'{out} already holds a run. Go on with "tribunal resume {out}", or choose another --out.')
    if out.exists() and (not out.is_dir() or any(path.suffix != ".part" for path in out.iterdir())):
        raise BadInput(f"--out {out} exists and is not an empty folder. Choose another.")


def is_run(folder: Path) -> bool:
    return (folder / journal.FILE).is_file()


def nearest() -> Path | None:
    here = Path.cwd()
    return next((folder / FOLDER for folder in (here, *here.parents) if (folder / FOLDER).is_dir()), None)


def in_cache(root: Path) -> Path:
    """Where `review` keeps a project's runs, so that the working tree stays clean."""
    return disk.cache_folder() / "reviews" / f"{root.name}-{disk.digest(bytes(root))[:12]}"


def homes() -> list[Path]:
    """The folders that hold the runs of the project that the user is in."""
    top = git.top(Path.cwd())
    return [home for home in (nearest(), top and in_cache(top)) if home and home.is_dir()]


def here() -> list[Path]:
    return runs(*homes())


def runs(*archives: Path) -> list[Path]:
    """Oldest first, by when they started: after a clone, the times of files say nothing."""
    found = (folder for archive in archives for folder in archive.iterdir() if is_run(folder))
    return sorted(found, key=lambda folder: (started(folder), (folder / journal.FILE).stat().st_mtime_ns))


def refuse_elsewhere(shown: str, root: Path) -> None:
    """Before writing in a run's project. A run may be anyone's, and says itself where that is."""
    top = git.top(Path.cwd())
    if not (root.is_relative_to(top) if top else Path.cwd().is_relative_to(root) and root != Path.home()):
        raise BadInput(f"{shown} is a review of {root}. Run this command from that project.")


def started(folder: Path) -> str:
    with (folder / journal.FILE).open("rb") as file:
        at = re.search(rb'"at":"([^"]*)"', file.read(200))
    return at[1].decode(errors="replace") if at else ""


def find(named: Path | None, by_hand: bool = False) -> Path:
    """A run's folder, by its path or its name. With none given, the latest. One kept by hand needs no journal."""
    if named is None:
        if found := here():
            return found[-1]
        raise BadInput(f"there is no run in a {FOLDER} folder here or above. Name the run's folder.")
    for folder in meanings(named):
        if is_run(folder) or (by_hand and folder.is_dir()):
            return folder.resolve()
    raise BadInput(
        f"{named} is not a run: {f'it has no {journal.FILE}' if named.is_dir() else 'there is no such folder'}."
    )


def meanings(named: Path) -> Iterator[Path]:
    """A report names its run from the top of the project, and the user may be anywhere in that."""
    yield named
    yield from (home / named for home in homes())
    yield from (home.parent / named for home in homes()[:1])
    if top := git.top(Path.cwd()):
        yield top / named


def shown(path: Path) -> str:
    """As the user would type it."""
    return os.path.relpath(path) if path.absolute().is_relative_to(Path.cwd()) else str(path)


class Memo(msgspec.Struct, frozen=True):
    """Kept with the user and not in the run, which may be committed and must never choose what is executed."""

    config: str | None = None
    checks: str | None = None
    timeout: float | None = None
    paid_by_key: tuple[str, ...] = ()
    """The seats that the user named, and that no line of their config lets spend an API key."""
    one_family: bool = False
    is_own: bool = False
    """The user began the run here, and named files for it."""


def remember(run_id: str, memo: Memo) -> None:
    if memo != Memo():
        disk.write(_memo(run_id), msgspec.json.encode(memo))


def remembered(run_id: str) -> Memo:
    return msgspec.json.decode(_memo(run_id).read_bytes(), type=Memo) if _memo(run_id).exists() else Memo()


def config_of(run_id: str, given: Path | None) -> Path | None:
    known = remembered(run_id).config
    return given or (Path(known) if known else None)


def _memo(run_id: str) -> Path:
    return disk.cache_folder() / "configs" / disk.digest(run_id)[:32]
