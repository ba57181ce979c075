"""What the commands that call seats share, and `tribunal resume`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import tribunal
from tribunal.cli import options, output
from tribunal.cli.terminal import dry_run
from tribunal.errors import BadInput, Incomplete, Waiting

if TYPE_CHECKING:
    from tribunal.cli.pull_request import Target
    from tribunal.records.result import DryRun, Result


def run_and_print(start: Callable[..., Result | DryRun], pull: Target | None = None, /, **given: Any) -> int:
    """Call a function of the API with the flags that were given, and print how the run ended. Gives the exit code."""
    from tribunal import protocols
    from tribunal.cli import progress
    from tribunal.records.result import DryRun

    format = given.pop("format")
    with progress.on_stderr() as watcher:
        result = start(progress=watcher, **{name: value for name, value in given.items() if value is not None})
    if isinstance(result, DryRun):
        output.json(result) if format == "json" else dry_run(result)
        return 0
    view = protocols.view(watcher.run) if watcher.run else None
    if result.state != "done":
        output.unfinished(result, view, format)
    elif view:
        output.FORMATS[format](view)
    else:
        output.without_run(result, format)
    if pull:
        pull.post(result, view)
    if result.state != "done":
        raise (Waiting if result.state == "waiting" else Incomplete)(result.message)
    if not view:  # There was nothing to review.
        was_unread = bool(result.coverage and result.coverage.left_out)
        return int(bool((result.gate and not result.gate.passed) or (given.get("gate") and was_unread)))
    return int(view.is_finding)


@click.command()
@options.run
@click.option(
    "--without", multiple=True, metavar="SEAT", help="Continue without this seat. Its earlier answers still count."
)
@click.option(
    "--replace",
    multiple=True,
    metavar="OLD=NEW",
    help="Seat NEW in the place of OLD, which is a seat's name or letter. The report says so.",
)
@options.one_family
@options.timeout
@options.checks
@options.config
@options.max_calls
@options.max_cost
@options.result_format
def resume(replace: tuple[str, ...], **given: Any) -> int:
    """Continue a run that stopped. Finished calls are not repeated.

    RUN is a run's folder, and defaults to the latest.
    """
    pairs = [each.partition("=")[::2] for each in replace]
    if not all(old and new for old, new in pairs) or len(dict(pairs)) < len(pairs):
        raise BadInput("--replace takes OLD=NEW, such as codex=openrouter:MODEL, and each OLD once.")
    return run_and_print(tribunal.resume, replace=dict(pairs), **given)
