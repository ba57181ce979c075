"""An agent reviews a change, applies its fixes and reviews it again, over MCP or as the skill says."""

import asyncio
import os
import re
import shutil
import sys
import threading
from importlib import metadata

import pytest
from conftest import REPO, until
from github_change import FIX, SIXTH, SOUND, fault, find, prove
from mcp import Client, StdioServerParameters
from mcp.server.mcpserver.exceptions import ToolError
from saying import LIMITER, accepting, claim, closing

from tribunal.hosts import server

pytestmark = pytest.mark.usefixtures("limiter_branch")
SKILL = (REPO / "adapters/skill/SKILL.md").read_text()


@pytest.fixture
def tools(lab):
    return server.Tools(lab.project, None)


def finished(tools, started):
    until(lambda: tools.status(started["run"])["state"] != "running")
    return tools.verdict(started["run"])


def say_fixed(lab, **more):
    """The fix undoes the branch's change, so it gets another line to be reviewed."""
    lab.write("burst.py", "BURST = 2\n")
    fixed = claim("D1 is fixed: five is the most.", 'limiter.py:8 "if len(recent) >= LIMIT:"')
    said = accepting(fixed + claim("It is sound.", 'burst.py:1 "BURST = 2"') + closing("ship"), "ship")
    lab.configure({name: lab.script(name, said) for name in ("ann", "bob")}, **more)


@pytest.mark.slow
def test_a_real_mcp_client_reviews_applies_and_reviews_again(lab):
    prove(lab, checks="sandbox")
    program = StdioServerParameters(command=sys.executable, args=["-m", "tribunal", "mcp"], env=dict(os.environ))

    async def drive():
        async with Client(program) as client:

            async def call(tool, **given):
                said = await client.call_tool(tool, given)
                assert not said.is_error, said.content
                return said.structured_content

            async def review(**given):
                run = (await call("start_review", fail_on="major", **given))["run"]
                while (await call("status", run=run))["state"] == "running":
                    await asyncio.sleep(0.05)
                return run, await call("verdict", run=run)

            listed = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert {name for name, tool in listed.items() if tool.annotations.read_only_hint} == {"status", "verdict"}
            assert client.server_info.version == metadata.version("tribunal-kit")
            assert listed["apply"].annotations.destructive_hint
            run, first = await review()
            assert not first["gate"]["passed"] and "A sixth gets in." in first["summary"]
            applied = await call("apply", run=run)
            assert (applied["changed"], applied["left"]) == (["limiter.py"], [])
            assert (await client.call_tool("apply", {"run": run})).is_error
            say_fixed(lab, checks="sandbox")
            return (await review(since=run))[1]

    second = asyncio.run(drive())
    assert (lab.project / "limiter.py").read_text() == SOUND
    assert (second["mode"], second["gate"]["passed"], second["earlier"][0]["fate"]) == ("ship", True, "fixed")


@pytest.mark.slow
def test_the_skills_commands_make_the_same_loop(lab):
    review, apply, again = re.findall(r"(?m)^\d\. .*?`tribunal (.*?)`", SKILL)
    prove(lab, checks="sandbox")
    run = lab.run(*review.split()).json["run"]
    assert lab.run(*apply.replace("RUN", run).split()).code == 0
    say_fixed(lab, checks="sandbox")
    done = lab.run(*again.replace("RUN", run).split())
    assert (done.mode, done.json["earlier"][0]["fate"]) == ("ship", "fixed")


def test_without_the_users_consent_no_test_runs_and_no_fix_is_applied(lab, tools):
    lab.git("switch", "main")
    lab.write("tribunal.yaml", f"checks: [touch {lab.folder}/ran]\n")
    lab.commit()
    lab.write("limiter.py", LIMITER)
    find(lab, fault(check=SIXTH, fix=FIX))
    started = tools.start_review(intent="--checks sandbox")
    verdict = finished(tools, started)
    assert verdict["checks"] == [] and "did not run" in " ".join(verdict["notes"])
    assert finished(tools, tools.resume(started["run"]))["checks"] == []
    applied = tools.apply(started["run"])
    assert applied["changed"] == [] and applied["left"][0]["fix"]["tried"] is None
    with pytest.raises(ToolError, match="not tested"):
        tools.apply(started["run"], ["A1"])
    assert (lab.project / "limiter.py").read_text() == LIMITER and not (lab.folder / "ran").exists()


def test_no_path_or_run_leads_out_of_the_project(lab, tools):
    find(lab, fault())
    (lab.project / "link").symlink_to(lab.home)
    for path in ("../home", str(lab.home), "link/.config", "../*", "a\0b"):
        for start in (tools.start_review, lambda paths: tools.start_panel(diff="main", paths=paths)):
            with pytest.raises(ToolError, match="outside the project"):
                start(paths=[path])
    with pytest.raises(ToolError, match="knows no commit"):
        tools.start_review(f"--output={lab.folder}/written")
    with pytest.raises(ToolError, match="a review reads all of"):
        server.Tools(lab.write("sub/a.py", "").parent, None).start_review()
    assert not lab.calls("ann") and not (lab.folder / "written").exists()

    lab.run("panel", "--diff", "main", "--out", lab.home / "run")
    lab.run("panel", "--diff", "main", "--out", ".tribunal/committed")
    lab.run("panel", "--diff", "main", "--out", "a/b/c/deep")
    (lab.project / ".tribunal/linked").symlink_to(lab.home / "run")
    # From there, the way that its journal gives to its project leads elsewhere.
    shutil.move(lab.project / "a/b/c/deep", lab.project / ".tribunal/moved")
    for run in (str(lab.home / "run"), "../../home/run", "linked", "moved", ".."):
        for tool in (tools.verdict, tools.resume, tools.apply, lambda run: tools.start_review(since=run)):
            with pytest.raises(ToolError, match="has no run"):
                tool(run)
    with pytest.raises(ToolError, match="may be anyone's"):
        tools.apply("committed")


def test_a_review_and_a_panel_of_one_name_are_told_apart_also_by_a_later_server(lab, tools):
    find(lab, fault())
    review = tools.start_review("main")
    assert finished(tools, review)["mode"] == "dont"
    lab.run("panel", "--diff", "main", "--max-calls", 0)
    later = server.Tools(lab.project, None)
    assert later.status(review["run"])["state"] == "done"
    assert later.status(review["run"].removeprefix("review/"))["state"] == "incomplete"


def test_a_review_that_is_slow_to_begin_gets_an_id_and_an_empty_one_gets_no_verdict(lab, tools, monkeypatch):
    empty = tools.start_review("HEAD")
    assert (empty["run"], empty["mode"]) == (None, None) and "Nothing to review" in empty["message"]
    find(lab, fault())
    go, review = threading.Event(), server.review
    monkeypatch.setattr(server, "PATIENCE", 0)
    monkeypatch.setattr(server, "review", lambda *args, **more: go.wait() and review(*args, **more))
    started, empty = tools.start_review(), tools.start_review("HEAD")
    assert tools.status(started["run"])["state"] == "running"
    go.set()
    assert finished(tools, started)["mode"] == "dont"
    with pytest.raises(ToolError, match="Nothing to review"):
        finished(tools, empty)


def test_an_agent_cannot_spend_a_key_or_send_an_ignored_file(lab, tools, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-dummy-key")
    lab.write(".gitignore", "*.log\n")
    lab.write("private.log", "x")
    say_fixed(lab)
    with pytest.raises(ToolError, match="API key"):
        tools.start_review(seats=["ann", "openrouter:x-ai/grok-5"])
    for path, words in (("private.log", "ignored"), ("-", "does not exist")):
        with pytest.raises(ToolError, match=words):
            tools.start_panel("Why?", [path])
