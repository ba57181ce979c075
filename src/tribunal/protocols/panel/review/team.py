"""The team's settings and rules. They are read from the base commit, so that a change cannot loosen its own review."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from tribunal import disk, text
from tribunal.errors import BadInput
from tribunal.evidence import git, secrets
from tribunal.evidence.branch import Ends
from tribunal.records.brief import OwnerCheck
from tribunal.records.terms import Severity
from tribunal.seats import config

FILE = "tribunal.yaml"
USUAL_RULES = ("AGENTS.md", "CLAUDE.md")
_CURE = 'A fix counts once it is merged; until then, review with "tribunal panel --diff BASE".'
_THE_USERS = re.compile(r"(?i)seats?|url|model|command|env|toolchain|(?:\w+[_-])?key(?:[_-]\w+)?")


class Lint(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    ignore: list[str] | str = []


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    exclude: list[str] = []
    rules: list[str] | None = None
    checks: dict[str, str] | list[str] = []
    fail_on: Severity | None = None
    language: str = ""
    lint: Lint = Lint()

    @property
    def commands(self) -> tuple[OwnerCheck, ...]:
        listed = self.checks
        named = listed if isinstance(listed, dict) else {f"check-{n}": each for n, each in enumerate(listed, 1)}
        return tuple(OwnerCheck(re.sub(r"[^\w-]+", "-", name)[:60], command) for name, command in named.items())


def settings(ends: Ends) -> Settings:
    try:
        return _settings(ends)
    except BadInput as error:
        raise BadInput(f"{error} {_CURE}") from None


def _settings(ends: Ends) -> Settings:
    source = at_base(ends, FILE)
    return Settings() if source is None else parse(source, f"{FILE} in the base commit ({(ends.base or '')[:12]})")


def parse(source: str, where: str) -> Settings:
    data = config.parse_yaml(source, where) or {}
    if isinstance(data, dict):
        if theirs := next((key for key in data if _THE_USERS.fullmatch(str(key))), None):
            raise BadInput(
                f"{where}: `{theirs}` is not for a project to set. Seats, URLs and keys go in your own config."
            )
        data = {key: _as_meant(str(key).lower(), value) for key, value in data.items() if value is not None}
    found = config.convert(data, Settings, where)
    if found.checks in (["sandbox"], ["off"]):
        raise BadInput(f"{where}: `checks` lists commands here. Consent to run them is given in your own config.")
    if not re.fullmatch(r"[\w ()-]{0,40}", found.language):
        raise BadInput(f"{where}: `language` must be the name of one, such as German.")
    return found


def rules(ends: Ends, changed: Iterable[str], listed: Sequence[str] | None, named: Sequence[str]) -> dict[str, str]:
    """`listed` replace the usual files. `named` are the user's own choice, and may be newer than the base commit."""
    found: dict[str, str | None] = {name: at_base(ends, name) for name in _usual(ends, changed) if listed is None}
    for name in map(posixpath.normpath, listed or ()):
        if (found.setdefault(name, at_base(ends, name))) is None:
            raise BadInput(f'{FILE} names the rules "{name}", and the base commit has no such file. {_CURE}')
    for name in named:
        found[name] = at_base(ends, name) or disk.read_text(ends.root / name, "rules")
    for name, words in found.items():
        if secrets.by_name(name) or secrets.by_content(name, (words or "").encode()):
            raise BadInput(f'the rules "{name}" may hold secrets, so they are not sent. Name another file.')
    # CLAUDE.md is often a link to AGENTS.md, or a copy.
    by_text = {text.printable(words).strip(): name for name, words in reversed(found.items()) if words}
    return {text.line(name): words for words, name in reversed(by_text.items()) if words}


def at_base(ends: Ends, name: str) -> str | None:
    """A file's text in the base commit. A link is followed only within that commit."""
    if not ends.base or not name.isprintable() or name.startswith(("/", "../")):
        return None
    said = git.git(ends.root, "cat-file", "--batch", "--follow-symlinks", stdin=f"{ends.base}:{name}\n".encode())
    header, _, data = said.partition(b"\n")
    if not re.fullmatch(rb"[0-9a-f]+ blob \d+", header):
        return None
    return disk.as_text(data[:-1], f"{name} in the base commit")


def _usual(ends: Ends, changed: Iterable[str]) -> list[str]:
    """At the top, and in each folder above a changed file."""
    if not ends.base:
        return []
    folders = {"/".join(name.split("/")[:depth]) for name in changed for depth in range(name.count("/") + 1)}
    tracked = git.names(git.git(ends.root, "ls-tree", "-r", "-z", "--name-only", ends.base))
    usual = [each.lower() for each in USUAL_RULES]
    found = (name for name in tracked if name[-9:].lower() in usual and posixpath.basename(name).lower() in usual)
    return sorted((name for name in found if posixpath.dirname(name) in folders), key=lambda name: name.count("/"))


def _as_meant(key: str, value: Any) -> Any:
    if key == "lint" and isinstance(value, dict):
        return {str(name).lower(): each for name, each in value.items() if each is not None}
    if key in ("exclude", "rules", "checks") and isinstance(value, str):
        return [value]
    if key == "checks" and isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        return {name: command for each in value for name, command in each.items()}
    return value.lower() if key.startswith("fail") and isinstance(value, str) else value
