"""What the pre-push hook reviews: the commits that are being pushed, whatever is checked out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tribunal.errors import BadInput
from tribunal.evidence import branch, git
from tribunal.protocols.panel.review import team

FAIL_ON = "major"


def reviews(root: Path, refs: str, fail_on: str | None) -> Iterator[dict[str, Any]]:
    """`refs` is what git gives the hook: for each, our name and commit, then the remote's."""
    pushed = (line.split()[-3:] for line in refs.splitlines() if len(line.split()) >= 4)
    for span in dict.fromkeys(filter(None, (_span(root, *each) for each in pushed))):
        settings = team.settings(branch.of_branch(root, span, staged=False))
        yield {"base": span, "fail_on": fail_on or settings.fail_on or FAIL_ON}


def _span(root: Path, ours: str, name: str, theirs: str) -> str | None:
    """None if the push brings no code: it deletes a branch, or tags what a remote already has."""
    if not ours.strip("0"):
        return None
    commit = branch.find(root, ours) or ours
    is_new = git.git(root, "rev-list", "-1", commit, "--not", "--remotes")
    if name.startswith("refs/tags/") and not is_new:
        return None
    if not is_new or branch.of_branch(root, f"..{commit}", staged=False).base != commit:
        return f"..{commit}"
    # The only default branch known is the local one, which already holds these commits.
    if not branch.find(root, theirs):
        raise BadInput(
            f"{name} was not reviewed: the remote has no earlier commit to compare it with. "
            'For a first push, use "git push --no-verify".'
        )
    return f"{theirs}..{commit}"
