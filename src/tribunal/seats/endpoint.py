"""A seat behind an OpenAI-compatible API: a provider's, a gateway's, or a server of the user's own."""

import asyncio
import os
import re
import time
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from tribunal import limits
from tribunal.errors import BadInput
from tribunal.seats import chat_api, environment, failures, file_tools, http, responses_api, service, wire
from tribunal.seats.config import SeatConfig
from tribunal.seats.failures import Cause
from tribunal.seats.file_tools import FileTools
from tribunal.seats.seat import BYTES_PER_TOKEN, Reply, Seat, SeatRequest
from tribunal.seats.wire import Json, Turn

_KEPT_FOR_ANSWER = 0.15
"""The share of the context that tools may not fill."""
_ABOUT_A_SCHEMA = re.compile(r"response.?(?:format|mime)|schema|grammar|json mode", re.I)
_ABOUT_TOOLS = re.compile(r"\btool|function.?call", re.I)


class EndpointSeat(Seat):
    kind = "endpoint"
    context_tokens = 128_000

    def __init__(self, name: str, config: SeatConfig) -> None:
        super().__init__(name, config)
        self.takes_schema = config.schema is not False
        # A server may ignore tools without a word. Unless it is known not to, the files are in the prompt as well.
        self.has_tools, self.has_files = config.files is not False, bool(config.files)
        self.api: wire.Api = responses_api if config.api == "responses" else chat_api
        if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?/[!-~]*", self.url):
            raise BadInput(f"the url of seat {name} must be like http://HOST:PORT/v1.")
        if not config.model:
            raise BadInput(f"seat {name} has a url, so it needs a model too.")

    @property
    def url(self) -> str:
        return service.address(self.config.url or "", self.api.PATH, chat_api.PATH, responses_api.PATH)

    def check(self) -> None:
        if not self.config.key_env:
            return
        # Where the user wrote key_env, they may have put the key itself there.
        variable = self.config.key_env if self._names_a_variable else "the variable that key_env names"
        if not (key := os.environ.get(self.config.key_env, "").strip()):
            raise BadInput(f"seat {self.name} takes its key from {variable}, which is not set.")
        if not re.fullmatch(r"[ -~]*", key):
            raise BadInput(f"the key of seat {self.name} holds a line break or a character that is not ASCII.")

    @property
    def _names_a_variable(self) -> bool:
        return bool(re.fullmatch(r"[A-Z]+(?:_[A-Z\d]+)+", self.config.key_env or ""))

    def cure(self, cause: Cause) -> str:
        if cause == "not logged in":
            return f"Check the key in {self.config.key_env}" if self.config.key_env else "Give it a key, with key_env"
        return "Add credit, or wait until its limit resets" if cause == "quota" else super().cure(cause)

    def after_malformed_answer(self) -> None:
        """Some servers take a schema and ignore it. The text form needs no help from them."""
        self.takes_schema = False

    async def call(self, request: SeatRequest) -> Reply:
        deadline, since, replies = time.monotonic() + self.config.timeout, list[Json](), list[Reply]()
        offered = file_tools.wording().tools if self.has_tools and any(request.copy.project.iterdir()) else []
        room = (self.context_tokens or 0) * BYTES_PER_TOKEN * (1 - _KEPT_FOR_ANSWER) - len(request.prompt.encode())
        tools, must_answer = FileTools(request.copy.project, int(room)), False
        while True:
            turn = await self._turn(request, since, offered, must_answer, deadline)
            replies.append(turn.reply)
            if turn.reply.cause or not turn.calls:
                missed = (name for name, span in request.must_read.items() if not tools.has_served(name, span))
                return replace(_in_all(replies), unread=tuple(missed) if self.has_files and request.must_read else None)
            if must_answer:
                return replace(_in_all(replies), cause="cut off", detail="it went on calling tools, and gave no answer")
            if must_answer := tools.room <= 0 or len(replies) > limits.TOOL_TURNS:
                tools.room = 0
            since += turn.said
            for call in turn.calls:
                since.append(self.api.result(call, await asyncio.to_thread(tools.run, call)))

    async def _turn(
        self, request: SeatRequest, since: Sequence[Json], tools: Sequence[Json], must_answer: bool, deadline: float
    ) -> Turn:
        def failure(response: http.Response) -> Reply:
            return self._failure(response, bool(request.schema), bool(tools) and not since)

        body = {"model": self.model, **self.api.body(request, since, tools, self.effort, self.sampling)}
        body |= {"tool_choice": "none"} if must_answer and tools else {}
        response = await post(
            self.url, body, self.config, lambda busy: failure(busy).cause in ("rate limit", "error"), deadline
        )
        if isinstance(response, Reply):
            return Turn(response)
        if response.status in (404, 405) and self.api is responses_api and not since:
            self.api = chat_api  # The provider's address was changed to that of a gateway, which has only this one.
            return await self._turn(request, since, tools, must_answer, deadline)
        return self.api.read(response.body, request) if response.status == 200 else Turn(failure(response))

    def _failure(self, response: http.Response, has_schema: bool, has_tools: bool) -> Reply:
        cause = failures.diagnose(response.said)
        if response.status in (400, 404, 422, 500, 501) and cause in ("error", "refused"):
            schema = has_schema and response.status != 404 and _ABOUT_A_SCHEMA.search(response.said)
            tools = has_tools and _ABOUT_TOOLS.search(response.said)
            # A seat that has its files in the prompt loses little with the tools, so any refusal is tried without.
            if not self.has_files and (tools or (has_tools and not schema and response.status in (400, 422))):
                cause = "no tools"
            elif schema or tools:
                cause = "no schema" if schema else "no tools"
        # Before it is cut, or a part of the key would be left.
        said = environment.scrub(response.body[:5000].decode(errors="replace"), self.secrets)
        return Reply(cause=cause, detail=f"{response.status}: {said[:300]}")


async def post(
    url: str,
    body: object,
    config: SeatConfig,
    waiting_helps: Callable[[http.Response], bool] = lambda _: False,
    deadline: float | None = None,
) -> http.Response | Reply:
    """A Reply if the server gave no response worth reading."""
    key = os.environ.get(config.key_env or "", "").strip()
    seconds = config.timeout if deadline is None else deadline - time.monotonic()
    try:
        response = await http.post(url, msgspec.json.encode(body), key, seconds, config.key_header, waiting_helps)
    except TimeoutError:
        return Reply(cause="time-out", detail=f"after {config.timeout:g} s")
    except http.Unreachable as error:
        return Reply(cause="unreachable", detail=str(error))
    if len(response.body) >= limits.OUTPUT_BYTES:
        return Reply(cause="too long", detail="its output passed the limit of 64 MiB")
    return response


def _in_all(replies: list[Reply]) -> Reply:
    """The last reply, with what all of them used. A request that failed outright reports nothing, and used nothing."""
    paid = [reply for reply in replies if not reply.cause or reply.input_tokens is not None]
    figures = {key: [getattr(reply, key) for reply in paid] for key in ("input_tokens", "output_tokens", "cost_usd")}
    return replace(replies[-1], **{key: sum(all) if all and None not in all else None for key, all in figures.items()})
