"""Rules for verdicts. Those that need the ledger find it in the same folder."""

import re
from collections.abc import Iterator
from itertools import groupby

from tribunal.errors import BadInput
from tribunal.ledger.claim import FALLEN
from tribunal.lint import pages
from tribunal.lint.citing import Passage, is_quoted, modes, passages, rows_of, section
from tribunal.lint.folder import Record
from tribunal.lint.ledger_reader import Row
from tribunal.lint.reasons import Reasons
from tribunal.lint.rule import Faults, rule
from tribunal.records import retro
from tribunal.records.brief import Brief
from tribunal.records.brief_reader import read_brief
from tribunal.replies import words

BELONGS = {
    "agreement": ("agreed-r0",),
    "resolved": ("verified", "refuted", "conceded", "overturned"),
    "dissent": ("surviving-dissent", "no-stable-position"),
}
TITLES = {
    "agreement": "Independent agreement",
    "resolved": "Resolved after Round 0",
    "dissent": "Surviving dissent",
    "record": "Record",
}
_CONCLUDES = re.compile(r"(?i)(?<![\"“])\bthe\s+panel\s+(?:conclude[sd]|agrees that|finds|recommends)\b")
_TEST = re.compile(
    r"(?im)(?:^|[.;(]\s?|\b(?:cheapest|discriminating) )[\s*_]{0,4}"
    r"(?:test|oracle)\b[^:\n]{0,40}?(?::| is| would be| [—–-])[\s*_]*(?!(?:none|n/a|tbd)\W*$)[^\s*_]"
)


@rule("V001")
def unknown_mode(verdict: Record) -> Faults:
    found = list(modes(verdict))
    if not found:
        yield 1, 'the verdict has no "Mode:" line'
    for line, said, mode in found:
        if not mode:
            yield line, f'the mode "{re.split(r"[*(.]", said)[0].strip()}" is not one of {", ".join(retro.MODES)}'


@rule("V002")
def missing_section(verdict: Record) -> Faults:
    present = {section(block) for block in verdict.blocks}
    statuses = {row.status for row in rows_of(verdict).values()}
    for name, title in TITLES.items():
        if name not in present and (name == "record" or (name != "dissent" and statuses & set(BELONGS[name]))):
            yield verdict.text.rstrip().count("\n") + 1, f"the verdict has no {title} section"


@rule("V003", compares=True)
def unknown_claim(verdict: Record) -> Faults:
    rows = rows_of(verdict)
    for passage in passages(verdict) if rows else ():
        yield from ((passage.block.line, f"{id} is not in the ledger") for id in passage.cited if id not in rows)


@rule("V004", compares=True)
def dropped_claim(verdict: Record) -> Faults:
    for passage in passages(verdict):
        says_so = re.search(r"\b(?:was|were|is|are) dropped|\(dropped|^\W*dropped", passage.block.text, re.I)
        if passage.section != "record" and not says_so and not any("dropped" in h for h in passage.block.headings[1:]):
            for row in _rows(verdict, passage.cited):
                if row.status == "dropped":
                    yield passage.block.line, f"{row.id} was dropped, and nothing may rest on it"


@rule("V005", compares=True)
def wrong_section(verdict: Record) -> Faults:
    for passage in passages(verdict):
        name, last = passage.section or "", "".join(passage.block.headings[-1:])
        allowed = BELONGS.get(name)
        if name == "resolved" and re.match(r"\W*by ", last):
            allowed = BELONGS[name][:2] if re.search("check|oracle", last) else BELONGS[name][2:]
        if not allowed or (passage.block.depth > 1 and name != "agreement"):
            continue
        for row in _rows(verdict, passage.subjects or (passage.cited if name == "agreement" else [])):
            if row.status not in (*allowed, "dropped", None) and (name, row.status) != ("dissent", "disputed"):
                yield passage.block.line, f"{row.id} is {row.status}, and does not belong here, under {TITLES[name]}"


@rule("V006", compares=True)
def dissent_left_out(verdict: Record) -> Faults:
    dissent = [passage for passage in passages(verdict) if passage.section == "dissent"]
    shown = {
        id for p in dissent for id in (p.subjects if f"**{''.join(p.subjects[:1])}** (" in p.block.text else p.cited)
    }
    for row in rows_of(verdict).values():
        if row.status in BELONGS["dissent"] and row.id not in shown:
            yield (
                dissent[0].block.line if dissent else 1,
                f"{row.id} is {row.status}, and is not under Surviving dissent",
            )


@rule("V007")
def dissent_without_a_test(verdict: Record) -> Faults:
    dissent = (passage for passage in passages(verdict) if passage.section == "dissent")
    for _, under_one_heading in groupby(dissent, key=_topic):
        entries = list(_entries(list(under_one_heading)))
        tested = [any(map(_has_test, entry)) for entry in entries]
        # Sides on bare lines may share the test that follows them.
        following = tested[-1]
        for entry, has_test in zip(reversed(entries), reversed(tested), strict=True):
            following = has_test if len(entry) > 1 else following
            contested = [row for row in _rows(verdict, entry[0].cited) if row.status == "surviving-dissent"]
            if contested and not following and not has_test and not _has_no_cheap_test(verdict, entry):
                yield (
                    entry[0].block.line,
                    f'the dissent on {contested[0].id} has no test. Add a line that begins "Test:"',
                )


@rule("V008", compares=True)
def concludes_too_much(verdict: Record) -> Faults:
    rows = list(rows_of(verdict).values())
    positions = [row for row in rows if row.is_position] or [row for row in rows if row.status != "open"]
    overall = [row.id for row in positions or rows if row.status != "agreed-r0"]
    for passage in passages(verdict) if rows else ():
        about = _rows(verdict, passage.cited)
        weaker = [row.id for row in about if row.status != "agreed-r0"]
        weaker = weaker if about or passage.section == "agreement" else overall
        for phrase in _CONCLUDES.finditer(passage.block.text):
            if weaker and not is_quoted(verdict, phrase):
                yield (
                    passage.block.line,
                    f'"{" ".join(phrase[0].split())}" is only for agreed-r0, and {weaker[0]} is not',
                )


@rule("V009", compares=True)
def barred_ship(verdict: Record) -> Faults:
    # Position rows may tie a blocker to one question of several. Without them, it counts against each.
    tied = any(row.is_position for row in rows_of(verdict).values())
    shipped = [line for line, _, mode in list(modes(verdict))[: 1 if tied else None] if mode == "ship"]
    bars = list(_bars(verdict)) if shipped else []
    for index, line in enumerate(shipped):
        yield from ((line, f"a condition for ship is not met: {bar}") for bar in bars[: 1 if index else None])


@rule("V010", compares=True)
def not_the_journals_mode(verdict: Record) -> Faults:
    journalled = verdict.folder.journalled_mode
    for line, _, mode in list(modes(verdict))[:1]:
        if mode and journalled is not None and mode != journalled:
            yield line, f"the mode is {mode}, but the journal has {journalled or 'no verdict'}"


@rule("V011", compares=True)
def defect_left_out(verdict: Record) -> Faults:
    cited = {id for passage in passages(verdict) for id in passage.cited}
    for row in rows_of(verdict).values():
        if words.severity(row["severity"]) == "blocker" and row.status not in FALLEN and row.id not in cited:
            yield 1, f"the blocker {row.id} is still open, and the verdict does not mention it"


@rule("V012", compares=True)
def misquoted(verdict: Record) -> Faults:
    """Only where Tribunal set the line: a verdict typed by hand may sum a claim up beside its id."""
    claims = verdict.folder.journalled_claims
    for passage in passages(verdict):
        for claim in (claims[id] for id in passage.subjects[:1] if id in claims):
            quotes = passage.block.text.startswith(f"**{claim.id}** (")
            said = pages.gist(passage.block.text).casefold()
            own = [each.text for each in (*claim.earlier, claim.wording)]
            own += [claim.position.counter] if claim.position and claim.position.counter else []
            if quotes and not any(pages.gist(each).casefold() in said for each in own):
                yield passage.block.line, f"these are not the words of {claim.id} that the journal has"


def _rows(verdict: Record, ids: list[str]) -> list[Row]:
    rows = rows_of(verdict)
    return [rows[id] for id in ids if id in rows]


def _has_no_cheap_test(verdict: Record, entry: list[Passage]) -> bool:
    """A seat may give "none" as its falsifier, and Tribunal then relays that."""
    return verdict.is_as_written and any(passage.block.text.startswith("Test:") for passage in entry)


def _topic(passage: Passage) -> list[str]:
    return [heading for heading in passage.block.headings if not re.search(r"\btests?\b", heading)]


def _entries(dissent: list[Passage]) -> Iterator[list[Passage]]:
    """Each passage that takes up a claim, with what hangs from it."""
    entry: list[Passage] = []
    for passage in dissent:
        hangs_from_heading = bool(entry) and entry[0].block.is_heading and bool(entry[0].cited)
        if entry and passage.cited and passage.block.depth < 2 and not hangs_from_heading:
            yield entry
            entry = []
        entry.append(passage)
    yield entry


def _has_test(passage: Passage) -> bool:
    block = passage.block
    in_a_column = any(
        "test" in column.lower() and cell.strip("- ") for column, cell in zip(block.columns, block.cells, strict=False)
    )
    under_its_heading = not block.is_heading and len(_topic(passage)) < len(block.headings)
    return in_a_column or under_its_heading or bool(_TEST.search(block.text))


def _bars(verdict: Record) -> Iterator[str]:
    """Those that a ledger's table can show."""
    rows, brief = rows_of(verdict), _brief(verdict)
    choice = brief is not None and brief.kind == "choice"
    positions = [row for row in rows.values() if row.is_position]
    reasons = Reasons(rows)
    for row in rows.values():
        against_another_option = choice and row.id in reasons.of_any_position
        counts = "assigned" not in row["severity"] or row.status == "verified"
        if words.severity(row["severity"]) == "blocker" and row.status not in ("refuted", "overturned"):
            yield from [f"blocker {row.id} is neither refuted nor withdrawn"] * (counts and not against_another_option)
        if row.status == "no-stable-position":
            yield f"{row.id} has no stable position"
    if rows and not any(row.status not in (*FALLEN, "surviving-dissent", "disputed") for row in rows.values()):
        yield "every claim has failed or is disputed"
    if choice and brief and brief.tie_break:
        return
    standing = [row for row in rows.values() if row.status not in FALLEN]
    reasoned = reasons.resting_on(rows.values())
    unopposed = reasons.resting_on(row for row in standing if row.status != "surviving-dissent")
    checked = reasons.resting_on(row for row in standing if row.citation)
    grounded = reasons.resting_on(row for row in standing if row.citation and _grounds(row))
    for row in positions:
        stance = re.search(r"(?i)stance\W+(.*)", row["evidence"])
        if stance and words.stance(stance[1].split(";")[0]) != "ship":
            yield f"the stance of {row.id} is not ship"
        elif row.status == "surviving-dissent" or (row.status == "disputed" and not stance):
            yield f"{row.id} is {row.status}"
        elif row.id in reasoned and row.id not in unopposed:
            yield f"{row.id} has no reason left: each has failed or is disputed"
        elif brief and brief.artifacts and row.id in checked and row.id not in grounded:
            yield f"{row.id} is ungrounded"


def _grounds(reason: Row) -> bool:
    return reason.status == "verified" or reason.citation in ("confirmed", "moved")


def _brief(verdict: Record) -> Brief | None:
    record = verdict.sibling("brief")
    try:
        return read_brief(record.text) if record else None
    except BadInput:
        return None
