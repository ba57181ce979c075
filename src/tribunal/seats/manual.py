"""A seat that is a person with a chat window."""

from tribunal import disk, limits
from tribunal.errors import Waiting
from tribunal.seats.seat import Reply, Seat, SeatRequest


class ManualSeat(Seat):
    kind = "manual"

    async def call(self, request: SeatRequest) -> Reply:
        prompt, answer = (request.desk.with_name(f"{request.desk.name}.{part}.md") for part in ("prompt", "answer"))
        answer.parent.mkdir(exist_ok=True)
        with answer.open("a+b") as file:
            file.seek(0)
            pasted = file.read(limits.TEXT_BYTES + 1)
        if pasted.removeprefix(b"\xef\xbb\xbf").strip():
            return Reply(pasted)
        disk.write(prompt, request.prompt)
        raise Waiting(f"seat {self.name} waits for you. Paste {prompt} into a new chat, and save the reply in {answer}")
