"""What every kind of seat has in common."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tribunal.errors import BadInput
from tribunal.evidence.copies import Copy
from tribunal.records.citation import Span
from tribunal.records.value import Value
from tribunal.seats import environment, failures, families
from tribunal.seats.config import SeatConfig
from tribunal.seats.failures import Cause

# Code runs to about three bytes a token, and prose to four. Erring low refuses a little early and cuts nothing.
BYTES_PER_TOKEN = 3
SMALL_KINDS = ("local",)
"""Their models write little, tend to loop and seldom copy exactly, so they get tighter schemas."""
ANSWER_TOKENS = 1500


@dataclass(frozen=True)
class SeatRequest:
    step: str
    prompt: str
    schema: dict[str, Any] | None
    copy: Copy
    desk: Path
    """Where, in the run, a prompt for a person would go."""
    search: bool = False
    must_read: Mapping[str, Span | None] = field(default_factory=dict)
    """The files under review, by their names in the copy, with their lines if not all."""


class Reply(Value, frozen=True):
    text: bytes = b""
    cause: Cause | None = None
    detail: str = ""
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    unread: tuple[str, ...] | None = None
    """Those of `must_read` that it was not given whole. None unless Tribunal's own tools did its reading."""


class Seat(ABC):
    kind: str
    has_files = False
    """It reads the files itself, so its prompt only names them."""
    has_tools = False
    """Tribunal offers it tools to read with."""
    takes_schema = False
    can_search = False
    context_tokens: int | None = None
    queue: str | None = None
    """Seats with the same queue compete for one machine, and are called one at a time."""
    sampling: dict[str, float] = {}

    def __init__(self, name: str, config: SeatConfig, family: str | None = None) -> None:
        family = config.family or family or families.of(config.model or config.local or "")
        if not family:
            raise BadInput(
                f"seat {name} needs a family, such as `family: qwen`, so that it can be told from the others."
            )
        self.name, self.config, self.family = name, config, family.strip().lower()
        self.model, self.effort = config.model, config.effort
        self.context_tokens = config.context or self.context_tokens

    @property
    def own_names(self) -> list[str]:
        """What the model might call itself."""
        return [self.family, *filter(None, [self.model])]

    @property
    def secrets(self) -> dict[str, str]:
        """By name, the values that must stay out of the record."""
        return environment.configured(self.config)

    @property
    def small(self) -> bool:
        return self.kind in SMALL_KINDS

    def check(self) -> None:  # noqa: B027 (most seats have nothing to check)
        """Refuse, before any call, what is bound to fail."""

    def is_at_hand(self) -> bool:
        """False if `prepare` would have to download it."""
        return True

    def for_step(self, step: str) -> "Seat":
        """The match only sorts claims, so a cheaper model may do it."""
        if step != "match" or not self.config.match_model:
            return self
        cheaper = copy.copy(self)
        cheaper.model = self.config.match_model
        return cheaper

    def at(self, temperature: float | None, seed: int) -> "Seat":
        """The seat at that temperature, or with None at its own. A program cannot be told, and ignores it."""
        tuned = copy.copy(self)
        tuned.sampling = {} if temperature is None else {"temperature": temperature}
        tuned.sampling |= {"seed": seed} if temperature else {}
        return tuned

    def prepare(self, say: Callable[[str], None]) -> None:  # noqa: B027
        """Slow set-up, such as a download. A dry run skips it."""

    def after_malformed_answer(self) -> None:  # noqa: B027
        """Its chance to change how it is asked."""

    def wrap_prompt(self, prompt: str) -> str:
        """The prompt as this seat must be sent it, which is also how it is recorded."""
        return prompt

    def fits(self, prompt: str) -> bool:
        needed = len(prompt.encode()) // BYTES_PER_TOKEN + ANSWER_TOKENS
        return self.context_tokens is None or needed <= self.context_tokens

    def cure(self, cause: Cause) -> str:
        return failures.cure(cause)

    @abstractmethod
    async def call(self, request: SeatRequest) -> Reply: ...
