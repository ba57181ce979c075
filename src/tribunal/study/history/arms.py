"""Three reviews of one commit: one model's plain one, the vote of the seats, and the panel with its proofs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from tribunal import disk, templating
from tribunal.checks.sandbox import Sandbox
from tribunal.errors import MalformedReply
from tribunal.evidence import edits
from tribunal.evidence.snapshot import DIFF
from tribunal.evidence.tree import Tree
from tribunal.ledger import fold
from tribunal.protocols import proceed
from tribunal.protocols.panel.state import PanelState
from tribunal.records import commonmark
from tribunal.records.terms import Edit
from tribunal.replies.cleaning import clean
from tribunal.replies.json import read_json
from tribunal.replies.schema import STRING, object_of
from tribunal.runs.caller import Caller, Question
from tribunal.runs.run import Run
from tribunal.seats.seat import Seat
from tribunal.study.arms import chance_to_ship, own_stance
from tribunal.study.history.later_test import LaterTest
from tribunal.study.runner import Runner, has_failed
from tribunal.study.trial import Answer, Outcome, Reviewed, Usage, vote

Patch = Sequence[Edit]
_VERDICT = re.compile(r"(?im)^\W*verdict\W*(do not |don['’]t )?merge\W*$")


@dataclass(frozen=True)
class Arms:
    runner: Runner
    seats: Sequence[Seat]
    sandbox: Sandbox

    async def outcomes(self) -> dict[str, Outcome]:
        panel = await self.runner.hold("checks", self.seats, proceed, sandbox=self.sandbox)
        return {"plain": await self._plain(), "vote": await self._vote(panel), "checks": await self._panel(panel)}

    async def _plain(self) -> Outcome:
        tree, said = Tree(self.runner.sealed.frozen.snapshot, self.runner.root), list[str]()
        question = Question(
            "plain",
            lambda seat: templating.render("core/templates/history/plain.md", seat=seat, tree=tree, diff=DIFF),
            lambda _: object_of(review=STRING),
            _with_verdict,
        )

        async def review(caller: Caller) -> None:
            said.append(await caller.ask_one("A", question))

        usage = Usage.of((await self.runner.hold("plain", self.seats[:1], review)).calls)
        if not said:
            return Outcome("error", usage)
        answer: Answer = "dont" if any(_VERDICT.findall(said[0])) else "ship"
        return await self._with_review(Outcome(answer, usage), said[0], list(patches(said[0], tree.snapshot.shown)))

    async def _vote(self, panel: Run) -> Outcome:
        """Of the panel's own first answers, with nothing matched, run or argued."""
        state, usage = PanelState(panel), Usage.of([call for call in panel.calls if call.step == "r0"])
        if not state.entries:
            return Outcome("error", usage)
        ledger, voters = fold.fold(state.plan.terms, state.entries[:1]), []
        for seat in ledger.seats:
            stance = own_stance(ledger, seat)
            if stance == "ship" or stance == "dont":
                voters.append(Outcome(stance, Usage(), chance_to_ship(ledger, stance, [seat])))
            else:
                voters.append(Outcome("declined", Usage()))
        text = templating.render("core/templates/history/votes.md", ledger=ledger)
        fixes = [claim.fix.edits for claim in ledger.assertions() if claim.fix]
        return await self._with_review(replace(vote(voters), usage=usage), text, fixes)

    async def _panel(self, panel: Run) -> Outcome:
        view, usage = PanelState(panel).view(), Usage.of(panel.calls)
        if has_failed(panel) or not view.verdict:
            return Outcome("error", usage)
        mode, blockers = view.verdict.mode, [each for each in view.findings if each.severity != "minor"]
        checks = sum(check.outcome != "unsettled" for check in view.ledger.checks)
        outcome = Outcome(mode if mode == "ship" or mode == "dont" else "declined", usage, checks=checks)
        fixes = [each.fix.edits for each in view.findings if each.fix and each.tried != "fails"]
        proved = sum(bool(each.proof) for each in blockers)
        return await self._with_review(
            outcome, view.summary.replace(panel.address, "RUN"), fixes, len(blockers), proved
        )

    async def _with_review(
        self, outcome: Outcome, text: str, offered: Sequence[Patch], blockers: int = 0, proved: int = 0
    ) -> Outcome:
        review = Reviewed(len(text.split()), disk.digest(text), blockers, proved, await self._mends(offered))
        return replace(outcome, text=text, review=review)

    async def _mends(self, offered: Sequence[Patch]) -> bool:
        """One of the patches does, or all of them together."""
        sealed, root = self.runner.sealed, self.runner.root
        if not sealed.truth.fix:
            return False
        test, tree = LaterTest(self.sandbox, root, sealed.truth.fix), Tree(sealed.frozen.snapshot, root)
        fitting = [tuple(patch) for patch in offered if not edits.as_fix(patch, tree).fault]
        for patch in dict.fromkeys([*fitting, sum(fitting, ())]):
            fix = edits.as_fix(patch, tree)
            if patch and not fix.fault and await test.passes(edits.with_fix(tree.snapshot, fix, root)):
                return True
        return False


def _with_verdict(raw: str) -> str:
    review = read_json(raw, dict[str, str]).get("review", "") if raw.lstrip().startswith("{") else clean(raw)
    if not _VERDICT.search(review):
        raise MalformedReply('it has no line "VERDICT: merge" or "VERDICT: do not merge"')
    return review


def patches(review: str, changed: Sequence[str]) -> Iterator[Patch]:
    """The diffs in a review. Their line numbers are passed over, and one that names no file is tried on each."""
    for block in (token.content for token in commonmark.parse(review) if token.type == "fence"):
        path, hunks = "", list[tuple[str, list[str]]]()
        for line in block.rstrip("\n").split("\n"):
            if named := re.match(r"\+\+\+ (?:b/)?(\S+)", line):
                path = named[1]
            if named or line.startswith("@@") or not hunks:
                hunks.append((path, []))
            if line[:1] in ("", " ", "+", "-") and not line.startswith(("--- ", "+++ ")):
                hunks[-1][1].append(line)
        sides = [(path, _side(lines, "+"), _side(lines, "-")) for path, lines in hunks]
        for guess in changed if not path else [path]:
            yield [Edit(path or guess, old, new) for path, old, new in sides if old != new]


def _side(lines: list[str], without: str) -> str:
    return "\n".join(line[1:] for line in lines if not line.startswith(without)).strip("\n")
