"""An MCP server. Hosts end a tool call after about a minute, so a run is started, and then polled.

No tool takes a config, a command or a consent: seats and checks stay as the user set them. No path leaves the project.
"""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

import msgspec
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from tribunal import protocols
from tribunal.errors import BadInput, TribunalError
from tribunal.evidence import branch, copies
from tribunal.protocols.panel import apply as fixes
from tribunal.protocols.panel.findings import PanelFinding
from tribunal.protocols.panel.review.start import review
from tribunal.protocols.panel.start import panel
from tribunal.protocols.panel.state import PanelState
from tribunal.protocols.resume import resume
from tribunal.records.result import Result
from tribunal.runs import archive
from tribunal.runs.job import Job
from tribunal.runs.progress import Progress
from tribunal.runs.run import Run
from tribunal.seats import config as configs
from tribunal.seats import select

PATIENCE = 20
"""Seconds. The team's tests run before a review has a folder, and may take longer than a host waits."""
_REVIEW = "review"
"""Before the name of a run in the cache, since one in the project may have the same name."""


class Tools:
    def __init__(self, root: Path, config: Path | None) -> None:
        self.root, self.config = root, config
        self.jobs: dict[str, Job] = {}

    def start_review(
        self,
        base: str | None = None,
        paths: list[str] | None = None,
        staged: bool = False,
        intent: str = "",
        since: str | None = None,
        fail_on: Literal["blocker", "major", "minor"] | None = None,
        seats: list[str] | None = None,
    ) -> dict[str, Any]:
        """Have models from different vendors review this branch: its commits, and what is not yet committed. It takes
        minutes and spends the user's model plans, unless nothing has changed since the last review. `base` is a git
        ref or a range A..B, by default where the branch left the default branch. `paths` narrow the review. `intent`
        says what the change is meant to do. After fixing findings, give the earlier run's id as `since`, to learn which
        are fixed. Then poll `status`. If there is nothing to review, `run` is null, which is no approval.
        """
        with _as_tool_error():
            if (top := branch.work_tree(self.root)) != self.root:
                raise BadInput(f"a review reads all of {top}, and this server is for {self.root} alone.")
        named, chosen, earlier = self._inside(paths), self._own(seats), self._folder(since) if since else None
        return self._launch(
            lambda progress: review(
                base,
                paths=named,
                staged=staged,
                intent=intent,
                since=earlier,
                fail_on=fail_on,
                seats=chosen,
                config=self.config,
                project=self.root,
                progress=progress,
            ),
            PATIENCE,
        )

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
        named, chosen = self._inside(paths), self._own(seats)

        def work(progress: Progress) -> object:
            with copies.scratch() as folder:
                written = folder / "brief.md"
                written.write_text(brief or "", "utf-8", "replace")
                return panel(
                    written if brief else None,
                    question=question,
                    paths=named,
                    approve=approve,
                    options=options or [],
                    diff=diff or False,
                    seats=chosen,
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
        if job and job.thread.is_alive():
            calls = len(job.run.calls) if job.run else 0
            return {"run": run, "state": "running", "calls": calls, "calling": dict(list(job.calling))}
        if job and not job.run:
            return _without_run(job)
        result = self._result(run)
        message = (job and job.error) or result.message
        return {"run": run, "state": result.state, "calls": result.calls, "mode": result.mode, "message": message}

    def verdict(self, run: str) -> dict[str, Any]:
        """The verdict of a finished run. Relay its `summary` as it is, in the seats' words. Add nothing."""
        status = self.status(run)
        if not status["run"]:
            raise ToolError(f"there is no verdict. {status['message']}")
        if status["state"] != "done":
            raise ToolError(f"there is no verdict: the run is {status['state']}. {status.get('message') or ''}".strip())
        view = protocols.view(Run.read(self._folder(run)))
        files = view.files()
        pages = {"markdown": files.get("verdict.md"), "summary": files.get("summary.md")}
        return {**pages, **msgspec.to_builtins(view.result())}

    def apply(self, run: str, claims: list[str] | None = None) -> dict[str, Any]:
        """Change the project's files, with the fixes that made a finding's test pass. Call it only if the user asked
        you to fix findings. `claims` picks findings by one of their claim ids; by default it takes every fix that
        worked. If one no longer fits, nothing is changed. Then call `start_review` with this run as `since`.
        """
        folder = self._folder(run)
        with _as_tool_error():
            select.refuse_recursion()
            if run not in self.jobs and folder.parent != archive.in_cache(self.root).resolve():
                raise BadInput(f"\"{run}\" is among the project's files, so it may be anyone's. Start a new review.")
            if (state := self.status(run)["state"]) != "done":
                raise BadInput(f"nothing was changed: the run is {state}.")
            reviewed = PanelState(Run.read(folder))
            if not reviewed.run.root.is_relative_to(self.root):
                raise BadInput(f"this run is of {reviewed.run.root}, and this server is for {self.root} alone.")
            found = fixes.working(reviewed, claims or [])
            fixes.write(files := fixes.planned(reviewed, found))

        def row(each: PanelFinding) -> object:
            return msgspec.to_builtins(each.row(since=False))

        return {
            "changed": sorted(str(path.relative_to(self.root)) for path in files),
            "applied": [row(each) for each in found],
            "left": [row(each) for each in reviewed.view().findings if each not in found],
        }

    def _launch(self, work: Callable[[Progress], object], patience: float | None = None) -> dict[str, Any]:
        job = Job(work)
        if not job.begun.wait(patience):
            id = f"started-{uuid.uuid4().hex[:8]}"
        elif job.run:
            id = f"{_REVIEW}/" * job.run.is_in_cache + job.run.folder.name
        else:
            return _without_run(job)
        self.jobs[id] = job
        return {"run": id, "state": "running"}

    def _inside(self, paths: list[str] | None) -> list[Path]:
        for path in paths or []:
            if "\0" in path or not Path(os.path.realpath(self.root / path)).is_relative_to(self.root):
                raise ToolError(f'"{path}" is outside the project, {self.root}.')
        return [self.root / path for path in paths or []]

    def _own(self, seats: list[str] | None) -> list[str]:
        with _as_tool_error():
            if paid := [name for name in seats or [] if select.spends_a_key(name, configs.load(self.config))]:
                raise BadInput(f"seat {paid[0]} would use the user's API key, and is not in their config.")
        return seats or []

    def _folder(self, run: str) -> Path:
        if (job := self.jobs.get(run)) and job.run:
            return job.run.folder
        cache, own, name = archive.in_cache(self.root).resolve(), self.root / archive.FOLDER, Path(run).name
        for home in (cache,) if Path(run).parent.name in (_REVIEW, cache.name) else (own, cache):
            # Either a link or the journal's own word could lead out of the project.
            if archive.is_run(folder := home / name) and folder.resolve() == folder:
                with _as_tool_error():
                    if Run.read(folder).root.is_relative_to(self.root):
                        return folder
        raise ToolError(f'this project has no run "{run}".')

    def _result(self, run: str) -> Result:
        with _as_tool_error():
            return protocols.view(Run.read(self._folder(run))).result()


def _without_run(job: Job) -> dict[str, Any]:
    if not isinstance(job.result, Result):
        raise ToolError(job.error or "the run could not be started.")
    return {**msgspec.to_builtins(job.result), "run": None}


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except (TribunalError, OSError) as error:
        raise ToolError(str(error)) from None


def serve(root: Path, config: Path | None) -> None:
    server = MCPServer("tribunal", version=metadata.version("tribunal-kit"), log_level="WARNING")
    tools = Tools(root, config)
    calls_models = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True)
    only_reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool in (tools.start_review, tools.start_panel, tools.resume):
        server.tool(annotations=calls_models)(tool)
    for reader in (tools.status, tools.verdict):
        server.tool(annotations=only_reads)(reader)
    server.tool(annotations=ToolAnnotations(destructive_hint=True, open_world_hint=False))(tools.apply)
    server.run("stdio")
