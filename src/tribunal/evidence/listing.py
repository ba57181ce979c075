"""Which files a path stands for, and which of them seats may be given."""

import glob
import os
import posixpath
import re
import stat
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from tribunal import limits
from tribunal.errors import BadInput
from tribunal.evidence import encodings, git, secrets, streams
from tribunal.evidence.named import Places
from tribunal.evidence.snapshot import File, Omission
from tribunal.evidence.store import Store

_OF_A_RUN = re.compile(
    r"/(?:(?:calls|checks|waiting|\.review)/)?(?:[^/]*\.(?:md|txt|diff|jsonl?|part)|report\.html|\.gitattributes"
    r"|(?:stdin|pipe)(?:-\d+)?)$"
)
_MADE_BY_A_TOOL = re.compile(r"(?:^|/)(?:__pycache__/[^/]*\.pyc|\.DS_Store)$")


def without_runs(names: Collection[str]) -> list[str]:
    """An earlier run would show a seat what its rivals think."""
    known = set(names)
    journals = (name for name in names if name.endswith("/journal.jsonl"))
    runs = {folder for name in journals if f"{(folder := posixpath.dirname(name))}/brief.md" in known}

    def in_a_run(name: str) -> bool:
        # By the file's name too, or code could be kept from review by putting a journal beside it.
        found = _OF_A_RUN.search(name) if runs or ".tribunal" in name else None
        return found is not None and (name[: found.start()] in runs or ".tribunal" in name.split("/"))

    return [name for name in names if not in_a_run(name)]


def kind_of_binary(name: str, *, is_new: bool) -> Omission:
    """Any but media may be code, or source that could not be decoded, and then nobody has reviewed it."""
    return "media" if encodings.is_media(name) else "binary" if is_new else "inert binary"


def refuse_too_much(sizes: Sequence[int]) -> None:
    if len(sizes) > limits.FILES:
        raise BadInput(f"there are {len(sizes):,} files to freeze, and the limit is {limits.FILES:,}.")
    if sum(sizes) > limits.FROZEN_BYTES:
        raise BadInput("the files to freeze are over the limit of 2 GiB.")


def refuse_unprintable(name: str) -> None:
    if not name.isprintable() and re.search("[\x00-\x1f\x7f\ud800-\udfff]", name):
        raise BadInput(f"the file name {name!a} cannot be shown to a seat. Rename or ignore it.")


class Listing:
    """The files of a project that a seat may ever be given."""

    def __init__(self, root: Path, places: Places | None = None) -> None:
        self.root, self.places = root, dict(places or {})
        self.named: set[str] = set()
        """By the user, one by one. Each is given to the seats, or the run is refused."""
        self.left_out: dict[str, Omission] = {}
        self.encodings: dict[str, str] = {}

    @cached_property
    def _found(self) -> list[str]:
        """Listed only if need be: a log may be piped in from a folder as large as a home."""
        return git.unignored(self.root)

    @cached_property
    def known(self) -> set[str]:
        return set(without_runs(self._found))

    @cached_property
    def names(self) -> list[str]:
        """A run that was kept among the project's files is listed, so that it is named as left out."""
        return sorted(name for name in self._found if name in self.known or ".tribunal" not in name.split("/"))

    def outside(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if name in self.places and self.places[name] != self.root / name)

    def expand(self, pattern: str, role: str) -> list[str]:
        if (place := self.places.get(pattern)) and place.is_dir():
            inner = {f"{pattern}/{name}": place / name for name in sorted(without_runs(git.unignored(place)))}
            self.places |= inner
            return list(inner)
        if place:
            self.named.add(pattern)
            return [pattern]
        path = posixpath.normpath(os.path.relpath(pattern, self.root) if os.path.isabs(pattern) else pattern)
        if not (self.root / path).resolve().is_relative_to(self.root):
            raise BadInput(f'{role} "{pattern}" is outside the project, {self.root}. Name it on the command line.')
        if (self.root / path).is_file() and (path in self.known or (role == "context" and self._may_add(path))):
            self.named.add(path)
            return [path]
        if os.path.lexists(self.root / path):
            matches = [os.path.relpath((self.root / path).resolve(), self.root)]
        elif not (matches := glob.glob(path, root_dir=self.root, recursive=True, include_hidden=True)):
            raise BadInput(f'{role} "{pattern}" does not exist in {self.root}.')
        names = [name for match in sorted(matches) for name in self._under(match)]
        is_empty_folder = role == "context" and (self.root / path).is_dir() and not os.listdir(self.root / path)
        if self.known.isdisjoint(names) and not is_empty_folder:
            why = "empty, or all of it is" if (self.root / path).is_dir() else "a run's file, or"
            raise BadInput(f'{role} "{pattern}" is {why} ignored by git, so seats are not given it.')
        return names

    def store(self, names: Iterable[str]) -> tuple[dict[str, File], list[str]]:
        sizes, executable, links = {}, set(), []
        for name in names:
            full = self._place(name)
            try:
                found = os.lstat(full)
            except OSError:  # Git also lists a file that was deleted since the last commit.
                continue
            if stat.S_ISLNK(found.st_mode):
                if not self._leads_to_known_file(full):
                    if name in self.named:
                        raise BadInput(f'"{name}" is a link to an ignored or secret file. Name the file itself.')
                    links.append(name)
                    self.left_out[name] = "link"
                    continue
                found = os.stat(full)
            if name not in self.named and name not in self.places and name not in self.known:
                self.left_out[name] = "run"
            elif name not in self.named and secrets.by_name(name):
                self.left_out[name] = "secret"
            elif stat.S_ISDIR(found.st_mode):  # Git lists a submodule that is not checked out.
                self.left_out[name] = "submodule"
            elif stat.S_ISREG(found.st_mode):
                sizes[name] = found.st_size
                if found.st_mode & stat.S_IXUSR:
                    executable.add(name)
        refuse_too_much(list(sizes.values()))

        cache = Store()
        cache.prune()
        files = {}
        for name, size in sizes.items():
            refuse_unprintable(name)
            data = None if size > streams.CHUNK else streams.read_small(self._place(name))
            stream = streams.of_file(self._place(name)) if data is None else streams.of_bytes(data)
            if name not in self.named and secrets.by_content(name, data or streams.head(stream)):
                self.left_out[name] = "secret"
                continue
            if data is None:
                files[name] = cache.put_stream(stream, name in executable)
                stream = streams.of_file(cache.path(files[name].digest))
            else:
                files[name] = File(cache.put(data), len(data), name in executable)
            if streams.is_plain(stream) if data is None else encodings.is_plain(data):
                continue
            if encoding := streams.detect(stream):
                self.encodings[name] = encoding
            else:
                self.left_out[name] = kind_of_binary(name, is_new=not _MADE_BY_A_TOOL.search(name))
        return files, links

    def withheld(self, names: Iterable[str]) -> str:
        """For a refusal: what a folder holds that only its own name would send."""
        secret = next((name for name in names if self.left_out.get(name) == "secret"), None)
        return f" but for {secret}, which may hold secrets and is sent only if you name it" if secret else ""

    def _place(self, name: str) -> str:
        return str(self.places.get(name) or f"{self.root}/{name}")

    def _may_add(self, ignored: str) -> bool:
        """Notes that git ignores can be named as context. A brief may be an agent's, so it cannot name secrets so."""
        full = self.root / ignored
        is_a_runs = ".tribunal" in full.parts or any((folder / "journal.jsonl").exists() for folder in full.parents[:2])
        if full.resolve() != full or ".git" in full.parts or is_a_runs or secrets.by_name(ignored):
            return False
        with full.open("rb") as file:
            return not secrets.by_content(ignored, file.read(limits.MIB))

    def _under(self, path: str) -> list[str]:
        if path in self.known:
            return [path]
        if path == ".":
            return self.names
        # "0" is the character after "/".
        return self.names[bisect_left(self.names, f"{path}/") : bisect_left(self.names, f"{path}0")]

    def _leads_to_known_file(self, link: str) -> bool:
        target = os.path.relpath(os.path.realpath(link), self.root)
        return target in self.known and os.path.isfile(link) and not secrets.by_name(target)
