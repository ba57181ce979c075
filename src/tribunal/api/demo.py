"""What `tribunal demo` does: make a small project whose last change hides a regression, and review it."""

import dataclasses
import os
import shutil
import tempfile
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from tribunal import disk, kit
from tribunal.checks import sandbox as sandboxes
from tribunal.errors import BadInput
from tribunal.evidence import branch, git
from tribunal.ledger.start import dry_run, freeze_request, with_checks
from tribunal.ledger.steps import Deal
from tribunal.protocols.panel.review import request, team
from tribunal.protocols.start import Launch, Options, with_options
from tribunal.records.result import DryRun, Result
from tribunal.runs.run import Run
from tribunal.seats import select
from tribunal.seats.config import Config, SeatConfig
from tribunal.seats.recorded import RecordedSeat
from tribunal.seats.seat import Seat

EXAMPLE = Path(kit.ROOT, "examples", "review")
LOCAL_SEATS = EXAMPLE / "local-seats.yaml"
_COMMITS = {"before": "Add invoices", "after": "List each order on the invoice"}
# So that the project is the same commits each time, whatever the user's own settings of git.
_PLAIN_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in {"NAME": "Example", "EMAIL": "example@example.org", "DATE": "2026-01-05T12:00:00Z"}.items()
}


def make_project() -> Path:
    """In a new temporary folder, on the branch that is to be reviewed."""
    root = Path(tempfile.mkdtemp(prefix="tribunal-demo-")).resolve()
    git.git(root, "init", "--quiet", "--initial-branch=main", "--template=", env=_PLAIN_GIT)
    disk.write(root / ".gitignore", "__pycache__/\n.tribunal/\n")
    for folder, message in _COMMITS.items():
        if folder == "after":
            git.git(root, "switch", "--quiet", "--create", "itemise", env=_PLAIN_GIT)
        for file in filter(Path.is_file, (EXAMPLE / folder).iterdir()):
            shutil.copyfile(file, root / file.name)
        git.git(root, "add", ".", env=_PLAIN_GIT)
        git.git(root, "commit", "--quiet", "--message", message, env=_PLAIN_GIT)
    return root


def why_no_sandbox(settings: Config) -> str:
    try:
        sandboxes.working(settings)
    except BadInput as error:
        return str(error).removesuffix(", or run without checks.") + "."
    return ""


def own_seats(settings: Config) -> list[str]:
    """Those of the config, or else up to two CLIs that are logged in."""
    ready = (seat for seat in select.installed(settings) if seat.logged_in())
    return list(settings.seats) or list({seat.family: seat.name for seat in ready}.values())[:2]


@with_options
def replay(checks: str, **options: Unpack[Options]) -> Result | DryRun:
    """Review `project` with the recorded answers. All else is done afresh."""
    launch, recording = Launch(options, checks), Run.read(EXAMPLE / "run")
    assert launch.project
    launch.settings = Config(seats={info.name: SeatConfig(family=info.family) for info in recording.start.seats})
    sandbox = sandboxes.working(launch.settings) if checks == "sandbox" else None
    ends = branch.of_branch(launch.project, None, staged=False)
    asked = request.frozen(ends, (), (), "", defaults=True).request()
    brief = replace(asked.brief, checks=team.settings(ends).commands if sandbox else ())
    frozen = with_checks(freeze_request(dataclasses.replace(asked, brief=brief)), launch.progress.say, sandbox)
    seats: list[Seat] = [
        RecordedSeat(
            info.name, info.family, {c.step: recording.answer(c) for c in recording.calls if c.seat == info.id}
        )
        for info in recording.start.seats
    ]

    def prepare(run: Run) -> None:
        """The answers name claims by their places in the prompts, so those must be dealt as they were."""
        for step in dict.fromkeys(call.step for call in recording.calls):
            run.journal.append("step", step, recording.recall(step, Deal))

    return launch.start(
        dry_run(frozen, seats), frozen.request, frozen.plan, frozen.snapshot, seats, sandbox, prepare=prepare
    )
