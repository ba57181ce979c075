"""`tribunal.audit`: check the input, assign the roles, and start the run."""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Unpack, cast

from msgspec.structs import replace

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence import dates, freeze, given
from tribunal.evidence.snapshot import Snapshot
from tribunal.evidence.tree import Tree
from tribunal.protocols.audit.laws import load_canon
from tribunal.protocols.audit.prompts import Prompts
from tribunal.protocols.audit.report import AuditResult
from tribunal.protocols.audit.types import CEILING, HIGHEST_CEILING, TIME_LIMIT, AuditPlan, Origin, Roles
from tribunal.protocols.start import Launch, Options, Place, path, with_options
from tribunal.records.result import DryRun
from tribunal.runs.request import Request, from_question, preview, require_room
from tribunal.runs.run import seat_ids
from tribunal.seats import select
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat


@with_options
def audit(
    query: str,
    sources: Sequence[Place] = (),
    *,
    answer: Place | None = None,
    origin: Place | None = None,
    classes: Sequence[Place] = (),
    max_iterations: int = CEILING,
    time_limit: float = TIME_LIMIT,
    **options: Unpack[Options],
) -> AuditResult | DryRun:
    """Answer a query under audit, or audit the text in the file `answer`.

    Raises BadInput before any call. After that it returns, and `state` says whether the run is done.
    """
    if not 1 <= max_iterations <= HIGHEST_CEILING:
        raise BadInput(f"--max-iterations is {max_iterations}. It must be from 1 to {HIGHEST_CEILING}.")
    if not 0 < time_limit < float("inf"):
        raise BadInput(f"--time-limit is {time_limit:g}. It must be a number of seconds above 0.")
    named = [*map(Path, sources), *([Path(origin)] if origin else [])]
    launch = Launch(options)
    request = from_question(query, named, False, (), launch.project)
    seats, roles = assign_roles(launch.settings, launch.seat_names)
    snapshot = freeze_sources(request, path(answer))
    plan = AuditPlan(
        query=request.brief.questions[0],
        date=date.today().isoformat(),
        roles=roles,
        canon=load_canon(list(map(Path, classes))),
        ceiling=max_iterations,
        time_limit=time_limit,
        given=given.read(Path(answer), "answer", "audit") if answer else None,
        origin=_origin(request, snapshot) if origin else Origin(),
        dates=dates.of(snapshot.artifacts, Tree(snapshot, request.root)),
    )
    return cast(AuditResult | DryRun, launch.start(_dry_run(plan, snapshot, seats), request, plan, snapshot, seats))


def assign_roles(config: Config, names: Sequence[str]) -> tuple[list[Seat], Roles]:
    """Unlike a panel, an audit can be held with one family, or one seat."""
    select.refuse_recursion()
    if len(names) > 3 or (len(set(names)) < len(names) and not config.one_family):
        raise BadInput("name up to three seats, each once: the Solver, the Auditor and the Reconstructor.")
    listed = select.build_all(names or list(config.seats), config)
    found: list[Seat] = listed or list(select.installed(config))
    if not found:
        raise BadInput(f"an audit needs a seat, and none is installed or in your config. {select.SET_UP}.")
    solver, *others = found
    auditor = next((seat for seat in others if seat.family != solver.family), others[0] if others else solver)
    reconstructor = next((seat for seat in listed if seat not in (solver, auditor)), solver)
    seats = list(dict.fromkeys([solver, auditor, reconstructor]))
    for seat in seats:
        seat.check()
    ids = dict(zip(seats, seat_ids(len(seats)), strict=True))
    return seats, Roles(ids[solver], ids[auditor], ids[reconstructor])


def freeze_sources(request: Request, answer: Path | None) -> Snapshot:
    snapshot = freeze.freeze(request.root, request.brief.artifacts, [], places=request.places)
    tree = Tree(snapshot)
    if unread := next(
        (name for name in request.brief.artifacts if name in tree.files and not tree.content(name)), None
    ):
        raise BadInput(f"source {unread} holds no text.")
    # A folder of sources may hold the answer, which must not confirm itself.
    tops = {".": request.root, **request.places}.items()
    real = answer.resolve() if answer else None
    own = {os.path.normpath(name / real.relative_to(top)) for name, top in tops if real and real.is_relative_to(top)}
    kept = {name: file for name, file in snapshot.artifacts.items() if name not in own and tree.content(name)}
    return replace(snapshot, artifacts=kept, outside=tuple(name for name in snapshot.outside if name in kept))


def _origin(request: Request, snapshot: Snapshot) -> Origin:
    """It is the last of the matter's paths."""
    path = request.brief.artifacts[-1]
    if not (file := request.places.get(path, request.root / path)).is_file() or path not in snapshot.artifacts:
        raise BadInput(f"--origin {path} must be one file, and not the answer.")
    return Origin(path, disk.digest(file.read_bytes()))


def _dry_run(plan: AuditPlan, snapshot: Snapshot, seats: list[Seat]) -> DryRun:
    """Each seat's first prompt, as far as it is known. Refuses what a seat cannot be given whole."""
    prompts, roles, first = Prompts(plan, Tree(snapshot)), plan.roles, []
    for id, seat in zip(seat_ids(len(seats)), seats, strict=True):
        audits = id == roles.auditor and (plan.given is not None or id != roles.solver)
        step = "audit" if audits else "solve" if id == roles.solver else "reconstruct"
        prompt = seat.wrap_prompt(prompts.render(step, seat, draft=plan.given or ""))
        require_room(seat, prompt, "the query, answer and sources", "name fewer sources")
        first.append((seat, prompt))
    saved = plan.given is not None
    return preview("audit", first, snapshot.artifacts, 2 - saved, 2 * plan.ceiling + 1 - saved)
