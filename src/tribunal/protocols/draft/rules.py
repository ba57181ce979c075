"""What goes with a removed sentence, what a compression must keep, and what is released."""

import re
from collections.abc import Container, Iterable, Mapping
from itertools import takewhile
from typing import Literal

from msgspec.structs import replace

from tribunal.protocols.draft.types import HEADER, Attack, Proposition, Review, Sentence, Signature, Text, Work
from tribunal.records.citation import Pointer
from tribunal.records.value import Value

RULES = 2
Mode = Literal["unreviewed", "signed-off", "withheld", "no-sources", "unsupported"]
Standing = Literal["verified", "heading", "review", "accepted", "cited"]
_SMALL_WORDS = frozenset("a an and are as at be by for in is of on or that the to with".split())


class Line(Value, frozen=True):
    """A sentence of the document."""

    number: int
    sentence: Sentence
    standing: Standing
    pointers: tuple[Pointer, ...] = ()

    @property
    def is_hedged(self) -> bool:
        return self.sentence.tier == 2 and self.standing != "cited" and not self.sentence.is_code


class Removal(Value, frozen=True):
    text: str
    stage: str
    why: str


class Verdict(Value, frozen=True):
    mode: Mode
    lines: tuple[Line, ...] = ()
    removed: tuple[Removal, ...] = ()
    signature: Signature | None = None

    @property
    def tagged(self) -> list[Line]:
        return [line for line in self.lines if line.standing == "review"]


class Conclusion(Value, frozen=True):
    rules: int
    verdict: Verdict


def lost(propositions: Iterable[Proposition], carriers: Mapping[str, str], text: Text) -> list[Proposition]:
    """Those that no verified sentence carries. An inference that would shed its tag is lost too."""
    sentences: dict[str, Sentence] = {f"S{number}": sentence for number, sentence in enumerate(text, 1)}
    return [each for each in propositions if not (by := sentences.get(carriers[each.id])) or (by.tier or 0) < each.tier]


def kept(text: Text, removed: Container[str] = ()) -> Text:
    """Without Tier 3, and what points at it. Nothing at all, unless some sentence is supported."""
    failed = {at for at, each in enumerate(text, 1) if each.tier == 3 or each.text in removed}
    left = _without(text, failed | _orphans(text, failed))
    return tuple(left.values()) if any(sentence.tier for sentence in left.values()) else ()


def final(work: Work) -> Text:
    compression, adrift = work.compression, work.recheck.adrift if work.recheck else ()
    text = kept(compression.text if compression and not compression.rejected else work.besieged or (), work.removed)
    return tuple(replace(each, adrift=True) if each.text in adrift else each for each in text)


def why(sentence: Sentence) -> str:
    return "; ".join(dict.fromkeys(each.why for each in sentence.propositions if each.tier == 3))


def unmet(work: Work) -> list[Attack]:
    """Without the red team's word on them: objections to a sentence that still stands, or that changed nothing."""
    if work.recheck:
        return list(work.recheck.unmet)
    standing = {sentence.text for sentence in final(work)}
    attacks = (each for cycle in work.cycles for each in cycle.attacks if each.on in standing or not cycle.distance)
    return list(dict.fromkeys(attacks))


def removals(work: Work) -> list[Removal]:
    first: dict[str, Removal] = {}
    for stage, text in work.texts:
        failed = {at for at, each in enumerate(text, 1) if each.tier == 3}
        for at in sorted(failed | {at for at in _orphans(text, failed) if text[at - 1].tier}):
            sentence = text[at - 1]
            first.setdefault(
                sentence.text, Removal(sentence.text, stage, why(sentence) or "what it points at was removed")
            )
    standing = {sentence.text for sentence in final(work)}
    return [each for each in first.values() if each.text not in standing]


def derive(work: Work) -> Verdict:
    if not work.first:
        return Verdict("no-sources")
    text, removed = final(work), removals(work)
    if not text:
        return Verdict("unsupported", removed=tuple(removed))
    if work.alarms != ():  # None too: a text that the sentinel has not read is not released.
        return Verdict("withheld")
    cited = {each.text: each.pointers for each in work.restorations}
    reviews = {review.sentence: review for review in work.reviews}
    reviews |= {at: Review(at, "cite", cited[each.text]) for at, each in enumerate(text, 1) if each.text in cited}
    rejected = {number for number, review in reviews.items() if review.choice == "reject"}
    removed += [Removal(text[number - 1].text, "review", "the expert rejected it") for number in sorted(rejected)]
    # The expert is at hand, so what pointed at a rejected sentence is put to them, unless it says nothing itself.
    orphans = _orphans(text, rejected)
    left = _without(text, rejected | {at for at in orphans if not text[at - 1].tier and text[at - 1].is_label})
    lines = [
        _line(at, replace(each, adrift=True) if at in orphans else each, reviews.get(at)) for at, each in left.items()
    ]
    if not lines:
        return Verdict("unsupported", removed=tuple(removed))
    for number, words in enumerate(cited, len(text) + 1):
        if words not in [each.text for each in text]:
            _restore(lines, work, Line(number, Sentence(words, -number), "cited", cited[words]))
    signed = work.signature and not any(line.standing == "review" for line in lines)
    gone = tuple(each for each in removed if each.text not in cited)
    return Verdict("signed-off" if signed else "unreviewed", tuple(lines), gone, work.signature if signed else None)


def _line(number: int, sentence: Sentence, review: Review | None) -> Line:
    if not sentence.needs_review:
        return Line(number, sentence, "verified" if sentence.tier else "heading", sentence.pointers)
    if not review:
        return Line(number, sentence, "review", sentence.pointers)
    return Line(number, sentence, "cited" if review.pointers else "accepted", (*review.pointers, *sentence.pointers))


def _restore(lines: list[Line], work: Work, line: Line) -> None:
    """Next to the nearest sentence that stood with it when it was last written, and still stands."""
    text, at = next(
        (text, at)
        for _, text in reversed(work.texts)
        for at, each in enumerate(text)
        if each.text == line.sentence.text
    )
    sentence, places = text[at], {each.sentence.text: place for place, each in enumerate(lines)}
    standing = [n for n, each in enumerate(text) if each.text in places]
    near = min(standing, key=lambda n: (text[n].block != sentence.block, abs(n - at), n), default=None)
    place, block = len(lines), line.sentence.block
    if near is not None:
        place, neighbour = places[text[near].text] + (near < at), lines[places[text[near].text]].sentence
        if text[near].block == sentence.block:
            block, sentence = neighbour.block, sentence if sentence.is_row else replace(sentence, lead=neighbour.lead)
        else:
            whole = [n for n, each in enumerate(lines) if each.sentence.block == neighbour.block]
            place = whole[-1] + 1 if near < at else whole[0]
    if sentence.is_row and block < 0:  # Its table is gone.
        sentence = replace(sentence, lead="- ", cells=())
    lines.insert(place, replace(line, sentence=replace(sentence, block=block, propositions=(), adrift=False)))


def _orphans(text: Text, gone: set[int]) -> set[int]:
    """The sentences that would be left pointing at one that is gone."""
    found = set(gone)
    while more := {at for at in range(1, len(text) + 1) if at not in found and _dangles(text, at, found)}:
        found |= more
    return found - gone


def _dangles(text: Text, at: int, gone: set[int]) -> bool:
    sentence = text[at - 1]
    if sentence.points_back and at - 1 in gone:
        return True
    if not (sentence.introduces or sentence.lead == HEADER) or at == len(text):
        return False
    first = text[at]

    def belongs(number: int) -> bool:
        each = text[number - 1]
        return each.block == first.block or (first.is_item and (each.is_item or each.depth > first.depth))

    return all(number in gone for number in takewhile(belongs, range(at + 1, len(text) + 1)))


def _without(text: Text, gone: set[int]) -> dict[int, Sentence]:
    """The other sentences by their numbers, less any heading that says nothing itself and now heads nothing."""
    left: dict[int, Sentence] = {}
    lost: set[str] = set()
    for at, sentence in enumerate(text, 1):
        if at in gone:
            lost |= _words(sentence.text)
            continue
        # The split replaces "it" with what it stands for, which shows where that came from.
        borrowed = _words(" ".join(each.text for each in sentence.propositions)) - _words(sentence.text)
        is_adrift = bool(borrowed & lost) and not (sentence.is_row or sentence.is_code)
        left[at], lost = replace(sentence, adrift=sentence.adrift or is_adrift), set()
    following = None
    for at, sentence in reversed(list(left.items())):
        heads_something = following and (not following.is_heading or len(following.lead) > len(sentence.lead))
        if sentence.is_heading and not sentence.tier and not heads_something:
            del left[at]
        else:
            following = sentence
    return left


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold())) - _SMALL_WORDS
