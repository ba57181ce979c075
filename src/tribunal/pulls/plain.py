"""Make Markdown fit to be posted: it notifies nobody, links nowhere, loads nothing, and names no local folder."""

import os
import re
import tempfile
from pathlib import Path

from tribunal import disk
from tribunal.evidence.folders import COPY_PREFIX
from tribunal.records import commonmark

_BREAK = "\u200b"
"""GitHub finds mentions and references after it has read the Markdown, so a backslash does not stop them."""
_PIECE = re.compile(r"(?P<kept>\\[!-/:-@\[-`{-~]|(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))|`+|[<\[]|&(?=#?\w+;)")
_MENTION = re.compile(r"@(?=\\?\w)")
_LINK = re.compile(r"(?i)#(?=\d)|\bGH-(?=\d)|:(?=//)|www(?=\.)|^\s*(?=/\w)")


def inert(markdown: str) -> str:
    """Fenced code stays exact, since people copy it."""
    fenced = _fenced(markdown)
    return "\n".join(line if at in fenced else _inert(line) for at, line in enumerate(markdown.split("\n")))


def _inert(line: str) -> str:
    pieces, start = [], 0

    def prose(end: int) -> str:
        return _LINK.sub(lambda found: found[0] + _BREAK * bool(start == 0 or found[0].strip()), line[start:end])

    for found in _PIECE.finditer(line):
        if found["ticks"] or not found["kept"]:
            pieces += [prose(found.start()), found["kept"] or "".join(f"\\{each}" for each in found[0])]
            start = found.end()
    # In code too: a bot that is called by its name does not read Markdown.
    return _MENTION.sub(f"@{_BREAK}", "".join([*pieces, prose(len(line))]))


def without_folders(words: str, root: Path) -> str:
    """A path in the project, or in a seat's copy of it, becomes relative. Any other in the home folder starts at ~."""
    scratch = rf"/{COPY_PREFIX}[^\s/]+(?:/project)?"
    places = [
        (root, "", ""),
        (Path(tempfile.gettempdir()), scratch, ""),
        (disk.cache_folder(), "", "~/.cache/tribunal"),
    ]
    for folder, inside, short in (*places, (Path.home(), "", "~")):
        for spelling in sorted({str(folder), os.path.realpath(folder)} - {"/"}, key=len, reverse=True):
            # Markdown may have escaped any character of it.
            pattern = r"(?<![\w.])(?:\.\./)*(?:\.\.)?" + "".join(rf"\\?{re.escape(c)}" for c in spelling) + inside
            words = re.sub(rf"{pattern}/", f"{short}/" if short else "", words)
            words = re.sub(rf"{pattern}(?![\w-])", short or ".", words)
    return words


def shortened(markdown: str, most: int, notice: str) -> str:
    """To that many bytes, at the end of a line that is not in the middle of fenced code."""
    if len(markdown.encode()) <= most:
        return markdown
    lines = markdown.encode()[: most - len(notice.encode()) - 2].decode(errors="ignore").split("\n")[:-1]
    end = _fenced(markdown).get(len(lines), len(lines))
    return "\n".join([*lines[:end], "", notice])


def _fenced(markdown: str) -> dict[int, int]:
    """From each line of fenced code to the line that opens its fence."""
    spans = (token.map for token in commonmark.parse(markdown) if token.type == "fence" and token.map)
    return {at: first for first, end in spans for at in range(first, end)}
