"""A refine's reports, and its JSON result."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from tribunal import templating, text
from tribunal.protocols.refine import prose
from tribunal.protocols.refine.course import Ballot, Course, Ending, Round, Stop, Version
from tribunal.protocols.refine.prose import Change, Readability
from tribunal.protocols.refine.types import ROUTES, Addition, Fusion, RefinePlan, Route, Turn, Writing, step_name
from tribunal.records.citation import Pointer
from tribunal.records.result import Result, to_json
from tribunal.runs.view import REPORT, View

TEXT, DIFF, MARKDOWN = "refined.md", "changes.diff", "report.md"
Marked = list[tuple[Change, str]]


class ChangeRow(Struct, frozen=True):
    step: str
    seat: str
    added: int
    removed: int
    notes: tuple[str, ...]
    used: bool
    version: int


class RefineResult(Result, frozen=True, kw_only=True):
    mode: Stop | None = None  # type: ignore[assignment]
    stop_rule: Stop | None = None  # type: ignore[assignment]
    text: str
    diff: str
    words_before: int
    words_after: int
    growth: float
    mean: float | None
    scores: dict[str, dict[str, int]]
    route: Route | None
    routed_by: str | None
    split: dict[Route, int]
    votes: list[Ballot]
    history: list[Round]
    changes: list[ChangeRow]
    accepted_by: str | None
    item: str | None
    """The checkpoint that waits in the inbox."""
    version: int
    ended_by: Ending | None
    account: list[str]
    for_author: list[str]
    readability_before: Readability | None
    readability_after: Readability | None


@dataclass(frozen=True)
class RefineView(View):
    plan: RefinePlan
    turns: list[Turn]
    course: Course
    done: bool

    @property
    def text(self) -> str:
        return text.printable(self.course.text).rstrip()

    @property
    def last(self) -> Round:
        return self.course.rounds[-1] if self.course.rounds else Round(0)

    @property
    def item(self) -> str | None:
        """A new id at each checkpoint, so that a choice cannot land on a text that its maker has not seen."""
        at = "questions" if self.course.checkpoint == "questions" else self.last.number
        return self.run.item(f"checkpoint {at}") if self.course.checkpoint else None

    @property
    def choosing(self) -> str:
        """The item in which another version can be chosen."""
        return self.item or self.run.item("versions")

    @property
    def judged(self) -> Round:
        """What the seats said at the close, and of which nothing is about a version that the user chose instead."""
        if self.course.is_users_pick:
            return Round(self.last.number)
        reviewed = (self.course.reviewed or [self.last])[-1]
        return replace(self.last, critiques=reviewed.critiques, drift=reviewed.drift)

    @cached_property
    def readability(self) -> tuple[Readability | None, Readability | None]:
        return prose.readability(self.plan.original) if self.plan.file else None, prose.readability(self.text)

    @property
    def words(self) -> tuple[int, int]:
        return prose.count(self.plan.original), prose.count(self.text)

    @property
    def growth(self) -> float:
        before, after = self.words
        return round(after / before - 1, 4)

    @property
    def diff(self) -> str:
        return prose.unified(text.printable(self.plan.original), self.text, (self.plan.file or "idea", TEXT))

    @property
    def marked(self) -> Marked:
        return list(prose.changes(self.plan.original, self.text))

    @cached_property
    def changes(self) -> list[tuple[ChangeRow, Marked]]:
        return [self._change(at, version) for at, version in enumerate(self.course.versions) if at]

    def sentence(self, part: str) -> str:
        return templating.sentence("templates/refine.txt", part=part, view=self, routes=ROUTES)

    def result(self) -> RefineResult:
        course, last = self.course, self.judged
        return RefineResult(
            **self.envelope(self.done),
            mode=course.stop if self.done else None,
            stop_rule=course.stop if self.done or self.item else None,
            rounds=[step_name("fuse" if each.rankings else "polish", each.number) for each in course.rounds],
            text=self.text,
            diff=self.diff,
            words_before=self.words[0],
            words_after=self.words[1],
            growth=self.growth,
            mean=last.mean,
            scores=last.scores,
            route=course.route,
            routed_by=course.routed_by,
            split=course.split,
            votes=course.votes,
            history=course.rounds,
            changes=[row for row, _ in self.changes],
            accepted_by=("flag" if self.plan.accept and self.last.choice != "use" else "user") if self.done else None,
            item=self.item,
            version=course.current,
            ended_by=self.last.ended_by,
            account=list(last.changes),
            for_author=list(course.questions if course.checkpoint == "questions" else last.questions),
            readability_before=self.readability[0],
            readability_after=self.readability[1],
        )

    def files(self) -> dict[str, str]:
        return {
            TEXT: f"{self.text}\n",
            DIFF: self.diff,
            MARKDOWN: templating.render("templates/refine.md", view=self),
            "verdict.json": to_json(self.result()),
            REPORT: templating.render("templates/html/refine.html", view=self),
        }

    def unfinished_page(self) -> str:
        """Whoever is to accept the text needs the whole report."""
        if self.course.checkpoint == "close":
            return templating.render("templates/html/refine.html", view=self)
        return super().unfinished_page()

    def said(self) -> Iterator[tuple[str, str, str]]:
        ids = {info.name: info.id for info in self.run.start.seats}
        for turn in self.turns:
            if isinstance(turn.answer, Writing | Fusion | Addition):
                yield f"the text of {step_name(turn.step, turn.round)}", ids[turn.seat], turn.answer.text

    def pointers(self) -> tuple[Pointer, ...]:
        return ()

    def _change(self, at: int, version: Version) -> tuple[ChangeRow, Marked]:
        marked = list(prose.changes(self.course.versions[version.base].text, version.text))
        words = Counter[str]()
        for change, passage in marked:
            words[change] += prose.count(passage)
        row = ChangeRow(
            version.step, version.seat or "", words["added"], words["removed"], version.notes, version.used, at
        )
        return row, marked
