"""The protocols, one folder each. CONTRIBUTING.md says what a folder holds, and how to add one."""

import importlib.util
from types import ModuleType
from typing import TYPE_CHECKING, Any

from tribunal.errors import BadInput
from tribunal.runs.run import Run
from tribunal.runs.state import State
from tribunal.runs.view import View

if TYPE_CHECKING:
    from tribunal.runs.caller import Caller

NAMES = ("panel", "ask", "debate", "audit", "draft", "refine")


def part(run: Run, name: str) -> ModuleType | None:
    """A module of the run's protocol, if it has that one. Only the protocol in use is loaded."""
    if run.start.protocol not in NAMES:
        raise BadInput(f'{run.shown} is a run of "{run.start.protocol}", which this Tribunal does not have. Update it.')
    module = f"tribunal.protocols.{run.start.protocol}.{name}"
    return importlib.import_module(module) if importlib.util.find_spec(module) else None


def state(run: Run) -> State[Any, Any, View]:
    kind: type[State[Any, Any, View]] = getattr(part(run, "state"), f"{run.start.protocol.title()}State")
    return kind(run)


def view(run: Run) -> View:
    return state(run).view()


async def proceed(caller: "Caller") -> None:
    """Go on from wherever the journal ends, and write the reports."""
    known, steps = state(caller.run), part(caller.run, "steps")
    if steps and not caller.run.journal.concluded:
        await steps.proceed(known, caller)
    known.finish()
