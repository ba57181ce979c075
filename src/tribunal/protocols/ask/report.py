"""An ask's reports, and its JSON result."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct

from tribunal import templating
from tribunal.evidence.snapshot import Snapshot
from tribunal.ledger import disagreement, rows, status
from tribunal.ledger.claim import Claim
from tribunal.ledger.disagreement import Disagreement, Tables
from tribunal.ledger.divergence import Trigger
from tribunal.ledger.remarks import Remark
from tribunal.ledger.rows import claim_row, remark_rows
from tribunal.protocols.ask import rules
from tribunal.protocols.ask.types import Outcome
from tribunal.records.citation import Pointer
from tribunal.records.result import Result, to_json
from tribunal.runs.events import Action
from tribunal.runs.request import NO_FILES
from tribunal.runs.view import REPORT, View, left_out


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


@dataclass(frozen=True)
class AskView(View):
    outcomes: list[Outcome]
    snapshots: list[Snapshot]
    """One for each turn, the unfinished one too."""
    held: bool

    @property
    def is_done(self) -> bool:
        return len(self.outcomes) == len(self.snapshots) and not self.held

    @property
    def outcome(self) -> Outcome:
        return self.outcomes[-1]

    @property
    def snapshot(self) -> Snapshot:
        return self.snapshots[-1]

    @property
    def item(self) -> str:
        return self.item_of(self.outcome)

    def item_of(self, outcome: Outcome) -> str:
        return self.run.item(f"turn {outcome.number}")

    def actions_on(self, outcome: Outcome) -> list[Action]:
        return [action for action in self.run.actions if action.item == self.item_of(outcome)]

    def files(self) -> dict[str, str]:
        return {
            "answer.md": templating.render("templates/answer.md", view=self),
            "verdict.json": to_json(self.result()),
            REPORT: templating.render("templates/html/ask.html", view=self),
            **self.logs(),
        }

    @property
    def notices(self) -> list[str]:
        return [*super().notices, *[NO_FILES] * (not self.snapshot.files)]

    @property
    def answered(self) -> list[Outcome]:
        """The turns whose answers may be shown."""
        return self.outcomes[: len(self.outcomes) - self.held]

    def unfinished_page(self) -> str:
        """A follow-up that failed takes nothing from the answers before it."""
        return templating.render("templates/html/ask.html", view=self) if self.answered else super().unfinished_page()

    def logs(self) -> dict[str, str]:
        if not self.events:
            return {}
        return {
            "disagreements.jsonl": "".join(f"{msgspec.json.encode(event).decode()}\n" for event in self.events),
            "disagreements.md": templating.render("templates/disagreements.md", events=self.events),
        }

    def result(self) -> AskResult:
        envelope: dict[str, Any] = self.envelope(self.is_done) | {"turn": len(self.snapshots)}
        if len(self.outcomes) < len(self.snapshots):
            return AskResult(**envelope)
        outcome, names = self.outcome, self.run.names
        ledger = outcome.ledger
        envelope |= {
            "resonance": outcome.final.resonance,
            "triggers": [_row(trigger) for trigger in outcome.final.triggers],
            "showing": outcome.showing,
            "path": list(outcome.path),
            "escalated": outcome.escalated,
            "item": self.item if outcome.is_disagreement else None,
        }
        if self.held:
            return AskResult(**envelope)
        return AskResult(
            **envelope,
            rounds=["r0"],
            claims=[claim_row(claim, names) for claim in ledger.claims.values()],
            views=[
                ViewRow(names[row.seat], row.text, [c.id for c in self.claims_of(outcome, row.seat)])
                for row in self.views(outcome)
            ],
            evidence=[
                EvidenceRow(
                    id,
                    pointer.place,
                    pointer.quote,
                    [c.id for c in ledger.assertions() if id in self.evidence_ids(outcome, c)],
                )
                for id, pointer in disagreement.evidence(ledger).items()
            ],
            unsupported=[claim.id for claim in ledger.assertions() if "unsupported" in self.tags(outcome, claim)],
            uncertain=[claim.id for claim in ledger.assertions() if "uncertain" in self.tags(outcome, claim)],
            remarks=remark_rows(ledger.remarks.values(), names),
            coverage=rows.coverage(self.snapshot, ledger, names),
            model_knowledge=not ledger.terms.has_artifacts,
            history=[each.final.resonance for each in self.outcomes],
            accepted=names[seat] if (seat := self.accepted(outcome)) else None,
        )

    def said(self) -> Iterator[tuple[str, str, str]]:
        return ((claim.id, claim.seat, claim.text) for each in self.outcomes for claim in each.ledger.claims.values())

    def pointers(self) -> Iterator[Pointer]:
        return (p for each in self.outcomes[-1:] for claim in each.ledger.assertions() for p in claim.citation.pointers)

    @property
    def notes(self) -> list[str]:
        if not self.is_done:
            return self.run.notes
        ledger, who = self.outcome.ledger, self.who
        return [
            *(
                f"{who[id]} gave no usable answer when asked to compare the claims, so a disagreement "
                "may have been missed."
                for id in ledger.unmatched
            ),
            *(f"{who[id]} could not read: {what}" for id, what in ledger.unread.items()),
            *([] if ledger.scores else ["No seat rated the answers on the five pillars, so T5 could not fire."]),
            *left_out(self.snapshot),
            *ledger.notes,
            *self.run.notes,
        ]

    def views(self, outcome: Outcome) -> list[Claim]:
        return sorted(outcome.ledger.positions(), key=lambda row: outcome.order.index(row.seat))

    def claims_of(self, outcome: Outcome, seat: str) -> list[Claim]:
        return [claim for claim in outcome.ledger.assertions() if claim.seat == seat]

    def remarks_of(self, outcome: Outcome, seat: str) -> list[Remark]:
        return [remark for remark in outcome.ledger.remarks.values() if remark.seat == seat]

    def evidence_ids(self, outcome: Outcome, claim: Claim) -> list[str]:
        return disagreement.evidence_ids(outcome.ledger, claim)

    def evidence(self, outcome: Outcome) -> dict[str, Pointer]:
        return disagreement.evidence(outcome.ledger)

    def tags(self, outcome: Outcome, claim: Claim) -> list[str]:
        tags = {
            "withdrawn": claim.withdrawal is not None,
            "unsupported": status.is_unsupported(outcome.ledger, claim),
            "uncertain": (claim.confidence or 0) < outcome.floor,
            "contradicted": any(claim.id in pair.ids for pair in outcome.final.pairs if pair.conflict),
        }
        return [tag for tag, applies in tags.items() if applies]

    def accepted(self, outcome: Outcome) -> str | None:
        last = self.actions_on(outcome)[-1:]
        return (
            rules.majority(outcome.ledger, outcome.final, outcome.order)[0]
            if last and last[0].choice == "accept"
            else None
        )

    def standing(self, outcome: Outcome) -> str:
        """How far the seats agree, and what a person made of it, as a sentence or two."""
        gaps = [[outcome.ledger.claims[id] for id in trigger.claims] for trigger in outcome.final.fired("T1")]
        return templating.sentence(
            "templates/standing.txt",
            view=self,
            outcome=outcome,
            gaps=gaps,
            shortfall=rules.short_of_agreement(outcome.ledger),
            has_majority=rules.majority(outcome.ledger, outcome.final, outcome.order)[1],
        )

    def block(self, outcome: Outcome) -> Disagreement | None:
        if outcome.showing not in ("block", "held"):
            return None
        ledger, found = outcome.ledger, outcome.final
        pairs = dict.fromkeys(trigger.claims for trigger in found.fired("T1", "T2", "T4", "T6"))
        disputes = [[ledger.claims[id] for id in ids] for ids in pairs] or [self.views(outcome)]
        tables = Tables(ledger, found, self.who, outcome.dates, self.snapshots[outcome.number - 1], self.place).all(
            disputes
        )
        known = [each.final.resonance for each in self.outcomes[: outcome.number] if each.final.resonance is not None]
        before = known[-2] if len(known) > 1 and found.resonance is not None else outcome.first.resonance
        curve = known if found.fired("T7") else ()
        accept = f"Accept {self.favourite(outcome)}, as highly uncertain"
        item, day, traces = self.item_of(outcome), outcome.at[:10], self.traces(outcome)
        return Disagreement(item, day, found.resonance, before, tables, traces, accept, self.run.inbox, curve)

    def favourite(self, outcome: Outcome) -> str:
        seat, has_majority = rules.majority(outcome.ledger, outcome.final, outcome.order)
        return f"the answer of {self.who[seat]}, which {'most seats share' if has_majority else 'is listed first'}"

    def traces(self, outcome: Outcome) -> list[str]:
        return [call.stem for call in self.run.calls if call.step.startswith(f"t{outcome.number}-")]

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        return [self._event(outcome) for outcome in self.outcomes if outcome.is_disagreement]

    def _event(self, outcome: Outcome) -> dict[str, Any]:
        def claims(seat: str) -> list[dict[str, Any]]:
            return [
                {
                    "id": claim.id,
                    "text": claim.text,
                    "first_confidence": claim.first.confidence,
                    "confidence": claim.confidence,
                    "withdrawn": claim.withdrawal is not None,
                    "citations": [f"{pointer.place} ({pointer.result})" for pointer in claim.citation.pointers],
                }
                for claim in self.claims_of(outcome, seat)
            ]

        return {
            "event_id": self.item_of(outcome),
            "time": outcome.at,
            "query_id": f"{self.run.start.id}/{outcome.number}",
            "question": outcome.question,
            "triggers": [_row(trigger) for trigger in outcome.first.triggers],
            "remaining": [_row(trigger) for trigger in outcome.final.triggers],
            "seats": [
                {"seat": self.who[row.seat], "answer": row.text, "claims": claims(row.seat)}
                for row in self.views(outcome)
            ],
            "pillars": outcome.ledger.scores,
            "path": outcome.path,
            "weight": {self.run.names[outcome.favoured]: outcome.weight} if outcome.favoured else {},
            "first_resonance": outcome.first.resonance,
            "resonance": outcome.final.resonance,
            "escalated": outcome.escalated,
            "actions": [{"choice": action.choice, "text": action.text} for action in self.actions_on(outcome)],
            "raw_answers": [f"calls/{stem}.answer.md" for stem in self.traces(outcome)],
        }


def _row(trigger: Trigger) -> TriggerRow:
    return TriggerRow(trigger.id, trigger.severity, list(trigger.claims), trigger.figure, trigger.detail)
