"""What a verdict's text says: its modes, its sections, and the claims that it cites."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tribunal.lint import pages
from tribunal.lint.folder import Record
from tribunal.lint.ledger_reader import ID, Row, leading
from tribunal.lint.pages import MarkdownBlock
from tribunal.records import retro

SECTIONS = {
    "agreement": r"independent agreement|agreement in round 0",
    "resolved": r"resolved",
    "dissent": r"(?:surviving )?dissent",
    "record": r"(?:the |process )?record\b",
}
_ID = rf"(?ai:{ID})\b"
_OPENING_IDS = re.compile(rf"[\s*`\[(_]{{0,6}}(?:Claims? )?({_ID}(?:(?:[\s*`\],/&_\[]|and\b|vs\b\.?){{1,9}}{_ID})*)")
# In lower case it may be the start of a file's name or of some code.
_INNER_ID = re.compile(r"(?<![\w/.-])(?:[A-Z]Q?\d\d?\b|[a-z][Qq]?\d\d?\b(?![./-]\w|[(\[]| ?=))")
_NAME = re.compile(r"[a-z] (?!Claim|Seat)[A-Z][a-z]+ $")
_MODE = re.compile(
    r"(?im)(?:^[\s*_#|-]{0,8}|(?<=\d\. )\**)(?:verdict[ _])?mode(?: Q\d+)?[*_ ]{0,4}[:—–|][*_ ]{0,4}(.*)"
)


@dataclass(frozen=True)
class Passage:
    block: MarkdownBlock
    section: str | None
    subjects: list[str]
    """The ids that open it: what it is about."""
    cited: list[str]


def rows_of(verdict: Record) -> dict[str, Row]:
    ledger = verdict.sibling("ledger")
    return ledger.table.by_id if ledger and ledger.table else {}


def modes(verdict: Record) -> Iterator[tuple[int, str, str | None]]:
    """Each mode's line, what is written there, and the mode that this is."""
    for before, block in zip([None, *verdict.blocks], verdict.blocks, strict=False):
        under_heading = before and before.is_heading and before.headings[-1].strip(": ") == "mode"
        said = (
            [(0, block.text)] if under_heading else [(found.start(1), found[1]) for found in _MODE.finditer(block.text)]
        )
        relayed = verdict.is_as_written and not block.text.startswith("**Mode")
        line, counted = block.line, 0
        for at, words in said if said and section(block) != "record" and not relayed else ():
            line, counted = line + block.text.count("\n", counted, at), at
            yield line, words, leading(words, retro.MODES)


def section(block: MarkdownBlock) -> str | None:
    titles = (re.sub(r"^[\W\d]*(?:bucket \d\W*)?", "", heading) for heading in block.headings)
    return next((name for title in titles for name, start in SECTIONS.items() if re.match(start, title)), None)


@lru_cache(maxsize=1)
def passages(verdict: Record) -> list[Passage]:
    letters = {id[0] for id in rows_of(verdict) if id}
    found = []
    for block in verdict.blocks:
        opening = next(filter(None, map(_OPENING_IDS.match, block.cells[:3] or [block.text])), None)
        # "S3" and "H1" are not claims, unless they are set like one.
        opening_ids = re.findall(_ID, opening[1]) if opening else []
        subjects = [
            id for id in opening_ids if id[0].upper() in letters or block.text.startswith((f"**{id}", f"{id}:"))
        ]
        if verdict.is_as_written:
            # Only ids in bold are ours. One that follows them is the first word of a seat's claim.
            bold = set(re.findall(ID, " ".join(re.findall(r"\*\*(.+?)\*\*", block.text))))
            subjects = [id for id in subjects if id in bold] if subjects and f"**{opening_ids[0]}" in block.text else []
        subjects = [id.upper() for id in subjects]
        # After a capitalised word it is part of a name, as in "Backblaze B2"; and "A100" is no hundredth claim.
        inner = () if verdict.is_as_written else _INNER_ID.finditer(block.text)
        named = (each for each in inner if not _NAME.search(block.text[max(0, each.start() - 20) : each.start()]))
        cited = [each[0].upper() for each in named if each[0][0].upper() in letters and not is_quoted(verdict, each)]
        found.append(Passage(block, section(block), subjects, list(dict.fromkeys(subjects + cited))))
    return found


def is_quoted(verdict: Record, words: re.Match[str]) -> bool:
    """Whether these words are a seat's or the brief's, which the verdict only relays."""
    if verdict.is_as_written:
        return True
    before = pages.gist(words.string[max(0, words.start() - 16) : words.end()])
    after = pages.gist(words.string[words.start() : words.end() + 16])
    sides = [side for side in (before, after) if len(side) > len(pages.gist(words[0])) + 3]
    return any(side in source for source in _sources(verdict) for side in sides)


@lru_cache(maxsize=1)
def _sources(verdict: Record) -> list[str]:
    brief = verdict.sibling("brief")
    claims = " ".join(row[column] for row in rows_of(verdict).values() for column in ("claim", "evidence", "falsifier"))
    return [
        *(gist for _, gist in verdict.folder.answers.values()),
        pages.gist(claims),
        pages.gist(brief.text if brief else ""),
    ]
