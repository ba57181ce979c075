"""The half of a retro that is known at the verdict."""

from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from tribunal import kit, text
from tribunal.ledger import scores
from tribunal.protocols.panel.report import PanelView
from tribunal.records import retro
from tribunal.runs.events import Halt


def first_half(view: PanelView, earlier: str | None) -> str:
    """A new retro; or the earlier one with its counts brought up to date, and what a person wrote in it kept."""
    assert view.verdict
    ledger, run = view.ledger, view.run
    status = Counter(claim.status for claim in ledger.claims.values())
    citations = Counter(claim.citation.result for claim in ledger.claims.values())
    outcome = retro.settled_claims(retro.values(earlier or ""))
    cost = "cost not reported" if run.cost_usd is None else f"${run.cost_usd:.2f}"
    halts: list[Halt] = [event.read(Halt) for event in run.journal.of("halt")]
    values: dict[str, object] = {
        "verdict_mode": view.verdict.mode,
        "verdict_date": view.date,
        "rounds_run": "+".join(ledger.rounds).upper(),
        "stop_rule": view.verdict.stop_rule,
        "seats": ", ".join(
            f"{seat.name} ({', '.join(filter(None, [seat.family, seat.kind, seat.model, 'scripted' * seat.scripted]))})"
            for seat in view.seats
        ),
        "seat_deaths": sum(len(halt.dead) for halt in halts),
        "claims_total": len(ledger.claims),
        "agreed_r0": status["agreed-r0"],
        "disputed": status["disputed"],
        "conceded": status["conceded"],
        "overturned": status["overturned"],
        "verified": status["verified"],
        "refuted": status["refuted"],
        "dropped": status["dropped"],
        "surviving_dissent": status["surviving-dissent"],
        "resolved_by_oracle": status["verified"] + status["refuted"],
        "resolved_by_debate": status["conceded"] + status["overturned"],
        "citations_dropped": citations["failed"] + citations["outside"],
        "citations_unverified": citations["unverified"],
        "cost_notes": f"{text.count(len(run.calls), 'call')}, {view.seconds:.0f} s of seat time, {cost}",
        "brier_by_seat": ", ".join(
            f"{view.who[s.id]} {scores.describe(scores.forecasts(ledger, s.id, outcome))}" for s in view.seats
        ),
    }
    if earlier is None:
        repeats = len(run.calls) - len({(call.step, call.seat) for call in run.calls})
        values["friction"] = f"{text.count(repeats, 'call')} had to be made again" if repeats else "none"
        values["outcome_due"] = date.fromisoformat(view.date) + timedelta(retro.DUE_DAYS)
        form = Path(kit.ROOT, "core/templates/retro.md").read_text("utf-8")
        earlier = form.replace("# Retro", f"# Retro: {text.markdown(view.brief.title)}", 1)
    return retro.with_fields(earlier, {name: text.line(value) for name, value in values.items()})
