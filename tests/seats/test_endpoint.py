import json
import threading
import time

import pytest
from mock_api import Turn, playing
from saying import ATTACK_ALL, closing, rejects, ships

from tribunal.seats.endpoint import read_completion

POSITION = {"recommendation": "Fix it.", "stance": "dont", "rests_on": ["1"], "counter": "It is minor."}
CLAIM = {
    "claim": "It lets a sixth attempt through.",
    "cites": [{"path": "limiter.py", "line": 8, "quote": "len(recent) > LIMIT"}],
    "evidence": "Five is not more than five.",
    "confidence": 0.9,
    "falsifier": "The sixth is refused.",
    "defect": "blocker",
}


def constrained(request):
    keys = request.body["response_format"]["json_schema"]["schema"]["properties"]
    if "same" in keys:
        return json.dumps({"same": [], "conflict": []})
    if "replies" not in keys:
        return json.dumps({"claims": [CLAIM], "positions": [POSITION], "unreadable_files": []})
    replies = {id: {"why": "Six get in.", "move": "attack", "probability": 0.1} for id in keys["replies"]["required"]}
    return json.dumps({"replies": replies, "positions": [POSITION | {"rests_on": ["M1"]}]})


@pytest.fixture
def sit(lab, mock):
    def sit(respond, rival=None, **settings):
        server = mock(respond)
        seat = {"url": f"{server.url}/v1", "model": "m", "family": "mock", "scripted": True, **settings}
        lab.configure({"server": seat, "bob": lab.script("bob", rival or rejects())})
        return server, lab.panel()

    return sit


def test_an_endpoint_is_held_to_a_schema_in_every_step(lab, sit, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-dummy-key")
    server, done = sit(constrained, {"r0": ships(), "r1": ATTACK_ALL + closing("ship")}, key_env="MY_KEY")
    assert (done.mode, done.claims["A1"]["citation"], done.claims["A1"]["severity"]) == (
        "human-call",
        "confirmed",
        "blocker",
    )
    assert done.claims["B1"]["rebuttals"][0]["text"] == "Six get in."
    assert done.json["seats"][0].items() >= {"model": "m-served", "input_tokens": 3000, "cost_usd": None}.items()
    assert server.requests[0].headers["Authorization"] == "Bearer sk-dummy-key"
    assert "8|    if len(recent) > LIMIT:" in server.requests[0].text


def test_an_endpoint_that_takes_no_schema_is_asked_for_text(lab, sit):
    def respond(request):
        refusal = Turn(status=400, body={"error": {"message": "response_format is not supported"}})
        return refusal if "response_format" in request.body else playing({"r0": rejects()})(request)

    server, done = sit(respond)
    assert (done.mode, done.json["calls"], len(server.requests)) == ("dont", 4, 3)
    assert "CLAIM: <one point" in lab.read("calls/r0-A.prompt.md")


def test_retry_after_is_honoured(sit):
    times = []

    def respond(request):
        times.append(time.monotonic())
        return Turn(status=429, headers={"Retry-After": "1"}) if len(times) == 1 else constrained(request)

    assert sit(respond)[1].mode == "dont"
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("turn", "cause", "requests"),
    [
        (Turn(status=401), "not logged in", 1),
        (Turn(status=429, quota=True), "out of quota", 1),
        (Turn(status=429, headers={"Retry-After": "86400"}), "rate limit", 1),
        (Turn(ships(), stop="length"), "cut off", 2),
        (Turn(ships(), stop="refuse"), "refused", 1),
        (Turn(""), "empty", 2),
        (Turn(body={"choices": []}), "no chat completion", 2),
        (Turn(json.dumps({"positions": [POSITION], "findings": [CLAIM]})), "unknown field", 2),
        (Turn(ships(), extra={"system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": 50}}), "read only 50", 1),
    ],
)
def test_an_endpoints_failure_is_named_and_never_an_answer(sit, turn, cause, requests):
    server, done = sit(lambda _: turn, ships())
    assert (done.code, len(server.requests)) == (3, requests)
    assert cause in done.err


def test_an_endpoint_that_hangs_meets_its_deadline(sit):
    released = threading.Event()
    _, done = sit(lambda _: released.wait() and "", timeout=0.3)
    released.set()
    assert done.code == 3 and "timed out" in done.err


def test_a_key_that_an_error_repeats_stays_out_of_the_record(lab, sit, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-dummy-key")
    _, done = sit(lambda _: Turn(status=401, body={"error": "bad key sk-dummy-key"}), key_env="MY_KEY")
    assert "$MY_KEY" in done.err and "sk-dummy-key" not in lab.read("journal.jsonl") + done.err + done.out


def test_content_that_comes_as_parts_is_joined_without_the_reasoning():
    parts = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "NO"}, {"text": "NE"}]
    reply = read_completion(json.dumps({"choices": [{"message": {"content": parts}}]}).encode(), None)
    assert (reply.text, reply.cause) == (b"NONE", None)
