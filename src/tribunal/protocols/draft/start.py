"""`tribunal.draft`: check the input, assign the roles, and start the run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack, cast

from tribunal import extras
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.snapshot import Snapshot
from tribunal.protocols.draft.replies import prompt
from tribunal.protocols.draft.report import DraftResult
from tribunal.protocols.draft.types import EXCERPT_SIZE, EXCERPTS, LEADS, ROOM, WORDS, DraftPlan, Roles
from tribunal.protocols.draft.verifier import batch_size
from tribunal.protocols.start import Launch, Options, Place, with_options
from tribunal.records.result import DryRun
from tribunal.runs.request import from_question, preview, require_room
from tribunal.runs.run import seat_ids
from tribunal.seats import embedding, select, websearch
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat


@with_options
def draft(
    topic: str,
    sources: Sequence[Place] = (),
    *,
    web: bool = False,
    words: int = WORDS,
    excerpts: int = EXCERPTS,
    excerpt_size: int = EXCERPT_SIZE,
    cycles: int = len(LEADS),
    sentinel: str | None = None,
    **options: Unpack[Options],
) -> DraftResult | DryRun:
    """Write a document on the topic in which every sentence is tied to a source.

    Raises BadInput before any call. After that it returns, and `state` says whether the run is done.
    """
    for flag, value, least, most in (
        ("--words", words, 20, 20_000),
        ("--excerpts", excerpts, 1, 500),
        ("--excerpt-size", excerpt_size, 100, 5_000),
        ("--cycles", cycles, 1, len(LEADS)),
    ):
        if not least <= value <= most:
            raise BadInput(f"{flag} is {value}. It must be from {least} to {most:,}.")
    if not sources and not web:
        raise BadInput("a draft needs something to be written from. Give --sources, or --web.")
    extras.require("draft", "tribunal draft")
    launch = Launch(options)
    request = from_question(topic, list(map(Path, sources)), False, (), launch.project)
    seats, roles = assign_roles(launch.settings, launch.seat_names, sentinel)
    if web:
        websearch.check(launch.settings.search)
    snapshot = freeze.freeze_documents(request.root, request.brief.artifacts, library=True, places=request.places)
    room = _room(seats, words) if (excerpts, excerpt_size) == (EXCERPTS, EXCERPT_SIZE) else 0
    plan = DraftPlan(request.brief.questions[0], roles, words, excerpts, excerpt_size, cycles, web, room)
    shown = _dry_run(plan, snapshot, seats)
    if not launch.is_dry_run:
        embedding.prepare(launch.settings.embeddings, launch.progress.say)
    return cast(DraftResult | DryRun, launch.start(shown, request, plan, snapshot, seats))


def assign_roles(config: Config, names: Sequence[str], sentinel: str | None) -> tuple[list[Seat], Roles]:
    """A sentinel that is named has no other role, unless it is named as a seat too: it may be a guard model."""
    if len(names) > 3:
        raise BadInput("name up to three seats: the drafter, the verifier and the red team.")
    others = [name for name in config.seats if name != sentinel]
    seats = select.choose(config, names or (others[:3] if len(others) > 1 else ()))
    ids = seat_ids(4)
    last = ids[len(seats) - 1]
    if sentinel and sentinel not in [seat.name for seat in seats]:
        seats.append(select.build(sentinel, config))
        seats[-1].check()
    named = {seat.name: id for id, seat in zip(ids, seats, strict=False)}
    return seats, Roles(ids[0], ids[1], last, named[sentinel] if sentinel else last)


def _room(seats: list[Seat], words: int) -> int:
    """A small model is no better for more to read."""
    rooms = () if any(seat.small for seat in seats) else (ROOM, ROOM // 2)
    fitting = (room for room in rooms if all(seat.fits(" " * (2 * room + 16 * words)) for seat in seats))
    return next(fitting, EXCERPTS * EXCERPT_SIZE)


def _dry_run(plan: DraftPlan, snapshot: Snapshot, seats: list[Seat]) -> DryRun:
    sizes = sum(file.size for file in (snapshot.files | snapshot.texts).values())
    dossier = min(max(plan.room, plan.excerpts * plan.excerpt_size), float("inf") if plan.web else sizes)
    planned, roles = [], plan.roles
    for id, seat in zip(seat_ids(len(seats)), seats, strict=True):
        longest = plan.topic + " " * int(dossier + 8 * plan.words)
        require_room(seat, longest, "the excerpts and the draft", "lower --excerpts or --words")
        # What is yet to be written is left empty.
        steps = {roles.sentinel: "sentinel", roles.red_team: "attack", roles.searcher: "doubts", roles.drafter: "map"}
        empty = dict.fromkeys(("dossier", "draft", "text", "made", "can_search"), "")
        first = prompt(steps[id], plan=plan, lead=LEADS[0], words=plan.words, **empty)
        planned.append((seat, seat.wrap_prompt(first(seat))))
    # A sentence has some 15 words and two propositions.
    splits, grades = (-(-plan.words // (each * batch_size(seats[1].kind))) for each in (15, 7))
    verifying, searches = splits + 2 * grades, plan.web or sizes > plan.room
    most = 7 + 2 * plan.cycles + (1 + plan.cycles) * (1 + 2 * verifying) + verifying + grades
    return preview("draft", planned, snapshot.artifacts, 8 + searches, most)
