"""The one arm of an audit study."""

from collections.abc import Sequence
from datetime import date

from tribunal.evidence import dates
from tribunal.evidence.tree import Tree
from tribunal.protocols import proceed
from tribunal.protocols.audit.laws import load_canon
from tribunal.protocols.audit.state import AuditState
from tribunal.protocols.audit.types import TIME_LIMIT, AuditPlan, Roles
from tribunal.seats.seat import Seat
from tribunal.study.plan import StudyPlan
from tribunal.study.runner import Runner
from tribunal.study.sealing import Sealed
from tribunal.study.trial import Outcome, Usage


def terms(plan: StudyPlan, sealed: Sealed, roles: Roles) -> AuditPlan:
    snapshot = sealed.frozen.snapshot
    return AuditPlan(
        query=sealed.frozen.plan.brief.questions[0],
        date=date.today().isoformat(),
        roles=roles,
        canon=load_canon([]),
        ceiling=plan.max_iterations,
        time_limit=TIME_LIMIT,
        given=sealed.item.answer,
        dates=dates.of(snapshot.artifacts, Tree(snapshot)),
    )


async def outcomes(plan: StudyPlan, runner: Runner, seats: Sequence[Seat], roles: Roles) -> dict[str, Outcome]:
    run = await runner.hold("audit", seats, proceed, protocol="audit", plan=terms(plan, runner.sealed, roles))
    result, usage = AuditState(run).view().result(), Usage.of(run.calls)
    if not result.verdict:
        return {"audit": Outcome("error", usage)}
    tags = tuple(sorted({finding.tag for finding in result.audit_findings}))
    return {"audit": Outcome(result.verdict, usage, tags=tags, text=result.answer or "")}
