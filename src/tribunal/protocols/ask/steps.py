"""One turn of `ask`: the seats answer alone, match their answers, and check again what they disagree on."""

from datetime import UTC, datetime

from tribunal.ledger import divergence
from tribunal.ledger.divergence import Divergence
from tribunal.ledger.state import LedgerState
from tribunal.ledger.steps import LedgerSteps
from tribunal.protocols.ask import rules
from tribunal.protocols.ask.state import AskState
from tribunal.protocols.ask.types import Outcome, Turn
from tribunal.runs import escalation
from tribunal.runs.caller import Caller, NeedsUser


async def proceed(state: AskState, caller: Caller) -> None:
    run, turns, earlier = state.run, state.turns, state.outcomes
    state.write_logs()
    if len(earlier) < len(turns):
        outcome = await answer(LedgerSteps(state.of_turn(len(turns)), caller), turns[-1], earlier)
        run.step(f"t{outcome.number}-outcome", Outcome, lambda: outcome)
        state.write_logs()

    view = state.view()
    if view.outcome.escalated:
        await escalation.announce(run, view.item, view.events[-1], caller.settings)
    if view.held:
        raise NeedsUser(f'a seat reported a violation, so the answer is held. Read it with "{run.inbox(view.item)}".')


async def answer(steps: LedgerSteps, turn: Turn, earlier: list[Outcome]) -> Outcome:
    state, history = steps.state, [outcome.final.resonance for outcome in earlier]

    def measure(name: str) -> tuple[Divergence, dict[str, str]]:
        """Journalled, since a resumed run comes back here with a ledger that has moved on."""

        def now() -> tuple[Divergence, dict[str, str]]:
            dates = state.dates()
            return divergence.measure(state.ledger, dates, history, turn.limits), dates

        return steps.run.step(f"{state.scope}{name}-measured", tuple[Divergence, dict[str, str]], now)

    await steps.round("r0")
    await steps.match()
    found, dates = measure("match")
    first = found

    times = 0
    while times < rules.REVERIFICATIONS:
        step, before = f"reverify-{times + 1}", found
        packets = rules.to_reverify(state.ledger, found, dates, turn.limits)
        if not packets and not steps.begun(step):
            break
        await steps.reverify(step, packets)
        times, (found, dates) = times + 1, measure(step)
        if found == before:
            break
    return _outcome(state, turn, earlier, first, found, dates, times)


def _outcome(
    state: LedgerState,
    turn: Turn,
    earlier: list[Outcome],
    first: Divergence,
    found: Divergence,
    dates: dict[str, str],
    times: int,
) -> Outcome:
    ledger, limits = state.ledger, turn.limits
    showing, escalated = rules.showing(ledger, found, limits), rules.escalates(ledger, found, limits)
    favoured, weight = (earlier[-1].favoured, earlier[-1].weight * rules.FADE) if earlier else (None, 0.0)
    if showing == "block" and turn.best and turn.best != favoured:
        favoured, weight = turn.best, 1.0
    rungs = {
        "show every view": showing in ("quiet", "block"),
        "ask the user": found.fired("T8"),
        "re-weight": favoured and showing == "block",
        "escalate": escalated,
    }
    return Outcome(
        number=len(earlier) + 1,
        at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        question=turn.plan.brief.questions[0],
        ledger=ledger,
        dates=dates,
        first=first,
        final=found,
        path=(*["re-verify"] * times, *(rung for rung, climbed in rungs.items() if climbed)),
        floor=rules.floor(limits, times),
        showing=showing,
        escalated=escalated,
        order=rules.order(ledger, found, favoured, weight),
        favoured=favoured,
        weight=round(weight, 6),
    )
