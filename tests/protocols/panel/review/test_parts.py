"""A large change, reviewed in parts under one verdict."""

import re

import pytest
from reviewing import PAY, branch, review
from saying import CONCEDE_ALL, claim, closing

from tribunal import limits

NAMES = ("a", "b", "c")


def quoting(name, severity=None):
    said = claim(f"About {name}.", f'{name}.py:1 "{name}_value_0 = 0"', 0.9, severity)
    return said + closing("dont" if severity else "ship")


@pytest.fixture
def large(lab, monkeypatch):
    """Gives a function that seats two scripts, each of which answers a part by its file."""
    monkeypatch.setattr(limits, "PART_BYTES", 2000)
    files = {f"{name}.py": "".join(f"{name}_value_{n} = {n}\n" for n in range(60)) for name in NAMES}
    branch(lab, change={"pay.py": PAY, **files})

    def seat(ann=(), bob=()):
        scripts = {}
        for who, own in (("ann", dict(ann)), ("bob", dict(bob))):
            scripts[who] = {}
            for number, name in enumerate(NAMES, 1):
                first = own.get(name, quoting(name))
                later = CONCEDE_ALL + closing("dont")
                scripts[who] |= {f"p{number}-r0": first}
                scripts[who] |= {f"p{number}-r1": later, f"p{number}-r2": later}
        lab.seat(**scripts)
        return lab

    return seat


def test_each_part_goes_to_every_seat_and_one_verdict_comes_back(large):
    lab = large()
    done = review(lab, "--gate", "--keep")
    assert (done.code, done.mode, done.json["calls"]) == (0, "ship", 12)
    assert done.json["coverage"]["reviewed"] == ["a.py", "b.py", "c.py"]
    assert "3 of 3 files reviewed, in 3 parts" in lab.read("summary.md") and lab.run("lint").code == 0


def test_a_blocker_in_one_part_decides_and_can_be_dismissed(large):
    lab = large({"b": quoting("b", "blocker")}, {"b": quoting("b", "blocker")})
    done = review(lab, "--fail-on", "major")
    (finding,) = done.json["findings"]
    assert (done.code, done.mode, finding["path"]) == (1, "dont", "b.py")
    assert lab.run("settle", "--dismiss", finding["claims"][0], "--how", "It is meant.").code == 0
    assert review(lab, "--fail-on", "major").code == 0


def test_quoting_another_part_is_no_review_of_this_one(large):
    lab = large(bob={"c": quoting("a")})
    done = review(lab, "--fail-on", "blocker")
    assert done.code == 1 and done.mode != "ship"
    assert "bob (scripted) answered without quoting any changed line of c.py" in lab.run("show").out


def test_a_part_that_failed_is_resumed_alone(large):
    lab = large(bob={"b": [{"exit": 1}, {"exit": 1}, quoting("b")]})
    assert review(lab).code == 3
    assert lab.run("resume", "--json").mode == "ship"
    assert len([call for call in lab.calls("ann") if call["step"].endswith("r0")]) == 3


def test_a_seat_without_files_is_shown_its_part_alone(large):
    lab = large()
    lab.config.write_text(lab.config.read_text().replace('"scripted": true', '"scripted": true, "files": false'))
    assert review(lab).mode == "ship"
    assert set(re.findall(r"\+(\w)_value", lab.prompt("ann", "p2-r0"))) == {"b"}
