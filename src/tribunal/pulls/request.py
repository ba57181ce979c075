"""Find a pull request, its commits in this clone, and whose login would post on it."""

import re
import shlex
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from msgspec import Meta, Struct

from tribunal.errors import BadInput
from tribunal.evidence import branch, git
from tribunal.pulls.gh import Failed, GitHub

_PULLS = "repos/{owner}/{repo}/pulls"
"""gh fills these in, from the clone's remotes or from GH_REPO."""


class User(Struct):
    login: str


class Repository(Struct):
    full_name: str
    clone_url: str


class Head(Struct):
    ref: str
    sha: Annotated[str, Meta(pattern="^[0-9a-f]{40,64}$")]


class Base(Head):
    repo: Repository


class PullRequest(Struct):
    number: int
    state: str
    title: str
    base: Base
    head: Head
    body: str | None = None

    @property
    def path(self) -> str:
        return f"repos/{self.base.repo.full_name}/pulls/{self.number}"

    @property
    def range(self) -> str:
        return f"{self.base.sha}..{self.head.sha}"

    @property
    def description(self) -> str:
        return f"{self.title}\n\n{self.body or ''}".strip()


class _Viewer(Struct):
    viewer: User


class _Answer(Struct):
    data: _Viewer


def numbered(github: GitHub, number: int) -> PullRequest:
    try:
        return github.get(f"{_PULLS}/{number}", PullRequest)
    except Failed as failed:
        if failed.status != 404:
            raise
        cure = 'Check the number, and the repository that "gh repo set-default --view" names.'
        raise BadInput(f"GitHub shows this login no pull request {number}. {cure}") from None


def of_branch(github: GitHub, login: str) -> PullRequest:
    """In the repository itself, or from the user's fork."""
    if not (name := git.ask(github.root, "branch", "--show-current")):
        raise BadInput("no branch is checked out, so --post cannot find its pull request. Give --pr N.")
    for owner in ("{owner}", quote(login)):
        listed = github.every(f"{_PULLS}?state=open&head={owner}{quote(f':{name}', safe='')}", list[PullRequest])
        if found := [each for each in listed if each.head.ref == name]:
            break
    if len(found) != 1:
        many = f"{len(found)} open pull requests." if found else "no open pull request. Open one, or"
        raise BadInput(f"the branch {name} has {many} {'Give' if found else 'give'} --pr N.")
    if found[0].head.sha != git.commit(github.root):
        raise BadInput(
            f"the branch {name} is not at the head of pull request {found[0].number}. "
            f"Push or pull first, or give --pr {found[0].number} to review what GitHub has."
        )
    return found[0]


def login(github: GitHub) -> str:
    try:
        return github.get("user", User).login
    except Failed as failed:
        if failed.status != 403:
            raise
    # The token of a workflow or an app has no user, and only GraphQL names it.
    name = github.send("POST", "graphql", {"query": "{ viewer { login } }"}, _Answer).data.viewer.login
    return f"{name.removesuffix('[bot]')}[bot]"


def start(root: Path, pull: PullRequest) -> str:
    """The commit at which the pull request left its base."""
    ends = (pull.base.sha, pull.head.sha)
    has_both = all(branch.find(root, sha) for sha in ends)
    if has_both and (found := git.ask(root, "merge-base", *ends)):
        return found
    is_shallow = git.ask(root, "rev-parse", "--is-shallow-repository") == "true"
    if has_both and not is_shallow:
        raise BadInput(f"pull request {pull.number} shares no history with its base, so there is no change to review.")
    source = shlex.quote(_remote(root, pull.base.repo))
    fetch = f"git fetch {'--unshallow ' * is_shallow}{source} refs/pull/{pull.number}/head {pull.base.sha}"
    raise BadInput(f'this clone lacks commits of pull request {pull.number}. Run "{fetch}".')


def _remote(root: Path, repository: Repository) -> str:
    ending = re.compile(rf"(?i)[/:]{re.escape(repository.full_name)}(?:\.git)?/?$")
    names = (git.ask(root, "remote") or "").split()
    matching = (name for name in names if ending.search(git.ask(root, "config", f"remote.{name}.url") or ""))
    return next(matching, repository.clone_url)
