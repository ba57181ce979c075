"""A draft's journal, read as its work so far."""

from collections.abc import Iterator

from tribunal.protocols.draft import grading, rules
from tribunal.protocols.draft.report import DraftView
from tribunal.protocols.draft.rules import Conclusion
from tribunal.protocols.draft.types import (
    Alarm,
    Compression,
    Cycle,
    DraftPlan,
    Excerpt,
    Priors,
    Recheck,
    Restoration,
    Review,
    Signature,
    Text,
    Work,
)
from tribunal.runs.state import State


class DraftState(State[DraftPlan, Conclusion, DraftView]):
    plan_type, conclusion_type, rules_version = DraftPlan, Conclusion, rules.RULES

    @property
    def work(self) -> Work:
        run = self.run
        cycles: list[Cycle | None] = [run.recall(f"cycle-{n}", Cycle) for n in range(1, self.plan.cycles + 1)]
        numbers = range(1, self.plan.cycles + 1)
        stages = {"draft-repaired": "repair"}
        for number in numbers:
            stages |= {f"siege-{number}": "siege", f"siege-{number}-repaired": "repair"}
        between: list[tuple[str, Text | None]] = [(stage, run.recall(name, Text)) for name, stage in stages.items()]
        found: list[tuple[Excerpt, ...] | None] = [run.recall(f"found-{n}", tuple[Excerpt, ...]) for n in numbers]
        return Work(
            priors=run.recall("priors", Priors),
            first=run.recall("first", str),
            verified=run.recall("verified", Text),
            cycles=tuple(filter(None, cycles)),
            besieged=run.recall("besieged", Text),
            compression=run.recall("compression", Compression),
            alarms=run.recall("alarms", tuple[Alarm, ...]),
            reviews=tuple(run.entries("review", Review)),
            signature=next(iter(run.entries("signature", Signature)), None),
            between=tuple((stage, text) for stage, text in between if text),
            found=tuple(each for some in found for each in some or ()),
            recheck=run.recall("recheck", Recheck),
            restorations=tuple(run.entries("restoration", Restoration)),
        )

    def derive(self) -> Conclusion:
        return Conclusion(rules.RULES, rules.derive(self.work))

    def view_of(self, known: Conclusion | None) -> DraftView:
        return DraftView(
            self.run, self.plan, self.work, known.verdict if known else None, known.rules if known else rules.RULES
        )

    def faults(self) -> Iterator[str]:
        work, known = self.work, self.conclusion
        graded = {id: (each.text, each.grade) for id, each in work.propositions.items()}
        judged = grading.judge(graded, work.dossier, {})
        for id, each in work.propositions.items():
            if each.tier < judged[id].tier:
                yield f"the tier of {id} does not follow from its grade and the excerpts"
        if known and known.verdict != rules.derive(work):
            yield "the document does not follow from the steps before it"
