"""A file's bytes, a chunk at a time, so that its size does not decide how much memory is needed."""

import codecs
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from tribunal import limits
from tribunal.evidence import encodings

CHUNK = limits.MIB
Stream = Callable[[], Iterator[bytes]]
"""Each call starts from the beginning. Every chunk but the last is full."""


def of_bytes(data: bytes) -> Stream:
    return lambda: iter((data,))


def of_file(path: str) -> Stream:
    def chunks() -> Iterator[bytes]:
        with open(path, "rb") as file:
            yield from iter(partial(file.read, CHUNK), b"")

    return chunks


def write(descriptor: int, chunk: bytes) -> None:
    while chunk:
        chunk = chunk[os.write(descriptor, chunk) :]


def read_small(path: str) -> bytes:
    """Python's file objects cost more than a small file's reading does."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        data = b""
        while chunk := os.read(descriptor, 1 << 16):
            data += chunk
        return data
    finally:
        os.close(descriptor)


def head(stream: Stream) -> bytes:
    return next(stream(), b"")


def whole(stream: Stream) -> bytes:
    return b"".join(stream())


def sha256(chunks: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for chunk in chunks:
        total.update(chunk)
    return total.hexdigest()


def is_plain(stream: Stream) -> bool:
    """What `encodings.is_plain` says of the whole."""
    decoder, held = codecs.getincrementaldecoder("utf-8")(), b""
    try:
        for chunk in stream():
            # A character or a CRLF may lie across two chunks.
            lines = held + decoder.decode(chunk).encode()
            held = b"\r" * lines.endswith(b"\r")
            if not encodings.is_plain(lines.removesuffix(held)):
                return False
        return not decoder.decode(b"", final=True) and not held
    except UnicodeDecodeError:
        return False


def detect(stream: Stream) -> str | None:
    """The encoding of a file that is not plain, or None if it is binary."""
    chunks = stream()
    encoding = encodings.detect(start := next(chunks, b""))
    if not encoding or len(start) < CHUNK:
        return encoding
    if encodings.is_wide(encoding):
        return None if any(map(encodings.has_narrow_text, chunks)) else encoding
    telling = b""
    while len(telling) < CHUNK and (chunk := next(chunks, b"")):
        telling += b"".join(line for line in chunk.splitlines(keepends=True) if not line.isascii())
    return encodings.detect(start + telling)


def can_be_read_as(stream: Stream, encoding: str) -> bool:
    """Whether it has no NUL, and comes back the same from that encoding."""
    again = codecs.iterencode(codecs.iterdecode(stream(), encoding, "ignore"), encoding, "ignore")
    return not any(b"\0" in chunk for chunk in stream()) and sha256(again) == sha256(stream())


def as_utf8(stream: Stream, encoding: str) -> Iterator[bytes]:
    """What `encodings.decode` makes of the whole."""
    if len(start := head(stream)) < CHUNK:
        yield encodings.decode(start, encoding).encode()
        return
    has_lf, held = any("\n" in text for text in codecs.iterdecode(stream(), encoding, "backslashreplace")), ""
    for number, text in enumerate(codecs.iterdecode(stream(), encoding, "backslashreplace")):
        lines = held + (text if number else text.removeprefix("\ufeff"))
        held = "\r" * lines.endswith("\r")
        yield encodings.as_lines(lines.removesuffix(held), has_lf).encode()
    yield encodings.as_lines(held, has_lf).encode()
