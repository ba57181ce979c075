"""Commands for preparing a panel, or running one by hand."""

from pathlib import Path

import click

from tribunal import kit, text
from tribunal.cli import options, output


@click.command()
def scout() -> int:
    """Print a prompt that finds decisions worth a panel.

    Give it to an agent in your project: claude -p "$(tribunal scout)"
    """
    from tribunal.scout import main

    return main([])


@click.command()
@click.argument("form", type=click.Choice(["brief", "ledger", "verdict", "retro", "ach"], case_sensitive=False))
@click.argument("file", type=options.PATH, required=False)
def new(form: str, file: Path | None) -> None:
    """Print a blank form, or write it to FILE."""
    blank = Path(kit.ROOT, "core", "templates", f"{form}.md").read_text("utf-8")
    if file is None:
        click.echo(blank, nl=False)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8") as target:
        target.write(blank)


@click.command()
@click.argument("brief", type=options.PATH)
@options.project
@options.as_json
def freeze(brief: Path, project: Path | None, as_json: bool) -> None:
    """Check a brief and record its files, for a panel run by hand.

    It writes a file of hashes (the seal) beside the brief. "lint" and "verify" then notice any change, and "claims"
    checks citations against the files as they were at this moment.
    """
    from tribunal.evidence import seal
    from tribunal.protocols.panel import by_hand

    sealed = by_hand.freeze(brief, project, lambda line: click.echo(text.line(line), err=True))
    files = text.count(len(sealed.snapshot.files), "file")
    if as_json:
        output.json(sealed)
    else:
        click.echo(text.line(f"{brief} and {files} are frozen as of {sealed.date}, in {seal.beside(brief)}."))
        click.echo(f"sha256 {sealed.digest}")


@click.command()
@click.argument("answers", nargs=-1, required=True, type=options.PATH, metavar="ANSWER...")
@click.option("--brief", type=options.PATH, metavar="FILE", help="Check citations against this brief's files.")
@options.project
@options.as_json
def claims(answers: tuple[Path, ...], brief: Path | None, project: Path | None, as_json: bool) -> int:
    """Turn the seats' saved first answers into a table of claims.

    The files are taken as the answers of seats A, B, C, in order. Exit 1 if an answer is malformed.
    """
    from tribunal import templating
    from tribunal.protocols.panel import by_hand
    from tribunal.records.result import to_json

    frozen = by_hand.as_frozen(brief, project) if brief else None
    listing, ledger, names = by_hand.read_saved(answers, frozen)
    table = to_json(listing) if as_json else templating.render("templates/ledger-table.md", ledger=ledger, who=names)
    click.echo(table, nl=False)
    dead = [f"{a.file} is malformed: {'; '.join(a.problems)}." for a in listing.answers if not a.valid]
    for message in (*listing.notes, *dead):
        click.echo(text.line(message), err=True)
    return int(bool(dead))
