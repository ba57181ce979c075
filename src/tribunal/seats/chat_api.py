"""Chat Completions, which nearly every server speaks."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from tribunal.seats import wire
from tribunal.seats.failures import Cause
from tribunal.seats.file_tools import ToolCall
from tribunal.seats.seat import Reply, SeatRequest
from tribunal.seats.wire import Json, Turn

PATH = "/chat/completions"


class _Part(msgspec.Struct):
    type: str = "text"
    text: Any = ""


class _Function(msgspec.Struct):
    name: str = ""
    arguments: Any = None


class _Call(msgspec.Struct):
    function: _Function
    id: str | None = None


class _Message(msgspec.Struct):
    content: str | list[_Part | str] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None

    @property
    def text(self) -> str:
        parts = [self.content] if isinstance(self.content, str) else self.content or []
        texts = (
            part if isinstance(part, str) else part.text
            for part in parts
            if isinstance(part, str) or part.type in ("text", "output_text")
        )
        return "".join(str(text or "") for text in texts)


class _Choice(msgspec.Struct):
    message: Json
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    model: Any = None
    usage: Any = None
    system_fingerprint: Any = None


def body(
    request: SeatRequest,
    since: Sequence[Json],
    tools: Sequence[Json],
    effort: str | None,
    sampling: Mapping[str, float],
) -> Json:
    asked: Json = {"messages": [{"role": "user", "content": request.prompt}, *since], **sampling}
    if request.schema:
        shape = {"name": request.step, "strict": True, "schema": request.schema}
        asked["response_format"] = {"type": "json_schema", "json_schema": shape}
    if tools:
        asked["tools"] = [{"type": "function", "function": tool} for tool in tools]
    return asked | ({"reasoning_effort": effort} if effort else {})


def read(body: bytes, request: SeatRequest) -> Turn:
    try:
        completion = msgspec.json.decode(body.decode(errors="replace"), type=_Completion)
        choice = completion.choices[0]
        message = msgspec.convert(choice.message, _Message)
    except (msgspec.MsgspecError, IndexError, RecursionError):
        return wire.unreadable(body, "chat completion")
    usage, finish = completion.usage, choice.finish_reason
    taken, given = wire.tokens(usage, "prompt_tokens"), wire.tokens(usage, "completion_tokens")
    cause: Cause | None = None
    detail = ""
    if message.refusal or finish == "content_filter":
        cause, detail = "refused", message.refusal or ""
    elif finish in ("length", "model_length", "max_tokens"):
        cause, detail = "cut off", "it reached its limit of output tokens"
    elif finish == "error":
        cause, detail = "error", "the server failed in mid-answer"
    # Ollama drops the middle of a prompt that is past its context, and says so only in its log.
    elif completion.system_fingerprint == "fp_ollama" and 0 < (taken or 0) < len(request.prompt.split()):
        cause, detail = "too long", f"the server read only {taken} tokens of the prompt"
    model = completion.model if isinstance(completion.model, str) else None
    reply = Reply(message.text.encode(), cause, detail, model, taken, given, wire.figure(usage, "cost"))
    calls = [ToolCall(each.id or "", each.function.name, each.function.arguments) for each in message.tool_calls or ()]
    return Turn(reply, calls, [{"role": "assistant", **choice.message}])


def result(call: ToolCall, text: str) -> Json:
    return {"role": "tool", "tool_call_id": call.id, "content": text}
