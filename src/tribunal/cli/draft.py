"""`tribunal draft`, and its summary."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tribunal
from tribunal import text
from tribunal.cli import options
from tribunal.cli.run import run_and_print
from tribunal.cli.terminal import SHOWN, aside, ending, heading, item

if TYPE_CHECKING:
    from tribunal.protocols.draft.report import DraftView


@click.command()
@click.argument("topic")
@click.argument("more", nargs=-1, type=options.PATH, metavar="")
@click.option("--sources", multiple=True, type=options.PATH, metavar="PATH...", help="Files and folders to write from.")
@click.option("--web", is_flag=True, help="Search the web too, through Tavily or Serper under your key.")
@click.option("--words", type=int, metavar="N", help="Ask for at most N words. [default: 600]")
@click.option("--excerpts", type=int, metavar="N", help="Number of source passages to write from. [default: 20]")
@click.option("--excerpt-size", type=int, metavar="N", help="Maximum characters in a passage. [default: 500]")
@click.option("--cycles", type=int, metavar="N", help="Maximum rounds of attack and revision, up to 3. [default: 3]")
@click.option(
    "--sentinel", metavar="NAME", help="The seat that looks for planted instructions. [default: the red team]"
)
@options.of_a_protocol
def draft(sources: tuple[Path, ...], more: tuple[Path, ...], **given: Any) -> int:
    """Write a text in which every sentence is tied to a source.

    The seats (models) are, in order, the drafter, the verifier and the red team. Exit 1 if no document results.

    It condenses what the sources say. It is the wrong tool for new research or fiction, and risky for breaking news.
    """
    return run_and_print(tribunal.draft, sources=(*sources, *more), **given)


def summary(view: DraftView) -> None:
    from tribunal.protocols.draft.report import DOCUMENT, MARKDOWN

    verdict = view.verdict
    assert verdict
    colour = "red" if view.is_finding else "green" if verdict.signature else "yellow"
    click.secho(f"\n{view.sentence('headline')}", fg=colour, bold=True)
    item("", view.sentence("standing"), indent=0)
    for alarm in (view.work.alarms or ())[:SHOWN]:
        item("-", f"{view.where(alarm)}: {alarm.quote}", indent=4)
    if verdict.removed:
        heading(f"Removed: {len(verdict.removed)}")
    for each in verdict.removed[:SHOWN]:
        item("-", each.text)
        aside(each.why + f" · item {view.restoring(each)} restores it" * (verdict.mode == "unreviewed"))
    if view.unmet:
        heading(f"Objections that the text does not meet: {len(view.unmet)}")
    for attack in view.unmet[:SHOWN]:
        item("-", attack.objection)
    if verdict.mode == "unreviewed":
        heading("For the expert")
        for line in verdict.tagged[:SHOWN]:
            item(view.item(line), line.sentence.text)
        click.echo(f"  {view.run.inbox() if verdict.tagged else view.run.inbox(view.item())}")
    click.echo()
    item("", " ".join(map(view.sentence, ("siege", "compression", "effort") if view.lines else ("effort",))), indent=0)
    facts = [text.count(len(view.lines), "sentence"), text.count(len(view.sources), "source")] if view.lines else []
    ending(view, facts, DOCUMENT if view.lines else MARKDOWN)
