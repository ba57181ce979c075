"""An architecture decision record (Nygard's form, or MADR) or an RFC, read as a brief."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from tribunal.records import commonmark, sections
from tribunal.records.brief import Kind
from tribunal.records.sections import Line

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?:#[^#\n]*\n|\n)*[\w-]+ ?[:=].*?\n(?:\1|\.\.\.) *$", re.S | re.M)
_FIELD = r"[ *_-]{0,6}(?:%s)[*_]{0,2} ?[:=][*_]{0,2}"
METADATA = re.compile(_FIELD % "(?:start )?date|status|authors?|deciders|owners?|created|updated", re.I)
_TITLE = re.compile(f"(?im)^{_FIELD % 'title|feature name'} *+(?!`?n/a|none$)(.+)")
_NUMBER = re.compile(r"(?i)^(?:\[?(?:adr|rfc|pep)[ _#-]{0,2}\d+\]?[ .:–—-]*|(?:adr|rfc): *|\d+[.:] +|0\d+[ –—-]+)")
CONTEXT = r"(?:context|background)(?: (?:and|&) problem(?: statement)?)?|problem(?: statement)?"
DRIVERS = r"decision (?:drivers|criteria)|constraints"
_OPTIONS = r"considered options|options considered"
_DECISION = r"(?:proposed )?decision(?: outcome)?"
_PROPOSAL = r"(?:.* )?summary|abstract|proposal|proposed \w+|(?:detailed )?design|specification|\w+-level explanation"
_SECTION = f"{CONTEXT}|{_OPTIONS}|{_DECISION}|{_PROPOSAL}|status|motivation|consequences"


class Record(NamedTuple):
    title: str
    question: str
    kind: Kind
    options: list[Line]


def without_front_matter(text: str) -> str:
    """The same lines, with it blanked. A key that is also a section of a brief stays."""
    found = _FRONT_MATTER.match(text)
    if not found or "\n## " in found[0]:
        return text
    lines = (line if re.match(r"(?i)(?:kind|question|artifacts): *\S", line) else "" for line in found[0].split("\n"))
    return "\n".join(lines) + text[found.end() :]


def given_title(text: str) -> str:
    """In the front matter or right under it, or among the fields that open an RFC."""
    found = _TITLE.search(re.split(r"(?m)^#{2,} ", text[:5000])[0])
    found = found or ((front := _FRONT_MATTER.match(text)) and re.match(r"\s*# (.+)", text[front.end() :]))
    return found[1].strip(" \"'`") if found else ""


def read(source: str, name: str) -> Record | None:
    """None if it is neither. `name` is its file's, which is all the title that some have."""
    text = without_front_matter(source)
    headings = [(level, words) for level, words, _ in _sections(text)]

    def has(pattern: str) -> bool:
        return any(_is(pattern, words) for _, words in headings)

    is_rfc = has(_PROPOSAL) and (has("motivation") or bool(re.search(r"(?m)^\W{0,4}RFC\b", source[:1000])))
    is_adr = has(_OPTIONS) or has("context and problem statement") or (has(_DECISION) and has(f"{CONTEXT}|status"))
    if not (is_rfc or is_adr):
        return None
    first = "" if _is(_SECTION, headings[0][1]) else headings[0][1]
    title = _NUMBER.sub("", first or given_title(source)) or re.sub(r"[_-]+", " ", _NUMBER.sub("", name)).capitalize()
    options = section(text, _OPTIONS) or section(text, "options")
    asked = re.findall(r"(?:^|(?<=[.!?:] ))[^.!?:]+(?:[.:](?! )[^.!?:]*)*\?", _words(section(text, CONTEXT))[:5000])
    question = " ".join(asked[-2:]) or (title if title.endswith("?") else "")
    if is_adr and len(list(sections.items(options))) + sum(line.text.startswith("|") for line in options) > 1:
        return Record(title, question or f"Which of the options should we choose? {title}", "choice", options)
    if is_rfc or sections.prose(section(text, _DECISION)):
        return Record(title, f'Should we accept the {"proposal" if is_rfc else "decision"} "{title}"?', "approval", [])
    return Record(title, question or f"What should we decide? {title}", "open", [])


def section(text: str, pattern: str) -> list[Line]:
    return next((lines for _, words, lines in _sections(text) if _is(pattern, words)), [])


def _is(pattern: str, heading: str) -> bool:
    return bool(re.fullmatch(rf"(?i)(?:\d+[.)] )?(?:{pattern}):?", heading.strip("*_ ")[:200]))


def _words(lines: list[Line]) -> str:
    paragraphs = re.split(r"\n\s*\n", sections.prose([line for line in lines if not line.fenced]))
    return " ".join(" ".join(each.split()) + "." * (each.rstrip()[-1:] not in ".!?:") for each in paragraphs)


def _sections(text: str) -> Iterator[tuple[int, str, list[Line]]]:
    """Each with what is under it, down to the next heading that is no deeper."""
    tokens, lines, fenced = commonmark.parse(text), text.split("\n"), sections.fenced_lines(text)
    found = [
        (int(token.tag[1]), words.content, token.map)
        for token, words in zip_longest(tokens, tokens[1:])
        if token.type == "heading_open" and token.map and token.level == 0
    ]
    for at, (level, words, span) in enumerate(found):
        is_known = _is(f"{_SECTION}|{DRIVERS}|options", words)
        end = next((later[0] for deeper, _, later in found[at + 1 :] if deeper <= level), len(lines)) if is_known else 0
        yield level, words, [Line(n + 1, lines[n], n in fenced) for n in range(span[1], end)]
