"""A seat that is a vendor's CLI, run as its adapter says."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tribunal import loop
from tribunal.errors import BadInput
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import Snapshot
from tribunal.seats import environment, failures, families, frame, own_settings
from tribunal.seats.adapter_file import VERSION, load
from tribunal.seats.command import ProcessSeat
from tribunal.seats.config import SeatConfig
from tribunal.seats.failures import Cause
from tribunal.seats.launcher import Exit, launch
from tribunal.seats.output import interpret, stalled
from tribunal.seats.seat import Reply, SeatRequest

_SECRET = re.compile(r"(?i)bearer_token$|\.http_headers\.")


class AdapterSeat(ProcessSeat):
    def __init__(self, name: str, config: SeatConfig) -> None:
        self.kind = config.adapter or ""
        self.adapter = adapter = load(self.kind)
        self.context_tokens = adapter.context
        self.program = environment.which(adapter.program)
        self._unread: str | None = None
        try:
            self._own = adapter.own_settings.read() if self.program else {}
        except BadInput as error:
            self._own, self._unread = {}, str(error)
        self.config = config
        model, effort = self._own_model(), self._own_choice(adapter.own_settings.effort, "effort")
        family = (families.of(model or "") if not config.model else None) or adapter.family
        super().__init__(name, config, None if adapter.many_models and config.model else family)
        self.model, self.effort = config.model or model, config.effort or effort
        self.has_files = adapter.files and config.files is not False
        self.can_search = bool(adapter.search_argv)
        self.tty = adapter.tty if config.tty is None else config.tty
        self.give_up = adapter.output.give_up

    def _own_choice(self, query: str | None, flag: str) -> str | None:
        """None where the seat's `args` already have that flag."""
        if not self.program or any(re.search(flag, str(word)) for word in self.config.args):
            return None
        found = own_settings.look_up(query, self._own)
        return found if isinstance(found, str) and found not in ("", "default", "auto") else None

    def _own_model(self) -> str | None:
        """A model that the user has from a gateway or a cloud is no use without the login for that."""
        model = self._own_choice(self.adapter.own_settings.model, r"^(?:-m$|--model|(?:--config=)?model=)")
        if not (model and self.withheld):
            return model
        is_the_vendors = families.of(model) == self.adapter.family and not re.search(r"[/:@]|^[a-z]+\.", model)
        return model if is_the_vendors and not self._login_settings else None

    @property
    def _login_settings(self) -> dict[str, Any]:
        return {key: self._own[key] for key in self.adapter.own_settings.login if key in self._own}

    @property
    def _login_variables(self) -> dict[str, str]:
        """The key, gateway or cloud account that the CLI would use if the user started it."""
        names = [*self.adapter.login_env, *self.adapter.login_helper_env]
        found = {name: os.environ.get(name) for name in names}
        in_file = own_settings.look_up(self.adapter.own_settings.login_env, self._own)
        if isinstance(in_file, dict):
            found |= {name: str(in_file[name]) for name in names if name in in_file}
        elif isinstance(in_file, list):
            found |= {str(name): os.environ.get(str(name)) for name in in_file}
        return {name: value for name, value in found.items() if value}

    @property
    def withheld(self) -> list[str]:
        """By name, what `own_login` would give it."""
        given = {*environment.configured(self.config), *self.adapter.login_helper_env}
        names = [name for name in self._login_variables if name not in given]
        names += [f"{key} in {self.adapter.own_settings.file}" for key in self._login_settings]
        return [] if self.config.own_login else names

    @property
    def secrets(self) -> dict[str, str]:
        settings = {
            key: value.strip('"') for key, value in own_settings.flat(self._login_settings) if _SECRET.search(key)
        }
        return super().secrets | (self._login_variables | settings if self.config.own_login else {})

    @property
    def own_names(self) -> list[str]:
        return [*super().own_names, *self.adapter.aliases]

    def check(self) -> None:
        if not self.program:
            missing = failures.describe(self.name, "not installed", f"{self.adapter.program} is not on PATH")
            raise BadInput(f"{missing} {self.cure('not installed')}.")
        in_file = [key for key, _ in own_settings.flat(self._login_settings) if key.endswith("bearer_token")]
        if self.config.own_login and in_file:
            raise BadInput(
                f"seat {self.name} would have {in_file[0]} on its command line, where other users can read it. "
                f"Put the token in a variable, and name that as env_key in {self.adapter.own_settings.path}."
            )
        if self.config.effort and not self.adapter.effort_argv:
            raise BadInput(f"seat {self.name} cannot be told an effort. Remove that setting, or use args.")

    def prepare(self, say: Callable[[str], None]) -> None:
        if self._unread:
            say(f"Seat {self.name} runs without your own model and effort: {self._unread}")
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
        found = re.search(VERSION, (done.stdout + b"\n" + done.stderr).decode(errors="replace"))
        return found[0] if found and done.status == 0 else None

    def logged_in(self) -> bool | None:
        """None where the CLI has no way to say."""
        if not (self.program and self.adapter.login_check):
            return None
        done = loop.run(self.probe([*self._kept_argv(), *self.adapter.login_check]))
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
        cure = f'Run "{command}"' if command else super().cure(cause)
        if cause != "not logged in":
            return cure
        if self.config.own_login and (self._login_variables or self._login_settings):
            return "Check the key or gateway that it is set up with"
        if self.withheld:
            them = ", ".join(self.withheld[:4])
            cure += f", or let it use {them}, which Tribunal holds back, with own_login: true for this seat"
        return f"{self.adapter.caveat} {cure}" if self.adapter.caveat else cure

    def _kept_argv(self) -> list[str]:
        own = self.adapter.own_settings
        kept = {key: self._own[key] for key in own.keep if key in self._own}
        kept |= self._login_settings if self.config.own_login else {}
        if not any("{key}" in word for word in own.each_argv):
            return [word.replace("{all}", json.dumps(kept)) for word in own.each_argv] if kept else []
        pairs = own_settings.flat(kept)
        return [word.replace("{key}", key).replace("{value}", value) for key, value in pairs for word in own.each_argv]

    def wrap_prompt(self, prompt: str) -> str:
        prompt = frame.ask(prompt) if self.adapter.output.markers else prompt
        if isinstance(self.adapter.escape_at, str):
            return prompt.replace("@", self.adapter.escape_at)
        return re.sub(r"(?<!\\)@", r"\\@", prompt) if self.adapter.escape_at else prompt

    async def call(self, request: SeatRequest) -> Reply:
        adapter, copy = self.adapter, request.copy
        search = adapter.search_argv if request.search and self.can_search else adapter.no_search_argv
        chosen = [*(adapter.model_argv if self.model else []), *(adapter.effort_argv if self.effort else [])]
        ours = [*(self._fill(word, copy) for word in [*adapter.argv, *search, *chosen]), *self._kept_argv()]
        stdin = adapter.stdin.replace("{prompt:json}", json.dumps(request.prompt)) if adapter.stdin else request.prompt
        last = [self._fill(word, copy) for word in adapter.last_argv]
        argv = [self.program or adapter.program, *ours, *map(str, self.config.args), *last]
        usage = copy.scratch / adapter.output.usage_file if adapter.output.usage_file else None
        if usage:  # A copy serves several calls.
            usage.unlink(missing_ok=True)
        if taken := [name for name in adapter.lend if (copy.project / name).exists()]:
            return Reply(cause="error", detail=f"its adapter would replace the project's {taken[0]}")
        try:
            self._write(adapter.lend, copy.project, copy)
            done = await self.run(argv, request, self._set_up(copy), stdin.encode())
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
        login = self._login_variables if self.config.own_login else {}
        return environment.allowed(self.adapter.pass_env) | login | ours

    def _write(self, files: dict[str, str], folder: Path, copy: Copy) -> None:
        for name, content in files.items():
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self._fill(content, copy), "utf-8")

    def _fill(self, template: str, copy: Copy) -> str:
        """`{name}` is a value as it is, and `{name:json}` the same as a quoted string, for JSON and TOML."""
        values = {
            "model": self.model or "",
            "effort": self.effort or "",
            "seconds": f"{self.config.timeout + 60:.0f}",  # Ours comes first, and names the cause.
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
    # A version manager's shim only leads to them: asdf's and mise's are in `shims`, and Volta's in `bin`.
    for shims, installed in (("shims", "installs"), ("bin", "tools/image")):
        if Path(program).parent.name == shims and (folder := Path(program).parent.parent / installed).is_dir():
            return folder
    real = Path(os.path.realpath(program))
    return next((parent for parent in reversed(real.parents) if parent.name == "node_modules"), real.parent)
