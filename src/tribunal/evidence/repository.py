"""The user's repository, with an index and an object store of our own, so that nothing in it is written."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tribunal.errors import BadInput
from tribunal.evidence import freeze, git, secrets
from tribunal.evidence.snapshot import Omission

LINK, SUBMODULE = "120000", "160000"


@dataclass(frozen=True)
class Blob:
    """An entry of a tree. That of a submodule has no content."""

    mode: str
    id: str
    size: int


class Repository:
    def __init__(self, root: Path, scratch: Path) -> None:
        self.root, self.scratch = root, scratch
        self.left_out: dict[str, Omission] = {}
        place = git.place(root)
        if os.path.exists(place["GIT_INDEX_FILE"]):
            shutil.copy2(place["GIT_INDEX_FILE"], scratch / "index")
        objects = root / (git.ask(root, "rev-parse", "--git-path", "objects") or "objects")
        hashes = git.ask(root, "rev-parse", "--show-object-format")
        git.git(scratch, "init", "--quiet", "--bare", "--template=", f"--object-format={hashes}", "git", env={})
        (scratch / "git/objects/info/alternates").write_bytes(bytes(objects.resolve()))
        ours = {"GIT_INDEX_FILE": str(scratch / "index"), "GIT_OBJECT_DIRECTORY": str(scratch / "git/objects")}
        self._env = place | ours

    def __call__(self, *args: str, stdin: bytes = b"") -> bytes:
        return git.git(self.root, "-c", "core.splitIndex=false", *args, stdin=stdin, env=self._env)

    def bare(self, *args: str, stdin: bytes = b"") -> bytes:
        """With the same objects, and none of the settings or attributes that could hide a change or run a driver."""
        env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
        env |= {"GIT_CONFIG_PARAMETERS": "", "GIT_CONFIG_COUNT": "0", "GIT_DIR": str(self.scratch / "git")}
        return git.git(self.scratch, "-c", f"core.attributesFile={os.devnull}", *args, stdin=stdin, env=env)

    def empty_tree(self) -> str:
        return self("hash-object", "-t", "tree", "--stdin").decode().strip()

    def index_tree(self, with_work: bool) -> str:
        if self("ls-files", "--unmerged"):
            raise BadInput("the index has unresolved conflicts. Resolve them first.")
        if with_work:
            self("add", "--update")
            # What is still out of step with the index, now that it is updated, is work inside a submodule.
            dirty = git.names(self("diff", "--name-only", "--ignore-submodules=none", "-z"))
            self.left_out |= dict.fromkeys(dirty, "submodule")
            found = freeze.without_runs(git.names(self("ls-files", "-z", "--others", "--exclude-standard")))
            self.left_out |= {name: "secret" for name in found if secrets.by_name(name)}
            self.left_out |= {name: "repository" for name in found if name.endswith("/")}
            new = [name for name in found if name not in self.left_out]
            freeze.refuse_too_much([os.lstat(self.root / name).st_size for name in new])
            self("update-index", "--add", "-z", "--stdin", stdin=b"".join(os.fsencode(name) + b"\0" for name in new))
        return self("write-tree").decode().strip()

    def blobs(self, tree: str) -> dict[str, Blob]:
        entries = (entry.partition("\t") for entry in git.names(self("ls-tree", "-r", "-l", "-z", tree)))
        listed = {name: facts.split() for facts, _, name in entries}
        return {name: Blob(mode, id, int(size.strip("-") or 0)) for name, (mode, _, id, size) in listed.items()}

    def contents(self, blobs: Sequence[Blob]) -> Iterator[bytes]:
        freeze.refuse_too_much([blob.size for blob in blobs])
        data, at = self("cat-file", "--batch", stdin="".join(f"{blob.id}\n" for blob in blobs).encode()), 0
        for blob in blobs:
            at = data.index(b"\n", at) + 1
            yield data[at : at + blob.size]
            at += blob.size + 1

    def put(self, mode: str, data: bytes) -> Blob:
        return Blob(mode, self.bare("hash-object", "-w", "--stdin", stdin=data).decode().strip(), len(data))

    def tree_of(self, blobs: Mapping[str, Blob]) -> str:
        (self.scratch / "git/index").unlink(missing_ok=True)
        listing = b"".join(os.fsencode(f"{blob.mode} {blob.id}\t{name}\0") for name, blob in blobs.items())
        self.bare("update-index", "--add", "-z", "--index-info", stdin=listing)
        return self.bare("write-tree").decode().strip()
