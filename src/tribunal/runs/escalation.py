"""Call the user's own command when something is escalated."""

import os
import shlex

import msgspec

from tribunal import text
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import Snapshot
from tribunal.runs.run import Run
from tribunal.seats.command import anchored
from tribunal.seats.config import Config
from tribunal.seats.launcher import launch

_SECONDS = 30


async def announce(run: Run, item: str, event: object, settings: Config) -> str:
    """Once for each item, with the event as JSON on stdin. If it fails, that is noted, and the run goes on.

    Gives what happened, as a sentence.
    """
    command = settings.on_escalation
    if not command or not settings.path:
        return "Nobody was told, since your config has no on_escalation command."
    if run.recall(f"announced {item}", bool):
        return "Your on_escalation command was run for it before, and not again."
    copy = Copy(Snapshot())
    try:
        argv = [
            anchored(word, settings.path.parent)
            for word in (shlex.split(command) if isinstance(command, str) else command)
        ]
        env = {**os.environ, "TRIBUNAL_RUN": str(run.folder), "TRIBUNAL_ITEM": item}
        done = await launch(
            argv, cwd=copy.project, env=env, mark=copy.folder, seconds=_SECONDS, stdin=msgspec.json.encode(event)
        )
        fault = "it timed out" if done.stopped else done.status and f"exit {done.status}"
    except (OSError, ValueError) as error:
        fault = getattr(error, "strerror", None) or str(error)
    finally:
        copy.remove()
    said = text.line(f"The on_escalation command failed: {fault}.") if fault else "Your on_escalation command was run."
    if fault:
        run.note(said)
    run.step(f"announced {item}", bool, lambda: True)
    return said
