"""The course of a run: a fold over its turns and decisions, and the rules that route it and end it."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from tribunal.protocols.refine import prose
from tribunal.protocols.refine.types import (
    CAP,
    ROUTES,
    Addition,
    Decision,
    Exploration,
    Fusion,
    Ranking,
    RefinePlan,
    Review,
    Route,
    Scores,
    Turn,
    Vote,
    Writing,
    step_name,
)
from tribunal.records.value import Value

RULES = 1
BAR = 8
Stop = Literal["score", "cap"]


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

    @property
    def points(self) -> list[str]:
        return [point for points in self.critiques.values() for point in points]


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
    def critiques(self) -> list[str]:
        """Of the last round that has been reviewed."""
        return next((round.points for round in reversed(self.rounds) if round.critiques), [])

    @property
    def amendments(self) -> list[str]:
        return [round.amendment for round in self.rounds if round.amendment]

    @property
    def checkpoint(self) -> Literal["route", "close"] | None:
        """What waits for the user."""
        if self.votes and not self.route:
            return "route"
        return "close" if self.rounds and self.rounds[-1].stop and not self.rounds[-1].choice else None

    @property
    def is_accepted(self) -> bool:
        return bool(self.rounds) and self.rounds[-1].choice == "accept"


class Verdict(Value, frozen=True):
    mode: Stop


class Conclusion(Value, frozen=True):
    rules: int
    course: Course
    verdict: Verdict


def fold(plan: RefinePlan, turns: Sequence[Turn], decisions: Sequence[Decision]) -> Course:
    course = Course([Version("original", None, plan.original)])
    for turn in turns:
        if turn.round > len(course.rounds):
            course.rounds.append(Round(turn.round))
        _take(course, turn)
    decided = {decision.round: decision for decision in decisions}
    _route(course, plan, decided.get(0))
    for before, round in pairwise(course.rounds):
        if set(round.scores) == set(plan.seats):
            round.mean = fmean(mark for marks in round.scores.values() for mark in marks.values())
            round.stop = stop(plan, before, round)
        if round.stop and (decision := decided.get(round.number, Decision(0, "accept") if plan.accept else None)):
            round.choice, round.amendment = decision.choice, decision.words
    return course


def stop(plan: RefinePlan, before: Round, last: Round) -> Stop | None:
    """A critic who was not heard is not one who found nothing."""
    heard = all(len(round.critiques) == len(plan.seats) - 1 for round in (before, last))
    if heard and last.mean is not None and last.mean >= BAR and 10 * len(last.points) <= len(before.points):
        return "score"
    return "cap" if last.number >= CAP else None


def _route(course: Course, plan: RefinePlan, decision: Decision | None) -> None:
    leaders = [route for route, votes in course.split.items() if votes == max(course.split.values())]
    if plan.route:
        course.route, course.routed_by = plan.route, "flag"
    elif decision:
        course.route, course.routed_by = next(route for route in ROUTES if route == decision.choice), "user"
    elif len(leaders) == 1:
        course.route, course.routed_by = leaders[0], "vote"


def _take(course: Course, turn: Turn) -> None:
    match said := turn.answer:
        case Exploration():
            course.assumptions, course.consequences = said.assumptions, said.consequences
        case Vote():
            course.votes.append(Ballot(turn.seat, said.route, said.excerpts, turn.counts))
        case Ranking():
            course.rounds[-1].rankings[turn.seat] = [turn.shown[number - 1] for number in said.order]
        case Review():
            course.rounds[-1].critiques[turn.seat] = list(said.critiques) or _unmended(course, turn)
        case Scores():
            course.rounds[-1].scores[turn.seat] = asdict(said)
        case Writing() if turn.step in ("revise", "rewrite"):
            base = course.own.get(turn.seat, course.current)
            course.own[turn.seat] = _write(course, turn, base, said.text, said.notes)
        case Writing():
            course.current = _write(course, turn, course.current, said.text, said.notes)
            if turn.step == "edit":
                course.rounds[-1].editor = turn.seat
        case Fusion():
            course.current = _write(course, turn, course.current, said.text, said.reasons)
            course.rounds[-1].referee = turn.seat
        case Addition():
            longer = prose.expanded(course.text, said.section, said.text)
            course.current = _write(course, turn, course.current, longer, ())


def _unmended(course: Course, turn: Turn) -> list[str]:
    """An audit that finds nothing has not cleared the last round's critiques, if the edit was thrown away."""
    stand = turn.step == "audit" and not course.versions[-1].used and not course.rounds[-1].points
    return course.rounds[-2].points if stand else []


def _write(course: Course, turn: Turn, base: int, text: str, notes: tuple[str, ...]) -> int:
    """The version that stands afterwards."""
    course.versions.append(Version(step_name(turn.step, turn.round), turn.seat, text, base, notes, turn.counts))
    return len(course.versions) - 1 if turn.counts else base
