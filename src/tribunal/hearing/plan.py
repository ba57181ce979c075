"""All that is decided before the first call."""

import re

from tribunal.evidence.snapshot import Snapshot
from tribunal.records.brief import Brief, pick
from tribunal.records.ledger import Terms
from tribunal.records.value import Value


class Plan(Value, frozen=True):
    brief: Brief
    terms: Terms
    gate: bool = False
    challenge: bool = False
    pause: bool = False
    scripts: bool = False
    """Every seat is asked for checks, though they may not be run: a study compares the two on the same answers."""
    sides: dict[str, str] = {}
    lenses: dict[str, str] = {}
    """By seat. Empty for the seat that has none."""
    before: tuple[tuple[str, dict[str, str]], ...] = ()
    """The earlier turns of an `ask`: each question, and what each seat answered."""


def terms(brief: Brief, snapshot: Snapshot) -> Terms:
    return Terms(
        kind=brief.kind,
        questions=len(brief.questions),
        has_artifacts=bool(snapshot.artifacts),
        diff=snapshot.hunks is not None,
        options=brief.options,
        tie_break=pick(brief.options, brief.tie_break.lstrip("-* "))
        if brief.kind == "choice" and _names_one(brief)
        else None,
        hypotheses=brief.hypotheses,
        unshown=tuple(name for name, why in (snapshot.left_out or {}).items() if why == "binary"),
        nothing_shown=bool(snapshot.artifacts) and not snapshot.shown,
    )


def _names_one(brief: Brief) -> bool:
    """ "B, unless it costs more" is prose, and is for the reader to apply."""
    return bool(brief.tie_break) and not re.search(r"(?i)\b(?:unless|if|or|otherwise|except|not)\b", brief.tie_break)
