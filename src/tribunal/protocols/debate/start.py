"""`tribunal.debate`: check the input, give each role a seat, and start the run."""

import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Unpack, cast

from msgspec.structs import replace

from tribunal import limits, text
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.tree import Tree
from tribunal.protocols.debate.prompts import Prompts
from tribunal.protocols.debate.report import DebateResult
from tribunal.protocols.debate.types import (
    ADVOCATE,
    OPPOSITION,
    DebatePlan,
    Defence,
    Dimension,
    Diversity,
    Framing,
    Said,
    Settings,
    Turn,
)
from tribunal.protocols.start import Launch, Options, Place, with_options
from tribunal.records.result import DryRun
from tribunal.runs.request import from_question, preview, require_room
from tribunal.runs.run import seat_ids
from tribunal.seats import select
from tribunal.seats.config import Config, default_path
from tribunal.seats.seat import Seat

PRESETS = {
    "triage": Settings(2, 3, "concise", False, None),
    "standard": Settings(4, 5, "concise", False, None),
    "board": Settings(7, 10, "verbose", True, "high"),
}
ROLES = ("advocate", "opposition", "evaluator", "director")


@with_options
def debate(
    proposition: str,
    documents: Sequence[Place] = (),
    *,
    prefer: str | None = None,
    preset: str = "standard",
    dimensions: int | None = None,
    turns: int | None = None,
    detail: str | None = None,
    web_search: bool | None = None,
    diversity: str | None = None,
    **options: Unpack[Options],
) -> DebateResult | DryRun:
    """Debate a proposition. `seats` are the Advocate, the Opposition, the Evaluator and, if a fourth, the Director.

    Raises BadInput before any call. After that it returns, and `state` says whether the run is done.
    """
    chosen = _settings(preset, dimensions, turns, detail, web_search, diversity)
    if not proposition.strip():
        raise BadInput("the proposition is empty.")
    leaning = text.line(os.fsencode(prefer or "").decode(errors="replace"))
    if len(leaning.encode()) > limits.TEXT_BYTES:
        raise BadInput("--prefer is over the limit of 2 MiB.")
    launch = Launch(options)
    request = from_question(proposition, list(map(Path, documents)), False, (), launch.project)
    seats, reached = assign_roles(launch.settings, launch.seat_names, chosen.diversity)
    snapshot = freeze.freeze_documents(request.root, request.brief.artifacts, places=request.places)
    debaters = zip((ADVOCATE, OPPOSITION), seats, strict=False)
    searching = tuple(id for id, seat in debaters if chosen.web_search and seat.can_search)
    plan = DebatePlan(request.brief.questions[0], leaning, chosen, reached, seat_ids(len(seats))[-1], searching)
    shown = _dry_run(plan, snapshot, seats)
    if not launch.is_dry_run:
        size = f"{text.count(chosen.dimensions, 'dimension')} of {chosen.turns} turns"
        launch.progress.say(f"{size}: {chosen.calls} calls, not counting retries.")
        if chosen.web_search and not searching:
            launch.progress.say("Web search is on, but neither debater has a search tool.")
    return cast(DebateResult | DryRun, launch.start(shown, request, plan, snapshot, seats))


def _settings(
    preset: str,
    dimensions: int | None,
    turns: int | None,
    detail: str | None,
    web_search: bool | None,
    diversity: str | None,
) -> Settings:
    """The preset, with whatever the user gave in its place."""
    words = ("preset", preset, PRESETS), ("detail", detail, ("concise", "verbose"))
    for name, word, allowed in (*words, ("diversity", diversity, ("high", "low"))):
        if word is not None and word not in allowed:
            raise BadInput(f'{name} is "{word}". It must be one of {", ".join(allowed)}.')
    for name, number, least, most in ("dimensions", dimensions, 1, 7), ("turns", turns, 2, 10):
        if number is not None and not least <= number <= most:
            raise BadInput(f"{name} is {number}. It must be from {least} to {most}.")
    base = PRESETS[preset]
    return Settings(
        dimensions or base.dimensions,
        turns or base.turns,
        detail or base.detail,
        base.web_search if web_search is None else web_search,
        diversity or base.diversity,
    )


def assign_roles(config: Config, names: Sequence[str], wanted: str | None) -> tuple[list[Seat], Diversity]:
    """The seats in the order of ROLES. With three, the Evaluator directs."""
    select.refuse_recursion()
    if len(names) > len(ROLES):
        raise BadInput("a debate has four seats at most: Advocate, Opposition, Evaluator and Director, in that order.")
    seats = select.build_all(names, config) or _unnamed(config)
    if len(seats) == 2:
        seats = select.with_another_model(seats, config)
    if seats and config.one_family:
        seats = select.repeated(seats, 3, config)
    if len(seats) < 3:
        found = f"there {'are' if seats[1:] else 'is'} only {' and '.join(s.name for s in seats)}" if seats else ""
        cli = next((seat.config.adapter for seat in seats if seat.config.adapter), "claude-code")
        raise BadInput(
            f"a debate needs two debaters and a third model as Evaluator, and {found or 'there is none'}. "
            f"List three seats in {config.path or default_path()}, with a line under seats: such as "
            f"`evaluator: {{adapter: {cli}, model: ANOTHER_MODEL}}`. Seats of one family must each name a model. "
            + ("To seat one model more than once, add --one-family." if seats else f"{select.SET_UP}.")
        )
    for (first, one), (second, other) in combinations(zip(ROLES, seats, strict=False), 2):
        if first != "evaluator" and not (config.one_family or _differ(one, other)):
            raise BadInput(
                f"the {first.title()} ({one.name}) and the {second.title()} ({other.name}) may be the same model. "
                "Choose another seat, give each its own `model:` in the config, or add --one-family."
            )
    families = list(dict.fromkeys(seat.family for seat in seats[:3]))
    if wanted == "high" and len(families) < 3:
        raise BadInput(
            f"high diversity needs three families, and these seats have only {' and '.join(families)}. "
            "Add a seat of another family, or give --diversity low."
        )
    for seat in seats:
        seat.check()
    return seats, "high" if len(families) == 3 else "low"


def _dry_run(plan: DebatePlan, snapshot: Snapshot, seats: list[Seat]) -> DryRun:
    """Each seat's first prompt, with a gap for what has yet to be said. Refuses documents that do not fit."""
    prompts, gap = Prompts(plan, Tree(snapshot)), "…"
    framing = Framing(gap, (Dimension(gap, gap),))
    fresh = framing.exchanges()[0]
    begun = replace(fresh, turns=(Turn(Defence(Said(gap))),))
    first = [
        prompts.defence(framing, fresh, seats[0]),
        prompts.challenge(framing, begun, seats[1]),
        *([prompts.score(framing, begun, seats[2])] if seats[3:] else []),
        prompts.frame(seats[-1]),
    ]
    wrapped = [(seat, seat.wrap_prompt(prompt)) for seat, prompt in zip(seats, first, strict=True)]
    for seat, prompt in wrapped:
        require_room(seat, prompt, "the proposition and documents", "name fewer documents")
    return preview("debate", wrapped, snapshot.artifacts, plan.settings.calls, plan.settings.calls)


def _unnamed(config: Config) -> list[Seat]:
    """A seat named for a role has it. The other roles go in order, to a new family where there is one."""
    named = {role: select.build(role, config) for role in ROLES if role in config.seats}
    free: list[Seat] = [select.build(name, config) for name in config.seats if name not in ROLES]
    if not free and len(named.keys() - {"director"}) < 3:
        free = list(select.installed(config))
    for role in ROLES[:3]:
        if role not in named and free:
            taken = [seat for each, seat in named.items() if each != "director"]
            named[role] = min(
                free,
                key=lambda seat: (
                    any(seat.family == other.family for other in taken),
                    not all(_differ(seat, other) for other in taken),
                ),
            )
            free.remove(named[role])
    seats = [named[role] for role in ROLES[:3] if role in named]
    if len(seats) == 2 and "evaluator" in named:
        return seats[:1]
    if len(seats) == 2:
        seats = select.with_another_model(seats, config)
    return [*seats, named["director"]] if len(seats) == 3 and "director" in named else seats


def _differ(one: Seat, other: Seat) -> bool:
    """Within a family, a seat that names no model may be served any."""
    if one.model and other.model:
        return one.model.lower() != other.model.lower()
    return one.family != other.family
