"""The same review is not paid for twice. Only the user's own cache says which run that was."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence.snapshot import BEFORE
from tribunal.evidence.tree import Tree
from tribunal.ledger.start import Frozen
from tribunal.protocols.panel import dismissals, rules
from tribunal.protocols.panel.state import PanelState
from tribunal.runs import archive, journal
from tribunal.runs.run import Run
from tribunal.seats.seat import Seat


class _Record(msgspec.Struct, frozen=True):
    folder: str
    journal: str
    """Its hash. A run in the project can be replaced by checking out a branch."""


def key(frozen: Frozen, seats: list[Seat], runs_checks: bool) -> str:
    """Of all that the seats would be given, but not of the commits' ids, nor of what is done with the result."""
    snapshot, plan = frozen.snapshot, frozen.plan
    assert snapshot.change
    facts = (
        rules.RULES,
        {name: file for name, file in snapshot.files.items() if name.removeprefix(BEFORE) != dismissals.FILE},
        {name: why for name, why in (snapshot.left_out or {}).items() if name != dismissals.FILE},
        snapshot.change.intent,
        (replace(plan.terms, dismissed=()), plan.brief.checks, plan.parts, plan.rules, plan.language, plan.also_read),
        [(seat.name, seat.family, seat.model, seat.effort, replace(seat.config, timeout=1)) for seat in seats],
        runs_checks,
    )
    return disk.digest(msgspec.json.encode(facts, order="sorted"))


def earlier(key: str, frozen: Frozen) -> PanelState | None:
    """A finished run of the same review, in which the same findings stand dismissed."""
    root = frozen.request.root
    with suppress(OSError, BadInput, msgspec.DecodeError):
        record = msgspec.json.decode((_index(root) / key).read_bytes(), type=_Record)
        state = PanelState(Run.read(folder := Path(record.folder)))
        if state.conclusion and (folder.parent == archive.in_cache(root).resolve() or record == _record(folder)):
            tree = Tree(frozen.snapshot, root)
            then = dismissals.still_true((*state.plan.terms.dismissed, *dismissals.of_run(state.ledger, tree)), tree)
            # A seat that was replaced is not the one that is asked for now.
            return (
                state if set(then) == set(frozen.plan.terms.dismissed) and not state.run.seating.replacements else None
            )
    return None


def remember(key: str, run: Run) -> None:
    disk.write(_index(run.root) / key, msgspec.json.encode(_record(run.folder)))


@contextmanager
def following(run: Run) -> Iterator[None]:
    """Around the user's own change to a run, so that one which was trusted stays so."""
    before = msgspec.json.encode(_record(run.folder))
    keys = [path.name for path in _index(run.root).glob("[!.]*") if path.read_bytes() == before]
    try:
        yield
    finally:
        for each in keys:
            remember(each, run)


def copy(old: Run, new: Run) -> None:
    """All that happened in the old run, from which the new one derives its verdict with no call."""
    for folder in ("calls", "checks"):
        if (old.folder / folder).is_dir():
            shutil.copytree(old.folder / folder, new.folder / folder, dirs_exist_ok=True)
    for event in old.journal.events:
        if event.kind in ("call", "step", "entry", "note"):
            new.journal.append(event.kind, event.name, event.data)
    new.calls = list(old.calls)
    new.note("Nothing had changed since an earlier review, so its answers were used again, and no model was called.")


def _index(root: Path) -> Path:
    return archive.in_cache(root) / "index"


def _record(folder: Path) -> _Record:
    return _Record(str(folder), disk.digest((folder / journal.FILE).read_bytes()))
