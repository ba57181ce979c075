"""Decide who sits."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from tribunal import limits
from tribunal.errors import BadInput
from tribunal.seats import adapter, environment
from tribunal.seats.adapter import AdapterSeat
from tribunal.seats.command import CommandSeat
from tribunal.seats.config import Config, SeatConfig, default_path
from tribunal.seats.manual import ManualSeat
from tribunal.seats.seat import Seat


def build(name: str, config: Config) -> Seat:
    """A seat of the config, or else an adapter by its own name or its CLI's. `NAME:MODEL` gives a CLI that model."""
    if ":" in name:
        base, _, model = name.partition(":")
        if not isinstance(seat := build(base, config), AdapterSeat) or not (model and seat.adapter.model_argv):
            raise BadInput(f'there is no seat "{name}": NAME:MODEL is for a CLI that can be told its model.')
        return AdapterSeat(name, replace(seat.config, model=model))
    settings = config.seats.get(name)
    beside = config.path.parent if config.path else Path.cwd()
    if settings is None:
        by_seat = {adapter.load(known).seat: known for known in adapter.known()}
        if name not in by_seat and name not in adapter.known():
            raise BadInput(f'there is no seat "{name}". There are: {", ".join({**config.seats, **by_seat})}.')
        settings = SeatConfig(adapter=by_seat.get(name, name))
    driver = adapter.load(settings.adapter).driver if settings.adapter else None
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

    return EndpointSeat(name, settings)


def installed() -> list[AdapterSeat]:
    """The CLIs on PATH whose family is known without a config. Those whose adapter has never been run come last."""
    adapters = {name: adapter.load(name) for name in adapter.known()}
    seats = [AdapterSeat(found.seat, SeatConfig(adapter=name)) for name, found in adapters.items() if found.family]
    return sorted((seat for seat in seats if seat.program), key=lambda seat: not seat.adapter.tried)


def choose(config: Config, names: Sequence[str], need: int = 2) -> list[Seat]:
    refuse_recursion()
    if len(names or config.seats) > limits.SEATS:
        raise BadInput(f"{len(names or config.seats)} seats are too many: the limit is {limits.SEATS}.")
    seats = [build(name, config) for name in names or config.seats] or _one_of_each_family()[:need]
    if len(seats) < need:
        found = f"only {', '.join(seat.name for seat in seats)} is" if seats else "none is"
        source = "named" if names else "in the config" if config.seats else "installed"
        raise BadInput(
            f"this needs {need} seats of different families, and {found} {source}. "
            f"Install claude and codex, or list seats in {config.path or default_path()}."
        )
    families: dict[str, str] = {}
    for seat in seats:
        if seat.family in families:
            raise BadInput(
                f"seats {families[seat.family]} and {seat.name} are both of the family {seat.family}, and would share "
                "their blind spots. Choose seats of different families with --seat."
            )
        families[seat.family] = seat.name
        seat.check()
    return seats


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


def _one_of_each_family() -> list[Seat]:
    first: dict[str, Seat] = {}
    for seat in installed():
        first.setdefault(seat.family, seat)
    return list(first.values())


def refuse_recursion() -> None:
    if environment.SEAT in os.environ:
        raise BadInput(f"this process is seat {os.environ[environment.SEAT]} of a run, and a seat cannot start one.")
