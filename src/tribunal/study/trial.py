"""What a study keeps of one item, once: each arm's outcome, and the conditions that it was reached under."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from tribunal.protocols.audit.types import Tag
from tribunal.records.value import Value
from tribunal.runs.events import Call, SeatInfo
from tribunal.runs.run import total
from tribunal.seats.failures import Cause

Answer = Literal["ship", "dont", "PASS", "FAIL", "declined", "error"]
ALONE, BEST = "alone:", "best"
LENT = "Calls of the step {} are copied from"
# These say nothing about the model, so they stop the study. Any other failure is the trial's result.
OUTAGES: tuple[Cause, ...] = ("not installed", "not logged in", "quota", "rate limit", "unreachable", "needs approval")


class Fixed(Value, frozen=True):
    """The later commit that mended a regression."""

    commit: str
    files: tuple[str, ...]
    """Its test files, which are laid over the code that they test."""
    tests: tuple[str, ...]
    """Those that pass before the regression, and fail on it."""
    command: str = ""
    """What runs them, if not pytest."""


class Truth(Value, frozen=True):
    answer: Literal["ship", "dont"] | None = None
    tags: tuple[Tag, ...] | None = None
    """Any of them counts as detection. A clean control has none."""
    category: str = ""
    test: str = ""
    why: str = ""
    fix: Fixed | None = None
    lines: int = 0
    """How many a commit changed."""

    @property
    def faulty(self) -> bool:
        return self.answer == "dont" or bool(self.tags)


class Usage(Value, frozen=True):
    calls: int = 0
    seconds: float = 0
    tokens: int | None = None

    @classmethod
    def of(cls, calls: Sequence[Call]) -> "Usage":
        calls = [call for call in calls if call.cause not in OUTAGES]
        tokens = total([count for call in calls for count in (call.input_tokens, call.output_tokens)])
        return cls(len(calls), round(sum(call.seconds for call in calls), 2), tokens)

    @classmethod
    def sum(cls, parts: Sequence["Usage"]) -> "Usage":
        seconds = round(sum(part.seconds for part in parts), 2)
        return cls(sum(part.calls for part in parts), seconds, total([part.tokens for part in parts]))


class Reviewed(Value, frozen=True):
    """What is kept of the review of a commit. None of it quotes the project."""

    words: int
    digest: str
    """Of its text."""
    blockers: int = 0
    """Its findings of severity major or worse, where code can count them."""
    proved: int = 0
    fixes: bool = False
    """A patch that it offers makes the later test pass."""
    named: bool | None = None
    false_blocker: bool | None = None
    """With `named`, by the judge. None if it gave no ruling."""


class Outcome(Value, frozen=True):
    answer: Answer
    usage: Usage
    p_ship: float = 0.5
    tags: tuple[Tag, ...] = ()
    text: str = ""
    """What the user would have been given: an audit's answer, or the advice on an open decision."""
    checks: int = 0
    """How many of the seats' checks settled a claim."""
    alike: bool = False
    """Every sample was the same text."""
    review: Reviewed | None = None


class Bout(Value, frozen=True):
    """Two arms before the judge, in the order shown. It has no winner if the judge gave no usable answer."""

    arms: tuple[str, str]
    winner: str | None = None
    scores: dict[str, dict[str, int]] = {}


class Stamp(Value, frozen=True):
    """The conditions under which some of a trial's calls were made."""

    hashes: dict[str, str]
    seats: tuple[SeatInfo, ...]
    version: str
    commit: str | None
    """The one that registered the plan."""
    breaches: tuple[str, ...]
    """Each makes the study unofficial."""
    judge: SeatInfo | None = None
    settings: str = ""
    """A hash of how each seat and the judge were run."""


class Trial(Value, frozen=True):
    item: str
    repeat: int
    outcomes: dict[str, Outcome]
    spent: Usage
    """With each call counted once, however many arms share it."""
    bouts: tuple[Bout, ...] = ()


def vote(voters: Sequence[Outcome]) -> Outcome:
    """It takes more than half of all who were asked, so that a voter who failed never helps an approval."""
    answers = [voter.answer for voter in voters]
    leader = max(answers, key=answers.count)
    carried = 2 * answers.count(leader) > len(answers)
    answer = leader if carried else "error" if 2 * answers.count("error") == len(answers) else "declined"
    p_ship = round(fmean(voter.p_ship for voter in voters), 4)
    if not carried and set(answers) == {"ship", "dont"}:
        # Were a tie scored as wrong, any even number of voters would be a baseline that is easy to beat.
        answer = "ship" if p_ship > 0.5 else "dont" if p_ship < 0.5 else answers[0]
    return Outcome(answer, Usage.sum([voter.usage for voter in voters]), p_ship)
