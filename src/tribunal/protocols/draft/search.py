"""Rank the passages of some sources against queries."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from tribunal.evidence.passages import Passage, passages

_UNSPACED = "\u0e00-\u0eff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
# To `re`, accents and the vowel signs of Hebrew, Arabic and the Indic scripts are not parts of words.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_STOP_WORD, _OTHER_WORD = 0, 1
_WORD = re.compile(rf"(?:[^\W_{_UNSPACED}]+|[{_MARKS}]+)+")
_RUN = re.compile(f"[{_UNSPACED}]+")


def ranked(sources: Iterable[tuple[str, str]], queries: Sequence[str], size: int) -> Iterator[Passage]:
    """The passages of (path, content) pairs, the best first. Each shares a content word with a query."""
    found = [passage for path, content in sources for passage in passages(path, content, size)]
    return _in_turns(_rankings(found, queries))


def _rankings(found: list[Passage], queries: Sequence[str]) -> list[Iterator[Passage]]:
    import bm25s
    import numpy as np
    from bm25s.stopwords import STOPWORDS_EN_PLUS
    from snowballstemmer import stemmer

    stem, stop_words = stemmer("english").stemWord, set(STOPWORDS_EN_PLUS)
    asked = [sorted({stem(word) for word in _words(query) if word not in stop_words}) for query in queries]
    # A word that no query holds adds only to the length of its passage, so one id serves them all.
    terms = ["<stop>", "<other>", *sorted({term for query in asked for term in query})]
    ids = {term: id for id, term in enumerate(terms)}

    @cache
    def id_of(word: str) -> int:
        return _STOP_WORD if word in stop_words else ids.get(stem(word), _OTHER_WORD)

    corpus = [list(filter(None, map(id_of, _words(passage.text)))) for passage in found]
    if not any(corpus):
        return []
    index = bm25s.BM25()
    index.index((corpus, ids), show_progress=False)
    return [
        (found[at] for at in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)])
        for scores in map(index.get_scores, filter(None, asked))
    ]


def _in_turns(rankings: list[Iterator[Passage]]) -> Iterator[Passage]:
    """Each query takes its best that is not yet taken. Scores cannot be compared from one query to another."""
    taken: set[str] = set()
    while rankings:
        ranking = rankings.pop(0)
        for passage in ranking:
            if (text := " ".join(passage.text.split())) not in taken:
                taken.add(text)
                rankings.append(ranking)
                yield passage
                break


def _words(text: str) -> list[str]:
    """In a script that is written without spaces, each pair of neighbours stands for a word."""
    text = unicodedata.normalize("NFKC", text).casefold()
    pairs = [run[at : at + 2] for run in _RUN.findall(text) for at in range(len(run) - 1 or 1)]
    return _WORD.findall(text) + pairs
