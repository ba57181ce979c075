"""Whether a project can be imported in the sandbox. If it cannot, no check of it will give a result."""

import json
import os
import posixpath
import re
from dataclasses import replace
from pathlib import Path

import msgspec

from tribunal import limits, loop, text
from tribunal.checks import installed, toolchain
from tribunal.checks.sandbox import Sandbox
from tribunal.checks.sources import MANIFESTS, Sources, is_aside, lookup, read_toml
from tribunal.errors import BadInput
from tribunal.evidence import freeze, git
from tribunal.evidence.snapshot import File, Snapshot
from tribunal.records.terms import Script

_SECONDS = 10.0
_MOST_FILES, _MOST_BYTES = 5000, 100 * limits.MIB
_PYTHON = """\
import importlib
for name in {names!r}:
    try:
        importlib.import_module(name)
    except BaseException as error:
        said = " ".join(str(error).split())[:200]
        print(f"\\nACTUAL: import {{name}}: {{type(error).__name__}}: {{said}}\\nREFUTED")
        break
else:
    print("\\nHOLDS")
"""
_NODE = """\
node - <<'END'
const entry = {entry}, end = (said) => process.stdout.write(`\\n${{said}}\\n`, () => process.exit(0));
Promise.resolve()
  .then(() => import(require("url").pathToFileURL(require.resolve(require("path").resolve(entry)))))
  .then(() => end("HOLDS"), (error) => end(`ACTUAL: ${{entry}}: ${{String(error).split("\\n")[0]}}\\nREFUTED`));
END"""


class Imports(msgspec.Struct, frozen=True):
    ok: bool | None
    """None if it could not be tried."""
    tried: list[str]
    """Python packages, and Node's main entry."""
    cause: str | None = None


def examine(sandbox: Sandbox, here: Path) -> Imports | None:
    """None where there is no project, or nothing in it to import."""
    has_manifest = any((here / name).is_file() for name in (*MANIFESTS, "package.json"))
    root = git.top(here) or (here if has_manifest else None)
    if not root or Path.home().is_relative_to(root):
        return None
    try:
        names = git.unignored(root)
    except BadInput:
        return None
    sources = Sources(root, Snapshot(context=dict.fromkeys(names, File("", 0))))
    packages = _packages(sources, toolchain.find(sources, sandbox.config.toolchain, may_ask=False).import_path)
    entry = _main_entry(root)
    scripts = [Script("python", _PYTHON.format(names=list(packages)))] if packages else []
    scripts += [Script("sh", _NODE.format(entry=json.dumps(entry)))] if entry else []
    if not scripts:
        return None
    tried = [*packages, *filter(None, [entry])]
    if not _is_small(root, names):
        return Imports(None, tried, "the project is too large to copy quickly")
    try:
        # As context: nothing is under review, so no generated file is stale.
        snapshot = freeze.freeze(root, [], ["."])
    except (BadInput, OSError) as error:
        return Imports(None, tried, text.line(text.without_paths(str(error), root)))
    seconds = min(_SECONDS, sandbox.config.check_timeout)
    quick = replace(sandbox, config=msgspec.structs.replace(sandbox.config, check_timeout=seconds))
    for script in scripts:
        # No claim is at stake, so a package may be called "secrets" and may print what it likes.
        done = loop.run(quick.run("doctor", script, msgspec.structs.replace(snapshot, withheld=()), root, "owner"))
        if not done.output.rstrip().endswith("\nHOLDS"):
            said = re.findall(r"(?m)^ACTUAL: (.*)", done.output) or done.output.strip().splitlines()[-1:]
            return Imports(False, tried, text.line(said[-1] if said and "more than" not in done.why else done.why))
    return Imports(True, tried)


def _packages(sources: Sources, import_path: list[str]) -> list[str]:
    """A loose module may be a script, so it counts only if the project is named after it."""
    name = str(lookup(read_toml(sources.root / "pyproject.toml"), "project", "name") or sources.root.name)
    found = [
        unit.removesuffix(".py").replace("/", ".")
        for place in import_path
        for unit in sorted(sources.units(place))
        if not is_aside(unit)
        and (not unit.endswith(".py") or unit == f"{name.replace('-', '_')}.py")
        and not any(
            posixpath.join(place, unit).startswith(f"{each}/") for each in import_path if len(each) > len(place)
        )
    ]
    return list(dict.fromkeys(found))


def _main_entry(root: Path) -> str | None:
    manifest = installed.package_json(root)
    entry = lookup(manifest, "exports")
    while isinstance(entry, dict):
        entry = next((entry[key] for key in (".", "node", "import", "require", "default") if key in entry), None)
    entry = entry or lookup(manifest, "main")
    # `npm init` writes this name whether or not there is such a file.
    if manifest is not None and entry in (None, "index.js"):
        return "index.js" if (root / "index.js").is_file() else None
    return entry if isinstance(entry, str) else None


def _is_small(root: Path, names: list[str]) -> bool:
    sizes = (os.path.getsize(root / name) for name in names if os.path.isfile(root / name))
    return len(names) <= _MOST_FILES and sum(sizes) <= _MOST_BYTES
