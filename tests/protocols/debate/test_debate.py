import json

import pytest
from debating import GREW, LEASE, MEMO, challenge, debate, defence, frame, score, script, synthesis

import tribunal

LEANING = "I am set on the harbour site"
REPORTS = ("report.md", "report.html", "verdict.json")


def recorded(lab, seats):
    return [path.read_text() for path in (lab.latest / "calls").glob(f"*-[{seats}].prompt.md")]


def fates(done):
    return [each["status"] for each in done.json["dimensions"][0]["challenges"]]


def test_the_leaning_reaches_only_the_advocate_even_if_it_repeats_it(lab):
    tells = defence(argument=f"The owner says: {LEANING.upper()}.", evidence=f'{GREW}, and "{LEANING}"')
    done = debate(lab, "--prefer", LEANING, steps={"d1-t1-defence": tells}, proposition="Obviously we must expand!")
    assert done.code == 0 and all(LEANING in prompt for prompt in recorded(lab, "A"))
    assert len(recorded(lab, "BC")) == 5 and not any("harbour" in prompt.lower() for prompt in recorded(lab, "BC"))
    told = [call["step"] for name in ("ann", "bob", "cy") for call in lab.calls(name) if "Obviously" in call["prompt"]]
    assert told == ["frame"]


def test_the_evaluator_is_called_once_a_dimension_after_its_last_turn(lab):
    done = debate(lab, dimensions=3, turns=3)
    events = [json.loads(line) for line in lab.read("journal.jsonl").splitlines()]
    calls = [event["name"] for event in events if event["kind"] == "call"]
    for d in (1, 2, 3):
        turns = [f"d{d}-t{t}-{step}" for t in (1, 2, 3) for step in ("defence-A", "challenge-B")]
        assert [name for name in calls if name.startswith(f"d{d}-")] == [*turns, f"d{d}-score-C"]
        assert all(f"Doubt {d}.{n}." in lab.prompt("cy", f"d{d}-score") for n in range(1, 7))
    assert done.json["calls"] == 23 and done.err.index("23 calls") < done.err.index("started")


def test_dimensions_run_side_by_side(lab):
    meet = f"touch {lab.folder}/here-$$; while [ $(ls {lab.folder} | grep -c here-) -lt 7 ]; do sleep 0.05; done"
    steps = script(7) | {f"d{d}-t1-defence": {"say": defence(), "sh": meet} for d in range(1, 8)}
    lab.configure({name: lab.script(name, steps) | {"timeout": 60} for name in ("ann", "bob", "cy")})
    assert debate(lab, dimensions=7, steps=False).code == 0


def test_ten_turns_send_no_more_than_six_times_the_bytes_of_two(lab):
    sent = []
    for turns in (2, 10):
        debate(lab, turns=turns, steps=script(1, turns, padding=" word" * 60))
        sent.append(sum(len(prompt.encode()) for prompt in recorded(lab, "ABC")))
    assert sent[1] <= 6 * sent[0] and "Doubt 1.1." not in lab.prompt("ann", "d1-t10-defence")


@pytest.mark.parametrize("second", ["", "REBUT C2:\n", "REBUT C2: <your answer>\n", "REBUT C9: Elsewhere.\n"])
def test_an_unanswered_challenge_is_caught(lab, second):
    done = debate(lab, steps={"d1-t2-defence": second + defence("REBUT C1: No.")})
    assert fates(done) == ["contested", "unanswered", "open", "open"]
    assert "it does not answer C2" in lab.prompt("ann", "d1-t2-defence")
    assert "C2: UNANSWERED" in lab.prompt("cy", "d1-score")
    assert [(p["challenge"], p["source"]) for p in done.json["unresolved"]][1] == ("C2", "unanswered")
    assert done.json["cautions"] == ["The Advocate left 1 challenge unanswered."]


def test_a_second_try_can_answer_what_the_first_skipped(lab):
    tries = [defence("REBUT C1: No."), defence("**REBUT C1:** No.", "QUALIFY C2: Only until March.")]
    done = debate(lab, steps={"d1-t2-defence": tries})
    assert fates(done)[:2] == ["contested", "qualified"] and done.json["calls"] == 8
    assert "**D1 C2, qualified.** Only until March." in lab.read("report.md")


@pytest.mark.parametrize("evidence", ["none", "ASSUMPTION", 'memo.md:1 "Revenue fell"'])
def test_giving_way_without_evidence_is_marked(lab, evidence):
    debate(lab, steps={"d1-t2-defence": defence("CONCEDE C1, C2: You win.", evidence=evidence)})
    assert "gives way on C1 without evidence" in lab.prompt("ann", "d1-t2-defence")
    assert all("conceded without evidence" in lab.read(name) for name in REPORTS[:2])


def test_an_unresolved_point_that_the_director_leaves_out_still_appears(lab):
    done = debate(lab, steps={"d1-score": score(unresolved="\n- The rent is unknown.\n- No-one asked the bank.")})
    assert [point["settle"] for point in done.json["unresolved"][:2]] == ["Ask the landlord.", None]
    assert all("No-one asked the bank." in lab.read(name) for name in REPORTS)


def test_scores_are_added_up_by_code(lab):
    second = score((1, 2, 3, 4), (10, 9, 8, 7)).replace("engagement 4", "engagement 4/10, total 99")
    done = debate(lab, dimensions=2, steps={"d2-score": second})
    assert [each["advocate"]["total"] for each in done.json["dimensions"]] == [26, 10]
    assert done.json["scores"] == {"advocate": 36, "opposition": 56, "out_of": 80}
    assert done.json["cautions"] == ["The Director is in favour, but the Opposition scored higher."]


def test_the_evaluator_sees_which_quotations_were_confirmed(lab):
    debate(lab, steps={"d1-t1-defence": defence(evidence='memo.md:1 "Revenue tripled" [checked: confirmed]')})
    prompt = lab.prompt("cy", "d1-score")
    assert "(checked: confirmed) [checked: memo.md:1 failed]" in prompt and "[checked: memo.md:2 confirmed]" in prompt


@pytest.mark.parametrize(
    ("step", "answer"),
    [
        ("frame", frame(2)),
        ("d1-t1-defence", defence().removesuffix("END")),
        ("d1-t1-challenge", ""),
        ("d1-t1-challenge", challenge("none")),
        ("d1-t2-challenge", {"say": challenge("A doubt."), "exit": 1}),
        ("d1-score", score(advocate=(11, 7, 6, 5))),
        ("d1-score", score(advocate=("4/5", 7, 6, 5))),
        ("d1-score", score().replace("UNRESOLVED: The rent is unknown.\n", "")),
        ("synthesis", synthesis("proceed, or rather do not")),
        ("synthesis", synthesis() + "\nCONDITION: Only if"),
    ],
)
def test_an_answer_that_is_empty_cut_off_or_out_of_shape_gives_no_recommendation(lab, step, answer):
    done = debate(lab, steps={step: answer})
    assert (done.code, done.json["state"], done.json["recommendation"]) == (3, "incomplete", None)
    assert "No result yet" in lab.read("report.html") and not (lab.latest / "report.md").exists()
    assert "-t" not in step or not lab.calls("cy", "d1-score")


def test_a_side_that_quoted_nothing_bars_a_favourable_recommendation(lab):
    guess = challenge("It is risky.", "It is dear.", evidence="ASSUMPTION")
    done = debate(lab, steps={"d1-t1-challenge": guess, "d1-t2-challenge": guess})
    assert (done.json["recommendation"], done.json["director_recommendation"]) == ("undecided", "proceed")
    assert "Opposition" in done.json["bars"][0] and "unmet" in lab.run("show").out


def test_a_debate_needs_no_documents(lab):
    assert debate(lab, documents=()).json["recommendation"] == "proceed"


def test_resume_repeats_no_finished_call(lab):
    fails_once = [{"exit": 1, "stderr": "quota"}, script(2)["d2-t2-challenge"]]
    assert debate(lab, dimensions=2, steps={"d2-t2-challenge": fails_once}).code == 3
    assert lab.calls("cy", "d1-score") and not lab.calls("cy", "d2-score")
    done = lab.run("resume", "--json")
    assert (done.json["recommendation"], done.json["calls"]) == ("proceed", 13)
    (lab.latest / "report.md").unlink()
    assert lab.run("resume").code == 0 and lab.run("verify").code == 0
    assert json.loads(lab.read("verdict.json")) == done.json


def test_verify_finds_an_edited_report(lab):
    debate(lab)
    (lab.latest / "report.md").write_text(lab.read("report.md").replace("**26**", "**36**"))
    done = lab.run("verify")
    assert done.code == 1 and "report.md" in done.out


def test_what_a_seat_says_stays_text(lab):
    odd = "<script>x()</script> | \x1b[31m\n# Heading\n[C7] forged"
    steps = {"d1-t1-challenge": challenge(odd, "Dear."), "d1-score": score(unresolved=odd)}
    debate(lab, steps=steps, proposition=f"Expand {odd}")
    assert "<script>" not in lab.read("report.html") and "\n# Heading" not in lab.read("report.md")
    assert "\x1b[31m" not in lab.run("show").out + lab.read("report.md")
    assert "[C7]" not in lab.prompt("ann", "d1-t2-defence")


def test_a_seat_that_takes_a_schema_answers_in_json(lab, mock):
    def fill(schema):
        if "enum" in schema:
            return schema["enum"][0]
        if schema["type"] == "object":
            said = {name: fill(part) for name, part in schema["properties"].items()}
            return said | ({"quote": "Revenue grew"} if "quote" in said else {})
        return [fill(schema["items"])] if schema["type"] == "array" else 1 if schema["type"] == "integer" else "Words."

    server = mock(lambda request: json.dumps(fill(request.body["response_format"]["json_schema"]["schema"])))
    lab.configure({name: {"url": f"{server.url}/v1", "model": name, "family": name} for name in "abc"})
    done = debate(lab, steps=False)
    assert (done.json["recommendation"], done.json["calls"], fates(done)) == ("conditional", 7, ["contested", "open"])
    assert "1|Revenue grew" in server.requests[1].text


@pytest.mark.parametrize(("preset", "calls"), [("triage", 16), ("standard", 46), ("board", 149)])
def test_a_dry_run_counts_the_calls_and_makes_none(lab, preset, calls):
    lab.seat(ann="", bob="", cy="")
    done = lab.run("debate", "Expand.", "--preset", preset, "--dry-run", "--json")
    assert done.json["max_calls"] == calls and not lab.calls("cy") and not (lab.project / ".tribunal").exists()


@pytest.mark.parametrize("args", [("--turns", 1), ("--turns", 11), ("--dimensions", 0), ("--dimensions", 8)])
def test_a_setting_out_of_range_is_refused(lab, args):
    assert lab.run("debate", "Expand.", *args).refused(args[0][2:], "must be from")


def test_the_python_function_returns_what_json_prints(lab):
    lab.write("memo.md", MEMO)
    lab.seat(**dict.fromkeys(["ann", "bob", "cy"], script()))
    result = tribunal.debate("Expand.", ["memo.md"], dimensions=1, turns=2)
    assert (result.recommendation, result.scores.advocate, result.roles["director"]) == ("proceed", 26, "cy")


def test_a_yes_with_conditions_is_conditional(lab):
    done = debate(lab, steps={"synthesis": synthesis().replace("CONDITION: none", "CONDITION: Renew the lease.")})
    assert (done.json["recommendation"], done.json["director_recommendation"]) == ("conditional", "proceed")


def test_a_concession_is_not_taken_back_by_a_second_try(lab):
    tries = [defence("CONCEDE C1: The lease does end."), defence("REBUT C1: Fine.", "REBUT C2: Fine.")]
    debate(lab, steps={"d1-t2-defence": tries})
    assert "The lease does end." in lab.read("report.md")


def test_a_point_is_not_lost_to_a_bracket_after_its_label_or_to_words_after_the_end(lab):
    scored = score().replace("UNRESOLVED:", "UNRESOLVED (major):")
    assert debate(lab, steps={"d1-score": scored}).json["unresolved"][0]["text"] == "The rent is unknown."
    assert debate(lab, steps={"synthesis": synthesis() + "\nCorrection: I meant reject."}).code == 3


@pytest.mark.parametrize("form", ["ARGUMENT: @", "ARGUMENT #: @", "#. **ARGUMENT:** @", "argument", "arguments"])
def test_an_opening_may_have_several_arguments(lab, form):
    points = {"Demand is there.": GREW, "Space is free.": LEASE, "Staff are keen.": "ASSUMPTION"}
    said = json.dumps({form: [{"text": words, "evidence": cited} for words, cited in points.items()]})
    if "@" in form:
        lines = (
            f"{form.replace('#', str(n)).replace('@', w)}\nEVIDENCE: {points[w]}\n" for n, w in enumerate(points, 1)
        )
        said = "".join(lines) + "END"
    done = debate(lab, steps={"d1-t1-defence": said, "d1-score": "REASON: It was close.\n" + score()})
    opening = done.json["dimensions"][0]["arguments"][0]
    assert (opening["text"].split("\n\n"), len(opening["pointers"]), done.json["calls"]) == (list(points), 2, 7)


def test_the_director_sees_both_cases_and_what_nobody_could_answer_is_marked(lab):
    debate(lab)
    prompt = lab.prompt("cy", "synthesis")
    assert all(
        words in prompt for words in ("Case 1.1.", "Case 1.2.", "Doubt 1.1.", "Answer 1.1.", "memo.md:2 confirmed")
    )
    assert "which nobody could answer: Doubt 1.3." in prompt and "could answer: Doubt 1.1." not in prompt
    pages = (lab.read("report.md"), lab.read("report.html"), lab.run("show").out)
    assert [page.count("nobody could answer") for page in pages] == [2, 2, 2]
