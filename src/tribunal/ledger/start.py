"""Before Round 0: freeze the brief and its files, and show the prompts that would be sent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tribunal import limits
from tribunal.checks import owner
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.tree import Tree
from tribunal.ledger import parts
from tribunal.ledger.ledger import Ledger, LedgerPlan, Part
from tribunal.ledger.packet import Packet
from tribunal.ledger.prompts import Prompts
from tribunal.ledger.state import terms
from tribunal.records.result import DryRun, PlannedSeat
from tribunal.runs.request import Request, preview, require_room
from tribunal.runs.run import seat_ids
from tribunal.seats.seat import BYTES_PER_TOKEN, Seat

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox


@dataclass(frozen=True)
class Frozen:
    request: Request
    plan: LedgerPlan
    snapshot: Snapshot


def freeze_request(request: Request, gate: bool = False) -> Frozen:
    brief = request.brief
    if gate and brief.kind != "approval":
        raise BadInput(f"--gate is for approvals, and the kind here is {brief.kind}. Add --approve, or a Kind section.")
    root, snapshot = request.root, request.snapshot
    if snapshot is None:
        snapshot = freeze.freeze(root, brief.artifacts, brief.context, request.path, request.places)
    elif request.also_read:
        snapshot = freeze.with_context(snapshot, freeze.freeze(root, [], request.also_read, places=request.places))
    return Frozen(request, LedgerPlan(brief, terms(brief, snapshot), gate, also_read=request.also_read), snapshot)


def with_checks(frozen: Frozen, say: Callable[[str], None], sandbox: "Sandbox | None" = None) -> Frozen:
    """After the files are frozen, so that what a check leaves behind is not reviewed."""
    snapshot, failed = owner.run_all(frozen.plan.brief.checks, frozen.request.root, frozen.snapshot, say, sandbox)
    return Frozen(
        frozen.request, replace(frozen.plan, terms=replace(frozen.plan.terms, failed_checks=failed)), snapshot
    )


def dry_run(frozen: Frozen, seats: list[Seat]) -> DryRun:
    """Round 0 as it would be sent. Refuses artifacts that a seat without file tools cannot be given whole."""
    plan, snapshot = frozen.plan, frozen.snapshot
    first = list(first_prompts(frozen, seats))
    for seat, prompt, part in first:
        if part or (plan.terms.diff and plan.remembers):
            what = f"the changes to {', '.join((part.files if part else snapshot.shown)[:3])}"
            require_room(seat, prompt, what, "leave that out with --exclude")
        elif plan.terms.diff:
            cure = 'name some paths, use --exclude, run "tribunal review", which splits a large change'
            require_room(seat, prompt, "the brief and the diff", cure)
        require_room(seat, prompt, "the brief and artifacts", "name fewer artifacts")
    least, most = 3 if plan.challenge or plan.sides else 2, 5 if plan.brief.kind == "open" else 4
    shown = preview("panel", [], snapshot.artifacts, least * len(first), most * len(first))
    ids = cycle(seat_ids(len(seats)))
    return replace(
        shown,
        seats=[PlannedSeat(next(ids), seat.name, seat.family, prompt) for seat, prompt, _ in first],
        context=list(snapshot.context),
        checks=[check.command for check in plan.brief.checks],
    )


def first_prompts(frozen: Frozen, seats: list[Seat]) -> Iterator[tuple[Seat, str, Part | None]]:
    whole, tree = frozen.plan, Tree(frozen.snapshot, frozen.request.root)
    size = sum(file.size for file in frozen.snapshot.artifacts.values())
    for number, part in enumerate(whole.parts or (None,), 1):
        plan = parts.plan_of(whole, number) if part else whole
        prompts = Prompts(plan, tree, {})
        for id, seat in zip(seat_ids(len(seats)), seats, strict=True):
            room = (seat.context_tokens or 0) * BYTES_PER_TOKEN
            # Files that are far too large are not read, only to be refused.
            if room and not part and not seat.has_files and size > max(room * 20, limits.OUTPUT_BYTES):
                yield seat, " " * room, part
            else:
                yield seat, seat.wrap_prompt(prompts.render("r0", seat, Ledger(plan.terms), Packet(id))), part
