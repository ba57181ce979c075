"""The freeze: from what the user asked for to a brief and files that no longer change."""

import dataclasses
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from tribunal import disk, limits, templating, text
from tribunal.checks import owner
from tribunal.errors import BadInput
from tribunal.evidence import change, freeze
from tribunal.evidence.snapshot import BEFORE, DIFF, Snapshot
from tribunal.evidence.tree import Tree
from tribunal.hearing.plan import Plan, terms
from tribunal.hearing.prompts import Prompts
from tribunal.records.brief import Brief, Option
from tribunal.records.ledger import Ledger
from tribunal.records.packet import Packet
from tribunal.records.result import DryRun, PlannedSeat
from tribunal.runs.run import seat_ids
from tribunal.seats.seat import BYTES_PER_TOKEN, Seat


@dataclass(frozen=True)
class Matter:
    """A brief that has been read, and where its paths start from."""

    brief: Brief
    source: str
    root: Path
    path: Path | None = None
    snapshot: Snapshot | None = None
    """A diff is frozen as it is read."""


@dataclass(frozen=True)
class Frozen:
    matter: Matter
    plan: Plan
    snapshot: Snapshot


def from_file(path: Path, project: Path | None) -> Matter:
    from tribunal.records.brief_reader import read_brief  # Its parser is slow to load, and a question needs none.

    source = disk.read_text(path, "brief")
    try:
        brief = read_brief(source)
    except BadInput as error:
        raise BadInput(f"brief {path}: {error}") from None
    root = project.resolve() if project else freeze.project_root(path, [*brief.artifacts, *brief.context])
    return Matter(brief, source, root, path)


def from_question(
    question: str, paths: Sequence[Path], approve: bool, options: Sequence[str], project: Path | None
) -> Matter:
    question = text.printable(os.fsencode(question).decode(errors="replace")).strip()
    if not question:
        raise BadInput("the question is empty.")
    if len(question.encode()) > limits.TEXT_BYTES:
        raise BadInput("the question is over the limit of 2 MiB.")
    if approve and options:
        raise BadInput("give --approve or --option, not both.")
    if len(options) == 1 or len(options) > 26 or not all(option.strip() for option in options):
        raise BadInput("a choice needs from 2 to 26 of --option, and none empty.")
    root = project.resolve() if project else freeze.project_root(None, [])
    base = root if project and not all(path.exists() for path in paths) else Path.cwd()
    brief = Brief(
        text="",
        title=text.line(question.split("\n")[0])[:200],
        questions=(question,),
        kind="approval" if approve else "choice" if options else "open",
        artifacts=tuple(os.path.relpath(full.parent.resolve() / full.name, root) for full in map(base.joinpath, paths)),
        options=tuple(Option(label, text.line(option)) for label, option in zip(seat_ids(26), options, strict=False)),
    )
    return written(brief, root)


def from_diff(ref: str, staged: bool, question: str | None, project: Path | None) -> Matter:
    root, snapshot, deltas = change.freeze_change(project or Path.cwd(), ref, staged)
    asked = templating.render(
        "core/templates/panel/diff-question.md", question=question, change=snapshot.change, deltas=deltas, before=BEFORE
    )
    title = f"Review of {'the staged change' if staged else ref or 'the uncommitted change'}"
    brief = Brief(
        "", title, (text.printable(asked.strip()),), "approval", (DIFF,), (".",), max_claims=15, max_words=2000
    )
    return dataclasses.replace(written(brief, root), snapshot=snapshot)


def written(brief: Brief, root: Path) -> Matter:
    """With a brief written for the user, in which no line of the question can pass for a heading."""
    quoted = re.sub(r"(?m)^(?= {0,3}(?:#|```|~~~|\*\*|[=-]+ *$|(?i:kind):))", r"\\", brief.questions[0])
    source = templating.render("templates/brief.md", brief=brief, question=quoted.replace("<!--", "<\\!--"))
    return Matter(replace(brief, text=source.strip()), source, root)


def seal(matter: Matter, gate: bool = False) -> Frozen:
    brief = matter.brief
    if gate and brief.kind != "approval":
        raise BadInput(f"--gate is for approvals, and the kind here is {brief.kind}. Add --approve, or a Kind section.")
    snapshot = matter.snapshot or freeze.freeze(matter.root, brief.artifacts, brief.context, matter.path)
    return Frozen(matter, Plan(brief, terms(brief, snapshot), gate), snapshot)


def with_checks(frozen: Frozen, say: Callable[[str], None]) -> Frozen:
    """After the files are frozen, so that what a check leaves behind is not reviewed."""
    snapshot, failed = owner.run_all(frozen.plan.brief.checks, frozen.matter.root, frozen.snapshot, say)
    return Frozen(frozen.matter, replace(frozen.plan, terms=replace(frozen.plan.terms, failed_checks=failed)), snapshot)


def rehearse(frozen: Frozen, seats: list[Seat]) -> DryRun:
    """Round 0 as it would be sent. Refuses artifacts that a seat without file tools cannot be given whole."""
    plan, snapshot = frozen.plan, frozen.snapshot
    prompts = Prompts(plan, Tree(snapshot), {})
    size = sum(file.size for file in snapshot.artifacts.values())
    planned = []
    for id, seat in zip(seat_ids(len(seats)), seats, strict=True):
        room = seat.context_tokens
        hopeless = room and not seat.has_files and size > max(room * BYTES_PER_TOKEN * 20, limits.OUTPUT_BYTES)
        prompt = "" if hopeless else seat.dress(prompts.render("r0", seat, Ledger(plan.terms), Packet(id)))
        if hopeless or not seat.fits(prompt):
            raise BadInput(
                f"the brief and artifacts do not fit seat {seat.name}, whose context is {room:,} tokens. "
                "Nothing is cut: name fewer artifacts, or raise the seat's context in the config."
            )
        planned.append(PlannedSeat(id, seat.name, seat.family, prompt))
    return DryRun(
        protocol="panel",
        seats=planned,
        artifacts=list(snapshot.artifacts),
        context=list(snapshot.context),
        checks=[check.command for check in plan.brief.checks],
        min_calls=(3 if plan.challenge or plan.sides else 2) * len(seats),
        max_calls=(5 if plan.brief.kind == "open" else 4) * len(seats),
    )
