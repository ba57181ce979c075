"""The adapter format, on stand-in scripts. None of them is a vendor's program."""

import asyncio

import pytest
from conftest import APPROVAL, is_gone, until
from saying import rejects, ships
from stand_ins import PLAIN, own_adapter, sit, stand_in
from vendors import BEGIN, END

from tribunal.seats import adapter_file, families, frame, select
from tribunal.seats.adapter import AdapterSeat
from tribunal.seats.config import Config, SeatConfig


@pytest.mark.parametrize("name", adapter_file.known())
def test_each_readme_names_the_version_tried_or_says_that_none_was(name):
    found, readme = adapter_file.load(name), adapter_file.known()[name].with_name("README.md").read_text()
    assert "Not guaranteed" in readme
    assert found.driver == "command" or (found.tried or "Not yet run") in readme


@pytest.mark.parametrize(
    ("model", "family"),
    [
        ("anthropic/claude-sonnet-4.5", "claude"),
        ("sonnet-4-thinking", "claude"),
        ("gpt-5.1-codex", "gpt"),
        ("o3-mini", "gpt"),
        ("qwen3:8b", "qwen"),
        ("ollama/Qwen2.5-Coder", "qwen"),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "smollm"),
        ("deepseek-r1-distill-llama-70b", None),
        ("openai/mystery", None),
        ("dolphin", None),
        ("auto", None),
    ],
)
def test_a_models_name_gives_its_family_or_none(model, family):
    assert families.of(model) == family


def test_a_cli_of_many_models_has_the_family_of_its_model(lab):
    stand_in(lab, "copilot")
    assert sit(lab, adapter="copilot-cli").refused("needs a family")
    assert sit(lab, adapter="qwen-code", model="mystery").refused("needs a family")
    lab.configure({"a": {"adapter": "copilot-cli", "model": "gpt-5"}, "b": {"adapter": "codex-cli"}})
    assert lab.panel().refused("both of the family gpt")


def test_with_no_config_tried_adapters_of_different_families_sit_first(lab):
    own_adapter(lab, "also-claude", family="claude", tried="1.0")
    for name in ("claude", "also-claude", "grok", "qwen", "copilot"):
        stand_in(lab, name)
    assert [seat.name for seat in select.installed(Config())] == ["claude", "grok", "also-claude", "qwen"]
    assert [seat.name for seat in select.choose(Config(), [], need=3)] == ["claude", "grok", "qwen"]


def test_a_user_adds_a_plain_text_cli_with_three_lines(lab):
    own_adapter(lab)
    stand_in(lab, "acme")
    done = sit(lab, adapter="acme")
    assert (done.mode, done.json["seats"][0]["cost_usd"]) == ("dont", None)
    assert "BEGIN ANSWER" not in lab.prompt("acme", "r0")


def test_a_users_adapter_replaces_ours(lab):
    own_adapter(lab, "llm", files=False)
    stand_in(lab, "llm")
    assert sit(lab, adapter="llm").mode == "dont" and "4|WINDOW = 60" in lab.prompt("llm", "r0")


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"program": ""}, "needs a `program`"),
        ({"write": {"a/../../project/x": ""}}, "write"),
        ({"output": {"answer": "[0].text"}}, "needs `finished`"),
        ({"output": {"error": "[?"}}, "not JMESPath"),
        ({"output": {"give_up": "("}}, "not a regular expression"),
        ({"min_version": "2.0"}, "needs acme 2.0 or later, and this is 1.10.2"),
    ],
)
def test_a_faulty_adapter_or_an_old_cli_is_refused_before_any_call(lab, fields, told):
    own_adapter(lab, **fields)
    stand_in(lab, "acme")
    assert sit(lab, adapter="acme").refused(told) and not lab.calls("bob")


def test_scratch_files_and_usage_serve_one_call_and_the_recorded_prompt_is_the_one_sent(lab):
    output = {"usage_file": "usage.json", "cost_usd": "[?cost] | [0].cost", "markers": True}
    files = {"write": {"a/b": "{project}"}, "lend": {".acme/settings": "{scratch}"}}
    own_adapter(lab, **files, escape_at=True, min_version="1.9", output=output)
    body = """
os.chdir(open(".acme/settings").read())
assert os.path.isfile(open("a/b").read() + "/limiter.py") and not os.path.exists("usage.json")
json.dump({"cost": 0.25}, open("usage.json", "w"))
"""
    stand_in(lab, "acme", body + PLAIN, BEGIN + rejects() + END)
    done = sit(lab, APPROVAL.replace("ship?", "ship? See @limiter.py"), adapter="acme")
    assert (done.mode, done.json["seats"][0]["cost_usd"], done.json["notes"]) == ("dont", 0.5, [])
    sent = lab.prompt("acme", "r0")
    assert sent == lab.read("calls/r0-A.prompt.md") and "\\@limiter.py" in sent
    assert lab.read("calls/r0-A.answer.md") == BEGIN + rejects() + END + "\n"
    assert "ANSWER" not in lab.read("ledger.md") + lab.read("verdict.md")


def test_a_lent_file_never_replaces_one_under_review(lab):
    own_adapter(lab, lend={"limiter.py": ""})
    stand_in(lab, "acme")
    assert "would replace the project's limiter.py" in sit(lab, adapter="acme").err and not lab.calls("acme")


@pytest.mark.parametrize(
    ("answer", "continued", "lost"),
    [
        (f"{BEGIN}text{END}", True, ""),
        (f"Let me look.{BEGIN}text{END}\r\n", False, ""),
        ("**BEGIN ANSWER**\ntext\n**END ANSWER**", True, ""),
        ("text", False, ""),
        ("text", True, "limit of output tokens"),
        (f"{BEGIN}text", False, "end is missing"),
        (f"{BEGIN}text{END}\n{BEGIN}second thoughts", False, "end is missing"),
        (f'{BEGIN}EVIDENCE: a.md:1 "# END ANSWER"', False, "end is missing"),
        (f"text{END}", False, "start is missing"),
    ],
)
def test_one_marker_without_the_other_is_a_loss(answer, continued, lost):
    found = frame.lost(answer, continued)
    assert lost in found and bool(found) == bool(lost)


@pytest.mark.parametrize("answer", [BEGIN + ships(), ships() + END])
def test_half_an_answer_in_good_shape_is_no_approval(lab, answer):
    own_adapter(lab, output={"markers": True})
    stand_in(lab, "acme", answer=answer)
    lab.configure({"one": {"adapter": "acme"}, "bob": lab.script("bob", ships())})
    done = lab.panel()
    assert done.code == 3 and "cut off" in done.err and "is missing" in lab.prompt("acme", "r0")


@pytest.mark.parametrize(
    ("notice", "timeout", "told"),
    [("Retry: quota spent", 900, "out of quota"), ("Retry: 429", 3, "rate limit"), ("A rate limiter", 3, "timed out")],
)
def test_a_cli_that_hangs_while_it_retries_is_named_for_what_it_retried(lab, notice, timeout, told):
    own_adapter(lab, output={"retrying": "^Retry.*", "give_up": "^Retry.*quota"})
    stand_in(lab, "acme", f"log(''); print({notice!r}, file=sys.stderr); time.sleep(999)")
    done = sit(lab, adapter="acme", timeout=timeout)
    (call,) = lab.calls("acme")
    assert done.code == 3 and told in done.err and until(lambda: is_gone(call["pid"]))


def grok(lab, reason):
    body = f"""
assert not sys.stdin.read()
log(open(args[args.index("--prompt-file") + 1]).read())
usage = dict(input_tokens=800, cache_read_input_tokens=200, output_tokens=50)
print(json.dumps(dict(text=answer, stopReason={reason!r}, usage=usage, modelUsage={{"grok-served": {{}}}}), indent=2))
"""
    stand_in(lab, "grok", body)
    return sit(lab, adapter="grok-cli")


@pytest.mark.parametrize("reason", ["end_turn", "EndTurn"])
def test_grok_is_given_its_prompt_in_a_file(lab, reason):
    done = grok(lab, reason)
    seat = done.json["seats"][0]
    assert (done.mode, seat["model"], seat["input_tokens"], seat["cost_usd"]) == ("dont", "grok-served", 2000, None)
    assert lab.prompt("grok", "r0") == lab.read("calls/r0-A.prompt.md")


@pytest.mark.parametrize(("reason", "told"), [("max_tokens", "cut off"), ("Cancelled", "asked for permission")])
def test_groks_other_reasons_to_stop_are_failures(lab, reason, told):
    done = grok(lab, reason)
    assert done.code == 3 and told in done.err


def test_cursor_is_only_asked_and_its_errors_are_named(lab):
    body = "log(sys.stdin.read()); print(json.dumps(dict(type='result', is_error=False, result=answer)))"
    stand_in(lab, "cursor-agent", body, "I will look." + BEGIN + rejects() + END)
    done = sit(lab, adapter="cursor", model="sonnet-4")
    assert (done.mode, done.json["seats"][0]["family"]) == ("dont", "claude")
    assert "--mode=ask" in lab.calls("cursor-agent")[0]["args"]
    stand_in(lab, "cursor-agent", "sys.exit('Error: Authentication required')")
    assert 'Run "cursor-agent login"' in sit(lab, adapter="cursor", model="sonnet-4").err


@pytest.mark.parametrize(("said", "logged_in"), [("Logged in as a tester", True), ("Not logged in", False)])
def test_the_probes_give_the_version_and_the_login(lab, said, logged_in):
    settings = SeatConfig(adapter="cursor", family="any")
    assert asyncio.run(AdapterSeat("one", settings).version()) is None
    stand_in(lab, "cursor-agent", f"print({said!r})")
    seat = AdapterSeat("one", settings)
    assert (asyncio.run(seat.version()), seat.logged_in()) == ("1.10.2", logged_in)


def test_shell_leads_to_a_command(lab):
    assert sit(lab, adapter="shell").refused("command: [PROGRAM")
    config = Config(seats={"one": SeatConfig(adapter="shell", command=["cat"], family="cat")})
    assert select.build("one", config).kind == "command"
