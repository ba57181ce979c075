"""One POST, with a deadline on the whole of it, tried again while the server is only busy."""

import asyncio
import ipaddress
import os
import re
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import msgspec

from tribunal import limits
from tribunal.seats import failures

_BUSY = (429, 500, 502, 503, 504, 529)
_TRIES = 4


class Unreachable(Exception):
    pass


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    retry_after: str

    @property
    def said(self) -> str:
        """Which limit was met comes late in the text. Any other error may go on to repeat the prompt."""
        return f"{self.status}: {self.body[: 4000 if self.status == 429 else 400].decode(errors='replace')}"

    def pause(self, default: float) -> float:
        """The seconds that the server asks for before another try."""
        if re.fullmatch(r"\d+(?:\.\d+)?", self.retry_after):
            return float(self.retry_after)
        try:
            return max(0.0, parsedate_to_datetime(self.retry_after).timestamp() - time.time())
        except ValueError:
            if asked := re.search(r"(?i)(?:retry|try again) (?:in|after) (\d{1,6}(?:\.\d+)?) ?(ms|s)", self.said):
                return float(asked[1]) / (1000 if asked[2] == "ms" else 1)
            return 20.0 if failures.is_per_minute(self.said) else default


class _Failed(msgspec.Struct):
    error: dict[str, Any] | None = None
    choices: list["_Failed"] | None = None


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback or ipaddress.ip_address(host).is_unspecified
    return host == "localhost" or host.endswith(".localhost")


async def post(
    url: str,
    body: bytes,
    key: str,
    seconds: float,
    key_header: str | None = None,
    waiting_helps: Callable[[Response], bool] = lambda _: False,
) -> Response:
    """The key goes as a bearer token, unless it has a header of its own. No redirect is followed."""
    import httpx  # Slow to load, and a run with CLI seats needs none.

    # Unpacked, a small reply could be far over the limit before its size is seen.
    headers = {"Content-Type": "application/json", "User-Agent": "tribunal", "Accept-Encoding": "identity"}
    headers |= {key_header or "Authorization": key if key_header else f"Bearer {key}"} if key else {}
    deadline = time.monotonic() + seconds
    try:
        # Loading the certificates takes longer than a local server takes to answer.
        verify = url.startswith("https:") and _certificates()
        # A proxy is on another machine, and cannot reach this one's servers.
        client = httpx.AsyncClient(headers=headers, timeout=None, verify=verify, trust_env=not is_local(url))
        async with asyncio.timeout(seconds), client:
            for attempt in range(_TRIES):
                async with client.stream("POST", url, content=body) as sent:
                    received = bytearray()
                    async for chunk in sent.aiter_raw():
                        received += chunk
                        if len(received) >= limits.OUTPUT_BYTES:
                            break
                status = _status_within(received) if sent.status_code == 200 else sent.status_code
                response = Response(status, bytes(received), sent.headers.get("Retry-After", "").strip())
                pause = response.pause(default=0.5 * 2**attempt)
                is_last = attempt == _TRIES - 1 or time.monotonic() + pause >= deadline
                if is_last or response.status not in _BUSY or not waiting_helps(response):
                    break
                await asyncio.sleep(pause)
    except (httpx.HTTPError, httpx.InvalidURL, ImportError, ValueError) as error:
        raise Unreachable(_first_cause(error) + _advice(url, _first_cause(error))) from None
    return response


def _status_within(body: bytearray) -> int:
    """A gateway that has already sent its 200 can report a failure only in the body."""
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        failed = msgspec.json.decode(body, type=_Failed)
        # An answer that was begun may hold an objection, and is kept: only a limit is worth asking again for.
        for each in (failed, *(failed.choices or ())):
            code = str(each.error.get("code") or each.error.get("status")) if each.error else ""
            if each.error and failures.diagnose(f"{code} {each.error.get('message')}") == "rate limit":
                return 429
            if not failed.choices and re.fullmatch(r"[45]\d\d", code):
                return int(code)
    return 200


def _advice(url: str, cause: str) -> str:
    if "CERTIFICATE_VERIFY_FAILED" in cause:
        return "; if your company signs its own certificates, set SSL_CERT_FILE to the file that has them"
    names = (
        name for scheme in (url.partition(":")[0], "all") for name in (f"{scheme}_proxy", f"{scheme.upper()}_PROXY")
    )
    proxy = next(filter(os.environ.get, names), None)
    return f"; {proxy} is set, so check that proxy, or list the host in no_proxy" if proxy and not is_local(url) else ""


@cache
def _certificates() -> ssl.SSLContext:
    """The system's, which is where a company puts its own. Python from python.org on macOS finds none."""
    import certifi

    system = ssl.get_default_verify_paths()
    return ssl.create_default_context(cafile=None if system.cafile or system.capath else certifi.where())


def _first_cause(error: BaseException) -> str:
    """The client says only that "all connection attempts failed"."""
    while cause := error.__cause__ or error.__context__:
        error = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else cause
    return os.strerror(error.errno) if isinstance(error, ConnectionError) and error.errno else str(error)
