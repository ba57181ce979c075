"""Freeze the files that a brief names."""

import codecs
import glob
import mimetypes
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence import documents, git, inert, objects, store, streams
from tribunal.evidence.listing import Listing
from tribunal.evidence.named import Places
from tribunal.evidence.snapshot import BEFORE, File, Omission, Snapshot
from tribunal.evidence.store import Store

_LEADS_OUT = re.compile(r"^/|(?:^|/)\.(?:\.|git)(?:/|\Z)", re.I)


def project_root(brief: Path | None, paths: Sequence[str]) -> Path:
    """The top of the repository, unless the paths are only found from a nearer folder."""
    here = Path.cwd()
    candidates = [git.top(here), here]
    if brief:
        beside = brief.resolve().parent
        candidates = [git.top(beside), here if beside.is_relative_to(here) else None, beside, *candidates]
    roots = [root for root in candidates if root]
    return max(roots, key=lambda root: sum(_exists(root, path) for path in paths))


def freeze(
    root: Path,
    artifacts: Sequence[str],
    context: Sequence[str],
    brief: Path | None = None,
    places: Places | None = None,
) -> Snapshot:
    if not artifacts and not context:
        return Snapshot(commit=git.commit(root))
    listing = Listing(root, places)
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
        outside=listing.outside(files),
    )


def with_context(snapshot: Snapshot, more: Snapshot) -> Snapshot:
    """What the snapshot already has stays as it is, since it may be the version of another commit."""
    files = snapshot.files
    new = {name: file for name, file in more.context.items() if name not in files}
    return replace(
        snapshot,
        context=snapshot.context | new,
        texts=snapshot.texts | {name: file for name, file in more.texts.items() if name in new},
        encodings=snapshot.encodings | {name: each for name, each in more.encodings.items() if name in new},
        outside=more.outside,
    )


def freeze_documents(root: Path, paths: Sequence[str], library: bool = False, places: Places | None = None) -> Snapshot:
    """Files that are to be read as prose: HTML is converted too, and every one must yield text.

    A `library` is searched and not read whole, so a figure, blank file or link in one of its folders is left out.
    """
    if not paths:
        return Snapshot(commit=git.commit(root))
    listing = Listing(root, places)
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
    return Snapshot(
        artifacts=files,
        commit=git.commit(root),
        texts=texts,
        encodings=converted,
        left_out=left_out,
        outside=listing.outside(files),
    )


def thaw(snapshot: Snapshot, root: Path, run: Path) -> None:
    """Make sure that git or the cache has every frozen file, taking any that was pruned from the project again."""
    cache, files = Store(root), snapshot.files
    if outside := next(filter(leads_out, (*files, *snapshot.texts)), None):
        raise BadInput(f"the journal names a file outside its project, {outside}.")
    lacking, not_the_projects = cache.lacking(files.values()), {*snapshot.generated, *snapshot.outside}
    for name, file in files.items():
        source = (run if name in not_the_projects else root) / name
        if file in lacking and store.is_at(source, file):
            cache.add(file.digest, streams.of_file(str(source)))
            lacking.remove(file)
    for name, file in files.items():
        if file in lacking and not _take_from_commit(name, file, snapshot, root):
            if name in snapshot.outside:
                raise BadInput(f"the frozen {name} has left the cache, and is not the project's. Start a new run.")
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
