"""Decide who sits."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from tribunal import limits
from tribunal.errors import BadInput
from tribunal.seats import adapter_file, environment, families, providers
from tribunal.seats.adapter import AdapterSeat
from tribunal.seats.command import CommandSeat
from tribunal.seats.config import Config, SeatConfig
from tribunal.seats.manual import ManualSeat
from tribunal.seats.seat import Seat

SET_UP = 'Run "tribunal init" to find and set up what you have'
_AGAIN = re.compile(r"#\d$")
"""Ends the name of a seat's second use in one run."""


def settings_of(name: str, config: Config) -> SeatConfig:
    """A seat of the config, or else an adapter or a provider by its name. `NAME:MODEL` gives it that model."""
    base, has_model, model = _AGAIN.sub("", name).partition(":")
    if (settings := config.seats.get(base)) is None:
        adapters = {adapter_file.load(known).seat: known for known in adapter_file.known()}
        if base in adapters or base in adapter_file.known():
            settings = SeatConfig(adapter=adapters.get(base, base))
        elif base == "chat" and model:
            return SeatConfig(manual=True, family=families.of(model) or model)
        elif base.lower() in providers.known():
            settings = SeatConfig(provider=base)
        else:
            there_are = ", ".join(
                {**config.seats, **adapters, **{f"{each}:MODEL": 0 for each in providers.known()}, "chat:NAME": 0}
            )
            raise BadInput(f'there is no seat "{name}". There are: {there_are}. {SET_UP}.')
    if has_model:
        adapter = adapter_file.load(settings.adapter) if settings.adapter else None
        is_told = adapter.model_argv or adapter.driver == "ollama" if adapter else settings.provider or settings.url
        if not (model and is_told):
            raise BadInput(f'there is no seat "{name}": NAME:MODEL is for a CLI or an API that can be told its model.')
        # A server has many makers' models, so the family that was declared for one says nothing of another.
        is_kept = (adapter and adapter.model_argv) or model == settings.model
        settings = replace(settings, model=model, family=settings.family if is_kept else None)
    return replace(settings, timeout=config.timeout) if config.timeout else settings


def build(name: str, config: Config) -> Seat:
    settings, beside = settings_of(name, config), config.path.parent if config.path else Path.cwd()
    driver = adapter_file.load(settings.adapter).driver if settings.adapter else None
    if driver == "cli":
        return AdapterSeat(name, settings)
    if driver == "ollama":
        from tribunal.seats.ollama import OllamaSeat

        return OllamaSeat(name, settings)
    if driver == "command" and not settings.command:
        raise BadInput(f"seat {name} is any command, so say which: write `command: [PROGRAM, ...]` for `adapter`.")
    if settings.command:
        return CommandSeat(name, settings, beside)
    if settings.manual:
        return ManualSeat(name, settings)
    if settings.local:
        from tribunal.seats.local import LocalSeat

        return LocalSeat(name, settings, beside)
    from tribunal.seats.endpoint import EndpointSeat

    return EndpointSeat(name, providers.spelled_out(name, settings) if settings.provider else settings)


def build_all(names: Sequence[str], config: Config) -> list[Seat]:
    """A seat that is named twice sits twice, the second time as `NAME#2`."""
    seen, seats = Counter[str](), []
    for name in names:
        seen[name] += 1
        seats.append(build(name if seen[name] == 1 else f"{name}#{seen[name]}", config))
    return seats


def spends_a_key(name: str, config: Config) -> bool:
    """Whether this name alone, and no line of the user's config, would put an API key to use on that model."""
    settings = settings_of(name, config)
    return _AGAIN.sub("", name) not in config.seats and bool(settings.provider or settings.key_env)


def installed(config: Config) -> list[AdapterSeat]:
    """The CLIs on PATH whose family is known without a config, the likeliest to work first."""
    adapters = {name: adapter_file.load(name) for name in adapter_file.known()}
    timeout = config.timeout or limits.CALL_SECONDS
    seats = [
        AdapterSeat(found.seat, SeatConfig(adapter=name, timeout=timeout))
        for name, found in adapters.items()
        if found.family and environment.which(found.program)
    ]
    return sorted(seats, key=lambda seat: (bool(seat.adapter.caveat), not seat.adapter.tried))


def choose(config: Config, names: Sequence[str], need: int = 2) -> list[Seat]:
    refuse_recursion()
    if len(names or config.seats) > limits.SEATS:
        raise BadInput(f"{len(names or config.seats)} seats are too many: the limit is {limits.SEATS}.")
    seats = build_all(names or list(config.seats), config) or _one_of_each_family(config)[:need]
    if not seats:
        raise BadInput(f"this needs {need} seats, and none is installed or in your config. {SET_UP}.")
    if config.one_family:
        seats = repeated(seats, need, config)
    if len(seats) < need:
        source = "named" if names else "in the config" if config.seats else "installed"
        raise BadInput(
            f"this needs {need} seats of different families, and only {', '.join(seat.name for seat in seats)} is "
            f"{source}. To seat it twice, add --one-family. {SET_UP}."
        )
    for index, seat in enumerate(seats):
        if not config.one_family:
            refuse_one_family(seat, {each.name: each.family for each in seats[:index]})
        seat.check()
    return seats


def repeated(seats: list[Seat], need: int, config: Config) -> list[Seat]:
    """With the first seat again in each place that is empty."""
    names = [_AGAIN.sub("", seat.name) for seat in seats]
    return [*seats, *build_all([*names, *names[:1] * (need - len(seats))], config)[len(seats) :]]


def refuse_one_family(seat: Seat, others: dict[str, str]) -> None:
    if other := next((name for name, family in others.items() if family == seat.family), None):
        raise BadInput(
            f"seats {other} and {seat.name} are both of the family {seat.family}, and would share their blind spots. "
            "Choose seats of different families, or add --one-family to go ahead with these."
        )


def with_another_model(seats: list[Seat], config: Config) -> list[Seat]:
    """The seats and, if an adapter among them lists one, another model of its CLI."""
    for index, seat in enumerate(seats):
        models = seat.adapter.models if isinstance(seat, AdapterSeat) and seat.family == seat.adapter.family else []
        if len(models) < 2:
            continue
        # Left to its default, the CLI might serve both seats the same model.
        pinned = seat if seat.model else build(f"{seat.name}:{models[0]}", config)
        kept = [*seats[:index], pinned, *seats[index + 1 :]]
        if spare := [model for model in models if not any(model in (each.model or "").lower() for each in kept)]:
            return [*kept, build(f"{seat.name.partition(':')[0]}:{spare[0]}", config)]
    return seats


def _one_of_each_family(config: Config) -> list[Seat]:
    first: dict[str, Seat] = {}
    for seat in installed(config):
        first.setdefault(seat.family, seat)
    return list(first.values())


def refuse_recursion() -> None:
    if environment.SEAT in os.environ:
        raise BadInput(f"this process is seat {os.environ[environment.SEAT]} of a run, and a seat cannot start one.")
