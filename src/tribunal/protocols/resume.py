"""Go on with a run that stopped, with the seats that it had or with others in their place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from tribunal import protocols
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.ledger.entries import DroppedSeat
from tribunal.protocols.start import Place, before_any_call, consented, go_on, path, with_flags
from tribunal.records.result import Result
from tribunal.runs import archive, attempts
from tribunal.runs.caller import Caller, Caps, seat_infos
from tribunal.runs.events import ASKED, DECLINED, SeatInfo
from tribunal.runs.progress import Progress
from tribunal.runs.run import Run
from tribunal.seats import config as configs
from tribunal.seats import select
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat


@dataclass(frozen=True)
class Changes:
    """What the user wants otherwise than before."""

    config: Place | None = None
    checks: str | None = None
    timeout: float | None = None
    without: Sequence[str] = ()
    replace: Mapping[str, str] = field(default_factory=dict)
    one_family: bool = False


def resume(
    run: Place | None = None,
    *,
    config: Place | None = None,
    without: Sequence[str] = (),
    replace: Mapping[str, str] | None = None,
    one_family: bool = False,
    timeout: float | None = None,
    checks: str | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    progress: Progress | None = None,
) -> Result:
    """Go on with a run, by default the latest. No finished call is made again.

    `replace` maps a seat of the run, by its name or letter, to the seat that takes its place.
    """
    progress, caps = progress or Progress(), Caps(max_calls, max_cost)
    select.refuse_recursion()
    with before_any_call(), Run.open(attempts.latest() if run is None else archive.find(Path(run))) as opened:
        if opened.journal.concluded:
            progress.say(f"{opened.shown} is already finished, so nothing was resumed. This is its stored result.")
            return go_on(Caller(opened, {}, caps, progress))
        changes = Changes(config, checks, timeout, without, replace or {}, one_family)
        return go_on(reopen(opened, changes, caps, progress))


def reopen(run: Run, changes: Changes, caps: Caps, progress: Progress, thaw: bool = True) -> Caller:
    """The run's seats again, from the user's config and never from the run."""
    state = protocols.state(run)
    before = {each.seat for each in run.entries("without", DroppedSeat)}
    dropped = before | {_seat_id(run, name) for name in changes.without}
    if dropped and not state.can_drop_seats:
        raise BadInput(
            f"--without works only on a panel. In {run.start.protocol}, every seat has a role that the run needs. "
            "To seat another model in one's place, use --replace."
        )
    if dropped and len(run.names) - len(dropped) < 2:
        raise BadInput(
            "without that seat, fewer than two families would remain. Fix it, or seat another with --replace."
        )
    memo = _amended(archive.remembered(run.start.id), changes)
    settings = with_flags(configs.load(path(memo.config)), memo.one_family, memo.timeout)
    new = _newcomers(run, changes.replace, settings, dropped)
    seats = {
        info.id: new.get(info.id) or _again(info, settings, memo) for info in run.seating.now if info.id not in dropped
    }
    confined = consented(memo.checks, settings) if state.runs_checks else None
    if memo.checks == "off" and run.recall(ASKED, bool):
        run.step(DECLINED, bool, lambda: True)
    archive.remember(run.start.id, memo)
    if thaw:
        freeze.thaw(state.view().snapshot, run.root, run.folder)
    for seat in seats.values():
        seat.check()
        seat.prepare(progress.say)
    for id in sorted(dropped - before):
        run.enter("without", DroppedSeat(id))
    for info in run.seating.now:
        if info.id in new and new[info.id].name != info.name:
            run.replace_seat(structs.replace(seat_infos([new[info.id]])[0], id=info.id))
    return Caller(run, seats, caps, progress, settings, confined)


def _amended(memo: archive.Memo, changes: Changes) -> archive.Memo:
    return structs.replace(
        memo,
        config=str(Path(changes.config).resolve()) if changes.config else memo.config,
        checks=changes.checks or memo.checks,
        timeout=memo.timeout if changes.timeout is None else changes.timeout,
        one_family=memo.one_family or changes.one_family,
        paid_by_key=(*memo.paid_by_key, *changes.replace.values()),
    )


def _again(info: SeatInfo, settings: Config, memo: archive.Memo) -> Seat:
    try:
        spends_a_key = select.spends_a_key(info.name, settings)
    except BadInput:
        raise BadInput(
            f"this run's seat {info.name} is not in your config. Give the config that has it with --config, "
            f"or seat another with --replace {info.id}=SEAT."
        ) from None
    # A run may be anyone's, and does not get to choose whose key is spent.
    if spends_a_key and not {info.name, info.name.partition("#")[0]} & {*memo.paid_by_key}:
        raise BadInput(
            f'seat {info.name} would use your API key. To allow that, add "--replace {info.id}={info.name}".'
        )
    return _of_family(select.build(info.name, settings), info)


def _of_family(seat: Seat, info: SeatInfo) -> Seat:
    if seat.family != info.family:
        raise BadInput(
            f"seat {info.name} was of the family {info.family} and is now {seat.family}. "
            "Restore that seat in your config, or start a new run."
        )
    return seat


def _newcomers(run: Run, wanted: Mapping[str, str], settings: Config, dropped: set[str]) -> dict[str, Seat]:
    seated, new = {info.id: info for info in run.seating.now}, dict[str, Seat]()
    leaving = {_seat_id(run, old): name for old, name in wanted.items()}
    if len(leaving) < len(wanted) or not dropped.isdisjoint(leaving):
        raise BadInput("a seat that is left out or replaced already cannot be replaced.")
    # The families that count are those of the seats that stay, and of any that has answered.
    spoke = {call.seat for call in run.calls if not call.cause}
    for id, name in leaving.items():
        if name == seated[id].name:
            new[id] = _of_family(select.build(name, settings), seated[id])
            continue
        counted = (other for other in seated if other != id and (other in spoke or other not in {*leaving, *dropped}))
        others = {each.name: each.family for other in counted for each in run.seating.heard(other)}
        others |= {seat.name: seat.family for seat in new.values()}
        new[id] = select.build_all([*(name for each in others if each.partition("#")[0] == name), name], settings)[-1]
        if not (settings.one_family or run.seating.is_one_family or run.start.protocol in ("audit", "debate")):
            select.refuse_one_family(new[id], others)
    return new


def _seat_id(run: Run, name: str) -> str:
    ids = {id: id for id in run.names} | {info.name: info.id for info in run.seating.now}
    if name not in ids:
        raise BadInput(f'this run has no seat "{name}". Its seats are {", ".join(i.name for i in run.seating.now)}.')
    return ids[name]
