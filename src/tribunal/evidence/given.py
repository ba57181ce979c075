"""One file that the user hands over as the text to work on."""

from pathlib import Path

from tribunal import disk, limits
from tribunal.errors import BadInput
from tribunal.evidence import documents, freeze, named
from tribunal.evidence.tree import Tree


def read(path: Path, what: str, job: str) -> str:
    if path == named.STDIN:
        content = disk.as_text(named.read_stdin(limits.TEXT_BYTES), "stdin")
    elif documents.is_document(path.name) and path.is_file():
        tree = Tree(freeze.freeze(path.resolve().parent, [path.name], [], places={path.name: path.resolve()}))
        content = tree.content(next(iter(tree.files))) or ""
    else:
        content = disk.read_text(path, what)
    if "\0" in content or not any(map(str.isalnum, content)):
        raise BadInput(f"{'stdin' if path == named.STDIN else f'{what} {path}'} holds no text to {job}.")
    return content
