"""The judge of a commit's reviews. It first compares two, knowing no more than they did, and then labels all."""

import random
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from tribunal import templating
from tribunal.errors import MalformedReply
from tribunal.evidence import freeze, git
from tribunal.evidence.snapshot import DIFF
from tribunal.evidence.tree import Tree
from tribunal.replies.json import Strict, read_json
from tribunal.replies.schema import STRING, array_of, object_of, one_of
from tribunal.runs.caller import Allowance, Caller, Question, seat_infos
from tribunal.runs.run import Run
from tribunal.seats.seat import Seat
from tribunal.study.judge import folder_name, walkover
from tribunal.study.runner import run_at, see_through
from tribunal.study.trial import Bout, Trial, Truth, Usage

_PAIRS = (("checks", "plain"), ("plain", "checks"))
_SIDE, _YES = one_of(["first", "second"]), {"type": "boolean"}


class Choice(Strict):
    why: str
    receive: Literal["first", "second"]
    trust: Literal["first", "second"]


class Label(Strict):
    why: str
    false_blocker: bool
    names_it: bool


class Labels(Strict):
    reviews: list[Label]


async def judged(trial: Trial, folder: Path, judge: Seat, allowance: Allowance | None, truth: Truth) -> Trial:
    model = Run.read((folder / "checks").resolve())
    start, outcomes = model.start, dict(trial.outcomes)
    freeze.thaw(start.snapshot, model.root, model.folder)
    tree, bouts = Tree(start.snapshot, model.root), {arms: walkover(trial, arms) for arms in _PAIRS}
    given = [arm for arm in outcomes if outcomes[arm].review]
    random.Random(trial.item).shuffle(given)

    def prompt(name: str, seat: Seat, arms: list[str], **more: object) -> str:
        reviews = [trial.outcomes[arm].text for arm in arms]
        return templating.render(
            f"core/templates/history/{name}.md", seat=seat, tree=tree, diff=DIFF, reviews=reviews, **more
        )

    async def compare(caller: Caller, number: int, arms: tuple[str, str]) -> Bout | None:
        schema = object_of(why=STRING, receive=_SIDE, trust=_SIDE)
        question = Question(
            f"compare-{number}",
            lambda seat: prompt("compare", seat, list(arms)),
            lambda _: schema,
            lambda raw: read_json(raw, Choice),
            optional=True,
        )
        if not (said := await caller.answers("A", question)):
            return None
        trusted = {arm: {"trusted": int(arm == arms[said[-1].trust == "second"])} for arm in arms}
        return Bout(arms, arms[said[-1].receive == "second"], trusted)

    def read_labels(raw: str) -> list[Label]:
        if len(labels := read_json(raw, Labels).reviews) != len(given):
            raise MalformedReply(f"it needs one entry for each of the {len(given)} reviews")
        return labels

    async def label(caller: Caller) -> None:
        flags = ("--no-ext-diff", "--no-show-signature", "--format=%B")
        fix = git.ask(model.root, "show", *flags, truth.fix.commit, "--") if truth.fix else ""
        entry = object_of(why=STRING, false_blocker=_YES, names_it=_YES)
        question = Question(
            "label",
            lambda seat: prompt("label", seat, given, fix=fix, tests=truth.fix.tests if truth.fix else ()),
            lambda _: object_of(reviews=array_of(entry, len(given), len(given))),
            read_labels,
            optional=True,
        )
        labels = dict(zip(given, (await caller.answers("A", question) or [[]])[-1], strict=False))
        for arm, review in ((arm, review) for arm in given if (review := outcomes[arm].review)):
            said = labels.get(arm)
            named = said.names_it if said and truth.fix else None
            outcomes[arm] = replace(
                outcomes[arm], review=replace(review, named=named, false_blocker=said.false_blocker if said else None)
            )

    async def rule(caller: Caller) -> None:
        for number, arms in enumerate(_PAIRS, 1):
            bouts[arms] = bouts[arms] or await compare(caller, number, arms)
        if given:
            await label(caller)

    shared = {key: getattr(start, key) for key in ("title", "brief", "snapshot", "plan")}
    with run_at(folder / folder_name(judge), "panel", seats=seat_infos([judge]), root=model.root, **shared) as run:
        await see_through(run, [judge], rule, allowance)
    ruled = tuple(bout or Bout(arms) for arms, bout in bouts.items())
    return replace(trial, outcomes=outcomes, spent=Usage.sum([trial.spent, Usage.of(run.calls)]), bouts=ruled)
