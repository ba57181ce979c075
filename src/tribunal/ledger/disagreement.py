"""The block that shows a disagreement. It is plain tables, so that the terminal, Markdown and HTML say the same."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tribunal.evidence.snapshot import Snapshot
from tribunal.ledger import divergence
from tribunal.ledger.claim import Claim
from tribunal.ledger.divergence import Divergence
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.replies.types import PILLARS
from tribunal.records.citation import FOUND, Pointer

OTHER_CHOICES = {"show": "Keep all the views", "clarify": "Clarify the question", "escalate": "Escalate"}


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


@dataclass(frozen=True)
class Disagreement:
    item: str
    """Its id in the inbox."""
    date: str
    resonance: float | None
    before: float | None
    tables: list[Table]
    traces: list[str]
    """The stems of the raw answers."""
    accept: str
    """What the choice of that name would do."""
    inbox: Callable[..., str]
    curve: Sequence[float] = ()

    @property
    def choices(self) -> dict[str, str]:
        return {"accept": self.accept, **OTHER_CHOICES}

    def command(self, *choice: str) -> str:
        return self.inbox(self.item, *choice)

    @property
    def headline(self) -> str:
        if self.resonance is None:
            return "No agreement score: there is no pair of claims to compare"
        change = "" if self.before is None else f" ({self.resonance - self.before:+.2f})"
        return f"Agreement score {self.resonance:.2f}{change}"


def evidence(ledger: Ledger) -> dict[str, Pointer]:
    """An id for each place that was confirmed."""
    found = {p.place: p for claim in ledger.assertions() for p in claim.citation.pointers if p.result in FOUND}
    return {f"ev{number}": pointer for number, pointer in enumerate(found.values(), 1)}


def evidence_ids(ledger: Ledger, claim: Claim) -> list[str]:
    places = {pointer.place for pointer in claim.citation.pointers if pointer.result in FOUND}
    return [id for id, pointer in evidence(ledger).items() if pointer.place in places]


@dataclass(frozen=True)
class Tables:
    ledger: Ledger
    found: Divergence
    who: Mapping[str, str]
    dates: Mapping[str, str]
    snapshot: Snapshot
    place: Callable[[Pointer], str]

    def all(self, disputes: Sequence[Sequence[Claim]]) -> list[Table]:
        triggers: list[tuple[str, ...]] = [
            (t.id, t.severity, ", ".join(t.claims), t.detail) for t in self.found.triggers
        ]
        tables = [
            *(self._dispute(group) for group in disputes),
            Table("Triggers (signs of disagreement or doubt)", ("Id", "Severity", "Claims", "Why"), triggers),
            self._sources(),
            self._chains(),
            self._pillars(),
        ]
        return [table for table in tables if table.rows]

    def _dispute(self, group: Sequence[Claim]) -> Table:
        rows = [row for seat in self.ledger.seats for row in self._stands(seat, group)]
        return Table(f"In dispute: {group[0].text}", ("Seat", "Says", "Confidence", "Evidence"), rows)

    def _stands(self, seat: str, group: Sequence[Claim]) -> Iterator[tuple[str, ...]]:
        own = [claim for claim in group if claim.seat == seat]
        replies = [(claim, reply) for claim in group for reply in claim.last_words if reply.seat == seat and not own]
        for claim in own:
            cited = (f"{id} {self.place(evidence(self.ledger)[id])}" for id in evidence_ids(self.ledger, claim))
            yield self.who[seat], f"{claim.id}: {claim.text}", _figure(claim.confidence), ", ".join(cited) or "none"
        for claim, reply in replies:
            places = ", ".join(map(self.place, reply.citation.quoted))
            yield (
                self.who[seat],
                f"{reply.verb}s {claim.id}: {reply.text}",
                _figure(reply.probability),
                places or "none",
            )
        if not own and not replies:
            yield self.who[seat], "gave no answer on this", "-", "-"

    def _named(self, *triggers: str) -> list[Claim]:
        return [
            self.ledger.claims[id] for id in dict.fromkeys(id for t in self.found.fired(*triggers) for id in t.claims)
        ]

    def _sources(self) -> Table:
        files = self.snapshot.files
        rows: list[tuple[str, ...]] = [
            (claim.id, self.place(p), self.dates.get(p.path, "unknown"), files[p.path].digest[:8], p.quote)
            for claim in self._named("T3", "T6")
            for p in claim.citation.quoted
        ]
        title = "Sources: one is much older than the other" if self.found.fired("T6") else "Sources"
        return Table(title, ("Claim", "Place", "Date", "Hash", "Quotation"), rows)

    def _chains(self) -> Table:
        rows: list[tuple[str, ...]] = [
            (claim.id, str(number), step.text)
            for claim in self._named("T4")
            for number, step in enumerate(divergence.chain(self.ledger, claim), 1)
        ]
        return Table("Reasoning", ("Claim", "Step", "Says"), rows)

    def _pillars(self) -> Table:
        means = divergence.pillar_means(self.ledger) if self.found.fired("T5") else {}
        rows = [(self.who[id[0]], *(f"{score:.2f}" for score in scores)) for id, scores in sorted(means.items())]
        return Table("The seats' blind ratings of each answer", ("Answer of", *map(str.title, PILLARS)), rows)


def _figure(confidence: float | None) -> str:
    return "-" if confidence is None else f"{confidence:g}"
