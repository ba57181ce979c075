"""A study's result as a table and a plot."""

from pathlib import Path

from tribunal import disk, templating
from tribunal.records.result import to_json
from tribunal.study.folder import RESULT
from tribunal.study.intervals import Estimate
from tribunal.study.metrics import METRICS
from tribunal.study.result import StudyResult
from tribunal.study.trial import ALONE, BEST

_PLOTTED = 4
LARGE = 300


class View:
    def __init__(self, result: StudyResult) -> None:
        self.result, self.plan, self.metrics = result, result.plan, METRICS[result.plan.suite]
        self.costs = [name for name in self.plan.metrics if self.metrics[name].top is None]
        self.scores = [name for name in self.plan.metrics if name not in self.costs]
        self.plotted = [name for name in self.scores if self.metrics[name].rate or self.plan.suite == "open"][:_PLOTTED]

    @property
    def headline(self) -> str:
        labels = ["simulation"] * self.result.simulation + ["official" if self.result.official else "unofficial"]
        return f"{self.result.verdict} ({', '.join(labels)})"

    def arm(self, name: str) -> str:
        if name == BEST:
            return "better seat, picked afterwards"
        if name == "sampled":
            return f"{self.plan.seats[0]} sampled"
        if name.startswith(ALONE):
            return f"{name.removeprefix(ALONE)} alone"
        if self.plan.suite == "history":
            return {"plain": "one plain review", "vote": "vote of the seats", "checks": "panel with proofs"}[name]
        return "panel with checks" if name == "checks" else name

    def named_by_size(self, arm: str) -> list[str]:
        """Among the small regressions, and among the large."""
        truths, counts = self.result.truths, []
        for is_large in (False, True):
            trials = [
                t for t in self.result.trials if truths[t.item].fix and (truths[t.item].lines > LARGE) == is_large
            ]
            named = sum(bool((review := trial.outcomes[arm].review) and review.named) for trial in trials)
            counts.append(f"{named} of {len(trials)}")
        return counts

    def number(self, value: float, metric: str = "errors", lift: bool = False) -> str:
        known, sign = self.metrics.get(metric), "+" if lift else ""
        if known and known.rate:
            return f"{value:{sign}.0%}"
        return f"{value:{sign},.1f}" if known and known.top is None else f"{value:{sign}.2f}"

    def figure(self, found: Estimate | None, metric: str = "errors", lift: bool = False) -> str:
        if not found:
            return "not measured"
        value, low, high = (self.number(each, metric, lift) for each in (found.value, found.low, found.high))
        return f"{value} [{low}, {high}]".replace("%,", ",").replace("%]", "]")


def publish(result: StudyResult, folder: Path) -> None:
    view = View(result)
    disk.write(folder / "report.md", templating.render("templates/study.md", LARGE=LARGE, view=view, result=result))
    disk.write(folder / "plot.svg", templating.render("templates/study.svg", view=view, result=result))
    # Last, since it is what marks the study as finished.
    disk.write(folder / RESULT, to_json(result))
