"""Freeze an item for the seats, and refuse one whose truth would go with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence import branch, copies
from tribunal.evidence.tree import Tree
from tribunal.ledger.start import Frozen, freeze_request
from tribunal.protocols.panel.review import request
from tribunal.runs.request import from_question, written
from tribunal.study.items import Entry, Item
from tribunal.study.plan import StudyPlan
from tribunal.study.trial import Truth

_TELLING = 20


@dataclass(frozen=True)
class Sealed:
    item: Item
    frozen: Frozen
    digest: str
    """Of the item, its files, its truth and its sealed test."""
    truth: Truth


def seal(entries: Sequence[Entry], plan: StudyPlan) -> list[Sealed]:
    """An item may show no sealed test, and no file of items: another's would tell as much as its own."""
    tests, sources, sealed = {}, {entry.source.resolve() for entry in entries}, []
    for entry in entries:
        with _naming(entry.item):
            named = entry.truth.test
            tests[entry.item.id] = disk.read_text(entry.source.parent / named, "sealed test") if named else ""
    secrets = list(filter(None, map(_telling, tests.values())))
    for entry in entries:
        item = entry.item
        with _naming(item), copies.scratch() as scratch:
            write_files(item, scratch)
            frozen = _freeze(item, (entry.source.parent / item.project if item.project else scratch).resolve(), plan)
            if not item.commit:
                _refuse_leak(item, frozen, sources, [*secrets, *filter(None, [_telling(entry.truth.why)])])
            elif (fix := entry.truth.fix) and not branch.find(frozen.request.root, fix.commit):
                raise BadInput(branch.unknown(frozen.request.root, fix.commit))
        files = {name: file.digest for name, file in frozen.snapshot.files.items()}
        hashed = msgspec.json.encode([item, entry.truth, tests[item.id], files], order="sorted")
        sealed.append(Sealed(item, frozen, disk.digest(hashed), entry.truth))
    return sealed


def write_files(item: Item, folder: Path) -> None:
    for name, content in item.files.items():
        disk.write(folder / name, content)


def _freeze(item: Item, root: Path, plan: StudyPlan) -> Frozen:
    if not root.is_dir():
        raise BadInput(f"its project, {root}, is not a folder.")
    if item.commit:
        return _freeze_commit(root, item.commit)
    brief = from_question(item.question, [], plan.suite == "review", item.options, root).brief
    artifacts = item.artifacts or tuple(item.files)
    brief = replace(brief, artifacts=artifacts, context=item.context, max_claims=plan.max_claims)
    frozen = freeze_request(written(brief, root))
    return Frozen(frozen.request, replace(frozen.plan, scripts="checks" in plan.arms), frozen.snapshot)


def _freeze_commit(root: Path, commit: str) -> Frozen:
    """As `review` would, from git's objects. A seat's copy has no history, so nothing later can be seen."""
    changes = request.frozen(
        branch.ends(branch.work_tree(root), f"{commit}^..{commit}", False), (), (), "", defaults=True
    )
    if not changes.deltas:
        raise BadInput(f"there is nothing to review: {changes.why_empty}")
    frozen = freeze_request(changes.request())
    return Frozen(frozen.request, replace(frozen.plan, scripts=True), frozen.snapshot)


def _refuse_leak(item: Item, frozen: Frozen, sources: set[Path], secrets: list[str]) -> None:
    tree = Tree(frozen.snapshot)
    shown = {name: tree.content(name) or "" for name in frozen.snapshot.files}
    shown |= {"its question": "\n".join([item.question, item.answer or "", *item.options])}
    for name, content in shown.items():
        words = _telling(content)
        if (frozen.request.root / name).resolve() in sources or any(secret in words for secret in secrets):
            raise BadInput(f"{name} would show its sealed truth to the seats. Keep that apart.")


def _telling(text: str) -> str:
    """With its spacing and line ends made alike; or nothing, if it is so short that it could be there by chance."""
    words = " ".join(text.split())
    return words if len(words) >= _TELLING else ""


@contextmanager
def _naming(item: Item) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"item {item.id}: {error}") from None
