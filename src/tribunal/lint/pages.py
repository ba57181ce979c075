"""Markdown as people type it, cut into blocks that know their line and their headings."""

import html
import re
from dataclasses import dataclass

from tribunal.records import commonmark
from tribunal.replies.cleaning import clean
from tribunal.replies.json import parsed

# Each block carries its headings and columns, and rules read them for each, so their size is bounded.
_TITLE, _COLUMNS = 200, 100
_BOLD_HEADING = re.compile(r"\*\*([^*\n]{1,60})\*\*:?")
_RULE_ROW = re.compile(r"[\s|:-]+")
_IGNORED = re.compile(r"[\s*`\\_\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffd]+")
_FOLDED = str.maketrans("“”‘’'–—", '"""""--')


@dataclass(frozen=True)
class MarkdownBlock:
    """A heading, a paragraph, a list item's own text, or a row of a table."""

    line: int
    text: str
    headings: tuple[str, ...]
    """Those above it, outermost first and in lower case."""
    depth: int = 0
    """How many lists it is in."""
    is_heading: bool = False
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()


def blocks(page: str) -> list[MarkdownBlock]:
    tokens = commonmark.parse(page.replace("\xa0", " "))
    found: list[MarkdownBlock] = []
    above: list[tuple[int, str]] = []
    depth = 0
    for index, token in enumerate(tokens):
        depth += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        if token.type != "inline" or not token.map:
            continue
        opener, line = tokens[index - 1], token.map[0] + 1
        bold = None if depth else _BOLD_HEADING.fullmatch(token.content)
        if opener.type == "heading_open" or bold:
            level, title = (7, bold[1]) if bold else (int(opener.tag[1]), token.content)
            title = "" if level == 1 and not found else title[:_TITLE]  # The page's own title names no section.
            above = [*(heading for heading in above if heading[0] < level), (level, title.lower())]
            found.append(MarkdownBlock(line, token.content, tuple(title for _, title in above), is_heading=True))
        else:
            _paragraph(found, line, token.content, tuple(title for _, title in above), depth)
    return found


def _paragraph(found: list[MarkdownBlock], first: int, text: str, headings: tuple[str, ...], depth: int) -> None:
    """Tables are read by the line, since a renderer would drop the rows after a blank line, and any surplus cell."""
    lines = re.sub(r"<!--[^<>]*-->", lambda comment: "\n" * comment[0].count("\n"), text).split("\n")
    columns = found[-1].columns if found else ()
    prose: list[str] = []
    for index, line in enumerate([*lines, ""]):
        ruled = (
            index + 1 < len(lines)
            and "|" in line
            and "--" in lines[index + 1]
            and _RULE_ROW.fullmatch(lines[index + 1])
        )
        is_row = bool(ruled or (columns and len(_cells(line)) > 2))
        if prose and (is_row or index == len(lines)):
            found.append(MarkdownBlock(first + index - len(prose), "\n".join(prose), headings, depth))
            prose = []
        if ruled:
            columns = tuple(title[:_TITLE] for title in _cells(line)[:_COLUMNS])
            found.append(MarkdownBlock(first + index, line, headings, depth, columns=columns))
        elif is_row and not _RULE_ROW.fullmatch(line):
            found.append(MarkdownBlock(first + index, line, headings, depth, cells=_cells(line), columns=columns))
        elif not is_row and index < len(lines):
            prose.append(line)


def _cells(line: str) -> tuple[str, ...]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return tuple(cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner))


def gist(text: str) -> str:
    """For comparing words across files: without spacing, emphasis, escapes or the style of quote marks."""
    # The library would take any number of digits for a character's code, and fail on thousands of them.
    bare = re.sub(r"<br ?/?>|&(?=#[0-9]{99})", "", text.replace("\\", ""))
    return _IGNORED.sub("", html.unescape(bare).translate(_FOLDED))


def gist_of_answer(raw: str) -> str:
    """Of its text, and of the strings in any JSON that it holds."""
    try:
        return gist(" ".join([*_strings(parsed(raw)), clean(raw)]))
    except (ValueError, RecursionError):
        return gist(clean(raw))


def _strings(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _strings(item)]
    return [str(value)]
