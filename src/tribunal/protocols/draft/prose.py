"""A seat's Markdown as sentences, and back. Nothing that a reader would see escapes verification."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, zip_longest

from msgspec.structs import replace

from tribunal import text as texts
from tribunal.evidence.sentences import sentences
from tribunal.protocols.draft.types import CODE, HEADER, ROW, Sentence, Text
from tribunal.records import commonmark

_POINTER = re.compile(
    r"(?:It|Its|They|Their|This|That|These|Those|Such|Both|Neither|Here|So|Then|Thus|Hence|Therefore|However|But"
    r"|Instead|Otherwise|Also|For (?:example|instance)|In (?:that|this) case)\b"
)
_INDENT = "    "


def read(markdown: str) -> Text:
    text = list(_sentences(markdown))
    for at, (before, after) in enumerate(pairwise(text)):
        announces = before.text.endswith((":", "：", ",")) and not (before.is_code or before.is_row)
        text[at] = replace(text[at], introduces=announces and before.block != after.block and not after.is_heading)
        is_prose = not (before.is_heading or after.is_heading or after.is_code or after.is_row)
        text[at + 1] = replace(after, points_back=is_prose and bool(_POINTER.match(after.text)))
    return tuple(text)


def _sentences(markdown: str) -> Iterator[Sentence]:
    lead, items, table, cells = "", 0, None, list[str]()
    for block, token in enumerate(commonmark.parse_with_tables(markdown)):
        # A paragraph above a rule was seldom meant as a heading.
        if token.type == "heading_open" and token.markup.startswith("#"):
            lead = f"{'#' * int(token.tag[1])} "
        elif token.type in ("list_item_open", "list_item_close"):
            lead, items = ("1. " if token.info else "- ") * (token.nesting > 0), items + token.nesting
        elif token.type in ("table_open", "table_close"):
            table, lead = (block, HEADER) if token.nesting > 0 else (None, "")
        elif table is not None and token.type == "inline":
            cells.append(" ".join(token.content.split()))
        elif table is not None and token.type == "tr_close":
            yield Sentence(" | ".join(cells), table, lead, depth=items, cells=tuple(cells))
            lead, cells = ROW, []
        elif token.type in ("fence", "code_block") and token.content.strip():
            language = re.match(r"[\w+#-]{0,20}", token.info.strip())
            yield Sentence(
                token.content.rstrip().lstrip("\n"), block, CODE + (language[0] if language else ""), depth=items
            )
            lead = ""
        elif prose := " ".join(token.content.split()).lstrip("#> "):
            spans = [(0, len(prose))] if lead.startswith("#") else sentences(prose)
            yield from (Sentence(prose[a:b], block, lead, depth=items - (lead in ("- ", "1. "))) for a, b in spans)
            lead = ""


def write(text: Sequence[Sentence], ends: Sequence[str] | None = None) -> str:
    """With `ends`, it is for a reader: each sentence is escaped, and followed by its end."""
    written, numbers, last = "", list[int](), None
    for _, same in groupby(zip_longest(text, ends or ()), lambda each: each[0].block):
        block = list(same)
        first = block[0][0]
        # Without the item that it was in, an indented block would turn into code.
        depth = min(first.depth, len(numbers))
        count = numbers[depth] + 1 if first.lead == "1. " and depth < len(numbers) else int(first.lead == "1. ")
        numbers[depth:] = [count] if first.is_item else []
        is_tight = last and last.is_item and first.is_item and (last.lead == first.lead or last.depth != first.depth)
        lines = _block(block, f"{count}. " if count else first.lead).split("\n")
        written += "\n" * (0 if not last else 1 if is_tight else 2)
        written += "\n".join(_INDENT * depth * bool(line) + line for line in lines)
        last = first
    return written


def _block(block: list[tuple[Sentence, str | None]], lead: str) -> str:
    first, end = block[0]
    if first.is_code:
        return texts.fenced(first.text, lead.removeprefix(CODE)) + (f"\n\n{end.strip()}" if end else "")
    if not first.is_row:
        return lead + " ".join(each.text if end is None else texts.markdown(each.text) + end for each, end in block)
    rows = [
        " | ".join(cell.replace("|", "\\|") if end is None else texts.cell(cell) for cell in each.cells) + (end or "")
        for each, end in block
    ]
    rows.insert(1, " | ".join(["---"] * len(first.cells)))
    return "\n".join(f"| {row} |" for row in rows)
