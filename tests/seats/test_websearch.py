import asyncio
import subprocess
import sys

import mock_api
import pytest
from mock_api import Turn

from tribunal.errors import BadInput, Incomplete
from tribunal.seats import service
from tribunal.seats.websearch import Page, Search, check, search

KEY = "key-of-the-test"
NOTHING = Turn(body={"results": [], "organic": []})


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("TAVILY_API_KEY", "SERPER_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MY_KEY", KEY)


@pytest.fixture
def web(mock, monkeypatch):
    """A provider that gives its turns in order, and the last for ever. Pauses are noted, not slept."""

    class Web:
        def __init__(self, provider, *turns):
            self.server = mock(lambda _: turns[min(len(self.server.requests), len(turns)) - 1])
            self.settings, self.pauses = Search(provider, "MY_KEY", self.server.url), []
            monkeypatch.setattr(asyncio, "sleep", self.sleep)

        async def sleep(self, seconds):
            self.pauses.append(seconds)

        def search(self, query="pumps"):
            return asyncio.run(search(query, self.settings))

        def failure(self):
            with pytest.raises(Incomplete) as stop:
                self.search()
            message = str(stop.value)
            assert KEY[:8] not in message and message.isprintable() and not message.endswith(".")
            return message

    monkeypatch.setitem(mock_api.ROUTES, "/search", mock_api.chat)
    return Web


def test_tavily_gives_the_whole_page_or_else_its_extract(web):
    results = [
        {"url": "https://a.example/", "title": "A", "content": "Part.", "raw_content": "Whole.", "score": 0.9},
        {"url": "http://b.example/", "title": None, "content": "Part.", "raw_content": None},
    ]
    tavily = web("tavily", Turn(body={"results": results}))
    assert tavily.search("pump\n" * 100) == [
        Page("https://a.example/", "A", "Whole."),
        Page("http://b.example/", "http://b.example/", "Part."),
    ]
    [request] = tavily.server.requests
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert request.body == {"query": "pump " * 80, "max_results": 5, "include_raw_content": "text"}


def test_serper_gives_the_snippets_that_have_a_web_address(web):
    links = ["https://a.example/", "javascript:void(0)", "file:///notes", "https://a.example/\nb", "https://", None]
    organic = [{"link": link, "title": "A", "snippet": "Said."} for link in links] + [{"link": "https://b.example/"}]
    serper = web("serper", Turn(body={"organic": organic}))
    assert serper.search() == [Page("https://a.example/", "A", "Said.")]
    [request] = serper.server.requests
    assert (request.headers["X-Api-Key"], request.body["q"]) == (KEY, "pumps")
    assert "Authorization" not in request.headers


@pytest.mark.parametrize(
    ("provider", "body"),
    [("tavily", {"results": []}), ("serper", {"organic": []}), ("serper", {"searchParameters": {"q": "pumps"}})],
)
def test_no_results_is_no_failure(web, provider, body):
    assert web(provider, Turn(body=body)).search() == []


def test_a_blank_query_costs_nothing(web):
    tavily = web("tavily", NOTHING)
    assert (tavily.search(" \n"), tavily.server.requests) == ([], [])


def test_it_waits_as_long_as_it_is_asked_to(web):
    asked = ["7", "Wed, 21 Oct 2015 07:28:00 GMT", "soon"]
    tavily = web("tavily", *(Turn(status=429, headers={"Retry-After": each}) for each in asked), NOTHING)
    assert (tavily.search(), tavily.pauses) == ([], [7, 0, 2])


@pytest.mark.parametrize(
    ("provider", "turn", "said", "tries"),
    [
        ("tavily", Turn(status=401, body={"detail": {"error": f"Bad key {KEY}"}}), "refused the key", 1),
        ("tavily", Turn(status=401, body="\x1b[2J\n" + "x" * 180 + KEY), "refused the key", 1),
        ("serper", Turn(status=403, body={"message": "Unauthorized."}), "refused the key", 1),
        ("tavily", Turn(status=432, body={"detail": {"error": "Over the plan"}}), "out of quota", 1),
        ("serper", Turn(status=400, body={"message": "Not enough credits"}), "out of quota", 1),
        ("serper", Turn(status=429, quota=True), "out of quota", 1),
        ("serper", Turn(status=429), "rate limit", 4),
        ("tavily", Turn(status=429, headers={"Retry-After": "900"}), "Wait 900 seconds", 1),
        ("tavily", Turn(status=500), "failed (500", 4),
        ("tavily", Turn(status=400), "did not take the request (400", 1),
        ("tavily", Turn(body="<html>"), "malformed answer", 1),
        ("tavily", Turn(body={"results": "none"}), "malformed answer", 1),
        ("serper", Turn(body={"hello": 1}), "malformed answer", 1),
    ],
)
def test_a_failure_names_its_cause(web, provider, turn, said, tries):
    broken = web(provider, turn)
    message = broken.failure()
    assert message.startswith(provider) and said in message
    assert len(broken.server.requests) == tries


def test_a_server_that_is_gone_or_too_slow_is_named(web, monkeypatch):
    gone = web("serper", NOTHING)
    gone.server.close()
    assert "cannot be reached" in gone.failure()
    monkeypatch.setattr(service, "_SECONDS", 0)
    assert "timed out" in web("serper", NOTHING).failure()


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(web, status):
    elsewhere = web("serper", NOTHING).server
    moved = web("serper", Turn(status=status, body="Moved", headers={"Location": f"{elsewhere.url}/search"}))
    assert f"({status}: Moved)" in moved.failure()
    assert elsewhere.requests == []


def test_the_provider_is_the_one_whose_key_is_set(monkeypatch):
    monkeypatch.setenv("SERPER_API_KEY", KEY)
    assert check(Search()) == "serper"
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    assert (check(Search()), check(Search("serper"))) == ("tavily", "serper")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (Search(), "TAVILY_API_KEY or SERPER_API_KEY"),
        (Search("serper"), "Set SERPER_API_KEY"),
        (Search("tavily", KEY), "that key_env names"),
        (Search("tavily", "TWO_LINES"), "Set it again"),
        (Search(key_env="MY_KEY"), "needs a provider"),
        (Search("tavily", "MY_KEY", "file:///notes"), "must be like"),
    ],
)
def test_bad_settings_are_refused_before_a_search(monkeypatch, settings, said):
    monkeypatch.setenv("TWO_LINES", f"{KEY}\nmore")
    with pytest.raises(BadInput, match=said) as refusal:
        check(settings)
    assert KEY not in str(refusal.value)


def test_the_settings_are_light_to_import():
    code = "import sys, tribunal.seats.websearch, tribunal.seats.embedding; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "numpy", "urllib.request", "tribunal.seats.config"} & set(loaded)
