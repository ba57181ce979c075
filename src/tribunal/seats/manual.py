"""A seat that is a person with a chat window."""

import codecs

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
        if pasted.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As PowerShell and Notepad can save it.
            pasted = pasted.decode("utf-16", "replace").encode()
        if pasted.removeprefix(b"\xef\xbb\xbf").strip():
            return Reply(pasted)
        disk.write(prompt, request.prompt)
        raise Waiting(f"seat {self.name} waits for you. Paste {prompt} into a new chat, and save the reply in {answer}")
