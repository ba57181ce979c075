"""A draft's reports, and its JSON result."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from msgspec import Struct
from msgspec.structs import asdict

from tribunal import templating
from tribunal.protocols.draft import footnotes, prose, rules
from tribunal.protocols.draft.footnotes import Footnotes
from tribunal.protocols.draft.rules import Line, Mode, Removal, Standing, Verdict
from tribunal.protocols.draft.types import Alarm, Attack, DraftPlan, Excerpt, Priors, Signature, Text, Work
from tribunal.records.citation import Citation, Pointer
from tribunal.records.result import Result, to_json
from tribunal.runs.events import Call
from tribunal.runs.run import total
from tribunal.runs.view import REPORT, View

DOCUMENT, TEXT, MARKDOWN = "document.md", "text.md", "report.md"
_CHARACTERS_A_TOKEN = 4


class SourceRow(Struct, frozen=True):
    place: str
    quote: str


class PropositionRow(Struct, frozen=True):
    id: str
    text: str
    tier: int
    premises: list[str]
    confidence: float | None


class SentenceRow(Struct, frozen=True):
    number: int
    text: str
    standing: Standing
    propositions: list[PropositionRow]
    sources: list[SourceRow]
    item: str | None
    """Its id in the inbox, while it is tagged."""


class CycleRow(Struct, frozen=True):
    lead: str
    attacks: list[Attack]
    distance: float
    cosine: float
    locked: bool


class CompressionRow(Struct, frozen=True):
    accepted: bool
    why: str | None
    propositions_per_token_before: float
    propositions_per_token: float


class Effort(Struct, frozen=True):
    tokens: int | None
    seconds: float
    first_draft_tokens: int | None
    first_draft_seconds: float


class DraftResult(Result, frozen=True, kw_only=True):
    mode: Mode | None = None  # type: ignore[assignment]
    document: str | None = None
    sentences: list[SentenceRow] = []
    removed: list[Removal] = []
    signature: Signature | None = None
    instructions: list[Alarm] = []
    outline: list[str] = []
    doubts: list[str] = []
    dossier: list[Excerpt] = []
    siege: list[CycleRow] = []
    unmet: list[Attack] = []
    compression: CompressionRow | None = None
    effort: Effort
    roles: dict[str, str] = {}


@dataclass(frozen=True)
class DraftView(View):
    plan: DraftPlan
    work: Work
    verdict: Verdict | None
    rules_version: int

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.verdict.lines if self.verdict else ()

    @property
    def is_finding(self) -> bool:
        return self.verdict is not None and not self.lines

    @property
    def priors(self) -> Priors:
        return self.work.priors or Priors()

    @property
    def blocks(self) -> list[list[Line]]:
        return [list(block) for _, block in groupby(self.lines, lambda line: line.sentence.block)]

    @cached_property
    def footnotes(self) -> Footnotes:
        return (footnotes.by_quotation if self.rules_version == 1 else footnotes.by_section)(self.lines)

    @property
    def sources(self) -> dict[str, int]:
        """How many quotations are from each."""
        return dict(sorted(Counter(pointer.path for pointer in set(self.pointers())).items()))

    @property
    def body(self) -> str:
        return prose.write([line.sentence for line in self.lines], list(map(self._end, self.lines)))

    @property
    def roles(self) -> dict[str, str]:
        return {role.replace("_", " "): self.who[id] for role, id in asdict(self.plan.roles).items()}

    @property
    def siege(self) -> list[CycleRow]:
        cycles = self.work.cycles if self.lines else ()
        return [
            CycleRow(c.lead, list(c.attacks), round(c.distance, 4), round(c.cosine, 4), c.is_locked) for c in cycles
        ]

    @property
    def unmet(self) -> list[Attack]:
        return rules.unmet(self.work) if self.lines else []

    @property
    def compression(self) -> CompressionRow | None:
        if not (self.lines and (said := self.work.compression)):
            return None
        # The same count on both sides, or a finer split of the shorter text would pass for a gain.
        before = rules.kept(self.work.besieged or ())
        count = sum(len(sentence.propositions) for sentence in before)
        densities = (round(count / _tokens(text), 4) for text in (before, rules.final(self.work)))
        return CompressionRow(not said.rejected, said.rejected or None, *densities)

    @property
    def effort(self) -> Effort:
        first = [call for call in self.run.calls if call.step == "write"]
        return Effort(*_spent(self.run.calls), *_spent(first))

    def item(self, line: Line | None = None) -> str:
        """In the inbox: a tagged sentence, or the signature."""
        return self.run.item(f"sentence {line.number}" if line else "signature")

    def restoring(self, removal: Removal) -> str:
        return self.run.item(f"removal {removal.text}")

    def where(self, alarm: Alarm) -> str:
        named = (f"{each.source}:{each.line}" for each in self.work.dossier if each.id == alarm.where)
        return next(named, alarm.where or "The sentinel said")

    def citation(self, line: Line) -> Citation:
        return Citation(line.pointers)

    def sentence(self, part: str, **values: object) -> str:
        return templating.sentence("templates/draft.txt", part=part, view=self, **values)

    def document(self) -> str | None:
        return templating.render("templates/document.md", view=self) if self.lines else None

    def result(self) -> DraftResult:
        verdict = self.verdict
        return DraftResult(
            **self.envelope(done=verdict is not None),
            mode=verdict.mode if verdict else None,
            document=self.document(),
            sentences=list(map(self._row, self.lines)),
            removed=list(verdict.removed) if verdict else [],
            signature=verdict.signature if verdict else None,
            instructions=list(self.work.alarms or ()),
            outline=list(self.priors.outline),
            doubts=list(self.priors.doubts),
            dossier=list(self.work.dossier),
            siege=self.siege,
            unmet=self.unmet,
            compression=self.compression,
            effort=self.effort,
            roles={role: self.run.names[id] for role, id in asdict(self.plan.roles).items()},
        )

    def files(self) -> dict[str, str]:
        reports = {
            MARKDOWN: templating.render("templates/draft.md", view=self),
            "verdict.json": to_json(self.result()),
            REPORT: templating.render("templates/html/draft.html", view=self),
        }
        if self.verdict and self.verdict.signature:
            reports[TEXT] = prose.write([line.sentence for line in self.lines], [""] * len(self.lines)) + "\n"
        return reports | ({DOCUMENT: document} if (document := self.document()) else {})

    def said(self) -> Iterator[tuple[str, str, str]]:
        roles = self.plan.roles
        for line in self.lines:
            yield f"sentence {line.number}", roles.drafter, line.sentence.text
        for id, each in self.work.propositions.items():
            yield f"the quotation for {id}", roles.verifier, each.grade.quote
        for cycle in self.work.cycles:
            yield from ((f"an attack on {cycle.lead}", roles.red_team, attack.objection) for attack in cycle.attacks)

    def pointers(self) -> Iterator[Pointer]:
        return (pointer for line in self.lines for pointer in line.pointers)

    def hedge(self, line: Line) -> str:
        """While a sentence is tagged, the tag is its warning."""
        if self.rules_version == 1:
            return "(Probable: no source states it.)" * line.is_hedged
        if line.standing == "review":
            return ""
        if line.sentence.is_adapted and line.standing != "cited":
            return "(Adapted from the sources, and not run.)"
        return "(Inferred.)" * line.is_hedged

    def _end(self, line: Line) -> str:
        marks = "".join(f"[^{number}]" for number in self.footnotes.marks.get(line.number, ()))
        hedge = self.hedge(line) or "Source:" * bool(marks and line.sentence.is_code)
        return f"{' ' * bool(hedge)}{hedge}{marks}{' [SME_REVIEW]' * (line.standing == 'review')}"

    def _row(self, line: Line) -> SentenceRow:
        propositions = [
            PropositionRow(p.id, p.text, p.tier, list(p.grade.premises), p.grade.confidence if p.tier == 2 else None)
            for p in line.sentence.propositions
        ]
        sources = [SourceRow(pointer.place, pointer.quote) for pointer in line.pointers]
        item = self.item(line) if line.standing == "review" else None
        return SentenceRow(line.number, line.sentence.text, line.standing, propositions, sources, item)


def _tokens(text: Text) -> float:
    return len(prose.write(text)) / _CHARACTERS_A_TOKEN


def _spent(calls: list[Call]) -> tuple[int | None, float]:
    tokens = total([count for call in calls for count in (call.input_tokens, call.output_tokens)])
    return tokens, round(sum(call.seconds for call in calls), 2)
