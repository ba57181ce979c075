"""What a panel leaves for the owner: its dissent, and its checks that have not run."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

from tribunal import text
from tribunal.checks import sandbox
from tribunal.ledger.disagreement import CHOICES
from tribunal.protocols.items import Item, Kind, follow_up
from tribunal.protocols.panel import owner
from tribunal.protocols.panel.state import PanelState
from tribunal.runs import archive
from tribunal.runs.events import Action, Choice
from tribunal.seats import config as configs


def waiting(state: PanelState) -> Iterator[Item]:
    run, view = state.run, state.view()
    last = {action.item: action.choice for action in run.actions}
    if view.verdict and view.block:
        escalated = last.get(view.block.item) == "escalate"
        body = "\n".join(f"{view.who[row.seat]}: {row.text}" for row in view.ledger.positions())
        kind: Kind = "escalation" if escalated else "disagreement"
        yield Item(view.block.item, kind, run.folder, run.start.title, CHOICES, body, view.block, waiting=escalated)
    for claim in owner.awaiting(state) if view.verdict else ():
        choices = {"holds": "I found it true", "refuted": "I found it false", "dismiss": "Dismiss"}
        choices = ({"run": "Run it in the sandbox"} if claim.check else {}) | choices
        body = (
            claim.check.code
            if claim.check
            else f"It was dropped because its citation failed. How to test it: {claim.test}"
        )
        id = run.item(f"check {claim.id}")
        waiting = claim.relevant and id not in last
        yield Item(id, "check", run.folder, f"{claim.id}: {claim.text}", choices, body, key=claim.id, waiting=waiting)


def act(state: PanelState, item: Item, choice: str, words: str, config: Path | None) -> str:
    if item.kind == "check" and choice != "dismiss":
        return _settle(state, item.key, choice, words, config)
    if choice == "clarify":
        dissent = [claim.id for claim in state.ledger.assertions() if claim.status == "surviving-dissent"]
        owner.amend(state, text.line(words), dissent)
    # Not an entry, so the verdict stays as it is.
    state.run.journal.append("action", "", Action(item.id, cast(Choice, choice), text.line(words)))
    return follow_up(state.run, item, choice, config)


def _settle(state: PanelState, claim: str, choice: str, how: str, config: Path | None) -> str:
    run = state.run
    if choice == "run":
        settings = configs.load(archive.config_of(run.start.id, config))
        result = owner.approve(state, claim, sandbox.working(settings))
        found = (
            f"The check settled nothing: {result.why}." if result.why else f"{claim} is {state.claim(claim).status}."
        )
    else:
        owner.find(state, claim, choice == "holds", how)
        found = f"{claim} is {state.claim(claim).status}."
    return f"{found} The verdict is now {run.mode}."
