"""A run in the background, for a server that must answer meanwhile."""

import threading
from collections.abc import Callable

from tribunal.errors import TribunalError
from tribunal.runs.progress import Progress
from tribunal.runs.run import Run


class Job(Progress):
    """A run in a thread. If the server ends first, its seats are ended too, and the run can be resumed."""

    def __init__(self, work: Callable[[Progress], object]) -> None:
        self.run: Run | None = None
        self.result: object = None
        self.error: str | None = None
        self.calling: dict[tuple[str, str], None] = {}
        self.begun = threading.Event()
        self.thread = threading.Thread(target=self._work, args=[work], daemon=True)
        self.thread.start()

    def opened(self, run: Run) -> None:
        self.run = run
        self.begun.set()

    def started(self, seat: str, step: str) -> None:
        self.calling[seat, step] = None

    def finished(self, seat: str, step: str, seconds: float, trouble: str | None) -> None:
        self.calling.pop((seat, step), None)

    def _work(self, work: Callable[[Progress], object]) -> None:
        try:
            self.result = work(self)
        except (TribunalError, OSError) as error:
            self.error = str(error)
        finally:
            self.begun.set()
