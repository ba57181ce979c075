"""Which grades count, what a compression must keep, and what is released."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Literal

from msgspec.structs import replace

from tribunal.evidence import quotes
from tribunal.evidence.quotes import LEAST_WORDS, is_scant
from tribunal.protocols.draft.types import Attack, Excerpt, Grade, Proposition, Review, Sentence, Signature, Text, Work
from tribunal.records.citation import Pointer
from tribunal.records.value import Value

LEAST_CONFIDENCE = 0.8
# A figure, a denial or a longer word, of which the first letters stand for any ending.
_WEIGHTY = re.compile(r"\d+(?:[.,]\d+)*|\b(?:no|not|nor|none|only)\b|\b[^\W\d]{4}(?=[^\W\d])")
_LIGHT = re.compile(r"\b(?:which|whose|their|these|those|there|while|however|moreover|furthermore|additionally)\b")
RULES = 1
Mode = Literal["unreviewed", "signed-off", "withheld", "no-sources", "unsupported"]
Standing = Literal["verified", "heading", "review", "accepted", "cited"]


def judge(
    graded: Mapping[str, tuple[str, Grade]], dossier: Sequence[Excerpt], earlier: Mapping[str, Proposition]
) -> dict[str, Proposition]:
    """`graded` has each proposition's text and grade. Inferences come last, as they rest on the others."""
    excerpts = {excerpt.id: excerpt for excerpt in dossier}
    direct = {id: _direct(id, text, grade, excerpts) for id, (text, grade) in graded.items() if grade.tier != 2}
    known = {**earlier, **direct}
    return {id: direct.get(id) or _inferred(id, text, grade, known) for id, (text, grade) in graded.items()}


def quotation(excerpt: Excerpt, quote: str) -> Pointer | None:
    """Stricter than a citation, which may hold an ellipsis: one could leave out a "not"."""
    quote = quote.strip().strip("\"“”'….,; ")
    if f" {quotes.tokens(quote)}".casefold() not in f" {quotes.tokens(excerpt.text)}".casefold() or is_scant(quote):
        return None
    lines = quotes.split_lines(excerpt.text)
    first, last = quotes.Text(excerpt.text.casefold()).find(quote.casefold()) or (1, len(lines))
    found = (excerpt.line + first - 1, excerpt.line + last - 1)
    return Pointer(excerpt.source, "confirmed", None, found, quote, excerpt="\n".join(lines), excerpt_line=excerpt.line)


def whole(sentence: str, propositions: list[str]) -> list[str]:
    """If the split has dropped something, the sentence is graded as it stands too."""
    split = " ".join(propositions).casefold()
    said = set(_WEIGHTY.findall(_LIGHT.sub("", sentence.casefold()).replace("n't", " not")))
    dropped = said - set(_WEIGHTY.findall(split.replace("n't", " not"))) - set(re.findall(r"\w+", split))
    # With no proposition the sentence goes to the expert, unless it is a figure that nobody would check.
    dropped = dropped if propositions else set(filter(str.isdigit, sentence))
    return list(dict.fromkeys([*propositions, sentence] if dropped else propositions))


def lost(propositions: Iterable[Proposition], carriers: Mapping[str, str], text: Text) -> list[Proposition]:
    """Those that no verified sentence carries. An inference that would shed its tag is lost too."""
    sentences: dict[str, Sentence] = {f"S{number}": sentence for number, sentence in enumerate(text, 1)}
    return [each for each in propositions if not (by := sentences.get(carriers[each.id])) or (by.tier or 0) < each.tier]


def _direct(id: str, text: str, grade: Grade, excerpts: Mapping[str, Excerpt]) -> Proposition:
    if grade.tier == 3:
        why = grade.why.strip().rstrip(".") or "no excerpt supports it"
    elif grade.confidence is not None and grade.confidence <= LEAST_CONFIDENCE:
        why = f"its Tier 1 grade came with a confidence of {grade.confidence:g}"
    elif grade.excerpt not in excerpts:
        why = "its Tier 1 grade names none of the excerpts"
    elif pointer := quotation(excerpts[grade.excerpt], grade.quote):
        return Proposition(id, text, grade, 1, pointers=(pointer,))
    elif is_scant(grade.quote):
        why = f"its quotation is under {LEAST_WORDS} words"
    else:
        why = f"its quotation is not in {grade.excerpt}"
    return Proposition(id, text, grade, 3, why)


def _inferred(id: str, text: str, grade: Grade, known: Mapping[str, Proposition]) -> Proposition:
    premises = [known[name] for name in grade.premises if name in known and known[name].tier == 1]
    if not premises or len(premises) < len(grade.premises):
        return Proposition(id, text, grade, 3, "it is an inference, and not from Tier 1 propositions alone")
    if not LEAST_CONFIDENCE < (confidence := grade.confidence or 0) <= 1:
        why = f"it is an inference at {confidence:g}, and must be above {LEAST_CONFIDENCE} and at most 1"
        return Proposition(id, text, grade, 3, why)
    return Proposition(id, text, grade, 2, pointers=tuple(p for premise in premises for p in premise.pointers))


class Line(Value, frozen=True):
    """A sentence of the document."""

    number: int
    sentence: Sentence
    standing: Standing
    pointers: tuple[Pointer, ...] = ()

    @property
    def is_hedged(self) -> bool:
        return self.sentence.tier == 2 and self.standing != "cited"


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


def kept(text: Text, removed: Container[str] = ()) -> Text:
    """Without Tier 3. Nothing at all, unless some sentence is supported."""
    left = _without(text, {at for at, each in enumerate(text, 1) if each.tier == 3 or each.text in removed})
    return tuple(left.values()) if any(sentence.tier for sentence in left.values()) else ()


def final(work: Work) -> Text:
    compression = work.compression
    return kept(compression.text if compression and not compression.rejected else work.besieged or (), work.removed)


def markdown(text: Text) -> str:
    blocks = [list(block) for _, block in groupby(text, lambda sentence: sentence.block)]
    return "\n\n".join(block[0].lead + " ".join(sentence.text for sentence in block) for block in blocks)


def unmet(work: Work) -> list[Attack]:
    """Objections to a sentence that still stands, and all those after which nothing changed."""
    standing = {sentence.text for sentence in final(work)}
    attacks = (each for cycle in work.cycles for each in cycle.attacks if each.on in standing or not cycle.distance)
    return list(dict.fromkeys(attacks))


def derive(work: Work) -> Verdict:
    if not work.first:
        return Verdict("no-sources")
    text, removed = final(work), _removals(work)
    if not text:
        return Verdict("unsupported", removed=removed)
    if work.alarms != ():  # None too: a text that the sentinel has not read is not released.
        return Verdict("withheld")
    reviews = {review.sentence: review for review in work.reviews}
    rejected = {number for number, review in reviews.items() if review.choice == "reject"}
    removed += tuple(Removal(text[number - 1].text, "review", "the expert rejected it") for number in sorted(rejected))
    lines = tuple(_line(at, sentence, reviews.get(at)) for at, sentence in _without(text, rejected).items())
    if not lines:
        return Verdict("unsupported", removed=removed)
    signed = work.signature and not any(line.standing == "review" for line in lines)
    return Verdict("signed-off", lines, removed, work.signature) if signed else Verdict("unreviewed", lines, removed)


def _line(number: int, sentence: Sentence, review: Review | None) -> Line:
    if not sentence.needs_review:
        return Line(number, sentence, "verified" if sentence.tier else "heading", sentence.pointers)
    if not review:
        return Line(number, sentence, "review", sentence.pointers)
    return Line(number, sentence, "cited" if review.pointers else "accepted", (*review.pointers, *sentence.pointers))


def _removals(work: Work) -> tuple[Removal, ...]:
    first: dict[str, Removal] = {}
    for stage, text in work.texts.items():
        for sentence in (sentence for sentence in text if sentence.tier == 3):
            why = "; ".join(dict.fromkeys(each.why for each in sentence.propositions if each.tier == 3))
            first.setdefault(sentence.text, Removal(sentence.text, stage, why))
    return tuple(first.values())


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
        left[at], lost = replace(sentence, adrift=sentence.adrift or bool(borrowed & lost)), set()
    following = None
    for at, sentence in reversed(list(left.items())):
        heads_something = following and (not following.is_heading or len(following.lead) > len(sentence.lead))
        if sentence.is_heading and not sentence.tier and not heads_something:
            del left[at]
        else:
            following = sentence
    return left


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
