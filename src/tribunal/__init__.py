"""Put a hard decision to models of different families, check what they quote, and keep the dissent."""

import importlib

TYPE_CHECKING = False  # Importing typing, or anything below, would slow every start of the command.
if TYPE_CHECKING:
    from tribunal.errors import BadInput as BadInput
    from tribunal.errors import TribunalError as TribunalError
    from tribunal.protocols.ask.report import AskResult as AskResult
    from tribunal.protocols.ask.start import ask as ask
    from tribunal.protocols.audit.report import AuditResult as AuditResult
    from tribunal.protocols.audit.start import audit as audit
    from tribunal.protocols.debate.report import DebateResult as DebateResult
    from tribunal.protocols.debate.start import debate as debate
    from tribunal.protocols.draft.report import DraftResult as DraftResult
    from tribunal.protocols.draft.start import draft as draft
    from tribunal.protocols.panel.by_hand import claims as claims
    from tribunal.protocols.panel.review.start import review as review
    from tribunal.protocols.panel.start import panel as panel
    from tribunal.protocols.refine.report import RefineResult as RefineResult
    from tribunal.protocols.refine.start import refine as refine
    from tribunal.protocols.resume import resume as resume
    from tribunal.records.result import DryRun as DryRun
    from tribunal.records.result import Result as Result
    from tribunal.runs.progress import Progress as Progress

_HOMES = {
    **{name: f"protocols.{name}.start" for name in ("panel", "ask", "debate", "audit", "draft", "refine")},
    **{f"{name.title()}Result": f"protocols.{name}.report" for name in ("ask", "debate", "audit", "draft", "refine")},
    "review": "protocols.panel.review.start",
    "claims": "protocols.panel.by_hand",
    "resume": "protocols.resume",
    "BadInput": "errors",
    "DryRun": "records.result",
    "Progress": "runs.progress",
    "Result": "records.result",
    "TribunalError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tribunal' has no attribute '{name}'")
    return getattr(importlib.import_module(f"tribunal.{_HOMES[name]}"), name)
