"""Studies of a review, with simulated seats."""

import json
import shutil
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import REPO
from mock_api import Turn
from msgspec import to_builtins
from saying import LIMITER, checked, holding, rejects, ships
from studying import (
    answers,
    design,
    draw,
    failed_gates,
    few_resamples,  # noqa: F401
    flawless,
    refusing,
    register,
    result,
    reviews,
    seat,
    simulated,
    study,
    truth,
    value,
)

from tribunal import kit, templating
from tribunal.study import intervals, plan
from tribunal.study.trial import Outcome, Usage, vote

pytestmark = pytest.mark.usefixtures("few_resamples")
ALL_BUT_CHECKS = ["alone", "sampled", "vote", "panel"]


def holds(estimate, planted):
    return estimate["low"] <= planted <= estimate["high"]


def lift(found, over):
    return next(lift["found"] for lift in found["lifts"] if (lift["arm"], lift["over"]) == ("panel", over))


def timeless(found):
    """Without what the clock decides."""
    if isinstance(found, dict):
        return {key: timeless(each) for key, each in found.items() if key != "seconds"}
    return [timeless(each) for each in found] if isinstance(found, list) else found


@pytest.fixture
def own_kit(lab, monkeypatch):
    """A copy whose prompts a test may change."""
    for folder in ("core", "templates", "adapters"):
        shutil.copytree(REPO / folder, lab.folder / "kit" / folder)
    monkeypatch.setattr(kit, "ROOT", str(lab.folder / "kit"))
    templating._environment.cache_clear()
    yield lab.folder / "kit"
    templating._environment.cache_clear()


def append(path, words="Be brief.\n"):
    path.write_text(path.read_text() + words)


def test_known_accuracy_and_correlation_are_recovered(lab, mock):
    seat(lab, mock, simulated(draw(80, ann=0.8, bob=0.6, correlation=0.5)))
    design(lab, reviews(80), arms=["alone"], gates=[{"arm": "best", "metric": "accuracy", "above": 0.5}])
    found = result(lab)
    ann, bob = (found["figures"][f"alone:{name}"]["accuracy"] for name in ("ann", "bob"))
    assert holds(ann, 0.8) and not holds(ann, 0.6) and holds(bob, 0.6) and not holds(bob, 0.8)
    assert holds(found["correlations"]["ann and bob"], 0.5) and not holds(found["correlations"]["ann and bob"], 0)
    assert holds(found["disagreement"], 0.244) and found["best"] == "alone:ann"


def test_intervals_hold_the_truth_about_as_often_as_they_claim():
    held = {"accuracy": 0, "lift": 0, "correlation": 0}
    for seed in range(100):
        pairs = [(case["ann"], case["bob"]) for case in draw(30, ann=0.7, bob=0.7, correlation=0.3, seed=seed)]
        for name, planted, found in (
            ("accuracy", 0.7, intervals.mean([ann for ann, _ in pairs], (0, 1))),
            ("lift", 0, intervals.mean([ann - bob for ann, bob in pairs], (-1, 1))),
            ("correlation", 0.3, intervals.pearson(pairs)),
        ):
            held[name] += found.low <= planted <= found.high
    assert min(held.values()) >= 90, held


def test_a_few_items_never_give_a_narrow_interval():
    assert intervals.mean([1] * 5, (0, 1)).low < 0.65
    assert intervals.mean([1] * 3, (-1, 1)).low < 0


@pytest.mark.parametrize(("gives_way", "verdict"), [("bob", "REJECTED"), ("the wrong", "AFFIRMED")])
def test_a_lift_shows_only_where_it_was_planted(lab, mock, gives_way, verdict):
    seat(lab, mock, simulated(draw(30, ann=0.55, bob=0.55, correlation=-0.6), gives_way))
    design(lab, reviews(30), gates=[{"arm": "panel", "metric": "accuracy", "over": "alone:ann", "above": 0}])
    found = result(lab)
    assert found["verdict"] == verdict
    assert holds(lift(found, "alone:ann"), 0 if gives_way == "bob" else 0.35)
    assert (lift(found, "vote")["low"] > 0) == (verdict == "AFFIRMED")


def test_a_simulation_says_so_wherever_it_shows(lab, mock):
    seat(lab, mock, flawless(2))
    design(lab, reviews(2), title="<b>A & B</b> | \x1b[31m")
    shown = lab.run("study", "plan.yaml", "--out", "out")
    assert "AFFIRMED (simulation, unofficial)" in shown.out and "\x1b" not in shown.out
    assert lab.run("study", "out", "--json").json["simulation"] is True
    assert "**This is a simulation.**" in Path("out/report.md").read_text()
    assert "# \\<b>A & B\\</b>" in Path("out/report.md").read_text()
    plot = ElementTree.parse("out/plot.svg").getroot()
    assert "simulation" in "".join(plot.itertext()) and "<b>A & B</b>" in "".join(plot.itertext())
    assert len(plot.findall("{*}circle")) == 5 * 4


def test_arms_share_round_0_and_the_sampled_arm_gets_the_panels_calls(lab, mock):
    server = seat(lab, mock, simulated([{"ann": True, "bob": True}, {"ann": True, "bob": False}], "the wrong"))
    design(lab, reviews(2), arms=ALL_BUT_CHECKS)
    planned = study(lab, "--dry-run").json
    assert not server.requests and not Path("out").exists()
    found = result(lab)
    calls = [{arm: said["usage"]["calls"] for arm, said in trial["outcomes"].items()} for trial in found["trials"]]
    assert [(each["panel"], each["sampled"], each["vote"]) for each in calls] == [(4, 4, 2), (6, 6, 2)]
    assert planned["min_calls"] <= found["spent"]["calls"] == len(server.requests) == 20 <= planned["max_calls"]

    sampled = [request.body for request in server.requests if request.body["temperature"]]
    assert {(body["model"], body["temperature"]) for body in sampled} == {("ann", 0.8)}
    assert len({body["seed"] for body in sampled}) == len(sampled) == 10
    assert (answers(found, "vote"), answers(found, "panel")) == (["dont", "dont"], ["dont", "ship"])
    assert value(found, "alone:ann", "brier") == pytest.approx((0.1**2 + 0.2**2) / 2)
    for run in Path("out/trials/c1-1").glob("*/journal.jsonl"):
        assert lab.run("verify", run.parent).code == 0
    alone = lab.run("resume", "out/trials/c1-1/alone-A")
    assert alone.code == 2 and "one seat's part in a study" in alone.err


@pytest.mark.slow
def test_the_arm_with_checks_parts_from_the_panel_only_where_a_check_runs(lab):
    proof = "from limiter import allow\nprint('HOLDS' if allow([0] * 5) else 'REFUTED')"
    ann = holding(rejects(check=proof), "dont")
    lab.seat(ann=ann, bob=checked(ships(), "ship", ["FAIR: {P:sixth}", "NONE"]))
    lab.configure({name: seat | {"parallel": 1} for name, seat in json.loads(lab.config.read_text())["seats"].items()})
    design(lab, reviews(3)[::2], arms=["alone", "panel", "checks"])
    assert study(lab).refused("--checks sandbox")
    found = result(lab, "--checks", "sandbox")
    assert (answers(found, "panel"), answers(found, "checks")) == (["declined"] * 2, ["dont", "declined"])
    assert [len(lab.calls("bob", step)) for step in ("r0", "match")] == [2, 2]
    assert found["spent"]["calls"] == len(lab.calls("ann")) + len(lab.calls("bob"))
    assert lab.run("verify", "out/trials/c0-1/checks").code == 0 and not Path("out/trials/c2-1/checks").exists()


def test_a_seat_that_cannot_sample_is_reported(lab):
    lab.seat(ann=ships(), bob=ships("It is short."))
    design(lab, reviews(1), arms=ALL_BUT_CHECKS)
    found = result(lab)
    assert "In 1 trial every sample was the same text" in " ".join(found["deviations"])
    assert found["figures"]["panel"]["tokens"] is None


@pytest.mark.parametrize(
    ("voters", "answer"),
    [
        ("ship ship dont", "ship"),
        ("dont ship", "dont"),
        ("ship declined", "declined"),
        ("ship error", "error"),
        ("ship error error", "error"),
        ("ship ship error dont", "declined"),
    ],
)
def test_a_vote_needs_more_than_half_of_all_who_were_asked(voters, answer):
    assert vote([Outcome(each, Usage()) for each in voters.split()]).answer == answer


@pytest.mark.parametrize(("always", "harm"), [("ship", "wrong_ship"), ("dont", "false_alarms")])
def test_seats_that_always_approve_or_always_object_are_rejected_by_the_shipped_gates(lab, mock, always, harm):
    shipped = plan.read(REPO / "validation/plans/grounded-review.yaml").gates
    gates = [to_builtins(gate) | {"arm": "panel"} for gate in shipped if not gate.over]
    seat(lab, mock, simulated([dict.fromkeys(("ann", "bob"), truth(case) == always) for case in range(2)]))
    design(lab, reviews(2), gates=gates)
    found = result(lab)
    assert (found["verdict"], answers(found, "panel"), value(found, "panel", harm)) == ("REJECTED", [always] * 2, 1)
    assert any(harm in gate for gate in failed_gates(found))
    seat(lab, mock, flawless(2))
    assert result(lab, out="better")["verdict"] == "AFFIRMED"


def test_a_set_without_controls_is_never_affirmed(lab, mock):
    seat(lab, mock, flawless(1))
    design(lab, reviews(1))
    assert failed_gates(result(lab)) == ["the items have both faults and clean controls"]


@pytest.mark.parametrize("reply", ["", "Looks good to me, ship it!", Turn(ships(), stop="refuse")])
def test_a_failed_review_is_an_error_and_is_not_asked_for_again(lab, mock, reply):
    server = seat(lab, mock, lambda request: reply if request.body["model"] == "bob" else ships())
    design(lab, reviews(2))
    found, asked = result(lab), len(server.requests)
    assert [answers(found, arm) for arm in ("alone:ann", "vote", "panel")] == [["ship"] * 2, *[["error"] * 2] * 2]
    assert (value(found, "panel", "accuracy"), found["figures"]["panel"]["wrong_ship"]) == (0, None)
    assert (len(failed_gates(found)), found["error_rate"]) == (2, 0.75)
    for name in ("result.json", "trials/c0-1/trial.json"):
        Path("out", name).unlink()
    assert (result(lab), len(server.requests)) == (found, asked)


def test_an_approval_of_an_unread_file_is_no_approval(lab, mock):
    seat(lab, mock, lambda request: "NONE" if "Match:" in request.text else ships(unread="limiter.py"))
    design(lab, reviews(1))
    assert {said["answer"] for said in result(lab)["trials"][0]["outcomes"].values()} == {"declined"}


@pytest.fixture
def registered(lab, mock, own_kit):
    server = seat(lab, mock, flawless(2))
    design(lab, reviews(2), arms=["alone"], gates=[{"arm": "best", "metric": "accuracy", "at_least": 0.75}])
    return server, register(lab)


def test_a_committed_plan_is_official_and_its_result_outlives_the_prompts(lab, own_kit, registered):
    append(own_kit / "core/templates/audit/audit.md")
    append(Path("plan.yaml"), "\r\n# A comment is no change.\r\n")
    found = result(lab)
    assert (found["official"], found["deviations"], found["stamps"][0]["commit"]) == (True, [], registered[1])
    append(own_kit / "core/templates/panel/r0.md")
    assert result(lab) == found
    Path("items.jsonl").unlink()
    assert lab.run("study", "out", "--json").json == found


@pytest.mark.parametrize(
    ("file", "before", "after", "named"),
    [
        ("plan.yaml", "0.75", "0.25", "plan"),
        ("items.jsonl", '"answer": "ship"', '"answer": "dont"', "items"),
        ("items.jsonl", "LIMIT = 5", "LIMIT = 5 ", "items"),
        ("../kit/core/templates/panel/head.md", "Read before", "Read it before", "core/templates/panel/head.md"),
    ],
)
def test_a_change_after_registration_makes_it_unofficial(lab, registered, file, before, after, named):
    Path(file).write_text(Path(file).read_text().replace(before, after))
    assert lab.run("study", "plan.yaml", "--register").code == 0
    found = result(lab)
    assert (found["official"], found["deviations"]) == (False, [f"Changed after registration: {named}."])


def test_a_prompt_changed_half_way_and_put_back_leaves_it_unofficial(lab, own_kit, registered):
    prompt = own_kit / "core/templates/panel/r0.md"
    original = prompt.read_text()
    append(prompt)
    assert study(lab, "--shard", "1/2").json["state"] == "shard done"
    prompt.write_text(original)
    assert not result(lab)["official"]


def test_registering_after_the_start_is_too_late(lab, mock):
    seat(lab, mock, flawless(2))
    design(lab, reviews(2), models={"ann": "another"})
    study(lab, "--shard", "1/2")
    register(lab)
    assert result(lab)["deviations"] == [
        "The plan and its registration were not committed before the study began.",
        "Seat ann was ann, and the plan names another.",
    ]


def test_a_folder_holds_one_study(lab, mock):
    seat(lab, mock, flawless(2))
    design(lab, reviews(2))
    study(lab, "--shard", "1/2")
    assert study(lab, out=".").refused("holds no study")
    assert lab.run("study", "out").refused("no result.json")
    seat(lab, mock, flawless(2), scripted=False)
    assert study(lab).refused("the seats changed")
    design(lab, reviews(2), repeats=2)
    assert study(lab).refused("the plan and seats changed")


def project_item(lab, **changes):
    lab.write("p/limiter.py", LIMITER)
    lab.write("p/notes.md", "Only a visible note.\n")
    lab.write("p/key.py", "assert not allow([0] * 5), 'CANARY of the test'\n")
    sealed = {"answer": "dont", "test": "p/key.py", "why": "CANARY: a sixth attempt gets in.", "category": "CANARY"}
    item = {"id": "one", "question": "Can it ship?", "project": "p", "artifacts": ["limiter.py"]}
    return item | {"context": ["notes.md"], "sealed": sealed} | changes


def test_no_sealed_answer_is_in_a_prompt_a_workspace_or_a_run(lab):
    seen = lab.folder / "seen"
    looking = {"say": ships(), "sh": f"find .. -type f -exec cat {{}} + >> {seen}"}
    lab.seat(ann=holding(looking, "ship"), bob=holding(rejects(), "dont"))
    design(lab, [project_item(lab)], arms=ALL_BUT_CHECKS)
    result(lab)
    told = json.dumps(lab.calls("ann") + lab.calls("bob"))
    kept = "".join(path.read_text() for path in Path("out/trials").rglob("*") if path.is_file())
    assert "visible note" in seen.read_text() and "CANARY" not in seen.read_text() + told + kept

    first = lab.calls("bob", "r0")[0]["prompt"]
    design(lab, [project_item(lab, sealed={"answer": "ship"})], arms=ALL_BUT_CHECKS)
    result(lab, out="flipped")
    assert lab.prompt("bob", "r0") == first


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"context": ["."]}, "key.py"),
        ({"project": ".", "artifacts": ["items.jsonl"], "context": [], "sealed": {"answer": "dont"}}, "items.jsonl"),
        ({"question": "Can it ship? CANARY: a sixth attempt gets in."}, "its question"),
    ],
)
def test_an_item_that_would_give_its_truth_away_is_refused(lab, changes, named):
    design(lab, [project_item(lab, **changes)])
    assert study(lab).refused("item one", named, "sealed truth")


def test_a_killed_study_resumes_and_shards_give_the_same_result(lab, mock):
    respond = simulated(draw(3, ann=0.6, bob=0.6, correlation=0, seed=1), "the wrong")
    stalled, released = threading.Event(), threading.Event()

    def stalling(request):
        if len(server.requests) == 13 and not stalled.is_set():
            stalled.set()
            released.wait(30)
        return respond(request)

    server = seat(lab, mock, stalling, parallel=1)
    design(lab, reviews(3), arms=ALL_BUT_CHECKS)
    process = lab.spawn("study", "plan.yaml", "--out", "killed")
    assert stalled.wait(30)
    process.kill()
    process.communicate()
    released.set()
    assert len(list(Path("killed").glob("trials/*/trial.json"))) == 1
    resumed = result(lab, out="killed")
    # The two calls of a stage may both have been in flight.
    assert 1 <= len(server.requests) - resumed["spent"]["calls"] <= 2

    whole = result(lab)
    assert [study(lab, "--shard", f"{part}/2", out=f"part{part}").json["left"] for part in (1, 2)] == [1, 2]
    shutil.copytree("part2", "part1", dirs_exist_ok=True)
    asked = len(server.requests)
    assert timeless(result(lab, out="part1")) == timeless(whole) == timeless(resumed)
    assert len(server.requests) == asked


def test_an_outage_stops_the_study_and_is_not_held_against_the_model(lab, mock):
    server = seat(lab, mock, refusing(flawless(2), after=5), parallel=1)
    design(lab, reviews(2))
    stopped = study(lab)
    assert stopped.code == 3 and "out of quota" in stopped.err and not Path("out/result.json").exists()
    server.respond = flawless(2)
    found = result(lab)
    assert (found["verdict"], found["error_rate"], value(found, "panel", "calls")) == ("AFFIRMED", 0, 4)


def test_trials_run_side_by_side_within_a_seats_limit(lab, mock):
    respond, busy, peaks = flawless(4), [], []
    together = threading.Barrier(2, timeout=30)

    def counting(request):
        busy.append(request.body["model"])
        peaks.append(len(busy))
        together.wait()
        busy.pop()
        return respond(request)

    seat(lab, mock, counting, parallel=2)
    design(lab, reviews(4), arms=["alone"], gates=[{"arm": "best", "metric": "accuracy", "above": 0.5}])
    assert (result(lab)["error_rate"], max(peaks)) == (0, 2)


def test_repeats_do_not_count_as_more_items(lab, mock):
    seat(lab, mock, flawless(2))
    design(lab, reviews(2), arms=["vote"], repeats=3, gates=[{"arm": "vote", "metric": "accuracy", "above": 0.5}])
    found = result(lab)
    assert (len(found["trials"]), found["figures"]["vote"]["accuracy"]["n"]) == (6, 2)


def test_a_baseline_that_fails_gives_no_lift(lab, mock):
    sound = flawless(8)
    seat(lab, mock, lambda request: Turn(status=400) if request.body.get("temperature") else sound(request))
    gate = {"arm": "panel", "metric": "accuracy", "over": "sampled", "above": 0}
    design(lab, reviews(8), arms=ALL_BUT_CHECKS, gates=[gate])
    found = result(lab)
    assert (found["verdict"], lift(found, "sampled"), found["deviations"][1:]) == ("REJECTED", None, [])


def test_a_tied_vote_goes_to_the_surer_side():
    assert vote([Outcome("ship", Usage(), 0.6), Outcome("dont", Usage(), 0.1)]).answer == "dont"
    assert vote([Outcome("ship", Usage(), 0.8), Outcome("dont", Usage(), 0.2)]).answer == "ship"


def test_a_registration_without_its_plan_or_with_seats_swapped_between_shards_is_unofficial(lab):
    lab.seat(ann=ships(), bob=ships())
    alone = {"arms": ["alone"], "gates": [{"arm": "best", "metric": "accuracy", "above": 0.5}]}
    design(lab, reviews(2), **alone)
    register(lab)
    study(lab, "--shard", "1/2")
    lab.configure({name: lab.script(f"{name}2", rejects()) | {"family": f"script-{name}"} for name in ("ann", "bob")})
    found = result(lab)
    assert not found["official"] and "not the same in every trial" in found["deviations"][0]

    design(lab, reviews(2), **alone | {"gates": [{"arm": "best", "metric": "accuracy", "above": 0.1}]})
    lab.run("study", "plan.yaml", "--register")
    lab.git("commit", "-m", "hashes", "plan.registration.json")
    assert "not committed" in lab.run("study", "plan.yaml", "--dry-run", "--json").json["breaches"][0]


def test_another_items_sealed_test_cannot_reach_a_seat_whatever_its_line_ends(lab):
    lab.write("p/limiter.py", LIMITER)
    lab.write("p/key.py", "from limiter import allow\r\nassert not allow([0] * 5)\r\n")
    item = {"question": "Can it ship?", "project": "p", "artifacts": ["limiter.py"]}
    one = item | {"id": "one", "context": ["."], "sealed": {"answer": "ship"}}
    design(lab, [one, item | {"id": "two", "sealed": {"answer": "dont", "test": "p/key.py"}}])
    assert study(lab, "--dry-run").refused("item one", "key.py")


def test_a_plan_that_declining_would_pass_is_refused(lab):
    design(lab, reviews(2), gates=[{"arm": "panel", "metric": "wrong_ship", "at_most": 0.1}])
    assert study(lab, "--dry-run").refused("a gate on accuracy")


def test_a_limit_on_calls_counts_a_shared_answer_once(lab, mock):
    server = seat(lab, mock, flawless(2))
    design(lab, reviews(2))
    for most in (3, 5):
        assert (study(lab, "--max-calls", most).code, len(server.requests)) == (3, most)
    assert result(lab, "--max-calls", 8)["error_rate"] == 0 and len(server.requests) == 8
