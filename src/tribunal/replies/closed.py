"""The closed fields. Each reads as one of its values, formatting aside. Anything else has a cautious reading."""

import re
from typing import Generic, NamedTuple, TypeVar

from tribunal.records.terms import Severity, Stance
from tribunal.replies import tone

T = TypeVar("T")

STANCE_RULE = "STANCE must be one of ship, dont, decide-after-check or human-call, with no condition and no other word"
SEVERITY_RULE = "the SEVERITY of {} must be blocker, major or minor, with no other word"
UNREAD_RULE = "UNREAD must be the word none, or the paths of the files that you did not read, with no other word"

_FORMATTING = re.compile(r"[\s*_`\"'“”‘’\[\]<>().,;:!#•|=–—‑\ufe0f🔴🟠🟡🟢🔵⚪✅-]+")
_STANCES: dict[str, Stance] = {
    r"(?:don ?t|do not)(?: (?:ship|merge)(?: it)?)?|no ship|reject": "dont",
    r"decide after (?:a )?check": "decide-after-check",
    r"human call": "human-call",
    r"ship(?: it)?": "ship",
}
SEVERITIES: dict[str, Severity] = {
    r"blocker|blocking|critical|p0": "blocker",
    r"major|high|serious|p1": "major",
    r"minor|medium|moderate|low|nit(?:pick)?|info(?:rmational)?|trivial|p[23]|(?:non|not a) ?block(?:er|ing)": "minor",
}
_NONE = r"none|n/?a|null|not applicable"
_NO_DEFECT = re.compile(rf"(?:(?:{_NONE}|not a defect|no (?:defect|issue)s?)(?: |$))*")
_NO_LESS_SURE = re.compile(
    r"(?:(?:severity|priority|defect|issue|style|naming|cosmetic|typo|docs|optional|pre existing|not blocking)(?: |$))*"
)
_NO_REASON = re.compile(
    rf"(?:(?:{_NONE}|why|(?:no )?reason(?: given)?|withdraw\w*|retract\w*|i|it|this|claim|[mx]?\d+|tbd|todo"
    r"|ok(?:ay)?|yes|no|done|agreed|sure|fine)(?: |$))*"
)
_REFUSAL = re.compile(
    r"(?i)^\W*(?:no|none|nothing)[.,;:]|(?:not|n.t|never) withdraw|\b(?:it|this) still\b|still stands"
)
_ALL_READ = re.compile(
    rf"(?:(?:{_NONE}|nothing(?: relevant)?|no files?|no artifacts?|nil|no"
    r"|(?:all|every|everything|both)(?: (?:of )?(?:the )?(?:files?|artifacts?))?(?: (?:was|were|is|are))?"
    r" (?:read(?:able)?|provided(?: inline)?|available)"
    r"|i (?:have )?read (?:everything|it all|(?:all|every|both)(?: of)?(?: the)?(?: changed)?(?: files?| artifacts?)?)"
    r"|(?<= )i read (?:path|the (?:diff|file))(?: and (?:path|the diff))*|(?<= )in full"
    r"|(?<= )(?:but )?(?:i )?(?:did not run|ran nothing)(?: it| them| anything| the (?:code|tests))?)(?: |$))*"
)


class Reading(NamedTuple, Generic[T]):
    value: T
    is_exact: bool
    """If not, `value` is the cautious reading."""


def stance(text: str) -> Reading[Stance]:
    said = _bare(text)
    for pattern, value in _STANCES.items():
        if found := re.match(rf"(?:{pattern})\b", said):
            rest = said[found.end() :]
            if not rest or (value == "ship" and tone.only_reassures(rest)):
                return Reading(value, True)
            # "dont, until it is fixed" is a dont, and "don't know" is not.
            if value != "ship" and not re.match(r"(?i)\W*do(?:n.?t| not) (?!ship|merge)\w", text):
                return Reading(value, False)
    return Reading("human-call", False)


def severity(text: str) -> Reading[Severity | None]:
    said = _bare(text)
    if _NO_DEFECT.fullmatch(said) and (said or not text.strip(" \n*_`.–—-")):
        return Reading(None, True)
    for pattern, value in SEVERITIES.items():
        found = re.match(rf"(?:(?:{pattern})(?: |$))+", said)
        if found and _NO_LESS_SURE.fullmatch(said[found.end() :]):
            return Reading(value, True)
    return Reading("blocker", False)


def read_everything(unread: str) -> bool:
    return bool(_ALL_READ.fullmatch(_bare(re.sub(r"[\w./-]{0,200}\w\.[a-z]\w{0,4}\b", "path", unread[:2000]))))


def is_a_reason(text: str) -> bool:
    """A withdrawal needs one. The verb over again, or a blank left from the form, is none."""
    return bool(re.search(r"[^\W\d_]", text)) and not (_NO_REASON.fullmatch(_bare(text)) or _REFUSAL.search(text))


def _bare(text: str) -> str:
    return _FORMATTING.sub(" ", text[:2000].lower()).strip() + ("…" if len(text) > 2000 else "")
