"""Before Round 0: freeze the brief and its files, and show the prompts that would be sent."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from tribunal import limits
from tribunal.checks import owner
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.tree import Tree
from tribunal.ledger.ledger import Ledger, LedgerPlan
from tribunal.ledger.packet import Packet
from tribunal.ledger.prompts import Prompts
from tribunal.ledger.state import terms
from tribunal.records.result import DryRun
from tribunal.runs.request import Request, preview, require_room
from tribunal.runs.run import seat_ids
from tribunal.seats.seat import BYTES_PER_TOKEN, Seat


@dataclass(frozen=True)
class Frozen:
    request: Request
    plan: LedgerPlan
    snapshot: Snapshot


def freeze_request(request: Request, gate: bool = False) -> Frozen:
    brief = request.brief
    if gate and brief.kind != "approval":
        raise BadInput(f"--gate is for approvals, and the kind here is {brief.kind}. Add --approve, or a Kind section.")
    snapshot = request.snapshot or freeze.freeze(request.root, brief.artifacts, brief.context, request.path)
    return Frozen(request, LedgerPlan(brief, terms(brief, snapshot), gate), snapshot)


def with_checks(frozen: Frozen, say: Callable[[str], None]) -> Frozen:
    """After the files are frozen, so that what a check leaves behind is not reviewed."""
    snapshot, failed = owner.run_all(frozen.plan.brief.checks, frozen.request.root, frozen.snapshot, say)
    return Frozen(
        frozen.request, replace(frozen.plan, terms=replace(frozen.plan.terms, failed_checks=failed)), snapshot
    )


def dry_run(frozen: Frozen, seats: list[Seat]) -> DryRun:
    """Round 0 as it would be sent. Refuses artifacts that a seat without file tools cannot be given whole."""
    plan, snapshot = frozen.plan, frozen.snapshot
    prompts, first = Prompts(plan, Tree(snapshot, frozen.request.root), {}), []
    size = sum(file.size for file in snapshot.artifacts.values())
    for id, seat in zip(seat_ids(len(seats)), seats, strict=True):
        room = (seat.context_tokens or 0) * BYTES_PER_TOKEN
        # Files that are far too large are not read, only to be refused.
        hopeless = room and not seat.has_files and size > max(room * 20, limits.OUTPUT_BYTES)
        prompt = (
            " " * room if hopeless else seat.wrap_prompt(prompts.render("r0", seat, Ledger(plan.terms), Packet(id)))
        )
        require_room(seat, prompt, "the brief and artifacts", "name fewer artifacts")
        first.append((seat, prompt))
    least, most = 3 if plan.challenge or plan.sides else 2, 5 if plan.brief.kind == "open" else 4
    shown = preview("panel", first, snapshot.artifacts, least * len(seats), most * len(seats))
    return replace(shown, context=list(snapshot.context), checks=[check.command for check in plan.brief.checks])
