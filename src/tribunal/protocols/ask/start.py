"""`tribunal.ask`."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from msgspec.structs import asdict, replace

from tribunal import disk
from tribunal.archive import outcomes
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.store import Store
from tribunal.ledger.start import Frozen, dry_run, freeze_request
from tribunal.protocols.ask.state import AskState
from tribunal.protocols.ask.types import Turn
from tribunal.protocols.resume import Changes, reopen
from tribunal.protocols.start import Launch, Options, Place, go_on, with_options
from tribunal.records.result import DryRun, Result
from tribunal.records.terms import StoredThresholds
from tribunal.runs import archive, attempts
from tribunal.runs.caller import seat_infos
from tribunal.runs.request import NO_FILES, Request, from_question
from tribunal.runs.run import Run
from tribunal.seats import select
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat


@with_options
def ask(
    question: str,
    paths: Sequence[Place] = (),
    *,
    context: Sequence[Place] = (),
    continue_run: Place | None = None,
    max_claims: int = 4,
    **options: Unpack[Options],
) -> Result | DryRun:
    """Get a quick second opinion, as an AskResult. With `continue_run`, add a turn to that run."""
    # An ask approves nothing, so context that comes alone is what the question is about.
    if not paths and continue_run is None:
        paths, context = context, ()
    named = list(map(Path, paths))
    if continue_run is not None:
        if options["seats"] or options["out"] or options["project"]:
            raise BadInput(
                "--continue keeps the run's seats, folder and project. Leave out --seat, --out and --project."
            )
        return _next_turn(Launch(options), Path(continue_run), question, named, context, max_claims)
    launch = Launch(options)
    frozen = _frozen(from_question(question, named, False, (), launch.project), context, launch.project, max_claims)
    seats = select.choose(launch.settings, launch.seat_names)
    best = outcomes.best_record(frozen.request.root, question, seat_infos(seats))
    turn = Turn(frozen.plan, _stored(launch.settings), best=best)
    return launch.start(_dry_run(frozen, seats), frozen.request, turn, frozen.snapshot, seats)


def _next_turn(
    launch: Launch, named: Path, question: str, paths: list[Path], context: Sequence[Place], max_claims: int
) -> Result | DryRun:
    select.refuse_recursion()
    with Run.open(archive.find(named)) as run:
        if not run.journal.concluded:
            attempts.note(run.folder)
        if run.start.protocol != "ask":
            raise BadInput(f"{run.shown} is a run of {run.start.protocol}, and --continue works only on a run of ask.")
        state = AskState(run)
        if not (view := state.view()).is_done:
            cure = run.inbox(view.item) if view.held else f"tribunal resume {run.shown}"
            raise BadInput(f'the last turn of {run.shown} has no answer yet. Run "{cure}" first.')
        piped = [name for each in view.snapshots for name in each.kept_in_run]
        request = (
            from_question(question, paths, False, (), run.root, taken=piped) if paths else _as_before(question, state)
        )
        request = dataclasses.replace(request, taken=piped)
        frozen = _frozen(request, context, run.root, max_claims)
        caller = reopen(run, Changes(launch.config, timeout=launch.timeout), launch.caps, launch.progress, thaw=False)
        best = outcomes.best_record(run.root, question, run.seats)
        turn = state.following(Turn(frozen.plan, _stored(caller.settings), frozen.snapshot, best))
        preview = _dry_run(Frozen(frozen.request, turn.plan, frozen.snapshot), list(caller.seats.values()))
        if launch.is_dry_run:
            return preview
        for name in frozen.snapshot.kept_in_run:
            disk.write(run.folder / name, Store().get(frozen.snapshot.files[name].digest))
        run.enter("turn", turn)
        return go_on(caller)


def _stored(settings: Config) -> StoredThresholds:
    return StoredThresholds(**asdict(settings.thresholds))


def _as_before(question: str, state: AskState) -> Request:
    """The last turn's files as they are now, or where they are not the project's, as they were."""
    run, plan, snapshot = state.run, state.turns[-1].plan, state.view().snapshot
    outside = {name: snapshot.files[name] for name in snapshot.outside}
    freeze.thaw(Snapshot(artifacts=outside, outside=snapshot.outside), run.root, run.folder)
    names = (*plan.brief.artifacts, *plan.also_read)
    own = [run.root / name for name in names if not any(f"{each}/".startswith(f"{name}/") for each in outside)]
    again = {name: Path(Store().path(file.digest)) for name, file in outside.items()}
    # Anyone may have made the run, so its word does not send a file that git ignores.
    return from_question(
        question, own, False, (), run.root, by_user=archive.remembered(run.start.id).is_own, again=again
    )


def _frozen(request: Request, context: Sequence[Place], project: Path | None, max_claims: int) -> Frozen:
    frozen = freeze_request(request.with_context(context, project))
    brief = replace(frozen.plan.brief, max_claims=max_claims)
    return Frozen(
        frozen.request, replace(frozen.plan, brief=brief, terms=replace(frozen.plan.terms, quick=True)), frozen.snapshot
    )


def _dry_run(frozen: Frozen, seats: list[Seat]) -> DryRun:
    return replace(
        dry_run(frozen, seats),
        protocol="ask",
        max_calls=4 * len(seats),
        notices=[NO_FILES] * (not frozen.snapshot.files),
    )
