"""What a draft journals: its plan, and the result of each step."""

from typing import Literal

from tribunal.records.citation import Pointer
from tribunal.records.value import Value

WORDS = 600
EXCERPTS = 20
EXCERPT_SIZE = 500
LEADS = ("logic", "citations", "omissions")
"""What the red team leads with, in each round of attack."""
Tier = Literal[1, 2, 3]
MOST_EDITED = 0.05
LEAST_COSINE = 0.98
WORDS_OF_A_LABEL = 3


class Roles(Value, frozen=True):
    drafter: str
    verifier: str
    red_team: str
    sentinel: str

    @property
    def searcher(self) -> str:
        """Who gives the queries and the doubts. It reads the request, so it is never the red team."""
        return self.drafter if self.verifier == self.red_team else self.verifier


class DraftPlan(Value, frozen=True):
    topic: str
    roles: Roles
    words: int
    excerpts: int
    excerpt_size: int
    cycles: int
    web: bool


class Excerpt(Value, frozen=True):
    id: str
    source: str
    """A path, or the address of a page."""
    line: int
    text: str


class Priors(Value, frozen=True):
    outline: tuple[str, ...] = ()
    """The parts of the topic, each after those that it needs."""
    doubts: tuple[str, ...] = ()
    queries: tuple[str, ...] = ()
    dossier: tuple[Excerpt, ...] = ()


class Grade(Value, frozen=True, forbid_unknown_fields=True):
    """What the verifier said. Whether it is honoured is for code to say."""

    tier: Tier
    excerpt: str = ""
    quote: str = ""
    premises: tuple[str, ...] = ()
    confidence: float | None = None
    why: str = ""


class Proposition(Value, frozen=True):
    id: str
    text: str
    grade: Grade
    tier: Tier
    why: str = ""
    """Why it is Tier 3."""
    pointers: tuple[Pointer, ...] = ()
    """Its quotation, or those of its premises."""


class Sentence(Value, frozen=True):
    text: str
    block: int
    lead: str = ""
    """The Markdown that opens its block: that of a heading, or of an item in a list."""
    propositions: tuple[Proposition, ...] = ()
    adrift: bool = False
    """Its meaning came in part from a sentence that is gone, so its grades may no longer be about what it says."""

    @property
    def tier(self) -> Tier | None:
        """That of its weakest proposition."""
        return max((each.tier for each in self.propositions), default=None)

    @property
    def is_heading(self) -> bool:
        return self.lead.startswith("#")

    @property
    def needs_review(self) -> bool:
        is_label = self.is_heading and len(self.text.split()) <= WORDS_OF_A_LABEL
        return self.adrift or self.tier == 2 or (self.tier is None and not is_label)

    @property
    def pointers(self) -> tuple[Pointer, ...]:
        return tuple(dict.fromkeys(pointer for each in self.propositions for pointer in each.pointers))


Text = tuple[Sentence, ...]


class Attack(Value, frozen=True, forbid_unknown_fields=True):
    on: str
    """The sentence that it is aimed at: by id in a reply, and by its words in the journal."""
    objection: str


class Cycle(Value, frozen=True):
    lead: str
    attacks: tuple[Attack, ...]
    revision: str
    distance: float
    cosine: float

    @property
    def is_locked(self) -> bool:
        return self.distance < MOST_EDITED and self.cosine > LEAST_COSINE


class Compression(Value, frozen=True):
    offered: str
    text: Text = ()
    rejected: str = ""
    """Why, if it was."""


class Alarm(Value, frozen=True, forbid_unknown_fields=True):
    where: str
    quote: str


class Review(Value, frozen=True):
    """What the expert did about one tagged sentence."""

    sentence: int
    choice: Literal["accept", "reject", "cite"]
    pointers: tuple[Pointer, ...] = ()


class Signature(Value, frozen=True):
    name: str
    date: str


class Work(Value, frozen=True):
    """All the steps so far. One that has not been taken is None."""

    priors: Priors | None = None
    first: str | None = None
    verified: Text | None = None
    cycles: tuple[Cycle, ...] = ()
    besieged: Text | None = None
    compression: Compression | None = None
    alarms: tuple[Alarm, ...] | None = None
    reviews: tuple[Review, ...] = ()
    signature: Signature | None = None

    @property
    def texts(self) -> dict[str, Text]:
        """What was verified, by the stage that wrote it."""
        compressed = self.compression.text if self.compression else None
        stages = {"draft": self.verified, "siege": self.besieged, "compression": compressed}
        return {stage: text for stage, text in stages.items() if text}

    @property
    def removed(self) -> dict[str, Sentence]:
        """What was Tier 3 at any stage, by its words."""
        return {sentence.text: sentence for text in self.texts.values() for sentence in text if sentence.tier == 3}

    @property
    def propositions(self) -> dict[str, Proposition]:
        return {each.id: each for text in self.texts.values() for sentence in text for each in sentence.propositions}
