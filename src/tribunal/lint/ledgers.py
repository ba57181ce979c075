"""Rules for ledgers."""

import re
from collections import defaultdict
from functools import cache
from itertools import islice
from string import ascii_uppercase
from typing import get_args

from tribunal import limits
from tribunal.ledger.replies.reader import read_answer
from tribunal.lint import pages
from tribunal.lint.folder import Record
from tribunal.lint.ledger_reader import Row, ids
from tribunal.lint.rule import Faults, rule
from tribunal.records.terms import Provenance, Severity, Status
from tribunal.replies import words

COLUMNS = ("id", "author", "claim", "evidence", "provenance", "confidence", "falsifier", "status")
_NOT_OF_A_POSITION = ("evidence", "confidence", "falsifier")
_GRAVEST_FIRST = (*get_args(Severity), None)
_EVERYONE = {"both", "all", "both seats", "all seats"}


def rows(ledger: Record) -> list[Row]:
    """Those whose cells line up with the header. L002 reports the rest, once."""
    return [row for row in ledger.table.rows if not row.surplus] if ledger.table else []


@rule("L001")
def missing_column(ledger: Record) -> Faults:
    if not ledger.table or not ledger.table.rows:
        yield ledger.table.line if ledger.table else 1, "the ledger has no table of claims, or no claim in it"
        return
    for column in COLUMNS:
        if column not in ledger.table.columns:
            yield ledger.table.line, f"the table has no {column} column"


@rule("L002")
def missing_field(ledger: Record) -> Faults:
    for row in ledger.table.rows if ledger.table else ():
        assert ledger.table
        owed = [c for c in COLUMNS if c in ledger.table.columns and not (row.is_position and c in _NOT_OF_A_POSITION)]
        if row.surplus:
            yield (
                row.line,
                f"{row.id} has more cells than the table has columns. Write a pipe character in a cell as \\|",
            )
        elif empty := [column for column in owed if not row[column]]:
            yield row.line, f"{row.id or 'a row'} has no {' or '.join(empty)}"


@rule("L003")
def repeated_id(ledger: Record) -> Faults:
    for row in rows(ledger):
        assert ledger.table
        if row.id and (first := ledger.table.by_id[row.id]) is not row:
            yield row.line, f"{row.id} is already used on line {first.line}"


@rule("L004")
def unknown_status(ledger: Record) -> Faults:
    for row in rows(ledger):
        if row["status"] and not row.status:
            yield row.line, f'{row.id} has the status "{row["status"]}". Use one of {", ".join(get_args(Status))}'


@rule("L005")
def unknown_provenance(ledger: Record) -> Faults:
    for row in rows(ledger):
        if row["provenance"] and not row.provenance:
            known = ", ".join(get_args(Provenance))
            yield row.line, f'{row.id} has the provenance "{row["provenance"]}". Use one of {known}'


@rule("L006")
def unreadable_value(ledger: Record) -> Faults:
    for row in rows(ledger):
        if row["confidence"] and None in row.confidences and not words.is_nothing(row["confidence"]):
            yield row.line, f'the confidence of {row.id}, "{row["confidence"]}", is not from 0 to 1'
        if not words.is_nothing(row["severity"]) and not words.severity(row["severity"]):
            yield row.line, f'the severity of {row.id}, "{row["severity"]}", is not blocker, major or minor'
        if not words.is_nothing(row["citation"]) and not row.citation:
            yield row.line, f'the citation result of {row.id}, "{row["citation"]}", is not a known one'


@rule("L007", compares=True)
def not_verbatim(ledger: Record) -> Faults:
    answers = ledger.folder.answers
    for row in rows(ledger):
        own, said = _own_answers(ledger, row), _gist(row["claim"])
        if own and not any(said in answers[name][1] for name in own):
            yield row.line, f"{row.id} is not in its seat's words: it is not in {', '.join(own[:4])}"


@rule("L008")
def agreed_without_every_seat(ledger: Record) -> Faults:
    agreed = {row.id: row for row in rows(ledger) if row.status == "agreed-r0"}
    # A run may keep a blocker from a seat that was excused before it gave a position.
    seated = (row for row in rows(ledger) if row.is_position or not ledger.is_as_written)
    seats = {author for row in seated for author in row.authors} - _EVERYONE - {"owner", "user", "orchestrator"}
    in_order = sorted(seats)
    # A claim that covers two may be settled by its own check, and leave them as they were.
    made = agreed | {row.id: row for row in rows(ledger) if row.status in ("verified", "refuted")}
    for row in agreed.values():
        same = ids(re.split(r"(?i)conflict", f"{row['status']} {row['links']}")[0])
        fellows = [letter + row.id[1:] for letter in ascii_uppercase] if row.is_position else same
        backers = {author for id in {row.id, *fellows} if id in made for author in made[id].authors}
        missing = list(islice((seat for seat in in_order if seat not in backers), limits.SEATS))
        if backers and not backers & _EVERYONE and (len(backers) < 2 or missing):
            absent = ", ".join(missing).upper() or "no other seat"
            yield row.line, f"{row.id} is agreed-r0, but not every seat made it (missing: {absent})"


@rule("L009")
def settled_without_a_check(ledger: Record) -> Faults:
    about_checks = re.compile(r"check|oracle|verif|finding")
    recorded = {
        id: block.text
        for block in ledger.blocks
        if any(map(about_checks.search, block.headings)) and len(block.columns) < len(COLUMNS)
        if ledger.is_as_written or not re.search(r"(?i)\b(?:not (?:yet )?(?:been )?run|pending|to do)\b", block.text)
        for id in ids(block.text)
    }
    # One paragraph may tell of every claim.
    named, outcomes = cache(lambda told: set(ids(told))), cache(lambda told: set(re.findall("HOLDS|REFUTED", told)))
    for row in rows(ledger):
        told = recorded.get(row.id) or (
            row["status"] if re.search(r"(?i)check|test|\bran\b|`.+`|HOLDS", row["status"][8:]) else ""
        )
        alone = not ledger.is_as_written and named(told) <= {row.id}
        opposite = {"verified": {"REFUTED"}, "refuted": {"HOLDS"}}.get(row.status or "")
        if opposite and not told:
            yield row.line, f"{row.id} is {row.status}, but no check of it is recorded under Checks"
        elif alone and outcomes(told) == opposite:
            yield row.line, f"{row.id} is {row.status}, but its recorded check says otherwise"
        elif row.provenance == "VERIFIED" and row.status and row.status != "verified":
            yield row.line, f"{row.id} has the provenance VERIFIED, but its status is {row.status}"


@rule("L010")
def stands_on_a_failed_citation(ledger: Record) -> Faults:
    for row in rows(ledger):
        if row.citation in ("failed", "outside") and row.status not in ("dropped", "verified", "refuted", None):
            yield row.line, f"the citation of {row.id} is {row.citation}, so it must be dropped"


@rule("L011")
def no_stop_rule(ledger: Record) -> Faults:
    named = (
        block
        for block in ledger.blocks
        if not block.columns and not block.is_heading
        if any("stop" in heading for heading in block.headings[-1:]) or re.search(r"(?i)stop[ _-]rule\W+\w", block.text)
    )
    if rows(ledger) and not any(named):
        yield ledger.text.rstrip().count("\n") + 1, "the ledger does not name the rule that stopped the run"


@rule("L012")
def one_seat(ledger: Record) -> Faults:
    authors = {author for row in rows(ledger) for author in row.authors}
    if len(authors) == 1 and not authors & _EVERYONE and ledger.table:
        yield ledger.table.line, "every claim is from one seat, and a panel needs two"


@rule("L013", compares=True)
def not_the_journals_rows(ledger: Record) -> Faults:
    claims, table = ledger.folder.journalled_claims, ledger.table
    for id, claim in claims.items() if table else ():
        assert table
        row = table.by_id.get(id)
        if not row:
            yield table.line, f"the journal has a claim {id}, and the ledger does not"
        elif row.status and row.status != claim.status:
            yield row.line, f"{id} is {row.status}, but the journal has {claim.status}"
        elif "severity" in table.columns and words.severity(row["severity"]) != claim.severity:
            yield row.line, f"the journal has the severity {claim.severity or 'none'} for {id}"


@rule("L014", compares=True)
def not_the_answers_severity(ledger: Record) -> Faults:
    """For a panel run by hand. Where there is a journal, L013 knows better."""
    severities = cache(lambda name: _severities(ledger.folder.read(name).decode("utf-8-sig", "replace")))
    for row in () if ledger.folder.journalled_claims else rows(ledger):
        said, typed = _gist(row["claim"]), words.severity(row["severity"])
        if not said or row.is_position or not (typed or words.is_nothing(row["severity"])):
            continue
        own = _own_answers(ledger, row)
        given = {severity: name for name in own for severity in _given(severities(name), said)}
        revised = {severity for name in own for severity in severities(name).get(f"M{row.id[1:]}", ())}
        if given and typed not in {*given, *revised}:
            worst = min(given, key=_GRAVEST_FIRST.index)
            graver = _GRAVEST_FIRST.index(typed) < _GRAVEST_FIRST.index(worst)
            # A merged row may bear its other seat's severity. A table with no such column hides only a blocker.
            if not (graver and len(row.authors) > 1) and ("severity" in row.cells or worst == "blocker"):
                yield (
                    row.line,
                    f"the severity of {row.id} is {typed or 'none'}, but {given[worst]} has {worst or 'none'}",
                )


def _own_answers(ledger: Record, row: Row) -> list[str]:
    answers, seats = ledger.folder.answers, {row.id[:1].lower(), *row.authors}
    own = [
        name
        for name, (letter, _) in answers.items()
        if letter in seats or any(len(author) > 2 and author in name.lower() for author in row.authors)
    ]
    return own or [name for name, (letter, _) in answers.items() if not letter]


def _gist(claim: str) -> str:
    return pages.gist(claim).strip('"')


def _severities(raw: str) -> dict[str, list[Severity | None]]:
    """By the gist of each claim in an answer, and by the name (`M2`) of each whose severity it revises."""
    answer = read_answer(raw)
    found: dict[str, list[Severity | None]] = defaultdict(list)
    for block in answer.blocks:
        found[_gist(block.text)].append(block.severity)
    for move in (move for move in answer.moves if move.severity):
        found[move.target].append(move.severity)
    return found


def _given(severities: dict[str, list[Severity | None]], said: str) -> list[Severity | None]:
    """A row may hold only a part of its claim."""
    return severities.get(said) or next((each for text, each in islice(severities.items(), 100) if said in text), [])
