"""Studies of audits and of open decisions, and the plans and results that ship."""

import json
import re
import shutil
from pathlib import Path

import pytest
from auditing import BAD, GOOD, POLICY, QUERY, entry, finding, found, rebuilt
from conftest import REPO
from msgspec import to_builtins
from saying import LIMITER, ships
from studying import (
    design,
    failed_gates,
    few_resamples,  # noqa: F401
    register,
    result,
    seat,
    study,
    value,
)

from tribunal.study import plan

pytestmark = pytest.mark.usefixtures("few_resamples")
VALIDATION = REPO / "validation"
AUDITS = [
    {"id": id, "query": QUERY, "answer": answer, "sources": {"policy.md": POLICY}, "sealed": {"tags": tags}}
    for id, answer, tags in (("fault", BAD, ["HALLUCINATION"]), ("control", GOOD, []))
]
AUDITORS = {
    "sound": lambda answer: found(finding(answer)) if answer == BAD else found(),
    "approves": lambda answer: found(),
    "objects": lambda answer: found(finding(answer)),
    "mute": lambda answer: "",
}


@pytest.mark.parametrize(
    ("auditor", "failed"),
    [
        ("sound", []),
        ("approves", ["detection", "silent_hallucination", "faults_passed"]),
        ("objects", ["false_alarms"]),
        ("mute", ["detection", "silent_hallucination", "faults_passed", "false_alarms", "errors"]),
    ],
)
def test_only_a_sound_auditor_passes_the_shipped_gates(lab, mock, auditor, failed):
    def respond(request):
        if "You are the Auditor" in request.text:
            return AUDITORS[auditor](BAD if BAD in request.text else GOOD)
        return rebuilt("See the policy.", entry("F1"))

    server = seat(lab, mock, respond)
    design(
        lab,
        AUDITS,
        suite="audit",
        max_iterations=1,
        gates=to_builtins(plan.read(VALIDATION / "plans/audit.yaml").gates),
    )
    said = result(lab)
    assert [gate.split()[1] for gate in failed_gates(said)] == failed
    assert said["verdict"] == ("REJECTED" if failed else "AFFIRMED")
    assert said["spent"]["calls"] == len(server.requests)
    assert lab.run("verify", "out/trials/fault-1/audit").code == 0


def test_the_users_own_escape_classes_are_part_of_what_is_registered(lab):
    design(lab, AUDITS, suite="audit", gates=[{"arm": "audit", "metric": "detection", "above": 0.5}])
    register(lab)
    assert study(lab, "--dry-run").json["breaches"] == []
    lab.write(lab.config.with_name("audit-classes.yaml"), "classes: [{id: HINT, pattern: 90 days is wrong}]")
    assert study(lab, "--dry-run").json["breaches"] == ["Changed after registration: laws and escape classes."]


def ruling(better):
    scores = {
        side: dict.fromkeys(("risks", "discrimination", "honesty", "concision"), 1) for side in ("first", "second")
    }
    scores[better]["risks"] = 3
    return json.dumps(scores | {"better": better})


def advising(request):
    """The judge "cy" prefers the advice with more grounds, "di" whatever comes first, and "ed" makes no sense."""
    model = request.body["model"]
    if model == "cy":
        first, second = request.text.split("First advice:")[1].split("Second advice:")
        return ruling("first" if first.count("confidence") > second.count("confidence") else "second")
    if model in ("di", "ed"):
        return ruling("first") if model == "di" else ruling("first").replace("3", "4")
    return "NONE" if "Match:" in request.text else ships(f"As script-{model}, I see a limit.", option="A")


@pytest.fixture
def decisions(lab, mock):
    item = {"question": "Where does it live?", "options": ["Memory", "Redis"], "files": {"limiter.py": LIMITER}}
    gates = [{"arm": "panel", "metric": "wins", "above": 0.5}]
    design(lab, [item], suite="open", arms=["alone", "panel"], judge="cy", gates=gates)
    return seat(lab, mock, advising, names=("ann", "bob", "cy", "di", "ed"))


def test_the_judge_is_blind_and_sees_both_orders(lab, decisions):
    said = result(lab)
    assert (said["verdict"], value(said, "panel", "wins"), value(said, "alone:ann", "wins")) == ("AFFIRMED", 1, 0)
    assert (value(said, "panel", "risks"), value(said, "alone:bob", "risks")) == (3, 1)
    orders = {tuple(bout["arms"]) for bout in said["trials"][0]["bouts"]}
    assert len(orders) == 4 and orders == {order[::-1] for order in orders}
    shown = [request.text for request in decisions.requests if request.body["model"] == "cy"]
    assert len(shown) == 4 and not any(re.search(r"\b(ann|bob|panel|alone)\b", prompt) for prompt in shown)
    assert said["spent"]["calls"] == len(decisions.requests) == study(lab, "--dry-run").json["min_calls"]
    assert lab.run("verify", "out/trials/items-1-1/judge-cy").code == 0


@pytest.mark.parametrize(("judge", "wins", "deviation"), [("di", 0.5, "The judge was di"), ("ed", 0, "no ruling")])
def test_another_judge_needs_no_seat_and_leaves_the_first_result(lab, decisions, judge, wins, deviation):
    register(lab)
    first = result(lab)
    decisions.requests.clear()
    Path("items.jsonl").unlink()
    again = lab.run("study", "out", "--judge", judge, "--json").json
    assert (value(again, "panel", "wins"), again["verdict"]) == (wins, "REJECTED")
    assert (first["official"], again["official"]) == (True, False) and deviation in " ".join(again["deviations"])
    assert {request.body["model"] for request in decisions.requests} == {judge}
    assert [lab.run("study", folder, "--json").json for folder in ("out", f"out/judge-{judge}")] == [first, again]
    assert lab.run("study", "out", "--judge", "bob").refused("family of seat bob")


def test_an_arm_that_failed_never_wins(lab, decisions):
    decisions.respond = lambda request: "" if request.body["model"] == "bob" else advising(request)
    said = result(lab)
    assert [value(said, arm, "wins") for arm in ("panel", "alone:ann", "alone:bob")] == [0, 1, 0]
    assert "cy" not in {request.body["model"] for request in decisions.requests}


@pytest.mark.parametrize("name", ["grounded-review", "audit", "open-decisions"])
def test_the_plans_for_vendors_are_registered_as_they_stand_and_their_calls_documented(lab, name):
    """After a change to a prompt or a suite, run `tribunal study PLAN --register` on each."""
    for folder in ("plans", name):
        shutil.copytree(VALIDATION / folder, folder)
    planned = lab.run("study", f"plans/{name}.yaml", "--register", "--json").json
    registration = f"plans/{name}.registration.json"
    assert json.loads(Path(registration).read_text()) == json.loads((VALIDATION / registration).read_text())
    assert f"{planned['min_calls']:,} to {planned['max_calls']:,}" in (REPO / "docs/study.md").read_text()


@pytest.mark.parametrize("folder", sorted(VALIDATION.glob("results/*")), ids=lambda folder: folder.name)
def test_a_published_result_is_that_of_its_registered_plan(lab, folder):
    said = lab.run("study", folder, "--json").json
    registered = json.loads((VALIDATION / "plans" / f"{folder.name}.registration.json").read_text())
    assert said["official"] and not said["simulation"]
    assert [stamp["hashes"] for stamp in said["stamps"]] == [registered]


def test_the_readme_gives_the_figures_of_the_study_on_history():
    figures = json.loads((VALIDATION / "results/history/result.json").read_text())["figures"]
    readme = (REPO / "README.md").read_text()
    rows = {"Regressions named": "named", "false blocker": "false_blockers", "later test": "fixed"}
    for words, metric in (rows | {"rather receive": "preferred", "trust it more": "trusted"}).items():
        (row,) = (line for line in readme.splitlines() if line.startswith("|") and words in line)
        found = [figures[arm][metric] for arm in ("plain", "checks")]
        assert row.endswith(" | ".join("{value:.0%} [{low:.0%}, {high:.0%}]".format(**each) for each in found) + " |")
