"""The review of one changed line in a large repository."""

import random
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import files
from lab import Lab, require
from table import Row, ratio, target

FILE_BYTES = 33_334
MOST_MIB = 100
_BY_HAND = 'git checkout-index --all --prefix="$1/a/" && git checkout-index --all --prefix="$1/b/"'


def rows(lab: Lab) -> Iterator[Row]:
    count = lab.size(12_000)
    project, changed = _project(lab, count)
    by_hand, runs = [], []
    for _ in lab.repeats(3):
        with lab.briefly() as folder:
            by_hand.append(lab.wall(["sh", "-c", _BY_HAND, "sh", folder], project)[0])
        runs.append(files.until_seats_start(lab, ["review", "HEAD~1"], project, changed, cache := lab.empty()))
        kept = sum(path.stat().st_size for path in cache.glob("tribunal/frozen/*"))
        require(0 < kept < FILE_BYTES, f"the cache should hold the diff alone, and has {kept:,} bytes.")
    work = f"one line changed in {count:,} files and {count * FILE_BYTES / 1e6:.0f} MB"
    ready, mib = median(ready for ready, _ in runs), max(timed.mib for _, timed in runs)
    yield ratio(f"{work}: until the seats start / two `git checkout-index`", ready, median(by_hand), 1.5)
    yield target(f"{work}: peak memory", f"{mib:.0f} MiB", f"at most {MOST_MIB}", mib <= MOST_MIB)


def _project(lab: Lab, count: int) -> tuple[Path, str]:
    """Packed, as a clone is. Half of the files are not source code, and have to be searched for keys."""
    project, chance = lab.empty(), random.Random(0)
    words = [chance.randbytes(4).hex() for _ in range(2000)]
    lines = [" ".join(chance.choices(words, k=8)) + "\n" for _ in range(50_000)]
    for number in range(count):
        path = (project / files.name(number)).with_suffix((".txt", ".py")[number % 2])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(chance.choices(lines, k=FILE_BYTES // len(lines[0]) + 1))[:FILE_BYTES])
    lab.commit(project)
    path.write_text("This line is new\n" + path.read_text().partition("\n")[2])
    lab.commit(project)
    lab.wall(["git", "repack", "-adq", "--window=0"], project)
    return project, str(path.relative_to(project))
