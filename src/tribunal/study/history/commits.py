"""A repository's commits, as mining needs them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tribunal.evidence import freeze, git, secrets
from tribunal.evidence.snapshot import File, Snapshot
from tribunal.evidence.store import BLOB

_TEST = re.compile(
    r"(?:^|/)(?:tests?|testing|__tests__|spec)/|(?:^|/)(?:test_[^/]*|conftest\.py)$|[._-](?:test|spec)\.\w+$"
)
_CODE = re.compile(r"\.(?:py|pyx|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|swift|c|cc|cpp|h)$")
_NO_PRODUCT = re.compile(r"(?:^|/)(?:docs?|examples?|benchmarks?|scripts)/|(?:^|/)(?:setup|noxfile)\.py$")


@dataclass(frozen=True)
class Commit:
    id: str
    parents: tuple[str, ...]
    time: int
    message: str
    changed: dict[str, int]
    """Lines added and removed, by file. For a merge, against its first parent."""

    @property
    def lines(self) -> int:
        return sum(self.changed.values())

    @property
    def tests(self) -> list[str]:
        return list(filter(_TEST.search, self.changed))

    @property
    def source(self) -> list[str]:
        return [name for name in self.changed if is_code(name) and not (_TEST.search(name) or _NO_PRODUCT.search(name))]


def is_code(name: str) -> bool:
    return bool(_CODE.search(name))


class History:
    def __init__(self, root: Path, most: int) -> None:
        flags = (
            "--diff-merges=first-parent",
            "--numstat",
            "--no-renames",
            "--no-ext-diff",
            "--no-show-signature",
            "-z",
        )
        log = git.git(root, "log", f"-n{most}", *flags, "--format=%x01%H %ct %P%x02%B%x02", "HEAD", "--")
        self.root = root
        self.commits = {each.id: each for each in map(_commit, log.decode(errors="replace").split("\x01")[1:])}
        """The newest first."""

    def line(self, id: str) -> Iterator[Commit]:
        """That commit, its first parent, and so on."""
        while commit := self.commits.get(id):
            yield commit
            id = commit.parents[0] if commit.parents else ""

    def blamed(self, fix: Commit) -> set[str]:
        """The commits that last touched the lines that a fix changes, or adds to."""
        found: set[str] = set()
        for name in fix.source:
            diff = git.ask(self.root, "diff", "--no-ext-diff", "-U1", fix.parents[0], fix.id, "--", f":(literal){name}")
            spans = [
                f"-L{at},+{count or 1}" for at, count in re.findall(r"(?m)^@@ -([1-9]\d*)(?:,([1-9]\d*))? ", diff or "")
            ]
            said = spans and git.ask(
                self.root, "blame", "--first-parent", "--porcelain", *spans, fix.parents[0], "--", name
            )
            found |= set(re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ \d+", said or ""))
        return found


def files_at(root: Path, id: str) -> Snapshot:
    """Straight from git's objects, so that nothing is checked out."""
    entries = (
        re.split(r"\s+", entry, maxsplit=4) for entry in git.names(git.git(root, "ls-tree", "-r", "-l", "-z", id))
    )
    return Snapshot(
        context={
            name: File(blob + BLOB, int(size), mode == "100755")
            for mode, _, blob, size, name in entries
            if mode.startswith("100") and not secrets.by_name(name) and not freeze.leads_out(name)
        },
        commit=id,
    )


def _commit(entry: str) -> Commit:
    head, _, rest = entry.partition("\x02")
    (id, time, *parents), (message, _, counts) = head.split(), rest.rpartition("\x02")
    changed = {
        name: int(added) + int(removed) for added, removed, name in re.findall(r"(\d+)\t(\d+)\t([^\0]+)", counts)
    }
    return Commit(id, tuple(parents), int(time), message.strip(), changed)
