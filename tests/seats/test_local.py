"""A real, tiny model. It is too small to review anything, so these tests are about the plumbing."""

import json

import pytest
from conftest import APPROVAL
from saying import ATTACK_ALL, closing, rejects

pytestmark = pytest.mark.slow
TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_repository_is_converted_once_and_answers_under_a_schema(lab, online):
    rival = lab.script("bob", {"r0": rejects(), "r1": ATTACK_ALL + closing("dont"), "r2": ATTACK_ALL + closing("dont")})
    lab.configure({"tiny": {"local": TINY, "family": "smollm"}, "bob": rival})
    done = lab.panel(brief=APPROVAL + "## Output contract\nAt most 1 claims.\n")
    assert done.mode != "ship" and "Converting" in done.err
    assert json.loads(lab.read("calls/r0-A.answer.md"))["claims"][0]["cites"] is not None
    assert done.json["seats"][0]["model"] == TINY and done.json["seats"][0]["output_tokens"] > 0

    (weights,) = (path for path in (lab.home / ".cache/tribunal/models").iterdir() if path.suffix != ".lock")
    assert "Downloading" not in lab.panel("--max-calls", 0).err
    lab.configure({"tiny": {"local": str(weights), "family": "smollm"}, "bob": rival})
    assert lab.panel("--max-calls", 2).json["seats"][0]["output_tokens"] > 0
