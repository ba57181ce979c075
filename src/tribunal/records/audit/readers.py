"""Read each role's reply, as JSON or in the plain form. Layout is forgiven; a missing part is not."""

import re

import msgspec

from tribunal.records import labels, wire
from tribunal.records.answer import OutOfShape
from tribunal.records.audit import form
from tribunal.records.audit.entries import Audit, Claim, Draft, Finding, LogEntry, Reconstruction
from tribunal.records.audit.form import Field
from tribunal.records.audit.plan import TAGS
from tribunal.records.wire import Strict, decode_reply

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
    cites: list[wire.Cite] = []


class _Audit(Strict):
    findings: list[_Finding]
    claims: list[_Claim] = []
    origin: str = ""
    withdrawn: str = ""


class _Entry(Strict):
    tag: str
    change: str
    why: str
    cites: list[wire.Cite] = []


class _Reconstruction(Strict):
    log: dict[str, _Entry]
    text: str = ""


def draft(raw: str) -> Draft:
    if wire.is_json(raw):
        said = decode_reply(raw, _Draft)
        text, doubts = said.answer.strip(), said.could_be_wrong
    else:
        found = form.fields(raw, "ANSWER|COULD BE WRONG", body="ANSWER")
        text = _only(found, "ANSWER")
        lines = [line for field in found if field.label == "COULD BE WRONG" for line in field.lines]
        doubts = [re.sub(r"^\s*(?:[-*•]|\d[.)]) ", "", line).strip() for line in lines]
    if not re.search(r"\w", text):
        raise OutOfShape("it has no ANSWER")
    return Draft(text, tuple(doubt for doubt in doubts if re.search(r"\w", doubt)))


def audit(raw: str, salvage: list[Finding]) -> Audit:
    """Each whole finding goes into `salvage` as it is read, so that a fault further on does not lose it."""
    if wire.is_json(raw):
        said = decode_reply(raw, _Audit)
        offered = [(f.tag, str(f.law), f.span, f.why, f.escape, f.repeats) for f in said.findings]
        claims = tuple(Claim(each.claim, _pointers(each.cites)) for each in said.claims)
        return Audit(
            _findings(offered, salvage), claims=claims, trace=_optional(said.origin), withdrawal=said.withdrawn
        )

    try:
        found, cut = _audit_fields(raw), None
    except OutOfShape as fault:
        found, cut = _audit_fields(f"{raw}\n{form.END}"), fault
    offered = [
        (value("TAG"), value("LAW"), form.unquoted(value("SPAN")), value("WHY"), value("CLASS"), value("REPEATS"))
        for value in (_Values(block) for block in form.blocks(found, _OF_A_FINDING))
    ]
    findings = _findings(offered, salvage)
    if cut:
        raise cut
    if not findings:
        _refuse_prose(found)
    claims = tuple(
        Claim(form.unquoted(value("CLAIM")), _optional(value("SOURCE")))
        for value in (_Values(block) for block in form.blocks(found, {"CLAIM", "SOURCE"}))
    )
    trace = next((form.unquoted(field.paragraph) for field in found if field.label == "ORIGIN"), "")
    withdrawal = " ".join(field.paragraph for field in found if field.label == "WITHDRAWN")
    return Audit(findings, claims=claims, trace=_optional(trace), withdrawal=withdrawal)


def loose_words(raw: str) -> str:
    """Of an audit that cannot be used: all that is not part of a clean one."""
    if wire.is_json(raw):
        text = re.sub(r'(?s)"claims"\s*:\s*\[.*?(?:\]\s*,\s*(?="(?!path|claim|cites))|\Z)', "", wire.body(raw))
        return text if re.search(r"\w", re.sub(r'"(?:findings|origin|none)"', "", text)) else ""
    return "\n".join(line for line in labels.clean(raw).split("\n") if not _OF_A_CLEAN_AUDIT.fullmatch(line)).strip()


def reconstruction(raw: str, needs_text: bool) -> Reconstruction:
    if wire.is_json(raw):
        said = decode_reply(raw, _Reconstruction)
        text = said.text.strip()
        log = [LogEntry(_id(id), _tag(e.tag), e.change, e.why, _pointers(e.cites)) for id, e in said.log.items()]
    else:
        found = form.fields(raw, "FINAL TEXT|ENTRY|TAG|CHANGE|WHY|SOURCE", body="FINAL TEXT")
        text = _only(found, "FINAL TEXT")
        # An entry that lacks a line must not borrow it from the next.
        starts = [at for at, field in enumerate(found) if field.label == "ENTRY"]
        entries = (found[start:end] for start, end in zip(starts, [*starts[1:], len(found)], strict=False))
        log = [
            LogEntry(_id(value("ENTRY")), _tag(value("TAG")), value("CHANGE"), value("WHY"), _optional(value("SOURCE")))
            for value in (_Values({field.label: field for field in entry}) for entry in entries)
        ]
    if needs_text and not re.search(r"\w", text):
        raise OutOfShape("it has no FINAL TEXT")
    return Reconstruction(text, tuple(log))


class _Values:
    def __init__(self, block: dict[str, Field]) -> None:
        self._block = block

    def __call__(self, label: str) -> str:
        return self._block[label].paragraph if label in self._block else ""


def _audit_fields(raw: str) -> list[Field]:
    return form.fields(raw, "FINDINGS|CLAIM|SOURCE|ORIGIN|WITHDRAWN|" + "|".join(sorted(_OF_A_FINDING)))


def _findings(offered: list[tuple[str, str, str, str, str, str]], salvage: list[Finding]) -> tuple[Finding, ...]:
    whole = []
    for said_tag, said_law, span, why, escape, repeats in offered:
        tag = next((tag for tag in TAGS if tag == _tag(said_tag)), None)
        law = re.match(r"(?i)[\W_]*(?:law )?(\d{1,3})\b", said_law)
        if tag and law and span.strip():
            whole.append(Finding(tag, int(law[1]), span.strip(), why, _optional(escape).strip("[]*` "), _id(repeats)))
    salvage += whole
    if len(whole) < len(offered):
        raise OutOfShape(f"each finding needs one TAG of {', '.join(TAGS)}, a LAW by number, and a SPAN")
    return tuple(whole)


def _refuse_prose(found: list[Field]) -> None:
    """An audit with no findings says so, and says nothing else: any loose sentence may be a finding."""
    declared = [field.first for field in found if field.label == "FINDINGS" and field.first]
    if not declared or not all(re.search(r"\w", said) and form.is_none(said) for said in declared):
        raise OutOfShape('it has neither a finding in the form nor the line "FINDINGS: none"')
    loose = [*found[0].lines, *(line for field in found[1:] for line in field.rest)]
    if not all(_HARMLESS.fullmatch(line) for line in loose):
        raise OutOfShape("it has prose outside the form. Put each objection in a finding, and leave the rest out")


def _only(found: list[Field], label: str) -> str:
    texts = [field.body for field in found if field.label == label]
    if len(texts) > 1:
        raise OutOfShape(f"it has more than one {label}")
    return texts[0] if texts else ""


def _tag(said: str) -> str:
    named = [tag for tag in TAGS if tag in said.split("\n")[0].upper()]
    return named[0] if len(named) == 1 else said.strip()


def _id(said: str) -> str:
    found = re.match(r"(?i)[\W_]*F?(\d{1,4})\b", said)
    return f"F{int(found[1])}" if found else ""


def _optional(said: str) -> str:
    return "" if form.is_none(said) else said


def _pointers(cites: list[wire.Cite]) -> str:
    return "\n".join(f'{cite.path}:{cite.line} "{cite.quote}"' for cite in cites)
