"""`--fail-on`, a person's decision, and the hook that runs before a push."""

import sys

import pytest
from reviewing import APPROVES, CHANGED, both, finds, review, save
from saying import CONCEDE_ALL, INVENTED, claim, closing, holding


@pytest.mark.parametrize("command", [("review",), ("panel", "--diff", "main")])
@pytest.mark.parametrize(
    ("found", "threshold", "code"),
    [
        ("blocker", "major", 1),
        ("major", "major", 1),
        ("major", "blocker", 0),
        ("minor", "major", 0),
        ("minor", "minor", 1),
    ],
)
def test_a_finding_of_that_severity_or_worse_fails(topic, command, found, threshold, code):
    both(topic, finds(found))
    done = topic.run(*command, "--fail-on", threshold)
    assert (done.code, f"Fails --fail-on {threshold}" in done.out) == (code, bool(code))
    assert ("tribunal settle --dismiss A1" in done.out) == bool(code)


@pytest.mark.parametrize(
    "bob",
    [
        claim("Looks fine.", "ASSUMPTION") + closing("ship"),
        claim("It pays at once.", CHANGED) + closing("ship", unread="pay.py"),
        claim("It deadlocks.", INVENTED, 0.9, "blocker") + closing("dont"),
        claim("It pays at once.", CHANGED) + closing("dont"),
    ],
)
def test_a_review_that_is_not_whole_never_passes(topic, bob):
    topic.seat(ann=holding(APPROVES, "ship"), bob=holding(bob, "dont" if "STANCE: dont" in bob else "ship"))
    done = review(topic, "--fail-on", "blocker")
    assert done.code == 1 and done.json["gate"]["why"]


def test_a_seat_that_fails_is_no_pass(topic):
    topic.seat(ann=APPROVES, bob={"r0": {"exit": 1}})
    assert review(topic, "--fail-on", "blocker").code == 3


def test_a_persons_decision_stands_beside_the_mode(topic):
    both(topic, finds("blocker"))
    assert review(topic, "--fail-on", "major").code == 1
    assert topic.run("settle", "--decide", "ship", "--how", " ").refused("--how")
    done = topic.run("settle", "--decide", "ship", "--how", "One worker only.", "--json")
    assert (done.mode, done.json["decision"]["how"]) == ("dont", "One worker only.")
    assert "A person decided to merge" in topic.run("show").out
    assert (review(topic, "--fail-on", "major").code, review(topic, "--gate").code) == (0, 1)
    save(topic, {"more.py": "MORE = 1\n"})
    assert review(topic, "--fail-on", "major").code == 1


@pytest.mark.parametrize(
    "later", [("amend", "-m", "It runs on two workers."), ("settle", "--holds", "A1", "--how", "I ran it.")]
)
def test_a_yes_does_not_outlast_a_new_question_or_a_defect_found_true(topic, later):
    both(topic, finds("blocker"))
    review(topic, "--fail-on", "major")
    topic.run("settle", "--decide", "ship", "--how", "One worker only.")
    assert topic.run(*later).code == 0
    assert topic.run("resume", "--json").json["decision"] is None and review(topic, "--fail-on", "major").code == 1


def test_the_hook_reviews_what_is_pushed_and_the_earlier_hook_still_gets_its_input(topic):
    topic.git("init", "--bare", str(topic.folder / "remote"))
    topic.git("remote", "add", "origin", str(topic.folder / "remote"))
    topic.git("push", "origin", "main")
    topic.write(".git/hooks/pre-push", f"#!/bin/sh\ncat > {topic.folder}/pushed\n").chmod(0o755)
    assert topic.run("install", "hook", "--pre-push").code == 0
    assert sys.executable in (topic.project / ".git/hooks/pre-push").read_text()
    topic.git("switch", "main")
    both(topic, finds("major"))
    refused = topic.git("push", "origin", "topic", check=False)
    assert refused.returncode and "Fails --fail-on major" in refused.stdout
    topic.run("settle", "--decide", "ship", "--how", "One worker only.")
    topic.git("push", "origin", "topic")
    assert "refs/heads/topic" in (topic.folder / "pushed").read_text()
    topic.git("push", "origin", ":topic")
    assert len(topic.calls("ann", "r0")) == 1


def test_the_hook_does_not_compare_the_default_branch_with_itself(topic):
    remote = str(topic.folder / "remote")
    topic.git("init", "--bare", remote)
    topic.run("install", "hook", "--pre-push")
    both(topic, finds("major"))
    first = topic.git("push", remote, "main", check=False)
    assert first.returncode and "--no-verify" in first.stderr
    topic.git("push", "--no-verify", remote, "main")
    topic.git("tag", "-a", "v1", "-m", "one")
    assert "Fails --fail-on major" in topic.git("push", remote, "v1", check=False).stdout
    topic.git("branch", "-f", "main", "topic")
    assert "Fails --fail-on major" in topic.git("push", remote, "main", check=False).stdout


@pytest.mark.parametrize(
    "ending",
    [closing("human-call"), closing("decide-after-check"), closing("decide-after-check", "no stable position")],
)
def test_seats_that_neither_approve_nor_find_anything_do_not_pass(topic, ending):
    said = {"r0": claim("It pays at once.", CHANGED) + ending, "r1": CONCEDE_ALL + ending, "r2": CONCEDE_ALL + ending}
    topic.seat(ann=said, bob=said)
    assert review(topic, "--fail-on", "blocker").code == 1
