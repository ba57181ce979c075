"""Seats' checks in the real sandbox, against files and a server that each test sets up."""

import asyncio
import json
import shutil
import socket
import subprocess
import sys

import pytest
from saying import COMPARISON, CONCEDE_ALL, LIMITER, checked, claim, closing, rejects, ships

from tribunal.checks import sandbox
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.terms import Script
from tribunal.seats.config import Config

pytestmark = pytest.mark.slow
SIXTH_IS_REFUSED = "from limiter import allow\nprint('REFUTED' if allow([0] * 5) else 'HOLDS')"
SIXTH_GETS_IN = "from limiter import allow\nprint('HOLDS' if allow([0] * 5) else 'REFUTED')"


def test_a_false_claim_that_both_seats_agree_on_is_refuted_and_nothing_ships(lab):
    match = "SAME: {P:refuses the sixth} {P:Five is the most}\nFAIR: {P:refuses the sixth}"
    ann = claim("It refuses the sixth.", COMPARISON, check=SIXTH_IS_REFUSED) + claim("It is short.") + closing("ship")
    bob = claim("Five is the most.", COMPARISON) + claim("It is clear.") + closing("ship")
    done = lab.panel(
        "--checks",
        "sandbox",
        ann=checked(ann, "ship", match, CONCEDE_ALL),
        bob=checked(bob, "ship", match, CONCEDE_ALL),
    )
    assert (done.mode, done.statuses["A1"], done.statuses["B1"]) == ("human-call", "refuted", "refuted")
    assert "a reason that all seats shared was refuted" in done.bars
    assert all("REFUTED by a check: It refuses the sixth." in lab.prompt(name, "r1") for name in ("ann", "bob"))
    assert "ann (scripted) no-signal (n=1)" in lab.read("retro.md")


def test_a_check_settles_a_split_against_the_more_confident_seat(lab):
    match = "CONFLICT: {P:gets in} {P:is refused}\nFAIR: {P:gets in}"
    ann = claim("A sixth gets in.", COMPARISON, 0.55, "blocker", SIXTH_GETS_IN) + closing("dont")
    bob = claim("A sixth is refused.", COMPARISON, 0.99) + closing("ship")
    done = lab.panel("--checks", "sandbox", ann=checked(ann, "dont", match), bob=checked(bob, "ship", match))
    assert (done.mode, done.json["questions"][0]["rule"]) == ("dont", "verified-blocker")
    assert (done.statuses["A1"], done.statuses["B1"]) == ("verified", "refuted")
    assert "[V1] HOLDS by a check: A sixth gets in." in lab.prompt("bob", "r1")


def test_a_false_blocker_that_a_check_refutes_lets_the_seats_ship(lab):
    match = "CONFLICT: {P:fifth is refused} {P:fifth gets in}\nFAIR: {P:fifth gets in}"
    ann = claim("A fifth is refused.", COMPARISON, 0.99, "blocker") + closing("dont")
    bob = claim("A fifth gets in.", COMPARISON, 0.6, check=SIXTH_GETS_IN.replace("5", "4")) + closing("ship")
    assert (
        lab.panel("--checks", "sandbox", ann=checked(ann, "ship", match), bob=checked(bob, "ship", match)).mode
        == "ship"
    )


def test_a_check_that_the_rival_does_not_call_fair_waits_for_the_owner(lab):
    ann = checked(rejects(check="print('HOLDS')"), "dont", "FAIR: {P:sixth}")
    done = lab.panel("--checks", "sandbox", ann=ann, bob=checked(ships(), "ship"))
    assert (done.mode, done.statuses["A1"], done.json["checks"]) == ("decide-after-check", "surviving-dissent", [])
    lab.write("limiter.py", "edited since\n")
    settled = lab.run("settle", "--json", stdin="run\n")
    assert (settled.mode, settled.json["checks"][0]["consent"]) == ("dont", "owner")
    assert lab.run("verify").code == 0


def test_two_checks_that_disagree_settle_nothing(lab):
    match = "CONFLICT: {P:sixth} {P:five}\nFAIR: {P:sixth} {P:five}"
    bob = claim("The limit is five.", check="print('HOLDS')") + closing("ship")
    done = lab.panel(
        "--checks",
        "sandbox",
        ann=checked(rejects(check="print('HOLDS')"), "dont", match),
        bob=checked(bob, "ship", match),
    )
    assert (done.mode, len(done.json["checks"]), done.statuses["A1"]) == ("human-call", 2, "surviving-dissent")


@pytest.mark.parametrize(("code", "mode"), [(SIXTH_GETS_IN, "dont"), (SIXTH_IS_REFUSED, "ship")])
def test_only_a_verified_challenge_changes_the_mode(lab, code, mode):
    attack = claim("A sixth attempt is mishandled.", COMPARISON, severity="blocker", check=code)
    ann = checked(ships(), "ship") | {"challenge": attack}
    bob = checked(ships(), "ship") | {"challenge": claim("It is slow.", "SPECULATIVE"), "match": ["NONE", "FAIR: P1"]}
    done = lab.panel("--challenge", "--checks", "sandbox", ann=ann, bob=bob)
    assert (done.mode, done.json["rounds"], len(done.json["checks"])) == (mode, ["r0", "r1"][: 1 + (mode == "dont")], 1)


def test_consent_is_remembered_by_the_user_and_never_read_from_the_run(lab):
    bob = checked(ships(), "ship") | {"match": [{"exit": 1, "stderr": "quota"}, "FAIR: {P:sixth}"]}
    lab.panel("--checks", "sandbox", ann=checked(rejects(check=SIXTH_GETS_IN), "dont"), bob=bob)
    shutil.copytree(lab.latest, lab.project / ".tribunal/committed")
    assert lab.run("resume", next(lab.project.glob(".tribunal/2*")), "--json").statuses["A1"] == "verified"
    shutil.rmtree(lab.home / ".cache")
    assert lab.run("resume", "committed", "--json").json["checks"] == []


@pytest.fixture
def run_check(lab):
    def run_check(code, language="python", **settings):
        first = (
            claim("Sixth.", COMPARISON, severity="blocker") + f"CHECK:\n```{language}\n{code}\n```\n" + closing("dont")
        )
        seats = {
            "ann": lab.script("ann", first),
            "bob": lab.script("bob", {"r0": rejects("Lock."), "match": "FAIR: {P:Sixth}"}),
        }
        for name in ("ann", "bob"):
            script = json.loads((lab.folder / f"{name}.json").read_text())
            lab.script(name, script | {"r1": CONCEDE_ALL + closing("dont")})
        lab.configure(seats, checks="sandbox", **settings)
        done = lab.panel()
        (check,) = done.json["checks"]
        assert (done.statuses["A1"] in ("verified", "refuted")) == (check["outcome"] != "unsettled")
        return check

    return run_check


def test_a_check_can_reach_nothing_but_its_copy(lab, run_check, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "env-secret")
    (lab.home / "secret.txt").write_text("home-secret")
    lab.write(".env", "project-secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        check = run_check(f"""
import glob, os, socket
def attempt(action):
    try: print(action())
    except OSError as error: print(type(error).__name__)
attempt(lambda: open({str(lab.project / "limiter.py")!r}, "w").write("vandalised"))
for path in [{str(lab.home / "secret.txt")!r}, ".env", *glob.glob("/proc/*/environ")]:
    attempt(lambda: open(path).read())
attempt(lambda: socket.create_connection({server.getsockname()!r}, 2))
print(dict(os.environ))
print("HOLDS")""")
        with pytest.raises(BlockingIOError):
            server.accept()
    assert check["outcome"] == "holds" and "the start is left out" not in check["output"]
    assert "secret" not in check["output"] and "ConnectionRefusedError" in check["output"]
    assert (lab.project / "limiter.py").read_text() == LIMITER


@pytest.mark.parametrize(
    ("language", "code", "why"),
    [
        ("python", "print('HOLDS', flush=True)\nwhile True: pass", "more than 3 s"),
        ("sh", "yes HOLDS", "more than 1 MiB"),
        (
            "sh",
            "python3 -c 'x = [b\"x\" * 2**24 for _ in range(150)]; import time; time.sleep(9)' || echo REFUTED",
            "memory",
        ),
        ("sh", "for n in $(seq 300); do sleep 9 & done; wait; echo HOLDS", "processes"),
        ("python", "print('HOLDS')\nraise ValueError", "status 1"),
        ("python", "print('HOLDS, I think')", "neither"),
        ("sh", "grep -q x unfrozen.yaml && echo HOLDS || echo REFUTED", "not in the sandbox"),
        ("sh", "if no-such-tool 2>&1; then echo HOLDS; else echo REFUTED; fi", "not in the sandbox"),
        ("sh", "no-such-tool && echo HOLDS || echo REFUTED", "not in the sandbox"),
    ],
)
def test_a_check_that_misbehaves_is_ended_and_settles_nothing(run_check, language, code, why):
    check = run_check(code, language, check_timeout=3 if "3 s" in why else 30)
    assert check["outcome"] == "unsettled" and why in check["why"]


def test_the_projects_dependencies_are_usable_and_read_only(lab, run_check):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", ".venv"], check=True)
    (next(lab.project.glob(".venv/lib/*/site-packages")) / "dependency.py").write_text("WORD = 'HOLDS'\n")
    lab.write("node_modules/dependency/index.js", "module.exports = 'HOLDS'\n")
    lab.write(".gitignore", ".venv\nnode_modules\n")
    assert run_check("import dependency; print(dependency.WORD)")["outcome"] == "holds"
    check = run_check(
        "for x in .venv node_modules; do touch $x/x 2>&- || echo shut; done; node -p \"require('dependency')\"",
        "sh",
    )
    assert check["outcome"] == "holds" and check["output"].count("shut") == 2


def test_claims_about_real_functions_are_all_settled_rightly(lab, data):
    """Half are made false, and every tenth check is broken in one of two ways."""
    functions = [json.loads(line) for line in (data / "public/cruxeval.jsonl").read_text().splitlines()]
    blocks, expected = [], {}
    for n, function in enumerate(functions):
        lab.write(f"f{n}.py", function["code"] + "\n")
        output = function["output"] if n % 2 else f"[{function['output']}]"
        code = f"from f{n} import *\nprint('HOLDS' if f({function['input']}) == ({output}) else 'REFUTED')"
        code += {9: "\nraise SystemExit(3)", 18: "\nprint('done')"}.get(n % 20, "")
        blocks.append(claim(f"Function {n} gives that output.", f'f{n}.py "def f("', check=code))
        expected[f"A{n + 1}"] = "conceded" if n % 20 in (9, 18) else "verified" if n % 2 else "refuted"
    ann = checked("".join(blocks) + closing("dont"), "dont", replies=CONCEDE_ALL)
    bob = checked(claim("Hm.", 'f0.py "def f("') + closing("dont"), "dont", "{others:FAIR: @}", CONCEDE_ALL)
    brief = "## Question\nRight?\n## Kind\napproval\n## Artifacts\n- f*.py\n"
    statuses = lab.panel("--checks", "sandbox", brief=brief, ann=ann, bob=bob).statuses
    assert len(expected) == 200 and {id: statuses[id] for id in expected} == expected


def test_a_project_cannot_open_the_home_folder_by_a_link_or_a_pyvenv(lab):
    (lab.home / "secret.txt").write_text("home-secret")
    (lab.project / "node_modules").symlink_to(lab.home)
    lab.write(".venv/pyvenv.cfg", f"home = {lab.home}/bin\n")
    script = Script("sh", f"cat node_modules/secret.txt {lab.home}/secret.txt 2>/dev/null; echo HOLDS")
    result = asyncio.run(sandbox.working(Config()).run("A1", script, Snapshot(), lab.project, "owner"))
    assert result.outcome == "holds" and "home-secret" not in result.output


def test_a_refutation_may_end_with_status_1(run_check):
    assert run_check("print('REFUTED'); raise SystemExit(1)")["outcome"] == "refuted"


@pytest.mark.parametrize(("flags", "mode"), [((), "human-call"), (("--checks", "off"), "ship")])
def test_a_check_that_is_skipped_because_consent_was_lost_with_the_cache_bars_ship(lab, flags, mode):
    ann = checked(
        claim("Short.") + rejects(check=SIXTH_GETS_IN), "ship", replies="WITHDRAW M2: I misread.\n" + CONCEDE_ALL
    )
    bob = checked(ships(), "ship", replies=CONCEDE_ALL) | {"match": [{"exit": 1, "stderr": "quota"}, "FAIR: {P:sixth}"]}
    assert lab.panel("--checks", "sandbox", ann=ann, bob=bob).code == 3
    shutil.rmtree(lab.home / ".cache")
    done = lab.run("resume", *flags, "--json")
    assert done.mode == mode and "went on without them" in done.err and "went on without them" in done.json["notes"][0]
    assert lab.run("settle", "--run", "A2", "--json").mode == "dont"


def test_a_check_that_looks_for_a_withheld_file_settles_nothing(lab):
    lab.write("sign.key", "HUSH")
    looking = rejects("A key is committed.", check="import glob; print('HOLDS' if glob.glob('*.key') else 'REFUTED')")
    lab.seat(ann=checked(looking, "dont"), bob=checked(ships(), "ship", "FAIR: {P:key is}"))
    done = lab.run("panel", "-q", "Safe?", ".", "--approve", "--checks", "sandbox", "--json")
    assert done.mode != "ship" and "secret file" in done.json["checks"][0]["why"]
