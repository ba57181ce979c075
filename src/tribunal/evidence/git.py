"""The little that Tribunal asks of git.

Not through GitPython: it can add to the environment of a call, but cannot take a hook's variables out of it.
"""

import os
import subprocess
from pathlib import Path

from tribunal.errors import BadInput
from tribunal.evidence import folders

# Git sets these for a hook. They would send every later git command to that repository, whatever its folder.
_LOCATION = frozenset(
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX GIT_IMPLICIT_WORK_TREE GIT_OBJECT_DIRECTORY "
    "GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_GRAFT_FILE GIT_SHALLOW_FILE GIT_NAMESPACE "
    "GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS GIT_DIFF_OPTS".split()
)


class GitError(BadInput):
    pass


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCATION}


def git(folder: Path, *args: str, stdin: bytes = b"", env: dict[str, str] | None = None) -> bytes:
    """With no `env`, the repository is the folder's own."""
    env = environment() | (_detached(folder) if env is None else env)
    # fsmonitor is a command from the repository's own config, and listing files would run it.
    argv = ["git", "-C", str(folder), "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", *args]
    try:
        done = subprocess.run(argv, input=stdin, env=env, capture_output=True, check=False)
    except FileNotFoundError:
        raise BadInput("git is not installed, and it is needed to leave out ignored files.") from None
    if done.returncode:
        raise GitError(f"git: {done.stderr.decode(errors='replace').strip().partition(chr(10))[0]}")
    return done.stdout


def _detached(folder: Path) -> dict[str, str]:
    """A work tree that has no .git in it is found only through the user's own variables."""
    places = {name: os.path.abspath(os.environ[name]) for name in ("GIT_DIR", "GIT_WORK_TREE") if os.environ.get(name)}
    is_inside = len(places) == 2 and folder.resolve().is_relative_to(os.path.realpath(places["GIT_WORK_TREE"]))
    return places if is_inside and not top(folder.resolve()) else {}


def place(root: Path) -> dict[str, str]:
    """The variables that name this work tree's repository, and the index that is about to be committed.

    For `git commit -a`, or with paths, that is a temporary index, which only the hook's variable names.
    """
    folder = Path(ask(root, "rev-parse", "--absolute-git-dir") or root / ".git")
    given = root / os.environ.get("GIT_INDEX_FILE", folder / "index")
    is_anothers = (given.parent / "HEAD").exists() and given.parent.resolve() != folder.resolve()
    index = folder / "index" if is_anothers or not given.exists() else given
    return {"GIT_DIR": str(folder), "GIT_WORK_TREE": str(root), "GIT_INDEX_FILE": str(index)}


def ask(folder: Path, *args: str) -> str | None:
    """A one-line answer, or None where git has none."""
    try:
        return os.fsdecode(git(folder, *args)).rstrip("\n")
    except GitError:
        return None


def names(listing: bytes) -> list[str]:
    return [os.fsdecode(name) for name in listing.split(b"\0") if name]


def top(folder: Path) -> Path | None:
    """The nearest folder, from here up, that is the top of a work tree."""
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def commit(folder: Path) -> str | None:
    return ask(folder, "rev-parse", "--verify", "--quiet", "HEAD") if top(folder) else None


def unignored(root: Path) -> list[str]:
    """Every file under the root that git does not ignore, in nested repositories too."""
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if top(root) == root or (top(root) and ask(root, "check-ignore", "--quiet", ".") is None):
        found = names(git(root, *listing))
    else:
        # An empty repository lent from elsewhere makes .gitignore count in a plain folder too.
        with folders.scratch() as lent:
            git(root, "init", "--quiet", "--bare", "--template=", str(lent), env={})
            found = names(git(root, f"--git-dir={lent}", "--work-tree=.", *listing))
    files = []
    for name in dict.fromkeys(found):
        nested = f"{root}/{name}"
        if os.access(f"{nested}/.git", os.F_OK) and not os.path.islink(nested.rstrip("/")):
            files += [f"{name.rstrip('/')}/{inner}" for inner in unignored(Path(nested))]
        else:
            files.append(name)
    return files
