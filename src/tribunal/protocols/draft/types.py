"""What a draft journals: its plan, and the result of each step."""

import re
from typing import Literal

from tribunal.records.citation import Pointer
from tribunal.records.value import Value

WORDS = 600
EXCERPTS = 20
EXCERPT_SIZE = 500
ROOM = 60_000
LEADS = ("logic", "citations", "omissions")
"""What the red team leads with, in each round of attack."""
Tier = Literal[1, 2, 3]
LEAST_CONFIDENCE = 0.8
MOST_EDITED = 0.05
LEAST_COSINE = 0.98
CODE, HEADER, ROW = "```", "|-", "|"
_WORDS_OF_A_LEAD_IN = 12
_ASSERTS = re.compile(r"(?i)(?!(?:wh|how)).*\b(?:is|are|can|cannot|will|must|has|have|does)\b[^?]*$")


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
    room: int = 0
    """How many characters of whole sources and sections the seats may be given. With none, they get passages."""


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
    is_whole: bool = False
    """The dossier is all of the sources."""


class Quotation(Value, frozen=True, forbid_unknown_fields=True):
    excerpt: str
    quote: str


class Grade(Value, frozen=True, forbid_unknown_fields=True):
    """What the verifier said. Whether it is honoured is for code to say."""

    tier: Tier
    excerpt: str = ""
    quote: str = ""
    premises: tuple[str, ...] = ()
    confidence: float | None = None
    why: str = ""
    also: tuple[Quotation, ...] = ()


class Proposition(Value, frozen=True):
    id: str
    text: str
    grade: Grade
    tier: Tier
    why: str = ""
    """Why it is Tier 3."""
    pointers: tuple[Pointer, ...] = ()
    """Its quotations, or those of its premises."""

    @property
    def is_misquoted(self) -> bool:
        """The verifier took it for supported, and code refused how that was shown."""
        is_sure = self.grade.confidence is None or self.grade.confidence > LEAST_CONFIDENCE
        return self.tier == 3 and self.grade.tier < 3 and is_sure


class Sentence(Value, frozen=True):
    """Or a code block, or a row of a table."""

    text: str
    block: int
    lead: str = ""
    """The Markdown that opens its block: that of a heading, an item in a list, a code block or a row."""
    propositions: tuple[Proposition, ...] = ()
    adrift: bool = False
    """Its meaning came in part from a sentence that is gone, so its grades may no longer be about what it says."""
    depth: int = 0
    """How many items of lists its block is inside."""
    cells: tuple[str, ...] = ()
    points_back: bool = False
    """It makes no sense without the one before it."""
    introduces: bool = False
    """It makes no sense without the list, the table or the code after it."""

    @property
    def tier(self) -> Tier | None:
        """That of its weakest proposition."""
        return max((each.tier for each in self.propositions), default=None)

    @property
    def is_heading(self) -> bool:
        return self.lead.startswith("#")

    @property
    def is_code(self) -> bool:
        return self.lead.startswith(CODE)

    @property
    def is_row(self) -> bool:
        return self.lead.startswith(ROW)

    @property
    def is_item(self) -> bool:
        return self.lead in ("- ", "1. ")

    @property
    def is_adapted(self) -> bool:
        """Code that no source has in these very lines."""
        return self.is_code and [each.grade.quote for each in self.propositions] != [self.text]

    @property
    def is_label(self) -> bool:
        """With no proposition, it only names or announces what follows."""
        words = len(self.text.split())
        if self.is_heading:
            return words <= 3 or not _ASSERTS.match(self.text)
        return self.lead == HEADER or (self.introduces and words <= _WORDS_OF_A_LEAD_IN)

    @property
    def needs_review(self) -> bool:
        return self.adrift or self.is_adapted or self.tier == 2 or (self.tier is None and not self.is_label)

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


class Recheck(Value, frozen=True):
    """What the red team still finds in the last text."""

    unmet: tuple[Attack, ...]
    adrift: tuple[str, ...]
    """Sentences that point at something that is not there."""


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


class Restoration(Value, frozen=True):
    """The expert put a removed sentence back."""

    text: str
    pointers: tuple[Pointer, ...]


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
    between: tuple[tuple[str, Text], ...] = ()
    """Each repair and revision as it was verified, with its stage."""
    found: tuple[Excerpt, ...] = ()
    """For gaps that the red team named."""
    recheck: Recheck | None = None
    restorations: tuple[Restoration, ...] = ()

    @property
    def dossier(self) -> tuple[Excerpt, ...]:
        return (*(self.priors.dossier if self.priors else ()), *self.found)

    @property
    def texts(self) -> list[tuple[str, Text]]:
        """What was verified, in order, with the stage that wrote it."""
        compressed = self.compression.text if self.compression else None
        stages = [("draft", self.verified), *self.between, ("siege", self.besieged), ("compression", compressed)]
        return [(stage, text) for stage, text in stages if text]

    @property
    def removed(self) -> dict[str, Sentence]:
        """What was Tier 3 when it was last graded, by its words."""
        last: dict[str, Sentence] = {}
        for _, text in self.texts:
            last |= {each.text: each for each in sorted(text, key=lambda sentence: sentence.tier == 3)}
        return {words: sentence for words, sentence in last.items() if sentence.tier == 3}

    @property
    def propositions(self) -> dict[str, Proposition]:
        return {each.id: each for _, text in self.texts for sentence in text for each in sentence.propositions}
