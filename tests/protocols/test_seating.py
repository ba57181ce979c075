"""Seats of one family, and a seat in another's place."""

import re

import pytest
from saying import ATTACK_ALL, closing, rejects, ships

OUT_OF_QUOTA = {"stderr": "You've hit your weekly limit", "exit": 1}
NOTICE = "One model family: ann and ann#2 may share their blind spots."


def first_screen(page):
    return " ".join(re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", page).split())[:500]


def test_the_refusals_name_the_flag(lab):
    lab.seat(ann=ships())
    assert lab.panel().refused("--one-family", "tribunal init")
    assert lab.panel("--seat", "ann", "--seat", "ann").refused("--one-family")
    assert lab.run("debate", "We should.").refused("--one-family")


@pytest.mark.parametrize("flags", [["--one-family"], ["--seat", "ann", "--seat", "ann", "--one-family"], []])
def test_one_model_twice_reaches_a_verdict_that_says_so_everywhere(lab, flags):
    lab.configure({"ann": lab.script("ann", ships())}, one_family=not flags)
    done = lab.panel(*flags)
    assert (done.mode, done.json["one_family"], done.json["notices"]) == ("ship", True, [NOTICE])
    pages = [*map(lab.read, ("summary.md", "verdict.md", "report.html")), lab.run("show").out]
    assert all(NOTICE in first_screen(page) and "independent" not in page.lower() for page in pages)
    assert all(NOTICE[:25] in lab.run("show", "--format", each).out for each in ("sarif", "github", "gitlab", "rdjson"))
    assert NOTICE in lab.run("panel", "brief.md", "--dry-run", *flags).out and lab.run("lint").code == 0


def test_an_invented_quotation_still_counts_for_nothing(lab):
    lab.seat(ann=ships().replace("LIMIT = 5", "LIMIT = 500"))
    assert lab.panel("--one-family").json["mode"] != "ship"


def test_the_flag_only_allows_it(lab):
    done = lab.panel("--one-family", ann=ships(), bob=ships())
    assert (done.json["one_family"], done.json["notices"]) == (False, []) and "Independent" in lab.read("verdict.md")


def test_ask_says_so_too_and_a_resumed_run_needs_no_flag(lab):
    lab.seat(ann=ships())
    assert lab.run("ask", "Is it right?", "limiter.py", "--one-family", "--max-calls", "1").code == 3
    assert lab.run("resume").out.startswith(NOTICE)
    assert all(NOTICE in first_screen(lab.read(name)) for name in ("answer.md", "report.html"))


@pytest.mark.parametrize(
    "command", [["debate", "We should."], ["refine", "brief.md"], ["draft", "Limits", "--sources", "brief.md"]]
)
def test_the_other_protocols_take_it(lab, command):
    lab.seat(ann=ships())
    assert lab.run(*command, "--one-family", "--dry-run").out.startswith("One model family: ann")


def test_a_seat_that_is_out_of_quota_can_be_replaced(lab):
    lab.seat(ann={"r0": OUT_OF_QUOTA}, bob=ships(), cy=ships())
    assert "--replace A=SEAT" in lab.panel("--seat", "ann", "--seat", "bob").err
    assert lab.run("resume", "--replace", "ann=cy", "--max-calls", "3").code == 3
    done = lab.run("resume", "--json")
    assert (done.mode, done.claims["A1"]["seat"], len(lab.calls("bob", "r0"))) == ("ship", "cy", 1)
    assert done.json["notices"] == ["cy was seated in place of ann."] and lab.run("verify").code == 0
    assert all(
        "in place of ann" in first_screen(lab.read(name)) for name in ("summary.md", "verdict.md", "report.html")
    )


def test_a_replaced_seats_objection_stands_and_is_not_put_in_the_newcomers_mouth(lab):
    lab.seat(
        ann={"r0": rejects(), "r1": OUT_OF_QUOTA},
        bob={"r0": ships(), "r1": ATTACK_ALL + closing("ship")},
        cy={"r1": ATTACK_ALL + closing("ship")},
    )
    lab.panel("--seat", "ann", "--seat", "bob")
    done = lab.run("resume", "--replace", "A=cy", "--json")
    assert done.json["mode"] != "ship" and done.claims["A1"]["seat"] == "ann then cy"
    assert "took over its earlier answers" in done.json["notices"][0] and not lab.calls("cy", "r0")


def test_a_replacement_of_the_other_seats_family_needs_the_flag(lab):
    lab.seat(ann={"r0": OUT_OF_QUOTA}, bob=ships())
    lab.panel()
    for bad, words in (("ann=bob", "--one-family"), ("ann", "OLD=NEW"), ("zed=bob", "no seat"), ("ann=zed", "no seat")):
        assert lab.run("resume", "--replace", bad).refused(words)
    done = lab.run("resume", "--replace", "ann=bob", "--one-family", "--json")
    assert (done.mode, done.json["one_family"], done.json["seats"][0]["name"]) == ("ship", True, "bob#2")


def test_a_family_that_is_leaving_and_never_answered_is_free(lab):
    seats = {name: lab.script(name, {"r0": OUT_OF_QUOTA}) for name in ("ann", "bob")}
    seats |= {"cy": lab.script("cy", ships()) | {"family": "script-bob"}, "di": lab.script("di", ships())}
    lab.configure(seats)
    lab.panel("--seat", "ann", "--seat", "bob")
    done = lab.run("resume", "--replace", "ann=cy", "--replace", "bob=di", "--json")
    assert (done.mode, done.json["one_family"]) == ("ship", False)
