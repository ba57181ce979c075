"""Find what the user has that could be a seat, and propose a panel from it."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from tribunal.seats import adapter_file, environment, families, http, ollama, providers, select
from tribunal.seats.adapter import AdapterSeat
from tribunal.seats.config import Config

Entry = dict[str, Any]
"""A seat, as the config has it."""


@dataclass(frozen=True)
class Found:
    name: str
    state: str
    seats: list[tuple[str, str, Entry]] = field(default_factory=list)
    """The seats that it offers, the best first: a name, a family and an entry."""
    paid_by: str | None = None
    """The key that they would spend."""
    is_last_resort: bool = False


@dataclass(frozen=True)
class Proposal:
    seats: dict[str, Entry]
    one_family: bool
    paid_by: list[str]


class _Model(msgspec.Struct):
    name: str
    size: int = 0


class _Models(msgspec.Struct):
    models: list[_Model] | None = None


def find() -> list[Found]:
    """The order is that of preference: a plan that is already paid for, then a key, then a local model."""
    with ThreadPoolExecutor() as pool:
        local = pool.submit(_ollama)
        clis = list(pool.map(_cli, select.installed(Config())))
    return [*sorted(clis, key=lambda each: bool(each.paid_by)), *_other_clis(), *_keys(), *local.result()]


def propose(found: list[Found], with_keys: bool) -> Proposal:
    """Two families if there are two, or else one family twice."""
    usable = [each for each in found if each.seats and (with_keys or not each.paid_by)]
    usable = [each for each in usable if not each.is_last_resort] or usable
    offers = [(each, *seat) for each in usable for seat in each.seats]
    if not offers:
        return Proposal({}, False, [])
    first = offers[0]
    other = next((offer for offer in offers if offer[2] != first[2]), None)
    second = other or next((offer for offer in offers[1:] if offer[0] is first[0]), first)
    seats = {first[1]: first[3], second[1] + "-2" * (second[1] == first[1]): dict(second[3])}
    return Proposal(seats, not other, list(dict.fromkeys(o[0].paid_by for o in (first, second) if o[0].paid_by)))


def _cli(seat: AdapterSeat) -> Found:
    adapter, entry, logged_in = seat.adapter, Entry(adapter=seat.kind), None
    with suppress(OSError):
        logged_in = seat.logged_in()
    # A CLI that has no way to say is taken to be logged in, unless its free login has ended.
    if seat.withheld and (logged_in is False or (logged_in is None and adapter.caveat)):
        paid_by = ", ".join(seat.withheld)
        entry["own_login"] = True
        family = AdapterSeat(seat.name, msgspec.structs.replace(seat.config, own_login=True)).family
        return Found(seat.name, f"set up with {paid_by}", [(seat.name, family, entry)], paid_by)
    if logged_in is False:
        return Found(seat.name, f'not logged in: run "{adapter.login}"')
    state = (
        "logged in" if logged_in else adapter.caveat or "installed" + ", with an untried adapter" * (not adapter.tried)
    )
    return Found(seat.name, state, [(seat.name, seat.family, entry)], is_last_resort=bool(adapter.caveat))


def _other_clis() -> list[Found]:
    adapters = map(adapter_file.load, adapter_file.known())
    unsure = (each for each in adapters if each.driver == "cli" and not each.family and environment.which(each.program))
    return [Found(each.seat, f"installed; to seat it, give --seat {each.seat}:MODEL") for each in unsure]


def _keys() -> list[Found]:
    found = []
    for name, provider in providers.known().items():
        if key := provider.key_in_use:
            seats = [
                (f"{name}-{family}" if "/" in model else name, family, Entry(provider=name, model=model))
                for model in provider.models
                for family in [families.of(model) or name]
            ]
            found.append(
                Found(name, f"{key} is set" + f"; to seat it, give --seat {name}:MODEL" * (not seats), seats, key)
            )
    return found


def _ollama() -> list[Found]:
    import httpx

    try:
        url = ollama.address(os.environ.get("OLLAMA_HOST") or "127.0.0.1")
        listed = httpx.get(f"{url}/api/tags", timeout=2, trust_env=not http.is_local(url))
        models = msgspec.json.decode(listed.content, type=_Models).models or []
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, msgspec.MsgspecError):
        return [Found("ollama", 'not running: run "ollama serve"')] if environment.which("ollama") else []
    chatting = (model for model in sorted(models, key=lambda model: -model.size) if "embed" not in model.name)
    seats = [
        (family, family, Entry(adapter="ollama", model=model.name))
        for model in chatting
        if (family := families.of(model.name))
    ]
    named = ", ".join(model.name for model in models[:5]) + ", …" * (len(models) > 5)
    return [Found("ollama", f"running, with {named or 'no model'}", seats, is_last_resort=True)]
