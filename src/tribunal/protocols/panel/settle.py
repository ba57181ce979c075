"""The owner settles a claim: by approving its check, or by their own finding."""

from tribunal import loop
from tribunal.checks.sandbox import Sandbox
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.protocols.panel.conclude import conclude
from tribunal.protocols.panel.docket import Docket
from tribunal.records import verdict as rules
from tribunal.records.claim import Claim
from tribunal.records.entries import CheckRun, Entry, Finding


def awaiting(docket: Docket) -> list[Claim]:
    """Checks that have not run, and blockers that were dropped without being refuted. What matters most is first."""
    ledger = docket.ledger
    dropped = [claim for claim in ledger.assertions() if claim.status == "dropped" and claim.severity == "blocker"]
    waiting = {claim.id: claim for claim in (*rules.pending_checks(ledger), *dropped)}
    return sorted(waiting.values(), key=lambda claim: (claim.severity != "blocker", not claim.relevant))


def approve(docket: Docket, id: str, sandbox: Sandbox) -> CheckRun:
    claim, run = _assertion(docket, id), docket.run
    if not claim.check or claim.text != claim.first.text:
        raise BadInput(f"{claim.id} has no check of what it says now. Use --holds or --refuted.")
    freeze.thaw(run.start.snapshot, run.root, run.folder)
    result = loop.run(sandbox.run(claim.id, claim.check, run.start.snapshot, run.root, "owner"))
    _enter(docket, "check", result)
    return result


def find(docket: Docket, id: str, holds: bool, how: str) -> None:
    about = docket.ledger.remarks.get(id.upper()) or _assertion(docket, id)
    if not how.strip():
        raise BadInput("a finding needs to say how you know. Give --how.")
    _enter(docket, "finding", Finding(about.id, holds, how.strip()))


def _assertion(docket: Docket, id: str) -> Claim:
    claim = docket.claim(id)
    if claim.position:
        raise BadInput(f"{claim.id} is a position. Settle the claims that it rests on: {', '.join(claim.rests_on)}.")
    return claim


def _enter(docket: Docket, name: str, entry: Entry) -> None:
    """A run that had its verdict gets a new one, with no call. One that had none takes this into its next round."""
    was_done = docket.conclusion is not None
    docket.enter(name, entry)
    if was_done:
        conclude(docket)
