"""What is decided before the first call, and the ledger that the journal's entries fold to."""

import re

from tribunal.errors import BadInput
from tribunal.evidence import dates
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.tree import Tree
from tribunal.ledger import fold, parts
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Entry
from tribunal.ledger.ledger import Ledger, LedgerPlan, Terms
from tribunal.records.brief import Brief, pick
from tribunal.runs.run import Run


def terms(brief: Brief, snapshot: Snapshot) -> Terms:
    return Terms(
        kind=brief.kind,
        questions=len(brief.questions),
        has_artifacts=bool(snapshot.artifacts),
        diff=snapshot.hunks is not None,
        options=brief.options,
        tie_break=pick(brief.options, brief.tie_break.lstrip("-* "))
        if brief.kind == "choice" and _names_one(brief)
        else None,
        hypotheses=brief.hypotheses,
        unshown=tuple(name for name, why in (snapshot.left_out or {}).items() if why == "binary"),
        proofs=True,
        nothing_shown=bool(snapshot.artifacts) and not snapshot.shown,
    )


def _names_one(brief: Brief) -> bool:
    """ "B, unless it costs more" is prose, and is for the reader to apply."""
    return bool(brief.tie_break) and not re.search(r"(?i)\b(?:unless|if|or|otherwise|except|not)\b", brief.tie_break)


class LedgerState:
    def __init__(
        self, run: Run, plan: LedgerPlan, snapshot: Snapshot, scope: str = "", ledger: Ledger | None = None
    ) -> None:
        """`scope` opens the name of each step, where a run holds several ledgers."""
        self.run, self.plan, self.snapshot, self.scope = run, plan, snapshot, scope
        self.ledger = ledger or fold.fold(plan.terms, self.entries)

    @property
    def entries(self) -> list[Entry]:
        return [event.read(Entry) for event in self.run.journal.of("entry") if self.owns(event.name)]

    def owns(self, entry: str) -> bool:
        return entry.startswith(self.scope)

    @property
    def in_view(self) -> Snapshot:
        """What this ledger's seats are to review."""
        return self.snapshot

    def dates(self) -> dict[str, str]:
        """Of the files that the seats quoted."""
        quoted = {pointer.path for claim in self.ledger.assertions() for pointer in claim.citation.quoted}
        return dates.of(quoted, Tree(self.snapshot, self.run.root))

    def claim(self, id: str) -> Claim:
        if id.upper() not in self.ledger.claims:
            raise BadInput(f"this run has no claim {id}. It has {', '.join(self.ledger.claims) or 'none yet'}.")
        return self.ledger.claims[id.upper()]

    def enter(self, name: str, entry: Entry) -> None:
        ledger = fold.enter(self.ledger, entry)
        self.run.enter(self.scope + name, entry)
        self.ledger = ledger


class PartState(LedgerState):
    """One part of a change that is split."""

    def __init__(self, run: Run, whole: LedgerPlan, number: int) -> None:
        super().__init__(run, parts.plan_of(whole, number), run.start.snapshot, f"p{number}-")

    def owns(self, entry: str) -> bool:
        """What has no part's name, such as a seat's leaving, bears on all."""
        return super().owns(entry) or not re.match(r"p\d+-", entry)

    @property
    def in_view(self) -> Snapshot:
        return parts.in_view(self.snapshot, self.plan.parts[self.plan.terms.part - 1])
