"""Competing hypotheses: each seat's own matrix, which is never added to another's."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, combinations, product

from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger


def matrix(ledger: Ledger, seat: str) -> list[Claim]:
    return [claim for claim in ledger.assertions() if claim.seat == seat and claim.marks and claim.standing]


def ranking(ledger: Ledger, seat: str) -> dict[str, int | None]:
    """Inconsistencies, fewest first. A hypothesis that no evidence bears on has None, and comes last."""
    cells = [cell for claim in matrix(ledger, seat) for cell in claim.marks]
    counts = {
        option.label: marks.count("inconsistent")
        if (marks := [m for h, m in cells if h == option.label and m != "n/a"])
        else None
        for option in ledger.terms.options
    }
    return dict(sorted(counts.items(), key=lambda item: (item[1] is None, item[1] or 0)))


def fault(ledger: Ledger, position: Claim) -> str | None:
    """Why the hypothesis that this seat picked cannot win."""
    picked = position.position.option if position.position and ledger.terms.hypotheses else None
    if picked is None:
        return None
    counts = ranking(ledger, position.seat)
    if counts[picked] is None:
        return f"{picked} is untested in the matrix of seat {position.seat}"
    # A seat that the others won over need not have rewritten its own matrix.
    first_pick = position.first.position and position.first.position.option == picked
    if first_pick and counts[picked] != next(iter(counts.values())):
        return f"{picked} does not have the fewest inconsistencies in the matrix of seat {position.seat}"
    return None


def differing_cells(ledger: Ledger) -> Iterator[tuple[str, str]]:
    """Pairs of claims that weigh the same evidence, and mark one hypothesis differently. A pair may come again."""
    marked = {claim.id: claim for claim in ledger.assertions() if claim.marks and claim.standing}
    by_places: dict[frozenset[str], dict[str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
    for claim in marked.values():
        if places := frozenset(pointer.place for pointer in claim.citation.quoted):
            by_places[places][claim.seat].append(claim)
    matched = ((claim, marked[id]) for claim in marked.values() for id in claim.same if id in marked)
    alike = (product(*two) for by_seat in by_places.values() for two in combinations(by_seat.values(), 2))
    for one, other in chain(matched, *alike):
        theirs = dict(other.marks)
        if one.seat != other.seat and any(theirs.get(h, mark) != mark for h, mark in one.marks):
            yield min(one.id, other.id), max(one.id, other.id)
