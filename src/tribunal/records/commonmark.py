"""The block structure of Markdown, in time that grows no faster than the text."""

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token


def parse(text: str) -> list[Token]:
    return _PARSER.parse(text)


def parse_with_tables(text: str) -> list[Token]:
    return _WITH_TABLES.parse(text)


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library's rule looks ahead to the next blank line for every quote. This one stops where the marks do."""
    if silent:
        return rules_block.blockquote(state, start, end, silent)
    stop = start
    while stop < end and state.src.startswith(">", state.bMarks[stop] + state.tShift[stop]):
        stop += 1
    return rules_block.blockquote(state, start, stop, silent)


def _parser() -> MarkdownIt:
    # With link references, a line such as "[A1]: wrong" would be no text at all.
    parser = MarkdownIt("commonmark").disable(["inline", "reference"])
    parser.block.ruler.at("blockquote", _quote, {"alt": ["paragraph", "blockquote", "list"]})
    return parser


_PARSER, _WITH_TABLES = _parser(), _parser().enable("table")
