"""Read a FIX field: a path, and then one or more search-and-replace blocks."""

import re

from tribunal.ledger.replies.labels import EDIT_BEGINS, EDIT_ENDS
from tribunal.records.terms import Edit

_DIVIDER = re.compile(r"[ \t]*={5,9}\s*")
_PATH = re.compile(r"[`*\"']*([^\s`*\"'][^`*\"']{0,300}?)(?::\d+(?:-\d+)?)?[`*\"']*:?")


def read(value: str) -> tuple[list[Edit], str]:
    """The edits, and the words around them."""
    edits: list[Edit] = []
    words: list[str] = []
    block: list[str] | None = None
    path = indent = ""
    for line in value.split("\n"):
        if block is None and (begins := EDIT_BEGINS.fullmatch(line)):
            block, indent = [], begins[1]
            # The first line names the file. A later one does only if it can be nothing else.
            if words and (named := _PATH.fullmatch(words[-1 if path else 0])) and not (path and " " in named[1]):
                del words[-1 if path else 0]
                path = named[1]
        elif block is not None and EDIT_ENDS.fullmatch(line):
            # Of several dividers, which underline headings in some files, the one that is meant has seven signs.
            if dividers := [
                (each.strip() != "=======", at) for at, each in enumerate(block) if _DIVIDER.fullmatch(each)
            ]:
                at = min(dividers)[1]
                edits.append(Edit(path, "\n".join(block[:at]), "\n".join(block[at + 1 :])))
            block = None
        elif block is not None:
            block.append(line.removeprefix(indent))
        elif line.strip() and not re.match(r"\s*(?:```|~~~)", line):
            words.append(line.strip())
    return edits, "\n".join(words)
