"""From an empty home to a verdict in two commands, with the installed wheel and the real CLIs, against the mock."""

import json
import subprocess

import pytest
from mock_api import Turn, healthy, playing
from saying import rejects
from vendors import VENDOR, sealed_off  # noqa: F401

pytestmark = [pytest.mark.vendor, pytest.mark.usefixtures("sealed_off")]
READS = {
    "claude": lambda path: {"name": "Read", "args": {"file_path": path}},
    "codex": lambda path: {"name": "exec_command", "args": {"cmd": f"cat {path}"}},
    "openrouter": lambda path: {"name": "read_file", "args": {"path": path}},
}


@pytest.mark.parametrize("only", READS)
def test_init_and_a_panel_reach_a_verdict(lab, mock, only):
    def respond(request):
        if "Round 0: answer" in request.text and "WINDOW = 60" not in request.text:
            return Turn("Reading.", call=READS[only]("limiter.py"))
        return playing({"r0": rejects()})(request)

    server, programs = mock(healthy(respond, READS[only])), lab.folder / "bin"
    env = {"HOME": str(lab.home), "PATH": str(programs), "OLLAMA_HOST": server.url}
    if only == "openrouter":
        env |= {"OPENROUTER_API_KEY": "sk-dummy-key", "OPENROUTER_BASE_URL": server.url}
    else:
        (programs / only).symlink_to(VENDOR / "node_modules/.bin" / only)
        (programs / "node").unlink(missing_ok=True)
        (programs / "node").symlink_to(VENDOR / "bin/node")
    if only == "claude":
        env |= {"ANTHROPIC_API_KEY": "sk-dummy-key", "ANTHROPIC_BASE_URL": server.url}
    if only == "codex":  # No variable gives it another address.
        provider = f'name = "mock"\nbase_url = "{server.url}/v1"\nwire_api = "responses"\nenv_key = "MOCK_KEY"'
        (lab.home / ".codex").mkdir()
        settings = f'model = "gpt-5.5"\nmodel_provider = "mock"\n[model_providers.mock]\n{provider}'
        (lab.home / ".codex/config.toml").write_text(settings)
        env |= {"MOCK_KEY": "sk-dummy-key", "PATH": f"{programs}:/usr/bin"}

    def tribunal(*args):
        argv = [VENDOR / "installed/bin/tribunal", *args]
        done = subprocess.run(argv, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=200)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "Ready." in tribunal("init", "--yes")
    result = json.loads(tribunal("panel", "-q", "Can it ship?", "limiter.py", "--approve", "--json"))
    assert (result["mode"], result["calls"], result["one_family"]) == ("dont", 4, only != "openrouter")
    assert result["claims"][0]["citation"] == "confirmed"
