"""Find a quotation in a file. Layout is forgiven; a changed word is not."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, islice

from tribunal.records.citation import Span
from tribunal.text import UNSPACED

_TOKEN = re.compile(rf"[^\W_{UNSPACED}]+|\S")
_QUOTE_MARK = re.compile(r"\\{0,4}[\"'“”‘’„‚«»‹›「」『』＂《》〝〞｢｣]")
_FOLDED = str.maketrans({"…": "...", "‑": "-", "‐": "-", "␍": " ", "␀": " "})
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
# `// ...`, `# ... unchanged`, `/* … */`, `<!-- ... -->`: how a programmer marks lines that are left out.
_SKIPPED = r"[ \t]?[(\[]?(?:\.\.\.|…)(?:[ .…()\[\]]|\d|rest|of|the|unchanged|omitted|snip|more|other|lines?|code){0,40}"
_COMMENTED_ELLIPSIS = re.compile(
    rf"(?:\{{?/\*|<!--|\(\*|\{{#){_SKIPPED}(?:\*/\}}?|-->|\*\)|#\}})|(?<!\S)(?://|#|--|;;?|%){_SKIPPED}(?=\s|$)"
    # On a line of its own between two others, it may say in any words what was left out.
    r"|(?<=\n)[ \t]*(?://+|#+|--|/\*|<!--)[ \t]?(?:\.\.\.|…)[^\n]{0,80}(?=\n)"
)
_MARGIN = re.compile(r"^\s*+[+-]?\s*+(?:#+|//+|\*|>|--|;+)|^[+-]|^\s++[+-](?=\s)|\*\*|`")
_NUMBERED = re.compile(r"[ \t]*L?(\d{1,7})(?:( ?[|│→\t])|[:.]?(?= |$)|:)")
LEAST_WORDS = 3
_GAP_LINES = 60
_TRIES = 200


def split_lines(content: str) -> list[str]:
    """As editors number them: a form feed, for one, ends no line."""
    lines = re.split(r"\r\n|\r|\n", content)
    return lines[:-1] if lines[-1] == "" else lines


def tokens(text: str) -> str:
    """The text with one space after each word or mark, so that a substring search respects word boundaries."""
    return "".join(f"{token} " for token in _TOKEN.findall(_QUOTE_MARK.sub('"', text).translate(_FOLDED)))


class _Index:
    def __init__(self, lines: Iterable[str]) -> None:
        rows = [tokens(line) for line in lines]
        self.text = " " + "".join(rows)
        self.starts = list(accumulate(map(len, rows), initial=0))

    def find(self, parts: list[str], within: Span | None) -> Span | None:
        first, last = within or (1, len(self.starts))
        if first >= len(self.starts):
            return None
        begin = max(0, self.starts[max(first, 1) - 1] - len(parts[0]) + 3)
        end = self.starts[min(last, len(self.starts) - 1)] + len(parts[0]) - 1
        for at in islice(self._occurrences(parts[0], begin, end), _TRIES):
            span = self._follow(parts, at, last if within else 0)
            if span and span[0] <= last and span[1] >= first:
                return span
        return None

    def _occurrences(self, part: str, begin: int, end: int) -> Iterator[int]:
        while (begin := self.text.find(part, begin, end + 1)) >= 0:
            yield begin
            begin += 1

    def _follow(self, parts: list[str], start: int, cited_end: int) -> Span | None:
        end = start + len(parts[0])
        for part in parts[1:]:
            reach = max(cited_end, self._line(end) + _GAP_LINES)
            at = self.text.find(part, end, self.starts[min(reach, len(self.starts) - 1)] + len(part))
            if at < 0:
                return None
            end = at + len(part)
        return self._line(start), self._line(max(start, end - 2))

    def _line(self, offset: int) -> int:
        return min(bisect_right(self.starts, offset), len(self.starts) - 1)


class Text:
    def __init__(self, content: str) -> None:
        self.lines = split_lines(content)
        self._exact = _Index(self.lines)

    def find(self, quote: str, cited: Span | None = None, *, there: bool = False) -> Span | None:
        """The lines that hold the quote: with `there`, only if they meet the cited ones."""
        for reading in _readings(quote, cited):
            if parts := _parts(reading):
                within = cited if there else None
                if span := self._exact.find(parts, within) or self._prose.find(parts, within):
                    return span
        return None

    @cached_property
    def _prose(self) -> _Index:
        """Without comment and diff margins, through which a quoted sentence may run."""
        return _Index(_MARGIN.sub("", line) for line in self.lines)


def locate(quote: str, passage: str) -> tuple[int, int] | None:
    """Where in a short passage the quotation starts and ends, if it is there as it was written."""
    parts = [r"\s*".join(map(re.escape, part.split())).replace('"', "[\"'“”‘’]") for part in _parts(quote[:2000])]
    spans, at = [], 0
    for part in parts:
        if not (found := re.compile(part).search(passage, at)):
            return None
        spans.append(found.span())
        at = found.end()
    return (spans[0][0], at) if spans else None


def without_diff_marks(quote: str, sign: str, diff: Text) -> str:
    """One side of a quotation that kept the diff's + and -. Empty, unless the diff does mark those lines so."""
    pieces = re.split(r"\r\n?|\n|\\n(?=[ +-])|(?<=\.\.\.) (?=[+-])", quote)
    lines = [line.lstrip() for line in pieces if not line.startswith("@@ ")]
    marked = {line for line in lines if line.startswith(("+", "-"))}
    if len(marked) > _TRIES or not any(line[0] == sign for line in marked):
        return ""
    if not all(diff.find(line) or not has_words(_COMMENTED_ELLIPSIS.sub("", line[1:])) for line in marked):
        return ""
    return "\n".join(line.removeprefix(sign) for line in lines if line[:1] == sign or line not in marked)


def is_scant(quote: str) -> bool:
    """So few words could be guessed."""
    return sum(token.isalnum() for token in tokens(quote).split()) < LEAST_WORDS


def has_words(quote: str) -> bool:
    return bool(_parts(quote))


def _readings(quote: str, cited: Span | None) -> Iterable[str]:
    unescaped = re.sub(r"\\r\\n|\\[nr]", "\n", quote).replace("\\t", "\t").replace("\\\\", "\\")
    readings = [text for written in (quote, unescaped) for text in (written, _unnumbered(written, cited))]
    readings += [_COMMENTED_ELLIPSIS.sub(" ... ", "\n".join(split_lines(reading))) for reading in readings]
    readings += [
        re.sub(r"(?<=\w)[,.;]$", "", quote),  # American punctuation puts the sentence's comma inside the quotes.
        re.sub(r"^[`\"](.+)[`\"]$", r"\1", quote, flags=re.S),
        re.sub(r"\\(?=[_*\[\]<>|])", "", quote),
        re.sub(r" [/⏎↵] ", "\n", quote) if cited and cited[1] > cited[0] else quote,
    ]
    return dict.fromkeys(readings)


def _unnumbered(quote: str, cited: Span | None) -> str:
    """Without copied line numbers. A number that may be the text's own first word stays, or it could be changed."""
    lines = split_lines(quote)
    found = [_NUMBERED.match(line) for line in lines]
    numbers = [int(match[1]) for match in found if match]
    counts_up = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return "\n".join(
        line[match.end() :]
        if match and (match[2] or counts_up or (cited and cited[0] <= int(match[1]) <= cited[1]))
        else line
        for line, match in zip(lines, found, strict=True)
    )


def _parts(quote: str) -> list[str]:
    """The pieces between ellipses. Each must start and end with a whole word, except where an ellipsis cuts one."""
    pieces = _ELLIPSIS.split(quote)
    parts = []
    for index, piece in enumerate(pieces):
        if spaced := tokens(piece).rstrip():
            cut_before = index > 0 and not piece[0].isspace()
            cut_after = index < len(pieces) - 1 and not piece[-1].isspace()
            parts.append(f"{'' if cut_before else ' '}{spaced}{'' if cut_after else ' '}")
    return parts
