"""What code decides in a debate: second tries, the totals, what is still uncertain, and what blocks a yes."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from tribunal import text
from tribunal.protocols.debate.types import Defence, Exchange, Recommendation, Synthesis
from tribunal.records.value import Value

RULES = 2
FAVOURABLE = ("proceed", "conditional")
OUT_OF = 40
_SHORTEST_LEANING = 8


class Point(Value, frozen=True):
    """Something that the debate left unresolved."""

    id: str
    dimension: str
    source: Literal["evaluator", "unanswered", "open"]
    text: str
    challenge: str | None = None


class Verdict(Value, frozen=True):
    mode: Recommendation
    advocate: int
    opposition: int
    out_of: int
    points: tuple[Point, ...]
    omitted: tuple[str, ...]
    """The points that the Director passed over."""
    bars: tuple[str, ...]
    """Why the Director's favourable recommendation does not stand."""
    cautions: tuple[str, ...]


def shortfalls(defence: Defence, owed: Sequence[str]) -> list[str]:
    """What earns a defence its second try."""
    unanswered = [f"it does not answer {id}" for id in owed if id not in defence.replies]
    bare = [f"it gives way on {id} without evidence" for id, reply in defence.replies.items() if reply.gives_way_bare]
    return unanswered + bare


def better(tries: Sequence[Defence]) -> Defence:
    """The try that answers most challenges, and of equals the later. Ground given with evidence in any stays given."""
    best = max(reversed(tries), key=lambda defence: len(defence.replies))
    given = {
        id: reply
        for each in tries
        for id, reply in each.replies.items()
        if reply.move != "rebut" and not reply.gives_way_bare
    }
    return replace(best, replies=best.replies | given)


def points(exchanges: Sequence[Exchange]) -> tuple[Point, ...]:
    """A challenge with no answer is unresolved whatever the Evaluator says."""
    found: list[Point] = []
    for each in exchanges:
        for words in each.evaluation.unresolved if each.evaluation else ():
            found.append(Point(f"U{len(found) + 1}", each.id, "evaluator", words))
        for left in each.having("unanswered", "open"):
            source: Literal["open", "unanswered"] = "open" if left.fate == "open" else "unanswered"
            found.append(Point(f"U{len(found) + 1}", each.id, source, left.said.text, left.id))
    return tuple(found)


def totals(exchanges: Sequence[Exchange]) -> tuple[int, int]:
    scored = [each.evaluation for each in exchanges if each.evaluation]
    return sum(each.advocate.total for each in scored), sum(each.opposition.total for each in scored)


def derive(exchanges: Sequence[Exchange], synthesis: Synthesis, has_documents: bool, own_judge: bool) -> Verdict:
    """`own_judge`: the model that served the Evaluator also served a debater."""
    advocate, opposition = totals(exchanges)
    left = points(exchanges)
    favourable = synthesis.recommendation in FAVOURABLE
    bars = tuple(_bars(exchanges, has_documents, own_judge)) if favourable else ()
    return Verdict(
        mode="undecided"
        if bars
        else "conditional"
        if favourable and synthesis.conditions
        else synthesis.recommendation,
        advocate=advocate,
        opposition=opposition,
        out_of=OUT_OF * len(exchanges),
        points=left,
        omitted=tuple(point.id for point in left if point.id not in synthesis.settles),
        bars=bars,
        cautions=tuple(_cautions(exchanges, synthesis, own_judge and not favourable)),
    )


def without_leaning(words: str, leaning: str) -> str:
    """The Advocate may repeat what it was told. Taking out a word as short as "buy" would give the leaning away."""
    sought = leaning.strip(" .!")
    if len(sought) < _SHORTEST_LEANING:
        return words
    return re.sub(r"\s+".join(map(re.escape, sought.split())), "…", words, flags=re.I)


_OWN_JUDGE = "The seats report that one model served both the Evaluator and a debater."


def _bars(exchanges: Sequence[Exchange], has_documents: bool, own_judge: bool) -> Iterator[str]:
    sides = {
        "Advocate": [said for each in exchanges for said in each.by_advocate()],
        "Opposition": [said for each in exchanges for said in each.by_opposition()],
    }
    for side, statements in sides.items():
        if has_documents and not any(said.citation.quoted for said in statements):
            yield f"No quotation by the {side} was found in the documents, so nothing shows that it read them."
    if own_judge:
        yield _OWN_JUDGE


def _cautions(exchanges: Sequence[Exchange], synthesis: Synthesis, own_judge: bool) -> Iterator[str]:
    advocate, opposition = totals(exchanges)
    if synthesis.recommendation in FAVOURABLE and opposition > advocate:
        yield "The Director is in favour, but the Opposition scored higher."
    if synthesis.recommendation == "reject" and advocate > opposition:
        yield "The Director is against, but the Advocate scored higher."
    if synthesis.recommendation == "conditional" and not synthesis.conditions:
        yield "The Director named no condition."
    if unanswered := sum(len(each.having("unanswered")) for each in exchanges):
        yield f"The Advocate left {text.count(unanswered, 'challenge')} unanswered."
    if own_judge:
        yield _OWN_JUDGE
