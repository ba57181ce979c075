"""What the two forms of OpenAI's API have in common. `chat_api` and `responses_api` each give one."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tribunal.seats import failures
from tribunal.seats.file_tools import ToolCall
from tribunal.seats.seat import Reply, SeatRequest

Json = dict[str, Any]


@dataclass(frozen=True)
class Turn:
    reply: Reply
    calls: Sequence[ToolCall] = ()
    said: Sequence[Json] = ()
    """To be sent back as it came: some models refuse to go on without the signature of their reasoning."""


class Api(Protocol):
    PATH: str

    def body(
        self,
        request: SeatRequest,
        since: Sequence[Json],
        tools: Sequence[Json],
        effort: str | None,
        sampling: Mapping[str, float],
    ) -> Json: ...

    def read(self, body: bytes, request: SeatRequest) -> Turn: ...

    def result(self, call: ToolCall, text: str) -> Json: ...


def unreadable(body: bytes, what: str) -> Turn:
    text = body[:1000].decode(errors="replace")
    return Turn(Reply(body, failures.diagnose(text), f"it sent no {what}: {text[:200]}"))


def figure(usage: object, key: str) -> float | None:
    """Servers give these as numbers, strings, objects or null, and no answer is lost over one."""
    try:
        value = float(usage[key])  # type: ignore[index]
    except (TypeError, ValueError, LookupError, OverflowError):
        return None
    return value if 0 <= value < sys.maxsize else None


def tokens(usage: object, key: str) -> int | None:
    return None if (value := figure(usage, key)) is None else int(value)
