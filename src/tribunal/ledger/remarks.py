"""A remark: words of a seat that are no claim, kept under its name."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, get_args

from tribunal.ledger.replies.types import Answer, Leftover
from tribunal.records.value import Value
from tribunal.replies import tone

Hold = Literal["never", "if-flagged", "until-cleared", "until-withdrawn"]
"""When a remark keeps its seat's `ship` from counting, from the weakest hold to the strongest."""
SHOWN = 6000
"""The characters of a remark that a prompt or a verdict has room for."""
_KEPT = 20_000
OTHER_TRY = "in another try"
FRAMING = "as its framing"
_OUTSIDE = "outside the form"
_ONE_VALUE = "in a line that takes one value"
_ABOUT_THE_WORK = re.compile(r"\w\.[a-z]{1,5}\b|\blines? \d|`|[^\x00-\u024f\u2000-\u206f]{6}")
HOLDS: tuple[Hold, ...] = get_args(Hold)


class Remark(Value, frozen=True):
    id: str
    """Such as `AX1`."""
    seat: str
    round: str
    text: str
    where: str
    hold: Hold
    flagged: bool = False
    """A seat said in the match that it is an objection or a condition."""
    cleared: bool = False
    """Its own seat said in the match that it is neither."""
    withdrawal: str | None = None
    ruling: bool | None = None
    """Whether the owner found that it stands."""

    @property
    def stands(self) -> bool:
        if self.ruling is not None:
            return self.ruling
        if self.withdrawal is not None or self.hold == "never":
            return False
        return self.flagged or self.hold == "until-withdrawn" or (self.hold == "until-cleared" and not self.cleared)

    @property
    def excerpt(self) -> str:
        return self.text if len(self.text) <= SHOWN else f"{self.text[:SHOWN]}… (the rest is in calls/)"


Found = tuple[str, str, Hold]
"""The words, where they were, and their hold."""


def in_answer(answer: Answer, *, is_approval: bool) -> Iterator[Found]:
    """Of an answer that is used. Only words that come with a `ship` can hold it up."""
    ships = all(closing.stance == "ship" for closing in answer.closings) and bool(answer.closings)
    for text, where, hold in (*_of_leftovers(answer.leftovers), *_of_fields(answer)):
        if ships or where not in ("in a claim", "in a reply"):
            yield text, where, hold if ships else "never"
    for closing in answer.closings:
        if closing.stance == "ship" and is_approval and not tone.approves(closing.text):
            yield closing.text, "as its recommendation", "until-cleared"
        if closing.stance == "ship" and is_approval and closing.next:
            yield closing.next, "as its next step", "until-cleared"


def in_quick_answer(answer: Answer) -> Iterator[Found]:
    """Of an `ask`. Words outside the form may take the answer back, and then the seats are not shown to agree."""
    for text, where, hold in _of_leftovers(answer.leftovers):
        yield text, where, "until-cleared" if where == _ONE_VALUE else hold if where == _OUTSIDE else "never"


def in_set_aside(answer: Answer, *, is_approval: bool) -> Iterator[Found]:
    """Of an answer that another replaces. What it held against going ahead stands."""
    for closing in answer.closings:
        if not closing.stable or (closing.stance not in ("ship", None) and not closing.guessed):
            yield closing.text, f"{OTHER_TRY}, which said {closing.stance or 'no stable position'}", "until-withdrawn"
        elif is_approval and not tone.approves(closing.text):
            yield closing.text, OTHER_TRY, _if(closing.guessed or tone.doubts(closing.text))
    for leftover in answer.leftovers:
        if leftover.kind == "unfinished defect":
            yield leftover.text, f"{OTHER_TRY}, as a serious defect", "until-withdrawn"
    is_prose = not (answer.blocks or answer.closings or answer.moves)
    rest = [leftover for leftover in answer.leftovers if leftover.kind != "unfinished defect"]
    for text, _, hold in (*_of_leftovers(rest), *_of_fields(answer)):
        # A few words with no form around them are more often a vendor's notice than a review.
        is_review = tone.doubts(text) or len(text.split()) > 25 or _ABOUT_THE_WORK.search(text)
        is_notice = is_prose and (tone.is_notice(text) or not is_review)
        yield text, OTHER_TRY, "if-flagged" if is_notice and hold == "until-cleared" else hold
    if answer.unread:
        yield f"UNREAD: {answer.unread}", OTHER_TRY, "never"


def in_passing(text: str, where: str) -> Iterator[Found]:
    """Of words that were not meant as a review, such as an error message or a comment in the match."""
    if not tone.is_small_talk(text):
        yield text, where, "until-cleared" if tone.objects(text.replace('"', " ")) else "never"


def numbered(
    found: Iterable[Found], seat: str, round: str, known: Sequence[Remark], number: Callable[[int], int]
) -> tuple[Remark, ...]:
    """Those that the seat has not made before. To repeat words that were cleared does not raise them again."""
    own = [remark for remark in known if remark.seat == seat]
    strongest = {remark.text: HOLDS.index(remark.hold) for remark in own}
    new: list[Remark] = []
    for said, where, hold in found:
        text = said[:_KEPT]
        # Nobody can clear what no prompt has room for.
        hold = "until-withdrawn" if hold == "until-cleared" and len(text) > SHOWN else hold
        if strongest.get(text, -1) < HOLDS.index(hold):
            strongest[text] = HOLDS.index(hold)
            new.append(Remark(f"{seat}X{number(len(own) + len(new) + 1)}", seat, round, text, where, hold))
    return tuple(new)


def _of_leftovers(leftovers: Sequence[Leftover]) -> Iterator[Found]:
    outside = "\n".join(
        each.text for each in leftovers if each.kind == "outside" and re.search(r"[^\s*_=#`>|-]", each.text)
    )
    if outside:
        yield outside, _OUTSIDE, "never" if tone.is_small_talk(outside) else "until-cleared"
    for each in leftovers:
        if each.kind == "framing":
            yield each.text, FRAMING, _if(tone.objects(each.text))
        elif each.kind == "closed field":
            yield each.text, _ONE_VALUE, _if(tone.doubts(each.text.partition(": ")[2]))
        elif each.kind == "in a field":
            yield each.text, "beside a field", "until-cleared" if tone.objects(each.text) else "never"
        elif each.kind != "outside":
            yield each.text, "in a claim that is not whole", _if(tone.objects(each.text.replace('"', " ")))


def _of_fields(answer: Answer) -> Iterator[Found]:
    """An objection where the form asks for something else. A falsifier and a counter are meant to sound like one."""
    for block in (block for block in answer.blocks if block.severity != "blocker"):
        said = (block.text, block.title, block.remedy, block.evidence, block.falsifier.partition("\n")[2])
        yield from ((text, "in a claim", "until-cleared") for text in said if tone.objects(text))
    replies = [move.text for move in answer.moves if move.verb in ("concede", "revise", "remains", "fixed", "intended")]
    replies += [closing.next for closing in answer.closings]
    replies += [closing.counter.partition("\n")[2] for closing in answer.closings]
    yield from ((text, "in a reply", "until-cleared") for text in replies if tone.objects(text))


def _if(is_doubtful: bool) -> Hold:
    return "until-cleared" if is_doubtful else "if-flagged"
