"""Each variant, by the rule that defines it. The challenge with a check is in test_sandbox.py."""

import pytest
from conftest import APPROVAL, CHOICE, OPEN
from saying import (
    ATTACK_ALL,
    COMPARISON,
    CONCEDE_ALL,
    CONSTANT,
    LIMITER,
    accepting,
    claim,
    closing,
    holding,
    rejects,
    ships,
)

HYPOTHESES = OPEN + "\n## Hypotheses\n\n- The comparison is wrong\n- The constant is wrong\n"
TWO_QUESTIONS = APPROVAL.replace("Can it ship?", "- **Q1** Can it ship to staging?\n- **Q2** And to production?")
FIXED = 'FIXED {D} (0.9): It now has limiter.py:8 "len(recent) >= LIMIT".\n'


def test_an_unverified_challenge_is_only_the_counter_case(lab):
    seat = {"r0": ships(), "challenge": claim("Six get in.", COMPARISON, severity="blocker")}
    done = lab.panel("--challenge", ann=seat, bob=seat)
    assert (done.mode, done.json["calls"], done.claims["A2"]["assigned"]) == ("ship", 6, True)
    assert "Six get in." in lab.read("verdict.md").split("## The counter-case")[1].split("##")[0]


def test_there_is_no_challenge_without_agreement(lab):
    lab.panel("--challenge", ann=holding(rejects(), "dont"), bob=holding(ships(), "ship"))
    assert not lab.calls("ann", "challenge")


def test_nothing_from_assigned_sides_is_agreed_at_round_0(lab):
    match = {"match": "SAME: {P:is five} {P:Five is}"}
    ann = holding(ships(option="A"), "ship", CONCEDE_ALL, option="A") | match
    bob = holding(ships("Five is it.", option="A"), "ship", CONCEDE_ALL, option="A") | match
    done = lab.panel("--sides", brief=CHOICE, ann=ann, bob=bob)
    assert "argue for option A" in lab.prompt("ann", "r0") and "argue for option B" in lab.prompt("bob", "r0")
    assert "agreed-r0" not in done.statuses.values() and done.json["rounds"] == ["r0", "r1"]


@pytest.fixture
def mended(lab):
    lab.panel(
        ann=accepting(rejects("A: six get in.")),
        bob=accepting(claim("B: the limit is fixed in code.", severity="major") + closing("dont")),
    )
    lab.write("limiter.py", LIMITER.replace(">", ">="))
    return lab.latest


def test_review_again_sorts_defects_into_fixed_remaining_and_new(lab, mended):
    remains = f"REMAINS D2 (0.9): Still {CONSTANT}.\n" + FIXED.format(D="D1")
    new = claim("The window is unused.", 'limiter.py:4 "WINDOW = 60"', severity="minor")
    done = lab.panel("--since", mended, ann=remains + new + closing("ship"), bob=remains + closing("ship"))
    assert [(row["text"][:2], row["fate"]) for row in done.json["earlier"]] == [("A:", "fixed"), ("B:", "remains")]
    assert (done.mode, done.json["new"]) == ("ship", ["A1"])
    assert lab.prompt("ann", "r0") == lab.prompt("bob", "r0") and "[D1] CLAIM: A: six get in." in lab.prompt(
        "ann", "r0"
    )

    again = lab.panel("--since", lab.latest, "--dry-run").json["seats"][0]["prompt"]
    assert "fixed in code" in again and "window is unused" in again and "six get in" not in again


def test_an_earlier_blocker_is_not_fixed_by_silence_or_by_one_seats_word(lab, mended):
    done = lab.panel("--since", mended, ann=FIXED.format(D="D1") + closing("ship"), bob=ships())
    assert done.mode == "human-call" and "earlier blocker D1 is not shown to be fixed" in done.bars
    assert "no FIXED or REMAINS for D1, D2" in lab.prompt("bob", "r0")

    ann = holding(FIXED.format(D="D1") + closing("ship"), "ship")
    bob = holding(f"REMAINS D1 (0.8): See {CONSTANT}.\n" + closing("ship"), "ship")
    done = lab.panel("--since", mended, ann=ann, bob=bob)
    assert (done.mode, done.json["earlier"][0]["fate"]) == ("human-call", "disputed")


def test_every_seat_sees_the_lenses_and_is_told_its_own(lab):
    brief = APPROVAL + "\n## Lens assignments\n\n- Security: ann, B\n- cy: none\n- speed: shared\n"
    assert lab.panel(brief=brief, ann=ships(), bob=ships(), cy=ships()).mode == "ship"
    prompts = [lab.prompt(name, "r0") for name in ("ann", "bob", "cy")]
    assert all("Security: ann, B" in prompt for prompt in prompts)
    assert ["Your lens is security" in prompt for prompt in prompts] == [True, True, False]


def weighs(marks, option, evidence=COMPARISON):
    return holding(
        claim("It compares so.", evidence, marks=marks) + closing("ship", option=option),
        "ship",
        CONCEDE_ALL,
        option=option,
    )


def test_hypotheses_gain_h0_and_each_seat_has_its_own_matrix(lab):
    seat = weighs("H1=consistent, H2=inconsistent, H0=inconsistent", "H1")
    done = lab.panel(brief=HYPOTHESES, ann=seat, bob=seat)
    assert (done.mode, done.json["questions"][0]["option"]) == ("ship", "H1")
    assert "H0 = None of these." in lab.prompt("ann", "r0")
    assert lab.read("verdict.md").count("| Inconsistencies | 0 | 1 | 1 |") == 2


@pytest.mark.parametrize(("marks", "why"), [("H1=inconsistent, H2=n/a", "H2 is untested"), ("H1: C, H2: I", "fewest")])
def test_an_untested_or_outranked_hypothesis_never_wins(lab, marks, why):
    done = lab.panel(brief=HYPOTHESES, ann=weighs(marks, "H2"), bob=weighs(marks, "H2"))
    assert (done.mode, done.json["questions"][0]["option"]) == ("human-call", None)
    assert why in done.bars and why in lab.prompt("ann", "r0")


def test_a_cell_on_which_seats_differ_is_a_dispute(lab):
    ann, bob = (weighs(f"H1=consistent, H2={mark}", "H1") for mark in ("inconsistent", "n/a"))
    done = lab.panel(brief=HYPOTHESES, ann=ann, bob=bob)
    assert (done.json["rounds"], done.claims["A1"]["conflicts"]) == (["r0", "r1"], ["B1"])
    assert "marks: H1 consistent, H2 inconsistent" in lab.prompt("bob", "r1")


def test_each_question_has_its_mode_and_the_run_ships_only_if_all_do(lab):
    claims = claim("Five.") + claim("Six get in.", COMPARISON, severity="blocker")
    closings = closing("ship", q=" Q1", rests_on="1") + closing("dont", q=" Q2", rests_on="2")
    seat = {"r0": claims + closings, "r1": CONCEDE_ALL + closings}
    done = lab.panel("--gate", brief=TWO_QUESTIONS, ann=seat, bob=seat)
    assert (done.code, done.mode, [question["mode"] for question in done.json["questions"]]) == (
        1,
        "dont",
        ["ship", "dont"],
    )

    both = claim("Five.") + closing("ship", q=" Q1") + closing("ship", q=" Q2")
    assert lab.panel(ann=both, bob=both).mode == "ship"
    assert "no VERDICT INPUT Q2" in lab.panel(ann=both, bob=ships()).err


@pytest.mark.parametrize(
    ("tie_break", "replies", "mode"),
    [
        ("B", CONCEDE_ALL, "ship"),
        ("Move it to Redis", CONCEDE_ALL, "ship"),
        ("B", ATTACK_ALL, "human-call"),
        ("B, unless it costs more", CONCEDE_ALL, "human-call"),
    ],
)
def test_a_tie_break_that_names_an_option_settles_a_choice_under_the_same_bars(lab, tie_break, replies, mode):
    ann, bob = (holding(ships(option=option), "ship", replies, option=option) for option in "AB")
    done = lab.panel(brief=f"{CHOICE}\n## Tie-break\n\n{tie_break}\n", ann=ann, bob=bob)
    assert (done.mode, done.json["questions"][0]["option"]) == (mode, "B" if mode == "ship" else None)
    assert "tie-break" in lab.read("verdict.md")


def test_a_tie_break_never_approves_an_approval(lab):
    ann = holding(claim("No.") + closing("dont"), "dont", CONCEDE_ALL)
    brief = APPROVAL + "\n## Options\n- A) ship\n- B) dont\n## Tie-break\nship\n"
    assert lab.panel(brief=brief, ann=ann, bob=holding(ships(), "ship", CONCEDE_ALL)).mode == "human-call"


@pytest.mark.parametrize(
    ("brief", "args", "reason"),
    [
        (APPROVAL, ["--sides"], "needs a choice"),
        (HYPOTHESES, ["--sides"], "needs a choice with Options"),
        (CHOICE.replace("- B)", "- C) Wait\n- D) Buy\n- B)"), ["--sides"], "a seat for each of the 4 options"),
        (CHOICE, ["--sides", "--challenge"], "Give only one"),
        (APPROVAL, ["--since", "nowhere"], "not a run"),
        (APPROVAL, ["--diff"], "write the brief themselves"),
        (APPROVAL + "## Lens assignments\n- security: ann\n", [], "needs two"),
        (APPROVAL + "## Lens assignments\n- security: ann, bob, cy\n", [], "Leave one seat without"),
        (APPROVAL + "## Lens assignments\n- security: ann, bob\n- speed: ann, bob\n", [], "too many"),
        (APPROVAL + "## Lens assignments\n- security: ann, zed\n", [], "names no seats"),
        (HYPOTHESES + "## Options\n- One\n- Two\n", [], "both Options and Hypotheses"),
        (APPROVAL.replace("Can it ship?", "Q1. This?\nQ3. That?"), [], "Number them"),
        (APPROVAL + "## Checks\n- run the tests\n", [], "has no command"),
    ],
    ids=lambda value: value if isinstance(value, str) and "#" not in value else "",
)
def test_an_illegal_set_up_is_refused_with_its_reason(lab, brief, args, reason):
    assert lab.panel(*args, brief=brief, ann=ships(), bob=ships(), cy=ships()).refused(reason)
    assert not lab.calls("ann")


def test_review_again_needs_a_verdict_with_defects(lab):
    lab.panel(ann=ships(), bob=ships())
    assert lab.panel("--since", lab.latest).refused("no open defect")
    lab.panel(ann=ships(), bob="")
    assert lab.panel("--since", lab.latest).refused("reached its verdict")
