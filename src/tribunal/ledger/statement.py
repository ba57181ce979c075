"""Turn a seat's answer into a statement: in the ledger's ids, with its citations checked."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from tribunal.ledger import muddles, remarks
from tribunal.ledger.claim import Claim, Mark, Position, Rebuttal
from tribunal.ledger.entries import Broken, Intended, Reading, Revision, Statement
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.packet import Packet
from tribunal.ledger.remarks import Found, Remark
from tribunal.ledger.replies.types import Answer, Closing, Leftover, Move, RawClaim
from tribunal.records.brief import Brief, pick
from tribunal.records.citation import Citation
from tribunal.records.terms import Edit, Fix
from tribunal.replies import closed


@dataclass(frozen=True)
class Occasion:
    """Who answered, to what, and the means to check what they cite."""

    seat: str
    round: str
    ledger: Ledger
    cite: Callable[[str], Citation]
    artifacts_in: Callable[[str], tuple[str, ...] | None]
    """The files under review that an UNREAD line lists, or None if it is no list of files."""
    brief: Brief | None = None
    packet: Packet = Packet()  # noqa: RUF009 (it is frozen)
    set_aside: tuple[Remark, ...] = ()
    """From the seat's earlier tries at this step."""
    as_fix: Callable[[Sequence[Edit]], Fix | None] = lambda _: None
    quotes_intent: Callable[[str], bool] = lambda _: False
    prompt: Callable[[], str] = lambda: ""
    """Its first, in Round 0."""

    def id(self, nth: int) -> str:
        return f"{self.seat}{self.ledger.terms.number(nth)}"

    def numbered(self, found: Iterable[Found], known: Sequence[Remark]) -> tuple[Remark, ...]:
        return remarks.numbered(found, self.seat, self.round, known, self.ledger.terms.number)

    @property
    def remarks(self) -> list[Remark]:
        return [remark for remark in (*self.ledger.remarks.values(), *self.set_aside) if remark.seat == self.seat]


def faults(answer: Answer, occasion: Occasion, *, live: bool) -> list[str]:
    """Why the answer is malformed for this round. A saved answer is forgiven its STANCE and OPTION."""
    brief, packet = occasion.brief, occasion.packet
    # A live seat is asked again about an unclear value, and then it gets its cautious reading.
    problems = [fault for fault in answer.problems if not (live and fault in answer.unclear)]
    if occasion.round == "challenge":
        found = [fault for fault in problems if "VERDICT" not in fault and "position" not in fault]
        return found if found or answer.blocks else ["it has no CLAIM block"]
    # A seat that reports a violation may have nothing else to say, and that must not be lost as malformed.
    if answer.violation and occasion.ledger.terms.quick:
        return []
    found = problems
    found += [
        f"{m.verb.upper()} {m.target} has no number" for m in _about_earlier(answer, occasion) if m.probability is None
    ]
    # Only a seat with no stable position may have nothing to claim.
    owes_claims = (
        occasion.round == "r0"
        and not _about_earlier(answer, occasion)
        and (not answer.closings or answer.closings[0].stable)
    )
    if owes_claims and not answer.blocks and not any("claim" in fault for fault in found):
        found.insert(0, "it has no CLAIM block")
    if occasion.round == "r0" and answer.blocks and live and (answer.blocks[0].number or 1) > 1 and not found:
        found.append(f"it begins at claim {answer.blocks[0].number}, so the start is missing")

    replied = {move.target for move in answer.moves if move.verb in ("attack", "concede")}
    ledger, tested = occasion.ledger, _tested(occasion).values()
    owed = [name for name, id in packet.theirs.items() if not ledger.claims[id].position and id not in tested]
    if silent := [name for name in owed if name not in replied]:
        found.append(f"it has no ATTACK or CONCEDE for {', '.join(silent)}")

    closings = {closing.question: closing for closing in answer.closings}
    if brief and live and max(closings, default=1) > len(brief.questions):
        found.append(f"it closes on Q{max(closings)}, and the brief has {len(brief.questions)}")
    for number in range(1, len(brief.questions) + 1) if brief and closings else ():
        suffix = f" Q{number}" if brief and len(brief.questions) > 1 else ""
        closing = closings.get(number)
        if closing is None:
            found.append(f"it has no VERDICT INPUT{suffix} line")
        elif occasion.ledger.terms.quick:
            continue
        elif live and closing.stable and not closing.stance and not any("STANCE" in fault for fault in found):
            found.append(f"it has no STANCE{suffix} line")
        elif live and closing.stable and brief and brief.kind == "choice" and not _option(closing, brief):
            found.append(f"OPTION{suffix} must be one of {', '.join(option.label for option in brief.options)}")
    return found


def unclear(answer: Answer, occasion: Occasion) -> list[str]:
    """What a usable answer is asked again about, in any round."""
    found = list(answer.unclear)
    if _reading(answer, occasion) == "vague":
        found.append(closed.UNREAD_RULE)
    found += [
        f"INTENDED {move.target} does not quote the author's words"
        for move in answer.moves
        if move.verb == "intended" and not occasion.quotes_intent(move.text)
    ]
    bare = (move for move in answer.moves if move.verb == "withdraw" and not closed.is_a_reason(move.text))
    return found + [f"WITHDRAW {move.target} gives no reason" for move in bare if move.target in _objections(occasion)]


def statement(answer: Answer, occasion: Occasion) -> Statement:
    seat, ledger, packet = occasion.seat, occasion.ledger, occasion.packet
    own = [claim for claim in ledger.assertions() if claim.seat == seat]
    fresh = [occasion.id(len(own) + number) for number in range(1, len(answer.blocks) + 1)]
    names = _names([claim.id for claim in own], fresh, answer.blocks)
    names |= {name: id for name, id in packet.theirs.items() if not ledger.claims[id].position}

    names |= packet.settled | _tested(occasion)
    about = _about_earlier(answer, occasion)
    names |= {move.target: occasion.id(len(own) + len(fresh) + n) for n, move in enumerate(about, 1)}

    def resolve(references: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names[name] for name in references if name in names))

    claims = tuple(
        new_claim(id, block, tuple(other for other in resolve(block.depends_on) if other != id), occasion)
        for id, block in zip(fresh, answer.blocks, strict=True)
    )
    claims += tuple(_claim_about(names[move.target], move, occasion) for move in about)
    rebuttals = _rebuttals(answer, occasion)
    # What a check has settled is not its author's to take back.
    movable = {name: id for name, id in packet.mine.items() if not ledger.claims[id].ruling}
    moves = [(move, movable[move.target]) for move in answer.moves if move.target in movable]
    objections = _objections(occasion)
    withdrawals = {
        id: move.text
        for move in answer.moves
        if move.verb == "withdraw" and (id := (objections | movable).get(move.target))
        if move.target not in objections or closed.is_a_reason(move.text)
    }
    revisions = [
        Revision(id, move.text, move.probability, move.severity)
        for move, id in moves
        if move.verb == "revise" and closed.is_a_reason(move.text) and id not in _tested(occasion).values()
    ]

    concessions = {
        id: rebuttal
        for claim in ledger.assertions()
        for id, rebuttal in [(claim.id, r) for r in claim.last_words if r.seat == seat]
    } | rebuttals
    everything = (
        *(claim.id for claim in own if claim.standing and claim.id not in withdrawals),
        *(claim.id for claim in claims),
        *(id for id in _accepted(answer, occasion) if ledger.claims[id].seat != seat),
        *(id for id in packet.settled.values() if ledger.claims[id].standing and ledger.claims[id].seat != seat),
        *(id for id, rebuttal in concessions.items() if rebuttal.verb == "concede" and not ledger.claims[id].position),
    )
    positions = tuple(
        _position(closing, everything if closing.rests_on is None else resolve(closing.rests_on), occasion)
        for closing in answer.closings
        if occasion.round != "challenge"
    )
    return Statement(
        seat=seat,
        claims=claims,
        positions=positions,
        rebuttals=rebuttals,
        revisions=tuple(revision for revision in revisions if revision.claim not in withdrawals),
        withdrawals=withdrawals,
        unread=answer.unread or "",
        needs=answer.needs,
        violation=answer.violation,
        unread_artifacts=(answer.unread and occasion.artifacts_in(answer.unread)) or (),
        notes=(*_over_caps(answer, occasion), *_on_proofs(answer, occasion)),
        remarks=occasion.numbered(_remarks(answer, occasion), occasion.remarks),
        reading=_reading(answer, occasion),
        saw=tuple(packet.results.values()),
        broken=tuple(
            Broken(packet.results[move.target], seat, move.text, move.script)
            for move in answer.moves
            if move.verb == "broken" and move.target in packet.results
        ),
        intended=tuple(
            Intended(names[move.target], seat, move.text)
            for move in answer.moves
            if move.verb == "intended"
            and move.target[0] == "V"
            and move.target in names
            and occasion.quotes_intent(move.text)
        ),
    )


def _tested(occasion: Occasion) -> dict[str, str]:
    """The claims whose one-sided result is in the prompt, by that result's id."""
    return {name: occasion.ledger.checks[at].claim for name, at in occasion.packet.results.items()}


def _accepted(answer: Answer, occasion: Occasion) -> Iterable[str]:
    """The claims whose check held, and to which the seat has no objection."""
    broken = {move.target for move in answer.moves if move.verb == "broken"}
    runs = (occasion.ledger.checks[at] for name, at in occasion.packet.results.items() if name not in broken)
    return (run.claim for run in runs if run.outcome == "holds")


def _on_proofs(answer: Answer, occasion: Occasion) -> Iterable[str]:
    for move in (move for move in answer.moves if move.verb == "broken" and move.target in occasion.packet.settled):
        claim = occasion.packet.settled[move.target]
        yield f"Seat {occasion.seat} calls the check that settled {claim} broken, which does not undo it: {move.text}"


def _objections(occasion: Occasion) -> dict[str, str]:
    """What the seat can withdraw only with a reason, by the id in its prompt."""
    own = {name: occasion.ledger.claims[id] for name, id in occasion.packet.mine.items()}
    serious = {name: claim.id for name, claim in own.items() if claim.serious and not claim.ruling}
    return serious | {remark.id[1:]: remark.id for remark in occasion.remarks if remark.stands}


def _reading(answer: Answer, occasion: Occasion) -> Reading | None:
    if answer.unread is None:
        return "unstated" if occasion.round == "r0" else None
    return "vague" if answer.unread and occasion.artifacts_in(answer.unread) is None else None


def _remarks(answer: Answer, occasion: Occasion) -> Iterable[Found]:
    terms, packet = occasion.ledger.terms, occasion.packet
    known = {*packet.theirs, *packet.mine, *packet.settled, *packet.results, *(each.id for each in terms.earlier)}
    known |= {remark.id[1:] for remark in occasion.remarks}
    stray = [f"{m.verb.upper()} {m.target}: {m.text}" for m in answer.moves if m.target not in known or _is_misaimed(m)]
    stray += [] if terms.quick else filter(None, (answer.needs, answer.violation))
    answer = replace(answer, leftovers=(*answer.leftovers, *(Leftover("outside", text) for text in stray)))
    return (
        remarks.in_quick_answer(answer)
        if terms.quick
        else remarks.in_answer(answer, is_approval=terms.kind == "approval")
    )


def _is_misaimed(move: Move) -> bool:
    """A result takes BROKEN or INTENDED, and nothing else takes those."""
    return move.verb not in ("concede", "test") and (move.verb in ("broken", "intended")) != move.target.startswith("V")


def _names(own: list[str], fresh: list[str], blocks: tuple[RawClaim, ...]) -> dict[str, str]:
    """Every way in which the seat may refer to a claim of its own."""
    names = {f"{prefix}{nth}": id for nth, id in enumerate(own + fresh, 1) for prefix in ("", "M")}
    names |= {f"N{number}": id for number, id in enumerate(fresh, 1)}
    numbers = [block.number for block in blocks]
    if None not in numbers and len(set(numbers)) == len(numbers):
        names |= {str(number): id for number, id in zip(numbers, fresh, strict=True)}
    return names


def new_claim(id: str, block: RawClaim, rests_on: tuple[str, ...], occasion: Occasion) -> Claim:
    return Claim(
        id=id,
        seat=occasion.seat,
        round=occasion.round,
        text=block.text,
        evidence=block.evidence,
        citation=occasion.cite(block.evidence),
        confidence=block.confidence,
        confidence_raw=block.confidence_raw,
        falsifier=block.falsifier,
        severity=block.severity,
        check=block.check,
        rests_on=rests_on,
        marks=_marks(block.marks),
        assigned=occasion.round == "challenge",
        guessed=block.guessed,
        title=block.title,
        fix=occasion.as_fix(block.edits) if block.edits else None,
        remedy=block.remedy,
        muddle=muddles.why(block.text, "" if _was_reported(block, occasion) else occasion.prompt())
        if block.severity
        else "",
    )


def _was_reported(block: RawClaim, occasion: Occasion) -> bool:
    """The prompt quotes earlier findings, and a seat may well find one again."""
    terms = occasion.ledger.terms
    return block.text in (*(each.text for each in terms.earlier), *(each.finding for each in terms.dismissed))


def _about_earlier(answer: Answer, occasion: Occasion) -> list[Move]:
    known = {defect.id for defect in occasion.ledger.terms.earlier} if occasion.round == "r0" else set()
    moves = (move for move in answer.moves if move.verb in ("fixed", "remains") and move.target in known and move.text)
    # Of two lines about one defect, "remains" stands.
    return list({move.target: move for move in sorted(moves, key=lambda move: move.verb)}.values())


def _claim_about(id: str, move: Move, occasion: Occasion) -> Claim:
    defect = next(defect for defect in occasion.ledger.terms.earlier if defect.id == move.target)
    return Claim(
        id=id,
        seat=occasion.seat,
        round=occasion.round,
        text=move.text,
        evidence=move.text,
        citation=occasion.cite(move.text),
        confidence=move.probability,
        falsifier=defect.text if move.verb == "fixed" else defect.falsifier,
        severity=None if move.verb == "fixed" else defect.severity,
        about=defect.id,
        fixed=move.verb == "fixed",
    )


def _marks(text: str) -> tuple[tuple[str, Mark], ...]:
    kinds: dict[str, Mark] = {"c": "consistent", "i": "inconsistent", "n": "n/a"}
    found = re.findall(r"\b(H\d+)\W{1,6}((?a:consistent|inconsistent|not applicable|n/?a|[cin]))\b", text, re.I)
    return tuple({label.upper(): kinds[mark[0].lower()] for label, mark in found}.items())


def _position(closing: Closing, rests_on: tuple[str, ...], occasion: Occasion) -> Claim:
    option = _option(closing, occasion.brief) if occasion.brief and occasion.brief.kind == "choice" else None
    question = occasion.ledger.terms.part or closing.question
    return Claim(
        id=f"{occasion.seat}Q{question}",
        seat=occasion.seat,
        round=occasion.round,
        text=closing.text,
        rests_on=rests_on,
        position=Position(
            question,
            closing.stance,
            option,
            closing.stable,
            closing.counter,
            closing.rests_on is not None,
            closing.next,
        ),
    )


def _option(closing: Closing, brief: Brief) -> str | None:
    return pick(brief.options, closing.option) if closing.stable else None


def _rebuttals(answer: Answer, occasion: Occasion) -> dict[str, Rebuttal]:
    tests = {move.target: move.text for move in answer.moves if move.verb == "test"}
    rebuttals: dict[str, Rebuttal] = {}
    for move in answer.moves:
        id = occasion.packet.theirs.get(move.target)
        if id is None or (move.verb != "attack" and move.verb != "concede"):
            continue
        # A seat that both attacks and concedes a claim has not conceded it.
        if id not in rebuttals or not rebuttals[id].objects:
            test, citation = tests.get(move.target, ""), occasion.cite(move.text)
            rebuttals[id] = Rebuttal(
                occasion.seat, occasion.round, move.verb, move.text, move.probability, test, citation
            )
    for move in (move for move in answer.moves if move.verb == "broken" and move.target in occasion.packet.results):
        run = occasion.ledger.checks[occasion.packet.results[move.target]]
        if run.outcome == "holds" and occasion.ledger.claims[run.claim].seat != occasion.seat:
            rebuttals.setdefault(run.claim, Rebuttal(occasion.seat, occasion.round, "attack", move.text))
    return rebuttals


def _over_caps(answer: Answer, occasion: Occasion) -> Iterable[str]:
    if brief := occasion.brief:
        for count, cap, unit in (
            (len(answer.blocks), brief.max_claims, "claims"),
            (answer.words, brief.max_words, "words"),
        ):
            if count > cap:
                yield f"Seat {occasion.seat} went over a cap in {occasion.round}: {count} {unit}, against {cap}."
