"""Read a ledger from its Markdown, whoever typed it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import get_args

from tribunal.lint.pages import MarkdownBlock
from tribunal.records import retro
from tribunal.records.citation import BEST_FIRST
from tribunal.records.terms import Provenance, Status
from tribunal.replies import words

ID = r"[A-Z]Q?\d{1,5}"
_WHEN = r"(?:(?:post|after|final|current|initial|round|r?\d)[ -]){0,3}"
_SEAT = re.compile(r"\bseat ([a-i])\b|^([a-i])\b(?: ?[-–—:(]|$)")
_COLUMNS = {
    "id": r"(?:claim )?id\b|#$|(?:no|ref|tag)\.?$|claim (?:#|no\.?)$",
    "author": r"authors?\b|seats?\b|by$",
    "claim": r"claims?\b(?! status)",
    "evidence": r"evidence\b",
    "citation": r"citation\b",
    "provenance": r"provenance\b",
    "confidence": rf"{_WHEN}conf(?:idence)?\b",
    "falsifier": r"falsifier\b",
    "severity": r"severity\b",
    "status": rf"{_WHEN}(?:claim )?status\b",
    "depends on": r"depend|rests on",
    "links": r"links?\b|same\b",
}


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    """By the names that the form gives its columns."""
    surplus: bool

    def __getitem__(self, column: str) -> str:
        cell = self.cells.get(column, "")
        return "" if cell in ("-", "–", "—", "?") else cell

    @cached_property
    def id(self) -> str:
        return self["id"].strip("*`[]_ ").upper()

    @property
    def is_position(self) -> bool:
        return bool(re.fullmatch(r"[A-Z]Q\d+", self.id))

    @cached_property
    def authors(self) -> list[str]:
        named = retro.seats(re.sub(r"(?<=\w)[/+&](?=\w\b)", ", ", self["author"].replace("*", "").replace("`", "")))
        return [re.sub(r"^seat ", "", re.split(r" ?[(\[]", name)[0].lower()) for name in named]

    @cached_property
    def status(self) -> str | None:
        return leading(self["status"], get_args(Status))

    @property
    def provenance(self) -> str | None:
        return leading(self["provenance"], get_args(Provenance))

    @property
    def citation(self) -> str | None:
        return leading(self["citation"], BEST_FIRST)

    @property
    def confidences(self) -> list[float | None]:
        """One for each author, where they are written as `0.99 / 0.93`. Of `0.9 → 0.8`, the last."""
        cell = re.split("→|->", re.sub(r"\(.*", "", self["confidence"]) or self["confidence"])[-1]
        parts = [cell] if re.fullmatch(r"\d+ ?/ ?10+", cell) else re.split(r"[/;]|, (?=[\d.])", cell)
        return [words.confidence(re.sub(r"^\s*[A-I]:? (?=[\d.])", "", part)) for part in parts]

    def ids_in(self, column: str) -> list[str]:
        return ids(self[column])


@dataclass(frozen=True)
class Table:
    line: int
    columns: set[str]
    rows: list[Row]

    @cached_property
    def by_id(self) -> dict[str, Row]:
        return {row.id: row for row in reversed(self.rows)}


def read_table(page: list[MarkdownBlock]) -> Table | None:
    """The rows of every table on the page that is one of claims."""
    headers, rows = [], []
    told = (
        re.search(r"(?i)provenance\b[^.]{0,40}\b(?:every|all|each) (?:row|claim)s?\b\W+(?:is|are)\W+(.*)", b.text)
        for b in page
    )
    provenance = next((leading(said[1], get_args(Provenance)) for said in told if said), None)
    for block in (block for block in page if block.columns):
        columns = _names(block.columns)
        seat = next(
            ("".join(s.groups("")).upper() for title in reversed(block.headings) if (s := _SEAT.search(title))), ""
        )
        if len({"id", "claim", "status", "author", "provenance"} & {*columns, "author" * bool(seat)}) < 3:
            continue
        if not block.cells:
            headers.append((block.line, {*columns, *["provenance"] * bool(provenance)}))
        elif any(block.cells):
            cells = dict(zip(columns, block.cells, strict=False))
            rows.append(Row(block.line, _filled(cells, columns, seat, provenance), any(block.cells[len(columns) :])))
    if not headers:
        return None
    has_authors = len(headers) > 1 and all(row["author"] for row in rows)
    return Table(
        headers[0][0], set.intersection(*(columns for _, columns in headers)) | {*["author"] * has_authors}, rows
    )


def _filled(cells: dict[str, str], columns: list[str], seat: str, provenance: str | None) -> dict[str, str]:
    """In a table for each seat, the heading or the id says whose claim it is."""
    id = cells.get("id", "").strip("*`[]_. ")
    given = {"author": seat or id[:1] * bool(re.fullmatch(f"(?i){ID}", id)), "provenance": provenance or ""}
    cells = cells | {name: value for name, value in given.items() if name not in columns}
    return cells | {"id": seat + id} if seat and id.isdigit() else cells


def ids(text: str) -> list[str]:
    """In capitals, however they were typed."""
    return [id.upper() for id in re.findall(rf"\b(?ai:{ID})\b", text)]


def leading(cell: str, known: tuple[str, ...]) -> str | None:
    """The known word that a cell starts with. Prose may follow it."""
    said = words.plain(cell).replace("don't", "dont")
    return next((word for word in known if re.match(rf"{word.lower().replace('-', ' ')}(?!\w)", said)), None)


@lru_cache(maxsize=16)
def _names(header: tuple[str, ...]) -> list[str]:
    names: list[str] = []
    for title in header:
        fits = (name for name, start in _COLUMNS.items() if re.match(start, words.plain(title)) and name not in names)
        names.append(next(fits, f"other {len(names)}"))
    # Where there is a status for each round, the last one counts.
    statuses = [at for at, title in enumerate(header) if re.match(_COLUMNS["status"], words.plain(title))]
    if statuses[1:] and re.search(r"\d|final|current|after", header[statuses[-1]].lower()):
        names[statuses[0]], names[statuses[-1]] = f"other {statuses[0]}", "status"
    return names
