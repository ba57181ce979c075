"""An ask's run, seen as its turns."""

import msgspec

from tribunal.evidence.snapshot import Snapshot
from tribunal.hearing.minutes import Minutes
from tribunal.hearing.plan import Plan
from tribunal.records.divergence import StoredThresholds
from tribunal.records.turns import Outcome
from tribunal.records.value import Value
from tribunal.runs.run import Run


class Turn(Value, frozen=True):
    plan: Plan
    limits: StoredThresholds
    snapshot: Snapshot | None = None
    """None for the first, whose files are the run's."""
    best: str | None = None
    """The seat with the best record on this topic, if the archive shows one."""


class Conclusion(Value, frozen=True):
    """Each turn's outcome is journalled as it is reached, so nothing is left to add."""

    rules: int


def turns(run: Run) -> list[Turn]:
    later: list[Turn] = [event.read(Turn) for event in run.journal.of("entry") if event.name == "turn"]
    return [msgspec.json.decode(run.start.plan, type=Turn), *later]


def minutes(run: Run, number: int) -> Minutes:
    turn = turns(run)[number - 1]
    return Minutes(run, turn.plan, turn.snapshot or run.start.snapshot, f"t{number}-")


def outcomes(run: Run) -> list[Outcome]:
    return [event.read(Outcome) for event in run.journal.of("step") if event.name.endswith("-outcome")]


def is_held(run: Run, outcome: Outcome) -> bool:
    item = run.item(f"turn {outcome.number}")
    return outcome.showing == "held" and not any((each.item, each.choice) == (item, "release") for each in run.actions)


def following(run: Run, turn: Turn) -> Turn:
    """The turn, with what each seat said before. It is never shown what the others said."""
    before = tuple(
        (outcome.question, {row.seat: row.text for row in outcome.ledger.positions()}) for outcome in outcomes(run)
    )
    return msgspec.structs.replace(turn, plan=msgspec.structs.replace(turn.plan, before=before))
