"""Read a seat's plain-text answer in the match."""

import re
from collections.abc import Iterator
from itertools import chain

from tribunal.errors import MalformedReply
from tribunal.ledger.replies.types import PILLARS, Report
from tribunal.replies import words
from tribunal.replies.cleaning import clean

_LABEL = re.compile(
    r"(?:^[ \t#*_`>+•\d.)-]{0,12}|(?<=[.;\d])[ *]{0,3})((?ai:SAME|CONFLICTS?|FAIR|CLEAR|OBJECTIONS?))\b"
    r"[*_` ]{0,4}(?::|$|(?=\[?[PX]\d))",
    re.M,
)
_NONE = re.compile(r"(?:^|(?<=\.))[ \t*_`#-]{0,8}(?:NONE\b|None\W{0,4}$|none\W{0,4}$)", re.M)
_SCORE = re.compile(r"(?im)^[ \t#*_`>+•-]{0,12}SCORES?[*_`:\[ ]{1,6}(P\d{1,5})\b(.{0,300})")
_OWN_OBJECTION = re.compile(r"(?i)\W{0,12}OBJECTIONS?\W{1,6}(?![PX]\d|none|n/a)\w")
_IDS = re.compile(r"(?:[\s,:&+=/*_`\[\]()↔•-]|and\b|vs\b\.?|versus\b|with\b|[PX]\d{1,5}\b)*", re.I)


def read_report(raw: str) -> Report:
    text = clean(raw)
    lists: dict[str, list[tuple[str, ...]]] = {"SAME": [], "CONFLICT": [], "FAIR": [], "CLEAR": [], "OBJECTION": []}
    answered = bool(_NONE.search(text))
    scores = {name.upper(): rating for name, said in _SCORE.findall(text) if (rating := _rating(said))}
    pieces = _LABEL.split(text)
    for word, said in zip(pieces[1::2], pieces[2::2], strict=True):
        label = word.upper().removesuffix("S")
        groups = [ids for ids in _groups(said) if len(ids) >= (2 if label in ("SAME", "CONFLICT") else 1)]
        lists[label] += groups
        answered = answered or bool(groups) or bool(said.strip() and words.is_nothing(said.strip().split("\n")[0]))
    if not answered and not scores:
        raise MalformedReply("it has no SAME, CONFLICT, FAIR or NONE line")
    fair, clear, objections = (tuple(chain(*lists[label])) for label in ("FAIR", "CLEAR", "OBJECTION"))
    return Report(tuple(lists["SAME"]), tuple(lists["CONFLICT"]), fair, scores, clear, objections)


def prose(raw: str) -> str:
    """What is left without the findings of the match."""
    lines = (_NONE.sub("", line) for line in clean(raw).split("\n") if not _SCORE.match(line))
    rests = (line if _OWN_OBJECTION.match(line) else _after_ids(line) for line in lines)
    return "\n".join(rest for rest in rests if not words.is_nothing(rest) and re.search(r"[^\W_]", rest))


def _after_ids(line: str) -> str:
    said = _LABEL.split(line)[-1]
    return said[found.end() :].strip() if (found := _IDS.match(said)) else said


def _rating(said: str) -> tuple[float, ...] | None:
    """Five figures: by name if the pillars are named, and otherwise in order."""
    named = [re.search(rf"(?i){pillar}\W{{0,4}}?([\d.]*\d)", said) for pillar in PILLARS]
    figures = [found[1] for found in named if found] or re.findall(r"[\d.]*\d", said)
    rating = tuple(figure for figure in map(words.confidence, figures) if figure is not None)
    return rating if len(rating) == len(PILLARS) else None


def _groups(said: str) -> Iterator[tuple[str, ...]]:
    """The runs of ids after a label, and in any list below it. What follows a run is a remark."""
    first, *below = words.without_remarks(said).split("\n")
    for line in (first, *(line for line in below if re.match(r"[\s*\[(•+-]*[PX]\d", line))):
        for part in re.split(r"[;|]|[)\]],? ?[(\[](?=P\d+[, ])", line):
            run = _IDS.match(part)
            listed = [re.findall(r"[PX]\d+", item) for item in (run[0].upper() if run else "").split(",")]
            # "P1, P2" is one group, and "P1 P2, P3 P4" is two.
            pairs = all(len(ids) > 1 for ids in listed if ids)
            yield from (tuple(dict.fromkeys(ids)) for ids in (listed if pairs else [list(chain(*listed))]))
