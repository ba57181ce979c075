"""`tribunal study`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tribunal import text
from tribunal.cli import options, output
from tribunal.errors import BadInput

if TYPE_CHECKING:
    from tribunal.study.result import Standing, StudyResult


@click.command()
@click.argument("plan", type=options.PATH, metavar="PLAN|DIR")
@click.option("--register", is_flag=True, help="Write the plan's hashes beside it, for you to commit. Call no seat.")
@click.option("--dry-run", is_flag=True, help="Show the number of trials and calls. Call no seat.")
@click.option("--shard", metavar="I/N", help="Run only the Ith of N equal parts.")
@click.option("--judge", metavar="NAME", help="Have this seat judge the finished study in DIR again.")
@click.option("--out", type=options.PATH, metavar="DIR", help="The study's folder. [default: .tribunal/study-PLAN]")
@options.checks
@options.config
@options.as_json
def study(plan: Path, shard: str | None, judge: str | None, config: Path | None, as_json: bool, **how: Any) -> None:
    """Measure the protocols on your own seats.

    Run PLAN, or go on with it. Given the folder of a finished study, show its result.
    """
    from tribunal.api import study as api
    from tribunal.cli.progress import Lines
    from tribunal.study.result import Standing

    part = re.fullmatch(r"(\d{1,6})/(\d{1,6})", shard or "1/1")
    if not part:
        raise BadInput(f'--shard is "{shard}". It must be like 1/4.')
    if plan.is_dir() and (shard or any(how.values())):
        raise BadInput(f"{plan} is a folder, and takes only --judge, --config and --json. Give the plan's file.")
    if judge and not plan.is_dir():
        raise BadInput("--judge is for the folder of a finished study. The first judge is named in the plan.")
    result: StudyResult | Standing
    if plan.is_dir():
        result = api.judge_again(plan, judge, config=config, progress=Lines()) if judge else api.stored(plan)
    else:
        result = api.study(plan, config=config, shard=(int(part[1]), int(part[2])), progress=Lines(), **how)
    if as_json:
        output.json(result)
    elif isinstance(result, Standing):
        _standing(result, plan)
    else:
        _result(result)


def _standing(standing: "Standing", plan: Path) -> None:
    from tribunal.study import registration

    calls = f"{standing.min_calls:,} to {standing.max_calls:,} calls, not counting retries"
    said = {
        "planned": [f"It would be unofficial. {breach}" for breach in standing.breaches] or ["It is registered."],
        "registered": [f"Commit {plan} and {registration.place(plan)}, and then run it."],
        "shard done": [
            f"This shard is done, and {standing.left} of the trials are not.",
            f"Copy the other shards' trials/ into {standing.folder}, and run the command without --shard.",
        ],
    }
    for line in (f"{text.count(standing.trials, 'trial')}: {calls}.", *said[standing.state]):
        click.echo(text.line(line))


def _result(result: "StudyResult") -> None:
    from tribunal.study.report import View

    view = View(result)
    click.secho(text.line(f"{view.headline}: {result.plan.title}, n = {result.n}"), bold=True)
    click.echo()
    main, *others = view.scores
    rows = [
        [view.arm(arm), view.figure(row[main], main)]
        + [view.number(found.value, name) if (found := row[name]) else "-" for name in (*others, *view.costs)]
        for arm, row in result.figures.items()
    ]
    output.table(["arm", *view.scores, *view.costs], rows)
    click.echo()
    gates = [
        [
            "passed" if row.passed else "FAILED",
            row.gate,
            view.figure(row.found, row.metric, row.lift) * bool(row.metric),
        ]
        for row in result.gates
    ]
    output.table(["", "gate", "found [95% interval]"], gates)
    for deviation in result.deviations:
        click.echo(text.line(f"Deviation: {deviation}"))
