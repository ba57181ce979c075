"""Split a large change by file, into parts that fit every seat."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tribunal import limits
from tribunal.evidence.change import Delta
from tribunal.evidence.snapshot import DIFF
from tribunal.evidence.store import Store
from tribunal.ledger.ledger import Part
from tribunal.ledger.start import Frozen, first_prompts
from tribunal.seats.seat import ANSWER_TOKENS, BYTES_PER_TOKEN, Seat

_SHARE = 0.7
"""Of a seat's room. The rest is for the claims that later rounds add to the prompt."""


class _Section(NamedTuple):
    name: str
    lines: int
    size: int
    """In a prompt, where its lines are numbered."""


def split(frozen: Frozen, deltas: Sequence[Delta], seats: list[Seat]) -> Frozen:
    budget, shown = _budget(frozen, seats), set(frozen.snapshot.shown)
    groups: list[list[_Section]] = [[]]
    size, has_text = 0, False
    for section in _sections(Store().get(frozen.snapshot.artifacts[DIFF].digest), deltas):
        # A part must have something to quote, so an image never opens or makes one.
        if has_text and section.name in shown and section.name != groups[-1][-1].name and size + section.size > budget:
            groups.append([])
            size = 0
        groups[-1].append(section)
        size, has_text = size + section.size, has_text or section.name in shown
    parts, line = [], 0
    for group in groups:
        first, line = line + 1, line + sum(section.lines for section in group)
        parts.append(Part(tuple(dict.fromkeys(section.name for section in group)), (first, line)))
    return _with_parts(frozen, parts) if len(parts) > 1 else frozen


def _budget(frozen: Frozen, seats: list[Seat]) -> float:
    limited = [seat for seat in seats if seat.context_tokens]
    if not limited:
        return limits.PART_BYTES
    empty = first_prompts(_with_parts(frozen, [Part((), (1, 0))]), limited)
    rooms = (((s.context_tokens or 0) - ANSWER_TOKENS) * BYTES_PER_TOKEN - len(p.encode()) for s, p, _ in empty)
    return min(limits.PART_BYTES, _SHARE * min(rooms))


def _with_parts(frozen: Frozen, parts: Sequence[Part]) -> Frozen:
    terms = replace(frozen.plan.terms, questions=len(parts), parts=len(parts))
    return Frozen(frozen.request, replace(frozen.plan, terms=terms, parts=tuple(parts)), frozen.snapshot)


def _sections(diff: bytes, deltas: Sequence[Delta]) -> Iterator[_Section]:
    """Git prints a change of type as two sections."""
    names = (delta.new for delta in deltas for _ in range(2 if delta.status == "T" else 1))
    width = len(str(diff.count(b"\n"))) + 1
    for name, section in zip(names, re.split(rb"(?m)^(?=diff --git )", diff)[1:], strict=False):
        lines = section.count(b"\n")
        yield _Section(name, lines, len(section) + lines * width + len(name))
