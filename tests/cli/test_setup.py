"""doctor, manual seats, caps, the skill and the MCP server."""

import asyncio
import os
import re
import sys

from conftest import APPROVAL, REPO
from mcp import Client, StdioServerParameters
from mock_api import Turn, playing
from saying import CONCEDE_ALL, closing, holding, rejects, ships
from scripted_seat import fill

ADDS = "import re, sys; p = sys.stdin.read(); n = re.findall(r'\\d+', p); print(sum(map(int, n)) if n else {})"


def command(code, family):
    return {"command": [sys.executable, "-c", code], "family": family, "scripted": True}


def test_doctor_names_each_failure_with_its_cure(lab):
    lab.configure(
        {
            "good": command(ADDS.format("open('word.txt').read()"), "a"),
            "blind": command(ADDS.format("'I see no file.'"), "b"),
            "echo": {"command": ["cat"], "family": "c"},
            "repl": command("import time; time.sleep(600)", "d"),
            "locked": command("raise SystemExit('401 Unauthorized')", "e"),
            "codex": {"adapter": "codex-cli"},
            "chat": {"manual": True, "family": "f"},
        }
    )
    done = lab.run("doctor", "--json", "--timeout", 3)
    seats = {seat["name"]: seat for seat in done.json["seats"]}
    assert done.code == 1
    assert {name: (seat["answers"], seat["reads"], seat["cause"]) for name, seat in seats.items()} == {
        "good": (True, True, None),
        "blind": (True, False, "out of shape"),
        "echo": (False, None, "out of shape"),
        "repl": (False, None, "time-out"),
        "locked": (False, None, "not logged in"),
        "codex": (None, None, "not installed"),
        "chat": (None, None, None),
    }
    assert "files: false" in seats["blind"]["problem"] and "npm install" in seats["codex"]["problem"]
    assert lab.run("doctor", "--seat", "good").code == 0
    assert not os.listdir(lab.folder / "tmp")


def test_doctor_with_nothing_installed_says_how_to_get_two_seats(lab):
    done = lab.run("doctor")
    assert done.code == 1 and "npm install -g @openai/codex" in done.out and "there are none" in done.out


def test_a_manual_seat_reaches_a_verdict_over_several_resumes(lab):
    lab.configure({"ann": lab.script("ann", holding(rejects(), "dont")), "chat": {"manual": True, "family": "gemini"}})
    done = lab.panel()
    assert lab.run("resume").code == 4
    for pasted in ("Sorry, what?", "\ufeff" + ships().replace("\n", "\r\n"), "NONE", CONCEDE_ALL + closing("dont")):
        assert (done.code, done.json["state"]) == (4, "waiting")
        prompt, answer = (lab.project / name for name in re.findall(r"\S+waiting/\S+\.md", done.err))
        answer.write_bytes(fill(pasted, prompt.read_text()).encode())
        done = lab.run("resume", "--json")
    assert (done.mode, done.json["calls"], len(lab.calls("ann"))) == ("dont", 7, 3)
    assert "3|LIMIT = 5" in lab.read("calls/r0-B.prompt.md")
    assert not list((lab.latest / "waiting").iterdir()) and str(lab.folder) not in lab.read("journal.jsonl")
    assert lab.run("verify").code == 0


def test_a_cheaper_model_does_the_match_and_a_cost_cap_stops_the_run(lab, mock):
    answer = playing({"r0": rejects()})
    server = mock(lambda request: Turn(answer(request), extra={"usage": {"cost": 0.3}}))
    seat = {"url": f"{server.url}/v1", "model": "big", "match_model": "small", "scripted": True}
    lab.configure({"one": seat | {"family": "a"}, "two": seat | {"family": "b"}})
    stopped = lab.panel("--max-cost", 0.5)
    assert (stopped.code, stopped.json["cost_usd"]) == (3, 0.6) and "--max-cost 0.5" in stopped.err
    done = lab.run("resume", "--json")
    assert (done.mode, done.json["cost_usd"], done.json["seats"][0]["model"]) == ("dont", 1.2, "big-served")
    assert [request.body["model"] for request in server.requests] == ["big", "big", "small", "small"]


def test_a_seat_has_no_more_calls_in_flight_than_its_limit(lab):
    from tribunal.runs.caller import Caller, Caps, Question
    from tribunal.runs.progress import Progress
    from tribunal.runs.run import Run
    from tribunal.seats import config, select

    lab.panel(ann=ships(), bob=ships())
    lab.configure({"ann": lab.script("ann", {"many": "Yes."}) | {"parallel": 2}})
    flying = [0]

    class Counting(Progress):
        def started(self, seat, step):
            flying.append(flying[-1] + 1)

        def finished(self, *_):
            flying.append(flying[-1] - 1)

    async def five(caller):
        await asyncio.gather(
            *(caller.answers("A", Question(f"s{n}", lambda *_: "Hi.", dict, str, told_as="many")) for n in range(5))
        )

    with (
        Run.open(lab.latest) as run,
        Caller(run, {"A": select.build("ann", config.load(None))}, Caps(), Counting()) as caller,
    ):
        asyncio.run(five(caller))
    assert (max(flying), len(lab.calls("ann", "many"))) == (2, 5)


def test_the_skill_goes_where_hosts_look_and_keeps_what_was_there(lab):
    mine = lab.home / ".claude/skills/tribunal/SKILL.md"
    mine.parent.mkdir(parents=True)
    mine.write_text("My own.")
    assert lab.run("install", "skill").code == 0
    skill = (REPO / "adapters/skill/SKILL.md").read_text()
    assert mine.read_text() == (lab.home / ".agents/skills/tribunal/SKILL.md").read_text() == skill
    assert [path.read_text() for path in mine.parent.glob("*.bak")] == ["My own."]
    for name in set(re.findall(r"`tribunal (\w+)", skill)):
        assert lab.run(name, "--help").code == 0


def test_a_real_mcp_client_drives_a_panel_and_cannot_give_commands(lab):
    held = {"sh": f"until test -e {lab.folder}/go; do sleep 0.02; done", "say": rejects()}
    lab.seat(ann=rejects(), bob={"r0": [{"exit": 1, "stderr": "quota"}, held]})
    server = StdioServerParameters(command=sys.executable, args=["-m", "tribunal", "mcp"], env=dict(os.environ))

    async def drive():
        async with Client(server) as client:

            async def settled(run):
                while (status := (await client.call_tool("status", run)).structured_content)["state"] == "running":
                    await asyncio.sleep(0.05)
                return status

            tools = (await client.list_tools()).tools
            assert not {"config", "checks", "command"} & {
                name for tool in tools for name in tool.input_schema["properties"]
            }
            for refused in (
                {"brief": APPROVAL + "## Checks\n- x: `touch ran`\n"},
                {"question": "?", "paths": ["../home"]},
            ):
                assert (await client.call_tool("start_panel", refused)).is_error

            started = await client.call_tool("start_panel", {"brief": APPROVAL})
            run = {"run": started.structured_content["run"]}
            assert "out of quota" in (await settled(run))["message"]
            await client.call_tool("resume", run)
            early = await client.call_tool("verdict", run)
            assert early.is_error and "running" in early.content[0].text
            (lab.folder / "go").touch()
            assert (await settled(run))["state"] == "done"
            return (await client.call_tool("verdict", run)).structured_content

    verdict = asyncio.run(drive())
    assert verdict["mode"] == "dont" and verdict["markdown"] == lab.read("verdict.md")
    assert not (lab.project / "ran").exists()
