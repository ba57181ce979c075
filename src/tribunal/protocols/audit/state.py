"""An audit's journal, read as drafts, audits and a reconstruction."""

from collections.abc import Iterator

from tribunal.protocols.audit import rules
from tribunal.protocols.audit.report import AuditView
from tribunal.protocols.audit.rules import Conclusion, Cycle
from tribunal.protocols.audit.types import Audit, AuditPlan, Draft, Reconstruction
from tribunal.runs.state import State


class AuditState(State[AuditPlan, Conclusion, AuditView]):
    plan_type, conclusion_type, rules_version = AuditPlan, Conclusion, rules.RULES

    @property
    def drafts(self) -> list[Draft]:
        return self.run.entries("draft", Draft)

    @property
    def cycles(self) -> list[Cycle]:
        return rules.fold(self.plan, self.drafts, self.run.entries("audit", Audit))

    @property
    def reconstruction(self) -> Reconstruction | None:
        return next(iter(self.run.entries("reconstruction", Reconstruction)), None)

    def derive(self) -> Conclusion:
        done, said = tuple(self.cycles), self.reconstruction
        return Conclusion(rules.RULES, done, said, rules.derive(self.plan, done, said))

    def view_of(self, known: Conclusion | None) -> AuditView:
        if not known:
            return AuditView(self.run, self.plan, tuple(self.cycles), self.reconstruction, None)
        return AuditView(self.run, self.plan, known.cycles, known.reconstruction, known.verdict)

    def faults(self) -> Iterator[str]:
        if not (known := self.conclusion):
            return
        if (tuple(self.cycles), self.reconstruction) != (known.cycles, known.reconstruction):
            yield "the findings and the log do not follow from the entries before them"
        elif not rules.stop(self.plan, known.cycles) or self.derive() != known:
            yield "the verdict does not follow from the findings"
