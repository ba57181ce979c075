"""The blind judge of open decisions. It needs only a trial's folder, so a finished study can be judged again."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from tribunal import templating
from tribunal.errors import BadInput
from tribunal.evidence import freeze
from tribunal.evidence.tree import Tree
from tribunal.replies.json import Strict, read_json
from tribunal.replies.schema import Schema, object_of, one_of
from tribunal.runs.caller import Allowance, Caller, Question, seat_infos
from tribunal.runs.events import SeatInfo
from tribunal.runs.run import Run
from tribunal.seats import select
from tribunal.seats.config import Config
from tribunal.seats.seat import Seat
from tribunal.study.metrics import CRITERIA, TOP_SCORE
from tribunal.study.plan import StudyPlan
from tribunal.study.runner import run_at, see_through
from tribunal.study.trial import ALONE, Bout, Trial, Usage

Score = Annotated[int, msgspec.Meta(ge=0, le=TOP_SCORE)]


class Scores(Strict):
    risks: Score
    discrimination: Score
    honesty: Score
    concision: Score


class Ruling(Strict):
    first: Scores
    second: Scores
    better: Literal["first", "second"]


def seated(name: str, plan: StudyPlan, settings: Config, seats: Sequence[SeatInfo]) -> Seat:
    select.refuse_recursion()
    judge = select.build(name, settings)
    if not settings.one_family and (kin := [info.name for info in seats if info.family == judge.family]):
        raise BadInput(f"the judge {name} is of the family of seat {kin[0]}. Choose another, or set one_family.")
    if judge.config.manual:
        raise BadInput(f"the judge {name} is manual, and a study runs unattended. Choose another.")
    judge.check()
    return judge.at(plan.temperature, plan.seed)


def folder_name(judge: Seat) -> str:
    return "judge-" + re.sub(r"[^\w.-]", "_", judge.name)


async def judged(trial: Trial, folder: Path, judge: Seat, allowance: Allowance | None) -> Trial:
    model = Run.read((folder / "alone-A").resolve())
    start, bouts = model.start, {arms: walkover(trial, arms) for arms in _pairs(trial)}
    freeze.thaw(start.snapshot, model.root, model.folder)
    tree = Tree(start.snapshot, model.root)
    files = {name: tree.content(name) or "" for name in start.snapshot.artifacts}

    def ask(step: str, arms: tuple[str, str]) -> Question[Ruling]:
        return Question(
            step,
            prompt=lambda _: templating.render(
                "core/templates/study/judge.md",
                brief=start.brief,
                files=files,
                advice=[trial.outcomes[arm].text for arm in arms],
            ),
            schema=lambda _: _schema(),
            read=lambda raw: read_json(raw, Ruling),
            optional=True,
            told_as="judge",
        )

    async def rule(caller: Caller) -> None:
        for number, arms in enumerate(bouts, 1):
            if not bouts[arms]:
                said = await caller.ask_all({"A": ask(f"judge-{number}", arms)})
                bouts[arms] = _bout(arms, said["A"][-1]) if said["A"] else None

    shared = {key: getattr(start, key) for key in ("title", "brief", "snapshot", "plan")}
    with run_at(folder / folder_name(judge), "panel", seats=seat_infos([judge]), root=model.root, **shared) as run:
        await see_through(run, [judge], rule, allowance)
    spent = Usage.sum([trial.spent, Usage.of(run.calls)]) if run.calls else trial.spent
    return replace(trial, spent=spent, bouts=tuple(bout or Bout(arms) for arms, bout in bouts.items()))


def _pairs(trial: Trial) -> Iterator[tuple[str, str]]:
    """Each panel against each seat alone, in both orders."""
    alone = [arm for arm in trial.outcomes if arm.startswith(ALONE)]
    for panel, seat in product([arm for arm in trial.outcomes if arm not in alone], alone):
        yield from ((panel, seat), (seat, panel))


def walkover(trial: Trial, arms: tuple[str, str]) -> Bout | None:
    """An arm that failed loses without a call."""
    standing = [arm for arm in arms if trial.outcomes[arm].answer != "error"]
    return None if len(standing) == 2 else Bout(arms, next(iter(standing), None))


def _bout(arms: tuple[str, str], ruling: Ruling) -> Bout:
    scores = map(msgspec.structs.asdict, (ruling.first, ruling.second))
    return Bout(arms, arms[ruling.better == "second"], dict(zip(arms, scores, strict=True)))


def _schema() -> Schema:
    scores = object_of(**{name: {"type": "integer", "enum": list(range(TOP_SCORE + 1))} for name in CRITERIA})
    return object_of(first=scores, second=scores, better=one_of(["first", "second"]))
