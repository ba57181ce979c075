"""An audit's reports, and its JSON result."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct
from msgspec.structs import asdict

from tribunal import templating, text
from tribunal.protocols.audit import rules
from tribunal.protocols.audit.rules import INFLATION, Confidence, Cycle, Mode, Stop, Verdict, every_finding
from tribunal.protocols.audit.types import AuditPlan, Claim, LogEntry, Reconstruction, Tag
from tribunal.records.citation import Pointer
from tribunal.records.citation import Result as CitationResult
from tribunal.records.result import Result, to_json
from tribunal.runs.view import REPORT, View

MARKDOWN = "report.md"


class FindingRow(Struct, frozen=True):
    id: str
    tag: Tag
    law: int
    span: str
    where: str
    why: str
    escape_class: str | None
    by: str
    iterations: list[int]
    open: bool
    """It stood against the last draft."""
    frozen: bool


class SetAsideRow(Struct, frozen=True):
    iteration: int
    tag: Tag
    span: str
    reason: str


class LogRow(Struct, frozen=True):
    finding: str
    tag: str
    change: str
    why: str
    source: str | None
    citation: CitationResult


class CycleRow(Struct, frozen=True):
    iteration: int
    text: str
    could_be_wrong: list[str]
    findings: list[str]
    new: int
    settled: int
    escape_classes: list[str]


class BreachRow(Struct, frozen=True):
    finding: str
    kind: str


class BlockRow(Struct, frozen=True):
    cause: str
    findings: list[str]
    resolve_first: str | None
    diagnosis: str


class AuditResult(Result, frozen=True, kw_only=True):
    mode: Mode | None = None  # type: ignore[assignment]
    stop_rule: Stop | None = None  # type: ignore[assignment]
    verdict: Mode | None = None
    audit_findings: list[FindingRow] = []
    correction_log: list[LogRow] = []
    iterations: int = 0
    confidence: Confidence | None = None
    answer: str | None = None
    answer_audited: bool = False
    hard_block: BlockRow | None = None
    breaches: list[BreachRow] = []
    set_aside: list[SetAsideRow] = []
    cycles: list[CycleRow] = []
    roles: dict[str, str] = {}
    correction: str | None = None
    debatable: list[str] = []
    unsourced: list[str] = []


@dataclass(frozen=True)
class AuditView(View):
    plan: AuditPlan
    cycles: tuple[Cycle, ...]
    reconstruction: Reconstruction | None
    verdict: Verdict | None

    @property
    def is_finding(self) -> bool:
        return self.verdict is not None and self.verdict.mode == "FAIL"

    @property
    def was_rewritten(self) -> bool:
        """What passed is not the text that the user gave."""
        return self.plan.given is not None and len(self.cycles) > 1 and not self.is_finding

    @property
    def headline(self) -> str:
        mode = self.verdict.mode if self.verdict else ""
        return "Your text failed, and a rewritten one passed" if self.was_rewritten else mode

    @cached_property
    def findings(self) -> list[FindingRow]:
        rows = []
        for f in every_finding(self.cycles):
            seen = [cycle.number for cycle in self.cycles if any(each.id == f.id for each in cycle.findings)]
            stands = len(self.cycles) in seen
            rows.append(
                FindingRow(f.id, f.tag, f.law, f.span, f.where, f.why, f.escape or None, f.by, seen, stands, f.frozen)
            )
        return rows

    @property
    def counts(self) -> str:
        states = Counter("open" if finding.open else "settled" for finding in self.findings)
        return ", ".join(f"{count} {state}" for state, count in sorted(states.items())) or "none"

    @property
    def set_aside(self) -> list[SetAsideRow]:
        return [
            SetAsideRow(cycle.number, each.finding.tag, each.finding.span, each.reason)
            for cycle in self.cycles
            for each in cycle.audit.set_aside
        ]

    @property
    def log(self) -> tuple[LogEntry, ...]:
        return self.reconstruction.log if self.reconstruction else ()

    @property
    def claims(self) -> tuple[Claim, ...]:
        """Of the text that passed."""
        return self.cycles[-1].audit.claims if self.verdict and self.verdict.mode == "PASS" else ()

    @property
    def debatable(self) -> list[str]:
        return rules.hedged(self.cycles[-1]) if self.verdict and self.verdict.mode == "PASS" else []

    @property
    def unconfirmed(self) -> list[str]:
        return [claim.span for claim in self.claims if not claim.confirmed]

    @property
    def unlisted(self) -> list[str]:
        return rules.unlisted(self.cycles[-1]) if self.verdict and self.verdict.mode == "PASS" else []

    @property
    def correction(self) -> str | None:
        """Of a given text that took up a false premise. Like an answer, it is withheld if it still asserts that."""
        if not (self.reconstruction and self.cycles[-1].block):
            return None
        kept = any(each.kind == "kept" for each in rules.breaches(self.plan, self.cycles, self.reconstruction))
        return None if kept else self.reconstruction.text

    @property
    def roles(self) -> dict[str, str]:
        return {role: self.who[id] for role, id in asdict(self.plan.roles).items()}

    @property
    def block(self) -> BlockRow | None:
        block = self.cycles[-1].block if self.cycles else None
        if not block:
            return None
        diagnosis = self._sentence("diagnosis", block=block, cycle=self.cycles[-1])
        return BlockRow(block.cause, list(block.findings), block.resolve_first, diagnosis)

    @property
    def outcome(self) -> str:
        return self._sentence("outcome")

    @property
    def standing(self) -> str:
        """What the reader may make of the text that is given."""
        return self._sentence("standing")

    @property
    def grounds(self) -> str:
        return self._sentence("grounds")

    def facts(self, finding: FindingRow) -> str:
        drafts = f"draft{'s' * (len(finding.iterations) > 1)} {', '.join(map(str, finding.iterations))}"
        by = {"code": "found by Tribunal", "carried": "carried over by Tribunal"}.get(finding.by)
        place = "in the query" if finding.where == "query" else None
        frozen = f"may not be asserted again ({INFLATION})" if finding.frozen else None
        return " · ".join(filter(None, [f"rule {finding.law}", finding.escape_class, place, drafts, by, frozen]))

    def tally(self, cycle: Cycle) -> str:
        turnover = [f"{cycle.new} new", f"{cycle.settled} settled"] if cycle.number > 1 else []
        return ", ".join([text.count(len(cycle.findings), "finding"), *turnover, *cycle.escapes])

    def result(self) -> AuditResult:
        verdict = self.verdict
        return AuditResult(
            **self.envelope(done=verdict is not None),
            mode=verdict.mode if verdict else None,
            stop_rule=verdict.stop if verdict else None,
            verdict=verdict.mode if verdict else None,
            audit_findings=self.findings,
            correction_log=[
                LogRow(each.finding, each.tag, each.change, each.why, each.source or None, each.citation.result)
                for each in self.log
            ],
            iterations=len(self.cycles),
            confidence=verdict.confidence if verdict else None,
            answer=verdict.answer if verdict else None,
            answer_audited=bool(verdict and verdict.audited),
            hard_block=self.block,
            breaches=[BreachRow(each.finding, each.kind) for each in verdict.breaches] if verdict else [],
            set_aside=self.set_aside,
            cycles=list(map(_cycle_row, self.cycles)),
            roles={role: self.run.names[id] for role, id in asdict(self.plan.roles).items()},
            correction=self.correction,
            debatable=self.debatable,
            unsourced=[*self.unconfirmed, *self.unlisted],
        )

    def files(self) -> dict[str, str]:
        return {
            MARKDOWN: templating.render("templates/audit.md", view=self),
            "verdict.json": to_json(self.result()),
            REPORT: templating.render("templates/html/audit.html", view=self),
        }

    def said(self) -> Iterator[tuple[str, str, str]]:
        roles = self.plan.roles
        for cycle in self.cycles:
            if cycle.number > 1 or self.plan.given is None:
                for words in (cycle.draft.text, *cycle.draft.doubts):
                    yield f"draft {cycle.number}", roles.solver, words
            for finding in (finding for finding in cycle.findings if finding.by == "auditor"):
                yield from ((finding.id, roles.auditor, words) for words in (finding.span, finding.why))
        if self.reconstruction:
            yield "the final text", roles.reconstructor, self.reconstruction.text
        for entry in self.log:
            yield from ((f"the entry for {entry.finding}", roles.reconstructor, w) for w in (entry.change, entry.why))

    def pointers(self) -> Iterator[Pointer]:
        for cycle in self.cycles:
            yield from cycle.draft.citation.pointers
            yield from (pointer for claim in cycle.audit.claims for pointer in claim.citation.pointers)
        yield from (pointer for entry in self.log for pointer in entry.citation.pointers)

    def _sentence(self, part: str, **values: object) -> str:
        return templating.sentence("templates/audit.txt", part=part, view=self, **values)


def _cycle_row(cycle: Cycle) -> CycleRow:
    draft, ids = cycle.draft, [finding.id for finding in cycle.findings]
    return CycleRow(cycle.number, draft.text, list(draft.doubts), ids, cycle.new, cycle.settled, list(cycle.escapes))
