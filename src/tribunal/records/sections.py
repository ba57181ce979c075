"""Split a Markdown brief into its known sections, however their headings were typed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tribunal.errors import BadInput
from tribunal.records import commonmark

NAMES = {
    "question": r"questions?(?: under review)?",
    "kind": r"kind",
    "artifacts": r"art[ie]fact(?:s|\(s\))?(?: under review| (?:to|for) review)?|files (?:under|to|for) review",
    "context": r"context",
    "options": r"options",
    "criteria": r"decision criteria",
    "constraints": r"constraints",
    "checks": r"(?:(?:required|mandatory|automated|automatic|ci|my|our|own|the|owner(?:['’]?s)?|pre-?\w+) ){0,3}"
    r"check(?:s|\(s\))?(?: commands?| to (?:run|pass)| that must pass)?",
    "hypotheses": r"hypotheses",
    "lenses": r"lens assignments?",
    "tie-break": r"tie[- ]?break(?:er)?",
    "contract": r"output contract(?: for seats)?",
}
_HEADING = re.compile(
    r"(?:\d+[.)] |[^\x00-\x7f\w]{1,3} )?(?:"
    + "|".join(f"({name})" for name in NAMES.values())
    + r")(?: \([^()]*\))?(?::(?P<rest>.*))?",
    re.I,
)
_ON_ONE_LINE = {"question", "kind", "artifacts", "tie-break"}
_BULLET = re.compile(r"(\s*)(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?")
PREAMBLE = ""


class Line(NamedTuple):
    number: int
    text: str
    fenced: bool = False


class Sections(NamedTuple):
    title: str
    known: dict[str, list[Line]]
    """By the keys of NAMES, and PREAMBLE for what stands before the first of them."""


def without_comments(source: str) -> str:
    """The same lines, with HTML comments blanked. One shown inside code is text, and stays."""
    fenced = fenced_lines(source)
    kept, opened = [], 0
    for index, line in enumerate(source.split("\n")):
        if index in fenced and not opened:
            kept.append(line)
            continue
        visible = []
        for piece in re.split(r"(`[^`<]*<!--[^`]*`|<!--|-->)", line):
            if opened:
                opened = 0 if "-->" in piece else opened
            elif piece == "<!--":
                opened = index + 1
            else:
                visible.append(piece)
        kept.append("".join(visible))
    if opened:
        raise BadInput(f"the comment on line {opened} is never closed. Add -->.")
    return "\n".join(kept)


def split(text: str) -> Sections:
    tokens = commonmark.parse(text)
    headings = {
        token.map[0]: (int(token.tag[1]), tokens[index + 1].content, token.map[1])
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.map and token.level == 0
    }
    fenced = fenced_lines(text)
    known: dict[str, list[Line]] = defaultdict(list)
    title, name, depth, underline = "", PREAMBLE, 0, 0
    for index, line in enumerate(text.split("\n")):
        if index < underline:
            continue
        level, words, underline = headings.get(index, (0, line, 0))
        found = None if index in fenced else _known(words, is_heading=bool(level))
        # Under a real heading, "Context:" is a word of the prose. A bold label is not, nor are these two.
        if found and (level or not depth or line.startswith("**") or found[0] in ("kind", "artifacts")):
            name, depth = found[0], level
            known[name].append(Line(index + 1, found[1]))
        elif level and not title and not known.keys() - {PREAMBLE}:
            title = words
        elif level and name != PREAMBLE and (level <= depth or not depth):
            name, depth = "other", level
        else:
            known[name].append(Line(index + 1, line, index in fenced))
    known.pop("other", None)
    return Sections(title, dict(known))


def prose(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines).strip()


def items(lines: list[Line]) -> Iterator[Line]:
    """The entries of a section: its subheadings, else its outermost list items, else its lines."""
    lines = [line for line in lines if line.text.strip() and not line.fenced]
    if headed := [line._replace(text=line.text.lstrip("# ")) for line in lines if line.text.startswith("#")]:
        yield from headed
        return
    indent = min((len(found[1]) for line in lines if (found := _BULLET.match(line.text))), default=None)
    entries: list[tuple[int, list[str]]] = []
    for line in lines:
        bullet = _BULLET.match(line.text)
        if indent is None or (bullet and len(bullet[1]) <= indent + 1):
            entries.append((line.number, [unbulleted(line.text)]))
        elif entries:
            entries[-1][1].append(line.text.strip())
    yield from (Line(number, " ".join(pieces)) for number, pieces in entries)


def unbulleted(text: str) -> str:
    bullet = _BULLET.match(text)
    return text[bullet.end() if bullet else 0 :].strip()


def _known(words: str, is_heading: bool) -> tuple[str, str] | None:
    if not is_heading and (words[:1].isspace() or not (":" in words[:60] or words.startswith("**"))):
        return None
    found = _HEADING.fullmatch(words.strip().replace("**", "", 2).strip("*_" * is_heading))
    if not found:
        return None
    name = next(name for name, group in zip(NAMES, found.groups(), strict=False) if group)
    rest = (found["rest"] or "").strip()
    return (name, rest) if not rest or name in _ON_ONE_LINE else None


def fenced_lines(text: str) -> set[int]:
    fences = (token.map for token in commonmark.parse(text) if token.type == "fence" and token.map)
    return {line for start, end in fences for line in range(start, end)}
