import os
import shutil
import subprocess
import sys

import pytest
from conftest import REPO
from saying import rejects


@pytest.fixture
def run(lab):
    """A repository with a sound run in it, not yet committed."""
    lab.commit()
    lab.panel(ann=rejects(), bob=rejects())
    return lab.latest


def doctor(run):
    sound = (run / "verdict.md").read_text()
    (run / "verdict.md").write_text(sound.replace("**Mode: `dont`**", "**Mode: `ship`**"))
    return sound


def commit(lab, add=True):
    if add:
        lab.git("add", "-A")
    return lab.git("commit", "--allow-empty", "-m", "a verdict", check=False)


def test_the_hook_stops_a_doctored_verdict_as_it_is_staged(lab, run):
    assert lab.run("install", "hook").code == 0
    sound = doctor(run)
    lab.git("add", "-A")
    (run / "verdict.md").write_text(sound)
    stopped = commit(lab, add=False)
    assert stopped.returncode and "V009 a condition for ship is not met: blocker A1" in stopped.stderr

    lab.git("add", "-A")
    doctor(run)
    assert commit(lab, add=False).returncode == 0
    assert lab.git("commit", "-am", "doctored", check=False).returncode


def test_a_staged_answer_is_checked_against_the_ledger_that_was_committed_before(lab, run):
    commit(lab)
    (run / "calls/r0-A.answer.md").write_text(rejects("Something else."))
    assert lab.run("lint", "--staged").code == 0
    lab.git("add", "-A")
    assert "L007" in lab.run("lint", "--staged").out


@pytest.mark.parametrize("existing", ["#!/bin/sh\ntouch ran\nexit 0\n", "#!/usr/bin/env python3\nopen('ran', 'w')\n"])
@pytest.mark.parametrize("hooks", [".git/hooks", "my hooks"])
def test_a_hook_that_exists_still_runs(lab, run, existing, hooks, monkeypatch):
    lab.write(f"{hooks}/pre-commit", existing).chmod(0o755)
    if hooks != ".git/hooks":
        lab.git("config", "core.hooksPath", hooks)
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(run)
        lab.run("install", "hook")
    assert "already" in lab.run("install", "hook").out
    assert commit(lab).returncode == 0 and (lab.project / "ran").exists()
    doctor(run)
    assert commit(lab).returncode


def test_the_hook_works_from_a_linked_worktree(lab, run, monkeypatch):
    commit(lab)
    lab.git("worktree", "add", "../linked")
    monkeypatch.chdir(lab.folder / "linked")
    assert lab.run("install", "hook").code == 0
    doctor(lab.folder / "linked" / run.relative_to(lab.project))
    assert "V009" in commit(lab).stderr


def test_outside_a_repository_there_is_no_index_and_no_hook(lab):
    assert lab.run("lint", "--staged").refused("git repository") and lab.run("install", "hook").refused("git work tree")


@pytest.mark.slow
def test_the_real_pre_commit_tool_installs_our_hook_and_stops_a_doctored_verdict(lab, run, online):
    kit = lab.folder / "kit"
    shutil.copytree(REPO, kit, ignore=shutil.ignore_patterns(".git", ".venv", ".vendor", ".*_cache", "__pycache__"))
    for args in (["init"], ["add", "-A"], ["commit", "-m", "kit"], ["tag", "v0"]):
        lab.git("-C", kit, *args)
    lab.write(".pre-commit-config.yaml", f"repos:\n- repo: {kit}\n  rev: v0\n  hooks: [{{id: tribunal-lint}}]\n")
    os.environ["PATH"] += f"{os.pathsep}/usr/bin"
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True)
    sound = doctor(run)
    stopped = commit(lab)
    assert stopped.returncode and "V009" in stopped.stderr, stopped.stderr
    (run / "verdict.md").write_text(sound)
    assert commit(lab).returncode == 0
