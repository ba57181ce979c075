"""A study, from its plan to its last trial."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
from msgspec.structs import replace

from tribunal import disk, loop
from tribunal.errors import BadInput, Incomplete
from tribunal.ledger.start import dry_run
from tribunal.protocols.audit.start import _dry_run, assign_roles
from tribunal.protocols.audit.types import Roles
from tribunal.runs.caller import Allowance, seat_infos
from tribunal.seats import select
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat
from tribunal.study import auditing, judge, registration
from tribunal.study.arms import Arms
from tribunal.study.folder import Folder
from tribunal.study.history import arms as history_arms
from tribunal.study.history import judge as history_judge
from tribunal.study.plan import StudyPlan
from tribunal.study.runner import Runner
from tribunal.study.sealing import Sealed, write_files
from tribunal.study.trial import Stamp, Trial, Truth, Usage

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Cast:
    seats: list[Seat]
    roles: Roles | None
    judge: Seat | None

    @classmethod
    def of(cls, plan: StudyPlan, settings: Config) -> "Cast":
        audits = plan.suite == "audit"
        seats, roles = assign_roles(settings, plan.seats) if audits else (select.choose(settings, plan.seats), None)
        arbiter = judge.seated(plan.judge, plan, settings, tuple(seat_infos(seats))) if plan.judge else None
        if manual := [seat.name for seat in seats if seat.config.manual]:
            raise BadInput(f"seat {manual[0]} is manual, and a study runs unattended. Choose another.")
        return cls([seat.at(plan.temperature, plan.seed) for seat in seats], roles, arbiter)

    @property
    def everyone(self) -> list[Seat]:
        return [*self.seats, *filter(None, [self.judge])]


@dataclass(frozen=True)
class Study:
    plan: StudyPlan
    items: list[Sealed]
    cast: Cast
    folder: Folder
    registered: tuple[str | None, registration.Hashes]
    sandbox: "Sandbox | None"
    allowance: Allowance | None

    def rehearse(self) -> None:
        """Refuse now an item that a seat could not be given whole."""
        for sealed in self.items:
            try:
                if roles := self.cast.roles:
                    _dry_run(auditing.terms(self.plan, sealed, roles), sealed.frozen.snapshot, self.cast.seats)
                else:
                    dry_run(sealed.frozen, self.cast.seats)
            except BadInput as error:
                raise BadInput(f"item {sealed.item.id}: {error}") from None

    def stamp(self) -> Stamp:
        commit, registered = self.registered
        hashes = registration.of_design(self.plan, self.items) | registration.of_prompts(self.plan)
        breaches = registration.breaches(registered, hashes)
        for seat in self.cast.everyone:
            if (model := self.plan.models.get(seat.name, seat.model)) != seat.model:
                breaches.append(
                    f"Seat {seat.name} was {seat.model or 'of no named model'}, and the plan names {model}."
                )
        # Patience and keys may differ from one machine to the next.
        configs = [replace(seat.config, timeout=1, parallel=1, key_env=None, env=[]) for seat in self.cast.everyone]
        return Stamp(
            hashes,
            tuple(seat_infos(self.cast.seats)),
            version("tribunal-kit"),
            commit,
            tuple(breaches),
            judge=seat_infos([self.cast.judge])[0] if self.cast.judge else None,
            settings=disk.digest(msgspec.json.encode(configs)),
        )

    async def trial(self, sealed: Sealed, repeat: int) -> Trial:
        item, cast = sealed.item, self.cast
        place = self.folder.of(item.id, repeat)
        self.folder.stamp(item.id, repeat, self.stamp())
        write_files(item, place / "files")
        root = sealed.frozen.request.root if item.project else (place / "files").resolve()
        runner = Runner(place, sealed, root, self.allowance)
        try:
            if cast.roles:
                outcomes = await auditing.outcomes(self.plan, runner, cast.seats, cast.roles)
            elif item.commit and self.sandbox:
                outcomes = await history_arms.Arms(runner, cast.seats, self.sandbox).outcomes()
            else:
                outcomes = await Arms(self.plan, runner, cast.seats, self.sandbox).outcomes()
            trial = Trial(item.id, repeat, outcomes, Usage.of(runner.spent))
            trial = (
                await judged(self.plan, trial, place, cast.judge, self.allowance, sealed.truth) if cast.judge else trial
            )
        finally:
            # Templates are read as they are used, so one could have changed on the way.
            self.folder.stamp(item.id, repeat, self.stamp())
        self.folder.keep(trial)
        return trial


async def judged(
    plan: StudyPlan, trial: Trial, place: Path, seat: Seat, allowance: Allowance | None, truth: Truth
) -> Trial:
    if plan.suite == "history":
        return await history_judge.judged(trial, place, seat, allowance, truth)
    return await judge.judged(trial, place, seat, allowance)


def side_by_side(jobs: Sequence[T], work: Callable[[T], Awaitable[R]], seats: Sequence[Seat]) -> list[R]:
    """A trial has at most one call open to each seat, so the tightest seat's limit is that of trials."""
    room = asyncio.Semaphore(min(1 if seat.queue else seat.config.parallel for seat in seats))
    outages: list[Incomplete] = []
    done: dict[int, R] = {}

    async def one(number: int) -> None:
        async with room:
            try:
                if not outages:
                    done[number] = await work(jobs[number])
            except Incomplete as outage:
                # Trials under way go on, since their calls are being paid for.
                outages.append(outage)

    async def every() -> None:
        await asyncio.gather(*map(one, range(len(jobs))))

    loop.run(every())
    if outages:
        raise Incomplete(f"{outages[0]}, then run the same command again. Finished calls are saved.")
    return [done[number] for number in sorted(done)]


def calls(plan: StudyPlan, items: Sequence[Sealed]) -> tuple[int, int]:
    """The fewest and the most for the whole study, not counting retries."""
    n, arms = len(plan.seats), plan.arms

    def of(sealed: Sealed) -> tuple[int, int]:
        if plan.suite == "audit":
            saved = sealed.item.answer is not None
            return 2 - saved, 2 * plan.max_iterations + 1 - saved
        if plan.suite == "history":
            return 2 * n + 4, 4 * n + 4
        if "panel" not in arms:
            return n, n
        least, most = 2 * n, (5 if sealed.frozen.plan.brief.kind == "open" else 4) * n
        times, forks = 1 + ("sampled" in arms), "checks" in arms
        rulings = 2 * n * (1 + forks) if plan.judge else 0
        return least * times + rulings, most * times + (most - least) * forks + rulings

    least, most = (plan.repeats * sum(bound) for bound in zip(*map(of, items), strict=True))
    return least, most
