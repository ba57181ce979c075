"""The interpreters and installed dependencies that a check may use. It sees nothing else of the user's."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tribunal.checks import environments
from tribunal.checks.environments import Python
from tribunal.checks.sources import Sources
from tribunal.seats import environment

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# Without these, a tool waits for the network until the time is up. Two jobs keep a build within the limit on memory.
_OFFLINE = {
    "npm_config_offline": "true",
    "npm_config_update_notifier": "false",
    "CARGO_NET_OFFLINE": "true",
    "CARGO_BUILD_JOBS": "2",
    "RUSTUP_AUTO_INSTALL": "0",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "GOFLAGS": "-p=2",
}
# Cargo's settings can hold a token too.
_CARGO_SECRETS = ("credentials.toml", "credentials", "config.toml", "config")


@dataclass
class Toolchain:
    python: Python
    import_path: list[str]
    readable: list[Path] = field(default_factory=list)
    path: list[Path] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    links: dict[Path, Path] = field(default_factory=dict)
    """Links to programs, from folders that the check cannot read."""
    in_home: dict[str, Path] = field(default_factory=dict)
    """Read-only caches, by their place in the check's own home folder."""
    secret: list[Path] = field(default_factory=list)
    """Files to hide, should a readable folder hold them."""

    def has(self, program: str) -> bool:
        return any(os.path.isfile(folder / program) and self._shows(folder / program) for folder in self.path)

    def _shows(self, program: Path) -> bool:
        places = [*self.readable, Path("/usr"), Path("/bin")]
        is_there = program in self.links or any(map(program.is_relative_to, places))
        return is_there and any(program.resolve().is_relative_to(place.resolve()) for place in places)


def find(sources: Sources, extra: Iterable[str], *, may_ask: bool = True) -> Toolchain:
    """`extra` is the config's `toolchain`."""
    python = environments.find(sources, may_ask=may_ask)
    tools = Toolchain(python, sources.import_path(python.sites), python.readable, [python.program.parent])
    tools.variables |= _OFFLINE
    tools.links |= environments.hops(python.program)
    for folder in (Path(os.path.abspath(os.path.expanduser(each))) for each in extra):
        programs = folder / "bin" if (folder / "bin").is_dir() else folder
        tools.readable.append(folder)
        tools.path.append(programs)
        if (programs / "cargo").exists():
            _add_cargo(tools, programs / "cargo")
        if (programs / "go").is_file():
            _add_go(tools, programs / "go")
        tools.secret += [folder / name for name in _CARGO_SECRETS if (folder / "bin/cargo").exists()]
    tools.secret += [_home_of("CARGO_HOME", ".cargo") / name for name in _CARGO_SECRETS]
    tools.secret += [python.venv / "pip.conf"] if python.venv else []
    _add_node(tools, sources)

    kept = (each for each in tools.readable if os.path.exists(each) and not Path.home().is_relative_to(each.resolve()))
    tools.readable = list(dict.fromkeys(kept))
    tools.path = list(dict.fromkeys([*tools.path, *map(Path, SYSTEM_PATH)]))
    return tools


def _add_node(tools: Toolchain, sources: Sources) -> None:
    packages = [*sources.folders_with("package.json"), ""]
    others = sorted(os.path.dirname(name) for name in sources.names if name.endswith("/package.json"))
    for package in dict.fromkeys([*packages, *others]):
        modules = sources.root / package / "node_modules"
        # A link in the reviewed project must not be able to open up some other folder.
        if os.path.isdir(modules) and modules.resolve().name == "node_modules":
            tools.readable.append(modules)
            tools.path += [modules / ".bin"] if package in sources.around_review else []
    if found := environment.which("node"):
        node = Path(found).resolve()
        tools.readable += [node, node.parent.parent / "lib/node_modules", *node.parent.parent.glob("lib/lib*.so*")]
        tools.path.append(node.parent)
        for name in ("npm", "npx", "pnpm", "yarn"):
            tools.links |= environments.hops(node.parent / name)


def _add_cargo(tools: Toolchain, cargo: Path) -> None:
    """Cargo writes in its home folder, so it gets a new one, with the user's downloads linked into it."""
    home, rustup = _home_of("CARGO_HOME", ".cargo"), _home_of("RUSTUP_HOME", ".rustup")
    caches = {f".cargo/{part}": home / part for part in ("registry/index", "registry/cache", "git/db")}
    tools.in_home |= {name: cache for name, cache in caches.items() if cache.is_dir()}
    tools.readable += caches.values()
    if (cargo.parent / "rustup").exists():
        tools.readable += [rustup / "toolchains", rustup / "settings.toml"]
        tools.variables["RUSTUP_HOME"] = str(rustup)
    elif (libraries := cargo.resolve().parent.parent / "lib").joinpath("rustlib").is_dir():
        tools.readable.append(libraries)


def _add_go(tools: Toolchain, go: Path) -> None:
    prefix = go.resolve().parent.parent
    tools.readable += [folder for folder in (prefix, prefix / "go") if (folder / "src/runtime").is_dir()]
    tools.links |= environments.hops(go)
    workspace = Path(os.environ.get("GOPATH", "").partition(os.pathsep)[0] or Path.home() / "go")
    modules = Path(os.environ.get("GOMODCACHE") or workspace / "pkg/mod")
    if modules.is_dir():
        tools.readable.append(modules)
        tools.variables["GOMODCACHE"] = str(modules)
        # Clones of private modules, whose addresses can hold a token. A build does not read them.
        tools.secret.append(modules / "cache/vcs")


def _home_of(variable: str, usual: str) -> Path:
    return Path(os.path.abspath(os.environ.get(variable) or Path.home() / usual))
