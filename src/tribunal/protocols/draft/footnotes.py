"""Where a document's footnotes go: one at the end of each section."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tribunal import text
from tribunal.protocols.draft.rules import Line
from tribunal.records.citation import Pointer, Span


@dataclass(frozen=True)
class Footnotes:
    notes: dict[str, list[Pointer]]
    """By their words, in the order of their numbers."""
    marks: dict[int, list[int]]
    """The numbers that follow a sentence, by its number."""


def by_section(lines: Sequence[Line]) -> Footnotes:
    cited = ((anchor, [p for line in group for p in line.pointers]) for anchor, group in _sections(lines))
    return _numbered((anchor, _places(pointers), pointers) for anchor, pointers in cited if pointers)


def by_quotation(lines: Sequence[Line]) -> Footnotes:
    """As version 1 of the rules wrote them. A document that somebody has signed must not change."""
    return _numbered((line, f"{p.place}: “{p.quote}”", [p]) for line in lines for p in line.pointers)


def _numbered(cited: Iterable[tuple[Line, str, list[Pointer]]]) -> Footnotes:
    found = Footnotes({}, {})
    for line, words, pointers in cited:
        found.notes[words] = list(dict.fromkeys([*found.notes.get(words, ()), *pointers]))
        found.marks.setdefault(line.number, []).append(list(found.notes).index(words) + 1)
    return found


def _sections(lines: Sequence[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Each with the sentence that carries its mark: its last, but for code and tables."""
    sections: list[list[Line]] = []
    for line in lines:
        if not sections or (line.sentence.is_heading and not sections[-1][-1].sentence.is_heading):
            sections.append([])
        sections[-1].append(line)
    for section in sections:
        words = [line for line in section if not (line.sentence.is_code or line.sentence.is_heading)]
        yield ([line for line in words if not line.sentence.is_row] or words or section)[-1], section


def _places(pointers: list[Pointer]) -> str:
    """Such as "a.md:3-9, 40; b.md:7"."""
    places: dict[str, list[Span]] = {pointer.path: [] for pointer in pointers}
    for path, (first, last) in sorted((pointer.path, pointer.found or (1, 1)) for pointer in pointers):
        spans = places[path]
        if spans and first <= spans[-1][1] + 2:
            first, last = spans[-1][0], max(last, spans.pop()[1])
        spans.append((first, last))
    return "; ".join(
        f"{text.line(path)}:{', '.join(str(a) if a == b else f'{a}-{b}' for a, b in spans)}"
        for path, spans in places.items()
    )
