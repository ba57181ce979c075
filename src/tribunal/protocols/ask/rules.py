"""What `ask` does about a divergence. core/ASK.md has the same steps."""

from statistics import fmean
from typing import Literal

from tribunal.ledger import divergence, status
from tribunal.ledger.divergence import Divergence
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.packet import Packet
from tribunal.records.terms import Thresholds

RULES = 2
REVERIFICATIONS = 2
FLOOR_STEP = 0.04
FADE = 0.85

Showing = Literal["plain", "views", "quiet", "block", "held"]
"""One answer; all views, with no agreement shown; all views and one line; the block; or nothing, until released."""
Shortfall = Literal["match", "answers", "reading", "reasons", "remarks"]


def to_reverify(ledger: Ledger, found: Divergence, dates: dict[str, str], limits: Thresholds) -> dict[str, Packet]:
    """Each seat concerned gets its own claims back, and nothing of its rivals'."""
    if found.fired("T9"):
        return {}
    named = [ledger.claims[id] for trigger in found.fired("T1", "T2", "T3", "T4", "T6") for id in trigger.claims]
    named += [
        ledger.claims[id]
        for p in found.pairs
        if (p.resonance or 0) < limits.show_all
        for id in p.ids
        if _low(found, limits)
    ]
    if found.fired("T7"):
        named += ledger.assertions()
    ids = {
        claim.id
        for each in named
        for claim in (ledger.reasons(each.rests_on) if each.position else [each])
        if claim.standing
    }

    hints = {}
    for trigger in found.fired("T6"):
        hints[min(trigger.claims, key=lambda id: divergence.source_date(ledger.claims[id], dates) or "")] = "stale"
    for trigger in found.fired("T4"):
        hints[min(trigger.claims, key=lambda id: len(divergence.chain(ledger, ledger.claims[id])))] = "steps"
    mine = {seat: {f"M{id[1:]}": id for id in ledger.claims if id in ids and id[0] == seat} for seat in ledger.seats}
    return {
        seat: Packet(seat, mine=own, hints={name: hints[id] for name, id in own.items() if id in hints})
        for seat, own in mine.items()
        if own
    }


def floor(limits: Thresholds, reverifications: int) -> float:
    return round(limits.unsure + FLOOR_STEP * reverifications, 9)


def escalates(ledger: Ledger, found: Divergence, limits: Thresholds) -> bool:
    return bool(found.fired("T3", "T5", "T9")) or (_low(found, limits) and _material(ledger, found))


def showing(ledger: Ledger, found: Divergence, limits: Thresholds) -> Showing:
    if found.fired("T9"):
        return "held"
    if any(trigger.id != "T1" for trigger in found.triggers) or (
        _material(ledger, found) and (found.triggers or _low(found, limits))
    ):
        return "block"
    if found.resonance is None or short_of_agreement(ledger):
        return "views"
    return "plain" if found.resonance >= limits.settled and not found.triggers else "quiet"


def short_of_agreement(ledger: Ledger) -> Shortfall | None:
    """The first condition for saying that the seats agree that the ledger does not show. A shared side fact is none."""
    answers = ledger.positions()
    are_identical = len({row.text.casefold() for row in answers}) == 1 and not any(row.conflicts for row in answers)
    conditions: dict[Shortfall, bool] = {
        "match": not ledger.unmatched,
        "answers": len(answers) == len(ledger.seats) and (are_identical or status.same_positions(ledger, 1)),
        "reading": not ledger.unread_artifacts and "vague" not in ledger.readings.values(),
        "reasons": all(any(reason.standing for reason in ledger.reasons(row.rests_on)) for row in answers),
        "remarks": not any(remark.stands for remark in ledger.remarks.values()),
    }
    return next((name for name, is_met in conditions.items() if not is_met), None)


def order(ledger: Ledger, found: Divergence, favoured: str | None, weight: float) -> tuple[str, ...]:
    """The view that resonates most comes first. A weight moves one seat up, and changes nothing else."""

    def resonance(seat: str) -> float:
        own = [p.resonance for p in found.pairs if p.resonance is not None and seat in (id[0] for id in p.ids)]
        return (fmean(own) if own else 0.0) + (weight if seat == favoured else 0.0)

    return tuple(sorted(ledger.seats, key=lambda seat: -resonance(seat)))


def majority(ledger: Ledger, found: Divergence, ordered: tuple[str, ...]) -> tuple[str, bool]:
    """The seat whose view most seats do not contradict, and whether those are more than half."""
    against = {frozenset(id[0] for id in pair.ids) for pair in found.pairs if pair.conflict}
    backing = {seat: sum(frozenset((seat, other)) not in against for other in ledger.seats) for seat in ordered}
    best = max(ordered, key=backing.__getitem__)
    return best, 2 * backing[best] > len(ledger.seats)


def _low(found: Divergence, limits: Thresholds) -> bool:
    return found.resonance is not None and found.resonance < limits.show_all


def _material(ledger: Ledger, found: Divergence) -> bool:
    """They contradict each other, or one thinks likely what the other thinks unlikely."""
    figures = ([ledger.claims[id].confidence or 0.0 for id in pair.ids] for pair in found.pairs)
    return any(pair.conflict for pair in found.pairs) or any(min(both) < 0.5 < max(both) for both in figures)
