"""When a usable answer earns a second try, and what stands afterwards."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from tribunal.ledger import fold, hypotheses, remarks, status
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Round, Statement
from tribunal.ledger.ledger import Terms
from tribunal.ledger.remarks import Found, Remark
from tribunal.ledger.replies.types import Answer
from tribunal.ledger.statement import Occasion, statement, unclear

_GRAVITY = (None, "minor", "major", "blocker")


@dataclass
class Tries:
    """All that one seat has answered in one round. Asking again must not be a way to lose an objection."""

    usable: Statement | None = None
    """The latest."""
    flaws: str = ""
    """What earns it a second try."""
    every: list[Statement] = field(default_factory=list)
    set_aside: tuple[Remark, ...] = ()
    """What the tries so far leave standing, if another replaces them."""
    _of_usable: slice = field(default_factory=lambda: slice(0, 0))

    def add(self, answer: Answer, occasion: Occasion, *, is_usable: bool) -> Statement:
        said, terms = statement(answer, occasion), occasion.ledger.terms
        self.every.append(said)
        start = len(self.set_aside)
        self.keep(remarks.in_set_aside(answer, is_approval=terms.kind == "approval"), occasion)
        if is_usable:
            self.usable, self._of_usable = said, slice(start, len(self.set_aside))
            own = _of_first_round(terms, said) if occasion.round == "r0" else _of_later_round(said)
            self.flaws = "; ".join([*unclear(answer, occasion), *own])
        return said

    def keep(self, found: Iterable[Found], occasion: Occasion) -> None:
        known = [*occasion.ledger.remarks.values(), *self.set_aside]
        if occasion.ledger.terms.quick:  # An `ask` has no round in which to withdraw them, only the match.
            found = [
                (text, where, "until-cleared" if hold == "until-withdrawn" else hold) for text, where, hold in found
            ]
        self.set_aside += occasion.numbered(found, known)

    def standing(self, occasion: Occasion) -> Statement | None:
        """The last usable try, with the objections and the other words of the rest."""
        last = self.usable or Statement(occasion.seat)
        others = [each for each in self.every if each is not last]
        claims, notes = self._with_earlier_defects(last, others, occasion)
        earlier, later = self.set_aside[: self._of_usable.start], self.set_aside[self._of_usable.stop :]
        said = [*earlier, *last.remarks]
        texts = {claim.text for claim in (*claims, *last.positions)}
        found: list[Found] = [(each.text, each.where, each.hold) for each in later]
        rows = (row for each in others for row in (*each.claims, *each.positions))
        found += [(row.text, remarks.OTHER_TRY, "never") for row in rows if row.text not in texts]
        said += occasion.numbered(found, [*occasion.ledger.remarks.values(), *said])
        if any(row.position and row.position.stance != "ship" for row in last.positions):
            # Its stance already says what they might.
            said = [replace(each, hold="never") if each in earlier else each for each in said]
        if not (self.usable or claims or said):
            return None
        violation = last.violation or next((each.violation for each in others if each.violation), "")
        revised = {revision.claim for revision in last.revisions} | last.withdrawals.keys()
        graver = [r for each in others for r in each.revisions if r.severity == "blocker" and r.claim not in revised]
        return replace(
            last,
            claims=tuple(claims),
            revisions=(*last.revisions, *graver),
            notes=(*last.notes, *notes),
            violation=violation,
            broken=tuple({each.run: each for said in (*others, last) for each in said.broken}.values()),
            remarks=tuple(said),
        )

    def _with_earlier_defects(
        self, last: Statement, others: list[Statement], occasion: Occasion
    ) -> tuple[list[Claim], list[str]]:
        earlier = [claim for each in others for claim in each.claims if claim.serious]
        first_number = min(
            (occasion.ledger.terms.nth(each.claims[0].id) for each in self.every if each.claims), default=1
        )
        claims, notes = list(last.claims), []
        for old in earlier:
            at = next((at for at, claim in enumerate(claims) if _restates(claim, old)), None)
            if at is None:
                claims.append(replace(old, id=occasion.id(first_number + len(claims)), rests_on=()))
                notes.append(
                    f"The {old.severity} {claims[-1].id} is from another try of seat {last.seat}, and is kept."
                )
            elif not old.guessed:
                claims[at] = replace(claims[at], severity=max(old.severity, claims[at].severity, key=_GRAVITY.index))
        return claims, notes


def _of_first_round(terms: Terms, said: Statement) -> list[str]:
    """Empty, unless a position is ungrounded or a blocker or a major would be lost."""
    alone = fold.fold(terms, [Round("r0", (replace(said, withdrawals={}),))])
    if terms.quick:
        bare = [c.id[1:] for c in alone.assertions() if status.is_unsupported(alone, c) and not said.violation]
        return (
            [f"claim {', '.join(bare)} has no quotation that is in the files"] if bare and terms.has_artifacts else []
        )
    found = [
        f"claim {terms.nth(c.id)} would be dropped" for c in alone.assertions() if c.serious and c.status == "dropped"
    ]
    for row in alone.positions():
        assert row.position
        if row.position.stable and not status.grounded(alone, row, to_ship=row.position.stance == "ship"):
            place = "a changed line" if terms.diff else "the files"
            found.append(f"no claim that your verdict rests on quotes {place} exactly, with every pointer right")
            break
    found += [fault for row in alone.positions() if (fault := hypotheses.fault(alone, row))]
    answered = {claim.about for claim in said.claims}
    if silent := [defect.id for defect in terms.earlier if defect.id not in answered]:
        found.append(f"it has no FIXED or REMAINS for {', '.join(silent)}")
    struck = [f"{p.place} ({p.why})" for claim in said.claims for p in claim.citation.struck]
    return found + ([f"failed pointers: {', '.join(struck[:20])}"] if found and struck else [])


def _of_later_round(said: Statement) -> list[str]:
    """No match follows, so the seat is asked directly."""
    return ["it says ship, with words that may be an objection"] * any(remark.stands for remark in said.remarks)


def _restates(claim: Claim, old: Claim) -> bool:
    """Only to avoid a duplicate row of one seat's own words: a miss keeps both, and errs toward caution."""
    now, before = (set(re.findall(r"\w+", each.text.lower())) for each in (claim, old))
    is_as_grave = claim.severity and (old.guessed or _GRAVITY.index(claim.severity) >= _GRAVITY.index(old.severity))
    return claim.text == old.text or bool(is_as_grave and 3 * len(now & before) >= len(now | before))
