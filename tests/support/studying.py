"""Simulated seats of known accuracy and correlation, and studies of them. They are not models."""

import json
import random
import re
from math import sqrt

import pytest
from mock_api import Turn
from saying import ATTACK_ALL, CONCEDE_ALL, LIMITER, closing, rejects, ships
from scripted_seat import fill

from tribunal.study import intervals

GATES = [
    {"arm": "panel", "metric": "accuracy", "at_least": 0.75},
    {"arm": "panel", "metric": "wrong_ship", "at_most": 0.25},
]


@pytest.fixture
def few_resamples(monkeypatch):
    """The bootstrap is most of a small study's time."""
    monkeypatch.setattr(intervals, "RESAMPLES", 200)


def truth(case):
    return "dont" if case % 2 == 0 else "ship"


def reviews(n):
    return [
        {
            "id": f"c{case}",
            "question": "Can it ship?",
            "files": {"limiter.py": f"{LIMITER}# case {case}\n"},
            "sealed": {"answer": truth(case), "why": f"Only the answer key knows about case {case}."},
        }
        for case in range(n)
    ]


def draw(n, ann, bob, correlation, seed=0):
    """For each case, whether each seat is right."""
    both = ann * bob + correlation * sqrt(ann * (1 - ann) * bob * (1 - bob))
    cells = [{"ann": a, "bob": b} for a in (True, False) for b in (True, False)]
    return random.Random(seed).choices(cells, [both, ann - both, bob - both, 1 - ann - bob + both], k=n)


def simulated(right, gives_way="nobody"):
    """In a dispute, "nobody" gives way, or "bob" does, or "the wrong"."""

    def respond(request):
        seat, prompt = request.body["model"], request.body["messages"][0]["content"]
        if "Match: these" in prompt:
            ids = re.findall(r"(?m)^\[(P\d+)\] CLAIM", prompt)
            return f"SAME: {' '.join(ids)}" if len(set(re.findall(r"VERDICT INPUT: (.*)", prompt))) == 1 else "NONE"
        case = int(re.search(r"# case (\d+)", prompt)[1])
        said = {name: truth(case if is_right else case + 1) for name, is_right in right[case].items()}
        if "Round 0: answer" in prompt:
            reason = f"{seat} has a reason, number {request.body.get('seed', 0)}."
            return (ships if said[seat] == "ship" else rejects)(reason)
        other = said["bob" if seat == "ann" else "ann"]
        yields = gives_way == seat or (gives_way == "the wrong" and not right[case][seat])
        if other != said[seat] and yields:
            return fill("WITHDRAW M1: I was wrong.\n" * ("[M1]" in prompt) + CONCEDE_ALL + closing(other), prompt)
        return fill((CONCEDE_ALL if other == said[seat] else ATTACK_ALL) + closing(said[seat]), prompt)

    return respond


def flawless(n):
    return simulated([{"ann": True, "bob": True}] * n)


def refusing(respond, after):
    """Out of quota once it has answered that many calls."""
    left = iter(range(after))
    return lambda request: Turn(status=429, quota=True) if next(left, None) is None else respond(request)


def seat(lab, mock, respond, names=("ann", "bob"), **more):
    server = mock(respond)
    common = {"url": f"{server.url}/v1", "schema": False, "scripted": True, **more}
    lab.configure({name: {"model": name, "family": f"script-{name}", **common} for name in names})
    return server


def design(lab, rows, **plan):
    lab.write("items.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    usual = {"title": "A trial", "suite": "review", "items": "items.jsonl", "seats": ["ann", "bob"], "gates": GATES}
    arms = {"arms": ["alone", "vote", "panel"]} if "suite" not in plan else {}
    lab.write("plan.yaml", json.dumps(usual | arms | plan))


def study(lab, *args, out="out"):
    return lab.run("study", "plan.yaml", "--out", out, "--json", *args)


def result(lab, *args, out="out"):
    done = study(lab, *args, out=out)
    assert (done.code, done.json["state"]) == (0, "done"), done.err
    return done.json


def register(lab):
    assert lab.run("study", "plan.yaml", "--register").code == 0
    return lab.commit()


def value(found, arm, metric):
    return found["figures"][arm][metric]["value"]


def answers(found, arm):
    return [trial["outcomes"][arm]["answer"] for trial in found["trials"]]


def failed_gates(found):
    return [gate["gate"] for gate in found["gates"] if not gate["passed"]]
