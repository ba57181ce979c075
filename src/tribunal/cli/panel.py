"""`tribunal panel` and its summary, and the commands that act on its run: `amend`, `settle` and `apply`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import click

import tribunal
from tribunal import limits, text
from tribunal.cli import options, pull_request
from tribunal.cli.run import run_and_print
from tribunal.cli.terminal import ending, item, markdown, patch
from tribunal.errors import BadInput

if TYPE_CHECKING:
    from tribunal.ledger.claim import Claim
    from tribunal.protocols.panel.report import PanelView
    from tribunal.protocols.panel.state import PanelState

_COLOURS = {"ship": "green", "dont": "red", "decide-after-check": "yellow", "human-call": "yellow"}
_NO_REF = "\0"
"""What no command line can hold, so that `--diff "$UNSET"` is not taken for `--diff`."""


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH, metavar="BRIEF | -q QUESTION [PATH]... | --diff [REF [PATH]...]")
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
@options.context
@options.of_a_change
@pull_request.options
@options.checks
@click.option("--challenge", is_flag=True, help="If the seats agree, ask each for its strongest argument against.")
@click.option("--sides", is_flag=True, help="Have each seat argue one option.")
@click.option(
    "--pause", is_flag=True, help="Stop once the seats have compared their claims, so that you can correct the result."
)
@click.option("--gate", is_flag=True, help="Exit 1 unless the verdict is ship. Only for approvals and diffs.")
# A panel always calls its seats and keeps its run, so a command line of `review` needs no change to work here.
@click.option("--fresh", "--keep", is_flag=True, hidden=True, expose_value=False)
@options.of_a_protocol
def panel(paths: tuple[Path, ...], diff: str | None, pr: int | None, post: bool, **given: Any) -> int:
    """Put a decision or a change to several models, and get a verdict.

    A BRIEF is a Markdown file with the question and the files to review; "tribunal new brief" prints the form. Each
    model is a seat, and answers alone. Code checks the quotations, and the seats then debate what they disagree on.
    """
    if (pr or post) and diff is None and not given["staged"]:
        raise BadInput('--pr and --post go with --diff. Or run "tribunal review".')
    if pull := pull_request.target(pr, post, given["project"], None if diff == _NO_REF else diff, given["staged"]):
        diff, given["intent"] = pull.range, pull.intent(given["intent"])
    brief = None
    # Paths limit a diff. But "panel brief.md --diff" is a mistake, and no request to review the brief.
    is_brief = diff in (None, _NO_REF) and any(path.suffix.lower() == ".md" for path in paths[:1])
    if given["question"] is None and paths and (is_brief or (diff is None and not given["staged"])):
        if len(paths) > 1:
            raise BadInput("give one brief. To ask about several files, use -q QUESTION PATH...")
        brief, paths = paths[0], ()
    change = True if diff == _NO_REF else diff
    return run_and_print(tribunal.panel, pull, brief=brief, paths=paths, diff=change, **given)


def summary(view: PanelView) -> None:
    from tribunal.records.terms import Severity

    assert view.verdict
    if sys.stdout.isatty():
        markdown(view.summary, _COLOURS[view.verdict.mode])
    else:
        # Scripts look for the verdict on a line of its own.
        decided = (" ".join(filter(None, [each.mode, each.option])) for each in view.verdict.decisions)
        click.echo("\n".join(["", *decided, "", view.summary]), nl=False)
    if view.gate and not view.gate.passed:
        click.secho("\n" + text.line(f"Fails --fail-on {view.gate.fail_on}: {'; '.join(view.gate.why)}."), fg="red")
        severities = get_args(Severity)
        for each in view.findings:
            if severities.index(each.severity) <= severities.index(view.gate.fail_on) and not view.ledger.decided:
                item(
                    "-",
                    f"{each.title} (to accept it: tribunal settle --dismiss {each.lead.id} {view.run.address})",
                    indent=4,
                )
    ending(view, [], "verdict.md")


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
            made = owner.amend(state := PanelState(opened), text.line(said), claims)
            state.refresh()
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
@click.option("--all", "every", is_flag=True, help="Run the check of every finding, in the sandbox, without asking.")
@click.option("--holds", multiple=True, metavar="ID", help="Record that you found this claim true.")
@click.option(
    "--refuted",
    multiple=True,
    metavar="ID",
    help="Record that you found this claim false, or that this remark is no objection.",
)
@click.option(
    "--dismiss", multiple=True, metavar="ID", help="Accept this finding as it is, so that later reviews pass over it."
)
@click.option(
    "--decide",
    type=click.Choice(["ship", "dont"], case_sensitive=False),
    help="Record your own decision beside the verdict.",
)
@click.option("--how", default="", metavar="TEXT", help="How you know, or why you decide so.")
@options.config
@options.result_format
def settle(
    run: Path | None,
    approved: tuple[str, ...],
    every: bool,
    holds: tuple[str, ...],
    refuted: tuple[str, ...],
    dismiss: tuple[str, ...],
    decide: Literal["ship", "dont"] | None,
    how: str,
    config: Path | None,
    format: str,
) -> None:
    """Run a claim's test script, or record what you found yourself.

    With no option, it shows each check that has not run, and asks what to do. The verdict is then worked out again.
    No model is called.
    """
    from tribunal.cli import output
    from tribunal.protocols.panel import dismissals, owner, rules
    from tribunal.protocols.panel.review import reuse
    from tribunal.protocols.panel.state import PanelState
    from tribunal.runs import archive
    from tribunal.runs.run import Run
    from tribunal.seats import select

    select.refuse_recursion()
    with Run.open(archive.find(run)) as opened, reuse.following(opened):
        state = PanelState(opened)
        named = [
            id.upper() if id.upper() in state.ledger.remarks else state.claim(id).id
            for id in (*approved, *holds, *refuted, *dismiss)
        ]
        if len(set(named)) < len(named):
            raise BadInput("one claim is named twice.")
        for id in (*holds, *refuted, *dismiss):
            why = how or options.prompt(
                f"Why dismiss {id}" if id in dismiss else f"How do you know about {id}", "--how"
            )
            if owner.find(state, id, id in holds, why, id in dismiss):
                click.echo(f"{id.upper()} is recorded in {dismissals.FILE}. Commit that file.", err=True)
        for id in approved:
            _run_check(state, id, config)
        for claim in rules.pending_checks(state.ledger) if every else ():
            if claim.severity:
                _run_check(state, claim.id, config, has_read=False)
        if decide:
            owner.decide(state, decide, how or options.prompt("Why", "--how"))
        if not (named or every or decide):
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


def _run_check(state: PanelState, id: str, config: Path | None, has_read: bool = True) -> None:
    from tribunal.checks import sandbox
    from tribunal.protocols.panel import owner
    from tribunal.runs import archive
    from tribunal.seats import config as configs

    settings = configs.load(archive.config_of(state.run.start.id, config))
    result = owner.approve(state, id, sandbox.working(settings), has_read)
    click.echo(text.for_log(text.printable(result.output)).rstrip(), err=True)
    click.echo(f"{result.claim}: {result.outcome}{f', since {result.why}' if result.why else ''}.", err=True)


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--run", type=options.PATH, metavar="RUN", help="The run whose fixes to apply. [default: the latest panel]"
)
@click.option("-y", "--yes", is_flag=True, help="Apply them without asking.")
def apply(ids: tuple[str, ...], run: Path | None, yes: bool) -> None:
    """Apply the fixes that made a finding's test pass.

    It shows the fixes of the findings named, or of all, and asks. If one no longer fits, no file is changed.
    """
    from tribunal.protocols.panel import apply as fixes
    from tribunal.seats import select

    select.refuse_recursion()
    state = fixes.panel_at(run)
    if not (found := fixes.working(state, ids)):
        click.echo(text.line(f"{state.run.shown} has no fix that was tested and works, so nothing was changed."))
        return
    fixes.planned(state, found)
    for finding in found:
        assert finding.fix
        click.secho(text.line(f"{finding.lead.id}: {finding.title}"), bold=True)
        patch(finding.fix.patch)
    if not yes and options.prompt("Apply", "--yes", "no", click.Choice(["yes", "no", "y", "n"], False))[0] != "y":
        click.echo("Nothing was changed.")
        return
    # Again, since a file may have changed while the question waited.
    fixes.write(files := fixes.planned(state, found))
    together = " Each fix was tested alone, so run your tests." * (len(found) > 1)
    click.echo(f"Changed {text.count(len(files), 'file')}.{together}")
