"""The same answers as JSON, for seats that can be held to a schema."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from tribunal.records import closed, labels, words
from tribunal.records.answer import PILLARS, Answer, Block, Closing, Leftover, Move, OutOfShape, Report, Script
from tribunal.records.brief import Brief

T = TypeVar("T")
Schema = dict[str, Any]
Text = Annotated[str, Meta(pattern=r"\S")]
Probability = Annotated[float, Meta(ge=0, le=100)]
_UNSTABLE = "no stable position"


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    """A key of the seat's own invention may hold a blocker, so it is not passed over."""


class Cite(Strict):
    path: str
    line: int
    quote: str


class WireClaim(Strict):
    claim: Text
    confidence: Probability
    falsifier: Text
    cites: list[Cite] = []
    evidence: str = ""
    defect: str = "not a defect"
    check: Script | None = None
    depends_on: list[int] = []
    marks: dict[str, str] = {}


class WireReply(Strict):
    why: str
    move: Literal["attack", "concede", "fixed", "remains", "keep", "withdraw"]
    probability: Probability
    test: str = ""


class WireChange(Strict):
    id: str
    move: Literal["revise", "withdraw"]
    text: str


class WirePosition(Strict):
    recommendation: Text
    stance: str | None = None
    option: str = ""
    rests_on: list[int | str] = []
    counter: str = ""


class WireAnswer(Strict):
    positions: list[WirePosition] = []
    replies: dict[str, WireReply] = {}
    changes: list[WireChange] = []
    claims: list[WireClaim] = []
    unreadable_files: list[str] | None = None
    needs: str | None = None
    violation: str = "none"


class WireReport(Strict):
    same: list[list[str]]
    conflict: list[list[str]]
    fair: list[str] = []
    scores: dict[str, dict[str, Probability]] = {}
    clear: list[str] = []
    objections: list[str] = []


def is_json(raw: str) -> bool:
    return body(raw).startswith("{")


def read_answer(raw: str) -> Answer:
    try:
        said = decode_reply(raw, WireAnswer)
    except OutOfShape as error:
        return Answer(problems=(str(error),), leftovers=(_unfinished(body(raw)),))
    moves = [Move(change.move, change.id, change.text) for change in said.changes]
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
        blocks=tuple(_block(claim) for claim in said.claims),
        closings=tuple(_closing(number, position) for number, position in enumerate(said.positions, 1)),
        moves=tuple(moves),
        unread=None if unread is None else "\n".join(item for item in unread if not closed.read_everything(item)),
        needs="" if words.is_nothing(said.needs or "") else said.needs or "",
        violation="" if words.is_nothing(said.violation) else said.violation,
        words=len(raw.split()),
        problems=() if said.positions else ("it has no position",),
        unclear=tuple(rule for rule, _ in unclear),
        leftovers=tuple(Leftover("closed field", line) for _, line in unclear),
    )


def read_report(raw: str) -> Report:
    said = decode_reply(raw, WireReport)
    same, conflict = (tuple(tuple(dict.fromkeys(ids)) for ids in groups) for groups in (said.same, said.conflict))
    ratings = {id: [words.confidence(str(by.get(pillar))) for pillar in PILLARS] for id, by in said.scores.items()}
    scores = {id: tuple(figure or 0.0 for figure in rating) for id, rating in ratings.items() if None not in rating}
    return Report(same, conflict, tuple(said.fair), scores, tuple(said.clear), tuple(said.objections))


def answer_schema(brief: Brief, step: str, files: list[str], shown: Mapping[str, list[str]], checks: bool) -> Schema:
    """Ids, paths and options are spelled out, so that a constrained seat cannot name one that does not exist.

    `shown` has the ids in its prompt: "theirs", to which it owes a reply, "mine", "settled" and "remarks".
    """
    first, theirs, mine = step == "r0", shown["theirs"], shown["mine"]
    text, number = {"type": "string"}, {"type": "number"}
    mark = one_of(["consistent", "inconsistent", "n/a"])
    claim = object_of(
        claim=text,
        cites=array_of(_cite(files), 0, 2) if files else None,
        evidence=text,
        confidence=number,
        falsifier=text,
        defect=one_of(["not a defect", "minor", "major", "blocker"]),
        check={"anyOf": [{"type": "null"}, object_of(language=one_of(["python", "sh"]), code=text)]}
        if checks
        else None,
        marks=object_of(**{option.label: mark for option in brief.options}) if brief.hypotheses else None,
    )
    reasons = (
        [str(n) for n in range(1, brief.max_claims + 1)] + theirs
        if first
        else [*mine, *theirs, *shown["settled"], "N1", "N2"]
    )
    position = object_of(
        recommendation=text,
        stance=one_of(["ship", "dont", "decide-after-check", "human-call", "no stable position"]),
        option=one_of([option.label for option in brief.options]) if brief.kind == "choice" else None,
        rests_on=array_of(one_of(reasons), 1, brief.max_claims),
        counter=text,
    )
    reply = object_of(
        why=text, move=one_of(["fixed", "remains"] if first else ["attack", "concede"]), probability=number
    )
    changeable = mine + shown["remarks"]
    change = object_of(id=one_of(changeable), move=one_of(["revise", "withdraw"]), text=text)
    if step == "challenge":
        return object_of(claims=array_of(claim, 1, 2), unreadable_files=array_of(text, 0, 5))
    return object_of(
        replies=object_of(**dict.fromkeys(theirs, reply)) if theirs else None,
        changes=array_of(change, 0, len(changeable)) if changeable else None,
        claims=array_of(claim, 0 if theirs else 1, brief.max_claims)
        if first
        else array_of(claim, 0, min(2, brief.max_claims // 2)),
        positions=array_of(position, len(brief.questions), len(brief.questions)),
        unreadable_files=array_of(text, 0, 5) if first else None,
    )


def quick_schema(brief: Brief, files: list[str], again: list[str], steps: bool) -> Schema:
    """For `ask`: its answer, or with `again`, the check of those claims."""
    text, number = {"type": "string"}, {"type": "number"}
    cites = array_of(_cite(files), 0, 2) if files else None
    earlier = array_of({"type": "integer"}, 0, 2) if brief.max_claims > 2 and not again else None
    claim = object_of(claim=text, cites=cites, evidence=text, confidence=number, falsifier=text, depends_on=earlier)
    if again:
        reply = object_of(why=text, move=one_of(["keep", "withdraw"]), probability=number)
        return object_of(
            replies=object_of(**dict.fromkeys(again, reply)), claims=array_of(claim, 0, 3) if steps else None
        )
    return object_of(
        claims=array_of(claim, 1, brief.max_claims),
        positions=array_of(object_of(recommendation=text), 1, 1),
        needs={"anyOf": [{"type": "null"}, text]},
        violation=one_of(["none", "harm", "deception", "bias"]),
    )


def report_schema(ids: list[str], with_checks: list[str], to_rate: list[str], remarks: list[str]) -> Schema:
    pairs = array_of(array_of(one_of(ids), 2, 2), 0, 2 * len(ids))
    some_remarks = array_of(one_of(remarks), 0, len(remarks)) if remarks else None
    rating = object_of(**{pillar: {"type": "number"} for pillar in PILLARS})
    return object_of(
        same=pairs,
        conflict=pairs,
        fair=array_of(one_of(with_checks), 0, len(with_checks)) if with_checks else None,
        scores=object_of(**dict.fromkeys(to_rate, rating)) if to_rate else None,
        objections=some_remarks,
        clear=some_remarks,
    )


def _cite(files: list[str]) -> Schema:
    text = {"type": "string"}
    return object_of(path=one_of(files) if 0 < len(files) <= 50 else text, line={"type": "integer"}, quote=text)


def object_of(**properties: Schema | None) -> Schema:
    """Every key required and no other allowed, as strict endpoints demand."""
    kept = {name: schema for name, schema in properties.items() if schema is not None}
    return {"type": "object", "properties": kept, "required": list(kept), "additionalProperties": False}


def array_of(items: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


def one_of(values: list[str]) -> Schema:
    return {"type": "string", "enum": values}


def body(raw: str) -> str:
    return labels.clean(raw).strip().removeprefix("```json").removeprefix("```").removesuffix("```").strip()


def braced(raw: str) -> str:
    """Without the words that a seat put around its JSON."""
    text = labels.clean(raw)
    return text[max(text.find("{"), 0) : text.rfind("}") + 1].strip()


def decode_reply(raw: str, kind: type[T]) -> T:
    text = body(raw)
    try:
        said = msgspec.json.decode(text, type=kind)
        json.loads(text, object_pairs_hook=each_key_once)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise OutOfShape(f"its JSON is not as asked: {error}") from None
    return said


def each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A decoder keeps the last value of a key, and the first may be the one with the blocker."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f"the key {key[:40]!r} is there twice")
    return found


def _unfinished(text: str) -> Leftover:
    severities, stances = (re.findall(rf'"{key}"\s*:\s*"([^"]{{1,200}})"', text) for key in ("defect", "stance"))
    is_serious = any(closed.severity(said).value in ("blocker", "major") for said in severities)
    objects = is_serious or any(closed.stance(said).value != "ship" for said in stances)
    return Leftover("unfinished defect" if objects else "unfinished", text)


def _block(claim: WireClaim) -> Block:
    pointers = [f'{cite.path}:{cite.line} "{cite.quote}"' for cite in claim.cites]
    severity = closed.severity(claim.defect)
    return Block(
        text=claim.claim,
        evidence="\n".join(filter(None, [*pointers, claim.evidence])) or "ASSUMPTION",
        confidence=round(claim.confidence / 100 if claim.confidence > 1 else claim.confidence, 6),
        confidence_raw=f"{claim.confidence:g}",
        falsifier=claim.falsifier,
        severity=severity.value,
        check=claim.check,
        depends_on=tuple(map(str, claim.depends_on)),
        marks=", ".join(f"{label}={mark}" for label, mark in claim.marks.items()),
        guessed=not severity.is_exact,
    )


def _closing(number: int, position: WirePosition) -> Closing:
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
        guessed=stance == ("human-call", False),
    )
