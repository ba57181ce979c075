"""What `--json` prints and the Python API returns. Keys are only ever added."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from tribunal.records import citation
from tribunal.records.answer import Severity, Stance
from tribunal.records.claim import Claim, Provenance, Status
from tribunal.records.remark import Remark
from tribunal.records.verdict import Mode, Rule, StopRule

FORMAT = 1
State = Literal["done", "incomplete", "waiting"]


class PointerRow(Struct, frozen=True):
    place: str
    result: citation.Result
    quote: str
    absent: bool
    why: str


class RebuttalRow(Struct, frozen=True):
    seat: str
    round: str
    verb: str
    probability: float | None
    text: str


class ClaimRow(Struct, frozen=True):
    id: str
    seat: str
    text: str
    confidence: float | None
    citation: citation.Result
    status: Status
    confidence_raw: str
    evidence: str
    pointers: list[PointerRow]
    falsifier: str
    severity: Severity | None
    has_check: bool
    provenance: Provenance
    relevant: bool
    rests_on: list[str]
    same: list[str]
    conflicts: list[str]
    stance: Stance | None
    option: str | None
    counter: str | None
    assigned: bool
    marks: dict[str, str]
    earlier: list[str]
    rebuttals: list[RebuttalRow]


class SeatRow(Struct, frozen=True):
    id: str
    name: str
    family: str
    kind: str
    model: str | None
    scripted: bool
    calls: int
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None


class QuestionRow(Struct, frozen=True):
    id: str
    text: str
    mode: Mode
    rule: Rule
    option: str | None
    bars: list[str]


class CheckRow(Struct, frozen=True):
    claim: str
    outcome: str
    consent: str
    why: str
    output: str


class EarlierRow(Struct, frozen=True):
    id: str
    text: str
    fate: str
    claims: list[str]


class RemarkRow(Struct, frozen=True):
    id: str
    seat: str
    round: str
    text: str
    where: str
    stands: bool
    """It keeps the seat's `ship` from counting."""
    withdrawal: str | None


class LeftOut(Struct, frozen=True):
    path: str
    why: str


class Coverage(Struct, frozen=True):
    reviewed: list[str]
    left_out: list[LeftOut]
    unconfirmed_by: list[str]
    """Seats that did not say whether they read every file."""


class Result(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    protocol: str
    run: str
    state: State
    mode: Mode | None = None
    rounds: list[str] = []
    calls: int
    cost_usd: float | None
    stop_rule: StopRule | None = None
    questions: list[QuestionRow] = []
    claims: list[ClaimRow] = []
    checks: list[CheckRow] = []
    earlier: list[EarlierRow] = []
    new: list[str] = []
    change: str | None = None
    coverage: Coverage | None = None
    remarks: list[RemarkRow] = []
    seats: list[SeatRow]
    notes: list[str] = []
    message: str | None = None
    """Why it is not done, and what to do."""


class TriggerRow(Struct, frozen=True):
    id: str
    severity: str
    claims: list[str]
    figure: float | None
    detail: str


class ViewRow(Struct, frozen=True):
    seat: str
    answer: str
    claims: list[str]


class EvidenceRow(Struct, frozen=True):
    id: str
    place: str
    quote: str
    claims: list[str]


class AskResult(Result, frozen=True, kw_only=True):
    turn: int
    views: list[ViewRow] = []
    evidence: list[EvidenceRow] = []
    unsupported: list[str] = []
    uncertain: list[str] = []
    model_knowledge: bool = False
    resonance: float | None = None
    history: list[float | None] = []
    triggers: list[TriggerRow] = []
    path: list[str] = []
    showing: str | None = None
    escalated: bool = False
    item: str | None = None
    accepted: str | None = None


class PlannedSeat(Struct, frozen=True):
    id: str
    name: str
    family: str
    prompt: str


class DryRun(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    protocol: str
    dry_run: bool = True
    seats: list[PlannedSeat]
    artifacts: list[str]
    context: list[str]
    checks: list[str] = []
    """The brief's own commands, which a dry run does not run."""
    min_calls: int
    max_calls: int


def remark_rows(remarks: Iterable[Remark], names: dict[str, str]) -> list[RemarkRow]:
    return [RemarkRow(r.id, names[r.seat], r.round, r.text, r.where, r.stands, r.withdrawal) for r in remarks]


def claim_row(claim: Claim, names: dict[str, str]) -> ClaimRow:
    position = claim.position
    return ClaimRow(
        id=claim.id,
        seat=names[claim.seat],
        text=claim.text,
        confidence=claim.confidence,
        citation=claim.citation.result,
        status=claim.status,
        confidence_raw=claim.confidence_raw,
        evidence=claim.evidence,
        pointers=[PointerRow(p.place, p.result, p.quote, p.absent, p.why) for p in claim.citation.pointers],
        falsifier=claim.falsifier,
        severity=claim.severity,
        has_check=claim.check is not None,
        provenance=claim.provenance,
        relevant=claim.relevant,
        rests_on=list(claim.rests_on),
        same=list(claim.same),
        conflicts=list(claim.conflicts),
        stance=position.stance if position else None,
        option=position.option if position else None,
        counter=position.counter if position else None,
        assigned=claim.assigned,
        marks=dict(claim.marks),
        earlier=[wording.text for wording in claim.earlier],
        rebuttals=[RebuttalRow(names[r.seat], r.round, r.verb, r.probability, r.text) for r in claim.rebuttals],
    )
