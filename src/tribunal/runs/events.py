"""What the journal holds for every protocol."""

from typing import Literal

import msgspec

from tribunal.evidence.snapshot import Snapshot
from tribunal.records.value import Value
from tribunal.seats.failures import Cause

ASKED, DECLINED = "checks asked for", "checks declined"
"""The steps that record what the user said about the seats' checks."""
SANDBOX_WORKS = "sandbox works"
Choice = Literal["accept", "show", "clarify", "escalate", "release", "dismiss", "answer", "outcome"]


class SeatInfo(Value, frozen=True):
    """All that a run records of a seat. How to reach it stays in the user's config."""

    id: str
    name: str
    family: str
    kind: str
    model: str | None = None
    scripted: bool = False
    effort: str | None = None

    @property
    def label(self) -> str:
        return f"{self.name} (scripted)" if self.scripted else self.name


class Replacement(Value, frozen=True):
    """The user seated another model in a seat's place. It has that seat's id."""

    seat: SeatInfo
    after: int
    """How many calls the run had made."""


class Start(Value, frozen=True):
    protocol: str
    id: str
    """Random. It is also the seed of every shuffle."""
    title: str
    date: str
    seats: tuple[SeatInfo, ...]
    brief: str
    """The text of brief.md."""
    project: str
    """The way from the run's folder to the project's root."""
    snapshot: Snapshot
    plan: msgspec.Raw
    """The protocol's own settings."""


class Call(Value, frozen=True):
    step: str
    seat: str
    stem: str
    """Its files are calls/STEM.prompt.md and calls/STEM.answer.md."""
    prompt_digest: str
    answer_digest: str
    seconds: float
    cause: Cause | None = None
    detail: str = ""
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    unread: tuple[str, ...] | None = None


class Halt(Value, frozen=True):
    waiting: bool
    message: str
    dead: tuple[str, ...] = ()


class Concluded(Value, frozen=True):
    """As much of a verdict event as is the same for every protocol."""

    class Verdict(Value, frozen=True):
        mode: str

    rules: int
    files: dict[str, str]
    """The hash of each report."""
    verdict: Verdict | None = None


class Action(Value, frozen=True):
    """A person's choice in the inbox."""

    item: str
    choice: Choice
    text: str = ""
