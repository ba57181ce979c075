"""A project with a branch to review, and scripted seats that review it."""

import pytest
from saying import accepting, claim, closing

PAY = "def pay(amount):\n    with lock:\n        send(amount)\n"
UNLOCKED = "def pay(amount):\n    send_at_once(amount)\n"
CHANGED = 'pay.py:2 "send_at_once(amount)"'
APPROVES = claim("It pays at once.", CHANGED) + closing("ship")
NO_LOCK = "Two payments can race."


def finds(severity, words=NO_LOCK, evidence=CHANGED):
    stance = "ship" if severity == "minor" else "dont"
    return claim(words, evidence, 0.9, severity) + claim("It pays at once.", CHANGED) + closing(stance)


def save(lab, files=(), message="work"):
    for name, content in dict(files).items():
        lab.write(name, content)
    lab.git("add", "-A")
    lab.git("commit", "--allow-empty", "-m", message)


def branch(lab, base=(), change=()):
    """`main` with `base`, and on it `topic` with `change` and an unlocked payment."""
    lab.git("init")
    save(lab, {"pay.py": PAY, **dict(base)})
    lab.git("switch", "-c", "topic")
    save(lab, {"pay.py": UNLOCKED, **dict(change)}, "Pay faster")
    lab.seat(ann=APPROVES, bob=APPROVES)
    return lab


def both(lab, answer, **more):
    script = accepting(answer, "ship" if "STANCE: ship" in answer else "dont") | more
    lab.seat(ann=script, bob=script)


def review(lab, *args):
    """Whatever else a test is about, the run that it makes must verify."""
    done = lab.run("review", *args, "--json")
    if done.out and done.json.get("run") and done.json["state"] == "done":
        verified = lab.run("verify", done.json["run"])
        assert verified.code == 0, verified.out + verified.err
    return done


def left_out(done):
    return {each["path"]: each["why"] for each in done.json["coverage"]["left_out"]}


@pytest.fixture
def topic(lab):
    return branch(lab)
