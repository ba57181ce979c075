"""Read a frozen file as text, whatever it was saved in."""

import re

_MEDIA = re.compile(
    r"\.(?:a?png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd|mp[34]|m4a|wav|ogg|flac|webm|mov|avi|woff2?|[ot]tf|eot)$",
    re.I,
)
_LONE_CR = re.compile(r"\r(?!\n)")


def is_plain(data: bytes) -> bool:
    """Git, a seat's tools and Tribunal all read it as the same lines."""
    if b"\0" in data or data.count(b"\r") != data.count(b"\r\n"):
        return False
    return data.isascii() or data.decode(errors="ignore").encode() == data


def detect(data: bytes) -> str | None:
    """The encoding of a file that is not plain, or None if it is binary."""
    import chardet  # Slow to load, and seldom needed.

    return chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]


def decode(data: bytes, encoding: str) -> str:
    """A NUL would make tools take the text for binary, and git ends no line at a lone CR."""
    return _LONE_CR.sub("\n", data.decode(encoding, "replace").removeprefix("\ufeff").replace("\0", "␀"))


def is_media(name: str) -> bool:
    return bool(_MEDIA.search(name))
