"""A review in which two seats find the same defects, each with a test and a fix; and the same review again."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import tools
from endpoint import Call, stages
from lab import Lab, require
from panels import LATENCY
from table import Row, target

FINDINGS = 3
SEAT = Path(__file__).with_name("review_seat.py")


def rows(lab: Lab) -> Iterator[Row]:
    project, log = lab.empty(), lab.empty() / "calls"
    source = "".join(f"double{n} = lambda x: 2 * x\n" for n in range(1, FINDINGS + 1))
    (project / "sums.py").write_text(source)
    lab.commit(project)
    (project / "sums.py").write_text(source.replace("2 * x", "3 * x"))
    config = tools.commands(lab, [sys.executable, "-I", SEAT, log, LATENCY, FINDINGS])

    def review() -> tuple[float, list[Call], dict]:
        log.write_text("")
        done = lab.tribunal("review", "HEAD", "--checks", "sandbox", "--config", config, "--json", cwd=project)
        calls = [Call(float(a), float(b), int(size)) for a, b, size in map(str.split, log.read_text().splitlines())]
        result = json.loads(done.stdout)
        proved = [(each["proof"], each["fix"]["tried"]) for each in result["findings"]]
        require(proved == [("regression", "works")] * FINDINGS, f"the findings were not proved and fixed: {proved}")
        return done.wall, calls, result

    wall, calls, result = review()
    work, counts = "2 seats prove and fix the same findings", (len(calls), stages(calls))
    yield target(work, "{} calls in {} stages".format(*counts), "2N in 2", counts == (4, 2))
    # A script sleeps for a second on the change, before it, and with the fix.
    in_turn, spent = 3 * len(result["checks"]), wall - counts[1] * LATENCY
    measured = f"{spent / in_turn:.2f} ({spent:.2f} / {in_turn} s)"
    yield target(f"{work}: time outside calls / its checks one by one", measured, "below 1", spent < in_turn)
    _, calls, _ = review()
    yield target("the same review again", f"{len(calls)} calls", "no call", not calls)
