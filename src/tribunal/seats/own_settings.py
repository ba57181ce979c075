"""What the user has set up in a vendor's CLI. A seat starts without that file, so what should hold is carried over."""

import json
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from tribunal import disk
from tribunal.errors import BadInput


class OwnSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`adapters/README.md` says what each field means."""

    folder: str = ""
    folder_env: str = ""
    file: str = ""
    model: str | None = None
    effort: str | None = None
    keep: list[str] = []
    login: list[str] = []
    login_env: str | None = None
    each_argv: list[str] = []

    @property
    def path(self) -> Path:
        return Path(os.environ.get(self.folder_env) or self.folder, self.file).expanduser()

    def read(self) -> dict[str, Any]:
        if not (self.file and self.path.is_file()):
            return {}
        source = disk.read_text(self.path, "settings file")
        try:
            found = tomllib.loads(source) if self.path.suffix == ".toml" else json.loads(source.strip() or "{}")
        except ValueError as error:
            raise BadInput(f"cannot read {self.path}: {error}") from None
        return found if isinstance(found, dict) else {}


def look_up(query: str | None, settings: dict[str, Any]) -> Any:
    """The query sees the file's keys, and under `shell`, the user's variables."""
    import jmespath

    return jmespath.search(query, {**settings, "shell": dict(os.environ)}) if query else None


def flat(settings: dict[str, Any], above: str = "") -> Iterator[tuple[str, str]]:
    """Each dotted key, with its value as JSON, which TOML reads the same."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from flat(value, f"{above}{key}.")
        else:
            yield f"{above}{key}", json.dumps(value, ensure_ascii=False, default=str)
