"""A change in git as a request for a panel. `review` and `panel --diff` both begin here."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

from msgspec.structs import replace

from tribunal import templating, text
from tribunal.errors import BadInput
from tribunal.evidence import change
from tribunal.evidence.branch import Ends
from tribunal.evidence.change import Delta
from tribunal.evidence.snapshot import DIFF, WHY_LEFT_OUT, Snapshot
from tribunal.limits import TEXT_BYTES
from tribunal.protocols.panel.review.selection import Selection, from_root
from tribunal.records.brief import Brief
from tribunal.runs.request import Request, written


@dataclass(frozen=True)
class Changes:
    ends: Ends
    snapshot: Snapshot
    deltas: list[Delta]
    """Empty if there is nothing to review."""

    def request(self, question: str | None = None) -> Request:
        ends, snapshot = self.ends, self.snapshot
        values = {"question": question, "change": snapshot.change, "deltas": self.deltas}
        asked = text.printable(templating.render("core/templates/panel/diff-question.md", **values).strip())
        title = f"Review of {'the staged change' if ends.staged else ends.ref or 'the uncommitted change'}"
        brief = Brief("", title, (asked,), "approval", (DIFF,), (".",), max_claims=15, max_words=2000)
        return dataclasses.replace(written(replace(brief, warnings=ends.warnings), ends.root), snapshot=snapshot)

    @property
    def why_empty(self) -> str:
        ends, left_out = self.ends, list((self.snapshot.left_out or {}).items())
        what = "nothing is staged" if ends.staged else f"nothing has changed since {ends.ref or 'the last commit'}"
        named = " ".join(f"{name} is left out: {WHY_LEFT_OUT[why]}." for name, why in left_out[:5])
        return f"{named} So are {len(left_out) - 5:,} more." if left_out[5:] else named or what


def frozen(
    ends: Ends, paths: Sequence[str | PathLike[str]], exclude: Sequence[str], intent: str, defaults: bool
) -> Changes:
    if len(intent.encode(errors="replace")) > TEXT_BYTES:
        raise BadInput("--intent is over the limit of 2 MiB.")
    snapshot, deltas = change.freeze_change(ends, Selection(ends, from_root(ends.root, paths), exclude, defaults))
    if snapshot.change and intent.strip():
        stated = f"{text.printable(intent).strip()}\n\n{snapshot.change.intent}".strip()
        snapshot = replace(snapshot, change=replace(snapshot.change, intent=stated))
    return Changes(ends, snapshot, deltas)
