"""Whether a seat's free words can be taken for harmless without asking it.

Code cannot understand prose. So a yes here only spares a question, and anything unrecognised is put to the seats.
"""

import re
from collections.abc import Callable
from functools import cache

_READ = 20_000


def _any_of(*patterns: str) -> Callable[[], re.Pattern[str]]:
    """Compiled at first use, since `lint` must start quickly and needs few of them."""
    return cache(lambda: re.compile("|".join(patterns), re.M))


_TROUBLE = r"(?:block\w*|(?:defect|issue|problem|bug|concern|finding|error|objection|condition|change)s?|fix(?:es)?)"
_WHAT = r"(?: (?:the )?(?:release|merge|it))?"
_GO = r"(?:ship(?:ped|ping)?|(?:merg|releas|approv)(?:e|ed|ing|al)|(?:deploy|land|proceed)\w*|go (?:ahead|live|out))"
_WILL_NOT = r"(?:do not|don'?t|(?:must|should|would|can|could) ?(?:not|n't|never)|can't|won't|never|against)"

# Each is replaced by the one word "reassured", so that "no blockers" is not taken for a blocker.
_REASSURANCE = _any_of(
    rf"\b(?:with )?(?:no|zero|0|without(?: any)?|nothing|(?:none|neither)(?: is| are)?) (?:\w+ ){{0,2}}?{_TROUBLE}"
    rf"{_WHAT}(?: (?:is |are |was |were )?(?:found|needed|required))?"
    r"(?=$|\W\W|\W$| (?:that|which|i|in|here|with|to|and|so|from|brought|introduced|at|remains?)\b)",
    rf"(?:\b(?:is|are|does|do) ?)?(?:\bnot|n't|\bnon) (?:an? )?block\w*{_WHAT}",
    r"\bnothing (?:wrong|found|to (?:fix|report|add))|\bonly (?:minor )?nits\b|\bas (?:it )?is\b",
)
_OBJECTION = _any_of(
    r"\b(?:blockers?|show ?stopper|deal ?breaker|no go|veto|nack|dont|decide after check|human call)\b",
    r"\bblock(?:s|ing)? (?:the |this )?(?:release|merge|ship|approval|issue|bug|defect)",
    r"(?:^|\[)(?:critical|major|blocking|p0|p1|fatal|stop|warning|correction|caveat|condition|objection) ?[:\]!]",
    rf"\b(?:{_WILL_NOT}|not (?:yet )?(?:ready|safe|fit|ok)|unsafe|unfit) (?:\w+ ){{0,2}}{_GO}\b",
    rf"\b(?:before|until|prior to) (?:(?:you|we|it|this|the|a|any|is|can|be|being|gets) ){{0,3}}{_GO}\b(?! (?:the|of))",
    rf"\b{_GO} (?:it |this )?(?:only|unless|provided|(?:as|so) long as)\b",
    r"\b(?:must|needs? to|ha(?:s|ve) to) be (?:fixed|resolved|addressed|reverted)|\bmust fix",
    r"\bfix\w* (?:\w+ ){0,4}first\b|\brequest(?:ing)? changes|\bchanges requested|\bi (?:reject|object|retract)",
    r"\bhold (?:off|it|this|the (?:release|merge))\b",
    r"\b(?:i|we) (?:(?:could|did|can|have) ?(?:not|n't)|was unable to|can't) (?:\w+ )?(?:review|read|open|access|look)",
    r"\b(?:i|we) (?:(?:only|just) (?:read|looked|saw|reviewed|opened)|(?:read|reviewed) only|skipped|skimmed)",
)
_CONDITION = _any_of(
    r"\b(?:if|unless|until|once|provided|providing|pending|assuming|but|however|except|first|must|modulo)\b",
    r"\b(?:(?:as|so) long as|subject to|only (?:after|when|with)|condition\w*|contingent)\b",
    r"(?:^|[.,;:(] ?)(?:after|before|when)\b",
    r"\b(?:after|when) (?:[\w']+ ){1,6}(?:is|are|gets?|been) (?:fixed|resolved|addressed|added|removed|reverted)\b",
)
_MISGIVING = _any_of(
    r"\b(?:not|no|never|hardly|far from|nearly|almost|maybe|perhaps|after|before|when|later|wait|hold|stop)\b|n't|\?",
    r"\b(?:reject|revert|block|unsafe|danger|broken|breaks|wrong|incorrect|risky|fail|need|require|doubt)",
    r"\b(?:then|out of|away|against|instead|back)\b|^(?:fix|add|remove|change|rework|rewrite)\b",
)
_APPROVAL = _any_of(
    rf"\b(?:{_GO}|go|accept\w*|adopt|apply|enable|(?:switch|turn) it on|keep it|lgtm|yes|ok(?:ay)?|reassured)\b|\+1",
    r"\b(?:fine|good|safe(?:ly)?|ready|sound|solid|correct(?:ly)?|clean|works|pass(?:es|ed)?|green)\b",
)

# No sentence in these words alone can report a defect, set a condition or admit that something went unread.
_SMALL_TALK = frozenset(
    """a about above all am an analysis analyze analyzed and answer answers any anything are artifact artifacts as asked
    assessment at based begin below brief by callers can carefully certainly change changed changes check checked
    checking claim claims clear closing code comes complete completed conclusion context correct detail details diff
    done else end enough everything examine examined examining file files final findings fine folder follow following
    follows for form format formatted from full further give glad goes going good got great happy has have hello help
    helps here here's hi hope i i'd i'll i'm i've in inspect inspected inspecting into is it it's its itself json know
    let let's like lines look looked looking looks markdown me module more my next now of ok okay on open opened our
    over overall patch position project question questions read reading ready reassured recommendation related relevant
    requested response review reviewed reviewing round sound source start starting structured summary sure surrounding
    take tests text thank thanks that that's the then these this those through to understood us verdict verified verify
    we what whole will with working write you your""".split()
)
_AN_ORDER = re.compile(r"(?:(?:now|then|next|and) )?(?:read|check|review|verify|look|write|change|complete|correct) ")
_COURTESY = _any_of(
    r"(?:let me know|tell me|feel free to ask) if you(?:'d)? (?:need|want|have|would like|like)\b",
    r"\b(?:what|everything|all) i need\b|^first,? (?=i|let)|(?<=\w) first$|\b(?:round|claim|question|seat|q) ?\d+\b",
)
# What a seat says it will read, or has: one clause, with no word that could begin a finding or limit the reading.
_NARRATION = re.compile(
    r"(?:(?:first|now|next),? )?(?:i'll|i will|let me|i'm going to|i|i've|i have) (?:first |now |start by )?"
    r"(?:read|inspect|check|review|examin|look|compar|open|trac|verif|go through|went through)\w* "
    r"(?!.*\b(?:it \w+s|is|are|was|has|found|see|saw|which|only|some|part\w*|half|few|most|one|first \w|\d))[\w ,'()-]+"
)
_NOTICE = re.compile(
    r"\b(?:quota|credits?|overloaded|try again|log(?:ged)? ?in|unavailable|(?:your|rate) (?:\w+ )?limit)\b"
)
_BANNER = _any_of(
    r"[\w./-]+(?: [\w./-]+){0,2} v\d+(?:\.\d+)+\S*(?: \([\w :.-]{1,30}\))?",
    r"(?:model|provider|session(?: id)?|(?:\w+ )?tokens(?: used)?|cost|time|duration|elapsed) ?: ?\S+(?: m?s| usd)?",
)
_NAME = re.compile(r"`[^`\s]+`|(?<![\w./-])(?:[\w./-]*\w\.[a-z]\w{0,4}\b|\w+/[\w./-]*|\w+\(\))")


def is_small_talk(text: str) -> bool:
    """Narration, a heading, a courtesy or a program's banner."""
    if len(text) > _READ:
        return False
    lines = (line.lower() for line in text.split("\n") if not is_banner(line))
    for sentence in re.split(r"[.!?…:;\n]+", _plain(_NAME.sub(" it ", "\n".join(lines)))):
        sentence = sentence.strip(" #>-=~|+")
        said = re.findall(r"[\w']+|[^\w\s,()\[\]<>|#=–—✅👍-]", _COURTESY().sub(" ", sentence))
        if _NARRATION.fullmatch(sentence) and not (objects(sentence) or re.search(r"\b(?:but|not)\b|n't", sentence)):
            continue
        if not _SMALL_TALK.issuperset(said) or (len(said) > 1 and _AN_ORDER.match(sentence)):
            return False
    return True


def is_banner(line: str) -> bool:
    """What a program prints around a model's answer: its version, or a count of tokens."""
    return bool(_BANNER().fullmatch(line[:200].lower().strip(" -=[]"))) and not doubts(line)


def is_notice(text: str) -> bool:
    """A vendor's short message about its service, where an answer should have been."""
    return len(text) < 300 and bool(_NOTICE.search(_plain(text))) and not objects(text)


def only_reassures(text: str) -> bool:
    return set(_plain(text).split()) <= {"it", "reassured"}


def objects(text: str) -> bool:
    """It says outright that something stands in the way. Quotations and code are not the seat's own words."""
    own = re.sub(r"(?s)```.{0,4000}?```|\"[^\"\n]{0,400}\"|“[^”\n]{0,400}”|`[^`\n]{0,400}`", " ", text[:_READ])
    return bool(_OBJECTION().search(_plain(own)))


def doubts(text: str) -> bool:
    """It has any word of an objection, a condition or a misgiving."""
    said = _plain(text)
    return any(pattern().search(said) for pattern in (_OBJECTION, _CONDITION, _MISGIVING))


def sets_condition(text: str) -> bool:
    return objects(text) or bool(_CONDITION().search(_plain(text)))


def approves(recommendation: str) -> bool:
    """It says yes, with no misgiving in its first clause and no condition after it."""
    said = _plain(recommendation)
    first = re.split(r"[;:.!](?:\s|$)| [–—-] |—|\n", said, maxsplit=1)[0]
    # The reason for a yes may name what was wrong before. Without that yes, the reason is all that was said.
    verdict = first.partition(" because ")[0]
    first = verdict if _APPROVAL().search(verdict) else first
    is_clean = not (_MISGIVING().search(first) or _CONDITION().search(said) or _OBJECTION().search(said))
    return is_clean and len(recommendation) <= _READ and bool(_APPROVAL().search(said))


def _plain(text: str) -> str:
    said = re.sub(r"(?<=[a-z])[-_‑](?=[a-z])|[*_`\"“”]", " ", text[:_READ].lower().replace("’", "'"))
    return _REASSURANCE().sub("reassured", "\n".join(" ".join(line.split()) for line in said.split("\n")))
