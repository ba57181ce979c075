"""Set up the panel's variants, or refuse with the reason."""

import re
from collections.abc import Sequence
from itertools import cycle

from msgspec.structs import replace

from tribunal.errors import BadInput
from tribunal.hearing.plan import Plan
from tribunal.records.brief import Brief
from tribunal.records.ledger import Defect
from tribunal.runs.events import Card

_FOR_ALL = re.compile(r"(?i)\W*(?:shared|all|all seats|both|everyone)\W*")
_NO_LENS = re.compile(r"(?i)\W*(?:none|no lens|unassigned|generalist|free|n/a)?\W*")


def arrange(
    plan: Plan, seats: Sequence[Card], *, challenge: bool, sides: bool, earlier: tuple[Defect, ...], pause: bool
) -> Plan:
    if challenge and sides:
        raise BadInput("--challenge follows an agreement at Round 0, and with --sides there is none. Give one.")
    terms = replace(plan.terms, sides=sides, earlier=earlier)
    assigned = _sides(plan.brief, seats) if sides else {}
    return replace(
        plan, terms=terms, challenge=challenge, sides=assigned, lenses=_lenses(plan.brief, seats), pause=pause
    )


def _sides(brief: Brief, seats: Sequence[Card]) -> dict[str, str]:
    if brief.kind != "choice" or brief.hypotheses:
        raise BadInput("--sides gives each seat one option to argue, so it needs a choice with Options.")
    if len(seats) < len(brief.options):
        raise BadInput(
            f"--sides needs a seat for each of the {len(brief.options)} options, and there are {len(seats)}."
        )
    return {card.id: option.label for card, option in zip(seats, cycle(brief.options))}


def _lenses(brief: Brief, seats: Sequence[Card]) -> dict[str, str]:
    known = {word.lower(): card.id for card in seats for word in (card.id, f"seat {card.id}")}
    known |= {word.lower(): card.id for card in seats for word in (card.name, f"seat {card.name}")}
    lenses: dict[str, list[str]] = {}
    for line in brief.lenses:
        halves = [half.strip() for half in re.split(r":|=|→|->| [-–—] ", re.sub(r"[*`]", "", line), maxsplit=1)]
        if len(halves) < 2 or any(_FOR_ALL.fullmatch(half) for half in halves):
            continue
        named = [[known.get(name.strip(" .").lower()) for name in re.split(r",|&|\+| and ", half)] for half in halves]
        side = next((side for side in (1, 0) if all(named[side])), None)
        if side is None:
            raise BadInput(
                f'the lens assignment "{line}" names no seats of this panel: {", ".join(card.name for card in seats)}.'
            )
        if not _NO_LENS.fullmatch(lens := halves[1 - side].lower().rstrip(".")):
            lenses.setdefault(lens, []).extend(filter(None, named[side]))

    for lens, ids in lenses.items():
        if len(set(ids)) < 2:
            raise BadInput(
                f'the lens "{lens}" has one family on it, and needs two. Or make it a criterion for all seats.'
            )
    if len(lenses) > len(seats) // 2:
        raise BadInput(f"{len(lenses)} lenses are too many for {len(seats)} seats: the most is half as many.")
    wearing = {card.id: " and ".join(lens for lens, ids in lenses.items() if card.id in ids) for card in seats}
    if lenses and all(wearing.values()):
        raise BadInput("every seat has a lens. One must have none, to see what falls between them.")
    return wearing if lenses else {}
