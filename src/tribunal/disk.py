"""Reading what people saved, writing what must survive a kill, and where the user's folders are."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from tribunal import limits
from tribunal.errors import BadInput

PART = ".part"


def read_text(path: Path, what: str, errors: str = "strict") -> str:
    try:
        with path.open("rb") as file:
            return as_text(file.read(limits.TEXT_BYTES + 1), f"{what} {path}", errors)
    except OSError as error:
        raise BadInput(f"cannot read {what} {path}: {error.strerror}.") from None


def as_text(data: bytes, where: str, errors: str = "strict") -> str:
    if len(data) > limits.TEXT_BYTES:
        raise BadInput(f"{where} is over the limit of 2 MiB.")
    try:
        return data.decode("utf-8-sig", errors).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise BadInput(f"{where} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from None


def write(path: Path, content: str | bytes) -> None:
    """Replace a file so that a reader finds the old content or the new, never a part."""
    with staged({path: content}):
        pass


@contextmanager
def staged(files: Mapping[Path, str | bytes]) -> Iterator[None]:
    """The files are on disk as drafts before the block, and take their names only if it succeeds."""
    try:
        for path, content in files.items():
            with naming(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                draft_of(path).unlink(missing_ok=True)
                with draft_of(path).open("xb") as file:
                    file.write(_bytes(content))
                    file.flush()
                    os.fsync(file.fileno())
        yield
    except Exception:
        for path in files:
            with suppress(OSError):
                draft_of(path).unlink()
        raise
    for path in files:
        with naming(path):
            draft_of(path).replace(path)


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}{PART}")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A failed write names no file, or a draft that the user has never heard of."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


def fault(error: OSError) -> str:
    return f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error.strerror or str(error)


def digest(content: str | bytes) -> str:
    return hashlib.sha256(_bytes(content)).hexdigest()


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("tribunal")


def config_folder() -> Path:
    import platformdirs

    return platformdirs.user_config_path("tribunal")


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
