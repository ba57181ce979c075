"""For `ask`: a seat's answer when it is asked to check its claims again."""

from msgspec.structs import replace

from tribunal.errors import MalformedReply
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Revision, Statement
from tribunal.ledger.replies.types import Answer
from tribunal.ledger.statement import Occasion, new_claim


def restatement(answer: Answer, occasion: Occasion) -> Statement:
    """A line for each claim, as asked. A whole block in the same words is taken too."""
    ledger, packet, seat = occasion.ledger, occasion.packet, occasion.seat
    own = {claim.text: claim.id for claim in ledger.assertions() if claim.seat == seat}
    wants_steps = [packet.mine[name] for name, hint in packet.hints.items() if hint == "steps"]
    count = sum(claim.seat == seat for claim in ledger.assertions())
    ids, again, steps = {}, {}, list[Claim]()
    for number, block in enumerate(answer.blocks, 1):
        id = ids[str(block.number or number)] = own.get(block.text, f"{seat}{count + len(steps) + 1}")
        rests_on = tuple(ids[name] for name in block.depends_on if ids.get(name, id) != id)
        if block.text in own:
            again[id] = new_claim(id, block, rests_on, occasion)
        elif wants_steps:
            steps.append(new_claim(id, block, rests_on or tuple(step.id for step in steps[-1:]), occasion))
        else:
            del ids[str(block.number or number)]

    withdrawals = {}
    for move in (move for move in answer.moves if move.target in packet.mine):
        claim, citation = ledger.claims[packet.mine[move.target]], occasion.cite(move.text)
        if move.verb == "withdraw":
            withdrawals[claim.id] = move.text
        elif move.probability is not None:
            claim = replace(claim, text=move.text) if move.verb == "revise" else claim
            cited = replace(claim, evidence=move.text, citation=citation) if citation.pointers else claim
            again[claim.id] = replace(cited, confidence=move.probability)

    if silent := [name for name, id in packet.mine.items() if id not in again and id not in withdrawals]:
        raise MalformedReply(f"it has no KEEP, with a number, or WITHDRAW for {', '.join(silent)}")
    for id in (id for id in wants_steps if id in again and steps and not again[id].rests_on):
        again[id] = replace(again[id], rests_on=(steps[-1].id,))
    kept = set(packet.mine.values()) - withdrawals.keys()
    asked = (claim for id, claim in again.items() if id in kept)
    revisions = tuple(Revision(claim.id, claim.text, claim.confidence, restated=claim) for claim in asked)
    return Statement(seat, tuple(steps), revisions=revisions, withdrawals=withdrawals, violation=answer.violation)
