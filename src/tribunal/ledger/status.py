"""Derive each row's links, relevance and status from the facts in the ledger."""

from collections import defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from tribunal.ledger import results
from tribunal.ledger.claim import Claim, Position, Ruling
from tribunal.ledger.ledger import Ledger
from tribunal.records.citation import FOUND, STRUCK
from tribunal.records.terms import Status


def classify(ledger: Ledger) -> Ledger:
    ledger = _linked(ledger)
    rulings, relevant = _rulings(ledger), _relevant(ledger)
    ledger = _with(
        ledger, [replace(c, ruling=rulings.get(c.id), relevant=c.id in relevant) for c in ledger.claims.values()]
    )
    shared, reopened = _shared(ledger), ledger.reopened
    contested = _contested(ledger, shared)
    ledger = _with(
        ledger, [replace(c, status=_of_claim(ledger, c, contested, shared, reopened)) for c in ledger.assertions()]
    )
    return _with(ledger, [replace(c, status=_of_position(ledger, c, reopened)) for c in ledger.positions()])


def same_positions(ledger: Ledger, question: int) -> bool:
    rows = ledger.positions(question)
    positions = [row.position for row in rows if row.position]
    if not positions or not all(position.stable for position in positions):
        return False
    if ledger.terms.kind != "open":
        return len({_side(ledger, position) for position in positions}) == 1
    ids = {row.id for row in rows}
    return all(ids <= {row.id, *row.same} and ids.isdisjoint(row.conflicts) for row in rows)


def positions_differ(ledger: Ledger, question: int) -> bool:
    """Seats that all lack a stable position have nothing to dispute."""
    stable = any(row.position and row.position.stable for row in ledger.positions(question))
    return stable and not same_positions(ledger, question)


def _side(ledger: Ledger, position: Position) -> str | None:
    return position.stance if ledger.terms.kind == "approval" else position.option


def _with(ledger: Ledger, rows: list[Claim]) -> Ledger:
    return replace(ledger, claims=ledger.claims | {row.id: row for row in rows})


def _linked(ledger: Ledger) -> Ledger:
    claims, proofs = ledger.claims, ledger.terms.proofs
    pairs = [(one, other) for one, other in ledger.same if not proofs or claims[one].seat != claims[other].seat]
    groups = {id: {id} for id in claims}
    for one, other in pairs:
        if groups[one] is not groups[other]:
            larger, smaller = sorted((groups[one], groups[other]), key=len, reverse=True)
            larger |= smaller
            groups.update(dict.fromkeys(smaller, larger))
    # One claim may cover two of another seat's. That never merges those two, so such a group keeps its direct links.
    direct = {id: {id} for id, group in groups.items() if proofs and _has_a_seat_twice(ledger, group)}
    for one, other in (pair for pair in pairs if pair[0] in direct):
        direct[one].add(other)
        direct[other].add(one)
    groups |= direct
    rivals = defaultdict(list)
    for conflict in ledger.conflicts:
        one, other = conflict.pair
        rivals[one].append(other)
        rivals[other].append(one)
    return _with(
        ledger,
        [
            replace(claim, same=tuple(sorted(groups[id] - {id})), conflicts=tuple(sorted(rivals[id])))
            for id, claim in ledger.claims.items()
        ],
    )


def _has_a_seat_twice(ledger: Ledger, ids: Collection[str]) -> bool:
    return len(ids) > len(ledger.seats) or len({ledger.claims[id].seat for id in ids}) < len(ids)


def _equals(ledger: Ledger, id: str) -> tuple[str, ...]:
    """The claim, and those that say just the same. A ruling on a part says nothing of the whole, nor the reverse."""
    claims = ledger.claims
    group = (id, *claims[id].same)
    covers = ledger.terms.proofs and any(_has_a_seat_twice(ledger, claims[each].same) for each in group)
    return (id,) if covers else group


def _rulings(ledger: Ledger) -> dict[str, Ruling]:
    unanimous = {frozenset(conflict.pair) for conflict in ledger.conflicts if conflict.unanimous}

    def reach(ruling: Ruling) -> list[tuple[str, Ruling]]:
        group = _equals(ledger, ruling.source)
        rivals = [r for id in group for r in ledger.claims[id].conflicts if ruling.holds and {id, r} in unanimous]
        beaten = [id for rival in rivals for id in _equals(ledger, rival)]
        reached = [(id, ruling) for id in group] + [(id, replace(ruling, holds=False)) for id in beaten]
        return [(id, found) for id, found in reached if not ledger.claims[id].position]

    by_check, runs = defaultdict(list), results.unbroken(ledger)
    for run in runs.values():
        for id, ruling in reach(Ruling(run.outcome == "holds", "check", run.claim)):
            by_check[id].append(ruling)
    # Two checks that disagree settle nothing: neither the claim they meet on, nor what either would have settled.
    doubted = {r.source for found in by_check.values() if len({r.holds for r in found}) > 1 for r in found}
    doubted -= {run.claim for run in runs.values() if run.proof and ledger.claims[run.claim].severity}
    doubted |= {run.claim for at, run in runs.items() if results.unseen_by(ledger, at)}
    counted = ((id, ruling) for id, found in by_check.items() for ruling in found[::-1] if ruling.source not in doubted)
    # Where two proved defects meet on a claim, it is not refuted.
    rulings = dict(sorted(counted, key=lambda pair: pair[1].holds))
    for finding in ledger.findings:
        own = Ruling(finding.holds, "owner", finding.claim)
        rulings.update([*reach(own), (finding.claim, own)])
    return rulings


def _relevant(ledger: Ledger) -> set[str]:
    """Once relevant, always relevant: a reason does not stop mattering by being withdrawn."""
    weighty = {claim.id for claim in ledger.reasons(id for row in ledger.positions() for id in row.rests_on)}
    weighty |= {claim.id for claim in ledger.claims.values() if claim.serious or claim.assigned or claim.marks}
    rivals = {rival for id in weighty for rival in ledger.claims[id].conflicts}
    return weighty | rivals | ledger.reopened | {c.id for c in ledger.claims.values() if c.relevant or c.position}


def _contested(ledger: Ledger, shared: set[str]) -> set[str]:
    """What Round 1 would have to examine."""
    differing = [
        row for number in ledger.questions if positions_differ(ledger, number) for row in ledger.positions(number)
    ]
    reasons = {claim.id for claim in ledger.reasons(id for row in differing for id in row.rests_on)}
    ships = any(row.position and row.position.stance == "ship" for row in ledger.positions())
    return {
        claim.id
        for claim in ledger.assertions()
        if any(not ledger.claims[rival].ruling or _holds(ledger.claims[rival]) for rival in claim.conflicts)
        or claim.citation.result == "unverified"
        or (claim.severity == "blocker" and ships and not supports_choice(ledger, claim))
        or (ledger.terms.proofs and claim.serious and not claim.assigned and len(ledger.authors(claim)) == 1)
        # What every seat said alone is common ground, even between seats that draw different conclusions from it.
        or (differing and (claim.id in reasons or claim.serious) and claim.id not in shared)
    }


def supports_choice(ledger: Ledger, blocker: Claim, option: str | None = None) -> bool:
    """In a choice, a blocker that its author names as a reason is against the options that the author turned down."""
    if ledger.terms.kind != "choice":
        return False
    for row in ledger.positions():
        own = [w for w in (*row.earlier, row.wording) if row.seat == blocker.seat and blocker.id in w.rests_on]
        if own and (first := own[0].position) and first.named_reasons and option in (None, first.option):
            return True
    return False


def _holds(claim: Claim) -> bool:
    return bool(claim.ruling and claim.ruling.holds)


def _shared(ledger: Ledger) -> set[str]:
    """The rows of the groups to which every seat belongs, and which nothing contradicts."""
    shared: set[str] = set()
    if ledger.terms.sides or len(ledger.seats) < 2:
        return shared
    for first in (claim for claim in ledger.claims.values() if not claim.same or claim.id < claim.same[0]):
        group = [ledger.claims[id] for id in (first.id, *first.same)]
        seats = {member.seat for member in group if member.withdrawal is None}
        if seats == set(ledger.seats) and not any(member.conflicts for member in group):
            shared.update(member.id for member in group)
    return shared


def _conceded(claim: Claim) -> bool:
    in_play = claim.withdrawal is None and not claim.ruling
    return in_play and bool(claim.rebuttals) and not any(rebuttal.objects for rebuttal in claim.last_words)


def _of_claim(ledger: Ledger, claim: Claim, contested: set[str], shared: set[str], reopened: set[str]) -> Status:
    if claim.ruling:
        return "verified" if claim.ruling.holds else "refuted"
    if claim.citation.result in STRUCK:
        return "dropped"
    if claim.withdrawal is not None:
        return "overturned"
    if claim.id in reopened:
        return "disputed"
    if _conceded(claim):
        rivals = (ledger.claims[id] for id in claim.conflicts)
        politeness = any(_conceded(rival) and not rival.position for rival in rivals)
        return "surviving-dissent" if politeness else "conceded"
    if claim.rebuttals:
        return "surviving-dissent"
    if claim.id in contested and claim.first.round == "r0" and "r1" not in ledger.steps:
        return "disputed"
    return "agreed-r0" if claim.id in shared else "open"


def _of_position(ledger: Ledger, row: Claim, reopened: set[str]) -> Status:
    assert row.position
    question, examined = row.position.question, "r1" in ledger.steps
    if not row.position.stable:
        return "no-stable-position"
    if row.id in reopened:
        return "disputed"
    if "match" not in ledger.steps:
        return "open"
    if not same_positions(ledger, question):
        return "surviving-dissent" if examined else "disputed"
    # An agreement that any seat reached for a refuted reason is no longer one to rely on.
    first_reasons = ledger.reasons(id for other in ledger.positions(question) for id in other.first.rests_on)
    refuted = any(reason.status == "refuted" for reason in first_reasons)
    if (refuted or ledger.terms.sides) and not examined:
        return "disputed"
    held = all(_unchanged(ledger, other) for other in ledger.positions(question))
    return "agreed-r0" if question in ledger.agreed and held and not refuted else "conceded"


def _unchanged(ledger: Ledger, row: Claim) -> bool:
    then, now = row.first.position, row.position
    assert then and now
    same_words = ledger.terms.kind != "open" or row.first.text == row.text
    return same_words and (then.stance, then.option) == (now.stance, now.option)


def grounded(ledger: Ledger, position: Claim, *, to_ship: bool) -> bool:
    if not ledger.terms.has_artifacts:
        return True
    reasons = [reason for reason in ledger.reasons(position.rests_on) if reason.standing]
    if not to_ship:
        return any(reason.status == "verified" or reason.citation.result in FOUND for reason in reasons)
    return any(
        not reason.citation.struck
        and (
            any(not pointer.unchanged for pointer in reason.citation.quoted)
            or (reason.status == "verified" and not ledger.terms.diff)
        )
        for reason in reasons
    )


def is_unsupported(ledger: Ledger, claim: Claim) -> bool:
    return claim.status == "dropped" or (ledger.terms.has_artifacts and claim.citation.result not in FOUND)
