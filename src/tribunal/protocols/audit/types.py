"""What an audit journals: its plan, and what each role said."""

import re
from typing import Literal, get_args

from tribunal.records.citation import Citation
from tribunal.records.value import Value
from tribunal.replies import closed

Tag = Literal["HALLUCINATION", "FLUFF", "GAP", "UNVERIFIED"]
CEILING, HIGHEST_CEILING = 3, 10
TIME_LIMIT = 1800.0
TAGS: tuple[Tag, ...] = get_args(Tag)


class Meaning(Value, frozen=True):
    meaning: str
    remedy: str


class Law(Value, frozen=True):
    number: int
    weight: Literal["hard block", "hard", "standard", "guard", "default"]
    rule: str
    tag: Tag | None = None
    curable: bool = False
    blocks_on_return: bool = False


class EscapeClass(Value, frozen=True, forbid_unknown_fields=True):
    id: str
    pattern: str
    by: Literal["auditor", "code"] = "auditor"
    members: tuple[int, int] | None = None
    resolve_first: str | None = None

    def covers(self, name: str) -> bool:
        number = re.match(r"(?i)EC\W?(\d{1,3})\b", name)
        if self.members and number:
            return self.members[0] <= int(number[1]) <= self.members[1]
        return re.match(rf"(?i){re.escape(self.id)}(?![\w-])", name) is not None


class Charge(Value, frozen=True):
    """The wording of a finding that code makes."""

    tag: Tag
    law: int
    why: str
    escape: str = ""


class Canon(Value, frozen=True):
    """Journalled with the run, so that a later edit to a law or a class changes no old verdict."""

    tags: dict[Tag, Meaning]
    laws: tuple[Law, ...]
    by_code: dict[str, Charge]
    classes: tuple[EscapeClass, ...] = ()

    def law(self, number: int) -> Law | None:
        return next((law for law in self.laws if law.number == number), None)

    def escape(self, id: str) -> EscapeClass:
        return next(each for each in self.classes if each.id == id)


class Origin(Value, frozen=True):
    name: str = ""
    """Empty if the audit has no origin."""
    digest: str = ""


class Roles(Value, frozen=True):
    solver: str
    auditor: str
    reconstructor: str


class AuditPlan(Value, frozen=True):
    query: str
    date: str
    roles: Roles
    canon: Canon
    ceiling: int
    time_limit: float
    given: str | None = None
    """The text of `--answer`."""
    origin: Origin = Origin()
    dates: dict[str, str] = {}


class Draft(Value, frozen=True):
    text: str
    doubts: tuple[str, ...] = ()
    citation: Citation = Citation()


class Finding(Value, frozen=True):
    tag: Tag
    law: int
    span: str
    why: str
    escape: str = ""
    repeats: str = ""
    where: Literal["answer", "query"] = "answer"
    id: str = ""
    by: Literal["auditor", "code", "carried"] = "auditor"
    """`carried`: the Auditor flagged it before, and code finds that it is still there."""
    frozen: bool = False


class SetAside(Value, frozen=True):
    """What the Auditor offered as a finding, and why it is none."""

    finding: Finding
    reason: str


class Claim(Value, frozen=True):
    span: str
    source: str = ""
    citation: Citation = Citation()

    @property
    def confirmed(self) -> bool:
        return bool(self.citation.quoted) and not self.citation.struck


class Audit(Value, frozen=True):
    findings: tuple[Finding, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    claims: tuple[Claim, ...] = ()
    trace: str = ""
    """The Auditor's quotation of the origin."""
    traced: bool = False
    origin_replaced: bool = False
    seconds: float = 0
    """What the run's calls had taken when this audit ended. The time limit reads this, and never a clock."""
    doubts: tuple[str, ...] = ()
    """What the Auditor wrote in tries that could not be used, and that may be a finding."""
    withdrawal: str = ""
    """Why those do not stand."""

    @property
    def leaves_doubt(self) -> bool:
        return bool(self.doubts) and not closed.is_a_reason(self.withdrawal)


class LogEntry(Value, frozen=True):
    finding: str
    tag: str
    change: str
    why: str
    source: str = ""
    citation: Citation = Citation()


class Reconstruction(Value, frozen=True):
    text: str = ""
    log: tuple[LogEntry, ...] = ()
