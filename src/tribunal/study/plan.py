"""The plan: all that is decided before a study's first call. It names seats, and never says how to run one."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from tribunal.errors import BadInput
from tribunal.protocols.audit.types import CEILING, HIGHEST_CEILING
from tribunal.records.value import Value
from tribunal.seats.config import Positive, Word, convert, read_yaml
from tribunal.study.metrics import METRICS, Suite
from tribunal.study.trial import ALONE, BEST

ARMS: dict[Suite, tuple[str, ...]] = {
    "review": ("alone", "sampled", "vote", "panel", "checks"),
    "audit": ("audit",),
    "open": ("alone", "panel", "checks"),
    "history": ("plain", "vote", "checks"),
}
Bound = Literal["at_least", "above", "at_most", "below"]
BOUNDS: tuple[Bound, ...] = ("at_least", "above", "at_most", "below")


class Source(Value, frozen=True, forbid_unknown_fields=True):
    path: Word
    fields: dict[str, Any] = {}
    """For a set in another format: an item whose strings are Jinja templates over the set's own fields."""


class Gate(Value, frozen=True, forbid_unknown_fields=True):
    arm: str
    metric: str
    over: str | None = None
    """The gate is then on the lift over that arm, and the whole interval must clear it."""
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None

    @property
    def bounds(self) -> dict[Bound, float]:
        return {name: getattr(self, name) for name in BOUNDS if getattr(self, name) is not None}

    def admits(self, value: float) -> bool:
        return all(
            {"at_least": value >= limit, "above": value > limit, "at_most": value <= limit, "below": value < limit}[
                name
            ]
            for name, limit in self.bounds.items()
        )

    def __str__(self) -> str:
        limits = " and ".join(f"{name.replace('_', ' ')} {limit:g}" for name, limit in self.bounds.items())
        return f"{self.arm} {self.metric}{f' over {self.over}' if self.over else ''} {limits}".strip()


class StudyPlan(Value, frozen=True, forbid_unknown_fields=True):
    title: Word
    suite: Suite
    items: Annotated[tuple[Source, ...], Meta(min_length=1)]
    seats: Annotated[tuple[Word, ...], Meta(min_length=1)]
    gates: Annotated[tuple[Gate, ...], Meta(min_length=1)]
    arms: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ()
    models: dict[str, str] = {}
    """By seat: the model that it must be."""
    only: tuple[str, ...] = ()
    sample: Positive | None = None
    seed: Annotated[int, Meta(ge=0)] = 0
    repeats: Positive = 1
    judge: Word | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = 0
    sampling_temperature: Annotated[float, Meta(gt=0, le=2)] | None = 0.8
    max_claims: Positive = 6
    max_iterations: Annotated[int, Meta(ge=1, le=HIGHEST_CEILING)] = CEILING
    deviations: tuple[str, ...] = ()
    """From the suite's own design, declared beforehand."""

    @property
    def rows(self) -> list[str]:
        """The arms as they are reported."""
        alone = [*(ALONE + seat for seat in self.seats), BEST]
        return [row for arm in self.arms for row in (alone if arm == "alone" else [arm])]

    @property
    def main_metric(self) -> str:
        return next(iter(METRICS[self.suite]))


def read(path: Path) -> StudyPlan:
    where, said = f"plan {path}", lowered(read_yaml(path, "plan") or {})
    if isinstance(said, dict):
        if "items" in said:
            sources = said["items"] if isinstance(said["items"], list) else [said["items"]]
            said["items"] = [{"path": each} if isinstance(each, str) else lowered(each) for each in sources]
        if isinstance(said.get("gates"), list):
            said["gates"] = [lowered(gate) for gate in said["gates"]]
        if isinstance(said.get("suite"), str):
            said["suite"] = said["suite"].lower()
    plan = convert(said, StudyPlan, where)
    try:
        return _checked(plan)
    except BadInput as error:
        raise BadInput(f"{where}: {error}") from None


def lowered(data: Any) -> Any:
    return {_word(str(key)): value for key, value in data.items()} if isinstance(data, dict) else data


def _word(said: str) -> str:
    return re.sub(r"[ -]", "_", said.strip().lower())


def _pick(said: str, known: list[str], what: str) -> str:
    if found := [name for name in known if _word(name) == _word(said)]:
        return found[0]
    raise BadInput(f'it has no {what} "{said}". Choose from {", ".join(known)}.')


def _checked(plan: StudyPlan) -> StudyPlan:
    """With every name spelled one way, and defaults filled in, so that its hash follows its meaning."""
    offered = list(ARMS[plan.suite])
    arms = {_pick(arm, offered, "arm") for arm in plan.arms} or set(offered)
    plan = replace(plan, arms=tuple(arm for arm in offered if arm in arms))
    if plan.suite == "history" and not (plan.judge and arms == set(offered)):
        raise BadInput("a study on history needs a judge, and all of its arms.")
    if plan.suite != "history" and arms & {"sampled", "checks"} and "panel" not in arms:
        raise BadInput("the arms sampled and checks are measured against the panel. Add the arm panel.")
    if plan.suite == "open" and not (plan.judge and {"alone", "panel"} <= arms):
        raise BadInput("open decisions need a judge, and the arms alone and panel for it to compare.")
    if plan.suite in ("review", "audit") and plan.judge:
        raise BadInput(f"code scores the suite {plan.suite}, so it takes no judge.")
    if stray := plan.models.keys() - {*plan.seats, plan.judge}:
        raise BadInput(f'models names "{min(stray)}", which is not among its seats.')

    known = list(METRICS[plan.suite])
    gates = tuple(_gate(gate, plan) for gate in plan.gates)
    if not any(gate.metric == plan.main_metric for gate in gates):
        raise BadInput(f"it needs a gate on {plan.main_metric}, or seats that decline everything would pass.")
    chosen = {_pick(metric, known, "metric") for metric in plan.metrics} or set(known)
    chosen |= {plan.main_metric, "errors", *(gate.metric for gate in gates)}
    return replace(plan, gates=gates, metrics=tuple(metric for metric in known if metric in chosen))


def _gate(gate: Gate, plan: StudyPlan) -> Gate:
    gate = replace(
        gate,
        arm=_pick(gate.arm, plan.rows, "arm"),
        metric=_pick(gate.metric, list(METRICS[plan.suite]), "metric"),
        over=_pick(gate.over, plan.rows, "arm") if gate.over else None,
    )
    top = METRICS[plan.suite][gate.metric].top
    highest = float("inf") if top is None else top
    if gate.arm == gate.over or (gate.admits(-highest if gate.over else 0) and gate.admits(highest)):
        raise BadInput(f'the gate "{gate}" tests nothing. Give it a limit that can be missed: {", ".join(BOUNDS)}.')
    if top is not None and any(abs(limit) > top for limit in gate.bounds.values()):
        raise BadInput(f'the gate "{gate}" is out of range: {gate.metric} runs from 0 to {top:g}.')
    return gate
