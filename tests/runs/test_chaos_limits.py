"""Each limit refuses under caps that reading the input whole would break. The large files are sparse."""

import os
import resource
import subprocess
import sys

import pytest
from conftest import APPROVAL, Outcome
from mock_api import Turn
from saying import ships

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps address space")]

MIB = 1 << 20
HUGE = 64 << 30
# Processor time, unlike the clock, does not grow when the machine is busy. The last cap protects the real disk.
CAPS = {resource.RLIMIT_AS: 512 * MIB, resource.RLIMIT_CPU: 20, resource.RLIMIT_FSIZE: 16 * MIB}
ON_A_PATH = {
    "panel": ["panel", "-q", "Is it sound?"],
    "ask": ["ask", "Is it sound?"],
    "debate": ["debate", "It is sound."],
    "audit": ["audit", "Is it sound?"],
    "draft": ["draft", "Its soundness", "--sources"],
}


@pytest.fixture(autouse=True)
def seats(lab):
    lab.seat(ann=ships(), bob=ships(), cy=ships())


def capped(*args):
    def cap():
        for kind, most in CAPS.items():
            resource.setrlimit(kind, (most, most))

    # Or address space is set aside for each of the machine's cores.
    env = os.environ | {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}
    argv = [sys.executable, "-m", "tribunal", *args]
    done = subprocess.run(argv, env=env, preexec_fn=cap, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    return Outcome(done.returncode, done.stdout, done.stderr)


def sparse(lab, name, size=HUGE):
    os.truncate(lab.write(name, APPROVAL), size)


@pytest.mark.parametrize(
    "args",
    [["panel"], ["claims"], ["refine"], ["audit", "Is it sound?", "limiter.py", "--answer"]],
    ids=lambda args: args[0],
)
def test_a_brief_or_a_text_of_over_2_mib_is_refused(lab, args):
    sparse(lab, "big.md")
    assert capped(*args, "big.md").refused("big.md", "limit of 2 MiB")


def test_a_pasted_answer_of_over_2_mib_stops_the_run(lab):
    lab.configure({"ann": lab.script("ann", ships()), "chat": {"manual": True, "family": "other"}})
    assert lab.panel().code == 4
    sparse(lab, lab.latest / "waiting/r0-B.answer.md")
    done = capped("resume")
    assert done.code == 3 and "limit of 2 MiB" in done.err


@pytest.mark.parametrize(
    ("command", "tty", "limit"),
    [
        ("head -c 60000000 /dev/zero", False, "2 MiB"),
        ("yes", False, "64 MiB"),
        ("yes >&2", False, "64 MiB"),
        ("cat /dev/zero", True, "64 MiB"),
    ],
)
def test_a_seat_that_says_too_much_stops_the_run(lab, command, tty, limit):
    loud = {"command": ["sh", "-c", command], "family": "loud", "tty": tty}
    lab.configure({"ann": lab.script("ann", ships()), "bob": loud})
    done = capped("panel", "brief.md", "--gate", "--json")
    assert done.code == 3 and f"limit of {limit}" in done.err, done.err
    assert done.json["mode"] is None and not os.listdir(lab.folder / "tmp")


def test_a_server_that_says_too_much_stops_the_run(lab, mock):
    server = mock(lambda _: Turn(body={"padding": "x" * 64 * MIB}))
    lab.configure({"ann": lab.script("ann", ships()), "bob": {"url": f"{server.url}/v1", "model": "m", "family": "f"}})
    done = capped("panel", "brief.md")
    assert done.code == 3 and "limit of 64 MiB" in done.err, done.err


@pytest.mark.parametrize("protocol", ON_A_PATH)
def test_files_of_over_2_gib_in_all_are_refused(lab, protocol):
    sparse(lab, "data/one.md", 1024 * MIB)
    sparse(lab, "data/two.md", 1024 * MIB + 1)
    assert capped(*ON_A_PATH[protocol], "data").refused("limit of 2 GiB")


def test_a_change_of_over_2_gib_is_refused(lab):
    lab.commit()
    sparse(lab, "big.md")
    assert capped("panel", "--diff").refused("limit of 2 GiB")


def test_over_100_000_files_are_refused(lab):
    for number in range(100_001):
        name = f"{lab.project}/data/{number // 1000}/{number}.md"
        if number % 1000:
            os.link(f"{lab.project}/data/{number // 1000}/{number - 1}.md", name)
        else:
            lab.write(name, "A line.\n")
    for protocol in ("panel", "draft"):
        assert capped(*ON_A_PATH[protocol], "data").refused("100,001 files", "limit is 100,000")


@pytest.mark.parametrize("protocol", ["panel", "ask", "refine"])
def test_ten_seats_are_refused_where_all_would_sit(lab, protocol):
    names = [f"seat{number}" for number in range(10)]
    lab.seat(**dict.fromkeys(names, ships()))
    assert capped(*ON_A_PATH.get(protocol, [protocol]), "limiter.py").refused("limit is 9")
