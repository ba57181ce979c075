"""The panel from Round 0 to the last match, in the order of core/METHODOLOGY.md."""

import re

from tribunal import disk, templating
from tribunal.errors import BadInput
from tribunal.ledger.entries import Correction
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.replies.types import Report
from tribunal.ledger.state import LedgerState
from tribunal.ledger.steps import LedgerSteps
from tribunal.protocols.panel import rules
from tribunal.protocols.panel.checks import Checks
from tribunal.protocols.panel.state import PanelState
from tribunal.runs.caller import Caller, NeedsUser

FILE = "match.md"


async def proceed(state: PanelState, caller: Caller) -> None:
    if len(state.run.names) < 2:
        raise BadInput(f'{state.run.shown} is one seat\'s part in a study. Go on with "tribunal study".')
    if state.plan.parts:
        await caller.together({part.scope: deliberate(part, caller) for part in state.parts})
        state.catch_up()
    else:
        await deliberate(state, caller)
    await Checks(state, caller).look_for_sandbox()


async def deliberate(state: LedgerState, caller: Caller) -> None:
    steps, checks = LedgerSteps(state, caller), Checks(state, caller)
    await checks.rerun_earlier()
    await steps.round("r0")
    await steps.match()
    if state.plan.pause:
        pause(state)
    await checks.run_fair()
    if state.plan.challenge and rules.challenge_due(state.ledger):
        await challenge(steps, checks)

    if rules.round_1_due(state.ledger) or steps.begun("r1"):
        await steps.round("r1")
        await checks.run_repairs()
    # Open positions are matched again only once: now if a concession suggests that they have met, else at the end.
    if rules.rematch_due(state.ledger) and rules.position_conceded(state.ledger) and not steps.begun("r2"):
        await steps.match("rematch")
    if rules.round_2_due(state.ledger) or steps.begun("r2"):
        await steps.round("r2")
        await checks.run_repairs()
    if rules.rematch_due(state.ledger):
        await steps.match("rematch")


async def challenge(steps: LedgerSteps, checks: Checks) -> None:
    await steps.round("challenge")
    testable = any(claim.assigned and claim.check and claim.standing for claim in steps.ledger.assertions())
    if steps.caller.sandbox and testable:
        await steps.match("fair")
        await checks.run_fair()


def pause(state: LedgerState) -> None:
    run, ledger = state.run, state.ledger
    if "correction" in ledger.steps:
        return
    if (run.folder / FILE).exists():
        state.enter("correction", Correction(_read(disk.read_text(run.folder / FILE, "match"), ledger)))
        return
    disk.write(run.folder / FILE, templating.render("templates/match.md", ledger=ledger, who=run.names))
    raise NeedsUser(
        'the comparison of claims is in RUN/match.md. Correct it if it is wrong, then run "tribunal resume RUN".'
    )


def _read(page: str, ledger: Ledger) -> Report:
    found: dict[str, list[tuple[str, ...]]] = {"SAME": [], "CONFLICT": [], "FAIR": []}
    for number, line in enumerate(page.split("\n"), 1):
        said = re.match(r"(?i)[\s*-]*(SAME|CONFLICT|FAIR)\b:?(.*)", line)
        if not said:
            continue
        label, ids = said[1].upper(), tuple(dict.fromkeys(re.findall(r"\w+", said[2].upper())))
        if unknown := [id for id in ids if id not in ledger.claims or not ledger.claims[id].standing]:
            raise BadInput(f"{FILE}:{number}: {unknown[0]} is not the id of a claim, or that claim was dropped.")
        if label != "FAIR" and len(ids) < 2:
            raise BadInput(f"{FILE}:{number}: {label} needs two ids.")
        if label == "SAME" and len({id[1:] if ledger.claims[id].position else "" for id in ids}) > 1:
            raise BadInput(f"{FILE}:{number}: a position can be the same only as another on its question.")
        found[label].append(ids)
    return Report(tuple(found["SAME"]), tuple(found["CONFLICT"]), tuple(id for ids in found["FAIR"] for id in ids))
