"""A seat behind an OpenAI-compatible endpoint: Ollama, vLLM, a hosted gateway."""

import os
import re
from collections.abc import Callable
from typing import Any

import msgspec

from tribunal import limits
from tribunal.errors import BadInput
from tribunal.seats import failures, http
from tribunal.seats.config import SeatConfig
from tribunal.seats.seat import Reply, Seat, SeatRequest


class _Part(msgspec.Struct):
    type: str = "text"
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    model: str | None = None
    usage: _Usage | None = None
    system_fingerprint: str | None = None


class EndpointSeat(Seat):
    kind = "endpoint"
    context_tokens = 128_000

    def __init__(self, name: str, config: SeatConfig) -> None:
        super().__init__(name, config)
        self.takes_schema = config.schema
        self.url = (config.url or "").rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?/[!-~]*", self.url):
            raise BadInput(f"the url of seat {name} must be like http://HOST:PORT/v1.")
        if not config.model:
            raise BadInput(f"seat {name} has a url, so it needs a model too.")

    def check(self) -> None:
        if self.config.key_env and not os.environ.get(self.config.key_env):
            raise BadInput(f"seat {self.name} takes its key from the variable that key_env names, which is not set.")

    def cure(self, cause: failures.Cause) -> str:
        return "Check the key that its key_env names" if cause == "not logged in" else super().cure(cause)

    async def call(self, request: SeatRequest) -> Reply:
        body = {"model": self.model, **chat_request(request), **self.sampling}
        response = await post(self.url, body, self.config, lambda busy: _failure(busy, request).cause != "quota")
        if isinstance(response, Reply):
            return response
        return read_completion(response.body, request) if response.status == 200 else _failure(response, request)


async def post(
    url: str, body: object, config: SeatConfig, waiting_helps: Callable[[http.Response], bool] = lambda _: False
) -> http.Response | Reply:
    """A Reply if the server gave no response worth reading."""
    key = os.environ.get(config.key_env or "", "").strip()
    try:
        response = await http.post(url, msgspec.json.encode(body), key, config.timeout, None, waiting_helps)
    except TimeoutError:
        return Reply(cause="time-out", detail=f"after {config.timeout:g} s")
    except http.Unreachable as error:
        return Reply(cause="unreachable", detail=str(error))
    if len(response.body) >= limits.OUTPUT_BYTES:
        return Reply(cause="too long", detail="its output passed the limit of 64 MiB")
    return response


def chat_request(request: SeatRequest) -> dict[str, Any]:
    body: dict[str, Any] = {"messages": [{"role": "user", "content": request.prompt}]}
    if request.schema:
        shape = {"name": request.step, "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": shape}
    return body


def read_completion(body: bytes, request: SeatRequest) -> Reply:
    text = body.decode(errors="replace")
    try:
        completion = msgspec.json.decode(text, type=_Completion)
        choice = completion.choices[0]
    except (msgspec.DecodeError, IndexError):
        return Reply(body, failures.diagnose(text[:1000]), f"it sent no chat completion: {text[:200]}")
    usage = completion.usage or _Usage()
    cause: failures.Cause | None = None
    detail = ""
    if choice.message.refusal or choice.finish_reason == "content_filter":
        cause, detail = "refused", choice.message.refusal or ""
    elif choice.finish_reason == "length":
        cause, detail = "cut off", "it reached its limit of output tokens"
    elif choice.finish_reason == "error":
        cause, detail = "error", "the server failed in mid-answer"
    # Ollama drops the middle of a prompt that is past its context, and says so only in its log.
    elif completion.system_fingerprint == "fp_ollama" and 0 < (usage.prompt_tokens or 0) < len(request.prompt.split()):
        cause, detail = "too long", f"the server read only {usage.prompt_tokens} tokens of the prompt"
    said = choice.message.content or ""
    answer = (said if isinstance(said, str) else "".join(part.text for part in said if part.type == "text")).encode()
    return Reply(answer, cause, detail, completion.model, usage.prompt_tokens, usage.completion_tokens, usage.cost)


def _failure(response: http.Response, request: SeatRequest) -> Reply:
    said = f"{response.status}: {response.body[:300].decode(errors='replace')}"
    if (
        request.schema
        and response.status in (400, 422, 501)
        and re.search(r"response_format|schema|grammar", said, re.I)
    ):
        return Reply(cause="no schema", detail=said)
    return Reply(cause=failures.diagnose(said), detail=said)
