"""Read each role's reply, as JSON or in the plain form, and give its schema. A reader raises MalformedReply."""

import re
from collections.abc import Iterable, Sequence
from typing import cast, get_args

from tribunal.errors import MalformedReply
from tribunal.protocols.debate.types import (
    CRITERIA,
    Defence,
    Dimension,
    Evaluation,
    Framing,
    Marks,
    Move,
    Recommendation,
    Reply,
    Said,
    Synthesis,
)
from tribunal.replies.fields import Form
from tribunal.replies.json import Cite, Strict, as_evidence, is_json, read_json
from tribunal.replies.schema import STRING, Schema, array_of, cites, object_of, one_of

_FORM = Form(
    before=r"[\s#*_`-]{0,12}(?:\d{1,2}[.)][ *_]{1,4})?",
    after=r"((?:(?:[ ,&*_\[(]|and){1,6}[CDU]?\d{1,3}[\])]?){0,30})(?: ?\([^()\n]{1,40}\))?[ *_`]{0,4}"
    r"(?:[:：](?:\*\*|__)?|$)",
    end="END",
    end_line=r"[\s#*_`]{0,12}END[\s.*_`]{0,12}",
)
_BLANK = re.compile(
    r"(?i)[\W_]*+(?:none|nothing|n/a|(?:I have )?no (?:further|more|other) challenges?)?[\W_]*|<[^<>]*>"
)


class _Dimension(Strict):
    name: str
    question: str


class _Framing(Strict):
    question: str
    dimensions: list[_Dimension]


class _Said(Strict):
    text: str
    cites: list[Cite] = []
    evidence: str = ""


class _Reply(_Said, kw_only=True):
    move: Move


class _Defence(Strict):
    argument: _Said | list[_Said] = []
    arguments: list[_Said] = []
    replies: dict[str, _Reply] = {}


class _Challenges(Strict):
    challenges: list[_Said]


class _Evaluation(Strict):
    reason: str
    resolved: list[str]
    unresolved: list[str]
    advocate: dict[str, float]
    opposition: dict[str, float]


class _Settle(Strict):
    id: str
    text: str


class _Synthesis(Strict):
    summary: str
    reasons: list[str]
    recommendation: str
    conditions: list[str] = []
    settle: list[_Settle] = []


def framing(raw: str, wanted: int) -> Framing:
    if is_json(raw):
        said = read_json(raw, _Framing)
        question, pairs = said.question, [(each.name, each.question) for each in said.dimensions]
    else:
        plain = _FORM.read(raw, "QUESTION|DIMENSION|ASKS")
        question = plain.one("QUESTION")
        pairs = [(field.value, asks) for field, asks in plain.followed("ASKS") if field.label == "DIMENSION"]
    if len(pairs) != wanted:
        raise MalformedReply(f"it has {len(pairs)} dimensions, and needs {wanted}")
    dimensions = (
        Dimension(_filled(name, "a dimension's name"), _filled(asks, "what one asks")) for name, asks in pairs
    )
    return Framing(_filled(question, "its question"), tuple(dimensions))


def defence(raw: str, owed: Sequence[str]) -> Defence:
    """A reply that is empty, or to a challenge that is not open, is no reply."""
    if is_json(raw):
        said = read_json(raw, _Defence)
        given = said.argument if isinstance(said.argument, list) else [said.argument]
        arguments = [_cited(each) for each in (*given, *said.arguments)]
        replies = [(id, Reply(reply.move, _cited(reply))) for id, reply in said.replies.items()]
    else:
        plain = _FORM.read(raw, "ARGUMENT|EVIDENCE|REBUT|QUALIFY|CONCEDE")
        parts = plain.followed("EVIDENCE")
        arguments = [_said(field.value, cited) for field, cited in parts if field.label == "ARGUMENT"]
        replies = [
            (f"C{int(number)}", Reply(cast(Move, field.label.lower()), _said(field.value, cited)))
            for field, cited in parts
            if field.label != "ARGUMENT"
            for number in field.ids
        ]
    evidence = "\n".join(_kept(each.evidence for each in arguments))
    argument = Said(_filled(_joined(each.text for each in arguments), "its argument"), evidence)
    # Of two replies to one challenge, the one that gives most away stands.
    replies.sort(key=lambda pair: get_args(Move).index(pair[1].move))
    kept = {id: reply for id, reply in replies if not _is_blank(reply.said.text)}
    return Defence(argument, {id: kept[id] for id in owed if id in kept})


def challenges(raw: str) -> tuple[Said, ...]:
    if is_json(raw):
        found = [_cited(each) for each in read_json(raw, _Challenges).challenges]
    else:
        found = [_said(f.value, cited) for f, cited in _FORM.read(raw, "CHALLENGE|EVIDENCE").followed("EVIDENCE")]
    if not (kept := tuple(each for each in found if not _is_blank(each.text))):
        raise MalformedReply("it has no challenge, and the Opposition may not rest")
    return kept


def evaluation(raw: str) -> Evaluation:
    if is_json(raw):
        said = read_json(raw, _Evaluation, lambda said: not _kept(said.unresolved))
        sides, reason, resolved, unresolved = (
            [said.advocate, said.opposition],
            said.reason,
            said.resolved,
            said.unresolved,
        )
    else:
        plain = _FORM.read(raw, "REASON|RESOLVED|UNRESOLVED|ADVOCATE|OPPOSITION")
        sides = [_figures(plain.one(side)) for side in ("ADVOCATE", "OPPOSITION")]
        reason, resolved, unresolved = (
            _joined(plain.values("REASON")),
            plain.items("RESOLVED"),
            plain.items("UNRESOLVED"),
        )
        if not unresolved:
            raise MalformedReply("it has no UNRESOLVED line, which must be there even to say none")
    return Evaluation(
        _marks(sides[0]), _marks(sides[1]), _filled(reason, "its reason"), _kept(resolved), _kept(unresolved)
    )


def synthesis(raw: str) -> Synthesis:
    if is_json(raw):
        said = read_json(raw, _Synthesis, lambda said: said.recommendation != "reject")
        word, summary, reasons, conditions = said.recommendation, said.summary, said.reasons, said.conditions
        settles = [(each.id, each.text) for each in said.settle]
    else:
        plain = _FORM.read(raw, "SUMMARY|REASON|CONDITION|SETTLE|RECOMMENDATION")
        word, summary = plain.one("RECOMMENDATION").strip("*_`. ").lower(), _joined(plain.values("SUMMARY"))
        reasons, conditions = plain.items("REASON"), plain.items("CONDITION")
        settles = [(f"U{int(n)}", field.value) for field in plain if field.label == "SETTLE" for n in field.ids]
    if word not in get_args(Recommendation):
        raise MalformedReply(f"its recommendation must be one word of {', '.join(get_args(Recommendation))}")
    if not _kept(reasons):
        raise MalformedReply("it gives no reason")
    return Synthesis(
        cast(Recommendation, word),
        _filled(summary, "its summary"),
        _kept(reasons),
        _kept(conditions),
        {id: words for id, words in settles if not _is_blank(words)},
    )


def _figures(line: str) -> dict[str, float]:
    """A figure out of anything but ten is left out, and so is missed."""
    found = re.findall(
        rf"(?i)\b({'|'.join(CRITERIA)})[ *_:=(]{{1,6}}(-?\d{{1,9}}(?:\.\d{{1,9}})?)(?: ?/ ?(\d+))?", line
    )
    return {name.lower(): float(figure) for name, figure, out_of in found if out_of in ("", "10")}


def _marks(figures: dict[str, float]) -> Marks:
    for name in CRITERIA:
        if figures.get(name) not in range(1, 11):
            raise MalformedReply(f"each side needs a whole number from 1 to 10 for {name}")
    return Marks(*(int(figures[name]) for name in CRITERIA))


def _cited(said: _Said) -> Said:
    return _said(said.text, as_evidence(said.cites, said.evidence))


def _said(words: str, evidence: str) -> Said:
    return Said(words.strip(), "" if _is_blank(evidence) else evidence.strip())


def _filled(value: str, what: str) -> str:
    if _is_blank(value):
        raise MalformedReply(f"{what} is empty")
    return value.strip()


def _kept(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value.strip() for value in values if not _is_blank(value)))


def _joined(values: Iterable[str]) -> str:
    """A seat may give its prose in several parts, each with the label."""
    return "\n\n".join(_kept(values))


def framing_schema(dimensions: int) -> Schema:
    return object_of(
        question=STRING, dimensions=array_of(object_of(name=STRING, question=STRING), dimensions, dimensions)
    )


def defence_schema(files: list[str], owed: Sequence[str]) -> Schema:
    reply = _said_schema(files, one_of(list(get_args(Move))))
    return object_of(replies=object_of(**dict.fromkeys(owed, reply)) if owed else None, argument=_said_schema(files))


def challenges_schema(files: list[str], most: int) -> Schema:
    return object_of(challenges=array_of(_said_schema(files), 1, most))


def evaluation_schema(most: int) -> Schema:
    marks = object_of(**{name: {"type": "integer", "enum": list(range(1, 11))} for name in CRITERIA})
    points = array_of(STRING, 0, most)
    return object_of(reason=STRING, resolved=points, unresolved=points, advocate=marks, opposition=marks)


def synthesis_schema(points: list[str], most: int) -> Schema:
    return object_of(
        summary=STRING,
        reasons=array_of(STRING, 1, most),
        recommendation=one_of(list(get_args(Recommendation))),
        conditions=array_of(STRING, 0, most),
        settle=array_of(object_of(id=one_of(points), text=STRING), 0, len(points)) if points else None,
    )


def _said_schema(files: list[str], move: Schema | None = None) -> Schema:
    return object_of(text=STRING, move=move, cites=cites(files, 2), evidence=None if files else STRING)


def _is_blank(value: str) -> bool:
    """Nothing, a word for nothing, or the form's own placeholder."""
    return not re.search(r"[^\W_]", value) or bool(_BLANK.fullmatch(value.strip()))
