"""Commands that read the archive and learn from it."""

from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tribunal import text
from tribunal.cli import options, output, pull_request
from tribunal.errors import BadInput

if TYPE_CHECKING:
    from tribunal.runs.view import View


archive_folder = click.argument("folder", type=options.PATH, required=False, metavar="[DIR]")
HELD = click.Choice(["yes", "no", "no-signal"], case_sensitive=False)


@click.command("list")
@archive_folder
@options.as_json
def list_runs(folder: Path | None, as_json: bool) -> None:
    """List the runs of this project, or those in DIR."""
    from tribunal.archive import listing

    runs = sorted(map(listing.listed, listing.folders(folder)), key=lambda run: run.date or "")
    if as_json:
        output.json({"format": 1, "runs": runs})
    elif runs:
        rows = [
            (r.date or "-", r.mode or r.state, "overdue" if r.overdue else r.verdict_held or "-", r.run) for r in runs
        ]
        output.table(("Date", "Mode", "Held", "Run"), rows)
    else:
        click.echo('No runs. Start one with "tribunal panel".', err=True)


@click.command()
@options.run
@click.option("--open", "in_browser", is_flag=True, help="Open its report.html in your browser.")
@pull_request.options
@options.result_format
def show(run: Path | None, in_browser: bool, pr: int | None, post: bool, format: str) -> None:
    """Show the result of a run."""
    from tribunal import disk, protocols
    from tribunal.archive import listing
    from tribunal.cli import output
    from tribunal.runs import archive
    from tribunal.runs.run import Run

    folder = archive.find(run, by_hand=not (in_browser or pr or post))
    if archive.is_run(folder):
        view = protocols.view(Run.read(folder))
        pull = pull_request.target_of(view, pr, post)
        output.FORMATS[format](view)
        if pull:
            pull.post(view.result(), view)
        if in_browser:
            _open(view)
    elif not (verdict := listing.record_file(folder, "verdict")):
        raise BadInput(f"{archive.shown(folder)} has neither a journal nor a verdict.md.")
    elif format == "json":
        output.json(listing.listed(folder))
    else:
        output.require_findings(format, "a panel by hand")
        click.echo(text.for_log(text.printable(disk.read_text(verdict, "verdict"))), nl=False)


@click.command()
@options.run
@click.option("--outcome", metavar="TEXT", help="What happened.")
@click.option("--held", "--verdict-held", type=HELD, help="Whether the verdict held.")
@click.option(
    "--delta", "--template-delta", metavar="TEXT", help='One change to how you write briefs, or "no change" and why.'
)
@click.option("--dissent", metavar="TEXT", help="The seats or claims whose dissent proved right, or none.")
@click.option("--missed", metavar="TEXT", help="What no seat saw, or none.")
@click.option(
    "--true", "true", multiple=True, metavar="ID", help="A claim that proved true. It counts in Brier scores."
)
@click.option("--false", "false", multiple=True, metavar="ID", help="A claim that proved false.")
@click.option("--date", "day", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="[default: today]")
def retro(
    run: Path | None, true: tuple[str, ...], false: tuple[str, ...], day: datetime | None, **given: str | None
) -> None:
    """Record how a verdict turned out.

    It asks for --outcome, --held and --delta if they are missing. With no option, it asks for every field.
    """
    from tribunal.archive import listing, outcomes
    from tribunal.records import retro as retro_fields
    from tribunal.runs import archive

    folder = archive.find(run, by_hand=True)
    outcomes.retro_of(folder)
    known = listing.retro_values(folder)
    interview = not any((*given.values(), *true, *false))
    # What is on record stays, unless it is given again.
    if not interview and retro_fields.has_outcome(known):
        recorded = {"outcome": "outcome", "held": "verdict_held", "delta": "template_delta"}
        given |= {flag: given[flag] or known.get(name) for flag, name in recorded.items()}
    settled = retro_fields.settled_claims(known) | {id.upper(): id in true for id in (*true, *false)}
    if both := {id.upper() for id in true} & {id.upper() for id in false}:
        raise BadInput(f"{min(both)} cannot have proved both true and false.")

    def answer(flag: str, question: str, default: str | None = None, kind: object = None) -> str:
        if given.get(flag) or (default is not None and not interview):
            return given.get(flag) or ""
        return options.prompt(question, f"--{flag}", default, kind)

    values = {
        "outcome_date": (day or date.today()).strftime("%Y-%m-%d"),
        "outcome": answer("outcome", "What happened"),
        "verdict_held": answer("held", "Did the verdict hold", kind=HELD),
        "dissent_confirmed_for": answer("dissent", "Whose dissent proved right", "none"),
        "missed_entirely": answer("missed", "What did every seat miss", "none"),
        "template_delta": answer("delta", 'One change to how you write briefs, or "no change" and why'),
        "claims_true": ", ".join(id for id, held in settled.items() if held) or ("none" if settled else ""),
        "claims_false": ", ".join(id for id, held in settled.items() if not held) or ("none" if settled else ""),
    }
    path = outcomes.record(folder, {name: value for name, value in values.items() if value})
    click.echo(text.line(f"Recorded in {archive.shown(path)}."))


@click.command()
@archive_folder
@options.as_json
def calibration(folder: Path | None, as_json: bool) -> None:
    """Score each seat's confidence against what proved true."""
    from tribunal.archive import listing, outcomes

    seats, skipped = outcomes.calibration(listing.folders(folder))
    for reason in skipped:
        click.echo(text.line(f"Left out: {reason}"), err=True)
    if as_json:
        output.json({"format": 1, "seats": seats})
        return
    rows = [(s.seat, "no-signal" if s.brier is None else f"{s.brier:.3f}", s.n, s.runs) for s in seats]
    output.table(("Seat", "Brier", "n", "Runs"), rows)
    click.echo("\nLower is better, and always saying 0.5 scores 0.250. Under five settled claims there is no signal.")


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@click.option("--coarse", is_flag=True, help="Give counts as 0, 1, 2-3 or 4+.")
def export(folder: Path, coarse: bool) -> None:
    """Print the recorded outcomes in DIR as de-identified JSON."""
    from tribunal.export import export as rows

    output.json(rows(str(folder), coarse))


def _open(view: "View") -> None:
    """A committed page could hold anything, so the one that is opened is made afresh from the journal."""
    import webbrowser

    from tribunal import disk
    from tribunal.runs.view import REPORT

    page = view.files()[REPORT] if view.run.journal.concluded else view.unfinished_page()
    path = view.run.folder / REPORT
    if not path.is_file() or path.read_bytes() != page.encode():
        disk.write(path := disk.cache_folder() / REPORT, page)
    if not webbrowser.open(path.as_uri()):
        click.echo(text.line(f"No browser was found. The report is {path}."), err=True)
