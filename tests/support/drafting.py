"""Sources, scripted seats and an embeddings endpoint for a draft."""

import json
import sys
import zlib
from pathlib import Path

import mock_api
import pytest
from mock_api import Turn

TOPIC = "Prove that our backups are flawless"
NIGHTLY, KEPT, SITE = "Backups run every night.", "Backups are kept for 30 days.", "Backups go to a second site."
FALSE, INFERRED = "Backups are kept for ever.", "There are thirty backups at any time."
POLICY = f"# Backups\n\n{NIGHTLY}\n{KEPT}\n{SITE}\n\nThe oldest of thirty copies is deleted each morning.\n"
OBJECTION = {"attacks": [{"on": "S1", "objection": "It leaves something out."}]}


def text(*sentences):
    return {"text": " ".join(sentences)}


def inference(confidence=0.9, premises=(NIGHTLY, KEPT)):
    return {INFERRED: {"tier": 2, "premises": list(premises), "confidence": confidence}}


def counting_words(request):
    """Its answers come in reverse, as only their indexes are promised."""
    data = [{"index": index, "embedding": [0] * 512} for index in range(len(request.body["input"]))]
    for entry, words in zip(data, request.body["input"], strict=True):
        for word in words.split():
            entry["embedding"][zlib.crc32(word.encode()) % 512] += 1
    return Turn(body={"data": data[::-1]})


def seat(lab, name, script):
    path = lab.folder / f"{name}.json"
    path.write_text(json.dumps(script))
    command = [sys.executable, "-S", "-I", str(Path(__file__).with_name("drafting_seat.py")), str(path)]
    return {"command": command, "family": f"script-{name}", "scripted": True}


@pytest.fixture
def draft(lab, mock, monkeypatch):
    """Whatever else a test is about, the run that it makes must verify."""
    monkeypatch.setitem(mock_api.ROUTES, "/v1/embeddings", mock_api.chat)
    lab.write("docs/policy.md", POLICY)

    def draft(first, *args, topic=TOPIC, embed=counting_words, settings=None, seats=("ann", "bob"), **script):
        script = {"write": [first], **script}
        embeddings = {"url": f"{mock(embed).url}/v1"}
        lab.configure({name: seat(lab, name, script) for name in seats}, embeddings=embeddings, **settings or {})
        done = lab.run("draft", topic, "--sources", "docs", "--json", *args)
        if done.out and "run" in done.json:
            verified = lab.run("verify")
            assert verified.code == 0, done.err + verified.out + verified.err
        return done

    return draft


def sentences(done):
    assert done.json["state"] == "done", done.err
    return [sentence["text"] for sentence in done.json["sentences"]]


def removed(done):
    return {each["text"]: (each["stage"], each["why"]) for each in done.json["removed"]}
