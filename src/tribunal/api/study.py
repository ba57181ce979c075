"""What `tribunal study` does, from Python."""

from datetime import date
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.protocols.start import Place, consented, path
from tribunal.records.result import to_json
from tribunal.runs import archive
from tribunal.runs.caller import Allowance, seat_infos
from tribunal.runs.progress import Progress
from tribunal.seats import config as configs
from tribunal.study import items, judge, method, registration, report, scoring, sealing
from tribunal.study import plan as plans
from tribunal.study.folder import RESULT, Folder
from tribunal.study.method import Cast, Study
from tribunal.study.result import Standing, StudyResult
from tribunal.study.sealing import Sealed
from tribunal.study.trial import Trial, Usage


def study(
    plan: Place,
    *,
    out: Place | None = None,
    config: Place | None = None,
    checks: str | None = None,
    shard: tuple[int, int] = (1, 1),
    register: bool = False,
    dry_run: bool = False,
    max_calls: int | None = None,
    progress: Progress | None = None,
) -> StudyResult | Standing:
    """Run a plan, or go on with it, and score it once every trial is done.

    Raises BadInput before any call, and Incomplete if a seat is out of service or `max_calls` is reached.
    """
    place, say = Path(plan), (progress or Progress()).say
    if not 1 <= shard[0] <= shard[1]:
        raise BadInput(f"--shard is {shard[0]}/{shard[1]}. In I/N, I runs from 1 to N.")
    design = plans.read(place)
    entries = items.read(design, place.parent)
    sealed = sealing.seal(entries, design)
    folder = Folder(path(out) or Path(archive.FOLDER, f"study-{place.stem}"))
    schedule = [(each, repeat) for repeat in range(1, design.repeats + 1) for each in sealed]
    hashes = registration.of_design(design, sealed) | registration.of_prompts(design)

    def finished() -> list[Trial]:
        return [trial for each, repeat in schedule if (trial := folder.trial(each.item.id, repeat))]

    def standing(state: Literal["planned", "registered", "shard done"], breaches: list[str]) -> Standing:
        least, most = method.calls(design, sealed)
        return Standing(
            state=state,
            folder=str(folder.path),
            trials=len(schedule),
            left=len(schedule) - len(finished()),
            min_calls=least,
            max_calls=most,
            breaches=breaches,
        )

    registered = registration.committed(place)
    if dry_run:
        return standing("planned", registration.breaches(registered[1], hashes))
    if register:
        disk.write(registration.place(place), to_json(hashes))
        return standing("registered", [])

    settings = configs.load(path(config))
    cast = Cast.of(design, settings)
    sandbox = consented(checks, settings) if "checks" in design.arms else None
    if "checks" in design.arms and not sandbox:
        raise BadInput("the plan's checks arm runs the seats' scripts, which needs your consent. Add --checks sandbox.")
    work = Study(design, sealed, cast, folder, registered, sandbox, _allowance(max_calls, folder))
    stamp = work.stamp()
    folder.refuse_another(stamp)
    if known := folder.result():
        return known
    work.rehearse()
    for breach in stamp.breaches:
        say(f"This study is unofficial. {breach}")
    for seat in cast.everyone:
        seat.prepare(say)

    mine = schedule[shard[0] - 1 :: shard[1]]
    due = [(each, repeat) for each, repeat in mine if not folder.trial(each.item.id, repeat)]
    say(f"Study {folder.path}: {len(due)} of {len(schedule)} trials to run.")

    async def run(job: tuple[Sealed, int]) -> None:
        trial = await work.trial(*job)
        said = ", ".join(f"{arm} {outcome.answer}" for arm, outcome in trial.outcomes.items())
        say(f"{trial.item}, repeat {trial.repeat}: {said}")

    method.side_by_side(due, run, cast.everyone)
    if len(trials := finished()) < len(schedule):
        return standing("shard done", list(stamp.breaches))
    truths = {entry.item.id: entry.truth for entry in entries}
    info = seat_infos([cast.judge])[0] if cast.judge else None
    result = scoring.conclude(design, trials, truths, folder.stamps(), info, date.today().isoformat())
    report.publish(result, folder.path)
    return result


def stored(folder: Place) -> StudyResult:
    """A finished study, as it was concluded. It needs no plan, no item and no seat."""
    if result := Folder(Path(folder)).result():
        return result
    raise BadInput(f'{folder} has no {RESULT}. To run or finish a study, give its plan: "tribunal study PLAN".')


def judge_again(
    folder: Place,
    name: str,
    *,
    config: Place | None = None,
    max_calls: int | None = None,
    progress: Progress | None = None,
) -> StudyResult:
    """Put a finished study's advice before another judge. The first result stays, and the new one goes beside it."""
    first, home = stored(folder), Folder(Path(folder))
    if not first.judge:
        raise BadInput(f"code scored the study in {folder}, so there is nothing for a judge to do.")
    if name == first.judge.name:
        return first
    arbiter = judge.seated(name, first.plan, configs.load(path(config)), first.stamps[0].seats)
    beside = Folder(home.path / judge.folder_name(arbiter))
    if known := beside.result():
        return known
    arbiter.prepare((progress or Progress()).say)
    allowance = _allowance(max_calls, home)

    async def rule(trial: Trial) -> Trial:
        # The result of a study on history does not have the reviews.
        whole = replace(home.trial(trial.item, trial.repeat) or trial, spent=Usage(tokens=0))
        place, truth = home.of(trial.item, trial.repeat), first.truths[trial.item]
        return await method.judged(first.plan, whole, place, arbiter, allowance, truth)

    trials = method.side_by_side(first.trials, rule, [arbiter])
    today = date.today().isoformat()
    result = scoring.conclude(first.plan, trials, first.truths, first.stamps, seat_infos([arbiter])[0], today)
    report.publish(result, beside.path)
    return result


def _allowance(most: int | None, folder: Folder) -> Allowance | None:
    return None if most is None else Allowance(most, folder.calls_made())
