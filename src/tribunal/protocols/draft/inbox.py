"""The expert's pass: accept, reject or cite each tagged sentence, then sign."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Literal, cast

from tribunal import text
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.citations import Citations
from tribunal.evidence.quotes import LEAST_WORDS
from tribunal.evidence.tree import Tree
from tribunal.protocols.draft import grading, prose
from tribunal.protocols.draft.report import DOCUMENT, TEXT
from tribunal.protocols.draft.rules import Conclusion
from tribunal.protocols.draft.state import DraftState
from tribunal.protocols.draft.types import Restoration, Review, Signature
from tribunal.protocols.items import Item, Part
from tribunal.records.citation import Pointer

_CHOICES = {"accept": "Keep it, on my own authority", "reject": "Take it out", "cite": "Keep it, with a citation"}
_RESTORE = {"restore": "Put it back, with a citation"}


def waiting(state: DraftState) -> Iterator[Item]:
    view = state.view()
    if not view.verdict or view.verdict.mode != "unreviewed":
        return
    for line in view.verdict.tagged:
        quoted = [f'{pointer.place} "{pointer.quote}"' for pointer in line.pointers]
        paragraph = prose.write([each.sentence for each in view.lines if each.sentence.block == line.sentence.block])
        parts = [
            Part("In its paragraph", paragraph, "document", line.sentence.text),
            Part("Why it needs you", text.line(view.sentence("grounds", line=line))),
            Part("What the sources say", "\n".join(map(text.line, quoted))),
        ]
        yield Item(
            view.item(line), "review", view.run.folder, line.sentence.text, _CHOICES, parts, key=str(line.number)
        )
    for each in view.verdict.removed:
        parts = [Part("", each.text, "document"), Part("Why it was removed", text.line(each.why))]
        title, id = f"Removed: {each.text}", view.restoring(each)
        yield Item(id, "review", view.run.folder, title, _RESTORE, parts, key=each.text, waiting=False)
    if not view.verdict.tagged:
        sources = [f"{text.line(path)}, {text.count(count, 'quotation')}" for path, count in view.sources.items()]
        removed = (
            text.line(f"“{each.text}” was removed: {each.why}. Item {view.restoring(each)} restores it.")
            for each in view.verdict.removed
        )
        unmet = (text.line(view.sentence("unmet", attack=attack)) for attack in view.unmet)
        parts = [
            Part("The document", prose.write([line.sentence for line in view.lines]), "document"),
            Part("What was removed", "\n".join(removed)),
            Part("It rests on", "\n".join(sources)),
            Part("Objections", "\n".join(unmet)),
            Part("", " ".join(filter(None, map(view.sentence, ("unchecked", "warning"))))),
        ]
        yield Item(
            view.item(), "review", view.run.folder, f"Sign off: {view.run.start.title}", {"sign": "Sign off"}, parts
        )


def act(state: DraftState, item: Item, choice: str, words: str, config: Path | None) -> str:
    if choice == "sign":
        sign(state, words)
        return f"Signed. The document is {state.run.shown}/{DOCUMENT}, and {TEXT} beside it has the text alone."
    if choice == "restore":
        restore(state, item.key, words)
        return "Those words are in the source, and the sentence is back."
    review(state, int(item.key), cast(Literal["accept", "reject", "cite"], choice), words)
    done = {"accept": "Accepted.", "reject": "Taken out.", "cite": "Those words are in the source, and it is kept."}
    return done[choice] + " No sentence is left." * (not state.view().lines)


def review(state: DraftState, sentence: int, choice: Literal["accept", "reject", "cite"], citation: str) -> None:
    known = _unedited(state)
    if not known or sentence not in [line.number for line in known.verdict.tagged]:
        raise BadInput(f"sentence {sentence} has been dealt with already.")
    state.run.enter("review", Review(sentence, choice, _checked(state, citation) if choice == "cite" else ()))
    state.finish()


def restore(state: DraftState, sentence: str, citation: str) -> None:
    known = _unedited(state)
    if not known or known.verdict.mode != "unreviewed" or sentence not in [each.text for each in known.verdict.removed]:
        raise BadInput("this sentence can no longer be restored.")
    state.run.enter("restoration", Restoration(sentence, _checked(state, citation)))
    state.finish()


def sign(state: DraftState, name: str) -> None:
    known = _unedited(state)
    if not known or known.verdict.mode != "unreviewed" or known.verdict.tagged:
        raise BadInput("this document is not waiting for a signature.")
    state.run.enter("signature", Signature(text.line(name), date.today().isoformat()))
    state.finish()


def _unedited(state: DraftState) -> Conclusion | None:
    """The document is written afresh after each choice, which would undo an edit and sign the old words."""
    run = state.run
    if run.was_edited(DOCUMENT):
        raise BadInput(
            f"{run.shown}/{DOCUMENT} was edited, and only the verified text can be reviewed. "
            "Move your version elsewhere, and try again."
        )
    return state.conclusion


def _checked(state: DraftState, citation: str) -> tuple[Pointer, ...]:
    """A line of any frozen source, or an excerpt by its id, which is the way to cite a page of the web."""
    run, excerpts = state.run, {excerpt.id: excerpt for excerpt in state.work.dossier}
    if (by_id := re.fullmatch(r"(?s)\s*(E\d+):? (.*)", citation)) and by_id[1] in excerpts:
        if not (pointer := grading.quotation(excerpts[by_id[1]], by_id[2])):
            raise BadInput(f"those words are not in excerpt {by_id[1]}, or are under {LEAST_WORDS}.")
        return (pointer,)
    freeze.thaw(run.start.snapshot, run.root, run.folder)
    found = Citations(Tree(run.start.snapshot))(citation)
    if found.struck:
        raise BadInput(
            f"the citation of {found.struck[0].place} fails among this run's sources: {found.struck[0].why}."
        )
    if not (
        quoted := tuple(pointer for pointer in found.quoted if not grading.is_too_short(pointer.quote, pointer.excerpt))
    ):
        raise BadInput(f'cite a source of this run as PATH:LINE "{LEAST_WORDS} or more of its exact words".')
    return quoted
