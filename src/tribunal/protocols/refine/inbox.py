"""The checkpoints of a refine: questions on an idea, a tied route, and the close. After that, another version."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from tribunal import text
from tribunal.errors import BadInput
from tribunal.protocols.items import Item, Part
from tribunal.protocols.refine import prose
from tribunal.protocols.refine.report import TEXT, RefineView
from tribunal.protocols.refine.state import RefineState
from tribunal.protocols.refine.types import QUESTIONS, ROUTES, Decision

_ROUTE: dict[str, str] = {
    route: f"{route.capitalize()}: up to {text.count(fusions, 'round')} of fusing, {passes} of polish"
    for route, (fusions, passes) in ROUTES.items()
}
_QUESTIONS = {"reply": "Go on, with these answers", "skip": "Go on without answers"}
_USE = {"use": "Accept another version, by its number"}
_CLOSE = {"accept": "Accept the text", "amend": "Say what to change, for one more round", "again": "One more round"}


def waiting(state: RefineState) -> Iterator[Item]:
    view = state.view()
    folder, document = view.run.folder, Part("", view.text, "document")
    if view.done:
        done = f"Version {view.course.current} is accepted."
        yield Item(
            view.choosing,
            "checkpoint",
            folder,
            "Use another version?",
            _USE,
            [document, _versions(view)],
            waiting=False,
            done=done,
        )
    elif not view.item:
        return
    elif view.course.checkpoint == "questions":
        asked = _lines("", *(f"{number}. {each}" for number, each in enumerate(view.course.questions, 1)))
        yield Item(view.item, "checkpoint", folder, "A few questions on your idea", _QUESTIONS, [document, asked])
    elif view.course.checkpoint == "route":
        votes = (
            f"{vote.seat}: {vote.route}{'' if vote.counted else ' (not counted)'}, from “{'”, “'.join(vote.excerpts)}”"
            for vote in view.course.votes
        )
        title = "The vote is tied. Which kind of work is this?"
        yield Item(view.item, "checkpoint", folder, title, _ROUTE, [document, _lines("", *votes)])
    else:
        parts = [
            document,
            _lines("", *map(view.sentence, ("outcome", "growth"))),
            _lines("What changed", *view.judged.changes),
            _lines("Only you can settle", *view.judged.questions),
            _lines("Open critiques", *view.judged.points),
            _versions(view),
        ]
        yield Item(
            view.item,
            "checkpoint",
            folder,
            f"Do you accept the text of round {view.last.number}?",
            _CLOSE | _USE,
            parts,
        )


def _lines(title: str, *lines: str) -> Part:
    return Part(title, "\n".join(map(text.line, lines)))


def _versions(view: RefineView) -> Part:
    rows = (
        f"{at}. {each.step}{f' by {each.seat}' * bool(each.seat)}, {text.count(prose.count(each.text), 'word')}"
        + " (the text above)" * (at == view.course.current)
        for at, each in enumerate(view.course.versions)
    )
    return _lines("The versions, each of which is in the report", *rows)


def act(state: RefineState, item: Item, choice: str, words: str, config: Path | None) -> str:
    run, view = state.run, state.view()
    if item.id != view.choosing or not (view.item or view.done):
        raise BadInput(f'item {item.id} has been decided. See what waits with "tribunal inbox".')
    words, last = text.line(words) * (choice in ("amend", "reply", "use")), len(view.course.versions) - 1
    if choice == "use" and words not in map(str, range(last + 1)):
        raise BadInput(f'there is no version "{words}". Give a number from 0, the original, to {last}.')
    if run.was_edited(TEXT):
        raise BadInput(
            f"{run.shown}/{TEXT} was edited, and would be overwritten. Move your copy elsewhere, and try again."
        )
    round = QUESTIONS if choice in _QUESTIONS else view.last.number
    run.enter("decision", msgspec.convert({"round": round, "choice": choice, "words": words}, Decision))
    if choice in ("accept", "use"):
        state.finish()
        return f"Accepted. The text is in {run.shown}/{TEXT}."
    return "Recorded."
