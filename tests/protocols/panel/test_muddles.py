"""A claim that reports no defect is no finding, and its severity still keeps an approval back."""

import pytest
from saying import CONCEDE_ALL, accepting, claim, closing, holding, ships

from tribunal.ledger import muddles

PROMPT = """Is the query open to injection? The email comes from a form.
<file path="a">
This loses the last row.
</file>"""


@pytest.mark.parametrize(
    "said",
    [
        "The sign-in function is safe",
        "The function is perfectly safe to put on the public internet.",
        "The code correctly handles cancelled orders.",
        "This change introduces no new defects.",
        "`totals` works as expected.",
        "Is the query open to injection?",
        "is the query open to injection? The email comes from a form",
    ],
)
def test_what_reports_no_defect(said):
    assert muddles.why(said, PROMPT)


@pytest.mark.parametrize(
    "said",
    [
        "The query is open to injection.",
        "The sign-in function is not safe.",
        "The function is safe only for one thread.",
        "It is correct for sorted input, but loses orders otherwise.",
        "The docstring says that it is safe to share.",
        "The code assumes the input is correct.",
        "The path is safe. The name is read twice.",
        "It works correctly until the cache expires.",
        "The function has no check for an empty list.",
        "The email comes from a form. Nothing escapes it.",
        "This loses the last row.",
    ],
)
def test_what_is_a_finding(said):
    assert not muddles.why(said, PROMPT)


@pytest.mark.parametrize("said", ["The limiter is safe.", "Read before you claim."])
def test_it_is_not_listed_and_passes_no_gate(lab, said):
    ann = holding(claim(said, severity="blocker") + closing("ship"), "ship", CONCEDE_ALL)
    done = lab.panel("--fail-on", "blocker", ann=ann, bob=accepting(ships()))
    assert (done.code, done.mode, done.json["findings"]) == (1, "human-call", [])
    assert "marked a claim as blocker, but it" in lab.read("summary.md") and said not in lab.read("summary.md")
