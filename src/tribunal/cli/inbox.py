"""`tribunal inbox`."""

import shlex
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tribunal import limits, text
from tribunal.cli import options, output

if TYPE_CHECKING:
    from tribunal.protocols.items import Item


@click.command()
@click.argument("id", required=False, metavar="[ITEM")
@click.argument("choice", required=False, metavar="[CHOICE")
@click.argument("words", required=False, metavar="[TEXT]]]")
@click.option(
    "--delta", metavar="TEXT", help='For an outcome: one change to how you write briefs, or "no change" and why.'
)
@click.option("--dir", "where", type=options.PATH, metavar="DIR", help="The runs to look in. [default: this project's]")
@click.option(
    "--all", "every", is_flag=True, help="Also list disagreements and verdicts that leave the decision to you."
)
@click.option("--web", is_flag=True, help="Serve the inbox as a web page, on this machine only.")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="The port for --web.")
@options.config
@options.as_json
def inbox(
    id: str | None,
    choice: str | None,
    words: str | None,
    delta: str | None,
    where: Path | None,
    every: bool,
    web: bool,
    port: int | None,
    config: Path | None,
    as_json: bool,
) -> None:
    """List what waits for you, and act on it.

    Give an ITEM to see its choices, and a CHOICE too to carry it out. A TEXT of "-" is read from stdin.
    """
    from tribunal import extras
    from tribunal.inbox import acting, items

    if web:
        extras.require("web", "tribunal inbox --web")
        from tribunal.inbox.web import serve

        serve(
            where,
            config,
            port,
            lambda url: click.echo(f"The inbox is at {url}\nKeep that address to yourself. Ctrl-C ends it."),
        )
    elif id is None:
        found = items.gather(where)
        _list([item for source in found for item in source.items if not item.done], every, as_json, where)
        for reason in filter(None, (source.fault for source in found)):
            click.echo(text.line(f"Left out: {reason}"), err=True)
    elif choice is None:
        _show(items.find(where, id), as_json, where)
    else:
        item = items.find(where, id)
        if words == "-" or (words is None and choice == "answer"):
            words = sys.stdin.read(limits.TEXT_BYTES + 1)
        elif words is None and choice in item.choices and choice in items.NEEDS_TEXT:
            words = options.prompt(items.NEEDS_TEXT[choice], "a TEXT")
        if delta is None and item.kind == "outcome" and choice in item.choices:
            delta = options.prompt(items.DELTA, "--delta")
        done = acting.act(item, choice, words or "", delta or "", config)
        if choice == "show" and not as_json:
            click.echo(f"{text.printable(item.body)}\n")
        said = text.line(f"{done.said} {done.next_command}")
        output.json({"format": 1, "item": item.id, "message": said}) if as_json else click.echo(said)


def _list(found: list["Item"], every: bool, as_json: bool, where: Path | None) -> None:
    waiting = [item for item in found if item.waiting or every]
    if as_json:
        output.json({"format": 1, "items": [_row(item) for item in waiting]})
    elif not waiting:
        click.echo("Nothing waits for you.")
    else:
        rows = [(item.id, item.kind, item.folder.name, textwrap.shorten(item.title, 70)) for item in waiting]
        output.table(("Item", "Kind", "Run", ""), rows)
        click.secho(f'\nOpen one with "tribunal inbox ITEM{_in(where)}".', dim=True)
    if len(found) > len(waiting) and not as_json:
        more = f"{len(found) - len(waiting)} more can be acted on, such as a disagreement or a decision that is yours"
        click.secho(f'{more}: "tribunal inbox --all{_in(where)}".', dim=True)


def _in(where: Path | None) -> str:
    return f" --dir {shlex.quote(str(where))}" if where else ""


def _show(item: "Item", as_json: bool, where: Path | None) -> None:
    from tribunal.cli.terminal import disagreement

    if as_json:
        output.json(_row(item) | {"body": item.body})
        return
    click.secho(text.line(item.title), bold=True, err=True)
    click.echo(text.printable(item.body))
    if item.block:
        disagreement(item.block, choices=False)
    click.echo(f"\n{item.done}".rstrip(), err=True)
    for choice, meaning in item.choices.items():
        click.echo(text.printable(f"{meaning}:\n  tribunal inbox {item.id} {choice}{_in(where)}"), err=True)


def _row(item: "Item") -> dict[str, object]:
    from tribunal.runs import archive

    return {
        "id": item.id,
        "kind": item.kind,
        "run": archive.shown(item.folder),
        "title": item.title,
        "choices": list(item.choices),
    }
