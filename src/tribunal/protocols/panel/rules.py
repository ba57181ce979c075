"""The verdict, and when to stop: pure functions of the ledger."""

from typing import get_args

from tribunal.ledger import results, status
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.status import positions_differ, same_positions
from tribunal.protocols.panel import approval
from tribunal.protocols.panel.approval import Unmet
from tribunal.records.terms import Mode, Rule, Stance, StopRule
from tribunal.records.value import Value

RULES = 2
"""Raise it with any change to how a status or a mode is derived. Older runs keep what they journalled."""
CAUTION: tuple[Mode, ...] = get_args(Stance)


class Decision(Value, frozen=True):
    question: int
    mode: Mode
    rule: Rule
    option: str | None = None
    claims: tuple[str, ...] = ()
    """The rows that made the rule apply."""
    bars: tuple[Unmet, ...] = ()


class Verdict(Value, frozen=True):
    mode: Mode
    decisions: tuple[Decision, ...]
    stop_rule: StopRule


def derive(*ledgers: Ledger) -> Verdict:
    """A change that is split has a ledger for each part. The verdict is the most cautious of theirs."""
    decisions = tuple(decide(ledger, question) for ledger in ledgers for question in ledger.questions)
    longest = max(ledgers, key=lambda ledger: len(ledger.rounds))
    modes = [decision.mode for decision in decisions]
    # Parts are merged together, so one that must not be merged decides for all.
    mode = "dont" if len(ledgers) > 1 and "dont" in modes else max(modes, key=CAUTION.index)
    return Verdict(mode, decisions, stop_rule(longest))


def decide(ledger: Ledger, question: int) -> Decision:
    rows = ledger.positions(question)
    proven = [claim.id for claim in approval.blockers(ledger, question, None) if claim.status == "verified"]
    meant = {id: said for id in proven if (said := approval.called_intended(ledger, ledger.claims[id]))}
    if ledger.terms.kind == "approval" and (unwanted := tuple(id for id in proven if id not in meant)):
        return Decision(question, "dont", "verified-blocker", claims=unwanted)
    if meant:
        why = (Unmet("intended", f"seat {s.seat} says that the author intended {id}", (id,)) for id, s in meant.items())
        return Decision(question, "human-call", "undecided", None, _ids(rows), tuple(why))

    in_the_way: tuple[Unmet, ...] = ()
    if same_positions(ledger, question):
        stance, option = _common(rows)
        if stance == "ship":
            in_the_way = approval.unmet(ledger, question, option)
        elif stance == "dont" and not any(status.grounded(ledger, row, to_ship=False) for row in rows):
            in_the_way = (
                Unmet("ungrounded", "no seat backed its position with a quotation from the files", _ids(rows)),
            )
        else:
            in_the_way = approval.against_any_stance(ledger, question, option)
        if not in_the_way:
            return Decision(question, stance, "same-position", option, _ids(rows))

    if unstable := [row for row in rows if row.status == "no-stable-position"]:
        return Decision(question, "decide-after-check", "no-stable-position", None, _ids(unstable), in_the_way)
    if pending := [claim for claim in pending_checks(ledger) if claim.status == "surviving-dissent" and claim.relevant]:
        return Decision(question, "decide-after-check", "pending-check", None, _ids(pending), in_the_way)

    favoured = ledger.terms.tie_break
    backers = [row for row in rows if row.position and favoured and row.position.option == favoured]
    if ledger.terms.kind == "choice" and backers and len(backers) < len(rows) and _common(backers)[0] == "ship":
        in_the_way = approval.unmet(ledger, question, favoured)
        if not in_the_way:
            return Decision(question, "ship", "tie-break", favoured, _ids(backers))
    return Decision(question, "human-call", "undecided", None, _ids(rows), in_the_way)


def pending_checks(ledger: Ledger) -> list[Claim]:
    """Not that of a claim that was reworded: it tests the old words."""
    ran = {run.claim for run in ledger.checks}
    claims = (claim for claim in ledger.assertions() if claim.check and claim.id not in ran and not claim.ruling)
    return [claim for claim in claims if claim.withdrawal is None and claim.text == claim.first.text]


def fair_checks_due(ledger: Ledger) -> list[Claim]:
    """Even one on a claim that another check has settled: the two may disagree."""
    ran = {run.claim for run in ledger.checks}
    claims = (ledger.claims[id] for id in sorted(set(ledger.fair) - ran))
    return [
        claim
        for claim in claims
        if (claim.relevant or ledger.terms.proofs) and claim.withdrawal is None and claim.text == claim.first.text
    ]


def challenge_due(ledger: Ledger) -> bool:
    return len(ledger.agreed) == ledger.terms.questions and "r1" not in ledger.steps and not round_1_due(ledger)


def round_1_due(ledger: Ledger) -> bool:
    disputed = any(claim.relevant and claim.status == "disputed" for claim in ledger.claims.values())
    # A seat that ships beside an objection of its own is asked to choose between them.
    ships = {row.seat for row in ledger.positions() if row.position and row.position.stance == "ship"}
    raised = (remark for remark in ledger.remarks.values() if remark.flagged or remark.round == "match")
    torn = any(remark.stands and remark.seat in ships for remark in raised)
    return "r1" not in ledger.steps and (
        disputed or torn or results.is_worth_a_round(ledger) or _unsent_amendment(ledger)
    )


def round_2_due(ledger: Ledger) -> bool:
    if "r1" not in ledger.steps or "r2" in ledger.steps:
        return False
    unresolved = any(positions_differ(ledger, number) or _is_blocked(ledger, number) for number in ledger.questions)
    return ("r1" in ledger.changed and unresolved) or results.is_worth_a_round(ledger) or _unsent_amendment(ledger)


def rematch_due(ledger: Ledger) -> bool:
    reworded = any(row.text != row.first.text for row in ledger.positions())
    return ledger.terms.kind == "open" and reworded and "rematch" not in ledger.steps


def position_conceded(ledger: Ledger) -> bool:
    return any(rebuttal.verb == "concede" for row in ledger.positions() for rebuttal in row.rebuttals)


def stop_rule(ledger: Ledger) -> StopRule:
    alike = not any(positions_differ(ledger, question) for question in ledger.questions)
    if "r1" not in ledger.steps:
        settled = any(claim.ruling and claim.conflicts for claim in ledger.claims.values())
        return "everything settled" if settled else "agreed at Round 0"
    if alike and any(row.status == "conceded" and row.earlier for row in ledger.positions()):
        return "positions converged"
    if "r2" in ledger.steps:
        return "last round"
    dissent = any(claim.relevant and claim.status == "surviving-dissent" for claim in ledger.claims.values())
    if alike and not dissent and not any(_is_blocked(ledger, question) for question in ledger.questions):
        return "everything settled"
    return "positions converged" if alike and ledger.changed else "nothing changed"


def _common(rows: list[Claim]) -> tuple[Stance, str | None]:
    positions = [row.position for row in rows if row.position]
    return max((position.stance or "human-call" for position in positions), key=CAUTION.index), positions[0].option


def _is_blocked(ledger: Ledger, question: int) -> bool:
    stance, option = _common(ledger.positions(question))
    return same_positions(ledger, question) and stance == "ship" and bool(approval.unmet(ledger, question, option))


def _unsent_amendment(ledger: Ledger) -> bool:
    return len(ledger.amendments) > ledger.amendments_sent


def _ids(rows: list[Claim]) -> tuple[str, ...]:
    return tuple(row.id for row in rows)
