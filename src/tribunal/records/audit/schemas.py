"""The replies of an audit, for seats that can be held to a schema."""

from collections.abc import Sequence

from tribunal.records.audit import wording
from tribunal.records.audit.entries import Finding
from tribunal.records.audit.plan import TAGS, Plan
from tribunal.records.wire import Schema, array_of, object_of, one_of

_TEXT = {"type": "string"}
_MOST = 50


def draft() -> Schema:
    return object_of(answer=_TEXT, could_be_wrong=array_of(_TEXT, 3, 3))


def audit(plan: Plan, text: str, earlier: Sequence[Finding], files: list[str], small: bool, doubts: bool) -> Schema:
    """A `small` model seldom copies a span exactly and tends to loop, so it picks among the sentences."""
    own, asked = wording.sentences(text), wording.sentences(plan.query)
    picks = small and len(own + asked) <= _MOST
    most = len(own) if picks else _MOST
    finding = object_of(
        span=one_of(list(dict.fromkeys(own + asked))) if picks else _TEXT,
        why=_TEXT,
        tag=one_of(list(TAGS)),
        law={"type": "integer", "enum": [law.number for law in plan.canon.laws if law.weight != "guard"]},
        **{"class": one_of(["none", *(each.id for each in plan.canon.classes if each.by == "auditor")])},
        repeats=one_of(["none", *(each.id for each in earlier)]) if earlier else None,
    )
    claim = object_of(claim=one_of(list(dict.fromkeys(own))) if picks else _TEXT, cites=_cites(files))
    return object_of(
        claims=array_of(claim, 0, most) if files else None,
        origin=_TEXT if plan.origin.name else None,
        findings=array_of(finding, 0, most),
        withdrawn=_TEXT if doubts else None,
    )


def reconstruction(findings: Sequence[Finding], files: list[str], needs_text: bool) -> Schema:
    entries = {f.id: object_of(tag=one_of([f.tag]), change=_TEXT, why=_TEXT, cites=_cites(files)) for f in findings}
    return object_of(text=_TEXT if needs_text else None, log=object_of(**entries))


def _cites(files: list[str]) -> Schema | None:
    path = one_of(files) if len(files) <= _MOST else _TEXT
    return array_of(object_of(path=path, line={"type": "integer"}, quote=_TEXT), 0, 1) if files else None
