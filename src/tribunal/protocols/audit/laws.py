"""Load the audit's laws and escape classes: the kit's, then the user's own."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tribunal import disk, kit
from tribunal.errors import BadInput
from tribunal.protocols.audit.types import Canon, EscapeClass
from tribunal.seats.config import convert, read_yaml

CLASSES = "audit-classes.yaml"


class _File(msgspec.Struct, forbid_unknown_fields=True):
    classes: list[EscapeClass]


def load_canon(named: Sequence[Path]) -> Canon:
    core, own = Path(kit.ROOT, "core"), disk.config_folder() / CLASSES
    classes = _classes(core / CLASSES)
    for path in dict.fromkeys(path.resolve() for path in ([own] if own.exists() else []) + list(named)):
        for added in _classes(path):
            where = f'escape classes {path}: "{added.id}"'
            if not re.fullmatch(r"(?i)(?!none$)[a-z][\w-]{0,31}", added.id) or not added.pattern.strip():
                raise BadInput(f"{where} needs an id of letters, digits and hyphens, and a pattern.")
            if added != EscapeClass(added.id, added.pattern):
                raise BadInput(f"{where} may have only an id and a pattern.")
            if any(known.covers(added.id) for known in classes):
                raise BadInput(f"{where} is taken. Choose another id.")
            classes.append(added)
    return replace(convert(read_yaml(core / "audit-laws.yaml", "laws"), Canon, "the laws"), classes=tuple(classes))


def _classes(path: Path) -> list[EscapeClass]:
    return convert(read_yaml(path, "escape classes"), _File, f"escape classes {path}").classes
