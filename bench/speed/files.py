"""A panel on a large project, with two seats that have file tools and answer at once."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import tools
from lab import Lab, Timed, require, typical
from replies import prose
from scaling import tenfold
from table import Row, ratio

FILE_BYTES = 4096
# The seat marks when it was started, and quotes the last file to show that its copy is whole.
_SEAT = """
[ "$TRIBUNAL_STEP" = r0 ] || { echo NONE; exit; }
touch "$1/$TRIBUNAL_SEAT"
echo "CLAIM: It has a heading.
EVIDENCE: $2:1 \\"$(head -n 1 "$2")\\"
CONFIDENCE: 0.9
FALSIFIER: It has none.
VERDICT INPUT: Ship it.
COUNTER: Little was read.
STANCE: ship"
"""
_BY_HAND = 'cp -r src "$1/a" && cp -r src "$1/b" && find src -type f -exec sha256sum {} + >/dev/null'


def rows(lab: Lab) -> Iterator[Row]:
    count = lab.size(10_000)
    project, by_hand, cold, warm = _project(lab, count), [], [], []
    for _ in lab.repeats(3):
        by_hand.append(lab.wall(["sh", "-c", _BY_HAND, "sh", lab.empty()], project)[0])
        cache = lab.empty()
        cold.append(_panel(lab, project, count, cache))
        warm.append(_panel(lab, project, count, cache))
    for when, runs in (("the first time", cold), ("again", warm)):
        work = f"freezing {count:,} files for two seats, {when} / two `cp -r` and a `sha256sum`"
        yield ratio(work, median(ready for ready, _ in runs), median(by_hand), 2)
    _, large = _panel(lab, _project(lab, 10 * count), 10 * count, lab.empty())
    yield from tenfold("a whole panel", "files", 10 * count, typical(timed for _, timed in cold), large)


def name(number: int) -> str:
    return f"src/part{number // 1000}/unit{number // 20}/file{number}.txt"


def _project(lab: Lab, count: int) -> Path:
    project, text = lab.empty(), prose(FILE_BYTES)
    lab.wall(["git", "init", "--quiet"], project)
    for number in range(count):
        (path := project / name(number)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"This is file number {number}\n{text}"[:FILE_BYTES])
    return project


def _panel(lab: Lab, project: Path, count: int, cache: Path) -> tuple[float, Timed]:
    args = ["panel", "-q", "Can this ship?", "src", "--approve"]
    return until_seats_start(lab, args, project, name(count - 1), cache)


def until_seats_start(lab: Lab, args: list[str], project: Path, last: str, cache: Path) -> tuple[float, Timed]:
    """The seconds until both seats had been started in their copies, and the whole command."""
    config = tools.commands(lab, ["sh", "-c", _SEAT, "sh", marks := lab.empty(), last])
    more = ["--config", config, "--out", lab.empty()]
    timed = tools.to_a_verdict(lab, *args, *more, cwd=project, XDG_CACHE_HOME=str(cache))
    citations = [claim["citation"] for claim in json.loads(timed.stdout)["claims"]]
    require(citations.count("confirmed") == 2, "a seat's copy lacked a file.")
    return max(mark.stat().st_mtime for mark in marks.iterdir()) - timed.began, timed
