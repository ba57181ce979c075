"""`tribunal debate`, and its summary."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import tribunal
from tribunal import text
from tribunal.cli import options
from tribunal.cli.run import run_and_print
from tribunal.cli.terminal import SHOWN, aside, ending, heading, item

if TYPE_CHECKING:
    from tribunal.protocols.debate.report import DebateView

_COLOURS = {"proceed": "green", "conditional": "yellow", "reject": "red", "undecided": "yellow"}


@click.command()
@click.argument("proposition")
@click.argument("documents", nargs=-1, type=options.PATH, metavar="[DOCUMENT]...")
@click.option("--prefer", metavar="TEXT", help="The answer that you lean towards. Only the Advocate sees it.")
@click.option(
    "--preset",
    type=click.Choice(["triage", "standard", "board"]),
    default="standard",
    help="Size of the debate: 16, 46 or 149 calls. The next five options override it. [default: standard]",
)
@click.option("--dimensions", type=int, metavar="N", help="Split the question into N parts, from 1 to 7.")
@click.option("--turns", type=int, metavar="N", help="Defend and challenge each part N times, from 2 to 10.")
@click.option("--detail", type=click.Choice(["concise", "verbose"]), help="How much the seats are asked to write.")
@click.option("--web-search/--no-web-search", default=None, help="Switch on the debaters' own search tools.")
@click.option(
    "--diversity",
    type=click.Choice(["high", "low"]),
    help="high needs models of three families; low needs only three different models.",
)
@options.of_a_protocol
def debate(**given: Any) -> int:
    """Test a proposition by debate, and write a report.

    A DOCUMENT is Markdown, text, CSV, HTML, PDF, Word or Excel. The seats (models) are, in order, the Advocate, the
    Opposition, the Evaluator and, optionally, the Director. Without a fourth, the Evaluator directs.
    """
    return run_and_print(tribunal.debate, **given)


def summary(view: DebateView) -> None:
    from tribunal.protocols.debate.report import MARKDOWN, SOURCES

    verdict, synthesis = view.verdict, view.synthesis
    assert verdict and synthesis
    click.secho(f"\n{view.headline}", fg=_COLOURS[verdict.mode], bold=True)
    for bar in verdict.bars:
        item("unmet", bar)
    item("", f"The Director wrote: {synthesis.summary}" if verdict.bars else synthesis.summary, indent=0)
    for caution in verdict.cautions:
        item("note", caution)
    if synthesis.conditions:
        heading("Conditions")
    for condition in synthesis.conditions:
        item("-", condition, indent=4)

    heading(f"Advocate {verdict.advocate}, Opposition {verdict.opposition}, out of {verdict.out_of}")
    for each in view.exchanges:
        assert each.evaluation
        item(each.id, f"{each.evaluation.advocate.total} to {each.evaluation.opposition.total}, {each.dimension.name}")
    if verdict.points:
        heading("Still uncertain")
    for point in verdict.points[:SHOWN]:
        item(point.id, point.text)
        if point.challenge:
            aside(SOURCES[point.source])
    if len(verdict.points) > SHOWN:
        aside(f"and {len(verdict.points) - SHOWN} more")
    yielded = f"{text.count(len(view.yielded), 'claim')} qualified or given up"
    ending(view, [yielded, f"{view.plan.diversity} diversity"], MARKDOWN)
