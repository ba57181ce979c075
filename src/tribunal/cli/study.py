"""`tribunal study`."""

import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tribunal import text
from tribunal.cli import options, output
from tribunal.errors import BadInput

if TYPE_CHECKING:
    from tribunal.study.result import Standing, StudyResult


@click.command()
@click.argument("plan", type=options.PATH, required=False, metavar="PLAN|DIR")
@click.option("--mine", type=options.PATH, metavar="REPO", help="Build a suite and a plan from this clone's history.")
@click.option("--fixes", type=click.IntRange(min=1), metavar="N", help="With --mine, try N fixes. [default: 100]")
@click.option("--test", metavar="COMMAND", help="With --mine, how to run the test {files}. [default: pytest or node]")
@click.option("--register", is_flag=True, help="Write the plan's hashes beside it, for you to commit. Call no seat.")
@click.option("--dry-run", is_flag=True, help="Show the number of trials and calls. Call no seat.")
@click.option("--shard", metavar="I/N", help="Run only the Ith of N equal parts.")
@click.option("--judge", metavar="NAME", help="Have this seat judge the finished study in DIR again.")
@click.option("--out", type=options.PATH, metavar="DIR", help="The study's folder. [default: .tribunal/study-PLAN]")
@options.max_calls
@options.checks
@options.config
@options.as_json
def study(
    plan: Path | None,
    mine: Path | None,
    shard: str | None,
    judge: str | None,
    config: Path | None,
    as_json: bool,
    **how: Any,
) -> int:
    """Measure the protocols on your own seats.

    Run PLAN, or go on with it. Given the folder of a finished study, show its result. With --mine, find the regressions
    that a project once merged, by running its tests in the sandbox. Exit 1 if there are none.
    """
    mining = {name: value for name in ("fixes", "test") if (value := how.pop(name))}
    if mine and not (plan or shard or judge or how["register"] or how["dry_run"]):
        return _mine(mine, as_json, out=how["out"], config=config, **mining)
    if mine or mining or not plan:
        raise BadInput("give a PLAN, or --mine REPO. Only --out, --fixes, --test and --config go with --mine.")
    _study(plan, shard, judge, config, as_json, how.pop("max_calls"), how)
    return 0


def _mine(repository: Path, as_json: bool, **how: Any) -> int:
    from tribunal.api.mine import mine
    from tribunal.cli.progress import Lines

    found = mine(repository, progress=Lines(), **how)
    counts = f"Of {found.fixes} fixes, {found.confirmed} have a test that fails before them and passes after."
    if found.plan:
        said = f"Found {text.count(found.regressions, 'regression')} and {text.count(found.controls, 'control')}. "
        said += f'Check its plan, then run "tribunal study {shlex.quote(found.plan)} --checks sandbox".'
    elif found.fixes and not found.confirmed:
        said = 'The tests may not run in the sandbox. Install pytest, or give --test. "tribunal doctor" may say more.'
    else:
        said = "None of them mends a regression, so nothing was written. --fixes N looks further."
    output.json(found) if as_json else click.echo(f"{counts}\n{text.line(said)}")
    return int(not found.plan)


def _study(
    plan: Path,
    shard: str | None,
    judge: str | None,
    config: Path | None,
    as_json: bool,
    max_calls: int | None,
    how: dict[str, Any],
) -> None:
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
        result = (
            api.judge_again(plan, judge, config=config, max_calls=max_calls, progress=Lines())
            if judge
            else api.stored(plan)
        )
    else:
        result = api.study(
            plan, config=config, shard=(int(part[1]), int(part[2])), max_calls=max_calls, progress=Lines(), **how
        )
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
