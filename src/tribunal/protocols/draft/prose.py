"""A seat's Markdown, as sentences. Nothing that a reader would see is left out, so nothing escapes verification."""

from tribunal.evidence.sentences import sentences
from tribunal.protocols.draft.types import Sentence, Text
from tribunal.records import commonmark


def read(markdown: str) -> Text:
    text, lead = [], ""
    for block, token in enumerate(commonmark.parse(markdown)):
        # A paragraph above a rule was seldom meant as a heading.
        if token.type == "heading_open" and token.markup.startswith("#"):
            lead = f"{'#' * int(token.tag[1])} "
        elif token.type == "list_item_open":
            lead = "1. " if token.info else "- "
        elif token.content:
            # A comment in a code block must not come back as a heading.
            prose = " ".join(token.content.split()).lstrip("#> ")
            spans = [(0, len(prose))] if lead.startswith("#") else sentences(prose)
            text += [Sentence(prose[start:end], block, lead) for start, end in spans]
            lead = ""
    return tuple(text)
