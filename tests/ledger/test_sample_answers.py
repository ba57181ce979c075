"""Answers that real and imitation models gave, against their model-labelled readings."""

import json
import re


def samples(folder):
    return json.loads((folder / "expected.json").read_text()).items()


def assertions(outcome):
    return [claim for claim in outcome.json["claims"] if "Q" not in claim["id"]]


def test_each_form_of_answer_and_each_way_of_dying(lab, data):
    for name, expected in samples(data / "seat-answers"):
        outcome = lab.run("claims", data / "seat-answers" / name, "--json")
        assert outcome.code == (0 if expected["valid"] else 1), (name, outcome.err)
        assert [claim["confidence"] for claim in assertions(outcome)] == expected["confidences"], name


def test_answers_of_real_clis(lab, data):
    for name, expected in samples(data / "real-answers"):
        outcome = lab.run("claims", data / "real-answers" / name, "--json")
        claims = assertions(outcome)
        assert outcome.code == (0 if expected["claims"] else 1), (name, outcome.err)
        assert [claim["confidence"] for claim in claims] == expected["confidences"], name
        assert ("AQ1" in outcome.claims) == expected["has_verdict_input"], name
        assert re.sub(r"[*`]", "", claims[0]["text"] if claims else "").startswith(expected["first_claim_starts"]), name
        assert all(claim["text"] in (data / "real-answers" / name).read_text() for claim in outcome.json["claims"])


def test_reviews_have_the_right_citation_results(lab, data):
    folder = data / "review-answers"
    for name, expected in samples(folder):
        outcome = lab.run("claims", folder / name, "--brief", folder / "project/brief.md", "--json")
        assert outcome.code == 0, (name, outcome.err)
        assert outcome.claims["AQ1"]["stance"] == expected["stance"], name
        keys = expected["claims"][0].keys()
        assert [{key: claim[key] for key in keys} for claim in assertions(outcome)] == expected["claims"], name
