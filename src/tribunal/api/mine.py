"""What `tribunal study --mine` does, from Python."""

import os
import re
from pathlib import Path

import msgspec

from tribunal import disk, loop, templating
from tribunal.checks import sandbox as sandboxes
from tribunal.errors import BadInput
from tribunal.evidence import branch, git
from tribunal.protocols.start import Place, path
from tribunal.records.result import FORMAT
from tribunal.runs import archive
from tribunal.runs.progress import Progress
from tribunal.seats import config as configs
from tribunal.study.history.commits import Commit, History
from tribunal.study.history.mining import Miner
from tribunal.study.trial import Fixed, Truth

ITEMS, PLAN = "items.jsonl", "plan.yaml"
_COMMITS_FOR_A_FIX = 30


class Mined(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    plan: str | None
    """None if no regression was found, and then nothing is written."""
    fixes: int
    confirmed: int
    """The fixes whose test fails before them, and passes after."""
    regressions: int
    controls: int


def mine(
    repository: Place,
    *,
    out: Place | None = None,
    fixes: int = 100,
    test: str = "",
    config: Place | None = None,
    progress: Progress | None = None,
) -> Mined:
    """Build a suite and a plan from a repository's history. Its tests run in the sandbox, and no seat is called."""
    if not Path(repository).is_dir():
        raise BadInput(f"--mine takes the folder of a clone, and there is no folder {repository}.")
    root = branch.work_tree(Path(repository))
    if not git.commit(root):
        raise BadInput(f"{repository} has no commit.")
    if git.ask(root, "rev-parse", "--is-shallow-repository") == "true":
        raise BadInput(f'{repository} is a shallow clone. Get its history with "git fetch --unshallow".')
    name = re.sub(r"[^\w.-]+", "-", root.name).strip(".-")[:40] or "project"
    folder = path(out) or Path(archive.FOLDER, f"history-{name}")
    if taken := next((each for each in (ITEMS, PLAN) if (folder / each).exists()), None):
        raise BadInput(f"{folder / taken} is there already. Choose another --out.")
    settings = configs.load(path(config))
    history = History(root, max(3000, _COMMITS_FOR_A_FIX * fixes))
    miner = Miner(history, sandboxes.working(settings), test, (progress or Progress()).say)
    tried = miner.fixes[:fixes]
    regressions = loop.run(miner.regressions(tried))
    controls = list(miner.controls(regressions)) if regressions else []

    def item(commit: Commit, fixed: Fixed | None) -> str:
        label = "regression" if fixed else "no known regression"
        sealed = Truth("dont" if fixed else "ship", category=label, fix=fixed, lines=commit.lines)
        project = Path(os.path.relpath(root, folder.resolve())).as_posix()
        row = {"id": f"{name}-{commit.id[:10]}", "project": project, "commit": commit.id, "sealed": sealed}
        return f"{msgspec.json.encode(row).decode()}\n"

    if regressions:
        rows = [*(item(each.commit, each.fixed) for each in regressions), *(item(each, None) for each in controls)]
        disk.write(folder / ITEMS, "".join(sorted(rows)))
        seats = list(settings.seats) or ["claude", "codex", "gemini"]
        disk.write(folder / PLAN, templating.render("templates/history-plan.yaml", project=name, seats=seats))
    return Mined(
        plan=str(folder / PLAN) if regressions else None,
        fixes=len(tried),
        confirmed=miner.confirmed,
        regressions=len(regressions),
        controls=len(controls),
    )
