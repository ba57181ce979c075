"""Find the labelled fields in a plain-text answer, under whatever Markdown a model put around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tribunal.replies.words import references

_FIELDS = (
    "CLAIM|TITLE|EVIDENCE|CONFIDENCE|FALSIFIER|SEVERITY|CHECK|FIX|DEPENDS[ _]ON|MARKS|"
    "VERDICT(?:[ _]INPUT)?|STANCE|OPTION|RESTS[ _]ON|COUNTER|NEXT|UNREAD|NEEDS|VIOLATION|FRAMING"
)
_LEAD = (
    r"(?P<lead>[\s#*_`+•|\u2600-\u27bf\ufe0f\U0001f300-\U0001faff-]{0,16})"
    r"(?:(?:\[?(?P<item>[NQ]\d{1,5})\]?[.:)]?|\[?(?P<listed>\d{1,5})[.)\]])[\s*_`–—-]{1,8})?"
)
# (?a:) because a Turkish İ matches an I when case is ignored, and is still none in upper case.
_LABEL = re.compile(
    rf"{_LEAD}(?:NEW )?(?P<label>(?a:{_FIELDS}))(?:[ *_]{{0,3}}[#(\[]?[QMNC]?(?P<number>\d{{1,5}})[)\]]?)?"
    r"(?: ?[(\[](?P<aside>[^()\[\]]{0,40})[)\]])?(?P<close>[*_`]{0,3}) ?(?P<mark>[:：.–—=|]|-(?=\s)|(?=\s*$))",
    re.I,
)
_MOVE = re.compile(
    rf"{_LEAD}(?:\[?(?P<before>[PMDXV]\d{{1,5}})\]?[\s*_:–—-]{{1,6}})?(?P<partly>PART(?:IAL|LY|IALLY) )?"
    r"(?P<label>(?a:ATTACK|CONCEDE|TEST|REVISE|WITHDRAW|FIXED|REMAINS|KEEP|BROKEN|INTENDED))\b"
    r"(?P<targets>(?:(?:[\s*_`:,&\[–-]|and){1,6}[PMDXV]\d{1,5}\b\]?)*)[*_`]{0,3}(?:: ?(?=\([\d.%]{1,6}\))| ?)"
    r"(?:[(\[](?P<odds>[^()\[\]]{1,40})[)\]]|(?P<bare>[01]?\.\d{1,4})(?=:))?(?P<close>[*_`]{0,3}) ?(?P<mark>[:.–—-]?)",
    re.I,
)
_ID_HEADING = re.compile(r"[\s#*_\[]{0,8}([PMD]\d{1,5})[\]*_:.\s]{0,6}")
_TRAILING_SEVERITY = re.compile(r"[ *(\[|]SEVERITY[*: ]{1,6}(?i:blocker|major|minor)\W{0,4}$")
_GLUED = re.compile(r"(?<=[.!?…:])(?= ?(?:\*\*|#{1,4} )?(?:CLAIM|VERDICT|ATTACK|CONCEDE|WITHDRAW|REVISE)\b)")
_ANOTHER = re.compile(rf"(?<=[^\w*\"`])(?=(?:\*\*)?(?:{_FIELDS})(?:\*\*)?:)")
_FENCE = re.compile(r"\s{0,12}(`{3,}+|~{3,}+)([^`]*)")
_BREAK = re.compile(r" {0,3}(?:#{1,6}\s.*|([-*_=])(?: ?\1){2,}\s*)")
EDIT_BEGINS, EDIT_ENDS = re.compile(r"([ \t]*)<{5,9} ?SEARCH\s*"), re.compile(r"[ \t]*>{5,9} ?REPLACE\s*")
_SHORT = {"CONFIDENCE", "SEVERITY", "STANCE", "OPTION", "RESTS ON", "DEPENDS ON"}
_LONG = {"CLAIM", "EVIDENCE", "CHECK", "ATTACK", "CONCEDE", "TEST", "FIXED", "REMAINS", "FIX", "BROKEN", "NEXT"}


@dataclass
class Field:
    label: str
    number: int | None = None
    targets: tuple[str, ...] = ()
    odds: str = ""
    aside: str = ""
    lines: list[str] = field(default_factory=list)
    filled: bool = False
    in_quotation: bool = False

    def add(self, line: str) -> None:
        self.lines.append(line)
        self.filled = self.filled or bool(line.strip())
        self.in_quotation ^= len(re.findall(r'(?<!\\)["“”]', line)) % 2 == 1

    @property
    def value(self) -> str:
        text = "\n".join(self.lines).strip()
        if text.startswith("**") and text.endswith("**") and text.count("**") == 2:
            return text[2:-2].strip()
        return text.removesuffix("**").rstrip() if text.count("**") % 2 else text


def fields(text: str, *, wrapped: bool) -> tuple[list[Field], bool]:
    """The fields in order, and whether every code fence was closed. Text outside them is in fields with no label.

    A fence holds quoted data, whose lines are never labels. With `wrapped`, one that opens where no field could
    hold it is taken for wrapping around the answer itself.
    """
    shouts = "CLAIM" in text or "STANCE" in text
    found: list[Field] = []
    current: Field | None = None
    fence, wrapping, about, editing = "", False, "", False
    for line in _lines(text):
        mark = _FENCE.fullmatch(line)
        if current and current.label == "FIX" and (editing or EDIT_BEGINS.fullmatch(line)):
            editing = not EDIT_ENDS.fullmatch(line)
        elif fence:
            fence = "" if mark and mark[1].startswith(fence) and not mark[2].strip() else fence
        elif mark and wrapped and not _holds_code(current, mark[2], wrapping):
            current, wrapping = None, not wrapping
            continue
        elif mark:
            fence = mark[1]
        elif heading := _ID_HEADING.fullmatch(line):
            current, about = None, f"{heading[1]}: "
            continue
        elif started := _start(line, shouts) or (_start(about + line.lstrip("-* "), shouts) if about else []):
            found += started
            current = started[-1]
            opener = _FENCE.fullmatch(current.lines[0])
            fence = opener[1] if opener else ""
            continue
        elif current and _ends(current, line):
            current = None
        if not current and not (found and found[-1].label == ""):
            found.append(Field(""))
        (current or found[-1]).add(line)
    return found, not (fence or editing)


def _lines(text: str) -> Iterator[str]:
    """Some CLIs run their narration into the first label, with no line break."""
    lines = iter(text.split("\n"))
    for line in lines:
        if (started := _start(line, shouts=True)) and started[0].label != "FRAMING":
            yield line
            break
        *narration, rest = _GLUED.split(line, maxsplit=1)
        if narration and _start(rest, shouts=True):
            yield from (*narration, rest)
            break
        yield line
    yield from lines


def _start(line: str, shouts: bool) -> list[Field]:
    first = _field(line, shouts)
    if not first:
        return []
    value = first.lines[0]
    run_together = first.label == "CLAIM" and "EVIDENCE:" in value and "CONFIDENCE:" in value
    if first.label.startswith("VERDICT"):
        run_together = "STANCE:" in value
    if not (run_together or first.label in _SHORT or _TRAILING_SEVERITY.search(value[-40:])):
        return [first]
    head, *pieces = _ANOTHER.split(value)
    first.lines[0] = head.rstrip(" |·;,") if pieces else head
    return [first, *filter(None, (_field(piece.rstrip(" |·;"), shouts) for piece in pieces))]


def _field(line: str, shouts: bool) -> Field | None:
    if (found := _MOVE.match(line)) and (found["targets"] or found["before"]):
        if not (found["label"].isupper() or found["mark"] == ":" or found["odds"]):
            return None
        # A concession in part is an attack, and its number says how hard.
        verb = "ATTACK" if found["partly"] else found["label"].upper()
        targets = references((found["before"] or found["targets"]).replace("_", " "))
        started = Field(verb, targets=targets, odds=found["odds"] or found["bare"] or "")
    elif (found := _LABEL.match(line)) and _meant_as_label(found, shouts):
        label, item = found["label"].upper().replace("_", " "), (found["item"] or "").upper()
        number = found["number"] or (found["listed"] if label == "CLAIM" else None) or item[1:]
        started = Field(label, int(number) if number else None, aside=found["aside"] or "")
    else:
        return None
    value = line[found.end() :].lstrip()
    opened = re.search(r"(\*\*|__|`|\*)$", line[: found.start("label")])
    if opened and not found["close"]:
        value = value.removeprefix(opened[1])
    started.add(value.strip(" |") if found["mark"] == "|" else value.lstrip())
    return started


def _meant_as_label(found: re.Match[str], shouts: bool) -> bool:
    word = found["label"]
    if word.upper() == "OPTION" and (found["number"] or found["mark"] != ":"):
        return word.isupper() and not found["number"]
    # Beside labels in capitals, "Fix: use a lock" is a sentence of the field above it.
    if word.upper() in ("TITLE", "FIX", "NEXT") and (found["mark"] != ":" or (shouts and not word.isupper())):
        return False
    if word.isupper():
        return found["mark"] != "=" and (found["mark"] != "." or found.string[found.end() :][:1] in " *_")
    # Beside labels in capitals, `check:` or `severity:` is a line of someone's YAML.
    if shouts and word.islower():
        return bool(re.fullmatch(r"[-* ]{0,4}severity\W+(?:blocker|major|minor)\W*", found.string))
    return found["mark"] == ":" or "#" in found["lead"] or "**" in found["lead"] + found.string[: found.start("label")]


def _holds_code(current: Field | None, info: str, wrapping: bool) -> bool:
    if current is None:
        return False
    if wrapping and not info.strip():
        return (
            current.label in ("CLAIM", "EVIDENCE")
            or (current.label == "CHECK" and not current.filled)
            or current.label in ("FIX", "BROKEN")
        )
    return current.label in _LONG or current.label == "FALSIFIER"


def _ends(current: Field, line: str) -> bool:
    # Inside a quotation, "# ..." is a comment and no heading.
    if _BREAK.fullmatch(line) and not (current.in_quotation and current.label in _LONG):
        return current.filled or current.label in ("UNREAD", "NEEDS", "VIOLATION")
    return current.filled and not line.strip() and current.label not in _LONG
