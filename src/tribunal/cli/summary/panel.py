"""A panel's verdict, in the terminal."""

import textwrap

import click

from tribunal import text
from tribunal.cli.summary.lines import SHOWN, aside, disagreement, ending, heading, item
from tribunal.records.claim import Claim
from tribunal.reports.panel import PanelView

_COLOURS = {"ship": "green", "dont": "red", "decide-after-check": "yellow", "human-call": "yellow"}


def show(view: PanelView) -> None:
    assert view.verdict
    decisions = view.verdict.decisions
    for decision in decisions:
        if len(decisions) > 1:
            heading(f"Q{decision.question}. {textwrap.shorten(text.line(view.question(decision)), 90)}")
        option = f" {decision.option}: {text.line(view.option(decision.option))}" if decision.option else ""
        click.secho(f"\n{decision.mode}{option}", fg=_COLOURS[decision.mode], bold=True)
        item("", view.rule(decision), indent=0)
        for bar in decision.bars:
            item("barred", bar.text)
        click.echo()
        for row in view.ledger.positions(decision.question):
            assert row.position
            side = " ".join(filter(None, [row.position.stance, row.position.option]))
            item(row.id, f"{view.who[row.seat]}{f', {side}' if side else ''}: {row.text}")

    if change := view.run.start.snapshot.change:
        click.secho(f"\nFrom {change.described}.", dim=True)
    if view.covered:
        click.secho(("" if change else "\n") + text.line(view.covered), dim=True)
    if view.earlier:
        heading("Earlier defects")
    for defect, fate, _ in view.earlier:
        item(defect.id, f"{fate}: {defect.text}")
    _claims(view, "Refuted", [group[0] for group in view.refuted])
    _claims(view, "Defects", [group[0] for group in view.defects])
    listed = {claim.id for group in view.defects for claim in group}
    _claims(view, view.why, [group[0] for group in view.reasons if group[0].status != "surviving-dissent"])
    _claims(view, "The counter-case", view.counter_case)
    _claims(view, "Surviving dissent", [c for group in view.dissent for c in group if c.id not in listed])
    if view.verdict.mode in ("decide-after-check", "human-call") and view.tests:
        heading("Cheapest test")
        item(view.tests[0].id, f"{view.test_label(view.tests[0])} {view.tests[0].test}")
    if unresolved := [remark.id for remark in view.ledger.remarks.values() if remark.stands]:
        heading("If you find that a remark is no objection")
        click.echo(text.line(f"tribunal settle {view.run.shown} --refuted {unresolved[0]} --how TEXT"))
    if view.block:
        disagreement(view.block, most=0)
    dropped = [f"{text.count(len(lost), 'claim')} dropped"] if (lost := view.having("dropped")) else []
    ending(view, ["+".join(view.ledger.rounds).upper(), view.verdict.stop_rule, *dropped], "verdict.md")


def _claims(view: PanelView, title: str, claims: list[Claim]) -> None:
    if claims:
        heading(title)
    for claim in claims[:SHOWN]:
        best = claim.citation.best
        facts = ", ".join(filter(None, [claim.severity, best.place if best else None, view.standing(claim)]))
        item(claim.id, claim.text)
        aside(facts)
    if len(claims) > SHOWN:
        aside(f"and {len(claims) - SHOWN} more")
