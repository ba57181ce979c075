"""Git already holds a change's files, so they are read from it."""

import resource
import shutil
import subprocess
import sys

import pytest
from reviewing import APPROVES, branch, review

MIB = 1 << 20


def cached_bytes(lab):
    return sum(path.stat().st_size for path in (lab.home / ".cache/tribunal/frozen").iterdir())


def test_committed_files_are_not_stored_again(lab):
    branch(lab, {"table.txt": "a row of data\n" * 100_000})
    assert review(lab).mode == "ship"
    assert cached_bytes(lab) < 10_000


@pytest.mark.parametrize("command", [("review", "--keep"), ("panel", "--diff", "main")])
def test_a_review_of_commits_resumes_without_the_cache_whatever_is_checked_out(topic, command):
    topic.seat(ann=APPROVES, bob={"r0": APPROVES, "match": {"exit": 1}})
    assert topic.run(*command).code == 3
    run = topic.latest
    topic.git("switch", "main")
    shutil.rmtree(topic.home / ".cache")
    topic.seat(ann=APPROVES, bob=APPROVES)
    assert topic.run("resume", run, "--json").mode == "ship"
    assert topic.run("verify", run).code == 0


def test_uncommitted_work_that_is_gone_is_named_and_not_replaced_by_the_commit(topic):
    topic.write("extra.py", "first = 1\n")
    topic.seat(ann=APPROVES, bob={"r0": {"exit": 1}})
    assert topic.run("review", "--keep").code == 3
    topic.write("extra.py", "first = 2\n")
    shutil.rmtree(topic.home / ".cache")
    assert topic.run("resume", topic.latest).refused("extra.py")


@pytest.mark.parametrize("change", ["origin/main", "origin/main..origin/topic"])
def test_a_partial_clone_fetches_what_it_lacks_at_once(lab, monkeypatch, change):
    branch(lab, {f"far/m{n}.py": f"N = {n}\n" for n in range(30)})
    lab.git("config", "uploadpack.allowFilter", "true")
    lab.git("clone", "--filter=blob:none", "--sparse", f"file://{lab.project}", str(lab.folder / "clone"))
    monkeypatch.chdir(lab.folder / "clone")
    monkeypatch.setenv("GIT_TRACE", str(lab.folder / "trace"))
    assert review(lab, change).mode == "ship"
    assert 1 <= (lab.folder / "trace").read_text().count("built-in: git fetch") <= 3


@pytest.mark.slow
def test_a_repository_larger_than_memory_is_reviewed(lab):
    for n in range(30):
        with lab.write(f"data/{n}.bin", f"{n}\n").open("ab") as file:
            file.truncate(10 * MIB)
    branch(lab)
    done = subprocess.run(
        [sys.executable, "-m", "tribunal", "review", "--gate"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 * MIB, 400 * MIB)),
    )
    assert done.returncode == 0, done.stderr


def test_running_out_of_memory_is_not_taken_for_a_finding(topic, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    monkeypatch.setattr("tribunal.evidence.store.Store.streams", fail)
    done = topic.run("review", "--gate")
    assert done.code == 70
    assert "memory" in done.err and "Traceback" not in done.err
