"""Find what waits. Nothing is stored for the inbox: it is read off the runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tribunal import disk, protocols
from tribunal.archive import listing
from tribunal.errors import BadInput
from tribunal.protocols.items import Item, Part, summary_of
from tribunal.runs import archive
from tribunal.runs.run import WAITING_DIR, Run

NEEDS_TEXT = {
    "clarify": "Your clarification",
    "amend": "Your amendment, or a version's number",
    "use": "The version's number",
    "reply": "Your answers",
    "cite": 'The citation, as PATH:LINE "its exact words"',
    "restore": 'The citation, as PATH:LINE "its exact words"',
    "sign": "Your name",
    "holds": "How you know",
    "refuted": "How you know",
    "ship": "Why you decide so",
    "dont": "Why you decide so",
    "answer": "The seat's reply",
    "yes": "What happened",
    "no": "What happened",
    "no-signal": "What happened",
}
DELTA = 'One change to how you write briefs, or "no change" and why'
_STEM = re.compile(r"-([A-Z])(-\d+)?$")
_HELD = {"yes": "The verdict held", "no": "It did not", "no-signal": "No signal"}


@dataclass(frozen=True)
class Source:
    """One run, or one record that was kept by hand, with its items."""

    about: listing.Listed
    folder: Path
    items: list[Item]
    fault: str = ""
    """Why it could not be read."""


def read(folder: Path) -> Source:
    items: list[Item] = []
    try:
        run = Run.read(folder) if archive.is_run(folder) else None
        about = listing.listed(folder, run)
        items += of_run(run) if run else []
        items += [_outcome(folder, run)] if about.overdue else []
    except (BadInput, OSError) as error:
        facts: dict[str, Any] = dict.fromkeys(("date", "mode", "verdict_held"))
        about = listing.Listed(
            run=archive.shown(folder), protocol="", state="unreadable", title=folder.name, overdue=False, **facts
        )
        return Source(about, folder, items, disk.fault(error) if isinstance(error, OSError) else str(error))
    return Source(about, folder, items)


def gather(where: Path | None) -> list[Source]:
    return list(map(read, listing.folders(where)))


def find(where: Path | None, id: str) -> Item:
    found = next((item for source in gather(where) for item in source.items if item.id == id.lower()), None)
    if not found:
        raise BadInput(
            f'the inbox has no item "{id}". List them with "tribunal inbox". For a run made with --out, add --dir RUN.'
        )
    return found


def of_run(run: Run, is_ours: bool = False) -> Iterator[Item]:
    """`is_ours` says that this process is the one that holds the run."""
    state, inbox = protocols.state(run), protocols.part(run, "inbox")
    own: list[Item] = list(inbox.waiting(state)) if inbox else []
    yield from own
    if run.journal.concluded or any(item.kind in ("held", "checkpoint") for item in own):
        return
    prompts = list(_prompts(run))
    yield from prompts
    if not any(item.waiting for item in prompts) and (is_ours or not run.is_in_use):
        halt, go_on = state.view().halt, f'Go on with "tribunal resume {run.shown}".'
        message = f"All the replies are in. {go_on}" if prompts else run.with_run_path(halt.message) if halt else go_on
        id = run.item(f"stopped at {len(run.calls)}")
        done = "Dismissed." * any(action.item == id for action in run.actions)
        yield Item(id, "stopped", run.folder, message, {"dismiss": "Dismiss"}, waiting=not done, done=done)


def seat_of(stem: str) -> str:
    return named[1] if (named := _STEM.search(stem)) else ""


def _prompts(run: Run) -> Iterator[Item]:
    """A reply that is saved can be replaced, until the run goes on and reads it."""
    for answer in sorted((run.folder / WAITING_DIR).glob("*.answer.md")):
        stem, saved = answer.name.removesuffix(".answer.md"), answer.read_text("utf-8-sig", "replace").strip()
        if not (named := _STEM.search(stem)) or named[1] not in run.names:
            continue
        again = ", since its last reply could not be used" * bool(named[2])
        chat = next(info.name for info in run.seating.now if info.id == named[1]).removeprefix("chat:")
        parts = [
            Part("", run.prompt_path(stem).read_text("utf-8", "replace"), "code"),
            Part("The saved reply", saved, "code"),
        ]
        yield Item(
            run.item(stem),
            "prompt",
            run.folder,
            f"{chat}: paste this into a new chat, and give its reply{again} ({stem})",
            {"answer": "Replace the reply" if saved else "Save the reply"},
            parts,
            key=stem,
            waiting=not saved,
            done="Its reply is saved." * bool(saved),
        )


def _outcome(folder: Path, run: Run | None) -> Item:
    if run and run.journal.concluded:
        verdict = summary_of(folder)
    else:
        page = listing.record_file(folder, "verdict") or listing.retro_file(folder)
        verdict = Part("The verdict", disk.read_text(page, "verdict", errors="replace") if page else "", "document")
    return Item(disk.digest(folder.name)[:6], "outcome", folder, "How did this verdict turn out?", _HELD, [verdict])
