"""Carry out a person's choice. Each is an event in that run's journal, and none calls a seat."""

from datetime import date
from pathlib import Path

from tribunal import disk, protocols
from tribunal.archive import outcomes
from tribunal.errors import BadInput
from tribunal.inbox.items import NEEDS_TEXT
from tribunal.protocols.items import Item
from tribunal.runs import archive
from tribunal.runs.events import Action
from tribunal.runs.run import WAITING_DIR, Run
from tribunal.seats import select


def act(item: Item, choice: str, words: str, delta: str, config: Path | None) -> str:
    """What happened, as a sentence."""
    select.refuse_recursion()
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
        if item.kind not in ("prompt", "stopped") and (own := protocols.part(run, "inbox")):
            return str(own.act(protocols.state(run), item, choice, words, config))
        if choice == "answer":
            disk.write(run.folder / WAITING_DIR / f"{item.key}.answer.md", words)
            run.journal.append("action", "", Action(item.id, "answer"))
            return f'The reply is saved. Run "tribunal resume {run.shown}" to go on.'
        run.journal.append("action", "", Action(item.id, "dismiss"))
        return "Dismissed."
