"""Where a change in git starts and ends, and what its author said of it."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tribunal import text
from tribunal.errors import BadInput
from tribunal.evidence import git

_USUAL = ("main", "master", "trunk", "develop")
_RANGE = re.compile(r"\.{2,3}")


@dataclass(frozen=True)
class Ends:
    root: Path
    ref: str
    """As the user gave it, or as it was chosen for them."""
    base: str | None
    """None before the first commit."""
    tip: str | None
    """None if the change ends at the working tree or the index."""
    staged: bool = False
    warnings: tuple[str, ...] = ()

    @cached_property
    def head(self) -> str | None:
        return self.tip or git.commit(self.root)

    @cached_property
    def messages(self) -> list[str]:
        """Of the change's commits, the newest first."""
        if not self.base or self.base == self.head:
            return []
        flags = ("-z", "--no-merges", "--no-show-signature", "-n50", "--format=%B")
        log = git.git(self.root, "log", *flags, f"{self.base}..{self.head}")
        return [message.strip() for message in log.decode(errors="replace").split("\0") if message.strip()]

    @property
    def name(self) -> str:
        """As a person would call the change."""
        if not self.ref:
            return "staged changes" if self.staged else "uncommitted changes"
        branch = git.ask(self.root, "branch", "--show-current")
        if branch and branch != self.ref and not re.search(r"\.\.|[~^@]|^HEAD$|^[0-9a-f]{7,}$", self.ref):
            return f"{branch} into {self.ref}"
        if len(self.messages) == 1:
            return text.line(self.messages[0].partition("\n")[0])[:100]
        short = re.sub(r"\b([0-9a-f]{12})[0-9a-f]{28,}\b", r"\1", self.ref)
        return short if ".." in short else f"since {short}"


def work_tree(folder: Path) -> Path:
    top = git.ask(folder, "rev-parse", "--show-toplevel")
    if not top:
        raise BadInput(f"the review of a change needs a git work tree, and {folder} is in none.")
    return Path(top)


def ends(root: Path, ref: str, staged: bool) -> Ends:
    """`ref` is a commit, a range `A..B`, or empty for what is not committed."""
    if not ref:
        return Ends(root, ref, git.commit(root), None, staged)
    start, *end = _RANGE.split(ref, maxsplit=1)
    if end and staged:
        raise BadInput("--staged compares the index with one commit, and not with a range.")
    tip = _commit(root, end[0]) if end else None
    # From where the two parted: what the other branch has gained since is no part of this change.
    base = git.ask(root, "merge-base", _commit(root, start), tip or "HEAD")
    if not base:
        cure = f' This clone is shallow: run "{_fetch_line(root, start)}".' if _is_shallow(root) else ""
        raise BadInput(f'"{start}" shares no history with this change.{cure}')
    return Ends(root, ref, base, tip, staged, _if_stale(root, start, base, tip or "HEAD"))


def of_branch(root: Path, ref: str | None, staged: bool) -> Ends:
    """With no start given, from the default branch. A name that only the remote has means the remote's."""
    start, *end = _RANGE.split(ref or "", maxsplit=1)
    if not git.commit(root) and not ref:
        return ends(root, "", staged)
    start = _default(root) if not start else start if find(root, start) else _on_remote(root, start) or start
    return ends(root, "..".join([start, *end]), staged)


def is_ref(root: Path, word: str) -> bool:
    """Whether it names a commit or a range here, as against a path."""
    if re.match(r"\.{1,2}(?:/|$)|/", word):
        return False
    return bool(re.search(r"(?<![/.])\.{2,3}(?![/.])", word) or find(root, word) or _on_remote(root, word))


def find(root: Path, name: str) -> str | None:
    return git.ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name or 'HEAD'}^{{commit}}")


def unknown(root: Path, name: str) -> str:
    """That there is no such commit, and how to get it."""
    said = f'git knows no commit "{name or "HEAD"}".'
    if there := _on_remote(root, name):
        return f'{said} Did you mean "{there}"?'
    return f'{said} If this clone lacks it, run "{_fetch_line(root, name)}".' if _remote(root) else said


def _commit(root: Path, name: str) -> str:
    if not (found := find(root, name)):
        raise BadInput(unknown(root, name))
    return found


def _default(root: Path) -> str:
    remote, current = _remote(root), git.ask(root, "branch", "--show-current")
    usual = [*_USUAL, *filter(None, [git.ask(root, "config", "init.defaultBranch")])]
    named = git.ask(root, "symbolic-ref", "--quiet", "--short", f"refs/remotes/{remote}/HEAD") if remote else None
    # A clone takes for the default whichever branch its source had checked out, which may be the one under review.
    is_doubtful = named == f"{remote}/{current}" and current not in usual
    sure = [named] if named and not is_doubtful else []
    remote_names = [*sure, *(f"{remote}/{name}" for name in usual)] if remote else []
    if found := next((name for name in remote_names if find(root, f"refs/remotes/{name}")), None):
        return found
    if found := next((name for name in usual if find(root, f"refs/heads/{name}")), None):
        return found
    cure = f', or fetch it: "{_fetch_line(root, "main")}"' if remote else ""
    raise BadInput(f'no default branch was found to compare with. Name one, as in "tribunal review BASE"{cure}.')


def _if_stale(root: Path, start: str, base: str, head: str) -> tuple[str, ...]:
    if not start or not find(root, f"refs/heads/{start}"):
        return ()
    there = git.ask(root, "rev-parse", "--abbrev-ref", f"{start}@{{upstream}}") or _on_remote(root, start)
    later = there and git.ask(root, "merge-base", there, head)
    count = int(git.ask(root, "rev-list", "--count", f"{base}..{later}") or 0) if later else 0
    return (
        f"Your {start} is behind {there}, so this review includes {text.count(count, 'commit')} that {there} "
        f"already has. To leave out what is merged, compare with {there}.",
    ) * bool(count)


def _remote(root: Path) -> str | None:
    remotes = (git.ask(root, "remote") or "").split()
    return "origin" if "origin" in remotes else next(iter(remotes), None)


def _on_remote(root: Path, name: str) -> str | None:
    there = f"{_remote(root)}/{name}"
    return there if name and find(root, f"refs/remotes/{there}") else None


def _is_shallow(root: Path) -> bool:
    return git.ask(root, "rev-parse", "--is-shallow-repository") == "true"


def _fetch_line(root: Path, name: str) -> str:
    remote = _remote(root) or "origin"
    branch = name.removeprefix(f"{remote}/")
    is_branch = re.fullmatch(r"\w[\w./-]*", branch) and not re.fullmatch(r"HEAD|[0-9a-f]{7,}", branch)
    refs = f" {branch}:refs/remotes/{remote}/{branch}" if is_branch else ""
    return f"git fetch {'--unshallow ' * _is_shallow(root)}{remote}{refs}"
