"""Commands that check records."""

from pathlib import Path

import click

from tribunal import text
from tribunal.cli import options, output


@click.command()
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[PATH]...")
@click.option("--staged", is_flag=True, help="Check what is about to be committed, as git's index has it.")
@options.as_json
def lint(paths: tuple[Path, ...], staged: bool, as_json: bool) -> int:
    """Check briefs, ledgers, verdicts and retros.

    Each PATH is a file or a folder, by default this one. Other Markdown is ignored. Exit 1 on a finding.
    """
    from tribunal import lint as linter
    from tribunal.lint import folder

    if staged:
        from tribunal.lint.staged import staged as in_index
    findings, records = linter.check(in_index(list(paths)) if staged else folder.on_disk(list(paths) or [Path()]))
    if as_json:
        output.json({"format": 1, "records": records, "findings": findings})
    else:
        for finding in findings:
            click.echo(text.line(f"{finding.path}:{finding.line}: {finding.code} {finding.message}"))
    if records or findings or not staged:
        click.echo(f"{text.count(len(findings), 'finding')} in {text.count(records, 'record')}.", err=True)
    return int(bool(findings))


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
