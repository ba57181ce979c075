"""Every protocol, with a fault at seeded points. CHAOS_SEED chooses other points, and CHAOS_KILLS how many kills."""

import os
import signal
import sys
from collections import Counter

import pytest

pytest.register_assert_rewrite("chaos")

from chaos import PROTOCOLS, Chaos  # noqa: E402
from chaos_victim import PLACES  # noqa: E402

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")]

KILLS = int(os.environ.get("CHAOS_KILLS", 200))
RUNS = PLACES[:1]


# Its scope sorts the tests by protocol, which spreads the long ones over the workers.
@pytest.fixture(params=PROTOCOLS, scope="module")
def protocol(request):
    return request.param


@pytest.fixture
def chaos(protocol, lab, mock, monkeypatch):
    return Chaos(lab, protocol, mock, monkeypatch)


@pytest.fixture
def panel(lab, mock, monkeypatch):
    return Chaos(lab, "panel", mock, monkeypatch)


def survives(chaos, fault, point):
    assert chaos.strike(fault, point).code == -signal.SIGKILL
    answered = chaos.asked("victim", chaos.report["heard"])
    chaos.ends_undisturbed(chaos.go_on(), answered)


def stops_and_loses_nothing(chaos, fault, point, why, places=PLACES):
    struck = chaos.strike(fault, point, places=places)
    answered = chaos.asked("victim")
    if struck.code == 3:
        assert (struck.json["state"], struck.json["mode"]) == ("incomplete", None)
        assert f'{why}. Fix that, then run "tribunal resume' in struck.err
    elif struck.code == 2:
        assert why in struck.err and not struck.out and not answered
    else:
        # Nothing was left to write.
        assert (struck.code, struck.json["state"], answered) == (chaos.code, "done", chaos.calls)
    chaos.ends_undisturbed(chaos.go_on(), answered)
    return struck.code


def test_a_run_that_is_killed_anywhere_ends_as_an_undisturbed_one(chaos):
    share = len(range(list(PROTOCOLS).index(chaos.protocol), KILLS, len(PROTOCOLS)))
    for point in chaos.sample(share, chaos.points):
        survives(chaos, "kill", point)


def test_a_torn_last_line_loses_nothing(chaos):
    for kind in ("call", "(?!call)"):
        survives(chaos, "tear", *chaos.sample(1, chaos.points_like(f"journal {kind}")))


def test_a_full_disk_stops_the_run_and_no_answer_is_lost(chaos):
    for point in chaos.sample(2, chaos.points):
        stops_and_loses_nothing(chaos, "fill", point, "No space left on device")
    (in_flight,) = chaos.sample(1, chaos.points_like(r"start (ann|bob|cy|solver|auditor) "))
    assert stops_and_loses_nothing(chaos, "fill", in_flight, "No space left on device", RUNS) == 3


def test_a_folder_that_is_or_turns_read_only_stops_the_run_and_no_answer_is_lost(chaos):
    assert stops_and_loses_nothing(chaos, "protect", "flock #1", "Read-only file system", RUNS) == 2
    (in_flight,) = chaos.sample(1, chaos.points_like(r"start (ann|bob|cy|solver|auditor) "))
    assert stops_and_loses_nothing(chaos, "protect", in_flight, "Read-only file system", RUNS) == 3


def test_of_two_processes_that_resume_a_run_one_is_refused_and_disturbs_nothing(chaos, lab):
    chaos.reset()
    assert lab.run(*chaos.args, "--max-calls", 1).code == 3
    saved = {f"journal call {path.name.partition('.')[0]} #1" for path in lab.latest.glob("calls/*.answer.md")}
    (point,) = chaos.sample(1, set(chaos.points_like("journal (call|verdict)")) - saved)
    first = chaos.spawn("freeze", point, ["resume", "--json"], name="next")
    try:
        assert os.waitid(os.P_PID, first.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code == os.CLD_STOPPED
        before = {path: path.read_bytes() for path in lab.latest.rglob("*") if path.is_file()}
        assert lab.run("resume").refused("in use by another process")
        assert before == {path: path.read_bytes() for path in lab.latest.rglob("*") if path.is_file()}
    finally:
        first.send_signal(signal.SIGCONT)
    chaos.ends_undisturbed(chaos.outcome(first), Counter())


def test_a_seat_that_floods_is_ended_and_only_it_is_called_again(chaos, monkeypatch):
    (flooded,) = chaos.sample(1, chaos.first_tries)
    chaos.reset()
    with monkeypatch.context() as patch:
        patch.setenv("CHAOS_FLOOD", flooded)
        struck = chaos.outcome(chaos.spawn())
    assert (struck.code, struck.json["mode"]) == (3, None) and "limit of 64 MiB" in struck.err
    chaos.claims_no_more_than_its_journal()
    chaos.leaves_nothing()

    done = chaos.go_on()
    assert done.code == chaos.code and done.json.items() >= chaos.expected.items()
    assert chaos.asked("victim") + chaos.asked("next") == chaos.calls + Counter([flooded])
    assert chaos.lab.run("verify").code == 0


def test_the_moments_at_which_a_run_begins_takes_an_answer_and_ends_are_safe(panel):
    for point in (
        "open project/RUN/.journal.jsonl.part #1",
        "rename project/RUN/journal.jsonl #1",
        "rename project/RUN/checks/lines.txt #1",
        "killpg #2",
        "rename project/RUN/calls/r1-A.answer.md #1",
        "rename project/RUN/verdict.json #1",
        "rename project/RUN/report.html #1",
    ):
        survives(panel, "kill", point)
    survives(panel, "tear", "journal verdict #1")
    stops_and_loses_nothing(panel, "fill", "open project/RUN/.report.html.part #1", "No space left on device")


def test_a_run_that_is_killed_before_its_journal_does_not_block_its_out_folder(panel, lab):
    panel.args += ["--out", ".tribunal/mine"]
    assert panel.strike("kill", "rename project/RUN/journal.jsonl #1").code == -signal.SIGKILL
    assert panel.go_on().mode == "human-call"
    assert not list(lab.latest.rglob("*.part"))


@pytest.mark.parametrize("point", ["mkdir tmp/tribunal-seat-/project #1", "start git #2"])
def test_not_even_an_empty_temporary_folder_outlives_the_next_run(panel, lab, point):
    (lab.project / ".git").rename(lab.folder / "no-repository")
    panel.strike("kill", point)
    panel.go_on()
    assert not os.listdir(lab.folder / "tmp")
