"""`tribunal panel`, its summary, and `amend` and `settle`, by which the owner steps into its run."""

from __future__ import annotations

import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tribunal
from tribunal import limits, text
from tribunal.cli import options
from tribunal.cli.run import run_and_print
from tribunal.cli.terminal import SHOWN, aside, disagreement, ending, heading, item
from tribunal.errors import BadInput

if TYPE_CHECKING:
    from tribunal.ledger.claim import Claim
    from tribunal.protocols.panel.report import PanelView
    from tribunal.protocols.panel.state import PanelState

_NO_REF = "\0"
"""What no command line can hold, so that `--diff "$UNSET"` is not taken for `--diff`."""
_COLOURS = {"ship": "green", "dont": "red", "decide-after-check": "yellow", "human-call": "yellow"}


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH, metavar="BRIEF | -q QUESTION [PATH]... | --diff [REF]")
@click.option("-q", "--question", metavar="TEXT", help="Question to ask about the PATHs, in place of a brief.")
@click.option("--approve", is_flag=True, help="Treat the question as a request for approval: ship or dont.")
@click.option("--option", "options", multiple=True, metavar="TEXT", help="An option to choose from. Give two or more.")
@click.option(
    "--diff",
    is_flag=False,
    flag_value=_NO_REF,
    metavar="[REF]",
    help="Review uncommitted changes, all changes since branching from REF, or the range A..B.",
)
@click.option("--staged", is_flag=True, help="Review what is staged.")
@options.checks
@click.option("--challenge", is_flag=True, help="If the seats agree, ask each for its strongest argument against.")
@click.option("--sides", is_flag=True, help="Have each seat argue one option.")
@click.option(
    "--since", type=options.PATH, metavar="RUN", help="Also report which defects from that earlier run are fixed."
)
@click.option(
    "--pause", is_flag=True, help="Stop once the seats have compared their claims, so that you can correct the result."
)
@click.option("--gate", is_flag=True, help="Exit 1 unless the verdict is ship. Only for approvals and diffs.")
@options.of_a_protocol
def panel(paths: tuple[Path, ...], diff: str | None, **given: Any) -> int:
    """Put a decision or a change to several models, and get a verdict.

    A BRIEF is a Markdown file with the question and the files to review; "tribunal new brief" prints the form. Each
    model is a seat, and answers alone. Code checks the quotations, and the seats then debate what they disagree on.
    """
    brief = None
    if given["question"] is None and paths:
        if len(paths) > 1:
            raise BadInput("give one brief. To ask about several files, use -q QUESTION PATH...")
        brief, paths = paths[0], ()
    return run_and_print(tribunal.panel, brief=brief, paths=paths, diff=True if diff == _NO_REF else diff, **given)


def summary(view: PanelView) -> None:
    assert view.verdict
    decisions = view.verdict.decisions
    for decision in decisions:
        if len(decisions) > 1:
            heading(f"Q{decision.question}. {textwrap.shorten(text.line(view.question(decision)), 90)}")
        option = f" {decision.option}: {text.line(view.option(decision.option))}" if decision.option else ""
        click.secho(f"\n{decision.mode}{option}", fg=_COLOURS[decision.mode], bold=True)
        item("", view.rule(decision), indent=0)
        for bar in decision.bars:
            item("unmet", bar.text)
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
    _claims(view, "The case against", view.counter_case)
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


@click.command()
@options.run
@click.argument("words", required=False, metavar="[TEXT]")
@click.option("-m", "--text", "message", metavar="TEXT", help="The amendment. [default: read from stdin]")
@click.option(
    "--claim",
    "claims",
    multiple=True,
    metavar="ID",
    help="Have the seats debate this claim. Naming it in TEXT does the same.",
)
def amend(run: Path | None, words: str | None, message: str | None, claims: tuple[str, ...]) -> None:
    """Add a note to a run's brief. Every seat will see it.

    RUN is a run's folder, or a brief that was frozen for a panel by hand.
    """
    from tribunal.evidence import seal
    from tribunal.protocols.panel import by_hand, owner
    from tribunal.protocols.panel.state import PanelState
    from tribunal.runs import archive
    from tribunal.runs.run import Run

    place = run if run and run.is_file() else archive.find(run, by_hand=True)
    place = place.parent if archive.is_run(place.parent) and place.is_file() else place
    said = message or words
    if said is None:
        said = options.prompt("Amendment", "--text") if sys.stdin.isatty() else sys.stdin.read(limits.TEXT_BYTES + 1)
    if not said.strip() or len(said) > limits.TEXT_BYTES:
        raise BadInput("the amendment is empty, or over the limit of 2 MiB. Give it with --text.")

    if archive.is_run(place):
        with Run.open(place) as opened:
            made = owner.amend(PanelState(opened), text.line(said), claims)
        following = f'Run "tribunal resume {opened.shown}" to put it to the seats.'
    else:
        briefs = [place] if place.is_file() else [path for path in place.glob("*.md") if seal.beside(path).exists()]
        if len(briefs) != 1:
            raise BadInput(f"{place} has no journal, and {text.count(len(briefs), 'frozen brief')}. Name the brief.")
        made = by_hand.amend(briefs[0], text.line(said), tuple(id.upper() for id in claims))
        following = "Send the whole brief to every seat before the next round."
    disputed = f" It puts {', '.join(made.names)} in dispute." if made.names else ""
    click.echo(text.line(f"Amendment {made.number} is added.{disputed} {following}"))


@click.command()
@options.run
@click.option(
    "--approve", "--run", "approved", multiple=True, metavar="ID", help="Run this claim's check, in the sandbox."
)
@click.option("--holds", multiple=True, metavar="ID", help="Record that you found this claim true.")
@click.option(
    "--refuted",
    multiple=True,
    metavar="ID",
    help="Record that you found this claim false, or that this remark is no objection.",
)
@click.option("--how", default="", metavar="TEXT", help="How you know that the claim is true or false.")
@options.config
@options.result_format
def settle(
    run: Path | None,
    approved: tuple[str, ...],
    holds: tuple[str, ...],
    refuted: tuple[str, ...],
    how: str,
    config: Path | None,
    format: str,
) -> None:
    """Run a claim's test script, or record what you found yourself.

    With no option, it shows each check that has not run, and asks what to do. The verdict is then worked out again.
    No model is called.
    """
    from tribunal.cli import output
    from tribunal.protocols.panel import owner
    from tribunal.protocols.panel.state import PanelState
    from tribunal.runs import archive
    from tribunal.runs.run import Run
    from tribunal.seats import select

    select.refuse_recursion()
    with Run.open(archive.find(run)) as opened:
        state = PanelState(opened)
        named = [
            id.upper() if id.upper() in state.ledger.remarks else state.claim(id).id
            for id in (*approved, *holds, *refuted)
        ]
        if len(set(named)) < len(named):
            raise BadInput("one claim is named twice.")
        for id in (*holds, *refuted):
            owner.find(state, id, id in holds, how or options.prompt(f"How do you know about {id}", "--how"))
        for id in approved:
            _run_check(state, id, config)
        if not named:
            _ask_about_each(state, config)
        output.FORMATS[format](state.view())


def _ask_about_each(state: PanelState, config: Path | None) -> None:
    from tribunal.protocols.panel import owner

    waiting, listening = owner.awaiting(state), True
    if not waiting:
        click.echo("No check is pending. To record a finding of your own, give --holds or --refuted.", err=True)
    for claim in waiting:
        if state.claim(claim.id).ruling:
            continue
        _show_check(claim, state.run.names[claim.seat])
        choices = click.Choice(["run", "holds", "refuted", "skip"][not claim.check :], case_sensitive=False)
        try:
            answer = (
                options.prompt("What now", "--approve, --holds or --refuted", "skip", choices) if listening else "skip"
            )
        except BadInput as nobody:
            click.echo(str(nobody).capitalize(), err=True)
            answer, listening = "skip", False
        if answer == "run":
            _run_check(state, claim.id, config)
        elif answer != "skip":
            owner.find(state, claim.id, answer == "holds", options.prompt("How do you know", "--how"))


def _show_check(claim: Claim, seat: str) -> None:
    facts = ", ".join(filter(None, [seat, claim.severity, claim.status]))
    click.secho(text.line(f"{claim.id} ({facts}): {claim.text}"), bold=True, err=True)
    lines = text.printable(claim.check.code).split("\n") if claim.check else [text.line(f"Its test: {claim.test}")]
    click.echo("".join(f"  | {line}\n" for line in lines), nl=False, err=True)


def _run_check(state: PanelState, id: str, config: Path | None) -> None:
    from tribunal.checks import sandbox
    from tribunal.protocols.panel import owner
    from tribunal.runs import archive
    from tribunal.seats import config as configs

    settings = configs.load(archive.config_of(state.run.start.id, config))
    result = owner.approve(state, id, sandbox.working(settings))
    click.echo(text.printable(result.output).rstrip(), err=True)
    click.echo(f"{result.claim}: {result.outcome}{f', since {result.why}' if result.why else ''}.", err=True)
