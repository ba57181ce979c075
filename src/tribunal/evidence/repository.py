"""The user's repository, with an index and an object store of our own. Only a partial clone's fetch writes in it."""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from tribunal import text
from tribunal.errors import BadInput
from tribunal.evidence import git, objects, secrets
from tribunal.evidence.listing import refuse_too_much, without_runs
from tribunal.evidence.snapshot import Omission
from tribunal.evidence.streams import Stream

LINK, SUBMODULE = "120000", "160000"


class Blob(NamedTuple):
    """An entry of a tree. That of a submodule has no content."""

    mode: str
    id: str


class Repository:
    def __init__(self, root: Path, scratch: Path) -> None:
        self.root, self.scratch = root, scratch
        self.left_out: dict[str, Omission] = {}
        place = git.place(root)
        if os.path.exists(place["GIT_INDEX_FILE"]):
            shutil.copy2(place["GIT_INDEX_FILE"], scratch / "index")
        self.bare = objects.Objects(root, scratch / "git")
        self.sizes: dict[str, int] = {}
        """Of the blobs that `obtain` was given."""
        self.committed: set[str] = set()
        """The blobs of the commits that were listed. Git keeps those, and may drop any other."""
        ours = {"GIT_INDEX_FILE": str(scratch / "index"), "GIT_OBJECT_DIRECTORY": str(scratch / "git/objects")}
        self._env = place | ours

    def __call__(self, *args: str, stdin: bytes = b"") -> bytes:
        return git.git(self.root, "-c", "core.splitIndex=false", *args, stdin=stdin, env=self._env)

    def _index_tree(self, with_work: bool) -> str:
        if self("ls-files", "--unmerged"):
            raise BadInput("the index has unresolved conflicts. Resolve them first.")
        if with_work:
            self(*objects.STREAMING, "add", "--update")
            # What is still out of step with the index, now that it is updated, is work inside a submodule.
            dirty = git.names(self("diff", "--name-only", "--ignore-submodules=none", "-z"))
            self.left_out |= dict.fromkeys(dirty, "submodule")
            found = without_runs(git.names(self("ls-files", "-z", "--others", "--exclude-standard")))
            self.left_out |= {name: "secret" for name in found if secrets.by_name(name)}
            self.left_out |= {name: "repository" for name in found if name.endswith("/")}
            new = [name for name in found if name not in self.left_out]
            refuse_too_much([os.lstat(self.root / name).st_size for name in new])
            listing = b"".join(os.fsencode(name) + b"\0" for name in new)
            self(*objects.STREAMING, "update-index", "--add", "-z", "--stdin", stdin=listing)
        return self("write-tree", "--missing-ok").decode().strip()

    def in_commit(self, commit: str | None) -> dict[str, Blob]:
        # Asked of the repository itself, so that a clone without trees keeps those that it has to fetch.
        blobs = _listed(git.git(self.root, "ls-tree", "-r", "-z", commit)) if commit else {}
        self.committed.update(blob.id for blob in blobs.values())
        return blobs

    def in_index(self, with_work: bool) -> dict[str, Blob]:
        return _listed(self("ls-tree", "-r", "-z", self._index_tree(with_work)))

    def not_checked_out(self) -> set[str]:
        """The topmost files and folders that a sparse checkout leaves out."""
        if git.ask(self.root, "config", "--type=bool", "core.sparseCheckout") != "true":
            return set()
        entries = git.names(self("ls-files", "-t", "-z"))
        present = {path for entry in entries if entry[0] != "S" for path in leading_to(entry[2:])}
        absent = (entry[2:] for entry in entries if entry[0] == "S")
        return {next((path for path in leading_to(name) if path not in present), name) for name in absent}

    def obtain(self, blobs: Iterable[Blob]) -> None:
        """Learn their sizes. What a partial clone lacks is fetched at once, where git would ask for each in turn."""
        ids = {blob.id for blob in blobs if blob.mode != SUBMODULE} - self.sizes.keys()
        self.sizes |= self.bare.sizes(ids)
        for remote in self._promisors() if ids - self.sizes.keys() else ():
            if missing := ids - self.sizes.keys():
                self._fetch(remote, missing)
                self.sizes |= self.bare.sizes(missing)
        if missing := ids - self.sizes.keys():
            raise objects.lost(min(missing))

    def kept_by_git(self, blobs: Iterable[Blob]) -> set[str]:
        """The ids of those that a commit holds, and that a partial clone has."""
        ids = self.committed & {blob.id for blob in blobs}
        return set(objects.Objects(self.root, self.scratch / "theirs").sizes(ids)) if self._promisors() else ids

    def streams(self, blobs: Collection[Blob]) -> Iterator[Stream]:
        refuse_too_much([self.sizes[blob.id] for blob in blobs])
        return self.bare.read([(blob.id, self.sizes[blob.id]) for blob in blobs])

    def put(self, mode: str, chunks: Iterable[bytes]) -> Blob:
        with (path := self.scratch / "blob").open("wb") as file:
            file.writelines(chunks)
        return Blob(
            mode, self.bare(*objects.STREAMING, "hash-object", "-w", "--no-filters", str(path)).decode().strip()
        )

    def tree_of(self, blobs: Mapping[str, Blob]) -> str:
        (self.scratch / "git/index").unlink(missing_ok=True)
        listing = b"".join(os.fsencode(f"{blob.mode} {blob.id}\t{name}\0") for name, blob in blobs.items())
        self.bare("update-index", "--add", "-z", "--index-info", stdin=listing)
        return self.bare("write-tree").decode().strip()

    def _promisors(self) -> list[str]:
        keys = git.ask(self.root, "config", "--type=bool", "--get-regexp", r"^remote\..*\.promisor$") or ""
        first = git.ask(self.root, "config", "extensions.partialClone")
        return list(dict.fromkeys(filter(None, [first, *re.findall(r"(?m)^remote\.(.*)\.promisor true$", keys)])))

    def _fetch(self, remote: str, ids: set[str]) -> None:
        settings = ("fetch.negotiationAlgorithm=noop", f"core.hooksPath={os.devnull}", "maintenance.auto=false")
        flags = ("--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none")
        args = (*(word for setting in settings for word in ("-c", setting)), "fetch", *flags, "--stdin", "--", remote)
        try:
            git.git(self.root, *args, stdin="".join(f"{id}\n" for id in sorted(ids)).encode())
        except git.GitError as error:
            if remote == self._promisors()[-1]:
                lacks = f"this partial clone lacks {text.count(len(ids), 'file')} that the review needs"
                raise BadInput(f"{lacks}. Make sure that the remote {remote} can be reached ({error}).") from None


def leading_to(name: str) -> list[str]:
    """Its folders, from the top, and then the name itself."""
    return list(accumulate(name.split("/"), "{}/{}".format))


def _listed(listing: bytes) -> dict[str, Blob]:
    entries = (entry.partition("\t") for entry in git.names(listing))
    return {name: Blob(facts[:6], facts.rpartition(" ")[2]) for facts, _, name in entries}
