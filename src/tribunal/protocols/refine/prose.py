"""Measure a text, divide it and compare it."""

import difflib
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from tribunal.records import commonmark

# In scripts without spaces, each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_PIECE = re.compile(rf"({_WORD.pattern}|\n+)([^\S\n]*)")
Change = Literal["kept", "removed", "added"]
_NO_WORDS = re.compile(r"`[^`]*`|(?<=\])\([^)]*\)|\w+://\S+")


class Readability(Struct, frozen=True):
    grade: float
    """The Automated Readability Index: about the years of school that a reader of English needs."""
    words_per_sentence: float


def count(text: str) -> int:
    return len(_WORD.findall(text))


def readability(text: str) -> Readability | None:
    """Of its paragraphs and lists. The measures that count syllables would need a download."""
    import textstat

    blocks = pairwise(commonmark.parse_with_tables(text))
    paragraphs = (each.content for opening, each in blocks if opening.type == "paragraph_open")
    prose = " ".join(f"{_NO_WORDS.sub('x', each).rstrip('.!?:; ')}." for each in paragraphs)
    if 2 * len(re.findall("[A-Za-z]", prose)) <= len(prose):
        return None
    return Readability(
        round(textstat.automated_readability_index(prose), 1), round(textstat.words_per_sentence(prose), 1)
    )


def sections(text: str) -> list[str]:
    """By headings or, with fewer than two, by paragraphs and other blocks. Joined, they are the text again."""
    blocks = [(token.type, token.map[0]) for token in commonmark.parse(text) if token.level == 0 and token.map]
    headings = [line for kind, line in blocks if kind == "heading_open"]
    starts = headings if len(headings) > 1 else [line for kind, line in blocks if kind != "heading_open"]
    lines = re.split(r"(?<=\n)", text)
    return ["".join(lines[begin:end]) for begin, end in pairwise([0, *starts[1:], len(lines)])]


def expanded(text: str, section: int, addition: str) -> str:
    parts = sections(text)
    parts[section - 1] = f"{parts[section - 1].rstrip()}\n\n{addition.strip()}\n\n"
    return "".join(parts).rstrip()


def changes(before: str, after: str) -> Iterator[tuple[Change, str]]:
    """By words and line ends, each with the space that follows it."""
    old, new = _PIECE.findall(f"{before} "), _PIECE.findall(f"{after} ")
    matcher = difflib.SequenceMatcher(None, [word for word, _ in old], [word for word, _ in new])
    for kind, old_begin, old_end, begin, end in matcher.get_opcodes():
        if kind in ("replace", "delete"):
            yield "removed", "".join(map("".join, old[old_begin:old_end]))
        if kind != "delete":
            yield "kept" if kind == "equal" else "added", "".join(map("".join, new[begin:end]))


def unified(before: str, after: str, names: tuple[str, str]) -> str:
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), *names, lineterm="")
    return "".join(f"{line}\n" for line in lines)
