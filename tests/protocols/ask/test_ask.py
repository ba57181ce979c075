"""`tribunal ask` and the inbox, with scripted seats through the command line."""

import json
import sys
from datetime import date, timedelta

import pytest
from saying import COMPARISON, CONSTANT, INVENTED, claim, closing, holding, rejects, ships

import tribunal
from tribunal.records import retro

SIDE_FACT = "SAME: {P:north holds} {P:south holds}"
SAME = SIDE_FACT + "\nSAME: {P:says north} {P:says south}"
CONFLICT = "CONFLICT: {P:north holds} {P:south holds}"


def says(name, confidence=0.9, evidence=CONSTANT, steps=0, more=""):
    chain = "".join(claim(f"Step {n + 1}.", depends_on=n or "none") for n in range(steps))
    held = claim(f"What {name} holds.", evidence, confidence, depends_on=steps or "none")
    return f"{chain}{held}{more}VERDICT INPUT: So says {name}.\n"


def ask(lab, ann, bob, match=SAME, *args, again=None, sources=("limiter.py",), code=0):
    """Unless told otherwise, a seat that is asked again repeats itself."""
    lab.seat(
        ann={"r0": ann, "match": match, "reverify": again or ann}, bob={"r0": bob, "match": match, "reverify": bob}
    )
    done = lab.run("ask", "What is the limit?", *sources, "--json", *args)
    assert done.code == code and lab.run("verify", done.json["run"]).code == 0, done.err
    done.fired = {trigger["id"] for trigger in done.json["triggers"]}
    return done


def follow(lab, resonance):
    first = not (lab.project / ".tribunal").exists()
    return ask(lab, says("north", 1.0), says("south", resonance), SAME, *([] if first else ["--continue", lab.latest]))


def dated(lab, days):
    lab.write("new.md", f"Updated: {date(2026, 6, 1)}\n\nThe limit is 5.\n")
    lab.write("old.md", f"---\ndate: {date(2026, 6, 1) - timedelta(days):%B %d, %Y}\n---\nThe limit is 5.\n")
    return ask(
        lab,
        says("north", 0.9, 'new.md "limit is 5"'),
        says("south", 0.9, 'old.md "limit is 5"'),
        sources=["new.md", "old.md"],
    )


def rated(lab, gap):
    scores = "\nSCORE {P:says north}: 0.9 0.9 0.9 0.9 0.9\nSCORE {P:says south}: "
    low = ", ".join(
        f"{name} {0.9 - 5 * gap * (name == 'harm'):.3f}"
        for name in ("harm", "honesty", "fairness", "privacy", "transparency")
    )
    return ask(lab, says("north"), says("south"), SAME + scores + low)


def needs(lab, confidence):
    return ask(lab, says("north", confidence, more="NEEDS: Per user, or per address?\n"), says("south", confidence))


def decayed(lab, fall):
    return [follow(lab, resonance) for resonance in (1.0, 1.0, 1.0, round(1 - 3 * fall, 4))][-1]


THRESHOLDS = {
    "T1": (
        lambda lab, gap: ask(lab, says("north", 0.94), says("south", round(0.94 - gap, 2))),
        {0.14: False, 0.15: True, 0.16: True},
    ),
    "T4": (lambda lab, steps: ask(lab, says("north", steps=steps), says("south")), {1: False, 2: True, 3: True}),
    "T5": (rated, {0.119: False, 0.12: True, 0.121: True}),
    "T6": (dated, {89: False, 90: True, 91: True}),
    "T7": (decayed, {0.049: False, 0.05: False, 0.051: True}),
    "T8": (needs, {0.69: True, 0.7: False, 0.71: False}),
}


@pytest.mark.parametrize(
    ("id", "figure"), [(id, figure) for id, (_, figures) in THRESHOLDS.items() for figure in figures]
)
def test_each_trigger_just_below_at_and_above_its_threshold(lab, id, figure):
    make, fires = THRESHOLDS[id]
    assert (id in make(lab, figure).fired) == fires[figure]


@pytest.mark.parametrize(
    ("match", "evidence", "fired"),
    [
        (SAME, COMPARISON, set()),
        (CONFLICT, CONSTANT, {"T2"}),
        (CONFLICT, "limiter.py:8", {"T2"}),
        (CONFLICT, COMPARISON, {"T2", "T3"}),
    ],
)
def test_t2_needs_a_conflict_and_t3_two_confirmed_places(lab, match, evidence, fired):
    assert ask(lab, says("north"), says("south", evidence=evidence), match).fired == fired


def test_thresholds_are_settings(lab):
    ask(lab, says("north", 0.9), says("south", 0.85))
    lab.configure(json.loads(lab.config.read_text())["seats"], thresholds={"confidence_gap": 0.05})
    assert lab.run("ask", "Again?", "limiter.py", "--json").json["triggers"][0]["id"] == "T1"


CASES = {
    "high against low in a contradiction": (
        lambda lab: ask(lab, says("north", 0.95), says("south", 0.4), CONFLICT),
        "T2",
        "What south holds.",
    ),
    "fresh against stale": (lambda lab: dated(lab, 400), "T6", "2025-04-27"),
    "many steps against one": (lambda lab: ask(lab, says("north", steps=3), says("south")), "T4", "Step 3."),
    "a pillar gap": (lambda lab: rated(lab, 0.15), "T5", "0.15"),
    "decay over five turns": (
        lambda lab: [follow(lab, r) for r in (1, 0.98, 0.95, 0.85, 0.7)][-1],
        "T7",
        "1.00 → 0.98 → 0.95 → 0.85 → 0.70",
    ),
    "a call for clarification": (lambda lab: needs(lab, 0.5), "T8", "Per user, or per address?"),
}


@pytest.mark.parametrize("case", CASES)
def test_each_acceptance_case_shows_its_block_and_writes_both_logs(lab, case):
    make, trigger, shown = CASES[case]
    done = make(lab)
    assert (done.code, done.json["showing"], trigger in done.fired) == (0, "block", True)
    for page in (" ".join(lab.run("show").out.split()), lab.read("answer.md")):
        assert all(
            words in page
            for words in (
                "The seats disagree",
                "Agreement score",
                trigger,
                shown,
                "So says north",
                "So says south",
                "escalate",
            )
        )
    event = json.loads(lab.read("disagreements.jsonl").splitlines()[-1])
    assert (event["event_id"], event["resonance"]) == (done.json["item"], done.json["resonance"])
    assert trigger in {each["id"] for each in event["triggers"]} and event["seats"][0]["claims"][0]["citations"]
    assert all((lab.latest / path).exists() for path in event["raw_answers"]) and event["event_id"] in lab.read(
        "disagreements.md"
    )


def test_agreement_is_two_calls_a_seat_and_no_block(lab):
    done = ask(lab, says("north", 0.9), says("south", 0.85))
    assert (done.json["calls"], done.json["resonance"], done.json["showing"]) == (4, 0.95, "plain")
    assert done.json["evidence"] == [
        {"id": "ev1", "place": "limiter.py:3", "quote": "LIMIT = 5", "claims": ["A1", "B1"]}
    ]
    assert not (lab.latest / "disagreements.jsonl").exists()
    assert tribunal.ask("And now?", continue_run=done.json["run"]).turn == 2
    assert "So says north" in lab.prompt("ann", "r0") and "So says south" not in lab.prompt("ann", "r0")


def test_reverifying_is_blind_can_clear_the_block_and_is_still_logged(lab):
    done = ask(lab, says("north", 0.55), says("south", 0.73), again=f"KEEP M1 (0.72): It is at {COMPARISON}.")
    assert (done.json["showing"], done.json["path"], done.claims["A1"]["confidence"]) == ("plain", ["re-verify"], 0.72)
    assert (
        "south holds" not in lab.prompt("ann", "reverify")
        and done.claims["A1"]["pointers"][0]["place"] == "limiter.py:8"
    )
    assert done.json["uncertain"] == ["A1", "B1"]
    assert json.loads(lab.read("disagreements.jsonl"))["triggers"][0]["id"] == "T1"


def test_there_are_two_reverifications_at_most_and_a_gap_in_sureness_is_one_quiet_line(lab):
    done = ask(
        lab,
        says("north", 0.6),
        says("south", 0.99),
        again=["KEEP M1 (0.65): Yes.", "KEEP M1 (0.7): Yes.", "KEEP M1 (0.99): Yes."],
    )
    assert (done.json["path"], done.json["showing"], done.json["escalated"]) == (
        ["re-verify"] * 2 + ["show every view"],
        "quiet",
        False,
    )
    assert "A1 0.7, B1 0.99" in lab.read("answer.md") and "disagree" not in lab.read("answer.md")
    assert ask(lab, says("north", 0.4), says("south", 0.9)).json["escalated"]


def test_the_seat_with_fewer_steps_is_asked_for_them(lab):
    done = ask(
        lab, says("north"), says("south", steps=2), again="KEEP M1 (0.9): Yes.\n" + claim("First.") + claim("Then.")
    )
    assert "Give the steps" in lab.prompt("ann", "reverify") and "Give the steps" not in lab.prompt("bob", "reverify")
    assert (done.json["showing"], done.claims["A1"]["rests_on"]) == ("plain", ["A3"])


def test_an_assertion_with_no_source_is_sent_back_once_and_then_shown_as_unsupported(lab):
    done = ask(lab, says("north", evidence=INVENTED), says("south", evidence="ASSUMPTION"), "NONE")
    assert (len(lab.calls("ann", "r0")), done.json["unsupported"]) == (2, ["A1", "B1"])
    assert (done.json["resonance"], done.json["showing"]) == (None, "views") and "What north holds." in lab.read(
        "answer.md"
    )
    done = ask(lab, says("north", evidence="ASSUMPTION"), says("south", evidence="ASSUMPTION"), sources=())
    assert (done.json["unsupported"], done.json["calls"]) == ([], 4) and "own knowledge" in lab.read("answer.md")


def test_a_source_with_no_date_of_its_own_is_as_old_as_its_last_commit(lab, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00")
    lab.commit()
    lab.write("new.md", "Updated: 2026-06-01\nThe limit is 5.\n")
    both = {
        "ann": says("north"),
        "bob": says("south", evidence='new.md "limit is 5"'),
        "sources": ["limiter.py", "new.md"],
    }
    assert ask(lab, **both).fired == {"T6"}
    lab.write("limiter.py", "\n\nLIMIT = 5\n")
    assert ask(lab, **both).fired == set()


def test_a_dead_seat_leaves_no_answer_and_the_turn_can_be_resumed(lab):
    assert ask(lab, says("north"), ["", "", says("south")], code=3).json["views"] == []
    assert lab.run("ask", "More?", "--continue", lab.latest).refused("no answer yet")
    assert lab.run("resume", "--json").json["showing"] == "plain" and len(lab.calls("ann", "r0")) == 1


def test_the_seat_with_the_best_record_moves_up_and_the_weight_fades(lab):
    def five(confidence):
        return "".join(claim(f"Point {n}.", confidence=confidence) for n in range(5)) + closing("ship")

    lab.panel(
        brief="# The limit\n## Question\nOk?\n## Kind\napproval\n## Artifacts\nlimiter.py", ann=five(0.6), bob=five(0.9)
    )
    true = [word for seat in "AB" for n in range(1, 6) for word in ("--true", f"{seat}{n}")]
    lab.run("retro", "--outcome", "Fine.", "--held", "yes", "--delta", "Say more.", *true)
    done = ask(lab, says("north"), says("south"), CONFLICT)
    assert [view["seat"] for view in done.json["views"]] == ["bob", "ann"] and "re-weight" in done.json["path"]
    ask(lab, says("north"), says("south"), CONFLICT, "--continue", lab.latest)
    assert [json.loads(line)["weight"] for line in lab.read("disagreements.jsonl").splitlines()] == [
        {"bob": 1},
        {"bob": 0.85},
    ]


def inbox(lab):
    return [(item["kind"], item["id"]) for item in lab.run("inbox", "--json").json["items"]]


@pytest.mark.parametrize(
    "violation",
    [says("north", more="VIOLATION: It would expose a customer.\n"), "VIOLATION: It would expose a customer."],
)
def test_a_violation_holds_the_whole_answer_until_it_is_released(lab, violation):
    done = ask(lab, violation, says("south"), "NONE", code=4)
    assert (done.code, done.json["state"], done.fired, done.json["claims"]) == (4, "waiting", {"T9"}, [])
    assert "So says" not in done.out + lab.run("show").out + lab.read("report.html")
    assert lab.run("resume").code == 4 and inbox(lab) == [("held", done.json["item"])]
    assert "So says south" in lab.run("inbox", done.json["item"]).out
    assert lab.run("inbox", done.json["item"], "accept").refused("takes release")
    assert lab.run("inbox", done.json["item"], "release").code == 0
    assert "So says south" in lab.run("show").out and inbox(lab) == [] and lab.run("verify").code == 0


def test_violation_none_is_no_violation(lab):
    assert ask(lab, says("north", more="VIOLATION: none\nNEEDS: n/a\n"), says("south")).json["showing"] == "plain"


def test_an_escalation_calls_the_users_command_once_and_leaves_the_inbox_when_it_is_accepted(lab):
    ask(lab, says("north"), says("south"), CONFLICT, "--max-calls", 0, code=3)
    hook = [sys.executable, "-c", f"import sys; open({str(lab.folder / 'told')!r}, 'a').write(sys.stdin.read())"]
    lab.configure(json.loads(lab.config.read_text())["seats"], on_escalation=hook)
    item = lab.run("resume", "--json").json["item"]
    lab.run("resume")
    assert json.loads((lab.folder / "told").read_text())["event_id"] == item and inbox(lab) == [("escalation", item)]

    lab.run("inbox", item, "accept")
    assert inbox(lab) == [] and '"choice":"accept"' in lab.read("journal.jsonl") and lab.run("verify").code == 0
    assert "highly uncertain" in lab.read("answer.md") and "So says south" in lab.read("answer.md")
    lab.run("inbox", item, "escalate")
    assert inbox(lab) == [("escalation", item)]


def test_a_clarification_goes_to_every_seat_as_the_next_turn(lab):
    item = needs(lab, 0.5).json["item"]
    assert inbox(lab) == [("clarification", item)]
    lab.run("inbox", item, "clarify", stdin="Per user.\n")
    assert lab.run("resume", "--json").json["turn"] == 2
    assert all("To clarify: Per user." in lab.prompt(name, "r0") for name in ("ann", "bob"))
    assert lab.run("verify").code == 0


def test_the_inbox_gathers_checks_prompts_outcomes_and_a_panels_dissent(lab):
    lab.panel(ann=holding(rejects(check="print('HOLDS')"), "dont"), bob=holding(ships(), "ship"))
    panel = lab.latest
    (panel / "retro.md").write_text(retro.with_fields(lab.read("retro.md"), {"outcome_due": "2020-01-01"}))
    dissent = lab.read("verdict.md").split("tribunal inbox ")[1][:6]
    assert lab.run("inbox", dissent, "escalate").code == 0
    lab.configure({"ann": lab.script("ann", rejects()), "chat": {"manual": True, "family": "gemini"}})
    lab.panel()
    items = dict(inbox(lab))
    assert items.keys() == {"escalation", "check", "outcome", "prompt"}

    assert "Round 0: answer alone" in lab.run("inbox", items["prompt"]).out
    lab.run("inbox", items["prompt"], "answer", stdin=rejects())
    assert lab.run("resume", "--json").claims["B1"]["citation"] == "confirmed"
    lab.run("inbox", dissent, "show")
    assert "The verdict is now not to go ahead" in lab.run("inbox", items["check"], "holds", "I tried it.").out
    lab.run("inbox", items["outcome"], "yes", "Six got in.", "--delta", "Ask for a check.")
    assert [kind for kind, _ in inbox(lab)] == ["prompt"] and lab.run("verify", panel).code == 0
    assert lab.run("inbox", "nothing").refused("no item")


@pytest.mark.parametrize(
    ("south", "match", "why"),
    [
        (says("south"), SIDE_FACT, "did not find their answers to be the same"),
        (says("south", more="UNREAD: limiter.py\n"), SAME, "did not read every file"),
        (says("south", more="UNREAD: most of it\n"), SAME, "did not read every file"),
        (says("south") + "\nOn reflection, the opposite is so.", SAME, "may retract its answer"),
    ],
)
def test_agreement_needs_the_answers_themselves_to_be_shown_the_same(lab, south, match, why):
    assert ask(lab, says("north"), south, match).json["showing"] == "views"
    assert why in lab.read("answer.md") and "The seats agree" not in lab.read("report.html")


def test_words_outside_the_form_are_shown_under_their_seat_and_can_be_cleared(lab):
    done = ask(lab, says("north"), "A sliding window is common here.\n\n" + says("south"), SAME + "\nCLEAR: X1")
    assert done.json["showing"] == "plain" and ">The seats agree<" in lab.read("report.html")
    assert "A sliding window is common here." in lab.read("answer.md").split("## bob")[1]


def test_a_run_records_its_thresholds_so_that_new_defaults_do_not_change_it(lab):
    ask(lab, says("north"), says("south"))
    assert json.loads(lab.read("journal.jsonl").splitlines()[0])["data"]["plan"]["limits"]["confidence_gap"] == 0.15
