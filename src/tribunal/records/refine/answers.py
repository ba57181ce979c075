"""What a seat may answer at each step, and the one reader of it all."""

import re
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from tribunal.records import labels, wire
from tribunal.records.answer import OutOfShape
from tribunal.records.refine.plan import Route

Words = Annotated[str, Meta(pattern=r"[^\W_]")]
Points = tuple[Words, ...]
SomePoints = Annotated[Points, Meta(min_length=1)]
Mark = Annotated[int, Meta(ge=1, le=10)]

_TEXT = re.compile(r"(?ms)^[#* ]{0,6}BEGIN TEXT[* ]{0,4}\n(.*)^[#* ]{0,6}END TEXT[* ]{0,4}$")
_FENCED = re.compile(r"(?s)(`{3,})(?:markdown|md|text)?\n((?:(?!\n\1).)*)\n\1")
_BLANK_FORM = re.compile(r"<[^<>\n]*>")


class Said(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A key of the seat's own invention may hold a critique, so it is not passed over. Tags are stored."""


class Exploration(Said, frozen=True, tag="Exploration"):
    assumptions: SomePoints
    consequences: SomePoints


class Writing(Said, frozen=True, tag="Writing"):
    text: Words
    notes: Points


class Fusion(Said, frozen=True, tag="Fusion"):
    text: Words
    reasons: SomePoints


class Addition(Said, frozen=True, tag="Addition"):
    section: int
    text: Words


class Vote(Said, frozen=True, tag="Vote"):
    excerpts: SomePoints
    route: Route


class Ranking(Said, frozen=True, tag="Ranking"):
    order: tuple[int, ...]


class Review(Said, frozen=True, tag="Review"):
    weakest: str
    critiques: Points


class Scores(Said, frozen=True, tag="Scores"):
    coherence: Mark
    depth: Mark
    originality: Mark
    truthfulness: Mark
    fullness: Mark


Answer = Exploration | Writing | Fusion | Addition | Vote | Ranking | Review | Scores
A = TypeVar("A", bound=Answer)


def read(raw: str, kind: type[A]) -> A:
    """One JSON object. A text may follow it between two marker lines, where it needs no escapes."""
    answer, writes = labels.clean(raw), "text" in kind.__struct_fields__
    block = _TEXT.search(answer) if writes else None
    rest = answer.replace(block[0], "") if block else answer
    begin, end = rest.find("{"), rest.rfind("}") + 1
    if writes and not block:
        if not wire.is_json(rest):
            raise OutOfShape('its text is not between the lines "BEGIN TEXT" and "END TEXT", or was cut off')
        begin, end = 0, len(rest)
    fields = wire.decode_reply(rest[begin:end], dict[str, object])
    if "route" in fields:
        fields["route"] = str(fields["route"]).lower()
    if block:
        fenced = _FENCED.fullmatch(block[1].strip())
        fields["text"] = (fenced[2] if fenced else block[1]).strip("\n")
    try:
        said = msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise OutOfShape(f"it is not as asked: {error}") from None
    if _BLANK_FORM.fullmatch(str(fields.get("text")).strip()):
        raise OutOfShape("its text is the blank form")
    aside = (rest[:begin] + rest[end:]).replace("```json", "")
    if isinstance(said, Review) and not said.critiques and re.search(r"[^\W_]", aside):
        raise OutOfShape("it lists no critique, yet has words outside its JSON. Put any objection in the list")
    return said
