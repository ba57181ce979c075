"""A finding's proof and its fix, in the real sandbox: each row of the proof table, and what follows from it."""

import json
import re

import pytest
from saying import COMPARISON, CONCEDE_ALL, LIMITER, accepting, checked, claim, closing

from tribunal.ledger.replies.plain import read_answer

pytestmark = pytest.mark.slow
SOUND = LIMITER.replace("> LIMIT", ">= LIMIT")
SIXTH = """from limiter import allow
got = allow([0] * 5)
print("INPUT: allow([0] * 5)\\nEXPECTED: False\\nACTUAL:", got)
print("HOLDS" if got else "REFUTED")"""
NEW_LINE = 'limiter.py:12 "BURST = 2"'
APPROVES = claim("It reads well.", NEW_LINE) + closing("ship")


def fix(old="    if len(recent) > LIMIT:", new="    if len(recent) >= LIMIT:"):
    return f"limiter.py\n```\n<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n```"


def finding(check=SIXTH, severity="blocker", **more):
    return claim("A sixth gets in.", f"{COMPARISON}; {NEW_LINE}", 0.9, severity, check, title="One too many", **more)


@pytest.fixture
def review(lab):
    def review(before, said, replies=CONCEDE_ALL, consent=("--checks", "sandbox"), later=None):
        (lab.project / "limiter.py").unlink()
        if before:
            lab.write("limiter.py", before)
        lab.commit()
        lab.write("limiter.py", f"{LIMITER}\nBURST = 2\n")
        lab.git("commit", "--allow-empty", "-m", "Let one more attempt through on purpose")
        bob = checked(APPROVES, "ship", "FAIR: {P:sixth}", replies) | (later or {})
        lab.seat(ann=checked(said + closing("dont"), "dont", replies=CONCEDE_ALL), bob=bob)
        done = lab.run("panel", "--diff", "HEAD~1", "--json", *consent)
        assert lab.run("verify").code == 0
        return done

    return review


@pytest.mark.parametrize(
    ("before", "offered", "proof", "tried", "words"),
    [
        (SOUND, {}, "regression", None, "passes before this change and fails after it"),
        (LIMITER, {"fix": fix()}, "existing", "works", "Also there before this change"),
        (None, {"fix": fix()}, "reproduced", "works", "reproduced by a test"),
        (LIMITER, {}, None, None, "Also there before this change"),
        (LIMITER, {"fix": fix(new="    if len(recent) > LIMIT + 1:")}, None, "fails", "does not pass with it"),
        (SOUND, {"fix": fix(old="    if nothing:")}, "regression", "fails", "it does not apply"),
    ],
)
def test_each_row_of_the_proof_table(lab, review, before, offered, proof, tried, words):
    done = review(before, finding(**offered))
    (found,) = done.json["findings"]
    assert (done.mode, found["proof"], (found["fix"] or {}).get("tried")) == ("dont", proof, tried)
    assert (found["title"], found["path"], found["severity"]) == ("One too many", "limiter.py", "blocker")
    assert words in lab.read("summary.md") and "# expected: False\n# actual:   True" in lab.read("summary.md")
    assert ("so they may be broken" in lab.prompt("bob", "r1")) == (proof is None)


@pytest.mark.parametrize(("severity", "is_shown"), [("minor", False), ("major", True)])
def test_only_a_minor_that_a_proved_finding_covers_is_not_said_again(lab, severity, is_shown):
    lab.write("limiter.py", f"{LIMITER}\nBURST = 2\n")
    match = "SAME: {P:sixth} {P:too many} {P:Bursts}\nFAIR: {P:sixth}"
    two = claim("It admits too many.", COMPARISON, severity="blocker") + claim(
        "Bursts too.", NEW_LINE, severity=severity
    )
    ann, bob = (checked(said + closing("dont"), "dont", match, CONCEDE_ALL) for said in (finding(fix=fix()), two))
    done = lab.panel("--checks", "sandbox", ann=ann, bob=bob)
    assert len(done.json["findings"]) == 2 and ("Bursts too." in lab.read("summary.md")) == is_shown


def test_a_one_sided_result_settles_nothing_if_the_seat_that_it_goes_against_calls_it_broken(review):
    done = review(SOUND, finding("print('HOLDS')"), "BROKEN V1: It only prints a word.\n")
    assert (done.mode, done.statuses["A1"]) == ("human-call", "surviving-dissent")
    assert not done.json["findings"][0]["was_there_before"]


@pytest.mark.parametrize(
    ("repair", "status"), [(SIXTH, "verified"), ("print('REFUTED')", "refuted"), ("1 / 0", "surviving-dissent")]
)
def test_a_repaired_script_runs_once_and_is_shown_in_its_turn(lab, review, repair, status):
    broken = f"BROKEN V1: It only prints a word.\n```python\n{repair}\n```\n"
    done = review(SOUND, finding("print('HOLDS')"), broken, later={"r2": closing("ship")})
    assert (done.statuses["A1"], len(done.json["checks"])) == (status, 2)
    assert done.json["rounds"] == ["r0", "r1", "r2"][: 2 + (status == "refuted")]


@pytest.mark.parametrize(
    ("quote", "mode"), [("one more attempt through on purpose", "human-call"), ("this is all fine", "dont")]
)
def test_a_proof_goes_to_a_person_only_if_the_author_said_that_it_was_meant(lab, review, quote, mode):
    done = review(SOUND, finding(), f'INTENDED V1: "{quote}"\n')
    assert (done.mode, done.statuses["A1"]) == (mode, "verified") and "on purpose" in lab.prompt("bob", "r0")
    assert ("says that the author intended this" in lab.read("summary.md")) == (mode == "human-call")


@pytest.mark.parametrize(("test", "tried"), [("allow([0] * 4)", "works"), ("allow([0] * 5)", "fails")])
def test_a_fix_works_only_if_the_users_own_checks_still_pass(lab, test, tried):
    lab.write("limiter.py", f"{LIMITER}\nBURST = 2\n")
    brief = (lab.project / "brief.md").read_text()
    brief += f"\n## Checks\n\n- tests: `python3 -B -c 'from limiter import allow; assert {test}'`\n"
    said = checked(finding(fix=fix()) + closing("dont"), "dont", "FAIR: P1 P2 P3 P4")
    done = lab.panel("--checks", "sandbox", brief=brief, ann=said, bob=said)
    assert (done.json["calls"], done.json["findings"][0]["fix"]["tried"]) == (4, tried)
    assert ("and so do yours" in lab.read("summary.md")) == (tried == "works")


def test_without_consent_the_summary_gives_the_command_and_apply_then_fixes_the_tree(lab, review):
    path = lab.project / "limiter.py"
    assert review(SOUND, finding(fix=fix()), consent=()).json["findings"][0]["fix"]["tried"] is None
    assert lab.run("apply", "A1", "--yes").refused("not tested")
    command = re.search(r"1 finding has a test .* `tribunal (.*)`", lab.read("summary.md"))[1]
    assert lab.run(*command.split(), "--json").json["findings"][0]["proof"] == "regression"
    assert "`tribunal apply A1 --run " in lab.read("summary.md") and "has a test" not in lab.read("summary.md")

    reviewed = path.read_text()
    path.write_text(changed := reviewed.replace("> LIMIT:", "> LIMIT + BURST:"))
    assert lab.run("apply", "--yes").refused("nothing was changed") and path.read_text() == changed
    path.write_bytes(crlf := f"# Added since.\n{reviewed}".replace("\n", "\r\n").encode())
    path.chmod(0o755)
    assert lab.run("apply").code == 2 and lab.run("apply", stdin="no\n").code == 0 and path.read_bytes() == crlf
    assert "+    if len(recent) >= LIMIT:" in lab.run("apply", "A1", "--yes").out
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (crlf.replace(b"> LIMIT", b">= LIMIT"), 0o755)


@pytest.mark.parametrize(
    ("now", "fate", "words"), [(SOUND, "fixed", "now passes"), (LIMITER, "remains", "still fails")]
)
def test_since_reruns_the_check_whatever_the_seats_say(lab, review, now, fate, words):
    review(SOUND, finding())
    lab.write("limiter.py", f"{now}\nBURST = 2\n# Looked at.\n")
    fixed = f"FIXED D1 (0.9): See {NEW_LINE}.\n\n" + closing("ship")
    lab.seat(ann=fixed, bob=fixed)
    done = lab.run("panel", "--diff", "HEAD~1", "--since", lab.latest, "--checks", "sandbox", "--json")
    assert (done.json["earlier"][0]["fate"], done.mode == "ship") == (fate, fate == "fixed")
    assert lab.read("summary.md").count("One too many") == 1 and words in lab.read("summary.md")


def test_recorded_reviews_of_real_commits_are_proved_in_four_calls_and_few_words(lab, data, monkeypatch):
    found, ours, theirs = {}, 0, 0
    for folder in (data / "real-reviews/stdin-regression", data / "real-reviews/incomplete-fix"):
        answers = {seat: (folder / f"seat-{seat.lower()}.md").read_text() for seat in "AB"}
        rows = {f"{s}{n}": each for s in "AB" for n, each in enumerate(read_answer(answers[s]).blocks, 1)}
        ids = {id: f"{{P:{max(row.text.split('}'), key=len)}}}" for id, row in rows.items()}
        same = [pair for pair in json.loads((folder / "expected.json").read_text())["same"] if pair[0] in ids]
        match = [f"SAME: {ids[a]} {ids[b]}" for a, b in same] + [f"FAIR: {ids[id]}" for id in rows if rows[id].check]
        lab.seat(**{name: {"r0": answers[s], "match": "\n".join(match)} for name, s in (("ann", "A"), ("bob", "B"))})
        lab.git("clone", folder / "project.bundle", project := lab.folder / folder.name)
        monkeypatch.chdir(project)
        done = lab.run("panel", "--diff", "HEAD~1", "--checks", "sandbox", "--json")
        assert done.json["calls"] == 4
        found[folder.name] = done.json["findings"]
        ours += len((project / done.json["run"] / "summary.md").read_text().split())
        theirs += len((folder / "one-model.md").read_text().split())
    assert found["stdin-regression"][0]["proof"] == "regression" and found["incomplete-fix"][-1]["was_there_before"]
    assert ours <= 1.25 * theirs


def test_a_defect_that_remains_though_its_test_passes_is_given_in_the_new_words(lab, review):
    review(SOUND, finding())
    lab.write("limiter.py", f"{SOUND}\nBURST = 2\n")
    remains = accepting(f"REMAINS D1 (0.9): A burst still gets past it. See {NEW_LINE}.\n\n" + closing("dont"))
    lab.seat(ann=remains, bob=remains)
    assert lab.run("panel", "--diff", "HEAD~1", "--since", lab.latest, "--checks", "sandbox", "--json").mode == "dont"
    summary = lab.read("summary.md")
    assert "though its test now passes" in summary and "A burst still gets past it" in summary


@pytest.mark.parametrize("first", ["ann", "bob"])
def test_a_findings_words_are_those_of_the_seat_whose_severity_and_patch_it_shows(lab, first):
    lab.write("limiter.py", f"{LIMITER}\nBURST = 2\n")
    mild = claim("One more passes, which need not block.", COMPARISON, 0.9, "minor", SIXTH, fix="Document it.")
    harsh = finding(severity="major", fix=f"{fix()}\nFIX: Compare with >=.")
    match = "SAME: {P:sixth} {P:passes}\nFAIR: {P:sixth} {P:passes}"
    said = [checked(each + closing("dont"), "dont", match, CONCEDE_ALL) for each in (mild, harsh)]
    lab.panel("--checks", "sandbox", **dict(zip(("ann", "bob"), said if first == "ann" else said[::-1], strict=True)))
    page = lab.read("summary.md")
    assert (
        "## Major: One too many" in page
        and "Fix: Compare with" in page
        and f"{first} (scripted) rates it minor" in page
    )
    assert "need not block" not in page and "Document it" not in page


@pytest.mark.parametrize(("severity", "is_first"), [("minor", False), ("major", True)])
def test_only_a_serious_older_bug_comes_before_the_changes_own_minors(lab, review, severity, is_first):
    review(LIMITER, finding(severity=severity, fix=fix()) + claim("BURST is unused.", NEW_LINE, severity="minor"))
    page = lab.read("summary.md")
    assert (page.index("Also there before") < page.index("BURST is unused")) == is_first
