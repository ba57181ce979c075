"""Run a check on the change, on the code before it, and with the fix. A script that says one thing may be broken."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from shlex import quote
from typing import Literal

from msgspec.structs import replace

from tribunal import loop
from tribunal.checks.sandbox import Sandbox
from tribunal.evidence import edits
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.brief import OwnerCheck
from tribunal.records.terms import CheckOutcome, CheckRun, Fix, Script


@dataclass
class Prover:
    sandbox: Sandbox
    snapshot: Snapshot
    root: Path
    owner_checks: Sequence[OwnerCheck]
    _passing: list[OwnerCheck] | None = field(default=None, init=False)
    _asking: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    async def prove(
        self, claim: str, script: Script, fixes: Mapping[str, Fix], consent: Literal["fair", "owner"]
    ) -> CheckRun:
        """`fixes` are by the claim that offers each. They are tried in order, until one works."""
        run = await self.sandbox.run(claim, script, self.snapshot, self.root, consent)
        if run.outcome == "holds":
            before = edits.before_change(self.snapshot)
            async with loop.side_by_side([self._outcome(script, before)] if before else []) as earlier:
                run = await self._with_best_fix(run, script, fixes)
                run = replace(run, before=await earlier[0]) if earlier else run
        return replace(run, one_sided=run.outcome != "unsettled" and not run.proof)

    async def _with_best_fix(self, run: CheckRun, script: Script, fixes: Mapping[str, Fix]) -> CheckRun:
        tried: list[CheckRun] = []
        for id, fix in fixes.items():
            if not fix.fault and not any(each.fix_works for each in tried):
                tried.append(await self._with_fix(replace(run, fix_of=id), script, fix))
        return max(tried, key=lambda each: (each.fix_works, each.fixed == "refuted"), default=run)

    async def _with_fix(self, run: CheckRun, script: Script, fix: Fix) -> CheckRun:
        fixed = edits.with_fix(self.snapshot, fix, self.root)
        run = replace(run, fixed=await self._outcome(script, fixed))
        if run.fixed != "refuted":
            return run
        async with self._asking:
            if self._passing is None:
                passed = await self._results(self.owner_checks, self.snapshot)
                self._passing = [check for check in self.owner_checks if passed[check.name]]
        return replace(run, owner_checks=await self._results(self._passing, fixed))

    async def _results(self, checks: Sequence[OwnerCheck], snapshot: Snapshot) -> dict[str, bool]:
        async with loop.side_by_side(self._passes(check, snapshot) for check in checks) as tasks:
            return {check.name: await task for check, task in zip(checks, tasks, strict=True)}

    async def _passes(self, check: OwnerCheck, snapshot: Snapshot) -> bool:
        """In the sandbox, though it is the user's own command: with the fix, it runs code that a model wrote."""
        script = Script("sh", f"sh -c {quote(check.command)} >/dev/null 2>&1 && echo HOLDS || echo REFUTED")
        return await self._outcome(script, snapshot) == "holds"

    async def _outcome(self, script: Script, snapshot: Snapshot) -> CheckOutcome:
        return (await self.sandbox.run("", script, snapshot, self.root, "fair")).outcome
