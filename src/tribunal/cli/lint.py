"""Commands that check records."""

import os
from pathlib import Path

import click

from tribunal import text
from tribunal.cli import options, output
from tribunal.errors import BadInput


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[PATH]...")
@click.option("--staged", is_flag=True, help="Check what is about to be committed, as git's index has it.")
@click.option("--ignore", multiple=True, metavar="CODE", help="Pass over the findings of this rule.")
@click.option(
    "--baseline",
    type=options.PATH,
    metavar="FILE",
    help="Pass over the findings that FILE lists. [default: tribunal-baseline.json, at the top of the project]",
)
@click.option("--write-baseline", is_flag=True, help="List today's findings there, so that only new ones count.")
@options.as_json
def lint(
    paths: tuple[Path, ...],
    staged: bool,
    ignore: tuple[str, ...],
    baseline: Path | None,
    write_baseline: bool,
    as_json: bool,
) -> int:
    """Check briefs, ledgers, verdicts and retros.

    Each PATH is a file or a folder, by default this one. Other Markdown is ignored. Exit 1 on a finding.
    """
    from tribunal import lint as linter
    from tribunal.lint import baseline as baselines
    from tribunal.lint import folder

    if staged and write_baseline:
        raise BadInput("give --staged or --write-baseline, not both.")
    if staged:
        from tribunal.lint.staged import staged as in_index
    linted = list(paths) or [Path()]
    found, records = linter.check(in_index(list(paths)) if staged else folder.on_disk(linted))
    top = _top(linted[0].resolve(), "tribunal.yaml", baselines.FILE)
    ignored = baselines.codes(ignore, "--ignore") | baselines.codes(_teams_codes(top), "tribunal.yaml")
    findings, file = [each for each in found if each.code not in ignored], baseline or top / baselines.FILE
    if write_baseline:
        baselines.write(findings, file, linted)
        click.echo(text.line(f"Wrote {os.path.relpath(file)}. Commit it."), err=True)
    findings = baselines.new(findings, file) if baseline or file.exists() else findings
    passed_over = len(found) - len(findings)
    if as_json:
        output.json(
            {"format": 1, "records": records, "findings": findings} | ({"ignored": passed_over} if passed_over else {})
        )
    else:
        for finding in findings:
            click.echo(text.line(f"{finding.path}:{finding.line}: {finding.code} {finding.message}"))
    if records or findings or not staged:
        more = f", and {passed_over} ignored or in the baseline" * bool(passed_over)
        click.echo(f"{text.count(len(findings), 'finding')} in {text.count(records, 'record')}{more}.", err=True)
    return int(bool(findings))


def _top(start: Path, *signs: str) -> Path:
    """Found without git, which would take as long as all the rest."""
    above = (start, *start.parents)
    return next((each for each in above if any((each / sign).exists() for sign in (*signs, ".git"))), Path.cwd())


def _teams_codes(top: Path) -> list[str]:
    if not (file := top / "tribunal.yaml").exists():
        return []
    from tribunal import disk
    from tribunal.protocols.panel.review import team

    codes = team.parse(disk.read_text(file, "settings"), os.path.relpath(file)).lint.ignore
    return [codes] if isinstance(codes, str) else codes


@click.command()
@options.run
@options.as_json
def verify(run: Path | None, as_json: bool) -> int:
    """Check that a run's files match its journal of events.

    No model is called. Exit 1 on a fault. Cited files that have changed since are reported as drift, which is no fault.
    """
    from tribunal.archive.verify import verify as check
    from tribunal.runs import archive

    folder = archive.find(run, by_hand=True)
    found = check(folder)
    if as_json:
        output.json(found)
        return int(not found.ok)
    lines = [
        *(f"{fault.path}:{fault.line}: {fault.message}" for fault in found.faults),
        *(f"drift: {path} has changed since it was frozen" for path in found.drift),
        *found.notes,
        f"{archive.shown(folder)} {'is consistent' if found.ok else 'failed verification'}.",
    ]
    click.echo("\n".join(map(text.line, lines)))
    return int(not found.ok)
