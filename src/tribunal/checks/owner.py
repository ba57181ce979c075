"""The owner's commands, which run once. A brief's run in the project, and those of tribunal.yaml in the sandbox."""

import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tribunal import limits, loop, text
from tribunal.errors import BadInput
from tribunal.evidence import git
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import File, Snapshot
from tribunal.evidence.store import Store
from tribunal.records.brief import OwnerCheck
from tribunal.records.terms import Script
from tribunal.seats.launcher import launch

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox


def run_all(
    checks: Sequence[OwnerCheck], root: Path, snapshot: Snapshot, say: Callable[[str], None], sandbox: "Sandbox | None"
) -> tuple[Snapshot, tuple[str, ...]]:
    """The snapshot with each check's output as context, and the names of those that failed and may not."""
    outputs, failed = {}, []
    for check in checks:
        if check.path in snapshot.artifacts:
            raise BadInput(
                f'the output of the check "{check.name}" would replace the artifact {check.path}. Rename it.'
            )
    for check in checks:
        say(f"Running the check {check.name}: {check.command}")
        running = _confined(check.command, snapshot, root, sandbox) if sandbox else _run(check.command, root)
        passed, report = loop.run(running)
        outputs[check.path] = File(Store().put(report.encode()), len(report.encode()))
        failed += [] if passed or check.may_fail else [check.name]
    return replace(snapshot, context=snapshot.context | outputs, generated=(*snapshot.generated, *outputs)), tuple(
        failed
    )


async def _confined(command: str, snapshot: Snapshot, root: Path, sandbox: "Sandbox") -> tuple[bool, str]:
    # A project's own tests may take longer, and print more, than a seat's script is allowed to.
    patient = dataclasses.replace(sandbox, config=replace(sandbox.config, check_timeout=limits.CALL_SECONDS))
    script = f'said=$(sh -c {quote(command)} 2>&1); status=$?; printf "%s\\n" "$said" | tail -n 200; echo "$status"'
    run = await patient.run("", Script("sh", script), snapshot, root, "owner")
    output, _, status = run.output.rstrip().rpartition("\n")
    said = f"exit status: {status}\n{output}" if status.isdigit() else f"exit status: none, since {run.why}"
    return status == "0", f"$ {command}\n{said}\n"


async def _run(command: str, root: Path) -> tuple[bool, str]:
    mark = Copy(Snapshot())
    try:
        argv = ["/bin/sh", "-c", f"exec 2>&1\n{command}"]
        done = await launch(argv, cwd=root, env=git.environment(), mark=mark.folder, seconds=limits.CALL_SECONDS)
    finally:
        mark.remove()
    status = {"time": "none, it timed out", "output": "none, it printed too much", None: str(done.status)}[done.stopped]
    output = done.stdout[-limits.TEXT_BYTES :].decode(errors="replace")
    cut = "(only the last 2 MiB of its output follow)\n" if len(done.stdout) > limits.TEXT_BYTES else ""
    report = f"$ {command}\nexit status: {status}\n{cut}{text.without_paths(output, root)}"
    return done.status == 0 and not done.stopped, report
