"""Read a seat's UNREAD line as a list of files. What is anything more than that, code does not try to understand."""

import fnmatch
import posixpath
import re

from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.evidence.tree import PATH_CHARACTERS, Tree

_LONGEST = 20_000
_LEAD = re.compile(r"(?i)\A\W*(?:none\W+(?:except|but|apart from|other than)(?: for)?|only|just)\b")
_REASON = re.compile(r"\([^()]*\)|(?: [–—-]|—|:) [^\n;]*")
_MORE_THAN_A_REASON = re.compile(
    r"(?i)\b(?:others?|rest|remain\w*|most|all|every\w*|also|too|plus|nor|files|hunks?|diff|change|code|truncat\w*"
    r"|skip\w*|skim\w*|only|except|well)\b"
)
# With these alone, a sentence can say no more than that the files in it went unread.
_FILLER = frozenset(
    """a an and are as be because binary can cannot could couldn did didn file i image images is it not open opened or
    png read screenshot see shown since so t the them they to unable unreadable view was were which""".split()
)


def artifacts_in(unread: str, tree: Tree) -> tuple[str, ...] | None:
    """The files under review that it lists, or None if it is not just a list of files."""
    if len(unread) > _LONGEST:
        return None
    said = _LEAD.sub("", unread)
    listed, others = _paths(_REASON.sub(" ", re.sub(r"(?m)^\s*(?:[-*+•]|\d+\.) |:\d+(?:-\d+)?\b", " ", said)), tree)
    reasons = " ".join(_REASON.findall(said))
    if not listed or not _FILLER.issuperset(others) or _MORE_THAN_A_REASON.search(reasons):
        return None
    listed |= _paths(reasons, tree)[0]
    shown = set(tree.snapshot.shown)
    # Without the diff, a seat cannot know what changed in any file.
    return tuple(sorted(shown if DIFF in listed else shown & listed))


def _paths(text: str, tree: Tree) -> tuple[set[str], list[str]]:
    """The files that the text names, and its other words."""
    files: set[str] = set()
    others: list[str] = []
    for found in re.finditer(rf"[*?{PATH_CHARACTERS}]+", text.replace("**", "  ")):
        word = tree.widen(text[max(0, found.start() - 300) : found.start()], found[0].rstrip("."))
        if word.lower() not in _FILLER and (named := _files(word, tree)):
            files |= named
            # The first words of a path with spaces in it were taken for prose.
            del others[len(others) - word.count(" ") :]
        elif re.search(r"\w", word):
            others.append(word.lower())
    return files, others


def _files(word: str, tree: Tree) -> set[str]:
    path = tree.normal(word) if word.strip("*?") else None
    if not path:
        return set()
    snapshot = tree.snapshot
    elsewhere = [*(snapshot.left_out or ()), *(snapshot.hunks or ())]
    named = {*tree.under(path), *(name for name in elsewhere if path in (name.rstrip("/"), posixpath.basename(name)))}
    if "*" in path or "?" in path:
        named |= {*fnmatch.filter(tree.files, path), *fnmatch.filter(tree.files, f"*/{path}")}
    is_known = (path in tree.files or f"{path}/".startswith(BEFORE)) or (tree.files and tree.in_project(path))
    return named or ({path} if is_known else set())
