"""`tribunal new r0|match|r1|r2`: a round's prompt, ready to paste."""

import re

import pytest
from saying import ATTACK_ALL, closing, rejects, ships
from scripted_seat import fill

FIRST = ("a.md", "b.md")


@pytest.fixture
def new(lab):
    lab.write("a.md", "\ufeff" + rejects().replace("\n", "\r\n"))
    lab.write("b.md", ships())
    return lambda step, *args: lab.run("new", step, "--brief", "brief.md", *args)


def test_the_first_prompt_is_the_one_that_a_chat_seat_gets(lab, new):
    lab.panel("--seat", "chat:ChatGPT", "--seat", "chat:Claude")
    assert new("r0").out == lab.read("calls/r0-A.prompt.md") and "LIMIT = 5" in new("r0").out


def test_a_whole_panel_runs_on_the_printed_prompts(lab, new):
    match = new("match", *FIRST).out
    for name in ("ma.md", "mb.md"):
        lab.write(name, fill("CONFLICT: {P:sixth} {P:five}", match))
    files = [*FIRST, "ma.md", "mb.md"]
    for seat, stance, theirs, own in (("A", "dont", "five", "sixth"), ("b", "ship", "sixth", "five")):
        done = new("r1", *files, "--seat", seat)
        assert re.search(rf"\[P\d\] CLAIM: .*{theirs}", done.out) and re.search(rf"\[M1\] .*{own}", done.out)
        assert f"M1 is {seat.upper()}1" in done.err and not re.search(r"\{[{%]|[ab]\.md|=====", done.out)
        assert done.out in new("r1", *files).out
        lab.write(
            f"{seat}1.md", fill(ATTACK_ALL.replace("It does", f"Says {stance}: it does") + closing(stance), done.out)
        )
    last = new("r2", *files, "A1.md", "b1.md", "--seat", "A")
    assert last.code == 0 and "Says ship: it does not follow" in last.out


def test_the_match_may_be_left_out_and_a_round_that_is_not_needed_is_called_that(lab, new):
    assert new("r1", *FIRST).out.count("===== For seat") == 2 and "skips it" not in new("r1", *FIRST).err
    lab.write("a.md", ships("Five is the limit."))
    assert "skips it" in new("r1", *FIRST).err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("r0", "a.md"), "takes no answers"),
        (("match", "a.md"), "1 read as first answers"),
        (("match", "a.md", "a.md"), "given twice"),
        (("match", "a.md", "dead.md"), "dead.md is malformed"),
        (("r1", *FIRST, "dead.md", "gone.md"), "gone.md"),
        (("r1", *FIRST, "dead.md", "limiter.py"), "dead.md is neither"),
        (("r2", *FIRST), "0 as Round 1 answers"),
        (("r1", *FIRST, "--seat", "C"), "The seats are A, B"),
        (("ledger",), "go with a round"),
    ],
)
def test_answers_that_do_not_fit_the_round_are_refused(lab, new, args, cause):
    lab.write("dead.md", "You have reached your usage limit.")
    assert new(*args).refused(cause) and lab.run("new", "r0").refused("--brief")
