"""A run as its protocol reads it. Every protocol is finished, shown and verified through this class."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import ClassVar, Generic, TypeVar

import msgspec

from tribunal import disk
from tribunal.errors import BadInput, MalformedReply
from tribunal.runs.run import Run
from tribunal.runs.view import REPORT, View

Plan = TypeVar("Plan")
Conclusion = TypeVar("Conclusion", bound=msgspec.Struct)
Shown = TypeVar("Shown", bound=View)


class State(ABC, Generic[Plan, Conclusion, Shown]):
    plan_type: type[Plan]
    conclusion_type: type[Conclusion]
    rules_version: ClassVar[int]
    """Raise it when a change to the rules could change the result of a stored run."""
    can_drop_seats: ClassVar[bool] = False
    runs_checks: ClassVar[bool] = False

    def __init__(self, run: Run) -> None:
        self.run = run
        self.plan = msgspec.json.decode(run.start.plan, type=self.plan_type)

    @abstractmethod
    def derive(self) -> Conclusion | None:
        """What follows from the journal under today's rules. None if the run is not at its end."""

    @abstractmethod
    def view_of(self, known: Conclusion | None) -> Shown:
        """The run with this conclusion or, with None, as far as it has come."""

    @abstractmethod
    def faults(self) -> Iterator[str]:
        """How the stored conclusion fails to follow from the journal, for `tribunal verify`."""

    @property
    def conclusion(self) -> Conclusion | None:
        return self.run.conclusion(self.conclusion_type)

    def view(self) -> Shown:
        return self.view_of(self.conclusion)

    def finish(self) -> None:
        """A run that has its conclusion keeps it. Only reports that have gone missing are written again."""
        if not self.run.is_reported and (known := self.conclusion or self.derive()):
            self.run.conclude(known, self.view_of(known).files())

    def refresh(self) -> None:
        """After a person's choice: make the reports say where the run is now."""
        if not (known := self.conclusion):
            self.write_unfinished()
            return
        files, stored = self.view_of(known).files(), self.run.concluded
        if stored and stored.files != {name: disk.digest(content) for name, content in files.items()}:
            self.run.conclude(known, files)

    def write_unfinished(self) -> None:
        disk.write(self.run.folder / REPORT, self.view().unfinished_page())

    def reread(self, step: str, read: Callable[[str], object], seat: str | None = None) -> Iterator[object]:
        """What `read` makes of each stored answer in that step: of any seat, or of the one with that name."""
        names = {info.id: info.name for info in self.run.start.seats}
        for call in self.run.calls:
            if call.step == step and seat in (None, names[call.seat]):
                with suppress(MalformedReply, BadInput):
                    yield read(self.run.answer(call))
