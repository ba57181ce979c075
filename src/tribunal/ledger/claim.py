"""A row of the ledger: a claim (`A3`), or a seat's position on a question (`AQ1`)."""

import re
from typing import Literal

from tribunal.records.citation import Citation
from tribunal.records.terms import Fix, Provenance, Script, Severity, Stance, Status
from tribunal.records.value import Value

Mark = Literal["consistent", "inconsistent", "n/a"]

FALLEN: tuple[Status, ...] = ("overturned", "refuted", "dropped")


class Position(Value, frozen=True):
    question: int
    stance: Stance | None
    option: str | None = None
    stable: bool = True
    counter: str = ""
    named_reasons: bool = False
    """The seat wrote RESTS ON, and did not leave it to mean all of its claims."""
    next: str = ""


class Rebuttal(Value, frozen=True):
    seat: str
    round: str
    verb: Literal["attack", "concede"]
    text: str
    probability: float | None = None
    test: str = ""
    citation: Citation = Citation()

    @property
    def objects(self) -> bool:
        """An attack by a reader who still thinks the claim more likely true than not is only a reservation."""
        return self.verb == "attack" and (self.probability is None or self.probability < 0.5)


class Wording(Value, frozen=True):
    """What a row said before its author changed it."""

    round: str
    text: str
    confidence: float | None = None
    position: Position | None = None
    rests_on: tuple[str, ...] = ()


class Ruling(Value, frozen=True):
    holds: bool
    by: Literal["check", "owner"]
    source: str
    """The claim whose check ran, or on which the owner ruled."""


class Claim(Value, frozen=True):
    id: str
    seat: str
    round: str
    """When its present wording was given."""
    text: str
    evidence: str = ""
    citation: Citation = Citation()
    confidence: float | None = None
    confidence_raw: str = ""
    falsifier: str = ""
    severity: Severity | None = None
    check: Script | None = None
    rests_on: tuple[str, ...] = ()
    position: Position | None = None
    marks: tuple[tuple[str, Mark], ...] = ()
    assigned: bool = False
    """The seat was told to argue this."""
    about: str | None = None
    """The defect of an earlier run, which this says is `fixed` or not."""
    fixed: bool = False
    earlier: tuple[Wording, ...] = ()
    rebuttals: tuple[Rebuttal, ...] = ()
    withdrawal: str | None = None
    guessed: bool = False
    """Its SEVERITY line could not be read, so it counts as a blocker."""
    title: str = ""
    fix: Fix | None = None
    remedy: str = ""
    muddle: str = ""
    """Why it is no finding, though it has a severity. It still stands in the way of an approval."""
    # The rest is derived, by `status.classify`.
    same: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    ruling: Ruling | None = None
    relevant: bool = False
    status: Status = "open"

    @property
    def wording(self) -> Wording:
        return Wording(self.round, self.text, self.confidence, self.position, self.rests_on)

    @property
    def first(self) -> Wording:
        return self.earlier[0] if self.earlier else self.wording

    @property
    def standing(self) -> bool:
        return self.status not in FALLEN

    @property
    def is_muddled(self) -> bool:
        """Until a test, the owner or new words say otherwise."""
        return bool(self.muddle) and self.standing and not self.ruling and self.text == self.first.text

    @property
    def serious(self) -> bool:
        return self.severity in ("blocker", "major")

    @property
    def last_words(self) -> tuple[Rebuttal, ...]:
        """Each reader's latest rebuttal."""
        return tuple({rebuttal.seat: rebuttal for rebuttal in self.rebuttals}.values())

    @property
    def test(self) -> str:
        return next((rebuttal.test for rebuttal in reversed(self.rebuttals) if rebuttal.test), self.falsifier)

    @property
    def provenance(self) -> Provenance:
        if self.status == "verified":
            return "VERIFIED"
        if self.citation.quotes_brief:
            return "USER-FACT"
        guessed = re.match(r"\W*(?:ASSUMPTION|SPECULATIVE)", self.evidence, re.I) or self.rests_on
        return "INFERENCE" if guessed and not self.citation.pointers and not self.position else "PANELIST-CLAIM"
