"""`tribunal refine`, its checkpoints in a terminal, and its summary."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

import tribunal
from tribunal import text
from tribunal.cli import options
from tribunal.cli.run import run_and_print
from tribunal.cli.terminal import SHOWN, aside, ending, heading, item
from tribunal.errors import Waiting

if TYPE_CHECKING:
    from tribunal.protocols.items import Item
    from tribunal.protocols.refine.report import RefineView
    from tribunal.records.result import DryRun, Result
    from tribunal.runs.progress import Progress
    from tribunal.runs.run import Run


@click.command()
@click.argument("file", type=options.PATH, required=False, metavar="FILE | --idea TEXT")
@click.option("--idea", metavar="TEXT", help="Start from this idea. One seat writes the first draft.")
@click.option(
    "--route",
    type=click.Choice(["creative", "analytical", "hybrid"]),
    help="The kind of work. [default: the seats vote]",
)
@click.option("--length", type=click.IntRange(min=1), metavar="WORDS", help="Let the text grow no longer than this.")
@click.option("--accept", is_flag=True, help="Accept the final text without asking.")
@options.of_a_protocol
def refine(**given: Any) -> int:
    """Have several models improve one text. FILE is never changed.

    It asks you to break a tied vote on the kind of work, and to accept the final text. Without a terminal, it exits 4,
    and the question waits in "tribunal inbox".
    """
    from tribunal.protocols.refine.inbox import waiting
    from tribunal.protocols.refine.state import RefineState
    from tribunal.runs.run import Run

    run: Run | None = None

    def start_or_resume(progress: Progress, **settings: Any) -> Result | DryRun:
        nonlocal run
        if run:
            caps = {name: value for name, value in settings.items() if name.startswith("max_")}
            return tribunal.resume(run.folder, progress=progress, **caps)
        result = tribunal.refine(progress=progress, **settings)
        run = getattr(progress, "run", None)
        return result

    while True:
        try:
            return run_and_print(start_or_resume, **given)
        except Waiting:
            # With no item, it is a manual seat that the run waits for.
            item = next(waiting(RefineState(Run.read(run.folder))), None) if run else None
            if not item or given["format"] != "summary" or not (sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            _ask(item)


def _ask(item: Item) -> None:
    from tribunal.inbox import acting

    choices = "".join(f"  {choice:<11} {meaning}\n" for choice, meaning in item.choices.items())
    later = f"To decide later, press Ctrl-C. It stays in the inbox as item {item.id}."
    click.echo(text.printable(f"\n{item.body}\n\n{choices}{later}\n"), err=True)
    choice, words = options.prompt(f"{item.title} Choose", "a choice", kind=click.Choice(list(item.choices))), ""
    while choice == "amend" and not words.strip():
        words = options.prompt("Your amendment", "a text")
    acting.act(item, choice, words, "", None)


def summary(view: RefineView) -> None:
    from tribunal.protocols.refine.report import TEXT

    last = view.last
    click.secho(f"\n{view.sentence('headline')}", fg="green" if last.stop == "score" else "yellow", bold=True)
    for part in ("outcome", "growth", "route"):
        item("", view.sentence(part), indent=0)
    heading("Scores")
    for seat, marks in last.scores.items():
        item(text.line(f"{seat}:"), ", ".join(f"{name} {mark}" for name, mark in marks.items()))
    if last.points:
        heading("Open critiques")
    for point in last.points[:SHOWN]:
        item("-", point, indent=4)
    if len(last.points) > SHOWN:
        aside(f"and {len(last.points) - SHOWN} more")
    ending(view, [text.count(last.number, "round")], TEXT)
