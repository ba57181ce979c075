"""`tribunal init`. Stand-ins take the CLIs' places, and a mock the APIs'."""

import sys

import pexpect
import pytest
from mock_api import Turn, healthy, playing
from saying import rejects
from stand_ins import stand_in

from tribunal.seats import config

CLI = """if "status" in args:
    sys.exit({status})
import re
prompt = sys.stdin.read()
found = re.search(r"(\\d+) plus (\\d+)", prompt)
answer = str(int(found[1]) + int(found[2])) if found else open("word.txt").read() if step == "doctor" else answer
print(json.dumps([
    dict(type="result", result=answer, num_turns=1),
    dict(type="item.completed", item=dict(type="agent_message", text=answer)),
    dict(type="turn.completed"),
]))"""


def install(lab, *names, logged_in=True):
    for name in names:
        stand_in(lab, name, CLI.format(status=int(not logged_in)))


@pytest.fixture
def key(mock, monkeypatch):
    server = mock(healthy(playing({"r0": rejects()}), lambda path: {"name": "read_file", "args": {"path": path}}))
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-dummy-key")
    monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
    return server


def written():
    found = config.load(None)
    return list(found.seats), found.one_family, found.checks


def test_two_clis_are_seated_and_a_leftover_one_and_a_key_are_not(lab, key):
    install(lab, "claude", "codex", "gemini")
    done = lab.run("init", "--yes")
    assert (done.code, written(), key.requests) == (0, (["claude", "codex"], False, "off"), [])
    assert "OPENROUTER_API_KEY is set" in done.out and "Ready." in done.out and lab.panel().mode == "dont"


def test_one_cli_is_seated_twice_and_the_user_is_told(lab, key):
    install(lab, "codex")
    install(lab, "claude", logged_in=False)
    done = lab.run("init")
    assert (done.code, written(), key.requests) == (0, (["codex", "codex-2"], True, "off"), [])
    assert all(words in done.out for words in ("claude auth login", "one model family", "KEY is not used"))
    assert lab.panel().json["one_family"]


def test_a_key_alone_needs_a_yes_and_is_never_written_down(lab, key):
    asked = lab.run("init")
    assert asked.code == 2 and "--yes" in asked.err and not lab.config.exists() and not key.requests
    done = lab.run("init", "--yes")
    assert (done.code, written()) == (0, (["openrouter-claude", "openrouter-gpt"], False, "off"))
    assert "sk-dummy" not in lab.config.read_text() + done.out and lab.panel().mode == "dont"


def test_a_cli_that_is_set_up_with_a_key_gets_that_key(lab, monkeypatch):
    install(lab, "claude", logged_in=False)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-dummy-key")
    assert lab.run("init", "--yes").code == 0
    assert [(seat.adapter, seat.own_login) for seat in config.load(None).seats.values()] == [("claude-code", True)] * 2


def test_ollamas_largest_models_of_two_families_are_seated(lab, mock, monkeypatch):
    def respond(request):
        return Turn(body={"message": {"content": healthy(None, None)(request)}, "done_reason": "stop"})

    server = mock(respond)
    sizes = {"qwen3:8b": 5, "qwen3:30b": 18, "qwen3-embedding:8b": 30, "gemma3:12b": 8, "unheard-of": 40}
    server.models = [{"name": name, "size": size} for name, size in sizes.items()]
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    assert lab.run("init").code == 0
    assert [seat.model for seat in config.load(None).seats.values()] == ["qwen3:30b", "gemma3:12b"]


def test_with_nothing_it_says_what_would_do(lab):
    done = lab.run("init", "--yes")
    assert done.code == 2 and "OPENROUTER_API_KEY" in done.err and not lab.config.exists()


def test_a_config_is_kept_unless_forced_and_then_loses_only_its_seats(lab, key):
    install(lab, "claude", "codex")
    before = "# Mine.\r\nCheck-Timeout: 5 # slow\r\nSeats:\r\n  a: {adapter: codex-cli}\r\none_family: true\r\n"
    lab.config.parent.mkdir(parents=True)
    lab.config.write_bytes(before.encode())
    assert "--force" in lab.run("init").out and "--force" in lab.run("init", "--seat", "claude").err
    assert lab.config.read_bytes() == before.encode()
    assert lab.run("init", "--force", "--seat", "a:gpt-6", "--seat", "openrouter:x-ai/grok-5").code == 0
    assert written() == (["a", "openrouter"], False, "off") and config.load(None).seats["a"].model == "gpt-6"
    assert lab.config.read_text().startswith("# Mine.\nCheck-Timeout: 5 # slow\n")
    assert lab.config.with_name("config.yaml.1.bak").read_bytes() == before.encode()


@pytest.mark.slow
def test_in_a_terminal_it_asks_about_the_key_the_seats_and_checks(lab, key):
    install(lab, "claude")
    with pexpect.spawn(sys.executable, ["-m", "tribunal", "init"], timeout=60) as terminal:
        for question in ("Use OPENROUTER_API_KEY", "Seat claude and openrouter-gpt", "in the sandbox"):
            terminal.expect(question)
            terminal.sendline("y")
        terminal.expect("Ready.")
    assert written() == (["claude", "openrouter-gpt"], False, "sandbox")


def test_force_mends_a_config_with_a_bad_seat_and_no_variables_value_is_printed(lab):
    install(lab, "claude")
    lab.configure({"a": {"adapter": "claude-code", "env": {"KEY": "sk-dummy-key"}}, "b": {"modle": "x"}})
    done = lab.run("init", "--force", "--seat", "a")
    assert done.code == 0 and "sk-dummy" not in done.out and "sk-dummy-key" in lab.config.read_text()
