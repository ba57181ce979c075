"""Where a project keeps its code, judged from the names of its files on both sides of a change."""

import os
import posixpath
import sys
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tribunal.evidence.snapshot import BEFORE, DIFF, Snapshot

MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "environment.yml", "manage.py")
_USUAL_ROOTS = ("src", "lib", "python")
_STANDARD = {name + suffix for name in sys.stdlib_module_names for suffix in ("", ".py")}
# Code in these may bear the name of a dependency, or of the project itself.
_ASIDE = frozenset(
    "example examples sample samples demo demos fixture fixtures __fixtures__ testdata test_data test tests testing "
    "doc docs benchmarks vendor vendored third_party node_modules site-packages stubs typings".split()
)


class Sources:
    """Folders are relative to the project's root, which is "". Every snapshot of one review gives the same answers."""

    def __init__(self, root: Path, snapshot: Snapshot) -> None:
        self.root = root
        changed = snapshot.artifacts if snapshot.hunks is None else [*snapshot.hunks, *(snapshot.left_out or ())]
        self.reviewed = _own(changed)
        self.names = self.reviewed | _own(snapshot.files)
        self.has, self.on_disk = cache(self._has), cache(self._on_disk)

    def folders_with(self, *manifests: str) -> list[str]:
        """The project and its subprojects. Those that hold files under review come first, the innermost first."""
        named = {posixpath.dirname(name) for name in self.names if name.endswith(manifests)}
        others = (each for each in named if not is_aside(each) and any(self.has(each, file) for file in manifests))
        near = [folder for folder in self.around_review if any(self.has(folder, file) for file in manifests)]
        return list(dict.fromkeys([*near, *sorted(others)]))

    @cached_property
    def around_review(self) -> list[str]:
        """The folders above the files under review, innermost first, and those above Python code before the rest."""
        ordered = sorted(self.reviewed, key=lambda name: (not name.endswith(".py"), name))
        starts = dict.fromkeys(posixpath.dirname(name) for name in ordered)
        found = (folder for start in starts for folder in reversed(_down_to(start)[1:]))
        return [*dict.fromkeys(folder for folder in found if not is_aside(folder)), ""]

    def import_path(self, installed: Sequence[Path]) -> list[str]:
        """`installed` is the environment's folders of packages."""
        modules = self._modules
        reviewed = {posixpath.dirname(name) for name in self.reviewed if name.endswith(".py")}
        certain = {""}
        guessed: set[str] = set()
        first: set[str] = set()
        for folder in modules:
            place, is_certain = self._root_of(folder)
            if not is_aside(place) and (is_certain or folder in reviewed or place in _USUAL_ROOTS):
                (certain if is_certain else guessed).add(place)
                first |= {place} if folder in reviewed else set()
        # Another subproject's `types.py` must not keep Python from starting.
        certain -= {place for place in certain - first - {""} if not _STANDARD.isdisjoint(self.units(place))}
        taken = {unit for place in certain for unit in self.units(place)}
        kept = certain | {place for place in guessed - certain if not self._would_shadow(place, taken, installed)}
        return sorted(kept, key=lambda place: (place not in first, place not in certain, place))

    def units(self, place: str) -> set[str]:
        """The outermost packages and modules under a folder of the import path: `shop`, `tool.py`, `acme/billing`."""
        found: set[str] = set()
        for folder, files in self._modules.items():
            if not is_under(folder, place):
                continue
            inner = folder[len(place) :].lstrip("/")
            if inner and not all(part.isidentifier() for part in inner.split("/")):
                continue
            packages = (each for each in _down_to(inner)[1:] if self.has(posixpath.join(place, each), "__init__.py"))
            package = next(packages, None)
            found |= {package} if package else {posixpath.join(inner, file) for file in files}
        return found

    def units_on_disk(self, place: str) -> set[str]:
        """A brief may freeze one package and leave out its neighbours, which are the project's all the same."""
        folder = self.root / place
        names = self.on_disk(place)
        return {name for name in names if name.endswith(".py") or os.path.isfile(folder / name / "__init__.py")}

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for folder, _, file in (name.rpartition("/") for name in self.names if name.endswith(".py")):
            found.setdefault(folder, []).append(file)
        return found

    @cached_property
    def _declared(self) -> set[str]:
        return {
            posixpath.normpath(posixpath.join(folder, place))
            for folder in self.folders_with("pyproject.toml")
            for place in _declared_roots(read_toml(self.root / folder / "pyproject.toml"))
        }

    def _has(self, folder: str, file: str) -> bool:
        name = f"{folder}/{file}" if folder else file
        return name in self.names or (file in self.on_disk(folder) and os.path.isfile(f"{self.root}/{name}"))

    def _on_disk(self, folder: str) -> frozenset[str]:
        try:
            return frozenset(os.listdir(f"{self.root}/{folder}"))
        except OSError:
            return frozenset()

    def _is_project(self, folder: str) -> bool:
        return any(self.has(folder, manifest) for manifest in MANIFESTS)

    def _root_of(self, folder: str) -> tuple[str, bool]:
        """The folder from which this one's modules are imported, and whether the layout leaves no doubt of it."""
        chain = _down_to(folder)
        package = next((n for n, each in enumerate(chain) if n and self.has(each, "__init__.py")), len(chain))
        if package < len(chain) and posixpath.basename(chain[package]) == "src":
            # A stray src/__init__.py: some such projects import `src.shop`, and some `shop`.
            return chain[package], chain[package] in self._declared
        for each in reversed(chain[1:package]):
            if each in self._declared or posixpath.basename(each) in _USUAL_ROOTS or self._is_project(each):
                return each, True
        return chain[package - 1], package == 1

    def _would_shadow(self, place: str, taken: set[str], installed: Sequence[Path]) -> bool:
        """`app/redis.py` may be meant as `app.redis`. With `app` on the path, it would replace the dependency."""
        is_inside_a_project = any(map(self._is_project, _down_to(place)[:-1])) and posixpath.basename(place) != "src"
        for unit in (unit for unit in self.units(place) if "/" not in unit):
            name = unit.removesuffix(".py")
            is_installed = any((site / each).exists() for site in installed for each in (name, f"{name}.py"))
            if unit in _STANDARD or not taken.isdisjoint((name, f"{name}.py")):
                return True
            if is_installed and (is_inside_a_project or unit != name):
                return True
        return False


def is_aside(folder: str) -> bool:
    return any(part in _ASIDE or part.startswith(".") for part in folder.split("/"))


def is_under(name: str, folder: str) -> bool:
    return not folder or f"{name}/".startswith(f"{folder}/")


def read(path: Path) -> str:
    """Empty for what is missing or is no ordinary file: a project's broken settings must not end a review."""
    try:
        return path.read_text("utf-8", "replace") if path.is_file() else ""
    except OSError:
        return ""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read(path))
    except tomllib.TOMLDecodeError:
        return {}


def lookup(data: object, *keys: str) -> object:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _declared_roots(pyproject: dict[str, Any]) -> Iterator[str]:
    for keys in (
        ("setuptools", "package-dir", ""),
        ("setuptools", "packages", "find", "where"),
        ("poetry", "packages"),
        ("maturin", "python-source"),
        ("uv", "build-backend", "module-root"),
        ("pytest", "ini_options", "pythonpath"),
    ):
        value = lookup(pyproject, "tool", *keys)
        for each in value if isinstance(value, list) else [value]:
            if isinstance(place := lookup(each, "from") or each, str):
                yield place


def _own(names: Iterable[str]) -> set[str]:
    return {name.removeprefix(BEFORE) for name in names} - {DIFF}


def _down_to(folder: str) -> list[str]:
    """For a/b: the root, a and a/b."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:n]) for n in range(len(parts) + 1)]
