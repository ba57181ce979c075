"""Which of a change's files are reviewed."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from tribunal.errors import BadInput
from tribunal.evidence import copies, git
from tribunal.evidence.branch import Ends
from tribunal.evidence.snapshot import Omission
from tribunal.protocols.panel import dismissals

_LOCK = re.compile(
    r"""(?:^|/)(?:
        (?:yarn|bun|deno|Cargo|poetry|pdm|uv|pixi|Pipfile|Gemfile|composer|Podfile|pubspec|mix|flake|conan|Chart
          |Gopkg|glide|paket|renv|rebar|stack\.yaml|MODULE\.bazel|requirements(?:-\w+)?)\.lock
      | (?:package|pnpm|conda)-lock\.(?:json|ya?ml) | npm-shrinkwrap\.json | packages\.lock\.json | bun\.lockb
      | pylock(?:\.[\w-]+)?\.toml | go(?:\.work)?\.sum | Package\.resolved | gradle\.lockfile | \.terraform\.lock\.hcl
    )$""",
    re.X,
)


@dataclass(frozen=True)
class Selection:
    ends: Ends
    paths: Sequence[str]
    """From the project's root. With none, all of it."""
    exclude: Sequence[str]
    """Patterns, as in .gitignore."""
    defaults: bool
    """Leave out lock files and generated files."""

    def __call__(self, changed: list[str]) -> dict[str, Omission]:
        for path in self.paths:
            if not os.path.lexists(self.ends.root / path) and not any(_covers(path, name) for name in changed):
                raise BadInput(f'"{path}" is neither in {self.ends.root} nor among the files that changed.')
        skipped: dict[str, Omission] = {}
        if self.defaults:
            marks = self._generated(changed)
            skipped |= {name: "generated" for name in changed if marks.get(name)}
            skipped |= {name: "lock" for name in changed if _LOCK.search(name) and marks.get(name, True)}
            skipped |= {name: "dismissals" for name in changed if name == dismissals.FILE}
        # A file that the user names is reviewed, whatever else is said of it.
        skipped |= dict.fromkeys(_matching(self.exclude, changed), "excluded")
        skipped = {name: why for name, why in skipped.items() if name not in self.paths}
        outside = (name for name in changed if self.paths and not any(_covers(path, name) for path in self.paths))
        return skipped | dict.fromkeys(outside, "not named")

    def _generated(self, changed: list[str]) -> dict[str, bool]:
        """As the base commit marks them, so that a change cannot hide its own files."""
        root, base = self.ends.root, self.ends.base
        if not base or not changed:
            return {}
        with copies.scratch() as scratch:
            env = git.place(root) | {"GIT_INDEX_FILE": str(scratch / "index")}
            git.git(
                root, "-c", "core.splitIndex=false", "-c", f"core.hooksPath={os.devnull}", "read-tree", base, env=env
            )
            asked = b"".join(os.fsencode(name) + b"\0" for name in changed)
            said = git.git(root, "check-attr", "--cached", "-z", "--stdin", "linguist-generated", stdin=asked, env=env)
        words = [os.fsdecode(word) for word in said.split(b"\0")]
        values = zip(words[0::3], words[2::3], strict=False)
        return {name: value.lower() in ("set", "true") for name, value in values if value != "unspecified"}


def from_root(root: Path, paths: Sequence[str | os.PathLike[str]]) -> list[str]:
    """Paths as the user typed them, which is from the current folder if that is in the project."""
    here = Path.cwd() if Path.cwd().is_relative_to(root) else root
    full = (Path(os.path.normpath(here / path)) for path in paths)
    named = [os.path.relpath(path if path.is_relative_to(root) else path.resolve(), root) for path in full]
    if outside := next((name for name in named if name.split("/")[0] == ".."), None):
        raise BadInput(f'"{outside}" is outside the project, {root}.')
    return named


def _covers(path: str, name: str) -> bool:
    return path in (".", name) or name.startswith(f"{path}/") or fnmatchcase(name, path)


def _matching(patterns: Sequence[str], names: list[str]) -> list[str]:
    if not patterns:
        return []
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    except (ValueError, re.error) as error:
        raise BadInput(f"a pattern to exclude cannot be read: {error}. Write it as in .gitignore.") from None
    return [name for name in names if spec.match_file(name)]
