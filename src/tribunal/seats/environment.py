"""A seat's environment is built from an allow-list, so that no stray API key turns a subscription into a bill."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from tribunal.seats.config import SeatConfig

SEAT = "TRIBUNAL_SEAT"

_ALLOWED = re.compile(
    r"HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|XDG_(?:CONFIG|DATA|CACHE|STATE)_HOME|XDG_RUNTIME_DIR"
    r"|DBUS_SESSION_BUS_ADDRESS|(?i:(?:https?|all|no)_proxy)"
    r"|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|(?:REQUESTS|CURL)_CA_BUNDLE"
    r"|ASDF_(?:DATA_)?DIR|MISE_(?:DATA|CONFIG)_DIR|VOLTA_HOME"  # Without them, a shim may not find its program.
)


def search_path() -> str:
    """PATH without relative entries, which in a seat's copy would find the reviewed project's programs."""
    return os.pathsep.join(folder for folder in os.get_exec_path() if os.path.isabs(folder))


def which(program: str) -> str | None:
    return shutil.which(program, path=search_path())


def allowed(names: Iterable[str] = ()) -> dict[str, str]:
    named = set(names)
    kept = {name: value for name, value in os.environ.items() if _ALLOWED.fullmatch(name) or name in named}
    if any(name.lower().endswith("_proxy") and name.lower() != "no_proxy" for name in kept):
        # A proxy cannot reach a server on this machine.
        direct = kept.get("no_proxy") or kept.get("NO_PROXY")
        direct = direct if direct == "*" else ",".join(filter(None, [direct, "localhost,127.0.0.1"]))
        kept |= {"no_proxy": direct, "NO_PROXY": direct}
    return kept | {"PATH": search_path()}


def configured(config: SeatConfig) -> dict[str, str]:
    """What the seat's config sets, or names to be passed through."""
    named = dict.fromkeys(config.env) if isinstance(config.env, list) else config.env
    named = named | dict.fromkeys(filter(None, [config.key_env]))
    values = {name: os.environ.get(name) if value is None else str(value) for name, value in named.items()}
    return {name: value for name, value in values.items() if value is not None}


def scrub(text: str, secrets: Mapping[str, str]) -> str:
    """For the record: an error may repeat a key, or the path of the user's home."""
    for name, value in secrets.items():
        value = value.strip()
        text = text.replace(value, f"${name}") if len(value) >= 8 else text
        # The error may have been cut in the middle of it.
        for size in range(len(value) - 1, 11, -1):
            text = text.removesuffix(value[:size])
    home = str(Path.home())
    return text.replace(home, "~") if len(home) > 1 else text
