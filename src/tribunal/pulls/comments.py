"""The text of a review and of its comments, where each comment goes, and which have been made before."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from tribunal import templating, text
from tribunal.protocols.panel.report import PanelView
from tribunal.pulls import plain
from tribunal.pulls.patches import Suggestion
from tribunal.pulls.report import Finding, Report
from tribunal.records.citation import Span

_BYTES = 65_000
"""GitHub takes 65,536 characters, and a marker comes on top of this."""
_CITED = 20
_REVIEW = re.compile(r"<!-- tribunal review (\w+) (\w+) -->\r?\n")
_FINDING = re.compile(r"<!-- tribunal finding (\w+)((?: \w+)*) -->\r?\n")


class Comment(Struct, omit_defaults=True):
    path: str
    body: str
    line: int
    side: str
    start_line: int | None = None
    start_side: str | None = None


@dataclass(frozen=True)
class Earlier:
    fingerprint: str
    cited: frozenset[str]
    path: str
    line: int | None
    """Where GitHub has it now. None once that line has changed."""


def body(report: Report, view: PanelView | None, root: Path, head: str) -> str:
    summary = view.summary if view and report.result.state == "done" else ""
    if view:
        # The run is on this machine alone. For any other reader, `apply` would take the fix of another run.
        summary = re.sub(r" (?:See and apply|Apply) it with `tribunal apply [^`]*`\.", "", summary)
        run = re.escape(view.run.address)
        summary = re.sub(rf"(`tribunal \w+(?: \w+)?)(?: --run)? {run}(?=[ `])", r"\1", summary)
    page = templating.render("templates/pull-review.md", report=report, summary=summary.strip(), head=head)
    return f"<!-- tribunal review {head} {report.result.state} -->\n{_fit_to_post(page, root)}"


def reviewed(body: str) -> tuple[str, str] | None:
    """The commit and the run's state, if that is the body of a review. Only the first line is ever a marker."""
    return (found[1], found[2]) if (found := _REVIEW.match(body)) else None


def comment(finding: Finding, hunks: Sequence[Span], root: Path) -> Comment | None:
    """None if the diff does not show its place: one such comment makes GitHub refuse the whole review."""

    def is_shown(first: int, last: int) -> bool:
        return any(start <= first and last <= end for start, end in hunks)

    fix = finding.suggestion
    block = _block(fix) if fix and is_shown(fix.first, fix.last) else ""
    if len(block.encode()) > _BYTES // 2 or plain.without_folders(block, root) != block:
        block = ""
    first, last = (fix.first, fix.last) if fix and block else (finding.line or 0, finding.line or 0)
    if not finding.path or not last or not is_shown(first, last):
        return None
    page = templating.render("templates/pull-comment.md", finding=finding, f=finding.source, suggestion=block)
    marker = f"<!-- tribunal finding {' '.join([finding.fingerprint, *finding.cited[:_CITED]])} -->"
    made = Comment(finding.path, f"{marker}\n{_fit_to_post(page, root)}", last, "RIGHT")
    if first < last:
        made.start_line, made.start_side = first, "RIGHT"
    return made


def earlier(body: str, path: str, line: int | None) -> Earlier | None:
    return Earlier(found[1], frozenset(found[2].split()), path, line) if (found := _FINDING.match(body)) else None


def unposted(findings: Sequence[Finding], posted: Sequence[Earlier]) -> list[Finding]:
    """Each earlier comment stands for one finding at most. The surest signs are tried first."""
    signs: list[Callable[[Finding, Earlier], bool]] = [
        lambda new, old: new.fingerprint == old.fingerprint and (new.path, new.line) == (old.path, old.line),
        lambda new, old: bool(new.line) and (new.path, new.line) == (old.path, old.line),
        lambda new, old: new.fingerprint == old.fingerprint,
        lambda new, old: not old.cited.isdisjoint(new.cited),
    ]
    left, free = list(findings), list(posted)
    for is_same in signs:
        for finding in list(left):
            if match := next((old for old in free if is_same(finding, old)), None):
                left.remove(finding)
                free.remove(match)
    return left


def _block(fix: Suggestion) -> str:
    """Not `text.fenced`, which trims the code."""
    code = "".join(f"{line}\n" for line in fix.lines)
    fence = text.fenced(code).partition("\n")[0]
    return f"{fence}suggestion\n{code}{fence}"


def _fit_to_post(page: str, root: Path) -> str:
    notice = '*The rest is too long for GitHub, and may hold more findings. "tribunal show" prints it all.*'
    return plain.shortened(plain.inert(plain.without_folders(page, root)).strip(), _BYTES, notice)
