"""Read a seat's reply, hold it against the text that it is about, and give its schema."""

import re
from itertools import permutations
from typing import TypeVar

import msgspec

from tribunal.errors import MalformedReply
from tribunal.evidence.quotes import Text, is_scant
from tribunal.evidence.sentences import sentences
from tribunal.protocols.refine import prose
from tribunal.protocols.refine.types import (
    NO_CHANGE,
    ROUTES,
    Account,
    Addition,
    Answer,
    Comparison,
    Exploration,
    Fusion,
    Questions,
    Ranking,
    RefinePlan,
    Review,
    Scores,
    Vote,
    Writing,
    changes_nothing,
)
from tribunal.replies.cleaning import clean
from tribunal.replies.json import is_json, read_json, stray_words
from tribunal.replies.schema import STRING, Schema, array_of, object_of, one_of

_TEXT = re.compile(r"(?ms)^[#* ]{0,6}BEGIN TEXT[* ]{0,4}\n(.*)^[#* ]{0,6}END TEXT[* ]{0,4}$")
_FENCED = re.compile(r"(?s)(`{3,})(?:markdown|md|text)?\n((?:(?!\n\1).)*)\n\1")
_BLANK_FORM = re.compile(r"<[^<>\n]*>")
A = TypeVar("A", bound=Answer)
_CHOICES = 50
_LONGEST_BOUND = 1500
"""A local seat's grammar cannot count much further."""


def read(raw: str, kind: type[A]) -> A:
    """One JSON object. A text may follow it between two marker lines, where it needs no escapes."""
    answer, writes = clean(raw), "text" in kind.__struct_fields__
    block = _TEXT.search(answer) if writes else None
    rest = answer.replace(block[0], "") if block else answer
    if writes and not block and (not is_json(rest) or stray_words(rest)):
        raise MalformedReply('its text is not between the lines "BEGIN TEXT" and "END TEXT", or was cut off')
    fields = read_json(
        rest, dict[str, object], lambda said: kind is Review and not (said.get("critiques") or said.get("drift"))
    )
    if kind is Addition and NO_CHANGE in str(block[1] if block else fields.get("text")):
        fields.setdefault("section", 0)
    if "route" in fields:
        fields["route"] = str(fields["route"]).lower()
    if block:
        fenced = _FENCED.fullmatch(block[1].strip())
        fields["text"] = (fenced[2] if fenced else block[1]).strip("\n")
    try:
        said = msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise MalformedReply(f"it is not as asked: {error}") from None
    if _BLANK_FORM.fullmatch(str(fields.get("text")).strip()):
        raise MalformedReply("its text is the blank form")
    return said


def refuse(plan: RefinePlan, text: str, said: Answer, shown: int) -> None:
    """Raises MalformedReply for an answer that the run cannot go on from."""
    match said:
        case Ranking() if sorted(said.order) != list(range(1, len(plan.seats) + 1)):
            raise MalformedReply(f"its order must have each number from 1 to {len(plan.seats)} once")
        case Comparison() if not 0 <= said.best <= shown:
            raise MalformedReply(f"there is no version {said.best}")
        case Addition() if not changes_nothing(said) and not 1 <= said.section <= len(prose.sections(text)):
            raise MalformedReply(f"there is no section {said.section}")
        # Anyone can find nothing in a text that they have not read.
        case Review() if not (said.critiques or said.drift) and not _shows_reading(said.weakest, text):
            raise MalformedReply(
                "it lists no critique, and the passage that it calls weakest is not in the text, or is too short"
            )


def flaw(plan: RefinePlan, text: str, said: Answer) -> str:
    """Why an answer earns a second try and, failing that, does not count."""
    match said:
        case _ if changes_nothing(said):
            return ""
        case Vote() if not all(_quotes(excerpt, text) for excerpt in said.excerpts):
            return "an excerpt is not in the text"
        case Addition() if _quotes(said.text, text):
            return "its passage is already in the text"
        case Writing() | Fusion() if 3 * len(said.text) < len(text):
            return "it is under a third of the text, which must be given whole"
        case Writing() | Fusion() | Addition() if plan.length:
            words = prose.count(said.text) + (prose.count(text) if isinstance(said, Addition) else 0)
            return f"it makes the text {words} words long, and the limit is {plan.length}" * (words > plan.length)
    return ""


def _shows_reading(passage: str, text: str) -> bool:
    return _quotes(passage, text) and (not is_scant(passage) or is_scant(text))


def _quotes(passage: str, text: str) -> bool:
    return Text(text).find(passage) is not None


def schema(kind: type[Answer], plan: RefinePlan, text: str, small: bool, shown: int) -> Schema:
    """A `small` model tends to loop and seldom copies exactly, so its lists are short and it picks its excerpts."""
    most, seats = 2 if small else 50, len(plan.seats)
    points, some = array_of(STRING, 0, most), array_of(STRING, 1, most)
    whole = _whole(plan.length) if small else STRING
    picks = list(dict.fromkeys(text[start:end] for start, end in sentences(text)))
    excerpt = one_of(picks) if small and 0 < len(picks) <= _CHOICES else STRING
    order = array_of(_up_to(seats), seats, seats)
    if small and seats <= 4:
        order = {"enum": list(permutations(range(1, seats + 1)))}
    return {
        Exploration: object_of(assumptions=some, consequences=some),
        Writing: object_of(text=whole, notes=points),
        Fusion: object_of(text=whole, reasons=some),
        Addition: object_of(section=_up_to(len(prose.sections(text))), text=whole),
        Vote: object_of(excerpts=array_of(excerpt, 1, most), route=one_of(list(ROUTES))),
        Ranking: object_of(order=order),
        Review: object_of(weakest=excerpt, drift=points, critiques=points),
        Questions: object_of(questions=array_of(STRING, 0, 3)),
        Comparison: object_of(why=STRING, best={"type": "integer", "enum": list(range(shown + 1))}),
        Account: object_of(changes=some, questions=points),
        Scores: object_of(**dict.fromkeys(Scores.__struct_fields__, _up_to(10))),
    }[kind]


def _whole(length: int | None) -> Schema:
    """At ten characters a word, a text that meets this bound is well over the length, and so is not used."""
    bound = {"maxLength": 10 * length} if length and 10 * length <= _LONGEST_BOUND else {}
    return STRING | {"minLength": 1} | bound


def _up_to(last: int) -> Schema:
    return {"type": "integer", "enum": list(range(1, last + 1))}
