"""Who sat in a run, and what a reader must be told of that before anything else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from tribunal.runs.events import Call, Replacement, SeatInfo


@dataclass(frozen=True)
class Seating:
    first: Sequence[SeatInfo]
    replacements: Sequence[Replacement]
    calls: Sequence[Call]

    @property
    def now(self) -> list[SeatInfo]:
        return [self._turns(info.id)[-1].seat for info in self.first]

    def heard(self, id: str) -> list[SeatInfo]:
        """Those who spoke in that seat, or are yet to. One that never gave an answer has no part in the result."""
        turns = self._turns(id)
        spoke = (
            turn.seat
            for turn, following in pairwise(turns)
            if any(call.seat == id and not call.cause for call in self.calls[turn.after : following.after])
        )
        return [*spoke, turns[-1].seat]

    @property
    def shown(self) -> list[SeatInfo]:
        """A seat in which two models answered has both their names, so that neither gets the other's words."""

        def both(id: str, field: str) -> str:
            return " then ".join(dict.fromkeys(filter(None, (getattr(info, field) for info in self.heard(id)))))

        return [
            replace(
                info,
                name=both(info.id, "name"),
                family=both(info.id, "family"),
                model=both(info.id, "model") or None,
                effort=both(info.id, "effort") or None,
                scripted=any(each.scripted for each in self.heard(info.id)),
            )
            for info in self.now
        ]

    @property
    def shared_families(self) -> dict[str, list[str]]:
        """Each family that has more than one seat, with their names."""
        seats: dict[str, dict[str, str]] = defaultdict(dict)
        for info in (each for seat in self.first for each in self.heard(seat.id)):
            seats[info.family][info.id] = info.name
        return {family: list(names.values()) for family, names in seats.items() if len(names) > 1}

    @property
    def is_one_family(self) -> bool:
        return bool(self.shared_families) or len(self.first) == 1

    def notices(self) -> Iterator[str]:
        if len(self.first) == 1:
            yield f"One model family: {self.now[0].name} had every role, so it checked its own work."
        for names in self.shared_families.values():
            yield f"One model family: {', '.join(names[:-1])} and {names[-1]} may share their blind spots."
        for info in self.first:
            turns = self._turns(info.id)
            for was, new in pairwise(turns):
                carried_on = ", and took over its earlier answers" * (was.seat in self.heard(info.id)[:-1])
                yield f"{new.seat.name} was seated in place of {was.seat.name}{carried_on}."

    def _turns(self, id: str) -> list[Replacement]:
        first = next(info for info in self.first if info.id == id)
        return [Replacement(first, 0), *(each for each in self.replacements if each.seat.id == id)]
