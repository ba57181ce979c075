import asyncio
import importlib.util
import sys

import mock_api
import pytest
from drafting import counting_words
from mock_api import Turn

from tribunal.errors import BadInput, Incomplete
from tribunal.seats.embedding import Embeddings, cosine, prepare

LOCK = 0.98
REPORT = [f"Pump {n} was inspected on day {n + 200} and its seals were found to be in good order." for n in range(120)]
RECIPE = ["Whisk three eggs with sugar until pale.", "Fold flour into them, then bake for half an hour."] * 2
LONG = " ".join(REPORT)
needs_onnxruntime = pytest.mark.skipif(not importlib.util.find_spec("onnxruntime"), reason="no build for this Python")


def compare(before, after, settings):
    return asyncio.run(cosine(before, after, settings))


@pytest.fixture
def endpoint(mock, monkeypatch):
    def start(respond=counting_words):
        server = mock(respond)
        return Embeddings("small", f"{server.url}/v1", "MY_KEY"), server.requests

    monkeypatch.setitem(mock_api.ROUTES, "/v1/embeddings", mock_api.chat)
    monkeypatch.setenv("MY_KEY", "key-of-the-test")
    return start


def test_an_endpoint_gets_the_model_the_key_and_each_sentence_once(endpoint):
    settings, requests = endpoint()
    assert compare("One two. Three four", "One two. Three five", settings) == pytest.approx((8 + 10 * 0.5) / 18)
    [request] = requests
    assert request.body == {"model": "small", "input": ["One two.", "Three four", "Three five"]}
    assert request.headers["Authorization"] == "Bearer key-of-the-test"


@pytest.mark.parametrize(
    "after",
    [REPORT[:-2] + RECIPE, REPORT[:60] + RECIPE + REPORT[60:], [LONG, "And " + "so on " * 40]],
    ids=["new ending", "new middle", "one long sentence"],
)
def test_a_change_anywhere_in_a_long_text_shows_in_both_directions(endpoint, after):
    settings, _ = endpoint()
    assert compare(LONG, " ".join(after), settings) == pytest.approx(compare(" ".join(after), LONG, settings))
    assert compare(LONG, " ".join(after), settings) < 0.9


def test_one_added_word_does_not_disturb_what_follows(endpoint):
    assert LOCK < compare(LONG, f"First, {LONG}", endpoint()[0]) < 1


@pytest.mark.parametrize(
    ("before", "after", "expected"), [("It\nholds.", "It holds.\n", 1), ("", " ", 1), ("It holds.", "", 0)]
)
def test_the_same_text_or_none_needs_no_call(endpoint, before, after, expected):
    settings, requests = endpoint()
    assert (compare(before, after, settings), requests) == (expected, [])


@pytest.mark.parametrize(
    ("turn", "said"),
    [
        (Turn(status=401), "refused the key"),
        (Turn(status=404), "Model not found"),
        (Turn(status=500, headers={"Retry-After": "0"}), "failed"),
        (Turn(body="<html>"), "malformed answer"),
        *[
            (Turn(body={"data": [{"embedding": vector} for vector in vectors]}), "no usable vector")
            for vectors in ([], [[1]], [[1], [0]], [[1], [1, 2]], [[], []], [[1], [1e300]])
        ],
    ],
)
def test_a_failure_gives_a_cause_and_never_a_number(endpoint, turn, said):
    with pytest.raises(Incomplete, match=f"{said}.*[a-z]$"):
        compare("One.", "Two.", endpoint(lambda _: turn)[0])


def test_a_missing_key_is_found_before_the_run_and_halts_a_resumed_one(endpoint, monkeypatch):
    settings, requests = endpoint()
    prepare(settings, print)
    monkeypatch.delenv("MY_KEY")
    with pytest.raises(BadInput, match="needs a key"):
        prepare(settings, print)
    with pytest.raises(Incomplete, match=r"key_env names$"):
        compare("One.", "Two.", settings)
    assert requests == []


def test_without_onnxruntime_the_ways_out_are_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(BadInput, match=r"needs onnxruntime.*embeddings endpoint"):
        prepare(Embeddings(), print)


@needs_onnxruntime
@pytest.mark.parametrize(
    ("files", "said"),
    [([], "no such folder"), (["tokenizer.json"], "it needs"), (["tokenizer.json", "onnx/model.onnx"], "cannot load")],
)
def test_a_folder_that_holds_no_model_is_refused(lab, files, said):
    for name in files:
        lab.write(f"model/{name}", "broken")
    with pytest.raises(BadInput, match=said):
        prepare(Embeddings("./model"), print)
    with pytest.raises(Incomplete, match=f"{said}.*config$"):
        compare("One.", "Two.", Embeddings("./model"))


@needs_onnxruntime
def test_a_download_that_fails_names_the_model(monkeypatch):
    def unplugged(*_, **__):
        raise OSError("No route.\nA long story")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", unplugged)
    with pytest.raises(BadInput, match=r"Xenova/all-MiniLM-L6-v2 \(No route\)\. Check the network"):
        prepare(Embeddings(), print)


@pytest.mark.slow
def test_the_real_model_sees_a_new_ending_and_misses_a_not(online):
    settings, said = Embeddings(), []
    prepare(settings, said.append)
    prepare(settings, said.append)
    assert len(said) == 1
    safe = "The cache is safe to share between threads."
    unsafe = safe.replace("safe", "not safe")
    dense = "한국어 " * 80  # One sentence, of more tokens than the model can take.
    scores = {
        "new ending": compare(LONG, " ".join(REPORT[:-2] + RECIPE), settings),
        "one word": compare(LONG, LONG.replace("inspected", "examined", 1), settings),
        "not, alone": compare(safe, unsafe, settings),
        "not, in a long text": compare(f"{LONG} {safe}", f"{LONG} {unsafe}", settings),
        "past the window": compare(dense + RECIPE[0], dense + REPORT[0], settings),
    }
    print(scores)
    assert scores["new ending"] < LOCK < scores["one word"]
    assert scores["past the window"] < 0.999
    assert scores["not, alone"] > 0.85 and scores["not, in a long text"] > LOCK
