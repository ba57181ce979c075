"""An answer, in the terminal."""

import click

from tribunal.cli.summary.lines import aside, disagreement, ending, heading, item
from tribunal.records.turns import Outcome
from tribunal.reports.ask import AskView


def show(view: AskView) -> None:
    views(view, view.outcome)
    if block := view.block(view.outcome):
        disagreement(block)
    ending(view, [f"turn {view.outcome.number}"], "answer.md")


def views(view: AskView, outcome: Outcome) -> None:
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
