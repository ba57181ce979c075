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
from tribunal.errors import BadInput, Waiting

if TYPE_CHECKING:
    from tribunal.protocols.items import Item
    from tribunal.protocols.refine.report import RefineView
    from tribunal.records.result import DryRun, Result
    from tribunal.runs.progress import Progress
    from tribunal.runs.run import Run

_WORDS = {"amend": "Your amendment", "use": "Its number"}


@click.command()
@click.argument("file", type=options.PATH, required=False, metavar="FILE | --idea TEXT")
@click.option("--goal", metavar="TEXT", help="What the text should achieve.")
@click.option("--audience", metavar="TEXT", help="Who will read it.")
@click.option("--idea", metavar="TEXT", help="Start from this idea. One seat writes the first draft.")
@click.option(
    "--questions/--no-questions",
    default=None,
    help="Be asked about the idea first. [default: in a terminal, without --accept]",
)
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
    can_ask = given["format"] == "summary" and sys.stdin.isatty() and sys.stderr.isatty()
    if given["questions"] is None:
        given["questions"] = can_ask and given["idea"] is not None and not given["accept"]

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
            if not item or not can_ask:
                raise
            _ask(item)


def _ask(item: Item) -> None:
    from tribunal.inbox import acting

    later = f"To decide later, press Ctrl-C. It stays in the inbox as item {item.id}."
    if "reply" in item.choices:
        click.echo(f"\n{item.title}. Press Enter to pass over one. {later}\n", err=True)
        asked = item.parts[-1].text.split("\n")
        said = [click.prompt(each, "", show_default=False, prompt_suffix="\n> ", err=True).strip() for each in asked]
        words = " ".join(f"({number}) {each}" for number, each in enumerate(said, 1) if each)
        acting.act(item, "reply" if words else "skip", words, "", None)
        return
    choices = "".join(f"  {choice:<11} {meaning}\n" for choice, meaning in item.choices.items())
    click.echo(text.printable(f"\n{item.body}\n\n{choices}{later}\n"), err=True)
    choice = options.prompt(f"{item.title} Choose", "a choice", kind=click.Choice(list(item.choices)))
    while True:
        words = options.prompt(_WORDS[choice], "a text") if choice in _WORDS else ""
        try:
            acting.act(item, choice, words, "", None)
            return
        except BadInput as error:
            if choice not in _WORDS:
                raise
            click.echo(error, err=True)


def summary(view: RefineView) -> None:
    from tribunal.protocols.refine.report import TEXT

    last = view.judged
    click.secho(f"\n{view.sentence('headline')}", fg="green" if last.stop == "score" else "yellow", bold=True)
    for part in ("outcome", "growth"):
        item("", view.sentence(part), indent=0)
    lists = {"What changed": last.changes, "Only you can settle": last.questions, "Open critiques": last.points}
    for title, points in lists.items():
        if points:
            heading(title)
        for point in points[:SHOWN]:
            item("-", point, indent=4)
        if len(points) > SHOWN:
            aside(f"and {len(points) - SHOWN} more")
    click.echo(f"\nFor another version: {view.run.inbox(view.choosing)}")
    ending(view, [text.count(last.number, "round")], TEXT)
