"""Hold what the Auditor said against the answer, the query, the laws and the frozen files."""

import re
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from tribunal import disk
from tribunal.evidence.citations import Citations
from tribunal.evidence.quotes import Text
from tribunal.ledger.remarks import SHOWN
from tribunal.protocols.audit import replies, wording
from tribunal.protocols.audit.types import Audit, AuditPlan, Claim, Finding, Origin, SetAside
from tribunal.replies import tone

_WORDS_OF_A_TRACE = 3
_LAW_OF_DOUBT = 7
_AFTER_A_QUOTE = re.compile(r'["”][^\w"”]*\w[^"”]*$')


class Examiner:
    def __init__(self, plan: AuditPlan, answer: str, cite: Citations) -> None:
        self.plan, self.cite = plan, cite
        self._answer, self._query = Text(answer.casefold()), Text(plan.query.casefold())
        self._sentences = wording.sentences(answer) or [answer]
        self._words = {word for word in wording.words(answer).split() if len(word) > 3 or word.isdigit()}

    def __call__(self, said: Audit, offered: Iterable[Finding]) -> Audit:
        weighed = list(dict.fromkeys(map(self._weigh, offered)))
        standing = {(f.tag, f.law, wording.words(f.span)): f for f in weighed if isinstance(f, Finding)}
        return replace(
            said,
            findings=tuple(standing.values()),
            set_aside=tuple(each for each in weighed if isinstance(each, SetAside)),
            claims=tuple(map(self._claim, said.claims)),
            traced=self._traces(said.trace),
        )

    def says_more(self, claim: Claim) -> bool:
        """Words after a quotation, or in place of one, may be a finding in prose: "none, the policy says 30"."""
        if _AFTER_A_QUOTE.search(claim.span) and not _has(self._answer, claim.span):
            return True
        if tone.doubts(claim.span) and not _has(self._answer, claim.span):
            return True
        return bool(claim.source and (_AFTER_A_QUOTE.search(claim.source) or not self.cite(claim.source).pointers))

    def doubts_in(self, raw: str, whole: list[Finding]) -> list[str]:
        """What a reply that cannot be used holds against the answer, apart from findings that stand as they are."""
        if whole:
            # One that has words of the answer in it was misquoted, and not invented.
            void = (each.finding for each in map(self._weigh, whole) if isinstance(each, SetAside))
            return [words[:SHOWN] for each in void if self._echoes(words := f"{each.span}: {each.why}")]
        words = replies.loose_words(raw)
        is_harmless = tone.is_small_talk(words) or tone.is_notice(words) or tone.approves(words)
        return [] if is_harmless else [words[:SHOWN]]

    def as_finding(self, doubt: str) -> Finding:
        """A doubt that was neither made a finding nor withdrawn counts against the sentence that it is closest to."""
        said = set(wording.words(doubt).split())
        span = max(self._sentences, key=lambda sentence: len(said & set(wording.words(sentence).split())))
        return Finding(
            "UNVERIFIED", _LAW_OF_DOUBT, span, f"The Auditor wrote, and did not withdraw: {doubt}", by="carried"
        )

    def _echoes(self, words: str) -> bool:
        return not self._words.isdisjoint(wording.words(words).split())

    def _weigh(self, finding: Finding) -> Finding | SetAside:
        law = self.plan.canon.law(finding.law)
        in_answer = _has(self._answer, finding.span)
        if not in_answer and not _has(self._query, finding.span):
            return SetAside(finding, "its span is in neither the answer nor the query")
        if not law:
            return SetAside(finding, f"there is no law {finding.law}")
        if law.weight == "guard":
            return SetAside(finding, f"law {law.number} allows stated uncertainty, so no finding can rest on it")
        classes = (each.id for each in self.plan.canon.classes if each.by == "auditor" and each.covers(finding.escape))
        return replace(
            finding,
            # Where the two disagree, the graver stands.
            tag="HALLUCINATION" if law.tag == "HALLUCINATION" else finding.tag,
            where="answer" if in_answer else "query",
            escape=next(classes, ""),
        )

    def _claim(self, claim: Claim) -> Claim:
        """A source for words that the answer does not have confirms nothing."""
        return replace(claim, citation=self.cite(claim.source)) if _has(self._answer, claim.span) else claim

    def _traces(self, quote: str) -> bool:
        origin = self.cite.tree.text(self.plan.origin.name) if self.plan.origin.name else None
        if not origin or len(wording.words(quote).split()) < _WORDS_OF_A_TRACE:
            return False
        cited = (pointer for pointer in self.cite(quote).quoted if pointer.path == self.plan.origin.name)
        return bool(origin.find(quote)) or any(len(each.quote.split()) >= _WORDS_OF_A_TRACE for each in cited)


def was_replaced(origin: Origin, root: Path) -> bool:
    path = root / origin.name
    return bool(origin.name) and not (path.is_file() and disk.digest(path.read_bytes()) == origin.digest)


def _has(text: Text, span: str) -> bool:
    return bool(wording.words(span).strip() and text.find(span.casefold()))
