"""What a panel leaves for the owner: its dissent, a verdict that is theirs to give, and checks that settled nothing."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, cast

from tribunal import text
from tribunal.checks import sandbox
from tribunal.ledger.claim import Claim
from tribunal.protocols.items import Item, Kind, Part, follow_up, summary_of
from tribunal.protocols.panel import owner
from tribunal.protocols.panel.report import PanelView
from tribunal.protocols.panel.review import reuse
from tribunal.protocols.panel.state import PanelState
from tribunal.runs import archive
from tribunal.runs.events import Action, Choice
from tribunal.seats import config as configs

_DECISIONS = {"ship": "Go ahead", "dont": "Do not go ahead"}
_PICKS = {"ship": "Go ahead with what I name here", "dont": "Go ahead with none of it"}
_ON_A_REMARK = {"holds": "It is an objection", "refuted": "It is not an objection"}
_MODES = {
    "ship": "to go ahead",
    "dont": "not to go ahead",
    "decide-after-check": "to test first",
    "human-call": "that the decision is yours",
}
_BY_HAND = {"holds": "I found it true", "refuted": "I found it false", "dismiss": "Dismiss"}


def waiting(state: PanelState) -> Iterator[Item]:
    view = state.view()
    question = " ".join(each for each in view.brief.questions if each != state.run.start.title)
    return (replace(item, question=question) for item in _items(state, view))


def _items(state: PanelState, view: PanelView) -> Iterator[Item]:
    if not view.verdict:
        return
    run = state.run
    last, summary = {action.item: action.choice for action in run.actions}, summary_of(run.folder)
    if view.verdict.mode in ("human-call", "decide-after-check") or view.ledger.decided:
        choices = _DECISIONS if view.brief.kind == "approval" else _PICKS
        done = f"You decided: {choices[made.stance].lower()}." if (made := view.ledger.decided) else ""
        title = "The verdict leaves the decision to you"
        yield Item(run.item("decision"), "decision", run.folder, title, choices, [summary], waiting=False, done=done)
    if block := view.block:
        chosen = last.get(block.item)
        kind: Kind = "escalation" if chosen == "escalate" else "disagreement"
        sides = [Part(view.who[row.seat], row.text) for row in view.ledger.positions()]
        done = f"You chose: {block.choices[chosen].lower()}." if chosen in ("accept", "show") else ""
        choices = {name: says for name, says in block.choices.items() if name != "clarify" or owner.can_amend(state)}
        parts = [summary, *sides]
        yield Item(block.item, kind, run.folder, run.start.title, choices, parts, block, "", chosen == "escalate", done)
    for remark in view.ledger.remarks.values():
        if remark.stands and remark.ruling is None:
            title = f"{remark.id}: is this remark of {view.who[remark.seat]} an objection?"
            parts = [Part(f"It wrote, {remark.where}", remark.text, "document")]
            item = run.item(f"remark {remark.id}")
            yield Item(item, "check", run.folder, title, _ON_A_REMARK, parts, key=remark.id, waiting=False)
    unsettled = {claim.id for claim in owner.awaiting(state)}
    for id in dict.fromkeys(
        [*(claim.id for claim in owner.awaiting(state)), *(each.claim for each in view.ledger.checks)]
    ):
        claim, item = view.ledger.claims[id], run.item(f"check {id}")
        can_run = claim.check and claim.text == claim.first.text
        choices = ({"run": "Run it in the sandbox"} if can_run else {}) | _BY_HAND if id in unsettled else {}
        done = "Dismissed." if item in last and id in unsettled else "" if id in unsettled else _standing(claim)
        parts, is_waiting = list(_of_check(view, claim)), claim.relevant and not done
        yield Item(item, "check", run.folder, f"{id}: {claim.text}", choices, parts, None, id, is_waiting, done)


def _of_check(view: PanelView, claim: Claim) -> Iterator[Part]:
    ran = next((each for each in reversed(view.ledger.checks) if each.claim == claim.id), None)
    if not claim.check:
        yield Part("", f"It was dropped because its citation failed. How to test it: {claim.test}")
        return
    # Unlabelled until it has run, so that the script alone can be piped to a file.
    yield Part("The script" if ran else "", claim.check.code, "code")
    if ran and ran.repair:
        yield Part("The repaired script, which ran in its place", ran.repair.code, "code")
    if ran:
        yield Part("What it printed", ran.output.rstrip() or "Nothing.", "code")
        yield Part("", view.trial(ran))


def act(state: PanelState, item: Item, choice: str, words: str, config: Path | None) -> str:
    with reuse.following(state.run):
        said = _act(state, item, choice, words, config)
        state.refresh()
    return said


def _act(state: PanelState, item: Item, choice: str, words: str, config: Path | None) -> str:
    if item.kind == "decision":
        owner.decide(state, cast(Literal["ship", "dont"], choice), words)
        return "Your decision is recorded beside the verdict, which stays as it is."
    if item.kind == "check" and choice != "dismiss":
        return _settle(state, item.key, choice, words, config)
    if choice == "clarify":
        dissent = [claim.id for claim in state.ledger.assertions() if claim.status == "surviving-dissent"]
        owner.amend(state, text.line(words), dissent)
    # Not an entry, so the verdict stays as it is.
    state.run.journal.append("action", "", Action(item.id, cast(Choice, choice), text.line(words)))
    return follow_up(state.run, item, choice, config)


def _settle(state: PanelState, id: str, choice: str, how: str, config: Path | None) -> str:
    run, before, fault = state.run, state.run.mode, ""
    if choice == "run":
        fault = owner.approve(state, id, sandbox.working(configs.load(archive.config_of(run.start.id, config)))).why
    else:
        owner.find(state, id, choice == "holds", how)
    if fault:
        found = f"The check settled nothing: {fault}. It stays, to be settled by hand."
    else:
        found = "Recorded." if id in state.ledger.remarks else _standing(state.claim(id))
    return f"{found} The verdict is {'still' if run.mode == before else 'now'} {_MODES[run.mode or 'human-call']}."


def _standing(claim: Claim) -> str:
    if not claim.ruling:
        return f"{claim.id} {'is not settled' if claim.standing else 'no longer stands'}."
    return f"{claim.id} is {claim.status}, by {'you' if claim.ruling.by == 'owner' else 'a test'}."
