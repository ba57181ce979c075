"""What a debate journals: its plan, and what was said."""

from collections.abc import Iterator
from typing import Literal

from tribunal.records.citation import Citation
from tribunal.records.value import Value

ADVOCATE, OPPOSITION, EVALUATOR = "ABC"
Diversity = Literal["high", "low"]
Move = Literal["rebut", "qualify", "concede"]
Recommendation = Literal["proceed", "conditional", "reject", "undecided"]
Fate = Literal["contested", "qualified", "conceded", "unanswered", "open"]
CRITERIA = ("argument", "evidence", "coherence", "engagement")


class Settings(Value, frozen=True):
    dimensions: int
    turns: int
    detail: str
    web_search: bool
    diversity: str | None
    """None asks for high if the seats allow."""

    @property
    def calls(self) -> int:
        return 2 + self.dimensions * (2 * self.turns + 1)

    @property
    def challenges(self) -> int:
        """The most that the Opposition is asked for in a turn."""
        return 3 if self.detail == "verbose" else 2


class DebatePlan(Value, frozen=True):
    proposition: str
    leaning: str
    settings: Settings
    diversity: Diversity
    director: str
    searching: tuple[str, ...]
    """The seats whose search tool is on."""


_FATES: dict[Move, Fate] = {"rebut": "contested", "qualify": "qualified", "concede": "conceded"}


class Dimension(Value, frozen=True):
    name: str
    question: str


class Framing(Value, frozen=True):
    question: str
    """The proposition in neutral words."""
    dimensions: tuple[Dimension, ...]

    def exchanges(self) -> list["Exchange"]:
        return [Exchange(f"D{number}", dimension) for number, dimension in enumerate(self.dimensions, 1)]


class Said(Value, frozen=True):
    text: str
    evidence: str = ""
    citation: Citation = Citation()


class Reply(Value, frozen=True):
    move: Move
    said: Said

    @property
    def gives_way_bare(self) -> bool:
        """It yields, and with neither a citation that holds nor an outside source."""
        pointers, evidence = self.said.citation.pointers, self.said.evidence.lstrip("*_` ").upper()
        if self.move == "rebut" or len(pointers) > len(self.said.citation.struck):
            return False
        return bool(pointers) or not evidence or evidence.startswith(("ASSUMPTION", "SPECULATIVE"))


class Defence(Value, frozen=True):
    argument: Said
    replies: dict[str, Reply] = {}
    """By the id of the challenge."""


class Turn(Value, frozen=True):
    defence: Defence
    challenges: tuple[Said, ...] = ()


class Challenge(Value, frozen=True):
    id: str
    turn: int
    said: Said
    reply: Reply | None
    fate: Fate
    """`open` until the Advocate has had its turn, which after the last challenge it never does."""


class Marks(Value, frozen=True):
    argument: int
    evidence: int
    coherence: int
    engagement: int

    @property
    def total(self) -> int:
        return self.argument + self.evidence + self.coherence + self.engagement


class Evaluation(Value, frozen=True):
    advocate: Marks
    opposition: Marks
    reason: str
    resolved: tuple[str, ...] = ()
    unresolved: tuple[str, ...] = ()


class Synthesis(Value, frozen=True):
    recommendation: Recommendation
    summary: str
    reasons: tuple[str, ...]
    conditions: tuple[str, ...] = ()
    settles: dict[str, str] = {}
    """What would settle an unresolved point, by its id."""


class Exchange(Value, frozen=True):
    """One dimension, as far as it has gone."""

    id: str
    dimension: Dimension
    turns: tuple[Turn, ...] = ()
    evaluation: Evaluation | None = None

    @property
    def challenges(self) -> list[Challenge]:
        found: list[Challenge] = []
        for number, turn in enumerate(self.turns, 1):
            next_defence = self.turns[number].defence if number < len(self.turns) else None
            for said in turn.challenges:
                id = f"C{len(found) + 1}"
                reply = next_defence.replies.get(id) if next_defence else None
                fate = _FATES[reply.move] if reply else "unanswered" if next_defence else "open"
                found.append(Challenge(id, number, said, reply, fate))
        return found

    def raised(self, turn: int) -> list[Challenge]:
        return [challenge for challenge in self.challenges if challenge.turn == turn]

    def having(self, *fates: Fate) -> list[Challenge]:
        return [challenge for challenge in self.challenges if challenge.fate in fates]

    def by_advocate(self) -> Iterator[Said]:
        for turn in self.turns:
            yield turn.defence.argument
            yield from (reply.said for reply in turn.defence.replies.values())

    def by_opposition(self) -> Iterator[Said]:
        return (said for turn in self.turns for said in turn.challenges)
