"""Blobs straight from git's object store, byte for byte."""

import fcntl
import os
import re
import subprocess
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from tribunal.errors import BadInput
from tribunal.evidence import git, streams

ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# Left to itself, git maps whole packs into memory.
_SPARING = ("-c", "core.packedGitWindowSize=4m", "-c", "core.packedGitLimit=24m", "-c", "core.deltaBaseCacheLimit=24m")
STREAMING = ("-c", "core.bigFileThreshold=1m")
_MOST_READERS = 4
_BLOBS_FOR_A_READER = 500


class Objects:
    """An empty repository that borrows a project's objects.

    It has none of the settings, attributes, replacements or remotes that could run a driver, alter a blob or fetch one.
    """

    def __init__(self, root: Path, folder: Path) -> None:
        self.folder = folder
        said = os.fsdecode(git.git(root, "rev-parse", "--show-object-format", "--git-path", "objects"))
        hashes, _, objects = said.removesuffix("\n").partition("\n")
        git.git(
            folder.parent, "init", "--quiet", "--bare", "--template=", f"--object-format={hashes}", folder.name, env={}
        )
        (folder / "objects/info/alternates").write_bytes(bytes((root / objects).resolve()))
        self._env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
        self._env |= {"GIT_CONFIG_PARAMETERS": "", "GIT_CONFIG_COUNT": "0", "GIT_DIR": str(folder)}

    def __call__(self, *args: str, stdin: bytes = b"") -> bytes:
        settings = (*_SPARING, "-c", f"core.attributesFile={os.devnull}")
        return git.git(self.folder, *settings, *args, stdin=stdin, env=self._env)

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        """Of those that are here, and are blobs."""
        listing = self("cat-file", "--batch-check", "--buffer", stdin=_lines(ids)).decode()
        return {id: int(size) for id, size in re.findall(r"(?m)^(\w+) blob (\d+)$", listing)}

    def read(self, blobs: Sequence[tuple[str, int]]) -> Generator[streams.Stream]:
        """Each blob, by its id and size. A large one is unpacked only as far as it is read."""
        small = [id for id, size in blobs if size <= streams.CHUNK]
        count = min(os.cpu_count() or 1, _MOST_READERS, 1 + len(small) // _BLOBS_FOR_A_READER, len(small))
        with ExitStack() as stack:
            # Unpacking is most of the work, so several processes do it, and are read in turns.
            readers = [stack.enter_context(self._reader(small[first::count])) for first in range(count)]
            turn = 0
            for id, size in blobs:
                if size > streams.CHUNK:
                    yield partial(self._large, id, size)
                    continue
                reader, turn = readers[turn], (turn + 1) % count
                _expect(reader, id, size)
                yield streams.of_bytes(_take(reader, id, size))
                reader.read(1)

    def _large(self, id: str, size: int) -> Iterator[bytes]:
        with self._reader([id]) as reader:
            _expect(reader, id, size)
            for done in range(0, size, streams.CHUNK):
                yield _take(reader, id, min(streams.CHUNK, size - done))

    @contextmanager
    def _reader(self, ids: Sequence[str]) -> Iterator[IO[bytes]]:
        with TemporaryFile(dir=self.folder) as wanted:
            wanted.write(_lines(ids))
            wanted.seek(0)
            argv = ["git", *_SPARING, *STREAMING, "cat-file", "--batch", "--buffer"]
            env = git.environment() | self._env
            with subprocess.Popen(
                argv, stdin=wanted, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env, bufsize=1 << 16
            ) as process:
                assert process.stdout
                with suppress(AttributeError, OSError):  # Only Linux has it. It lets git unpack ahead of the reader.
                    fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, streams.CHUNK)
                try:
                    yield process.stdout
                finally:
                    process.kill()


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{id}\n" for id in ids).encode()


def _expect(reader: IO[bytes], id: str, size: int) -> None:
    if reader.readline() != f"{id} blob {size}\n".encode():
        raise lost(id)


def _take(reader: IO[bytes], id: str, size: int) -> bytes:
    if len(data := reader.read(size)) != size:
        raise lost(id)
    return data


def lost(id: str) -> BadInput:
    return git.GitError(f'git cannot read the blob {id[:12]}. Fetch its commit again, or run "git fsck".')
