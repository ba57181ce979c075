"""Which findings are open after each draft, when the audit stops, and its verdict."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from tribunal.protocols.audit import wording
from tribunal.protocols.audit.types import Audit, AuditPlan, Claim, Draft, Finding, Reconstruction
from tribunal.records.value import Value

MUST_GO = ("HALLUCINATION", "FLUFF")
ORIGIN_LOST, INFLATION = "EC-26", "EC-27"
STRETCHED, REPLACED = "EC-26x27", "EC-27x26"
RULES = 2
Mode = Literal["PASS", "FAIL"]
Stop = Literal["pass", "hard-block", "stagnation", "ceiling", "time-limit"]
Confidence = Literal["VERIFIED", "ASSUMED", "DEBATABLE"]
_WORDS_OF_A_CLAIM = 3


class HardBlock(Value, frozen=True):
    cause: str
    """`law 1`, `law 11`, or a pair of escape classes."""
    findings: tuple[str, ...]
    returned: bool = False
    resolve_first: str | None = None


class Cycle(Value, frozen=True):
    number: int
    draft: Draft
    audit: Audit
    findings: tuple[Finding, ...]
    """The Auditor's and code's. One that was found before keeps its id."""
    new: int = 0
    settled: int = 0
    escapes: tuple[str, ...] = ()
    block: HardBlock | None = None


def fold(plan: AuditPlan, drafts: Sequence[Draft], audits: Sequence[Audit]) -> list[Cycle]:
    cycles: list[Cycle] = []
    for draft, audit in zip(drafts, audits, strict=False):
        cycles.append(_cycle(plan, cycles, draft, audit))
    return cycles


def every_finding(cycles: Sequence[Cycle]) -> list[Finding]:
    """Each id once, in its latest wording."""
    return list({finding.id: finding for cycle in cycles for finding in cycle.findings}.values())


def is_frozen(cycles: Sequence[Cycle]) -> bool:
    return any(INFLATION in cycle.escapes for cycle in cycles)


def is_cured(plan: AuditPlan, finding: Finding, audit: Audit) -> bool:
    """It was flagged for want of a source, and the Auditor has now shown one."""
    law = plan.canon.law(finding.law)
    backed = any(claim.confirmed and wording.overlap(claim.span, finding.span, True) for claim in audit.claims)
    return bool(law and law.curable) and backed and not finding.frozen


def _cycle(plan: AuditPlan, before: list[Cycle], draft: Draft, audit: Audit) -> Cycle:
    earlier = every_finding(before)
    found = _numbered([*audit.findings, *_by_code(plan, draft, audit)], earlier)
    found += _carried(plan, earlier, found, draft, audit)
    if before and wording.words(draft.text) == wording.words(before[-1].draft.text):
        # Asking again about the same text mends nothing.
        ids = {finding.id for finding in found}
        stale = (old for old in before[-1].findings if old.id not in ids and old.by != "code")
        found += [replace(old, by="carried") for old in stale if not is_cured(plan, old, audit)]

    new, settled = _turnover(before[-1], found) if before else (set(), 0)
    inflated = len(new) > settled
    if inflated or is_frozen(before):
        found = [replace(finding, frozen=True) if finding.span in new else finding for finding in found]
    lost = any(finding.escape == ORIGIN_LOST for finding in found)
    escapes = (ORIGIN_LOST,) * lost + (INFLATION,) * inflated
    cycle = Cycle(len(before) + 1, draft, audit, tuple(found), len(new), settled, escapes)
    return replace(cycle, block=_by_law(plan, cycle, earlier) or _by_pair(plan, cycle, before))


def _by_code(plan: AuditPlan, draft: Draft, audit: Audit) -> Iterator[Finding]:
    def charged(name: str, span: str) -> Finding:
        charge = plan.canon.by_code[name]
        return Finding(charge.tag, charge.law, span, charge.why, charge.escape, by="code")

    for pointer in draft.citation.struck:
        yield charged("citation", pointer.quote or pointer.place)
    if plan.origin.name and (audit.origin_replaced or not audit.traced):
        yield charged("replaced" if audit.origin_replaced else "untraced", wording.sentences(draft.text)[0])


def _numbered(found: list[Finding], earlier: list[Finding]) -> list[Finding]:
    numbered: dict[str, Finding] = {}
    count = len(earlier)
    for finding in found:
        old = next((old for old in earlier if old.id not in numbered and _same(finding, old)), None)
        count += old is None
        id = old.id if old else f"F{count}"
        numbered[id] = replace(finding, id=id, frozen=bool(old and old.frozen))
    return list(numbered.values())


def _same(finding: Finding, old: Finding) -> bool:
    if ORIGIN_LOST in (finding.escape, old.escape):
        return finding.escape == old.escape
    return finding.tag == old.tag and (finding.repeats == old.id or wording.overlap(finding.span, old.span))


def _carried(
    plan: AuditPlan, earlier: list[Finding], found: list[Finding], draft: Draft, audit: Audit
) -> list[Finding]:
    """An Auditor that overlooks what it flagged before does not clear it."""
    ids = {finding.id for finding in found}
    return [
        replace(old, by="carried")
        for old in earlier
        if old.id not in ids and old.by != "code" and old.where == "answer"
        if old.tag in MUST_GO or old.frozen or _may_not_return(plan, old)
        if wording.asserts(draft.text, old.span, _may_not_return(plan, old)) and not is_cured(plan, old, audit)
    ]


def _turnover(last: Cycle, found: list[Finding]) -> tuple[set[str], int]:
    """The flagged claims that the last draft did not have, and how many of its own are flagged no more."""
    was, now = ([each for each in side if each.escape != ORIGIN_LOST] for side in (last.findings, found))
    was_ids, now_ids = {each.id for each in was}, {each.id for each in now}
    new = {
        each.span
        for each in now
        if each.id not in was_ids and each.where == "answer" and not wording.holds(last.draft.text, each.span)
    }
    open_still = {old.span for old in was if old.id in now_ids or any(wording.overlap(old.span, f.span) for f in now)}
    return new, len({old.span for old in was} - open_still)


def _may_not_return(plan: AuditPlan, finding: Finding) -> bool:
    law = plan.canon.law(finding.law)
    return bool(law and law.blocks_on_return)


def _by_law(plan: AuditPlan, cycle: Cycle, earlier: list[Finding]) -> HardBlock | None:
    for law in (law for law in plan.canon.laws if law.weight == "hard block"):
        if ids := tuple(finding.id for finding in cycle.findings if finding.law == law.number):
            return HardBlock(f"law {law.number}", ids)
    for old in (old for old in earlier if _may_not_return(plan, old)):
        if ids := tuple(
            finding.id
            for finding in cycle.findings
            if finding.by != "code"
            if old.id in (finding.id, finding.repeats)
            or (finding.law == old.law and wording.overlap(finding.span, old.span, True))
        ):
            return HardBlock(f"law {old.law}", ids, returned=True)
    return None


def _by_pair(plan: AuditPlan, cycle: Cycle, before: list[Cycle]) -> HardBlock | None:
    if len(cycle.escapes) < 2:
        return None
    first = next(each.escapes for each in (*before, cycle) if each.escapes)
    pair = plan.canon.escape(REPLACED if cycle.audit.origin_replaced or first == (INFLATION,) else STRETCHED)
    ids = tuple(finding.id for finding in cycle.findings if finding.frozen or finding.escape == ORIGIN_LOST)
    return HardBlock(pair.id, ids, resolve_first=pair.resolve_first)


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


def stop(plan: AuditPlan, cycles: Sequence[Cycle]) -> Stop | None:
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


def reconstruction_due(plan: AuditPlan, cycles: Sequence[Cycle]) -> bool:
    """Not after a hard block, which gives no answer; nor for a clean answer, which has nothing to log."""
    return correction_due(plan, cycles) or (not cycles[-1].block and bool(every_finding(cycles)))


def correction_due(plan: AuditPlan, cycles: Sequence[Cycle]) -> bool:
    """The user's own text took up a false premise. It fails, and they still need to know what is true."""
    block = cycles[-1].block if cycles else None
    return plan.given is not None and len(cycles) == 1 and block is not None and block.cause == "law 1"


def breaches(plan: AuditPlan, cycles: Sequence[Cycle], said: Reconstruction) -> Iterator[Breach]:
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


def derive(plan: AuditPlan, cycles: Sequence[Cycle], said: Reconstruction | None) -> Verdict:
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


def hedged(cycle: Cycle) -> list[str]:
    """The sentences that the answer itself calls debatable. The mark may stand after the full stop."""
    marked = re.sub(r"(?i)([.!?])\s+(\W*debatable\W*?)\.?(?=\s|$)", r" \2\1", cycle.draft.text)
    return [sentence for sentence in wording.sentences(marked) if re.search(r"(?i)\bdebatable\b", sentence)]


def unlisted(cycle: Cycle) -> list[str]:
    """The sentences that the Auditor's claims do not cover. Or listing one claim in ten would earn VERIFIED."""
    quoted, claims = [pointer.quote for pointer in cycle.draft.citation.quoted], cycle.audit.claims
    return [
        sentence
        for sentence in wording.sentences(re.sub(r"(?m)^#+ .*", "", cycle.draft.text))
        if len(wording.words(sentence).split()) >= _WORDS_OF_A_CLAIM
        if not any(wording.overlap(sentence, span) for span in quoted) and not _is_covered(sentence, claims)
    ]


def _confidence(cycle: Cycle) -> Confidence:
    claims = cycle.audit.claims
    if hedged(cycle):
        return "DEBATABLE"
    return "VERIFIED" if claims and not unlisted(cycle) and all(claim.confirmed for claim in claims) else "ASSUMED"


def _is_covered(sentence: str, claims: Sequence[Claim]) -> bool:
    """The claims that are part of it have all of its longer words."""
    own = " ".join(claim.span for claim in claims if wording.overlap(sentence, claim.span))
    left = set(wording.words(sentence).split()) - set(wording.words(own).split())
    return bool(own) and not any(len(word) > 4 or word.isdigit() for word in left)
