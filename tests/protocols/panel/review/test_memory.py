"""What one review leaves for the next: dismissed findings, and its answers."""

import shutil

import pytest
from reviewing import APPROVES, NO_LOCK, UNLOCKED, both, finds, review, save
from saying import holding

FILE = "tribunal-dismissed.yaml"
GATE = ("--fail-on", "major")


@pytest.fixture
def dismissed(topic):
    both(topic, finds("blocker"))
    assert review(topic, *GATE).code == 1
    assert FILE in topic.run("settle", "--dismiss", "A1", "--how", "One worker only.").err
    return topic


def test_a_dismissed_finding_does_not_gate_until_its_code_changes(dismissed):
    lab = dismissed
    assert review(lab, *GATE).code == 0 and len(lab.calls("ann", "r0")) == 1
    save(lab, {"pay.py": UNLOCKED + "\n\nMORE = 1\n"})
    assert review(lab, *GATE).code == 0 and "One worker only." in lab.prompt("ann", "r0")
    assert "Dismissed in an earlier review: One worker only." in lab.run("show").out
    save(lab, {"pay.py": UNLOCKED.replace("(amount)\n", "(amount) or retry()\n")})
    assert review(lab, *GATE).code == 1 and "One worker only." not in lab.prompt("ann", "r0")


@pytest.mark.parametrize(("match", "code"), [("NONE", 1), ("SAME: {P:Payments may overlap} {P:can race}", 0)])
def test_another_finding_on_the_same_line_still_gates(dismissed, match, code):
    ann = holding(finds("blocker", "Payments may overlap."), "dont") | {"match": match}
    dismissed.seat(ann=ann, bob=holding(APPROVES, "ship"))
    assert review(dismissed, *GATE, "--fresh").code == code


def test_a_dismissal_that_came_with_the_branch_counts_only_once_it_is_merged(dismissed):
    lab = dismissed
    save(lab)
    shutil.rmtree(lab.home / ".cache")
    done = review(lab, *GATE)
    assert done.code == 1 and "counts once it is merged" in done.err
    assert review(lab, *GATE, "--dismissed", FILE).code == 0
    lab.git("switch", "main")
    lab.git("checkout", "topic", "--", FILE)
    save(lab)
    lab.git("switch", "topic")
    lab.git("merge", "main", "-m", "merge")
    assert review(lab, *GATE).code == 0


def test_holding_a_finding_true_takes_its_dismissal_back(dismissed):
    dismissed.run("settle", "--holds", "A1", "--how", "We have two workers now.")
    assert NO_LOCK not in (dismissed.project / FILE).read_text()
    assert review(dismissed, *GATE).code == 1


def test_a_damaged_list_is_named_and_not_overwritten(topic):
    both(topic, finds("blocker"))
    review(topic)
    topic.write(FILE, "<<<<<<< ours\n- finding: [")
    assert topic.run("settle", "--refuted", "A1", "--how", "No.").refused(FILE)
    assert review(topic).refused(FILE)


def test_a_ruling_reaches_a_panel_through_since(topic):
    both(topic, finds("blocker"))
    first = topic.run("panel", "--diff", "main", "--json").json["run"]
    topic.run("settle", "--refuted", "A1", "--how", "One worker only.")
    done = topic.run("panel", "--diff", "main", "--since", first, *GATE)
    assert done.code == 0 and "One worker only." in topic.prompt("ann", "r0")
    assert not (topic.project / FILE).exists()


def test_the_same_review_makes_no_call_whatever_is_done_with_its_result(topic):
    both(topic, finds("major"))
    first = review(topic)
    topic.git("commit", "--amend", "--no-edit", "--date=2020-01-01T00:00:00")
    again = [review(topic, *flags) for flags in ((), GATE, ("--gate",), ("--keep",))]
    assert [each.code for each in again] == [0, 1, 1, 0] and len(topic.calls("ann", "r0")) == 1
    assert all(each.json["findings"] == first.json["findings"] and "no model is called" in each.err for each in again)


@pytest.mark.parametrize(
    "change",
    [
        lambda lab: ["--fresh"],
        lambda lab: ["--intent", "Another aim."],
        lambda lab: lab.write("limiter.py", "LIMIT = 6\n") and [],
        lambda lab: lab.seat(ann=APPROVES, cy=APPROVES) or [],
    ],
)
def test_any_difference_is_reviewed_again(topic, change):
    review(topic)
    review(topic, *change(topic))
    assert len(topic.calls("ann", "r0")) == 2


def test_a_run_that_arrived_with_the_branch_is_never_reused(topic):
    assert review(topic, "--keep").mode == "ship"
    save(topic)
    shutil.rmtree(topic.home / ".cache")
    both(topic, finds("blocker"))
    assert review(topic, "--keep").mode == "dont"


def test_a_review_that_stopped_is_not_taken_for_a_finished_one(topic):
    topic.seat(ann=APPROVES, bob={"r0": [{"exit": 1}, {"exit": 1}, finds("minor")]})
    assert review(topic).code == 3
    assert topic.run("resume", "--json").mode == "ship"
    assert review(topic).json["findings"] and len(topic.calls("ann", "r0")) == 1


def test_a_dismissal_that_was_deleted_does_not_come_back_through_since(dismissed):
    first = review(dismissed, *GATE).json["run"]
    (dismissed.project / FILE).unlink()
    assert review(dismissed, *GATE, "--since", first).code == 1


@pytest.mark.parametrize("change", [(), ("main..topic",)])
def test_taking_back_a_merged_dismissal_counts_at_once(dismissed, change):
    save(dismissed)
    dismissed.git("branch", "-f", "main")
    (dismissed.project / FILE).unlink()
    save(dismissed, {"pay.py": UNLOCKED + "MORE = 1\n"})
    assert review(dismissed, *change, *GATE).code == 1


@pytest.mark.parametrize(("ruling", "code"), [("--dismiss", 1), ("--refuted", 0)])
def test_to_accept_a_minor_is_not_to_accept_a_blocker(topic, ruling, code):
    both(topic, finds("minor"))
    review(topic)
    topic.run("settle", ruling, "A1", "--how", "It does no harm.")
    both(topic, finds("blocker"))
    assert review(topic, *GATE, "--fresh").code == code
