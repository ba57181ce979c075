"""The frozen files as a seat sees them, and the names by which it may mean one."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from tribunal.evidence import encodings, streams
from tribunal.evidence.folders import COPY_PREFIX
from tribunal.evidence.git import GitError
from tribunal.evidence.quotes import Text
from tribunal.evidence.snapshot import BEFORE, DIFF, Snapshot
from tribunal.evidence.store import Store

PATH_CHARACTERS = r"\w./\\@+~-"

_IN_A_COPY = re.compile(rf"^/.*?/{COPY_PREFIX}\w+/project(?:/|$)")


class Tree:
    def __init__(self, snapshot: Snapshot, root: Path | None = None) -> None:
        self.snapshot = snapshot
        self.files = snapshot.files
        self.root = root
        self.store = Store(root)
        self.text = lru_cache(maxsize=64)(self._text)

    def content(self, path: str) -> str | None:
        """None for a binary file, or one that cannot be read."""
        try:
            (content,) = self.contents([path])
        except GitError:
            return None
        return content

    def contents(self, paths: Sequence[str]) -> Iterator[str | None]:
        """Quicker than one at a time, where they come from git."""
        files = [self.snapshot.texts.get(path) or self.files[path] for path in paths]
        for path, stream in zip(paths, self.store.streams(files), strict=True):
            try:
                is_plain = streams.is_plain(stream)
                encoding = "utf-8" if is_plain else self.snapshot.encodings.get(path) or streams.detect(stream)
                yield encodings.decode(streams.whole(stream), encoding) if encoding else None
            except OSError:
                yield None

    def normal(self, named: str) -> str | None:
        """The path from the project's root, or None if it leaves the frozen files."""
        path = posixpath.normpath(_IN_A_COPY.sub("./", named.replace("\\", "/")))
        if re.match(r"/|~/|\.\.(?:/|$)|[A-Za-z]:/", path):
            return None
        return None if any(f"{path}/".startswith(f"{link}/") for link in self.snapshot.links) else path

    def find(self, path: str) -> list[str]:
        """The file of that path, else every file whose path ends so."""
        if path in self.files:
            return [path]
        candidates = self._by_last_word.get(_last_word(path), [])
        found = [name for shown, name in candidates if shown == path]
        found = found or [name for shown, name in candidates if shown.endswith(f"/{path}")]
        # A seat's folder is named "project", and a diff calls its two sides "a" and "b".
        prefix = re.match(r"@|project/" if self.snapshot.hunks is None else r"@|project/|[ab]/", path)
        if not found and prefix:
            return self.find(path[prefix.end() :])
        return list(dict.fromkeys(found))

    def widen(self, before: str, word: str) -> str:
        """A path with a space or a bracket in it reaches the scanner as its last word. Find the whole of it."""
        written = before + word
        tails = [
            tail
            for shown, _ in self._by_last_word.get(_last_word(word), [])
            for tail in (shown, posixpath.basename(shown))
            if len(tail) > len(word) and written.endswith(tail)
        ]
        return max(tails, key=len, default=word)

    def under(self, path: str) -> list[str]:
        """The files that a file's or a folder's name covers."""
        own = [name for name in self.files if not name.startswith(BEFORE) and name != DIFF]
        inside = own if path == "." else [name for name in own if name.startswith(f"{path}/")]
        return inside or self.find(path) or [name for name in own if f"/{path}/" in name]

    def before(self, path: str) -> list[str]:
        """In the review of a diff, what this file was before the change. It may be gone now."""
        change = self.snapshot.change
        if not change:
            return []
        was = [change.renamed.get(name, name) for name in self.find(path)] or [path, re.sub(r"^[ab]/", "", path)]
        old = [name for name in self.snapshot.generated if name.startswith(BEFORE)]
        return [BEFORE + name for name in was if BEFORE + name in self.files] or [
            name for name in old if name.endswith(f"/{path}") and not self.find(path)
        ]

    def in_project(self, path: str) -> bool:
        return self.root is not None and os.path.lexists(self.root / path[:255])

    @cached_property
    def suffixes(self) -> set[str]:
        names = [*self.files, *map(self.snapshot.stored_as, self.snapshot.texts)]
        return {posixpath.splitext(name)[1][1:].lower() for name in names} - {""}

    @cached_property
    def _by_last_word(self) -> dict[str, list[tuple[str, str]]]:
        index = defaultdict(list)
        for name in (name for name in self.files if not name.startswith(BEFORE)):
            for shown in {name, self.snapshot.stored_as(name)}:
                index[_last_word(shown)].append((shown, name))
        return index

    def _text(self, path: str) -> Text | None:
        content = self.content(path)
        return None if content is None else Text(content)


def _last_word(path: str) -> str:
    return re.split(r"[^\w.@+~-]", path.rpartition("/")[2])[-1]
