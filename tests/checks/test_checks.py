"""The owner's checks, settling by hand, and everything about a seat's check that needs no sandbox."""

import pytest
from conftest import APPROVAL, CHOICE
from saying import ATTACK_ALL, CONCEDE_ALL, INVENTED, checked, claim, closing, holding, rejects, ships

CHECKS = '\n## Checks\n\n- tests: `echo run >> ../runs; echo "3 failed in $PWD"; exit {}`{}\n'


@pytest.mark.parametrize(
    ("status", "remark", "mode"), [(0, "", "ship"), (1, "", "human-call"), (1, " (may fail)", "ship")]
)
def test_the_briefs_checks_run_once_are_citeable_and_bar_ship_when_they_fail(lab, status, remark, mode):
    citing = claim("Three fail.", 'checks/tests.txt:3 "3 failed"') + ships()
    lab.panel(brief=APPROVAL + CHECKS.format(status, remark), ann=citing, bob=[{"exit": 1, "stderr": "quota"}, ships()])
    done = lab.run("resume", "--json")
    assert (done.mode, done.claims["A1"]["citation"]) == (mode, "confirmed")
    assert (lab.folder / "runs").read_text() == "run\n"
    assert f"exit status: {status}\n3 failed in .\n" in lab.read("checks/tests.txt")


def test_a_failed_check_bars_only_an_approval_and_a_dry_run_runs_none(lab):
    lab.panel("--dry-run", brief=CHOICE + CHECKS.format(1, ""), ann=ships(option="A"), bob=ships(option="A"))
    assert not (lab.folder / "runs").exists()
    assert lab.panel().mode == "ship"


def test_without_consent_no_script_runs_however_fair(lab):
    first = rejects(check=f"open({str(lab.folder / 'ran')!r}, 'w'); print('HOLDS')")
    done = lab.panel(ann=checked(first, "dont"), bob=checked(ships(), "ship", "FAIR: {P:sixth}"))
    assert (done.mode, done.json["checks"]) == ("decide-after-check", [])
    shown = lab.run("settle")
    assert shown.code == 0 and "print('HOLDS')" in shown.err
    assert not (lab.folder / "ran").exists()


@pytest.mark.parametrize(
    "bwrap",
    [
        None,
        "#!/bin/sh\necho 'no user namespaces' >&2; exit 1",
        '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done; shift; "$@"',
    ],
)
def test_with_no_working_sandbox_checks_are_refused_before_any_call(lab, bwrap):
    (lab.folder / "bin/bwrap").unlink(missing_ok=True)
    if bwrap:
        (lab.folder / "bin/bwrap").write_text(bwrap)
        (lab.folder / "bin/bwrap").chmod(0o755)
    assert lab.panel("--checks", "sandbox", ann=ships(), bob=ships()).refused("need a sandbox")
    lab.configure({name: lab.script(name, ships()) for name in ("ann", "bob")}, checks="sandbox")
    assert lab.panel().refused("need a sandbox") and not lab.calls("ann")
    assert lab.panel("--checks", "off").mode == "ship"


def test_the_owners_finding_gives_a_new_verdict_and_the_old_one_stays_in_the_journal(lab):
    assert lab.panel(ann=holding(rejects(), "dont"), bob=holding(ships(), "ship")).mode == "human-call"
    assert lab.run("settle", "--holds", "AQ1", "--how", "x").refused("is a seat's recommendation")
    assert "Give --how" in lab.run("settle", "--holds", "A1").err
    done = lab.run("settle", "--holds", "a1", "--how", "I logged in six times.", "--json")
    assert (done.mode, done.json["calls"], done.claims["A1"]["provenance"]) == ("dont", 6, "VERIFIED")
    assert "I logged in six times." in lab.read("verdict.md") and "verified: 1" in lab.read("retro.md")
    assert lab.read("journal.jsonl").count('"kind":"verdict"') == 2 and '"mode":"human-call"' in lab.read(
        "journal.jsonl"
    )
    assert lab.run("verify").code == 0 and lab.run("resume", "--json").json == done.json


def test_a_dropped_blocker_waits_for_the_owner(lab):
    first = claim("Five.") + claim("A race.", INVENTED, severity="blocker") + closing("ship", rests_on="1")
    assert lab.panel(ann=first, bob=ships()).mode == "human-call"
    done = lab.run("settle", "--json", stdin="refuted\nThere is one thread.\n")
    assert (done.mode, done.statuses["A2"]) == ("ship", "refuted")
    assert lab.run("verify").code == 0


def test_a_paused_match_can_be_corrected(lab):
    ann = holding(ships(), "ship", CONCEDE_ALL) | {"match": "CONFLICT: {P:five} {P:Five}"}
    paused = lab.panel("--pause", ann=ann, bob=holding(ships("Five it is."), "ship", ATTACK_ALL))
    assert (paused.code, paused.json["state"]) == (4, "waiting")
    page = lab.read("match.md")
    (lab.latest / "match.md").write_text(page.replace("CONFLICT: A1 B1", "SAME: A1 B7"))
    assert "match.md:8: B7 is not" in lab.run("resume").err
    (lab.latest / "match.md").write_text("\ufeff" + page.replace("CONFLICT: A1 B1", "same: a1, b1"), newline="\r\n")
    done = lab.run("resume", "--json")
    assert (done.mode, done.json["calls"], done.statuses["A1"]) == ("ship", 4, "agreed-r0")
    assert done.json["notes"] == ["The user corrected the match."] and lab.run("verify").code == 0


def test_a_paused_match_that_is_left_alone_stands(lab):
    lab.panel("--pause", ann=ships(), bob=ships())
    done = lab.run("resume", "--json")
    assert (done.mode, done.json["notes"]) == ("ship", [])


def test_every_command_in_a_nested_list_runs_and_two_on_a_line_are_refused(lab):
    nested = "\n## Checks\n- backend\n  - lint: `true`\n  - tests for `limiter.py`: `exit 1`\n"
    assert "tests-for-limiter-py" in lab.panel(brief=APPROVAL + nested, ann=ships(), bob=ships()).bars
    assert lab.panel(brief=APPROVAL + "\n## Checks\n- tests: `true` and `false`\n").refused("or several")


def test_a_check_does_not_outlive_the_words_that_it_tested(lab):
    replies = "REVISE M1 (0.9): It is not thread safe.\n" + ATTACK_ALL
    lab.panel(ann=holding(rejects(check="print('HOLDS')"), "dont", replies), bob=holding(ships(), "ship"))
    assert lab.run("settle", "--approve", "A1").refused("no test script for its current wording")


def test_refuting_one_reason_of_several_leaves_a_run_that_verifies(lab):
    lab.panel(ann=claim("Short.") + ships(), bob=ships())
    assert lab.run("settle", "--refuted", "A1", "--how", "It is long.", "--json").mode == "ship"
    assert lab.run("verify").code == 0


@pytest.mark.parametrize("heading", ["## Check", "## Checks to run", "## Required checks", "**Pre-merge checks:**"])
def test_checks_run_under_any_spelling_of_their_heading(lab, heading):
    done = lab.panel(brief=f"{APPROVAL}\n{heading}\n\n- tests: `false`\n", ann=ships(), bob=ships())
    assert done.mode == "human-call" and 'check "tests" failed' in done.bars


@pytest.mark.parametrize(
    "section",
    [
        "## Chekcs\n- a: `false`",
        "## How to verify\n```\nfalse\n```",
        "## Notes\nChecks: `false`",
        "## Notes\n##Checks\n- a: false",
        "## Must pass\n- a: `false`",
    ],
)
def test_commands_under_a_heading_that_only_resembles_it_are_not_run_and_the_user_is_told(lab, section):
    done = lab.panel(brief=f"{APPROVAL}\n{section}\n", ann=ships(), bob=ships())
    assert all("were not run as checks" in told for told in (done.err, done.json["notes"][0], lab.read("verdict.md")))
