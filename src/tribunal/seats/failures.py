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
    "needs approval",
    "error",
]

WORTH_A_SECOND_TRY: tuple[Cause, ...] = ("out of shape", "cut off", "error")

_SIGNS: dict[Cause, str] = {
    "quota": r"quota|usage limit|credit balance|billing|hit your limit|allowance|\b402\b",
    "not logged in": r"\b401\b|unauthori[sz]ed|unauthenticated|not logged in|/login|api key|auth method"
    r"|no key found|authenticat",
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
    "time-out": ("timed out", "Raise its timeout in the config"),
    "cut off": ("was cut off", "Try again or give it another model"),
    "refused": ("refused to answer", "Give it another model"),
    "out of shape": ("gave a malformed answer twice", "Read its answers in calls/"),
    "too long": ("went over a size limit", "Give it a larger context or another model"),
    "unreachable": ("cannot be reached", "Check the server and the network"),
    "no schema": ("does not accept a JSON schema", "Set schema: false for it"),
    "needs approval": ("asked for permission, and was given no answer", "Set its CLI up so that it does not ask"),
    "error": ("failed", "Fix that"),
}


def diagnose(error: str) -> Cause:
    """For the text of an error only. An answer is never judged by its words."""
    return next((cause for cause, sign in _SIGNS.items() if re.search(sign, error, re.I)), "error")


def describe(seat: str, cause: Cause, detail: str) -> str:
    return f"seat {seat} {_SAID[cause][0]}{f' ({detail})' if detail else ''}."


def cure(cause: Cause) -> str:
    return _SAID[cause][1]
