"""Promises that hold for any input. fuzz/ holds the readers to the same ones for much longer."""

import re
import sys
from contextlib import suppress

import pytest
from conftest import REPO
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tribunal.errors import MalformedReply
from tribunal.ledger.replies import plain
from tribunal.ledger.replies.reader import read_answer
from tribunal.protocols.audit import wording
from tribunal.replies import words

sys.path.append(str(REPO))
from fuzz import samples, targets

# No property here touches the `lab` that every test is given.
quick = settings(max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(samples.AWKWARD) | st.text(max_size=4)), max_size=5
)


@pytest.mark.parametrize("name", targets.TARGETS)
@quick
@given(data=st.data())
def test_a_damaged_input_is_read_or_refused_and_breaks_no_promise(name, data):
    text = data.draw(st.sampled_from(samples.SOUND[name]))
    for place, length, new in data.draw(EDITS):
        at = int(place * len(text))
        text = text[:at] + new + text[at + length :]
    targets.TARGETS[name](text)  # The assertions are the target's.


def accepted(raw):
    readings = []
    for reader in targets.ROLES:
        with suppress(MalformedReply):
            readings.append(reader(raw))
    return readings


@pytest.mark.parametrize("whole", [each for each in samples.SOUND["roles"] if accepted(each)], ids=lambda s: s[:12])
def test_no_role_accepts_a_reply_that_was_cut_off(whole):
    assert [end for end in range(len(whole.rstrip())) if accepted(whole[:end])] == []


def test_an_answer_that_was_cut_off_before_its_stance_ended_approves_nothing():
    for whole, read in zip(samples.SOUND["answers"], (plain.read_answer, read_answer), strict=False):
        readings = [read(whole[:end]) for end in range(len(whole) + 1)]
        ships = [not each.problems and any(c.stance == "ship" for c in each.closings) for each in readings]
        assert ships == [False] * len(whole) + [True]


@quick
@given(st.floats(0, 1))
def test_any_probability_is_read_as_itself(number):
    assert words.confidence(str(number)) == round(number, 6)


@quick
@given(st.data())
def test_words_of_a_file_are_confirmed_and_with_one_changed_are_not(data):
    lines = data.draw(st.lists(st.lists(st.sampled_from(["to", "top", "stop", "é"]), min_size=2), min_size=1))
    number = data.draw(st.integers(1, len(lines)))
    cite = targets.Citations(targets.Memory({"a.md": "\n".join(map(" ".join, lines))}))
    first, *rest = lines[number - 1]
    assert cite(f'a.md:{number} "{" ".join([first, *rest])}"').result == "confirmed"
    assert cite(f'a.md:{number} "{" ".join(["op", *rest])}"').result == "failed"


@quick
@given(st.lists(st.sampled_from("ab"), max_size=9), st.lists(st.sampled_from(["a", "b", "a b", "b b"]), min_size=1))
def test_a_span_is_held_if_its_parts_come_in_order(text, parts):
    in_order = re.search(".*".join(part.replace(" ", "") for part in parts), "".join(text))
    assert wording.holds(" ".join(text), " ... ".join(parts)) == bool(in_order)
