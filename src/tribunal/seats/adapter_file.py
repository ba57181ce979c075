"""An adapter: the data in `adapters/<name>/seat.yaml`, which says how to run a vendor's CLI."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tribunal import disk, kit
from tribunal.errors import BadInput
from tribunal.seats import config
from tribunal.seats.output import InnerPath, Output, Pattern
from tribunal.seats.own_settings import OwnSettings

VERSION = r"\d+(?:\.\d+)+"


class Adapter(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`adapters/README.md` says what each field means."""

    seat: str
    driver: Literal["cli", "ollama", "command"] = "cli"
    program: str = ""
    install: str | None = None
    tried: str | None = None
    min_version: Annotated[str, msgspec.Meta(pattern=f"^{VERSION}$")] | None = None
    version_check: tuple[str, ...] = ("--version",)
    login: str | None = None
    login_check: list[str] = []
    logged_out: Pattern | None = None
    login_env: list[str] = []
    login_helper_env: list[str] = []
    own_settings: OwnSettings = msgspec.field(default_factory=OwnSettings)
    caveat: str | None = None
    cannot_read: str | None = None
    family: str | None = None
    many_models: bool = False
    models: list[str] = []
    aliases: list[str] = []
    argv: list[str] = []
    search_argv: list[str] = []
    no_search_argv: list[str] = []
    model_argv: list[str] = []
    effort_argv: list[str] = []
    last_argv: list[str] = []
    stdin: str | None = None
    env: dict[str, str] = {}
    pass_env: list[str] = []
    write: dict[InnerPath, str] = {}
    lend: dict[InnerPath, str] = {}
    files: bool = True
    context: config.Positive | None = None
    tty: bool = False
    escape_at: bool | str = False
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
