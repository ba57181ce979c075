"""What rests on what in a ledger's table. Each question is one walk, however many positions there are."""

from collections import defaultdict
from collections.abc import Iterable

from tribunal.lint.ledger_reader import Row


class Reasons:
    def __init__(self, rows: dict[str, Row]) -> None:
        self._below: dict[str, list[str]] = defaultdict(list)
        for id, row in rows.items():
            # A position that names no reason rests on every claim of its seat.
            seat = f"seat {id[:1]}"
            self._below[id] += row.ids_in("depends on") or ([seat] if row.is_position else [])
            self._below[seat] += [] if row.is_position else [id]
        self._above: dict[str, list[str]] = defaultdict(list)
        for id, reasons in self._below.items():
            for reason in reasons:
                self._above[reason].append(id)
        self.of_any_position = _reached((id for id, row in rows.items() if row.is_position), self._below)

    def resting_on(self, rows: Iterable[Row]) -> set[str]:
        """The ids that have one of these rows as a reason, directly or through others."""
        return _reached((row.id for row in rows), self._above)


def _reached(starts: Iterable[str], links: dict[str, list[str]]) -> set[str]:
    queue, seen = list(starts), set[str]()
    for id in queue:
        fresh = set(links.get(id, ())) - seen
        seen |= fresh
        queue += fresh
    return seen
