"""Fold a run's turns and decisions into its course, by the rules that route it, keep its best version and end it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from msgspec.structs import asdict

from tribunal.protocols.refine import prose
from tribunal.protocols.refine.course import Ballot, Course, Ending, Round, Stop, Version
from tribunal.protocols.refine.types import (
    CAP,
    QUESTIONS,
    ROUTES,
    Account,
    Addition,
    Comparison,
    Decision,
    Exploration,
    Fusion,
    Questions,
    Ranking,
    RefinePlan,
    Review,
    Scores,
    Turn,
    Vote,
    Writing,
    changes_nothing,
    step_name,
)

RULES = 2
BAR = 8


def fold(plan: RefinePlan, turns: Sequence[Turn], decisions: Sequence[Decision]) -> Course:
    course, decided = Course([Version("original", None, plan.original)]), {each.round: each for each in decisions}
    course.reply = decided[QUESTIONS].words if QUESTIONS in decided else None
    for turn in turns:
        if turn.round > len(course.rounds):
            course.rounds.append(Round(turn.round))
        _take(course, turn)
        if plan.compares:
            _contest(course, plan, turn, decided)
        if turn.round and course.rounds[-1].scores.keys() == set(plan.seats):
            _close(course, plan, decided.get(turn.round, Decision(0, "accept") if plan.accept else None))
    _route(course, plan, decided.get(0))
    if plan.compares and course.route:
        for round in course.rounds:
            round.ended_by = ending(round, sum(ROUTES[course.route]), round.number > 1 and round.number - 1 in decided)
    return course


def ending(round: Round, most: int, was_asked_for: bool) -> Ending | None:
    """The first round has had no critique to work from, so it need not gain."""
    if round.improved is False and round.number > 1:
        return "no-gain"
    if not round.critiques:
        return None
    return "no-critique" if not round.points else "limit" if round.number >= most or was_asked_for else None


def stop(plan: RefinePlan, before: Round, last: Round) -> Stop | None:
    """A critic who was not heard is not one who found nothing."""
    heard = all(len(round.critiques) == len(plan.seats) - 1 for round in (before, last))
    if heard and _meets_bar(last.mean, before, last):
        return "score"
    return "cap" if last.number >= CAP else None


def _meets_bar(mean: float | None, before: Round, last: Round) -> bool:
    return mean is not None and mean >= BAR and 10 * len(last.points) <= len(before.points)


def _close(course: Course, plan: RefinePlan, decision: Decision | None) -> None:
    round = course.rounds[-1]
    round.mean, round.best = fmean(mark for marks in round.scores.values() for mark in marks.values()), course.current
    if plan.compares:
        round.stop = "score" if _meets_bar(round.mean, *[Round(0), *course.reviewed][-2:]) else "cap"
    else:
        round.stop = stop(plan, course.rounds[-2], round)
    if round.stop and decision:
        round.choice, round.amendment = decision.choice, decision.words * (decision.choice == "amend")
        course.current = int(decision.words) if decision.choice == "use" else course.current


def _contest(course: Course, plan: RefinePlan, turn: Turn, decided: Mapping[int, Decision]) -> None:
    """A new version takes the place of the best only if more seats prefer it."""
    if turn.step == "draft":
        course.best = course.current
    elif turn.step in ("fuse", "edit"):
        round, before = course.rounds[-1], decided.get(turn.round - 1)
        revised = [
            at
            for at, each in enumerate(course.versions)
            if (each.step, each.seat, each.used) == ("revise", course.standing[0], True)
        ]
        rivals = [course.best, *revised * (turn.round == 1), course.current]
        round.rivals = sorted({course.versions[at].text: at for at in reversed(rivals)}.values())
        # What the owner asked for is not put to a vote.
        if len(round.rivals) == 1 or (before and before.choice == "amend"):
            _keep(course, round.rivals[-1])
            round.rivals = []
    elif isinstance(turn.answer, Comparison):
        round = course.rounds[-1]
        round.preferences[turn.seat] = int(turn.shown[turn.answer.best - 1]) if turn.answer.best else None
        if len(round.preferences) == len(plan.seats):
            _keep(course, max(round.rivals, key=Counter(round.preferences.values()).__getitem__))


def _keep(course: Course, version: int) -> None:
    round = course.rounds[-1]
    round.improved, round.best = version != course.best, version
    course.current = course.best = version


def _route(course: Course, plan: RefinePlan, decision: Decision | None) -> None:
    leaders = [route for route, votes in course.split.items() if votes == max(course.split.values())]
    if plan.route:
        course.route, course.routed_by = plan.route, "flag"
    elif decision:
        course.route, course.routed_by = next(route for route in ROUTES if route == decision.choice), "user"
    elif len(leaders) == 1:
        course.route, course.routed_by = leaders[0], "vote"


def _take(course: Course, turn: Turn) -> None:
    if turn.step == "edit":
        course.rounds[-1].editor = turn.seat
    match said := turn.answer:
        case Writing() | Addition() if changes_nothing(said):
            if turn.step == "revise":
                course.own[turn.seat] = course.current
        case Questions():
            course.questions = said.questions
        case Account():
            course.rounds[-1].changes, course.rounds[-1].questions = said.changes, said.questions
        case Exploration():
            course.assumptions, course.consequences = said.assumptions, said.consequences
        case Vote():
            course.votes.append(Ballot(turn.seat, said.route, said.excerpts, turn.counts))
        case Ranking():
            course.rounds[-1].rankings[turn.seat] = [turn.shown[number - 1] for number in said.order]
        case Review():
            course.rounds[-1].critiques[turn.seat] = list(said.critiques) or _unmended(course, turn)
            course.rounds[-1].drift |= {turn.seat: list(said.drift)} if said.drift else {}
        case Scores():
            course.rounds[-1].scores[turn.seat] = asdict(said)
        case Writing() if turn.step in ("revise", "rewrite"):
            base = course.own.get(turn.seat, course.current)
            course.own[turn.seat] = _write(course, turn, base, said.text, said.notes)
        case Writing():
            course.current = _write(course, turn, course.current, said.text, said.notes)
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
