"""A round's prompts, from the answers that a person has saved. The same files always give the same prompts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tribunal import disk, limits
from tribunal.errors import BadInput, MalformedReply
from tribunal.evidence import unread
from tribunal.evidence.citations import Citations
from tribunal.evidence.tree import Tree
from tribunal.ledger import fold, packet
from tribunal.ledger.entries import Match, Round, Statement
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.packet import Packet
from tribunal.ledger.prompts import Prompts
from tribunal.ledger.replies.reader import read_answer
from tribunal.ledger.replies.types import Report
from tribunal.ledger.start import Frozen
from tribunal.ledger.statement import Occasion, faults, statement
from tribunal.ledger.steps import report_of
from tribunal.protocols.panel import rules
from tribunal.runs.run import seat_ids
from tribunal.seats import select
from tribunal.seats.config import Config

_NEEDS = {
    "r0": "no answers",
    "match": "each seat's first answer",
    "r1": "each seat's first answer, and then each one's match, if you ran it",
    "r2": "each seat's first answer, each one's match if you ran it, and each one's Round 1 answer",
}


@dataclass(frozen=True)
class Prompt:
    seat: str
    """Empty if it is for every seat."""
    text: str
    ids: dict[str, str]
    """From those in the prompt to the ledger's."""


class Rounds:
    def __init__(self, frozen: Frozen, step: str, paths: Sequence[Path]) -> None:
        self.frozen, self.step, self.tree = frozen, step, Tree(frozen.snapshot, frozen.request.root)
        self.ledger = Ledger(frozen.plan.terms)
        self.saved = {path: disk.read_text(path, "answer", errors="replace") for path in paths}
        if len(self.saved) < len(paths):
            raise BadInput("one file is given twice. Each seat needs its own answer.")
        first, matches, replies = (
            [path for path in paths if self._round_of(path) == each] for each in _NEEDS if each != "r2"
        )
        sizes = len(first), len(matches), len(replies)
        count = min(max(len(first), 2), limits.SEATS)
        wanted = {"r0": [(0, 0, 0)], "match": [(count, 0, 0)]}.get(step) or [
            (count, n, count * (step == "r2")) for n in (0, count)
        ]
        if sizes not in wanted:
            raise BadInput(
                f"{step} takes {_NEEDS[step]}, for 2 to {limits.SEATS} seats in the same order. "
                "Of these files, {} read as first answers, {} as matches and {} as Round 1 answers.".format(*sizes)
            )
        self.files = dict(zip(seat_ids(len(first)), first, strict=True))
        if first:
            self._round("r0", first)
        if step in ("r1", "r2"):
            reports = [self._match(path) for path in matches] or [Report()] * count
            self.ledger = fold.enter(self.ledger, Match("match", dict(zip(self.files, reports, strict=True))))
        if replies:
            self._round("r1", replies)

    @property
    def is_due(self) -> bool:
        return {"r1": rules.round_1_due, "r2": rules.round_2_due}.get(self.step, bool)(self.ledger)

    def prompts(self) -> list[Prompt]:
        seat = select.build("chat:any", Config())
        filler = Prompts(self.frozen.plan, self.tree, {id: (path.stem,) for id, path in self.files.items()})
        return [
            Prompt(id, seat.wrap_prompt(filler.render(self.step, seat, self.ledger, shown)), shown.theirs | shown.mine)
            for id, shown in self._deal(self.step).items()
        ]

    def _deal(self, step: str) -> dict[str, Packet]:
        readers = list(self.files) if step in ("r1", "r2") else [""]
        return packet.deal(self.ledger, step, readers, seed="by hand")

    def _round_of(self, path: Path) -> str:
        answer = read_answer(self.saved[path])
        if answer.moves:
            return "r1"
        return "r0" if answer.blocks or answer.closings or self.step == "match" else "match"

    def _round(self, step: str, paths: list[Path]) -> None:
        dealt, brief = self._deal(step), self.frozen.plan.brief
        cite, artifacts_in = Citations(self.tree, brief.text), partial(unread.artifacts_in, tree=self.tree)
        statements: list[Statement] = []
        for id, path in zip(self.files, paths, strict=True):
            answer = read_answer(self.saved[path])
            occasion = Occasion(id, step, self.ledger, cite, artifacts_in, brief, dealt.get(id, Packet(id)))
            if problems := faults(answer, occasion, live=False):
                raise BadInput(f"{path} is malformed: {'; '.join(problems[:5])}. Ask its seat again.")
            statements.append(statement(answer, occasion))
        self.ledger = fold.enter(self.ledger, Round(step, tuple(statements)))

    def _match(self, path: Path) -> Report:
        try:
            return report_of(self.ledger, self._deal("match")[""], self.saved[path])
        except MalformedReply as fault:
            raise BadInput(f"{path} is neither an answer nor a match: {fault}.") from None
