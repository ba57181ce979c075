"""The Ollama seat: against the mock, and then against a real server with a model too small to review anything."""

import json
import os
import socket
import subprocess

import pytest
from conftest import APPROVAL, until
from mock_api import Turn
from saying import ATTACK_ALL, closing, rejects, ships
from vendors import VENDOR, sealed_off  # noqa: F401

from tribunal.seats.launcher import tethered

RIVAL = {"r0": rejects(), "r1": ATTACK_ALL + closing("dont"), "r2": ATTACK_ALL + closing("dont")}
WHOLE = {"model": "qwen3:8b", "done_reason": "stop", "prompt_eval_count": 1000, "eval_count": 50}


def sit(lab, host, *args, brief=None, **settings):
    seat = {"adapter": "ollama", "model": "qwen3", "env": {"OLLAMA_HOST": host}, **settings}
    lab.configure({"own": seat, "bob": lab.script("bob", RIVAL)})
    return lab.panel(*args, brief=brief)


def saying(text, **more):
    return Turn(body={**WHOLE, "message": {"content": text}, **more})


def test_it_sets_the_context_and_the_schema_and_forbids_cutting(lab, mock):
    server = mock(lambda request: saying(rejects() if "Round 0" in request.text else "NONE"))
    done = sit(lab, server.url.removeprefix("http://"), context=4096)
    sent, seat = server.requests[0].body, done.json["seats"][0]
    assert (sent["options"]["num_ctx"], sent["truncate"], sent["shift"]) == (4096, False, False)
    assert "claims" in sent["format"]["properties"] and done.mode == "dont"
    assert (seat["family"], seat["model"], seat["input_tokens"], seat["cost_usd"]) == ("qwen", "qwen3:8b", 2000, None)


@pytest.mark.parametrize(
    ("turn", "told"),
    [
        (saying(ships(), done_reason="length"), "was cut off"),
        (saying(ships(), done_reason=None), "was cut off"),
        (saying(ships(), prompt_eval_count=8192), "read only 8192 tokens"),
        (saying(ships(), prompt_eval_count=20), "read only 20 tokens"),
        (Turn(status=404, body={"error": "model 'qwen3' not found"}), 'Run "ollama pull qwen3"'),
        (Turn(body={"hello": "world"}), "no chat answer"),
    ],
)
def test_what_is_not_a_whole_answer_to_the_whole_prompt_stops_the_run(lab, mock, turn, told):
    done = sit(lab, mock(lambda _: turn).url)
    assert done.code == 3 and told in done.err


def test_bad_settings_are_refused(lab):
    assert sit(lab, "ftp://127.0.0.1").refused("OLLAMA_HOST")
    assert sit(lab, "127.0.0.1:1", model=None).refused("needs a model")


@pytest.fixture
def host(lab, sealed_off):  # noqa: F811
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(address) == 0

    env = os.environ | {"OLLAMA_HOST": f"127.0.0.1:{address[1]}", "OLLAMA_NO_CLOUD": "1"}
    turns = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
    # One thread, since the tests run side by side and threads that spin for a shared core crawl.
    lines = [f"FROM {(VENDOR / 'tiny.gguf').resolve()}", f'TEMPLATE """{turns}"""', "PARAMETER num_thread 1"]
    (recipe := lab.folder / "Modelfile").write_text("\n".join([*lines, "PARAMETER temperature 0"]))
    server = subprocess.Popen(["ollama", "serve"], env=env, start_new_session=True)
    with server, tethered(server.pid, lab.folder):
        until(listens)
        subprocess.run(["ollama", "create", "smollm2", "-f", recipe], env=env, check=True, capture_output=True)
        yield env["OLLAMA_HOST"]


@pytest.mark.vendor
def test_a_real_server_answers_under_a_schema(lab, host):
    brief = APPROVAL + "## Output contract\nAt most 1 claims.\n"
    seat = sit(lab, host, "--max-calls", 2, brief=brief, model="smollm2", context=4096).json["seats"][0]
    assert json.loads(lab.read("calls/r0-A.answer.md")).keys() == {"claims", "positions", "unreadable_files"}
    assert seat["family"] == "smollm" and seat["input_tokens"] > 200 and seat["output_tokens"] > 0


@pytest.mark.vendor
@pytest.mark.parametrize(("digits", "context"), [(4500, 4096), (9000, 100_000)], ids=["as set", "the model's own"])
def test_a_real_server_refuses_a_prompt_past_its_context(lab, host, digits, context):
    """Each digit is a token, so these pass the estimate that is made before a call."""
    lab.write("limiter.py", (lab.project / "limiter.py").read_text() + f"SEED = {'7' * digits}\n")
    done = sit(lab, host, model="smollm2", context=context)
    assert done.code == 3 and "went over a size limit" in done.err and "context length" in done.err
    assert lab.read("calls/r0-A.answer.md") == "" and done.json["calls"] == 2
