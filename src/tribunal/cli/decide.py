"""Commands that call seats. Each imports its work late, so that `--help` stays quick."""

from pathlib import Path
from typing import Any

import click

from tribunal.cli import options
from tribunal.errors import BadInput

_NO_REF = "\0"
"""What no command line can hold, so that `--diff "$UNSET"` is not taken for `--diff`."""


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH, metavar="BRIEF | -q QUESTION [PATH]... | --diff [REF]")
@click.option("-q", "--question", metavar="TEXT", help="Ask this about the PATHs, with no brief.")
@click.option("--approve", is_flag=True, help="The question asks for an approval.")
@click.option("--option", "options", multiple=True, metavar="TEXT", help="An option to choose from. Give two or more.")
@click.option(
    "--diff",
    is_flag=False,
    flag_value=_NO_REF,
    metavar="[REF]",
    help="Review the working tree against HEAD, or from where it left REF; or the range A..B.",
)
@click.option("--staged", is_flag=True, help="Review what is staged.")
@options.checks
@click.option("--challenge", is_flag=True, help="If the seats agree, ask each for its strongest attack on that.")
@click.option("--sides", is_flag=True, help="Have each seat argue one option.")
@click.option("--since", type=options.PATH, metavar="RUN", help="Say which of that run's defects are fixed.")
@click.option("--pause", is_flag=True, help="Stop after the match, so that you can correct it.")
@click.option("--gate", is_flag=True, help="Exit 1 unless the mode is ship. For approvals.")
@options.of_a_protocol
def panel(paths: tuple[Path, ...], as_json: bool, **settings: Any) -> int:
    """Put a decision to a panel, from brief to verdict."""
    from tribunal.api import panel as api
    from tribunal.cli.attend import attend

    brief = None
    settings["diff"] = {None: False, _NO_REF: True}.get(settings["diff"], settings["diff"])
    if settings["question"] is None and paths:
        if len(paths) > 1:
            raise BadInput("give one brief. To ask about several files, use -q QUESTION PATH...")
        brief, paths = paths[0], ()
    return attend(lambda progress: api.panel(brief, paths=paths, progress=progress, **settings), as_json)


@click.command()
@click.argument("question")
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[PATH]...")
@click.option("--continue", "continue_run", type=options.PATH, metavar="RUN", help="Add a turn to this run.")
@click.option("--max-claims", type=click.IntRange(min=1), default=4, metavar="N", help="For each seat. [default: 4]")
@options.of_a_protocol
def ask(as_json: bool, **settings: Any) -> int:
    """Get a quick second opinion that cannot hide a disagreement."""
    from tribunal.api import ask as api
    from tribunal.cli.attend import attend

    return attend(lambda progress: api.ask(progress=progress, **settings), as_json)


@click.command()
@options.run
@click.option("--without", multiple=True, metavar="SEAT", help="Go on without this seat. What it said still counts.")
@options.checks
@options.config
@options.max_calls
@options.max_cost
@options.as_json
def resume(as_json: bool, **settings: Any) -> int:
    """Go on with a run, repeating no finished call.

    RUN is a run's folder, and defaults to the latest.
    """
    from tribunal.api import conduct
    from tribunal.cli.attend import attend

    return attend(lambda progress: conduct.resume(progress=progress, **settings), as_json)
