"""Commands by which the owner steps into a run."""

import sys
from pathlib import Path

import click

from tribunal import limits, text
from tribunal.cli import options
from tribunal.errors import BadInput


@click.command()
@options.run
@click.argument("words", required=False, metavar="[TEXT]")
@click.option("-m", "--text", "message", metavar="TEXT", help="The amendment. [default: read from stdin]")
@click.option(
    "--claim", "claims", multiple=True, metavar="ID", help="Put this claim in dispute. So does naming it in TEXT."
)
def amend(run: Path | None, words: str | None, message: str | None, claims: tuple[str, ...]) -> None:
    """Add to a frozen brief, for all seats alike.

    RUN is a run's folder, or a brief that was frozen for a panel by hand.
    """
    from tribunal.evidence import seal
    from tribunal.protocols.panel import amend, by_hand
    from tribunal.protocols.panel.docket import Docket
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
            made = amend.amend(Docket(opened), text.line(said), claims)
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
    "--refuted", multiple=True, metavar="ID", help="Record that you found it false, or a remark no objection."
)
@click.option("--how", default="", metavar="TEXT", help="How you know.")
@options.config
@options.as_json
def settle(
    run: Path | None,
    approved: tuple[str, ...],
    holds: tuple[str, ...],
    refuted: tuple[str, ...],
    how: str,
    config: Path | None,
    as_json: bool,
) -> None:
    """Run a pending check, or record your own finding.

    With no option, it shows each pending check and asks. The verdict is derived again, and no seat is called.
    """
    from tribunal.cli import output, settling, summary
    from tribunal.protocols.panel import conclude
    from tribunal.protocols.panel import settle as owner
    from tribunal.protocols.panel.docket import Docket
    from tribunal.runs import archive
    from tribunal.runs.run import Run
    from tribunal.seats import bench

    bench.refuse_recursion()
    with Run.open(archive.find(run)) as opened:
        docket = Docket(opened)
        named = [
            id.upper() if id.upper() in docket.ledger.remarks else docket.claim(id).id
            for id in (*approved, *holds, *refuted)
        ]
        if len(set(named)) < len(named):
            raise BadInput("one claim is named twice.")
        for id in (*holds, *refuted):
            owner.find(docket, id, id in holds, how or options.prompt(f"How do you know about {id}", "--how"))
        for id in approved:
            settling.run_check(docket, id, config)
        if not named:
            settling.ask_about_each(docket, config)
        view = conclude.view(opened)
        output.json(view.result()) if as_json else summary.show(view)
