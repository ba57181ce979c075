"""The geometry of the small chart that shows a claim's confidence through the rounds."""

from dataclasses import dataclass

from tribunal.ledger.claim import Claim

WIDTH, HEIGHT = 168, 56
_LEFT, _STEP, _TOP, _BOTTOM = 24, 60, 8, 48


@dataclass(frozen=True)
class Point:
    x: int
    y: int
    figure: float
    round: str
    seat: str
    objects: bool = False


@dataclass(frozen=True)
class Path:
    own: list[Point]
    readers: list[Point]
    withdrawn: bool


def column(index: int) -> int:
    return _LEFT + _STEP * index


def path(claim: Claim, rounds: tuple[str, ...]) -> Path:
    def point(round: str, figure: float, seat: str, objects: bool = False) -> Point:
        x = column(rounds.index(round) if round in rounds else 0)
        return Point(x, int(_BOTTOM - figure * (_BOTTOM - _TOP)), figure, round, seat, objects)

    said = {
        wording.round if wording.round in rounds else rounds[0]: wording.confidence
        for wording in (*claim.earlier, claim.wording)
    }
    own: list[Point] = []
    for round in rounds:
        # A claim that its author does not name in a round is kept as it was.
        kept = own[-1].figure if own and claim.standing else None
        if (figure := said.get(round, kept)) is not None:
            own.append(point(round, figure, claim.seat))
    readers = [point(r.round, r.probability, r.seat, r.objects) for r in claim.rebuttals if r.probability is not None]
    return Path(own, readers, claim.withdrawal is not None)
