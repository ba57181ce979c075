"""Run the tests of a later fix on other code, in the sandbox."""

import ast
import json
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from tribunal import templating
from tribunal.checks.sandbox import Sandbox
from tribunal.evidence import git
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.terms import Script
from tribunal.study.history import commits
from tribunal.study.trial import Fixed

NODE = "node --test {files}"


@dataclass(frozen=True)
class LaterTest:
    sandbox: Sandbox
    root: Path
    fixed: Fixed

    async def run(self, code: Snapshot) -> dict[str, bool]:
        """Whether each test passed. One that could not be loaded, or was skipped, is left out."""
        fixed = self.fixed
        if fixed.command:
            command = fixed.command.replace("{files}", shlex.join(filter(commits.is_code, fixed.files)))
            said = 'echo RESULTS {\\"all\\": %s}'
            script = Script(
                "sh", f"sh -c {shlex.quote(command)} >/dev/null 2>&1 && {said % 'true'} || {said % 'false'}"
            )
        else:
            script = Script("python", templating.render("templates/later-test.py.txt", wanted=json.dumps(fixed.tests)))
        done = await self.sandbox.run(
            "", script, replace(code, artifacts=code.artifacts | self._files.context), self.root, "owner"
        )
        found = re.search(r"(?m)^RESULTS (\{.*\})$", done.output)
        return dict(json.loads(found[1])) if found else {}

    async def passes(self, code: Snapshot) -> bool:
        results = await self.run(code)
        return all(results.get(name) for name in self.fixed.tests)

    @cached_property
    def _files(self) -> Snapshot:
        every = commits.files_at(self.root, self.fixed.commit).context
        return Snapshot(context={name: every[name] for name in self.fixed.files if name in every})


def new_tests(root: Path, fix: commits.Commit) -> Sequence[str]:
    """The pytest tests that it adds or alters. If it only adds to their data, the whole file."""
    found = []
    for name in (name for name in fix.tests if re.search(r"(?:^|/)test[^/]*\.py$|_test\.py$", name)):
        old, new = (_tests(git.ask(root, "show", f"{id}:{name}") or "") for id in (fix.parents[0], fix.id))
        found += [f"{name}::{test}" for test in new if new[test] != old.get(test)] or [name] * bool(new)
    return found


def _tests(source: str) -> dict[str, str]:
    found = {}
    with suppress(SyntaxError, ValueError):
        for node in ast.parse(source).body:
            owner, body = (f"{node.name}::", node.body) if isinstance(node, ast.ClassDef) else ("", [node])
            for each in body:
                if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef) and each.name.startswith("test"):
                    found[owner + each.name] = ast.dump(each)
    return found
