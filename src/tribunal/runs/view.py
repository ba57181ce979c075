"""What the reports of every protocol have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tribunal import templating
from tribunal.evidence.snapshot import WHY_LEFT_OUT, Snapshot
from tribunal.records.citation import Pointer
from tribunal.records.result import Result, SeatRow
from tribunal.runs.events import Call, Halt
from tribunal.runs.run import Run
from tribunal.seats import recorded

REPORT = "report.html"
_NAMED = 10


@dataclass(frozen=True)
class View(ABC):
    run: Run

    @abstractmethod
    def result(self) -> Result:
        """What `--json` prints."""

    @abstractmethod
    def files(self) -> dict[str, str]:
        """The reports of a run that is done, by file name."""

    @abstractmethod
    def said(self) -> Iterable[tuple[str, str, str]]:
        """Each text that the reports give as a seat's own: its id, the seat, and the words. `verify` looks for them."""

    @abstractmethod
    def pointers(self) -> Iterable[Pointer]: ...

    @property
    def is_finding(self) -> bool:
        """Whether the command exits 1."""
        return False

    @property
    def snapshot(self) -> Snapshot:
        return self.run.start.snapshot

    @property
    def notes(self) -> list[str]:
        return [*left_out(self.snapshot), *self.run.notes]

    @property
    def notices(self) -> list[str]:
        """Every output has these on its first screen."""
        replay = "The answers are recorded. The quotations were checked, and any tests run, just now."
        return [
            *[replay] * any(info.kind == recorded.KIND for info in self.run.start.seats),
            *self.run.seating.notices(),
        ]

    @property
    def one_family(self) -> bool:
        return self.run.seating.is_one_family

    @cached_property
    def seats(self) -> list[SeatRow]:
        return self.run.seat_rows()

    @cached_property
    def who(self) -> dict[str, str]:
        return {info.id: info.label for info in self.run.seats}

    @property
    def seconds(self) -> float:
        return sum(call.seconds for call in self.run.calls)

    @property
    def halt(self) -> Halt | None:
        last = next(event for event in reversed(self.run.journal.events) if event.kind != "action")
        return last.read(Halt) if last.kind == "halt" else None

    def place(self, pointer: Pointer) -> str:
        """Where a reader would look for it."""
        return pointer.place

    def raw_answers(self) -> list[tuple[Call, str]]:
        paths = ((call, self.run.answer_path(call)) for call in self._calls_by_step())
        return [(call, path.read_bytes().decode(errors="replace") if path.is_file() else "") for call, path in paths]

    def _calls_by_step(self) -> list[Call]:
        steps = {step: rank for rank, step in enumerate(dict.fromkeys(call.step for call in self.run.calls))}
        return sorted(self.run.calls, key=lambda call: (steps[call.step], call.seat))

    def envelope(self, done: bool) -> dict[str, Any]:
        """The keys that every result has."""
        run, halt = self.run, None if done else self.halt
        return {
            "protocol": run.start.protocol,
            "run": run.name,
            "state": "done" if done else "waiting" if halt and halt.waiting else "incomplete",
            "calls": len(run.calls),
            "cost_usd": run.cost_usd,
            "seats": self.seats,
            "one_family": self.one_family,
            "notices": self.notices,
            "notes": self.notes,
            "message": run.with_run_path(halt.message) if halt else None,
        }

    @property
    def why_stopped(self) -> str:
        """For a report, so with no path of this machine."""
        said = self.halt.message if self.halt else 'it has more to do. Continue it with "tribunal resume RUN".'
        return self.run.with_run_path(said[:1].upper() + said[1:], self.run.address)

    def unfinished_page(self) -> str:
        return templating.render("templates/html/unfinished.html", view=self)


def left_out(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.change and snapshot.change.left_out:
        yield f"Not in the diff, and not reviewed: {', '.join(snapshot.change.left_out)}."
    if named := [f"{path} ({WHY_LEFT_OUT[why]})" for path, why in (snapshot.left_out or {}).items()]:
        more = f", and {len(named) - _NAMED:,} more" if len(named) > _NAMED else ""
        yield f"Not shown to the seats, and not reviewed: {', '.join(named[:_NAMED])}{more}."
