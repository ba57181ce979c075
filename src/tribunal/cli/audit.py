"""`tribunal audit`, and its summary."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import tribunal
from tribunal import text
from tribunal.cli import options
from tribunal.cli.run import run_and_print
from tribunal.cli.terminal import SHOWN, aside, ending, heading, item

if TYPE_CHECKING:
    from tribunal.protocols.audit.report import AuditView


@click.command()
@click.argument("query")
@click.argument("sources", nargs=-1, type=options.PATH, metavar="[SOURCE]...")
@click.option(
    "--answer", type=options.PATH, metavar="FILE", help="Audit this text instead of having the Solver write one."
)
@click.option(
    "--origin", type=options.PATH, metavar="FILE", help="The original document, which the Auditor must quote."
)
@click.option(
    "--classes",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="YAML file with more kinds of evasion for the Auditor to look for.",
)
@click.option("--max-iterations", type=int, metavar="N", help="Audit at most N drafts, up to 10. [default: 3]")
@click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help="Start no new draft once the calls have taken this long. [default: 1800]",
)
@options.of_a_protocol
def audit(**given: Any) -> int:
    """Get an answer that has survived a hostile audit.

    The seats (models) are, in order, the Solver, who answers; the Auditor, who looks for faults; and the
    Reconstructor, who writes the final text. Exit 1 on FAIL.
    """
    return run_and_print(tribunal.audit, **given)


def summary(view: AuditView) -> None:
    from tribunal.protocols.audit.report import MARKDOWN

    verdict = view.verdict
    assert verdict
    colour = "red" if view.is_finding else "yellow" if view.was_rewritten else "green"
    click.secho(f"\nVERDICT: {view.headline}", fg=colour, bold=True)
    item("", view.outcome, indent=0)
    for breach in verdict.breaches:
        item("-", f"Reconstructor: {breach}.", indent=4)
    if view.block:
        heading("Diagnosis")
        item("", view.block.diagnosis, indent=2)
    if answer := view.correction or verdict.answer:
        passed = "The rewritten text" if view.was_rewritten else "Answer"
        heading("Correction, not audited" if view.block else "Answer, not passed" if view.is_finding else passed)
        # The bar keeps a line of the answer from passing for one of the fields.
        for line in text.printable(answer).strip("\n").split("\n"):
            click.echo(f"{click.style('  │', dim=True)} {line}")
    if view.standing:
        click.echo()
        item("", view.standing, indent=0)

    heading(f"AUDIT FINDINGS: {view.counts}")
    for finding in sorted(view.findings, key=lambda finding: not finding.open)[:SHOWN]:
        item(finding.id, f"[{finding.tag}] “{finding.span}”")
        item("", finding.why)
        aside(f"{'open' if finding.open else 'settled'} · {view.facts(finding)}")
    _more(len(view.findings))
    for each in view.set_aside[:SHOWN]:
        item("ignored", f"“{each.span}”: {each.reason}.")
    heading("CORRECTION LOG" if view.log else "CORRECTION LOG: none")
    for entry in view.log[:SHOWN]:
        item(entry.finding, entry.change)
        best = entry.citation.best
        aside(f"{entry.why} · {f'{best.place} {best.result}' if best else 'no source'}")
    _more(len(view.log))
    heading(f"ITERATIONS: {len(view.cycles)} of at most {view.plan.ceiling}")
    click.secho(f"CONFIDENCE: {verdict.confidence}", bold=True)
    if not view.is_finding:
        item("", view.grounds, indent=2)
    ending(view, [f"audited by {view.roles['auditor']}"], MARKDOWN)


def _more(count: int) -> None:
    if count > SHOWN:
        aside(f"and {count - SHOWN} more")
