import asyncio
import contextlib
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import drafting_seat
import psutil
import pytest
import scripted_seat
from mock_api import Mock
from saying import LIMITER

from tribunal import cli
from tribunal.seats import command, launcher

pytest_plugins = ["browsing", "drafting", "github_change", "reviewing"]

REPO = Path(__file__).parent.parent
DATA = os.environ.get("SAMPLE_DATA") and os.path.abspath(os.environ["SAMPLE_DATA"])
PROXIES = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
THE_USERS = ("XDG_", "GIT_", "TRIBUNAL_", "CODEX_", "CLAUDE_", "ANTHROPIC_", "AZURE_", "GOOGLE_", "GROK_", "AWS_")
NEEDED = "node git sh bash env cat cp rm ls grep find sleep touch head yes chmod mkdir dirname uname sed bwrap"
TOOLS = [Path(found) for name in NEEDED.split() if (found := shutil.which(name))]
SEAT = [sys.executable, "-S", "-I", str(REPO / "tests/support/scripted_seat.py")]
OLDER_PROCESSES, ALL_PROCESSES = set(psutil.pids()), psutil.pids
APPROVAL = "# Limiter\n\n## Question\n\nCan it ship?\n\n## Kind\n\napproval\n\n## Artifacts\n\n- limiter.py\n"
CHOICE = APPROVAL.replace("## Kind\n\napproval", "## Options\n\n- A) Keep it in memory\n- B) Move it to Redis")
OPEN = APPROVAL.replace("## Kind\n\napproval\n\n", "")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def mode(self):
        assert self.json["state"] == "done", self.err
        return self.json["mode"]

    @property
    def claims(self):
        return {claim["id"]: claim for claim in self.json["claims"]}

    @property
    def statuses(self):
        return {id: claim["status"] for id, claim in self.claims.items()}

    @property
    def bars(self):
        return " | ".join(bar for question in self.json["questions"] for bar in question["bars"])

    def refused(self, *words):
        """One line, exit 2, and it names the cause."""
        assert (self.code, self.out, len(self.err.splitlines())) == (2, "", 1), self.err
        assert all(word in self.err for word in words), self.err
        return True


class Lab:
    """A project, a user with a throwaway home, and scripted seats."""

    tampers = False

    def __init__(self, folder):
        self.folder, self.project, self.home = folder, folder / "project", folder / "home"
        self.config = self.home / ".config/tribunal/config.yaml"
        self.write("limiter.py", LIMITER)
        self.write("brief.md", APPROVAL)

    def write(self, name, content):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def script(self, name, script):
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps({"r0": script} if isinstance(script, str | list) else script))
        return {"command": [*SEAT, str(path)], "family": f"script-{name}", "scripted": True}

    def configure(self, seats, **more):
        self.config.parent.mkdir(parents=True, exist_ok=True)
        self.config.write_text(json.dumps({"seats": seats, **more}))

    def seat(self, **scripts):
        self.configure({name: self.script(name, script) for name, script in scripts.items()})

    def run(self, *args, stdin=""):
        out, err = io.StringIO(), io.StringIO()
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
        argv, sys.argv = sys.argv, ["tribunal", *map(str, args)]
        before, sys.stdin = (
            sys.stdin,
            io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode())),
        )
        try:
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as stop:
                cli.main()
        finally:
            sys.argv, sys.stdin = argv, before
            for number, handler in handlers.items():
                signal.signal(number, handler)
        return Outcome(stop.value.code, out.getvalue(), err.getvalue())

    def spawn(self, *args, **env):
        argv = [sys.executable, "-m", "tribunal", *map(str, args)]
        return subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=os.environ | env)

    def panel(self, *args, brief=None, **scripts):
        """Whatever else a test is about, the run that it makes must lint clean and verify."""
        if scripts:
            self.seat(**scripts)
        if brief:
            self.write("brief.md", brief)
        done = self.run("panel", "brief.md", "--json", *args)
        if done.out and "run" in done.json and not self.tampers:
            verified = self.run("verify", done.json["run"])
            assert verified.code == 0, verified.out + verified.err
        return done

    def calls(self, name, step=None, which="begun"):
        path = self.folder / f"{name}.json.{which}"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [call for call in map(json.loads, lines) if step in (None, call["step"])]

    def prompt(self, name, step):
        return self.calls(name, step)[-1]["prompt"]

    @property
    def latest(self):
        return max((self.project / ".tribunal").glob("*/journal.jsonl"), key=lambda p: p.stat().st_mtime_ns).parent

    def read(self, name):
        return (self.latest / name).read_text("utf-8")

    def git(self, *args, check=True):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"]
        quick = ["-c", "maintenance.auto=false", "-c", "core.fsync=none"]
        return subprocess.run(["git", *who, *quick, *args], check=check, capture_output=True, text=True)

    def commit(self):
        self.git("init")
        self.git("add", "-A")
        self.git("commit", "-m", "work")
        return self.git("rev-parse", "HEAD").stdout.strip()


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    """Every test has it, so that none can reach the user's config, logins or CLIs."""
    lab = Lab(tmp_path.resolve())
    for name in list(os.environ):
        if name.startswith(THE_USERS) or name.lower().endswith(("_proxy", "_api_key", "_base_url")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("OLLAMA_HOST", "none://here")  # Or `init` would ask the user's own server for its models.
    for name in ("home", "tmp", "bin"):
        (tmp_path / name).mkdir()
    (tmp_path / "bin/python3").symlink_to(os.path.realpath(sys.executable))
    for tool in TOOLS:
        (tmp_path / "bin" / tool.name).symlink_to(tool)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(lab.home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(lab.home / ".config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(lab.home / ".cache"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(lab.project)
    # For speed. A command that a test spawns still syncs its files, and searches every process for strays.
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(psutil, "pids", lambda: [pid for pid in ALL_PROCESSES() if pid not in OLDER_PROCESSES])
    return lab


@pytest.fixture(autouse=True)
def seats_without_processes(request, monkeypatch):
    """A scripted reply that is only text is given from here, except in the tests that are about processes."""
    programs = {program.__file__: program for program in (scripted_seat, drafting_seat)}

    async def launch(argv, *, cwd, env, stdin, **more):
        await asyncio.sleep(0)
        program = programs.get(argv[3]) if len(argv) == 5 else None
        said = program.answer(argv[4], env["TRIBUNAL_STEP"], stdin.decode(), str(cwd)) if program else None
        if said is None:
            return await launcher.launch(argv, cwd=cwd, env=env, stdin=stdin, **more)
        return launcher.Exit(0, said.encode(errors="surrogateescape"), b"")

    if request.path.parent.name not in ("runs", "seats"):
        monkeypatch.setattr(command, "launch", launch)


@pytest.fixture
def data():
    """Sample data that is kept outside the project. Its tests skip where it is absent."""
    if not DATA or not Path(DATA).is_dir():
        pytest.skip("SAMPLE_DATA names no folder")
    return Path(DATA)


@pytest.fixture
def online(monkeypatch):
    """For a test that downloads: the user's proxies come back."""
    for name, value in PROXIES.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def mock():
    started = []
    yield lambda respond: started.append(Mock(respond)) or started[-1]
    for server in started:
        server.close()


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return True


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
