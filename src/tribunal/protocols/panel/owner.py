"""What the owner may do to a run: add to its brief, approve a check, or record a finding."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal

from msgspec.structs import replace

from tribunal import disk, loop
from tribunal.checks.sandbox import Sandbox
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.tree import Tree
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Decided, Entry, Finding
from tribunal.protocols.panel import checks, dismissals, rules
from tribunal.protocols.panel.state import PanelState
from tribunal.records.brief import Amendment
from tribunal.records.terms import CheckRun
from tribunal.runs import archive
from tribunal.runs.run import BRIEF


def can_amend(state: PanelState) -> bool:
    return not any(event.name.endswith("r2") for event in state.run.journal.of("step"))


def amend(state: PanelState, text: str, claims: Sequence[str]) -> Amendment:
    run, ledger = state.run, state.ledger
    if not can_amend(state):
        raise BadInput("this run has had its last round, so no seat would see an amendment. Start a new run.")
    mentioned = [id for id in re.findall(r"\b[A-I]Q?\d+\b", text) if id in ledger.claims]
    names = tuple(dict.fromkeys([*(state.claim(id).id for id in claims), *mentioned]))
    amendment = Amendment(len(ledger.amendments) + 1, date.today().isoformat(), text, names)
    state.enter("amendment", amendment)
    disk.write(run.folder / BRIEF, run.brief)
    return amendment


def awaiting(state: PanelState) -> list[Claim]:
    """Checks that have not run or that crashed, and blockers that were dropped unrefuted. The gravest is first."""
    ledger = state.ledger
    dropped = [claim for claim in ledger.assertions() if claim.status == "dropped" and claim.severity == "blocker"]
    crashed = (ledger.claims[id] for id, why in {run.claim: run.why for run in ledger.checks}.items() if why)
    unsettled = [claim for claim in crashed if claim.standing and not claim.ruling]
    waiting = {claim.id: claim for claim in (*rules.pending_checks(ledger), *unsettled, *dropped)}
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


def find(state: PanelState, id: str, holds: bool, how: str, dismissed: bool = False) -> bool:
    """Whether it went on the project's list of dismissed findings."""
    about, run = state.ledger.remarks.get(id.upper()) or _assertion(state, id), state.run
    if not how.strip():
        raise BadInput("a finding needs to say how you know. Give --how.")
    is_defect = isinstance(about, Claim) and bool(about.severity)
    if dismissed and not is_defect:
        raise BadInput(f"{about.id} reports no defect, so there is nothing to dismiss. If it is false, use --refuted.")
    is_listed = is_defect and (dismissed or state.plan.remembers)
    if is_listed:
        # Whatever can stop the list being written stops this before the run is changed.
        archive.refuse_elsewhere(run.shown, run.root)
        dismissals.read(run.root / dismissals.FILE)
        freeze.thaw(run.start.snapshot, run.root, run.folder)
    # Claims in the very same words are shown as one finding, even if the seats did not match them.
    twins = [c.id for c in state.ledger.assertions() if is_defect and c.severity and c.text == about.text]
    for each in dict.fromkeys([about.id, *twins]):
        _enter(state, "finding", Finding(each, holds, how.strip(), dismissed))
    if is_listed:
        entries = dismissals.of_claim(state.claim(about.id), how.strip(), state.ledger, Tree(state.snapshot, run.root))
        dismissals.record(run.root, [] if holds else entries, (each.finding for each in entries if holds))
    return is_listed and not holds


def decide(state: PanelState, stance: Literal["ship", "dont"], how: str) -> None:
    if not state.conclusion:
        raise BadInput(f'this run has no verdict to decide on. Run "tribunal resume {state.run.shown}" first.')
    if not how.strip():
        raise BadInput("a decision needs its reason. Give --how.")
    _enter(state, "decision", Decided(stance, how.strip(), date.today().isoformat()))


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
