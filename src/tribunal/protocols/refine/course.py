"""The course of a run: its versions, its rounds, and where it stands."""

from typing import Literal

from msgspec import Struct

from tribunal.protocols.refine.types import (
    ROUTES,
    Route,
)
from tribunal.records.value import Value

Stop = Literal["score", "cap"]
Ending = Literal["no-gain", "no-critique", "limit"]


class Version(Struct):
    step: str
    seat: str | None
    text: str
    base: int = 0
    """The place, among the versions, of the one that it was to replace."""
    notes: tuple[str, ...] = ()
    used: bool = True


class Ballot(Struct):
    seat: str
    route: Route
    excerpts: tuple[str, ...]
    counted: bool


class Round(Struct):
    number: int
    referee: str | None = None
    editor: str | None = None
    rankings: dict[str, list[str]] = {}
    critiques: dict[str, list[str]] = {}
    scores: dict[str, dict[str, int]] = {}
    mean: float | None = None
    stop: Stop | None = None
    choice: str | None = None
    amendment: str = ""
    drift: dict[str, list[str]] = {}
    rivals: list[int] = []
    """The versions that were compared, the earliest first."""
    preferences: dict[str, int | None] = {}
    improved: bool | None = None
    best: int | None = None
    """The version that stood when the round was over."""
    ended_by: Ending | None = None
    changes: tuple[str, ...] = ()
    """A seat's account of how that differs from the original."""
    questions: tuple[str, ...] = ()
    """What it leaves for the author."""

    @property
    def points(self) -> list[str]:
        drift = [f"Drift: {point}" for points in self.drift.values() for point in points]
        return drift + [point for points in self.critiques.values() for point in points]


class Course(Struct):
    versions: list[Version]
    current: int = 0
    own: dict[str, int] = {}
    """Each seat's version in the competition."""
    assumptions: tuple[str, ...] = ()
    consequences: tuple[str, ...] = ()
    votes: list[Ballot] = []
    route: Route | None = None
    routed_by: Literal["vote", "flag", "user"] | None = None
    rounds: list[Round] = []
    best: int = 0
    questions: tuple[str, ...] = ()
    reply: str | None = None
    """The author's, to the questions. Empty if they were skipped."""

    @property
    def text(self) -> str:
        return self.versions[self.current].text

    def text_of(self, seat: str) -> str:
        return self.versions[self.own.get(seat, self.current)].text

    @property
    def split(self) -> dict[Route, int]:
        return {route: sum(vote.counted and vote.route == route for vote in self.votes) for route in ROUTES}

    @property
    def places(self) -> dict[str, int]:
        """The sum of each seat's places in every ranking. The lowest is the best."""
        orders = [order for round in self.rounds for order in round.rankings.values()]
        return {seat: sum(order.index(seat) + 1 for order in orders) for seat in self.own}

    @property
    def standing(self) -> list[str]:
        """Best first. Seats that are level keep the order in which they sit."""
        return sorted(self.own, key=self.places.__getitem__)

    @property
    def reviewed(self) -> list[Round]:
        return [round for round in self.rounds if round.critiques]

    @property
    def critiques(self) -> list[str]:
        return self.reviewed[-1].points if self.reviewed else []

    @property
    def amendments(self) -> list[str]:
        return [round.amendment for round in self.rounds if round.amendment]

    @property
    def checkpoint(self) -> Literal["questions", "route", "close"] | None:
        """What waits for the user."""
        if self.questions and self.reply is None:
            return "questions"
        if self.votes and not self.route:
            return "route"
        return "close" if self.rounds and self.rounds[-1].stop and not self.rounds[-1].choice else None

    @property
    def is_accepted(self) -> bool:
        return bool(self.rounds) and self.rounds[-1].choice in ("accept", "use")

    @property
    def is_users_pick(self) -> bool:
        """The text is not the one that was reviewed and scored."""
        return self.is_accepted and self.rounds[-1].best not in (None, self.current)

    @property
    def stop(self) -> Stop | None:
        return "cap" if self.is_users_pick else self.rounds[-1].stop if self.rounds else None


class Verdict(Value, frozen=True):
    mode: Stop


class Conclusion(Value, frozen=True):
    rules: int
    course: Course
    verdict: Verdict
