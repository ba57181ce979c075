"""Cut a source into passages that can be read alone."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tribunal.evidence.sentences import sentences, with_plain_newlines
from tribunal.records.value import Value

HEADING = re.compile(r"^(?:#{1,6}[ \t].*|\S.{0,120}\n(?:={3,}|-{3,}|~{4,}|\^{3,}) *$)", re.M)
_HEADINGS = re.compile(rf"(?:{HEADING.pattern}\s*)*", re.M)
_TO_LAST_PARAGRAPH = re.compile(r".*(?=\n[ \t]*\n)", re.S)
_TO_LAST_PAUSE = [
    re.compile(f".*{pause}", re.S) for pause in (r"(?:[.;:](?=\s)|；)", r"(?:,(?=\s)|[，、])", r"(?=\n)", r"(?=\s)")
]
_INK = re.compile(r"\S")


class Passage(Value, frozen=True):
    """A verbatim span of a source: `start` counts characters from 0, and `line` counts from 1."""

    path: str
    line: int
    start: int
    text: str


def passages(path: str, content: str, size: int) -> Iterator[Passage]:
    """In order, each of at most `size` characters. Only white space is left out."""
    if size < 1:
        raise ValueError("a passage needs a size of at least 1")
    plain = with_plain_newlines(content)
    ends = [end for _, end in sentences(plain)]
    line, start, end = 1, 0, 0
    while ink := _INK.search(plain, end):
        line += plain.count("\n", start, ink.start())
        start = ink.start()
        end = _cut(plain, ends, start, size)
        yield Passage(path, line, start, content[start:end].rstrip())


def _cut(text: str, ends: list[int], start: int, size: int) -> int:
    """The best place within reach: before a heading, or after a paragraph, a sentence, a clause or a word."""
    limit, not_too_soon = start + size, start + size // 3 + 1
    headings = _HEADINGS.match(text, start, limit)
    body = headings.end() if headings else start
    # It looks a little past the limit, where the underline of a heading may be.
    if (heading := HEADING.search(text, body + 1, limit + 130)) and heading.start() <= limit:
        return heading.start()
    if ends[-1] <= limit:
        return ends[-1]
    if paragraph := _TO_LAST_PARAGRAPH.match(text, max(body, not_too_soon), limit + 1):
        return paragraph.end()
    fit = bisect_right(ends, limit)
    if fit and ends[fit - 1] > body:
        return ends[fit - 1]
    if body > start and ends[fit] - body <= size:
        return body  # A whole sentence matters more than its heading.
    pauses = (pause.match(text, not_too_soon, limit + 1) for pause in _TO_LAST_PAUSE)
    return next((pause.end() for pause in pauses if pause and pause.end() <= limit), limit)
