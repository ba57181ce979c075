"""`tribunal demo`."""

import os
import shlex
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tribunal
from tribunal import text
from tribunal.cli import options
from tribunal.cli.run import run_and_print
from tribunal.errors import BadInput

if TYPE_CHECKING:
    from tribunal.records.result import DryRun, Result
    from tribunal.seats.config import Config


@click.command()
@click.option("--replay", is_flag=True, help="Use recorded answers, and call no model.")
@click.option("--local", is_flag=True, help="If you have no seats, download two small models and seat those.")
@options.seats
@options.config
def demo(replay: bool, local: bool, seats: tuple[str, ...], config: Path | None) -> int:
    """Review a small project whose last change hides a regression.

    It uses your seats (models), for 4 to 10 calls. If you have none, it shows the replay. The project is made in a
    temporary folder, and the seats' tests run in the sandbox.
    """
    from tribunal.api import demo as api
    from tribunal.seats import config as configs

    if replay and (local or seats or config):
        raise BadInput("--replay calls no model, so it takes no other option.")
    settings = configs.Config() if replay else configs.load(config)
    names = [] if replay else list(seats) or api.own_seats(settings)
    if names:
        _say(f"Seating {' and '.join(names)}.")
        return _review(
            tribunal.review, settings, seats=names, one_family=True, config=config and config.resolve(), keep=True
        )
    _say("This is a replay: the answers are recorded, and no model is called.")
    code = _review(api.replay, settings)
    if local:
        return _with_local_models()
    if not replay:
        _say('No seat was found, so that was the replay. Set yours up with "tribunal init", or add --local.')
    return code


def _with_local_models() -> int:
    from tribunal.api import demo as api
    from tribunal.seats import config as configs
    from tribunal.seats import select

    settings = configs.load(api.LOCAL_SEATS)
    seats = select.choose(settings, ())
    _say("\nNo seat was found, so two small open models now review it live. They take minutes, and cannot approve.")
    if wanted := [str(seat.model) for seat in seats if not seat.is_at_hand()]:
        _say(f"To download from Hugging Face: {' and '.join(wanted)}. Each is 5 to 6 GB, of which a third is kept.")
    code = _review(tribunal.review, settings, config=api.LOCAL_SEATS, keep=True)
    _say("The planted defect is the one that the replay proved. Any other finding of these models is likely false.")
    return code


def _review(start: Callable[..., "Result | DryRun"], settings: "Config", **given: Any) -> int:
    from tribunal.api import demo as api

    root, why = api.make_project(), api.why_no_sandbox(settings)
    with chdir(root):
        code = run_and_print(start, format="summary", project=root, checks="off" if why else "sandbox", **given)
    if why:
        _say(f"\nLeft out: the project's tests, the proof and the trial of the fix, since {why}")
    _say(
        f'\nTo look around: cd {shlex.quote(os.fspath(root))}, then "tribunal show --open"'
        + ' or "tribunal apply"' * (not why)
        + "."
    )
    return code


def _say(words: str) -> None:
    click.secho(text.printable(words), bold=True)
