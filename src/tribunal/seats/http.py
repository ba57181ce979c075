"""One POST, with a deadline on the whole of it, tried again while the server is only busy."""

import asyncio
import os
import re
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache

from tribunal import limits

_BUSY = (429, 500, 502, 503, 504, 529)
_TRIES = 4


class Unreachable(Exception):
    pass


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    retry_after: str

    def pause(self, default: float) -> float:
        """The seconds that the server asks for before another try."""
        if re.fullmatch(r"\d+(?:\.\d+)?", self.retry_after):
            return float(self.retry_after)
        try:
            return max(0.0, parsedate_to_datetime(self.retry_after).timestamp() - time.time())
        except ValueError:
            return default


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
        client = httpx.AsyncClient(headers=headers, timeout=None, verify=url.startswith("https:") and _certificates())
        async with asyncio.timeout(seconds), client:
            for attempt in range(_TRIES):
                async with client.stream("POST", url, content=body) as sent:
                    received = bytearray()
                    async for chunk in sent.aiter_raw():
                        received += chunk
                        if len(received) >= limits.OUTPUT_BYTES:
                            break
                response = Response(sent.status_code, bytes(received), sent.headers.get("Retry-After", "").strip())
                pause = response.pause(default=0.5 * 2**attempt)
                is_last = attempt == _TRIES - 1 or time.monotonic() + pause >= deadline
                if is_last or response.status not in _BUSY or not waiting_helps(response):
                    break
                await asyncio.sleep(pause)
    except (httpx.HTTPError, httpx.InvalidURL, ImportError, ValueError) as error:
        raise Unreachable(_first_cause(error)) from None
    return response


@cache
def _certificates() -> ssl.SSLContext:
    """The system's, which is where a company puts its own."""
    return ssl.create_default_context()


def _first_cause(error: BaseException) -> str:
    """The client says only that "all connection attempts failed"."""
    while cause := error.__cause__ or error.__context__:
        error = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else cause
    return os.strerror(error.errno) if isinstance(error, ConnectionError) and error.errno else str(error)
