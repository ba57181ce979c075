"""Findings that the owner refuted or dismissed, and the file in which a team keeps them."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

import msgspec

from tribunal import disk
from tribunal.evidence.quotes import split_lines
from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.evidence.tree import Tree
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Dismissal, Ledger, Place
from tribunal.protocols.panel import findings
from tribunal.records.citation import Pointer
from tribunal.records.terms import Severity
from tribunal.seats import config

FILE = "tribunal-dismissed.yaml"
_HEADER = """# Findings that were refuted or dismissed with "tribunal settle". Commit this file.
# Each stops counting once the code that it cites changes. To take one back, delete it.
"""


def of_run(ledger: Ledger, tree: Tree) -> list[Dismissal]:
    """What the owner ruled false in this run, each defect once."""
    latest = {finding.claim: finding for finding in ledger.findings}
    ruled = ((ledger.claims[id], each) for id, each in latest.items() if not each.holds and not each.recalled)
    return [found for claim, each in ruled if claim.severity for found in of_claim(claim, each.how, ledger, tree)]


def of_claim(claim: Claim, why: str, ledger: Ledger, tree: Tree) -> list[Dismissal]:
    """One for each wording that the seats gave it."""
    group = [each for each in (claim, *map(ledger.claims.__getitem__, claim.same)) if each.ruling == claim.ruling]
    ruled = next((each for each in reversed(ledger.findings) if each.claim == claim.id), None)
    severities = (each.severity for each in group if each.severity and ruled and ruled.dismissed)
    worst = min(severities, key=get_args(Severity).index, default=None)
    worded = {each.text: Dismissal(each.text, why, _cites(each, tree), worst) for each in reversed(group)}
    return list(worded.values())[::-1]


def still_true(found: Iterable[Dismissal], tree: Tree) -> tuple[Dismissal, ...]:
    """Those whose cited code is as it was, wherever in its file that now is."""

    def is_there(place: Place) -> bool:
        if place.code:
            return _times(place.code, _content(place.path, tree)) == 1
        return place.sha256 == disk.digest(_content(place.path, tree))

    return tuple(dict.fromkeys(each for each in found if each.cites and all(map(is_there, each.cites))))


def parse(source: str | None, where: str) -> list[Dismissal]:
    return config.convert(config.parse_yaml(source or "", where) or [], list[Dismissal], where)


def read(path: Path) -> list[Dismissal]:
    return parse(disk.read_text(path, "the list") if path.exists() else None, str(path))


def record(root: Path, added: list[Dismissal], removed: Iterable[str] = ()) -> None:
    """`removed` are the words of findings that the owner now holds to be true."""
    from ruamel.yaml import YAML

    known, gone = read(root / FILE), set(removed)
    listed = [each for each in dict.fromkeys([*known, *added]) if each.finding not in gone]
    for each in added:
        disk.write(_mark(each), b"")
    if listed != known:
        yaml, page = YAML(typ="safe", pure=True), io.StringIO()
        yaml.default_flow_style, yaml.width, yaml.sort_base_mapping_type_on_output = False, 1000, False  # type: ignore[assignment]
        yaml.dump(msgspec.json.decode(msgspec.json.encode(listed)), page)
        disk.write(root / FILE, _HEADER + page.getvalue())


def is_the_users(dismissal: Dismissal) -> bool:
    """Whether it was made on this machine, as against arriving with a branch."""
    return _mark(dismissal).exists()


def _mark(dismissal: Dismissal) -> Path:
    return disk.cache_folder() / "dismissals" / disk.digest(msgspec.json.encode(dismissal))[:32]


def _cites(claim: Claim, tree: Tree) -> tuple[Place, ...]:
    places = [place for pointer in claim.citation.pointers if (place := _place(pointer, tree))]
    return tuple(dict.fromkeys(places or (_whole(path, tree) for path in tree.snapshot.shown)))


def _place(pointer: Pointer, tree: Tree) -> Place | None:
    path, span = pointer.path, None if pointer.absent else pointer.found
    if path == DIFF:
        diff = split_lines(_content(DIFF, tree))
        named, line = findings.in_project(diff, span[0]) if span else (None, None)
        is_one_new_line = span and span[0] == span[1] and diff[span[0] - 1][:1] in "+ "
        path, span = named or "", (line, line) if line and is_one_new_line else None
    if not span or path.startswith(BEFORE):
        return _whole(path.removeprefix(BEFORE), tree) if path and pointer.result != "outside" else None
    content = _content(path, tree)
    lines = split_lines(content)
    # With as many neighbours as tell it from the same lines elsewhere in the file.
    for more in range(10):
        code = "\n".join(line.rstrip() for line in lines[max(0, span[0] - 1 - more) : span[1] + more])
        if code.strip() and _times(code, content) == 1:
            return Place(path, code)
    return _whole(path, tree)


def _whole(path: str, tree: Tree) -> Place:
    return Place(path, sha256=disk.digest(_content(path, tree)))


def _content(path: str, tree: Tree) -> str:
    return (tree.content(path) or "" if path in tree.files else "").replace("\r\n", "\n")


def _times(code: str, content: str) -> int:
    wanted, lines = ([line.rstrip() for line in each.split("\n")] for each in (code, content))
    return sum(lines[at : at + len(wanted)] == wanted for at, line in enumerate(lines) if line == wanted[0])
