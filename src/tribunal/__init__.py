"""Put a hard decision to models of different families, check what they quote, and keep the dissent."""

import importlib

TYPE_CHECKING = False  # Importing typing, or anything below, would slow every start of the command.
if TYPE_CHECKING:
    from tribunal.api.ask import ask as ask
    from tribunal.api.audit import audit as audit
    from tribunal.api.conduct import resume as resume
    from tribunal.api.debate import debate as debate
    from tribunal.api.draft import draft as draft
    from tribunal.api.panel import claims as claims
    from tribunal.api.panel import panel as panel
    from tribunal.api.refine import refine as refine
    from tribunal.errors import BadInput as BadInput
    from tribunal.errors import TribunalError as TribunalError
    from tribunal.records.audit.result import AuditResult as AuditResult
    from tribunal.records.debate.result import DebateResult as DebateResult
    from tribunal.records.draft.result import DraftResult as DraftResult
    from tribunal.records.refine.result import RefineResult as RefineResult
    from tribunal.records.result import AskResult as AskResult
    from tribunal.records.result import DryRun as DryRun
    from tribunal.records.result import Result as Result
    from tribunal.runs.progress import Progress as Progress

_HOMES = {
    "ask": "api.ask",
    "audit": "api.audit",
    "claims": "api.panel",
    "debate": "api.debate",
    "draft": "api.draft",
    "panel": "api.panel",
    "refine": "api.refine",
    "resume": "api.conduct",
    "AskResult": "records.result",
    "AuditResult": "records.audit.result",
    "BadInput": "errors",
    "DebateResult": "records.debate.result",
    "DraftResult": "records.draft.result",
    "DryRun": "records.result",
    "Progress": "runs.progress",
    "RefineResult": "records.refine.result",
    "Result": "records.result",
    "TribunalError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tribunal' has no attribute '{name}'")
    return getattr(importlib.import_module(f"tribunal.{_HOMES[name]}"), name)
