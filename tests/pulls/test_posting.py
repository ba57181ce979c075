"""`--pr` and `--post`. Each test runs with a stand-in for gh, and as a vendor test with the real one."""

import re

import pytest
from github_change import HOSTILE, SOUND, approve, fault, find, prove, push
from github_mock import Refusal
from saying import COMPARISON, CONSTANT, LIMITER, accepting, claim, closing

POST = ("review", "--pr", 7, "--post")


def places(github):
    return [(each["path"], each["line"]) for each in github.comments if each["user"]["login"] == github.login]


def test_a_review_is_posted_and_then_updated_and_no_comment_is_repeated(lab, github):
    """The earlier review and comment are on the second page, after a stranger's copies of their markers."""
    find(lab, fault(), fault("Five is too few.", CONSTANT, "minor"))
    first = lab.run(*POST, "--fail-on", "major")
    assert first.code == 1 and "Posted the review, with 1 new comment" in first.err, first.err
    (review,), (comment,) = github.reviews, github.comments
    assert "Do not merge" in review["body"] and "Five is too few." in review["body"]
    assert (comment["path"], comment["line"], comment["side"]) == ("limiter.py", 8, "RIGHT")
    assert str(lab.folder) not in review["body"] + comment["body"]
    assert "Support asked for it." in lab.prompt("ann", "r0")

    for name, own in (("reviews", review), ("comments", comment)):
        setattr(github, name, [own | {"id": id, "user": {"login": "stranger"}} for id in range(1, 101)] + [own])
        own["id"] = 101
    calls = len(lab.calls("ann"))
    assert "with 0 new comments" in lab.run(*POST).err
    assert (len(github.writes), len(lab.calls("ann"))) == (1, calls)

    push(lab, "limiter.py", f"\n\n{LIMITER}".replace("False", "None"))
    moved, new = 'limiter.py:10 "if len(recent) > LIMIT:"', 'limiter.py:11 "return None"'
    find(lab, fault("It is off by one.", moved, "major"), fault("None is no bool.", new, "minor"))
    assert "Updated the review, with 1 new comment" in lab.run(*POST).err
    assert [method for method, _ in github.writes] == ["POST", "PUT", "POST"]
    assert places(github) == [("limiter.py", 8), ("limiter.py", 11)]
    assert "It is off by one." in review["body"] and github.sha("topic") in review["body"]


def test_pr_reviews_the_pull_request_whatever_is_checked_out_and_posts_nothing(lab, github):
    push(lab, "new.py", "x = 1\n")
    lab.git("switch", "main")
    lab.write("limiter.py", f"{SOUND}# mine\n")
    find(lab, fault())
    for command in (("review",), ("panel", "--diff")):
        assert lab.run(*command, "--pr", 7, "--json").json["coverage"]["reviewed"] == ["limiter.py", "new.py"]
        assert "# mine" not in lab.prompt("ann", "r0")
    assert lab.run(*POST, "--dry-run").code == 0
    assert lab.run("review", "--pr", 7, "new.py", "--json").json["coverage"]["reviewed"] == ["new.py"]
    assert not github.writes


def test_post_finds_the_branchs_pull_request_also_from_a_fork_or_a_workflow(lab, github):
    approve(lab)
    github.head_owner = github.login
    assert lab.run("panel", "--diff", "--post").code == 0
    github.head_owner, github.login = "example", "github-actions[bot]"
    assert [lab.run("review", "--post").code for _ in range(2)] == [0, 0]
    assert [each["user"]["login"] for each in github.reviews] == ["reviewer", "github-actions[bot]"]


def test_show_posts_a_run_only_if_it_reviewed_what_the_pull_request_holds(lab, github):
    find(lab, fault())
    lab.write("notes.txt", "Not committed.\n")
    lab.run("review")
    done = lab.run("show", "--post")
    assert done.code == 3 and "nothing was posted" in done.err and not github.writes
    (lab.project / "notes.txt").unlink()
    lab.run("review")
    assert lab.run("show", "--post").code == 0 and places(github) == [("limiter.py", 8)]

    lab.run("settle", "--dismiss", "A1", "--dismiss", "B1", "--how", "Support wants it.")
    assert lab.run("show", "--post").code == 0
    assert "Support wants it." in github.reviews[0]["body"] and "## Blocker" not in github.reviews[0]["body"]
    push(lab, "limiter.py", SOUND + "\n")
    assert lab.run("show", "--post").code == 3 and len(github.writes) == 2


def test_nothing_is_posted_if_a_commit_arrives_during_the_review(lab, github):
    push(lab, "new.py", "x = 1\n")
    later = github.sha("topic")
    lab.git("reset", "--hard", "HEAD~1")
    said = fault() + closing("dont")
    lab.seat(ann=accepting({"sh": f"git -C {lab.project} reset -q --hard {later}", "say": said}), bob=accepting(said))
    done = lab.run(*POST)
    assert done.code == 3 and "changed during the review" in done.err and not github.writes


def test_an_approval_does_not_outlive_its_commit_and_an_unfinished_run_does_not_erase_it(lab, github):
    approve(lab)
    lab.run(*POST)
    assert lab.run(*POST, "--fresh", "--max-calls", 0).code == 3 and "OK to merge" in github.reviews[0]["body"]
    push(lab, "new.py", "x = 1\n")
    stopped = lab.run(*POST, "--max-calls", 0)
    (review,) = github.reviews
    assert stopped.code == 3 and "did not finish" in review["body"] and "OK to merge" not in review["body"]
    lab.run("resume")
    assert lab.run(*re.search(r'post it with "tribunal (.*)"', stopped.err)[1].split()).code == 0
    assert "OK to merge" in review["body"]


def test_what_was_not_reviewed_is_posted_as_that(lab, github):
    said = fault() + closing("dont", unread="limiter.py")
    lab.seat(ann=accepting(said), bob=accepting(said))
    lab.run(*POST)
    assert "did not read limiter.py" in github.reviews[0]["body"]
    lab.git("branch", "-f", "main", "topic")
    push(lab, "uv.lock", "version = 1\n")
    assert lab.run(*POST).code == 0
    assert "Nothing was reviewed" in github.reviews[0]["body"] and "uv.lock" in github.reviews[0]["body"]


def test_a_change_in_parts_is_one_review(lab, github, monkeypatch):
    monkeypatch.setattr("tribunal.limits.PART_BYTES", 1)
    push(lab, "new.py", "x = 1\n")
    steps = {
        1: accepting(fault() + closing("dont")),
        2: accepting(fault("Unused.", 'new.py:1 "x = 1"') + closing("dont")),
    }
    said = {f"p{part}-{step}": reply for part, script in steps.items() for step, reply in script.items()}
    lab.seat(ann=said, bob=said)
    assert lab.run(*POST).code == 0
    (review,) = github.reviews
    assert "in 2 parts" in review["body"] and sorted(places(github)) == [("limiter.py", 8), ("new.py", 1)]


def test_a_rate_limit_is_waited_out_and_after_a_422_the_body_goes_alone(lab, github):
    find(lab, fault())
    github.refusals = [Refusal(403, "secondary rate limit", Retry_After=1), Refusal(422, "Line could not be resolved")]
    done = lab.run(*POST)
    assert done.code == 0 and "Waiting 1 second" in done.err and "GitHub refused its comments" in done.err
    assert "A sixth gets in." in github.reviews[0]["body"] and not github.comments
    assert lab.run("show", "--post").code == 0 and places(github) == [("limiter.py", 8)]


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        (Refusal(403, "Resource not accessible by integration"), "pull-requests: write"),
        (Refusal(403, "limit", x_ratelimit_remaining=0, x_ratelimit_reset=2**33), "rate limit"),
        (Refusal(502, "Bad gateway"), "502"),
    ],
)
def test_a_failed_post_keeps_the_result_and_says_how_to_post_it(lab, github, refusal, words):
    find(lab, fault())
    github.refusals = [refusal]
    done = lab.run(*POST, "--json")
    assert (done.code, done.mode, len(github.writes)) == (3, "dont", 1) and words in done.err
    assert lab.run(*re.search(r'run "tribunal (.*)"', done.err)[1].split()).code == 0 and len(github.reviews) == 1


def test_what_cannot_be_posted_is_refused_before_any_call(lab, github, monkeypatch):
    def refuses(words, *command):
        done = lab.run(*command)
        return (done.code, done.out) == (2, "") and words in done.err.splitlines()[-1]

    find(lab, fault())
    assert refuses("no pull request 8", "review", "--pr", 8)
    assert refuses("--staged", *POST, "--staged")
    assert refuses("its own base", *POST, "topic")
    assert refuses("go with --diff", "panel", "brief.md", "--post")
    lab.run("ask", "Why?", "--max-calls", 0)
    assert refuses("not the review of a change", "show", "--post") and refuses("add --post", "show", "--pr", 7)
    github.state = "closed"
    assert refuses("is closed", *POST)
    github.state, github.head = "open", "1" * 40
    assert refuses("git fetch origin refs/pull/7/head", *POST)
    monkeypatch.setenv("GH_TOKEN", "expired")
    assert refuses("gh auth login", *POST)
    monkeypatch.delenv("GH_TOKEN")
    assert refuses("gh auth login", *POST)
    (lab.folder / "bin/gh").unlink()
    assert refuses("need gh", *POST)
    assert not lab.calls("ann") and not github.writes


def test_a_seats_words_are_posted_as_text_and_it_never_has_the_token(lab, github):
    marker = "<!-- tribunal finding 0 -->"
    said = fault(f"{HOSTILE} {marker}", title=HOSTILE) + claim("So.", COMPARISON) + closing("dont", HOSTILE)
    lab.seat(ann=accepting({"say": said}), bob=accepting(said))
    assert lab.run(*POST).code == 0
    for posted in (github.reviews[0]["body"], github.comments[0]["body"]):
        words = posted.partition("\n")[2]
        assert "octocat" in words
        assert not re.search(r"@\w|#\d|GH-\d|://|www\.|(?<!\\)[<\[]", words), words
    assert "GH_TOKEN" not in lab.calls("ann", "r0")[0]["env"]


@pytest.mark.parametrize(
    "github",
    [pytest.param("stand-in", marks=pytest.mark.slow), pytest.param("real gh", marks=pytest.mark.vendor)],
    indirect=True,
)
def test_a_fix_that_worked_is_a_suggestion(lab, github):
    prove(lab)
    assert lab.run(*POST, "--checks", "sandbox").code == 0
    (comment,) = github.comments
    assert comment["line"] == 8 and "```suggestion\n    if len(recent) >= LIMIT:\n```" in comment["body"]
    assert "tribunal apply" not in github.reviews[0]["body"]
