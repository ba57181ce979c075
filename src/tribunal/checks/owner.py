"""The brief's own Checks. They are the owner's commands, so they run in the project, unconfined, once."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from tribunal import limits, loop, text
from tribunal.errors import BadInput
from tribunal.evidence import git
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import File, Snapshot
from tribunal.evidence.store import Store
from tribunal.records.brief import OwnerCheck
from tribunal.seats.launcher import launch


def run_all(
    checks: Sequence[OwnerCheck], root: Path, snapshot: Snapshot, say: Callable[[str], None]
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
        passed, report = loop.run(_run(check.command, root))
        outputs[check.path] = File(Store().put(report.encode()), len(report.encode()))
        failed += [] if passed or check.may_fail else [check.name]
    return replace(snapshot, context=snapshot.context | outputs, generated=(*snapshot.generated, *outputs)), tuple(
        failed
    )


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
