"""Enter what happened into the ledger."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import chain, combinations

from msgspec.structs import replace

from tribunal.ledger import groups, hypotheses, repeats, status
from tribunal.ledger.claim import Claim
from tribunal.ledger.entries import (
    Correction,
    Decided,
    DroppedSeat,
    Entry,
    Finding,
    Match,
    Rerun,
    Round,
    Skipped,
    Statement,
)
from tribunal.ledger.ledger import Conflict, Ledger, Terms
from tribunal.ledger.remarks import Remark
from tribunal.records.brief import Amendment
from tribunal.records.terms import CheckRun


def fold(terms: Terms, entries: Iterable[Entry]) -> Ledger:
    return reduce(enter, entries, Ledger(terms))


def enter(ledger: Ledger, entry: Entry) -> Ledger:
    if ledger.decided and _outdates(entry, ledger.decided):
        ledger = replace(ledger, decided=None)
    match entry:
        case Round():
            ledger = _round(ledger, entry)
        case Match():
            ledger = _match(ledger, entry)
        case Correction():
            ledger = _correction(ledger, entry)
        case Amendment():
            ledger = replace(ledger, amendments=(*ledger.amendments, entry))
        case CheckRun():
            ledger = replace(ledger, checks=(*ledger.checks, entry))
        case Rerun():
            ledger = replace(ledger, reruns=ledger.reruns | {entry.run.claim: entry.run})
        case Finding() if entry.claim in ledger.remarks:
            ruled = replace(
                ledger.remarks[entry.claim], ruling=entry.holds, withdrawal=None if entry.holds else entry.how
            )
            ledger = replace(ledger, remarks=ledger.remarks | {ruled.id: ruled})
        case Finding():
            ledger = replace(ledger, findings=(*ledger.findings, entry))
        case Decided():
            ledger = replace(ledger, decided=entry)
        case Skipped():
            ledger = replace(ledger, skipped=(*ledger.skipped, *entry.claims))
        case DroppedSeat():
            ledger = replace(ledger, excused=(*ledger.excused, entry.seat))
    # Not before the match, in which a seat may say that its claim is a dismissed one.
    if isinstance(entry, Round | Match) and "match" in ledger.steps:
        recalled = repeats.rulings(ledger, entry.reports if isinstance(entry, Match) else {})
        ledger = replace(ledger, findings=(*ledger.findings, *recalled))
    return status.classify(ledger)


def _outdates(entry: Entry, decided: Decided) -> bool:
    """A person decided on what they had read. A new question undoes that, and a new defect undoes a yes."""
    holds = (isinstance(entry, CheckRun) and entry.outcome == "holds") or (isinstance(entry, Finding) and entry.holds)
    return isinstance(entry, Amendment | Round) or (holds and decided.stance == "ship")


def _round(ledger: Ledger, entry: Round) -> Ledger:
    claims = dict(ledger.claims)
    unread, unread_artifacts = dict(ledger.unread), dict(ledger.unread_artifacts)
    remarks, readings = dict(ledger.remarks), dict(ledger.readings)
    for statement in entry.statements:
        _apply(claims, remarks, statement, entry.name)
        seat = statement.seat
        if statement.reading and readings.get(seat) != "vague":
            readings[seat] = statement.reading
        if statement.unread and statement.unread not in unread.get(seat, ""):
            unread[seat] = f"{unread.get(seat, '')}\n{statement.unread}".strip()
        if statement.unread_artifacts:
            unread_artifacts[seat] = tuple(sorted({*unread_artifacts.get(seat, ()), *statement.unread_artifacts}))

    # A match was about the old words, so it does not carry over to new ones.
    reworded = {id for id, before in ledger.claims.items() if claims[id].text != before.text}
    changed = any(
        before.relevant and (id in reworded or claims[id].withdrawal != before.withdrawal)
        for id, before in ledger.claims.items()
        if not before.position
    )
    return replace(
        ledger,
        claims=dict(sorted(claims.items(), key=lambda row: (row[1].seat, bool(row[1].position), len(row[0]), row[0]))),
        seats=ledger.seats or tuple(each.seat for each in entry.statements if not each.is_salvaged),
        steps=(*ledger.steps, entry.name),
        same=tuple(pair for pair in ledger.same if reworded.isdisjoint(pair)),
        changed=(*ledger.changed, entry.name) if changed else ledger.changed,
        unread=unread,
        needs=ledger.needs | {each.seat: each.needs for each in entry.statements if each.needs},
        violations=ledger.violations | {each.seat: each.violation for each in entry.statements if each.violation},
        unread_artifacts=unread_artifacts,
        amendments_sent=max(ledger.amendments_sent, entry.amendments),
        masked=tuple(sorted({*ledger.masked, *entry.masked})),
        notes=(*ledger.notes, *(note for statement in entry.statements for note in statement.notes)),
        remarks=remarks,
        readings=readings,
        seen=(*ledger.seen, *((at, each.seat) for each in entry.statements for at in each.saw)),
        broken=(*ledger.broken, *(broken for each in entry.statements for broken in each.broken)),
        intended=(*ledger.intended, *(intended for each in entry.statements for intended in each.intended)),
    )


def _apply(claims: dict[str, Claim], remarks: dict[str, Remark], statement: Statement, round: str) -> None:
    remarks.update((remark.id, remark) for remark in statement.remarks)
    for id, rebuttal in statement.rebuttals.items():
        claims[id] = replace(claims[id], rebuttals=(*claims[id].rebuttals, rebuttal))
    for revision in statement.revisions:
        old = claims[revision.claim]
        confidence = old.confidence if revision.confidence is None else revision.confidence
        new = replace(old, text=revision.text, confidence=confidence, severity=revision.severity or old.severity)
        if again := revision.restated:
            new = replace(
                new, evidence=again.evidence, citation=again.citation, rests_on=again.rests_on or old.rests_on
            )
        if new != old:
            claims[old.id] = replace(new, round=round, earlier=(*old.earlier, old.wording))
    for id, why in statement.withdrawals.items():
        if id in remarks:
            remarks[id] = replace(remarks[id], withdrawal=why)
        else:
            claims[id] = replace(claims[id], withdrawal=why)
    claims.update((claim.id, claim) for claim in statement.claims)
    for new in statement.positions:
        old = claims.setdefault(new.id, new)
        if (new.text, new.position, new.rests_on) != (old.text, old.position, old.rests_on):
            claims[new.id] = replace(new, earlier=(*old.earlier, old.wording), rebuttals=old.rebuttals)


def _match(ledger: Ledger, entry: Match) -> Ledger:
    claims = ledger.claims
    reports = {seat: report for seat, report in entry.reports.items() if report}
    conflict = {seat: groups.pairs(report.conflict, claims) for seat, report in reports.items()}
    fair: dict[str, set[str]] = defaultdict(set)
    for seat, report in reports.items():
        for id in report.fair:
            fair[id].add(seat)

    def unanimous(pair: tuple[str, str]) -> bool:
        return all(pair in conflict.get(seat, {}) for seat in ledger.seats)

    def superseded(pair: tuple[str, str]) -> bool:
        return entry.name == "match" or all(claims[id].position for id in pair)

    everyone = set(ledger.seats)
    called_fair = (id for id, by in fair.items() if claims[id].check and by | {claims[id].seat} >= everyone)
    steps, remarks = (*ledger.steps, entry.name), _judged(ledger, entry)
    ledger = replace(ledger, steps=steps, fair=(*ledger.fair, *called_fair), remarks=remarks)
    if entry.name == "fair":
        return ledger
    silent = [seat for seat, report in entry.reports.items() if report is None]
    ledger = replace(
        ledger,
        same=(
            *(pair for pair in ledger.same if not superseded(pair)),
            *groups.agreed({seat: report.same for seat, report in reports.items()}, claims),
        ),
        conflicts=(
            *(known for known in ledger.conflicts if not superseded(known.pair)),
            *(Conflict(pair, unanimous(pair)) for pair in dict.fromkeys(chain(*conflict.values()))),
        ),
        scores=_scores(entry),
        unmatched=tuple(sorted({*ledger.unmatched, *silent})),
        masked=tuple(sorted({*ledger.masked, *entry.masked})),
    )
    return _matched(ledger) if entry.name == "match" else ledger


def _judged(ledger: Ledger, entry: Match) -> dict[str, Remark]:
    """Any seat may say that a remark is an objection. Only its own can clear it, or all others once it has left."""
    remarks = ledger.remarks | {remark.id: remark for remark in entry.remarks}
    reports = {seat: report for seat, report in entry.reports.items() if report}
    for id, remark in remarks.items():
        clearing = {seat for seat, report in reports.items() if id in report.clear}
        judges = set(ledger.seats) - {remark.seat} if remark.seat in ledger.excused else {remark.seat}
        flagged = remark.flagged or any(id in report.objections for report in reports.values())
        remarks[id] = replace(remark, flagged=flagged, cleared=remark.cleared or judges <= clearing)
    return remarks


def _scores(entry: Match) -> dict[str, tuple[tuple[float, ...], ...]]:
    """Only from seats that rated every answer: a mean over different raters would measure the raters."""
    ratings = [report.scores for report in entry.reports.values() if report]
    rated = sorted({id for rating in ratings for id in rating})
    whole = [rating for rating in ratings if len(rating) == len(rated)]
    return {id: tuple(rating[id] for rating in whole) for id in rated if whole}


def _correction(ledger: Ledger, entry: Correction) -> Ledger:
    same, conflicts = (set(groups.pairs(each, ledger.claims)) for each in (entry.report.same, entry.report.conflict))
    known = {conflict.pair: conflict for conflict in ledger.conflicts}
    fair = tuple(id for id in entry.report.fair if ledger.claims[id].check)
    changed = (same, conflicts, set(fair)) != (set(ledger.same), set(known), set(ledger.fair))
    return _matched(
        replace(
            ledger,
            steps=(*ledger.steps, "correction"),
            same=tuple(sorted(same)),
            conflicts=tuple(known.get(pair, Conflict(pair)) for pair in sorted(conflicts)),
            fair=fair,
            notes=(*ledger.notes, *(["The user corrected the match."] if changed else [])),
        )
    )


def _matched(ledger: Ledger) -> Ledger:
    """Add the conflicts that need no seat to point them out, and note where the seats agreed."""
    linked = status.classify(ledger)
    about = [claim for claim in linked.assertions() if claim.about and claim.standing]
    pairs = [(a.id, b.id) for a, b in combinations(about, 2) if a.about == b.about and a.fixed != b.fixed]
    fresh = {(min(pair), max(pair)) for pair in (*pairs, *hypotheses.differing_cells(linked))}
    fresh -= {conflict.pair for conflict in ledger.conflicts}
    agreed = (number for number in ledger.questions if status.same_positions(linked, number) and not ledger.terms.sides)
    return replace(ledger, conflicts=(*ledger.conflicts, *map(Conflict, sorted(fresh))), agreed=tuple(agreed))
