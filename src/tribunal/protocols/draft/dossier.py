"""Search the frozen sources, and the web if the user asked, for the excerpts that a draft is written from."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice

from tribunal.evidence.passages import Passage
from tribunal.evidence.quotes import split_lines
from tribunal.evidence.structure import Structure, has_substance
from tribunal.evidence.tree import Tree
from tribunal.protocols.draft.search import ranked
from tribunal.protocols.draft.state import DraftState
from tribunal.protocols.draft.types import DraftPlan, Excerpt
from tribunal.records.citation import Span
from tribunal.runs.caller import Caller
from tribunal.seats import websearch
from tribunal.seats.websearch import Page

MOST_QUERIES = 8
PAGE_CHARACTERS = 30_000
"""As much of a page as the journal keeps."""
_LONGEST_EXAMPLE = 5_000


def whole(state: DraftState) -> tuple[Excerpt, ...]:
    """Every source, if they all fit."""
    found: list[Passage] = []
    for path, content in _sources(state):
        found += [Passage(path, 1, 0, content.rstrip())] if content.strip() else []
        if sum(len(each.text) for each in found) > state.plan.room:
            return ()
    return _numbered(found, 1)


async def build(state: DraftState, caller: Caller, queries: Sequence[str]) -> tuple[Excerpt, ...]:
    async def search(query: str) -> list[Page]:
        pages = await websearch.search(query, caller.settings.search)
        return [Page(page.url, page.title, page.text[:PAGE_CHARACTERS]) for page in pages]

    plan, queries = state.plan, queries[:MOST_QUERIES]
    for number, query in enumerate(queries if plan.web else (), 1):
        await state.run.once(f"web-{number}", list[Page], partial(search, query))
    return _numbered(_found(state, [*queries, plan.topic], plan.excerpts, _budget(plan)), 1)


async def more(state: DraftState, caller: Caller, queries: Sequence[str]) -> tuple[Excerpt, ...]:
    """For a gap. These queries never go to the web, since a planted instruction could have written them."""
    plan, known = state.plan, state.work.dossier
    found = _found(state, queries[:MOST_QUERIES], -(-plan.excerpts // 4), _budget(plan) // 4)
    every = "".join([*(each.text for each in known), *(each.text for each in found), " " * 16 * plan.words])
    return _numbered(found, len(known) + 1) if all(seat.fits(every) for seat in caller.seats.values()) else ()


def _budget(plan: DraftPlan) -> int:
    return max(plan.room, plan.excerpts * plan.excerpt_size)


def _numbered(found: Iterable[Passage], first: int) -> tuple[Excerpt, ...]:
    return tuple(Excerpt(f"E{number}", each.path, each.line, each.text) for number, each in enumerate(found, first))


def _pages(state: DraftState) -> dict[str, str]:
    pages: dict[str, str] = {}
    for number in range(1, MOST_QUERIES + 1):
        found: list[Page] | None = state.run.recall(f"web-{number}", list[Page])
        for page in found or ():
            # A provider may send another part of one page for each query.
            if page.text not in (known := pages.get(page.url, "")):
                pages[page.url] = f"{known}\n\n{page.text}".lstrip("\n")
    return pages


def _sources(state: DraftState) -> Iterator[tuple[str, str]]:
    tree = Tree(state.run.start.snapshot)
    return chain(((path, tree.content(path) or "") for path in tree.files), _pages(state).items())


def _found(state: DraftState, queries: Sequence[str], count: int, budget: int) -> list[Passage]:
    """The best passages that the dossier lacks, each widened as far as there is room."""
    plan, tree, pages, known = state.plan, Tree(state.run.start.snapshot), _pages(state), state.work.dossier
    contents = cache(lambda path: pages.get(path) or tree.content(path) or "")
    structure = cache(lambda path: Structure(contents(path)))
    taken: list[tuple[str, Span]] = []
    for passage in islice(ranked(_sources(state), queries, plan.excerpt_size), 10 * count):
        path, content, span = passage.path, contents(passage.path), (passage.start, passage.start + len(passage.text))
        touched = [each for at, each in taken if at == path and each[0] <= span[0] and span[1] <= each[1]]
        if touched or any(each.source == path and passage.text in each.text for each in known):
            continue
        parts = [(0, len(content)), structure(path).section(span)]
        wider = [each for each in parts if each[1] - each[0] <= plan.room // 8]
        wider += [each for each in [structure(path).examples(span)] if each[1] - each[0] <= _LONGEST_EXAMPLE]
        span = wider[0] if wider else span
        touched = [each for at, each in taken if at == path and each[0] < span[1] and span[0] < each[1]]
        start, end = min(each[0] for each in (span, *touched)), max(each[1] for each in (span, *touched))
        others = [(at, each) for at, each in taken if at != path or each not in touched]
        fits = not taken or sum(b - a for _, (a, b) in others) + end - start <= budget
        if fits and has_substance(content[start:end]):
            taken = [*others, (path, (start, end))]
        if len(taken) == count:
            break
    return [
        Passage(path, len(split_lines(contents(path)[: start + 1])), start, contents(path)[start:end].rstrip())
        for path, (start, end) in taken
    ]
