"""Calls, stages, wall time, bytes and memory of one question, put to seats that take two seconds."""

from collections.abc import Iterator
from dataclasses import dataclass

import tools
from endpoint import stages
from lab import Lab, Timed, typical
from replies import Script
from scaling import MOST_MIB
from table import Row, ratio, target

LATENCY = 2.0
CROSS_CHECKING = ("crossexam", "llm-council-core")
PEERS = ("Tool", "Seats", "Calls", "Stages", "Wall, s", "Wall / (stages x 2 s)", "CPU, s", "Prompt bytes", "Peak MiB")


@dataclass(frozen=True)
class Sitting:
    timed: Timed
    calls: int
    stages: int
    prompt_bytes: int

    @property
    def counts(self) -> str:
        return f"{self.calls} calls in {self.stages} stages"

    @property
    def waited(self) -> float:
        return self.stages * LATENCY


def beside_peers(lab: Lab) -> Iterator[Row]:
    for seats in (2, 3):
        asks = {name: set_up(lab, seats) for name, set_up in tools.ALL.items()}
        for ask in asks.values():
            _sit(lab, ask, latency=0)
        # In turns, so that a change in the machine's load falls on every tool.
        turns = [{name: _sit(lab, ask) for name, ask in asks.items()} for _ in lab.repeats(3)]
        found = {name: _typical([turn[name] for turn in turns]) for name in asks}
        for name, each in found.items():
            wall, cpu, mib = each.timed.wall, each.timed.cpu, each.timed.mib
            figures = f"{wall:.2f}", f"{wall / each.waited:.2f}", f"{cpu:.2f}", f"{each.prompt_bytes:,}", f"{mib:.0f}"
            yield Row(PEERS, (name, str(seats), str(each.calls), str(each.stages), *figures))

        ours, theirs, work = found["Tribunal"], found["llm-council-core"], f"{seats} seats agree"
        yield target(work, ours.counts, "2N in 2", (ours.calls, ours.stages) == (2 * seats, 2))
        fastest = min(CROSS_CHECKING, key=lambda name: found[name].timed.wall)
        yield ratio(f"{work}: wall time / {fastest}'s", ours.timed.wall, found[fastest].timed.wall, 0.7)
        yield ratio(f"{work}: prompt bytes / llm-council-core's", ours.prompt_bytes, theirs.prompt_bytes, 0.7, "bytes")
        yield target(
            f"{work}: peak memory", f"{ours.timed.mib:.0f} MiB", f"at most {MOST_MIB}", ours.timed.mib <= MOST_MIB
        )


def disputes(lab: Lab, seats: int = 3) -> Iterator[Row]:
    ask, work = tools.tribunal(lab, seats), f"{seats} seats dispute"
    longest = _sit(lab, ask, Script("never settle"), latency=0.5)
    found = _sit(lab, ask, Script("dispute"), latency=0.5)
    yield target(work, found.counts, "3N in 3", (found.calls, found.stages) == (3 * seats, 3))
    yield target(f"{work}, and revise in every round", longest.counts, "at most 5N", longest.calls <= 5 * seats)


def _sit(lab: Lab, ask: tools.Ask, script: Script | None = None, latency: float = LATENCY) -> Sitting:
    calls = lab.mock.expect(latency, script)
    timed = ask()
    return Sitting(timed, len(calls), stages(calls), sum(call.prompt_bytes for call in calls))


def _typical(sittings: list[Sitting]) -> Sitting:
    middle = typical(each.timed for each in sittings)
    return next(each for each in sittings if each.timed is middle)
