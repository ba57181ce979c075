"""Read a frozen file as text, whatever it was saved in."""

import re

_MEDIA = re.compile(
    r"\.(?:a?png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd|mp[34]|m4a|wav|ogg|flac|webm|mov|avi|woff2?|[ot]tf|eot)$",
    re.I,
)
# ASCII that was appended to a UTF-16 file would be shown as Chinese.
_NARROW_TEXT = re.compile(rb"[!-~]{2} [ -~]{9}|[ -~]{6}\r?\n\Z")
_LONE_CR = re.compile(r"\r(?!\n)")


def is_plain(data: bytes) -> bool:
    """Git, a seat's tools and Tribunal all read it as the same lines."""
    if b"\0" in data or (b"\r" in data and data.count(b"\r") != data.count(b"\r\n")):
        return False
    return data.isascii() or data.decode(errors="ignore").encode() == data


def detect(data: bytes) -> str | None:
    """The encoding of a file that is not plain, or None if it is binary."""
    import chardet  # Slow to load, and seldom needed.

    def guess(sample: bytes) -> str | None:
        return chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]

    encoding = guess(data)
    if encoding and is_wide(encoding):
        return None if has_narrow_text(data) else encoding
    # Source code is mostly ASCII, which drowns the few lines that tell one encoding from another.
    return encoding and (guess(b"\n".join(line for line in data.split(b"\n") if not line.isascii())) or encoding)


def is_wide(encoding: str) -> bool:
    return encoding.lower().startswith(("utf-16", "utf-32"))


def has_narrow_text(data: bytes) -> bool:
    return bool(_NARROW_TEXT.search(data))


def decode(data: bytes, encoding: str) -> str:
    """No byte is lost."""
    text = data.decode(encoding, "backslashreplace").removeprefix("\ufeff")
    return as_lines(text, has_lf="\n" in text)


def as_lines(text: str, has_lf: bool) -> str:
    """A NUL would make tools take the text for binary, and git ends no line at a lone CR."""
    return _LONE_CR.sub("␍\n" if has_lf else "\n", text.replace("\0", "␀"))


def is_media(name: str) -> bool:
    return bool(_MEDIA.search(name))
