"""The three roles. Each step asks its seat and enters the result, unless the journal has it already."""

from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from tribunal.evidence.citations import Citations
from tribunal.evidence.tree import Tree
from tribunal.protocols.audit import examine
from tribunal.protocols.audit.docket import Docket
from tribunal.protocols.audit.prompts import Prompts
from tribunal.records.answer import OutOfShape
from tribunal.records.audit import cycles, readers, schemas, verdict
from tribunal.records.audit.entries import Audit, Draft, Finding, Reconstruction
from tribunal.records.citation import Citation
from tribunal.runs.clerk import Ask, Clerk
from tribunal.seats.failures import Cause

T = TypeVar("T")
_DOUBTS = 3


class Sitting:
    def __init__(self, docket: Docket, clerk: Clerk) -> None:
        self.docket, self.clerk, self.run, self.plan = docket, clerk, docket.run, docket.plan
        tree = Tree(self.run.start.snapshot, self.run.root)
        self.cite, self.prompts, self.files = Citations(tree), Prompts(self.plan, tree), list(tree.files)
        families = {card.id: card.family for card in self.run.start.seats}
        if families[self.plan.roles.solver] == families[self.plan.roles.auditor]:
            self.run.note("The Solver and the Auditor are of one family, and may share their blind spots.")

    async def solve(self) -> None:
        done = self.docket.cycles
        if len(self.docket.drafts) > len(done):
            return
        if not done and self.plan.given is not None:
            draft = Draft(self.plan.given)
        else:
            last, findings = (done[-1].draft.text, done[-1].findings) if done else ("", ())
            ask = Ask(
                f"solve-{len(done) + 1}",
                prompt=lambda seat: self.prompts.render(
                    "solve", seat, draft=last, findings=findings, frozen=cycles.is_frozen(done)
                ),
                schema=lambda _: schemas.draft(),
                read=readers.draft,
                flaws=_too_few_doubts,
                told_as="solve",
            )
            draft = await self._ask(self.plan.roles.solver, ask)
            if flaw := _too_few_doubts(draft):
                self.run.note(f"Draft {len(done) + 1} falls short: {flaw}.")
        self.run.enter("draft", replace(draft, citation=self._citations_in(draft.text)))

    async def audit(self) -> None:
        done, text = self.docket.cycles, self.docket.drafts[-1].text
        earlier, examiner = cycles.every_finding(done), examine.Examiner(self.plan, text, self.cite)
        # From every try, or asking again would be a way to lose a finding.
        offered: list[Finding] = []
        doubts: list[str] = []

        def read(raw: str) -> Audit:
            before = len(offered)
            try:
                said = readers.audit(raw, offered)
                if said.withdrawal and not doubts and not said.findings:
                    raise OutOfShape("it has a WITHDRAWN line, and nothing to withdraw. Put objections in findings")
                return _usable(examiner(said, said.findings), examiner)
            except OutOfShape:
                doubts.extend(words for words in examiner.doubts_in(raw, offered[before:]) if words not in doubts)
                raise

        def salvage(raw: str, cause: Cause) -> None:
            if cause == "cut off" or "SPAN" in raw.upper():
                with suppress(OutOfShape):
                    read(raw)

        ask = Ask(
            f"audit-{len(done) + 1}",
            prompt=lambda seat: self.prompts.render("audit", seat, draft=text, findings=earlier, doubts=doubts),
            schema=lambda seat: schemas.audit(self.plan, text, earlier, self.files, seat.kind == "local", bool(doubts)),
            read=read,
            salvage=salvage,
            flaws=_misquoted,
            told_as="audit",
        )
        audit = replace(examiner(await self._ask(self.plan.roles.auditor, ask), offered), doubts=tuple(doubts))
        if audit.leaves_doubt and not audit.findings:
            audit = replace(audit, findings=(examiner.as_finding(doubts[0]),))
        for words in doubts:
            withdrawn = f" It then withdrew that: {audit.withdrawal}" if audit.withdrawal else ""
            self.run.note(f'In a reply that could not be used, the Auditor wrote: "{words}"{withdrawn}')
        replaced = examine.was_replaced(self.plan.origin, self.run.root)
        seconds = round(sum(call.seconds for call in self.run.calls), 2)
        self.run.enter("audit", replace(audit, origin_replaced=replaced, seconds=seconds))

    async def reconstruct(self) -> None:
        if self.docket.reconstruction is not None:
            return
        done = self.docket.cycles
        findings, passed = cycles.every_finding(done), not done[-1].findings
        ask = Ask(
            "reconstruct",
            prompt=lambda seat: self.prompts.render(
                "reconstruct", seat, draft=done[-1].draft.text, findings=findings, passed=passed
            ),
            schema=lambda _: schemas.reconstruction(findings, self.files, needs_text=not passed),
            read=lambda raw: readers.reconstruction(raw, needs_text=not passed),
            flaws=lambda said: "; ".join(map(str, verdict.breaches(self.plan, done, said))),
        )
        said = await self._ask(self.plan.roles.reconstructor, ask)
        if passed and said.text not in ("", done[-1].draft.text):
            self.run.note("The Reconstructor rewrote a text that had passed. The Auditor's version is the one given.")
        ids = {finding.id for finding in findings}
        log = tuple(replace(entry, citation=self.cite(entry.source)) for entry in said.log if entry.finding in ids)
        self.run.enter("reconstruction", Reconstruction("" if passed else said.text, log))

    async def _ask(self, seat: str, ask: Ask[T]) -> T:
        return (await self.clerk.alone(self.clerk.ask(seat, ask)))[-1]

    def _citations_in(self, text: str) -> Citation:
        """Only those of a line. In free text, a bare file name is a mention."""
        pointers = self.cite(text).pointers if self.files else ()
        return Citation(tuple(pointer for pointer in pointers if pointer.cited and not pointer.absent))


def _usable(audit: Audit, examiner: examine.Examiner) -> Audit:
    if audit.set_aside and not audit.findings:
        raise OutOfShape(_misquoted(audit))
    if not audit.findings and any(map(examiner.says_more, audit.claims)):
        raise OutOfShape(
            "a CLAIM is not just words of the answer, or a SOURCE is neither a quoted line nor the word none. "
            "Put objections in findings"
        )
    return audit


def _too_few_doubts(draft: Draft) -> str:
    return "it does not name three ways in which it could be wrong" if len(draft.doubts) < _DOUBTS else ""


def _misquoted(audit: Audit) -> str:
    faults = [f'the finding on "{each.finding.span[:80]}" is void, as {each.reason}' for each in audit.set_aside[:5]]
    if audit.trace and not audit.traced:
        faults.append("its quotation of the origin is not in the origin, or is under three words")
    return "; ".join(faults)
