"""From the groups of claims that seats call the same, to the pairs that the ledger keeps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, product

from tribunal.ledger.claim import Claim

Pair = tuple[str, str]
Groups = Sequence[tuple[str, ...]]
_LARGE = 40
"""Every pair of a larger group would cost memory by the square of its size."""


def pairs(groups: Groups, claims: Mapping[str, Claim]) -> dict[Pair, None]:
    """As a set that keeps its order, which a stored ledger has."""
    return dict.fromkeys(chain.from_iterable(_links(group, claims) for group in groups))


def _links(ids: Iterable[str], claims: Mapping[str, Claim]) -> Iterator[Pair]:
    """Every pair, or in a large group those with one of a seat's first two claims.

    Two, so that it still shows that a claim is like several of another seat's, and a ruling on it does not spread.
    """
    ids = sorted(ids)
    if len(ids) <= _LARGE:
        return combinations(ids, 2)
    seen: Counter[tuple[str, int | None]] = Counter()
    firsts = []
    for id in ids:
        seen[kind := (claims[id].seat, _question(claims[id]))] += 1
        firsts += [id] * (seen[kind] <= 2)
    return ((min(pair), max(pair)) for pair in product(ids, firsts) if pair[0] != pair[1])


def agreed(said: Mapping[str, Groups], claims: Mapping[str, Claim]) -> Iterator[Pair]:
    """The pairs that the authors of both claims put in one group. `said` has each seat's groups."""
    places: dict[tuple[str, str], set[int]] = defaultdict(set)
    for seat, groups in said.items():
        for number, group in enumerate(groups):
            for id in group:
                places[seat, id].add(number)

    def is_agreed(pair: Pair) -> bool:
        one, other = claims[pair[0]], claims[pair[1]]
        together = (places[seat, one.id] & places[seat, other.id] for seat in (one.seat, other.seat))
        return _question(one) == _question(other) and all(together)

    small = (_links(group, claims) for groups in said.values() for group in groups if len(group) <= _LARGE)
    large = [(seat, set(group)) for seat, groups in said.items() for group in groups if len(group) > _LARGE]
    # Thinned only within what two authors both said. Thinned apart, their lists could have no pair in common.
    shared = (
        _links((id for id in ours & theirs if claims[id].seat in (seat, other)), claims)
        for at, (seat, ours) in enumerate(large)
        for other, theirs in large[at:]
    )
    return filter(is_agreed, dict.fromkeys(chain(*small, *shared)))


def _question(claim: Claim) -> int | None:
    return claim.position.question if claim.position else None
