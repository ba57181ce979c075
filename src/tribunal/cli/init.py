"""`tribunal init`."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tribunal import text
from tribunal.cli import options, output
from tribunal.errors import BadInput

if TYPE_CHECKING:
    from tribunal.seats.config import Config
    from tribunal.seats.discovery import Found, Proposal

_DOCTOR_SECONDS = 120


@click.command()
@options.seats
@options.checks
@click.option("-y", "--yes", is_flag=True, help="Take the proposal without asking, even if it spends an API key.")
@click.option("--force", is_flag=True, help="Replace the seats that the config has. The old file is kept beside it.")
@click.option("--config", type=options.PATH, metavar="FILE", help="Config file to write in place of your own.")
def init(seats: tuple[str, ...], checks: str | None, yes: bool, force: bool, config: Path | None) -> int:
    """Find your CLIs, keys and local models, write the config, and try it.

    With no terminal it asks nothing: it uses no API key without --yes or --seat, and leaves checks as they are.
    """
    from tribunal.cli.setup import examine
    from tribunal.seats import config as configs
    from tribunal.seats import config_writer, discovery, select

    select.refuse_recursion()
    path, asks = config or configs.default_path(), sys.stdin.isatty() and not yes
    before = configs.load(path, skip_bad_seats=force) if path.exists() else configs.Config()
    found, fault = discovery.find(), _sandbox_fault(before)
    rows = [*((each.name, each.state) for each in found), ("sandbox", fault or "works")]
    output.table(("Found", ""), rows)
    click.echo()
    if checks == "sandbox" and fault:
        raise BadInput(fault)

    settings: dict[str, Any] = {}
    has = f"{path} already has the seats {', '.join(before.seats)}."
    if before.seats and not (force or (asks and click.confirm(f"{has} Replace them?"))):
        if seats and not asks:
            raise BadInput(f"{has} To replace them, add --force.")
        click.echo(text.line(f"{has} They are kept." + " To replace them, add --force." * (not asks)))
    else:
        proposal = _named(seats, before) if seats else _proposed(found, before, asks, yes)
        settings |= {"seats": proposal.seats, "one_family": proposal.one_family}
    if checks is None and asks and not fault:
        question = "Run the test scripts that the models write, in the sandbox, to prove what they find?"
        checks = "sandbox" if click.confirm(question, default=True) else "off"
    settings |= {"checks": checks} if checks and checks != before.checks else {}
    if settings:
        kept = config_writer.write(path, settings)
        click.echo(text.line(f"Wrote {path}." + f" The old one is {kept}." * bool(kept)))
        click.echo("".join(f"\n  {line}" for line in config_writer.rendered(_without_values(settings)).splitlines()))
    if settings.get("one_family"):
        click.echo("\nBoth seats are of one model family, and may share their blind spots. Every report will say so.")
    if (checks or before.checks) == "off" and not fault:
        click.echo('\nThe models\' test scripts will not be run. To allow them: "tribunal init --checks sandbox".')

    click.echo("\nTrying each seat…\n")
    if not (code := examine(path, [], _DOCTOR_SECONDS, others=False)):
        click.echo('Ready. In a project, run "tribunal review", or: tribunal ask "QUESTION" PATH')
    return code


def _without_values(settings: dict[str, Any]) -> dict[str, Any]:
    """A seat's variables may be keys."""
    seats = {
        name: seat | ({"env": list(seat["env"])} if "env" in seat else {})
        for name, seat in settings.get("seats", {}).items()
    }
    return settings | {"seats": seats} if seats else settings


def _sandbox_fault(config: Config) -> str | None:
    from tribunal.checks import sandbox

    try:
        sandbox.working(config)
    except BadInput as error:
        return str(error)
    return None


def _proposed(found: list[Found], before: Config, asks: bool, yes: bool) -> Proposal:
    from tribunal.seats import discovery, providers

    free, paid = discovery.propose(found, with_keys=False), discovery.propose(found, with_keys=True)
    keys, proposal = " and ".join(paid.paid_by), free
    if keys and (free.one_family > paid.one_family or not free.seats or free.seats.keys().isdisjoint(paid.seats)):
        question = f"Use {keys} for {' and '.join(paid.seats)}? Those calls are billed to you."
        # A key that merely lies in the shell is not spent beside a plan that works, unless the user says so.
        if click.confirm(question, default=not free.seats) if asks else yes and not free.seats:
            proposal = paid
        elif not free.seats and not asks:
            raise BadInput(f"the only seats found would spend {keys}. To agree to that, add --yes or --seat.")
        elif not asks:
            click.echo(
                f'{keys} is not used. To seat it, run "tribunal init --force" in a terminal, or name it with --seat.'
            )
    if asks and not (proposal.seats and click.confirm(f"Seat {_listed(proposal)}?", default=True)):
        while typed := click.prompt("Seats, such as: claude openrouter:MODEL", default="", show_default=False).strip():
            try:
                return _named(tuple(re.split(r"[\s,]+", typed)), before)
            except BadInput as error:
                click.echo(text.line(error), err=True)
        raise BadInput("no seats were chosen, so nothing was written.")
    if not proposal.seats:
        variables = ", ".join(each.key_env[0] for each in providers.known().values())
        raise BadInput(
            f"no seat was found. Log in to claude, codex, grok or agy; or set one of {variables}; or start Ollama. "
            'Then run "tribunal init" again.'
        )
    return proposal


def _listed(proposal: Proposal) -> str:
    return " and ".join(
        f"{name} ({entry['model']})" if "model" in entry else name for name, entry in proposal.seats.items()
    )


def _named(names: tuple[str, ...], before: Config) -> Proposal:
    import msgspec

    from tribunal.seats import discovery, select
    from tribunal.seats.config import SeatConfig

    seats = select.choose(msgspec.structs.replace(before, one_family=True), names)
    blank, entries = msgspec.structs.asdict(SeatConfig()), dict[str, Any]()
    for seat in seats:
        given = msgspec.structs.asdict(select.settings_of(seat.name, before))
        base = re.split("[:#]", seat.name)[0]
        tries = (base, *(f"{base}-{number}" for number in range(2, len(seats) + 2)))
        name = next(each for each in tries if each not in entries)
        entries[name] = {key: value for key, value in given.items() if value != blank[key]}
    return discovery.Proposal(entries, len({seat.family for seat in seats}) < len(seats), [])
