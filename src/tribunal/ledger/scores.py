"""Brier scores. They describe a seat, and never weight one."""

from collections.abc import Mapping, Sequence

from tribunal.ledger.ledger import Ledger

ENOUGH = 5
Forecast = tuple[float, bool]


def forecasts(ledger: Ledger, seat: str, outcome: Mapping[str, bool]) -> list[Forecast]:
    """Round 0 confidence against what a check or the outcome showed, for claims still in the words they had then."""
    held = {claim.id: claim.ruling.holds for claim in ledger.assertions() if claim.ruling} | dict(outcome)
    return [
        (claim.first.confidence, held[claim.id])
        for claim in ledger.assertions()
        if claim.seat == seat and claim.id in held and claim.first.round == "r0" and claim.first.text == claim.text
        if claim.first.confidence is not None
    ]


def brier(settled: Sequence[Forecast]) -> float | None:
    if len(settled) < ENOUGH:
        return None
    return round(sum((confidence - held) ** 2 for confidence, held in settled) / len(settled), 3)


def describe(settled: Sequence[Forecast]) -> str:
    score = brier(settled)
    return f"{'no-signal' if score is None else f'{score:.3f}'} (n={len(settled)})"
