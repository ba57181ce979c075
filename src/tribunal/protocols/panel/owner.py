"""What the owner may do to a run: add to its brief, approve a check, or record a finding."""

import re
from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from tribunal import disk, loop
from tribunal.checks.sandbox import Sandbox
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Entry, Finding
from tribunal.protocols.panel import checks, rules
from tribunal.protocols.panel.state import PanelState
from tribunal.records.brief import Amendment
from tribunal.records.terms import CheckRun
from tribunal.runs.run import BRIEF


def amend(state: PanelState, text: str, claims: Sequence[str]) -> Amendment:
    run, ledger = state.run, state.ledger
    if any(event.name == "r2" for event in run.journal.of("step")):
        raise BadInput("this run has had its last round, so no seat would see an amendment. Start a new run.")
    mentioned = [id for id in re.findall(r"\b[A-I]Q?\d+\b", text) if id in ledger.claims]
    names = tuple(dict.fromkeys([*(state.claim(id).id for id in claims), *mentioned]))
    amendment = Amendment(len(ledger.amendments) + 1, date.today().isoformat(), text, names)
    state.enter("amendment", amendment)
    disk.write(run.folder / BRIEF, run.brief)
    return amendment


def awaiting(state: PanelState) -> list[Claim]:
    """Checks that have not run, and blockers that were dropped without being refuted. What matters most is first."""
    ledger = state.ledger
    dropped = [claim for claim in ledger.assertions() if claim.status == "dropped" and claim.severity == "blocker"]
    waiting = {claim.id: claim for claim in (*rules.pending_checks(ledger), *dropped)}
    return sorted(waiting.values(), key=lambda claim: (claim.severity != "blocker", not claim.relevant))


def approve(state: PanelState, id: str, sandbox: Sandbox, has_read: bool = True) -> CheckRun:
    """An owner who picks a script and reads its output stands in for the seats that a one-sided result goes against."""
    claim, run = _assertion(state, id), state.run
    if not claim.check or claim.text != claim.first.text:
        raise BadInput(f"{claim.id} has no test script for its current wording. Use --holds or --refuted.")
    freeze.thaw(run.start.snapshot, run.root, run.folder)
    result = loop.run(checks.prove(state, checks.prover(state, sandbox), claim, claim.check, "owner"))
    result = replace(result, one_sided=result.one_sided and not has_read)
    _enter(state, "check", result)
    return result


def find(state: PanelState, id: str, holds: bool, how: str) -> None:
    about = state.ledger.remarks.get(id.upper()) or _assertion(state, id)
    if not how.strip():
        raise BadInput("a finding needs to say how you know. Give --how.")
    _enter(state, "finding", Finding(about.id, holds, how.strip()))


def _assertion(state: PanelState, id: str) -> Claim:
    claim = state.claim(id)
    if claim.position:
        raise BadInput(
            f"{claim.id} is a seat's recommendation. Settle the claims that it rests on: {', '.join(claim.rests_on)}."
        )
    return claim


def _enter(state: PanelState, name: str, entry: Entry) -> None:
    """A run that had its verdict gets a new one, with no call. One that had none takes this into its next round."""
    was_done = state.conclusion is not None
    state.enter(name, entry)
    if was_done:
        state.finish()
