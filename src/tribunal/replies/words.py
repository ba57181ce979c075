"""Read the short values of an answer. Each gives None for words that it cannot be sure of."""

import re
from typing import Literal

from tribunal.records.terms import Script, Severity, Stance
from tribunal.replies import closed, tone

_READ = 400
_CONFIDENCE = {
    "very high": 0.85,
    "medium high": 0.725,
    "medium low": 0.45,
    "low medium": 0.45,
    "very low": 0.3,
    "high": 0.85,
    "medium": 0.6,
    "low": 0.3,
}
_NUMBER = r"((?>(?:\d{0,3}[.,]\d+|\d+)(?:e-\d+)?))(?: ?(%)| ?(?:/|out of) ?(\d+))?"
_LANGUAGES: dict[str, Literal["python", "sh"]] = {
    **dict.fromkeys(("python", "python3", "py"), "python"),
    **dict.fromkeys(("sh", "bash", "shell", "zsh"), "sh"),
}


def plain(text: str) -> str:
    text = text[:_READ].lower().replace("’", "'")
    return " ".join(re.sub(r"(?<=[a-z])[-_‑–](?=[a-z])|[*`\"]", " ", text).split()).lstrip("_([ ")


def without_remarks(text: str) -> str:
    """Without what is in round brackets, if that has a word in it: `(unlike P9)` goes, and `(P1, P2)` stays."""
    return re.sub(r"\([^()]*\)", lambda found: "" if re.search("[a-z]{4}", found[0]) else found[0], text)


def is_nothing(text: str) -> bool:
    """`none`, or `Nothing: I read it all`. Not `none of the files`, and not `none, except a.py`."""
    said = plain(text)
    found = re.match(r"(?:none|nothing(?: relevant)?|n/?a|not applicable|no|null|[-–—]*)(?:_?$| ?[.,;:()–—-])", said)
    doubt = r"\b(?:except|but|apart|other than|besides|although|though|not|unable|unread\w*|fail\w*|skip\w*)\b|n't"
    return bool(found) and not re.search(doubt, said[found.end() if found else 0 :]) and not text.startswith("- ")


def confidence(text: str) -> float | None:
    said = plain(text).replace("moderate", "medium").replace(" to ", " ")
    if number := re.match(
        rf"(?:[a-z ]{{1,12}} ?\(|about |approx\w*\.? |(?:p|prob\w*|confidence) ?[=:]? ?)?[~≈]? ?{_NUMBER}", said
    ):
        value = float(number[1].replace(",", "."))
        scale = int(number[3]) if number[3] else 100 if number[2] or value >= 2 else 1
        return round(value / scale, 6) if scale and value <= scale else None
    return next((value for words, value in _CONFIDENCE.items() if re.match(rf"{words}\b", said)), None)


def severity(text: str) -> Severity | None:
    """The one that the text opens with, as in a cell that a person typed."""
    said = plain(text)
    return next((value for words, value in closed.SEVERITIES.items() if re.match(rf"(?:{words})\b(?! \|)", said)), None)


def stance(text: str) -> Stance | None:
    reading = closed.stance(split_value(text)[0])
    return reading.value if reading.is_exact else None


def split_value(text: str) -> tuple[str, str]:
    """A short field's value, and what follows it. A wrapped sentence goes on in lower case, maybe with a condition."""
    value, *rest = re.split(r"(?<!,)\n(?![ \t]*[a-z(])", text, maxsplit=1)
    first, _, wrapped = value.partition("\n")
    if tone.is_small_talk(wrapped):
        value, rest = first, [wrapped, *rest]
    return value, "\n".join(rest).strip()


def references(text: str) -> tuple[str, ...]:
    """The claims named by `1, 3`, `claims 1 and 2`, `1-3` or `M1, P4`."""
    named: list[str] = []
    outside_brackets = without_remarks(text[:2000].split("\n")[0])
    for letter, first, last in re.findall(
        r"\b([MPNCDVX]?)(\d{1,4})(?: ?[-–] ?[MPNCDVX]?(\d{1,2}))?\b", outside_brackets.upper()
    ):
        named += [f"{letter.strip('C')}{n}" for n in range(int(first), max(int(first), int(last or 0)) + 1)]
    return tuple(dict.fromkeys(named))


def script(text: str) -> tuple[Script | None, str, str]:
    """The fenced script, and the words before and after it."""
    found = re.search(r"^([ \t]*+)(`{3,}+|~{3,}+)[ \t]*+(\w*+)[^\n]*\n(.*)", text, re.M | re.S)
    if not found:
        before, _, after = text.partition("\n\n")
        return None, before, after
    body, *rest = re.split(rf"^[ \t]*{found[2]}+[ \t]*$", found[4], maxsplit=1, flags=re.M)
    indent = min((len(line) - len(line.lstrip()) for line in body.split("\n") if line.strip()), default=0)
    code = "\n".join(line[indent:] for line in body.split("\n")).strip("\n")
    language = found[3].lower() or ("python" if re.search(r"^(?:import|from) |\bprint\(", code, re.M) else "sh")
    known = _LANGUAGES.get(language)
    return Script(known, code) if code and known else None, text[: found.start()], "".join(rest)
