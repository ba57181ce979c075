"""Sort a panel's ledger into what a reader of its verdict looks for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tribunal import templating
from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.ledger import divergence, hypotheses, rows
from tribunal.ledger.claim import Claim
from tribunal.ledger.disagreement import Disagreement, Tables
from tribunal.ledger.ledger import Defect, Ledger, LedgerPlan
from tribunal.ledger.rows import claim_row, remark_rows
from tribunal.protocols.panel import chart, findings, fixes, gate, rules
from tribunal.protocols.panel.chart import Path
from tribunal.protocols.panel.findings import PanelFinding
from tribunal.protocols.panel.fixes import Fate
from tribunal.protocols.panel.page import Page
from tribunal.protocols.panel.rules import Decision, Verdict
from tribunal.protocols.panel.summary import Summary
from tribunal.records.brief import Brief
from tribunal.records.citation import Pointer
from tribunal.records.result import CheckRow, Coverage, DecisionRow, EarlierRow, GateRow, QuestionRow, Result, to_json
from tribunal.records.terms import CheckRun
from tribunal.runs.view import REPORT, View, left_out

Group = list[Claim]
"""Claims that their authors call the same."""

SUMMARY = "summary.md"
_WORST_FIRST = ("blocker", "major", "minor")
_SUREST_FIRST = ("verified", "agreed-r0", "conceded", "surviving-dissent", "disputed", "open")


@dataclass(frozen=True)
class PanelView(View):
    plan: LedgerPlan
    ledger: Ledger
    verdict: Verdict | None
    date: str
    dates: dict[str, str]

    def files(self) -> dict[str, str]:
        values = {"view": self, "ledger": self.ledger, "who": self.who, "block": self.block}
        return {
            SUMMARY: self.summary,
            "ledger.md": templating.render("templates/ledger.md", **values),
            "verdict.md": templating.render("templates/verdict.md", **values),
            "verdict.json": to_json(self.result()),
            REPORT: templating.render("templates/html/panel.html", page=Page(self), **values),
        }

    def result(self) -> Result:
        run, verdict = self.run, self.verdict
        return Result(
            **self.envelope(done=verdict is not None),
            mode=verdict.mode if verdict else None,
            decision=DecisionRow(made.stance, made.how, made.date) if (made := self.ledger.decided) else None,
            gate=self.gate,
            rounds=list(self.ledger.rounds),
            stop_rule=verdict.stop_rule if verdict else None,
            questions=[
                QuestionRow(f"Q{d.question}", self.question(d), d.mode, d.rule, d.option, [bar.text for bar in d.bars])
                for d in (verdict.decisions if verdict else ())
            ],
            findings=[finding.row(since=bool(self.ledger.terms.earlier)) for finding in self.findings],
            claims=[claim_row(claim, run.names) for claim in self.ledger.claims.values()],
            checks=[CheckRow(c.claim, c.outcome, c.consent, c.why, c.output, c.before, c.fixed) for c in self.checks],
            earlier=[EarlierRow(d.id, d.text, fate, [claim.id for claim in said]) for d, fate, said in self.earlier],
            new=[group[0].id for group in self.defects if self.is_new(group[0])],
            change=change.described if (change := run.start.snapshot.change) else None,
            coverage=rows.coverage(self.snapshot, self.ledger, run.names),
            remarks=remark_rows(self.ledger.remarks.values(), run.names),
        )

    def said(self) -> Iterator[tuple[str, str, str]]:
        return (
            (c.id, c.seat, wording.text) for c in self.ledger.claims.values() for wording in (*c.earlier, c.wording)
        )

    def pointers(self) -> Iterator[Pointer]:
        return (pointer for claim in self.ledger.claims.values() for pointer in claim.citation.pointers)

    @property
    def is_finding(self) -> bool:
        is_stopped = self.gate is not None and not self.gate.passed
        return is_stopped or (self.plan.gate and (self.verdict is None or self.verdict.mode != "ship"))

    @cached_property
    def gate(self) -> GateRow | None:
        if not self.plan.fail_on:
            return None
        if not self.verdict:
            return GateRow(self.plan.fail_on, False, ["the review is not finished"])
        return gate.of(self.ledger, self.findings, self.plan.fail_on)

    @property
    def brief(self) -> Brief:
        return self.plan.brief

    @cached_property
    def summary(self) -> str:
        return Summary(self).markdown()

    @cached_property
    def findings(self) -> list[PanelFinding]:
        return findings.of(self.ledger, lambda: self.diff)

    @cached_property
    def diff(self) -> list[str]:
        path = self.run.folder / DIFF
        return path.read_bytes().decode(errors="replace").split("\n") if path.is_file() else []

    def place(self, pointer: Pointer) -> str:
        """In the project's own files. Seats cite the diff and the old versions by names that only their copy has."""
        if pointer.path.startswith(BEFORE):
            return f"{pointer.place.removeprefix(BEFORE)}, before the change"
        if pointer.path != DIFF:
            return pointer.place
        span = pointer.found or pointer.cited
        path, line = findings.in_project(self.diff, span[0]) if span else (None, None)
        return f"{path}:{line}" if path and line else path or "the diff"

    def pastable(self, words: str) -> str:
        """A stored sentence's command would go to the latest run."""
        return words.replace('"tribunal settle ', f'"tribunal settle {self.run.address} ')

    @property
    def everyone(self) -> str:
        return "Every seat that stayed" if self.ledger.excused else "Every seat"

    @property
    def notices(self) -> list[str]:
        when = {True: "part of the way through. What it had said still counts", False: "before it answered"}
        left = (f"{self.who[id]} was left out {when[id in self.ledger.seats]}." for id in self.ledger.excused)
        return [*super().notices, *left]

    @property
    def checks(self) -> list[CheckRun]:
        return [*self.ledger.checks, *self.ledger.reruns.values()]

    @cached_property
    def coverage(self) -> Coverage | None:
        return rows.coverage(self.snapshot, self.ledger, self.who)

    @property
    def covered(self) -> str:
        return rows.coverage_sentence(self.coverage) if self.coverage else ""

    @cached_property
    def block(self) -> Disagreement | None:
        if not self.dissent:
            return None
        found = divergence.measure(self.ledger, self.dates)
        tables = Tables(self.ledger, found, self.who, self.dates, self.snapshot, self.place).all(self.dissent)
        traces = sorted(call.stem for call in self.run.calls if call.step.rpartition("-")[2] in self.ledger.rounds)
        accept = "Accept the verdict as it is, with this disagreement"
        item = self.run.item("dissent")
        return Disagreement(item, self.date, found.resonance, None, tables, traces, accept, self.run.inbox)

    @property
    def notes(self) -> list[str]:
        ledger, who = self.ledger, self.who
        return [
            *(
                f"Seat {id}, {who[id]}, was excused "
                + (
                    "during the run. What it had said stays in the ledger, and still counts."
                    if id in ledger.seats
                    else "before it answered."
                )
                for id in ledger.excused
            ),
            *(
                f"Seat {id}, {who[id]}, gave no usable answer when asked to compare the claims."
                for id in ledger.unmatched
            ),
            *(f"Seat {id}, {who[id]}, could not read: {what}" for id, what in ledger.unread.items()),
            *self.brief.warnings,
            *ledger.notes,
            *(f"The check of {run.claim} settled nothing: {run.why}." for run in ledger.checks if run.why),
            *(["Each seat was assigned its side, so nothing here is independent agreement."] * ledger.terms.sides),
            *self._what_was_read(),
            *self.run.notes,
        ]

    def _what_was_read(self) -> Iterator[str]:
        snapshot = self.run.start.snapshot
        yield from left_out(snapshot)
        if not snapshot.artifacts and self.brief.kind == "approval":
            beside = "with files only as context" if snapshot.context else "and nothing else"
            yield f"The brief names no files to review, so the seats judged its text {beside}."
        for id in self.ledger.seats:
            quoted = {p.path for claim in self.ledger.assertions() if claim.seat == id for p in claim.citation.quoted}
            if quoted and snapshot.artifacts and quoted.isdisjoint({*snapshot.artifacts, *(snapshot.hunks or ())}):
                yield f"Seat {id}, {self.who[id]}, quoted only context files, and no file under review."

    def question(self, decision: Decision) -> str:
        if self.plan.parts:
            return f"Part {decision.question}: {', '.join(self.plan.parts[decision.question - 1].files)}"
        return self.brief.questions[decision.question - 1]

    def option(self, label: str | None) -> str:
        return next((option.text for option in self.brief.options if option.label == label), "")

    def rule(self, decision: Decision) -> str:
        """The rule that gave the mode, as a sentence."""
        agreed = all(row.status == "agreed-r0" for row in self.ledger.positions(decision.question))
        alone = agreed or "r1" not in self.ledger.steps
        return templating.sentence("templates/rule.txt", decision=decision, alone=alone, view=self)

    @property
    def advice(self) -> str:
        return templating.sentence("templates/advice.txt", view=self, mode=self.verdict.mode if self.verdict else None)

    def trial(self, run: CheckRun) -> str:
        """How a check came to run, and what it showed, as a sentence or two."""
        broken = [each for each in self.ledger.broken if self.ledger.checks[each.run] is run]
        return templating.sentence("templates/trial.txt", run=run, broken=broken, who=self.who)

    def test_label(self, claim: Claim) -> str:
        """A falsifier is worded as a fact, and must not be read as one."""
        return "is wrong if:" if claim.test == claim.falsifier else "can be tested like this:"

    def camps(self, dissent: Group) -> list[Group]:
        ids = {claim.id for claim in dissent}
        return self.groups(lambda claim: claim.id in ids)

    @property
    def owner_checks(self) -> list[tuple[str, str]]:
        outputs = ((check.name, self.run.folder / check.path) for check in self.brief.checks)
        return [(name, path.read_text("utf-8", "replace")) for name, path in outputs if path.is_file()]

    def path(self, claim: Claim) -> Path:
        return chart.path(claim, self.ledger.rounds)

    @cached_property
    def defects(self) -> list[Group]:
        groups = self.groups(
            lambda claim: bool(claim.severity) and claim.standing and (claim.ruling is not None or not claim.assigned)
        )
        groups = [sorted(group, key=lambda claim: _WORST_FIRST.index(claim.severity or "minor")) for group in groups]
        return sorted(
            groups, key=lambda g: (_WORST_FIRST.index(g[0].severity or "minor"), _SUREST_FIRST.index(g[0].status))
        )

    @cached_property
    def reasons(self) -> list[Group]:
        """The standing reasons of the final positions, but for those listed as defects."""
        ids = {claim.id for claim in self.ledger.reasons(id for row in self.ledger.positions() for id in row.rests_on)}
        ids -= {claim.id for group in self.defects for claim in group}
        groups = self.groups(lambda claim: claim.id in ids and claim.standing)
        by_side = any(row.status == "surviving-dissent" for row in self.ledger.positions())
        return sorted(groups, key=lambda group: (group[0].seat * by_side, _SUREST_FIRST.index(group[0].status)))

    @cached_property
    def dissent(self) -> list[Group]:
        """Claims in dissent, each with the rivals that it conflicts with."""
        left, groups = {claim.id: claim for claim in self.having("surviving-dissent") if not claim.position}, []
        while left:
            groups.append(group := [left.pop(next(iter(left)))])
            for claim in group:
                group += [left.pop(other) for other in (*claim.same, *claim.conflicts) if other in left]
        return groups

    @property
    def earlier(self) -> list[tuple[Defect, Fate, list[Claim]]]:
        """After `--since`: each of that run's defects, what became of it, and what the seats said."""
        ledger = self.ledger
        return [(d, fixes.fate(ledger, d.id), fixes.said_of(ledger, d.id)) for d in ledger.terms.earlier]

    def is_new(self, claim: Claim) -> bool:
        return bool(self.ledger.terms.earlier) and fixes.is_new(self.ledger, claim)

    @property
    def counter_case(self) -> list[Claim]:
        return [claim for claim in self.ledger.assertions() if claim.assigned and claim.status == "open"]

    @property
    def matrices(self) -> list[tuple[str, list[Claim], dict[str, int | None]]]:
        seats = self.ledger.seats if self.ledger.terms.hypotheses else ()
        return [(seat, hypotheses.matrix(self.ledger, seat), hypotheses.ranking(self.ledger, seat)) for seat in seats]

    @property
    def tests(self) -> list[Claim]:
        """The claims whose test is the cheapest way forward, most serious first."""
        contested = [camp[0] for group in self.dissent for camp in self.camps(group) if camp[0].relevant]
        if not contested:
            contested = [group[0] for group in (*self.defects, *self.reasons) if group[0].status != "verified"]
        return sorted(contested, key=lambda claim: (not claim.serious, not claim.check))[:3]

    def test_of(self, position: Claim) -> str:
        """A position has no falsifier of its own, so it borrows that of its most contested reason."""
        reasons = sorted(
            self.ledger.reasons(position.rests_on), key=lambda c: (c.status != "surviving-dissent", not c.standing)
        )
        return position.test or next((reason.test for reason in reasons), "none was offered")

    @property
    def pending(self) -> list[Claim]:
        return [claim for claim in rules.pending_checks(self.ledger) if claim.relevant]

    def having(self, *statuses: str) -> list[Claim]:
        return [claim for claim in self.ledger.claims.values() if claim.status in statuses]

    def groups(self, keep: Callable[[Claim], bool]) -> list[Group]:
        return findings.grouped(filter(keep, self.ledger.assertions()))

    @property
    def agreement(self) -> list[Group]:
        return self.groups(lambda claim: claim.status == "agreed-r0")

    def backing(self, claim: Claim) -> int:
        """How many seats said this alone."""
        return len({self.ledger.claims[id].seat for id in (claim.id, *claim.same)})
