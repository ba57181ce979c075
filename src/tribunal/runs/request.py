"""What the user asked for, as a brief: read from a file, or written from a question or a diff."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from tribunal import disk, limits, templating, text
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.brief import Brief, Option
from tribunal.records.result import DryRun, PlannedSeat
from tribunal.runs.run import seat_ids
from tribunal.seats.seat import Seat


@dataclass(frozen=True)
class Request:
    """A brief that has been read, and where its paths start from."""

    brief: Brief
    source: str
    root: Path
    path: Path | None = None
    snapshot: Snapshot | None = None
    """A diff is frozen as it is read."""


def from_file(path: Path, project: Path | None) -> Request:
    from tribunal.records.brief_reader import read_brief  # Its parser is slow to load, and a question needs none.

    source = disk.read_text(path, "brief")
    try:
        brief = read_brief(source)
    except BadInput as error:
        raise BadInput(f"brief {path}: {error}") from None
    root = project.resolve() if project else freeze.project_root(path, [*brief.artifacts, *brief.context])
    return Request(brief, source, root, path)


def from_question(
    question: str, paths: Sequence[Path], approve: bool, options: Sequence[str], project: Path | None, words: int = 800
) -> Request:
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
        max_words=words,
        options=tuple(Option(label, text.line(option)) for label, option in zip(seat_ids(26), options, strict=False)),
    )
    return written(brief, root)


def written(brief: Brief, root: Path) -> Request:
    """With a brief written for the user, in which no line of the question can pass for a heading."""
    quoted = re.sub(r"(?m)^(?= {0,3}(?:#|```|~~~|\*\*|[=-]+ *$|(?i:kind):))", r"\\", brief.questions[0])
    source = templating.render("templates/brief.md", brief=brief, question=quoted.replace("<!--", "<\\!--"))
    return Request(replace(brief, text=source.strip()), source, root)


def require_room(seat: Seat, prompt: str, what: str, remedy: str) -> None:
    if not seat.fits(prompt):
        raise BadInput(
            f"{what} do not fit seat {seat.name}, whose context is {seat.context_tokens:,} tokens. "
            f"Nothing is cut: {remedy}, or raise the seat's context in the config."
        )


def preview(
    protocol: str, prompts: Iterable[tuple[Seat, str]], artifacts: Iterable[str], least: int, most: int
) -> DryRun:
    """What `--dry-run` prints: each seat's first prompt, the files, and how many calls the run may make."""
    seats = [PlannedSeat(id, s.name, s.family, prompt) for id, (s, prompt) in zip(seat_ids(26), prompts, strict=False)]
    return DryRun(protocol=protocol, seats=seats, artifacts=[*artifacts], context=[], min_calls=least, max_calls=most)
