"""Installed copies of the project's own code. They may be of any age, so a check must never import one."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from tribunal.checks.sources import Sources, lookup, read
from tribunal.checks.toolchain import Toolchain
from tribunal.evidence.copies import Copy

_ABSENT = 'raise ModuleNotFoundError(f"No module named {__name__!r} in the frozen files", name=__name__)\n'


def covers(sources: Sources, tools: Toolchain, copy: Copy) -> dict[Path, Path]:
    """Each file or folder that a check must not see, and what it sees in its place."""
    # Not in the scratch folder, where the check could write to them.
    empty, absent, blank = copy.folder / "empty", copy.folder / "absent", copy.folder / "blank"
    empty.mkdir()
    absent.mkdir()
    blank.touch()
    (absent / "__init__.py").write_text(_ABSENT)

    found = {path: empty if path.is_dir() else blank for path in tools.secret if os.path.exists(path)}
    units = {unit for place in tools.import_path for unit in sources.units(place) | sources.units_on_disk(place)}
    for name, path in _in_python(units, tools.python.every_site):
        # An empty folder imports as an empty package. But a package that raises would win over a frozen folder
        # that has no __init__.py.
        is_frozen = any((copy.project / place / name).is_dir() for place in tools.import_path)
        found[path] = absent / "__init__.py" if not path.is_dir() else empty if is_frozen else absent
    for package, path in _in_node(sources, [each for each in tools.readable if each.name == "node_modules"]):
        found[path] = copy.project / package if (copy.project / package).is_dir() else empty
    return found


def package_json(folder: Path) -> object:
    try:
        return json.loads(read(folder / "package.json"))
    except ValueError:
        return None


def _in_python(units: set[str], sites: list[Path]) -> Iterator[tuple[str, Path]]:
    names = {unit.removesuffix(".py") for unit in units}
    for site in (each for folder in sites for each in (folder, *folder.glob("*.egg"))):
        for parent in {name.rpartition("/")[0] for name in names}:
            folder = site / parent
            if not os.path.isdir(folder) or not os.access(folder, os.R_OK):
                continue
            # A project's folder of scripts, such as alembic/, is no copy of the dependency of that name.
            if parent and (site / parent.partition("/")[0] / "__init__.py").exists():
                continue
            for entry in os.listdir(folder):
                name = f"{parent}/{entry.partition('.')[0]}".lstrip("/")
                if name in names and ("." not in entry or entry.endswith((".py", ".pyc", ".so"))):
                    yield name, folder / entry


def _in_node(sources: Sources, modules: list[Path]) -> Iterator[tuple[str, Path]]:
    """A workspace's link leads to the frozen files already. A folder is a copy."""
    for package in sources.folders_with("package.json"):
        name = lookup(package_json(sources.root / package), "name")
        if isinstance(name, str) and name.strip("./") == name != "" and ".." not in name:
            copies = (folder / name for folder in modules if folder.is_relative_to(sources.root))
            yield from ((package, path) for path in copies if os.path.isdir(path) and not path.is_symlink())
