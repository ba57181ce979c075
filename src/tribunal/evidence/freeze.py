"""Freeze the files that a brief names."""

import codecs
import glob
import mimetypes
import os
import posixpath
import re
import stat
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tribunal import disk, limits
from tribunal.errors import BadInput
from tribunal.evidence import documents, encodings, git, inert, objects, secrets, store, streams
from tribunal.evidence.snapshot import BEFORE, File, Omission, Snapshot
from tribunal.evidence.store import Store

_OF_A_RUN = re.compile(
    r"/(?:(?:calls|checks|waiting|\.review)/)?(?:[^/]*\.(?:md|txt|diff|jsonl?|part)|report\.html|\.gitattributes)$"
)
_LEADS_OUT = re.compile(r"^/|(?:^|/)\.(?:\.|git)(?:/|\Z)", re.I)
_MADE_BY_A_TOOL = re.compile(r"(?:^|/)(?:__pycache__/[^/]*\.pyc|\.DS_Store)$")


def project_root(brief: Path | None, paths: Sequence[str]) -> Path:
    """The top of the repository, unless the paths are only found from a nearer folder."""
    here = Path.cwd()
    candidates = [git.top(here), here]
    if brief:
        beside = brief.resolve().parent
        candidates = [git.top(beside), here if beside.is_relative_to(here) else None, beside, *candidates]
    roots = [root for root in candidates if root]
    return max(roots, key=lambda root: sum(_exists(root, path) for path in paths))


def freeze(root: Path, artifacts: Sequence[str], context: Sequence[str], brief: Path | None = None) -> Snapshot:
    if not artifacts and not context:
        return Snapshot(commit=git.commit(root))
    listing = _Listing(root)
    expanded = {pattern: listing.expand(pattern, "artifact") for pattern in artifacts}
    reviewed = [name for found in expanded.values() for name in found]
    readable = [
        name
        for pattern in context
        for name in listing.expand(pattern, "context")
        if inert.is_live(pattern.rstrip("/")) or name in listing.named or not inert.is_live(name)
    ]
    # A seat that quotes the brief has not shown that it read the project.
    own = os.path.relpath(brief.resolve(), root) if brief else None
    names = [name for name in dict.fromkeys(reviewed + readable) if name != own or name in artifacts]

    files, links = listing.store(names)
    for pattern, found in expanded.items():
        if all(_is_blank(files[name]) for name in found if name in files):
            but = listing.withheld(found)
            raise BadInput(f'artifact "{pattern}" is empty{but}, so there is nothing to review.')
    under_review = set(reviewed)
    named = [
        name for each in (*artifacts, *context) if documents.is_document(each) for name in listing.expand(each, "")
    ]
    texts = {name: _text(name, files[name]) for name in named if name in files and documents.is_document(name)}
    for name in filter(documents.is_document, sorted(under_review & files.keys() - texts.keys())):
        # One that only came along with its folder, such as a figure, stays a binary file if it yields no text.
        with suppress(BadInput):
            texts[name] = _text(name, files[name])
    return Snapshot(
        artifacts={name: file for name, file in files.items() if name in under_review},
        context={name: file for name, file in files.items() if name not in under_review},
        links=tuple(links),
        commit=git.commit(root),
        texts=texts,
        encodings={name: encoding for name, encoding in listing.encodings.items() if name not in texts},
        left_out={name: why for name, why in listing.left_out.items() if name in under_review and name not in texts},
        withheld=tuple(name for name, why in listing.left_out.items() if why == "secret"),
    )


def freeze_documents(root: Path, paths: Sequence[str], library: bool = False) -> Snapshot:
    """Files that are to be read as prose: HTML is converted too, and every one must yield text.

    A `library` is searched and not read whole, so a figure, blank file or link in one of its folders is left out.
    """
    if not paths:
        return Snapshot(commit=git.commit(root))
    listing = _Listing(root)
    files, links = listing.store(dict.fromkeys(name for path in paths for name in listing.expand(path, "document")))
    if links := [name for name in links if name in paths or not library]:
        raise BadInput(f'document "{links[0]}" is a link that leads out of the project. Copy the file in.')
    texts = {name: _text(name, file) for name, file in files.items() if documents.is_convertible(name)}
    for name, file in list(files.items()):
        if name not in texts and (_is_blank(file) or _has_early_nul(file) or name in listing.left_out):
            del files[name]
            is_figure = (mimetypes.guess_type(name)[0] or "").startswith(("image/", "audio/", "video/", "font/"))
            if name in paths or not library or not files or not (is_figure or _is_blank(file) or "/." in f"/{name}"):
                kinds = "UTF-8 Markdown, text, CSV or HTML, or .pdf, .docx or .xlsx"
                raise BadInput(f'document "{name}" yields no text. Give {kinds}.')
    if not files:
        raise BadInput(f'document "{paths[0]}" is empty{listing.withheld(listing.left_out)}. Name a file with text.')
    converted = {name: encoding for name, encoding in listing.encodings.items() if name in files and name not in texts}
    left_out: dict[str, Omission] = {name: why for name, why in listing.left_out.items() if why == "secret"}
    return Snapshot(artifacts=files, commit=git.commit(root), texts=texts, encodings=converted, left_out=left_out)


def thaw(snapshot: Snapshot, root: Path, run: Path) -> None:
    """Make sure that git or the cache has every frozen file, taking any that was pruned from the project again."""
    cache, files = Store(root), snapshot.files
    if outside := next(filter(leads_out, (*files, *snapshot.texts)), None):
        raise BadInput(f"the journal names a file outside its project, {outside}.")
    lacking = cache.lacking(files.values())
    for name, file in files.items():
        source = (run if name in snapshot.generated else root) / name
        if file in lacking and store.is_at(source, file):
            cache.add(file.digest, streams.of_file(str(source)))
            lacking.remove(file)
    for name, file in files.items():
        if file in lacking and not _take_from_commit(name, file, snapshot, root):
            commit = _commit_of(name, snapshot)
            is_unknown = commit and not git.ask(root, "rev-parse", "--verify", "--quiet", f"{commit}^{{commit}}")
            cure = f"Fetch commit {commit[:12]}, or start" if is_unknown else "Start"
            raise BadInput(f"the frozen {name} has left the cache, and the project's has changed. {cure} a new run.")
    for name, file in snapshot.texts.items():
        if not cache.keep(file.digest, file.size) and _text(name, files[name]) != file:
            raise BadInput(f"the text of {name} has left the cache, and it now converts differently. Start a new run.")


def _commit_of(name: str, snapshot: Snapshot) -> str:
    commit = snapshot.change.base if snapshot.change and name.startswith(BEFORE) else snapshot.commit
    return commit if commit and objects.ID.fullmatch(commit) else ""


def _take_from_commit(name: str, file: File, snapshot: Snapshot, root: Path) -> bool:
    """For a file that is known by its SHA-256, or that a partial clone has yet to fetch."""
    if not (commit := _commit_of(name, snapshot)):
        return False
    path = f"{commit}:./{name.removeprefix(BEFORE)}"
    id = git.ask(root, "rev-parse", "--verify", "--quiet", path)
    if not id or git.ask(root, "cat-file", "-s", id) != str(file.size):
        return False
    cache = Store(root)
    with suppress(git.GitError):
        for stream in cache.streams([File(id + store.BLOB, file.size)]):
            if store.digest_like(file.digest, stream, file.size) == file.digest:
                cache.add(file.digest, stream)
    return cache.keep(file.digest, file.size)


def leads_out(name: str) -> bool:
    """Written under that name, a file would leave a copy, or make a repository of it."""
    return bool(_LEADS_OUT.search(name))


def keep_in(run: Path, snapshot: Snapshot) -> None:
    for name in snapshot.kept_in_run:
        disk.write(run / name, Store().get(snapshot.files[name].digest))


def without_runs(names: Collection[str]) -> list[str]:
    """An earlier run would show a seat what its rivals think."""
    known = set(names)
    journals = (name for name in names if name.endswith("/journal.jsonl"))
    runs = {folder for name in journals if f"{(folder := posixpath.dirname(name))}/brief.md" in known}

    def in_a_run(name: str) -> bool:
        # By the file's name too, or code could be kept from review by putting a journal beside it.
        found = _OF_A_RUN.search(name) if runs or ".tribunal" in name else None
        return found is not None and (name[: found.start()] in runs or ".tribunal" in name.split("/"))

    return [name for name in names if not in_a_run(name)]


def kind_of_binary(name: str, *, is_new: bool) -> Omission:
    """Any but media may be code, or source that could not be decoded, and then nobody has reviewed it."""
    return "media" if encodings.is_media(name) else "binary" if is_new else "inert binary"


def refuse_too_much(sizes: Sequence[int]) -> None:
    if len(sizes) > limits.FILES:
        raise BadInput(f"there are {len(sizes):,} files to freeze, and the limit is {limits.FILES:,}.")
    if sum(sizes) > limits.FROZEN_BYTES:
        raise BadInput("the files to freeze are over the limit of 2 GiB.")


def refuse_unprintable(name: str) -> None:
    if not name.isprintable() and re.search("[\x00-\x1f\x7f\ud800-\udfff]", name):
        raise BadInput(f"the file name {name!a} cannot be shown to a seat. Rename or ignore it.")


class _Listing:
    """The files of a project that a seat may ever be given."""

    def __init__(self, root: Path) -> None:
        self.root = root
        found = git.unignored(root)
        self.known = set(without_runs(found))
        # A run that was kept among the project's files is listed, so that it is named as left out.
        self.names = sorted(name for name in found if name in self.known or ".tribunal" not in name.split("/"))
        self.named: set[str] = set()
        """By the user, one by one. Each is given to the seats, or the run is refused."""
        self.left_out: dict[str, Omission] = {}
        self.encodings: dict[str, str] = {}

    def expand(self, pattern: str, role: str) -> list[str]:
        path = posixpath.normpath(os.path.relpath(pattern, self.root) if os.path.isabs(pattern) else pattern)
        if not (self.root / path).resolve().is_relative_to(self.root):
            raise BadInput(f'{role} "{pattern}" is outside the project, {self.root}. Copy it in, or use --project.')
        if (self.root / path).is_file() and (path in self.known or (role == "context" and self._may_add(path))):
            self.named.add(path)
            return [path]
        if os.path.lexists(self.root / path):
            matches = [os.path.relpath((self.root / path).resolve(), self.root)]
        elif not (matches := glob.glob(path, root_dir=self.root, recursive=True, include_hidden=True)):
            raise BadInput(f'{role} "{pattern}" does not exist in {self.root}.')
        names = [name for match in sorted(matches) for name in self._under(match)]
        is_empty_folder = role == "context" and (self.root / path).is_dir() and not os.listdir(self.root / path)
        if self.known.isdisjoint(names) and not is_empty_folder:
            why = "empty, or all of it is" if (self.root / path).is_dir() else "a run's file, or"
            raise BadInput(f'{role} "{pattern}" is {why} ignored by git, so seats are not given it.')
        return names

    def store(self, names: Iterable[str]) -> tuple[dict[str, File], list[str]]:
        sizes, executable, links = {}, set(), []
        for name in names:
            full = f"{self.root}/{name}"
            try:
                found = os.lstat(full)
            except OSError:  # Git also lists a file that was deleted since the last commit.
                continue
            if stat.S_ISLNK(found.st_mode):
                if not self._leads_to_known_file(full):
                    if name in self.named:
                        raise BadInput(f'"{name}" is a link to an ignored or secret file. Name the file itself.')
                    links.append(name)
                    self.left_out[name] = "link"
                    continue
                found = os.stat(full)
            if name not in self.known and name not in self.named:
                self.left_out[name] = "run"
            elif name not in self.named and secrets.by_name(name):
                self.left_out[name] = "secret"
            elif stat.S_ISDIR(found.st_mode):  # Git lists a submodule that is not checked out.
                self.left_out[name] = "submodule"
            elif stat.S_ISREG(found.st_mode):
                sizes[name] = found.st_size
                if found.st_mode & stat.S_IXUSR:
                    executable.add(name)
        refuse_too_much(list(sizes.values()))

        cache = Store()
        cache.prune()
        files = {}
        for name, size in sizes.items():
            refuse_unprintable(name)
            data = None if size > streams.CHUNK else streams.read_small(f"{self.root}/{name}")
            stream = streams.of_file(f"{self.root}/{name}") if data is None else streams.of_bytes(data)
            if name not in self.named and secrets.by_content(name, data or streams.head(stream)):
                self.left_out[name] = "secret"
                continue
            if data is None:
                files[name] = cache.put_stream(stream, name in executable)
                stream = streams.of_file(cache.path(files[name].digest))
            else:
                files[name] = File(cache.put(data), len(data), name in executable)
            if streams.is_plain(stream) if data is None else encodings.is_plain(data):
                continue
            if encoding := streams.detect(stream):
                self.encodings[name] = encoding
            else:
                self.left_out[name] = kind_of_binary(name, is_new=not _MADE_BY_A_TOOL.search(name))
        return files, links

    def withheld(self, names: Iterable[str]) -> str:
        """For a refusal: what a folder holds that only its own name would send."""
        secret = next((name for name in names if self.left_out.get(name) == "secret"), None)
        return f" but for {secret}, which may hold secrets and is sent only if you name it" if secret else ""

    def _may_add(self, ignored: str) -> bool:
        """Notes that git ignores can be named as context. A brief may be an agent's, so it cannot name secrets so."""
        full = self.root / ignored
        is_a_runs = ".tribunal" in full.parts or any((folder / "journal.jsonl").exists() for folder in full.parents[:2])
        if full.resolve() != full or ".git" in full.parts or is_a_runs or secrets.by_name(ignored):
            return False
        with full.open("rb") as file:
            return not secrets.by_content(ignored, file.read(limits.MIB))

    def _under(self, path: str) -> list[str]:
        if path in self.known:
            return [path]
        if path == ".":
            return self.names
        # "0" is the character after "/".
        return self.names[bisect_left(self.names, f"{path}/") : bisect_left(self.names, f"{path}0")]

    def _leads_to_known_file(self, link: str) -> bool:
        target = os.path.relpath(os.path.realpath(link), self.root)
        return target in self.known and os.path.isfile(link) and not secrets.by_name(target)


def _text(name: str, original: File) -> File:
    cache = Store()
    converted = documents.to_text(name, cache.get(original.digest))
    return File(cache.put(converted), len(converted))


def _has_early_nul(file: File) -> bool:
    return any(b"\0" in streams.head(stream)[:8192] for stream in Store().streams([file]))


def _is_blank(file: File) -> bool:
    return file.size < 4096 and not Store().get(file.digest).removeprefix(codecs.BOM_UTF8).strip()


def _exists(root: Path, pattern: str) -> bool:
    return os.path.lexists(root / pattern) or any(glob.iglob(pattern, root_dir=root, recursive=True))
