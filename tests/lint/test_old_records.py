"""Ledgers as teams already have them, and ways to adopt lint without mending those."""

import pytest

TABLE = """## {heading}

| {id} | claim - one sentence, verbatim | evidence | confidence | falsifier | {status} |
|---|---|---|---|---|---|{rule}
| {first} | It holds. | The log. | 0.91 → 0.84 | A crash. | {cells} |

"""
STOP = "## Stop\n\nlast round\n"


def ledger(
    id="id", status="status after round 1", cells="`conceded` - it yielded", heading="Seat @ (claims)", first="@1"
):
    table = TABLE.format(
        id=id, status=status, cells=cells, heading=heading, first=first, rule="---|" * status.count("|")
    )
    tables = table.replace("@", "A") + table.replace("@", "B")
    return f"# Ledger\n\nThe provenance of every row is `PANELIST-CLAIM`.\n\n{tables}{STOP}"


def found(lab, *args):
    return [(each["code"], each["message"]) for each in lab.run("lint", "--json", *args).json["findings"]]


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"status": "post-R1 status"},
        {"status": "Final Status", "heading": "What the model said"},
        {"id": "#", "first": "1"},
        {"status": "R0 status | status after round 1", "cells": "argued | conceded"},
    ],
)
def test_a_ledger_with_a_table_for_each_seat_is_read(lab, form):
    lab.write("old/ledger.md", ledger(**form))
    assert lab.run("lint", "old").err == "0 findings in 1 record.\n"
    lab.write("old/ledger.md", ledger(**form).replace("conceded", "agreed-r0", 1))
    assert found(lab, "old") == [("L008", "A1 is agreed-r0, but not every seat made it (missing: B)")]


@pytest.fixture
def old(lab):
    lab.write("old/ledger.md", ledger(cells="argued").replace(STOP, ""))
    assert [code for code, _ in found(lab)] == ["L004", "L004", "L011"]
    return lab


def test_a_rule_can_be_ignored_by_flag_or_by_the_team(old, monkeypatch):
    assert (
        old.run("lint", "--ignore", "l004,L011").err == "0 findings in 2 records, and 3 ignored or in the baseline.\n"
    )
    old.write("tribunal.yaml", "\ufeffLint:\r\n  Ignore: l004\r\n")
    monkeypatch.chdir("old")
    assert [code for code, _ in found(old)] == ["L011"] and old.run("lint", "--ignore", "L011").code == 0
    assert old.run("lint", "--ignore", "L4").refused("L4", "no rule")
    old.write("tribunal.yaml", "lint: {ignore: [all]}")
    assert old.run("lint").refused("tribunal.yaml", "ALL")


def test_a_baseline_excuses_what_was_there_and_nothing_new(old):
    old.commit()
    assert old.run("lint", "--write-baseline").code == 0
    text = (old.project / "old/ledger.md").read_text()
    old.write("old/ledger.md", text.replace("# Ledger\n", "# Ledger\n\nA line more.\n"))
    old.git("add", ".")
    assert old.run("lint", "--staged").code == old.run("lint", old.project / "old").code == 0

    old.write("old/ledger.md", text.replace("0.91 → 0.84", "700%", 1))
    old.write("new/ledger.md", text)
    assert [code for code, _ in found(old)] == ["L004", "L004", "L011", "L006"]
    assert old.run("lint", "new", "--write-baseline").code == 0 and [code for code, _ in found(old)] == ["L006"]


def test_a_baseline_that_cannot_be_read_excuses_nothing_and_is_not_overwritten(old):
    assert old.run("lint", "--baseline", "gone.json").refused("gone.json")
    assert old.run("lint", "--baseline", "limiter.py", "--write-baseline").refused("not a baseline")
    assert "LIMIT" in (old.project / "limiter.py").read_text()
