"""Something in a run that waits for a person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from tribunal import loop, protocols
from tribunal.ledger.disagreement import Disagreement
from tribunal.runs import archive, escalation
from tribunal.runs.run import Run
from tribunal.seats import config as configs

Kind = Literal[
    "held",
    "escalation",
    "clarification",
    "disagreement",
    "decision",
    "check",
    "prompt",
    "outcome",
    "stopped",
    "checkpoint",
    "review",
]


@dataclass(frozen=True)
class Part:
    """One of the things that a person must see before they choose."""

    title: str
    source: str | Callable[[], str]
    style: Literal["words", "document", "code", "summary"] = "words"
    """A summary is Markdown that Tribunal wrote. All the others are shown as they are."""
    mark: str = ""
    """The words in it that the choice is about."""

    @cached_property
    def text(self) -> str:
        return self.source if isinstance(self.source, str) else self.source()

    def __str__(self) -> str:
        # The bar keeps a line of a document from passing for one of ours.
        lines = [f"│ {line}" for line in self.text.split("\n")] if self.style == "document" else [self.text]
        return "\n".join([*[f"{self.title}:"] * bool(self.title), *lines])


@dataclass(frozen=True)
class Item:
    id: str
    kind: Kind
    folder: Path
    title: str
    choices: dict[str, str] = field(default_factory=dict)
    parts: Sequence[Part] = ()
    block: Disagreement | None = None
    key: str = ""
    """The claim, the turn or the call that it is about."""
    waiting: bool = True
    """The run needs it, or someone asked for it to be seen to. Only these are in the short list."""
    done: str = ""
    """What was done about it, if anything. It can still be looked at, and perhaps acted on."""
    question: str = ""
    """What the run was asked, where its title does not say."""

    @property
    def body(self) -> str:
        return "\n\n".join(str(part) for part in self.parts if part.text)


def summary_of(folder: Path) -> Part:
    """Written only when it is opened, so that a list of many runs neither writes nor holds their summaries."""
    return Part("", lambda: getattr(protocols.view(Run.read(folder)), "summary", ""), "summary")


def follow_up(run: Run, item: Item, choice: str, config: Path | None) -> str:
    """After a choice on a disagreement is journalled: escalate it if that was the choice, and say what happened."""
    if choice == "escalate":
        event = {"event_id": item.id, "question": item.title, "escalated": True}
        settings = configs.load(archive.config_of(run.start.id, config))
        told = loop.run(escalation.announce(run, item.id, event, settings))
        return f"It is escalated, and stays in the inbox. {told}"
    said = {
        "accept": f"Recorded: {item.choices.get('accept', '').replace('Accept', 'you accept', 1)}.",
        "show": "Recorded: all the views are kept, side by side.",
        "clarify": "Your clarification is recorded, for every seat.",
        "release": f'The answer is released. Read it with "tribunal show {run.shown}".',
    }
    return said.get(choice, "Dismissed.")
