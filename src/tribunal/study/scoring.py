"""From trials and their truths to the figures, and from the gates to the verdict."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, product
from statistics import fmean

from msgspec.structs import replace

from tribunal import text
from tribunal.runs.events import SeatInfo
from tribunal.study import intervals
from tribunal.study.intervals import Estimate
from tribunal.study.metrics import METRICS, Case
from tribunal.study.plan import Gate, StudyPlan
from tribunal.study.result import GateRow, Lift, StudyResult
from tribunal.study.trial import ALONE, BEST, Stamp, Trial, Truth, Usage

_PANELS = ("panel", "checks")


class Scores:
    def __init__(self, plan: StudyPlan, trials: Sequence[Trial], truths: Mapping[str, Truth]) -> None:
        self.plan, self.trials, self.truths = plan, trials, truths
        self.alone = [arm for arm in plan.rows if arm.startswith(ALONE)]
        self.best = max(self.alone, key=lambda arm: sum(self.by_item(arm, plan.main_metric).values()), default=None)

    def by_item(self, arm: str, metric: str, lift: tuple[str, str] | None = None) -> dict[str, float]:
        """For a lift, only the bouts between its two arms count, and a baseline that failed is no win."""
        arm, one, over = (self.best or each if each == BEST else each for each in (arm, *(lift or (arm, arm))))

        def score(trial: Trial) -> float | None:
            if lift and metric != "errors" and trial.outcomes[over].answer == "error":
                return None
            bouts = [bout for bout in trial.bouts if one in bout.arms and over in bout.arms]
            return METRICS[self.plan.suite][metric].score(
                Case(arm, trial.outcomes[arm], self.truths[trial.item], bouts)
            )

        return self._over_repeats(score)

    def figure(self, arm: str, metric: str) -> Estimate | None:
        top = METRICS[self.plan.suite][metric].top
        return intervals.mean(list(self.by_item(arm, metric).values()), (0, top) if top else ())

    def lift(self, arm: str, over: str, metric: str) -> Estimate | None:
        top, base = METRICS[self.plan.suite][metric].top, self.by_item(over, metric, (arm, over))
        gains = [score - base[item] for item, score in self.by_item(arm, metric, (arm, over)).items() if item in base]
        return intervals.mean(gains, (-top, top) if top else ())

    def gate(self, gate: Gate) -> GateRow:
        """What could not be measured has not passed."""
        found = self.lift(gate.arm, gate.over, gate.metric) if gate.over else self.figure(gate.arm, gate.metric)
        tested = [] if not found else [found.low, found.high] if gate.over else [found.value]
        return GateRow(str(gate), gate.metric, bool(gate.over), found, bool(tested) and all(map(gate.admits, tested)))

    def disagreement(self) -> Estimate | None:
        def differ(trial: Trial) -> float | None:
            answers = {trial.outcomes[arm].answer for arm in self.alone}
            return None if "error" in answers or not answers else len(answers) > 1

        return intervals.mean(list(self._over_repeats(differ).values()), (0, 1))

    def correlations(self) -> dict[str, Estimate | None]:
        """Of being right. The higher it is, the less a second seat can add."""
        right = {arm.removeprefix(ALONE): self.by_item(arm, "accuracy").values() for arm in self.alone}
        return {
            f"{one} and {other}": intervals.pearson(list(zip(right[one], right[other], strict=True)))
            for one, other in combinations(right, 2)
        }

    def _over_repeats(self, score: Callable[[Trial], float | None]) -> dict[str, float]:
        scores = defaultdict(list)
        for trial in self.trials:
            if (value := score(trial)) is not None:
                scores[trial.item].append(value)
        return {item: fmean(values) for item, values in scores.items()}


def conclude(
    plan: StudyPlan,
    trials: Sequence[Trial],
    truths: Mapping[str, Truth],
    stamps: Sequence[Stamp],
    judge: SeatInfo | None,
    date: str,
) -> StudyResult:
    scores, review = Scores(plan, trials, truths), plan.suite == "review"
    gates = [scores.gate(gate) for gate in plan.gates]
    faulty = sum(truth.faulty for truth in truths.values())
    if plan.suite != "open":
        gates.append(GateRow("the items have both faults and clean controls", passed=0 < faulty < len(truths)))
    breaches = list(dict.fromkeys(breach for stamp in stamps for breach in stamp.breaches))
    if len({stamp.settings for stamp in stamps}) > 1:
        breaches.append("The settings of a seat or of the judge were not the same in every trial.")
    if judge and judge.name != plan.judge:
        breaches.append(f"The judge was {judge.name}, and the plan names {plan.judge}.")
    lifts = [
        Lift(arm, over, scores.lift(arm, over, plan.main_metric))
        for arm, over in product(_PANELS, plan.rows)
        if arm in plan.rows and plan.rows.index(over) < plan.rows.index(arm)
    ]
    outcomes = [outcome for trial in trials for outcome in trial.outcomes.values()]
    return StudyResult(
        verdict="AFFIRMED" if all(gate.passed for gate in gates) else "REJECTED",
        official=not breaches,
        simulation=any(info.scripted for stamp in stamps for info in (*stamp.seats, stamp.judge, judge) if info),
        date=date,
        n=len(truths),
        faulty=faulty,
        error_rate=round(fmean(outcome.answer == "error" for outcome in outcomes), 6),
        deviations=[*breaches, *plan.deviations, *_observed(trials)],
        gates=gates,
        figures={arm: {metric: scores.figure(arm, metric) for metric in plan.metrics} for arm in plan.rows},
        best=scores.best,
        lifts=lifts,
        disagreement=scores.disagreement() if review else None,
        correlations=scores.correlations() if review else {},
        spent=Usage.sum([trial.spent for trial in trials]),
        judge=judge,
        plan=plan,
        stamps=list(stamps),
        truths={item: replace(truth, test="", why="") for item, truth in truths.items()},
        trials=[_without_reviews(trial) for trial in trials],
    )


def _without_reviews(trial: Trial) -> Trial:
    """A review of a commit quotes its project, and a result is for publishing."""
    return replace(
        trial, outcomes={arm: replace(each, text="") if each.review else each for arm, each in trial.outcomes.items()}
    )


def _observed(trials: Sequence[Trial]) -> Iterator[str]:
    """Ways in which an arm was not what its name says."""
    if alike := sum(outcome.alike for trial in trials for outcome in trial.outcomes.values()):
        yield f"In {text.count(alike, 'trial')} every sample was the same text, so the sampled arm is one answer there."
    checked = [trial.outcomes["checks"].checks for trial in trials if "checks" in trial.outcomes]
    if checked and not any(checked):
        yield "No check settled a claim, so the arm checks says nothing of what checks add."
    if unjudged := sum(not bout.scores for trial in trials for bout in trial.bouts):
        yield f"{text.count(unjudged, 'comparison')} had no ruling, because an arm or the judge failed."
    reviews = (each.review for trial in trials for each in trial.outcomes.values() if each.review)
    if unlabelled := sum(review.false_blocker is None for review in reviews):
        yield f"{text.count(unlabelled, 'review')} got no label from the judge, and counted for neither side."
