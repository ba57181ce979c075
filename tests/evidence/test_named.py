"""What the user names is taken from anywhere. What a brief or an agent names is not."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import APPROVAL
from saying import LIMITER, rejects, ships

ASK = ["panel", "-q", "Can it ship?", "--approve", "--json"]


def about(name, answer):
    return answer.replace("limiter.py", name)


def planned(lab, *args, **more):
    lab.seat(ann=ships(), bob=ships())
    done = lab.run(*args, "--dry-run", "--json", **more)
    assert done.code == 0, done.err
    return done.json


def test_stdin_is_an_artifact_that_is_quoted_kept_and_resumed(lab):
    lab.seat(ann=about("stdin", rejects()), bob=about("stdin", rejects()))
    assert lab.run(*ASK, "-", "--max-calls", "1", stdin=LIMITER).code == 3
    shutil.rmtree(lab.home / ".cache")
    done = lab.run("resume", "--json")
    assert (done.mode, done.claims["A1"]["citation"], done.json["coverage"]["reviewed"]) == (
        "dont",
        "confirmed",
        ["stdin"],
    )
    assert lab.read("stdin") == LIMITER and lab.run("verify").code == 0


@pytest.mark.parametrize("command", [["ask", "Why?"], ["audit", "Why?"], ["draft", "Limits", "--sources"], ["refine"]])
def test_every_protocol_takes_it(lab, command):
    assert planned(lab, *command, "-", stdin="Five a minute.")["artifacts"] == ["stdin"]


def test_stdin_needs_a_question_and_something_to_read(lab):
    lab.seat(ann=ships(), bob=ships())
    assert lab.run("panel", "-", stdin="a log").refused("-q QUESTION")
    assert lab.run(*ASK, "-").refused('"stdin" is empty')
    assert lab.run(*ASK, "-", "--context", "-", stdin="x").refused("given twice")


@pytest.mark.parametrize("piped", [b"", b"a log"])
def test_a_pipe_with_data_gets_a_warning_and_an_idle_one_never_blocks(lab, piped):
    lab.seat(ann=ships(), bob=ships())
    theirs, ours = os.pipe()
    os.write(ours, piped)
    argv = [sys.executable, "-m", "tribunal", "ask", "Why?", "limiter.py"]
    done = subprocess.run(argv, stdin=theirs, capture_output=True, text=True, timeout=60, check=True)
    os.close(ours)
    assert done.stderr.count("is not sent") == bool(piped) and os.read(theirs, 99) == piped
    os.close(theirs)


def test_a_file_outside_the_project_is_reviewed_and_its_place_is_not_recorded(lab):
    (plan := lab.home / "plan.md").write_text(LIMITER)
    lab.seat(ann=about("plan.md", ships()), bob=about("outside/plan.md", ships()))
    done = lab.run(*ASK, plan)
    assert (done.mode, done.json["coverage"]["reviewed"]) == ("ship", ["outside/plan.md"])
    assert str(lab.home) not in lab.read("journal.jsonl") + lab.read("brief.md") and lab.run("verify").code == 0


def test_names_never_clash(lab):
    lab.write("stdin", "mine")
    for folder in ("a", "b"):
        lab.write(f"../{folder}/plan.md", folder)
    found = planned(lab, *ASK, "../a/plan.md", "../b/plan.md", "stdin", "-", stdin="piped")
    assert found["artifacts"] == ["outside/plan.md", "outside/plan-2.md", "stdin", "stdin-2"]


def test_a_folder_outside_gives_up_no_secret(lab):
    lab.write("../notes/a.md", "a")
    lab.write("../notes/.env", "KEY=1")
    (lab.folder / "notes/link").symlink_to(lab.write("../private", "x"))
    assert planned(lab, *ASK, "../notes")["artifacts"] == ["outside/notes/a.md"]
    assert lab.run(*ASK, "../nothing").refused("does not exist")


def test_an_ignored_file_is_taken_from_the_user_and_not_from_a_brief(lab):
    lab.write(".gitignore", "*.log\n")
    lab.write("ci.log", "FAILED")
    lab.write("../plan.md", "a")
    assert planned(lab, *ASK, "ci.log")["artifacts"] == ["ci.log"]
    for name, words in (("ci.log", "ignored"), ("../plan.md", "outside the project")):
        assert lab.panel(brief=APPROVAL.replace("limiter.py", f"`{name}`")).refused(words)


def test_a_link_in_the_project_is_not_the_users_word(lab):
    (lab.project / "docs").symlink_to(lab.write("../private/key.md", "x").parent)
    (lab.project / "a.md").symlink_to(lab.folder / "private/key.md")
    lab.seat(ann=ships(), bob=ships())
    assert all(lab.run(*ASK, name).refused("outside the project") for name in ("docs/key.md", "a.md"))


@pytest.mark.parametrize(
    "command", [["panel", "brief.md"], [*ASK, "limiter.py"], ["ask", "Why?", "limiter.py"], ["review"]]
)
def test_context_is_given_to_read_and_is_not_under_review(lab, command):
    lab.commit()
    lab.write("limiter.py", LIMITER + "# more\n")
    found = planned(lab, *command, "--context", lab.write("../plan.md", "The plan."))
    assert "outside/plan.md" in set(found["context"]) - set(found["artifacts"])
    assert "wants you to read: outside/plan.md" in found["seats"][0]["prompt"]


def test_ask_with_no_path_says_that_no_files_were_sent(lab):
    lab.seat(ann=ships(), bob=ships())
    assert 'No files were sent to the models. To send this project, put "."' in lab.run("ask", "Why?").out
    assert "No files" not in lab.run("ask", "Why?", ".").out


def test_a_follow_up_has_the_same_piped_and_ignored_files(lab):
    lab.write(".gitignore", "*.log\n")
    lab.write("ci.log", "FAILED")
    lab.seat(ann=ships(), bob=ships())
    assert lab.run("ask", "Why?", "limiter.py", "ci.log", "-", stdin="piped").code == 0
    assert planned(lab, "ask", "And?", "--continue", lab.latest)["artifacts"] == ["limiter.py", "ci.log", "stdin"]
    assert lab.run("ask", "And?", "--continue", lab.latest, "--context", "-", stdin="more").code == 0
    assert (lab.read("stdin"), lab.read("stdin-2")) == ("piped", "more") and "ci.log" in lab.prompt("ann", "r0")
    shutil.rmtree(lab.home / ".cache/tribunal/frozen")
    assert "stdin-2" in planned(lab, "ask", "And?", "--continue", lab.latest)["artifacts"]


def test_empty_context_is_refused(lab):
    lab.seat(ann=ships(), bob=ships())
    assert all(lab.run(*ASK, "limiter.py", "--context", empty).refused("is empty") for empty in ("", "-"))
