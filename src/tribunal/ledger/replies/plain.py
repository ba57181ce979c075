"""Read a seat's plain-text answer. It lives or dies by its shape, never by a keyword."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import cast

from msgspec.structs import replace

from tribunal.ledger.replies import edits, labels
from tribunal.ledger.replies.labels import Field
from tribunal.ledger.replies.types import Answer, Closing, Leftover, LeftoverKind, Move, RawClaim, Verb
from tribunal.records.terms import Severity
from tribunal.replies import closed, tone, words
from tribunal.replies.cleaning import clean
from tribunal.replies.closed import Reading

_OF_A_CLAIM = {"EVIDENCE", "CONFIDENCE", "FALSIFIER", "SEVERITY", "CHECK", "FIX", "DEPENDS ON", "MARKS", "TITLE"}
_NOTICES = ("UNREAD", "NEEDS", "VIOLATION")
_CLOSED = ("STANCE", "SEVERITY", "UNREAD")
_ONE_LINE = ("CONFIDENCE", "SEVERITY", "STANCE", "OPTION", "RESTS ON", "DEPENDS ON")
_REQUIRED = ("CLAIM", "EVIDENCE", "CONFIDENCE", "FALSIFIER")
_ECHO = re.compile(r"<[^<>]{1,300}>|one sentence\.?|the recommendation in one line.*|\.\.\.", re.S)
_NO_MOVE = re.compile(
    r"(?:none|n/a|nothing|no (?:change|revision)s?(?: needed)?|unchanged|not withdrawn)(?:$| ?[.,;(–—-])"
    r"|(?:it |is )?(?:stands|retained|kept)\b"
)
_UNSTABLE = re.compile(r"(?:i have )?no stable position")


@dataclass
class _Group:
    """The fields of one claim, or of the closing lines for one question."""

    number: int | None
    aside: str = ""
    values: dict[str, str] = field(default_factory=dict)
    more: dict[str, list[str]] = field(default_factory=dict)
    """What a label said when it came again. It is joined once, at the end."""


def read_answer(raw: str) -> Answer:
    """Whatever can be read, with `problems` if that is not a whole answer. What a step needs is the caller's rule."""
    text = clean(raw)
    readings = []
    for wrapped in (False, True):
        found, is_closed = labels.fields(text, wrapped=wrapped)
        reading = _Assembly(found).answer(len(text.split()))
        if is_closed and (reading.blocks or reading.moves) and set(reading.problems) <= set(reading.unclear):
            return reading
        # What an open fence swallowed may be a blocker, or the place where the answer was cut off.
        unclosed = () if is_closed else ("a code fence is never closed, so it may have been cut off",)
        readings.append(replace(reading, problems=reading.problems + unclosed))
    return max(readings, key=lambda each: (len(each.blocks) + len(each.moves) + len(each.closings), not each.problems))


class _Assembly:
    """Sort the fields into claims, moves and closing lines. What fits none of them is kept as a leftover."""

    def __init__(self, found: list[Field]) -> None:
        self.claims: list[_Group] = []
        self.closings: dict[int, _Group] = {}
        self.moves: list[Move] = []
        self.evidence: dict[int, list[str]] = defaultdict(list)
        self.notices: dict[str, list[str]] = {label: [] for label in _NOTICES}
        self.problems: list[str] = []
        self.unclear: list[str] = []
        self.leftovers: list[Leftover] = []
        self._claim: _Group | None = None
        self._title = ""
        """One that came before its claim."""
        self._question, echoing = 1, False
        for item in found:
            if item.label in ("CLAIM", "VERDICT", "VERDICT INPUT") or item.targets:
                echoing = bool(_ECHO.fullmatch(item.value))
            is_blank = _ECHO.fullmatch(item.value) and (echoing or item.label not in _CLOSED)
            if item.label and (is_blank or (echoing and item.label not in _NOTICES)):
                self._keep("in a field", "" if is_blank or " | " in item.value else f"{item.label}: {item.value}")
            else:
                self._sort(item)

    def answer(self, length: int) -> Answer:
        for index, cited in self.evidence.items():
            self.moves[index] = replace(self.moves[index], text="\n".join([self.moves[index].text, *cited]))
        moves = [self._with_script(move) if move.verb == "broken" else move for move in self.moves]
        claims = [
            claim for claim in self.claims if len(claim.values) > 1 or not words.is_nothing(claim.values["CLAIM"])
        ]
        blocks = [block for index, claim in enumerate(claims, 1) if (block := self._block(claim, index))]
        closings = [closing for group in self.closings.values() if (closing := self._closing(group))]
        if not self.closings:
            self.problems.append("it has no VERDICT INPUT line")
        stated = [said for said in self.notices["UNREAD"] if said]
        needs, violation = ("\n".join(filterfalse(words.is_nothing, self.notices[label])) for label in _NOTICES[1:])
        return Answer(
            blocks=tuple(blocks),
            closings=tuple(closings),
            moves=tuple(moves),
            unread="\n".join(filterfalse(closed.read_everything, stated)) if stated else None,
            needs=needs,
            violation=violation,
            words=length,
            problems=tuple(self.problems),
            unclear=tuple(self.unclear),
            leftovers=tuple(self.leftovers),
        )

    def _sort(self, item: Field) -> None:
        label, value = item.label, item.value
        if label in _ONE_LINE:
            value, below = words.split_value(value)
            self._keep("outside", below)
        if label in _CLOSED and item.aside:
            value = f"{value} ({item.aside})"
        if label in ("", "FRAMING"):
            is_first = label and not (self.claims or self.moves or self.closings)
            self._keep("framing" if is_first else "outside", value)
        elif label == "CLAIM":
            self._start_claim(item)
        elif label == "TITLE" and (not self._claim or "TITLE" in self._claim.values):
            self._keep("in a field", value)
            self._title = value
        elif label == "EVIDENCE" and self.moves and not self._claim:
            self.evidence[len(self.moves) - 1] += [] if self.moves[-1].verb == "revise" else [value]
        elif label in _OF_A_CLAIM and self._claim:
            self._add(self._claim, label, value)
        elif label in _OF_A_CLAIM:
            self._add_to_move(label, value)
        elif item.targets:
            self._claim, verb = None, cast(Verb, label.lower())
            if verb not in ("revise", "withdraw") or not value or not _NO_MOVE.match(words.plain(value)):
                self.moves += [Move(verb, target, value, words.confidence(item.odds)) for target in item.targets]
        elif label in _NOTICES:
            self.notices[label].append("\n".join(filterfalse(tone.is_banner, value.split("\n"))))
        else:
            self._claim, self._question = None, item.number or self._question
            self._keep("in a field", "" if label in _CLOSED else item.aside)
            self._close(self.closings.setdefault(self._question, _Group(self._question)), label, value)

    def _with_script(self, move: Move) -> Move:
        script, why, after = words.script(move.text)
        self._keep("outside", after)
        return replace(move, text=why.strip(), script=script)

    def _start_claim(self, item: Field) -> None:
        claim = self._claim
        # A heading and then a label, with no field between them, are one claim.
        if claim and "EVIDENCE" not in claim.values and claim.number and item.number in (None, claim.number):
            self._keep("in a field", claim.values["CLAIM"])
        else:
            self.claims.append(claim := _Group(item.number, values={"TITLE": self._title} if self._title else {}))
            self._title = ""
        claim.values["CLAIM"], claim.aside, self._claim = item.value, item.aside or claim.aside, claim

    def _add(self, claim: _Group, label: str, value: str) -> None:
        if not claim.values.get(label):
            claim.values[label] = value
            return
        claim.more.setdefault(label, []).append(value)
        # Merged into its neighbour, a claim whose label was not recognised would be lost without a sign.
        if label in ("CONFIDENCE", "SEVERITY"):
            self.problems.append(f"one claim has two {label} lines; start each claim with CLAIM:")

    def _add_to_move(self, label: str, value: str) -> None:
        """A claim's field, where no claim is open. It adds to the last move, or shows that a claim was lost."""
        last = self.moves[-1] if self.moves else None
        if last and label == "CONFIDENCE" and last.probability is None:
            self.moves[-1] = replace(last, probability=words.confidence(value))
        elif last and last.verb == "broken" and label == "CHECK":
            self.moves[-1] = replace(last, text=f"{last.text}\n{value}")
        elif last and last.verb == "revise" and label == "SEVERITY":
            self.moves[-1] = replace(last, severity=self._severity(value, last.target).value)
        elif last and last.verb == "revise":
            self._keep("in a field", value)
        else:
            is_serious = label == "SEVERITY" and closed.severity(value).value in ("blocker", "major")
            self._keep("outside" if is_serious or not last else "in a field", f"{label}: {value}")
            if label == "FALSIFIER" or (label == "SEVERITY" and words.severity(value) == "blocker"):
                self.problems.append(f"a {label} line follows no CLAIM: line, so the start is missing")

    def _close(self, closing: _Group, label: str, value: str) -> None:
        label = "VERDICT INPUT" if label == "VERDICT" and "VERDICT INPUT" not in closing.values else label
        before = closing.values.get(label)
        closing.values[label] = value or before or ""
        if label == "VERDICT" or (before and value and before != value):
            self._keep(
                "closed field" if label not in ("COUNTER", "NEXT") else "in a field", f"{label}: {before or value}"
            )
        if label == "STANCE" and before and value and closed.stance(before) != closed.stance(value):
            self.problems.append("it gives two different STANCE lines for one question")

    def _block(self, claim: _Group, index: int) -> RawClaim | None:
        values = {label: "\n".join([value, *claim.more.get(label, [])]) for label, value in claim.values.items()}
        said = values.get("SEVERITY") or (claim.aside if words.severity(claim.aside) else "")
        severity = self._severity(said, f"claim {index}")
        missing = [label for label in _REQUIRED if not values.get(label)]
        confidence = words.confidence(values.get("CONFIDENCE", ""))
        if missing or confidence is None:
            self.problems.append(
                f"claim {index} has no {' or '.join(missing).replace('CLAIM', 'text')}"
                if missing
                else f"the CONFIDENCE of claim {index} is not a number from 0 to 1"
            )
            is_serious = severity.value in ("blocker", "major")
            self._keep("unfinished defect" if is_serious else "unfinished", values["CLAIM"] or said)
            return None
        script, before_script, after_script = words.script(values.get("CHECK", ""))
        self._keep("outside", after_script)
        self._keep("in a field", "" if words.is_nothing(before_script) else before_script)
        self._keep("in a field", "" if said == claim.aside else claim.aside)
        for label in ("CONFIDENCE", "DEPENDS ON"):
            self._keep_qualifier(label, values.get(label, ""))
        fixes = [edits.read(each) for each in (claim.values.get("FIX", ""), *claim.more.get("FIX", []))]
        remedy = "\n".join(said for _, said in fixes if not words.is_nothing(said))
        return RawClaim(
            text=values["CLAIM"],
            evidence=values["EVIDENCE"],
            confidence=confidence,
            confidence_raw=values["CONFIDENCE"],
            falsifier=values["FALSIFIER"],
            severity=severity.value,
            check=script,
            depends_on=words.references(values.get("DEPENDS ON", "")),
            number=claim.number,
            marks=values.get("MARKS", ""),
            guessed=not severity.is_exact,
            title="" if words.is_nothing(values.get("TITLE", "")) else values["TITLE"],
            edits=tuple(edit for found, _ in fixes for edit in found),
            remedy=remedy,
        )

    def _severity(self, said: str, whose: str) -> Reading[Severity | None]:
        reading = closed.severity(said)
        if not reading.is_exact:
            self._note_unclear(
                closed.SEVERITY_RULE.format(whose), f"SEVERITY: {said}", words.severity(said) != "blocker"
            )
        return reading

    def _closing(self, closing: _Group) -> Closing | None:
        values = closing.values
        said, text = values.get("STANCE", ""), values.get("VERDICT INPUT", "")
        stable = not any(_UNSTABLE.match(words.plain(each)) for each in (text, said))
        stance, is_guess = closed.stance(said) if said else None, False
        if stance and not stance.is_exact and stable:
            is_guess = stance.value == "human-call" and not words.plain(said).startswith("human call")
            self._note_unclear(closed.STANCE_RULE, f"STANCE: {said}", is_guess)
        if not text:
            self.problems.append("it has no VERDICT INPUT line")
            self._keep(
                "unfinished defect", f"STANCE: {said}" if stance and stance.value != "ship" and not is_guess else ""
            )
            return None
        for label in ("RESTS ON", "OPTION"):
            self._keep_qualifier(label, values.get(label, ""))
        return Closing(
            question=closing.number or 1,
            text=text,
            stance=stance.value if stance and (stable or stance.is_exact) else None,
            option=values.get("OPTION", "").split("\n")[0],
            stable=stable,
            rests_on=words.references(values.get("RESTS ON", "")) or None,
            counter=values.get("COUNTER", ""),
            guessed=is_guess,
            next="" if words.is_nothing(values.get("NEXT", "")) else values["NEXT"],
        )

    def _note_unclear(self, rule: str, line: str, is_guess: bool) -> None:
        """`is_guess`: the cautious reading is not the value that the line opens with."""
        self.unclear.append(rule)
        self.problems += [rule] * is_guess
        self._keep("closed field", line)

    def _keep_qualifier(self, label: str, value: str) -> None:
        self._keep("closed field", f"{label}: {value}" if tone.sets_condition(value) else "")

    def _keep(self, kind: LeftoverKind, text: str) -> None:
        if text.strip():
            self.leftovers.append(Leftover(kind, text.strip()))
