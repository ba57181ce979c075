"""Start a run of any protocol, and see it as far as it will go."""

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
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.result import DryRun, Result
from tribunal.runs import archive, attempts
from tribunal.runs.caller import Caller, Caps, seat_infos
from tribunal.runs.progress import Progress
from tribunal.runs.request import Request
from tribunal.runs.run import Run
from tribunal.runs.seating import Seating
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
    one_family: bool
    timeout: float | None
    config: Place | None
    project: Place | None
    out: Place | None
    max_calls: int | None
    max_cost: float | None
    dry_run: bool
    progress: Progress | None


def with_options(function: Function) -> Function:
    """Spell the options out in the function's signature, fill in those not given, and refuse any other keyword."""
    signature, defaults = inspect.signature(function), {"seats": (), "one_family": False, "dry_run": False}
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
        self.one_family, self.timeout = options["one_family"], options["timeout"]
        self.progress = options["progress"] or Progress()
        if self.out:
            archive.refuse_occupied(self.out)

    @cached_property
    def settings(self) -> Config:
        return with_flags(configs.load(self.config), self.one_family, self.timeout)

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
            return replace(preview, notices=[*Seating(seat_infos(seats), (), ()).notices(), *preview.notices])
        for seat in seats:
            seat.prepare(self.progress.say)
        config = str(self.config.resolve()) if self.config else None
        paid_by_key = tuple(seat.name for seat in seats if select.spends_a_key(seat.name, self.settings))
        with (
            before_any_call(),
            Run.create(
                preview.protocol,
                title=request.brief.title,
                brief=request.source,
                seats=seat_infos(seats),
                snapshot=snapshot,
                plan=plan,
                root=request.root,
                out=self.out,
                memo=archive.Memo(
                    config, self.checks, self.timeout, paid_by_key, self.one_family, bool(request.places)
                ),
                home=home,
                on_folder=attempts.note,
            ) as run,
        ):
            prepare(run)
            by_id = dict(zip(run.names, seats, strict=True))
            return go_on(Caller(run, by_id, self.caps, self.progress, self.settings, sandbox))


def go_on(caller: Caller) -> Result:
    run = caller.run
    caller.progress.opened(run)
    if not run.journal.concluded:
        attempts.note(run.folder)
    try:
        with caller:
            loop.run(protocols.proceed(caller))
    except (Incomplete, Waiting) as stop:
        state = protocols.state(run)
        # The journal has the halt, and `show` makes the page afresh.
        with suppress(OSError):
            state.write_unfinished()
        return replace(state.view().result(), message=str(stop))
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


def with_flags(settings: Config, one_family: bool, timeout: float | None) -> Config:
    if timeout is not None and not 0 < timeout < float("inf"):
        raise BadInput(f"--timeout is {timeout:g}. It must be a number of seconds above 0.")
    return replace(settings, one_family=settings.one_family or one_family, timeout=timeout)


def path(place: Place | None) -> Path | None:
    return None if place is None else Path(place)


@contextmanager
def before_any_call() -> Iterator[None]:
    """Later faults of the disk are caught by `go_on`, and leave the run incomplete."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{disk.fault(error)}. Fix that, then run the command again.") from None
