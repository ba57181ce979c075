"""Check each pointer in a piece of evidence against the frozen files."""

import posixpath

from msgspec.structs import replace

from tribunal.evidence.pointers import Written, scan
from tribunal.evidence.quotes import Text, split_lines, tokens, without_diff_marks
from tribunal.evidence.snapshot import BEFORE, DIFF
from tribunal.evidence.tree import Tree
from tribunal.records.citation import BEST_FIRST, FOUND, Citation, Pointer, Span

_EXCERPT_LINES = 12
_OTHER_QUOTES = 40


class Citations:
    def __init__(self, tree: Tree, brief: str = "") -> None:
        self.tree = tree
        self._brief_source = brief
        self._brief: Text | None = None

    def __call__(self, evidence: str) -> Citation:
        written, others = scan(evidence, self.tree)
        of_brief = {pointer for pointer in written if self._names_brief(pointer)}
        others = sorted(others, key=len, reverse=True)[:_OTHER_QUOTES]
        of_files = [pointer for pointer in dict.fromkeys(written) if pointer not in of_brief]
        # Trying every loose quotation at every pointer is quadratic. Later lines need a quotation of their own.
        pointers = [
            self._check(each, others if at < _OTHER_QUOTES or not each.cited else [])
            for at, each in enumerate(of_files)
        ]
        quotes = [] if pointers else [*(pointer.quotation for pointer in of_brief), *others]
        return Citation(tuple(pointers), any(self._in_brief(quote) for quote in quotes))

    def _names_brief(self, written: Written) -> bool:
        return posixpath.basename(written.path).lower() == "brief.md" and not self.tree.find(written.path)

    def _in_brief(self, quote: str) -> bool:
        if len(quote.split()) < 2:
            return False
        self._brief = self._brief or Text(self._brief_source)
        return self._brief.find(quote) is not None

    def _check(self, written: Written, others: list[str]) -> Pointer:
        failed = Pointer(written.path, "failed", written.cited, None, written.quotation, written.absent)
        path = self.tree.normal(written.path)
        if path is None:
            return replace(failed, result="outside", why="the path leaves the frozen files")
        failed = replace(failed, path=path)
        if written.absent:
            return self._absence(failed)
        names = self.tree.find(path)
        checked = [self._in_file(replace(failed, path=name), others) for name in names[:20]]
        # The old version speaks only for lines that the change took away.
        old = [self._in_file(replace(failed, path=name), others) for name in self.tree.before(path)[:20]]
        if not any(pointer.result in FOUND for pointer in checked):
            checked += [pointer for pointer in old if not names or pointer.result in FOUND]
        if not checked:
            return replace(failed, why="there is no such file")
        best = min(checked, key=lambda pointer: BEST_FIRST.index(pointer.result))
        if len(names) > 1 and best.result not in FOUND:
            return replace(failed, why=f"{len(names)} files have that name; give the whole path")
        return best

    def _in_file(self, pointer: Pointer, others: list[str]) -> Pointer:
        text, cited = self.tree.text(pointer.path), pointer.cited
        if text is None:
            return replace(pointer, result="unverified", why="the file is binary or cannot be read")
        offered = [pointer.quote] if pointer.quote else others
        if self.tree.snapshot.change and pointer.path != DIFF and (diff := self.tree.text(DIFF)):
            sign = "-" if pointer.path.startswith(BEFORE) else "+"
            offered = [*offered, *filter(None, (without_diff_marks(quote, sign, diff) for quote in offered))]
        for quote in offered:
            if found := text.find(quote, cited, there=True):
                return self._placed(replace(pointer, result="confirmed", quote=quote, found=found), text, found)
        # A name in backticks turns up all over a file, and says nothing about where the seat meant.
        for quote in (quote for quote in offered if pointer.quote or len(tokens(quote).split()) > 3):
            if found := text.find(quote, cited):
                return self._placed(replace(pointer, result="moved", quote=quote, found=found), text, found)
        if pointer.quote or not cited:
            return replace(pointer, why="the quotation is not in the file")
        if cited[0] < 1 or cited[1] > len(text.lines):
            return replace(pointer, why=f"the file has {len(text.lines)} lines")
        return self._placed(replace(pointer, result="located"), text, cited)

    def _placed(self, pointer: Pointer, text: Text, span: Span) -> Pointer:
        start = max(1, span[0] - 1)
        lines = text.lines[start - 1 : min(span[1] + 1, start + _EXCERPT_LINES)]
        hunks = self.tree.snapshot.hunks
        changed = hunks is None or any(
            span[0] <= last and first <= span[1] for first, last in hunks.get(pointer.path, ())
        )
        return replace(
            pointer, excerpt="\n".join(line[:300] for line in lines), excerpt_line=start, unchanged=not changed
        )

    def _absence(self, pointer: Pointer) -> Pointer:
        names = self.tree.under(pointer.path)
        withheld = [
            name
            for name in self.tree.snapshot.withheld
            if pointer.path == "." or f"{name}/".startswith(f"{pointer.path}/")
        ]
        unseen = self.tree.snapshot.not_checked_out_at(pointer.path)
        unsure = replace(pointer, result="located", why=f"{unseen} was not searched, as it is not checked out")
        if not pointer.quote:
            if names or withheld or self.tree.in_project(pointer.path):
                return replace(pointer, why="it exists")
            return unsure if unseen else replace(pointer, result="confirmed")
        if not names and not withheld and not unseen:
            return replace(pointer, why="there is no such file or folder")
        contents = zip(names, self.tree.contents(names), strict=True)
        sought, searched = " ".join(pointer.quote.split()), False
        for name, content in contents:
            searched = searched or content is not None
            if content and pointer.cited:
                content = "\n".join(split_lines(content)[pointer.cited[0] - 1 : pointer.cited[1]])
            if content is not None and sought in " ".join(content.split()):
                return replace(pointer, why=f"it is in {name}")
        if unseen:
            return unsure
        if withheld:
            return replace(pointer, result="located", why=f"{withheld[0]} was not searched, as it may hold secrets")
        return replace(pointer, result="confirmed") if searched else replace(pointer, result="unverified", why="binary")
