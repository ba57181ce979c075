"""Results, on stdout."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from tribunal import text
from tribunal.cli.terminal import item

if TYPE_CHECKING:
    from tribunal.runs.view import View


def json(value: object) -> None:
    from tribunal.records.result import to_json

    click.echo(to_json(value), nl=False)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [[text.line(cell) for cell in row] for row in (header, *rows)]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    for number, row in enumerate(cells):
        click.secho("  ".join(map(str.ljust, row, widths)).rstrip(), bold=number == 0 or None)


def summary(view: View) -> None:
    """The short version, for a terminal. A protocol's own is the function `summary` beside its command."""
    if view.run.journal.concluded:
        importlib.import_module(f"tribunal.cli.{view.run.start.protocol}").summary(view)
        return
    result = view.result()
    click.secho(result.state, fg="yellow", bold=True)
    item("", result.message or f'There is no result yet. Run "tribunal resume {view.run.shown}".', indent=0)


FORMATS: dict[str, Callable[[View], None]] = {"summary": summary, "json": lambda view: json(view.result())}
"""The values of `--format`."""
