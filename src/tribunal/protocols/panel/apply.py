"""`tribunal apply`: put the fixes that worked into the project, all of them or none."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence import edits
from tribunal.protocols.panel.findings import PanelFinding
from tribunal.protocols.panel.state import PanelState
from tribunal.runs import archive
from tribunal.runs.run import Run


def panel_at(named: Path | None) -> PanelState:
    """By default the latest panel: other runs have no fixes."""
    runs = map(Run.read, reversed(archive.here() if named is None else []))
    state = PanelState(
        next((run for run in runs if run.start.protocol == "panel"), None) or Run.read(archive.find(named))
    )
    archive.refuse_elsewhere(state.run.shown, state.run.root)
    return state


def working(state: PanelState, ids: Sequence[str]) -> list[PanelFinding]:
    """The findings with those claims or, with none, all whose fix works."""
    found = state.view().findings
    wanted = [state.claim(id).id for id in ids]
    for id in wanted:
        finding = next((each for each in found if id in (claim.id for claim in each.claims)), None)
        if not finding or finding.tried != "works":
            why = (
                "has no fix"
                if not (finding and finding.fix)
                else "has a fix that failed"
                if finding.tried
                else "has a fix that was not tested"
            )
            raise BadInput(f"{id} {why}, and only a fix that worked is applied. See {state.run.shown}/ledger.md.")
    named = (each for each in found if not wanted or any(claim.id in wanted for claim in each.claims))
    return [each for each in named if each.tried == "works"]


def planned(state: PanelState, found: Sequence[PanelFinding]) -> dict[Path, bytes]:
    """Each file as it would be. Two findings may share an edit, which is then made once."""
    root = state.run.root.resolve()

    def read(name: str) -> bytes | None:
        if (root / name).resolve() != root / name:
            raise edits.DoesNotFit(f"{name} is a link, or is inside one")
        return (root / name).read_bytes() if (root / name).exists() else None

    every = list(dict.fromkeys(edit for each in found if each.fix for edit in each.fix.edits))
    try:
        return {root / name: data for name, data in edits.edited(every, read, state.snapshot).items()}
    except edits.DoesNotFit as fault:
        cause = "The file has changed since the review" + ", or two fixes overlap: apply them one by one" * (
            len(found) > 1
        )
        raise BadInput(f"nothing was changed: {fault}. {cause}.") from None


def write(files: dict[Path, bytes]) -> None:
    with disk.staged(files):
        for path in filter(Path.exists, files):
            shutil.copymode(path, disk.draft_of(path))
