"""A seat that gives the answers of an earlier run."""

from collections.abc import Mapping

from tribunal.seats.config import SeatConfig
from tribunal.seats.seat import Reply, Seat, SeatRequest

KIND = "recorded"


class RecordedSeat(Seat):
    kind = KIND
    has_files = True

    def __init__(self, name: str, family: str, answers: Mapping[str, str]) -> None:
        """`answers` are by step."""
        super().__init__(name, SeatConfig(family=family))
        self.answers = answers

    async def call(self, request: SeatRequest) -> Reply:
        if request.step not in self.answers:
            return Reply(cause="error", detail=f"the recording has no answer for {request.step}")
        return Reply(self.answers[request.step].encode())
