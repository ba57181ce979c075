"""A panel's journal, read as its ledger, and the verdict that follows from it."""

from collections.abc import Iterator
from datetime import date

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.ledger import fold
from tribunal.ledger.ledger import Ledger, LedgerPlan
from tribunal.ledger.state import LedgerState
from tribunal.protocols.panel import retro, rules
from tribunal.protocols.panel.report import PanelView
from tribunal.protocols.panel.rules import Verdict
from tribunal.records.value import Value
from tribunal.runs.run import Run
from tribunal.runs.state import State

RETRO = "retro.md"
_EDITED = "brief.md was edited during the run. The seats were sent the frozen text, and the verdict is on that."


class Conclusion(Value, frozen=True):
    """Journalled whole, so that a later change to a rule or a template leaves an old run as it was."""

    rules: int
    date: str
    ledger: Ledger
    verdict: Verdict
    dates: dict[str, str] = {}
    """Of the cited files."""


class PanelState(State[LedgerPlan, Conclusion, PanelView], LedgerState):
    plan_type, conclusion_type, rules_version = LedgerPlan, Conclusion, rules.RULES
    can_drop_seats = runs_checks = True

    def __init__(self, run: Run) -> None:
        if run.start.protocol != "panel":
            raise BadInput(f"{run.shown} is a run of {run.start.protocol}, and this command works only on a panel.")
        State.__init__(self, run)
        known = self.conclusion
        LedgerState.__init__(self, run, self.plan, run.start.snapshot, ledger=known.ledger if known else None)

    def derive(self) -> Conclusion:
        has_dissent = any(claim.status == "surviving-dissent" for claim in self.ledger.assertions())
        dates = self.dates() if has_dissent else {}
        return Conclusion(rules.RULES, date.today().isoformat(), self.ledger, rules.derive(self.ledger), dates)

    def view_of(self, known: Conclusion | None) -> PanelView:
        if not known:
            return PanelView(self.run, self.plan, self.ledger, None, "", {})
        return PanelView(self.run, self.plan, known.ledger, known.verdict, known.date, known.dates)

    def faults(self) -> Iterator[str]:
        known = self.conclusion
        if known and fold.fold(self.plan.terms, self.entries) != known.ledger:
            yield "the ledger does not follow from the entries before it"
        elif known and rules.derive(known.ledger) != known.verdict:
            yield "the verdict does not follow from the ledger"

    def finish(self) -> None:
        """The retro is the owner's to fill in, so it is written beside the reports and has no hash."""
        run, path = self.run, self.run.folder / RETRO
        if not (run.is_reported and path.exists()):
            if run.brief_was_edited():
                run.note(_EDITED)
            earlier = disk.read_text(path, "retro") if path.exists() else None
            disk.write(path, retro.first_half(self.view_of(self.conclusion or self.derive()), earlier))
        super().finish()
