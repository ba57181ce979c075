"""The list of what was frozen."""

from typing import Literal

from tribunal.evidence.inert import inert_name
from tribunal.records.citation import Span
from tribunal.records.value import Value

DIFF = ".review/change.diff"
BEFORE = ".review/before/"

Skipped = Literal["lock", "generated", "excluded", "not named", "dismissals"]
Omission = Literal["secret", "media", "binary", "inert binary", "submodule", "repository", "link", "run", Skipped]
WHY_LEFT_OUT: dict[Omission, str] = {
    "secret": "it may hold secrets, so it was not sent",
    "media": "it is an image, a recording or a font",
    "binary": "it could not be shown as text",
    "inert binary": "it is binary, and brings in no new code",
    "submodule": "it is a submodule, and what changed inside it was not shown",
    "repository": "it is a repository of its own",
    "link": "it is a link to something that was not frozen",
    "run": "it belongs to an earlier Tribunal run",
    "lock": "it is a lock file",
    "generated": "it is marked as generated",
    "excluded": "it is excluded",
    "not named": "it is outside the paths that were named",
    "dismissals": "it is the list of dismissed findings",
}


class Change(Value, frozen=True):
    base: str | None
    head: str | None
    side: Literal["commit", "index", "working tree"]
    renamed: dict[str, str] = {}
    """From the new name to the old."""
    left_out: tuple[str, ...] = ()
    """Only in runs whose snapshot has no `left_out`."""
    name: str = ""
    """As a person would call it."""
    intent: str = ""
    """Its commit messages, after any description."""
    skipped: tuple[str, ...] = ()
    """Changed files that were frozen, before and after, but are not in the diff."""

    @property
    def described(self) -> str:
        start = f"commit {self.base[:12]}" if self.base else "an empty repository"
        if self.side == "commit" and self.head:
            return f"{start} to commit {self.head[:12]}"
        return f"{start} to the {self.side}" + (
            f" on commit {self.head[:12]}" if self.head and self.head != self.base else ""
        )


class File(Value, frozen=True, array_like=True):
    digest: str
    """Git's id in the review of a change, and otherwise a SHA-256. `store.py` tells them apart."""
    size: int
    executable: bool = False


class Snapshot(Value, frozen=True):
    artifacts: dict[str, File] = {}
    context: dict[str, File] = {}
    links: tuple[str, ...] = ()
    """Links that were left out because they lead out of the frozen files."""
    generated: tuple[str, ...] = ()
    """Files that Tribunal made, such as a check's output, and that the project does not have."""
    commit: str | None = None
    hunks: dict[str, tuple[Span, ...]] | None = None
    """In the review of a diff, the lines of each file that count as the change."""
    change: Change | None = None
    texts: dict[str, File] = {}
    """What each converted document was turned into. Seats read this, and citations are checked against it."""
    encodings: dict[str, str] = {}
    """Of the text files that seats get converted to UTF-8."""
    left_out: dict[str, Omission] | None = None
    """What is under review and was not shown. None in a run from before this was recorded."""
    withheld: tuple[str, ...] = ()
    """Secret files, under review or not. That they are missing must not be taken for a fact about the project."""
    not_checked_out: tuple[str, ...] = ()
    """The files and folders that a sparse checkout lacks. Of what is in them, only the changed files were frozen."""
    outside: tuple[str, ...] = ()
    """Files that the user gave from outside the project, or through a pipe."""

    def not_checked_out_at(self, path: str) -> str | None:
        """One of them that holds the path, or lies under it."""
        under = (name for name in self.not_checked_out if path == "." or f"{name}/".startswith(f"{path}/"))
        return next(under, None) or next((name for name in self.not_checked_out if path.startswith(f"{name}/")), None)

    def stored_as(self, name: str) -> str:
        """The file's name in a seat's copy. Tools go by the suffix, so a document's text does not keep its own."""
        if name not in self.texts:
            return inert_name(name)
        stored = f"{name}.txt"
        while stored in self.artifacts or stored in self.context:
            stored += ".txt"
        return inert_name(stored)

    @property
    def kept_in_run(self) -> list[str]:
        """What cannot be had from the project again: the diff, the output of checks, and what came through a pipe."""
        piped = (name for name in self.outside if "/" not in name)
        return [*(name for name in self.generated if not name.startswith(BEFORE)), *piped]

    @property
    def shown(self) -> list[str]:
        """The project's files that are under review, and whose text the seats were given."""
        names = self.artifacts if self.hunks is None else self.hunks
        left_out = self.left_out or {}
        return [name for name in names if name not in left_out and name != DIFF and not name.startswith(BEFORE)]

    @property
    def files(self) -> dict[str, File]:
        return self.context | self.artifacts
