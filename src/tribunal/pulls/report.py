"""What every format says: the findings, and each reason why their absence would not mean that all is well."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tribunal import disk, templating, text
from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.protocols.panel.findings import PanelFinding
from tribunal.protocols.panel.report import PanelView
from tribunal.pulls import patches
from tribunal.records.citation import Pointer
from tribunal.records.result import Result
from tribunal.records.terms import Severity

Level = Literal["error", "warning", "note"]
LEVELS: dict[Severity, Level] = {"blocker": "error", "major": "warning", "minor": "note"}
_NAMED = 20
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

    @property
    def headline(self) -> str:
        if self.result.state != "done":
            return "The review did not finish"
        return _VERDICTS[self.result.mode] if self.result.mode else "Nothing was reviewed"

    @property
    def cautions(self) -> list[Entry]:
        result, coverage = self.result, self.result.coverage
        found = []

        def add(rule: str, level: Level, title: str, words: str, path: str | None = None) -> None:
            found.append(Entry(rule=rule, level=level, title=title, text=words, path=path, fingerprint=_hash(rule)))

        has_blocker = any(each.level == "error" for each in self.findings)
        if result.state != "done":
            add("unfinished", "error", self.headline, f"{self.headline}. {result.message or ''}".strip())
        elif result.mode not in (None, "ship") and not (result.mode == "dont" and has_blocker):
            bars = "; ".join(bar.rstrip(".") for question in result.questions for bar in question.bars)
            why = f", since {text.line(bars)}" if bars else ""
            add("not-approved", "error", self.headline, f"{self.headline}{why}.")
        if coverage and (left := coverage.left_out):
            title = f"{text.count(len(left), 'file')} not reviewed"
            named = "; ".join(f"{each.path} ({each.why})" for each in left[:_NAMED])
            more = f"; and {len(left) - _NAMED:,} more" * (len(left) > _NAMED)
            add(
                "not-reviewed",
                "warning" if coverage.reviewed else "error",
                title,
                f"{title}: {named}{more}.",
                left[0].path,
            )
        if scripted := [seat.name for seat in result.seats if seat.scripted]:
            add(
                "scripted", "warning", "Scripted seats", f"These seats are scripted, not models: {', '.join(scripted)}."
            )
        return found

    @property
    def entries(self) -> list[Entry]:
        """Cautions come first, since a reader may show only the first few."""
        return [*self.cautions, *self.findings]

    def place(self, entry: Entry) -> tuple[str, int]:
        """For a format that drops, or refuses, what has no file and line."""
        reviewed = self.result.coverage.reviewed if self.result.coverage else []
        return entry.path or next(iter(reviewed), "."), entry.line or 1


def of(result: Result, view: PanelView | None) -> Report:
    return Report(result, list(_findings(view)) if view else [])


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
