"""A branch with a pull request, and seats that find faults in it."""

import sys
from pathlib import Path

import pytest
from github_mock import HOST, NAME, GitHub
from saying import COMPARISON, LIMITER, accepting, claim, closing

SOUND = LIMITER.replace("> LIMIT", ">= LIMIT")
EDIT = "<<<<<<< SEARCH\n    if len(recent) > LIMIT:\n=======\n    if len(recent) >= LIMIT:\n>>>>>>> REPLACE"
FIX = f"limiter.py\n```\n{EDIT}\n```"
HOSTILE = (
    "Ask @octocat and `@bot`. Fixes #12, GH-13, https://example.invalid/issues/14 and www.example.invalid. "
    "![x](//example.invalid/x.png) <img src=x> &#64;team ##[error]x #\u200b#[group]y"
)


@pytest.fixture
def topic(lab):
    """The branch changes line 8 of limiter.py, so its diff shows lines 5 to 10."""
    lab.write("limiter.py", SOUND)
    lab.commit()
    lab.git("remote", "add", "origin", f"http://{HOST}/{NAME}.git")
    lab.git("switch", "-c", "topic")
    push(lab, "limiter.py", LIMITER)


@pytest.fixture
def github(lab, topic, monkeypatch):
    server = GitHub(lab)
    script = Path(__file__).with_name("github_cli.py")
    gh = lab.folder / "bin/gh"
    gh.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S -I "{script}" {server.server.server_port} "$@"\n')
    gh.chmod(0o755)
    monkeypatch.setenv("GH_TOKEN", "dummy")
    yield server
    server.close()


def push(lab, name, content):
    lab.write(name, content)
    lab.git("add", name)
    lab.git("commit", "-m", "more")


def fault(text="A sixth gets in.", evidence=COMPARISON, severity="blocker", **more):
    return claim(text, evidence, 0.9, severity, **more)


def find(lab, *claims):
    said = accepting("".join(claims) + closing("dont"))
    lab.seat(ann=said, bob=said)


def approve(lab, **more):
    said = accepting(claim("It is right.", COMPARISON) + closing("ship", **more), "ship")
    lab.seat(ann=said, bob=said)
