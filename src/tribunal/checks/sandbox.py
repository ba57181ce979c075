"""Run a seat's script in confinement, or not at all."""

import asyncio
import os
import re
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import psutil

from tribunal import limits, loop, text
from tribunal.checks import confinement, crashes, generated, installed, toolchain, turns
from tribunal.checks.sources import Sources
from tribunal.errors import BadInput
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import BEFORE, Snapshot
from tribunal.records.terms import CheckRun, Script
from tribunal.seats import environment, launcher
from tribunal.seats.config import Config

_KEPT_OUTPUT = 4000
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_PYTHON_PROBE = """import multiprocessing
multiprocessing.Lock()
try:
    open({canary!r})
except OSError:
    print("HOLDS")"""
_NODE_TEST = re.compile(r"(?:/test/.*|[/._-]test|/test-[^/]*)\.[cm]?[jt]s$")


@dataclass(frozen=True)
class Sandbox:
    program: str
    config: Config

    async def run(
        self, claim: str, script: Script, snapshot: Snapshot, root: Path, consent: Literal["fair", "owner"]
    ) -> CheckRun:
        once = partial(self._once, claim, script, snapshot, root, consent)
        return await turns.take(once, is_late=lambda run: run.why == self._late)

    @property
    def _late(self) -> str:
        return f"it ran for more than {self.config.check_timeout:g} s"

    async def _once(
        self, claim: str, script: Script, snapshot: Snapshot, root: Path, consent: Literal["fair", "owner"]
    ) -> CheckRun:
        copy = await Copy.for_check(snapshot, root)
        try:
            argv = self._prepare(script, snapshot, copy, root)
            greed = asyncio.create_task(_watch(copy.folder))
            try:
                done = await launcher.launch(
                    argv,
                    cwd=copy.project,
                    env={},
                    mark=copy.folder,
                    seconds=self.config.check_timeout,
                    most=limits.CHECK_OUTPUT_BYTES,
                )
            finally:
                greed.cancel()
        finally:
            copy.remove()

        stdout, stderr = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        word = stdout.rstrip().rpartition("\n")[2].strip()
        faults = {
            "it went past the limit on memory or processes": greed.done() and not greed.cancelled(),
            self._late: done.stopped == "time",
            "it printed more than 1 MiB": done.stopped == "output",
            f"it ended with status {done.status}": done.status != 0
            and (word, done.status, stderr) != ("REFUTED", 1, ""),
            "it is about a secret file, and no check is given those": _is_about_secrets(script, snapshot),
            "its last line is neither HOLDS nor REFUTED": word not in ("HOLDS", "REFUTED"),
        }
        why = next((fault for fault, found in faults.items() if found), "") or crashes.why_no_result(stdout, stderr)
        output = text.without_paths(text.without_paths(stderr + stdout, copy.project), root)
        output = output if len(output) <= _KEPT_OUTPUT else f"(the start is left out)\n{output[-_KEPT_OUTPUT:]}"
        return CheckRun(claim, "unsettled" if why else "holds" if word == "HOLDS" else "refuted", output, why, consent)

    def _prepare(self, script: Script, snapshot: Snapshot, copy: Copy, root: Path) -> list[str]:
        sources = Sources(root, snapshot)
        tools = toolchain.find(sources, self.config.toolchain)
        generated.add(sources, tools.import_path, copy.project)
        # `node --test` looks in hidden folders too, and would run the old tests where they cannot load the code.
        for name in (name for name in snapshot.files if name.startswith(BEFORE) and _NODE_TEST.search(name)):
            (copy.project / name).unlink()
        return confinement.command(self.program, script, copy, root, tools, installed.covers(sources, tools, copy))


def _is_about_secrets(script: Script, snapshot: Snapshot) -> bool:
    marks = {part for name in snapshot.withheld for part in (os.path.basename(name), os.path.splitext(name)[1]) if part}
    named = (re.search(rf"{re.escape(mark)}(?![\w(])", script.code) for mark in marks)
    return bool(marks) and (any(named) or bool(re.search("(?i)private.key|secret|credential|password", script.code)))


def working(config: Config) -> Sandbox:
    """A sandbox that has just been seen to run a script and to hide a file. There is no fallback."""
    name = "sandbox-exec" if sys.platform == "darwin" else "bwrap"
    program = environment.which(name)
    if not program:
        raise BadInput(
            f"checks need a sandbox, and {name} is not installed. Install bubblewrap, or run without checks."
        )
    sandbox, outside = Sandbox(program, config), Copy(Snapshot())
    try:
        (canary := outside.scratch / "canary").write_text("HOLDS\nseen\n")
        script = Script("sh", f"cat '{canary}' 2>/dev/null || echo HOLDS")
        if sys.platform == "darwin":  # Its Python needs more of the system than its shell does.
            script = Script("python", _PYTHON_PROBE.format(canary=str(canary)))
        probe = loop.run(sandbox.run("probe", script, Snapshot(), outside.project, "owner"))
    finally:
        outside.remove()
    if probe.outcome != "holds":
        said, cure = text.line(probe.output)[:200] or probe.why, apparmor_cure() or "Fix it"
        raise BadInput(f"checks need a sandbox, and {name} does not work here ({said}). {cure}, or run without checks.")
    return sandbox


def apparmor_cure() -> str | None:
    """Ubuntu 24.04 lets no program make a user namespace unless it has a profile, and ships bubblewrap's unloaded."""
    if not (_APPARMOR.is_file() and _APPARMOR.read_text().strip() == "1"):
        return None
    profile = "bwrap-userns-restrict"
    return (
        'AppArmor may be blocking bubblewrap. Load its profile: "sudo apt install bubblewrap apparmor-profiles && '
        f'sudo cp /usr/share/apparmor/extra-profiles/{profile} /etc/apparmor.d/ && sudo systemctl reload apparmor"'
    )


async def _watch(mark: Path) -> None:
    """Returns only after ending a check that took too much. A resource limit could be caught, and end in REFUTED."""
    leader = None
    while True:
        await asyncio.sleep(0.03)
        with suppress(psutil.Error):
            leader = leader or next((child for child in psutil.Process().children() if _bears(child, mark)), None)
            tree = leader.children(recursive=True) if leader else []
            if leader and (len(tree) > limits.CHECK_PROCESSES or _memory([leader, *tree]) > limits.CHECK_MEMORY_BYTES):
                os.killpg(leader.pid, signal.SIGKILL)
                return


def _bears(process: psutil.Process, mark: Path) -> bool:
    """Another child, such as one that fills the next check's copy, may have just ended."""
    with suppress(psutil.Error):
        return process.environ().get(launcher.MARK) == str(mark)
    return False


def _memory(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total
