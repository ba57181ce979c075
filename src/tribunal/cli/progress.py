"""Progress on stderr: a live table in a terminal, and plain lines anywhere else."""

import fcntl
import re
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from tribunal import text
from tribunal.runs.progress import Progress
from tribunal.runs.run import Run

if TYPE_CHECKING:
    from rich.live import Live
    from rich.table import Table

STEPS = {"r0": "Round 0", "r1": "Round 1", "r2": "Round 2"}


class Lines(Progress):
    run: Run | None = None
    _has_warned = False

    def say(self, text: str) -> None:
        self._print(text)

    def opened(self, run: Run) -> None:
        self.run = run
        seats = ", ".join(f"{info.id} {info.label}" for info in run.seats)
        self._print(f"Run {run.shown}: {seats}")
        self.warn_of_unread_input()

    def warn_of_unread_input(self) -> None:
        """Asked once the input has been read, and again at the end, by when a slow program has written."""
        if not self._has_warned and _has_unread_input():
            self._has_warned = True
            cure = 'To send it, add "--context -"' if "review" in sys.argv[:2] else 'To send it, give "-" as a path'
            self._print(f"Warning: what was piped in is not sent to the models. {cure}.")

    def started(self, seat: str, step: str) -> None:
        self._print(f"{seat}: {_named(step)} started")

    def finished(self, seat: str, step: str, seconds: float, trouble: str | None) -> None:
        self._print(f"{seat}: {_named(step)} {f'ended, {trouble},' if trouble else 'answered'} after {clock(seconds)}")

    def close(self) -> None:
        pass

    def _print(self, line: str) -> None:
        click.echo(text.for_log(text.line(line)), err=True)


class Board(Lines):
    """Calls in flight, with their clocks running, under a line for each one that has ended."""

    def __init__(self) -> None:
        self._calls: dict[tuple[str, str], float | None] = {}
        self._live: Live | None = None

    def queued(self, seat: str, step: str) -> None:
        self._calls[seat, step] = None

    def started(self, seat: str, step: str) -> None:
        from rich.console import Console
        from rich.live import Live

        self._calls[seat, step] = time.monotonic()
        if not self._live:
            self._live = Live(
                console=Console(stderr=True), get_renderable=self._table, transient=True, refresh_per_second=8
            )
            self._live.start()

    def finished(self, seat: str, step: str, seconds: float, trouble: str | None) -> None:
        self._calls.pop((seat, step), None)
        super().finished(seat, step, seconds, trouble)

    def close(self) -> None:
        if self._live:
            self._live.stop()

    def _print(self, line: str) -> None:
        if self._live:
            self._live.console.print(text.line(line), style="dim", markup=False, highlight=False, emoji=False)
        else:
            super()._print(line)

    def _table(self) -> "Table":
        from rich.table import Table
        from rich.text import Text

        now, table = time.monotonic(), Table.grid(padding=(0, 2))
        for (seat, step), began in list(self._calls.items()):
            spinner, elapsed = (" ", "queued") if began is None else ("⠋⠙⠹⠸⠼⠴⠦⠧"[int(now * 8) % 8], clock(now - began))
            table.add_row(Text(spinner, "cyan"), Text(text.line(seat), "bold"), _named(step), elapsed)
        return table


@contextmanager
def on_stderr() -> Iterator[Lines]:
    watcher = Board() if sys.stderr.isatty() else Lines()
    try:
        yield watcher
        watcher.warn_of_unread_input()
    except KeyboardInterrupt:
        if watcher.run:
            watcher.say(f'Stopped. Finished calls are saved: go on with "tribunal resume {watcher.run.shown}".')
        raise
    finally:
        watcher.close()


def _has_unread_input() -> bool:
    """It only looks, so an idle pipe never blocks, and a shell loop keeps its input."""
    with suppress(OSError, ValueError, AttributeError):
        if not sys.stdin.isatty() and "resume" not in sys.argv[:2]:
            return any(fcntl.ioctl(sys.stdin.fileno(), termios.FIONREAD, bytes(4)))
    return False


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _named(step: str) -> str:
    if part := re.fullmatch(r"p(\d+)-(.*)", step):
        return f"{_named(part[2])} of part {part[1]}"
    step = re.sub(r"^t\d+-", "", step)
    return STEPS.get(step, step)
