"""The arms of a review or an open decision. They share every answer that they soundly can."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tribunal import disk, templating
from tribunal.ledger import fold, packet
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.steps import Deal, LedgerSteps
from tribunal.protocols import proceed
from tribunal.protocols.panel.rules import fair_checks_due
from tribunal.protocols.panel.state import PanelState
from tribunal.records.terms import Stance
from tribunal.runs.caller import Caller
from tribunal.runs.run import Run, seat_ids
from tribunal.seats.seat import Seat
from tribunal.study.plan import StudyPlan
from tribunal.study.runner import Runner, has_failed, lend
from tribunal.study.trial import ALONE, Outcome, Usage, vote

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox


@dataclass(frozen=True)
class Arms:
    plan: StudyPlan
    runner: Runner
    seats: Sequence[Seat]
    sandbox: "Sandbox | None"

    async def outcomes(self) -> dict[str, Outcome]:
        ids = seat_ids(len(self.seats))
        alone = {id: await self._alone(f"alone-{id}", seat) for id, seat in zip(ids, self.seats, strict=True)}
        found = {ALONE + name: self._outcome(run) for name, run in zip(self.plan.seats, alone.values(), strict=True)}
        found["vote"] = vote(list(found.values()))
        if "panel" in self.plan.arms and any(map(has_failed, alone.values())):
            found["panel"] = found["checks"] = Outcome("error", found["vote"].usage)
        elif "panel" in self.plan.arms:
            panel = await self._panel(alone)
            found["panel"] = self._outcome(panel)
            if "checks" in self.plan.arms:
                found["checks"] = self._outcome(await self._with_checks(panel))
        if "sampled" in self.plan.arms:
            found["sampled"] = await self._sampled(found["panel"].usage.calls)
        return {arm: found[arm] for arm in self.plan.rows if arm in found}

    async def _alone(self, name: str, seat: Seat) -> Run:
        async def round_0(caller: Caller) -> None:
            await LedgerSteps(PanelState(caller.run), caller).round("r0")

        return await self.runner.hold(name, [seat], round_0)

    async def _panel(self, alone: dict[str, Run]) -> Run:
        def prepare(run: Run) -> int:
            return sum(lend(lender, run, "r0", {"A": id}) for id, lender in alone.items())

        return await self.runner.hold("panel", self.seats, proceed, prepare=prepare)

    async def _with_checks(self, panel: Run) -> Run:
        """It parts from the panel where the first check runs. If none is due, it is that same run."""
        state = PanelState(panel)
        round_0_and_match = state.entries[:2]
        if not fair_checks_due(fold.fold(state.plan.terms, round_0_and_match)):
            return panel

        def prepare(run: Run) -> int:
            run.step("match", Deal, lambda: panel.recall("match", Deal))
            return sum(lend(panel, run, step, {id: id for id in run.names}) for step in ("r0", "match"))

        return await self.runner.hold("checks", self.seats, proceed, prepare=prepare, sandbox=self.sandbox)

    async def _sampled(self, budget: int) -> Outcome:
        """The first seat, until it has had as many calls as the panel. A last second try may go one past that."""
        runs: list[Run] = []
        while sum(Usage.of(run.calls).calls for run in runs) < budget:
            name = f"sample-{len(runs) + 1}"
            seed = int(disk.digest(f"{self.plan.seed}/{self.runner.folder.name}/{name}")[:7], 16)
            sampler = self.seats[0].at(self.plan.sampling_temperature, seed)
            runs.append(await self._alone(name, sampler))
        texts = [run.calls[0].answer_digest for run in runs if not has_failed(run)]
        alike = len(texts) > 1 and len(set(texts)) == 1
        return replace(vote([self._outcome(run) for run in runs]), alike=alike)

    def _outcome(self, run: Run) -> Outcome:
        usage, state = Usage.of(run.calls), PanelState(run)
        if has_failed(run):
            return Outcome("error", usage)
        ledger = state.ledger
        stance = state.conclusion.verdict.mode if state.conclusion else own_stance(ledger, "A")
        text = self._advice(ledger) if self.plan.suite == "open" else ""
        checks = sum(check.outcome != "unsettled" for check in ledger.checks)
        if stance != "ship" and stance != "dont":
            return Outcome("declined", usage, text=text, checks=checks)
        return Outcome(stance, usage, chance_to_ship(ledger, stance, ledger.seats), text=text, checks=checks)

    def _advice(self, ledger: Ledger) -> str:
        """In one form for every arm, and without the seats' names."""
        names = [name for seat in self.seats for name in seat.own_names]
        return packet.mask(templating.render("core/templates/study/advice.md", ledger=ledger), names)


def own_stance(ledger: Ledger, seat: str) -> Stance | None:
    """One model is taken at its word, as its user would take it, unless it says that it did not read the files."""
    (row,) = (row for row in ledger.positions() if row.seat == seat)
    stance = row.position.stance if row.position and row.position.stable else None
    has_skipped = seat in ledger.unread_artifacts or ledger.readings.get(seat) == "vague"
    return None if stance == "ship" and has_skipped else stance


def chance_to_ship(ledger: Ledger, stance: Stance, seats: Sequence[str]) -> float:
    """Seats put no figure on a position, so it is that of the standing reasons."""
    reasons = ledger.reasons(id for row in ledger.positions() if row.seat in seats for id in row.rests_on)
    sure = fmean([claim.confidence for claim in reasons if claim.standing and claim.confidence is not None] or [0.5])
    return round(sure if stance == "ship" else 1 - sure, 4)
