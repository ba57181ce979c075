"""The user's config. It is the only source of commands, URLs and key names."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from tribunal import disk, limits
from tribunal.errors import BadInput
from tribunal.records.terms import Thresholds
from tribunal.seats.embedding import Embeddings
from tribunal.seats.websearch import Search

T = TypeVar("T")
KINDS = ("adapter", "provider", "command", "url", "local", "manual")
_PAIRS = (("shell", "command"), ("ollama", "url"))
Api = Literal["chat", "responses"]
Positive = Annotated[int, Meta(gt=0)]
Word = Annotated[str, Meta(min_length=1)]
_CURES = {
    "character '\\t'": " Indent with spaces.",
    "character '`'": " Remove the code fence, or put the value in quotes.",
    "escape": " Put text with a backslash in single quotes.",
}


class SeatConfig(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    adapter: Word | None = None
    provider: Word | None = None
    command: Annotated[list[str | int | float], Meta(min_length=1)] | Word | None = None
    url: Word | None = None
    local: Word | None = None
    manual: bool = False
    family: Word | None = None
    model: Word | None = None
    match_model: Word | None = None
    effort: Annotated[str, Meta(pattern=r"^[\w.-]+$")] | None = None
    parallel: Positive = 8
    timeout: Annotated[float, Meta(gt=0)] = limits.CALL_SECONDS
    key_env: Word | None = None
    key_header: Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z\d-]*$")] | None = None
    api: Api | None = None
    own_login: bool = False
    args: list[str | int | float] = []
    env: list[str] | dict[str, str | int | None] = []
    files: bool | None = None
    tty: bool | None = None
    schema: bool | None = None
    context: Positive | None = None
    short_form: bool = False
    scripted: bool = False

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in KINDS if getattr(self, kind)]


class _Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    one_family: bool = False
    checks: Literal["off", "sandbox"] = "off"
    check_timeout: Annotated[float, Meta(gt=0)] = limits.CHECK_SECONDS
    toolchain: list[str] = []
    thresholds: Thresholds = msgspec.field(default_factory=Thresholds)
    on_escalation: list[str] | str = ""
    embeddings: Embeddings = Embeddings()
    search: Search = Search()


class _File(_Settings, frozen=True):
    seats: dict[str, Any] | None = None


class Config(_Settings, frozen=True):
    seats: dict[str, SeatConfig] = {}
    path: Path | None = None
    timeout: float | None = None
    """From the command line, for every seat."""


def default_path() -> Path:
    return disk.config_folder() / "config.yaml"


def load(path: Path | None, skip_bad_seats: bool = False) -> Config:
    if path is None and not default_path().exists():
        return Config()
    path = path or default_path()
    file = convert(read_yaml(path, "config") or {}, _File, f"config {path}")
    seats = {}
    for name, settings in (file.seats or {}).items():
        with suppress(*[BadInput] * skip_bad_seats):
            seats[name] = _seat(name, settings, f"config {path}, seat {name}")
    return Config(
        seats=seats, path=path.resolve(), **{name: getattr(file, name) for name in _Settings.__struct_fields__}
    )


def _seat(name: str, settings: Any, where: str) -> SeatConfig:
    if not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise BadInput(f"{where}: a seat's name is letters, digits, dots and dashes, 40 at most.")
    seat = convert(settings, SeatConfig, where)
    is_told = seat.url or seat.provider or (seat.adapter and not seat.command)
    if (setting := "match_model" if seat.match_model else "effort" if seat.effort else None) and not is_told:
        raise BadInput(f"{where}: {setting} is for a seat that is told its model, by an adapter or a url.")
    if seat.short_form and not (seat.local or seat.url or seat.provider or seat.adapter == "ollama"):
        raise BadInput(f"{where}: short_form is for a local model or an endpoint, which can be held to a schema.")
    is_pair = seat.kinds == ["provider", "url"] or (seat.adapter, *seat.kinds[1:]) in _PAIRS
    if len(seat.kinds) != 1 and not is_pair:
        raise BadInput(f"{where}: give exactly one of {', '.join(KINDS)}.")
    return seat


def read_yaml(path: Path, what: str) -> Any:
    return parse_yaml(disk.read_text(path, what), f"{what} {path}")


def parse_yaml(source: str, where: str) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError

    # YAML takes it for a letter, and then complains of another line or of a key that looks right.
    if pasted := re.search(r"(?m)^ *(?:-|[\w.-]+:)? ?\xa0", source):
        number = source.count("\n", 0, pasted.start()) + 1
        raise BadInput(f"{where}, line {number}: it has a no-break space, as from a web page. Type a plain one.")
    try:
        return YAML(typ="safe", pure=True).load(source)
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = re.sub(r" with value.*", "", error.problem or "not YAML", flags=re.S)
        cure = next((cure for sign, cure in _CURES.items() if sign in problem), "")
        raise BadInput(f"{where}{line}: {problem}.{cure}") from None
    except Exception as error:  # On an odd tag, key or version the library lets out whatever Python raised.
        problem = str(error).partition("\n")[0]
        raise BadInput(f"{where} is not YAML: {problem or type(error).__name__}") from None


def convert(data: Any, kind: type[T], where: str) -> T:
    if isinstance(data, dict):
        names = [str(key).lower().replace("-", "_") for key in data]
        if twice := [name for name, times in Counter(names).items() if times > 1]:
            raise BadInput(f"{where}: `{twice[0]}` is set twice.")
        data = dict(zip(names, data.values(), strict=True))
    try:
        return msgspec.convert(data, kind, strict=False)  # A number may be in quotes.
    except msgspec.ValidationError as error:
        message = str(error).replace("Object contains unknown field", "unknown setting").replace("`$.", "`")
        raise BadInput(f"{where}: {message.replace('`object`', '`key: value` lines')}.") from None
