"""Commands for preparing a panel, or running one by hand."""

from pathlib import Path

import click

from tribunal import kit, text
from tribunal.cli import options, output
from tribunal.errors import BadInput


@click.command()
def scout() -> int:
    """Print a prompt that finds decisions worth a panel.

    Give it to an agent in your project: claude -p "$(tribunal scout)"
    """
    from tribunal.scout import main

    return main([])


_ROUNDS = ("r0", "match", "r1", "r2")


@click.command()
@click.argument(
    "form", type=click.Choice(["brief", "ledger", "verdict", "retro", "ach", *_ROUNDS], case_sensitive=False)
)
@click.argument("file", type=options.PATH, required=False)
@click.argument("more", type=options.PATH, nargs=-1, metavar="[ANSWER]...")
@click.option("--brief", type=options.PATH, metavar="FILE", help="The brief that a round's prompt is for.")
@click.option("--seat", metavar="LETTER", help="In r1 and r2, print only this seat's prompt. [default: each in turn]")
@options.project
def new(
    form: str, file: Path | None, more: tuple[Path, ...], brief: Path | None, seat: str | None, project: Path | None
) -> None:
    """Print a blank form, or a round's prompt.

    A form is written to FILE, if you name one. For a round, the files are all the answers so far, with the seats in the
    same order each time: tribunal new r1 --brief brief.md r0-a.md r0-b.md match-a.md match-b.md
    """
    if form in _ROUNDS:
        if not brief:
            raise BadInput(f"the prompt for {form} needs --brief FILE.")
        _print_round(form, brief, [file, *more] if file else [], (seat or "").upper(), project)
        return
    if more or brief or seat:
        raise BadInput(
            f"a blank {form} takes one FILE at most. Answers, --brief and --seat go with a round, such as r1."
        )
    blank = Path(kit.ROOT, "core", "templates", f"{form}.md").read_text("utf-8")
    if file is None:
        click.echo(blank, nl=False)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8") as target:
        target.write(blank)


def _print_round(step: str, brief: Path, answers: list[Path], seat: str, project: Path | None) -> None:
    from tribunal.protocols.panel import by_hand
    from tribunal.protocols.panel.rounds_by_hand import Rounds

    rounds = Rounds(by_hand.as_frozen(brief, project), step, answers)
    if seat and rounds.files and seat not in rounds.files:
        raise BadInput(
            f'there is no seat "{seat}". The seats are {", ".join(rounds.files)}, in the order of the files.'
        )
    prompts = [each for each in rounds.prompts() if not (seat and each.seat) or each.seat == seat]
    for each in prompts:
        reader = f"seat {each.seat} ({rounds.files[each.seat].name})" if each.seat else "every seat"
        if len(prompts) > 1:
            click.echo(text.line(f"===== For {reader}. Paste it into a new chat, down to the next such line. ====="))
        click.echo(text.printable(each.text).rstrip() + "\n" * (len(prompts) > 1))
        if each.ids:
            key = ", ".join(f"{shown} is {id}" for shown, id in each.ids.items())
            click.echo(text.line(f"For your ledger, and not for {reader}: {key}."), err=True)
    if not rounds.is_due:
        click.echo("Nothing is left that this round would settle, so the method skips it.", err=True)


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
