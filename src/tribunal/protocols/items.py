"""Something in a run that waits for a person."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from tribunal import loop
from tribunal.ledger.disagreement import Disagreement
from tribunal.runs import archive, escalation
from tribunal.runs.run import Run
from tribunal.seats import config as configs

Kind = Literal[
    "held",
    "escalation",
    "clarification",
    "disagreement",
    "check",
    "prompt",
    "outcome",
    "stopped",
    "checkpoint",
    "review",
]


@dataclass(frozen=True)
class Item:
    id: str
    kind: Kind
    folder: Path
    title: str
    choices: dict[str, str] = field(default_factory=dict)
    body: str = ""
    block: Disagreement | None = None
    key: str = ""
    """The claim, the turn or the call that it is about."""
    waiting: bool = True
    """If not, it is not listed, but a block that has been shown can still be acted on."""


def follow_up(run: Run, item: Item, choice: str, config: Path | None) -> str:
    """After a choice on a disagreement is journalled: escalate it if that was the choice, and say what happened."""
    if choice == "escalate":
        event = {"event_id": item.id, "question": item.title, "escalated": True}
        loop.run(escalation.announce(run, item.id, event, configs.load(archive.config_of(run.start.id, config))))
    said = {
        "accept": "The majority view is accepted, and tagged as highly uncertain.",
        "show": "All the views are kept, side by side.",
        "clarify": f'Your clarification will go to every seat. Run "tribunal resume {run.shown}" to go on.',
        "escalate": "It is escalated, and stays in the inbox.",
        "release": f'The answer is released. Read it with "tribunal show {run.shown}".',
    }
    return said.get(choice, "Dismissed.")
