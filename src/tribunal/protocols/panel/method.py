"""The panel from Round 0 to the retro. The freeze is in `hearing.convene`."""

from tribunal.errors import BadInput
from tribunal.hearing.sitting import Sitting
from tribunal.protocols.panel.checks import challenge, note_consent, run_fair_checks
from tribunal.protocols.panel.conclude import conclude, faults, view
from tribunal.protocols.panel.docket import Docket
from tribunal.protocols.panel.pause import pause
from tribunal.records import verdict as rules
from tribunal.records.verdict import RULES
from tribunal.runs.clerk import Clerk

__all__ = ["RULES", "faults", "proceed", "view"]


async def proceed(clerk: Clerk) -> None:
    """Call it again, and it goes on from wherever the journal ends."""
    if len(clerk.run.names) < 2:
        raise BadInput(f'{clerk.run.shown} is one seat\'s part in a study. Go on with "tribunal study".')
    docket = Docket(clerk.run)
    if not docket.conclusion:
        await deliberate(docket, Sitting(docket, clerk))
    conclude(docket)


async def deliberate(docket: Docket, sitting: Sitting) -> None:
    note_consent(sitting)
    await sitting.round("r0")
    await sitting.match()
    if docket.plan.pause:
        pause(docket)
    await run_fair_checks(sitting)
    if docket.plan.challenge and rules.challenge_due(docket.ledger):
        await challenge(sitting)

    if rules.round_1_due(docket.ledger) or sitting.begun("r1"):
        await sitting.round("r1")
    # Open positions are matched again only once: now if a concession suggests that they have met, else at the end.
    if rules.rematch_due(docket.ledger) and rules.position_conceded(docket.ledger) and not sitting.begun("r2"):
        await sitting.match("rematch")
    if rules.round_2_due(docket.ledger) or sitting.begun("r2"):
        await sitting.round("r2")
    if rules.rematch_due(docket.ledger):
        await sitting.match("rematch")
