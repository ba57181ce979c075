"""The hosted APIs that a seat can name in place of a url. They are data, in `adapters/providers.yaml`."""

import os
import re
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tribunal import kit
from tribunal.errors import BadInput
from tribunal.seats import config, families
from tribunal.seats.config import Api, SeatConfig


class Provider(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    key_env: list[str]
    base_env: str
    base: str = ""
    path: str = "/v1"
    key_header: str | None = None
    api: Api = "chat"
    family: str | None = None
    models: list[str] = []

    @property
    def key_in_use(self) -> str | None:
        """The name of the variable, never its value."""
        return next((name for name in self.key_env if os.environ.get(name, "").strip()), None)


@cache
def known() -> dict[str, Provider]:
    table = config.read_yaml(Path(kit.ROOT, "adapters/providers.yaml"), "table of providers")
    return msgspec.convert(table, dict[str, Provider])


def spelled_out(name: str, seat: SeatConfig) -> SeatConfig:
    """The seat as an endpoint. What its config sets comes before what the provider does."""
    if not (provider := known().get(kind := (seat.provider or "").lower())):
        raise BadInput(f'seat {name}: there is no provider "{seat.provider}". There are: {", ".join(known())}.')
    if not seat.model:
        raise BadInput(f"seat {name} needs a model, as in {kind}:{next(iter(provider.models), 'DEPLOYMENT')}.")
    if not (base := seat.url or os.environ.get(provider.base_env, "").strip() or provider.base):
        raise BadInput(f"seat {name} needs the address of your resource. Set {provider.base_env}, or its url.")
    # The vendors' own libraries differ in whether such a variable ends in the version.
    is_whole = re.search(r"[^/]/v\d|\?", base)
    maker = seat.model.partition("/")[0] if "/" in seat.model else None
    return replace(
        seat,
        url=base if is_whole else base.rstrip("/") + provider.path,
        key_env=seat.key_env or provider.key_in_use or provider.key_env[0],
        key_header=seat.key_header or provider.key_header,
        api=seat.api or ("chat" if "/chat/completions" in base else provider.api),
        family=seat.family or families.of(seat.model) or provider.family or maker,
        files=seat.files is not False,
        # As a CLI is asked. Held to a schema, some models stop calling tools.
        schema=bool(seat.schema),
    )
