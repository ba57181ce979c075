"""An MCP server. Hosts end a tool call after about a minute, so a run is started, and then polled.

No tool takes a config, a command or a consent: seats and checks stay as the user set them.
"""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from tribunal import protocols
from tribunal.errors import TribunalError
from tribunal.evidence import copies
from tribunal.protocols.panel.start import panel
from tribunal.protocols.start import resume
from tribunal.records.result import Result
from tribunal.runs import archive
from tribunal.runs.progress import Progress
from tribunal.runs.run import Run


class Job(Progress):
    """A run in a thread. If the server ends first, its seats are ended too, and the run can be resumed."""

    def __init__(self, work: Callable[[Progress], object]) -> None:
        self.run: Run | None = None
        self.error: str | None = None
        self.calling: dict[str, str] = {}
        self.begun = threading.Event()
        self.thread = threading.Thread(target=self._work, args=[work], daemon=True)
        self.thread.start()

    def opened(self, run: Run) -> None:
        self.run = run
        self.begun.set()

    def started(self, seat: str, step: str) -> None:
        self.calling[seat] = step

    def finished(self, seat: str, step: str, seconds: float, trouble: str | None) -> None:
        self.calling.pop(seat, None)

    def _work(self, work: Callable[[Progress], object]) -> None:
        try:
            work(self)
        except (TribunalError, OSError) as error:
            self.error = str(error)
        finally:
            self.begun.set()


class Tools:
    def __init__(self, root: Path, config: Path | None) -> None:
        self.root, self.config = root, config
        self.jobs: dict[str, Job] = {}

    def start_panel(
        self,
        question: str | None = None,
        paths: list[str] | None = None,
        approve: bool = False,
        options: list[str] | None = None,
        brief: str | None = None,
        diff: str | None = None,
        seats: list[str] | None = None,
    ) -> dict[str, Any]:
        """Start a review panel of models from different vendors, and return its run id at once. It takes minutes and
        spends the user's model plans. Give one of: `question` with the `paths` under review (and `approve`, or two or
        more `options`); `brief`, the Markdown text of a brief; or `diff`, a git ref ("HEAD" for uncommitted work).
        `seats` picks among the user's seats by name. Then poll `status`.
        """

        def work(progress: Progress) -> object:
            with copies.scratch() as folder:
                written = folder / "brief.md"
                written.write_text(brief or "", "utf-8", "replace")
                return panel(
                    written if brief else None,
                    question=question,
                    paths=[self.root / path for path in paths or []],
                    approve=approve,
                    options=options or [],
                    diff=diff or False,
                    seats=seats or [],
                    config=self.config,
                    project=self.root,
                    own_brief=False,
                    progress=progress,
                )

        return self._launch(work)

    def resume(self, run: str) -> dict[str, Any]:
        """Go on with a run that is incomplete or waiting, once the cause has been fixed."""
        folder = self._folder(run)
        return self._launch(lambda progress: resume(folder, config=self.config, progress=progress))

    def status(self, run: str) -> dict[str, Any]:
        """A run's state: running, done, incomplete or waiting. Only a run that is done has a verdict."""
        job = self.jobs.get(run)
        if job and job.run and job.thread.is_alive():
            return {"run": run, "state": "running", "calls": len(job.run.calls), "calling": dict(job.calling)}
        result = self._result(run)
        message = (job and job.error) or result.message
        return {"run": run, "state": result.state, "calls": result.calls, "mode": result.mode, "message": message}

    def verdict(self, run: str) -> dict[str, Any]:
        """The verdict of a finished run. Relay its mode, defects and dissent in the seats' words. Add nothing."""
        status = self.status(run)
        if status["state"] != "done":
            raise ToolError(f"there is no verdict: the run is {status['state']}. {status.get('message') or ''}".strip())
        view = protocols.view(Run.read(self._folder(run)))
        return {"markdown": view.files().get("verdict.md"), **msgspec.to_builtins(view.result())}

    def _launch(self, work: Callable[[Progress], object]) -> dict[str, Any]:
        job = Job(work)
        job.begun.wait()
        if not job.run:
            raise ToolError(job.error or "the run could not be started.")
        self.jobs[job.run.folder.name] = job
        return {"run": job.run.folder.name, "state": "running"}

    def _folder(self, run: str) -> Path:
        folder = (
            job.run.folder if (job := self.jobs.get(run)) and job.run else self.root / archive.FOLDER / Path(run).name
        )
        if not archive.is_run(folder):
            raise ToolError(f'this project has no run "{run}".')
        return folder

    def _result(self, run: str) -> Result:
        try:
            return protocols.view(Run.read(self._folder(run))).result()
        except TribunalError as error:
            raise ToolError(str(error)) from None


def serve(root: Path, config: Path | None) -> None:
    server, tools = MCPServer("tribunal", log_level="WARNING"), Tools(root, config)
    for tool in (tools.start_panel, tools.status, tools.verdict, tools.resume):
        server.tool()(tool)
    server.run("stdio")
