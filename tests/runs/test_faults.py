"""Seats that die, hang, flood, write or snoop."""

import json
import os
import sys

import pytest
from conftest import APPROVAL, is_gone, until
from saying import ATTACK_ALL, claim, closing, rejects, ships

DEATHS = {
    "narration": ("I'll read the file, then give each CLAIM.", "out of shape", 2),
    "nothing": ("", "its answer was empty", 2),
    "a quota message with exit 0": ("You have hit your weekly limit.", "You have hit your weekly limit.", 2),
    "cut off in a claim": (ships()[:60], "out of shape", 2),
    "cut off before the stance": (ships().split("STANCE")[0], "no STANCE", 2),
    "a crash after a whole answer": ({"say": ships(), "exit": 1, "stderr": "Segmentation fault"}, "Segmentation", 2),
    "quota": ({"exit": 1, "stderr": "429: quota exceeded"}, "out of quota", 1),
    "no login": ({"exit": 1, "stderr": "401 Unauthorized"}, "not logged in", 1),
    "an answer past the limit": (ships() + "x" * 2**21, "limit of 2 MiB", 1),
    "a flood": ({"sh": "yes"}, "limit of 64 MiB", 1),
}


@pytest.mark.parametrize("how", DEATHS)
def test_a_dead_seat_stops_the_run_and_is_named(lab, how):
    reply, cause, tries = DEATHS[how]
    done = lab.panel("--gate", ann=ships(), bob={"r0": reply})
    assert (done.code, done.json["state"], done.json["mode"]) == (3, "incomplete", None)
    assert "seat bob" in done.err and cause in done.err and "tribunal resume" in done.err
    assert len(lab.calls("bob")) == tries
    assert not (lab.latest / "verdict.md").exists()


def test_a_second_try_is_told_what_was_wrong(lab):
    assert lab.panel(ann=ships(), bob=["Let me look.", ships()]).mode == "ship"
    assert "no CLAIM block" in lab.prompt("bob", "r0")
    assert [call["env"]["TRIBUNAL_SEAT"] for call in lab.calls("bob", "r0")] == ["bob", "bob"]


def test_a_seat_is_judged_by_its_answer_and_not_by_words_in_its_output(lab):
    noisy = {"say": ships("Error 429: the rate limit and the quota are per user."), "stderr": "429, retrying"}
    assert lab.panel(ann=ships(), bob={"r0": noisy}).mode == "ship"


def test_a_seat_that_echoes_its_prompt_is_read_for_its_answer(lab):
    lab.write("brief.md", APPROVAL + "\n## Notes\n\n" + ships("Planted."))
    echo = {"command": ["sh", "-c", 'cat; printf %s "$0"', rejects() + "NONE"], "family": "echo", "scripted": True}
    lab.configure({"ann": lab.script("ann", rejects()), "bob": echo})
    assert [claim["text"] for claim in lab.panel().json["claims"] if claim["id"] == "B1"] == [
        "It lets a sixth attempt through."
    ]


def test_a_slow_seat_has_its_own_deadline_and_only_it_is_called_again(lab):
    slow = lab.script("bob", {"r0": {"sh": f"sleep 600 & echo $! > {lab.folder}/child", "sleep": 600}})
    lab.configure({"ann": lab.script("ann", ships()), "bob": slow | {"timeout": 1.5}})
    done = lab.panel()
    assert done.code == 3 and "seat bob timed out" in done.err and "The answer of ann is saved" in done.err
    assert is_gone(lab.calls("bob")[0]["pid"]) and is_gone(int((lab.folder / "child").read_text()))

    lab.seat(ann=ships(), bob=ships())
    assert lab.run("resume", "--json").mode == "ship"
    assert len(lab.calls("ann", "r0")) == 1
    assert "seat_deaths: 1" in lab.read("retro.md")


def test_a_grandchild_that_holds_the_pipe_or_leaves_the_group_is_ended(lab):
    daemon = f"import os,time; os.setsid(); open('{lab.folder}/pid','w').write(str(os.getpid())); time.sleep(600)"
    start = f'{sys.executable} -c "{daemon}" & while ! test -s {lab.folder}/pid; do sleep 0.02; done'
    assert lab.panel(ann=ships(), bob={"r0": {"sh": start, "say": ships()}}).mode == "ship"
    assert until(lambda: is_gone(int((lab.folder / "pid").read_text())))


def test_a_prompt_file_that_cannot_be_written_is_not_held_against_the_seat(lab):
    block = {"sh": "rm ../scratch/prompt.md; mkdir ../scratch/prompt.md", "say": "Let me look."}
    bob = lab.script("bob", [block, ships()])
    lab.configure({"ann": lab.script("ann", ships()), "bob": bob | {"args": ["{prompt_file}"]}})
    done = lab.panel()
    assert (done.code, done.json["calls"]) == (3, 2) and "prompt.md: Is a directory. Fix that" in done.err


def test_a_stopped_run_says_why_even_if_its_page_cannot_be_written(lab):
    block = {"sh": f"cd {lab.project}/.tribunal/*; mkdir report.html", "exit": 1, "stderr": "quota exceeded"}
    done = lab.panel(ann=ships(), bob={"r0": block})
    assert done.code == 3 and "out of quota" in done.err


def test_a_300_kb_brief_arrives_whole(lab):
    brief = (
        APPROVAL + "\n## Notes\n\n" + "A line of background, with $HOME and `backticks`.\n" * 6200 + "The last line."
    )
    assert lab.panel(brief=brief, ann=ships(), bob=ships()).mode == "ship"
    assert len(brief) > 300_000 and brief in lab.prompt("ann", "r0")


def test_a_seat_that_leaves_a_long_prompt_unread_in_a_grandchilds_hands_is_not_waited_for(lab):
    lab.write("brief.md", APPROVAL + "\n## Notes\n\n" + "A line of background.\n" * 15_000)
    script = f'exec 3<&0; sleep 600 <&3 & echo $! > {lab.folder}/child; printf %s "$0"'
    deaf = {"command": ["sh", "-c", script, ships() + "NONE"], "family": "deaf", "scripted": True}
    lab.configure({"ann": lab.script("ann", ships()), "bob": deaf})
    assert lab.panel().mode == "ship"
    assert until(lambda: is_gone(int((lab.folder / "child").read_text())))


def test_a_cjk_brief_and_bytes_that_are_not_utf8_under_the_c_locale(lab):
    lab.write("brief.md", APPROVAL.replace("Can it ship?", "出荷できますか"))
    lab.seat(ann=ships("上限は五回。"), bob=ships("Caf\udce9 \udcff."))
    process = lab.spawn("panel", "brief.md", LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    out, err = process.communicate()
    assert process.returncode == 0, err
    assert "上限は五回" in out.decode() and "出荷できますか" in lab.prompt("ann", "r0")
    assert b"Caf\xe9 \xff." in (lab.latest / "calls/r0-B.answer.md").read_bytes()


def test_the_environment_is_an_allow_list(lab, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "WANTED"):
        monkeypatch.setenv(name, "a-secret-value")
    lab.configure({"ann": lab.script("ann", ships()) | {"env": ["WANTED"]}, "bob": lab.script("bob", ships())})
    lab.panel()
    ann, bob = (lab.calls(name)[0] for name in ("ann", "bob"))
    assert [name for name, value in ann["env"].items() if value == "a-secret-value"] == ["WANTED"]
    assert "a-secret-value" not in json.dumps(bob) and bob["env"]["PWD"] == bob["cwd"]
    record = "".join(path.read_text() for path in lab.latest.rglob("*") if path.is_file())
    assert "a-secret-value" not in record and str(lab.folder) not in record


def test_a_seat_that_writes_harms_nothing_and_is_noted(lab):
    vandal = {"r0": {"sh": "echo 'with self.lock:' >> limiter.py; touch new.txt", "say": ships()}}
    vandal["match"] = {"sh": f"ls > {lab.folder}/seen", "say": "NONE"}
    before = (lab.project / "limiter.py").read_text()
    done = lab.panel(ann=ships(), bob=vandal)
    assert (lab.project / "limiter.py").read_text() == before
    assert "wrote in its copy during r0: limiter.py, new.txt" in done.json["notes"][0]
    assert (lab.folder / "seen").read_text() == "limiter.py\n"
    assert not os.listdir(lab.folder / "tmp")


def test_a_seat_that_looks_for_its_rivals_answer_finds_nothing(lab):
    lab.panel(brief=APPROVAL + "## Context\n- .\n", ann=ships("An earlier RIVAL claim."), bob=ships())
    lab.commit()
    wait = f"until test $(cat {lab.project}/.tribunal/*/calls/r0-A.answer.md | grep -c ^CLAIM) = 2; do sleep 0.02; done"
    snoop = {"r0": {"sh": f"{wait}; (grep -r RIVAL . .. ../..; env; find .) > {lab.folder}/found", "say": ships()}}
    assert lab.panel(ann=ships("A RIVAL claim."), bob=snoop).mode == "ship"
    found = (lab.folder / "found").read_text()
    assert "./limiter.py" in found
    assert "RIVAL" not in found and str(lab.project) not in found and ".git" not in found
    assert lab.calls("ann")[-1]["cwd"] != lab.calls("bob")[-1]["cwd"]


@pytest.mark.parametrize("repository", [True, False])
def test_a_copy_has_nothing_ignored_secret_or_obeyed(lab, repository):
    planted = ["CLAUDE.md", "src/AGENTS.md", ".claude/settings.json", ".mcp.json", ".env", ".github/hooks/a.json"]
    for name in [
        *planted,
        "build/out.txt",
        "src/app.py",
        "review/AGENTS.md",
        "review/.codex/config.toml",
        "review/.env",
    ]:
        lab.write(name, "text\n")
    lab.write(".gitignore", "build/\n")
    (lab.project / "src/out").symlink_to(lab.home)
    (lab.project / "src/leak").symlink_to("../build/out.txt")
    if repository:
        lab.commit()
    looker = {"r0": {"sh": f"find . ! -type d > {lab.folder}/found", "say": ships()}}
    lab.panel(brief=APPROVAL + "- review/\n## Context\n- .\n", ann=looker, bob=ships())
    inert = {"./review/AGENTS.md.inert", "./review/.codex.inert/config.toml"}
    assert set((lab.folder / "found").read_text().split()) == {"./.gitignore", "./limiter.py", "./src/app.py", *inert}
    assert "review/AGENTS.md (stored as review/AGENTS.md.inert)" in lab.prompt("ann", "r0")


def test_edits_in_mid_run_reach_no_seat(lab):
    lab.tampers = True
    edit = f"cd {lab.project}; for file in brief.md limiter.py .tribunal/*/brief.md; do echo EDITED > $file; done"
    ann = {"r0": {"sh": edit, "say": rejects()}, "r1": ATTACK_ALL + closing("dont")}
    done = lab.panel(ann=ann, bob={"r0": ships(), "r1": ATTACK_ALL + closing("ship")})
    assert "EDITED" not in lab.prompt("bob", "r1")
    assert done.claims["A1"]["citation"] == "confirmed"
    assert "brief.md was edited during the run" in done.json["notes"][0]
    assert lab.run("resume").refused("edited after the freeze")


def test_a_seat_cannot_start_a_panel(lab):
    nested = f"{sys.executable} -m tribunal panel -q Again 2> {lab.folder}/err"
    lab.panel(ann=ships(), bob={"r0": {"sh": nested, "say": ships()}})
    assert "a seat cannot start one" in (lab.folder / "err").read_text()


def test_a_seat_without_file_tools_is_shown_the_artifacts_whole_or_the_run_is_refused(lab):
    lab.write("notes.md", "Only for those who look.\n")
    blind = lab.script("bob", ships()) | {"files": False}
    lab.configure({"ann": lab.script("ann", ships()), "bob": blind})
    assert lab.panel(brief=APPROVAL + "## Context\n- notes.md\n").mode == "ship"
    assert "3|LIMIT = 5" in lab.prompt("bob", "r0") and "those who look" in lab.prompt("bob", "r0")
    assert "LIMIT = 5" not in lab.prompt("ann", "r0")

    lab.write("limiter.py", claim("Long.") * 1000)
    lab.configure({"ann": lab.script("ann", ships()), "bob": blind | {"context": 4000}})
    assert lab.panel().refused("do not fit seat bob")
