"""The checkpoints of a refine: a tied route, and the close."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from tribunal import limits, text
from tribunal.errors import BadInput
from tribunal.protocols.items import Item, Part
from tribunal.protocols.refine.report import TEXT
from tribunal.protocols.refine.state import RefineState
from tribunal.protocols.refine.types import ROUTES, Decision

_ROUTE: dict[str, str] = {
    route: f"{route.capitalize()}: {text.count(fusions, 'round')} of fusing, {passes} of polish"
    for route, (fusions, passes) in ROUTES.items()
}
_CLOSE = {"accept": "Accept the text", "amend": "Say what to change, for one more round", "again": "One more round"}


def waiting(state: RefineState) -> Iterator[Item]:
    view = state.view()
    if not view.item:
        return
    if view.course.checkpoint == "route":
        title, choices = "The vote is tied. Which kind of work is this?", _ROUTE
        facts = [
            f"{vote.seat}: {vote.route}{'' if vote.counted else ' (not counted)'}, from “{'”, “'.join(vote.excerpts)}”"
            for vote in view.course.votes
        ]
    else:
        title, choices = f"Do you accept the text of round {view.last.number}?", _CLOSE
        facts = [view.sentence("outcome"), view.sentence("growth"), *(f"Open: {each}" for each in view.last.points)]
    parts = [Part("", view.text, "document"), Part("", "\n".join(map(text.line, facts)))]
    yield Item(view.item, "checkpoint", view.run.folder, title, choices, parts)


def act(state: RefineState, item: Item, choice: str, words: str, config: Path | None) -> str:
    run, view = state.run, state.view()
    if item.id != view.item:
        raise BadInput(f'item {item.id} has been decided. See what waits with "tribunal inbox".')
    amendment = text.line(words) if choice == "amend" else ""
    if len(amendment.encode()) > limits.TEXT_BYTES:
        raise BadInput("the amendment is over the limit of 2 MiB.")
    decision = {"round": view.last.number, "choice": choice, "words": amendment}
    run.enter("decision", msgspec.convert(decision, Decision))
    if choice == "accept":
        state.finish()
        return f"Accepted. The text is in {run.shown}/{TEXT}."
    return "Recorded."
