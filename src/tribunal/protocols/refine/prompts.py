"""Fill the prompts of refine. Their words are in core/templates/refine/."""

import random
from collections.abc import Sequence

from tribunal import templating
from tribunal.ledger import packet
from tribunal.protocols.refine import prose
from tribunal.protocols.refine.course import Course
from tribunal.protocols.refine.types import RefinePlan
from tribunal.runs.events import Start
from tribunal.seats.seat import Seat


def render(step: str, seat: Seat, plan: RefinePlan, course: Course, rivals: Sequence[str] = ()) -> str:
    return templating.render(
        f"core/templates/refine/{step}.md",
        plan=plan,
        course=course,
        me=seat.name,
        schema=seat.takes_schema,
        rivals=rivals,
        sections=prose.sections(course.text) if step == "expand" else (),
        room=room(plan, course),
    )


def room(plan: RefinePlan, course: Course) -> int | None:
    """How many words may still be added."""
    return plan.length - prose.count(course.text) if plan.length else None


def shuffled(start: Start, round: int, reader: str, versions: Sequence[str]) -> tuple[str, ...]:
    """One shuffle a round, turned by one for each reader, so that no version is always shown first."""
    seats = [info.name for info in start.seats]
    order = random.Random(f"{start.id}/{round}").sample(versions, len(versions))
    turn = seats.index(reader) % len(versions)
    return (*order[turn:], *order[:turn])


def unsigned(start: Start, plan: RefinePlan, version: str) -> str:
    """Without the seats' names, except those that the user's own text has."""
    names = [name for info in start.seats for name in (info.name, info.family, info.model) if name]
    return packet.mask(version, [name for name in names if name.casefold() not in plan.original.casefold()])
