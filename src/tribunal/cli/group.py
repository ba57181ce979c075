"""The `tribunal` command, with its subcommands listed by job."""

import sys

import click

from tribunal.cli import (
    archive,
    ask,
    audit,
    by_hand,
    debate,
    draft,
    inbox,
    lint,
    panel,
    refine,
    review,
    run,
    setup,
    study,
)

JOBS: dict[str, list[click.Command]] = {
    "Decide": [review.review, panel.panel, ask.ask, debate.debate, audit.audit],
    "Write": [draft.draft, refine.refine],
    "Continue a run": [run.resume, panel.amend, panel.settle, panel.apply, inbox.inbox],
    "Prepare, or run a panel by hand": [by_hand.scout, by_hand.new, by_hand.freeze, by_hand.claims],
    "Check records": [lint.lint, lint.verify],
    "Look back": [
        archive.list_runs,
        archive.show,
        archive.retro,
        archive.calibration,
        archive.export,
    ],
    "Measure": [study.study],
    "Set up": [setup.doctor, setup.install, setup.mcp],
}


class ByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{command.name:<11}", command.get_short_help_str(70)) for command in commands])


@click.group(
    cls=ByJob,
    commands=[command for commands in JOBS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="tribunal-kit", message="tribunal %(version)s")
@click.pass_context
def tribunal(context: click.Context) -> None:
    """Put a hard decision to models of different families, check what they quote, and keep the dissent."""
    starts_a_run = any(command.name == context.invoked_subcommand for command in (*JOBS["Decide"], *JOBS["Write"]))
    # Before the command's own options are read, since a slip in those is a failed attempt too.
    if starts_a_run and {"-h", "--help", "--dry-run"}.isdisjoint(sys.argv):
        from tribunal.runs import attempts

        attempts.note(None)
