"""Post a result as one review, or bring the earlier one up to date."""

from dataclasses import dataclass

from msgspec import Struct

from tribunal import text
from tribunal.errors import BadInput
from tribunal.evidence.branch import Ends
from tribunal.evidence.change import freeze_change
from tribunal.evidence.snapshot import DIFF, Snapshot
from tribunal.protocols.panel.report import PanelView
from tribunal.pulls import comments, patches, report, request
from tribunal.pulls.comments import Comment
from tribunal.pulls.gh import Failed, GitHub
from tribunal.pulls.request import PullRequest, User
from tribunal.records.result import Result

_MOST_COMMENTS = 30
"""In one review. Many more run into GitHub's limit on new content."""


class _Review(Struct):
    id: int
    html_url: str
    user: User | None = None
    body: str | None = None


class _Posted(Struct):
    path: str
    body: str
    user: User | None = None
    line: int | None = None


class _File(Struct):
    filename: str
    patch: str = ""


def _is_of(reviewed: Snapshot, ends: Ends) -> bool:
    """A review of the working tree counts if no uncommitted work was in its diff, or hid a part of the change."""
    change, left_out = reviewed.change, reviewed.left_out or {}
    if not change or (change.base, change.head) != (ends.base, ends.tip):
        return False
    if change.side == "commit":
        return True
    committed, _ = freeze_change(ends, lambda names: {name: left_out[name] for name in names if name in change.skipped})
    is_named = (committed.left_out or {}).keys() <= left_out.keys()
    return is_named and committed.artifacts.get(DIFF) == reviewed.artifacts[DIFF]


class OtherContent(BadInput):
    """The review is not of what the pull request holds, so posting it again cannot help."""


@dataclass(frozen=True)
class Poster:
    github: GitHub
    pull: PullRequest
    login: str

    def post(self, result: Result, view: PanelView | None) -> str:
        """Says what was done."""
        self._require_same_content(view)
        found, head = report.of(result, view), self.pull.head.sha
        body = comments.body(found, view, self.github.root, head)
        reviews = self.github.every(f"{self.pull.path}/reviews", list[_Review])
        own = [each for each in reviews if self._is_own(each.user) and comments.reviewed(each.body or "")]
        if own and result.state != "done" and comments.reviewed(own[-1].body or "") == (head, "done"):
            return f"The finished review of this commit stays as it is: {own[-1].html_url}"
        new = self._new_comments(found.findings) if result.state == "done" else []

        if own:
            review = own[-1]
            if review.body != body:
                self.github.send("PUT", f"{self.pull.path}/reviews/{review.id}", {"body": body}, _Review)
            # A review that has been submitted takes no more comments.
            pointer = (
                f"{text.count(len(new), 'new comment')} on {head}. [The summary]({review.html_url}) is up to date."
            )
            is_placed = not new or bool(self._with_comments(pointer, new))
        else:
            placed = self._with_comments(body, new) if new else None
            review, is_placed = placed or self._create(body, []), not new or bool(placed)
        inline = f"with {text.count(len(new), 'new comment')}" if is_placed else "but GitHub refused its comments"
        return f"{'Updated' if own else 'Posted'} the review, {inline}: {review.html_url}"

    def _require_same_content(self, view: PanelView | None) -> None:
        pull, now = self.pull, self.github.get(self.pull.path, PullRequest)
        start = request.start(self.github.root, pull)
        change = view.snapshot.change if view else None
        if view and not _is_of(view.snapshot, Ends(self.github.root, pull.range, start, pull.head.sha)):
            what = f"is of {change.described}" if change else "is not of a change"
            raise OtherContent(
                f"this run {what}, and pull request {pull.number} is {start[:12]}..{pull.head.sha[:12]}."
            )
        if (now.head.sha, now.base.ref) != (pull.head.sha, pull.base.ref):
            raise OtherContent(f"pull request {pull.number} changed during the review.")

    def _is_own(self, user: User | None) -> bool:
        return user is not None and user.login.lower() == self.login.lower()

    def _new_comments(self, findings: list[report.Finding]) -> list[Comment]:
        if not findings:
            return []
        files = self.github.every(f"{self.pull.path}/files", list[_File])
        hunks = {file.filename: patches.shown(file.patch) for file in files}
        own = (
            each for each in self.github.every(f"{self.pull.path}/comments", list[_Posted]) if self._is_own(each.user)
        )
        posted = [found for each in own if (found := comments.earlier(each.body, each.path, each.line))]
        made = (
            comments.comment(finding, hunks.get(finding.path or "", []), self.github.root)
            for finding in comments.unposted(findings, posted)
        )
        return list(filter(None, made))[:_MOST_COMMENTS]

    def _with_comments(self, body: str, inline: list[Comment]) -> _Review | None:
        """None if GitHub refuses a comment. It does not say which, and the summary has every finding."""
        try:
            return self._create(body, inline)
        except Failed as failed:
            if failed.status != 422:
                raise
            return None

    def _create(self, body: str, inline: list[Comment]) -> _Review:
        review = {"commit_id": self.pull.head.sha, "event": "COMMENT", "body": body, "comments": inline}
        return self.github.send("POST", f"{self.pull.path}/reviews", review, _Review)
