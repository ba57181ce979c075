"""Seats with `tty: true`."""

import asyncio
import os

import pytest
from conftest import APPROVAL, is_gone, until
from saying import rejects, ships
from stand_ins import own_adapter, sit, stand_in

from tribunal.seats import terminal

LONG = APPROVAL.replace("ship?", "ship? " + "word " * 5000)


def test_a_command_has_a_terminal_and_still_gets_its_whole_prompt(lab):
    body = """
assert os.isatty(1) and os.isatty(2) and open("/dev/tty")
log(sys.stdin.read()); print("\\x1b[1m" + answer + "\\x1b[0m", end="")
"""
    stand_in(lab, "acme", body)
    assert sit(lab, command="acme", family="acme").code == 3
    assert sit(lab, LONG, command="acme", family="acme", tty=True).mode == "dont"
    assert lab.prompt("acme", "r0") == lab.read("calls/r0-A.prompt.md")
    assert lab.read("calls/r0-A.answer.md") == rejects()


def test_with_the_prompt_in_a_file_stdin_is_the_terminal_too(lab):
    own_adapter(lab, tty=True, argv=["{prompt_file}"], output={"answer": "[0].text", "finished": "[0].text"})
    body = "assert os.isatty(0); log(open(args[0]).read()); print(json.dumps(dict(text=answer), indent=1))"
    stand_in(lab, "acme", body)
    assert sit(lab, adapter="acme").mode == "dont" and "Round 0" in lab.prompt("acme", "r0")


@pytest.mark.parametrize(
    "question",
    ["Allow writing to a.py? [y/N] ", "Do you trust this folder?\n\n\x1b[36m❯ 1. Yes\x1b[0m\n  2. No\n", "Proceed? "],
)
def test_a_question_is_reported_and_never_answered(lab, question):
    body = f"""
log(""); print(answer + {question!r}, end="", flush=True)
open("/dev/tty").read(1); open({str(lab.folder / "answered")!r}, "w")
"""
    stand_in(lab, "acme", body, ships())
    done = sit(lab, command="acme", family="acme", tty=True)
    (call,) = lab.calls("acme")
    assert done.code == 3 and "asked for permission" in done.err and question.split()[-1] in done.err
    assert until(lambda: is_gone(call["pid"])) and not (lab.folder / "answered").exists()


def test_a_question_that_finds_stdin_ended_is_reported_too(lab):
    stand_in(lab, "acme", "log(sys.stdin.read()); input('Run the tests? (y/n) ')")
    done = sit(lab, command="acme", family="acme", tty=True)
    assert "asked for permission" in done.err and len(lab.calls("acme")) == 1


def test_an_answer_may_quote_a_question(lab):
    stand_in(lab, "acme", "print('It prints: Continue? [y/N]', flush=True); time.sleep(0.3); print(answer)")
    assert sit(lab, command="acme", family="acme", tty=True).mode == "dont"


def test_a_failure_on_a_terminal_is_named(lab):
    stand_in(lab, "acme", "print(answer); sys.exit('401 Unauthorized')")
    assert "not logged in" in sit(lab, command="acme", family="acme", tty=True).err


def launch(lab, script, **bounds):
    start = terminal.launch(["sh", "-c", script], cwd=lab.folder, env=dict(os.environ), mark=lab.folder, **bounds)
    return asyncio.run(start)


@pytest.mark.parametrize(("then", "seconds", "stopped"), [("wait", 2, "time"), ("exit", 60, None)])
def test_the_whole_tree_ends_with_the_call(lab, then, seconds, stopped):
    done = launch(lab, f"trap '' HUP; sleep 999 & echo $!; {then}", seconds=seconds)
    assert done.stopped == stopped and until(lambda: is_gone(int(done.stdout)))


def test_output_is_bounded(lab):
    done = launch(lab, "yes", seconds=60, most=100_000)
    assert done.stopped == "output" and len(done.stdout) <= 100_000
