"""Options that several commands share."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tribunal.cli import output
from tribunal.errors import BadInput

PATH = click.Path(path_type=Path)

run = click.argument("run", type=PATH, required=False)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
dry_run = click.option(
    "--dry-run", is_flag=True, help="Show the prompts, files and number of calls, without calling a model."
)
config = click.option("--config", type=PATH, metavar="FILE", help="Config file to use in place of your own.")
seats = click.option(
    "--seat",
    "seats",
    multiple=True,
    metavar="NAME",
    help="Seat to use, such as codex or openrouter:MODEL. Repeat for several.",
)
one_family = click.option(
    "--one-family", is_flag=True, help="Allow seats of one model family, or one model twice. Every report says so."
)
timeout = click.option("--timeout", type=float, metavar="SECONDS", help="Time limit for each call. [default: 1800]")
context = click.option(
    "--context", multiple=True, type=click.Path(), metavar="PATH", help="A file or folder to read, but not to review."
)
out = click.option("--out", type=PATH, metavar="DIR", help="The run's folder. [default: .tribunal/DATE-TITLE]")
project = click.option(
    "--project",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    metavar="DIR",
    help="Folder that the brief's paths are relative to. [default: the top of the repository]",
)
checks = click.option(
    "--checks",
    type=click.Choice(["off", "sandbox"]),
    help="Whether to run the test scripts that seats write, in a sandbox. [default: off]",
)
max_calls = click.option(
    "--max-calls", type=click.IntRange(min=0), metavar="N", help="Stop after N calls. The run can be resumed."
)
max_cost = click.option(
    "--max-cost",
    type=click.FloatRange(min=0),
    metavar="USD",
    help="Stop once the seats have reported this cost. The run can be resumed.",
)


def result_format(command: Callable[..., Any]) -> Callable[..., Any]:
    """`--format`, and `--json` as its short form. The command is given `format` alone."""

    @click.option(
        "--format",
        type=click.Choice(list(output.FORMATS)),
        default="summary",
        help="How to print the result. [default: summary]",
    )
    @click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
    @wraps(command)
    def with_format(format: str, as_json: bool, **rest: Any) -> Any:
        format = "json" if as_json else format
        if format in (*output.FOR_FINDINGS, "adr"):
            output.require_findings(format, _protocol(click.get_current_context().command.name, rest))
        return command(format=format, **rest)

    return with_format


def _protocol(command: str | None, given: dict[str, Any]) -> str:
    """Whose calls the command would make. One that makes none can be refused later."""
    from tribunal import protocols
    from tribunal.runs import archive, attempts
    from tribunal.runs.run import Run

    if command == "resume":
        return Run.read(archive.find(given["run"]) if given["run"] else attempts.latest()).start.protocol
    return command if command and command in protocols.NAMES else "panel"


def of_a_protocol(command: Callable[..., Any]) -> Callable[..., Any]:
    """The flags of every protocol. Each but the format is a key of `protocols.start.Options`."""
    command = result_format(command)
    for option in (max_cost, max_calls, timeout, out, project, config, one_family, seats, dry_run):
        command = option(command)
    return command


def prompt(question: str, flag: str, default: str | None = None, kind: Any = None) -> str:
    """Ask on stderr. With nobody there to answer, name the flag that would."""
    try:
        return str(click.prompt(question, default=default, type=kind, err=True))
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
        raise BadInput(f"there is no answer on stdin. Give {flag}.") from None


def of_a_change(command: Callable[..., Any]) -> Callable[..., Any]:
    """The flags that `review` and `panel --diff` share."""
    for option in (
        click.option(
            "--fail-on",
            type=click.Choice(["blocker", "major", "minor"], case_sensitive=False),
            help="Exit 1 if a finding of this severity or worse stands, or the review is not whole.",
        ),
        click.option(
            "--since", type=PATH, metavar="RUN", help="Also report which defects from that earlier run are fixed."
        ),
        click.option(
            "--exclude", multiple=True, metavar="PATTERN", help="Changed files to leave out, as in .gitignore."
        ),
        click.option("--rules", multiple=True, type=PATH, metavar="FILE", help="A file of rules for the code."),
        click.option("--intent", metavar="TEXT", help="What the change is meant to do."),
        click.option("--staged", is_flag=True, help="Review what is staged."),
    ):
        command = option(command)
    return command
