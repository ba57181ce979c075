"""A journal leaves out defaults and names types by tags, so those are part of the format. See format-1/README.md."""

from pathlib import Path

import msgspec
from msgspec import inspect

from tribunal.evidence.snapshot import Snapshot
from tribunal.hearing.plan import Plan
from tribunal.hearing.sitting import Deal
from tribunal.protocols.ask import conversation
from tribunal.protocols.panel import docket
from tribunal.records import citation, claim, entries, ledger, turns
from tribunal.records.audit import plan as audit_plan
from tribunal.records.audit import verdict as audit
from tribunal.records.debate import minutes, transcript
from tribunal.records.debate import plan as debate_plan
from tribunal.records.draft import entries as draft_entries
from tribunal.records.draft import outcome
from tribunal.records.draft import plan as draft_plan
from tribunal.records.refine import course
from tribunal.records.refine import entries as refine_entries
from tribunal.records.refine import plan as refine_plan
from tribunal.runs import events

PINNED = Path(__file__).with_name("format-1") / "types.txt"
STORED = {
    "start": events.Start,
    "call": events.Call,
    "halt": events.Halt,
    "action": turns.Action,
    "snapshot": Snapshot,
    "citation": citation.Citation,
    "pointer": citation.Pointer,
    "claim": claim.Claim,
    "ledger": ledger.Ledger,
    "terms": ledger.Terms,
    "entry": entries.Entry,
    "deal": Deal,
    "panel-plan": Plan,
    "panel-verdict": docket.Conclusion,
    "ask-turn": conversation.Turn,
    "ask-outcome": turns.Outcome,
    "audit-plan": audit_plan.Plan,
    "audit-verdict": audit.Conclusion,
    "debate-plan": debate_plan.Plan,
    "debate-framing": transcript.Framing,
    "debate-exchange": transcript.Exchange,
    "debate-synthesis": transcript.Synthesis,
    "debate-verdict": minutes.Conclusion,
    "draft-plan": draft_plan.Plan,
    "draft-sentence": draft_entries.Sentence,
    "draft-work": draft_entries.Work,
    "draft-verdict": outcome.Conclusion,
    "refine-plan": refine_plan.Plan,
    "refine-turn": refine_entries.Turn,
    "refine-decision": refine_entries.Decision,
    "refine-verdict": course.Conclusion,
}


def facts(kind, path, is_root=False):
    if isinstance(kind, inspect.StructType) and (is_root or kind.cls not in STORED.values()):
        path += f"<{kind.tag}>" if kind.tag else ""
        for place, field in enumerate(kind.fields):
            name = f"{path}.{f'{place}:' * kind.array_like}{field.encode_name}"
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            yield name if field.required else f"{name} = {msgspec.json.encode(default).decode()}"
            yield from facts(field.type, name)
    for inner in ("item_type", "value_type", "type"):
        yield from facts(getattr(kind, inner), path) if hasattr(kind, inner) else ()
    for each in (*getattr(kind, "types", ()), *getattr(kind, "item_types", ())):
        yield from facts(each, path)


def every_fact():
    return {fact for name, kind in STORED.items() for fact in facts(inspect.type_info(kind), name, is_root=True)}


def test_no_stored_field_tag_or_default_has_changed():
    assert sorted(set(PINNED.read_text().splitlines()) - every_fact()) == []
