"""What a refine journals: its plan, the seats' answers, and the user's decisions."""

from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from tribunal.records.value import Value

Route = Literal["creative", "analytical", "hybrid"]
CAP = 5
Words = Annotated[str, Meta(pattern=r"[^\W_]")]
Mark = Annotated[int, Meta(ge=1, le=10)]
Choice = Literal["accept", "amend", "again", "use", "reply", "skip"]
NO_CHANGE = "NO CHANGE"
QUESTIONS = -1
"""The round of the author's reply to the questions, which come before all else."""


class Schedule(NamedTuple):
    fusions: int
    passes: int


ROUTES: dict[Route, Schedule] = {"creative": Schedule(2, 2), "analytical": Schedule(1, 3), "hybrid": Schedule(1, 2)}


class RefinePlan(Value, frozen=True):
    original: str
    file: str | None
    """The name of the file that it came from. Without one, it is an idea."""
    seats: tuple[str, ...]
    route: Route | None = None
    length: int | None = None
    accept: bool = False
    goal: str = ""
    audience: str = ""
    asks: bool = False
    """The author is asked about the idea first."""
    compares: bool = False
    """Each round must beat the best version so far. A run of format 1 keeps to the schedule that it began with."""

    def others(self, seat: str) -> list[str]:
        return [each for each in self.seats if each != seat]

    def referee(self, round: int) -> str:
        """The second seat is first, since the first may have written the draft."""
        return self.seats[round % len(self.seats)]

    def expander(self, round: int, editor: str) -> str:
        critics = self.others(editor)
        return critics[round % len(critics)]

    def calls(self, route: Route) -> tuple[int, int]:
        """The least and the most, unless the user asks for more rounds."""
        seats, (fusions, passes) = len(self.seats), ROUTES[route]
        opening = (0 if self.file else 2 + self.asks) + seats + (0 if self.route else seats)
        return opening + 2 * seats - (not self.file), opening + fusions * 4 * seats + passes * (
            2 * seats + 1
        ) + seats + 2


Points = tuple[Words, ...]
SomePoints = Annotated[Points, Meta(min_length=1)]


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
    drift: Points = ()
    """Where it says what the author did not, or has lost what they did."""


class Questions(Said, frozen=True, tag="Questions"):
    questions: Points


class Comparison(Said, frozen=True, tag="Comparison"):
    why: Words
    best: int
    """0 if none is clearly better."""


class Account(Said, frozen=True, tag="Account"):
    changes: SomePoints
    questions: Points


class Scores(Said, frozen=True, tag="Scores"):
    coherence: Mark
    depth: Mark
    originality: Mark
    truthfulness: Mark
    fullness: Mark


Answer = Exploration | Writing | Fusion | Addition | Vote | Ranking | Review | Scores | Questions | Comparison | Account


def changes_nothing(said: Answer) -> bool:
    return isinstance(said, Writing | Addition) and said.text.strip(" .*\n").upper() == NO_CHANGE


class Turn(Value, frozen=True):
    step: str
    round: int
    """0 before the first."""
    seat: str
    answer: Answer
    shown: tuple[str, ...] = ()
    """For a ranking: whose versions this seat saw as 1, 2, 3. For a comparison: their numbers."""
    counts: bool = True
    """False for a text that is over the length, and for a vote whose excerpts are not in the text."""


class Decision(Value, frozen=True):
    round: int
    choice: Route | Choice
    words: str = ""


def step_name(step: str, round: int) -> str:
    return f"{step}-{round}" if round else step
