"""A debate's reports, and its JSON result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from tribunal import templating
from tribunal.protocols.debate.rules import OUT_OF, Verdict
from tribunal.protocols.debate.types import (
    ADVOCATE,
    CRITERIA,
    EVALUATOR,
    OPPOSITION,
    Challenge,
    DebatePlan,
    Exchange,
    Fate,
    Framing,
    Marks,
    Recommendation,
    Said,
    Settings,
    Synthesis,
)
from tribunal.records.citation import FOUND, Pointer
from tribunal.records.result import PointerRow, Result, to_json
from tribunal.runs.view import REPORT, View

MARKDOWN = "report.md"
HEADLINES = {
    "proceed": "Proceed",
    "conditional": "Proceed on conditions",
    "reject": "Do not proceed",
    "undecided": "Undecided",
}
SOURCES = {"evaluator": "unresolved", "unanswered": "never answered", "open": "last turn: nobody could answer"}


class SaidRow(Struct, frozen=True):
    text: str
    evidence: str
    citation: str
    pointers: list[PointerRow]


class ChallengeRow(Struct, frozen=True):
    id: str
    turn: int
    status: Fate
    challenge: SaidRow
    reply: SaidRow | None


class DimensionRow(Struct, frozen=True):
    id: str
    name: str
    question: str
    advocate: dict[str, int] | None
    opposition: dict[str, int] | None
    reason: str | None
    resolved: list[str]
    arguments: list[SaidRow]
    """The Advocate's, one for each turn."""
    challenges: list[ChallengeRow]


class PointRow(Struct, frozen=True):
    id: str
    dimension: str
    source: str
    text: str
    challenge: str | None
    settle: str | None
    """None where the Director left the point out."""


class Scores(Struct, frozen=True):
    advocate: int
    opposition: int
    out_of: int


class DebateResult(Result, frozen=True, kw_only=True):
    proposition: str
    question: str | None
    leaning: str | None
    settings: Settings
    diversity: str
    roles: dict[str, str]
    searched: list[str]
    documents: list[str]
    recommendation: Recommendation | None = None
    director_recommendation: Recommendation | None = None
    bars: list[str] = []
    cautions: list[str] = []
    summary: str | None = None
    reasons: list[str] = []
    conditions: list[str] = []
    scores: Scores | None = None
    unresolved: list[PointRow] = []
    dimensions: list[DimensionRow] = []


def dimension_row(exchange: Exchange) -> DimensionRow:
    scored = exchange.evaluation
    return DimensionRow(
        id=exchange.id,
        name=exchange.dimension.name,
        question=exchange.dimension.question,
        advocate=_marks(scored.advocate) if scored else None,
        opposition=_marks(scored.opposition) if scored else None,
        reason=scored.reason if scored else None,
        resolved=list(scored.resolved) if scored else [],
        arguments=[_said(turn.defence.argument) for turn in exchange.turns],
        challenges=[
            ChallengeRow(
                each.id, each.turn, each.fate, _said(each.said), _said(each.reply.said) if each.reply else None
            )
            for each in exchange.challenges
        ],
    )


def _marks(marks: Marks) -> dict[str, int]:
    return asdict(marks) | {"total": marks.total}


def _said(said: Said) -> SaidRow:
    pointers = [PointerRow(p.place, p.result, p.quote, p.absent, p.why) for p in said.citation.pointers]
    return SaidRow(said.text, said.evidence, said.citation.result, pointers)


@dataclass(frozen=True)
class DebateView(View):
    plan: DebatePlan
    framing: Framing | None
    exchanges: list[Exchange]
    synthesis: Synthesis | None
    verdict: Verdict | None

    def result(self) -> DebateResult:
        names = self.run.names
        return DebateResult(
            **self.envelope(self.verdict is not None),
            proposition=self.plan.proposition,
            question=self.framing.question if self.framing else None,
            leaning=self.plan.leaning or None,
            settings=self.plan.settings,
            diversity=self.plan.diversity,
            roles={role.lower(): names[id] for role, id in self.roles.items()},
            searched=[names[id] for id in self.plan.searching],
            documents=list(self.snapshot.artifacts),
            dimensions=[dimension_row(each) for each in self.exchanges],
            **self._outcome(),
        )

    def files(self) -> dict[str, str]:
        values = {"view": self, "CRITERIA": CRITERIA, "OUT_OF": OUT_OF, "SOURCES": SOURCES, "HEADLINES": HEADLINES}
        return {
            MARKDOWN: templating.render("templates/debate.md", **values),
            "verdict.json": to_json(self.result()),
            REPORT: templating.render("templates/html/debate.html", **values),
        }

    def said(self) -> Iterator[tuple[str, str, str]]:
        return ((what, seat, part) for what, seat, words in self._said() for part in words.split("\n\n"))

    def _said(self) -> Iterator[tuple[str, str, str]]:
        director = self.plan.director
        if self.framing:
            yield "the question", director, self.framing.question
        for each in self.exchanges:
            yield from ((each.id, director, words) for words in (each.dimension.name, each.dimension.question))
            yield from ((f"a defence in {each.id}", ADVOCATE, said.text) for said in each.by_advocate())
            yield from ((f"{each.id} {left.id}", OPPOSITION, left.said.text) for left in each.challenges)
            if scored := each.evaluation:
                findings = scored.reason, *scored.resolved, *scored.unresolved
                yield from ((f"the evaluation of {each.id}", EVALUATOR, words) for words in findings)
        if last := self.synthesis:
            written = last.summary, *last.reasons, *last.conditions, *last.settles.values()
            yield from (("the synthesis", director, words) for words in written)

    def pointers(self) -> Iterator[Pointer]:
        for each in self.exchanges:
            for said in (*each.by_advocate(), *each.by_opposition()):
                yield from said.citation.pointers

    @property
    def roles(self) -> dict[str, str]:
        return {"Director": self.plan.director, "Advocate": ADVOCATE, "Opposition": OPPOSITION, "Evaluator": EVALUATOR}

    @property
    def headline(self) -> str:
        assert self.verdict
        return HEADLINES[self.verdict.mode]

    @property
    def yielded(self) -> list[tuple[Exchange, Challenge]]:
        return [(each, left) for each in self.exchanges for left in each.having("qualified", "conceded")]

    @property
    def quotations(self) -> tuple[int, int]:
        """How many were found in the documents, and how many were offered."""
        offered = [pointer for pointer in self.pointers() if pointer.quote and not pointer.absent]
        return sum(pointer.result in FOUND for pointer in offered), len(offered)

    def _outcome(self) -> dict[str, Any]:
        verdict, last = self.verdict, self.synthesis
        if not (verdict and last):
            return {}
        return {
            "recommendation": verdict.mode,
            "director_recommendation": last.recommendation,
            "bars": list(verdict.bars),
            "cautions": list(verdict.cautions),
            "summary": last.summary,
            "reasons": list(last.reasons),
            "conditions": list(last.conditions),
            "scores": Scores(verdict.advocate, verdict.opposition, verdict.out_of),
            "unresolved": [
                PointRow(
                    point.id, point.dimension, point.source, point.text, point.challenge, last.settles.get(point.id)
                )
                for point in verdict.points
            ],
        }
