"""Freeze a change in git: the diff, the project after it, and the changed files as they were before."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tribunal import text
from tribunal.evidence import copies, encodings, freeze, git, inert, secrets
from tribunal.evidence.branch import Ends
from tribunal.evidence.repository import LINK, SUBMODULE, Blob, Repository
from tribunal.evidence.snapshot import BEFORE, DIFF, Change, File, Omission, Snapshot
from tribunal.evidence.store import Store
from tribunal.records.citation import Span

_HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_DIFF = ("diff", "--no-ext-diff", "--find-renames")
_INTENT_CHARACTERS = 6000
Skip = Callable[[list[str]], dict[str, Omission]]


@dataclass(frozen=True)
class Delta:
    status: str
    old: str
    new: str


def freeze_change(ends: Ends, skip: Skip = lambda _: {}) -> tuple[Snapshot, list[Delta]]:
    """`skip` is given the names of the changed files, and says which are not to be reviewed."""
    root, base, tip, staged = ends.root, ends.base, ends.tip, ends.staged
    with copies.scratch() as scratch:
        repository = Repository(root, scratch)
        before = repository.blobs(base or repository.empty_tree())
        after = repository.blobs(tip or repository.index_tree(with_work=not staged))
        sides = _Sides(repository, before, after, skip)
        deltas, diff = sides.compare()
        left_out = dict(sorted(sides.left_out.items()))
        if not deltas:
            return Snapshot(left_out=left_out), []

        changed = {delta.new for delta in deltas}
        wanted = {
            name: after[name]
            for name in freeze.without_runs(after)
            if name in changed or (name.isprintable() and not inert.is_live(name) and not sides.is_secret(name))
        }
        wanted |= {BEFORE + delta.old: before[delta.old] for delta in deltas if delta.old in sides.old}
        # So that a check can run on the project as it really was.
        wanted |= {BEFORE + name: before[name] for name in sides.skipped if name in before and name.isprintable()}
        links = tuple(name for name, blob in wanted.items() if blob.mode == LINK)
        files = {name: blob for name, blob in wanted.items() if blob.mode not in (LINK, SUBMODULE)}
        context = _store(repository, files)
        keys = files.keys() - context.keys()
        gone = before.keys() - after.keys()

    snapshot = Snapshot(
        artifacts={DIFF: File(Store().put(diff), len(diff))},
        context=context,
        links=links,
        generated=(DIFF, *(name for name in context if name.startswith(BEFORE))),
        commit=ends.head,
        hunks=_hunks(diff, deltas, left_out),
        change=Change(
            base=base,
            head=ends.head,
            side="commit" if tip else "index" if staged else "working tree",
            renamed={delta.new: delta.old for delta in deltas if delta.new != delta.old},
            name=ends.name,
            intent=text.printable("\n\n".join(ends.messages))[:_INTENT_CHARACTERS],
            skipped=sides.skipped,
        ),
        encodings={name: encoding for name, encoding in sides.encodings.items() if name in context},
        left_out=left_out,
        withheld=tuple(sorted(name for name in {*after, *left_out} - gone if sides.is_secret(name) or name in keys)),
    )
    return snapshot, deltas


class _Sides:
    """The files that differ, as they were and as they are. Each is shown as text, or is in `left_out`."""

    def __init__(self, repository: Repository, before: dict[str, Blob], after: dict[str, Blob], skip: Skip) -> None:
        self.repository, self.left_out = repository, dict(repository.left_out)
        self.encodings: dict[str, str] = {}
        touched = sorted({name for name, _ in before.items() ^ after.items()})
        self.left_out |= dict.fromkeys(set(touched) - set(freeze.without_runs(before | after)), "run")
        self.old, self.new = ({name: side[name] for name in touched if name in side} for side in (before, after))
        blobs = [blob for blob in (*self.old.values(), *self.new.values()) if blob.mode != SUBMODULE]
        self._data = dict(zip((blob.id for blob in blobs), repository.contents(blobs), strict=True))
        self._leave_out_secrets(before)
        hidden = [name for name, why in self.left_out.items() if why in ("run", "secret")]
        skipped = skip(sorted({*touched} - {*hidden}))
        self.left_out |= skipped
        self.skipped = tuple(skipped)
        for name in (*hidden, *skipped):
            self.old.pop(name, None)
            self.new.pop(name, None)

    def is_secret(self, name: str) -> bool:
        return self.left_out.get(name) == "secret" or secrets.by_name(name)

    def compare(self) -> tuple[list[Delta], bytes]:
        new = {name: self._as_text(name, blob) for name, blob in self.new.items()}
        old = {name: self._as_text(BEFORE + name, blob) for name, blob in self.old.items()}
        had = {blob.id for blob in self.old.values()}
        for name, blob in (self.old | self.new).items():
            if blob.mode == SUBMODULE:
                self.left_out[name] = "submodule"
            elif (old | new)[name] is None:
                self.left_out[name] = freeze.kind_of_binary(name, is_new=blob.id not in had)
            elif old.get(name) == new.get(name):
                old[name] = None  # The bytes differ all the same, and that can change what a program makes of them.

        def shown(name: str, text: Blob | None, blob: Blob) -> Blob:
            """Git takes a file with a NUL for binary. One with no text to compare is shown as all new."""
            return text or self.repository.put(blob.mode, b"" if new.get(name) else f"\0{blob.id}".encode())

        trees = [
            self.repository.tree_of({name: shown(name, texts[name], blob) for name, blob in side.items()})
            for side, texts in ((self.old, old), (self.new, new))
        ]
        deltas = self._deltas(trees)
        listed = {name for delta in deltas for name in (delta.old, delta.new)} | self.left_out.keys()
        # Git passes over a name that some file system forbids.
        self.left_out |= {name: "binary" for name in self.old | self.new if name not in listed}
        return deltas, self.repository.bare(*_DIFF, *trees)

    def _as_text(self, name: str, blob: Blob) -> Blob | None:
        if blob.mode == SUBMODULE or encodings.is_plain(data := self._data[blob.id]):
            return blob
        if not (encoding := encodings.detect(data)):
            return None
        # Read one way before and another after, a line that nobody touched would look changed.
        later = self.encodings.get(name.removeprefix(BEFORE), encoding)
        if b"\0" not in data and data.decode(later, "ignore").encode(later, "ignore") == data:
            encoding = later
        self.encodings[name] = encoding
        return self.repository.put(blob.mode, encodings.decode(data, encoding).encode())

    def _leave_out_secrets(self, before: dict[str, Blob]) -> None:
        """A secret file stays secret when it is copied or renamed."""
        hidden = {blob.id for name, blob in before.items() if blob.size and secrets.by_name(name)}
        for name, blob in (*self.old.items(), *self.new.items()):
            is_copy = name not in before and blob.id in hidden
            if is_copy or secrets.by_name(name) or secrets.by_content(name, self._data.get(blob.id, b"")):
                self.left_out[name] = "secret"
        if any(self.is_secret(name) for name in self.old.keys() - self.new.keys()):
            deltas = self._deltas([self.repository.tree_of(side) for side in (self.old, self.new)])
            self.left_out |= {delta.new: "secret" for delta in deltas if self.is_secret(delta.old)}

    def _deltas(self, trees: list[str]) -> list[Delta]:
        return list(_listed(self.repository.bare(*_DIFF, "--name-status", "-z", *trees)))


def _store(repository: Repository, blobs: dict[str, Blob]) -> dict[str, File]:
    store, files = Store(), {}
    for (name, blob), data in zip(blobs.items(), repository.contents(list(blobs.values())), strict=True):
        freeze.refuse_unprintable(name)
        if not secrets.by_content(name, data):
            files[name] = File(store.put(data), blob.size, blob.mode == "100755")
    return files


def _listed(listing: bytes) -> Iterator[Delta]:
    words = iter(git.names(listing))
    for status in words:
        old = next(words)
        yield Delta(status[0], old, next(words) if status[0] in "RC" else old)


def _hunks(diff: bytes, deltas: list[Delta], left_out: dict[str, Omission]) -> dict[str, tuple[Span, ...]]:
    """Git prints the files in the order in which it lists them, and a change of type as two."""
    order = iter(delta for delta in deltas for _ in range(2 if delta.status == "T" else 1))
    spans: dict[str, list[Span]] = defaultdict(list)
    line = 1
    for section in re.split(rb"(?m)^(?=diff --git )", diff)[1:]:
        delta, lines = next(order), section.split(b"\n")[:-1]
        found = [(index, hunk) for index, text in enumerate(lines) if (hunk := _HUNK.match(text))]
        # A rename has no hunk, and its header is all that there is to quote. A binary file's header shows nothing.
        if delta.new not in left_out:
            spans[DIFF].append((line + (found[0][0] + 1 if found else 0), line + len(lines) - 1))
        line += len(lines)
        for name, start, length in ((BEFORE + delta.old, 1, 2), (delta.new, 3, 4)):
            spans[name] += [(int(hunk[start]), int(hunk[start]) + int(hunk[length] or 1) - 1) for _, hunk in found]
    return {name: tuple(each) for name, each in spans.items()}
