"""Run `lint` before each commit, or `review` before each push, beside any hook that is there already."""

import os
import re
import shlex
import sys
from pathlib import Path

from tribunal.errors import BadInput
from tribunal.evidence import git

MARK = "# Added by tribunal install hook."
_SHELL = re.compile(rb"#!\S*(?:/|/env +)(?:ba|da|z|k)?sh\b[^\n]*\n")


def install(pre_push: bool = False) -> str:
    """What was done, as a sentence."""
    name, command, flag = ("pre-push", "review", "--pre-push") if pre_push else ("pre-commit", "lint", "--staged")
    top = git.ask(Path.cwd(), "rev-parse", "--show-toplevel")
    if not top:
        raise BadInput("this folder is not in a git work tree, so there is nowhere to put a hook.")
    # git knows about core.hooksPath, and that linked worktrees share their hooks.
    hook = Path(top, git.ask(Path(top), "rev-parse", "--git-path", "hooks") or "", name)
    existing = hook.read_bytes() if hook.is_file() else b""
    if MARK.encode() in existing:
        return f"{hook} already runs tribunal {command}."

    # A desktop git client may not have the user's PATH.
    ours = (
        f"if command -v tribunal >/dev/null 2>&1; then tribunal {command} {flag} || exit\n"
        f"else {shlex.quote(sys.executable)} -P -m tribunal {command} {flag} || exit; fi"
    )
    # Git lists what is pushed on stdin, which the rest of the hook must be given too.
    again = "<<TRIBUNAL\n$tribunal_refs\nTRIBUNAL\n"
    ours = f'tribunal_refs=$(cat)\n{ours} {again}[ -z "$tribunal_refs" ] || exec {again}' if pre_push else f"{ours}\n"
    ours = f"{MARK}\n{ours}"
    shebang = _SHELL.match(existing)
    if shebang and os.access(hook, os.X_OK) and not hook.is_symlink():
        # First, since the rest may end in exit or exec.
        hook.write_bytes(shebang[0] + os.fsencode(ours) + existing[shebang.end() :])
        return f"Added tribunal {command} to {hook}. The rest of that hook is as it was."

    said = f"Installed {hook}."
    if os.path.lexists(hook):
        kept = hook.with_name(f"{name}.before-tribunal")
        if os.path.lexists(kept):
            raise BadInput(
                f"{hook} and {kept.name} both exist. Move one away, or add tribunal {command} {flag} yourself."
            )
        hook.rename(kept)
        ours += f'earlier="$(dirname "$0")/{kept.name}"\n[ ! -x "$earlier" ] || exec "$earlier" "$@"\n'
        said += f" The hook that was there is now {kept.name}, and runs after it."
    hook.parent.mkdir(parents=True, exist_ok=True)
    hook.write_bytes(os.fsencode(f"#!/bin/sh\n{ours}"))
    hook.chmod(0o755)
    return said
