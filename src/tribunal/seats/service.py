"""A JSON service that a run needs and that is no seat: a search engine, or an embeddings endpoint."""

import os
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

import msgspec

from tribunal.errors import BadInput, Incomplete
from tribunal.seats import failures

if TYPE_CHECKING:
    from tribunal.seats.http import Response

T = TypeVar("T")

_SECONDS = 120
_LONGEST_PAUSE = 60


@dataclass(frozen=True)
class Service:
    name: str
    url: str
    key: str = field(repr=False)
    key_header: str | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?/[!-~]*", self.url):
            raise BadInput(f"the url of {self.name} must be like https://HOST/PATH.")
        if not re.fullmatch(r"[!-~]*", self.key):
            raise BadInput(f"the key of {self.name} holds a space or a character that is not ASCII. Set it again.")

    async def ask(self, question: object, shape: type[T]) -> T:
        """Raises Incomplete with the cause and the cure, as a clause that the advice to resume can follow."""
        # The config imports this module, and most commands never make a request.
        from tribunal.seats import http

        def waiting_helps(busy: http.Response) -> bool:
            return not _out_of_quota(busy) and busy.pause(default=0) <= _LONGEST_PAUSE

        try:
            body = msgspec.json.encode(question)
            response = await http.post(self.url, body, self.key, _SECONDS, self.key_header, waiting_helps)
        except TimeoutError:
            raise self.failure("timed out", f"after {_SECONDS} s", "Wait a little") from None
        except http.Unreachable as error:
            raise self.failure("cannot be reached", str(error), "Check its url and the network") from None
        if response.status != 200:
            what, cure = _diagnose(response)
            raise self.failure(what, f"{response.status}: {response.body.decode(errors='replace')}", cure)
        try:
            return msgspec.json.decode(response.body.decode(errors="replace"), type=shape)
        except msgspec.DecodeError as error:
            raise self.failure("gave a malformed answer", str(error), "Check its url") from None

    def failure(self, what: str, detail: str, cure: str) -> Incomplete:
        # Some servers repeat the key that they refuse.
        detail = detail.replace(self.key, "[key]") if self.key else detail
        detail = " ".join("".join(mark if mark.isprintable() else " " for mark in detail[:200]).split())
        return Incomplete(f"{self.name} {what} ({detail}). {cure}")


def address(url: str, path: str, *other_paths: str) -> str:
    """The user may give the url with the path or without, and with a query after it."""
    base, mark, query = url.partition("?")
    for each in (path, *other_paths):
        base = base.rstrip("/").removesuffix(each)
    return base + path + mark + query


def key_in(variable: str | None) -> str:
    return os.environ.get(variable or "", "").strip()


def _out_of_quota(response: "Response") -> bool:
    """Tavily has two statuses of its own for it, and Serper says it with a 400."""
    said = response.body[:1000].decode(errors="replace")
    return response.status in (402, 432, 433) or "Not enough credits" in said or failures.diagnose(said) == "quota"


def _diagnose(response: "Response") -> tuple[str, str]:
    if _out_of_quota(response):
        return "is out of quota", "Add credit or wait until the plan resets"
    if response.status in (401, 403):
        return "refused the key", "Set a valid one"
    if response.status == 429:
        return "hit a rate limit", f"Wait {max(response.pause(default=60), 2):.0f} seconds"
    if response.status >= 500:
        return "failed", "Wait until it is back"
    return "did not take the request", "Check its settings in the config"
