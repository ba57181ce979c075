"""What real CLIs printed when they failed, read by their adapters."""

import pytest

from tribunal.ledger.replies import plain
from tribunal.seats import adapter_file
from tribunal.seats.adapter import AdapterSeat
from tribunal.seats.config import SeatConfig
from tribunal.seats.launcher import Exit
from tribunal.seats.output import interpret

CAUSES = {
    "not logged in": "*/not_logged_in */http401 claude/http401_two_retries claude/auth_bare gemini/no_settings",
    "rate limit": "*/http429",
    "quota": "*/quota",
    "cut off": "*/truncated codex/truncated_once copilot/truncated_once",
    "refused": "claude/refusal",
    "too long": "codex/too_big",
    "time-out": "codex/stdin_open",
    "unreachable": "codex/unreachable codex/unreachable_bounded qwen/v0.15.10_connection_error",
    "error": "*/http500 claude/http500_noretry claude/variadic codex/retries0 codex/not_git_noflag qwen/prompt_slash "
    "gemini/http500_two_attempts gemini/empty_answer gemini/untrusted gemini/leak_trustenv",
}
EXPECTED = {case: cause for cause, cases in CAUSES.items() for case in cases.split()}
# No model was called, and there is no finished answer.
EXPECTED["claude/prompt_slash"] = "cut off"
# These exit 0 with no sign of trouble, and were not asked for the marker lines. The shape check refuses them.
SILENT = "gemini/truncated gemini/truncated_once gemini/refusal claude/empty_answer codex/empty_answer".split()
# These are not in the format that the adapter asks for, or are no call.
OTHER = "claude/login_status codex/login_status codex/text_mode gemini/stream_truncated llm/success llm/not_git_300k"


def read(data, case):
    name = case.split("/")[0]
    kind = next(kind for kind in adapter_file.known() if adapter_file.load(kind).seat == name)
    seat = AdapterSeat(name, SeatConfig(adapter=kind, family="any"))
    status, out, err = ((data / f"cli-captures/{case}.{part}").read_bytes() for part in ("rc", "stdout", "stderr"))
    if status.strip() == b"timeout":
        return seat.why_stopped(Exit(None, out, err, "time"))
    return interpret(seat.adapter.output, Exit(int(status), out, err))


def test_every_failure_has_its_cause_and_nothing_else_has_one(data):
    cases = {f"{path.parent.name}/{path.stem}" for path in data.glob("cli-captures/*/*.rc")}
    cases -= {*SILENT, *OTHER.split()}
    expected = {case: EXPECTED.get(case) or EXPECTED.get(f"*/{case.split('/')[1]}") for case in cases}
    # It stopped at a tool call that was refused, with only narration said.
    expected["opencode/tools_naive"] = "cut off"
    assert len(cases) > 100 and {case: read(data, case).cause for case in cases} == expected


@pytest.mark.parametrize("case", SILENT)
def test_a_failure_that_gives_no_sign_is_out_of_shape(data, case):
    assert plain.read_answer(read(data, case).text.decode()).problems


@pytest.mark.parametrize(
    ("case", "model", "tokens", "cost"),
    [
        ("gemini/success", "gemini-2.5-pro-served", (1000, 50), None),
        ("opencode/success", None, (1000, 50), 0.0009),
        ("qwen/success", "m1-served", (1000, 50), None),
        ("llm/json", "m1-served", (1000, 50), None),
        ("copilot/success", None, (None, None), None),  # Its usage file was not captured.
    ],
)
def test_what_is_reported_is_read_and_the_rest_is_null(data, case, model, tokens, cost):
    reply = read(data, case)
    assert (reply.text, reply.model, reply.cost_usd) == (b"MOCK_ANSWER", model, cost)
    assert (reply.input_tokens, reply.output_tokens) == tokens


def test_a_call_that_reports_nothing_did_not_cost_zero(data):
    reply = read(data, "opencode/http401")
    assert (reply.cost_usd, reply.input_tokens) == (None, None)
