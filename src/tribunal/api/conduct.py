"""Start a run of any protocol, or go on with one, and see it as far as it will go."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tribunal import disk, loop, protocols
from tribunal.errors import BadInput, Incomplete, Waiting
from tribunal.evidence import freeze
from tribunal.evidence.snapshot import Snapshot
from tribunal.hearing.convene import Matter
from tribunal.protocols.panel.checks import ASKED, DECLINED
from tribunal.records.entries import Excusal
from tribunal.records.result import Result
from tribunal.reports.view import REPORT
from tribunal.runs import archive, attempts
from tribunal.runs.clerk import Caps, Clerk, cards
from tribunal.runs.progress import Progress
from tribunal.runs.run import Run
from tribunal.seats import bench
from tribunal.seats import config as configs
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox

Place = str | PathLike[str]


def start(
    protocol: str,
    matter: Matter,
    plan: object,
    snapshot: Snapshot,
    *,
    out: Place | None,
    seats: list[Seat],
    settings: Config,
    memo: archive.Memo,
    caps: Caps,
    progress: Progress,
    sandbox: "Sandbox | None" = None,
) -> Result:
    for seat in seats:
        seat.prepare(progress.say)
    with (
        _before_any_call(),
        Run.create(
            protocol,
            title=matter.brief.title,
            brief=matter.source,
            seats=cards(seats),
            snapshot=snapshot,
            plan=plan,
            root=matter.root,
            out=path(out),
            memo=memo,
        ) as run,
    ):
        return proceed(Clerk(run, dict(zip(run.names, seats, strict=True)), caps, progress, settings, sandbox))


def resume(
    run: Place | None = None,
    *,
    config: Place | None = None,
    without: Sequence[str] = (),
    checks: str | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Result:
    """Go on with a run, by default the latest. No finished call is made again."""
    progress, caps = progress or Progress(), Caps(max_calls, max_cost)
    bench.refuse_recursion()
    with _before_any_call(), Run.open(attempts.latest() if run is None else archive.find(Path(run))) as opened:
        if opened.journal.concluded:
            progress.say(f"{opened.shown} is already finished, so nothing was resumed. This is its stored result.")
            return proceed(Clerk(opened, {}, caps, progress))
        return proceed(reconvene(opened, config, without, checks, caps, progress))


def reconvene(
    run: Run,
    config: Place | None,
    without: Sequence[str],
    checks: str | None,
    caps: Caps,
    progress: Progress,
    thaw: bool = True,
) -> Clerk:
    """The run's seats again, from the user's config and never from the run."""
    before = {excusal.seat for excusal in run.entries("without", Excusal)}
    excused = before | {_seat_id(run, name) for name in without}
    if excused and run.start.protocol != "panel":
        raise BadInput(f"--without is for a panel. In {run.start.protocol}, every seat has its part to play.")
    if excused and len(run.names) - len(excused) < 2:
        raise BadInput("without that seat, fewer than two families would remain. Mend the seat, or start a new run.")
    memo = archive.remembered(run.start.id)
    memo = archive.Memo(str(Path(config).resolve()) if config else memo.config, checks or memo.checks)
    settings = configs.load(path(memo.config))
    seats = _seats_again(run, settings, excused)
    confined = consented(memo.checks, settings) if run.start.protocol == "panel" else None
    if memo.checks == "off" and run.recall(ASKED, bool):
        run.step(DECLINED, bool, lambda: True)
    archive.remember(run.start.id, memo)
    if thaw:
        freeze.thaw(protocols.view(run).snapshot, run.root, run.folder)
    for seat in seats.values():
        seat.prepare(progress.say)
    for id in sorted(excused - before):
        run.enter("without", Excusal(id))
    return Clerk(run, seats, caps, progress, settings, confined)


def proceed(clerk: Clerk) -> Result:
    run, method = clerk.run, protocols.of(clerk.run)
    clerk.progress.opened(run)
    if not run.journal.concluded:
        attempts.note(run.folder)
    try:
        with clerk:
            loop.run(method.proceed(clerk))
    except (Incomplete, Waiting) as stop:
        view = method.view(run)
        # The journal has the halt, and `show` makes the page afresh.
        with suppress(OSError):
            disk.write(run.folder / REPORT, view.unfinished_page())
        return replace(view.result(), message=str(stop))
    except OSError as error:
        return replace(method.view(run).result(), state="incomplete", mode=None, message=run.advice(error))
    return method.view(run).result()


def consented(checks: str | None, settings: Config) -> "Sandbox | None":
    if checks not in (None, "off", "sandbox"):
        raise BadInput(f'checks is "{checks}". It must be off or sandbox.')
    if (checks or settings.checks) == "off":
        return None
    from tribunal.checks import sandbox

    return sandbox.working(settings)


def memo(config: Place | None, checks: str | None = None) -> archive.Memo:
    return archive.Memo(str(Path(config).resolve()) if config else None, checks)


def path(place: Place | None) -> Path | None:
    return None if place is None else Path(place)


@contextmanager
def _before_any_call() -> Iterator[None]:
    """Later faults of the disk are caught by `proceed`, and leave the run incomplete."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{disk.fault(error)}. Mend that, then run the command again.") from None


def _seats_again(run: Run, settings: Config, excused: set[str]) -> dict[str, Seat]:
    seats = {}
    for card in (card for card in run.start.seats if card.id not in excused):
        if card.name not in settings.seats and card.kind in ("command", "endpoint", "local", "manual"):
            raise BadInput(
                f"this run's seat {card.name} is not in your config. Give the config that has it with --config."
            )
        seats[card.id] = seat = bench.build(card.name, settings)
        if seat.family != card.family:
            raise BadInput(
                f"seat {card.name} was of the family {card.family} and is now {seat.family}. No other family fills in."
            )
        seat.check()
    return seats


def _seat_id(run: Run, name: str) -> str:
    ids = {id: id for id in run.names} | {name: id for id, name in run.names.items()}
    if name not in ids:
        raise BadInput(f'this run has no seat "{name}". Its seats are {", ".join(run.names.values())}.')
    return ids[name]
