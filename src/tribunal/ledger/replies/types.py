"""What a seat said, as it said it: its own numbering, and nothing checked yet."""

from typing import Literal

from tribunal.records.terms import Edit, Script, Severity, Stance
from tribunal.records.value import Value

Verb = Literal["attack", "concede", "test", "revise", "withdraw", "fixed", "remains", "keep", "broken", "intended"]
LeftoverKind = Literal["outside", "framing", "closed field", "in a field", "unfinished", "unfinished defect"]
PILLARS = ("honesty", "harm", "fairness", "privacy", "transparency")


class RawClaim(Value, frozen=True):
    text: str
    evidence: str
    confidence: float
    confidence_raw: str
    falsifier: str
    severity: Severity | None = None
    check: Script | None = None
    depends_on: tuple[str, ...] = ()
    number: int | None = None
    marks: str = ""
    """Against competing hypotheses: `H1=inconsistent, H2=consistent`."""
    guessed: bool = False
    """Its severity is only the cautious reading."""
    title: str = ""
    edits: tuple[Edit, ...] = ()
    remedy: str = ""
    """A fix in words, where it gives no edit."""


class Closing(Value, frozen=True):
    question: int
    text: str
    stance: Stance | None = None
    option: str = ""
    stable: bool = True
    rests_on: tuple[str, ...] | None = None
    counter: str = ""
    guessed: bool = False
    """Its stance is only the cautious reading."""
    next: str = ""


class Move(Value, frozen=True):
    verb: Verb
    target: str
    text: str
    probability: float | None = None
    severity: Severity | None = None
    script: Script | None = None


class Leftover(Value, frozen=True):
    """Words of an answer for which its claims and closing lines have no place."""

    kind: LeftoverKind
    text: str


class Answer(Value, frozen=True):
    blocks: tuple[RawClaim, ...] = ()
    closings: tuple[Closing, ...] = ()
    moves: tuple[Move, ...] = ()
    unread: str | None = None
    """None if it has no such line, and empty if the seat read everything."""
    needs: str = ""
    violation: str = ""
    words: int = 0
    problems: tuple[str, ...] = ()
    """Why it is malformed, in words that the seat can act on."""
    unclear: tuple[str, ...] = ()
    """The same, for closed fields that have been given their cautious reading."""
    leftovers: tuple[Leftover, ...] = ()


class Report(Value, frozen=True):
    """A seat's answer in the match."""

    same: tuple[tuple[str, ...], ...] = ()
    conflict: tuple[tuple[str, ...], ...] = ()
    fair: tuple[str, ...] = ()
    scores: dict[str, tuple[float, ...]] = {}
    """For `ask`: each answer's rating on the PILLARS."""
    clear: tuple[str, ...] = ()
    """Remarks that hold no objection and no condition."""
    objections: tuple[str, ...] = ()
    repeats: dict[str, int] = {}
    """Claims that are the same as a dismissed finding, and that finding's place among those."""
