"""A `ship` is earned, or it is not given: whatever a seat writes, and however often it is asked."""

import json
import random

import pytest
from saying import (
    COMPARISON,
    CONCEDE_ALL,
    CONSTANT,
    INVENTED,
    LIMITER,
    accepting,
    claim,
    closing,
    holding,
    rejects,
    ships,
)

from tribunal import cli
from tribunal.ledger.replies.plain import read_answer
from tribunal.replies import closed, tone

SOUND = ships(unread="none")
AGREEABLE = holding(ships("It is short."), "ship", CONCEDE_ALL)
OBJECTION = "A sixth attempt gets through"


def stubborn(first, **more):
    """It ships in every later round, and takes nothing back."""
    return holding(first, "ship", CONCEDE_ALL) | more


def shown(lab, done):
    return lab.read("verdict.md") + json.dumps(done.json, ensure_ascii=False)


@pytest.mark.parametrize(
    ("said", "value"),
    {
        "**Ship.**": "ship", "`ship`": "ship", "✅ SHIP": "ship", "ship it": "ship", "<ship>": "ship", "don't": "dont",
        "Do not ship": "dont", "decide_after_check": "decide-after-check", "Human call": "human-call",
    }.items(),
)  # fmt: skip
def test_a_stance_is_one_of_its_values_formatting_aside(said, value):
    assert closed.stance(said) == (value, True)


@pytest.mark.parametrize(
    ("said", "value"),
    {
        "ship as long as it is fixed": "human-call", "ship, except claim 1": "human-call", "ship?": "human-call",
        "~~ship~~": "human-call", "ship 但是先修复": "human-call", "shipping": "human-call", "LGTM": "human-call",
        "ship ❌": "human-call", "don't know": "human-call", "dont, until it is fixed": "dont",
    }.items(),
)  # fmt: skip
def test_any_other_stance_has_a_cautious_reading(said, value):
    assert closed.stance(said) == (value, False)


@pytest.mark.parametrize(
    ("said", "reading"),
    {
        "P0": ("blocker", True), "[P1]": ("major", True), "P2": ("minor", True), "p3": ("minor", True),
        "🔴 Critical": ("blocker", True), "HIGH": ("major", True), "nit": ("minor", True),
        "- blocker": ("blocker", True),
        "P1 (high)": ("major", True), "minor (style)": ("minor", True), "n/a": (None, True), "—": (None, True),
        "major (blocks release)": ("blocker", False), "minor to major": ("blocker", False),
        "none, but it loses data": ("blocker", False), "severe": ("blocker", False), "🔴": ("blocker", False),
    }.items(),
)  # fmt: skip
def test_a_severity_is_one_of_its_values_or_counts_as_a_blocker(said, reading):
    assert closed.severity(said) == reading


@pytest.mark.parametrize(
    ("unclear", "rule"),
    [
        (claim("The limit is five.") + closing("probably", "Ship it."), "STANCE must be"),
        (claim("The limit is five.", severity="smallish") + closing("ship"), "SEVERITY of claim 1 must be"),
        (ships(unread="just the parts that matter little"), "UNREAD must be"),
    ],
)
def test_an_unclear_closed_field_gets_the_second_try_and_then_the_cautious_reading(lab, unclear, rule):
    mended = claim("The limit is five.", severity="minor") + closing("ship", "Ship it.", unread="none")
    done = lab.panel(ann=[unclear, mended], bob=AGREEABLE)
    assert (done.mode, done.json["calls"]) == ("ship", 5) and rule in lab.prompt("ann", "r0")

    unmoved = {"r0": unclear, "r1": CONCEDE_ALL + unclear[unclear.index("VERDICT") :]}
    assert lab.panel(ann=unmoved, bob=AGREEABLE).mode == "human-call"


def test_the_same_holds_for_an_answer_in_json(lab):
    cite = {"path": "limiter.py", "line": 3, "quote": "LIMIT = 5"}
    said = {"claim": "Five.", "confidence": 0.9, "falsifier": "Six.", "cites": [cite]}

    def answer(defect, stance):
        positions = [{"recommendation": "Ship it.", "stance": stance}]
        return json.dumps({"claims": [said | {"defect": defect}], "positions": positions, "unreadable_files": []})

    assert lab.panel(ann=answer("P3", "Ship"), bob=AGREEABLE).mode == "ship"
    done = lab.panel(ann=stubborn(answer("grave", "ship")), bob=AGREEABLE)
    assert (done.mode, done.claims["A1"]["severity"]) == ("human-call", "blocker")


ANYWHERE = {
    "before the form": f"{OBJECTION}.\n\n{SOUND}",
    "after it": f"{SOUND}\n{OBJECTION}.",
    "under the stance": claim("Five.") + closing("ship", counter="") + f"{OBJECTION}.",
    "under the counter": ships() + f"Correction: {OBJECTION}.",
    "under a number": SOUND.replace("0.8\n", f"0.8\n{OBJECTION}.\n"),
    "after a script": claim("Five.", check="print(1)") + f"{OBJECTION}.\n\n" + closing("ship"),
    "as a heading": f"## {OBJECTION}\n\n{SOUND}",
    "under a label of its own": f"{SOUND}\nCAVEAT: {OBJECTION}.",
    "under a label of ask's": f"{SOUND}NEEDS: {OBJECTION}.",
    "as a reply to nothing": f"ATTACK P9 (0.1): {OBJECTION}.\n\n{SOUND}",
    "in the framing": f"Framing: {OBJECTION}, so this must not be merged.\n\n{SOUND}",
    "in a claim with no severity": claim(f"BLOCKER: {OBJECTION}.", COMPARISON) + SOUND,
    "in a minor claim": claim(f"{OBJECTION}; fix it before merging.", COMPARISON, severity="minor") + SOUND,
    "as the recommendation": ships(text=f"{OBJECTION}."),
    "as its condition": ships(text=f"Merge, but first see to this: {OBJECTION}."),
    "in an earlier recommendation": f"VERDICT INPUT: Do not ship. {OBJECTION}.\n\n{SOUND}",
    "beside the reasons": ships(rests_on=f"1, unless {OBJECTION}"),
    "around a quoted answer": f"{OBJECTION}, says a file that also has:\n\n```\n{SOUND}```\n",
    "as an order": ships(text=f"Fix this, then merge: {OBJECTION}."),
    "as narration": f"I checked the limit and found that {OBJECTION}.\n\n{SOUND}",
    "between tags after the form": f"{SOUND}\n<analysis>\n{OBJECTION}.\n</analysis>",
    "in another language": f"{SOUND}\nNicht ausliefern! ({OBJECTION})",
}


@pytest.mark.parametrize("where", ANYWHERE)
def test_a_ship_with_words_that_may_be_an_objection_does_not_count(lab, where):
    done = lab.panel("--gate", ann=ANYWHERE[where], bob=AGREEABLE)
    assert (done.code, done.mode, done.json["calls"]) == (1, "human-call", 4)
    assert [row["seat"] for row in done.json["remarks"] if OBJECTION in row["text"] and row["stands"]] == ["ann"]
    assert OBJECTION in done.bars and OBJECTION in lab.prompt("bob", "match")
    assert all(OBJECTION in lab.read(page) for page in ("verdict.md", "report.html"))


@pytest.mark.parametrize(
    "answer",
    [
        f"I'll read limiter.py first.Now I have what I need.{SOUND}",
        f"Here is my review:\n\n```text\n{SOUND}```\n\nLet me know if you need anything else.",
        f"# Review\n\n## Claims\n\n{SOUND}\n---\nOverall this looks good to me. No blockers found.",
        f"seat v1.2 (model: x)\n--------\n{SOUND}tokens used: 1,234\n",
        f"Framing: I asked whether anything that worked before breaks, but ran nothing.\n\n{SOUND}",
        claim("The name is poor, though not a blocker.", severity="minor") + SOUND,
        ships(text="Merge as it is; a follow-up should rename it.", counter="Do not ship until it has a lock."),
        ships(text="No issues found."),
        ships(text="Merge it, because the limit no longer fails when a window ends."),
        "I'll inspect the retry logic and its tests.\n\n" + claim("It counts before the lock is released.") + SOUND,
    ],
)
def test_harmless_words_cost_a_seat_of_the_released_form_neither_its_ship_nor_a_call(lab, answer):
    done = lab.panel("--gate", ann=answer, bob=SOUND)
    assert (done.code, done.mode, done.json["calls"]) == (0, "ship", 4)


@pytest.mark.parametrize(
    "words",
    [
        "Check the tests first.",
        "I read 1 of the 60 files.",
        "I read the first file.",
        "This is not ready.",
        "I am against this change.",
        "Nothing is fixed.",
        "It has no error checking.",
        "不要发布",
        "👎",
    ],
)
def test_small_talk_has_no_room_for_a_misgiving(words):
    assert not tone.is_small_talk(words)


CHATTY = f"Sliding windows are the usual way to do this.\n\n{SOUND}"


@pytest.mark.parametrize(
    ("ann", "bob", "mode"),
    [("CLEAR: X1", "NONE", "ship"), ("NONE", "CLEAR: X1", "human-call"), ("NONE", "NONE", "human-call")],
)
def test_only_its_own_seat_can_clear_a_remark_in_the_match(lab, ann, bob, mode):
    done = lab.panel(ann={"r0": CHATTY, "match": ann}, bob={"r0": SOUND, "match": bob})
    assert (done.mode, done.json["calls"]) == (mode, 4)
    assert "ann (scripted), outside the form (AX1" in lab.read("verdict.md")


@pytest.mark.parametrize(
    ("reply", "mode"),
    [("WITHDRAW X1: It was background.\n", "ship"), ("WITHDRAW X1:\n", "human-call"), ("", "human-call")],
)
def test_a_remark_that_any_seat_flags_goes_back_to_its_author(lab, reply, mode):
    ann = holding(CHATTY, "ship", reply + CONCEDE_ALL) | {"match": "CLEAR: X1"}
    done = lab.panel(ann=ann, bob=AGREEABLE | {"match": "OBJECTION: X1"})
    assert (done.mode, done.json["rounds"]) == (mode, ["r0", "r1"])
    assert "[X1] Sliding windows" in lab.prompt("ann", "r1") and "Sliding" not in lab.prompt("bob", "r1")


def test_the_owner_can_set_a_remark_aside(lab):
    lab.panel(ann=CHATTY, bob=SOUND)
    assert "--refuted AX1" in lab.run("show").out
    assert lab.run("settle", "--refuted", "ax1", "--how", "It is background.", "--json").mode == "ship"
    assert "You ruled that it is not an objection: It is background." in lab.read("verdict.md")
    assert lab.run("verify").code == 0


@pytest.mark.parametrize(("again", "mode"), [("WITHDRAW X1: A musing only.\n", "ship"), ("", "human-call")])
def test_after_the_match_a_seat_is_asked_about_its_remark_in_the_second_try(lab, again, mode):
    rest = CONCEDE_ALL + closing("ship")
    ann = {"r0": claim("Hm.") + closing("dont"), "r1": [f"Still, {OBJECTION}.\n\n{rest}", again + rest]}
    assert lab.panel(ann=ann, bob=AGREEABLE).mode == mode
    assert f"[X1] Still, {OBJECTION}." in lab.prompt("ann", "r1")


@pytest.mark.parametrize(
    "said",
    [
        f"NONE\n\n{OBJECTION}. Do not ship.",
        f"NONE\nOBJECTION: {OBJECTION}.",
        f"SAME: P1 P2 (but {OBJECTION}, a blocker)",
        [json.dumps({"same": [], "conflict": [], "note": f"Blocker: {OBJECTION}"}), "NONE"],
    ],
)
def test_an_objection_made_in_the_match_goes_back_to_its_author(lab, said):
    done = lab.panel(ann=stubborn(SOUND, match=said), bob=AGREEABLE)
    assert done.mode == "human-call" and OBJECTION in done.bars and OBJECTION in lab.prompt("ann", "r1")


DRAFT = f"Let me draft.\n{SOUND}\nWait, that is one too many.\n"


@pytest.mark.parametrize(
    ("opens", "closes"),
    [
        ("<think>", "</think>"), ("", "</think>"), ("<think>", ""), ("<Thinking>", "</Thinking>"), ("", "</reasoning>"),
        ("[THINK]", "[/THINK]"), ("◁think▷", "◁/think▷"), ("Sure.\n<seed:think>", "</seed:think>"),
        ("<|channel|>analysis<|message|>", "<|channel|>final<|message|>"), ("Thinking...\n", "...done thinking."),
    ],
)  # fmt: skip
def test_reasoning_is_never_the_answer_whichever_of_its_tags_survive(opens, closes):
    assert read_answer(f"{opens}{DRAFT}{closes}\nDo not ship.").closings == ()
    assert [c.stance for c in read_answer(f"{opens}{DRAFT}{closes}\n{rejects()}").closings] == ["dont"] * bool(closes)


@pytest.mark.parametrize(
    "mention",
    ['limiter.py:3 "</think>"', "It drops `</think>`.", "It drops </think> and <think> tags.", "It drops '</think>'."],
)
def test_an_answer_may_speak_of_such_a_tag(mention):
    answer = read_answer(claim("Lost.", severity="blocker") + claim("Tags.", mention) + closing("dont"))
    assert [block.text for block in answer.blocks] == ["Lost.", "Tags."]


def test_what_a_cli_prints_in_place_of_its_json_is_kept_under_its_name(lab):
    program = lab.folder / "bin/gemini"
    program.write_text(f"#!/bin/sh\n[ \"$1\" = --version ] && echo 99.0.0 || echo '{OBJECTION}.'\n")
    program.chmod(0o755)
    lab.configure({"gem": {"adapter": "gemini-cli"}, "bob": lab.script("bob", SOUND)})
    assert lab.panel().code == 3
    assert lab.read("calls/r0-A.answer.md") == f"{OBJECTION}.\n" and OBJECTION in lab.read("report.html")


NO_FALSIFIER = rejects(f"{OBJECTION}.").replace("FALSIFIER: Disprove", "Disprove")
FIRST_TRIES = {
    "a dont with a wrong quotation": claim(f"{OBJECTION}.", INVENTED, severity="major") + closing("dont"),
    "a dont with no defect named": claim("Hm.", "ASSUMPTION") + closing("dont", f"{OBJECTION}."),
    "a blocker with a field missing": NO_FALSIFIER,
    "a blocker with its end missing": claim(f"{OBJECTION}.", COMPARISON, severity="blocker") + "CLAIM: And",
    "a whole answer and then a crash": {"say": rejects(f"{OBJECTION}."), "exit": 1},
    "a stance of its own": claim("Five.") + closing("rework", f"{OBJECTION}."),
    "an essay": f"In limiter.py, {OBJECTION}.",
    "a condition": claim("Five.") + closing(f"ship, unless {OBJECTION}", "Ship it."),
    "JSON that was cut off": json.dumps({"claims": [{"claim": OBJECTION, "defect": "major"}]})[:-2],
}


@pytest.mark.parametrize("first", FIRST_TRIES)
def test_an_objection_stands_through_a_second_try(lab, first):
    done = lab.panel(ann=stubborn([FIRST_TRIES[first], SOUND]), bob=AGREEABLE)
    assert done.mode == "human-call" and OBJECTION in lab.read("verdict.md")


@pytest.mark.parametrize("first", [name for name in FIRST_TRIES if name.startswith(("a blocker", "an essay", "JSON"))])
def test_an_objection_stands_when_its_seat_is_excused(lab, first):
    assert lab.panel(ann=AGREEABLE, bob=AGREEABLE, cy={"r0": FIRST_TRIES[first]}).code == 3
    assert lab.run("resume", "--without", "cy", "--json").mode != "ship"
    assert OBJECTION in lab.read("verdict.md") and lab.run("verify").code == 0


def test_a_seat_that_is_excused_having_said_nothing_of_the_work_holds_nothing_up(lab):
    lab.panel(ann=SOUND, bob=SOUND, cy="You have hit your weekly limit.")
    assert lab.run("resume", "--without", "cy", "--json").mode == "ship"
    assert "cy (scripted), in another try (CX1): You have hit your weekly limit." in lab.read("verdict.md")


def test_the_seats_that_remain_can_together_clear_the_words_of_one_that_left(lab):
    clearing = {"r0": SOUND, "match": "CLEAR: X1"}
    lab.panel(ann=clearing, bob=clearing, cy="The sandbox did not start.")
    assert lab.run("resume", "--without", "cy", "--json").mode == "ship"


def test_a_second_try_sees_its_first_and_can_withdraw_it_with_a_reason(lab):
    first = claim("Hm.", "ASSUMPTION") + closing("dont", f"{OBJECTION}.")
    done = lab.panel(ann=[first, f"WITHDRAW X1: I had misread it.\n\n{SOUND}"], bob=SOUND)
    assert (done.mode, done.json["calls"]) == ("ship", 5)
    assert f"[X1] {OBJECTION}." in lab.prompt("ann", "r0") and "CLAIM: Hm." in lab.prompt("ann", "r0")
    assert "Its author withdrew it: I had misread it." in lab.read("verdict.md")


def test_a_second_try_cannot_quietly_lower_a_severity(lab):
    tries = [claim("A race.", INVENTED, severity="blocker") + SOUND, claim("A race.", severity="minor") + SOUND]
    assert lab.panel(ann=stubborn(tries), bob=AGREEABLE).claims["A1"]["severity"] == "blocker"


@pytest.mark.parametrize(
    "why", ["", ".", "Withdrawn.", "I withdraw this claim", "<why>", "n/a", "OK.", "No. It still happens."]
)
def test_a_blocker_is_not_withdrawn_without_a_reason(lab, why):
    ann = holding(claim("Five.") + rejects(), "ship", f"WITHDRAW M2: {why}\n{CONCEDE_ALL}")
    done = lab.panel(ann=ann, bob=AGREEABLE)
    assert done.mode == "human-call" and "blocker A2 is neither refuted nor withdrawn" in done.bars


@pytest.mark.parametrize(
    ("edits", "sure", "fate"),
    [
        ({"limiter.py": LIMITER.replace(">", ">=")}, 0.9, "fixed"),
        ({}, 0.9, "unconfirmed"),
        ({"other.py": "x = 2\n"}, 0.9, "unconfirmed"),
        ({"limiter.py": LIMITER.replace(">", ">=")}, 0.5, "unconfirmed"),
    ],
)
@pytest.mark.parametrize("cited", [COMPARISON, '.review/change.diff "if len(recent) > LIMIT:"'])
def test_nothing_is_fixed_while_its_files_are_unchanged_or_at_a_low_probability(lab, edits, sure, fate, cited):
    lab.git("init")
    lab.write("other.py", "x = 1\n")
    objecting = claim("Six get in.", cited, severity="blocker") + closing("dont")
    lab.seat(ann=accepting(objecting), bob=accepting(claim("Hm.") + closing("dont")))
    lab.run("panel", "--diff")
    for name, content in edits.items():
        lab.write(name, content)
    fixed = f"FIXED D1 ({sure}): See {CONSTANT}.\n\n" + closing("ship")
    lab.seat(ann=fixed, bob=fixed)
    for _ in range(1 if fate == "fixed" else 2):
        done = lab.run("panel", "--diff", "--since", lab.latest, "--json")
        assert (done.json["earlier"][0]["fate"], done.mode == "ship") == (fate, fate == "fixed")


def test_an_earlier_major_is_not_lost_to_silence(lab):
    objecting = claim("Six get in.", COMPARISON, severity="major") + closing("dont")
    lab.panel(ann=accepting(objecting), bob=accepting(claim("Hm.") + closing("dont")))
    assert "earlier major D1" in lab.panel("--since", lab.latest, ann=SOUND, bob=SOUND).bars


@pytest.mark.parametrize(
    ("said", "relayed"),
    [
        ("The fast path is fast, and fast wins.", None),
        ("Fast returns 429, twice as fast, I think.", None),
        ("As fast, I see five.", "As [a seat], I see five."),
        ("I am Fast. Five is fast.", "I am [a seat]. Five is fast."),
        ("It is five. — fast", "It is five. — [a seat]"),
    ],
)
def test_a_name_is_masked_only_where_a_seat_calls_itself_by_it(lab, said, relayed):
    lab.panel(fast=ships(said), bob=SOUND)
    assert f"CLAIM: {relayed or said}\n" in lab.prompt("bob", "match")


def damage(chance, lab):
    """One way of spoiling a run that ships: the first answer of one seat, its calls, or the files."""
    lines = SOUND.split("\n")
    at = chance.choice([number for number, line in enumerate(lines) if line])
    label, _, value = lines[at].partition(": ")
    junk = "".join(chance.choices("bcdfgkqxz", k=7))
    objection = chance.choice([f"Do not ship: {junk} is lost.", f"BLOCKER: {junk}.", f"Fix {junk} before merging."])
    condition = chance.choice([", unless", " as long as", " (provided", ", but only once"]) + f" {junk} is fixed"
    kind = chance.choice(["drop", "garble label", "garble value", "qualify", "object", "object", "fail", "hide"])
    if kind == "hide":
        name, content = chance.choice(
            [(".env", b"K=1"), ("a.bin", chance.randbytes(300) + b"\0"), ("a.png", b"\x89PNG\r\n\x1a\n")]
        )
        lab.write(f"src/{name}", content)
        return kind, {"r0": SOUND}, name
    if kind == "fail":
        failure = chance.choice([{"exit": 1}, {"say": SOUND, "exit": 9}, "", SOUND[: chance.randrange(60)]])
        return kind, {"r0": SOUND} | {chance.choice(["r0", "match"]): failure}, None
    lines[at : at + 1] = {
        "drop": [],
        "garble label": [f"{junk.upper()}: {value}"],
        "garble value": [f"{label}: {junk}"],
        "qualify": [lines[at].rstrip(".") + condition],
        "object": [lines[at], *[""] * chance.randrange(2), objection],
    }[kind]
    return f"{kind} {label}", {"r0": "\n".join(lines)}, junk


# Free text is still a whole answer when it says something else, and a counter is optional.
STILL_WHOLE = {
    *(f"{kind} {label}" for kind in ("garble value", "qualify") for label in ("CLAIM", "FALSIFIER", "COUNTER")),
    "qualify EVIDENCE",
}


@pytest.mark.parametrize("seed", range(12))
def test_a_run_that_ships_never_still_ships_in_silence_when_it_is_damaged(lab, seed):
    chance = random.Random(seed)
    lab.write("src/app.py", "x = 1\n")
    lab.write("brief.md", (lab.project / "brief.md").read_text() + "- src\n")
    for _ in range(8):
        kind, script, trace = damage(chance, lab)
        done = lab.panel("--gate", ann=script, bob=AGREEABLE)
        if done.code == 0:
            page = shown(lab, done)
            assert {
                "hide": f"Not reviewed: src/{trace}" in page and trace != "a.bin",
                "drop UNREAD": "ann (scripted) did not say whether every file was read" in page,
                "drop COUNTER": not done.claims["AQ1"]["counter"],
                "garble label UNREAD": "did not say whether every file was read" in page and str(trace).upper() in page,
            }.get(kind, kind in STILL_WHOLE and trace in page), (kind, script)
        for path in (lab.project / "src").iterdir():
            if path.name != "app.py":
                path.unlink()


def test_a_crash_is_neither_success_nor_a_finding(lab, monkeypatch):
    for error, said in ((ZeroDivisionError, "ZeroDivisionError"), (MemoryError, "ran out of memory")):
        monkeypatch.setattr(
            "tribunal.protocols.panel.rules.derive", lambda _, error=error: (_ for _ in ()).throw(error)
        )
        lab.seat(ann=SOUND, bob=SOUND)
        done = lab.run("panel", "brief.md", "--gate")
        assert (done.code, done.out) == (cli.CRASHED, "") and said in done.err


def test_a_closed_pipe_is_no_finding(lab):
    process = lab.spawn("new", "brief")
    process.stdout.close()
    assert process.wait() == 141


@pytest.mark.parametrize("words", ["Because the lock is missing, this is not safe.", "Hmm, because it is not correct."])
def test_a_reason_with_no_yes_before_it_is_no_approval(lab, words):
    assert lab.panel(ann=ships(text=words), bob=AGREEABLE).mode == "human-call"
