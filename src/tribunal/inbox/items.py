"""Find what waits. Nothing is stored for the inbox: it is read off the runs."""

from collections.abc import Iterator
from pathlib import Path

from tribunal import disk, protocols
from tribunal.archive import listing
from tribunal.errors import BadInput
from tribunal.protocols.items import Item
from tribunal.runs import archive
from tribunal.runs.run import WAITING_DIR, Run

NEEDS_TEXT = {
    "clarify": "Your clarification",
    "amend": "Your amendment",
    "cite": 'The citation, as PATH:LINE "its exact words"',
    "sign": "Your name",
    "holds": "How you know",
    "refuted": "How you know",
    "answer": "The seat's reply",
    "yes": "What happened",
    "no": "What happened",
    "no-signal": "What happened",
}
_HELD = {"yes": "The verdict held", "no": "It did not", "no-signal": "No signal"}


def gather(where: Path | None) -> tuple[list[Item], list[str]]:
    """Every item, and why any run could not be read."""
    items: list[Item] = []
    unreadable = []
    for folder in listing.folders(where):
        try:
            items += _of_run(Run.read(folder)) if archive.is_run(folder) else []
            if listing.is_overdue(listing.retro_values(folder)):
                items.append(
                    Item(disk.digest(folder.name)[:6], "outcome", folder, "How did this verdict turn out?", _HELD)
                )
        except BadInput as error:
            unreadable.append(str(error))
    return items, unreadable


def find(where: Path | None, id: str) -> Item:
    found = next((item for item in gather(where)[0] if item.id == id.lower()), None)
    if not found:
        raise BadInput(
            f'the inbox has no item "{id}". List them with "tribunal inbox". For a run made with --out, add --dir RUN.'
        )
    return found


def _of_run(run: Run) -> Iterator[Item]:
    state, inbox = protocols.state(run), protocols.part(run, "inbox")
    own: list[Item] = list(inbox.waiting(state)) if inbox else []
    yield from own
    if run.journal.concluded or any(item.kind in ("held", "checkpoint") for item in own):
        return

    blank = [path for path in sorted((run.folder / WAITING_DIR).glob("*.answer.md")) if not path.read_bytes().strip()]
    for answer in blank:
        stem = answer.name.removesuffix(".answer.md")
        prompt = run.prompt_path(stem).read_text("utf-8", "replace")
        title = f"Paste this into a new chat, and give its reply ({stem})"
        yield Item(run.item(stem), "prompt", run.folder, title, {"answer": "Save the reply"}, prompt, key=stem)
    if not blank and not run.is_in_use:
        halt = state.view().halt
        message = run.with_run_path(halt.message) if halt else f'Go on with "tribunal resume {run.shown}".'
        id = run.item(f"stopped at {len(run.calls)}")
        waiting = not any(action.item == id for action in run.actions)
        yield Item(id, "stopped", run.folder, message, {"dismiss": "Dismiss"}, waiting=waiting)
