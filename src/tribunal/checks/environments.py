"""Find the Python that a project uses. From files, since running a project's programs is what the sandbox is for."""

import base64
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tribunal.checks.sources import MANIFESTS, Sources, lookup, read, read_toml
from tribunal.seats import environment

_IN_A_PROJECT = (".venv", "venv", "env", ".env", ".conda", "conda-env", "envs", ".pixi/envs/default")
_SIGNS = {"pyproject.toml", "environment.yml", "environment.yaml", *(each.split("/")[0] for each in _IN_A_PROJECT)}
_CONDA_HOMES = (".conda", "miniconda3", "anaconda3", "miniforge3", "mambaforge", "micromamba", ".local/share/mamba")
# Not the whole of a conda prefix: etc/ and conda-meta/ hold the user's variables, and .condarc may hold tokens.
_OF_CONDA = ("share", "include", "libexec", "ssl")


@dataclass(frozen=True)
class Python:
    program: Path
    origin: str
    """In words, for a prompt."""

    @cached_property
    def venv(self) -> Path | None:
        folder = self.program.parent.parent
        return folder if os.path.isfile(folder / "pyvenv.cfg") else None

    @cached_property
    def prefixes(self) -> list[Path]:
        """Where the interpreter and its standard library are, under each name by which it is reached."""
        homes = re.findall(r"(?m)^home *= *(/.+)", self._settings)
        found = [Path(os.path.realpath(self.program)).parent.parent, *(Path(home.strip()).parent for home in homes)]
        found += [hop.parent.parent for link in hops(self.program).items() for hop in link]
        return [prefix for prefix in dict.fromkeys(found) if any(prefix.glob("lib*/python3*/os.py"))]

    @property
    def readable(self) -> list[Path]:
        found = [prefix / part for prefix in self.prefixes for part in ("bin", "lib", "lib64")]
        found += [prefix / part for prefix in self.prefixes if (prefix / "conda-meta").is_dir() for part in _OF_CONDA]
        real = Path(os.path.realpath(self.program))
        return [*found, *([self.venv] if self.venv else [real] if real.name.startswith("python") else [])]

    @cached_property
    def version(self) -> str:
        """Such as 3.11, or 3 if the files do not say."""
        stated = re.search(r"(?m)^version(?:_info)? *= *(3\.\d+)", self._settings)
        found = stated or re.search(r"python(3\.\d+)t?$", os.path.realpath(self.program))
        return found[1] if found else "3"

    @cached_property
    def sites(self) -> list[Path]:
        """The folders of installed packages that it imports from."""
        is_open = not self.venv or re.search(r"(?mi)^include-system-site-packages *= *true", self._settings)
        return self._sites([*filter(None, [self.venv]), *(self.prefixes if is_open else [])], self.version)

    @property
    def every_site(self) -> list[Path]:
        """Those of the other interpreters that a script could name, too."""
        return self._sites([*filter(None, [self.venv]), *self.prefixes, Path("/usr")], "3")

    @cached_property
    def _settings(self) -> str:
        return read(self.venv / "pyvenv.cfg") if self.venv else ""

    @staticmethod
    def _sites(prefixes: list[Path], version: str) -> list[Path]:
        patterns = (f"lib*/python{version}*/*-packages", "lib/python3/dist-packages")
        every = [*prefixes, *([Path("/usr/local")] if Path("/usr") in prefixes else [])]
        return list(dict.fromkeys(site for prefix in every for pattern in patterns for site in prefix.glob(pattern)))


def find(sources: Sources, *, may_ask: bool) -> Python:
    """With `may_ask`, a version manager's shim on the user's PATH is run, to learn which Python it stands for."""
    for prefix, origin in _candidates(sources):
        is_one = os.path.isfile(prefix / "pyvenv.cfg") or os.path.isdir(prefix / "conda-meta")
        if is_one and os.path.exists(prefix / "bin/python"):
            return Python(prefix / "bin/python", origin)
    program = Path(environment.which("python3") or sys.executable)
    program = _behind_pyenv(program, sources.root) or (_asked(program) if may_ask else program)
    return Python(program, "the user's PATH")


def hops(program: Path) -> dict[Path, Path]:
    """Each link on the way to a program, and where it leads."""
    found: dict[Path, Path] = {}
    while os.path.islink(program) and program not in found:
        found[program] = Path(os.path.normpath(program.parent / os.readlink(program)))
        program = found[program]
    return found


def _candidates(sources: Sources) -> Iterator[tuple[Path, str]]:
    """What belongs to the project comes before what happens to be active, which may be Tribunal's own."""
    for name in dict.fromkeys([*sources.around_review, *sources.folders_with(*MANIFESTS)]):
        if sources.on_disk(name).isdisjoint(_SIGNS):
            continue
        folder = sources.root / name
        is_project = sources.has(name, "pyproject.toml")
        if is_project and (for_uv := os.environ.get("UV_PROJECT_ENVIRONMENT")):
            yield folder / for_uv, "the project's environment"
        yield from ((folder / each, "the project's environment") for each in _IN_A_PROJECT)
        if is_project:
            yield from ((prefix, "the project's Poetry environment") for prefix in _of_poetry(folder))
        yield from ((prefix, "the project's conda environment") for prefix in _of_conda(folder))
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if active := os.environ.get(variable):
            yield sources.root / active, "the user's active environment"


def _of_poetry(folder: Path) -> list[Path]:
    """Poetry names an environment after the project, a hash of its folder, and the version of Python."""
    import platformdirs

    pyproject = read_toml(folder / "pyproject.toml")
    name = lookup(pyproject, "project", "name") or lookup(pyproject, "tool", "poetry", "name") or "non-package-mode"
    digest = base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(os.path.realpath(folder))).digest()).decode()
    stem = f"{re.sub(r'[-_.]+', '-', str(name)).lower()[:42]}-{digest[:8]}"
    config = Path(os.environ.get("POETRY_CONFIG_DIR") or platformdirs.user_config_path("pypoetry"))
    settings = [read_toml(folder / "poetry.toml"), read_toml(config / "config.toml")]

    def setting(variable: str, *keys: str) -> str:
        return str(next(filter(None, [os.environ.get(variable), *(lookup(each, *keys) for each in settings)]), ""))

    cache = setting("POETRY_CACHE_DIR", "cache-dir") or str(platformdirs.user_cache_path("pypoetry"))
    where = setting("POETRY_VIRTUALENVS_PATH", "virtualenvs", "path") or "{cache-dir}/virtualenvs"
    home = folder / os.path.expanduser(where.replace("{cache-dir}", cache))
    chosen = lookup(read_toml(home / "envs.toml"), stem, "minor")
    found = [each for each in home.glob("*-py3*") if each.name.startswith(f"{stem}-py")]
    return sorted(found, key=lambda each: (each.name == f"{stem}-py{chosen}", len(each.name), each.name), reverse=True)


def _of_conda(folder: Path) -> list[Path]:
    stated = read(folder / "environment.yml") or read(folder / "environment.yaml")
    if not (named := re.search(r"""(?m)^name: *["']?(\w[\w.+-]*)""", stated)):
        return []
    known = [os.environ.get("CONDA_PREFIX", ""), *read(Path.home() / ".conda/environments.txt").splitlines()]
    homes = [Path.home() / each for each in (os.environ.get("MAMBA_ROOT_PREFIX"), *_CONDA_HOMES) if each]
    homes += [Path(conda).parent.parent for conda in [os.environ.get("CONDA_EXE")] if conda]
    folders = [each for name in ("CONDA_ENVS_PATH", "CONDA_ENVS_DIRS") for each in os.environ.get(name, "").split(":")]
    return [
        *(Path(each) for each in known if Path(each).name == named[1]),
        *(Path(each) / named[1] for each in folders if each),
        *(home / "envs" / named[1] for home in homes),
    ]


def _behind_pyenv(shim: Path, root: Path) -> Path | None:
    home = shim.parent.parent
    if shim.parent.name != "shims":
        return None
    stated = f"{os.environ.get('PYENV_VERSION', '')} {read(root / '.python-version')} {read(home / 'version')}"
    for version in re.findall(r"\w[\w.-]*", stated):
        patches = sorted(home.glob(f"versions/{version}.*"), key=lambda each: (len(each.name), each.name), reverse=True)
        for prefix in (home / "versions" / version, *patches):
            if (prefix / "bin/python3").exists():
                return prefix / "bin/python3"
    return None


def _asked(shim: Path) -> Path:
    if shim.resolve().name.startswith("python3."):
        return shim
    said = subprocess.run(
        [shim, "-I", "-c", "import sys; print(sys.executable)"], cwd="/", capture_output=True, check=False
    )
    return Path(os.fsdecode(said.stdout).strip() or sys.executable)
