"""A seat on an Ollama server, through its own API: the OpenAI-compatible one cannot set the context or guard it."""

import os
from urllib.parse import urlsplit

import msgspec

from tribunal.errors import BadInput
from tribunal.seats import endpoint, environment, failures, http
from tribunal.seats.adapter import AdapterSeat
from tribunal.seats.config import SeatConfig
from tribunal.seats.failures import Cause
from tribunal.seats.seat import Reply, SeatRequest

_PORT = 11434


class _Message(msgspec.Struct):
    content: str = ""


class _Chat(msgspec.Struct):
    message: _Message
    model: str | None = None
    done_reason: str | None = None
    prompt_eval_count: int | None = None
    eval_count: int | None = None


class OllamaSeat(AdapterSeat):
    def __init__(self, name: str, config: SeatConfig) -> None:
        if not config.model:
            raise BadInput(f'seat {name} needs a model, as in ollama:MODEL: one that "ollama list" shows.')
        super().__init__(name, config)
        self.takes_schema = config.schema is not False
        host = config.url or environment.configured(config).get("OLLAMA_HOST") or os.environ.get("OLLAMA_HOST")
        try:
            self.url = address(host or "127.0.0.1")
        except ValueError:
            raise BadInput(f"the OLLAMA_HOST of seat {name} must be HOST, HOST:PORT or an http(s) URL.") from None
        self.queue = "local" if http.is_local(self.url) else self.url

    def check(self) -> None:
        """The server may be on another machine, so no program is needed on this one."""

    def cure(self, cause: Cause) -> str:
        command = {"unreachable": "ollama serve", "not installed": f"ollama pull {self.model}"}.get(cause)
        return f'Run "{command}"' if command else super().cure(cause)

    async def call(self, request: SeatRequest) -> Reply:
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": request.prompt}],
            "stream": False,
            "format": request.schema,
            # Without a bound, a model that loops runs until the deadline.
            "options": {"num_ctx": self.context_tokens, "num_predict": self.context_tokens, **self.sampling},
            # Left on, these drop part of the prompt to make room, and tell only the server's log.
            "truncate": False,
            "shift": False,
        }
        body |= {"think": self.effort} if self.effort else {}
        response = await endpoint.post(f"{self.url}/api/chat", body, self.config)
        if isinstance(response, Reply):
            return response
        said = f"{response.status}: {response.body[:300].decode(errors='replace')}"
        if response.status == 404:
            return Reply(cause="not installed", detail=said)
        if response.status != 200:
            return Reply(cause=failures.diagnose(said), detail=said)
        try:
            return self._read(msgspec.json.decode(response.body, type=_Chat), request)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return Reply(cause="error", detail=f"it sent no chat answer: {said}")

    def _read(self, chat: _Chat, request: SeatRequest) -> Reply:
        cause: Cause | None = None
        detail, read = "", chat.prompt_eval_count
        # An older server ignores `truncate`. It then reads a full window, or fewer tokens than there are words.
        if read and (read < len(request.prompt.split()) or read >= (self.context_tokens or read + 1)):
            cause, detail = "too long", f"the server read only {read} tokens of the prompt"
        elif chat.done_reason != "stop":
            cause, detail = "cut off", "it did not report a finished answer"
        return Reply(chat.message.content.encode(), cause, detail, chat.model, read, chat.eval_count)


def address(host: str) -> str:
    """As Ollama reads it: a bare host is plain HTTP, on Ollama's own port."""
    url = urlsplit(host if "://" in host else f"http://{host}")
    if url.scheme not in ("http", "https") or not url.hostname:
        raise ValueError(host)
    if url.port is None and "://" not in host:
        url = url._replace(netloc=f"{url.netloc}:{_PORT}")
    return url.geturl().rstrip("/")
