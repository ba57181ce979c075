"""What an ask leaves for the user: a disagreement, a question, or an answer that is held."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from tribunal import text
from tribunal.errors import BadInput
from tribunal.protocols.ask.state import AskState
from tribunal.protocols.items import Item, Kind, Part, follow_up
from tribunal.runs.events import Action, Choice
from tribunal.runs.request import written


def waiting(state: AskState) -> Iterator[Item]:
    view = state.view()
    for outcome in view.outcomes:
        block, held = view.block(outcome), view.held and outcome is view.outcome
        if not block:
            continue
        done = [action.choice for action in view.actions_on(outcome)]
        asked = outcome.final.fired("T8")
        escalated = done[-1:] == ["escalate"] or (outcome.escalated and not done)
        kind: Kind = (
            "held" if held else "escalation" if escalated else "clarification" if asked and not done else "disagreement"
        )
        sides = [
            Part(
                view.who[row.seat],
                "\n".join([row.text, *(f"  {c.id} {c.text}" for c in view.claims_of(outcome, row.seat))]),
            )
            for row in view.views(outcome)
        ]
        question = [Part("The question", outcome.question)] * (kind == "clarification")
        title = asked[0].detail if kind == "clarification" else outcome.question
        choices = {"release": "Release the answer"} if held else block.choices
        chosen = block.choices.get(done[-1]) if done and kind == "disagreement" else None
        yield Item(
            block.item,
            kind,
            view.run.folder,
            title,
            choices,
            [*question, *sides],
            block,
            key=str(outcome.number),
            waiting=kind != "disagreement",
            done=f"You chose: {chosen[0].lower()}{chosen[1:]}." if chosen else "",
        )


def act(state: AskState, item: Item, choice: str, words: str, config: Path | None) -> str:
    if choice == "clarify":
        _clarify(state, int(item.key), text.line(words))
    # An entry, so the answer is written again, with what was chosen.
    state.run.enter("action", Action(item.id, cast(Choice, choice), text.line(words)))
    state.finish()
    return follow_up(state.run, item, choice, config)


def _clarify(state: AskState, number: int, words: str) -> None:
    run, turn = state.run, state.turns[number - 1]
    if not state.view().is_done:
        raise BadInput(f'the last turn of {run.shown} has no answer yet. Run "tribunal resume {run.shown}" first.')
    question = f"{turn.plan.brief.questions[0]}\n\nTo clarify: {words}"
    brief = written(replace(turn.plan.brief, questions=(question,)), run.root).brief
    run.enter("turn", state.following(replace(turn, plan=replace(turn.plan, brief=brief))))
