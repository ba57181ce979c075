"""Run the seats' checks, and enter their results. They run only with the user's consent."""

import asyncio
import time
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from tribunal import loop
from tribunal.errors import BadInput
from tribunal.ledger import results
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Rerun, Skipped
from tribunal.ledger.state import LedgerState
from tribunal.protocols.panel import rules
from tribunal.records.terms import CheckRun, Script
from tribunal.runs.caller import Caller
from tribunal.runs.events import ASKED, DECLINED, SANDBOX_WORKS

if TYPE_CHECKING:
    from tribunal.checks.proof import Prover
    from tribunal.checks.sandbox import Sandbox


def prover(state: LedgerState, sandbox: "Sandbox") -> "Prover":
    from tribunal.checks.proof import Prover

    return Prover(sandbox, state.snapshot, state.run.root, state.plan.brief.checks)


async def prove(
    state: LedgerState, by: "Prover", claim: Claim, script: Script, consent: Literal["fair", "owner"]
) -> CheckRun:
    """With the claim's own fix, and then with those of the seats that made the same claim."""
    group = (state.ledger.claims[id] for id in (claim.id, *claim.same))
    run = await by.prove(claim.id, script, {each.id: each.fix for each in group if each.fix}, consent)
    return run if state.plan.terms.proofs else replace(run, one_sided=False)


class Checks:
    def __init__(self, state: LedgerState, caller: Caller) -> None:
        """The journal records that checks were asked for. It never gives the consent, since a run may be anyone's."""
        self.state, self.caller, self.run = state, caller, state.run
        self.prover = prover(state, caller.sandbox) if caller.sandbox else None
        if self.prover:
            self.run.step(ASKED, bool, lambda: True)
        elif self.run.recall(ASKED, bool):
            self.run.note(note := "This run began with the seats' checks switched on, and went on without them.")
            caller.progress.say(f'{note} To run them, use "tribunal resume --checks sandbox" or "tribunal settle".')

    async def rerun_earlier(self) -> None:
        if not self.prover:
            return
        state, sandbox = self.state, self.prover.sandbox
        due = [(d.id, d.check) for d in state.plan.terms.earlier if d.check and d.id not in state.ledger.reruns]
        work = (sandbox.run(id, script, state.snapshot, self.run.root, "fair") for id, script in due)
        async with loop.side_by_side(work) as tasks:
            for task in tasks:
                state.enter("rerun", Rerun(await task))

    async def run_fair(self) -> None:
        ledger = self.state.ledger
        due = rules.fair_checks_due(ledger)
        lost_consent = not self.prover and self.run.recall(ASKED, bool) and not self.run.recall(DECLINED, bool)
        if lost_consent and (skipped := tuple(c.id for c in due if c.relevant and c.id not in ledger.skipped)):
            self.state.enter("skipped", Skipped(skipped))
        await self._run_all([(claim, None) for claim in due])

    async def run_repairs(self) -> None:
        ledger = self.state.ledger
        await self._run_all(
            [(ledger.claims[ledger.checks[b.run].claim], b.repair) for b in results.repairs_due(ledger)]
        )

    async def look_for_sandbox(self) -> None:
        """So that the summary offers to run the findings' checks only where that would work."""

        def works() -> bool:
            from tribunal.checks import sandbox

            try:
                return bool(self.prover or sandbox.working(self.caller.settings))
            except BadInput:
                return False

        if any(claim.severity for claim in rules.pending_checks(self.state.ledger)):
            await self.run.once(SANDBOX_WORKS, bool, lambda: asyncio.to_thread(works))

    async def _run_all(self, due: list[tuple[Claim, Script | None]]) -> None:
        """Entered in the order given, so that the ledger does not depend on which ends first."""
        async with loop.side_by_side(self._run(claim, repair) for claim, repair in due) as tasks:
            for task in tasks:
                if run := await task:
                    self.state.enter("check", run)

    async def _run(self, claim: Claim, repair: Script | None) -> CheckRun | None:
        script, progress = repair or claim.check, self.caller.progress
        if not self.prover or not script:
            return None
        progress.started("check", claim.id)
        began = time.monotonic()
        run = await prove(self.state, self.prover, claim, script, "fair")
        progress.finished("check", claim.id, time.monotonic() - began, (claim.severity and run.proof) or run.outcome)
        return replace(run, repair=repair)
