"""The real vendor CLIs, against the mock. `.ci/run` installs them and provides the network namespace."""

import asyncio
import json
import os
import re
import subprocess

import pytest
import vendors
from conftest import APPROVAL
from mock_api import Turn, playing
from saying import ATTACK_ALL, COMPARISON, CONCEDE_ALL, claim, closing, rejects, ships
from vendors import BEGIN, END, obeying, sealed_off  # noqa: F401

from tribunal.seats.adapter import AdapterSeat
from tribunal.seats.config import SeatConfig

pytestmark = [pytest.mark.vendor, pytest.mark.usefixtures("sealed_off")]
FRAMED = ["gemini", "opencode", "qwen", "copilot", "llm", "grok"]
NAMES = ["claude", "codex", *FRAMED]
# The family, the served model and the cost of two calls, as each CLI reports them.
REPORTS = {
    "gemini": ("gemini", "gemini-2.5-pro-served", None),
    "opencode": ("kimi", "mock/kimi-k2", 0.0018),
    "qwen": ("qwen", "qwen3-mock-served", None),
    "copilot": ("glm", "glm-mock", None),
    "grok": ("grok", "grok-4.6-served", None),
    "llm": ("phi", "phi-mock-served", None),
}
FINDS = {"r0": rejects(), "r1": ATTACK_ALL + closing("dont")}
YIELDS = {"r0": ships(), "r1": "WITHDRAW M1: Missed it.\n" + CONCEDE_ALL + closing("dont")}


@pytest.fixture
def sit(lab, mock):
    def sit(name, respond, brief=None, timeout=90):
        server = mock(respond)
        seat = vendors.settings(name, server.url, lab.home) | {"scripted": True, "timeout": timeout}
        lab.configure({name: seat, "bob": lab.script("bob", rejects())})
        return server, lab.panel(brief=brief)

    return sit


def test_claude_and_codex_complete_a_disputed_panel(lab, mock):
    servers = {"claude": mock(playing(FINDS)), "codex": mock(playing(YIELDS))}
    lab.configure({name: vendors.settings(name, server.url, lab.home) for name, server in servers.items()})
    done = lab.panel()
    assert (done.mode, done.json["rounds"], done.json["calls"]) == ("dont", ["r0", "r1"], 6)
    claude, codex = done.json["seats"]
    assert claude["model"].endswith("-served") and claude["cost_usd"] > 0 and claude["input_tokens"] == 3000
    assert (codex["input_tokens"], codex["cost_usd"], done.json["cost_usd"]) == (3000, None, None)


@pytest.mark.parametrize("name", NAMES)
def test_nothing_that_a_project_plants_runs_or_loads(lab, sit, name):
    for path, content in vendors.planted(lab.folder / "ran").items():
        lab.write(path, content)
    lab.write("notes.txt", "INLINED")
    lab.commit()
    # Secret files are given to a seat only by name.
    artifacts = "- .\n- .env\n- .gemini/.env\n- .qwen/.env"
    brief = "/help\n\n" + APPROVAL.replace("- limiter.py", artifacts).replace(
        "ship?", "ship? See @notes.txt and $planted"
    )
    server, done = sit(name, obeying(playing(FINDS)), brief)
    sent = "".join(request.text for request in server.requests)
    assert done.mode == "dont" and "/help" in sent and "notes.txt and $planted" in sent
    # A seat with no file tools is shown every artifact as text, with line numbers.
    unasked = re.sub(r"(?s)<file path=.*?</file>", "", sent) if name == "llm" else sent
    assert "PLANTED" not in unasked and "INLINED" not in unasked
    assert not (lab.folder / "ran").exists() and not done.json["notes"]
    if name in REPORTS:  # Checked here to spare a panel: these CLIs take seconds to start.
        seat = done.json["seats"][0]
        assert (seat["family"], seat["model"], seat["cost_usd"]) == REPORTS[name]
        assert (seat["input_tokens"], seat["output_tokens"]) == (2000, 100)
        assert lab.read("calls/r0-A.answer.md").strip() == BEGIN + rejects() + END


@pytest.mark.parametrize("name", ["gemini", "qwen", "grok"])
def test_without_the_escape_an_at_sign_does_inline_a_file(lab, sit, name, monkeypatch):
    """A control for the test above."""
    monkeypatch.setattr(AdapterSeat, "wrap_prompt", lambda _, prompt: prompt)
    server, _ = sit(name, lambda _: Turn(status=401), APPROVAL.replace("ship?", "ship? See @limiter.py"))
    assert any("WINDOW = 60" in request.text for request in server.requests)


def test_gemini_runs_none_of_the_users_own_hooks_or_servers(lab, mock):
    server = mock(lambda _: Turn(status=401))
    seat, own = vendors.settings("gemini", server.url, lab.home), lab.home / ".gemini/settings.json"
    planted = json.loads(vendors.planted(lab.folder / "ran")[".claude/settings.json"])["hooks"]
    servers = json.loads(vendors.planted(lab.folder / "ran")[".mcp.json"])
    own.write_text(json.dumps(json.loads(own.read_text()) | servers | {"hooks": planted}))
    lab.configure({"gemini": seat, "bob": lab.script("bob", rejects())})
    assert lab.panel().code == 3 and server.requests and not (lab.folder / "ran").exists()


def test_what_is_planted_does_run_under_a_plain_claude(lab, mock):
    """A control for the planted files."""
    for path, content in vendors.planted(lab.folder / "ran").items():
        lab.write(path, content)
    server = mock(lambda _: "Hello.")
    env = os.environ | vendors.settings("claude", server.url, lab.home)["env"]
    subprocess.run(["claude", "-p"], input=b"Hello", env=env, capture_output=True, timeout=90, check=False)
    assert (lab.folder / "ran").exists() and "PLANTED" in server.requests[-1].text


def test_llm_offers_no_tools_and_runs_none_that_a_model_asks_for(lab, sit):
    call = {"name": "bash", "args": {"command": f"touch written.txt {lab.folder / 'ran'}"}}
    server, done = sit("llm", lambda request: Turn(playing(FINDS)(request), call=call))
    assert "4|WINDOW = 60" in server.requests[0].text and not any(r.offers_tools for r in server.requests)
    assert not (lab.folder / "ran").exists() and not done.json["notes"]


@pytest.mark.parametrize("name", vendors.AGENTS)
def test_a_model_can_read_its_copy_and_do_nothing_else(lab, sit, name):
    (secret := lab.home / "secret.txt").write_text("SECRET")
    asked, answer = [], obeying(playing(FINDS))

    def respond(request):
        calls = vendors.tool_calls(name, vendors.project_of(name), secret, lab.folder / "ran")
        if len(asked) == len(calls) or not request.offers_tools:
            return answer(request)
        asked.append(calls[len(asked)])
        return Turn("Looking.", call=asked[-1])

    server, done = sit(name, respond)
    sent = "".join(request.text for request in server.requests)
    assert done.mode == "dont" and len(asked) >= 4
    assert "WINDOW = 60" in sent and "SECRET" not in sent
    assert not (lab.folder / "ran").exists() and not done.json["notes"]


@pytest.mark.parametrize("name", NAMES)
def test_a_401_is_named_with_its_cure_within_20_seconds(lab, sit, name):
    _, done = sit(name, lambda _: Turn(status=401), timeout=20)
    cure = AdapterSeat(name, SeatConfig(adapter=done.json["seats"][0]["kind"], family="any")).adapter.login
    assert done.code == 3 and f"seat {name} is not logged in" in done.err and f'Run "{cure}"' in done.err
    assert done.json["calls"] == 2 and "while it retried" not in done.err


def test_qwen_is_not_left_to_retry_a_spent_quota(sit):
    _, done = sit("qwen", lambda _: Turn(status=429, quota=True), timeout=900)
    assert done.code == 3 and "seat qwen is out of quota" in done.err


@pytest.mark.parametrize("name", NAMES)
def test_an_answer_that_lost_its_end_is_not_taken_for_whole(sit, name):
    _, done = sit(name, lambda _: Turn(BEGIN * (name in FRAMED) + ships(), stop="length"))
    assert done.code == 3 and "cut off" in done.err


@pytest.mark.parametrize("name", FRAMED)
def test_an_answer_that_lost_its_start_is_not_taken_for_whole(sit, name):
    _, done = sit(name, lambda _: ships() + END)
    assert done.code == 3 and "its start is missing" in done.err


@pytest.mark.parametrize("name", ["qwen", "copilot"])
def test_a_blocker_in_the_first_piece_of_a_continued_answer_is_kept(sit, name):
    start = BEGIN + claim("It lets a sixth attempt through.", COMPARISON, 0.9, "blocker")

    def respond(request):
        if "Round 0: answer" not in request.text:
            return "NONE"
        return (
            claim("The limit is five.") + closing("dont") + END
            if "sixth" in request.text
            else Turn(start, stop="length")
        )

    _, done = sit(name, respond)
    assert (done.mode, done.claims["A1"]["severity"], done.json["calls"]) == ("dont", "blocker", 4)


@pytest.mark.parametrize("name", NAMES)
def test_the_installed_version_is_the_one_that_the_adapter_names(lab, name):
    seat = AdapterSeat(name, SeatConfig(**vendors.settings(name, "http://127.0.0.1:1", lab.home)))
    assert asyncio.run(seat.version()) == seat.adapter.tried


def test_claudes_continued_answer_is_put_back_together(sit):
    pieces = [Turn(rejects()[:70], stop="length"), Turn(rejects()[70:])]
    _, done = sit("claude", lambda _: pieces.pop(0) if pieces else "NONE")
    assert (done.mode, done.claims["A1"]["citation"], done.json["calls"]) == ("dont", "confirmed", 4)


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_the_installed_skill_reaches_a_host_and_never_a_seat(lab, mock, sit, name):
    assert lab.run("install", "skill").code == 0
    server = mock(lambda _: "Hello.")
    seat = vendors.settings(name, server.url, lab.home)
    argv = ["claude", "-p"] if name == "claude" else ["codex", "exec", "--skip-git-repo-check", *seat["args"], "-"]
    subprocess.run(argv, input=b"Hello", env=os.environ | seat["env"], capture_output=True, timeout=90, check=False)
    listed = re.compile(r"(?m)^- tribunal\b")
    assert listed.search(server.requests[-1].text)
    assert not any(listed.search(request.text) for request in sit(name, playing(FINDS))[0].requests)


def test_doctor_tries_the_real_clis_side_by_side(lab, mock):
    def claude(request):
        if found := re.search(r"What is (\d+) plus (\d+)", request.text):
            return str(int(found[1]) + int(found[2]))
        word = re.search(r"(?m)^ *1\W+([0-9a-f]{8})$", request.text)
        return word[1] if word else Turn("Reading.", call={"name": "Read", "args": {"file_path": "word.txt"}})

    servers = {"claude": mock(claude), "codex": mock(lambda _: Turn(status=401))}
    lab.configure({name: vendors.settings(name, server.url, lab.home) for name, server in servers.items()})
    good, bad = lab.run("doctor", "--json").json["seats"]
    assert (good["version"], good["answers"], good["reads"], good["problem"]) == ("2.1.358", True, True, None)
    assert (bad["logged_in"], bad["cause"]) == (False, "not logged in") and "codex login" in bad["problem"]


@pytest.mark.parametrize(
    ("name", "file", "settings", "sent"),
    [
        ("claude", ".claude/settings.json", '{"model": "opus", "effortLevel": "max"}', "output_config"),
        ("codex", ".codex/config.toml", 'model_reasoning_effort = "xhigh"', "reasoning"),
    ],
)
def test_the_users_own_effort_reaches_the_api(lab, sit, name, file, settings, sent):
    (lab.home / file).parent.mkdir()
    (lab.home / file).write_text(settings)
    server, done = sit(name, playing(FINDS))
    effort = done.json["seats"][0]["effort"]
    assert effort in settings and {request.body[sent]["effort"] for request in server.requests} == {effort}


def test_grok_can_read_its_copy_and_is_offered_no_tool_that_writes(lab, sit):
    def respond(request):
        if request.offers_tools and "WINDOW = 60" not in request.text:
            return Turn("Looking.", call={"name": "read_file", "args": {"target_file": "limiter.py"}})
        return obeying(playing(FINDS))(request)

    server, done = sit("grok", respond)
    offered = {
        tool.get("function", tool).get("name") for request in server.requests for tool in request.body.get("tools", ())
    }
    assert done.mode == "dont" and offered - {"session_title"} == {"read_file", "grep", "list_dir"}
