"""A remark: words of a seat that are no claim, kept under its name."""

from typing import Literal, get_args

from tribunal.records.value import Value

Hold = Literal["never", "if-flagged", "until-cleared", "until-withdrawn"]
"""When a remark keeps its seat's `ship` from counting, from the weakest hold to the strongest."""
HOLDS: tuple[Hold, ...] = get_args(Hold)
SHOWN = 6000
"""The characters of a remark that a prompt or a verdict has room for."""


class Remark(Value, frozen=True):
    id: str
    """Such as `AX1`."""
    seat: str
    round: str
    text: str
    where: str
    hold: Hold
    flagged: bool = False
    """A seat said in the match that it is an objection or a condition."""
    cleared: bool = False
    """Its own seat said in the match that it is neither."""
    withdrawal: str | None = None
    ruling: bool | None = None
    """Whether the owner found that it stands."""

    @property
    def stands(self) -> bool:
        if self.ruling is not None:
            return self.ruling
        if self.withdrawal is not None or self.hold == "never":
            return False
        return self.flagged or self.hold == "until-withdrawn" or (self.hold == "until-cleared" and not self.cleared)

    @property
    def excerpt(self) -> str:
        return self.text if len(self.text) <= SHOWN else f"{self.text[:SHOWN]}… (the rest is in calls/)"
