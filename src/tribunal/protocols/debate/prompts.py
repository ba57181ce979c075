"""Fill the debate's prompts. Their words are in core/templates/debate/.

A template is handed only what its role may see, so no edit to one can show the leaning to another role.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from tribunal import templating, text
from tribunal.evidence.quotes import split_lines
from tribunal.evidence.tree import Tree
from tribunal.protocols.debate import rules
from tribunal.protocols.debate.types import ADVOCATE, OPPOSITION, DebatePlan, Exchange, Framing
from tribunal.seats.seat import Seat


@dataclass(frozen=True)
class Prompts:
    plan: DebatePlan
    tree: Tree

    def frame(self, seat: Seat) -> str:
        return self._render("frame", seat, proposition=self.plan.proposition)

    def defence(self, framing: Framing, exchange: Exchange, seat: Seat) -> str:
        return self._render(
            "defence",
            seat,
            question=framing.question,
            dimension=exchange.dimension,
            turn=len(exchange.turns) + 1,
            argument=exchange.turns[-1].defence.argument if exchange.turns else None,
            challenges=exchange.having("open"),
            leaning=_inert(self.plan.leaning),
            search=ADVOCATE in self.plan.searching,
        )

    def challenge(self, framing: Framing, exchange: Exchange, seat: Seat) -> str:
        return self._render(
            "challenge",
            seat,
            question=framing.question,
            dimension=exchange.dimension,
            turn=len(exchange.turns),
            argument=exchange.turns[-1].defence.argument,
            challenges=exchange.raised(len(exchange.turns) - 1),
            search=OPPOSITION in self.plan.searching,
        )

    def score(self, framing: Framing, exchange: Exchange, seat: Seat) -> str:
        return self._render("score", seat, question=framing.question, dimension=exchange.dimension, exchange=exchange)

    def synthesis(self, framing: Framing, exchanges: Sequence[Exchange], seat: Seat) -> str:
        values = {"question": framing.question, "totals": rules.totals(exchanges), "points": rules.points(exchanges)}
        render = partial(self._render, "synthesis", seat, exchanges=exchanges, **values)
        # A seat with little room gets each side's last words.
        return whole if seat.fits(seat.wrap_prompt(whole := render(is_whole=True))) else render(is_whole=False)

    def _render(self, step: str, seat: Seat, **values: Any) -> str:
        snapshot = self.tree.snapshot
        return templating.render(
            f"core/templates/debate/{step}.md",
            settings=self.plan.settings,
            schema=seat.takes_schema,
            documents=[(name, snapshot.stored_as(name)) for name in snapshot.artifacts],
            inline=[] if seat.has_files else self._inline,
            given=_inert,
            relayed=lambda words: _inert(rules.without_leaning(words, self.plan.leaning)),
            **values,
        )

    @cached_property
    def _inline(self) -> list[tuple[str, list[str]]]:
        return [(name, split_lines(self.tree.content(name) or "")) for name in self.tree.snapshot.artifacts]


def _inert(words: str) -> str:
    """One line that cannot pass for an entry, or for what code found."""
    return re.sub(r"(?i)\[([CDU]\d+|checked:[^\]]*)\]?", r"(\1)", text.line(words))
