"""A seat's fix: search-and-replace edits, applied to the frozen files or to the project."""

import difflib
import posixpath
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from tribunal.evidence import secrets
from tribunal.evidence.snapshot import BEFORE, DIFF, File, Snapshot
from tribunal.evidence.store import Store
from tribunal.evidence.tree import Tree
from tribunal.records.terms import Edit, Fix


class DoesNotFit(Exception):
    """An edit cannot be made. The message says why."""


def edited(edits: Sequence[Edit], read: Callable[[str], bytes | None], snapshot: Snapshot) -> dict[str, bytes]:
    """Each file after its edits, in its own encoding and line ends. `read` gives None for a file that is not there."""
    files: dict[str, bytes] = {}
    for edit in edits:
        if not _may_change(edit.path):
            raise DoesNotFit(f"{edit.path} is not a file that a fix may change")
        data = files[edit.path] if edit.path in files else read(edit.path)
        encoding = snapshot.encodings.get(edit.path, "utf-8")
        try:
            content = None if data is None else data.decode(encoding, "surrogateescape")
            files[edit.path] = _replaced(content, edit).encode(encoding, "surrogateescape")
        except UnicodeError:
            raise DoesNotFit(f"the edit of {edit.path} cannot be written in its encoding, {encoding}") from None
    return files


def as_fix(edits: Sequence[Edit], tree: Tree) -> Fix:
    """With each path as the project has it, and the whole as a unified diff."""
    edits = tuple(replace(edit, path=_named(edit, tree)) for edit in edits)
    try:
        files = _on_frozen(edits, tree.snapshot, tree.store)
    except DoesNotFit as fault:
        return Fix(edits, "".join(_diff(edit.path, f"{edit.old}\n", f"{edit.new}\n") for edit in edits), str(fault))

    def decoded(path: str, data: bytes) -> str:
        return data.decode(tree.snapshot.encodings.get(path, "utf-8"), "replace")

    old = {path: decoded(path, tree.store.read(tree.files[path])) for path in files if path in tree.files}
    return Fix(edits, "".join(_diff(path, old.get(path), decoded(path, data)) for path, data in files.items()))


def with_fix(snapshot: Snapshot, fix: Fix, root: Path) -> Snapshot:
    store, known = Store(root), snapshot.files
    fixed = {
        path: File(store.put(data), len(data), path in known and known[path].executable)
        for path, data in _on_frozen(fix.edits, snapshot, store).items()
    }
    return replace(snapshot, artifacts=snapshot.artifacts | fixed)


def before_change(snapshot: Snapshot) -> Snapshot | None:
    """The project as it was. None if no change is under review, or it is the first commit."""
    if snapshot.hunks is None or not (snapshot.change and snapshot.change.base):
        return None
    changed = {*snapshot.hunks, *snapshot.change.skipped}
    kept = {name: file for name, file in snapshot.context.items() if name not in changed or name.startswith(BEFORE)}
    old = {name.removeprefix(BEFORE): file for name, file in kept.items() if name.startswith(BEFORE)}
    return replace(snapshot, context=kept | old)


def _on_frozen(edits: Sequence[Edit], snapshot: Snapshot, store: Store) -> dict[str, bytes]:
    files, not_the_projects = snapshot.files, {*snapshot.generated, *snapshot.outside}
    if clash := next((e.path for e in edits if e.path in not_the_projects or _is_in_the_way(e.path, snapshot)), None):
        raise DoesNotFit(f"{clash} is not a file that a fix may change")
    return edited(edits, lambda path: store.read(files[path]) if path in files else None, snapshot)


def _is_in_the_way(path: str, snapshot: Snapshot) -> bool:
    """A file cannot be made where a folder is, nor inside a file or a link."""
    names = (*snapshot.files, *snapshot.links)
    return path in snapshot.links or any(path.startswith(f"{name}/") or name.startswith(f"{path}/") for name in names)


def _named(edit: Edit, tree: Tree) -> str:
    path = tree.normal(edit.path) or edit.path
    found = [name for name in tree.find(path) if not name.startswith(BEFORE)] if edit.old else []
    return found[0] if len(found) == 1 else path


def _may_change(path: str) -> bool:
    parts = set(path.lower().split("/"))
    is_plain = path.isprintable() and path == posixpath.normpath(path) and parts.isdisjoint(("", ".", ".."))
    return is_plain and parts.isdisjoint((".git", ".tribunal", posixpath.dirname(DIFF))) and not secrets.by_name(path)


def _replaced(content: str | None, edit: Edit) -> str:
    if not edit.old:
        if content is not None:
            raise DoesNotFit(f"{edit.path} is there already, and the edit has no lines to search for")
        return f"{edit.new}\n"
    if content is None:
        raise DoesNotFit(f"there is no file {edit.path}")
    end = "\r\n" if "\r\n" in content else "\n"
    old, new = (lines.replace("\n", end) for lines in (edit.old, edit.new))
    if old == new:
        raise DoesNotFit(f"the edit of {edit.path} changes nothing")
    if old in new and new in content:
        raise DoesNotFit(f"{edit.path} has that edit already")
    # Whole lines, so that an edit never lands in the middle of a line that has grown since.
    mark = "\ufeff" * content.startswith("\ufeff")
    padded, wanted = f"\n{content.removeprefix(mark)}{end}", f"\n{old}{end}"
    first = padded.find(wanted)
    if first < 0 or padded.find(wanted, first + 1) > 0:
        raise DoesNotFit(f"the lines to replace are {'not' if first < 0 else 'more than once'} in {edit.path}")
    return mark + padded.replace(wanted, f"\n{new}{end}" if new else "\n")[1:].removesuffix(end)


def _diff(path: str, old: str | None, new: str) -> str:
    def lines(content: str) -> list[str]:
        *whole, last = content.split("\n")
        return [f"{line}\n" for line in whole] + ([f"{last}\n\\ No newline at end of file\n"] if last else [])

    return "".join(
        difflib.unified_diff(lines(old or ""), lines(new), "/dev/null" if old is None else f"a/{path}", f"b/{path}")
    )
