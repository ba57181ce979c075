"""`short_form`: the review of a change for a small model."""

import json

import pytest
from saying import LIMITER

SAID = {"ann": ("BURST = 2", "Nothing reads BURST."), "bob": ("SLACK = 'none'", "SLACK is a string.")}


def asked(request):
    return request.body["response_format"]["json_schema"]["schema"]["properties"]


def respond(request):
    keys, position = asked(request), {"stance": "dont", "recommendation": "Take it out."}
    if "same" in keys:
        return json.dumps({"same": [], "conflict": []})
    if "claims" not in keys:
        reply = {"why": "It is so.", "move": "concede", "probability": 0.9}
        replies = dict.fromkeys(keys["replies"]["required"], reply)
        return json.dumps({"replies": replies, "positions": [position]})
    quote, words = SAID[request.body["model"]]
    cites = [{"path": ".review/change.diff", "quote": quote, "line": 1}]
    claim = {"cites": cites, "claim": words, "falsifier": "It works.", "confidence": 0.7, "defect": "major"}
    return json.dumps({"claims": [claim], "positions": [position]})


@pytest.fixture
def server(lab, mock):
    server = mock(respond)
    seat = {"url": f"{server.url}/v1", "scripted": True, "short_form": True, "files": False}
    lab.configure({name: seat | {"model": name, "family": name} for name in SAID})
    lab.commit()
    lab.write("limiter.py", f"{LIMITER}\nBURST = 2\nSLACK = 'none'\n")
    return server


def test_each_seat_picks_one_changed_line_and_none_can_approve_or_merge_claims(lab, server):
    done = lab.run("panel", "--diff", "--json")
    assert done.mode == "dont" and lab.run("verify").code == 0
    assert sorted((each["path"], each["line"]) for each in done.json["findings"]) == [
        ("limiter.py", 12),
        ("limiter.py", 13),
    ]
    forms = list(map(asked, server.requests))
    claims = forms[0]["claims"]
    assert claims["maxItems"] == 1 and "check" not in claims["items"]["properties"]
    assert claims["items"]["properties"]["cites"]["items"]["properties"]["quote"]["enum"] == [
        q for q, _ in SAID.values()
    ]
    assert [form["same"]["maxItems"] for form in forms if "same" in form] == [0, 0]
    stances = [form["positions"]["items"]["properties"]["stance"]["enum"] for form in forms if "positions" in form]
    assert stances == [["dont", "human-call"]] * 4


def test_anything_but_a_change_gets_the_full_form(lab, server):
    lab.panel("--max-calls", 2)
    assert "unreadable_files" in asked(server.requests[0]) and "Round 0" in server.requests[0].text


def test_a_seat_that_cannot_be_held_to_a_schema_is_refused_it(lab):
    lab.configure({"ann": {"command": ["cat"], "family": "a", "short_form": True}})
    assert lab.run("doctor").refused("short_form is for a local model or an endpoint")
