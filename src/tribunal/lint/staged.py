"""What is about to be committed, read from git's index and never from the working tree."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from tribunal.errors import BadInput
from tribunal.evidence import git
from tribunal.lint.folder import Folder, owner


def staged(paths: list[Path]) -> Iterator[tuple[Folder, set[str] | None]]:
    shown = git.ask(Path.cwd(), "rev-parse", "--show-toplevel")
    if not shown:
        raise BadInput("--staged needs a git repository, and this folder is in none.")
    top = Path(shown)
    place = git.place(top)
    listing = ("diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z", "--", *map(str, paths))
    changed = git.names(git.git(Path.cwd(), *listing, env=place))
    asked: dict[str, set[str]] = defaultdict(set)
    for folder, name in map(owner, changed):
        asked[folder].add(name)

    blobs: dict[str, dict[str, str]] = defaultdict(dict)
    for entry in git.names(git.git(top, "ls-files", "--stage", "-z", env=place)):
        facts, _, path = entry.partition("\t")
        folder, name = owner(path)
        if folder in asked and facts.startswith("100"):
            blobs[folder][name] = facts.split()[1]
    for folder, files in blobs.items():
        # With a file gone, any of the others may have lost what it stood on.
        names = asked[folder] if asked[folder] <= files.keys() else None
        yield Folder(os.path.relpath(top / folder), list(files), _reader(top, files)), names


def _reader(top: Path, blobs: dict[str, str]) -> Callable[[str], bytes]:
    return cache(lambda name: git.git(top, "cat-file", "blob", blobs[name]))
