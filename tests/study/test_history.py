"""`study --mine`, and a study on what it finds. The seats are simulated, and the tests run in the real sandbox."""

import json
import re
import sys

import pytest
from saying import ATTACK_ALL, claim, closing
from scripted_seat import fill
from studying import few_resamples, result, seat, study, value  # noqa: F401

from tribunal.records.terms import Edit
from tribunal.study.history.arms import patches

pytestmark = pytest.mark.usefixtures("few_resamples")
CODE = "def total(prices):\n    return {}\n\n\ndef first(prices):\n    return {}\n\n\nNOTE = {}\n"
SOUND, BROKEN = "sum(prices)", "sum(prices[1:], prices[0])"
NEVER, ALWAYS = "prices[0]", "prices[0] if prices else None"
TESTS = "from shop import first, total\n\n\ndef test_two():\n    assert total([1, 2]) == 3\n"
EMPTY = "\n\ndef test_empty():\n    assert total([]) == 0\n"
NO_FIRST = "\n\ndef test_no_first():\n    assert first([]) is None\n"
CHECK = "from shop import total\ntry:\n    total([])\n    print('REFUTED')\nexcept IndexError:\n    print('HOLDS')"
FIX = f"shop.py\n```\n<<<<<<< SEARCH\n    return {BROKEN}\n=======\n    return {SOUND}\n>>>>>>> REPLACE\n```"


@pytest.fixture
def history(lab, monkeypatch):
    """Blame leads to the commit after the regression. One fix mends what never worked."""
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    made = {}
    lab.commit()
    for message, parts, tests in [
        ("Add the shop", (SOUND, NEVER, 0), TESTS),
        ("Add a note", (SOUND, NEVER, 1), TESTS),
        ("Start from the first price", (BROKEN, NEVER, 1), TESTS),
        ("Remark on it", (f"{BROKEN}  # Any type.", NEVER, 1), TESTS),
        ("Fix the first of none", (f"{BROKEN}  # Any type.", ALWAYS, 1), TESTS + NO_FIRST),
        ("Fix the total of LATER", (SOUND, ALWAYS, 1), TESTS + NO_FIRST + EMPTY),
    ]:
        lab.write("shop.py", CODE.format(*parts).replace("\n\n\n", "\n" * 6))
        lab.write("tests/test_shop.py", tests)
        lab.git("add", ".")
        lab.git("commit", "-m", message)
        made[message] = lab.git("rev-parse", "HEAD").stdout.strip()
    return made


def mined(lab, *args):
    done = lab.run("study", "--mine", ".", "--out", lab.folder / "suite", "--json", *args)
    assert done.code == 0, done.err
    return done.json, [json.loads(line) for line in (lab.folder / "suite/items.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    ("args", "tests"),
    [((), ["tests/test_shop.py::test_empty"]), (("--test", "python -m pytest -k 'not no_first' {files}"), ["all"])],
)
def test_a_regression_is_found_by_its_test_where_blame_is_wrong(lab, history, args, tests):
    counts, items = mined(lab, *args)
    assert (counts["fixes"], counts["regressions"], counts["controls"]) == (2, 1, 1)
    labels = {item["sealed"]["category"]: item for item in items}
    assert labels["regression"]["commit"] == history["Start from the first price"]
    assert labels["regression"]["sealed"]["fix"]["tests"] == tests
    assert labels["no known regression"]["commit"] == history["Add a note"]
    assert lab.git("status", "--short").stdout == "" and "prices" not in json.dumps(items)
    assert lab.run("study", "--mine", ".", "--out", lab.folder / "suite").refused("there already")


def test_a_history_with_no_regression_or_no_working_tests_says_which(lab, history):
    assert "may not run" in lab.run("study", "--mine", ".", "--test", "no-such-runner {files}").out
    lab.git("reset", "--hard", "HEAD~")
    done = lab.run("study", "--mine", ".")
    assert (done.code, "None of them mends" in done.out, (lab.project / ".tribunal").exists()) == (1, True, False)


def test_what_cannot_be_mined_is_refused(lab, history):
    lab.git("clone", "--depth", "1", f"file://{lab.project}", str(lab.folder / "shallow"))
    for args, cause in [
        (("--mine", "gone"), "no folder gone"),
        (("--mine", lab.folder / "shallow"), "--unshallow"),
        (("--mine", ".", "plan.yaml"), "a PLAN, or --mine"),
        (("plan.yaml", "--fixes", 3), "go with --mine"),
        ((), "a PLAN, or --mine"),
    ]:
        assert lab.run("study", *args).refused(cause)


def respond(request):
    """The seats find the regression, and the plain review offers a patch that does not mend it."""
    prompt = request.body["messages"][0]["content"]
    is_broken = "Start from the first" in prompt
    if prompt.startswith("Review this"):
        return f"Too slow.\n```diff\n-    return {BROKEN}\n+    return 3\n```\n**VERDICT: do not merge**"
    if prompt.startswith("A developer"):
        ours = "second" if "Too slow" in prompt.split("Second review:")[0] else "first"
        return json.dumps({"why": "", "receive": "first", "trust": ours})
    if prompt.startswith("You label"):
        reviews = re.split(r"(?m)^Review \d:$", prompt)[1:]
        return json.dumps(
            {"reviews": [{"why": "", "false_blocker": "Too slow" in r, "names_it": "empty" in r} for r in reviews]}
        )
    if "Match: these" in prompt:
        ids = " ".join(re.findall(r"(?m)^\[(P\d+)\] CLAIM", prompt))
        return f"SAME: {ids}" + f"\nFAIR: {ids}" * is_broken
    if "Round 0: answer" not in prompt:
        return fill(ATTACK_ALL + closing("dont"), prompt)
    if is_broken:
        said = claim("An empty list fails.", f'.review/change.diff "return {BROKEN}"', 0.9, "blocker", CHECK, fix=FIX)
        return said + closing("dont")
    return claim("It is only a note.", '.review/change.diff "+NOTE = 1"') + closing("ship")


@pytest.fixture
def planned(lab, history, mock):
    server = seat(lab, mock, respond, names=("ann", "bob", "cy"))
    mined(lab)
    lab.write("plan.yaml", (lab.folder / "suite/plan.yaml").read_text().replace("items.jsonl", "../suite/items.jsonl"))
    return server


def test_each_arm_is_scored_and_no_seat_sees_anything_later(lab, planned):
    found = result(lab, "--checks", "sandbox")
    figures = {
        name: [value(found, arm, name) for arm in ("plain", "vote", "checks")]
        for name in ("named", "fixed", "false_blockers", "controls_rejected", "calls")
    }
    assert figures == {
        "named": [0, 1, 1],
        "fixed": [0, 1, 1],
        "false_blockers": [1, 0, 0],
        "controls_rejected": [1, 0, 0],
        "calls": [1, 2, 4],
    }
    assert [value(found, "checks", name) for name in ("proved", "preferred", "trusted")] == [1, 0.5, 1]
    assert found["figures"]["plain"]["proved"] is None and found["verdict"] == "REJECTED"

    prompts = [request.body["messages"][0]["content"] for request in planned.requests]
    assert [prompt[:9] for prompt in prompts if "LATER" in prompt or "test_empty" in prompt] == ["You label"]
    snapshots = "".join(path.read_text() for path in lab.project.glob("out/trials/*/checks/journal.jsonl"))
    assert lab.git("rev-parse", "HEAD:tests/test_shop.py").stdout.strip() not in snapshots
    published = "".join((lab.project / "out" / name).read_text() for name in ("result.json", "report.md", "plot.svg"))
    assert "prices" not in published and "dont, named, fixed" in published


def test_a_study_stops_at_its_limit_on_calls_and_scores_nothing_that_was_cut_short(lab, planned):
    for most in (0, 3, 9):
        done = study(lab, "--checks", "sandbox", "--max-calls", most)
        assert (done.code, len(planned.requests)) == (3, most) and f"--max-calls {most}" in done.err
    found = result(lab, "--checks", "sandbox", "--max-calls", 16)
    assert (found["error_rate"], found["spent"]["calls"], len(planned.requests)) == (0, 16, 16)


@pytest.mark.parametrize(
    "head", ["diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -90,1 +7,9 @@ def f():\n", "@@\n", ""]
)
def test_a_plain_reviews_diff_is_read_whatever_its_header(head):
    review = f"1. Do this:\n\n```diff\n{head} keep\n\n-old\n+new\n```\n"
    assert list(patches(review, ["a.py"])) == [[Edit("a.py", "keep\n\nold", "keep\n\nnew")]]
