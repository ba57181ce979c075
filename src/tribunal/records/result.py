"""What `--json` prints and the Python API returns. Keys are only ever added."""

from typing import Literal

import msgspec
from msgspec import Struct

from tribunal.records.citation import Result as CitationResult
from tribunal.records.terms import CheckOutcome, Mode, Proof, Provenance, Rule, Severity, Stance, Status, StopRule

FORMAT = 1
State = Literal["done", "incomplete", "waiting"]
Support = Literal["proved", "agreed", "disputed", "unconfirmed"]


class PointerRow(Struct, frozen=True):
    place: str
    result: CitationResult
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
    citation: CitationResult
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
    effort: str | None = None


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
    before: CheckOutcome | None
    fixed: CheckOutcome | None


class FixRow(Struct, frozen=True):
    patch: str
    tried: Literal["works", "fails"] | None


class FindingRow(Struct, frozen=True):
    claims: list[str]
    title: str
    severity: Severity
    path: str | None
    line: int | None
    proof: Proof | None
    fix: FixRow | None
    support: Support
    was_there_before: bool
    since: Literal["remaining", "new"] | None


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


class GateRow(Struct, frozen=True):
    fail_on: Severity
    passed: bool
    why: list[str]


class DecisionRow(Struct, frozen=True):
    """A person's, beside the verdict."""

    stance: Literal["ship", "dont"]
    how: str
    date: str


class Result(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    protocol: str
    run: str
    state: State
    mode: Mode | None = None
    decision: DecisionRow | None = None
    gate: GateRow | None = None
    rounds: list[str] = []
    calls: int
    cost_usd: float | None
    stop_rule: StopRule | None = None
    questions: list[QuestionRow] = []
    findings: list[FindingRow] = []
    claims: list[ClaimRow] = []
    checks: list[CheckRow] = []
    earlier: list[EarlierRow] = []
    new: list[str] = []
    change: str | None = None
    coverage: Coverage | None = None
    remarks: list[RemarkRow] = []
    seats: list[SeatRow]
    one_family: bool = False
    """Some seats are of one model family, so their agreement is not independent."""
    notices: list[str] = []
    """What to read before the result."""
    notes: list[str] = []
    message: str | None = None
    """Why it is not done, and what to do."""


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
    checks_in_sandbox: bool = False
    notices: list[str] = []
    min_calls: int
    max_calls: int


def to_json(value: object) -> str:
    """Indented, and with no character that a terminal would obey."""
    encoded = msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
    return encoded.translate({code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}) + "\n"
