"""Which of the verifier's grades count."""

import re
from collections.abc import Mapping, Sequence
from textwrap import dedent

from tribunal.evidence import quotes
from tribunal.evidence.quotes import LEAST_WORDS, is_scant
from tribunal.protocols.draft.types import LEAST_CONFIDENCE, Excerpt, Grade, Proposition, Quotation
from tribunal.records.citation import Pointer

# A figure, a denial or a longer word, of which the first letters stand for any ending.
_WEIGHTY = re.compile(r"\d+(?:[.,]\d+)*|\b(?:no|not|nor|none|only)\b|\b[^\W\d]{4}(?=[^\W\d])")
_LIGHT = re.compile(
    r"\b(?:which|whose|their|these|those|there|while|however|moreover|furthermore|additionally"
    r"|following|follows|below|example|instance)\b"
)
_AROUND = 3


def judge(
    graded: Mapping[str, tuple[str, Grade]], dossier: Sequence[Excerpt], earlier: Mapping[str, Proposition]
) -> dict[str, Proposition]:
    """`graded` has each proposition's text and grade. Inferences come last, as they rest on the others."""
    excerpts = {excerpt.id: excerpt for excerpt in dossier}
    direct = {id: _direct(id, text, grade, excerpts) for id, (text, grade) in graded.items() if grade.tier != 2}
    known = {**earlier, **direct}
    return {id: direct.get(id) or _inferred(id, text, grade, known, excerpts) for id, (text, grade) in graded.items()}


def quotation(excerpt: Excerpt, quote: str, is_copy: bool = False) -> Pointer | None:
    """Stricter than a citation, which may hold an ellipsis: one could leave out a "not"."""
    if not is_copy and is_too_short(quote, excerpt.text):
        return None
    quote = quote.strip().strip("\"“”'….,; ") or quote
    if f" {quotes.tokens(quote)}".casefold() not in f" {quotes.tokens(excerpt.text)}".casefold():
        return None
    lines = quotes.split_lines(excerpt.text)
    first, last = quotes.Text(excerpt.text.casefold()).find(quote.casefold()) or (1, len(lines))
    found, begin = (excerpt.line + first - 1, excerpt.line + last - 1), max(0, first - 1 - _AROUND)
    around = "\n".join(lines[begin : last + _AROUND])
    return Pointer(excerpt.source, "confirmed", None, found, quote, excerpt=around, excerpt_line=excerpt.line + begin)


def is_too_short(quote: str, source: str) -> bool:
    """A few words could be guessed. A whole line of code could not, however few its words."""
    said = quotes.tokens(quote)
    is_code = re.search(r"\w", quote) and re.search(r"[=(){}\[\]<>$@/_]|--|\w[.:]\s?\w", quote)
    return is_scant(quote) and not (is_code and said in map(quotes.tokens, quotes.split_lines(source)))


def copied(code: str, dossier: Sequence[Excerpt]) -> Grade | None:
    """Code needs no model's grade if a source has the same lines, with none left out and indented alike."""
    wanted = _lines(code)
    for excerpt in dossier:
        lines = _lines(excerpt.text)
        starts = (at for at, line in enumerate(lines) if line.strip() == wanted[0].strip())
        is_inline = len(wanted) == 1 and f"`{wanted[0].strip()}`" in excerpt.text
        if is_inline or any(
            dedent("\n".join(lines[at : at + len(wanted)])) == dedent("\n".join(wanted)) for at in starts
        ):
            return Grade(1, excerpt.id, code)
    return None


def whole(sentence: str, propositions: list[str]) -> list[str]:
    """If the split has dropped something, the sentence is graded as it stands too."""
    split = " ".join(propositions).casefold()
    said = set(_WEIGHTY.findall(_LIGHT.sub("", sentence.casefold()).replace("n't", " not")))
    dropped = said - set(_WEIGHTY.findall(split.replace("n't", " not"))) - set(re.findall(r"\w+", split))
    # With no proposition the sentence goes to the expert, unless it is a figure that nobody would check.
    dropped = dropped if propositions else set(filter(str.isdigit, sentence))
    return list(dict.fromkeys([*propositions, sentence] if dropped else propositions))


def _lines(code: str) -> list[str]:
    return [line.rstrip() for line in quotes.split_lines(code) if line.strip()]


def _direct(id: str, text: str, grade: Grade, excerpts: Mapping[str, Excerpt]) -> Proposition:
    if grade.tier == 3:
        return Proposition(id, text, grade, 3, grade.why.strip().rstrip(".") or "no excerpt supports it")
    if grade.confidence is not None and grade.confidence <= LEAST_CONFIDENCE:
        return Proposition(id, text, grade, 3, f"its Tier 1 grade came with a confidence of {grade.confidence:g}")
    pointers, why = _quoted(text, grade, excerpts)
    return Proposition(id, text, grade, 3 if why else 1, why, pointers)


def _quoted(text: str, grade: Grade, excerpts: Mapping[str, Excerpt]) -> tuple[tuple[Pointer, ...], str]:
    """Where each of its quotations is, or why one does not count."""
    pointers = []
    for each in (Quotation(grade.excerpt, grade.quote), *grade.also):
        if not (excerpt := excerpts.get(each.excerpt)):
            return (), f"its Tier {grade.tier} grade names none of the excerpts"
        is_copy = each.quote == text and bool(text.strip() and copied(text, [excerpt]))
        if not (pointer := quotation(excerpt, each.quote, is_copy)):
            is_short = is_too_short(each.quote, excerpt.text)
            return (), "its quotation " + (f"is under {LEAST_WORDS} words" if is_short else f"is not in {each.excerpt}")
        pointers.append(pointer)
    return tuple(pointers), ""


def _inferred(
    id: str, text: str, grade: Grade, known: Mapping[str, Proposition], excerpts: Mapping[str, Excerpt]
) -> Proposition:
    premises = [known[name] for name in grade.premises if name in known and known[name].tier == 1]
    quoted, why = _quoted(text, grade, excerpts) if grade.quote else ((), "")
    if why or not (premises or quoted) or len(premises) < len(grade.premises):
        return Proposition(id, text, grade, 3, why or "it is an inference, and not from Tier 1 propositions alone")
    if not LEAST_CONFIDENCE < (confidence := grade.confidence or 0) <= 1:
        why = f"it is an inference at {confidence:g}, and must be above {LEAST_CONFIDENCE} and at most 1"
        return Proposition(id, text, grade, 3, why)
    return Proposition(id, text, grade, 2, pointers=(*quoted, *(p for premise in premises for p in premise.pointers)))
