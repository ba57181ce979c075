"""What a panel's report.html shows beyond its summary: each finding beside its code, and the links of each claim."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.ledger.claim import Claim
from tribunal.ledger.state import PartState
from tribunal.protocols.panel.findings import PanelFinding
from tribunal.protocols.panel.summary import Summary
from tribunal.records.citation import Pointer

if TYPE_CHECKING:
    from tribunal.protocols.panel.report import PanelView

_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_AROUND = 8


class Row(NamedTuple):
    """A line of a hunk. One that was removed has the number of the line that follows it."""

    old: int
    new: int
    sign: str
    text: str


@dataclass(frozen=True)
class Page:
    view: "PanelView"

    @cached_property
    def summary(self) -> Summary:
        return Summary(self.view)

    def hunk(self, finding: PanelFinding) -> list[Row]:
        """The lines of the diff around its place. Empty if that is in no hunk."""
        found = [pointer for pointer in self._pointers(finding) if pointer.found]
        old = next((p.found[0] for p in found if p.found and p.path == f"{BEFORE}{finding.path}"), 0)

        def is_there(row: Row) -> bool:
            if finding.line:
                return row.new == finding.line
            # The diff itself can be quoted where it has no line of the new file, as when that is deleted.
            return row.old == old and row.sign != "+" if old else any(p.path == DIFF for p in found)

        for rows in self._hunks.get(finding.path or "", ()):
            if (middle := next((n for n, row in enumerate(rows) if is_there(row)), None)) is not None:
                return rows[max(0, middle - _AROUND) : middle + _AROUND + 1]
        return []

    def excerpt(self, finding: PanelFinding) -> Pointer | None:
        """For a finding outside the diff, or with no diff."""
        return next((p for p in self._pointers(finding) if p.excerpt and p.path != DIFF), None)

    def answer(self, claim: Claim, seat: str, round: str) -> str | None:
        """The stem of what that seat answered in that round, in the claim's part of the change."""
        step = self._scopes.get(claim.id, "") + round
        return next(
            (call.stem for call in reversed(self.view.run.calls) if (call.step, call.seat) == (step, seat)), None
        )

    @cached_property
    def _scopes(self) -> dict[str, str]:
        parts = (PartState(self.view.run, self.view.plan, at) for at, _ in enumerate(self.view.plan.parts, 1))
        return {id: part.scope for part in parts for id in part.ledger.claims}

    @staticmethod
    def _pointers(finding: PanelFinding) -> list[Pointer]:
        return [pointer for claim in finding.claims for pointer in claim.citation.pointers]

    @cached_property
    def _hunks(self) -> dict[str, list[list[Row]]]:
        wanted, found, old, new = {each.path for each in self.view.findings}, dict[str, list[list[Row]]](), 0, 0
        hunks: list[list[Row]] | None = None
        for line in self.view.diff:
            if line.startswith("diff --git "):
                path = line.rpartition(" b/")[2]
                hunks = found.setdefault(path, []) if path in wanted else None
            elif line.startswith("rename from ") and (former := line.removeprefix("rename from ")) in wanted:
                hunks = found[former] = [] if hunks is None else hunks
            elif hunks is not None and (start := _HUNK.match(line)):
                hunks.append([])
                old, new = int(start[1]), int(start[2])
            elif hunks and line[:1] in ("+", "-", " "):
                hunks[-1].append(Row(old, new, line[0], line[1:].removesuffix("\r")))
                old, new = old + (line[0] != "+"), new + (line[0] != "-")
        return found
