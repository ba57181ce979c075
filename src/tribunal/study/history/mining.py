"""Find a repository's regressions by running tests, and a control of like size for each."""

import asyncio
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from tribunal.checks import turns
from tribunal.checks.sandbox import Sandbox
from tribunal.study.history import commits, later_test
from tribunal.study.history.commits import Commit, History
from tribunal.study.history.later_test import LaterTest
from tribunal.study.trial import Fixed

MOST_LINES = 1500
_FIX = re.compile(r"(?i)\b(?:fix|bug|regress|revert|restore|broke|crash|correct|again|no longer)")
_LINES_OF_A_FIX = 100
_REACH, _PROBES = 600, (3, 12, 48, 192)
_TOO_NEW = 20
_DAY = 86_400


@dataclass(frozen=True)
class Regression:
    commit: Commit
    fixed: Fixed


class Miner:
    def __init__(self, history: History, sandbox: Sandbox, command: str, say: Callable[[str], None]) -> None:
        self.history, self.sandbox, self.command, self.say = history, sandbox, command, say
        self.main = list(history.line(next(iter(history.commits))))
        self.confirmed = 0
        """How many fixes had a test that failed before them, and passed after."""

    @property
    def fixes(self) -> list[Commit]:
        """Those that speak of a regression first, and then the newest."""
        found = (
            each
            for each in self.history.commits.values()
            if len(each.parents) == 1 and each.tests and _FIX.search(each.message)
            if 0 < sum(each.changed[name] for name in each.source) <= _LINES_OF_A_FIX
        )
        return sorted(found, key=lambda each: "regress" not in each.message.lower())

    async def regressions(self, fixes: Sequence[Commit]) -> list[Regression]:
        room = asyncio.Semaphore(turns.AT_ONCE)

        async def one(number: int, fix: Commit) -> Regression | None:
            async with room:
                found = await self._regression(fix)
            self.say(
                f"Fix {number} of {len(fixes)}, {fix.id[:10]}: "
                + (f"a regression, from {found.commit.id[:10]}" if found else "none")
            )
            return found

        every = await asyncio.gather(*(one(number, fix) for number, fix in enumerate(fixes, 1)))
        return list({each.commit.id: each for each in reversed(every) if each}.values())[::-1]

    def controls(self, regressions: Sequence[Regression]) -> Iterator[Commit]:
        """From about the same time, and as near in size as can be. No fix blames one, even without a test."""
        fixes = [each for each in self.history.commits.values() if len(each.parents) == 1 and _FIX.search(each.message)]
        taken = {id for each in regressions for id in (each.commit.id, each.fixed.commit)}
        taken |= {
            id for fix in fixes if fix.lines <= MOST_LINES and len(fix.source) <= 3 for id in self.history.blamed(fix)
        }
        pool = [each for each in self.main[_TOO_NEW * (len(self.main) > 5 * _TOO_NEW) :] if _is_reviewable(each)]
        for regression in (each.commit for each in regressions):

            def unlikeness(each: Commit, to: Commit = regression) -> float:
                """Twice the size counts as much as two years."""
                return abs(math.log2(each.lines / to.lines)) + abs(each.time - to.time) / (730 * _DAY)

            if control := min((each for each in pool if each.id not in taken), key=unlikeness, default=None):
                taken.add(control.id)
                yield control

    async def _regression(self, fix: Commit) -> Regression | None:
        if not (fixed := await self._its_tests(fix)):
            return None
        self.confirmed += 1
        line = [each for each in islice(self.history.line(fix.parents[0]), _REACH) if each.source and each.parents]
        blamed = self.history.blamed(fix)
        # Blame only says where to look first.
        suspects = [at for at, each in enumerate(line) if each.id in blamed][:3]
        if not (window := await self._window(fixed, line, suspects)):
            return None
        failing, passing, fixed = window
        while passing - failing > 1:
            middle = passing - 1 if passing in suspects else (failing + passing) // 2
            passes = await self._having(True, fixed, line[middle].parents[0]) == fixed.tests
            failing, passing = (failing, middle) if passes else (middle, passing)
        culprit = line[passing]
        # One that was mended within its own pull request was never merged.
        if not _is_reviewable(culprit) or (culprit not in self.main and fix.time - culprit.time < 2 * _DAY):
            return None
        for outcome, id in ((False, culprit.id), (True, culprit.parents[0])):
            fixed = replace(fixed, tests=await self._having(outcome, fixed, id))
        return Regression(culprit, fixed) if fixed.tests else None

    async def _window(self, fixed: Fixed, line: list[Commit], suspects: list[int]) -> tuple[int, int, Fixed] | None:
        """A place where the tests fail, an earlier one where some pass, and those. Place n is before line[n]."""
        failing, too_old = -1, len(line)
        probes = sorted({*suspects, *(min(at, too_old - 1) for at in _PROBES)})
        while too_old - failing > 1 and (probes or too_old < len(line)):
            at = probes.pop(0) if too_old == len(line) else (failing + too_old) // 2
            results = await self._results(fixed, line[at].parents[0])
            if tests := tuple(sorted(name for name in results if results[name])):
                return failing, at, replace(fixed, tests=tests)
            # Where they do not even load, what they test had not been written.
            failing, too_old = (at, too_old) if results else (failing, at)
        return None

    async def _its_tests(self, fix: Commit) -> Fixed | None:
        is_node = any(re.search(r"\.[cm]?js$", name) for name in fix.tests)
        named = () if self.command else tuple(later_test.new_tests(self.history.root, fix))
        command = "" if named else self.command or later_test.NODE * is_node
        fixed = Fixed(fix.id, tuple(fix.tests), named or ("all",) * bool(command), command)
        for outcome, id in ((False, fix.parents[0]), (True, fix.id)):
            fixed = replace(fixed, tests=await self._having(outcome, fixed, id))
        return fixed if fixed.tests else None

    async def _having(self, outcome: bool, fixed: Fixed, id: str) -> tuple[str, ...]:
        """Those of its tests that pass, or fail, on that commit."""
        return tuple(sorted(name for name, passed in (await self._results(fixed, id)).items() if passed == outcome))

    async def _results(self, fixed: Fixed, id: str) -> dict[str, bool]:
        root = self.history.root
        return await LaterTest(self.sandbox, root, fixed).run(commits.files_at(root, id)) if fixed.tests else {}


def _is_reviewable(commit: Commit) -> bool:
    return bool(commit.parents and commit.source) and 0 < commit.lines <= MOST_LINES
