"""What every format says: the findings, and each reason why their absence would not mean that all is well."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from tribunal import disk, templating, text
from tribunal.evidence.snapshot import BEFORE, DIFF, WHY_LEFT_OUT, Skipped
from tribunal.protocols.panel import approval
from tribunal.protocols.panel.findings import PanelFinding
from tribunal.protocols.panel.report import PanelView
from tribunal.pulls import patches
from tribunal.records.citation import Pointer
from tribunal.records.result import Result
from tribunal.records.terms import Severity

Level = Literal["error", "warning", "note"]
LEVELS: dict[Severity, Level] = {"blocker": "error", "major": "warning", "minor": "note"}
_NAMED = 20
_CHOSEN = {WHY_LEFT_OUT[why] for why in get_args(Skipped)}
"""Why a file is left out on purpose."""
_VERDICTS = {
    "ship": "The verdict is to go ahead",
    "dont": "The verdict is not to go ahead",
    "decide-after-check": "Not approved: a test should decide",
    "human-call": "Not approved: a person must decide",
}


@dataclass(frozen=True, kw_only=True)
class Entry:
    rule: str
    level: Level
    title: str
    text: str
    path: str | None = None
    line: int | None = None
    fingerprint: str


@dataclass(frozen=True, kw_only=True)
class Finding(Entry):
    source: PanelFinding
    backing: str
    """Who raised it, and what shows it."""
    cited: tuple[str, ...]
    """A hash of each line of its file that a seat pointed at."""
    suggestion: patches.Suggestion | None


@dataclass(frozen=True)
class Report:
    result: Result
    findings: list[Finding]
    gaps: list[str]
    """What makes the review fall short of a whole one, whatever it found."""

    @property
    def headline(self) -> str:
        if self.result.state != "done":
            return "The review did not finish"
        return _VERDICTS[self.result.mode] if self.result.mode else "Nothing was reviewed"

    @cached_property
    def cautions(self) -> list[Entry]:
        found = [*self._of_verdict(), *self._of_coverage()]
        gate = self.result.gate
        if gate and not gate.passed and all(each.level != "error" for each in (*found, *self.findings)):
            title = f"Fails --fail-on {gate.fail_on}"
            found.insert(0, _caution("gate", "error", title, f"{title}: {_joined(gate.why)}."))
        if scripted := ", ".join(seat.name for seat in self.result.seats if seat.scripted):
            words = f"These seats are scripted, not models: {scripted}."
            found.append(_caution("scripted", "warning", "Scripted seats", words))
        seating = (_caution("seats", "note", "The seats", words) for words in self.result.notices)
        return [*found, *seating]

    def _of_verdict(self) -> Iterator[Entry]:
        result, decision = self.result, self.result.decision
        if result.state != "done":
            yield _caution("unfinished", "error", self.headline, f"{self.headline}. {result.message or ''}".strip())
            return
        if decision:
            title = f"A person decided {'to go ahead' if decision.stance == 'ship' else 'against it'}"
            words = f"{title} on {decision.date}: {text.line(decision.how)}"
            yield _caution("decided", "note" if decision.stance == "ship" else "error", title, words)
        # What the team's gate or a person lets through is no error, though it is still no approval.
        is_let_through = (result.gate and result.gate.passed) or (decision and decision.stance == "ship")
        level: Level = "warning" if is_let_through else "error"
        has_blocker = any(each.level == "error" for each in self.findings)
        bars = [bar for question in result.questions for bar in question.bars]
        is_unexplained = result.mode not in (None, "ship") and not (result.mode == "dont" and has_blocker)
        if is_unexplained:
            why = f", since {_joined(bars)}" if bars else ""
            yield _caution("not-approved", level, self.headline, f"{self.headline}{why}.")
        if gaps := [gap for gap in self.gaps if not (is_unexplained and gap in bars)]:
            title = "The review is not whole"
            yield _caution("not-whole", level, title, f"{title}: {_joined(gaps)}.")

    def _of_coverage(self) -> Iterator[Entry]:
        coverage = self.result.coverage
        if not coverage or not coverage.left_out:
            return
        left = sorted(coverage.left_out, key=lambda each: each.why in _CHOSEN)
        title = f"{text.count(len(left), 'file')} not reviewed"
        named = "; ".join(f"{each.path} ({each.why})" for each in left[:_NAMED])
        more = f"; and {len(left) - _NAMED:,} more" * (len(left) > _NAMED)
        levels: tuple[Level, ...] = ("note", "warning", "error")
        level = levels[(left[0].why not in _CHOSEN) + (not coverage.reviewed)]
        yield _caution("not-reviewed", level, title, f"{title}: {named}{more}.", left[0].path)

    @property
    def entries(self) -> list[Entry]:
        """Cautions come first, since a reader may show only the first few."""
        return [*self.cautions, *self.findings]

    def place(self, entry: Entry) -> tuple[str, int]:
        """For a format that drops, or refuses, what has no file and line."""
        reviewed = self.result.coverage.reviewed if self.result.coverage else []
        return entry.path or next(iter(reviewed), "."), entry.line or 1


def of(result: Result, view: PanelView | None) -> Report:
    if not view:
        return Report(result, [], [])
    questions = view.ledger.questions if result.state == "done" else ()
    gaps = [gap.text for question in questions for gap in approval.gaps(view.ledger, question)]
    return Report(result, list(_findings(view)), gaps)


def _caution(rule: str, level: Level, title: str, words: str, path: str | None = None) -> Entry:
    return Entry(rule=rule, level=level, title=title, text=words, path=path, fingerprint=_hash(rule))


def _joined(reasons: Iterable[str]) -> str:
    return text.line("; ".join(dict.fromkeys(each.rstrip(".") for each in reasons)))


def _findings(view: PanelView) -> Iterator[Finding]:
    """A fingerprint comes from the cited code. The wording, the severity and the line number differ between runs."""
    cited = [_cited(each) for each in view.findings]
    prints, seen = {}, Counter[str]()
    for at, each in sorted(enumerate(view.findings), key=lambda pair: pair[1].line or 0):
        key = next(iter(cited[at]), None) or _hash(each.path or "", text.line(each.text).casefold())
        prints[at] = _hash(key, str(seen[key]))
        seen[key] += 1

    for at, each in enumerate(view.findings):
        seats = sorted({seat for claim in each.claims for seat in view.ledger.authors(claim)})
        backing = templating.sentence("templates/backing.txt", f=each, names=[view.who[seat] for seat in seats])
        remedy = next((f"Fix: {claim.remedy}" for claim in each.claims if claim.remedy), "")
        nowhere = "It names no file." if not each.path else "It names no line of the file." if not each.line else ""
        can_suggest = each.fix and each.tried == "works" and each.path not in view.snapshot.encodings
        yield Finding(
            rule=each.severity,
            level=LEVELS[each.severity],
            title=f"{each.severity.capitalize()}: {text.line(each.title)}",
            text="\n".join(text.line(part) for part in (each.text, remedy, f"{backing} {nowhere}") if part),
            path=each.path,
            line=each.line,
            fingerprint=prints[at],
            source=each,
            backing=backing,
            cited=cited[at],
            suggestion=patches.suggestion(each.fix.patch, each.path) if each.fix and can_suggest else None,
        )


def _cited(finding: PanelFinding) -> tuple[str, ...]:
    """The line at which the finding is placed comes first."""
    names = (finding.path, DIFF, f"{BEFORE}{finding.path}") if finding.path else ()
    pointers = [p for claim in finding.claims for p in claim.citation.pointers if p.path in names and p.excerpt]
    pointers.sort(key=lambda p: (p.path != finding.path or _span(p)[0] != finding.line, p.path != DIFF))
    lines = (line for pointer in pointers for line in _lines(pointer))
    return tuple(dict.fromkeys(_hash(finding.path or "", line) for line in lines if any(map(str.isalnum, line))))


def _span(pointer: Pointer) -> tuple[int, int]:
    return pointer.found or pointer.cited or (0, 0)


def _lines(pointer: Pointer) -> list[str]:
    first, last = _span(pointer)
    numbered = enumerate(pointer.excerpt.split("\n"), pointer.excerpt_line)
    return [text.line(line[pointer.path == DIFF :]) for number, line in numbered if first <= number <= last]


def _hash(*parts: str) -> str:
    return disk.digest("\0".join(parts).encode(errors="replace"))[:16]
