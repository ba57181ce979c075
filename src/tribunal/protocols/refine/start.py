"""`tribunal.refine`: read the text, check that the seats can take it, and start the run."""

import os
from pathlib import Path
from typing import Unpack, cast

from tribunal import limits, text
from tribunal.errors import BadInput
from tribunal.evidence import given, named
from tribunal.evidence.snapshot import Snapshot
from tribunal.protocols.refine import prompts, prose
from tribunal.protocols.refine.report import RefineResult
from tribunal.protocols.refine.rules import fold
from tribunal.protocols.refine.types import ROUTES, RefinePlan, Route
from tribunal.protocols.start import Launch, Options, Place, with_options
from tribunal.records.result import DryRun
from tribunal.runs.request import from_question, preview, require_room
from tribunal.seats import select
from tribunal.seats.seat import ANSWER_TOKENS, BYTES_PER_TOKEN, Seat


@with_options
def refine(
    file: Place | None = None,
    *,
    idea: str | None = None,
    route: Route | None = None,
    length: int | None = None,
    accept: bool = False,
    goal: str | None = None,
    audience: str | None = None,
    questions: bool = False,
    **options: Unpack[Options],
) -> RefineResult | DryRun:
    """Have several seats improve the text in `file`, or write one from an `idea`. The file is only read.

    Raises BadInput before any call. After that it returns, and `state` says whether the run is done.
    """
    if (file is None) == (idea is None):
        raise BadInput("give a FILE to refine or an --idea, and not both.")
    if route is not None and route not in ROUTES:
        raise BadInput(f'--route is "{route}". It must be one of {", ".join(ROUTES)}.')
    if questions and idea is None:
        raise BadInput("--questions goes with --idea. For a file, say what matters with --goal and --audience.")
    name = None if file is None else "stdin" if Path(file) == named.STDIN else text.line(Path(file).name)
    original = _idea(idea or "") if file is None else given.read(Path(file), "file", "refine").rstrip()
    if length is not None and length < (words := prose.count(original)):
        raise BadInput(f"--length {length} is a limit on growth, and the text already has {text.count(words, 'word')}.")
    launch = Launch(options)
    request = from_question(f"Refine {name}" if name else original, [], False, (), launch.project)
    seats = select.choose(launch.settings, launch.seat_names)
    names, aim = tuple(seat.name for seat in seats), (text.line(goal or ""), text.line(audience or ""))
    plan = RefinePlan(original, name, names, route, length, accept, *aim, asks=questions, compares=True)
    return cast(RefineResult | DryRun, launch.start(_dry_run(plan, seats), request, plan, Snapshot(), seats))


def _idea(typed: str) -> str:
    idea = text.printable(os.fsencode(typed).decode("utf-8-sig", "replace")).strip()
    if not any(map(str.isalnum, idea)) or len(idea.encode()) > limits.TEXT_BYTES:
        raise BadInput("the idea is empty, or over the limit of 2 MiB.")
    return idea


def _dry_run(plan: RefinePlan, seats: list[Seat]) -> DryRun:
    """Each seat's first prompt. Refuses a text that a seat could not rank, or could not write out, whole."""
    course, first = fold(plan, [], []), []
    for seat in seats:
        most = max(3, len(seats))
        comparing = seat.wrap_prompt(prompts.render("compare", seat, plan, course, rivals=[plan.original] * most))
        require_room(seat, comparing, f"{most + 1} versions of the text", "refine it in parts")
        if seat.small and len(plan.original.encode()) > ANSWER_TOKENS * BYTES_PER_TOKEN:
            raise BadInput(
                f"the text is too long for seat {seat.name}, which writes at most {ANSWER_TOKENS:,} tokens. "
                "Refine it in parts, or choose another seat."
            )
        step = ("ask" if plan.asks else "explore") if not plan.file and seat is seats[0] else "revise"
        first.append((seat, seat.wrap_prompt(prompts.render(step, seat, plan, course))))
    fewest, greatest = zip(*(plan.calls(route) for route in ROUTES if plan.route in (None, route)), strict=True)
    return preview("refine", first, [plan.file] if plan.file else [], min(fewest), max(greatest))
