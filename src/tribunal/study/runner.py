"""Where a trial's runs are held. Each is an ordinary run, begun if it is new and gone on with if not."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tribunal import disk
from tribunal.errors import Incomplete
from tribunal.runs import archive
from tribunal.runs.caller import Allowance, Caller, Caps, seat_infos
from tribunal.runs.events import Call, Halt
from tribunal.runs.progress import Progress
from tribunal.runs.run import Run
from tribunal.seats import failures
from tribunal.seats.seat import Seat
from tribunal.study.sealing import Sealed
from tribunal.study.trial import LENT, OUTAGES

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox


@dataclass(frozen=True)
class Runner:
    folder: Path
    sealed: Sealed
    root: Path
    allowance: Allowance | None
    spent: list[Call] = field(default_factory=list)

    async def hold(
        self,
        name: str,
        seats: Sequence[Seat],
        work: Callable[[Caller], Awaitable[object]],
        *,
        protocol: str = "panel",
        plan: object = None,
        prepare: Callable[[Run], int] = lambda _: 0,
        sandbox: "Sandbox | None" = None,
    ) -> Run:
        """`prepare` lends the run its first calls, and says how many."""
        frozen = self.sealed.frozen
        with run_at(
            self.folder / name,
            protocol,
            title=frozen.request.brief.title,
            brief=frozen.request.source,
            seats=seat_infos(list(seats)),
            snapshot=frozen.snapshot,
            plan=plan or frozen.plan,
            root=self.root,
        ) as run:
            borrowed = prepare(run)
            await see_through(run, seats, work, self.allowance, sandbox)
        self.spent.extend(run.calls[borrowed:])
        return run


def run_at(folder: Path, protocol: str, **start: Any) -> AbstractContextManager[Run]:
    if archive.is_run(folder):
        return Run.open(folder.resolve())
    return Run.create(protocol, out=folder, memo=archive.Memo(), **start)


async def see_through(
    run: Run,
    seats: Sequence[Seat],
    work: Callable[[Caller], Awaitable[object]],
    allowance: Allowance | None,
    sandbox: "Sandbox | None" = None,
) -> None:
    """A run that a model failed stays failed. Asking until it succeeds would hide the error rate."""
    if has_failed(run):
        return
    seated = dict(zip(run.names, seats, strict=True))
    try:
        with Caller(run, seated, Caps(shared=allowance), Progress(), sandbox=sandbox) as caller:
            await work(caller)
    except Incomplete:
        if allowance and allowance.has_refused:
            raise Incomplete(allowance.spent) from None
        for id, call in _last_words(run).items():
            if call.cause and call.cause in OUTAGES:
                said = failures.describe(run.names[id], call.cause, call.detail)
                raise Incomplete(f"{said} {seated[id].cure(call.cause)}") from None


def has_failed(run: Run) -> bool:
    last = _last_words(run)
    return bool(last) and not any(call.cause in OUTAGES for call in last.values())


def lend(lender: Run, borrower: Run, step: str, seats: dict[str, str]) -> int:
    """Copy a step's calls, from the lender's seats to the borrower's. Its caller then replays them as its own."""
    calls = [call for call in lender.calls if call.step == step]
    for call in calls:
        id = seats[call.seat]
        copy = replace(call, seat=id, stem=call.stem.replace(f"{step}-{call.seat}", f"{step}-{id}"))
        if copy not in borrower.calls:
            disk.write(borrower.prompt_path(copy.stem), lender.prompt_path(call.stem).read_bytes())
            disk.write(borrower.answer_path(copy), lender.answer_path(call).read_bytes())
            borrower.journal.append("call", copy.stem, copy)
            borrower.calls.append(copy)
    borrower.note(f"{LENT.format(step)} the run {lender.folder.name} of the same trial.")
    return len(calls)


def _last_words(run: Run) -> dict[str, Call]:
    """Of the seats whose failure is the last thing in the journal."""
    last = run.journal.events[-1]
    halt: Halt | None = last.read(Halt) if last.kind == "halt" else None
    return {call.seat: call for call in run.calls if halt and call.seat in halt.dead}
