"""The `tribunal` command, with its subcommands listed by job."""

import importlib
import sys
from collections.abc import Iterator, Mapping

import click

JOBS = {
    "Decide": ["review", "panel", "ask", "debate", "audit"],
    "Write": ["draft", "refine"],
    "Continue a run": ["resume", "amend", "settle", "apply", "inbox"],
    "Prepare, or run a panel by hand": ["scout", "new", "freeze", "claims"],
    "Check records": ["lint", "verify"],
    "Look back": ["list", "show", "retro", "calibration", "export"],
    "Measure": ["study"],
    "Set up": ["demo", "init", "doctor", "install", "mcp"],
}
# Any other command is in the module of its own name.
_MODULES = {
    "run": ["resume"],
    "panel": ["amend", "settle", "apply"],
    "by_hand": JOBS["Prepare, or run a panel by hand"],
    "lint": ["verify"],
    "archive": JOBS["Look back"],
    "setup": ["doctor", "install", "mcp"],
}


class _Commands(Mapping[str, click.Command]):
    """A command's module is imported only when it is asked for, since a git hook waits for `lint` to start."""

    _names = tuple(name for names in JOBS.values() for name in names)

    def __getitem__(self, name: str) -> click.Command:
        if name not in self._names:
            raise KeyError(name)
        module = next((module for module, names in _MODULES.items() if name in names), name)
        defined = vars(importlib.import_module(f"tribunal.cli.{module}")).values()
        return next(each for each in defined if isinstance(each, click.Command) and each.name == name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class ByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{name:<11}", self.commands[name].get_short_help_str(70)) for name in names])


@click.group(
    cls=ByJob,
    commands=_Commands(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="tribunal-kit", message="tribunal %(version)s")
@click.pass_context
def tribunal(context: click.Context) -> None:
    """Put a hard decision to models of different families, check what they quote, and keep the dissent."""
    starts_a_run = context.invoked_subcommand in (*JOBS["Decide"], *JOBS["Write"])
    # Before the command's own options are read, since a slip in those is a failed attempt too.
    if starts_a_run and {"-h", "--help", "--dry-run"}.isdisjoint(sys.argv):
        from tribunal.runs import attempts

        attempts.note(None)
