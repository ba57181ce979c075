"""`--pr` and `--post`. Whatever can fail is tried here, before any model is called."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from tribunal import text
from tribunal.errors import BadInput, Incomplete

if TYPE_CHECKING:
    from tribunal.protocols.panel.report import PanelView
    from tribunal.pulls.gh import GitHub
    from tribunal.pulls.request import PullRequest
    from tribunal.records.result import Result
    from tribunal.runs.view import View


def options(command: Callable[..., Any]) -> Callable[..., Any]:
    command = click.option(
        "--post", is_flag=True, help="Post the review on the pull request, by default the branch's. Needs gh."
    )(command)
    return click.option(
        "--pr", type=click.IntRange(min=1), metavar="N", help="The change is GitHub's pull request N. Needs gh."
    )(command)


@dataclass(frozen=True)
class Target:
    github: GitHub
    pull: PullRequest
    login: str | None
    """None if nothing is to be posted."""

    @property
    def range(self) -> str:
        return self.pull.range

    def intent(self, given: str | None) -> str:
        return "\n\n".join(filter(None, [given, self.pull.description]))

    def post(self, result: Result, view: View | None) -> None:
        from tribunal.pulls.posting import OtherContent, Poster

        if not self.login:
            return
        flags = f"--pr {self.pull.number} --post"
        stopped = f" {result.message}" if result.state != "done" and result.message else ""
        try:
            _say(Poster(self.github, self.pull, self.login).post(result, cast("PanelView | None", view)))
        except OtherContent as error:
            raise Incomplete(f'nothing was posted: {error} Run "tribunal review {flags}".{stopped}') from None
        except BadInput as error:
            again = f"tribunal show {view.run.shown} {flags}" if view else f"tribunal review {flags}"
            raise Incomplete(
                f'posting failed: {error} To post again without calling a model, run "{again}".{stopped}'
            ) from None
        if view and result.state != "done":
            _say(f'Once the run is finished, post it with "tribunal show {view.run.shown} {flags}".')


def target(
    pr: int | None, post: bool, project: Path | None = None, base: str | None = None, staged: bool = False
) -> Target | None:
    """None if neither flag was given. `base` and `staged` are what the user also said of the change."""
    if pr is None and not post:
        return None
    from tribunal.evidence import branch, git
    from tribunal.pulls import request
    from tribunal.pulls.gh import GitHub
    from tribunal.seats import select

    select.refuse_recursion()
    if staged:
        raise BadInput("--pr and --post are for the commits of a pull request. Leave out --staged.")
    if base == "":
        raise BadInput("the base is empty. Is a variable unset? A pull request has its own, so leave it out.")
    github = GitHub(root := branch.work_tree(project or Path.cwd()), _say)
    login = request.login(github) if post else None
    pull = request.numbered(github, pr) if pr else request.of_branch(github, login or "")
    if post and pull.state != "open":
        raise BadInput(f"pull request {pull.number} is {pull.state}. To review it all the same, leave out --post.")
    start = request.start(root, pull)
    if base and git.ask(root, "merge-base", "--end-of-options", base, pull.head.sha) != start:
        raise BadInput(f'pull request {pull.number} has its own base, {pull.base.ref}. Leave out "{base}".')
    _say(f"Pull request {pull.number}: {pull.head.ref} at {pull.head.sha[:12]}, into {pull.base.ref}.")
    if git.commit(root) == pull.head.sha and git.ask(root, "diff", "--name-only", "--no-ext-diff", "HEAD"):
        _say("Your uncommitted changes are not part of it, and are not reviewed.")
    return Target(github, pull, login)


def target_of(view: View, pr: int | None, post: bool) -> Target | None:
    """For a run that is already made."""
    if pr and not post:
        raise BadInput(f'--pr says where to post this run, so add --post. To review it: "tribunal review --pr {pr}".')
    if post and not (view.run.start.protocol == "panel" and view.run.start.snapshot.change):
        raise BadInput(f'{view.run.shown} is not the review of a change. Name one, or run "tribunal review --post".')
    return target(pr, post)


def _say(words: str) -> None:
    click.echo(text.for_log(text.line(words)), err=True)
