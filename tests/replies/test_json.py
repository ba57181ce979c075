"""One reader serves every protocol, so each forgives and refuses the same things."""

import json

import pytest
from saying import ships

from tribunal.errors import MalformedReply
from tribunal.ledger.replies.reader import read_answer, read_report
from tribunal.protocols.audit import replies as audit
from tribunal.protocols.debate import replies as debate
from tribunal.protocols.draft import replies as draft
from tribunal.protocols.refine import replies as refine
from tribunal.protocols.refine.types import Review
from tribunal.replies.json import is_json


def panel(raw):
    if (said := read_answer(raw)).problems:
        raise MalformedReply(said.problems[0])
    return said.blocks, said.closings


def position(stance):
    claim = {"claim": "It counts. Always.", "confidence": 0.9, "falsifier": "A test."}
    return {"claims": [claim], "positions": [{"recommendation": "As said.", "stance": stance}]}


def synthesis(word):
    return {"summary": "It counts. Always.", "reasons": ["A reason."], "recommendation": word}


FINDING = {"span": "90 days", "why": "It counts. Always.", "law": 10, "tag": "HALLUCINATION"}
# A reader, a reply that objects, and an all-clear.
READERS = {
    "panel": (panel, position("dont"), position("ship")),
    "match": (read_report, {"same": [], "conflict": [["P1", "P2"]]}, {"same": [], "conflict": []}),
    "audit": (lambda raw: audit.audit(raw, []), {"findings": [FINDING]}, {"findings": []}),
    "debate": (debate.synthesis, synthesis("reject"), synthesis("proceed")),
    "draft": (draft.attacks, {"attacks": [{"on": "S1", "objection": "It counts. Always."}]}, {"attacks": []}),
    "refine": (
        lambda raw: refine.read(raw, Review),
        {"weakest": "This.", "critiques": ["It counts. Always."]},
        {"weakest": "This.", "critiques": []},
    ),
}
each_reader = pytest.mark.parametrize(("read", "objects", "clear"), READERS.values(), ids=READERS)
AROUND = [
    "Here is my answer:\n{}",
    "Here it is: {}",
    "Sure.\n```json\n{}\n```\nI hope that helps.",
    "{}\n\nThat is all.",
]


@each_reader
@pytest.mark.parametrize("around", AROUND)
def test_only_small_talk_goes_around_an_all_clear(read, objects, clear, around):
    assert read(around.format(json.dumps(objects))) == read(json.dumps(objects))
    assert read(f"```json\n{json.dumps(clear)}\n```\n---") == read(json.dumps(clear))
    assert read(around.format(json.dumps(clear))) == read(json.dumps(clear))
    for words in (" But the lock is wrong.", " I only skimmed it.", " Check the JSON."):
        assert read(around.format(json.dumps(objects)) + words) == read(json.dumps(objects))
        with pytest.raises(MalformedReply, match="words outside its JSON"):
            read(around.format(json.dumps(clear)) + words)


@each_reader
def test_a_real_line_break_and_a_null_are_forgiven(read, objects, clear):
    escaped = json.dumps(objects).replace(". Always", ".\\nAlways")
    assert read(escaped.replace("\\n", "\n")) == read(escaped) == read(escaped[:-1] + ', "unused": null}')


@each_reader
def test_a_reply_that_is_cut_off_or_repeats_a_key_is_refused(read, objects, clear):
    for raw in (json.dumps(objects)[:-1], f"{json.dumps(objects)[:-1]}, {json.dumps(clear)[1:]}"):
        with pytest.raises(MalformedReply):
            read(raw)


@pytest.mark.parametrize("raw", [ships() + '\n{"claims": []}', 'SPAN: {"findings": []}', "It gives {} or {1}."])
def test_a_plain_reply_that_quotes_json_is_not_taken_for_it(raw):
    assert not is_json(raw)


def test_an_objection_before_a_json_ship_is_not_lost_by_the_second_try(lab):
    claim = {"claim": "It limits.", "confidence": 0.9, "falsifier": "A test.", "evidence": 'limiter.py:3 "LIMIT = 5"'}
    said = json.dumps({"claims": [claim], "positions": [{"recommendation": "Ship it.", "stance": "ship"}]})
    assert lab.panel(ann=said, bob=ships()).mode == "ship"
    objection = "Do not merge this until the race on the counter is fixed."
    done = lab.panel("--max-calls", 9, cy={"r0": [f"{objection}\n{said}", said], "r1": "", "r2": ""}, bob=ships())
    assert done.json["mode"] != "ship" and objection in [remark["text"] for remark in done.json["remarks"]]
