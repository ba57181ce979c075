"""Start a run of any protocol, or go on with one, and see it as far as it will go."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, wraps
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, TypeVar, cast

from msgspec.structs import replace

from tribunal import disk, loop, protocols
from tribunal.errors import BadInput, Incomplete, Waiting
from tribunal.evidence import freeze
from tribunal.evidence.snapshot import Snapshot
from tribunal.ledger.entries import DroppedSeat
from tribunal.records.result import DryRun, Result
from tribunal.runs import archive, attempts
from tribunal.runs.caller import Caller, Caps, seat_infos
from tribunal.runs.events import ASKED, DECLINED
from tribunal.runs.progress import Progress
from tribunal.runs.request import Request
from tribunal.runs.run import Run
from tribunal.runs.view import REPORT
from tribunal.seats import config as configs
from tribunal.seats import select
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox


Place = str | PathLike[str]
Function = TypeVar("Function", bound=Callable[..., object])


class Options(TypedDict, total=False):
    """What the function of every protocol takes. The command's flags for them are in `cli/options.py`."""

    seats: Sequence[str]
    config: Place | None
    project: Place | None
    out: Place | None
    max_calls: int | None
    max_cost: float | None
    dry_run: bool
    progress: Progress | None


def with_options(function: Function) -> Function:
    """Spell the options out in the function's signature, fill in those not given, and refuse any other keyword."""
    signature, defaults = inspect.signature(function), {"seats": (), "dry_run": False}
    *own, _ = signature.parameters.values()
    shared = (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=defaults.get(name), annotation=kind)
        for name, kind in Options.__annotations__.items()
    )
    signature = signature.replace(parameters=[*own, *shared])

    @wraps(function)
    def public(*args: object, **keywords: object) -> object:
        given = signature.bind(*args, **keywords)
        given.apply_defaults()
        return function(*given.args, **given.kwargs)

    vars(public)["__signature__"] = signature
    return cast(Function, public)


class Launch:
    """The part of starting a run that is the same for every protocol."""

    def __init__(self, options: Options, checks: str | None = None) -> None:
        self.seat_names, self.is_dry_run = options["seats"], options["dry_run"]
        self.config, self.project, self.out = path(options["config"]), path(options["project"]), path(options["out"])
        self.caps, self.checks = Caps(options["max_calls"], options["max_cost"]), checks
        self.progress = options["progress"] or Progress()
        if self.out:
            archive.refuse_occupied(self.out)

    @cached_property
    def settings(self) -> Config:
        return configs.load(self.config)

    def start(
        self,
        preview: DryRun,
        request: Request,
        plan: object,
        snapshot: Snapshot,
        seats: list[Seat],
        sandbox: "Sandbox | None" = None,
        home: Path | None = None,
        prepare: Callable[[Run], None] = lambda _: None,
    ) -> Result | DryRun:
        """Make the run that `preview` describes and take it as far as it goes, unless this is a dry run.

        `home` is where its folder is made, if not in the project. `prepare` is given the run before any call.
        """
        if self.is_dry_run:
            return preview
        for seat in seats:
            seat.prepare(self.progress.say)
        with (
            _before_any_call(),
            Run.create(
                preview.protocol,
                title=request.brief.title,
                brief=request.source,
                seats=seat_infos(seats),
                snapshot=snapshot,
                plan=plan,
                root=request.root,
                out=self.out,
                memo=archive.Memo(str(self.config.resolve()) if self.config else None, self.checks),
                home=home,
                on_folder=attempts.note,
            ) as run,
        ):
            prepare(run)
            by_id = dict(zip(run.names, seats, strict=True))
            return go_on(Caller(run, by_id, self.caps, self.progress, self.settings, sandbox))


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
    select.refuse_recursion()
    with _before_any_call(), Run.open(attempts.latest() if run is None else archive.find(Path(run))) as opened:
        if opened.journal.concluded:
            progress.say(f"{opened.shown} is already finished, so nothing was resumed. This is its stored result.")
            return go_on(Caller(opened, {}, caps, progress))
        return go_on(reopen(opened, config, without, checks, caps, progress))


def reopen(
    run: Run,
    config: Place | None,
    without: Sequence[str],
    checks: str | None,
    caps: Caps,
    progress: Progress,
    thaw: bool = True,
) -> Caller:
    """The run's seats again, from the user's config and never from the run."""
    state = protocols.state(run)
    before = {each.seat for each in run.entries("without", DroppedSeat)}
    dropped = before | {_seat_id(run, name) for name in without}
    if dropped and not state.can_drop_seats:
        raise BadInput(
            f"--without works only on a panel. In {run.start.protocol}, every seat has a role that the run needs."
        )
    if dropped and len(run.names) - len(dropped) < 2:
        raise BadInput("without that seat, fewer than two families would remain. Fix the seat, or start a new run.")
    memo = archive.remembered(run.start.id)
    memo = archive.Memo(str(Path(config).resolve()) if config else memo.config, checks or memo.checks)
    settings = configs.load(path(memo.config))
    seats = _seats_again(run, settings, dropped)
    confined = consented(memo.checks, settings) if state.runs_checks else None
    if memo.checks == "off" and run.recall(ASKED, bool):
        run.step(DECLINED, bool, lambda: True)
    archive.remember(run.start.id, memo)
    if thaw:
        freeze.thaw(state.view().snapshot, run.root, run.folder)
    for seat in seats.values():
        seat.prepare(progress.say)
    for id in sorted(dropped - before):
        run.enter("without", DroppedSeat(id))
    return Caller(run, seats, caps, progress, settings, confined)


def go_on(caller: Caller) -> Result:
    run = caller.run
    caller.progress.opened(run)
    if not run.journal.concluded:
        attempts.note(run.folder)
    try:
        with caller:
            loop.run(protocols.proceed(caller))
    except (Incomplete, Waiting) as stop:
        view = protocols.view(run)
        # The journal has the halt, and `show` makes the page afresh.
        with suppress(OSError):
            disk.write(run.folder / REPORT, view.unfinished_page())
        return replace(view.result(), message=str(stop))
    except OSError as error:
        return replace(protocols.view(run).result(), state="incomplete", mode=None, message=run.advice(error))
    return protocols.view(run).result()


def consented(checks: str | None, settings: Config) -> "Sandbox | None":
    if checks not in (None, "off", "sandbox"):
        raise BadInput(f'checks is "{checks}". It must be off or sandbox.')
    if (checks or settings.checks) == "off":
        return None
    from tribunal.checks import sandbox

    return sandbox.working(settings)


def path(place: Place | None) -> Path | None:
    return None if place is None else Path(place)


@contextmanager
def _before_any_call() -> Iterator[None]:
    """Later faults of the disk are caught by `go_on`, and leave the run incomplete."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{disk.fault(error)}. Fix that, then run the command again.") from None


def _seats_again(run: Run, settings: Config, dropped: set[str]) -> dict[str, Seat]:
    seats = {}
    for info in (info for info in run.start.seats if info.id not in dropped):
        if info.name not in settings.seats and info.kind in ("command", "endpoint", "local", "manual"):
            raise BadInput(
                f"this run's seat {info.name} is not in your config. Give the config that has it with --config."
            )
        seats[info.id] = seat = select.build(info.name, settings)
        if seat.family != info.family:
            raise BadInput(
                f"seat {info.name} was of the family {info.family} and is now {seat.family}. "
                "Restore that seat in your config, or start a new run."
            )
        seat.check()
    return seats


def _seat_id(run: Run, name: str) -> str:
    ids = {id: id for id in run.names} | {name: id for id, name in run.names.items()}
    if name not in ids:
        raise BadInput(f'this run has no seat "{name}". Its seats are {", ".join(run.names.values())}.')
    return ids[name]
