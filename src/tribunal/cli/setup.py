"""Commands that set Tribunal up."""

from pathlib import Path

import click

from tribunal import text
from tribunal.cli import options, output


@click.command()
@options.seats
@options.config
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=60.0,
    metavar="SECONDS",
    help="Time limit for each call. [default: 60]",
)
@options.as_json
def doctor(seats: tuple[str, ...], config: Path | None, timeout: float, as_json: bool) -> int:
    """Try each seat and the sandbox, and say how to fix what fails.

    It makes up to two small calls to each seat. Exit 1 if a seat fails, or too few work for a panel.
    """
    return examine(config, list(seats), timeout, as_json)


def examine(config: Path | None, seats: list[str], timeout: float, as_json: bool = False, others: bool = True) -> int:
    from tribunal.doctor import diagnose
    from tribunal.seats.config import load

    found = diagnose(load(config), seats, timeout)
    if as_json:
        output.json(found)
        return int(not found.ok)
    word = {True: "yes", False: "NO", None: "-"}
    rows = [
        (
            s.name,
            s.family,
            ", ".join(filter(None, [s.model or "default", s.effort])),
            word[s.installed],
            s.version or "-",
            word[s.logged_in],
            word[s.answers],
            word[s.reads],
            s.note or "",
        )
        for s in found.seats
    ]
    output.table(("Seat", "Family", "Model", "Installed", "Version", "Logged in", "Answers", "Reads", ""), rows)
    click.echo(f"\nThe sandbox for checks {'works' if found.sandbox else 'does not work'}.")
    if project := found.project:
        said = {
            True: f"This project imports in the sandbox: {', '.join(project.tried)}.",
            False: f"This project does not import in the sandbox, so checks of it may give no result: {project.cause}",
            None: f"Importing this project in the sandbox was not tried: {project.cause}",
        }
        click.secho(text.line(said[project.ok]), fg="yellow" if project.ok is False else None)
    click.echo()
    if found.others and others:
        output.table(
            ("Not in use", "Installed", ""),
            [(s.name, "yes" if s.installed else "no", s.note or "") for s in found.others],
        )
    for problem in found.problems:
        click.secho(f"\n{text.line(problem)}", fg="red")
    return int(not found.ok)


@click.command()
@options.config
@options.project
def mcp(config: Path | None, project: Path | None) -> None:
    """Serve reviews and panels to an agent, over MCP on stdio."""
    from tribunal import extras
    from tribunal.evidence.freeze import project_root

    extras.require("mcp", "tribunal mcp")
    from tribunal.hosts.server import serve

    serve(project.resolve() if project else project_root(None, []), config)


@click.group()
def install() -> None:
    """Install the skill for agents, or the git hook."""


@install.command()
@click.option("--pre-push", is_flag=True, help="Review what is pushed, and stop the push if a serious finding stands.")
def hook(pre_push: bool) -> None:
    """Lint records before each commit, or review before each push. A hook that is already there keeps running."""
    from tribunal.lint import hook

    click.echo(text.line(hook.install(pre_push)))


@install.command()
@click.option("--project", type=options.PATH, metavar="DIR", help="Install it in this project, and not in your home.")
def skill(project: Path | None) -> None:
    """Teach Claude Code, Codex, Gemini CLI and others to run a panel."""
    from tribunal.hosts import skill

    for done in skill.install(project):
        click.echo(text.line(done))
