import contextlib
import fcntl
import json
import os
import shutil
import signal

import pytest
from conftest import is_gone, until
from saying import ATTACK_ALL, CONCEDE_ALL, claim, closing, rejects, ships

from tribunal import disk
from tribunal.runs.events import Call
from tribunal.runs.receipts import Receipt

ANN = {
    "r0": rejects(),
    "match": "CONFLICT: {P:sixth} {P:five}",
    "r1": "REVISE M1 (0.9): Six get in.\n" + ATTACK_ALL + closing("dont"),
    "r2": ATTACK_ALL + closing("dont"),
}
BOB = {
    "r0": ships(),
    "match": "NONE",
    "r1": ATTACK_ALL + closing("ship"),
    "r2": "WITHDRAW M1: Yes.\n" + CONCEDE_ALL + closing("dont"),
}
STATUSES = {"A1": "conceded", "AQ1": "conceded", "B1": "overturned", "BQ1": "conceded"}
FAILS = {"exit": 1, "stderr": "quota exceeded"}


def stalled_at(lab, step):
    """A panel in which ann has answered this step, and bob never will."""
    lab.seat(ann=ANN, bob=BOB | {step: {"sleep": 600}})
    process = lab.spawn("panel", "brief.md")
    until(lambda: lab.calls("bob", step) and f'"name":"{step}-A"' in lab.read("journal.jsonl"))
    return process


@pytest.mark.parametrize("step", ["r0", "match", "r1", "r2"])
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes_to_the_same_verdict_and_repeats_no_call(lab, step, sent, code):
    process = stalled_at(lab, step)
    process.send_signal(sent)
    _, err = process.communicate()
    assert process.returncode == code and b"Traceback" not in err
    assert until(lambda: is_gone(lab.calls("bob", step)[0]["pid"]))

    lab.write("limiter.py", "The user has moved on.\n")
    lab.seat(ann=ANN, bob=BOB)
    done = lab.run("resume", "--json")
    assert (done.mode, done.statuses, done.json["calls"]) == ("dont", STATUSES, 8)
    for name in ("ann", "bob"):
        assert [call["step"] for call in lab.calls(name, which="done")] == ["r0", "match", "r1", "r2"]
    assert not os.listdir(lab.folder / "tmp")


def test_a_run_resumes_from_any_point_in_its_journal_even_in_mid_line(lab):
    whole = lab.panel(ann=ANN, bob=BOB)
    lines = (lab.latest / "journal.jsonl").read_bytes().splitlines(keepends=True)
    for kept in range(1, len(lines)):
        torn = lines[kept][: 40 * (kept % 2)]
        (lab.latest / "journal.jsonl").write_bytes(b"".join(lines[:kept]) + torn)
        before = len(lab.calls("ann") + lab.calls("bob"))
        assert lab.run("resume", "--json").json == whole.json
        assert len(lab.calls("ann") + lab.calls("bob")) - before == sum(
            b'"kind":"call"' in line for line in lines[kept:]
        )


def test_resume_drops_a_torn_line_that_follows_the_verdict(lab):
    lab.panel(ann=ships(), bob=ships())
    whole = lab.read("journal.jsonl")
    (lab.latest / "journal.jsonl").write_text(whole + '{"kind":"action","at":"20')
    assert lab.run("verify").code == 1
    assert lab.run("resume").code == 0 and lab.read("journal.jsonl") == whole


@pytest.mark.parametrize(
    ("cause", "kept", "mode"),
    [(None, None, "ship"), (None, -1, "dont"), (None, 30, "dont"), ("error", None, "dont")],
    ids=["whole", "cut in the answer", "cut before the answer", "of a call that failed"],
)
def test_an_answer_that_was_not_yet_journalled_counts_only_if_it_is_whole_and_its_call_succeeded(
    lab, cause, kept, mode
):
    yielding = {"r0": ships(), "r1": CONCEDE_ALL + closing("dont")}
    lab.panel(ann=yielding, bob={"r0": [FAILS, rejects()], "r1": CONCEDE_ALL + closing("dont")})
    calls, answer = lab.latest / "calls", ships().encode()
    disk.write(calls / "r0-B-2.prompt.md", "The prompt.")
    with contextlib.suppress(KeyboardInterrupt), Receipt(calls, "r0-B-2") as receipt:
        receipt.fill(Call("r0", "B", "r0-B-2", disk.digest("The prompt."), disk.digest(answer), 1.0, cause), answer)
        raise KeyboardInterrupt
    (left,) = calls.glob("*.part")
    left.write_bytes(left.read_bytes()[:kept])

    assert lab.run("resume", "--json").mode == mode
    assert len(lab.calls("bob", "r0")) == (1 if mode == "ship" else 2)
    assert lab.run("verify").code == 0 and not left.exists()


def test_a_new_run_removes_a_folder_that_never_got_its_journal_and_spares_a_record_kept_by_hand(lab):
    dead = lab.write(".tribunal/2026-01-01-dead/.journal.jsonl.part", '{"format":1')
    by_hand = lab.write(".tribunal/2026-01-02-by-hand/notes.md", "Mine.")
    (empty := lab.project / ".tribunal/planned").mkdir()
    lab.panel(ann=ships(), bob=ships())
    assert not dead.parent.exists() and by_hand.exists() and empty.exists()


def test_a_run_in_use_is_locked_and_one_that_exists_is_never_overwritten(lab):
    process = stalled_at(lab, "r0")
    assert lab.run("resume").refused("in use")
    process.terminate()
    process.communicate()
    assert lab.run("panel", "brief.md", "--out", lab.latest).refused("already holds a run")


def test_resuming_a_finished_run_changes_nothing(lab):
    done = lab.panel(ann=ANN, bob=BOB)
    journal = lab.read("journal.jsonl")
    lab.config.unlink()
    assert lab.run("resume", lab.latest.name, "--json").json == done.json
    assert lab.read("journal.jsonl") == journal


def test_gate_and_config_are_remembered_but_never_taken_from_the_run(lab):
    lab.seat(ann=rejects(), bob={"r0": [FAILS, rejects()]})
    elsewhere = lab.config.rename(lab.folder / "seats.yaml")
    assert lab.panel("--gate", "--config", elsewhere).code == 3
    assert "scripted_seat" not in lab.read("journal.jsonl")
    shutil.copytree(lab.latest, lab.folder / "committed")
    assert lab.run("resume").code == 1

    shutil.rmtree(lab.home / ".cache")
    assert lab.run("resume", lab.folder / "committed").refused("not in your config")


def test_a_pruned_cache_is_filled_again_only_from_unchanged_files(lab):
    lab.panel(ann=ships(), bob={"r0": [FAILS, FAILS, ships()]})
    shutil.rmtree(lab.home / ".cache")
    assert lab.run("resume").code == 3
    shutil.rmtree(lab.home / ".cache")
    lab.write("limiter.py", "changed")
    assert lab.run("resume").refused("limiter.py has left the cache")


def test_without_a_seat_the_run_goes_on_and_its_blocker_still_counts(lab):
    shipping = {"r0": ships(), "r1": ATTACK_ALL + closing("ship")}
    assert lab.panel(ann=shipping, bob=shipping, cy={"r0": rejects(), "r1": FAILS}).code == 3
    assert lab.run("resume", "--without", "cy", "--without", "bob").refused("fewer than two families")
    done = lab.run("resume", "--without", "cy", "--json")
    assert (done.mode, done.statuses["C1"], done.statuses["CQ1"]) == (
        "human-call",
        "surviving-dissent",
        "surviving-dissent",
    )
    assert "was excused during the run" in lab.read("verdict.md")


def test_a_seat_that_never_answered_can_be_left_out(lab):
    lab.panel(ann=ships(), bob={"r0": FAILS}, cy=ships())
    done = lab.run("resume", "--without", "bob", "--json")
    assert (done.mode, list(done.claims)) == ("ship", ["A1", "AQ1", "C1", "CQ1"])
    assert "excused before it answered" in done.json["notes"][0]


def test_no_other_family_fills_in(lab):
    lab.panel(ann=ships(), bob={"r0": FAILS})
    lab.configure({"ann": lab.script("ann", ships()), "bob": lab.script("other", ships())})
    assert lab.run("resume").refused("Restore that seat")


def test_a_cap_on_calls_stops_the_run_resumably(lab):
    done = lab.panel("--max-calls", 3, ann=ANN, bob=BOB)
    assert (done.code, done.json["calls"]) == (3, 3) and "--max-calls 3" in done.err
    assert lab.run("resume", "--json").json["calls"] == 8


def test_a_changed_journal_or_answer_and_a_newer_format_are_refused(lab):
    lab.panel(ann=rejects(), bob={"r0": FAILS})
    (lab.latest / "calls/r0-A.answer.md").write_text(ships())
    assert "is not the answer that the journal recorded" in lab.run("resume").err

    journal = lab.latest / "journal.jsonl"
    first = json.loads(journal.read_text().splitlines()[0])
    assert next(iter(first.items())) == ("format", 1)
    journal.write_text(journal.read_text().replace('"seat":"A"', '"seat":"B"'))
    assert lab.run("resume").refused("journal.jsonl:", "was changed")
    journal.write_text(journal.read_text().replace('{"format":1', '{"format":2'))
    assert lab.run("resume").refused("format 2")


def test_a_bare_resume_never_passes_off_an_older_run_as_the_one_that_failed(lab):
    lab.panel(ann=ships(), bob=ships())
    older = lab.latest.name
    assert lab.run("panel", "brief.md", "--dry-run").code == lab.run("panel", "--help").code == 0
    assert "already finished" in lab.run("resume").err
    for slip in (["pnael"], ["panel", "gone.md"], ["panel", "--gaet"]):
        assert lab.run(*slip).code == 2
        assert lab.run("resume").refused("stopped before it began a run", older)

    assert lab.panel("--out", "../out", ann=ships(), bob={"r0": {"exit": 1}}).code == 3
    assert lab.run("resume").code == 3
    lab.seat(ann=ships(), bob=ships())
    assert lab.run("resume", "--json").json["run"] == "../out"


def test_replay_refuses_a_prompt_that_was_changed(lab):
    objecting = claim("Six get in.", severity="blocker") + closing("ship")
    lab.panel(ann=objecting, bob={"r0": {"exit": 1}})
    (lab.latest / "calls/r0-A.prompt.md").write_text("SEVERITY: blocker")
    lab.seat(ann=objecting, bob=ships())
    done = lab.run("resume")
    assert done.code == 2 and "r0-A.prompt.md is not the prompt that the journal recorded" in done.err


def test_replay_reads_every_recorded_try_even_if_it_would_not_ask_again_today(lab, monkeypatch):
    with monkeypatch.context() as stricter:
        stricter.setattr("tribunal.ledger.second_try.unclear", lambda *_: ["an older rule"])
        lab.panel(ann=[ships(), rejects()], bob={"r0": {"exit": 1}})
    lab.seat(ann=ships(), bob=rejects())
    assert lab.run("resume", "--json").mode == "dont"


def test_a_listing_that_looks_at_the_lock_does_not_turn_a_writer_away(lab, monkeypatch):
    lab.panel(ann=ships(), bob=ships())
    listing = os.open(lab.latest, os.O_RDONLY)
    fcntl.flock(listing, fcntl.LOCK_SH)
    monkeypatch.setattr("time.sleep", lambda _: fcntl.flock(listing, fcntl.LOCK_UN))
    assert lab.run("resume").code == 0
    os.close(listing)
