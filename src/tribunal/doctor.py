"""Try each seat in the way that a run would, and say what to do about each that fails."""

import asyncio
import secrets
import tempfile
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tribunal import loop, templating, text
from tribunal.checks import imports, sandbox
from tribunal.errors import BadInput
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.result import FORMAT
from tribunal.seats import adapter_file, environment, failures, select
from tribunal.seats.adapter import AdapterSeat
from tribunal.seats.config import Config
from tribunal.seats.seat import Reply, Seat, SeatRequest


class Health(msgspec.Struct):
    """None is for what was not tried, or does not apply."""

    name: str
    family: str | None = None
    installed: bool | None = None
    version: str | None = None
    logged_in: bool | None = None
    answers: bool | None = None
    reads: bool | None = None
    cause: str | None = None
    problem: str | None = None
    note: str | None = None
    model: str | None = None
    effort: str | None = None


class Diagnosis(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    ok: bool
    seats: list[Health]
    others: list[Health]
    """CLIs that there is an adapter for, and that a run would not use."""
    sandbox: bool
    problems: list[str]
    project: imports.Imports | None = None
    """Whether the project in the current folder imports in the sandbox. It has no bearing on `ok`."""


def diagnose(config: Config, names: list[str], seconds: float) -> Diagnosis:
    select.refuse_recursion()
    chosen = names or list(config.seats) or [seat.name for seat in select.installed(config)]
    seats = [select.build(name, config) for name in chosen]
    for seat in seats:
        seat.config = replace(seat.config, timeout=min(seat.config.timeout, seconds))

    async def everything() -> tuple[list[Health], tuple[str | None, imports.Imports | None]]:
        confined = asyncio.create_task(asyncio.to_thread(_try_sandbox, config))
        queues = {seat.queue or seat.name: asyncio.Lock() for seat in seats}
        return await asyncio.gather(
            *(_examine(seat, queues[seat.queue or seat.name]) for seat in seats)
        ), await confined

    found, (fault, project) = loop.run(everything())
    problems = [health.problem for health in found if health.problem]
    families = {health.family for health in found if not health.problem}
    if len(families) < 2 - config.one_family and not names:
        there = "is one. To use it twice, add --one-family to a command" if families else "are none"
        problems.append(f"a panel needs two working seats of different families, and there {there}. {select.SET_UP}.")
    ok = not problems and not (fault and config.checks == "sandbox")
    others = [] if names else _others({seat.kind for seat in seats})
    problems += filter(None, [fault])
    return Diagnosis(ok=ok, seats=found, others=others, sandbox=not fault, problems=problems, project=project)


async def _examine(seat: Seat, queue: asyncio.Lock) -> Health:
    health = Health(seat.name, seat.family, model=seat.model, effort=seat.effort)
    if seat.kind == "manual":
        health.note = "a person answers for it"
        return health
    try:
        health.installed = False
        seat.check()
        health.installed = True
        if isinstance(seat, AdapterSeat):
            health.version, health.logged_in = await asyncio.gather(seat.version(), asyncio.to_thread(seat.logged_in))
        if not seat.is_at_hand():
            health.note = "its first run will download it"
            return health
        await asyncio.to_thread(seat.prepare, lambda _: None)
    except BadInput as error:
        health.cause, health.problem = "error" if health.installed else "not installed", str(error)
        return health
    # A CLI may be logged out and still have a key, so only a call can tell.
    async with queue:
        await _try_calls(seat, health)
    return health


async def _try_calls(seat: Seat, health: Health) -> None:
    one, other, word = secrets.randbelow(40) + 111, secrets.randbelow(40) + 111, secrets.token_hex(4)
    reply = await _call(seat, templating.render("core/templates/doctor.md", one=one, other=other), None)
    health.answers = not reply.cause and str(one + other).encode() in reply.text
    if reply.cause == "not logged in" or (health.answers and health.logged_in is not None):
        health.logged_in = health.answers
    if health.answers and seat.has_files:
        reply = await _call(seat, templating.render("core/templates/doctor.md", one=None), word)
        health.reads = not reply.cause and word.encode() in reply.text
        if reply.cause == "no tools":
            health.note = "it takes no tools, so its prompt will hold the files"
            return

    said = text.line(environment.scrub(reply.detail or reply.text[:200].decode(errors="replace"), seat.secrets))
    if reply.cause:
        health.cause, health.problem = (
            reply.cause,
            f"{failures.describe(seat.name, reply.cause, said)} {seat.cure(reply.cause)}.",
        )
    elif not health.answers:
        health.cause = "out of shape"
        health.problem = (
            f'seat {seat.name} said "{said}" to a simple sum. It must answer the prompt on its stdin, and exit.'
        )
    elif health.reads is False:
        health.cause = "out of shape"
        health.problem = f"seat {seat.name} cannot read a file in its folder. {_to_read(seat)}."


def _to_read(seat: Seat) -> str:
    last_resort = "files: false, and it is shown the artifacts"
    if not (isinstance(seat, AdapterSeat) and seat.adapter.cannot_read):
        return f"Set {last_resort}"
    cure = sandbox.apparmor_cure() or "Install it without a version manager"
    return f"{seat.adapter.cannot_read}. {cure}. Failing that, set {last_resort}"


async def _call(seat: Seat, prompt: str, word: str | None) -> Reply:
    copy = Copy(Snapshot())
    try:
        if word:
            (copy.project / "word.txt").write_text(f"{word}\n")
        return await seat.call(SeatRequest("doctor", seat.wrap_prompt(prompt), None, copy, Path(tempfile.gettempdir())))
    finally:
        copy.remove()


def _try_sandbox(config: Config) -> tuple[str | None, imports.Imports | None]:
    try:
        working = sandbox.working(config)
    except BadInput as error:
        return str(error), None
    return None, imports.examine(working, Path.cwd())


def _others(seated: set[str]) -> list[Health]:
    found = []
    for name in (name for name in adapter_file.known() if name not in seated):
        spec = adapter_file.load(name)
        if spec.program:
            there = environment.which(spec.program) is not None
            how = f"to use it, add {{adapter: {name}{', model: MODEL' * (not spec.family)}}} to your config"
            found.append(Health(spec.seat, spec.family, there, note=how if there else spec.caveat or spec.install))
    return found
