"""`--since`: the defects that an earlier run left standing, and whether their files have changed."""

from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from tribunal.errors import BadInput
from tribunal.evidence.quotes import split_lines
from tribunal.evidence.snapshot import BEFORE, DIFF, Snapshot
from tribunal.evidence.store import Store
from tribunal.evidence.tree import Tree
from tribunal.ledger import results
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Defect, Ledger, Terms
from tribunal.protocols.panel import dismissals, findings
from tribunal.protocols.panel.report import PanelView
from tribunal.protocols.panel.state import PanelState
from tribunal.records.citation import Pointer
from tribunal.runs import archive
from tribunal.runs.run import Run

_GONE = ""


def with_run(
    terms: Terms, since: str | PathLike[str] | None, now: Snapshot, root: Path, *, has_list: bool = False
) -> Terms:
    """With what that run left standing, and what the owner refuted in it, unless the team's list now says that."""
    if since is None:
        return terms
    run = Run.read(archive.find(Path(since)))
    if run.start.protocol != "panel" or not run.journal.concluded:
        raise BadInput(f"--since needs a panel that reached its verdict, and {run.shown} is not one.")
    view = PanelState(run).view()
    refuted = [*view.ledger.terms.dismissed, *dismissals.of_run(view.ledger, Tree(view.snapshot, run.root))]
    if not (found := _defects(view, now, root)) and not refuted:
        raise BadInput(f"{run.shown} left no open defect to look at again. Run a panel without --since.")
    if has_list and view.plan.remembers:
        refuted = []
    return replace(terms, earlier=found, dismissed=dismissals.still_true([*terms.dismissed, *refuted], Tree(now, root)))


def _defects(view: PanelView, now: Snapshot, root: Path) -> tuple[Defect, ...]:
    run = view.run
    groups = [group for group in view.defects if not group[0].about]
    groups += [[claim] for claim in view.having("dropped") if claim.serious and not claim.about]
    found = [_defect(run, view.ledger, group) for group in groups]
    found += [
        Defect("", remark.excerpt, "major", "none was given", "", _files(run, []))
        for remark in view.ledger.remarks.values()
        if remark.stands
    ]
    found += [replace(d, files=d.files or _files(run, [])) for d, fate, _ in view.earlier if fate != "fixed"]
    # In an order that says nothing of who found what.
    return tuple(
        replace(defect, id=f"D{number}", untouched=_is_untouched(defect, now, root))
        for number, defect in enumerate(sorted(found, key=lambda each: each.text), 1)
    )


def _defect(run: Run, ledger: Ledger, group: list[Claim]) -> Defect:
    ids = {claim.id for claim in group}
    held = [each for each in results.unbroken(ledger).values() if each.claim in ids and each.outcome == "holds"]
    best = max(held, key=lambda each: bool(each.proof), default=None)
    first = ledger.claims[best.claim] if best else group[0]  # The words that the summary gave it.
    ran = {each.claim for each in ledger.checks}
    untried = (c.check for c in group if c.id in ledger.fair and c.id not in ran and c.text == c.first.text)
    check = (best.repair or ledger.claims[best.claim].check) if best else next(untried, None)
    files = _files(run, group)
    return Defect(
        "",
        first.text,
        group[0].severity,
        first.evidence,
        first.falsifier,
        files,
        title=first.title,
        check=check,
        held=bool(best),
    )


def _files(run: Run, claims: list[Claim]) -> dict[str, str]:
    """Those that the claims cite, or else all that was under review."""
    snapshot = run.start.snapshot
    files = snapshot.files
    cited = {_project_file(run, pointer) for claim in claims for pointer in claim.citation.pointers}
    names = cited & {*files, *snapshot.shown} - set(snapshot.generated) or set(snapshot.shown)
    # A defect may be that a file is missing.
    names |= {p.path for claim in claims for p in claim.citation.pointers if p.absent and not p.quote}
    return {name: files[name].digest if name in files else _GONE for name in sorted(names)}


def _project_file(run: Run, pointer: Pointer) -> str:
    if pointer.path != DIFF or not pointer.found or not (run.folder / DIFF).is_file():
        return pointer.path.removeprefix(BEFORE)
    diff = split_lines((run.folder / DIFF).read_bytes().decode(errors="replace"))
    return findings.in_project(diff, pointer.found[0] + 1)[0] or DIFF


def _is_untouched(defect: Defect, now: Snapshot, root: Path) -> bool:
    files, store = now.files, Store(root)

    def has_changed(name: str, digest: str) -> bool:
        if name in files:
            return not store.matches(files[name], digest)
        # The seats cannot see a change to a file that is left out of this review, unless it is that the file has gone.
        return digest != _GONE and not (root / name).exists()

    return bool(defect.files) and not any(has_changed(name, digest) for name, digest in defect.files.items())
