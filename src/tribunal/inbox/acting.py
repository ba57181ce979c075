"""Carry out a person's choice. Each is an event in that run's journal, and none calls a seat."""

from datetime import date
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from tribunal import disk, loop, text
from tribunal.archive import outcomes
from tribunal.checks import sandbox
from tribunal.errors import BadInput
from tribunal.hearing import convene
from tribunal.inbox.items import NEEDS_TEXT, OF_ITS_OWN, Item, own_module
from tribunal.protocols.ask import conversation
from tribunal.protocols.ask import method as ask
from tribunal.protocols.panel import amend, settle
from tribunal.protocols.panel.docket import Docket
from tribunal.records.turns import Action, Choice
from tribunal.runs import archive, escalation
from tribunal.runs.run import DESK, Run
from tribunal.seats import bench
from tribunal.seats import config as configs


def act(item: Item, choice: str, words: str, delta: str, config: Path | None) -> str:
    """What happened, as a sentence."""
    bench.refuse_recursion()
    if choice not in item.choices:
        raise BadInput(f'item {item.id} takes {" or ".join(item.choices)}, and not "{choice}".')
    if choice in NEEDS_TEXT and not words.strip():
        raise BadInput(f"{choice} needs a text: {NEEDS_TEXT[choice].lower()}.")
    if item.kind == "outcome":
        values = {"outcome_date": date.today().isoformat(), "outcome": words, "verdict_held": choice}
        retro = outcomes.record(item.folder, values | {"template_delta": delta})
        if archive.is_run(item.folder):
            with Run.open(item.folder) as run:
                run.journal.append("action", "", Action(item.id, "outcome", choice))
        return f"Recorded in {archive.shown(retro)}."

    with Run.open(item.folder) as run:
        if item.kind in OF_ITS_OWN.values():
            return str(own_module(run).act(run, item, choice, words, config))
        resume = f'Run "tribunal resume {run.shown}" to go on.'
        if item.kind == "prompt":
            disk.write(run.folder / DESK / f"{item.key}.answer.md", words)
            run.journal.append("action", "", Action(item.id, "answer"))
            return f"The reply is saved. {resume}"
        if item.kind == "check" and choice != "dismiss":
            return _settle(run, item.key, choice, words, config)
        if choice == "clarify":
            _clarify(run, item, text.line(words))
        _record(run, item, Action(item.id, cast(Choice, choice), text.line(words)))
        if choice == "escalate":
            event = {"event_id": item.id, "question": item.title, "escalated": True}
            loop.run(escalation.announce(run, item.id, event, configs.load(archive.config_of(run.start.id, config))))
        said = {
            "accept": "The majority view is accepted, and tagged as highly uncertain.",
            "show": "Every view stands, side by side.",
            "clarify": f"Your clarification will go to every seat. {resume}",
            "escalate": "It is escalated, and stays in the inbox.",
            "release": f'The answer is released. Read it with "tribunal show {run.shown}".',
        }
        return said.get(choice, "Dismissed.")


def _record(run: Run, item: Item, action: Action) -> None:
    """An ask's answer shows what was chosen, so it is written again. A verdict stays as it is."""
    if run.start.protocol == "ask" and item.block:
        run.enter("action", action)
        ask.conclude(run)
    else:
        run.journal.append("action", "", action)


def _settle(run: Run, claim: str, choice: str, how: str, config: Path | None) -> str:
    docket = Docket(run)
    if choice == "run":
        settings = configs.load(archive.config_of(run.start.id, config))
        result = settle.approve(docket, claim, sandbox.working(settings))
        found = (
            f"The check settled nothing: {result.why}." if result.why else f"{claim} is {docket.claim(claim).status}."
        )
    else:
        settle.find(docket, claim, choice == "holds", how)
        found = f"{claim} is {docket.claim(claim).status}."
    return f"{found} The mode is now {run.mode}."


def _clarify(run: Run, item: Item, words: str) -> None:
    if run.start.protocol == "panel":
        docket = Docket(run)
        dissent = [claim.id for claim in docket.ledger.assertions() if claim.status == "surviving-dissent"]
        amend.amend(docket, words, dissent)
        return
    if not ask.view(run).is_done:
        raise BadInput(f'the last turn of {run.shown} has no answer yet. Run "tribunal resume {run.shown}" first.')
    turn = conversation.turns(run)[int(item.key) - 1]
    question = f"{turn.plan.brief.questions[0]}\n\nTo clarify: {words}"
    brief = convene.written(replace(turn.plan.brief, questions=(question,)), run.root).brief
    run.enter("turn", conversation.following(run, replace(turn, plan=replace(turn.plan, brief=brief))))
