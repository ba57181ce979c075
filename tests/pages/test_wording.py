"""No headline misleads, and the pages follow the run."""

import re
import shlex

import pytest
from auditing import BACKED, BAD, GOOD, audit, entry, finding, found, rebuilt
from conftest import CHOICE, OPEN
from saying import ATTACK_ALL, CONCEDE_ALL, accepting, claim, closing, holding, rejects, ships


@pytest.fixture(params=["as text", pytest.param("in a browser", marks=pytest.mark.slow)])
def report(request, lab):
    """The words of the latest report."""

    def report():
        if request.param == "in a browser":
            return request.getfixturevalue("browse")(lab.latest / "report.html").locator("main").inner_text()
        page = re.sub(r"(?s)<style.*?</style>|<section class=.raw.*|<[^>]*>", " ", lab.read("report.html"))
        return " ".join(page.split())

    return report


def test_a_seat_that_was_left_out_is_not_among_every_seat(lab, report):
    lab.panel(ann=ships(), bob=ships(), cy={"r0": {"stderr": "quota", "exit": 1}})
    assert lab.run("resume", "--without", "cy", "--json").mode == "ship"
    for page in (report(), lab.read("verdict.md")):
        assert re.findall(r"Every seat(?! that stayed)", page) == [] and "cy (scripted) was left out" in page[:400]


def test_a_no_is_not_set_beside_an_option_as_if_it_were_about_that_option(lab, report):
    said = accepting(claim("Neither works.") + closing("dont", "Do neither.", option="B"), option="B")
    assert lab.panel(brief=CHOICE, ann=said, bob=said).mode == "dont"
    assert lab.read("summary.md").startswith("# No option is recommended") and "Chosen" not in lab.read("summary.md")
    assert "option B" not in lab.read("verdict.md").partition("## Recommendation")[0]
    assert report().count("Redis") == 1


def test_an_open_question_is_not_shipped(lab, report):
    said = {"r0": claim("It counts.") + closing("ship", "Count by user.")}
    said["match"] = "SAME: {P:Count by user} {P:Count by account}"
    other = said | {"r0": said["r0"].replace("by user", "by account")}
    assert lab.panel(brief=OPEN.replace("Can it ship?", "How should it count?"), ann=said, bob=other).mode == "ship"
    assert not re.search(r"(?i)\bship", report() + lab.read("summary.md"))


def test_what_a_seat_argued_before_it_changed_sides_is_not_under_why(lab, report):
    ann = holding(claim("Redis is shared.") + closing("ship", option="B"), "ship", CONCEDE_ALL, option="B")
    bob = holding(claim("Memory is simpler.") + closing("ship", option="A"), "ship", CONCEDE_ALL, option="B")
    assert lab.panel(brief=CHOICE, ann=ann, bob=bob).json["questions"][0]["option"] == "B"
    why = lab.read("summary.md").partition("## Why")[2]
    assert "Redis is shared." in why and "Memory is simpler." not in why
    assert "Memory is simpler." not in report().partition("What each seat recommends")[0]


def test_each_sides_reasons_are_under_its_name(lab):
    reasons = {"A": "Memory is simpler.", "B": "Redis is shared."}
    ann, bob = (holding(claim(reasons[x]) + closing("ship", option=x), "ship", CONCEDE_ALL, option=x) for x in "AB")
    lab.panel(brief=CHOICE, ann=ann, bob=bob)
    assert re.search(r"reasons of ann.*\n- Memory.*\n\n## The reasons of bob.*\n- Redis", lab.read("summary.md"))


def test_the_reasons_to_go_ahead_do_not_explain_a_verdict_against_it(lab):
    said = holding(
        claim("Fine.") + claim("Six get in.", severity="blocker") + closing("ship", rests_on="1"), "ship", CONCEDE_ALL
    )
    lab.panel(ann=said, bob=holding(ships(), "ship", ATTACK_ALL))
    assert lab.run("settle", "--holds", "A2", "--how", "I tried it.", "--json").mode == "dont"
    assert "## Why" not in lab.read("summary.md") and "overrules the reviewers" in lab.read("summary.md")


def test_a_rewritten_text_is_not_headed_pass(lab, report):
    lab.write("answer.md", BAD)
    audits = [found(finding("kept for 90 days")), found(before=BACKED)]
    assert audit(lab, [GOOD], audits, rebuilt("", entry("F1")), "--answer", "answer.md").mode == "PASS"
    for page in (lab.run("show").out, lab.read("report.md"), report()):
        assert "Your text failed" in page[:200] and "PASS" not in page
    assert 'class="decision warn"' in lab.read("report.html")


def test_a_follow_up_that_fails_keeps_the_finished_answer(lab, report):
    lab.seat(ann=ships(), bob=ships())
    lab.run("ask", "Is it right?", "limiter.py")
    lab.seat(ann={"r0": {"stderr": "quota", "exit": 1}}, bob=ships())
    done = lab.run("ask", "And now?", "--continue", lab.latest, "--json")
    assert (done.code, done.json["views"], lab.run("verify").code) == (3, [], 0)
    for page in (lab.read("answer.md"), report()):
        assert "The limit is five." in page and "has no answer yet" in page and "resume .tribunal/" in page


def test_the_page_follows_a_clarification(lab, report):
    lab.panel(ann=holding(rejects(), "dont"), bob=holding(ships(), "ship"))
    listed = {item["kind"]: item["id"] for item in lab.run("inbox", "--all", "--json").json["items"]}
    assert listed.keys() == {"decision", "disagreement"} and "--all" in lab.run("inbox").out
    assert "tribunal resume" in lab.run("inbox", listed["disagreement"], "clarify", "Per user.").out
    assert "No result yet" in report() and "RUN" not in report()


@pytest.mark.parametrize("out", [[], ["--out", "my runs/one"], ["--out", "../elsewhere"]])
def test_printed_commands_work_when_pasted_from_anywhere_in_the_project(lab, monkeypatch, out):
    lab.commit()
    lab.seat(ann=holding(rejects(check="print('HOLDS')"), "dont"), bob=holding(ships(), "ship"))
    printed = lab.run("panel", "brief.md", *out).out
    folder = lab.project / out[1] if out else lab.latest
    lab.panel(ann=ships(), bob=ships())  # A later run must not catch them.
    pages = printed + (folder / "verdict.md").read_text()
    commands = set(re.findall(r"`(tribunal (?:inbox|settle) [^`]*)`", pages))
    monkeypatch.chdir(lab.write("src/deep/a.py", "").parent)
    assert len(commands) >= 5
    for command in sorted(commands, key=lambda each: "clarify" in each):
        if "--all" not in command:
            done = lab.run(*shlex.split(command)[1:], stdin="skip\n")
            assert done.code == 0, (command, done.err)
    assert (folder / "journal.jsonl").read_text().count('"kind":"action"') == 4
