"""Why a call failed, and whether asking again can help."""

import re
from typing import Literal

Cause = Literal[
    "not installed",
    "not logged in",
    "quota",
    "rate limit",
    "time-out",
    "cut off",
    "refused",
    "out of shape",
    "too long",
    "unreachable",
    "no schema",
    "no tools",
    "needs approval",
    "error",
]

WORTH_A_SECOND_TRY: tuple[Cause, ...] = ("out of shape", "cut off", "error")

_SIGNS: dict[Cause, str] = {
    "quota": r"quota|credit balance|billing|allowance|\b402\b|(?:hit|reached) your (?:[\w'’-]+ ){0,3}(?<!rate )limit"
    r"|(?:usage|key|session|\d+-hour|daily|weekly|monthly|spend(?:ing)?) (?:limit|cap)|\bper.?day"
    r"|(?:out of|insufficient|no more) (?:usage |extra )?(?:credits|usage|funds|balance)",
    "not logged in": r"\b401\b|unauthori[sz]ed|unauthenticated|not logged in|/login|api key|auth method"
    r"|no key found|authenticat|(?:token|session) could not be refreshed|(?:sign|log) in again|not signed in"
    r"|please sign in|token has (?:expired|been revoked)|manual authorization|ineligible.?tier",
    "rate limit": r"\b429\b|rate.?limit|too many requests",
    "too long": r"input_too_large|context (?:length|size|window)|prompt is too long|\b413\b",
    "cut off": r"max_output_tokens|output token maximum|max_tokens",
    "refused": r"refus(?:al|ed to)|content.filter|usage polic|\bSAFETY\b",
    "unreachable": r"connection (?:error|refused|failed)|ECONNREFUSED|ENOTFOUND|error sending request"
    r"|unable to connect|cannot connect|fetch failed",
}

_SAID: dict[Cause, tuple[str, str]] = {
    "not installed": ("is not installed", "Install it"),
    "not logged in": ("is not logged in", "Log in"),
    "quota": ("is out of quota", "Wait until the plan resets"),
    "rate limit": ("hit a rate limit", "Wait a little"),
    "time-out": ("timed out", "Give it longer, with --timeout SECONDS"),
    "cut off": ("was cut off", "Try again or give it another model"),
    "refused": ("refused to answer", "Give it another model"),
    "out of shape": ("gave a malformed answer twice", "Read its answers in calls/"),
    "too long": ("went over a size limit", "Give it a larger context or another model"),
    "unreachable": ("cannot be reached", "Check the server and the network"),
    "no schema": ("does not accept a JSON schema", "Set schema: false for it"),
    "no tools": ("does not accept tools", "Set files: false for it"),
    "needs approval": ("asked for permission, and was given no answer", "Set its CLI up so that it does not ask"),
    "error": ("failed", "Fix that"),
}


def diagnose(error: str) -> Cause:
    """For the text of an error only. An answer is never judged by its words."""
    if re.search(r"(?i)request too large", error):  # Larger than a whole minute's limit, so no wait can help.
        return "too long"
    if is_per_minute(error):
        return "rate limit"
    return next((cause for cause, sign in _SIGNS.items() if re.search(sign, error, re.I)), "error")


def is_per_minute(error: str) -> bool:
    """Some vendors call such a limit a quota too, but it is over in a moment."""
    brief = r"per.?(?:min|sec)|\b[RT]PM\b|(?:retry|try again) (?:in|after) \d{1,2}(?:\.\d+)? ?m?s"
    is_a_limit = re.search(r"(?i)quota|limit|\b429\b|exhausted", error)
    return bool(is_a_limit and re.search(brief, error, re.I) and not re.search(r"(?i)per.?day|daily|limit: 0\b", error))


def describe(seat: str, cause: Cause, detail: str) -> str:
    return f"seat {seat} {_SAID[cause][0]}{f' ({detail})' if detail else ''}."


def cure(cause: Cause) -> str:
    return _SAID[cause][1]
