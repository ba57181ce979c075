"""Prompts and reports are Jinja files in the kit."""

import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from tribunal import disk, kit, text


def render(name: str, **values: Any) -> str:
    """`name` is the template's path in the kit, such as `core/templates/panel/r0.md`."""
    return _environment(name.endswith(".html")).get_template(name).render(values)


def sentence(name: str, **values: Any) -> str:
    return " ".join(render(name, **values).split())


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiling a panel's templates costs as much as all its other work. A cache that fails costs only that time."""

    def __init__(self) -> None:
        # Jinja notices a changed template, but not a change to itself or to the settings below.
        made_by = disk.digest(jinja2.__version__.encode() + Path(__file__).read_bytes())[:16]
        super().__init__(str(disk.cache_folder() / "templates"), f"{made_by}-%s")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True, mode=0o700)
            super().dump_bytecode(bucket)


@cache
def _environment(html: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(kit.ROOT),
        bytecode_cache=_Compiled(),
        autoescape=html,
        finalize=_printable if html else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"md": text.markdown, "cell": text.cell, "fenced": text.fenced, "line": text.line}
    if html:
        from tribunal import markup

        environment.filters |= {"prose": markup.prose, "excerpt": markup.excerpt, "page": markup.page}
    return environment


def _printable(value: object) -> object:
    if not isinstance(value, str):
        return value
    return Markup(text.printable(value)) if isinstance(value, Markup) else text.printable(value)
