"""`tribunal ask`, and its summary."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import tribunal
from tribunal.cli import options
from tribunal.cli.run import run_and_print
from tribunal.cli.terminal import aside, disagreement, ending, heading, item

if TYPE_CHECKING:
    from tribunal.protocols.ask.report import AskView
    from tribunal.protocols.ask.types import Outcome


@click.command()
@click.argument("question")
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[PATH]...")
@click.option(
    "--continue", "continue_run", type=options.PATH, metavar="RUN", help="Ask a follow-up question in that earlier run."
)
@click.option(
    "--max-claims",
    type=click.IntRange(min=1),
    default=4,
    metavar="N",
    help="The most claims that a seat may make. [default: 4]",
)
@options.context
@options.of_a_protocol
def ask(**given: Any) -> int:
    """Get a quick second opinion that cannot hide a disagreement.

    The models see only the PATHs. "." is this folder, and "-" is what is piped in.
    """
    return run_and_print(tribunal.ask, **given)


def summary(view: AskView) -> None:
    _views(view, view.outcome)
    if block := view.block(view.outcome):
        disagreement(block)
    ending(view, [f"turn {view.outcome.number}"], "answer.md")


def _views(view: AskView, outcome: Outcome) -> None:
    for row in view.views(outcome):
        heading(view.who[row.seat])
        item("", row.text, indent=0)
        for claim in view.claims_of(outcome, row.seat):
            cited = (f"{id} {view.evidence(outcome)[id].place}" for id in view.evidence_ids(outcome, claim))
            item(claim.id, claim.text)
            aside(", ".join([f"{claim.confidence:g}", *cited, *view.tags(outcome, claim)]))
        for remark in view.remarks_of(outcome, row.seat):
            item("also", remark.text)
    click.echo()
    item("", view.standing(outcome), indent=0)
