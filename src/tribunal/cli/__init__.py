"""The command line, and the one place where errors become exit codes.

Imports are late, since click alone takes longer to load than `scout` takes to run.
"""

from __future__ import annotations

import atexit
import gc
import io
import os
import signal
import sys
from types import FrameType

from tribunal.errors import TribunalError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

CRASHED = 70
"""Not 1, which Python would give, and which means a finding."""


def main() -> NoReturn:
    if os.name == "nt":
        _fail("this does not run on Windows itself. Install it, and the vendors' CLIs, inside WSL.", 2)
    # Modules and records live until the end, so searching them for cycles, often or at exit, is time lost.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    stopped_by = signal.SIGINT

    def interrupt(number: int, _: FrameType | None) -> None:
        nonlocal stopped_by
        stopped_by = signal.Signals(number)
        signal.raise_signal(signal.SIGINT)

    # One way out for all three: asyncio turns SIGINT into a cancellation, and each call then ends its processes.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, interrupt)
    try:
        sys.exit(_scout() if sys.argv[1:] == ["scout"] else _dispatch())
    except TribunalError as error:
        _fail(str(error), error.exit_code)
    except KeyboardInterrupt:
        sys.exit(128 + stopped_by)
    except OSError as error:
        _fail(f"{os.fsdecode(error.filename)}: {error.strerror}." if error.filename else f"{error}.", 2)
    except SystemExit:
        raise
    except BaseException as error:
        if not isinstance(error, MemoryError):
            sys.excepthook(type(error), error, error.__traceback__)
        cause = "it ran out of memory" if isinstance(error, MemoryError) else "this is a bug in Tribunal"
        _fail(f"the command stopped with no result: {cause}. Finished calls are saved.", CRASHED)


def _scout() -> int:
    from tribunal import scout

    return scout.main([])


def _dispatch() -> int:
    import click

    from tribunal.cli.group import tribunal

    try:
        return tribunal.main(prog_name="tribunal", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        command = error.ctx.command_path if isinstance(error, click.UsageError) and error.ctx else "tribunal"
        if command == "tribunal":  # It may have been meant to start a run.
            from tribunal.runs import attempts

            attempts.note(None)
        _fail(f'{error.format_message()} See "{command} --help".', 2)
    except SystemExit as stop:
        # Click answers a closed pipe with 1, which here would mean a finding.
        sys.exit(128 + signal.SIGPIPE if stop.code == 1 else stop.code)
    except click.Abort:
        raise KeyboardInterrupt from None


def _fail(message: str, code: int) -> NoReturn:
    import re

    import click

    from tribunal import text

    # Codex sets this in its own sandbox, which also has a read-only home.
    is_blocked = re.search("Read-only|not permitted|Permission denied|tribunal resume", message)
    if is_blocked and code in (2, 3) and os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED"):
        message += " This ran in Codex's sandbox, where seats cannot work. Ask the user to let it run outside."
    click.echo(f"tribunal: {text.for_log(text.line(message))}", err=True)
    sys.exit(code)
