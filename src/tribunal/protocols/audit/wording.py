"""Whether a text still says what a span said. Looser than a citation: new case or punctuation hides nothing."""

import re
from collections.abc import Iterator

from tribunal.text import UNSPACED

_WORD = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}%$€£=+]|(?<!\w)-(?=\d)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z(])|(?<=[。！？])|\n+")
_GAP, _PARTS = 2000, 20
_AUXILIARY = {"is", "was", "are", "were", "be", "been", "has", "have", "had", "will", "currently", "now", "still"}
# Only a denial that touches the span counts. A "not" elsewhere in the sentence may be about something else.
_DENIED_BEFORE = re.compile(
    r" (?:not|never|no longer|n t|\w+n t|whether|(?<!not )(?:not true|untrue|false|incorrect|a myth|no evidence) that"
    r"|(?:cannot|can t|could not) (?:confirm|verify) that)$"
)
_DENIED_AFTER = re.compile(r"(?:is|was) (?:false|untrue|not true|incorrect|wrong|a myth|unsupported) ")


def words(text: str, tenseless: bool = False) -> str:
    """With a space at each end, so that `in` respects the ends of words."""
    found = _WORD.findall(text.casefold())
    if tenseless:
        found = [re.sub(r"(?<=\w{3})(?:ed|es|e|s|ing)$", "", word) for word in found if word not in _AUXILIARY]
    return f" {' '.join(found)} "


def sentences(text: str) -> list[str]:
    return [piece.strip() for piece in _SENTENCE_END.split(text) if words(piece).strip()]


def overlap(one: str, other: str, tenseless: bool = False) -> bool:
    short, long = sorted((words(one, tenseless), words(other, tenseless)), key=len)
    return bool(short.strip()) and short in long


def holds(text: str, span: str) -> bool:
    return any(_places(words(text), _parts(span, False)))


def asserts(text: str, span: str, tenseless: bool = False) -> bool:
    """The span is there, and at least once it is not being denied."""
    literal = _parts(span, False)
    kept = [piece for piece in sentences(text) if not _denies(words(piece), literal)]
    return any(_places(words("\n".join(kept), tenseless), _parts(span, tenseless)))


def _denies(sentence: str, parts: list[str]) -> bool:
    found = list(_places(sentence, parts))
    return bool(found) and all(
        _DENIED_BEFORE.search(sentence[max(0, start - 40) : start]) or _DENIED_AFTER.match(sentence, end + 1)
        for start, end in found
    )


def _parts(span: str, tenseless: bool) -> list[str]:
    """The words between its ellipses. To leave out the last of very many can only make the span easier to find."""
    parts = (words(part, tenseless) for part in re.split(r"\.\.\.|…", span))
    return [part for part in parts if part.strip()][:_PARTS]


def _places(text: str, parts: list[str]) -> Iterator[tuple[int, int]]:
    """Where the parts come in order and close together: from the space before them to the space after."""
    # Where each part is next, so that no stretch of the text is searched for it twice.
    ahead, begin = [-1] * len(parts), 0
    while parts:
        end = begin
        for index, part in enumerate(parts):
            if ahead[index] < end:
                ahead[index] = text.find(part, end)
            if ahead[index] < 0:
                return
            if index and ahead[index] - end > _GAP:
                begin = ahead[0] + 1
                break
            end = ahead[index] + len(part) - 1
        else:
            yield ahead[0], end
            begin = end
