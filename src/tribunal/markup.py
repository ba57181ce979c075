"""The few places where a seat's text gains markup in a page. All else is escaped by the template."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from tribunal import text
from tribunal.evidence import quotes
from tribunal.records.citation import Pointer

if TYPE_CHECKING:
    from markdown_it.token import Token


_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_CODE_OR_BOLD = re.compile(r"(`[^`\n]{1,400}`|(?<![\w*])\*\*\w[^*`\n]{0,400}(?<![ ,(])\*\*(?![\w*({\[]))")


def prose(said: object) -> Markup:
    """Code spans and bold words, and nothing that could load or run."""
    pieces = _CODE_OR_BOLD.split(words := text.printable(str(said)))
    marked = Markup("").join(
        piece
        if index % 2 == 0
        else Markup("<code>%s</code>" if piece[0] == "`" else "<b>%s</b>") % piece.strip(piece[0])
        for index, piece in enumerate(pieces)
    )
    return Markup("<bdi>%s</bdi>") % marked if re.search(f"[{_RTL}]", words) else marked


def excerpt(pointer: Pointer) -> list[tuple[int, Markup]]:
    """The cited lines with their numbers, and the quotation marked in them."""
    lines = text.printable(pointer.excerpt).split("\n")
    first, last = pointer.found or pointer.cited or (0, 0)
    begin = sum(len(line) + 1 for line in lines[: max(0, first - pointer.excerpt_line)])
    end = sum(len(line) + 1 for line in lines[: last - pointer.excerpt_line + 1])
    if pointer.found and (inner := quotes.locate(pointer.quote, "\n".join(lines)[begin:end])):
        begin, end = begin + inner[0], begin + inner[1]
    marked, at = [], 0
    for number, line in enumerate(lines, pointer.excerpt_line):
        start, stop = (min(max(edge - at, 0), len(line)) for edge in (begin, end))
        lit = Markup("%s<mark>%s</mark>%s") % (line[:start], line[start:stop], line[stop:])
        marked.append((number, lit if pointer.found and start < stop else escape(line)))
        at += len(line) + 1
    return marked


def page(markdown: str) -> Markup:
    """Markdown that Tribunal wrote around a seat's words. Should any escape slip, nothing here can load or run."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    parser.disable(["link", "image", "autolink", "reference"])

    def fence(_: object, tokens: Sequence["Token"], at: int, *__: object) -> str:
        is_diff, lines = tokens[at].info == "diff", tokens[at].content.rstrip("\n").split("\n")
        tags = ({"+": "ins", "-": "del"}.get(line[:1], "span") if is_diff else "span" for line in lines)
        return (
            "<pre>"
            + "\n".join(f"<{tag}>{escape(line)}</{tag}>" for tag, line in zip(tags, lines, strict=True))
            + "</pre>"
        )

    parser.add_render_rule("fence", fence)
    # The page has its own first heading.
    html = re.sub(r"<(/?)h([1-3])>", lambda found: f"<{found[1]}h{int(found[2]) + 1}>", parser.render(markdown))
    return Markup(re.sub(r"(?s:<pre>.*?</pre>)|.+", _in_order, html))


def _in_order(found: re.Match[str]) -> str:
    """Where our English leads into a seat's right-to-left words, those are set apart, or their parts change places."""
    line = found[0]
    first = re.search(r"[^\W\d_]", re.sub(r"<code>.*?</code>|<[^>]*>|&\w+;", "", line))
    if line.startswith("<pre>") or not first or re.match(f"[{_RTL}]", first[0]):
        return line
    return re.sub(rf"[{_RTL}](?:.*[{_RTL}])?[.!?]?", r"&#x2067;\g<0>&#x2069;", line, count=1)
