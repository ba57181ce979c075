"""A loopback mock of four model APIs: OpenAI Responses and Chat Completions, Anthropic Messages, and Gemini.

`Mock(respond)` calls `respond(request)` for each model call, and sends the Turn that it returns. Every answer
reports 1000 tokens in (200 of them cached) and 50 out, from the model "<requested>-served".
"""

import gzip
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scripted_seat import fill


@dataclass
class Turn:
    text: str = ""
    status: int = 200
    quota: bool = False
    stop: str | None = None  # "length" or "refuse"
    call: dict | None = None  # {"name": ..., "args": ...}, or "input" for a free-form tool
    headers: dict = field(default_factory=dict)
    body: dict | None = None  # sent as it is
    extra: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    body: dict
    headers: dict
    query: str = ""

    @property
    def text(self):
        """Every string in the body."""

        def strings(value):
            if isinstance(value, dict | list):
                return [s for item in (value.values() if isinstance(value, dict) else value) for s in strings(item)]
            return [value] if isinstance(value, str) else []

        return "\n".join(strings(self.body))

    @property
    def offers_tools(self):
        return bool(self.body.get("tools")) or "additional_tools" in self.text


def error_body(api, status, quota):
    msg = {
        400: "Bad request",
        401: "Invalid API key",
        404: "Model not found",
        429: "You exceeded your current quota" if quota else "Rate limit reached",
        500: "Internal server error",
    }[status]
    if api == "anthropic":
        kind = {
            400: "invalid_request_error",
            401: "authentication_error",
            404: "not_found_error",
            429: "rate_limit_error",
            500: "api_error",
        }[status]
        return {"type": "error", "error": {"type": kind, "message": msg}}
    if api == "gemini":
        err = {
            "code": status,
            "message": msg,
            "status": {
                400: "INVALID_ARGUMENT",
                401: "UNAUTHENTICATED",
                404: "NOT_FOUND",
                429: "RESOURCE_EXHAUSTED",
                500: "INTERNAL",
            }[status],
        }
        if quota:
            err["details"] = [
                {
                    "@type": "type.googleapis.com/google.rpc.QuotaFailure",
                    "violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}],
                }
            ]
        return {"error": err}
    code = {
        400: "invalid_request_error",
        401: "invalid_api_key",
        404: "model_not_found",
        429: "insufficient_quota" if quota else "rate_limit_exceeded",
        500: "server_error",
    }[status]
    return {"error": {"message": msg, "type": code, "code": code}}


# Each builder returns (whole response, stream events).
def responses(model, text, call, stop, n):
    items = [
        {
            "type": "message",
            "id": f"msg_{n}",
            "role": "assistant",
            "status": "completed",
            "content": [{"type": "output_text", "text": text, "annotations": []}],
        }
    ]
    if call:
        item = {"id": f"fc_{n}", "call_id": f"call_{n}", "name": call["name"], "status": "completed"}
        if "namespace" in call:
            item["namespace"] = call["namespace"]
        item.update(
            {"type": "custom_tool_call", "input": call["input"]}
            if "input" in call
            else {"type": "function_call", "arguments": json.dumps(call["args"])}
        )
        items.append(item)
    full = {
        "id": f"resp_{n}",
        "object": "response",
        "created_at": 1,
        "model": model,
        "output": items,
        "status": "incomplete" if stop else "completed",
        "incomplete_details": stop and {"reason": "max_output_tokens" if stop == "length" else "content_filter"},
        "usage": {
            "input_tokens": 1000,
            "input_tokens_details": {"cached_tokens": 200},
            "output_tokens": 50,
            "output_tokens_details": {"reasoning_tokens": 10},
            "total_tokens": 1050,
        },
    }
    ev = [{"type": "response.created", "response": {**full, "status": "in_progress", "output": [], "usage": None}}]
    for i, item in enumerate(items):
        is_msg = item["type"] == "message"
        ev.append(
            {
                "type": "response.output_item.added",
                "output_index": i,
                "item": {**item, "content": []} if is_msg else item,
            }
        )
        if is_msg:
            ev.append(
                {
                    "type": "response.output_text.delta",
                    "item_id": item["id"],
                    "output_index": i,
                    "content_index": 0,
                    "delta": text,
                }
            )
        ev.append({"type": "response.output_item.done", "output_index": i, "item": item})
    ev.append({"type": "response." + full["status"], "response": full})
    return full, ev


def chat(model, text, call, stop, n):
    msg = {"role": "assistant", "content": text}
    if call:
        msg["tool_calls"] = [
            {
                "index": 0,
                "id": f"call_{n}",
                "type": "function",
                "function": {"name": call["name"], "arguments": json.dumps(call["args"])},
            }
        ]
    fin = "tool_calls" if call else {"length": "length", "refuse": "content_filter", None: "stop"}[stop]
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 50,
        "total_tokens": 1050,
        "prompt_tokens_details": {"cached_tokens": 200},
    }
    base = {"id": f"chatcmpl-{n}", "created": 1, "model": model, "object": "chat.completion.chunk"}
    return (
        {
            **base,
            "object": "chat.completion",
            "usage": usage,
            "choices": [{"index": 0, "message": msg, "finish_reason": fin}],
        },
        [
            {**base, "choices": [{"index": 0, "delta": msg, "finish_reason": None}]},
            {**base, "choices": [{"index": 0, "delta": {}, "finish_reason": fin}]},
            {**base, "choices": [], "usage": usage},
            "[DONE]",
        ],
    )


def anthropic(model, text, call, stop, n):
    blocks = [{"type": "text", "text": text}]
    if call:
        blocks.append({"type": "tool_use", "id": f"toolu_{n}", "name": call["name"], "input": call["args"]})
    fin = "tool_use" if call else {"length": "max_tokens", "refuse": "refusal", None: "end_turn"}[stop]
    usage = {"input_tokens": 800, "cache_read_input_tokens": 200, "cache_creation_input_tokens": 0, "output_tokens": 50}
    full = {
        "id": f"msg_{n}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": blocks,
        "stop_reason": fin,
        "stop_sequence": None,
        "usage": usage,
    }
    ev = [{"type": "message_start", "message": {**full, "content": [], "stop_reason": None}}]
    for i, b in enumerate(blocks):
        first, delta = (
            ({**b, "text": ""}, {"type": "text_delta", "text": text})
            if b["type"] == "text"
            else ({**b, "input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(b["input"])})
        )
        ev += [
            {"type": "content_block_start", "index": i, "content_block": first},
            {"type": "content_block_delta", "index": i, "delta": delta},
            {"type": "content_block_stop", "index": i},
        ]
    return full, [
        *ev,
        {"type": "message_delta", "delta": {"stop_reason": fin}, "usage": {"output_tokens": 50}},
        {"type": "message_stop"},
    ]


def gemini(model, text, call, stop, n):
    parts = [{"text": text}] + ([{"functionCall": {"name": call["name"], "args": call["args"]}}] if call else [])
    full = {
        "candidates": [
            {
                "content": {"role": "model", "parts": parts},
                "index": 0,
                "finishReason": {"length": "MAX_TOKENS", "refuse": "SAFETY", None: "STOP"}[stop],
            }
        ],
        "modelVersion": model,
        "responseId": f"r{n}",
        "usageMetadata": {
            "promptTokenCount": 1000,
            "cachedContentTokenCount": 200,
            "candidatesTokenCount": 50,
            "totalTokenCount": 1050,
        },
    }
    return full, [full]


ROUTES = {"/responses": responses, "/chat/completions": chat, "/messages": anthropic, "enerateContent": gemini}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *args):
        pass

    def reply(self, status, body, kind="application/json", headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": str(len(data)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def do_GET(self):
        # There is no WebSocket here, and 426 asks for plain HTTP.
        listed = {"object": "list", "data": [], "models": self.server.models}
        self.reply(426 if self.headers.get("Upgrade") else 200, listed)

    do_HEAD = do_GET

    def read_body(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if "chunked" in self.headers.get("Transfer-Encoding", ""):
            while size := int(self.rfile.readline(), 16):
                raw += self.rfile.read(size)
                self.rfile.readline()
            self.rfile.readline()
        try:
            return json.loads(gzip.decompress(raw) if self.headers.get("Content-Encoding") == "gzip" else raw)
        except ValueError:
            return {}

    def do_POST(self):
        request = Request(self.path.split("?")[0], self.read_body(), dict(self.headers), self.path.partition("?")[2])
        if request.path.endswith(("count_tokens", ":countTokens")):
            return self.reply(200, {"input_tokens": 1000, "totalTokens": 1000})
        build = next((build for end, build in ROUTES.items() if request.path.endswith(end)), None)
        if not build and request.path != "/api/chat":  # Ollama's, which is answered with a Turn's `body`.
            return self.reply(404, {"error": {"message": "no such route"}})
        self.server.requests.append(request)
        turn = self.server.respond(request)
        turn = Turn(turn) if isinstance(turn, str) else turn
        if turn.status != 200 or turn.body:
            body = turn.body or error_body(build.__name__, turn.status, turn.quota)
            return self.reply(turn.status, body, headers=turn.headers)
        model = request.body.get("model") or "".join(re.findall(r"models/([^:]+):", request.path))
        whole, events = build(f"{model}-served", turn.text, turn.call, turn.stop, len(self.server.requests))
        if not (request.body.get("stream") or "streamGenerate" in request.path):
            return self.reply(200, whole | turn.extra)
        return self.reply(200, "".join(map(frame, events)), "text/event-stream")


def frame(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    return (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"


class Mock(ThreadingHTTPServer):
    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond, self.requests, self.models = respond, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, request, client_address):
        pass  # Clients drop their keep-alive connections when they exit.

    def close(self):
        self.shutdown()
        self.server_close()


def playing(script):
    """Answer as a scripted seat would, telling the step from the prompt."""

    def respond(request):
        steps = {"Round 0: answer": "r0", "Match: these": "match", "Round 1: cross": "r1", "Round 2, the last": "r2"}
        step = next((step for words, step in steps.items() if words in request.text), None)
        return fill(script.get(step, "NONE"), request.text)

    return respond


def healthy(respond, read):
    """A model that also passes `doctor`. `read(path)` is its call of the tool that reads a file."""

    def answer(request):
        if found := re.search(r"What is (\d+) plus (\d+)", request.text):
            return str(int(found[1]) + int(found[2]))
        if "word.txt" not in request.text:
            return respond(request)
        word = re.search(r"(?m)^(?: *1\W+)?([0-9a-f]{8})$", request.text)
        return word[1] if word else Turn("Reading.", call=read("word.txt"))

    return answer
