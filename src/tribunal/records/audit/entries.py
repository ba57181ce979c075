"""What the three roles said, as it is journalled."""

from typing import Literal

from tribunal.records import closed
from tribunal.records.audit.plan import Tag
from tribunal.records.citation import Citation
from tribunal.records.value import Value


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
