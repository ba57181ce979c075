"""A seat that is a vendor's CLI, driven by the data in `adapters/<name>/seat.yaml`."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tribunal import disk, kit, loop
from tribunal.errors import BadInput
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import Snapshot
from tribunal.seats import config, environment, failures, frame
from tribunal.seats.command import ProcessSeat
from tribunal.seats.config import SeatConfig
from tribunal.seats.failures import Cause
from tribunal.seats.launcher import Exit, launch
from tribunal.seats.output import InnerPath, Output, Pattern, interpret, stalled
from tribunal.seats.seat import Reply, SeatRequest

_VERSION = r"\d+(?:\.\d+)+"


class Adapter(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`adapters/README.md` says what each field means."""

    seat: str
    driver: Literal["cli", "ollama", "command"] = "cli"
    program: str = ""
    install: str | None = None
    tried: str | None = None
    min_version: Annotated[str, msgspec.Meta(pattern=f"^{_VERSION}$")] | None = None
    version_check: tuple[str, ...] = ("--version",)
    login: str | None = None
    login_check: list[str] = []
    logged_out: Pattern | None = None
    family: str | None = None
    many_models: bool = False
    models: list[str] = []
    aliases: list[str] = []
    argv: list[str] = []
    search_argv: list[str] = []
    no_search_argv: list[str] = []
    model_argv: list[str] = []
    last_argv: list[str] = []
    env: dict[str, str] = {}
    pass_env: list[str] = []
    write: dict[InnerPath, str] = {}
    lend: dict[InnerPath, str] = {}
    files: bool = True
    context: config.Positive | None = None
    tty: bool = False
    escape_at: bool = False
    output: Output = msgspec.field(default_factory=Output)

    def __post_init__(self) -> None:
        if self.driver == "cli" and not self.program:
            raise ValueError("it needs a `program`")


def known() -> dict[str, Path]:
    """By name. One in the user's config folder replaces ours."""
    folders = (Path(kit.ROOT, "adapters"), disk.config_folder() / "adapters")
    return {path.parent.name: path for folder in folders for path in sorted(folder.glob("*/seat.yaml"))}


def load(name: str) -> Adapter:
    paths = known()
    if name not in paths:
        raise BadInput(f'there is no adapter "{name}". There are: {", ".join(paths)}.')
    return config.convert(config.read_yaml(paths[name], "adapter"), Adapter, f"adapter {paths[name]}")


class AdapterSeat(ProcessSeat):
    def __init__(self, name: str, config: SeatConfig) -> None:
        self.kind = config.adapter or ""
        self.adapter = adapter = load(self.kind)
        self.context_tokens = adapter.context
        super().__init__(name, config, None if adapter.many_models and config.model else adapter.family)
        self.program = environment.which(adapter.program)
        self.has_files = adapter.files and config.files is not False
        self.can_search = bool(adapter.search_argv)
        self.tty = adapter.tty if config.tty is None else config.tty
        self.give_up = adapter.output.give_up

    @property
    def own_names(self) -> list[str]:
        return [*super().own_names, *self.adapter.aliases]

    def check(self) -> None:
        if not self.program:
            missing = failures.describe(self.name, "not installed", f"{self.adapter.program} is not on PATH")
            raise BadInput(f"{missing} {self.cure('not installed')}.")

    def prepare(self, say: Callable[[str], None]) -> None:
        if self.adapter.min_version and (fault := self.too_old(loop.run(self.version()))):
            raise BadInput(f"{fault} {self.cure('not installed')}.")

    def too_old(self, version: str | None) -> str | None:
        least = self.adapter.min_version
        if not least or (version and _numbers(version) >= _numbers(least)):
            return None
        found = f"this is {version}" if version else "this one does not say its version"
        return f"seat {self.name} needs {self.adapter.program} {least} or later, and {found}."

    async def version(self) -> str | None:
        """None where the CLI is missing, broken or will not say."""
        if not (self.program and self.adapter.version_check):
            return None
        try:
            done = await self.probe([*self.adapter.version_check])
        except OSError:
            return None
        found = re.search(_VERSION, (done.stdout + b"\n" + done.stderr).decode(errors="replace"))
        return found[0] if found and done.status == 0 else None

    def logged_in(self) -> bool | None:
        """None where the CLI has no way to say."""
        if not (self.program and self.adapter.login_check):
            return None
        done = loop.run(self.probe(self.adapter.login_check))
        said = (done.stdout + done.stderr).decode(errors="replace")
        return done.status == 0 and not (self.adapter.logged_out and re.search(self.adapter.logged_out, said))

    async def probe(self, args: list[str]) -> Exit:
        """Run the CLI for something other than a call, in the same environment."""
        copy = Copy(Snapshot())
        try:
            env = self._set_up(copy) | environment.configured(self.config)
            return await launch([self.program or "", *args], cwd=copy.project, env=env, mark=copy.folder, seconds=30)
        finally:
            copy.remove()

    def cure(self, cause: Cause) -> str:
        command = {"not installed": self.adapter.install, "not logged in": self.adapter.login}.get(cause)
        return f'Run "{command}"' if command else super().cure(cause)

    def wrap_prompt(self, prompt: str) -> str:
        prompt = frame.ask(prompt) if self.adapter.output.markers else prompt
        return re.sub(r"(?<!\\)@", r"\\@", prompt) if self.adapter.escape_at else prompt

    async def call(self, request: SeatRequest) -> Reply:
        adapter, copy = self.adapter, request.copy
        search = adapter.search_argv if request.search and self.can_search else adapter.no_search_argv
        ours = [
            self._fill(word, copy) for word in [*adapter.argv, *search, *(adapter.model_argv if self.model else [])]
        ]
        last = [self._fill(word, copy) for word in adapter.last_argv]
        argv = [self.program or adapter.program, *ours, *map(str, self.config.args), *last]
        usage = copy.scratch / adapter.output.usage_file if adapter.output.usage_file else None
        if usage:  # A copy serves several calls.
            usage.unlink(missing_ok=True)
        if taken := [name for name in adapter.lend if (copy.project / name).exists()]:
            return Reply(cause="error", detail=f"its adapter would replace the project's {taken[0]}")
        try:
            self._write(adapter.lend, copy.project, copy)
            done = await self.run(argv, request, self._set_up(copy), request.prompt.encode())
        finally:
            for name in adapter.lend:
                (copy.project / name).unlink(missing_ok=True)
        if isinstance(done, Reply):
            return done
        return interpret(adapter.output, done, usage.read_bytes() if usage and usage.is_file() else b"")

    def why_stopped(self, done: Exit) -> Reply:
        return stalled(self.adapter.output, done) or super().why_stopped(done)

    def _set_up(self, copy: Copy) -> dict[str, str]:
        """Write the adapter's files, and give its environment."""
        self._write(self.adapter.write, copy.scratch, copy)
        ours = {name: self._fill(value, copy) for name, value in self.adapter.env.items()}
        return environment.allowed(self.adapter.pass_env) | ours

    def _write(self, files: dict[str, str], folder: Path, copy: Copy) -> None:
        for name, content in files.items():
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self._fill(content, copy), "utf-8")

    def _fill(self, template: str, copy: Copy) -> str:
        """`{name}` is a value as it is, and `{name:json}` the same as a quoted string, for JSON and TOML."""
        values = {
            "model": self.model or "",
            "project": str(copy.project),
            "scratch": str(copy.scratch),
            "install": str(_install_folder(self.program or self.adapter.program)),
        }
        return re.sub(
            rf"\{{({'|'.join(values)})(:json)?\}}",
            lambda found: json.dumps(values[found[1]], ensure_ascii=False) if found[2] else values[found[1]],
            template,
        )


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _install_folder(program: str) -> Path:
    """What a CLI that confines itself must still be able to read: its own files."""
    real = Path(os.path.realpath(program))
    return next((parent for parent in reversed(real.parents) if parent.name == "node_modules"), real.parent)
