"""The pieces that summaries are set from."""

from __future__ import annotations

import shutil
import textwrap
from typing import TYPE_CHECKING

import click

from tribunal import text

if TYPE_CHECKING:
    from tribunal.ledger.disagreement import Disagreement
    from tribunal.records.result import DryRun
    from tribunal.runs.view import View

SHOWN = 5


def heading(title: str) -> None:
    click.secho(f"\n{text.line(title)}", bold=True)


def item(label: str, words: str, indent: int = 7) -> None:
    first = f"  {label} ".ljust(indent) if indent else ""
    indent = len(first)
    shown = text.line(words)
    shown = shown if len(shown) <= 600 else f"{shown[:600]}…"
    click.echo(
        textwrap.fill(shown, _width(), initial_indent=first, subsequent_indent=" " * indent, break_on_hyphens=False)
    )


def notices(sentences: list[str]) -> None:
    for sentence in sentences:
        click.secho(textwrap.fill(text.line(sentence), _width(), break_on_hyphens=False), fg="yellow")


def aside(words: str) -> None:
    click.secho(textwrap.fill(text.line(words), _width(), initial_indent=" " * 7, subsequent_indent=" " * 7), dim=True)


def markdown(page: str, colour: str) -> None:
    """With its code highlighted. The title is set here, since the library would centre it."""
    from rich.console import Console
    from rich.markdown import Markdown
    from rich.theme import Theme

    title, _, rest = page.removeprefix("# ").partition("\n")
    theme = Theme({"markdown.h2": "bold", "markdown.h3": "bold", "markdown.code": "cyan", "markdown.em": "dim"})
    console = Console(width=_width(), theme=theme)
    console.print("", Markdown(title, style=f"bold {colour}", hyperlinks=False), sep="")
    console.print(Markdown(rest, code_theme="ansi_dark", hyperlinks=False))


def patch(diff: str) -> None:
    for line in text.printable(diff).split("\n"):
        click.secho(line, fg={"+": "green", "-": "red", "@": "cyan"}.get(line[:1]))


def disagreement(block: Disagreement, most: int | None = None, choices: bool = True) -> None:
    click.secho(f"\nThe seats disagree. {block.headline}, {block.date}", fg="red", bold=True)
    for table in block.tables[:most]:
        click.echo()
        item("", table.title, indent=0)
        for first, *cells in table.rows:
            named = (
                cell if name in ("Says", "Why", "Severity", "Place") else f"{name.lower()} {cell}"
                for name, cell in zip(table.header[1:], cells, strict=True)
                if cell not in ("", "-")
            )
            item(text.line(first), " · ".join(named))
    if block.curve:
        click.echo(f"\nAgreement score by turn: {' → '.join(f'{figure:.2f}' for figure in block.curve)}")
    if most is None:
        click.secho(f"\nRaw answers in calls/: {', '.join(block.traces)}", dim=True)
    if choices:
        click.echo(text.line(f"To accept, clarify or escalate it: {block.command()}"))


def ending(view: View, facts: list[str], file: str) -> None:
    if view.notes:
        heading("Notes")
    for note in view.notes[:SHOWN]:
        item("-", note, indent=4)
    cost = "cost not reported" if view.run.cost_usd is None else f"${view.run.cost_usd:.2f}"
    click.secho(f"\n{', '.join([*facts, text.count(len(view.run.calls), 'call'), cost])}", dim=True)
    click.echo(text.line(f"{view.run.shown}/{file}"))


def dry_run(plan: DryRun) -> None:
    notices(plan.notices)
    prompts: dict[str, list[str]] = {}
    for seat in plan.seats:
        prompts.setdefault(seat.prompt, []).append(f"{seat.id} {seat.name} ({seat.family})")
    for prompt, seats in prompts.items():
        heading(f"First prompt, {len(prompt.encode()):,} bytes, for {', '.join(seats)}")
        click.echo(text.printable(prompt))
    for title, names in (("Artifacts", plan.artifacts), ("Context", plan.context)):
        heading(f"{title}: {text.count(len(names), 'file')}")
        for name in names:
            click.echo(f"  {text.line(name)}")
    for command in plan.checks:
        click.echo(f"\nWould run in the {'sandbox' if plan.checks_in_sandbox else 'project'}: {text.line(command)}")
    click.echo(f"\n{plan.min_calls} to {plan.max_calls} calls, not counting retries. None was made.")


def _width() -> int:
    return min(shutil.get_terminal_size().columns, 100)
