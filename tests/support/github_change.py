"""A branch with a pull request, and seats that find faults in it."""

import sys
from functools import cache
from pathlib import Path

import psutil
import pytest
from github_mock import HOST, NAME, GitHub
from saying import COMPARISON, CONCEDE_ALL, LIMITER, accepting, checked, claim, closing

VENDOR = Path(__file__).parents[2] / ".vendor"
SOUND = LIMITER.replace("> LIMIT", ">= LIMIT")
EDIT = "<<<<<<< SEARCH\n    if len(recent) > LIMIT:\n=======\n    if len(recent) >= LIMIT:\n>>>>>>> REPLACE"
FIX = f"limiter.py\n```\n{EDIT}\n```"
SIXTH = 'from limiter import allow\nprint("HOLDS" if allow([0] * 5) else "REFUTED")'
HOSTILE = (
    "Ask @octocat and `@bot`. Fixes #12, GH-13, https://example.invalid/issues/14 and www.example.invalid. "
    "![x](//example.invalid/x.png) <img src=x> &#64;team ##[error]x #\u200b#[group]y"
)


@pytest.fixture
def limiter_branch(lab):
    """The branch changes line 8 of limiter.py, so its diff shows lines 5 to 10."""
    lab.write("limiter.py", SOUND)
    lab.commit()
    lab.git("remote", "add", "origin", f"http://{HOST}/{NAME}.git")
    lab.git("switch", "-c", "topic")
    push(lab, "limiter.py", LIMITER)


@pytest.fixture(params=["stand-in", pytest.param("real gh", marks=pytest.mark.vendor)])
def github(request, lab, limiter_branch, monkeypatch):
    """The real gh speaks plain HTTP to github.localhost, so the mock can be its proxy."""
    is_real = request.param == "real gh"
    server, gh = GitHub(lab, _schema() if is_real else None), lab.folder / "bin/gh"
    if is_real:
        require_offline()
        gh.symlink_to(VENDOR / "bin/gh")
        monkeypatch.setenv("GH_HOST", HOST)
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{server.server.server_port}")
        monkeypatch.setenv("DO_NOT_TRACK", "1")
    else:
        script = Path(__file__).with_name("github_cli.py")
        gh.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S -I "{script}" {server.server.server_port} "$@"\n')
        gh.chmod(0o755)
    monkeypatch.setenv("GH_TOKEN", "dummy")
    yield server
    server.close()


def require_offline():
    reachable = [name for name, link in psutil.net_if_stats().items() if name != "lo" and link.isup]
    assert not reachable, "run this under .ci/offline"
    assert (VENDOR / "bin/gh").exists(), "run .ci/install-vendors first"


@cache
def _schema():
    from github_schema import Schema

    return Schema(VENDOR / "schemas/github-24.0.0/api.github.com.json")


def push(lab, name, content):
    lab.write(name, content)
    lab.git("add", name)
    lab.git("commit", "-m", "more")


def fault(text="A sixth gets in.", evidence=COMPARISON, severity="blocker", **more):
    return claim(text, evidence, 0.9, severity, **more)


def find(lab, *claims):
    said = accepting("".join(claims) + closing("dont"))
    lab.seat(ann=said, bob=said)


def prove(lab, text="A sixth gets in.", **more):
    """With the sandbox, the finding's test fails, and passes with its fix."""
    finds = checked(fault(text, check=SIXTH, fix=FIX) + closing("dont"), "dont", replies=CONCEDE_ALL)
    agrees = checked(claim("It reads well.", COMPARISON) + closing("ship"), "dont", "FAIR: {P:sixth}", CONCEDE_ALL)
    lab.configure({"ann": lab.script("ann", finds), "bob": lab.script("bob", agrees)}, **more)


def approve(lab, **more):
    said = accepting(claim("It is right.", COMPARISON) + closing("ship", **more), "ship")
    lab.seat(ann=said, bob=said)
