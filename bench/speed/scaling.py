"""The rows for one piece of work at two sizes."""

from collections.abc import Iterator

from lab import Timed
from table import Row, target

MOST_MIB = 60
LARGE = ("At the larger size", "Wall, s", "CPU, s", f"Peak MiB (bold: over {MOST_MIB})")


def tenfold(work: str, noun: str, size: int, small: Timed, large: Timed) -> Iterator[Row]:
    time, memory = large.wall / small.wall, large.mib / small.mib
    measured = f"time {time:.2f}, memory {memory:.2f}"
    yield target(f"{work}: {size:,} {noun} / {size // 10:,}", measured, "each at most 12", max(time, memory) <= 12)
    mib = f"{large.mib:.0f}" if large.mib <= MOST_MIB else f"**{large.mib:.0f}**"
    yield Row(LARGE, (f"{work}: {size:,} {noun}", f"{large.wall:.2f}", f"{large.cpu:.2f}", mib))
