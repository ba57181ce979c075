"""A seat that is an open model on the user's own machine."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec

from tribunal import extras
from tribunal.errors import BadInput
from tribunal.seats import chat_api, environment, failures
from tribunal.seats.command import ProcessSeat, last_words
from tribunal.seats.config import SeatConfig
from tribunal.seats.local import weights
from tribunal.seats.seat import ANSWER_TOKENS, Reply, SeatRequest


class LocalSeat(ProcessSeat):
    kind = "local"
    takes_schema = True
    context_tokens = 8192
    queue = "local"

    def __init__(self, name: str, config: SeatConfig, beside: Path) -> None:
        super().__init__(name, config)
        self.source = config.local or ""
        self.weights = beside / os.path.expanduser(self.source)
        self.model = self.weights.name if self.weights.exists() else self.source

    def check(self) -> None:
        extras.require("local", f"seat {self.name}")
        if not self.weights.exists() and not re.fullmatch(
            r"\w[\w.-]*/[\w.-]+(?<!\.gguf)|\w[\w.-]*/[\w.-]+/.+\.gguf", self.source
        ):
            raise BadInput(f"seat {self.name}: {self.source} is no file, and no Hugging Face repository (owner/name).")

    def is_at_hand(self) -> bool:
        return self.weights.exists() or weights.cached(self.source).exists()

    def prepare(self, say: Callable[[str], None]) -> None:
        self.weights = weights.fetch(self.source, self.weights, say)

    async def call(self, request: SeatRequest) -> Reply:
        # -P keeps the reviewed project, which is the working folder, off the import path.
        worker = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
        body = msgspec.json.encode({**chat_api.body(request, (), (), None, self.sampling), "max_tokens": ANSWER_TOKENS})
        argv = [*worker, str(self.weights), str(self.context_tokens)]
        done = await self.run(argv, request, environment.allowed(["PYTHONPATH"]), body)
        if isinstance(done, Reply):
            return done
        if done.status != 0:
            return Reply(cause=failures.diagnose(last_words(done.stderr)), detail=last_words(done.stderr))
        return msgspec.structs.replace(chat_api.read(done.stdout, request).reply, model=self.model)
