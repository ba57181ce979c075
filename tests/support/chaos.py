"""A run of each protocol, recorded once and then played again with a fault in it."""

import json
import os
import random
import re
import secrets
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import auditing
import debating
import drafting
import mock_api
import psutil
import pytest
import refining
from chaos_seat import key
from chaos_victim import PLACES, same_id
from conftest import APPROVAL, Outcome, until
from saying import ATTACK_ALL, claim, closing, rejects, ships

from tribunal.runs.run import Run
from tribunal.seats.launcher import MARK

SEED = os.environ.get("CHAOS_SEED", "1")
HERE = Path(__file__).parent
UNSHARE, MOUNT = shutil.which("unshare"), shutil.which("mount")
# These follow the order in which calls ended. `verify` checks them.
UNORDERED = ("journal.jsonl", "report.html")
TIMES = r'\d{4}-\d\d-\d\d(T[\d:]+Z)?|"\w*seconds": ?[\d.]+|\b[\d.]+ s\b|\b\d+:\d\d\b|The calls took .*'
ORDER_OF_ARRIVAL = r'Raw answers: .*|"raw_answers": ?\[.*?\]'


# Each returns its arguments, its exit code and part of its result. Each has a second try, and those that can approve
# must not.


def panel(lab, _):
    lab.write("brief.md", APPROVAL + "\n## Checks\n\n- lines: `grep -c . limiter.py`\n")
    ann = {"r0": ["Let me look.", rejects()], "match": "CONFLICT: {P:sixth} {P:five}"}
    ann |= dict.fromkeys(["r1", "r2"], ATTACK_ALL + closing("dont"))
    lab.seat(ann=ann, bob={"r0": ships()} | dict.fromkeys(["r1", "r2"], ATTACK_ALL + closing("ship")))
    return ["panel", "brief.md", "--gate"], 1, {"mode": "human-call"}


def ask(lab, _):
    north = claim("North holds.", confidence=0.9) + "VERDICT INPUT: So says north.\n"
    south = claim("South holds.", confidence=0.9) + "VERDICT INPUT: So says south.\n"
    both = {"match": "CONFLICT: {P:says north} {P:says south}"}
    lab.seat(ann=both | {"r0": ["Hm.", north], "reverify": north}, bob=both | {"r0": south, "reverify": south})
    return ["ask", "What is the limit?", "limiter.py"], 0, {"state": "done"}


def debate(lab, _):
    lab.write("memo.md", debating.MEMO)
    steps = debating.script(2, 2) | {"frame": ["Hm.", debating.frame(2)]}
    lab.seat(**dict.fromkeys(["ann", "bob", "cy"], steps))
    return ["debate", "We should expand.", "memo.md", "--dimensions", "2", "--turns", "2"], 0, {"state": "done"}


def audit(lab, _):
    # The finding of the first try counts, though that try is cut short and the second finds nothing.
    cut_short = auditing.finding("kept for 90 days")
    audits = [cut_short, auditing.found(), auditing.found(auditing.finding("kept for 60 days"))]
    log = auditing.rebuilt(auditing.GOOD, auditing.entry("F1"), auditing.entry("F2"))
    auditing.seat(lab, [auditing.BAD, "Backups are kept for 60 days."], audits, log)
    return ["audit", auditing.QUERY, "policy.md", "--max-iterations", "2"], 1, {"verdict": "FAIL", "iterations": 2}


def draft(lab, mock):
    lab.write("docs/policy.md", drafting.POLICY)
    script = {
        "write": ["Hm.", drafting.text(drafting.NIGHTLY, drafting.FALSE, drafting.KEPT)],
        "attack": [drafting.OBJECTION],
        "sentinel": [{"instructions": [{"where": "E1", "quote": drafting.NIGHTLY}]}],
    }
    seats = {name: drafting.seat(lab, name, script) for name in ("ann", "bob")}
    lab.configure(seats, embeddings={"url": f"{mock(drafting.counting_words).url}/v1"})
    return ["draft", drafting.TOPIC, "--sources", "docs"], 1, {"document": None}


def refine(lab, _):
    edits = [refining.written(f"{refining.EDITED} Count them {number} times.") for number in range(2, 6)]
    refining.seat(lab, {"ann": {"score": ["Hm.", refining.scores(3)]}, "bob": {}}, edit=edits)
    return ["refine", "essay.md", "--accept", "--route", "hybrid"], 0, {"stop_rule": "cap"}


PROTOCOLS = {each.__name__: each for each in (panel, ask, debate, audit, draft, refine)}


class Chaos:
    def __init__(self, lab, protocol, mock, monkeypatch):
        self.lab, self.protocol = lab, protocol
        self.tape = lab.folder / "tape"
        monkeypatch.setitem(mock_api.ROUTES, "/v1/embeddings", mock_api.chat)
        monkeypatch.setattr(secrets, "token_hex", same_id)
        monkeypatch.setenv("CHAOS_COMMAND", "next")
        args, self.code, self.expected = PROTOCOLS[protocol](lab, mock)
        self.args = [*args, "--json"]
        lab.commit()
        config = json.loads(lab.config.read_text())
        # One call at a time for each seat, or the number of its copies would depend on timing.
        self._configure(config, parallel=1)
        self.tape.mkdir()
        self.reset()

        whole = self.outcome(self.spawn())
        assert whole.code == self.code and whole.json.items() >= self.expected.items(), whole.err + whole.out
        self.result, self.files, self.points = timeless(whole.out), self._files(), sorted(self.report["points"])
        self.calls, self.first_tries, run = Counter(), [], Run.read(lab.latest)
        for call in run.calls:
            asked = key(run.names[call.seat], run.prompt_path(call.stem).read_bytes())
            answer = run.answer_path(call).read_bytes()
            assert asked not in self.calls or (self.tape / asked).read_bytes() == answer, "one prompt, two answers"
            (self.tape / asked).write_bytes(answer)
            self.calls[asked] += 1
            self.first_tries += [asked] if call.stem == f"{call.step}-{call.seat}" else []
        command = [sys.executable, "-S", "-I", str(HERE / "chaos_seat.py"), str(self.tape)]
        self._configure(config, command=command, env=["CHAOS_COMMAND", "CHAOS_FLOOD"])

    def _configure(self, config, **settings):
        for seat in config["seats"].values():
            seat |= settings
        self.lab.configure(**config)

    def sample(self, count, among):
        return random.Random(f"{SEED} {self.protocol}").sample(sorted(among), count)

    def points_like(self, pattern):
        return [point for point in self.points if re.match(pattern, point)]

    def reset(self):
        for place in (self.lab.folder / place for place in PLACES):
            shutil.rmtree(place, ignore_errors=True)
            place.mkdir(parents=True)
        (self.tape / "log").write_text("")

    def spawn(self, fault=None, at=None, args=None, name="victim", **orders):
        orders |= {"lab": str(self.lab.folder), "fault": fault, "at": at, "mount": MOUNT}
        argv = [sys.executable, str(HERE / "chaos_victim.py"), json.dumps(orders), *(args or self.args)]
        if fault in ("fill", "protect"):
            argv = [*own_mounts(), *argv]
        # Hundreds of processes start, so they share compiled modules whatever the user's setting.
        compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(self.lab.folder.parent / "compiled")}
        env = os.environ | compiled | {"CHAOS_COMMAND": name}
        return subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=env, text=True)

    def outcome(self, process):
        out, err = process.communicate()
        assert "Traceback" not in err, err
        return Outcome(process.returncode, out, err)

    def strike(self, fault, at, **orders):
        # Shown if the test fails.
        print(f"seed {SEED}: {fault} at {at} {orders or ''}")
        self.reset()
        struck = self.outcome(self.spawn(fault, at, **orders))
        assert self.report["points"][-1] == at
        self.claims_no_more_than_its_journal()
        return struck

    @property
    def report(self):
        return json.loads((self.lab.folder / "victim.json").read_text())

    @property
    def runs(self):
        return [journal.parent for journal in self.lab.project.glob(".tribunal/*/journal.jsonl")]

    def asked(self, name, pids=None):
        rows = map(str.split, (self.tape / "log").read_text().splitlines())
        return Counter(asked for by, pid, asked in rows if by == name and (pids is None or int(pid) in pids))

    def claims_no_more_than_its_journal(self):
        for folder in self.runs:
            if not Run.read(folder).concluded:
                assert not {"verdict.json", "verdict.md", "report.md", "refined.md"} & set(os.listdir(folder))

    def go_on(self):
        """As a user would: resume, or start again if no run was begun."""
        return self.lab.run(*(["resume", "--json"] if self.runs else self.args))

    def ends_undisturbed(self, done, answered):
        """`answered` are the calls that were finished before this command, which must make just the others."""
        assert (done.code, timeless(done.out)) == (self.code, self.result), done.err
        assert answered + self.asked("next") == self.calls
        assert self._files() == self.files
        verified = self.lab.run("verify")
        assert verified.code == 0, verified.out + verified.err
        self.leaves_nothing()

    def leaves_nothing(self):
        assert until(lambda: not self._processes())
        assert not os.listdir(self.lab.folder / "tmp")

    def _files(self):
        """All that is in the archive, and what each file says."""
        (folder,) = (self.lab.project / ".tribunal").iterdir()
        files = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
        return {name: name in UNORDERED or timeless(path.read_text()) for name, path in files.items()}

    def _processes(self):
        marks = ((each.pid, (each.info["environ"] or {})) for each in psutil.process_iter(["environ"]))
        ours = (
            pid
            for pid, env in marks
            if env.get("HOME") == str(self.lab.home) and (MARK in env or "CHAOS_COMMAND" in env)
        )
        return list(ours)


def timeless(text):
    return re.sub(f"{TIMES}|{ORDER_OF_ARRIVAL}", "", text).splitlines()


def own_mounts():
    """Unlike a folder's permissions, a mount binds root too."""
    argv = [UNSHARE, "--map-root-user", "--mount"]
    if not (UNSHARE and MOUNT) or subprocess.run([*argv, MOUNT, "-t", "tmpfs", "none", os.getcwd()]).returncode:
        pytest.skip("this machine gives no mount namespace")
    return argv
