"""The lines that a diff shows, and a fix as a replacement of whole lines."""

import re
from dataclasses import dataclass

from tribunal import text
from tribunal.records.citation import Span

_HUNK = re.compile(r"(?m)^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,(\d+))? @@.*\n")


@dataclass(frozen=True)
class Suggestion:
    first: int
    last: int
    lines: tuple[str, ...]


def shown(patch: str) -> list[Span]:
    """The lines of the new file that each hunk shows."""
    return [(int(hunk[2]), int(hunk[2]) + int(hunk[3] or 1) - 1) for hunk in _HUNK.finditer(patch)]


def suggestion(patch: str, path: str | None) -> Suggestion | None:
    """None unless one replacement in that file is the whole fix, exactly: a part of it was never tested."""
    hunks = list(_HUNK.finditer(patch))
    if len(hunks) != 1 or not patch.startswith(f"--- a/{path}\n") or text.printable(patch) != patch:
        return None
    lines = patch[hunks[0].end() :].split("\n")[:-1]
    changed = [at for at, line in enumerate(lines) if line[:1] in "+-"]
    if not changed:
        return None
    start, end = changed[0], changed[-1] + 1
    if all(line[0] == "+" for line in lines[start:end]):
        # A suggestion replaces at least one line, so an insertion takes a neighbour along.
        start, end = (start - 1, end) if start else (start, end + 1)
    old, new = ([line[1:] for line in lines[start:end] if line[0] != other] for other in "+-")
    lacks_line_end = any(line[0] == "\\" for line in lines[start : end + 1])
    # One empty line cannot be told from a deletion.
    if lacks_line_end or not old or new == [""]:
        return None
    first = int(hunks[0][1]) + start
    return Suggestion(first, first + len(old) - 1, tuple(new))
