"""Fill the audit's prompts. Their words are in core/templates/audit/."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tribunal import templating
from tribunal.evidence.quotes import split_lines
from tribunal.evidence.tree import Tree
from tribunal.protocols.audit.types import AuditPlan, Finding
from tribunal.seats.seat import Seat


@dataclass(frozen=True)
class Prompts:
    plan: AuditPlan
    tree: Tree

    def render(
        self,
        step: str,
        seat: Seat,
        *,
        draft: str = "",
        findings: Sequence[Finding] = (),
        frozen: bool = False,
        passed: bool = False,
        doubts: Sequence[str] = (),
    ) -> str:
        return templating.render(
            f"core/templates/audit/{step}.md",
            plan=self.plan,
            schema=seat.takes_schema,
            sources=[self._source(path, seat) for path in self.tree.files],
            draft=draft,
            findings=findings,
            frozen=frozen,
            passed=passed,
            doubts=doubts,
        )

    def _source(self, path: str, seat: Seat) -> dict[str, Any]:
        lines = None if seat.has_files else split_lines(self.tree.content(path) or "")
        return {
            "path": path,
            "copied_as": self.tree.snapshot.stored_as(path),
            "date": self.plan.dates.get(path),
            "lines": lines,
        }
