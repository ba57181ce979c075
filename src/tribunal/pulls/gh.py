"""GitHub's API, through `gh api`, which holds the login and knows the host and the repository."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec

from tribunal import text
from tribunal.errors import BadInput
from tribunal.evidence import git
from tribunal.seats import environment

T = TypeVar("T")
_SECONDS, _LONGEST_WAIT, _TRIES = 60, 120, 3
_NO_LOGIN = 4
_CHANGES_OUTPUT = ("GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG")
_LOG_IN = 'Run "gh auth login", or set GH_TOKEN.'


class Failed(BadInput):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class _Complaint(msgspec.Struct):
    message: str = ""
    errors: list[object] = []


@dataclass(frozen=True)
class _Response:
    status: int
    headers: dict[str, str]
    body: bytes

    def read(self, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=kind)
        except msgspec.DecodeError as error:
            raise Failed(f"GitHub's answer could not be read: {error}.") from None

    @property
    def complaint(self) -> str:
        try:
            said = self.read(_Complaint)
        except Failed:
            return "no reason given"
        return text.line("; ".join(map(str, [said.message, *said.errors])))[:300].rstrip(".")

    @property
    def wait(self) -> float | None:
        """The seconds that a rate limit asks for. None if this is no rate limit."""
        if self.status not in (403, 429):
            return None
        if (after := self.headers.get("retry-after", "")).isdecimal():
            return int(after)
        reset = self.headers.get("x-ratelimit-reset", "")
        if self.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return max(int(reset) - time.time(), 1)
        return 60 if self.status == 429 or "rate limit" in self.complaint.lower() else None


@dataclass(frozen=True)
class GitHub:
    root: Path
    say: Callable[[str], None]

    def get(self, path: str, kind: type[T]) -> T:
        return self._ask("GET", path).read(kind)

    def send(self, method: str, path: str, body: object, kind: type[T]) -> T:
        return self._ask(method, path, body).read(kind)

    def every(self, path: str, kind: type[list[T]]) -> Iterator[T]:
        for page in count(1):
            response = self._ask("GET", f"{path}{'&' if '?' in path else '?'}per_page=100&page={page}")
            yield from response.read(kind)
            if 'rel="next"' not in response.headers.get("link", ""):
                return

    def _ask(self, method: str, path: str, body: object = None) -> _Response:
        """Only a rate limit is tried again. After any other failure, a post may have been made all the same."""
        for left in reversed(range(_TRIES)):
            response = self._run(method, path, body)
            if (wait := response.wait) is None:
                break
            if not left or wait > _LONGEST_WAIT:
                raise Failed(f"GitHub's rate limit was reached. Wait {wait:.0f} seconds.")
            self.say(f"GitHub's rate limit was reached. Waiting {text.count(round(wait), 'second')}.")
            time.sleep(wait)
        if response.status >= 300:
            cure = f" {_LOG_IN}" if response.status == 401 else ""
            if response.status in (403, 404) and method != "GET":
                cure = ' The login needs the permission "pull-requests: write".'
            raise Failed(f"GitHub answered {response.status} ({response.complaint}).{cure}", response.status)
        return response

    def _run(self, method: str, path: str, body: object) -> _Response:
        if not (program := environment.which("gh")):
            raise Failed('--pr and --post need gh, GitHub\'s command line. Install it, and run "gh auth login".')
        argv = [program, "api", "--include", "--method", method, path, *(() if body is None else ("--input", "-"))]
        env = {name: value for name, value in git.environment().items() if name not in _CHANGES_OUTPUT}
        data = b"" if body is None else msgspec.json.encode(body)
        try:
            done = subprocess.run(argv, input=data, cwd=self.root, env=env, capture_output=True, timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failed(f"GitHub did not answer within {_SECONDS} seconds.") from None
        head, *rest = re.split(rb"\r?\n\r?\n", done.stdout, maxsplit=1)
        if not (status := re.match(rb"HTTP/\S+ (\d{3})", head)):
            said = text.line(done.stderr.decode(errors="replace"))[:300].rstrip(".")
            raise Failed(f"gh is not logged in. {_LOG_IN}" if done.returncode == _NO_LOGIN else f"gh failed: {said}.")
        fields = (line.partition(":") for line in head.decode(errors="replace").splitlines()[1:])
        return _Response(int(status[1]), {name.lower(): value.strip() for name, _, value in fields}, b"".join(rest))
