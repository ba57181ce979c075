"""Carry out a person's choice. Each is an event in that run's journal, and none calls a seat."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from tribunal import disk, limits, protocols
from tribunal.archive import outcomes
from tribunal.errors import BadInput
from tribunal.inbox import items
from tribunal.inbox.items import NEEDS_TEXT
from tribunal.protocols.items import Item
from tribunal.records.retro import delta_fault
from tribunal.runs import archive
from tribunal.runs.events import Action
from tribunal.runs.run import WAITING_DIR, Run
from tribunal.seats import select


@dataclass(frozen=True)
class Done:
    said: str
    """What happened, as a sentence."""
    can_go_on: bool = False
    """The run has more to do, and waits for nothing else."""
    next_command: str = ""


def act(item: Item, choice: str, words: str, delta: str, config: Path | None) -> Done:
    select.refuse_recursion()
    if not item.choices:
        raise BadInput(f"item {item.id} needs nothing more. {item.done}")
    if choice not in item.choices:
        raise BadInput(f'item {item.id} takes {" or ".join(item.choices)}, and not "{choice}".')
    if choice in NEEDS_TEXT and not words.strip():
        raise BadInput(f"this choice needs a text: {NEEDS_TEXT[choice][0].lower()}{NEEDS_TEXT[choice][1:]}.")
    if len(words.encode(errors="replace")) > limits.TEXT_BYTES:
        raise BadInput("the text is over the limit of 2 MiB.")
    if item.kind == "outcome":
        return Done(_record_outcome(item, choice, words, delta))
    with Run.open(item.folder) as run:
        had_stopped = any(each.kind == "stopped" for each in items.of_run(run, is_ours=True))
        said = _carry_out(run, item, choice, words, config)
        left = [each for each in items.of_run(run, is_ours=True) if each.waiting]
        if any(each.kind == "stopped" for each in left) or (choice == "answer" and not left):
            # A run that had stopped for its own reasons, such as a limit on calls, was not waiting for this.
            return Done(said, choice == "answer" or not had_stopped, f'Run "tribunal resume {run.shown}" to go on.')
        following = next((each for each in left if each.id != item.id and each.kind == item.kind), None)
        return Done(said, False, f'Next is "{run.inbox(following.id)}".' if following else "")


def _record_outcome(item: Item, held: str, outcome: str, delta: str) -> str:
    if fault := delta_fault(delta):
        raise BadInput(f"{fault.replace('template_delta', 'change to your briefs')}.")
    values = {"outcome_date": date.today().isoformat(), "outcome": outcome, "verdict_held": held}
    retro = outcomes.record(item.folder, values | {"template_delta": delta})
    if archive.is_run(item.folder):
        with Run.open(item.folder) as run:
            run.journal.append("action", "", Action(item.id, "outcome", held))
    return f"Recorded in {archive.shown(retro)}."


def _carry_out(run: Run, item: Item, choice: str, words: str, config: Path | None) -> str:
    if choice == "answer":
        return _save_reply(run, item, words)
    if item.kind == "stopped":
        run.journal.append("action", "", Action(item.id, "dismiss"))
        return "Dismissed."
    state, own = protocols.state(run), protocols.part(run, "inbox")
    assert own, "only a protocol with an inbox has other items"
    said = str(own.act(state, item, choice, words, config))
    state.refresh()
    return said


def _save_reply(run: Run, item: Item, words: str) -> str:
    if not (path := run.folder / WAITING_DIR / f"{item.key}.answer.md").exists():
        raise BadInput("the run has already read this seat's reply, so it cannot be replaced.")
    if words.split() == item.parts[0].text.split():
        raise BadInput("that is the prompt. Paste it into the chat, and give what the chat answers.")
    disk.write(path, words.encode(errors="replace"))
    run.journal.append("action", "", Action(item.id, "answer"))
    return "The reply is replaced." if item.done else "The reply is saved."
