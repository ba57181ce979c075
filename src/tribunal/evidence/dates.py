"""How old a source is: its own date, or else that of its last commit."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from tribunal.evidence import git
from tribunal.evidence.tree import Tree

_DATE = r"(\d{4}-\d\d-\d\d|\d\d? [A-Za-z]{3,9},? \d{4}|[A-Za-z]{3,9} \d\d?, \d{4})"
# A date in the body is what the document is about. Its own stands at the top, under a label or alone.
_OWN = re.compile(
    rf"(?im)^[\W_]{{0,8}}(?:(?:last[ _-])?(?:dated?|updated|modified|published|revised|reviewed|effective|as of)"
    rf"(?:[ _]on|[ _]at)?[\W_]{{1,8}}{_DATE}|{_DATE}[\W_]{{0,8}}$)"
)


def of(paths: Iterable[str], tree: Tree) -> dict[str, str]:
    """ISO dates, for those that have one."""
    found = {
        path: _own(tree.content(path) or "") or _committed(path, tree) for path in sorted(paths) if path in tree.files
    }
    return {path: date for path, date in found.items() if date}


def _own(content: str) -> str | None:
    dates = []
    for labelled, alone in _OWN.findall("\n".join(content[:4000].splitlines()[:30])):
        for form in ("%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"):
            with suppress(ValueError):
                dates.append(datetime.strptime((labelled or alone).replace(",", ""), form).date().isoformat())
    return max(dates, default=None)


def _committed(path: str, tree: Tree) -> str | None:
    if not (tree.root and tree.snapshot.commit) or path in (*tree.snapshot.generated, *tree.snapshot.outside):
        return None
    # A file that has been edited since is not as old as its last commit.
    literal = f":(literal){path}"
    if git.ask(tree.root, "diff", "--quiet", "--no-ext-diff", "--no-textconv", "HEAD", "--", literal) is None:
        return None
    return git.ask(tree.root, "log", "-1", "--no-show-signature", "--format=%cs", "HEAD", "--", literal) or None
