"""`tribunal.panel`, and `tribunal.claims`."""

from collections.abc import Sequence
from pathlib import Path

from tribunal.api import conduct
from tribunal.api.conduct import Place, path
from tribunal.archive import listing
from tribunal.errors import BadInput
from tribunal.hearing import convene
from tribunal.protocols.panel import by_hand, saved, variants
from tribunal.protocols.panel.since import defects as earlier_defects
from tribunal.records.result import DryRun, Result
from tribunal.runs import archive
from tribunal.runs.clerk import Caps, cards
from tribunal.runs.progress import Progress
from tribunal.seats import bench
from tribunal.seats import config as configs


def panel(
    brief: Place | None = None,
    *,
    question: str | None = None,
    paths: Sequence[Place] = (),
    approve: bool = False,
    options: Sequence[str] = (),
    diff: str | bool = False,
    staged: bool = False,
    checks: str | None = None,
    challenge: bool = False,
    sides: bool = False,
    since: Place | None = None,
    pause: bool = False,
    seats: Sequence[str] = (),
    config: Place | None = None,
    project: Place | None = None,
    out: Place | None = None,
    gate: bool = False,
    max_calls: int | None = None,
    max_cost: float | None = None,
    dry_run: bool = False,
    own_brief: bool = True,
    progress: Progress | None = None,
) -> Result | DryRun:
    """Run a panel on a brief, on a question about some paths, or on a diff (`diff=True`, or a ref).

    Raises BadInput before any call. After that it returns, and `state` says whether the run is done.
    With `own_brief=False`, a brief that has Checks is refused, since they are commands.
    """
    progress = progress or Progress()
    if diff == "":
        raise BadInput("--diff was given an empty ref. Is a variable unset? For uncommitted work, give --diff alone.")
    if diff or staged:
        if brief is not None or paths or options:
            raise BadInput("--diff and --staged write the brief themselves. Give no brief, path or --option with them.")
        matter = convene.from_diff(diff if isinstance(diff, str) else "", staged, question, path(project))
    elif (brief is None) == (question is None):
        raise BadInput("give a brief, a question with -q, or --diff.")
    elif brief is not None:
        if approve or options or paths:
            raise BadInput("--approve, --option and paths go with -q. In a brief, use Kind, Options and Artifacts.")
        matter = convene.from_file(Path(brief), path(project))
    else:
        matter = convene.from_question(question or "", list(map(Path, paths)), approve, options, path(project))
    if matter.brief.checks and not own_brief:
        raise BadInput("this brief has Checks, which are commands, and only the user may give those. Leave them out.")
    settings = configs.load(path(config))
    sitting = bench.choose(settings, seats)
    confined = conduct.consented(checks, settings)
    if out:
        archive.refuse_occupied(Path(out))
    for warning in matter.brief.warnings:
        progress.say(warning)
    frozen = convene.seal(matter, gate)
    earlier = earlier_defects(Path(since), frozen.snapshot, matter.root) if since is not None else ()
    plan = variants.arrange(frozen.plan, cards(sitting), challenge=challenge, sides=sides, earlier=earlier, pause=pause)
    frozen = convene.Frozen(matter, plan, frozen.snapshot)
    rehearsal = convene.rehearse(frozen, sitting)
    if dry_run:
        return rehearsal

    if late := listing.overdue(matter.root):
        named = ", ".join(map(archive.shown, late[:3])) + (f" and {len(late) - 3} more" if len(late) > 3 else "")
        progress.say(f'The outcome is overdue for {named}. Record it with "tribunal retro RUN".')
    frozen = convene.with_checks(frozen, progress.say)
    return conduct.start(
        "panel",
        matter,
        frozen.plan,
        frozen.snapshot,
        out=out,
        seats=sitting,
        settings=settings,
        memo=conduct.memo(config, checks),
        caps=Caps(max_calls, max_cost),
        progress=progress,
        sandbox=confined,
    )


def claims(answers: Sequence[Place], *, brief: Place | None = None, project: Place | None = None) -> saved.Claims:
    """Turn saved Round 0 answers into ledger rows. With a brief, check their citations too."""
    frozen = by_hand.frozen(Path(brief), path(project)) if brief else None
    return saved.read_saved([Path(answer) for answer in answers], frozen)[0]
