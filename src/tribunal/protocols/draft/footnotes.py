"""Where a document's footnotes go: one for a paragraph, with the list, the table or the code that it introduces."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tribunal import text
from tribunal.protocols.draft.rules import Line
from tribunal.records.citation import Pointer, Span


@dataclass(frozen=True)
class Footnotes:
    notes: dict[str, list[Pointer]]
    """By their words, in the order of their numbers."""
    marks: dict[int, list[int]]
    """The numbers that follow a sentence, by its number."""


def by_paragraph(lines: Sequence[Line]) -> Footnotes:
    cited = ((anchor, [p for line in group for p in line.pointers]) for anchor, group in _groups(lines))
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


def _groups(lines: Sequence[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Each with the sentence that carries its mark. A heading goes with what follows it."""
    groups: list[list[Line]] = []
    for _, same in groupby(lines, lambda line: line.sentence.block):
        block, last = list(same), groups[-1][-1] if groups else None
        goes_on = last and not _is_paragraph(block[0]) and not block[0].sentence.is_heading
        if last and (last.sentence.is_heading or goes_on):
            groups[-1] += block
        else:
            groups.append(block)
    for group in groups:
        items = [line for line in group if not (line.sentence.is_code or line.sentence.is_heading)]
        yield (list(filter(_is_paragraph, group)) or items or group)[-1], group


def _is_paragraph(line: Line) -> bool:
    return not (line.sentence.lead or line.sentence.depth)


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
