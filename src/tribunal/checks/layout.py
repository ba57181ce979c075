"""How a project is laid out, as far as a check's author needs to know."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tribunal.checks import installed, toolchain
from tribunal.checks.sources import Sources, lookup
from tribunal.checks.toolchain import Toolchain
from tribunal.evidence.snapshot import Snapshot

_MOST_PACKAGES = 3


@dataclass(frozen=True)
class Layout:
    python: str
    """In words, and with no path of this machine: it goes into prompts."""
    import_path: tuple[str, ...]
    """Folders, from the project's root."""
    runners: tuple[str, ...]
    """Commands that run the project's tests."""


def describe(root: Path, snapshot: Snapshot, extra: Iterable[str] = ()) -> Layout:
    """`extra` is the config's `toolchain`. Without it, cargo and go are found only among the system's programs."""
    sources = Sources(root, snapshot)
    tools = toolchain.find(sources, extra, may_ask=False)
    return Layout(
        f"Python {tools.python.version} from {tools.python.origin}",
        tuple(place or "." for place in tools.import_path),
        tuple(dict.fromkeys(_runners(sources, tools))),
    )


def _runners(sources: Sources, tools: Toolchain) -> Iterator[str]:
    if any(name.endswith(".py") for name in sources.names):
        has_pytest = any((site / "pytest").is_dir() for site in tools.python.sites)
        yield f"{'python' if tools.has('python') else 'python3'} -m {'pytest' if has_pytest else 'unittest'}"

    def reviewed(manifest: str) -> list[str]:
        """A runner needs its manifest in the copy, and not only on disk."""
        frozen = [each for each in sources.folders_with(manifest) if f"{each}/{manifest}".lstrip("/") in sources.names]
        return ([each for each in frozen if each in sources.around_review] or frozen)[:_MOST_PACKAGES]

    for folder in reviewed("package.json"):
        script = lookup(installed.package_json(sources.root / folder), "scripts", "test")
        program = re.match(r"(?:\w+=\S* +)*([\w.-]+)", script) if isinstance(script, str) else None
        # `npm init` writes a test script that only echoes an error.
        if program and program[1] != "echo" and tools.has("npm") and tools.has(program[1]):
            yield _within(folder, "npm test")
    if any(name.endswith((".js", ".mjs", ".cjs")) for name in sources.names) and tools.has("node"):
        yield "node --test"
    for manifest, command in (("Cargo.toml", "cargo test"), ("go.mod", "go test ./...")):
        if (folders := reviewed(manifest)) and tools.has(command.split()[0]):
            yield from (_within(folder, command) for folder in folders)


def _within(folder: str, command: str) -> str:
    return f"cd {shlex.quote(folder)} && {command}" if folder else command
