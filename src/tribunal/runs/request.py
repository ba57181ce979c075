"""What the user asked for, as a brief: read from a file, or written from a question or a diff."""

import dataclasses
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from tribunal import disk, limits, templating, text
from tribunal.errors import BadInput
from tribunal.evidence import freeze, named
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.brief import Brief, Option
from tribunal.records.result import DryRun, PlannedSeat
from tribunal.runs.run import seat_ids
from tribunal.seats.seat import Seat

NO_FILES = 'No files were sent to the models. To send this project, put "." after the question, or name some files.'


@dataclass(frozen=True)
class Request:
    """A brief that has been read, and where its paths start from."""

    brief: Brief
    source: str
    root: Path
    path: Path | None = None
    snapshot: Snapshot | None = None
    """A diff is frozen as it is read."""
    places: named.Places = field(default_factory=dict)
    also_read: tuple[str, ...] = ()
    """The context that the user added, which the brief's text does not name."""
    taken: Sequence[str] = ()
    """The names of what was piped into the run's earlier turns."""

    def with_context(self, paths: Sequence[str | os.PathLike[str]], project: Path | None) -> "Request":
        given = list(map(Path, paths))
        if "" in paths:
            raise BadInput('--context is empty. Is a variable unset? For the whole project, give ".".')
        names, places = named.locate(given, self.root, _base(given, self.root, project), [*self.places, *self.taken])
        brief = replace(self.brief, context=(*self.brief.context, *names))
        return dataclasses.replace(self, brief=brief, places={**self.places, **places}, also_read=tuple(names))


def from_file(path: Path, project: Path | None) -> Request:
    from tribunal.records.brief_reader import read_brief  # Its parser is slow to load, and a question needs none.

    if path == named.STDIN:
        raise BadInput('"-" is what is piped in, and needs a question: tribunal panel -q QUESTION -')
    source = disk.read_text(path, "brief")
    top = project.resolve() if project else freeze.project_root(path, [])

    def exists(name: str) -> bool:
        return os.path.exists(top / name) and (top / name).resolve().is_relative_to(top)

    try:
        brief = read_brief(source, path.stem, exists)
    except BadInput as error:
        raise BadInput(f"brief {path}: {error}") from None
    root = project.resolve() if project else freeze.project_root(path, [*brief.artifacts, *brief.context])
    return Request(brief, source, root, path)


def from_question(
    question: str,
    paths: Sequence[Path],
    approve: bool,
    options: Sequence[str],
    project: Path | None,
    words: int = 800,
    by_user: bool = True,
    again: named.Places | None = None,
    taken: Sequence[str] = (),
) -> Request:
    """Paths that are not `by_user` are held to the project, as a brief's are. `again` has frozen files to add."""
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
    base = _base(paths, root, project)
    names, places = (
        named.locate(paths, root, base, taken) if by_user else ([named.in_project(base / p, root) for p in paths], {})
    )
    brief = Brief(
        text="",
        title=text.line(question.split("\n")[0])[:200],
        questions=(question,),
        kind="approval" if approve else "choice" if options else "open",
        artifacts=(*names, *(again or ())),
        max_words=words,
        options=tuple(Option(label, text.line(option)) for label, option in zip(seat_ids(26), options, strict=False)),
    )
    return dataclasses.replace(written(brief, root), places={**places, **(again or {})})


def _base(paths: Sequence[Path], root: Path, project: Path | None) -> Path:
    return root if project and not all(path.exists() or path == named.STDIN for path in paths) else Path.cwd()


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
