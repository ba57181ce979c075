"""`tribunal.panel`: check the input, set up the variants, and start the run."""

import re
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from tribunal.archive import listing
from tribunal.errors import BadInput
from tribunal.evidence import branch
from tribunal.ledger.ledger import LedgerPlan
from tribunal.ledger.start import Frozen, dry_run, freeze_request, with_checks
from tribunal.protocols.panel import gate as gates
from tribunal.protocols.panel import since as earlier
from tribunal.protocols.panel.review import team
from tribunal.protocols.panel.review.request import frozen as frozen_changes
from tribunal.protocols.panel.review.selection import from_root
from tribunal.protocols.start import Launch, Options, Place, consented, with_options
from tribunal.records.brief import Brief
from tribunal.records.result import DryRun, Result
from tribunal.runs import archive
from tribunal.runs.caller import seat_infos
from tribunal.runs.events import SeatInfo
from tribunal.runs.progress import Progress
from tribunal.runs.request import NO_FILES, from_file, from_question
from tribunal.seats import select

_FOR_ALL = re.compile(r"(?i)\W*(?:shared|all|all seats|both|everyone)\W*")
_NO_LENS = re.compile(r"(?i)\W*(?:none|no lens|unassigned|generalist|free|n/a)?\W*")


@with_options
def panel(
    brief: Place | None = None,
    *,
    question: str | None = None,
    paths: Sequence[Place] = (),
    context: Sequence[Place] = (),
    approve: bool = False,
    options: Sequence[str] = (),
    diff: str | bool = False,
    staged: bool = False,
    checks: str | None = None,
    challenge: bool = False,
    sides: bool = False,
    since: Place | None = None,
    pause: bool = False,
    gate: bool = False,
    intent: str = "",
    rules: Sequence[Place] = (),
    exclude: Sequence[str] = (),
    fail_on: str | None = None,
    own_brief: bool = True,
    **shared: Unpack[Options],
) -> Result | DryRun:
    """Run a panel on a brief, on a question about some paths, or on a diff (`diff=True`, or a ref).

    Raises BadInput before any call. After that it returns, and `state` says whether the run is done.
    With `own_brief=False`, a brief that has Checks is refused, since they are commands, and `paths` cannot leave the
    project or name what git ignores.
    """
    launch = Launch(shared, checks)
    project, progress, quoted = launch.project, launch.progress, dict[str, str]()
    if diff == "":
        raise BadInput("--diff was given an empty ref. Is a variable unset? For uncommitted work, give --diff alone.")
    if diff or staged:
        if brief is not None or options:
            raise BadInput("--diff and --staged write the brief themselves. Give no brief or --option with them.")
        ends = branch.ends(branch.work_tree(project or Path.cwd()), diff if isinstance(diff, str) else "", staged)
        changes = frozen_changes(ends, paths, exclude, intent, defaults=False)
        if not changes.deltas:
            raise BadInput(f"the diff is empty, so there is nothing to review: {changes.why_empty.rstrip('.')}.")
        request, quoted = changes.request(question), team.rules(ends, (), (), from_root(ends.root, rules))
    elif intent or rules or exclude:
        raise BadInput("--intent, --rules and --exclude go with --diff or --staged.")
    elif (brief is None) == (question is None):
        raise BadInput("give a brief, a question with -q, or --diff.")
    elif brief is not None:
        if approve or options or paths:
            raise BadInput("--approve, --option and paths go with -q. In a brief, use Kind, Options and Artifacts.")
        request = from_file(Path(brief), project)
    else:
        words = 800 if approve else 1200  # A decision comes with a plan.
        request = from_question(question or "", list(map(Path, paths)), approve, options, project, words, own_brief)
    if request.brief.checks and not own_brief:
        raise BadInput("this brief has Checks, which are commands, and only the user may give those. Leave them out.")
    request = request.with_context(context, project)
    seats = select.choose(launch.settings, launch.seat_names)
    sandbox = consented(checks, launch.settings)
    for warning in request.brief.warnings:
        progress.say(warning)
    frozen = freeze_request(request, gate)
    terms = earlier.with_run(frozen.plan.terms, since, frozen.snapshot, request.root)
    plan = replace(frozen.plan, terms=terms, rules=quoted, fail_on=gates.severity(fail_on))
    plan = _with_variants(plan, seat_infos(seats), challenge=challenge, sides=sides, pause=pause)
    frozen = Frozen(request, plan, frozen.snapshot)
    preview = dry_run(frozen, seats)
    if not (frozen.snapshot.files or brief):
        progress.say(NO_FILES)
    if not launch.is_dry_run:
        _remind_of_outcomes(request.root, progress)
        frozen = with_checks(frozen, progress.say)
    return launch.start(preview, request, frozen.plan, frozen.snapshot, seats, sandbox)


def _remind_of_outcomes(root: Path, progress: Progress) -> None:
    if late := listing.overdue(root):
        named = ", ".join(map(archive.shown, late[:3])) + (f" and {len(late) - 3} more" if len(late) > 3 else "")
        progress.say(f'The outcome is overdue for {named}. Record it with "tribunal retro RUN".')


def _with_variants(
    plan: LedgerPlan,
    seats: Sequence[SeatInfo],
    *,
    challenge: bool,
    sides: bool,
    pause: bool,
) -> LedgerPlan:
    if challenge and sides:
        raise BadInput(
            "--challenge tests an agreement in Round 0, and --sides assigns opposite views. Give only one of them."
        )
    terms = replace(plan.terms, sides=sides)
    assigned = _sides(plan.brief, seats) if sides else {}
    return replace(
        plan, terms=terms, challenge=challenge, sides=assigned, lenses=_lenses(plan.brief, seats), pause=pause
    )


def _sides(brief: Brief, seats: Sequence[SeatInfo]) -> dict[str, str]:
    if brief.kind != "choice" or brief.hypotheses:
        raise BadInput("--sides gives each seat one option to argue, so it needs a choice with Options.")
    if len(seats) < len(brief.options):
        raise BadInput(
            f"--sides needs a seat for each of the {len(brief.options)} options, and there are {len(seats)}."
        )
    return {info.id: option.label for info, option in zip(seats, cycle(brief.options))}


def _lenses(brief: Brief, seats: Sequence[SeatInfo]) -> dict[str, str]:
    known = {word.lower(): info.id for info in seats for word in (info.id, f"seat {info.id}")}
    known |= {word.lower(): info.id for info in seats for word in (info.name, f"seat {info.name}")}
    lenses: dict[str, list[str]] = {}
    for line in brief.lenses:
        halves = [half.strip() for half in re.split(r":|=|→|->| [-–—] ", re.sub(r"[*`]", "", line), maxsplit=1)]
        if len(halves) < 2 or any(_FOR_ALL.fullmatch(half) for half in halves):
            continue
        named = [[known.get(name.strip(" .").lower()) for name in re.split(r",|&|\+| and ", half)] for half in halves]
        side = next((side for side in (1, 0) if all(named[side])), None)
        if side is None:
            raise BadInput(
                f'the lens assignment "{line}" names no seats of this panel: {", ".join(info.name for info in seats)}.'
            )
        if not _NO_LENS.fullmatch(lens := halves[1 - side].lower().rstrip(".")):
            lenses.setdefault(lens, []).extend(filter(None, named[side]))

    for lens, ids in lenses.items():
        if len(set(ids)) < 2:
            raise BadInput(
                f'the lens "{lens}" has one seat, and needs two. Add a seat, or make it a criterion for all.'
            )
    if len(lenses) > len(seats) // 2:
        raise BadInput(f"{len(lenses)} lenses are too many for {len(seats)} seats: the most is half as many.")
    wearing = {info.id: " and ".join(lens for lens, ids in lenses.items() if info.id in ids) for info in seats}
    if lenses and all(wearing.values()):
        raise BadInput("every seat has a lens. Leave one seat without, to catch what the lenses miss.")
    return wearing if lenses else {}
