"""A CLI keeps the user's model and effort, and its failures get the right cure. Stand-ins take the CLIs' places."""

import json

import pytest
from saying import rejects
from stand_ins import sit, stand_in

from tribunal.seats import adapter, failures, select
from tribunal.seats.config import Config

LOG = "log(sys.stdin.read() + json.dumps(dict(os.environ))); "
FAILS = LOG + "sys.exit('Not logged in')"
FILES = {"claude": ".claude/settings.json", "codex": ".codex/config.toml"}
ADAPTERS = {"claude": "claude-code", "codex": "codex-cli"}
GATEWAY = {"env": {"ANTHROPIC_BASE_URL": "https://gateway.invalid", "ANTHROPIC_MODEL": "glm-5", "EDITOR": "vi"}}


def called(lab, name, settings, **seat):
    (file := lab.home / FILES[name]).parent.mkdir(exist_ok=True)
    file.write_text(settings if isinstance(settings, str) else json.dumps(settings))
    stand_in(lab, name, FAILS)
    done = sit(lab, adapter=ADAPTERS[name], **seat)
    return lab.calls(name)[-1], done.json["seats"][0], done.err


def test_claude_keeps_the_users_model_and_effort(lab):
    call, seat, _ = called(lab, "claude", "\ufeff" + json.dumps({"model": "opus[1m]", "effortLevel": "max"}))
    assert {"--model=opus[1m]", "--effort=max"} <= set(call["args"])
    assert (seat["model"], seat["effort"]) == ("opus[1m]", "max")


def test_codex_keeps_them_too_and_where_its_login_is_stored(lab):
    own = 'model = "gpt-6"\r\nmodel_reasoning_effort = "xhigh"\r\n'
    own += 'cli_auth_credentials_store = "keyring"\r\nnotify = ["x"]'
    args = called(lab, "codex", own)[0]["args"]
    assert args[-4:] == [
        "--model=gpt-6",
        '--config=model_reasoning_effort="xhigh"',
        '--config=cli_auth_credentials_store="keyring"',
        "-",
    ]


@pytest.mark.parametrize("seat", [{"model": "haiku", "effort": "low"}, {"args": ["--model=haiku", "--effort=low"]}])
def test_the_seats_own_settings_come_first(lab, seat):
    args = called(lab, "claude", {"model": "opus", "effortLevel": "max"}, **seat)[0]["args"]
    assert [word for word in args if word.startswith(("--model", "--effort"))] == ["--model=haiku", "--effort=low"]


def test_a_settings_file_that_cannot_be_read_is_named_and_stops_nothing(lab):
    assert "without your own model and effort: cannot read" in called(lab, "claude", "{,}")[2]


def test_what_was_withheld_is_named_and_its_model_is_not_sent_to_the_vendor(lab, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-dummy-key")
    monkeypatch.setenv("AWS_PROFILE", "work")
    call, seat, said = called(lab, "claude", GATEWAY | {"apiKeyHelper": "pass key"})
    assert "ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, apiKeyHelper in settings.json" in said and "own_login: true" in said
    assert "ANTHROPIC" not in call["prompt"] and "AWS" not in call["prompt"] + said and seat["model"] is None


def test_own_login_gives_the_cli_its_gateway_and_nothing_else(lab):
    call, seat, said = called(lab, "claude", GATEWAY | {"apiKeyHelper": "pass key", "hooks": {}}, own_login=True)
    assert "gateway.invalid" in call["prompt"] and "EDITOR" not in call["prompt"] and "own_login" not in said
    assert '--settings={"apiKeyHelper": "pass key"}' in call["args"] and seat["family"] == "glm"


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("5-hour limit reached ∙ resets 3pm", "quota"),
        ("You've hit your weekly limit · resets Mon", "quota"),
        ("You've hit your session limit", "quota"),
        ("You're out of usage credits. Run /usage-credits to keep using it", "quota"),
        ("You're out of extra usage", "quota"),
        ("You've hit your monthly spend limit.", "quota"),
        ("Your workspace is out of credits. Add credits to continue.", "quota"),
        ("You hit your spend cap set in your workspace.", "quota"),
        ("You’ve hit your usage limit. Try again in 3 days.", "quota"),
        ("You've hit your rate limit", "rate limit"),
        ("403: Key limit exceeded (total limit)", "quota"),
        ("429: Request too large on tokens per min (TPM): Limit 30000, Requested 90000", "too long"),
        ("Your access token could not be refreshed because your refresh token was revoked.", "not logged in"),
        ("Manual authorization is required but the current session is non-interactive.", "not logged in"),
        ("Not signed in.", "not logged in"),
        ("IneligibleTierError: This client is no longer supported", "not logged in"),
    ],
)
def test_a_vendors_own_words_give_the_cause(said, cause):
    assert failures.diagnose(said) == cause


def test_a_leftover_gemini_is_seated_last_and_its_cure_names_its_successor(lab):
    for name in ("gemini", "agy", "grok", "codex"):
        stand_in(lab, name)
    seats = select.installed(Config())
    assert [seat.name for seat in seats] == ["codex", "grok", "agy", "gemini"]
    assert "agy is its successor" in seats[-1].cure("not logged in")


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        ({}, None),
        ({"denied_actions": [{"action": "command"}]}, "asked for permission"),
        ({"finished_reason": "print_timeout"}, "cut off"),
        ({"status": "ERROR", "error": "Please sign in"}, "not logged in"),
        ({"status": "INTERRUPTED"}, "INTERRUPTED"),
    ],
)
def test_agy_gets_its_prompt_as_an_event_and_exit_0_is_not_enough(lab, result, cause):
    body = f"""log(json.loads(sys.stdin.readline())["message"]["content"][0]["text"])
print(json.dumps(dict(event="result", result=dict(status="SUCCESS", response=answer) | {result})))"""
    stand_in(lab, "agy", body)
    done = sit(lab, adapter="agy", timeout=600)
    call = lab.calls("agy")[0]
    assert "Round 0" in call["prompt"] and "--print-timeout=660s" in call["args"] and "-p" not in call["args"]
    assert cause in done.err if cause else done.mode == "dont"


@pytest.mark.parametrize(
    ("shim", "installed"), [(".asdf/shims", ".asdf/installs"), (".volta/bin", ".volta/tools/image")]
)
def test_a_cli_behind_a_shim_may_read_the_program_that_the_shim_starts(lab, shim, installed):
    (lab.home / installed).mkdir(parents=True)
    assert adapter._install_folder(str(lab.home / shim / "codex")) == lab.home / installed


def test_timeout_holds_for_every_seat_and_for_the_resumed_run(lab):
    stand_in(lab, "slow", "time.sleep(60)")
    lab.configure({"one": {"command": ["slow"], "family": "a", "timeout": 60}, "bob": lab.script("bob", rejects())})
    assert "after 0.3 s" in lab.panel("--timeout", "0.3", "--seat", "one", "--seat", "bob").err
    assert "after 0.3 s" in lab.run("resume").err and "after 0.4 s" in lab.run("resume", "--timeout", "0.4").err
    assert all(lab.run("panel", "brief.md", "--timeout", bad).refused("--timeout") for bad in ("0", "nan", "-1"))


def test_a_failure_inside_codexs_sandbox_says_to_run_outside_it(lab, monkeypatch):
    monkeypatch.setenv("CODEX_SANDBOX_NETWORK_DISABLED", "1")
    stand_in(lab, "acme", "sys.exit('connection refused')")
    assert "let it run outside" in sit(lab, command=["acme"], family="a").err


def test_a_sandbox_that_apparmor_blocks_has_a_cure(lab, monkeypatch):
    (lab.folder / "bin/bwrap").unlink(missing_ok=True)
    stand_in(lab, "bwrap", "sys.exit('bwrap: setting up uid map: Permission denied')")
    monkeypatch.setattr("tribunal.checks.sandbox._APPARMOR", lab.write("restricts", "1\n"))
    assert lab.panel("--checks", "sandbox", ann=rejects(), bob=rejects()).refused("bwrap-userns-restrict")


def test_a_token_in_codexs_settings_is_never_put_on_a_command_line(lab):
    (lab.home / ".codex").mkdir(parents=True)
    (lab.home / FILES["codex"]).write_text('[model_providers.ours]\nexperimental_bearer_token = "sk-dummy-key"')
    stand_in(lab, "codex")
    assert sit(lab, adapter="codex-cli", own_login=True).refused("env_key") and not lab.calls("codex")
