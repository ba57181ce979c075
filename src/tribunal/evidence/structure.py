"""Widen a passage to the document's own parts: a whole example, or a whole section."""

import re
from collections.abc import Iterator
from functools import cached_property

from tribunal.evidence.passages import HEADING
from tribunal.evidence.sentences import with_plain_newlines
from tribunal.records.citation import Span

# More tildes are the underline of a heading.
_FENCE = re.compile(r"[ \t]*(`{3,}(?!.*`)|~{3}(?!~))")
_LAID_OUT = re.compile(r"^(?:[ \t]{2}|\t|```|~~~|\||\+[-=]|>>> |\.\. )", re.M)
_SAYS_NOTHING = re.compile(
    rf"{HEADING.pattern}|^[ \t]*(?:\[[^\]\n]*\]: *\S+|\.\. _.*|\.\. (?:currentmodule|module|highlight)::.*)|\w+://\S+",
    re.M,
)


def has_substance(text: str) -> bool:
    """It is more than headings, addresses and the targets of links."""
    return bool(re.search(r"[^\W_]", _SAYS_NOTHING.sub("", with_plain_newlines(text))))


class Structure:
    """Spans count characters."""

    def __init__(self, content: str) -> None:
        self.text = with_plain_newlines(content)

    def examples(self, span: Span) -> Span:
        """With all of any code, table or indented block that it touches, and the words that introduce it."""
        touched = [each for each in self._examples if each[0] < span[1] and span[0] < each[1]]
        return min(start for start, _ in (span, *touched)), max(end for _, end in (span, *touched))

    def section(self, span: Span) -> Span:
        start = max((at for at in self._headings if at <= span[0]), default=0)
        return self.examples((start, min((at for at in self._headings if at >= span[1]), default=len(self.text))))

    @cached_property
    def _headings(self) -> list[int]:
        """A comment in an example is no heading."""
        starts = (found.start() for found in HEADING.finditer(self.text))
        return [at for at in starts if not any(start < at < end for start, end in self._examples)]

    @cached_property
    def _examples(self) -> list[Span]:
        found: list[Span] = []
        joins = False
        for start, end in reversed(list(self._blocks())):
            block = self.text[start:end]
            is_led_in = block.rstrip().endswith(":") and found and not self.text[end : found[-1][0]].strip()
            if joins or is_led_in:
                found[-1] = start, found[-1][1]
            elif _LAID_OUT.search(block):
                found.append((start, end))
            joins = bool(found) and found[-1][0] == start and block.startswith(("  ", "\t"))
        return found

    def _blocks(self) -> Iterator[Span]:
        """What stands between empty lines, which do not count inside a fence."""
        start, fence = None, ""
        for line in re.finditer(r".*\n|.+", self.text):
            if mark := _FENCE.match(line[0]):
                fence = mark[1] if not fence else "" if line[0].strip().startswith(fence) else fence
            if start is None and line[0].strip():
                start = line.start()
            elif start is not None and not (fence or line[0].strip()):
                yield start, line.start()
                start = None
        if start is not None:
            yield start, len(self.text)
