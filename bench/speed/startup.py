"""Short commands, against an interpreter that does nothing."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

import archive
from lab import Lab
from table import Row, ratio

CLONE = Path(__file__).resolve().parents[2]


def rows(lab: Lab) -> Iterator[Row]:
    python, tribunal, count = lab.program("tribunal", "python"), lab.program("tribunal"), lab.size(1000)
    runs = archive.fill(lab, count) / ".tribunal"
    # A run that models made, since their answers are longer to check than the mock's.
    recorded = CLONE / "examples/review/run"
    commands = {
        "`./scout` in a clone": ([python, CLONE / "scout"], 3),
        "`tribunal scout`": ([tribunal, "scout"], 3),
        "`tribunal --help`": ([tribunal, "--help"], 6),
        "`tribunal lint` of one run": ([tribunal, "lint", recorded], 12),
        f"`./flywheel-export` of {count:,} retros": ([python, CLONE / "flywheel-export", runs], 20),
        f"`tribunal export` of {count:,} retros": ([tribunal, "export", runs], 20),
    }
    for work, (argv, most) in commands.items():
        lab.wall(argv, lab.folder)
        pairs = [[lab.wall(each, lab.folder)[0] for each in (argv, [python, "-c", "pass"])] for _ in range(21)]
        ours, bare = map(median, zip(*pairs, strict=True))
        yield ratio(f"{work} / `python -c pass`", ours, bare, most)
