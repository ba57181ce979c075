"""What `summary.md` says. Its sentences are in templates/summary.md, and its findings are in the seats' words."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tribunal import templating, text
from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.ledger import remarks, status
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Defect
from tribunal.protocols.panel import approval, exhibits, findings, fixes, rules
from tribunal.protocols.panel.findings import PanelFinding
from tribunal.protocols.panel.rules import Decision
from tribunal.records.terms import CheckRun, Script
from tribunal.runs.events import SANDBOX_WORKS

if TYPE_CHECKING:
    from tribunal.protocols.panel.report import PanelView

_ITEM = re.compile(r"(?m)^ {0,3}(?:\d{1,2}[.)]|[-*•]) +")
_TABLE = re.compile(r"(?m)^( *\|.*\| *\n *\|[ :|-]+\| *\n(?: *\|.*\| *\n)+)")
_SHORT_FILE_BYTES = 2000
_NOUNS = {"blocker": "blocker", "major": "major problem", "minor": "minor point"}


@dataclass(frozen=True)
class Summary:
    view: "PanelView"

    def markdown(self, for_page: bool = False) -> str:
        """A page has a title of its own, and sets the findings out itself, where this then has the line <FINDINGS>."""
        return self._render("templates/summary.md", for_page=for_page)

    def card(self, finding: PanelFinding) -> str:
        return self._render("templates/finding-card.md", f=finding)

    def _render(self, template: str, **values: object) -> str:
        view = self.view
        page = templating.render(
            template, s=self, view=view, ledger=view.ledger, who=view.who, count=text.count, **values
        )
        return re.sub(r"\n{3,}", "\n\n", page).strip() + "\n"

    @property
    def is_review(self) -> bool:
        return self.view.brief.kind == "approval"

    @cached_property
    def findings(self) -> list[PanelFinding]:
        """In a decision, a defect that is a reason for the recommendation is given once, as that."""
        reasons = {claim.id for group in self._reasons for claim in group if not self.is_review}
        listed = [each for each in self.view.findings if reasons.isdisjoint(claim.id for claim in each.claims)]
        # A proved finding whose words cover two claims has said both. An untested minor would only repeat it.
        said = {id for each in listed if each.proof for id in each.lead.same}
        return [f for f in listed if f.severity != "minor" or f.run or not said >= {claim.id for claim in f.claims}]

    @property
    def in_full(self) -> list[PanelFinding]:
        """Those that get a section. The rest get a line each, after these."""

        def needs_room(each: PanelFinding) -> bool:
            shows_something = each.severity == "major" or bool(each.run and each.given_title) or each.was_there_before
            return each.severity == "blocker" or (self.is_review and shows_something)

        return list(filter(needs_room, self.findings))

    @property
    def tally(self) -> str:
        def noun(finding: PanelFinding) -> str:
            if finding.was_there_before and finding.severity == "minor":
                return "older bug"
            is_regression = finding.proof == "regression"
            return (
                "minor " * (finding.severity == "minor") + "regression" if is_regression else _NOUNS[finding.severity]
            )

        serious = [each for each in self.findings if each.severity != "minor"]
        return ", ".join(text.count(n, each) for each, n in Counter(map(noun, serious or self.findings)).items())

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """The parts of a split change have one: that of the worst part, with what stands in the way of any."""
        verdict = self.view.verdict
        assert verdict
        if not self.view.plan.parts:
            return verdict.decisions
        worst = next(each for each in verdict.decisions if each.mode == verdict.mode)
        bars = {bar.text: bar for each in verdict.decisions for bar in each.bars}
        return (replace(worst, bars=tuple(bars.values())),)

    def ruling(self, claim: Claim) -> str:
        """How it was found false, as a sentence."""
        source = claim.ruling.source if claim.ruling and claim.ruling.by == "owner" else None
        found = next((each for each in reversed(self.view.ledger.findings) if each.claim == source), None)
        if not found:
            return "A test showed this to be false."
        said = "Dismissed in an earlier review" if found.recalled else "You dismissed this" if found.dismissed else ""
        return f"{said or 'You found this false'}: {found.how}"

    def is_split(self, decision: Decision) -> bool:
        return not status.same_positions(self.view.ledger, decision.question)

    def position(self, decision: Decision) -> Claim:
        """Of seats that agree, the most cautious speaks for all, and then the one that says most."""
        rows = [row for row in self.view.ledger.positions(decision.question) if row.position]
        rows = [row for row in rows if row.position and decision.option in (None, row.position.option)]
        return max(rows, key=lambda row: (bool(row.position and row.position.stance == decision.mode), len(row.text)))

    @cached_property
    def _reasons(self) -> list[list[Claim]]:
        ledger = self.view.ledger
        ids = {claim.id for claim in ledger.reasons(id for row in ledger.positions() for id in row.rests_on)}
        kept = (c for c in ledger.assertions() if c.id in ids and c.standing and c.status != "surviving-dissent")
        # One that was tested or has a fix needs the room that a finding gets.
        tested = {run.claim for run in ledger.checks}
        groups = findings.grouped(claim for claim in kept if not claim.about)
        return [g for g in groups if not any(c.severity and (self.is_review or c.id in tested) for c in g)]

    def reasons(self, decision: Decision, side: str | None = None) -> list[list[Claim]]:
        """Those that most seats share first, each in the words of the seat that speaks for all, if it gave it."""
        ledger, speaker = self.view.ledger, self.position(decision).seat
        rows = [row for row in ledger.positions(decision.question) if side in (None, row.seat)]
        own = set() if self.is_overruled(decision) else {claim.id for row in rows for claim in self._reasons_of(row)}
        groups = [kept for g in self._reasons if (kept := [claim for claim in g if claim.id in own])]
        groups = [sorted(g, key=lambda claim: (not self.run_of(claim), claim.seat != speaker)) for g in groups]
        groups.sort(key=lambda g: (not self.run_of(g[0]), -len(ledger.authors(g[0])), g[0].seat != speaker))
        if self.view.ledger.terms.diff:
            # A second reason from another seat would mostly repeat the first.
            groups = [g for g in groups if any(claim.seat == groups[0][0].seat for claim in g)]
            return groups[: 0 if decision.mode == "dont" or self.view.plan.parts else 1 if self.findings else 2]
        return groups

    def _reasons_of(self, row: Claim) -> list[Claim]:
        """A seat that lists no reasons means all that it holds, which includes what it conceded to the other side."""
        ledger, is_listed = self.view.ledger, bool(row.position and row.position.named_reasons)
        turned = (each for each in ledger.positions() if self._has_turned(each))
        old = {claim.id for each in turned for claim in ledger.reasons(each.first.rests_on) if claim.round == "r0"}
        held = (claim for claim in ledger.reasons(row.rests_on) if is_listed or claim.seat == row.seat)
        return [claim for claim in held if claim.id not in old]

    def _has_turned(self, row: Claim) -> bool:
        was, now = row.first.position, row.position
        if self.view.brief.kind == "open":
            return row.status == "conceded" and row.text != row.first.text
        return bool(was and now and (was.option != now.option if now.option else was.stance != now.stance))

    def is_overruled(self, decision: Decision) -> bool:
        """A proved blocker decided it, against what the seat that speaks had recommended."""
        said = self.position(decision).position
        return decision.rule == "verified-blocker" and bool(said and said.stance != "dont")

    def run_of(self, claim: Claim) -> CheckRun | None:
        runs = (run for run in reversed(self.view.ledger.checks) if run.claim == claim.id and run.outcome == "holds")
        return next(runs, None) if claim.status == "verified" else None

    @property
    def dissent(self) -> list[Claim]:
        """What the seats disagree on, apart from findings, which carry their own objections."""
        listed = {claim.id for each in self.findings for claim in each.claims}
        left = (
            claim
            for claim in self.view.having("surviving-dissent")
            if not claim.position and claim.relevant and not claim.is_muddled
        )
        return [group[0] for group in findings.grouped(left) if listed.isdisjoint(claim.id for claim in group)]

    def looked_at(self, decision: Decision) -> str:
        framings = [r for r in self.view.ledger.remarks.values() if r.where == remarks.FRAMING and not r.stands]
        speaker = self.position(decision).seat
        return next((each.text for each in sorted(framings, key=lambda each: each.seat != speaker)), "")

    def earlier(self, *fates: str) -> list[Defect]:
        """Those with that fate, apart from any that is listed as a finding."""
        listed, ledger = {each.earlier.id for each in self.findings if each.earlier}, self.view.ledger
        return [d for d in ledger.terms.earlier if d.id not in listed and fixes.fate(ledger, d.id) in fates]

    @property
    def ruled_out(self) -> list[Claim]:
        refuted = findings.grouped(claim for claim in self.view.having("refuted") if not claim.about)
        return [
            group[0] for group in refuted if any(c.severity or (c.ruling and c.ruling.source == c.id) for c in group)
        ]

    def intended(self, finding: PanelFinding) -> object:
        return approval.called_intended(self.view.ledger, finding.lead)

    @property
    def waiting(self) -> int:
        """How many findings have a check that has not run, where the user has a sandbox to run it in."""
        pending = {claim.id for claim in rules.pending_checks(self.view.ledger)}
        count = sum(not each.run and any(claim.id in pending for claim in each.claims) for each in self.view.findings)
        return count if self.view.run.recall(SANDBOX_WORKS, bool) else 0

    def names(self, group: list[Claim]) -> list[str]:
        seats = {seat for claim in group for seat in self.view.ledger.authors(claim)}
        return [self.view.who[seat] for seat in sorted(seats)]

    def support(self, group: list[Claim]) -> str:
        return findings.support(self.view.ledger, group)

    def source(self, group: list[Claim]) -> str:
        pointers = (p for claim in group for p in claim.citation.quoted if p.path != DIFF)
        return next((p.place for p in pointers if not p.path.startswith(BEFORE)), "")

    @cached_property
    def only_source(self) -> str:
        """The short file that several reasons all quote. It is named once, since its line numbers would help nobody."""
        places = [self.source(group).rpartition(":")[0] for each in self.decisions for group in self.reasons(each)]
        file = self.view.snapshot.files.get(places[0]) if places[1:] and len(set(places)) == 1 else None
        return places[0] if file and file.size < _SHORT_FILE_BYTES and not self.is_review else ""

    @property
    def reviewers(self) -> list[str]:
        return [self.view.who[seat] for seat in self.view.ledger.seats]

    def example(self, finding: PanelFinding) -> Script | None:
        """A minor finding has room for its script only with the results that it printed."""
        run = finding.run
        claim = self.view.ledger.claims.get(run.claim) if run and run.outcome == "holds" else None
        script = run and claim and (run.repair or claim.check)
        if not script or (finding.severity == "minor" and not exhibits.reported(run, with_input=True)):
            return None
        shown = exhibits.reproduction(script)
        return shown and (shown if exhibits.reported(run, with_input=False) else script)

    def reported(self, finding: PanelFinding) -> str:
        """What its check printed. Under an example, that is set as comments."""
        example = self.example(finding)
        said = exhibits.reported(finding.run, with_input=not example)
        return f"{example.code}\n{textwrap.indent(said, '# ')}" if example else said

    def diff(self, finding: PanelFinding) -> tuple[str, bool]:
        """What its patch adds to those that are shown above it, and whether it has parts of those too."""

        def parts(each: PanelFinding) -> list[str]:
            return exhibits.hunks(each.fix.patch, each.path) if each.fix and each.tried != "fails" else []

        above = {hunk for each in self.findings[: self.findings.index(finding)] for hunk in parts(each)}
        own = [hunk for hunk in parts(finding) if hunk not in above]
        return "\n".join(own), len(own) < len(parts(finding))

    @staticmethod
    def plan(said: str) -> tuple[str, str]:
        """The table of cases that opens it, if any, and the steps. All but lists and tables stays text."""
        blocks, number = [], 0
        for at, piece in enumerate(_TABLE.split(said + "\n")):
            if at % 2:
                rows = [[text.cell(cell) for cell in row.strip()[1:-1].split("|")] for row in piece.splitlines()]
                rows[1] = ["---"] * len(rows[0])
                blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
                continue
            lead, *items = _ITEM.split(piece)
            listed = (f"{n}. {text.markdown(item)}" for n, item in enumerate(items, number + 1))
            blocks += [text.markdown(lead), "\n".join(listed)]
            number += len(items)
        blocks = list(filter(None, blocks))
        cases = blocks.pop(0) if _TABLE.match(said + "\n") else ""
        return cases, "\n\n".join(blocks)

    @property
    def own_question(self) -> str:
        """What the user asked about a change, if that was more than whether to merge it."""
        asked = self.view.brief.questions[0].partition("\n\nThe change runs from ")[0]
        return "" if asked == "Should this change be merged as it is?" else asked

    @property
    def change_name(self) -> str:
        """A name such as `__init__` is set as code, since escaped it is hard to read."""
        change = self.view.snapshot.change
        name = change.name or change.described if change else ""
        return name if "`" in name else re.sub(r"\b_\w+|\w+_\b", r"`\g<0>`", name)
