"""`tribunal demo`."""

import re
import shutil
import tempfile
from pathlib import Path

import pytest
from saying import claim, closing

from tribunal.api import demo


@pytest.fixture(autouse=True)
def temporary(lab, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(lab.folder))


def project(done):
    assert done.code == 0, done.err
    return Path(re.search(r"cd (\S+), then", done.out)[1])


def test_the_replay_says_what_it_is_and_proves_the_regression_and_its_fix(lab, monkeypatch):
    lab.seat(ann={}, bob={})
    done = lab.run("demo", "--replay")
    assert done.out.startswith("This is a replay") and not lab.calls("ann")
    assert all(words in done.out for words in ("1 regression", "# actual:   350", "test passes, and so do yours"))
    monkeypatch.chdir(project(done))
    assert "The answers are recorded" in next(Path().glob(".tribunal/*/report.html")).read_text()
    assert lab.run("verify").code == lab.run("apply", "--yes").code == 0
    assert "groupby" not in Path("invoices.py").read_text()


def test_the_replay_checks_its_quotations_and_runs_its_proof_afresh(lab, monkeypatch):
    shutil.copytree(demo.EXAMPLE, mended := lab.folder / "example")
    code = mended / "after/invoices.py"
    code.write_text(
        code.read_text().replace(
            "    return {customer: list",
            "    billed = sorted(billed, key=lambda o: o.customer)\n    return {customer: list",
        )
    )
    monkeypatch.setattr(demo, "EXAMPLE", mended)
    done = lab.run("demo", "--replay")
    assert "ended, regression" not in done.err and "1 regression" not in done.out and "A1 ended" in done.err


def test_without_a_sandbox_it_says_what_it_left_out(lab):
    (lab.folder / "bin/bwrap").unlink()
    done = lab.run("demo", "--replay")
    assert project(done) and "Left out: the project's tests, the proof" in done.out and "not tested" in done.out


def test_it_is_live_with_the_users_seats_even_if_there_is_only_one(lab):
    lab.seat(ann={"r0": claim("It lists the orders.", 'invoices.py:15 "def by_customer(orders):"') + closing("ship")})
    done = lab.run("demo")
    assert project(done) and "replay" not in done.out and len(lab.calls("ann", "r0")) == 2


@pytest.mark.parametrize(("status", "said"), [(0, "Seating claude and codex"), (1, "No seat was found")])
def test_it_seats_a_cli_only_if_that_is_logged_in(lab, status, said):
    for name in ("claude", "codex"):
        lab.write(lab.folder / "bin" / name, f"#!/bin/sh\nexit {status}\n").chmod(0o755)
    assert said in lab.run("demo").out and lab.run("demo", "--replay", "--local").refused("no other option")
