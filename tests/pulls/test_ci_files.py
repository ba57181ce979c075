"""The action, the example jobs and the SARIF, each put to what would read it."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from conftest import REPO
from github_change import HOSTILE, VENDOR, fault, find, prove, push, require_offline
from github_mock import HOST, NAME
from ruamel.yaml import YAML

ACTION = YAML(typ="safe").load(REPO / "action.yml")


def installed(path):
    path.parent.mkdir(parents=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m tribunal "$@"\n')
    path.chmod(0o755)
    return path


def bash(script, **env):
    argv = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(argv, env=os.environ | env, capture_output=True, text=True)


def test_the_actions_review_step_posts_annotates_and_gates(lab, github):
    step = ACTION["runs"]["steps"][-1]
    installed(lab.folder / "runner/tribunal/bin/tribunal")

    def run(event="pull_request", **given):
        inputs = (
            {name: each["default"] for name, each in ACTION["inputs"].items()} | {"pr": "7", "token": "dummy"} | given
        )
        env = {name: inputs[value.strip("${} ").removeprefix("inputs.")] for name, value in step["env"].items()}
        runner = {"RUNNER_TEMP": str(lab.folder / "runner"), "GITHUB_SERVER_URL": f"http://{HOST}"}
        return bash(step["run"], **env, **runner, GITHUB_REPOSITORY=NAME, GITHUB_EVENT_NAME=event)

    find(lab, fault())
    config = lab.config.read_text()
    lab.config.unlink()
    for done in (run(pr=""), run(post="maybe"), run("pull_request_target", checks="sandbox")):
        assert done.returncode == 2 and done.stdout.startswith("::error title=Tribunal::")
    assert not github.requests
    done = run(config=config, **{"fail-on": "major"})
    assert done.returncode == 1 and "::error file=limiter.py,line=8," in done.stdout, done.stderr
    assert len(github.reviews) == len(github.comments) == 1


@pytest.mark.usefixtures("limiter_branch")
def test_the_gitlab_jobs_script_reports_on_a_merge_request_and_on_the_default_branch(lab):
    job = YAML(typ="safe").load(REPO / "examples/ci/gitlab.yml")["tribunal"]
    installed(lab.folder / "opt/bin/tribunal")
    find(lab, fault())
    shutil.copy(lab.config, lab.folder / "opt/config.yaml")
    script = "\n".join(job["script"]).replace("/opt/tribunal", str(lab.folder / "opt"))
    report = lab.project / job["artifacts"]["reports"]["codequality"]
    base, head = lab.git("rev-parse", "main", "topic").stdout.split()
    assert bash(script, CI_COMMIT_SHA=head, CI_MERGE_REQUEST_DIFF_BASE_SHA=base).returncode == 1
    assert json.loads(report.read_text())[-1]["location"] == {"path": "limiter.py", "lines": {"begin": 8}}
    assert (bash(script, CI_COMMIT_SHA=base).returncode, json.loads(report.read_text())) == (0, [])


@pytest.mark.vendor
def test_actionlint_passes_the_example_workflow_and_holds_it_to_the_actions_inputs(lab):
    require_offline()
    lab.commit()
    lab.write("tribunal/action.yml", (REPO / "action.yml").read_text())
    workflow = (REPO / "examples/ci/github.yml").read_text()

    def lint(text):
        lab.write(".github/workflows/tribunal.yml", text)
        return subprocess.run([VENDOR / "bin/actionlint"], capture_output=True, text=True)

    done = lint(workflow)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert 'input "fail-at" is not defined' in lint(workflow.replace("fail-on:", "fail-at:")).stdout


@pytest.mark.vendor
@pytest.mark.usefixtures("limiter_branch")
def test_sarif_validates_against_its_schema(lab):
    import jsonschema

    schema = json.loads((VENDOR / "schemas/sarif-2.1.0/sarif-2.1.0-rtm.5.json").read_text("utf-8-sig"))
    validator = jsonschema.validators.validator_for(schema)(schema)

    def valid(*args):
        log = lab.run("review", *args, "--format", "sarif").json
        validator.validate(log)
        assert {each["ruleId"] for each in log["runs"][0]["results"]} <= {
            rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]
        }
        return log["runs"][0]["results"]

    assert valid("HEAD") == []
    prove(lab)
    assert valid("--checks", "sandbox")[-1]["fixes"]
    push(lab, "a b/é.lock", b"\0")
    find(lab, fault(HOSTILE), fault("Nothing logs it.", "ASSUMPTION", "major"))
    assert valid("--max-calls", 1)[0]["ruleId"] == "unfinished"
    assert {"blocker", "major", "not-reviewed", "not-whole"} <= {each["ruleId"] for each in valid()}
    assert not validator.is_valid({"version": "2.1.0", "runs": [{}]})
