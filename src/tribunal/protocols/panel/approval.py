"""The one place that decides approval. A `ship` is given only when the ledger shows every condition to be met."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tribunal.ledger import hypotheses
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import Intended
from tribunal.ledger.ledger import Ledger
from tribunal.ledger.status import grounded, supports_choice
from tribunal.protocols.panel import fixes
from tribunal.records.value import Value


class Unmet(Value, frozen=True):
    """A condition that is not met."""

    code: str
    text: str
    claims: tuple[str, ...] = ()


class _Case(NamedTuple):
    ledger: Ledger
    question: int
    option: str | None
    positions: list[Claim]
    backers: list[Claim]
    """The positions that are for this option. Outside a choice, that is all of them."""


def unmet(ledger: Ledger, question: int, option: str | None = None) -> tuple[Unmet, ...]:
    """What stands in the way of `ship` on this question, or of shipping that option. Empty means `ship`."""
    conditions: tuple[Callable[[_Case], Iterator[Unmet]], ...] = (
        _seats_say_ship,
        _files_were_shown,
        _files_were_read,
        _answers_were_compared,
        _approval_rests_on_the_files,
        _objections_are_resolved,
        _earlier_defects_are_fixed,
        _checks_passed,
    )
    positions = ledger.positions(question)
    backers = [row for row in positions if row.position and row.position.option == option]
    case = _Case(ledger, question, option, positions, backers)
    return (*against_any_stance(ledger, question, option), *(bar for check in conditions for bar in check(case)))


def gaps(ledger: Ledger, question: int) -> tuple[Unmet, ...]:
    """What makes the review fall short of a whole one, whatever the seats recommend and whatever they found."""
    positions = ledger.positions(question)
    ships = [row for row in positions if row.position and row.position.stance == "ship"]
    case = _Case(ledger, question, None, positions, ships)
    conditions = (_files_were_shown, _files_were_read, _answers_were_compared, _checks_passed, _seats_gave_grounds)
    return (*(bar for check in conditions for bar in check(case)), *_remarks_are_resolved(ledger), *_muddles(ledger))


def _muddles(ledger: Ledger) -> Iterator[Unmet]:
    """They are not among the findings, so nothing else would stop a gate."""
    for claim in (claim for claim in ledger.assertions() if claim.muddle and claim.serious):
        if claim.is_muddled or claim.status == "dropped":
            yield Unmet(
                "objection", f"seat {claim.seat} calls {claim.id} a {claim.severity}, but {claim.muddle}", (claim.id,)
            )


def _seats_gave_grounds(case: _Case) -> Iterator[Unmet]:
    ledger = case.ledger
    if len(case.positions) < 2:
        yield Unmet("stance", "fewer than two seats gave a position")
    for row in case.positions:
        own = [c for c in ledger.assertions() if c.seat == row.seat and ledger.terms.is_in_part(c.id, case.question)]
        quoted = (pointer for claim in own for pointer in claim.citation.quoted)
        if ledger.terms.has_artifacts and all(pointer.unchanged for pointer in quoted):
            what = "a changed line" if ledger.terms.diff else "the files"
            yield Unmet("ungrounded", f"seat {row.seat} answered without quoting {what}", (row.id,))
        reasons = (*own, *ledger.reasons(row.rests_on))
        if not (row.position and row.position.stable):
            yield Unmet("stance", f"seat {row.seat} came to no conclusion", (row.id,))
        elif row.position.stance != "ship" and not any(claim.severity for claim in reasons):
            said = f"seat {row.seat} does not approve, and gave no severity to judge that by"
            yield Unmet("objection", said, (row.id,))


def _seats_say_ship(case: _Case) -> Iterator[Unmet]:
    if len(case.positions) < 2 or not case.backers:
        yield Unmet("stance", "fewer than two seats gave a position")
    for row in case.backers:
        if not (row.position and row.position.stable and row.position.stance == "ship"):
            yield Unmet("stance", f"seat {row.seat} does not say ship", (row.id,))


def _files_were_shown(case: _Case) -> Iterator[Unmet]:
    terms = case.ledger.terms
    if terms.unshown and terms.kind == "approval":
        yield Unmet("unshown", f"{_some(terms.unshown)} could not be shown as text, so no seat reviewed it")
    elif terms.nothing_shown:
        yield Unmet("unshown", "no file under review could be shown as text")


def _files_were_read(case: _Case) -> Iterator[Unmet]:
    ledger = case.ledger
    for seat, paths in ledger.unread_artifacts.items():
        yield Unmet("unread", f"seat {seat} did not read {_some(paths)}")
    for seat in (seat for seat, reading in ledger.readings.items() if reading == "vague"):
        yield Unmet("unread", f'seat {seat} did not read everything: "{ledger.unread.get(seat, "")[:200]}"')


def _answers_were_compared(case: _Case) -> Iterator[Unmet]:
    ledger = case.ledger
    for seat in ledger.unmatched if "match" in ledger.steps else ledger.seats:
        yield Unmet("unmatched", f"seat {seat} gave no usable answer in the match (the comparison of claims)")


def _approval_rests_on_the_files(case: _Case) -> Iterator[Unmet]:
    ledger = case.ledger
    for row in case.positions:
        backs_it = row in case.backers
        reasons = ledger.reasons(row.rests_on)
        if not grounded(ledger, row, to_ship=backs_it):
            what = "a changed part of the diff" if ledger.terms.diff else "the files"
            yield Unmet(
                "ungrounded", f"seat {row.seat} gave no reason for {row.id} that correctly quotes {what}", (row.id,)
            )
        elif ledger.terms.has_artifacts and not _has_read(ledger, row.seat):
            yield Unmet(
                "ungrounded",
                f"seat {row.seat} never quoted a file itself: {row.id} relies on other seats' quotations",
                (row.id,),
            )
        if backs_it and not any(reason.standing and reason.status != "surviving-dissent" for reason in reasons):
            yield Unmet(
                "no-reason", f"every reason that seat {row.seat} gave for {row.id} has failed or is disputed", (row.id,)
            )
    yield from _of_shared_mistakes(ledger, case.positions)


def _objections_are_resolved(case: _Case) -> Iterator[Unmet]:
    for claim in blockers(case.ledger, case.question, case.option):
        why = "was dropped because its citation failed, which does not refute it" if claim.status == "dropped" else ""
        yield Unmet("blocker", f"blocker {claim.id} {why or 'is neither refuted nor withdrawn'}", (claim.id,))
    yield from _remarks_are_resolved(case.ledger)


def _remarks_are_resolved(ledger: Ledger) -> Iterator[Unmet]:
    for remark in (remark for remark in ledger.remarks.values() if remark.stands):
        words = remark.text if len(remark.text) <= 200 else f"{remark.text[:200]}…"
        said = f'seat {remark.seat} wrote "{words}" {remark.where}'
        yield Unmet("objection", f"{said}, and has not said that this is no objection ({remark.id})")


def _earlier_defects_are_fixed(case: _Case) -> Iterator[Unmet]:
    """A major may remain, as long as the seats that approve say so."""
    ledger = case.ledger
    raised_again = {claim.about for claim in blockers(ledger, case.question, case.option)}
    for defect in (defect for defect in ledger.terms.earlier if defect.id not in raised_again):
        fate = fixes.fate(ledger, defect.id)
        admitted = any(not claim.fixed and claim.standing for claim in fixes.said_of(ledger, defect.id))
        if fate != "fixed" and (defect.severity == "blocker" or (defect.severity == "major" and not admitted)):
            why = ": its files have not changed" if defect.untouched else ""
            why = ": its check still holds" if fixes.rerun(ledger, defect.id) == "holds" else why
            yield Unmet("blocker", f"the earlier {defect.severity} {defect.id} is not shown to be fixed{why}")


def _checks_passed(case: _Case) -> Iterator[Unmet]:
    ledger, terms = case.ledger, case.ledger.terms
    ran = {run.claim for run in ledger.checks}
    for id in (id for id in ledger.skipped if id not in ran and not ledger.claims[id].ruling):
        yield Unmet(
            "check-skipped",
            f'you asked for checks, and the check of {id} has not run. Run "tribunal settle --run {id}"',
            (id,),
        )
    for name in terms.failed_checks if terms.kind == "approval" else ():
        yield Unmet("check-failed", f'the brief\'s check "{name}" failed')


def against_any_stance(ledger: Ledger, question: int, option: str | None) -> tuple[Unmet, ...]:
    """What overrides a common position, whether or not it is `ship`."""
    backers = [row for row in ledger.positions(question) if row.position and row.position.option == option]
    proven = [c for c in ledger.assertions() if c.assigned and c.status == "verified" and c.severity != "minor"]
    return (
        *(Unmet("hypothesis", fault, (row.id,)) for row in backers if (fault := hypotheses.fault(ledger, row))),
        *(Unmet("challenge", f"the challenge {claim.id} was verified", (claim.id,)) for claim in proven),
    )


def blockers(ledger: Ledger, question: int, option: str | None) -> list[Claim]:
    """Those that count against this question: all, but for one that its author ties to other questions alone."""
    tied: dict[str, set[int]] = {}
    for row in ledger.positions():
        if row.position and row.position.named_reasons and row.position.stance != "ship":
            for reason in ledger.reasons(row.rests_on):
                if reason.seat == row.seat:
                    tied.setdefault(reason.id, set()).add(row.position.question)
    return [
        claim
        for claim in ledger.assertions()
        if claim.severity == "blocker"
        and claim.status not in ("refuted", "overturned")
        and (claim.status == "verified" or not claim.assigned)
        and question in tied.get(claim.id, {question})
        and not supports_choice(ledger, claim, option)
    ]


def called_intended(ledger: Ledger, claim: Claim) -> Intended | None:
    """A proof shows that behaviour changed, and not that the change was unwanted."""
    return next((each for each in ledger.intended if each.claim in (claim.id, *claim.same)), None)


def _has_read(ledger: Ledger, seat: str) -> bool:
    """Conceding a rival's quotation lends a position its ground, and shows nothing of what this seat read."""
    return any(
        (claim.seat == seat and (claim.citation.quoted or claim.status == "verified"))
        or any(rebuttal.seat == seat and rebuttal.citation.quoted for rebuttal in claim.rebuttals)
        for claim in ledger.claims.values()
    )


def _of_shared_mistakes(ledger: Ledger, positions: list[Claim]) -> Iterator[Unmet]:
    ever = [
        {reason.id for reason in ledger.reasons(id for w in (*row.earlier, row.wording) for id in w.rests_on)}
        for row in positions
    ]
    # That they repeated a finding which the owner had already ruled on says nothing of this change.
    recalled = {finding.claim for finding in ledger.findings if finding.recalled or finding.dismissed}
    for claim in (claim for claim in ledger.assertions() if claim.status == "refuted"):
        group = sorted((claim.id, *claim.same))
        if claim.id == group[0] and recalled.isdisjoint(group) and all(not ids.isdisjoint(group) for ids in ever):
            yield Unmet(
                "shared-mistake", f"a reason that all seats shared was refuted ({', '.join(group)})", tuple(group)
            )


def _some(paths: Sequence[str]) -> str:
    return ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")
