"""Results, on stdout."""

from __future__ import annotations

import importlib
import io
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from typing import TYPE_CHECKING, cast

import click

from tribunal import text
from tribunal.cli.terminal import item, notices
from tribunal.errors import BadInput

if TYPE_CHECKING:
    from tribunal.protocols.panel.report import PanelView
    from tribunal.records.result import Result
    from tribunal.runs.view import View

FOR_FINDINGS = ("sarif", "github", "gitlab", "rdjson")
"""Each is a function in `pulls/formats.py`."""


def json(value: object) -> None:
    from tribunal.records.result import to_json

    click.echo(text.LOG_COMMAND.sub(r"\1\\u005b", to_json(value)), nl=False)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [[text.line(cell) for cell in row] for row in (header, *rows)]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    for number, row in enumerate(cells):
        click.secho("  ".join(map(str.ljust, row, widths)).rstrip(), bold=number == 0 or None)


def summary(view: View) -> None:
    """The short version, for a terminal. A protocol's own is the function `summary` beside its command."""
    if sys.stdout.isatty():
        _summary(view)
        return
    with redirect_stdout(io.StringIO()) as printed:
        _summary(view)
    click.echo(text.for_log(printed.getvalue()), nl=False)


def _summary(view: View) -> None:
    if view.run.start.protocol != "panel" or not view.run.journal.concluded:  # A panel's summary has them.
        notices(view.notices)
    if view.run.journal.concluded:
        importlib.import_module(f"tribunal.cli.{view.run.start.protocol}").summary(view)
        return
    result = view.result()
    click.secho(result.state, fg="yellow", bold=True)
    item("", result.message or f'There is no result yet. Run "tribunal resume {view.run.shown}".', indent=0)
    if getattr(view, "answered", None):
        item("", f"The answers to the earlier questions are in {view.run.shown}/answer.md.", indent=0)


def require_findings(format: str, protocol: str) -> None:
    if format in (*FOR_FINDINGS, "adr") and protocol != "panel":
        gives = "writes the decision" if format == "adr" else "lists the findings"
        raise BadInput(f"--format {format} {gives} of a panel or a review. For {protocol}, use summary or json.")


def adr(view: View) -> None:
    from tribunal.protocols.panel.adr import write

    require_findings("adr", view.run.start.protocol)
    click.echo(text.for_log(write(cast("PanelView", view))), nl=False)


def findings(format: str, view: View | None, result: Result | None = None) -> None:
    from tribunal.pulls import formats, report

    result = result or cast("View", view).result()
    require_findings(format, view.run.start.protocol if view else "panel")
    made = getattr(formats, format)(report.of(result, cast("PanelView | None", view)))
    click.echo(made, nl=False) if isinstance(made, str) else json(made)


def unfinished(result: Result, view: View | None, format: str) -> None:
    """A program gets a report that says so. A person gets the error alone."""
    if format == "json":
        json(result)
    elif format in FOR_FINDINGS:
        findings(format, view, result)


def without_run(result: Result, format: str) -> None:
    """A result with no run behind it, as when there was nothing to review."""
    if format == "json":
        json(result)
        return
    left_out = result.coverage.left_out if result.coverage else []
    lines = [result.message or "Nothing was reviewed.", *(f"Not reviewed: {e.path} ({e.why})." for e in left_out)]
    # An empty list of findings has no place for the message.
    click.echo(text.for_log("\n".join(map(text.line, lines))), err=format != "summary")
    if format in FOR_FINDINGS:
        findings(format, None, result)


FORMATS: dict[str, Callable[[View], None]] = {
    "summary": summary,
    "json": lambda view: json(view.result()),
    **{name: partial(findings, name) for name in FOR_FINDINGS},
    "adr": adr,
}
"""The values of `--format`."""
