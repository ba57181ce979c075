"""Freeze a change in git: the diff, the project after it, and the changed files as they were before."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tribunal import limits, text
from tribunal.errors import BadInput
from tribunal.evidence import folders, freeze, git, inert, listing, secrets, streams
from tribunal.evidence.branch import Ends
from tribunal.evidence.repository import LINK, SUBMODULE, Blob, Repository, leading_to
from tribunal.evidence.snapshot import BEFORE, DIFF, Change, File, Omission, Snapshot
from tribunal.evidence.store import BLOB, Store
from tribunal.records.citation import Span

_HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
# Git would take a text file of over 512 MiB for binary, and show nothing of it.
_DIFF = ("-c", "core.bigFileThreshold=2g", "diff", "--no-ext-diff", "--find-renames")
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
    with folders.scratch() as scratch:
        repository = Repository(root, scratch)
        before = repository.in_commit(base)
        after = repository.in_commit(ends.head)
        after = after if tip else repository.in_index(with_work=not staged)
        sides = _Sides(repository, before, after, skip)
        deltas, diff = sides.compare()
        left_out = dict(sorted(sides.left_out.items()))
        if not deltas:
            return Snapshot(left_out=left_out), []

        changed = {delta.new for delta in deltas}
        absent = repository.not_checked_out()

        def is_context(name: str) -> bool:
            is_there = not absent or name in sides.skipped or absent.isdisjoint(leading_to(name))
            return is_there and name.isprintable() and not inert.is_live(name) and not sides.is_secret(name)

        wanted = {name: after[name] for name in listing.without_runs(after) if name in changed or is_context(name)}
        wanted |= {BEFORE + delta.old: before[delta.old] for delta in deltas if delta.old in sides.old}
        # So that a check can run on the project as it really was.
        wanted |= {BEFORE + name: before[name] for name in sides.skipped if name in before and name.isprintable()}
        links = tuple(name for name, blob in wanted.items() if blob.mode == LINK)
        files = {name: blob for name, blob in wanted.items() if blob.mode not in (LINK, SUBMODULE)}
        context = _record(repository, files)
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
        not_checked_out=tuple(sorted(absent)),
    )
    return snapshot, deltas


class _Sides:
    """The files that differ, as they were and as they are. Each is shown as text, or is in `left_out`."""

    def __init__(self, repository: Repository, before: dict[str, Blob], after: dict[str, Blob], skip: Skip) -> None:
        self.repository, self.left_out = repository, dict(repository.left_out)
        self.encodings: dict[str, str] = {}
        touched = sorted({name for name, _ in before.items() ^ after.items()})
        self.left_out |= dict.fromkeys(set(touched) - set(listing.without_runs(before | after)), "run")
        self.old, self.new = ({name: side[name] for name in touched if name in side} for side in (before, after))
        repository.obtain([*self.old.values(), *self.new.values()])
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
        new, old = self._as_texts(self.new, ""), self._as_texts(self.old, BEFORE)
        had = {blob.id for blob in self.old.values()}
        for name, blob in (self.old | self.new).items():
            if blob.mode == SUBMODULE:
                self.left_out[name] = "submodule"
            elif (old | new)[name] is None:
                self.left_out[name] = listing.kind_of_binary(name, is_new=blob.id not in had)
            elif old.get(name) == new.get(name):
                old[name] = None  # The bytes differ all the same, and that can change what a program makes of them.

        def shown(name: str, text: Blob | None, blob: Blob) -> Blob:
            """Git takes a file with a NUL for binary. One with no text to compare is shown as all new."""
            return text or self.repository.put(blob.mode, [] if new.get(name) else [f"\0{blob.id}".encode()])

        trees = [
            self.repository.tree_of({name: shown(name, texts[name], blob) for name, blob in side.items()})
            for side, texts in ((self.old, old), (self.new, new))
        ]
        deltas = self._deltas(trees)
        listed = {name for delta in deltas for name in (delta.old, delta.new)} | self.left_out.keys()
        # Git passes over a name that some file system forbids.
        self.left_out |= {name: "binary" for name in self.old | self.new if name not in listed}
        self.repository.bare(*_DIFF, f"--output={(diff := self.repository.scratch / 'diff')}", *trees)
        if diff.stat().st_size > limits.DIFF_BYTES:
            raise BadInput("the diff is over the limit of 64 MiB. Leave out its largest files, or review it in steps.")
        return deltas, diff.read_bytes()

    def _streams(self, side: dict[str, Blob]) -> Iterator[tuple[str, streams.Stream]]:
        files = {name: blob for name, blob in side.items() if blob.mode != SUBMODULE}
        return zip(files, self.repository.streams(files.values()), strict=True)

    def _as_texts(self, side: dict[str, Blob], prefix: str) -> dict[str, Blob | None]:
        texts = {name: self._as_text(prefix + name, side[name], stream) for name, stream in self._streams(side)}
        return {name: texts.get(name, blob) for name, blob in side.items()}

    def _as_text(self, name: str, blob: Blob, stream: streams.Stream) -> Blob | None:
        if streams.is_plain(stream):
            return blob
        if not (encoding := streams.detect(stream)):
            return None
        # Read one way before and another after, a line that nobody touched would look changed.
        later = self.encodings.get(name.removeprefix(BEFORE), encoding)
        if later != encoding and streams.can_be_read_as(stream, later):
            encoding = later
        self.encodings[name] = encoding
        return self.repository.put(blob.mode, streams.as_utf8(stream, encoding))

    def _leave_out_secrets(self, before: dict[str, Blob]) -> None:
        """A secret file stays secret when it is copied or renamed."""
        added = {blob.id for name, blob in self.new.items() if name not in before}
        hidden = {blob.id for name, blob in before.items() if blob.id in added and secrets.by_name(name)}
        for side in (self.old, self.new):
            keys = {name for name, stream in self._streams(side) if secrets.by_content(name, streams.head(stream))}
            for name, blob in side.items():
                is_copy = name not in before and blob.id in hidden and self.repository.sizes.get(blob.id)
                if is_copy or secrets.by_name(name) or name in keys:
                    self.left_out[name] = "secret"
        if any(self.is_secret(name) for name in self.old.keys() - self.new.keys()):
            deltas = self._deltas([self.repository.tree_of(side) for side in (self.old, self.new)])
            self.left_out |= {delta.new: "secret" for delta in deltas if self.is_secret(delta.old)}

    def _deltas(self, trees: list[str]) -> list[Delta]:
        return list(_listed(self.repository.bare(*_DIFF, "--name-status", "-z", *trees)))


def _record(repository: Repository, blobs: dict[str, Blob]) -> dict[str, File]:
    """All but the keys. Only what no commit holds goes to the cache."""
    listing.refuse_too_much([0] * len(blobs))  # Before any is fetched.
    repository.obtain(blobs.values())
    files = {
        name: File(blob.id + BLOB, repository.sizes[blob.id], blob.mode == "100755") for name, blob in blobs.items()
    }
    listing.refuse_too_much([file.size for file in files.values()])
    for name in files:
        listing.refuse_unprintable(name)
        if freeze.leads_out(name):
            raise BadInput(f"git would refuse to check out {name}, so it cannot be shown to a seat. Remove it.")
    store, kept = Store(), repository.kept_by_git(blobs.values())
    store.prune()
    to_read = {name: blob for name, blob in blobs.items() if blob.id not in kept or not secrets.is_code(name)}
    for (name, blob), stream in zip(to_read.items(), repository.streams(to_read.values()), strict=True):
        if secrets.by_content(name, streams.head(stream)):
            del files[name]
        elif blob.id not in kept and not store.keep(files[name].digest, files[name].size):
            store.add(files[name].digest, stream)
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
