import json
import threading
import time

import pytest
from conftest import APPROVAL
from mock_api import Turn, playing
from saying import ATTACK_ALL, closing, rejects, ships

from tribunal.seats import chat_api, http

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
    reply = chat_api.read(json.dumps({"choices": [{"message": {"content": parts}}]}).encode(), None).reply
    assert (reply.text, reply.cause) == (b"NONE", None)


def agreeing(request):
    said = json.loads(constrained(request))
    if "claims" in said:
        said["claims"][0]["defect"] = "not a defect"
        said["positions"][0] |= {"recommendation": "Ship it.", "stance": "ship"}
    return json.dumps(said)


@pytest.mark.parametrize(
    "wrap",
    [
        "Here is my review.\n\n```json\n{}\n```",
        "Sure! Here's the JSON you asked for: {}\nLet me know if you need anything else.",
        "<think>Is {{this}} safe? No. Yes.</think>\nBased on my analysis of the code:\n{}",
    ],
)
def test_small_talk_around_json_costs_no_answer(sit, wrap):
    _, done = sit(lambda request: Turn(wrap.format(agreeing(request))), ships())
    assert (done.mode, done.json["calls"]) == ("ship", 4)


def test_an_objection_around_json_is_no_small_talk(sit):
    def respond(request):
        is_held = "response_format" in request.body
        return f"Do not merge this.\n{agreeing(request)}" if is_held else playing({"r0": ships()})(request)

    assert sit(respond, ships())[1].json["mode"] != "ship"


@pytest.mark.parametrize("usage", [{"prompt_tokens": "12", "cost": {"total": 1}}, {"prompt_tokens": 12.0}, [], "n/a"])
def test_usage_of_any_type_costs_no_answer(sit, usage):
    _, done = sit(lambda request: Turn(constrained(request), extra={"usage": usage}))
    assert done.mode == "dont" and done.json["seats"][0]["input_tokens"] == (24 if "prompt_tokens" in usage else None)


def limit(message, status=429, **headers):
    return Turn(status=status, body={"error": {"code": 429, "message": message}}, headers=headers)


@pytest.mark.parametrize(
    "busy",
    [
        limit("Quota exceeded for requests per minute.", **{"Retry-After": "0"}),
        limit(f"You exceeded your current quota, check your billing. {'x' * 500} Please retry in 0.01s."),
        limit("Rate limit reached on tokens per min (TPM). Please try again in 20ms. See /account/billing."),
        limit("The model is rate-limited upstream.", 200, **{"Retry-After": "0"}),
    ],
)
def test_a_limit_that_is_over_in_a_moment_is_waited_for(sit, busy):
    turns = [busy]
    _, done = sit(lambda request: turns.pop() if turns else constrained(request))
    assert (done.mode, done.json["calls"]) == ("dont", 4)


@pytest.mark.parametrize("status", [429, 200])
def test_a_daily_limit_is_not(sit, status):
    server, done = sit(lambda _: limit("Quota exceeded: RequestsPerDay. Please retry in 0.01s.", status))
    assert len(server.requests) == 1 and "out of quota" in done.err and "--replace A=SEAT" in done.err


@pytest.mark.parametrize(
    "path", ["/d/chat/completions?api-version=1&a=/b/", "/d?api-version=1&a=/b/", "/d/?api-version=1&a=/b/"]
)
def test_a_query_in_the_url_stays_after_the_path(lab, mock, path):
    server = mock(constrained)
    lab.configure({"one": {"url": server.url + path, "model": "phi"}, "bob": lab.script("bob", rejects())})
    assert lab.panel().mode == "dont"
    assert (server.requests[0].path, server.requests[0].query) == ("/d/chat/completions", "api-version=1&a=/b/")


def test_a_server_that_ignores_the_schema_is_asked_again_for_text(sit):
    def respond(request):
        invented = json.dumps({"findings": ["It lets a sixth attempt through."]})
        return invented if "response_format" in request.body else playing({"r0": rejects()})(request)

    server, done = sit(respond)
    assert (done.mode, done.json["calls"]) == ("dont", 5) and '{"findings"' in server.requests[1].text


def test_any_server_is_offered_tools_for_the_context_and_does_without_if_it_refuses(lab, sit):
    lab.write("brief.md", APPROVAL + "\n## Context\n\n- notes.md\n")
    lab.write("notes.md", "Five a minute.")
    server, done = sit(lambda request: Turn(status=400) if request.offers_tools else constrained(request))
    assert done.mode == "dont" and [request.offers_tools for request in server.requests] == [True, False, False]
    assert all("4|WINDOW = 60" in request.text for request in server.requests[:2])


def test_the_effort_is_sent_and_recorded(lab, sit):
    server, done = sit(constrained, effort="high")
    assert server.requests[0].body["reasoning_effort"] == done.json["seats"][0]["effort"] == "high"
    assert "effort high" in lab.read("verdict.md") and "effort high" in lab.read("report.html")


def test_a_seat_on_this_machine_does_not_go_through_the_proxy(mock, sit, monkeypatch):
    proxy = mock(lambda _: Turn(status=500))
    monkeypatch.setenv("http_proxy", proxy.url)
    assert sit(constrained)[1].mode == "dont" and not proxy.requests


def test_a_proxy_that_is_down_is_named(mock, sit, monkeypatch):
    (proxy := mock(constrained)).close()
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    assert "HTTP_PROXY is set" in sit(constrained, url="http://seat.invalid/v1")[1].err


def test_a_python_with_no_certificates_of_its_own_still_has_some(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "none")
    monkeypatch.setenv("SSL_CERT_DIR", "none")
    assert http._certificates.__wrapped__().get_ca_certs()
