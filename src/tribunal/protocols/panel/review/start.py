"""`tribunal.review`: a panel on a branch, with the defaults of a team's gate."""

from collections.abc import Sequence
from dataclasses import replace as with_fields
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, get_args

from msgspec.structs import replace

from tribunal import text
from tribunal.errors import BadInput
from tribunal.evidence import branch
from tribunal.evidence.snapshot import WHY_LEFT_OUT, Skipped
from tribunal.evidence.tree import Tree
from tribunal.ledger.ledger import Dismissal
from tribunal.ledger.start import Frozen, dry_run, freeze_request, with_checks
from tribunal.protocols.panel import dismissals
from tribunal.protocols.panel import gate as gates
from tribunal.protocols.panel import since as earlier
from tribunal.protocols.panel.review import request, reuse, team
from tribunal.protocols.panel.review.request import Changes
from tribunal.protocols.panel.review.selection import from_root
from tribunal.protocols.panel.review.split import split
from tribunal.protocols.panel.state import PanelState
from tribunal.protocols.start import Launch, Options, Place, consented, with_options
from tribunal.records.result import Coverage, DryRun, GateRow, LeftOut, Result
from tribunal.records.terms import Severity
from tribunal.runs import archive, attempts
from tribunal.runs.run import Run
from tribunal.seats import select
from tribunal.seats.seat import Seat

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox


@with_options
def review(
    base: str | None = None,
    *,
    paths: Sequence[Place] = (),
    context: Sequence[Place] = (),
    staged: bool = False,
    intent: str = "",
    rules: Sequence[Place] = (),
    exclude: Sequence[str] = (),
    dismissed: Place | None = None,
    checks: str | None = None,
    since: Place | None = None,
    fail_on: str | None = None,
    gate: bool = False,
    fresh: bool = False,
    keep: bool = False,
    **shared: Unpack[Options],
) -> Result | DryRun:
    """Review the changes since `base`, by default where this branch left the default branch. It may be a range.

    Where there is nothing to review, the result has no `run` and no `mode`, and its `message` says why.
    """
    launch = Launch(shared, checks)
    if base == "":
        raise BadInput("BASE is empty. Is a variable unset? To compare with the default branch, leave it out.")
    ends = branch.of_branch(branch.work_tree(launch.project or Path.cwd()), base, staged)
    settings = team.settings(ends)
    threshold = gates.severity(fail_on) or settings.fail_on
    changes = request.frozen(ends, paths, [*settings.exclude, *exclude], intent, defaults=True)
    if not changes.deltas:
        return _nothing(changes, threshold)

    seats, sandbox = select.choose(launch.settings, launch.seat_names), consented(checks, launch.settings)
    changed = [delta.new for delta in changes.deltas]
    known, warnings = _dismissed(changes, dismissed)
    if team.FILE in changed:
        warnings.append(
            f"This review follows the base commit's {team.FILE}. The change to it counts once it is merged."
        )
    if settings.commands and not sandbox:
        warnings.append(f"The checks in {team.FILE} did not run. They run only with --checks sandbox.")
    asked = changes.request().with_context(context, launch.project)
    brief = replace(asked.brief, checks=settings.commands if sandbox else (), warnings=(*ends.warnings, *warnings))
    frozen = freeze_request(with_fields(asked, brief=brief), gate)
    plan = replace(
        frozen.plan,
        terms=earlier.with_run(
            replace(frozen.plan.terms, dismissed=known), since, frozen.snapshot, ends.root, has_list=True
        ),
        fail_on=threshold,
        rules=team.rules(ends, changed, settings.rules, from_root(ends.root, rules)),
        language=settings.language,
        remembers=True,
    )
    for warning in brief.warnings:
        launch.progress.say(warning)
    frozen = split(Frozen(frozen.request, plan, frozen.snapshot), changes.deltas, seats)
    return _start(launch, frozen, seats, sandbox, fresh=fresh, keep=keep)


def _start(
    launch: Launch, frozen: Frozen, seats: list[Seat], sandbox: "Sandbox | None", *, fresh: bool, keep: bool
) -> Result | DryRun:
    preview, root, say = dry_run(frozen, seats), frozen.request.root, launch.progress.say
    if launch.is_dry_run:
        return replace(preview, checks_in_sandbox=True)
    home, key = root / archive.FOLDER if keep else archive.in_cache(root), reuse.key(frozen, seats, sandbox is not None)
    old, made = None if fresh else reuse.earlier(key, frozen), list[Run]()
    if old:
        say("Nothing has changed since the last such review, so no model is called. --fresh reviews it again.")
        if not launch.out and _serves_as_it_is(old, frozen, home):
            attempts.note(old.run.folder)
            launch.progress.opened(old.run)
            return old.view().result()
        frozen = _as_before(frozen, old)
    else:
        if frozen.plan.parts:
            say(f"This change is large, and is reviewed in {len(frozen.plan.parts)} parts.")
        frozen = with_checks(frozen, say, sandbox)

    def prepare(run: Run) -> None:
        if old:
            reuse.copy(old.run, run)
        reuse.remember(key, run)
        made.append(run)

    result = launch.start(preview, frozen.request, frozen.plan, frozen.snapshot, seats, sandbox, home, prepare)
    reuse.remember(key, made[0])
    return result


def _serves_as_it_is(old: PanelState, now: Frozen, home: Path) -> bool:
    """It must be the latest run, which is the one that `apply` and `settle` take."""
    then, plan = old.plan, now.plan
    is_alike = (then.gate, then.fail_on, old.snapshot.commit) == (plan.gate, plan.fail_on, now.snapshot.commit)
    latest = [folder.resolve() for folder in archive.here()[-1:]]
    return is_alike and old.run.is_reported and old.run.folder.parent == home.resolve() and latest == [old.run.folder]


def _as_before(now: Frozen, old: PanelState) -> Frozen:
    """With what the earlier run's answers were given: its dismissed findings, and the output of its checks."""
    outputs = {check.path: old.snapshot.context[check.path] for check in old.plan.brief.checks}
    snapshot = replace(
        now.snapshot, context=now.snapshot.context | outputs, generated=(*now.snapshot.generated, *outputs)
    )
    return Frozen(now.request, replace(now.plan, terms=old.plan.terms), snapshot)


def _dismissed(changes: Changes, trusted: Place | None) -> tuple[tuple[Dismissal, ...], list[str]]:
    """Those of the base commit, and the user's own. Any other came with the change, which cannot excuse itself."""
    root, name = changes.ends.root, dismissals.FILE
    merged = dismissals.parse(team.at_base(changes.ends, name), f"{name} in the base commit")
    if trusted is not None and not Path(trusted).is_file():
        raise BadInput(f"--dismissed {trusted} is not a file.")
    # To take one back only makes the review stricter, so that counts at once.
    here = dismissals.read(root / name)
    tip = with_fields(changes.ends, base=changes.ends.tip)
    kept = dismissals.parse(team.at_base(tip, name), f"{name} in the change") if tip.base else here
    known = [*(each for each in merged if each in kept), *(dismissals.read(Path(trusted)) if trusted else ())]
    fresh = [each for each in here if each not in known and each not in merged]
    own = [each for each in fresh if dismissals.is_the_users(each)]
    warning = (
        f"This change adds {text.count(len(fresh) - len(own), 'dismissed finding')} to {name}. "
        f"Such a dismissal counts once it is merged, or with --dismissed {name}."
    )
    return dismissals.still_true([*known, *own], Tree(changes.snapshot, root)), [warning] * (len(own) < len(fresh))


def _nothing(changes: Changes, fail_on: Severity | None) -> Result:
    left_out = changes.snapshot.left_out or {}
    said = f"Not reviewed. {changes.why_empty}" if left_out else f"Nothing to review: {changes.why_empty}."
    # The team chose to pass over a lock file. Nobody chose to pass over a secret file.
    unchosen = [f"{name} was not reviewed" for name, why in left_out.items() if why not in get_args(Skipped)]
    return Result(
        protocol="panel",
        run="",
        state="done",
        calls=0,
        cost_usd=None,
        gate=GateRow(fail_on, not unchosen, unchosen) if fail_on else None,
        coverage=Coverage([], [LeftOut(name, WHY_LEFT_OUT[why]) for name, why in left_out.items()], []),
        seats=[],
        notes=list(changes.ends.warnings),
        message=said,
    )
