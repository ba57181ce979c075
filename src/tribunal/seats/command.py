"""A seat that is a program: the prompt goes in on stdin, and the answer comes out on stdout."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.seats import environment, failures
from tribunal.seats.config import SeatConfig
from tribunal.seats.launcher import Exit, launch
from tribunal.seats.seat import Reply, Seat, SeatRequest

PROMPT_FILE = "{prompt_file}"


class ProcessSeat(Seat):
    """What command, adapter and local seats share."""

    tty = False
    give_up: str | None = None

    async def run(
        self, argv: Sequence[str], request: SeatRequest, env: Mapping[str, str], stdin: bytes
    ) -> Exit | Reply:
        """A Reply if the process gave no output worth reading. An argv that names PROMPT_FILE gets `stdin` there."""
        env = {**env, **environment.configured(self.config), "TRIBUNAL_STEP": request.step, environment.SEAT: self.name}
        cwd, mark, seconds = request.copy.project, request.copy.folder, self.config.timeout
        file, by_file = request.copy.scratch / "prompt.md", any(PROMPT_FILE in word for word in argv)
        argv = [word.replace(PROMPT_FILE, str(file)) for word in argv]
        # Outside the `try`: a full disk is no failure of the seat's, and must not use up one of its tries.
        if by_file or self.tty:
            with disk.naming(file):
                file.write_bytes(stdin)
        try:
            if self.tty:
                from tribunal.seats import terminal

                source = None if by_file else file
                done = await terminal.launch(argv, cwd=cwd, env=env, mark=mark, seconds=seconds, stdin=source)
            else:
                stdin = b"" if by_file else stdin
                done = await launch(
                    argv, cwd=cwd, env=env, mark=mark, seconds=seconds, stdin=stdin, give_up=self.give_up
                )
        except OSError as error:
            cause: failures.Cause = "not installed" if isinstance(error, FileNotFoundError) else "error"
            return Reply(cause=cause, detail=f"{argv[0]}: {error.strerror}")
        return self.why_stopped(done) if done.stopped else done

    def why_stopped(self, done: Exit) -> Reply:
        if done.stopped == "output":
            return Reply(cause="too long", detail="its output passed the limit of 64 MiB")
        said = last_words(done.stderr)
        if done.stopped == "question":
            return Reply(done.stdout, "needs approval", said)
        if done.stopped == "hopeless":
            return Reply(done.stdout, failures.diagnose(said), said)
        return Reply(done.stdout, "time-out", f"after {self.config.timeout:g} s. {said}".strip(". "))


class CommandSeat(ProcessSeat):
    kind = "command"

    def __init__(self, name: str, config: SeatConfig, beside: Path) -> None:
        super().__init__(name, config)
        self.has_files, self.tty = config.files is not False, bool(config.tty)
        try:
            words = shlex.split(config.command) if isinstance(config.command, str) else config.command or []
        except ValueError as error:
            raise BadInput(f"the command of seat {name} cannot be split into words: {error}.") from None
        # The seat runs in a copy of the reviewed project, where a relative path would name that project's file.
        self.argv = [anchored(str(word), beside) for word in [*words, *config.args]]

    @property
    def own_names(self) -> list[str]:
        return [*super().own_names, self.name]

    def check(self) -> None:
        if not self.argv or not environment.which(self.argv[0]):
            raise BadInput(f"seat {self.name} is not installed: there is no program {''.join(self.argv[:1])}.")

    async def call(self, request: SeatRequest) -> Reply:
        done = await self.run(self.argv, request, environment.allowed(), request.prompt.encode())
        if isinstance(done, Reply):
            return done
        if done.status == 0:
            return Reply(done.stdout)
        said = last_words(done.stderr) or last_words(done.stdout)
        return Reply(done.stdout, failures.diagnose(said), f"exit {done.status}: {said}".rstrip(": "))


def last_words(output: bytes) -> str:
    return " ".join(output[-2000:].decode(errors="replace").strip().split("\n")[-3:])[-300:]


def anchored(word: str, beside: Path) -> str:
    looks_like_a_path = ("/" in word or "." in word) and len(word) < 256 and "\0" not in word
    if looks_like_a_path and os.path.isfile(path := beside / os.path.expanduser(word)):
        return str(path)
    return word
