"""Generated and compiled files that git ignores, and that a package cannot be imported without."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tribunal import limits
from tribunal.checks.sources import Sources, is_under
from tribunal.evidence import git, secrets

_MOST_BYTES = 512 * limits.MIB
_COMPILED = re.compile(r"\.(?:so(?:\.\d+)*|dylib|node|wasm)$")
_PYTHON = re.compile(rf"\.pyi?$|{_COMPILED.pattern}")
_NODE = re.compile(rf"\.[cm]?[jt]sx?$|{_COMPILED.pattern}")
_METADATA = re.compile(r"\.egg-info/(?:PKG-INFO|(?:entry_points|top_level|requires)\.txt)$")
_SURELY_GENERATED = re.compile(rf"(?:_pb2(?:_grpc)?\.pyi?|\b_+version_*\.py|\.pb\.go)$|{_COMPILED.pattern}")
_NODE_FOLDERS = ("src", "lib", "dist", "build", "out", "generated", "prebuilds")
_NOT_ENTERED = ("__pycache__", "node_modules", "vendor", "testdata")

# evidence.secrets passes all code, which is there to be reviewed. Code that git ignores may be a person's own settings.
_PERSONAL = re.compile(
    r"(?i)secret|credential|passw|settings|(?<![a-z])(?:conf|configs?|local|private|env|(?:api)?keys?|tokens?|creds"
    r"|dev|development|staging|prod|production)(?![a-z])"
)
_HOLDS_A_SECRET = re.compile(
    rb"""PRIVATE\ KEY-----(?:\s|\\n|["'+])*[A-Za-z\d+/]{16} | ://[^\s/:@"']{1,99}:[^\s/@"'{$]{1,99}@
      | (?i:secret|passw(?:or)?d|token|(?:api|access|secret|private)_?key)
        ["']?\ *(?::\ *\w+\ *)?[:=]\ *["'][^"'\s]{4}""",
    re.X,
)

_NATIVE_SOURCE = re.compile(
    r"\.(?:[ch](?:pp|xx)?|cc|hh|cu|mm?|pyx|px[di]|rs|go|zig|f\d*|F\d*|i|gypi?)$"
    r"|(?:^|/)(?:CMakeLists\.txt|meson\.build|Cargo\.toml|setup\.py)$"
)
_NODE_SOURCE = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte|coffee)$|(?:^|/)tsconfig[^/]*\.json$")
_A_TEST = re.compile(r"(?:^|/)(?:tests?|__tests__)/|\.(?:test|spec)\.")
_AFFIXES = re.compile(r"^(?:ui)?_+|(?:_pb2?|_grpc|_rc|_ui|_gen|_generated|lexer|parser|listener|visitor)+$")


def add(sources: Sources, import_path: list[str], project: Path) -> None:
    """Put them in a check's copy of the project."""
    candidates = {
        name: package
        for name, package in _candidates(sources, import_path)
        if name not in sources.names and (project / package).is_dir() and not _is_stale(name, package, sources)
    }
    # What git does not ignore was left out of the review, or is newer than it.
    unignored = set(git.unignored(sources.root)) if candidates else set()
    reviewed = {posixpath.basename(name).encode(errors="replace") for name in sources.reviewed}
    room = _MOST_BYTES
    for name in sorted(candidates.keys() - unignored):
        source = sources.root / name
        with suppress(OSError):
            if source.resolve() != sources.root.resolve() / name or not source.is_file():
                continue
            if source.stat().st_size > room:
                continue
            data = source.read_bytes()
            if not _is_secret(name, candidates[name], data) and reviewed.isdisjoint(_stated_sources(data)):
                (project / name).parent.mkdir(parents=True, exist_ok=True)
                with (project / name).open("xb") as file:
                    room -= file.write(data)


def _candidates(sources: Sources, import_path: list[str]) -> Iterator[tuple[str, str]]:
    """Each with the folder of the package that it lies in."""
    root = sources.root
    for place in import_path:
        for top in {unit.partition("/")[0] for unit in sources.units(place) if place or "/" not in unit}:
            package = posixpath.join(place, top)
            yield from ((name, package) for name in _walk(root, package) if _PYTHON.search(name))
        for entry in (root / place).glob("*"):
            name = posixpath.join(place, entry.name)
            inside = _walk(root, name) if name.endswith(".egg-info") else ()
            yield from ((each, place) for each in inside if _METADATA.search(each))
            if _SURELY_GENERATED.search(name):
                yield name, place
    for package in sources.folders_with("package.json"):
        yield from ((posixpath.join(package, entry.name), package) for entry in (root / package).glob("*.node"))
        for folder in _NODE_FOLDERS:
            yield from ((name, package) for name in _walk(root, posixpath.join(package, folder)) if _NODE.search(name))
    for package in sources.folders_with("go.mod"):
        yield from ((name, package) for name in _walk(root, package) if name.endswith(".go"))
    for package in sources.folders_with("Cargo.toml"):
        yield from ((name, package) for name in _walk(root, posixpath.join(package, "src")) if name.endswith(".rs"))


def _walk(root: Path, folder: str) -> Iterator[str]:
    if (root / folder).is_symlink():
        return
    for parent, folders, files in os.walk(root / folder):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = [each for each in folders if not (is_environment or each in _NOT_ENTERED or each.startswith("."))]
        inner = os.path.relpath(parent, root)
        yield from (posixpath.normpath(f"{inner}/{file}") for file in files if not file.startswith("."))


def _is_stale(name: str, package: str, sources: Sources) -> bool:
    """Whether it may be built from a file under review. It would then behave the same before and after the change."""
    reviewed = sources.reviewed
    if _METADATA.search(name):
        folders = (package, posixpath.dirname(package))
        manifests = ("pyproject.toml", "setup.py", "setup.cfg")
        return any(posixpath.join(folder, file) in reviewed for folder in folders for file in manifests)
    if _COMPILED.search(name):
        # Python would also prefer it to a module of the same name.
        module = posixpath.join(posixpath.dirname(name), f"{posixpath.basename(name).partition('.')[0]}.py")
        return module in sources.names or any(map(_NATIVE_SOURCE.search, reviewed))
    code = [each for each in reviewed if not each.endswith((".md", ".rst")) and not _A_TEST.search(each)]
    # A bundle may hold any of its package's code, under any name.
    is_output = _NODE.search(name) and not is_under(name, posixpath.join(package, "src"))
    if is_output and any(is_under(each, package) and _NODE_SOURCE.search(each) for each in code):
        return True
    suffix, stem = posixpath.splitext(name)[1], _stem(name)
    return any(_stem(each) == stem and not each.endswith((suffix, ".py")) for each in code)


def _stem(name: str) -> str:
    stem = posixpath.basename(name).partition(".")[0].lower().replace("-", "_")
    return _AFFIXES.sub("", stem) or stem


def _stated_sources(data: bytes) -> list[bytes]:
    """Generators name their input in a comment at the top."""
    lines = re.findall(rb"(?im)^\W*(?:source:|.*generated (?:from|by))(.*)", data[:1000])
    return [word.rstrip(b".") for line in lines for word in re.findall(rb"[\w.-]+", line)]


def _is_secret(name: str, package: str, data: bytes) -> bool:
    # Under a name that is not code's, so that the rules for other files apply.
    as_data = f"{posixpath.splitext(name)[0]}.json"
    if secrets.by_name(name) or secrets.by_name(as_data) or secrets.by_content(as_data, data):
        return True
    if _COMPILED.search(name) or _METADATA.search(name):
        return False
    is_personal = _PERSONAL.search(name.removeprefix(package)) or _PERSONAL.fullmatch(posixpath.basename(package))
    return bool((is_personal and not _SURELY_GENERATED.search(name)) or _HOLDS_A_SECRET.search(data))
