"""When the loop ends, whether the reconstruction holds, and the verdict. No seat has a say in these."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from tribunal.records.audit import wording
from tribunal.records.audit.cycles import MUST_GO, Cycle, every_finding, is_cured
from tribunal.records.audit.entries import Claim, Reconstruction
from tribunal.records.audit.plan import Plan
from tribunal.records.value import Value

RULES = 2
Mode = Literal["PASS", "FAIL"]
Stop = Literal["pass", "hard-block", "stagnation", "ceiling", "time-limit"]
Confidence = Literal["VERIFIED", "ASSUMED", "DEBATABLE"]
_WORDS_OF_A_CLAIM = 3


class Breach(Value, frozen=True):
    """Of the Reconstructor's duties."""

    finding: str
    kind: Literal["kept", "softened", "skipped"]

    def __str__(self) -> str:
        return {
            "kept": f"the text still asserts the span of {self.finding}",
            "softened": f"the log does not give {self.finding} the Auditor's tag",
            "skipped": f"the log does not say what changed for {self.finding}, and why",
        }[self.kind]


class Verdict(Value, frozen=True):
    mode: Mode
    stop: Stop
    confidence: Confidence
    answer: str | None
    audited: bool
    """Whether `answer` is, to the letter, a text that the Auditor read."""
    breaches: tuple[Breach, ...] = ()


class Conclusion(Value, frozen=True):
    rules: int
    cycles: tuple[Cycle, ...]
    reconstruction: Reconstruction | None
    verdict: Verdict


def stop(plan: Plan, cycles: Sequence[Cycle]) -> Stop | None:
    if not cycles:
        return None
    last = cycles[-1]
    if last.block:
        return "hard-block"
    if not last.findings:
        return "pass"
    if len(cycles) > 1 and {each.id for each in last.findings} == {each.id for each in cycles[-2].findings}:
        return "stagnation"
    if len(cycles) >= plan.ceiling:
        return "ceiling"
    return "time-limit" if last.audit.seconds >= plan.time_limit else None


def reconstruction_due(cycles: Sequence[Cycle]) -> bool:
    """Not after a hard block, which gives no answer; nor for a clean answer, which has nothing to log."""
    return not cycles[-1].block and bool(every_finding(cycles))


def breaches(plan: Plan, cycles: Sequence[Cycle], said: Reconstruction) -> Iterator[Breach]:
    last = cycles[-1]
    standing = {finding.id for finding in last.findings}
    for finding in every_finding(cycles):
        entries = [entry for entry in said.log if entry.finding == finding.id]
        if not any(entry.change.strip() and entry.why.strip() for entry in entries):
            yield Breach(finding.id, "skipped")
        elif any(entry.tag not in (finding.tag, "HALLUCINATION") for entry in entries):
            yield Breach(finding.id, "softened")
        # The text of a pass is the audited draft, which the fold has already held to this.
        cured = finding.id not in standing and is_cured(plan, finding, last.audit)
        must_go = standing and not cured and (finding.tag in MUST_GO or finding.frozen)
        if must_go and wording.asserts(said.text, finding.span):
            yield Breach(finding.id, "kept")


def passes(last: Cycle, broken: Sequence[Breach]) -> bool:
    """The one place that decides PASS. The journal must show each of these."""
    is_clean = not last.findings and not last.block
    return is_clean and not last.audit.leaves_doubt and not broken


def derive(plan: Plan, cycles: Sequence[Cycle], said: Reconstruction | None) -> Verdict:
    last, ended = cycles[-1], stop(plan, cycles)
    assert ended
    if ended == "hard-block":
        return Verdict("FAIL", ended, "DEBATABLE", None, False)
    broken = tuple(breaches(plan, cycles, said or Reconstruction()))
    if passes(last, broken):
        return Verdict("PASS", ended, _confidence(last), last.draft.text, True)
    text = last.draft.text if ended == "pass" else said.text if said else None
    answer = None if any(breach.kind == "kept" for breach in broken) else text
    return Verdict("FAIL", ended, "DEBATABLE", answer, answer == last.draft.text, broken)


def _confidence(cycle: Cycle) -> Confidence:
    text, claims = cycle.draft.text, cycle.audit.claims
    if re.search(r"(?i)\bdebatable\b", text):
        return "DEBATABLE"
    # Each sentence must be accounted for, or listing one claim in ten would earn VERIFIED.
    quoted = [pointer.quote for pointer in cycle.draft.citation.quoted]
    unlisted = [
        sentence
        for sentence in wording.sentences(re.sub(r"(?m)^#+ .*", "", text))
        if len(wording.words(sentence).split()) >= _WORDS_OF_A_CLAIM
        if not any(wording.overlap(sentence, span) for span in quoted) and not _is_covered(sentence, claims)
    ]
    return "VERIFIED" if claims and not unlisted and all(claim.confirmed for claim in claims) else "ASSUMED"


def _is_covered(sentence: str, claims: Sequence[Claim]) -> bool:
    """The claims that are part of it have all of its longer words."""
    own = " ".join(claim.span for claim in claims if wording.overlap(sentence, claim.span))
    left = set(wording.words(sentence).split()) - set(wording.words(own).split())
    return bool(own) and not any(len(word) > 4 or word.isdigit() for word in left)
