"""The seats' checks. They run only with the user's consent."""

import time

from tribunal.hearing.sitting import Sitting
from tribunal.records import verdict as rules
from tribunal.records.entries import Skipped

ASKED, DECLINED = "checks asked for", "checks declined"


def note_consent(sitting: Sitting) -> None:
    """The journal records that checks were asked for. It never gives the consent, since a run may be anyone's."""
    if sitting.clerk.sandbox:
        sitting.run.step(ASKED, bool, lambda: True)
    elif sitting.run.recall(ASKED, bool):
        sitting.run.note(note := "This run began with the seats' checks switched on, and went on without them.")
        sitting.clerk.progress.say(f'{note} To run them, use "tribunal resume --checks sandbox" or "tribunal settle".')


async def run_fair_checks(sitting: Sitting) -> None:
    run, sandbox, progress = sitting.run, sitting.clerk.sandbox, sitting.clerk.progress
    due = rules.fair_checks_due(sitting.ledger)
    lost_consent = not sandbox and run.recall(ASKED, bool) and not run.recall(DECLINED, bool)
    if lost_consent and (skipped := tuple(claim.id for claim in due if claim.id not in sitting.ledger.skipped)):
        sitting.minutes.enter("skipped", Skipped(skipped))
    for claim in due:
        if sandbox and claim.check:
            progress.started("check", claim.id)
            began = time.monotonic()
            result = await sandbox.run(claim.id, claim.check, run.start.snapshot, run.root, "fair")
            sitting.minutes.enter("check", result)
            progress.finished("check", claim.id, time.monotonic() - began, result.outcome)


async def challenge(sitting: Sitting) -> None:
    await sitting.round("challenge")
    testable = any(claim.assigned and claim.check and claim.standing for claim in sitting.ledger.assertions())
    if sitting.clerk.sandbox and testable:
        await sitting.match("fair")
        await run_fair_checks(sitting)
