"""A journal leaves out defaults and names types by tags, so those are part of the format. See format-1/README.md."""

from pathlib import Path

import msgspec
from msgspec import inspect

from tribunal.evidence.snapshot import Snapshot
from tribunal.ledger import claim, entries, ledger
from tribunal.ledger.ledger import LedgerPlan
from tribunal.ledger.steps import Deal
from tribunal.protocols.ask import types as ask
from tribunal.protocols.audit import types as audit
from tribunal.protocols.audit.state import AuditState
from tribunal.protocols.debate import types as debate
from tribunal.protocols.debate.state import DebateState
from tribunal.protocols.draft import types as draft
from tribunal.protocols.draft.state import DraftState
from tribunal.protocols.panel.state import PanelState
from tribunal.protocols.refine import types as refine
from tribunal.protocols.refine.state import RefineState
from tribunal.records import citation
from tribunal.runs import events

PINNED = Path(__file__).with_name("format-1") / "types.txt"
STORED = {
    "start": events.Start,
    "call": events.Call,
    "halt": events.Halt,
    "action": events.Action,
    "snapshot": Snapshot,
    "citation": citation.Citation,
    "pointer": citation.Pointer,
    "claim": claim.Claim,
    "ledger": ledger.Ledger,
    "terms": ledger.Terms,
    "entry": entries.Entry,
    "deal": Deal,
    "panel-plan": LedgerPlan,
    "panel-verdict": PanelState.conclusion_type,
    "ask-turn": ask.Turn,
    "ask-outcome": ask.Outcome,
    "audit-plan": audit.AuditPlan,
    "audit-verdict": AuditState.conclusion_type,
    "debate-plan": debate.DebatePlan,
    "debate-framing": debate.Framing,
    "debate-exchange": debate.Exchange,
    "debate-synthesis": debate.Synthesis,
    "debate-verdict": DebateState.conclusion_type,
    "draft-plan": draft.DraftPlan,
    "draft-sentence": draft.Sentence,
    "draft-work": draft.Work,
    "draft-verdict": DraftState.conclusion_type,
    "refine-plan": refine.RefinePlan,
    "refine-turn": refine.Turn,
    "refine-decision": refine.Decision,
    "refine-verdict": RefineState.conclusion_type,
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
