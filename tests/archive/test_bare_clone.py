"""./scout and ./flywheel-export, with a python3 that has none of our dependencies."""

import json
import os
import re
import shutil
import socket
import subprocess

import pytest
from conftest import REPO, until
from saying import ships

PROMPT = (REPO / "core/templates/scout.md").read_text()


@pytest.fixture
def copy(lab):
    folder = lab.folder / "my kit & #1"
    for name in ("src", "core"):
        shutil.copytree(REPO / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("scout", "flywheel-export"):
        shutil.copy(REPO / name, folder)
        (lab.folder / "bin" / name).symlink_to(folder / name)
    (lab.folder / "bin/python3").rename(lab.folder / "bin/real-python")
    (lab.folder / "bin/python3").write_text('#!/bin/sh\nexec real-python -S "$@"\n')
    (lab.folder / "bin/python3").chmod(0o755)
    return folder


@pytest.fixture
def origin(lab, copy):
    for args in (["init"], ["add", "-A"], ["commit", "-m", "kit"], ["clone", ".", "../origin"]):
        lab.git("-C", copy, *args)
    lab.git("-C", copy, "remote", "add", "origin", lab.folder / "origin")
    return lab.folder / "origin"


def run(*argv, **env):
    return subprocess.run(argv, capture_output=True, text=True, env=os.environ | env, timeout=20, check=False)


def age_the_stamp(lab):
    for stamp in (lab.home / ".cache/tribunal").glob("update-*"):
        os.utime(stamp, (0, 0))


def test_both_run_through_a_symlink_from_an_awkward_path(lab, copy):
    first, second = run("scout"), run("scout")
    assert (first.stdout, second.stdout, second.stderr) == (PROMPT, PROMPT, "")
    assert "not a git clone" in first.stderr
    lab.write("runs/a/retro.md", "verdict_mode: ship\n")
    assert json.loads(run("flywheel-export", "runs").stdout) == lab.run("export", "runs").json
    missing = run("flywheel-export", "nowhere")
    assert (missing.returncode, missing.stdout) == (2, "") and "nowhere" in missing.stderr


def test_a_clone_that_is_behind_says_so_weekly_and_never_pulls(lab, copy, origin):
    assert run("scout").stderr == ""
    lab.git("-C", origin, "commit", "--allow-empty", "-m", "newer")
    head = lab.git("-C", copy, "rev-parse", "HEAD").stdout
    age_the_stamp(lab)
    assert run("scout", TRIBUNAL_NO_UPDATE_CHECK="1").stderr == ""
    notes = []
    until(lambda: notes.append(run("scout").stderr) or notes[-1])
    assert f"git -C '{copy}' pull --ff-only" in notes[-1]
    assert run("scout").stderr == "" and lab.git("-C", copy, "rev-parse", "HEAD").stdout == head


def test_an_origin_that_never_answers_does_not_hold_up_the_prompt(lab, copy, origin):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        lab.git("-C", copy, "remote", "set-url", "origin", f"git://127.0.0.1:{silent.getsockname()[1]}/kit")
        done = run("scout")
        assert (done.stdout, done.stderr) == (PROMPT, "")
        silent.accept()[0].close()


def test_the_form_in_the_scouts_prompt_is_one_that_the_panel_accepts(lab, monkeypatch):
    monkeypatch.setenv("TRIBUNAL_NO_UPDATE_CHECK", "1")
    form = re.search(r"```markdown\n(.*?)```", lab.run("scout").out, re.S)[1]
    answers = iter(["Limits", "Where?", "choice", "limiter.py", "limiter.py", "Memory", "Redis", "Safety.", "None."])
    assert lab.panel("--dry-run", brief=form, ann=ships(), bob=ships()).refused("form's blank")
    assert lab.panel("--dry-run", brief=re.sub(r"<.*>", lambda _: next(answers), form)).json["artifacts"] == [
        "limiter.py"
    ]
