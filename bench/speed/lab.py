"""Where one section works, and how it times a process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

from endpoint import Mock


@dataclass(frozen=True)
class Timed:
    began: float
    wall: float
    cpu: float
    mib: float
    stdout: str


@dataclass(frozen=True)
class Lab:
    environments: Path
    folder: Path
    mock: Mock
    quick: bool

    def size(self, full: int) -> int:
        return full // 10 if self.quick else full

    def repeats(self, full: int) -> range:
        return range(1 if self.quick else full)

    def program(self, tool: str, name: str | None = None) -> Path:
        return self.environments / tool / "bin" / (name or tool)

    def empty(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    @contextmanager
    def briefly(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield Path(folder)

    def commit(self, project: Path) -> None:
        git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
        for args in (["init"], ["add", "--all"], ["commit", "--quiet", "--message=Work"]):
            self.wall([*git, *args], project)

    def environment(self, **more: str) -> dict[str, str]:
        return {"HOME": str(self.folder), "TMPDIR": str(self.folder), "PATH": os.defpath, "LANG": "C.UTF-8", **more}

    def run(self, argv: Sequence[object], cwd: Path, **env: str) -> Timed:
        """Through GNU time: Linux would count this process's own memory towards the peak of a direct child."""
        with tempfile.NamedTemporaryFile("r") as usage:
            began = time.time()
            wall, stdout = self.wall(["time", "-f", "%M %U %S", "-o", usage.name, *argv], cwd, **env)
            kib, user, system = map(float, usage.read().split())
        return Timed(began, wall, user + system, kib / 1024, stdout)

    def wall(self, argv: Sequence[object], cwd: Path, **env: str) -> tuple[float, str]:
        words, began = list(map(str, argv)), time.monotonic()
        done = subprocess.run(
            words, cwd=cwd, env=self.environment(**env), stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        seconds = time.monotonic() - began
        require(done.returncode == 0, f"{' '.join(words)[:300]} exited {done.returncode}:\n{done.stderr[-2000:]}")
        return seconds, done.stdout

    def tribunal(self, *args: object, cwd: Path, **env: str) -> Timed:
        return self.run([self.program("tribunal"), *args], cwd, **env)


def typical(runs: Iterable[Timed]) -> Timed:
    """The run whose wall time is the median."""
    by_wall = {run.wall: run for run in runs}
    return by_wall[median_low(by_wall)]


def require(done: object, otherwise: str) -> None:
    """Work that was not done must not be reported as quick."""
    if not done:
        sys.exit(f"bench: {otherwise}")
