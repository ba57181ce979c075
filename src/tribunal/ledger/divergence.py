"""How far the seats are apart: the agreement score (`resonance`), and the triggers T1 to T9 of core/ASK.md."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from statistics import fmean
from typing import Literal

from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.replies.types import PILLARS
from tribunal.records.terms import Thresholds
from tribunal.records.value import Value

Level = Literal["critical", "high", "medium"]
SEVERITY: dict[str, Level] = {
    **dict.fromkeys(("T2", "T3", "T5", "T9"), "critical"),
    **dict.fromkeys(("T1", "T7"), "high"),
    **dict.fromkeys(("T4", "T6", "T8"), "medium"),
}


class Pair(Value, frozen=True):
    ids: tuple[str, str]
    conflict: bool
    resonance: float | None
    """None where one of the two is a position, which has no confidence."""


class Trigger(Value, frozen=True):
    id: str
    severity: Level
    claims: tuple[str, ...]
    figure: float | None
    detail: str


class Divergence(Value, frozen=True):
    pairs: tuple[Pair, ...] = ()
    resonance: float | None = None
    triggers: tuple[Trigger, ...] = ()

    def fired(self, *ids: str) -> list[Trigger]:
        return [trigger for trigger in self.triggers if trigger.id in ids]


def measure(
    ledger: Ledger, dates: Mapping[str, str], history: Sequence[float | None] = (), limits: Thresholds | None = None
) -> Divergence:
    """`history` is the resonance of the turns before this one."""
    limits = limits or Thresholds()
    pairs = tuple(_pairs(ledger))
    figures = [pair.resonance for pair in pairs if pair.resonance is not None]
    resonance = _exact(fmean(figures)) if figures else None
    triggers = [
        *(trigger for pair in pairs for trigger in _of_pair(ledger, pair, dates, limits)),
        *_pillar_gap(ledger, limits),
        *(_decay([*history, resonance], limits) if resonance is not None else ()),
        *_of_seats(ledger, limits),
    ]
    return Divergence(pairs, resonance, tuple(sorted(triggers, key=lambda trigger: trigger.id)))


def chain(ledger: Ledger, claim: Claim) -> list[Claim]:
    """The longest line of claims that this one depends on, from the first step to itself."""
    longest: dict[str, list[Claim]] = {}
    for step in sorted(ledger.reasons([claim.id]), key=lambda each: (each.id == claim.id, len(each.id), each.id)):
        longest[step.id] = [
            *max((longest.get(id, [ledger.claims[id]]) for id in step.rests_on), key=len, default=[]),
            step,
        ]
    return longest[claim.id]


def source_date(claim: Claim, dates: Mapping[str, str]) -> str | None:
    return max((dates[pointer.path] for pointer in claim.citation.quoted if pointer.path in dates), default=None)


def pillar_means(ledger: Ledger) -> dict[str, tuple[float, ...]]:
    """By position: each pillar's mean over those who rated it."""
    return {
        id: tuple(_exact(fmean(each)) for each in zip(*ratings, strict=True)) for id, ratings in ledger.scores.items()
    }


def rolling_means(resonances: Sequence[float | None]) -> list[float]:
    known = [each for each in resonances if each is not None]
    return [_exact(fmean(known[end - 3 : end])) for end in range(3, len(known) + 1)]


def _pairs(ledger: Ledger) -> Iterator[Pair]:
    conflicts = [conflict.pair for conflict in ledger.conflicts]
    for ids in dict.fromkeys([*conflicts, *ledger.same]):
        one, other = (ledger.claims[id] for id in ids)
        conflict = other.id in one.conflicts
        if one.seat == other.seat or not (one.standing and other.standing):
            continue
        if one.confidence is None or other.confidence is None:
            yield from [Pair(ids, True, None)] if conflict else []
        elif conflict:
            yield Pair(ids, True, _exact(1 - max(0, one.confidence + other.confidence - 1)))
        else:
            yield Pair(ids, False, _exact(1 - abs(one.confidence - other.confidence)))


def _of_pair(ledger: Ledger, pair: Pair, dates: Mapping[str, str], limits: Thresholds) -> Iterator[Trigger]:
    one, other = (ledger.claims[id] for id in pair.ids)
    if pair.conflict:
        yield _trigger("T2", pair.ids, None, "they contradict each other")
    if one.confidence is None or other.confidence is None:
        return
    if not pair.conflict and (gap := _exact(abs(one.confidence - other.confidence))) >= limits.confidence_gap:
        yield _trigger("T1", pair.ids, gap, f"confidence {one.confidence:g} against {other.confidence:g}")
    if pair.conflict and _cite_different_places(one, other):
        yield _trigger("T3", pair.ids, None, "each has a confirmed source, and they are not the same")
    lengths = [len(chain(ledger, claim)) for claim in (one, other)]
    if (steps := abs(lengths[0] - lengths[1])) >= limits.chain_gap:
        yield _trigger("T4", pair.ids, steps, f"{max(lengths)} steps of reasoning against {min(lengths)}")
    days = [date.fromisoformat(day) for claim in (one, other) if (day := source_date(claim, dates))]
    if len(days) == 2 and (age := abs(days[0] - days[1]).days) >= limits.age_days:
        yield _trigger("T6", pair.ids, age, f"their sources are {age} days apart")


def _cite_different_places(one: Claim, other: Claim) -> bool:
    ours, theirs = (
        {(p.path, line) for p in c.citation.quoted if p.found for line in range(p.found[0], p.found[1] + 1)}
        for c in (one, other)
    )
    return bool(ours and theirs) and not (ours <= theirs or theirs <= ours)


def _pillar_gap(ledger: Ledger, limits: Thresholds) -> Iterator[Trigger]:
    means = sorted((fmean(scores), id) for id, scores in pillar_means(ledger).items())
    if len(means) > 1 and (gap := _exact(means[-1][0] - means[0][0])) >= limits.pillar_gap:
        detail = f"mean {means[-1][0]:.2f} against {means[0][0]:.2f} on {', '.join(PILLARS)}"
        yield _trigger("T5", (means[-1][1], means[0][1]), gap, detail)


def _decay(resonances: Sequence[float | None], limits: Thresholds) -> Iterator[Trigger]:
    *_, before, now = [0.0, 0.0, *rolling_means(resonances)]
    if before and (fall := _exact((before - now) / before)) > limits.decay:
        yield _trigger(
            "T7", (), fall, f"the three-turn mean of the agreement score fell from {before:.2f} to {now:.2f}"
        )


def _of_seats(ledger: Ledger, limits: Thresholds) -> Iterator[Trigger]:
    for seat, question in ledger.needs.items():
        own = [claim.confidence for claim in ledger.assertions() if claim.seat == seat and claim.confidence is not None]
        if (least := min(own, default=0.0)) < limits.unsure:
            yield _trigger("T8", (f"{seat}Q1",), least, question)
    for seat, violation in ledger.violations.items():
        yield _trigger("T9", (f"{seat}Q1",) * (f"{seat}Q1" in ledger.claims), None, f"seat {seat}: {violation}")


def _trigger(id: str, claims: tuple[str, ...], figure: float | None, detail: str) -> Trigger:
    return Trigger(id, SEVERITY[id], claims, figure, detail)


def _exact(figure: float) -> float:
    """In binary, 0.94 - 0.79 falls just short of 0.15."""
    return round(figure, 9)
