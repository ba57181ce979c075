"""OpenAI's Responses API, the only one in which its reasoning models call tools."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from tribunal.seats import wire
from tribunal.seats.failures import Cause
from tribunal.seats.file_tools import ToolCall
from tribunal.seats.seat import Reply, SeatRequest
from tribunal.seats.wire import Json, Turn

PATH = "/responses"


class _Part(msgspec.Struct):
    text: str = ""
    refusal: str = ""


class _Item(msgspec.Struct):
    type: str
    content: list[_Part] | None = None
    call_id: str = ""
    name: str = ""
    arguments: Any = None


class _Response(msgspec.Struct):
    output: list[Json]
    status: str | None = None
    incomplete_details: Json | None = None
    model: str | None = None
    usage: Any = None


def body(
    request: SeatRequest,
    since: Sequence[Json],
    tools: Sequence[Json],
    effort: str | None,
    sampling: Mapping[str, float],
) -> Json:
    # By default the vendor would keep the user's files for 30 days.
    asked: Json = {"input": [{"role": "user", "content": request.prompt}, *since], "store": False}
    if request.schema:
        asked["text"] = {
            "format": {"type": "json_schema", "name": request.step, "strict": True, "schema": request.schema}
        }
    if tools:
        asked["tools"] = [{"type": "function", "strict": False, **tool} for tool in tools]
    if "temperature" in sampling:
        asked["temperature"] = sampling["temperature"]
    return asked | ({"reasoning": {"effort": effort}} if effort else {})


def read(body: bytes, request: SeatRequest) -> Turn:
    try:
        response = msgspec.json.decode(body.decode(errors="replace"), type=_Response)
        items = msgspec.convert(response.output, list[_Item])
    except (msgspec.MsgspecError, RecursionError):
        return wire.unreadable(body, "response")
    # Earlier messages are narration.
    parts = next((item.content or [] for item in reversed(items) if item.type == "message"), [])
    refusal, why = "".join(part.refusal for part in parts), (response.incomplete_details or {}).get("reason")
    cause: Cause | None = None
    detail = ""
    if refusal or why == "content_filter":
        cause, detail = "refused", refusal
    elif response.status != "completed":
        cause, detail = "cut off", f"it did not report a finished answer: {why or response.status}"
    taken, given = (wire.tokens(response.usage, key) for key in ("input_tokens", "output_tokens"))
    reply = Reply("".join(part.text for part in parts).encode(), cause, detail, response.model, taken, given)
    calls = [ToolCall(item.call_id, item.name, item.arguments) for item in items if item.type == "function_call"]
    # Nothing is stored, so an item's id would be looked up in vain. Reasoning goes back only where it came whole.
    said = [
        item if item.get("encrypted_content") else {key: value for key, value in item.items() if key != "id"}
        for item in response.output
        if item["type"] != "reasoning" or item.get("encrypted_content")
    ]
    return Turn(reply, calls, said)


def result(call: ToolCall, text: str) -> Json:
    return {"type": "function_call_output", "call_id": call.id, "output": text}
