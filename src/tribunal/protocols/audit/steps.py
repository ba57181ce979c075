"""The audit, from the first draft to the reconstruction. A step that the journal has is not taken again."""

from contextlib import suppress

from msgspec.structs import replace

from tribunal.errors import MalformedReply
from tribunal.evidence.citations import Citations
from tribunal.evidence.tree import Tree
from tribunal.protocols.audit import examine, replies, rules
from tribunal.protocols.audit.prompts import Prompts
from tribunal.protocols.audit.state import AuditState
from tribunal.protocols.audit.types import Audit, Draft, Finding, Reconstruction
from tribunal.records.citation import Citation
from tribunal.runs.caller import Caller, Question
from tribunal.seats.failures import Cause

_DOUBTS = 3


async def proceed(state: AuditState, caller: Caller) -> None:
    steps = AuditSteps(state, caller)
    while not rules.stop(state.plan, state.cycles):
        await steps.solve()
        await steps.audit()
    if rules.reconstruction_due(state.plan, state.cycles):
        await steps.reconstruct()


class AuditSteps:
    def __init__(self, state: AuditState, caller: Caller) -> None:
        self.state, self.caller, self.run, self.plan = state, caller, state.run, state.plan
        tree = Tree(self.run.start.snapshot, self.run.root)
        self.cite, self.prompts, self.files = Citations(tree), Prompts(self.plan, tree), list(tree.files)
        families = {info.id: info.family for info in self.run.seats}
        if families[self.plan.roles.solver] == families[self.plan.roles.auditor]:
            self.run.note("The Solver and the Auditor are of one family, and may share their blind spots.")

    async def solve(self) -> None:
        done = self.state.cycles
        if len(self.state.drafts) > len(done):
            return
        if not done and self.plan.given is not None:
            draft = Draft(self.plan.given)
        else:
            last, findings = (done[-1].draft.text, done[-1].findings) if done else ("", ())
            question = Question(
                f"solve-{len(done) + 1}",
                prompt=lambda seat: self.prompts.render(
                    "solve", seat, draft=last, findings=findings, frozen=rules.is_frozen(done)
                ),
                schema=lambda _: replies.draft_schema(),
                read=replies.draft,
                flaws=_too_few_doubts,
                told_as="solve",
            )
            draft = await self.caller.ask_one(self.plan.roles.solver, question)
            if flaw := _too_few_doubts(draft):
                self.run.note(f"Draft {len(done) + 1} is incomplete: {flaw}.")
        self.run.enter("draft", replace(draft, citation=self._citations_in(draft.text)))

    async def audit(self) -> None:
        done, text = self.state.cycles, self.state.drafts[-1].text
        earlier, examiner = rules.every_finding(done), examine.Examiner(self.plan, text, self.cite)
        # From every try, or asking again would be a way to lose a finding.
        offered: list[Finding] = []
        doubts: list[str] = []

        def read(raw: str) -> Audit:
            before = len(offered)
            try:
                said = replies.audit(raw, offered)
                if said.withdrawal and not doubts and not said.findings:
                    raise MalformedReply("it has a WITHDRAWN line, and nothing to withdraw. Put objections in findings")
                return _usable(examiner(said, said.findings), examiner)
            except MalformedReply:
                doubts.extend(words for words in examiner.doubts_in(raw, offered[before:]) if words not in doubts)
                raise

        def salvage(raw: str, cause: Cause) -> None:
            if cause == "cut off" or "SPAN" in raw.upper():
                with suppress(MalformedReply):
                    read(raw)

        question = Question(
            f"audit-{len(done) + 1}",
            prompt=lambda seat: self.prompts.render("audit", seat, draft=text, findings=earlier, doubts=doubts),
            schema=lambda seat: replies.audit_schema(self.plan, text, earlier, self.files, seat.small, bool(doubts)),
            read=read,
            salvage=salvage,
            flaws=_misquoted,
            told_as="audit",
        )
        audit = replace(
            examiner(await self.caller.ask_one(self.plan.roles.auditor, question), offered), doubts=tuple(doubts)
        )
        if audit.leaves_doubt and not audit.findings:
            audit = replace(audit, findings=(examiner.as_finding(doubts[0]),))
        for words in doubts:
            withdrawn = f" It then withdrew that: {audit.withdrawal}" if audit.withdrawal else ""
            self.run.note(f'In a reply that could not be used, the Auditor wrote: "{words}"{withdrawn}')
        replaced = examine.was_replaced(self.plan.origin, self.run.root)
        seconds = round(sum(call.seconds for call in self.run.calls), 2)
        self.run.enter("audit", replace(audit, origin_replaced=replaced, seconds=seconds))

    async def reconstruct(self) -> None:
        if self.state.reconstruction is not None:
            return
        done = self.state.cycles
        findings, passed = rules.every_finding(done), not done[-1].findings
        question = Question(
            "reconstruct",
            prompt=lambda seat: self.prompts.render(
                "reconstruct", seat, draft=done[-1].draft.text, findings=findings, passed=passed
            ),
            schema=lambda _: replies.reconstruction_schema(findings, self.files, needs_text=not passed),
            read=lambda raw: replies.reconstruction(raw, needs_text=not passed),
            flaws=lambda said: "; ".join(map(str, rules.breaches(self.plan, done, said))),
            optional=rules.correction_due(self.plan, done),
        )
        if not (tries := await self.caller.answers(self.plan.roles.reconstructor, question)):
            self.run.note("The Reconstructor gave no usable correction.")
            return
        said = tries[-1]
        if passed and said.text not in ("", done[-1].draft.text):
            self.run.note("The Reconstructor rewrote a text that had passed. The Auditor's version is the one given.")
        ids = {finding.id for finding in findings}
        log = tuple(replace(entry, citation=self.cite(entry.source)) for entry in said.log if entry.finding in ids)
        self.run.enter("reconstruction", Reconstruction("" if passed else said.text, log))

    def _citations_in(self, text: str) -> Citation:
        """Only those of a line. In free text, a bare file name is a mention."""
        pointers = self.cite(text).pointers if self.files else ()
        return Citation(tuple(pointer for pointer in pointers if pointer.cited and not pointer.absent))


def _usable(audit: Audit, examiner: examine.Examiner) -> Audit:
    if audit.set_aside and not audit.findings:
        raise MalformedReply(_misquoted(audit))
    if not audit.findings and any(map(examiner.says_more, audit.claims)):
        raise MalformedReply(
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
