"""Hash a plan with its items and prompts, and tell whether those hashes were committed beforehand."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from tribunal import disk, kit
from tribunal.errors import BadInput
from tribunal.evidence import copies, git
from tribunal.protocols.audit.laws import load_canon
from tribunal.study import plan as plans
from tribunal.study.plan import StudyPlan
from tribunal.study.sealing import Sealed

_PANEL = ("core/templates/panel/*", "templates/brief.md")
_PROMPTS = {
    "review": _PANEL,
    "audit": ("core/templates/audit/*",),
    "open": (*_PANEL, "core/templates/study/*"),
    "history": (*_PANEL, "core/templates/history/*", "core/templates/short/*"),
}
_AROUND_ANY = ("core/templates/frame.md", "core/templates/second-try.md")
_NEVER_SENT = ("challenge.md", "diff-question.md")
Hashes = dict[str, str]


def place(plan_path: Path) -> Path:
    return plan_path.with_suffix(".registration.json")


def of_design(plan: StudyPlan, items: Sequence[Sealed]) -> Hashes:
    """The plan is hashed as it is read, so a comment or a line ending is no change."""
    return {
        "plan": disk.digest(msgspec.json.encode(plan, order="sorted")),
        "items": disk.digest("".join(item.digest for item in items)),
    }


def of_prompts(plan: StudyPlan) -> Hashes:
    root = Path(kit.ROOT)
    paths = [path for pattern in (*_PROMPTS[plan.suite], *_AROUND_ANY) for path in root.glob(pattern)]
    hashes = {
        path.relative_to(root).as_posix(): disk.digest(disk.read_text(path, "prompt"))
        for path in sorted(paths)
        if path.suffix == ".md" and (path.name not in _NEVER_SENT or plan.suite == "history")
    }
    # As loaded, since the user's own escape classes reach the Auditor too.
    laws = (
        {"laws and escape classes": disk.digest(msgspec.json.encode(load_canon([])))} if plan.suite == "audit" else {}
    )
    return hashes | laws


def committed(plan_path: Path) -> tuple[str | None, Hashes]:
    """The commit that registered the plan, and the hashes in it. The working tree counts for nothing."""
    folder, name = plan_path.resolve().parent, place(plan_path).name
    if not git.top(folder):
        return None, {}
    try:
        hashes = msgspec.json.decode(git.ask(folder, "show", f"HEAD:./{name}") or "", type=Hashes)
        with copies.scratch() as scratch:
            disk.write(scratch / "plan.yaml", git.ask(folder, "show", f"HEAD:./{plan_path.name}") or "")
            plan = plans.read(scratch / "plan.yaml")
    except (msgspec.DecodeError, BadInput):
        return None, {}
    # Hashes alone would let the published plan be another than the one that was run.
    if of_design(plan, ())["plan"] != hashes.get("plan"):
        return None, {}
    return git.ask(folder, "log", "-1", "--no-show-signature", "--format=%H", "--", f":(literal){name}"), hashes


def breaches(registered: Hashes, now: Hashes) -> list[str]:
    if not registered:
        return ["The plan and its registration were not committed before the study began."]
    changed = [name for name in now | registered if now.get(name) != registered.get(name)]
    return [f"Changed after registration: {', '.join(changed)}."] if changed else []
