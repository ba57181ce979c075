"""One finding for each defect, however many seats reported it: where it is, what shows it, and its fix."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.ledger import results
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Defect, Ledger
from tribunal.protocols.panel import fixes
from tribunal.records.result import FindingRow, FixRow, Support
from tribunal.records.terms import CheckRun, Fix, Proof, Severity

_TITLE_WORDS = 12
_HUNK = re.compile(r"@@ -\d+(?:,\d+)? \+(\d+)")


@dataclass(frozen=True)
class PanelFinding:
    claims: list[Claim]
    """The first is the one whose words are shown."""
    severity: Severity
    path: str | None
    line: int | None
    run: CheckRun | None
    """The result that shows most."""
    fix: Fix | None
    trial: CheckRun | None
    """The run in which that fix was tried."""
    support: Support
    earlier: Defect | None

    @property
    def lead(self) -> Claim:
        return self.claims[0]

    @property
    def given_title(self) -> str:
        return next((each.title for each in (self.earlier, *self.claims) if each and each.title), "")

    @property
    def text(self) -> str:
        """Where an earlier defect's test now passes, only the seat's new words say what is left of it."""
        is_partly_fixed = self.run and self.run.outcome == "refuted"
        return self.earlier.text if self.earlier and not is_partly_fixed else self.lead.text

    @property
    def remedy(self) -> str:
        """What the patch does, in its own author's words. Another seat may have meant another cure."""
        return next((claim.remedy for claim in self.claims if claim.fix == self.fix and claim.remedy), "")

    @property
    def milder(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.standing and claim.severity not in (None, self.severity)]

    @property
    def title(self) -> str:
        words = (self.given_title or self.text).split()
        return " ".join(words[:_TITLE_WORDS]) + "…" * (len(words) > _TITLE_WORDS)

    @property
    def proof(self) -> Proof | None:
        return self.run.proof if self.run else None

    @property
    def was_there_before(self) -> bool:
        return bool(self.run and self.run.before == "holds")

    @property
    def tried(self) -> Literal["works", "fails"] | None:
        if self.trial:
            return "works" if self.trial.fix_works else "fails"
        return "fails" if self.fix and self.fix.fault else None

    def row(self, since: bool) -> FindingRow:
        return FindingRow(
            claims=sorted(claim.id for claim in self.claims),
            title=self.title,
            severity=self.severity,
            path=self.path,
            line=self.line,
            proof=self.proof,
            fix=FixRow(self.fix.patch, self.tried) if self.fix else None,
            support=self.support,
            was_there_before=self.was_there_before,
            since=None if not since else "remaining" if self.earlier else "new",
        )


def of(ledger: Ledger, diff: Callable[[], list[str]]) -> list[PanelFinding]:
    """The worst first, and among equals the proved first. What was there before the change comes last."""
    runs = {run.claim: run for run in results.unbroken(ledger).values()}
    found = [_finding(ledger, group, runs, diff) for group in _groups(ledger)]
    found = [each for each in found if not each.earlier or fixes.fate(ledger, each.earlier.id) != "fixed"]
    severities, supports = get_args(Severity), get_args(Support)
    return sorted(found, key=lambda f: (f.was_there_before, severities.index(f.severity), supports.index(f.support)))


def grouped(claims: Iterable[Claim]) -> list[list[Claim]]:
    """Claims that their authors call the same. A group never has two of one seat's, though a third may cover both."""
    left, groups = {claim.id: claim for claim in claims}, []
    while left:
        group = [left.pop(next(iter(left)))]
        twins = [id for id, claim in left.items() if claim.text == group[0].text] if group[0].severity else []
        for other in (id for claim in group for id in (*claim.same, *twins)):
            if other in left and all(left[other].seat != claim.seat for claim in group):
                group.append(left.pop(other))
        groups.append(group)
    return groups


def _groups(ledger: Ledger) -> Iterator[list[Claim]]:
    def is_listed(claim: Claim) -> bool:
        if claim.is_muddled or (claim.muddle and claim.status == "dropped"):
            return False
        lost_its_quotation = claim.status == "dropped" and claim.serious and claim.withdrawal is None
        return (
            bool(claim.severity) and (claim.standing or lost_its_quotation) and bool(claim.ruling or not claim.assigned)
        )

    of_earlier: dict[str, list[Claim]] = {}
    for group in grouped(filter(is_listed, ledger.assertions())):
        if about := next((claim.about for claim in group if claim.about), None):
            of_earlier.setdefault(about, []).extend(group)
        else:
            yield group
    yield from of_earlier.values()


def _finding(
    ledger: Ledger, group: list[Claim], runs: dict[str, CheckRun], diff: Callable[[], list[str]]
) -> PanelFinding:
    severity: Severity = min((claim.severity or "minor" for claim in group), key=get_args(Severity).index)

    def worth(run: CheckRun) -> tuple[bool, ...]:
        """Among equals, that of a seat whose words fit the severity and the patch that are shown."""
        fits = (ledger.claims[run.claim].severity == severity, run.fix_of == run.claim)
        return (bool(run.proof), run.outcome == "holds", run.fix_works, *fits)

    own = sorted((runs[claim.id] for claim in group if claim.id in runs), key=worth, reverse=True)
    run = next(iter(own), None)
    trial = max((each for each in own if each.fix_of), key=lambda each: each.fix_works, default=None)
    claims = sorted(
        group,
        key=lambda c: (not c.standing, not run or c.id != run.claim, c.severity != severity, not c.title, len(c.text)),
    )
    offered = sorted((claim.fix for claim in claims if claim.fix), key=lambda fix: bool(fix.fault))
    about = next((claim.about for claim in group if claim.about), None)
    path, line = _place(claims, diff)
    return PanelFinding(
        claims=claims,
        severity=severity,
        path=path,
        line=line,
        run=run or ledger.reruns.get(about or ""),
        fix=ledger.claims[trial.fix_of].fix if trial and trial.fix_of else next(iter(offered), None),
        trial=trial,
        support="proved" if run and run.proof else support(ledger, claims),
        earlier=next((defect for defect in ledger.terms.earlier if defect.id == about), None),
    )


def support(ledger: Ledger, group: list[Claim]) -> Support:
    if any(claim.status == "verified" for claim in group):
        return "agreed"
    if any(claim.status == "surviving-dissent" for claim in group):
        return "disputed"
    standing = [claim for claim in group if claim.standing]
    seats = {seat for claim in standing for seat in ledger.authors(claim)}
    seats |= {reply.seat for claim in standing for reply in claim.last_words if not reply.objects}
    return "agreed" if seats >= set(ledger.seats) else "unconfirmed"


def _place(claims: list[Claim], diff: Callable[[], list[str]]) -> tuple[str | None, int | None]:
    """In the project's own files as they are now, where any seat pointed there."""
    pointers = [pointer for claim in claims for pointer in claim.citation.pointers if pointer.result != "outside"]
    if not pointers:
        return None, None
    best = min(pointers, key=lambda p: (not p.found, p.path.startswith(BEFORE), p.unchanged, p.path == DIFF))
    span = best.found or best.cited
    if best.path == DIFF:
        return in_project(diff(), span[0]) if span else (None, None)
    return best.path.removeprefix(BEFORE), span[0] if span and not best.path.startswith(BEFORE) else None


def in_project(diff: list[str], number: int) -> tuple[str | None, int | None]:
    """The file, and its line after the change, that a line of the diff stands for."""
    path, line = None, None
    for above in diff[: number - 1]:
        if above.startswith("diff --git "):
            path, line = above.rpartition(" b/")[2], None
        elif hunk := _HUNK.match(above):
            line = int(hunk[1])
        elif line and above[:1] in "+ ":
            line += 1
    return path, line or None
