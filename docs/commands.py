"""Write commands.md from each command's --help. A test fails when the two differ."""

from collections.abc import Iterator
from pathlib import Path

import click

from tribunal.cli.group import JOBS, tribunal

PAGE = Path(__file__).with_suffix(".md")
HEAD = """\
# Commands

`docs/commands.py` writes this page from `--help`. [Runs](runs.md) has the exit codes and the JSON.
"""


def helps(command: click.Command, parent: click.Context) -> Iterator[str]:
    context = click.Context(command, parent, command.name)
    yield f"### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        yield from helps(inner, context)


def page() -> str:
    top = click.Context(tribunal, info_name="tribunal", terminal_width=100, help_option_names=[])
    parts = [HEAD]
    for job, names in JOBS.items():
        parts += [f"## {job}\n", *(text for name in names for text in helps(tribunal.commands[name], top))]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
