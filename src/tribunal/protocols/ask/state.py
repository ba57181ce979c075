"""An ask's run, seen as its turns."""

from collections.abc import Iterator

from msgspec.structs import replace

from tribunal import disk, templating
from tribunal.ledger import divergence, fold
from tribunal.ledger.state import LedgerState
from tribunal.protocols.ask import rules
from tribunal.protocols.ask.report import AskView
from tribunal.protocols.ask.types import Conclusion, Outcome, Turn
from tribunal.runs.state import State


class AskState(State[Turn, Conclusion, AskView]):
    plan_type, conclusion_type, rules_version = Turn, Conclusion, rules.RULES

    @property
    def turns(self) -> list[Turn]:
        return [self.plan, *self.run.entries("turn", Turn)]

    @property
    def outcomes(self) -> list[Outcome]:
        return [event.read(Outcome) for event in self.run.journal.of("step") if event.name.endswith("-outcome")]

    def of_turn(self, number: int) -> LedgerState:
        turn = self.turns[number - 1]
        return LedgerState(self.run, turn.plan, turn.snapshot or self.run.start.snapshot, f"t{number}-")

    def following(self, turn: Turn) -> Turn:
        """The turn, with what each seat said before. It is never shown what the others said."""
        before = ((each.question, {row.seat: row.text for row in each.ledger.positions()}) for each in self.outcomes)
        return replace(turn, plan=replace(turn.plan, before=tuple(before)))

    def derive(self) -> Conclusion | None:
        return Conclusion(rules.RULES) if self.view().is_done else None

    def view_of(self, known: Conclusion | None) -> AskView:
        outcomes, snapshots = self.outcomes, [turn.snapshot or self.run.start.snapshot for turn in self.turns]
        return AskView(self.run, outcomes, snapshots, held=bool(outcomes) and self._is_held(outcomes[-1]))

    def faults(self) -> Iterator[str]:
        history: list[float | None] = []
        for turn, outcome in zip(self.turns, self.outcomes, strict=True):
            ledger, found = outcome.ledger, outcome.final
            if fold.fold(turn.plan.terms, self.of_turn(outcome.number).entries) != ledger:
                yield f"the claims of turn {outcome.number} do not follow from the entries before them"
            measured = divergence.measure(ledger, outcome.dates, history, turn.limits)
            showing, escalated = rules.showing(ledger, found, turn.limits), rules.escalates(ledger, found, turn.limits)
            if (measured, showing, escalated) != (found, outcome.showing, outcome.escalated):
                yield f"what turn {outcome.number} shows does not follow from its claims"
            history.append(found.resonance)

    def finish(self) -> None:
        super().finish()
        self.write_logs()

    def write_logs(self) -> None:
        """They are there even while the answer is held, or a later turn is unfinished."""
        if self.run.journal.concluded:
            return
        view = self.view()
        earlier = {"answer.md": templating.render("templates/answer.md", view=view)} if view.answered else {}
        for name, content in (view.logs() | (earlier if not view.is_done else {})).items():
            disk.write(self.run.folder / name, content)

    def write_unfinished(self) -> None:
        super().write_unfinished()
        self.write_logs()

    def _is_held(self, outcome: Outcome) -> bool:
        release = (self.run.item(f"turn {outcome.number}"), "release")
        return outcome.showing == "held" and all((each.item, each.choice) != release for each in self.run.actions)
