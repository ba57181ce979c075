"""Claims with a severity that report no defect, as small models write them. In doubt, a claim is a finding."""

import re

from tribunal.evidence.sentences import sentences
from tribunal.replies import tone

_LEAST_WORDS = 4
_SOUND = re.compile(
    r"(?i)(?:(?!(?:that|says?|claims?|assum\w+|treats?|states?|thinks?)\b)\S+ ){1,8}?"
    r"(?:(?:is|are|looks?|seems?|appears? to be) (?:\w+ly )?(?:safe|secure|correct|fine|sound|ready)\b"
    r"|works? (?:correctly|properly|as (?:expected|intended))|(?:is |are )?(?:correctly|properly) \w+"
    r"|(?:has|have|introduces?|contains?) no (?:\w+ )?(?:defects?|bugs?|issues?|vulnerabilities))"
)
_TROUBLE = re.compile(
    r"(?i)\b(?:only|yet|still|though|although|while|whereas|without|should|could|may|might|so|otherwise|vulnerable"
    r"|(?:leak|crash|rais|los|drop|miss|lack|expos|ignor|skip|slow|overwrit|inject|unsound|insecur)\w*)\b|[;:,]|\. \w"
)


def why(claim: str, prompt: str) -> str:
    """Empty if it reads as the report of a defect."""
    said = _words(claim)
    told = re.sub(r"(?s)<(file|context) path=.*?</\1>", "", prompt)
    asked = {_words(line[start:end]) for line in told.split("\n") for start, end in sentences(line)}
    if len(said) >= _LEAST_WORDS and all(_words(claim[start:end]) in asked for start, end in sentences(claim)):
        return "it only repeats the prompt"
    sound = _SOUND.match(claim)
    rest = f"{sound[0].replace(' no ', ' ')}{claim[sound.end() :]}" if sound else ""
    return "it says that all is well" if sound and not (tone.doubts(rest) or _TROUBLE.search(rest)) else ""


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))
