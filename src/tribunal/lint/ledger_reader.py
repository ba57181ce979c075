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
_COLUMNS = {
    "id": r"(?:claim )?id\b|#$",
    "author": r"authors?\b|seats?\b|by$",
    "claim": r"claim\b",
    "evidence": r"evidence\b",
    "citation": r"citation\b",
    "provenance": r"provenance\b",
    "confidence": r"conf(?:idence)?\b",
    "falsifier": r"falsifier\b",
    "severity": r"severity\b",
    "status": r"status\b",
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
        """One for each author, where they are written as `0.99 / 0.93`."""
        cell = re.sub(r"\(.*", "", self["confidence"]) or self["confidence"]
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
    for block in (block for block in page if block.columns):
        columns = _names(block.columns)
        if len({"id", "claim", "status", "author", "provenance"} & set(columns)) < 3:
            continue
        if not block.cells:
            headers.append((block.line, set(columns)))
        elif any(block.cells):
            rows.append(
                Row(block.line, dict(zip(columns, block.cells, strict=False)), any(block.cells[len(columns) :]))
            )
    return Table(headers[0][0], set.intersection(*(columns for _, columns in headers)), rows) if headers else None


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
    return names
