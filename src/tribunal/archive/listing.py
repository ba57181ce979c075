"""What is in an archive: Tribunal's runs, and panels that were kept by hand."""

import os
import re
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import msgspec

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.records import retro
from tribunal.runs import archive
from tribunal.runs.events import Halt
from tribunal.runs.run import Run


class Listed(msgspec.Struct, frozen=True, kw_only=True):
    run: str
    date: str | None
    protocol: str
    state: str
    """As in a result; or `by hand`, or `unreadable`."""
    mode: str | None
    title: str
    verdict_held: str | None
    overdue: bool


def folders(where: Path | None) -> list[Path]:
    if where is None:
        return [folder for home in archive.homes() for folder in folders(home)]
    where = next((each for each in archive.meanings(where) if each.is_dir()), where)
    if not where.is_dir():
        raise BadInput(f"there is no folder {where}.")
    if (where / archive.FOLDER).is_dir():
        where = where / archive.FOLDER
    found = [where, *(where / name for name in sorted(os.listdir(where)))]
    return [folder for folder in found if archive.is_run(folder) or (folder.is_dir() and retro_file(folder))]


def retro_file(folder: Path) -> Path | None:
    return record_file(folder, "retro")


def record_file(folder: Path, kind: str) -> Path | None:
    return next((folder / name for name in os.listdir(folder) if name.lower() == f"{kind}.md"), None)


def retro_values(folder: Path) -> dict[str, str]:
    path = retro_file(folder)
    return retro.values(disk.read_text(path, "retro", errors="replace")) if path else {}


def is_overdue(values: dict[str, str]) -> bool:
    decided, due = _date(values.get("verdict_date", "")), _date(values.get("outcome_due", ""))
    due = due or (decided + timedelta(retro.DUE_DAYS) if decided else None)
    if due is None or due >= date.today():
        return False
    return not (retro.has_outcome(values) or retro.one_of(values.get("verdict_held", ""), retro.HELD))


def overdue(root: Path) -> list[Path]:
    found = folders(root) if (root / archive.FOLDER).is_dir() else []
    return [folder for folder in found if is_overdue(retro_values(folder))]


def listed(folder: Path, run: Run | None = None) -> Listed:
    """Give `run` if it has been read already."""
    values = retro_values(folder)
    day, mode = _date(values.get("verdict_date", "")), retro.one_of(values.get("verdict_mode", ""), retro.MODES)
    facts: dict[str, Any] = {"date": day and day.isoformat(), "protocol": "panel"}
    if not archive.is_run(folder):
        facts |= {"state": "by hand", "mode": mode, "title": folder.resolve().name}
    else:
        try:
            run = run or Run.read(folder)
        except BadInput:
            facts |= {"state": "unreadable", "mode": None, "title": folder.resolve().name}
        else:
            last = run.journal.events[-1]
            stopped = "waiting" if last.kind == "halt" and last.read(Halt).waiting else "incomplete"
            facts = {"date": run.start.date, "protocol": run.start.protocol, "title": run.start.title}
            facts |= {"state": "done" if run.journal.concluded else stopped, "mode": run.mode}
    held = retro.one_of(values.get("verdict_held", ""), retro.HELD)
    return Listed(run=archive.shown(folder), verdict_held=held, overdue=is_overdue(values), **facts)


def _date(value: str) -> date | None:
    found = re.search(r"([12]\d{3})[-/.](\d\d?)[-/.](\d\d?)", value)
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None
