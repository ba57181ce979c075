"""What the pre-push hook reviews: the commits that are being pushed, whatever is checked out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tribunal.evidence import branch
from tribunal.protocols.panel.review import team

FAIL_ON = "major"


def reviews(root: Path, refs: str, fail_on: str | None) -> Iterator[dict[str, Any]]:
    """`refs` is what git gives the hook. A deleted branch and a tag bring no code."""
    pushed = (line.split()[-3:] for line in refs.splitlines() if len(line.split()) >= 4)
    for commit in dict.fromkeys(id for id, to, _ in pushed if id.strip("0") and not to.startswith("refs/tags/")):
        settings = team.settings(branch.of_branch(root, f"..{commit}", staged=False))
        yield {"base": f"..{commit}", "fail_on": fail_on or settings.fail_on or FAIL_ON}
