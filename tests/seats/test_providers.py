"""Seats that are an API key, and the tools with which they read."""

import json

import pytest
from conftest import APPROVAL
from mock_api import Turn, playing
from saying import LIMITER, rejects, ships

from tribunal.seats import file_tools, providers
from tribunal.seats.file_tools import FileTools, ToolCall

READ = {"name": "read_file", "args": {"path": "limiter.py"}}
MODELS = {
    "openrouter": ("qwen/qwen3:free", "qwen", "/v1/chat/completions"),
    "openai": ("o9", "gpt", "/v1/responses"),
    "anthropic": ("claude-opus-5", "claude", "/v1/chat/completions"),
    "google": ("gemini-3", "gemini", "/v1beta/openai/chat/completions"),
    "azure": ("our-deployment", "gpt", "/openai/v1/responses"),
}


def reading(request):
    """It reads the file before it answers."""
    if "Round 0: answer" in request.text and "WINDOW = 60" not in request.text:
        return Turn("Let me look.", call=READ)
    return playing({"r0": rejects()})(request)


@pytest.fixture
def sit(lab, mock, monkeypatch):
    def sit(respond, *args, provider="openrouter", rival=None):
        server, known = mock(respond), providers.known()[provider]
        monkeypatch.setenv(known.base_env, server.url)
        monkeypatch.setenv(known.key_env[-1], "sk-dummy-key")
        lab.seat(bob=rival or rejects())
        return server, lab.panel("--seat", f"{provider}:{MODELS[provider][0]}", "--seat", "bob", *args)

    return sit


@pytest.mark.parametrize("provider", providers.known())
def test_a_key_and_a_models_name_make_a_seat_that_reads_for_itself(sit, provider):
    server, done = sit(reading, provider=provider)
    (model, family, path), first, seat = MODELS[provider], server.requests[0], done.json["seats"][0]
    assert (done.mode, done.claims["A1"]["citation"]) == ("dont", "confirmed")
    assert (first.path, first.body["model"], seat["family"]) == (path, model, family)
    assert first.headers.get("api-key" if provider == "azure" else "Authorization").endswith("sk-dummy-key")
    assert "WINDOW" not in first.text and "4|WINDOW = 60" in server.requests[1].text
    assert (seat["calls"], seat["input_tokens"]) == (2, 3000)
    assert first.body.get("store", False) is False


def test_what_a_model_said_goes_back_to_it_whole(sit):
    call = {"id": "1", "function": {"name": "read_file", "arguments": READ["args"]}, "extra_content": {"sig": "SIGNED"}}
    asks = Turn(body={"choices": [{"message": {"content": None, "tool_calls": [call]}}]})
    server, done = sit(lambda request: asks if isinstance(reading(request), Turn) else reading(request))
    assert done.mode == "dont" and server.requests[1].body["messages"][1]["tool_calls"] == [call]


def test_a_gateway_without_the_responses_api_is_asked_for_a_chat_completion(sit):
    _, done = sit(lambda r: Turn(status=404) if r.path.endswith("responses") else reading(r), provider="openai")
    assert done.mode == "dont"


def test_a_key_in_the_shell_seats_nobody(lab, mock, monkeypatch):
    server = mock(reading)
    for provider in providers.known().values():
        monkeypatch.setenv(provider.base_env, server.url)
        monkeypatch.setenv(provider.key_env[0], "sk-dummy-key")
    for command in (["panel", "brief.md"], ["ask", "Why?"], ["audit", "Why?"], ["debate", "We should."]):
        assert lab.run(*command, "--one-family").refused("tribunal init")
    assert "tribunal init" in lab.run("doctor").out and not server.requests


def test_someone_elses_run_does_not_spend_the_users_key(lab, sit):
    server, _ = sit(reading, "--max-calls", "0")
    for memo in (lab.home / ".cache/tribunal").rglob("*"):
        if memo.is_file() and b"paid_by_key" in memo.read_bytes():
            memo.unlink()
    assert lab.run("resume").refused("API key", "--replace A=openrouter:qwen/qwen3:free") and not server.requests
    done = lab.run("resume", "--replace", "A=openrouter:qwen/qwen3:free", "--json")
    assert (done.mode, done.json["notices"]) == ("dont", [])


@pytest.mark.parametrize(
    ("seat", "words"),
    [("openrouter:x/y", "OPENROUTER_API_KEY"), ("openai", "openai:gpt"), ("azure:x", "AZURE_OPENAI_ENDPOINT")],
)
def test_what_a_provider_lacks_is_named(lab, seat, words):
    lab.seat(bob=rejects())
    assert lab.run("panel", "brief.md", "--seat", seat, "--seat", "bob").refused(words)


def test_a_model_that_takes_no_tools_is_shown_the_files_and_pointed_to_no_other(lab, sit):
    lab.write("notes.md", "Five a minute.")
    lab.write("dump.txt", "x" * 300_000)
    refusal = Turn(status=404, body={"error": {"message": "No endpoints found that support tool use."}})
    respond = lambda request: refusal if request.offers_tools else reading(request)  # noqa: E731
    _, done = sit(respond, "--context", "notes.md", "--context", "dump.txt")
    prompt = lab.read("calls/r0-A.prompt.md")
    assert (done.mode, done.json["calls"]) == ("dont", 4) and "does not take tools" in done.json["notes"][0]
    assert "4|WINDOW = 60" in prompt and "1|Five a minute." in prompt
    assert "working folder" not in prompt and "dump.txt" not in prompt and "You cannot open files" in prompt


def test_a_seat_without_files_is_not_pointed_to_the_old_versions(lab):
    lab.commit()
    lab.write("limiter.py", "LIMIT = 6\n")
    lab.configure({"ann": {"manual": True, "family": "a"}, "bob": lab.script("bob", ships())})
    ann, bob = (seat["prompt"] for seat in lab.run("review", "--dry-run", "--json").json["seats"])
    assert ".review/before" in bob and ".review/before" not in ann


def test_a_model_that_never_stops_reading_is_stopped_and_approves_nothing(sit, monkeypatch):
    monkeypatch.setattr("tribunal.limits.TOOL_TURNS", 3)
    server, done = sit(lambda _: Turn(ships(), call=READ), rival=ships())
    assert done.code == 3 and "went on calling tools" in done.err and len(server.requests) == 10
    assert server.requests[4].body["tool_choice"] == "none" and "Answer now" in server.requests[4].text


def use(folder, name, room=10**6, **arguments):
    return FileTools(folder, room).run(ToolCall("1", name, json.dumps(arguments)))


@pytest.mark.parametrize("tool", ["read_file", "list_files", "search"])
def test_no_tool_reaches_outside_the_copy(lab, tool):
    (outside := lab.folder / "project-2").mkdir()
    (outside / "SECRET.txt").write_text("SECRET")
    (lab.project / "file").symlink_to(outside / "SECRET.txt")
    (lab.project / "folder").symlink_to(outside)
    (lab.project / "loop").symlink_to("loop")
    (lab.project / "sub").mkdir()
    ways = [
        "..",
        "../project-2",
        "sub/../../project-2",
        str(outside),
        "folder",
        "~",
        "/",
        "file",
        "loop",
        "a\0",
        "x" * 999,
    ]
    for way in (*ways, *(f"{way}/SECRET.txt" for way in ways)):
        assert use(lab.project, tool, path=way, text="secret") == file_tools.wording().results["missing"]
    assert "SECRET" not in use(lab.project, tool, path=".", text="secret")


def test_the_tools_list_read_and_search(lab):
    lab.write("src/a.txt", "\ufeffone\r\nTwo (2)\r\n")
    lab.write("src/b.bin", b"two (\0")
    assert use(lab.project, "list_files", path=".") == "brief.md\nlimiter.py\nsrc/"
    assert use(lab.project, "read_file", path="src/a.txt") == "1|one\n2|Two (2)"
    assert use(lab.project, "read_file", path="./src/a.txt", start_line="2") == "2|Two (2)"
    assert use(lab.project, "search", text="two (") == "src/a.txt:2|Two (2)"
    assert "binary" in use(lab.project, "read_file", path="src/b.bin")
    assert "not as asked" in use(lab.project, "read_file", path=["a"]) and "no such tool" in use(lab.project, "bash")


def test_what_is_cut_is_said_to_be_and_the_budget_is_shared(lab):
    lab.write("long.txt", "0123456789\n" * 100)
    lab.write("wide.txt", "é" * 100)
    tools, call = FileTools(lab.project, 30), ToolCall("1", "read_file", {"path": "long.txt"})
    assert tools.run(call).startswith("1|0123456789\n2|0123456789\n(There is more.")
    assert "You may read no more" in tools.run(call)
    assert "was cut" in use(lab.project, "read_file", room=31, path="wide.txt")


@pytest.mark.parametrize("reads", [["limiter.py"], ["limiter.py", "long.py"]])
def test_a_file_that_the_tools_never_gave_whole_is_unread_whatever_the_seat_says(lab, sit, reads):
    lab.write("long.py", "x = 1\n" * 10_000)
    lab.write("brief.md", APPROVAL + "- long.py\n")
    calls = [Turn(call={"name": "read_file", "args": {"path": path}}) for path in reads]
    _, done = sit(
        lambda request: calls.pop() if calls else playing({"r0": ships(unread="none")})(request), rival=ships()
    )
    assert done.mode == "human-call" and "seat A did not read long.py" in done.bars


def test_a_seat_that_reads_on_to_the_end_may_approve(lab, sit):
    lab.write("limiter.py", LIMITER + "x = 1\n" * 6000)
    calls = [Turn(call={"name": "read_file", "args": {"path": "limiter.py", "start_line": at}}) for at in (1, 3000)]
    _, done = sit(lambda request: calls.pop() if calls else playing({"r0": ships()})(request), rival=ships())
    assert done.mode == "ship"


@pytest.mark.parametrize("before", range(270, 300, 7))
def test_no_part_of_a_key_is_left_where_an_error_is_cut(lab, sit, before):
    _, done = sit(lambda _: Turn(status=401, body={"e": "x" * before + "sk-dummy-key"}))
    assert "sk-d" not in done.err + lab.read("journal.jsonl")


def test_another_model_of_a_listed_provider_has_its_own_family(lab, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-dummy-key")
    lab.configure({"a": {"provider": "openrouter", "model": "m", "family": "claude"}})
    seats = lab.run("panel", "brief.md", "--seat", "a:acme/x", "--seat", "a:zeta/y", "--dry-run", "--json").json[
        "seats"
    ]
    assert [seat["family"] for seat in seats] == ["acme", "zeta"]
