"""A refine ends on its best version, keeps to what the author meant, and says what changed."""

import re
import sys

import pexpect
import pytest
from refining import EDITED, FUSED, ORIGINAL, ended, prefers, refine, review, seat, written

UNATTENDED = ("--route", "hybrid", "--accept")
NO_CHANGE = written("NO CHANGE", notes=[])


@pytest.mark.parametrize(
    ("ann", "bob", "text"),
    [(FUSED, FUSED, FUSED), (EDITED, FUSED, FUSED), ("neither", "neither", FUSED), (EDITED, "neither", EDITED)],
)
def test_a_round_counts_only_if_more_seats_prefer_its_text(lab, ann, bob, text):
    own = {name: {"compare": [prefers(FUSED), prefers(second)]} for name, second in (("ann", ann), ("bob", bob))}
    done = refine(lab, *UNATTENDED, own=own)
    assert (done.json["text"], lab.read("refined.md")) == (text, f"{text}\n")
    assert done.json["ended_by"] == ("no-gain" if text == FUSED else "no-critique") and len(done.json["rounds"]) == 2
    assert f"A text:\n```\n{text}\n```" in lab.prompt("ann", "score")
    assert ("Fault 2." in lab.run("show").out) == (text == FUSED)
    places = [lab.prompt(name, "compare").index("Count the") for name in own]
    assert places[0] != places[1]


@pytest.mark.parametrize("best", [ORIGINAL.strip(), "Close Main Street, in revision 1."])
def test_the_original_or_a_first_revision_can_stay_the_best(lab, best):
    both = written("Close Main Street, in revision 1.")
    done = refine(lab, *UNATTENDED, compare=prefers(best), revise=both)
    assert (done.json["text"], done.json["ended_by"]) == (best, "no-gain")
    assert ("No version beat the original" in lab.run("show").out) == (done.json["version"] == 0)


def test_a_text_that_no_seat_would_change_costs_the_fewest_calls(lab):
    done = refine(lab, *UNATTENDED, revise=NO_CHANGE, critique=review(0))
    assert (ended(done), done.json["text"], done.json["changes"]) == (("score", 1), ORIGINAL.strip(), [])
    assert done.json["calls"] == lab.run("refine", "essay.md", "--dry-run", "--json", *UNATTENDED).json["min_calls"]


@pytest.mark.parametrize("said", [written("NO CHANGE", section=0), "{}\nBEGIN TEXT\nNO CHANGE.\nEND TEXT"])
def test_a_seat_may_have_nothing_to_add(lab, said):
    done = refine(lab, *UNATTENDED, expand=said, edit=NO_CHANGE, rewrite=NO_CHANGE)
    assert (done.json["text"], done.json["ended_by"], len(lab.calls("ann", "compare"))) == (FUSED, "no-gain", 1)
    assert "At expand-2, bob had nothing to add." in done.json["notes"]


def test_critics_see_the_original_and_the_drift_that_they_name_reaches_the_editor(lab):
    drift = ["The author proposed no trial."]
    done = refine(
        lab, *UNATTENDED, "--goal", "Win the vote", "--audience", "The\ncouncil", critique=review(0, drift=drift)
    )
    assert all("All drivers are lazy." in lab.prompt(*each) for each in [("ann", "critique"), ("bob", "audit")])
    assert f"- Drift: {drift[0]}" in lab.prompt("ann", "edit") and done.json["history"][0]["drift"] == {"ann": drift}
    assert all("goal: Win the vote\nIts readers: The council" in call["prompt"] for call in lab.calls("bob"))


def test_the_result_says_what_changed_and_how_it_reads(lab):
    done = refine(lab, *UNATTENDED)
    assert (done.json["account"], done.json["for_author"]) == (["The slur is gone."], ["Which Sundays?"])
    assert [done.json[f"readability_{when}"]["words_per_sentence"] for when in ("before", "after")] == [4.5, 5]
    for page in (lab.run("show").out, lab.read("report.md"), lab.read("report.html")):
        assert all(words in " ".join(page.split()) for words in ("The slur is gone.", "Which Sundays?", "grade went"))


@pytest.mark.parametrize("flags", [UNATTENDED, UNATTENDED[:2]], ids=["when it is done", "at the checkpoint"])
def test_the_user_can_take_another_version_which_has_no_score(lab, flags):
    fused = next(row["version"] for row in refine(lab, *flags).json["changes"] if row["step"] == "fuse-1")
    item = re.search(r"tribunal inbox (\w+)", lab.read("report.html"))[1]
    assert f"{fused}. fuse-1 by bob, 14 words" in lab.run("inbox", item).out
    assert all(lab.run("inbox", item, "use", wrong).refused("no version") for wrong in ("99", "²", "two"))
    assert lab.run("inbox", item, "use", fused).code == lab.run("verify").code == 0
    done = lab.run("show", "--json").json
    assert (lab.read("refined.md"), done["mode"], done["mean"], done["account"]) == (f"{FUSED}\n", "cap", None, [])

    (lab.latest / "refined.md").write_text("My own words.")
    item = re.search(r"For another version: tribunal inbox (\w+)", lab.run("show").out)[1]
    assert lab.run("inbox", item, "use", 0).refused("was edited") and lab.read("refined.md") == "My own words."


def test_questions_on_an_idea_wait_in_the_inbox_if_they_are_asked_for(lab):
    seat(lab)
    assert lab.run("refine", "--idea", "Sundays without cars", *UNATTENDED).code == 0 and not lab.calls("ann", "ask")
    asked = lab.run("refine", "--idea", "Sundays without cars", "--questions", *UNATTENDED, "--json")
    assert (asked.code, asked.json["calls"], asked.json["for_author"]) == (4, 1, ["Which town?", "For whom?"])
    assert lab.run("inbox", asked.json["item"], "reply", "Leeds, for its council.").code == 0
    assert lab.run("resume").code == lab.run("verify").code == 0
    assert "(2) For whom?\nThe author replied: Leeds, for its council." in lab.prompt("ann", "draft")


def test_in_a_terminal_the_questions_come_first_one_by_one(lab):
    seat(lab)
    words = ["-m", "tribunal", "refine", "--idea", "Sundays without cars"]
    terminal = pexpect.spawn(sys.executable, words, timeout=60, encoding="utf-8")
    for question, reply in [("Which town", ""), ("For whom", "The council."), ("Do you accept", "accept")]:
        terminal.expect(question)
        terminal.sendline(reply)
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0 and "replied: (2) The council." in lab.prompt("ann", "explore")


def test_a_run_stopped_at_any_call_resumes_without_repeating_one(lab):
    done = refine(lab, *UNATTENDED, "--max-calls", 1)
    while done.code == 3:
        done = lab.run("resume", "--json", "--max-calls", done.json["calls"] + 1)
    assert (done.json["text"], done.json["calls"]) == (EDITED, len(lab.calls("ann") + lab.calls("bob")))
    assert done.json["calls"] == refine(lab, *UNATTENDED).json["calls"]
