"""`tribunal.ask`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from tribunal.api import conduct
from tribunal.api.conduct import Place, path
from tribunal.archive import outcomes
from tribunal.errors import BadInput
from tribunal.hearing import convene
from tribunal.hearing.convene import Frozen
from tribunal.protocols.ask import conversation, method
from tribunal.protocols.ask.conversation import Turn
from tribunal.records.divergence import StoredThresholds
from tribunal.records.result import DryRun, Result
from tribunal.runs import archive, attempts
from tribunal.runs.clerk import Caps, cards
from tribunal.runs.progress import Progress
from tribunal.runs.run import Run
from tribunal.seats import bench
from tribunal.seats import config as configs
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat


def ask(
    question: str,
    paths: Sequence[Place] = (),
    *,
    continue_run: Place | None = None,
    max_claims: int = 4,
    seats: Sequence[str] = (),
    config: Place | None = None,
    project: Place | None = None,
    out: Place | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> Result | DryRun:
    """Get a quick second opinion, as an AskResult. With `continue_run`, add a turn to that run."""
    progress, caps = progress or Progress(), Caps(max_calls, max_cost)
    if continue_run is None:
        frozen, settings = (
            _frozen(question, list(map(Path, paths)), path(project), max_claims),
            configs.load(path(config)),
        )
        sitting = bench.choose(settings, seats)
        rehearsal = _rehearse(frozen, sitting)
        if dry_run:
            return rehearsal
        best = outcomes.best_record(frozen.matter.root, question, cards(sitting))
        return conduct.start(
            "ask",
            frozen.matter,
            Turn(frozen.plan, _stored(settings), best=best),
            frozen.snapshot,
            out=out,
            seats=sitting,
            settings=settings,
            memo=conduct.memo(config),
            caps=caps,
            progress=progress,
        )

    if seats or out or project:
        raise BadInput("--continue keeps the run's seats, folder and project. Leave out --seat, --out and --project.")
    bench.refuse_recursion()
    with Run.open(archive.find(Path(continue_run))) as run:
        if not run.journal.concluded:
            attempts.note(run.folder)
        if run.start.protocol != "ask":
            raise BadInput(f"{run.shown} is a run of {run.start.protocol}, and --continue is for one of ask.")
        if not (view := method.view(run)).is_done:
            cure = f"tribunal inbox {view.item}" if view.held else f"tribunal resume {run.shown}"
            raise BadInput(f'the last turn of {run.shown} has no answer yet. Run "{cure}" first.')
        # Without paths, it is the same sources as they are now.
        again = [run.root / name for name in conversation.turns(run)[-1].plan.brief.artifacts]
        frozen = _frozen(question, list(map(Path, paths)) or again, run.root, max_claims)
        clerk = conduct.reconvene(run, config, (), None, caps, progress, thaw=False)
        best = outcomes.best_record(run.root, question, run.start.seats)
        turn = conversation.following(run, Turn(frozen.plan, _stored(clerk.settings), frozen.snapshot, best))
        rehearsal = _rehearse(Frozen(frozen.matter, turn.plan, frozen.snapshot), list(clerk.seats.values()))
        if dry_run:
            return rehearsal
        run.enter("turn", turn)
        return conduct.proceed(clerk)


def _stored(settings: Config) -> StoredThresholds:
    return StoredThresholds(**asdict(settings.thresholds))


def _frozen(question: str, paths: list[Path], project: Path | None, max_claims: int) -> Frozen:
    frozen = convene.seal(convene.from_question(question, paths, False, (), project))
    brief = replace(frozen.plan.brief, max_claims=max_claims)
    return Frozen(
        frozen.matter, replace(frozen.plan, brief=brief, terms=replace(frozen.plan.terms, quick=True)), frozen.snapshot
    )


def _rehearse(frozen: Frozen, seats: list[Seat]) -> DryRun:
    return replace(convene.rehearse(frozen, seats), protocol="ask", max_calls=4 * len(seats))
