"""A panel's journal, read as its ledger, and the verdict that follows from it."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.ledger import fold, parts
from tribunal.ledger.entries import Entry, Finding
from tribunal.ledger.ledger import Ledger, LedgerPlan
from tribunal.ledger.state import LedgerState, PartState
from tribunal.protocols.panel import retro, rules
from tribunal.protocols.panel.report import PanelView
from tribunal.protocols.panel.rules import Verdict
from tribunal.records.terms import CheckRun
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
        LedgerState.__init__(self, run, self.plan, run.start.snapshot, ledger=known.ledger if known else self._joined())

    @cached_property
    def parts(self) -> list[LedgerState]:
        """Each is reviewed as a panel of its own. A change that is not split is its only part."""
        return [PartState(self.run, self.plan, number) for number, _ in enumerate(self.plan.parts, 1)] or [self]

    def enter(self, name: str, entry: Entry) -> None:
        if not self.plan.parts:
            return super().enter(name, entry)
        if isinstance(entry, CheckRun | Finding):
            part = next(part for part in self.parts if entry.claim in (*part.ledger.claims, *part.ledger.remarks))
            part.enter(name, entry)
        else:
            self.run.enter(name, entry)
            vars(self).pop("parts", None)
        return self.catch_up()

    def catch_up(self) -> None:
        """After its parts have moved on."""
        self.ledger = self._joined() or self.ledger

    def _joined(self) -> Ledger | None:
        return parts.joined(self.plan.terms, [part.ledger for part in self.parts]) if self.plan.parts else None

    def _verdict(self) -> Verdict:
        return rules.derive(*(part.ledger for part in self.parts))

    def derive(self) -> Conclusion:
        has_dissent = any(claim.status == "surviving-dissent" for claim in self.ledger.assertions())
        dates = self.dates() if has_dissent else {}
        return Conclusion(rules.RULES, date.today().isoformat(), self.ledger, self._verdict(), dates)

    def view_of(self, known: Conclusion | None) -> PanelView:
        if not known:
            return PanelView(self.run, self.plan, self.ledger, None, "", {})
        return PanelView(self.run, self.plan, known.ledger, known.verdict, known.date, known.dates)

    def faults(self) -> Iterator[str]:
        known = self.conclusion
        if known and (self._joined() or fold.fold(self.plan.terms, self.entries)) != known.ledger:
            yield "the ledger does not follow from the entries before it"
        elif known and self._verdict() != known.verdict:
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
