"""Read an answer, or a reply in the match: as JSON here, or in the plain form by `plain` and `match`."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from tribunal.errors import MalformedReply
from tribunal.ledger.replies import match, plain
from tribunal.ledger.replies.types import PILLARS, Answer, Closing, Leftover, Move, RawClaim, Report
from tribunal.records.terms import Edit, Script
from tribunal.replies import closed, words
from tribunal.replies.json import Cite, Strict, as_evidence, body, is_json, read_json, stray_words

Text = Annotated[str, Meta(pattern=r"\S")]
Probability = Annotated[float, Meta(ge=0, le=100)]
_UNSTABLE = "no stable position"


class JsonEdit(Strict):
    path: str
    search: str
    replace: str


class JsonClaim(Strict):
    claim: Text
    confidence: Probability
    falsifier: Text
    cites: list[Cite] = []
    evidence: str = ""
    defect: str = "not a defect"
    check: Script | None = None
    depends_on: list[int] = []
    marks: dict[str, str] = {}
    title: str = ""
    fix: list[JsonEdit] = []


class JsonReply(Strict):
    why: str
    move: Literal["attack", "concede", "fixed", "remains", "keep", "withdraw"]
    probability: Probability
    test: str = ""


class JsonChange(Strict):
    id: str
    move: Literal["revise", "withdraw"]
    text: str


class JsonResult(Strict):
    id: str
    move: Literal["broken", "intended"]
    text: str
    check: Script | None = None


class JsonPosition(Strict):
    recommendation: Text
    stance: str | None = None
    option: str = ""
    rests_on: list[int | str] = []
    counter: str = ""
    next: str = ""


class JsonAnswer(Strict):
    positions: list[JsonPosition] = []
    replies: dict[str, JsonReply] = {}
    changes: list[JsonChange] = []
    results: list[JsonResult] = []
    claims: list[JsonClaim] = []
    unreadable_files: list[str] | None = None
    needs: str | None = None
    violation: str = "none"


class JsonReport(Strict):
    same: list[list[str]]
    conflict: list[list[str]]
    fair: list[str] = []
    scores: dict[str, dict[str, Probability]] = {}
    clear: list[str] = []
    objections: list[str] = []


def read_answer(raw: str) -> Answer:
    if not is_json(raw):
        return plain.read_answer(raw)
    outside = (Leftover("outside", stray),) if (stray := stray_words(raw)) else ()
    try:
        said = read_json(raw, JsonAnswer, lambda said: not any(each.stance == "dont" for each in said.positions))
    except MalformedReply as error:
        return Answer(problems=(str(error),), leftovers=(_unfinished(body(raw)), *outside))
    moves = [Move(change.move, change.id, change.text) for change in said.changes]
    moves += [Move(each.move, each.id, each.text, script=each.check) for each in said.results]
    for name, reply in said.replies.items():
        moves.append(Move(reply.move, name, reply.why, words.confidence(str(reply.probability))))
        moves += [Move("test", name, reply.test)] if reply.test else []
    unclear = [
        (closed.SEVERITY_RULE.format(f"claim {number}"), f"SEVERITY: {claim.defect}")
        for number, claim in enumerate(said.claims, 1)
        if not closed.severity(claim.defect).is_exact
    ] + [
        (closed.STANCE_RULE, f"STANCE: {position.stance}")
        for position in said.positions
        if position.stance and position.stance != _UNSTABLE and not closed.stance(position.stance).is_exact
    ]
    unread = said.unreadable_files
    return Answer(
        blocks=tuple(_claim(claim) for claim in said.claims),
        closings=tuple(_closing(number, position) for number, position in enumerate(said.positions, 1)),
        moves=tuple(moves),
        unread=None if unread is None else "\n".join(item for item in unread if not closed.read_everything(item)),
        needs="" if words.is_nothing(said.needs or "") else said.needs or "",
        violation="" if words.is_nothing(said.violation) else said.violation,
        words=len(raw.split()),
        problems=() if said.positions else ("it has no position",),
        unclear=tuple(rule for rule, _ in unclear),
        leftovers=(*outside, *(Leftover("closed field", line) for _, line in unclear)),
    )


def read_report(raw: str) -> Report:
    if not is_json(raw):
        return match.read_report(raw)
    said = read_json(raw, JsonReport, lambda said: not (said.conflict or said.objections))
    same, conflict = (tuple(tuple(dict.fromkeys(ids)) for ids in groups) for groups in (said.same, said.conflict))
    ratings = {id: [words.confidence(str(by.get(pillar))) for pillar in PILLARS] for id, by in said.scores.items()}
    scores = {id: tuple(figure or 0.0 for figure in rating) for id, rating in ratings.items() if None not in rating}
    return Report(same, conflict, tuple(said.fair), scores, tuple(said.clear), tuple(said.objections))


def _unfinished(text: str) -> Leftover:
    severities, stances = (re.findall(rf'"{key}"\s*:\s*"([^"]{{1,200}})"', text) for key in ("defect", "stance"))
    is_serious = any(closed.severity(said).value in ("blocker", "major") for said in severities)
    objects = is_serious or any(closed.stance(said).value != "ship" for said in stances)
    return Leftover("unfinished defect" if objects else "unfinished", text)


def _claim(claim: JsonClaim) -> RawClaim:
    severity = closed.severity(claim.defect)
    return RawClaim(
        text=claim.claim,
        evidence=as_evidence(claim.cites, claim.evidence) or "ASSUMPTION",
        confidence=round(claim.confidence / 100 if claim.confidence > 1 else claim.confidence, 6),
        confidence_raw=f"{claim.confidence:g}",
        falsifier=claim.falsifier,
        severity=severity.value,
        check=claim.check,
        depends_on=tuple(map(str, claim.depends_on)),
        marks=", ".join(f"{label}={mark}" for label, mark in claim.marks.items()),
        guessed=not severity.is_exact,
        title=claim.title,
        edits=tuple(Edit(e.path, e.search.removesuffix("\n"), e.replace.removesuffix("\n")) for e in claim.fix),
    )


def _closing(number: int, position: JsonPosition) -> Closing:
    stable = position.stance != _UNSTABLE
    stance = closed.stance(position.stance) if position.stance and stable else None
    return Closing(
        question=number,
        text=position.recommendation,
        stance=stance.value if stance else None,
        option=position.option,
        stable=stable,
        rests_on=tuple(map(str, position.rests_on)) or None,
        counter=position.counter,
        next=position.next,
        guessed=stance == ("human-call", False),
    )
