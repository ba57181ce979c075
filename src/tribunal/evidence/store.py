"""The frozen bytes, by content, so that a run outlives edits to the project.

What a commit holds is read from git. Everything else is kept in the user's cache.
"""

import hashlib
import os
import re
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from tribunal import disk
from tribunal.evidence import folders, git, objects, streams
from tribunal.evidence.snapshot import File
from tribunal.evidence.streams import Stream

KEEP_DAYS = 60
BLOB = ".blob"
"""Ends a digest that is git's id for the content, committed or not. Any other digest is a plain SHA-256."""
_DAY = 86_400
_DIGEST = re.compile(rf"[0-9a-f]{{64}}|(?:{objects.ID.pattern})\{BLOB}")


def digest_like(other: str, stream: Stream, size: int) -> str:
    """The content's digest, of the same kind as the other."""
    if not other.endswith(BLOB):
        return streams.sha256(stream())
    total = hashlib.new("sha1" if len(other) == 40 + len(BLOB) else "sha256", b"blob %d\0" % size)
    for chunk in stream():
        total.update(chunk)
    return total.hexdigest() + BLOB


def is_at(path: Path, file: File) -> bool:
    """Whether that file on disk is the frozen one."""
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    return digest_like(file.digest, streams.of_file(str(path)), file.size) == file.digest


class Store:
    def __init__(self, root: Path | None = None) -> None:
        """Without the project's `root`, only the cache is read."""
        self.root = root
        self.folder = disk.cache_folder() / "frozen"
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)

    def path(self, digest: str) -> str:
        # A journal may come from someone else's commit, so its hashes are not trusted as file names.
        if not _DIGEST.fullmatch(digest):
            raise FileNotFoundError(digest)
        return f"{self.folder}/{digest}"

    def put(self, data: bytes) -> str:
        digest = disk.digest(data)
        try:
            # Straight to its place, which spares a rename for each file. `keep` knows one that was left short.
            _create(self.path(digest), streams.of_bytes(data))
        except FileExistsError:
            if not self.keep(digest, len(data)):
                self.add(digest, streams.of_bytes(data))
        return digest

    def put_stream(self, stream: Stream, executable: bool) -> File:
        """Hashed as it is written, since the file may change between two readings."""
        total, size, draft = hashlib.sha256(), 0, self._draft()
        with open(draft, "wb") as file:
            for chunk in stream():
                total.update(chunk)
                size += file.write(chunk)
        os.replace(draft, self.path(total.hexdigest()))
        return File(total.hexdigest(), size, executable)

    def add(self, digest: str, stream: Stream) -> None:
        """For content whose digest is known."""
        _create(draft := self._draft(), stream)
        os.replace(draft, self.path(digest))

    def keep(self, digest: str, size: int) -> bool:
        """Whether it is in the cache, whole. If so, it starts to age again."""
        try:
            os.utime(path := self.path(digest))
            return os.stat(path).st_size == size
        except FileNotFoundError:
            return False

    def lacking(self, files: Collection[File]) -> set[File]:
        """Those that are neither in the cache nor in git."""
        missing = {file for file in files if not self.keep(file.digest, file.size)}
        ids = {file: blob for file in missing if (blob := _blob_id(file))}
        if ids and self.root:
            with folders.scratch() as scratch, suppress(git.GitError):
                sizes = objects.Objects(self.root, scratch / "git").sizes(ids.values())
                missing -= {file for file, id in ids.items() if sizes.get(id) == file.size}
        return missing

    def get(self, digest: str) -> bytes:
        """From the cache, which has all that Tribunal itself made."""
        with open(self.path(digest), "rb", buffering=0) as file:
            return file.readall()

    def read(self, file: File) -> bytes:
        return b"".join(chunk for stream in self.streams([file]) for chunk in stream())

    def streams(self, files: Collection[File]) -> Iterator[Stream]:
        """One for each file, which lasts until the next is asked for."""
        ids = [None if not (blob := _blob_id(file)) or self.keep(file.digest, file.size) else blob for file in files]
        with ExitStack() as stack:
            blobs = None
            if any(ids) and self.root:
                held = objects.Objects(self.root, stack.enter_context(folders.scratch()) / "git")
                blobs = held.read([(id, file.size) for id, file in zip(ids, files, strict=True) if id])
                stack.callback(blobs.close)
            for id, file in zip(ids, files, strict=True):
                yield next(blobs) if id and blobs else self._cached(file)

    def matches(self, file: File, digest: str) -> bool:
        """Whether the file has that digest, which may be of the other kind."""
        if len(digest) == len(file.digest) or not digest:
            return digest == file.digest
        return any(digest_like(digest, stream, file.size) == digest for stream in self.streams([file]))

    def prune(self) -> None:
        stamp, now = self.folder / "pruned", time.time()
        if stamp.exists() and now - stamp.stat().st_mtime < _DAY:
            return
        stamp.touch()
        for entry in os.scandir(self.folder):
            with suppress(FileNotFoundError):
                if now - entry.stat().st_mtime > KEEP_DAYS * _DAY:
                    os.unlink(entry.path)

    def _cached(self, file: File) -> Stream:
        if file.size > streams.CHUNK:
            return lambda: streams.of_file(self.path(file.digest))()
        return lambda: iter((streams.read_small(self.path(file.digest)),))

    def _draft(self) -> str:
        return f"{self.folder}/draft.{os.urandom(8).hex()}"


def _create(path: str, stream: Stream) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
    try:
        for chunk in stream():
            streams.write(descriptor, chunk)
    finally:
        os.close(descriptor)


def _blob_id(file: File) -> str | None:
    """Nor are a journal's hashes trusted as names for git, which would take `HEAD:.env` for one."""
    return file.digest.removesuffix(BLOB) if file.digest.endswith(BLOB) and _DIGEST.fullmatch(file.digest) else None
