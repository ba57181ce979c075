"""A large change is reviewed in parts, each with a ledger of its own. The reports read them as one."""

from collections.abc import Sequence
from itertools import accumulate, chain

from msgspec.structs import replace

from tribunal.evidence.snapshot import BEFORE, DIFF, Snapshot
from tribunal.ledger.ledger import Defect, Ledger, LedgerPlan, Part, Terms


def plan_of(plan: LedgerPlan, number: int) -> LedgerPlan:
    def home(defect: Defect) -> int:
        return next((n for n, part in enumerate(plan.parts, 1) if not defect.files.keys().isdisjoint(part.files)), 1)

    terms = replace(
        plan.terms,
        questions=1,
        part=number,
        earlier=tuple(defect for defect in plan.terms.earlier if home(defect) == number),
        unshown=plan.terms.unshown if number == 1 else (),
    )
    return replace(plan, terms=terms)


def in_view(snapshot: Snapshot, part: Part) -> Snapshot:
    """The same files, in which only this part counts as changed. An approval of it must quote it."""
    hunks, renamed = snapshot.hunks or {}, snapshot.change.renamed if snapshot.change else {}
    names = {*part.files, *(BEFORE + renamed.get(name, name) for name in part.files)}
    in_diff = tuple(span for span in hunks.get(DIFF, ()) if part.lines[0] <= span[1] <= part.lines[1])
    return replace(snapshot, hunks={name: spans for name, spans in hunks.items() if name in names} | {DIFF: in_diff})


def joined(terms: Terms, parts: Sequence[Ledger]) -> Ledger:
    def listed(field: str) -> dict[str, object]:
        return {field: tuple(dict.fromkeys(chain.from_iterable(getattr(part, field) for part in parts)))}

    def by_id(field: str) -> dict[str, object]:
        return {field: {key: value for part in parts for key, value in getattr(part, field).items()}}

    whole: dict[str, object] = {}
    for field in ("steps", "same", "conflicts", "fair", "agreed", "changed", "unmatched", "excused", "findings"):
        whole |= listed(field)
    for field in ("amendments", "masked", "notes", "skipped", "intended"):
        whole |= listed(field)
    for field in ("needs", "violations", "remarks", "reruns"):
        whole |= by_id(field)
    seats = tuple(sorted({seat for part in parts for seat in part.seats}))
    claims = (claim for part in parts for claim in part.claims.values())
    # Results are known by their place among the checks.
    shifted = list(zip(parts, accumulate((len(part.checks) for part in parts), initial=0), strict=False))
    return replace(
        replace(Ledger(terms), **whole),
        seats=seats,
        claims={c.id: c for c in sorted(claims, key=lambda c: (c.seat, bool(c.position), len(c.id), c.id))},
        unread={s: said for s in seats if (said := "\n".join(p.unread[s] for p in parts if s in p.unread))},
        unread_artifacts={
            s: paths for s in seats if (paths := tuple(x for p in parts for x in p.unread_artifacts.get(s, ())))
        },
        readings={s: r for p in parts for s, r in p.readings.items()}
        | {s: r for p in parts for s, r in p.readings.items() if r == "vague"},
        checks=tuple(run for part in parts for run in part.checks),
        seen=tuple((at + shift, seat) for part, shift in shifted for at, seat in part.seen),
        broken=tuple(replace(each, run=each.run + shift) for part, shift in shifted for each in part.broken),
        amendments_sent=min(part.amendments_sent for part in parts),
        decided=parts[0].decided,
    )
