"""Refine through the command line: its route, its rounds, its end and its checkpoints."""

import json
import re
import sys

import pexpect
import pytest
from refining import EDITED, EXCERPT, FUSED, ORIGINAL, ended, prefers, refine, review, scores, seat, vote, written

import tribunal
from tribunal.runs.journal import Journal
from tribunal.text import printable

HYBRID = ("--route", "hybrid")
TIE = {"ann": {"route": vote("creative")}, "bob": {"route": vote("analytical")}}
VERSIONS = [f"{EDITED} Take {number}." for number in range(4)]
SECOND_FUSION = {"fuse": written(VERSIONS[0], reasons=["Fairer."])}
GAINS = {
    "edit": list(map(written, VERSIONS[1:])),
    "compare": prefers(*reversed(VERSIONS), FUSED),
    "audit": review(1),
}


def test_the_majority_routes_and_the_referee_and_the_expanding_critic_rotate(lab):
    done = refine(lab, "--accept", own={"ann": {}, "bob": TIE["ann"], "cy": TIE["ann"] | SECOND_FUSION}, **GAINS)
    assert (done.json["route"], done.json["split"]) == ("creative", {"creative": 2, "analytical": 0, "hybrid": 1})
    fusions = [(round["referee"], list(round["critiques"])) for round in done.json["history"][:2]]
    assert fusions == [("bob", ["ann", "cy"]), ("cy", ["ann", "bob"])]
    assert {row["seat"] for row in done.json["changes"] if row["step"].startswith("expand")} == {"bob", "cy"}
    assert FUSED in lab.prompt("ann", "rewrite") and "- Fault 2." in lab.prompt("ann", "rewrite")


@pytest.mark.parametrize(
    ("route", "rounds"),
    [
        ("creative", ["fuse-1", "fuse-2", "polish-3", "polish-4"]),
        ("analytical", ["fuse-1", "polish-2", "polish-3", "polish-4"]),
        ("hybrid", ["fuse-1", "polish-2", "polish-3"]),
    ],
)
def test_the_route_sets_the_most_rounds_and_a_dry_run_bounds_the_calls(lab, route, rounds):
    done = refine(lab, "--accept", "--route", route, own={"ann": SECOND_FUSION, "bob": {}}, **GAINS)
    assert (ended(done)[0], done.json["ended_by"], done.json["rounds"]) == ("cap", "limit", rounds)
    most = lab.run("refine", "essay.md", "--dry-run", "--json", "--route", route).json["max_calls"]
    assert most - 3 <= done.json["calls"] <= most and not lab.calls("ann", "route")
    assert "was the last allowed" in lab.run("show").out


def test_a_vote_with_an_invented_excerpt_is_not_counted(lab):
    done = refine(lab, "--max-calls", 5, own={"ann": {"route": vote("creative", "Once upon a time")}, "bob": {}})
    assert (done.json["route"], [each["counted"] for each in done.json["votes"]]) == ("hybrid", [False, True])


def test_rankings_are_blind_and_the_best_ranked_seat_edits(lab):
    signed = written(f"{EXCERPT}, says Bob.", notes=["My own note."])
    refine(lab, *HYBRID, "--max-calls", 2, own={"ann": {}, "bob": {"revise": signed}}, rank="not yet")
    assert "revision 1" not in lab.prompt("bob", "revise")
    assert lab.run("resume").code == 3
    prompts = {name: lab.calls(name, "rank")[0]["prompt"] for name in ("ann", "bob")}
    assert not any(re.search(r"(?i)\b(ann|bob|yours?|own note)\b", prompt) for prompt in prompts.values())
    orders = {name: [1, 2] if p.index("[a seat]") < p.index("revision 1") else [2, 1] for name, p in prompts.items()}
    assert orders["ann"] != orders["bob"]

    seat(lab, {name: {"rank": json.dumps({"order": order})} for name, order in orders.items()})
    first, second = lab.run("resume", "--json").json["history"]
    assert (first["rankings"], second["editor"]) == ({"ann": ["bob", "ann"], "bob": ["bob", "ann"]}, "bob")
    assert "Sundays, for a trial.\n\nA trial is cheap.\n\nSome" in lab.calls("bob", "edit")[0]["prompt"]
    assert "- Fault 1." in lab.calls("bob", "edit")[0]["prompt"]


def test_it_ends_by_score_and_gives_the_text_the_diff_the_growth_and_who_changed_what(lab):
    done = refine(lab, "--accept")
    assert (ended(done), done.json["mean"], done.json["accepted_by"]) == (("score", 2), 8, "flag")
    assert (lab.read("refined.md"), done.json["words_before"], done.json["growth"]) == (f"{EDITED}\n", 11, 0.5455)
    assert "\n-All drivers are lazy.\n+Some drivers" in lab.read("changes.diff")
    assert "| edit-2 | ann | 3 | 4 | Removed a slur. |" in lab.read("report.md")
    assert "the critics found" in lab.run("show").out and "accepted in advance" in lab.read("report.html")


def test_a_low_score_does_not_count_as_meeting_the_target(lab):
    done = refine(lab, "--accept", *HYBRID, score=scores(8, depth=7))
    assert (ended(done), done.json["mean"]) == (("cap", 2), 7.8)


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("compare", ""),
        ("audit", ""),
        ("audit", review(0, "words from nowhere")),
        ("score", {"exit": 1}),
        ("score", '{"depth": 9}'),
    ],
)
def test_a_review_or_a_score_that_failed_stops_the_run_until_it_is_given(lab, step, said):
    done = refine(lab, "--accept", *HYBRID, own={"ann": {}, "bob": {step: said}})
    assert (done.code, done.json["stop_rule"], done.json["mean"]) == (3, None, None)
    assert not (lab.latest / "refined.md").exists()
    seat(lab)
    assert ended(lab.run("resume", "--json")) == ("score", 2)
    assert len(lab.calls("ann", "score")) == len(lab.calls("ann", "revise")) == 1


def test_without_a_terminal_each_checkpoint_waits_in_the_inbox(lab):
    tied = refine(lab, own=TIE, edit=[written(EDITED), written(f"{EDITED} It is free.")])
    assert (tied.code, tied.json["route"]) == (4, None) and f"tribunal inbox {tied.json['item']}" in tied.err
    assert [item["kind"] for item in lab.run("inbox", "--json").json["items"]] == ["checkpoint"]
    assert lab.run("inbox", tied.json["item"], "hybrid").code == 0

    first = lab.run("resume", "--json")
    assert (first.code, first.json["routed_by"], first.json["stop_rule"]) == (4, "user", "score")
    assert "│ Some drivers will object." in lab.run("inbox", first.json["item"]).out
    assert "not accepted yet" in lab.read("report.html") and not (lab.latest / "refined.md").exists()
    assert lab.run("inbox", first.json["item"], "amend", " ").refused("needs a text")
    lab.run("inbox", first.json["item"], "amend", "Name the cost.")

    second = lab.run("resume", "--json")
    assert all("asks: Name the cost." in lab.prompt(*each) for each in [("ann", "edit"), ("bob", "audit")])
    assert lab.run("inbox", first.json["item"], "accept").refused("no item")
    lab.run("inbox", second.json["item"], "again")

    assert "refined.md" in lab.run("inbox", lab.run("resume", "--json").json["item"], "accept").out
    done = lab.run("show", "--json")
    assert [round["choice"] for round in done.json["history"]] == [None, "amend", "again", "accept"]
    assert done.json["text"].endswith("It is free.") and len(lab.calls("ann", "compare")) == 2
    assert (ended(done), done.json["accepted_by"], lab.run("verify").code) == (("score", 4), "user", 0)


def test_a_run_outside_the_archive_says_how_the_inbox_finds_it(lab):
    seat(lab, TIE)
    told = re.search(r'"tribunal (inbox [^"]*)"', lab.run("refine", "essay.md", "--out", "elsewhere").err)[1]
    assert lab.run(*told.replace("creative|analytical|", "").split()).code == 0


def test_in_a_terminal_it_asks_and_goes_on(lab):
    seat(lab, TIE)
    terminal = pexpect.spawn(sys.executable, ["-m", "tribunal", "refine", "essay.md"], timeout=60, encoding="utf-8")
    for question, reply in [
        ("vote is tied", "hybrid"),
        ("text of round 2", "amend"),
        ("Your amendment", "Name the cost."),
        ("text of round 3", "again"),
        ("text of round 4", "use"),
        ("Its number", "99"),
        ("no version", "0"),
    ]:
        terminal.expect(question)
        terminal.sendline(reply)
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0 and "You chose version 0" in terminal.before
    assert "Name the cost." in lab.prompt("ann", "edit")


def test_an_idea_is_explored_and_drafted_by_one_seat_from_python(lab):
    seat(lab)
    result = tribunal.refine(idea="Sundays without cars", max_calls=4)
    assert (result.state, result.text, lab.calls("bob", "draft")) == ("incomplete", ORIGINAL.strip(), [])
    assert "- People walk." in lab.prompt("ann", "draft") and "All drivers" in lab.prompt("bob", "revise")


def test_a_text_over_the_length_is_asked_for_again_and_then_not_used(lab):
    done = refine(lab, "--accept", *HYBRID, "--length", 15)
    assert (done.json["text"], done.json["changes"][-1]["used"], lab.calls("bob", "expand")) == (FUSED, False, [])
    assert "17 words long, and the limit is 15" in lab.prompt("ann", "edit")
    assert "no expansion" in done.json["notes"][0] and "does not count" in done.json["notes"][1]


def test_an_expansion_that_only_copies_the_text_is_not_used(lab):
    done = refine(lab, *HYBRID, "--max-calls", 12, expand=written("Some drivers will object.", section=1))
    assert done.json["text"] == FUSED and "already in the text" in done.json["notes"][0]


def test_text_stays_text_and_verify_sees_a_score_that_no_seat_gave(lab):
    nasty = "<script>x</script> | \x1b]0;title\x07\n# Forged"
    done = refine(
        lab,
        "--accept",
        *HYBRID,
        edit=written(f"{EXCERPT}\n```\n{nasty}", notes=[nasty]),
        score=scores(9),
        compare=prefers(printable(f"{EXCERPT}\n```\n{nasty}"), FUSED),
    )
    assert "````\nClose" in lab.prompt("bob", "score") and "\x1b" not in done.out + lab.read("refined.md")
    assert "<script>" not in lab.read("report.html") and "\n# Forged" not in lab.read("report.md")

    events = Journal.read(lab.latest).events
    forged = Journal(lab.latest)
    for event in events:
        forged.append(event.kind, event.name, json.loads(bytes(event.data).replace(b'"depth":9', b'"depth":10')))
    assert "score-2 is not what seat ann answered" in lab.run("verify").out


def test_an_endpoint_is_held_to_a_schema_at_every_step(lab, mock):
    given = {
        "text": EDITED,
        "weakest": EXCERPT,
        "excerpts": [EXCERPT],
        "order": [1, 2],
        "critiques": [],
        "drift": [],
        "why": "So.",
    }

    def respond(request):
        shape = request.body["response_format"]["json_schema"]["schema"]["properties"]
        return json.dumps({key: given.get(key, each.get("enum", [["A point."]])[-1]) for key, each in shape.items()})

    url = f"{mock(respond).url}/v1"
    lab.configure({name: {"url": url, "model": "m", "family": name, "scripted": True} for name in ("one", "two")})
    done = lab.run("refine", "--idea", "Sundays without cars", "--accept", "--json")
    assert (ended(done), done.json["text"], lab.run("verify").code) == (("score", 1), EDITED, 0)


def test_a_file_with_a_bom_and_crlf_reads_like_a_clean_one(lab):
    seat(lab)
    lab.write("dos.md", "\ufeff" + ORIGINAL.replace("\n", "\r\n"))
    clean, dos = (lab.run("refine", name, "--dry-run", "--json").json["seats"] for name in ("essay.md", "dos.md"))
    assert clean == dos and ORIGINAL in clean[0]["prompt"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "FILE to refine or an --idea"),
        (["essay.md", "--idea", "x"], "not both"),
        (["--idea", " "], "idea is empty"),
        (["absent.md"], "cannot read file absent.md"),
        (["blank.md"], "holds no text"),
        (["essay.md", "--questions"], "--questions goes with --idea"),
        (["essay.md", "--length", 5], "already has 11 words"),
        (["essay.md", "--seat", "ann"], "needs 2 seats"),
        (["essay.md", "--out", "essay.md"], "not an empty folder"),
    ],
)
def test_bad_input_is_refused_before_any_call(lab, args, cause):
    seat(lab)
    lab.write("blank.md", " \n")
    assert lab.run("refine", *args).refused(cause) and not lab.calls("ann")


def test_a_text_whose_versions_would_not_fit_a_seat_is_refused(lab):
    lab.write("long.md", "word " * 2000)
    lab.configure({name: lab.script(name, {}) | {"context": 6000} for name in ("ann", "bob")})
    assert lab.run("refine", "long.md").refused("4 versions of the text do not fit seat ann")


def test_a_full_stop_is_no_proof_of_reading(lab):
    assert refine(lab, "--accept", audit=review(0, weakest=".")).code == 3


def test_an_edit_that_gives_only_a_part_is_not_used_and_mends_no_critique(lab):
    done = refine(lab, "--accept", edit=written("[the rest as it was]"))
    assert ended(done) == ("cap", 2) and "the rest as it was" not in done.json["text"]


def test_a_refined_text_that_looks_like_a_brief_is_not_linted_as_one(lab):
    assert refine(lab, "--accept", edit=written(f"# Brief\n\n## Question\n\n## Kind\n\nvague\n\n{EDITED}")).code == 0
    assert lab.run("retro").refused("only a panel")
