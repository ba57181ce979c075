"""Read each role's reply, as JSON or in the plain form, and give its schema. Layout is forgiven; a gap is not."""

import re
from collections.abc import Sequence

import msgspec

from tribunal.errors import MalformedReply
from tribunal.protocols.audit import wording
from tribunal.protocols.audit.types import TAGS, Audit, AuditPlan, Claim, Draft, Finding, LogEntry, Reconstruction
from tribunal.replies.cleaning import clean
from tribunal.replies.fields import Field, Fields, Form
from tribunal.replies.json import Cite, Strict, as_evidence, body, is_json, read_json
from tribunal.replies.schema import STRING, Schema, array_of, cites, object_of, one_of

_FORM = Form(
    before=r"[\s#*_`>+•-]{0,12}(?:\d{1,3}[.)][\s*_`]{1,6})?",
    after=r"( ?#?\d{1,3}|)[*_`]{0,3} ?(?:[:：](?:[*_]{2}(?=\s|$))?|$)",
    end="END OF REPLY",
    end_line=r"(?i)[\W_]{0,8}END OF REPLY[\W_]{0,8}",
)
_OF_A_FINDING = {"TAG", "LAW", "SPAN", "WHY", "CLASS", "REPEATS"}
_HARMLESS = re.compile(
    r"(?i)[\W_]*+(?:markdown|text|audit(?: report)?|claims|verdict\W+pass"
    r"|(?:I'll|I will|Let me) (?:read|check|open|audit) [^.:;,]{1,80}|Here is (?:my|the) audit)?[\W_]*"
)
_OF_A_CLEAN_AUDIT = re.compile(
    r"""(?ix)[\W_]*+(?:
        CLAIM\b[^"“]*+ | (?:CLAIM|SOURCE|ORIGIN)\b[^"“]*+(?:["“].{0,2000}["”]|["“][^"”]*+|(?<=\d))
      | (?:FINDINGS|SOURCE|ORIGIN)[\W_]*+none | END\ OF\ REPLY
    )?[\W_]{0,20}"""
)
_MOST = 50


class _Draft(Strict):
    answer: str
    could_be_wrong: list[str] = []


class _Finding(Strict):
    span: str
    why: str
    law: int | str
    tag: str
    escape: str = msgspec.field(default="", name="class")
    repeats: str = ""


class _Claim(Strict):
    claim: str
    cites: list[Cite] = []


class _Audit(Strict):
    findings: list[_Finding]
    claims: list[_Claim] = []
    origin: str = ""
    withdrawn: str = ""


class _Entry(Strict):
    tag: str
    change: str
    why: str
    cites: list[Cite] = []


class _Reconstruction(Strict):
    log: dict[str, _Entry]
    text: str = ""


def draft(raw: str) -> Draft:
    if is_json(raw):
        said = read_json(raw, _Draft)
        text, doubts = said.answer.strip(), said.could_be_wrong
    else:
        found = _FORM.read(raw, "ANSWER|COULD BE WRONG", "ANSWER", ("COULD BE WRONG", "ENTRY"))
        text = _only(found, "ANSWER")
        lines = [line for field in found if field.label == "COULD BE WRONG" for line in field.lines]
        doubts = [re.sub(r"^\s*(?:[-*•]|\d[.)]) ", "", line).strip() for line in lines]
    if not re.search(r"\w", text):
        raise MalformedReply("it has no ANSWER")
    return Draft(text, tuple(doubt for doubt in doubts if re.search(r"\w", doubt)))


def audit(raw: str, salvage: list[Finding]) -> Audit:
    """Each whole finding goes into `salvage` as it is read, so that a fault further on does not lose it."""
    if is_json(raw):
        said = read_json(raw, _Audit, lambda said: not said.findings)
        offered = [(f.tag, str(f.law), f.span, f.why, f.escape, f.repeats) for f in said.findings]
        claims = tuple(Claim(each.claim, as_evidence(each.cites)) for each in said.claims)
        return Audit(
            _findings(offered, salvage), claims=claims, trace=_optional(said.origin), withdrawal=said.withdrawn
        )

    try:
        found, cut = _audit_fields(raw), None
    except MalformedReply as fault:
        found, cut = _audit_fields(f"{raw}\n{_FORM.end}"), fault
    offered = [
        (value("TAG"), value("LAW"), _unquoted(value("SPAN")), value("WHY"), value("CLASS"), value("REPEATS"))
        for value in (_Values(block) for block in found.blocks(_OF_A_FINDING))
    ]
    findings = _findings(offered, salvage)
    if cut:
        raise cut
    if not findings:
        _refuse_prose(found)
    claims = tuple(
        Claim(_unquoted(value("CLAIM")), _optional(value("SOURCE")))
        for value in (_Values(block) for block in found.blocks({"CLAIM", "SOURCE"}))
    )
    trace = next((_unquoted(field.paragraph) for field in found if field.label == "ORIGIN"), "")
    withdrawal = " ".join(field.paragraph for field in found if field.label == "WITHDRAWN")
    return Audit(findings, claims=claims, trace=_optional(trace), withdrawal=withdrawal)


def loose_words(raw: str) -> str:
    """Of an audit that cannot be used: all that is not part of a clean one."""
    if is_json(raw):
        text = re.sub(r'(?s)"claims"\s*:\s*\[.*?(?:\]\s*,\s*(?="(?!path|claim|cites))|\Z)', "", body(raw))
        return text if re.search(r"\w", re.sub(r'"(?:findings|origin|none)"', "", text)) else ""
    return "\n".join(line for line in clean(raw).split("\n") if not _OF_A_CLEAN_AUDIT.fullmatch(line)).strip()


def reconstruction(raw: str, needs_text: bool) -> Reconstruction:
    if is_json(raw):
        said = read_json(raw, _Reconstruction)
        text = said.text.strip()
        log = [LogEntry(_id(id), _tag(e.tag), e.change, e.why, as_evidence(e.cites)) for id, e in said.log.items()]
    else:
        found = _FORM.read(raw, "FINAL TEXT|ENTRY|TAG|CHANGE|WHY|SOURCE", "FINAL TEXT", ("COULD BE WRONG", "ENTRY"))
        text = _only(found, "FINAL TEXT")
        # An entry that lacks a line must not borrow it from the next.
        starts = [at for at, field in enumerate(found) if field.label == "ENTRY"]
        entries = (found[start:end] for start, end in zip(starts, [*starts[1:], len(found)], strict=False))
        log = [
            LogEntry(_id(value("ENTRY")), _tag(value("TAG")), value("CHANGE"), value("WHY"), _optional(value("SOURCE")))
            for value in (_Values({field.label: field for field in entry}) for entry in entries)
        ]
    if needs_text and not re.search(r"\w", text):
        raise MalformedReply("it has no FINAL TEXT")
    return Reconstruction(text, tuple(log))


class _Values:
    def __init__(self, block: dict[str, Field]) -> None:
        self._block = block

    def __call__(self, label: str) -> str:
        return self._block[label].paragraph if label in self._block else ""


def _audit_fields(raw: str) -> Fields:
    return _FORM.read(raw, "FINDINGS|CLAIM|SOURCE|ORIGIN|WITHDRAWN|" + "|".join(sorted(_OF_A_FINDING)))


def _findings(offered: list[tuple[str, str, str, str, str, str]], salvage: list[Finding]) -> tuple[Finding, ...]:
    whole = []
    for said_tag, said_law, span, why, escape, repeats in offered:
        tag = next((tag for tag in TAGS if tag == _tag(said_tag)), None)
        law = re.match(r"(?i)[\W_]*(?:law )?(\d{1,3})\b", said_law)
        if tag and law and span.strip():
            whole.append(Finding(tag, int(law[1]), span.strip(), why, _optional(escape).strip("[]*` "), _id(repeats)))
    salvage += whole
    if len(whole) < len(offered):
        raise MalformedReply(f"each finding needs one TAG of {', '.join(TAGS)}, a LAW by number, and a SPAN")
    return tuple(whole)


def _refuse_prose(found: Fields) -> None:
    """An audit with no findings says so, and says nothing else: any loose sentence may be a finding."""
    declared = [value.split("\n")[0].strip() for value in found.values("FINDINGS") if value]
    if not declared or not all(re.search(r"\w", said) and _is_none(said) for said in declared):
        raise MalformedReply('it has neither a finding in the form nor the line "FINDINGS: none"')
    loose = [*found[0].lines, *(line for field in found[1:] for line in field.value.split("\n")[1:])]
    if not all(_HARMLESS.fullmatch(line) for line in loose):
        raise MalformedReply("it has prose outside the form. Put each objection in a finding, and leave the rest out")


def _only(found: Fields, label: str) -> str:
    texts = found.values(label)
    if len(texts) > 1:
        raise MalformedReply(f"it has more than one {label}")
    return re.sub(r"\n[^\S\n]*(?:-{3,}|#+ (?i:(?:correction )?log))$", "", "".join(texts)).strip()


def _tag(said: str) -> str:
    named = [tag for tag in TAGS if tag in said.split("\n")[0].upper()]
    return named[0] if len(named) == 1 else said.strip()


def _id(said: str) -> str:
    found = re.match(r"(?i)[\W_]*F?(\d{1,4})\b", said)
    return f"F{int(found[1])}" if found else ""


def _optional(said: str) -> str:
    return "" if _is_none(said) else said


def draft_schema() -> Schema:
    return object_of(answer=STRING, could_be_wrong=array_of(STRING, 3, 3))


def audit_schema(
    plan: AuditPlan, text: str, earlier: Sequence[Finding], files: list[str], small: bool, doubts: bool
) -> Schema:
    """A `small` model seldom copies a span exactly and tends to loop, so it picks among the sentences."""
    own, asked = wording.sentences(text), wording.sentences(plan.query)
    picks = small and len(own + asked) <= _MOST
    most = len(own) if picks else _MOST
    finding = object_of(
        span=one_of(list(dict.fromkeys(own + asked))) if picks else STRING,
        why=STRING,
        tag=one_of(list(TAGS)),
        law={"type": "integer", "enum": [law.number for law in plan.canon.laws if law.weight != "guard"]},
        **{"class": one_of(["none", *(each.id for each in plan.canon.classes if each.by == "auditor")])},
        repeats=one_of(["none", *(each.id for each in earlier)]) if earlier else None,
    )
    claim = object_of(claim=one_of(list(dict.fromkeys(own))) if picks else STRING, cites=cites(files, 1))
    return object_of(
        claims=array_of(claim, 0, most) if files else None,
        origin=STRING if plan.origin.name else None,
        findings=array_of(finding, 0, most),
        withdrawn=STRING if doubts else None,
    )


def reconstruction_schema(findings: Sequence[Finding], files: list[str], needs_text: bool) -> Schema:
    entries = {f.id: object_of(tag=one_of([f.tag]), change=STRING, why=STRING, cites=cites(files, 1)) for f in findings}
    return object_of(text=STRING if needs_text else None, log=object_of(**entries))


def _unquoted(value: str) -> str:
    return re.sub(r"(?s)^(?:> ?)?[*_]{0,2}[\"“`'](.+)[\"”`'][*_]{0,2}\.?$", r"\1", value.strip())


def _is_none(value: str) -> bool:
    return re.fullmatch(r"(?i)[\W_]*+(?:none|n/a|no findings|0)?[\W_]*", value) is not None
