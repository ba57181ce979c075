"""The ledger: every claim, and what has been said and found about it."""

from collections.abc import Iterable

from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Broken, Decided, Finding, Intended, Reading
from tribunal.ledger.remarks import Remark
from tribunal.records.brief import Amendment, Brief, Kind, Option
from tribunal.records.citation import Span
from tribunal.records.terms import CheckRun, Script, Severity
from tribunal.records.value import Value


class Defect(Value, frozen=True):
    """One that an earlier run left standing."""

    id: str
    text: str
    severity: Severity | None
    evidence: str
    falsifier: str
    files: dict[str, str] = {}
    """The hash of each file that it is about, when it was found."""
    untouched: bool = False
    """None of those files has changed."""
    title: str = ""
    check: Script | None = None
    """One that held then, or that the seats called fair."""
    held: bool = False


class Place(Value, frozen=True):
    """Code that a dismissed finding cites: its lines or, where it quotes none, the hash of the whole file."""

    path: str
    code: str = ""
    sha256: str = ""


class Dismissal(Value, frozen=True):
    """A finding that the owner refuted or dismissed in an earlier review."""

    finding: str
    why: str
    cites: tuple[Place, ...]
    severity: Severity | None = None
    """Of one that was accepted as true. To accept a minor is not to accept a blocker."""


class Part(Value, frozen=True):
    """Some files of a large change, which follow one another in the diff."""

    files: tuple[str, ...]
    lines: Span


class Terms(Value, frozen=True):
    """As much of the frozen brief as the rules need."""

    kind: Kind
    questions: int = 1
    has_artifacts: bool = False
    diff: bool = False
    options: tuple[Option, ...] = ()
    tie_break: str | None = None
    failed_checks: tuple[str, ...] = ()
    quick: bool = False
    """An `ask`: seats give no stance, and every claim is to have a source."""
    sides: bool = False
    hypotheses: bool = False
    earlier: tuple[Defect, ...] = ()
    unshown: tuple[str, ...] = ()
    """Files under review that may be code, and could not be shown as text."""
    nothing_shown: bool = False
    proofs: bool = False
    """False in runs from before results had to be proved. They go on under the rules that they began with."""
    dismissed: tuple[Dismissal, ...] = ()
    part: int = 0
    """In the ledger of one part of a split change, its number. The whole has a question for each part."""
    parts: int = 1

    def number(self, nth: int) -> int:
        """The number in the id of a seat's nth claim. Parts take turns, so that no two give the same id."""
        return (nth - 1) * self.parts + self.part if self.part else nth

    def is_in_part(self, id: str, question: int) -> bool:
        """For the whole of a split change, where each part is a question."""
        return self.parts == 1 or bool(self.part) or (int(id[1:]) - 1) % self.parts + 1 == question

    def nth(self, id: str) -> int:
        return (int(id[1:]) - self.part) // self.parts + 1 if self.part else int(id[1:])


class Conflict(Value, frozen=True):
    pair: tuple[str, str]
    unanimous: bool = False


class Ledger(Value, frozen=True):
    terms: Terms
    claims: dict[str, Claim] = {}
    seats: tuple[str, ...] = ()
    """Those that answered Round 0."""
    steps: tuple[str, ...] = ()
    same: tuple[tuple[str, str], ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    fair: tuple[str, ...] = ()
    """Claims whose check every other seat called fair."""
    agreed: tuple[int, ...] = ()
    """Questions on which the positions were the same at Round 0."""
    changed: tuple[str, ...] = ()
    """Rounds in which a relevant claim was withdrawn or revised."""
    unmatched: tuple[str, ...] = ()
    excused: tuple[str, ...] = ()
    unread: dict[str, str] = {}
    unread_artifacts: dict[str, tuple[str, ...]] = {}
    needs: dict[str, str] = {}
    violations: dict[str, str] = {}
    scores: dict[str, tuple[tuple[float, ...], ...]] = {}
    checks: tuple[CheckRun, ...] = ()
    findings: tuple[Finding, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    amendments_sent: int = 0
    masked: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    remarks: dict[str, Remark] = {}
    readings: dict[str, Reading] = {}
    seen: tuple[tuple[int, str], ...] = ()
    """Each one-sided result, by its place in `checks`, with a seat that has seen it."""
    broken: tuple[Broken, ...] = ()
    intended: tuple[Intended, ...] = ()
    reruns: dict[str, CheckRun] = {}
    decided: Decided | None = None

    @property
    def rounds(self) -> tuple[str, ...]:
        return tuple(step for step in self.steps if step in ("r0", "r1", "r2"))

    @property
    def questions(self) -> range:
        first = self.terms.part or 1
        return range(first, first + self.terms.questions)

    @property
    def reopened(self) -> set[str]:
        """Claims named by amendments that no round has seen yet."""
        return {id for amendment in self.amendments[self.amendments_sent :] for id in amendment.names}

    def positions(self, question: int | None = None) -> list[Claim]:
        ids = (f"{seat}Q{number}" for number in ([question] if question else self.questions) for seat in self.seats)
        return [self.claims[id] for id in ids if id in self.claims]

    def assertions(self) -> list[Claim]:
        """The rows that are not positions."""
        return [claim for claim in self.claims.values() if not claim.position]

    def authors(self, claim: Claim) -> set[str]:
        """The seats that made this claim: in words that they call the same, word for word, or of one defect."""
        seats = {claim.seat, *(self.claims[id].seat for id in claim.same)}
        for other in self.claims.values() if len(seats) < len(self.seats) and claim.severity else ():
            of_one_defect = claim.about and (other.about, other.fixed) == (claim.about, claim.fixed)
            if of_one_defect or (other.text, other.severity) == (claim.text, claim.severity):
                seats.add(other.seat)
        return seats

    def reasons(self, rests_on: Iterable[str]) -> list[Claim]:
        """Those claims, and all that they depend on."""
        queue = list(dict.fromkeys(rests_on))
        seen = set(queue)
        for id in queue:
            fresh = [other for other in self.claims[id].rests_on if other not in seen]
            seen.update(fresh)
            queue += fresh
        return [self.claims[id] for id in queue]


class LedgerPlan(Value, frozen=True):
    brief: Brief
    terms: Terms
    gate: bool = False
    challenge: bool = False
    pause: bool = False
    scripts: bool = False
    """Every seat is asked for checks, though they may not be run: a study compares the two on the same answers."""
    sides: dict[str, str] = {}
    lenses: dict[str, str] = {}
    """By seat. Empty for the seat that has none."""
    before: tuple[tuple[str, dict[str, str]], ...] = ()
    """The earlier turns of an `ask`: each question, and what each seat answered."""
    fail_on: Severity | None = None
    parts: tuple[Part, ...] = ()
    """Empty unless the change is split."""
    rules: dict[str, str] = {}
    """The team's own, by file."""
    language: str = ""
    remembers: bool = False
    """A finding that the owner refutes goes on the project's list of dismissed findings."""
    also_read: tuple[str, ...] = ()
    """The context that the user added to the brief's."""
