"""verify, list, show, retro, calibration and export."""

import json
import random
import string

import pytest
from conftest import REPO
from saying import claim, closing, holding, rejects, ships

from tribunal.records import retro
from tribunal.runs.journal import Journal

EXAMPLES = sorted(path for path in REPO.glob("examples/**/journal.jsonl") if ".tribunal" not in path.parts)
DELTA = ["--delta", "Put the load in the brief."]


@pytest.fixture
def run(lab):
    lab.panel(ann=holding(rejects(), "dont"), bob=holding(ships(), "ship"))
    return lab.latest


def line_of(path, words):
    return next(number for number, line in enumerate(path.read_text().split("\n"), 1) if words in line)


@pytest.mark.parametrize(
    ("name", "old", "new", "has_line"),
    [
        ("ledger.md", "a sixth attempt", "a seventh attempt", True),
        ("ledger.md", "surviving-dissent", "conceded", True),
        ("verdict.md", "`human-call`", "`ship`", True),
        ("verdict.json", '"mode": "human-call"', '"mode": "ship"', True),
        ("retro.md", "human-call", "ship", True),
        ("brief.md", "Can it ship?", "It can ship.", True),
        ("journal.jsonl", '"confidence":0.9', '"confidence":0.1', True),
        ("journal.jsonl", '"mode":"human-call"', '"mode":"ship"', True),
        ("calls/r1-B.answer.md", "0.1", "0.9", False),
        ("calls/r0-A.prompt.md", "Can it", "May it", False),
    ],
)
def test_verify_names_the_place_of_a_change(lab, run, name, old, new, has_line):
    line = line_of(run / name, old) if has_line else 1
    (run / name).write_text((run / name).read_text().replace(old, new, 1))
    done = lab.run("verify")
    assert done.code == 1 and f"{name}:{line}: " in done.out, done.out


@pytest.mark.parametrize("dropped", [2, -1])
def test_verify_notices_a_line_taken_out_of_the_journal(lab, run, dropped):
    lines = (run / "journal.jsonl").read_bytes().splitlines(keepends=True)
    del lines[dropped]
    (run / "journal.jsonl").write_bytes(b"".join(lines))
    assert lab.run("verify", "--json").json["ok"] is False


def rechained(run, change):
    events = Journal.read(run).events
    journal = Journal(run)
    for event in events:
        journal.append(event.kind, event.name, json.loads(change(event.kind, bytes(event.data).decode())))


@pytest.mark.parametrize(
    ("kinds", "old", "new", "fault"),
    [
        (["verdict"], '"mode":"human-call"', '"mode":"ship"', "the verdict does not follow"),
        (["verdict"], '"status":"surviving-dissent"', '"status":"conceded"', "the ledger does not follow"),
        (["verdict", "entry"], "a sixth attempt", "no sixth attempt", "A1 is not verbatim"),
    ],
)
def test_a_journal_with_fresh_hashes_must_still_follow_from_the_answers(lab, run, kinds, old, new, fault):
    rechained(run, lambda kind, data: data.replace(old, new) if kind in kinds else data)
    assert fault in lab.run("verify").out


def test_a_later_version_of_the_rules_leaves_an_old_run_as_it_was(lab, run, monkeypatch):
    before = lab.run("show", "--json").json
    monkeypatch.setattr("tribunal.protocols.panel.state.PanelState.rules_version", 99)
    monkeypatch.setattr("tribunal.ledger.status.classify", None)
    assert lab.run("verify").code == 0
    assert lab.run("show", "--json").json == lab.run("resume", "--json").json == before


def test_a_cited_file_that_changed_is_drift_and_no_fault(lab, run):
    lab.write("limiter.py", "fixed\n")
    done = lab.run("verify", "--json")
    assert (done.code, done.json["drift"]) == (0, ["limiter.py"])


def test_list_and_show(lab, run):
    lab.panel(ann=ships(), bob="Hello.")
    lab.write(".tribunal/by-hand/retro.md", "verdict_mode: ship\nverdict_date: 2020-01-01\n")
    listed = lab.run("list", "--json").json["runs"]
    assert [(row["state"], row["mode"]) for row in listed] == [
        ("by hand", "ship"),
        ("done", "human-call"),
        ("incomplete", None),
    ]
    assert "overdue" in lab.run("list").out
    assert lab.run("show", run.name).out.split()[0] == "human-call"
    assert "seat bob gave a malformed answer" in " ".join(lab.run("show").out.split())


def test_an_outcome_is_recorded_by_flags_or_prompts_and_needs_its_delta(lab, run):
    assert "Give --delta" in lab.run("retro", "--outcome", "Six got in.", "--held", "no").err
    assert lab.run("retro", "--outcome", "Fine.", "--held", "yes", "--delta", "no change").refused("needs its reason")
    assert lab.run("retro", "--outcome", "Fine.", "--held", "yes", "--true", "Z1", *DELTA).refused("no claim Z1")
    assert "Fine." not in lab.read("retro.md")

    assert lab.run("retro", stdin="Six got in.\nno\nann\n\nName the load.\n").code == 0
    assert "outcome: Six got in.\nverdict_held: no\ndissent_confirmed_for: ann\nmissed_entirely: none" in lab.read(
        "retro.md"
    )
    lab.run("retro", "--outcome", "Worse.\nverdict_mode: ship", "--held", "no", *DELTA)
    assert retro.values(lab.read("retro.md"))["verdict_mode"] == "human-call"
    assert lab.run("verify").code == 0


def test_an_overdue_outcome_is_listed_when_the_next_panel_starts(lab, run):
    (run / "retro.md").write_text(retro.with_fields(lab.read("retro.md"), {"outcome_due": "2020-01-01"}))
    assert f"overdue for .tribunal/{run.name}." in lab.panel().err
    lab.run("retro", run, "--outcome", "Nothing yet.", "--held", "no-signal", *DELTA)
    assert "overdue" not in lab.panel().err


def test_calibration_pools_runs_and_says_nothing_under_five(lab):
    three = "".join(claim(f"Point {n}.", confidence=0.8) for n in range(3)) + closing("ship")
    settle = [
        "--outcome",
        "Seen.",
        "--held",
        "yes",
        *DELTA,
        "--true",
        "A1",
        "--true",
        "A2",
        "--false",
        "A3",
        "--true",
        "B1",
    ]
    for _ in range(2):
        lab.panel(ann=three, bob=ships())
        lab.run("retro", *settle)
    assert "ann (scripted) no-signal (n=3)" in lab.read("retro.md")
    assert lab.run("retro", "--true", "B1").code == 0 and "claims_true: A1, A2, B1" in lab.read("retro.md")
    lab.write(".tribunal/hand/retro.md", "seats: codex (gpt-5, high), grok\nclaims_false: B1\n")
    lab.write(
        ".tribunal/hand/ledger.md",
        "id|author|confidence|status\n--|--|--|--\nA1|A, B|0.9 / 0.6|verified\nB1|B|0.7|open\n",
    )
    scores = {row["seat"]: (row["n"], row["brier"]) for row in lab.run("calibration", "--json").json["seats"]}
    assert scores == {"ann (scripted)": (6, 0.24), "bob (scripted)": (2, None), "codex": (1, None), "grok": (2, None)}


def test_export_reads_a_retro_as_people_type_it(lab):
    typed = "\ufeff- **Verdict mode:** `Don't`\r\n"
    typed += "SEATS: codex (gpt-5, high), Grok (4, high) <!-- a, b -->\r\nclaims_total: 7\r\n"
    lab.write(
        "runs/a/retro.md",
        typed + "rounds_run: r0 + r1\r\nagreed_r0: about 3\r\ndropped: 2\r\ntemplate_delta:\r\n  Say more.",
    )
    lab.write(
        "runs/retro.md", "verdict_mode: ship it\ndissent_confirmed_for: none\ntemplate_delta: No change: it worked."
    )
    one, two = lab.run("export", "runs").json
    assert {key: value for key, value in one.items() if value is not None} == {
        "schema_version": 1,
        "verdict_mode": "dont",
        "rounds_run": "R0+R1",
        "seat_vendors": ["codex", "grok"],
        "seat_count": 2,
        "claims_total": 7,
        "dropped": 2,
        "had_template_delta": True,
    }
    assert (two["verdict_mode"], two["dissent_proved_right"], two["had_template_delta"]) == ("other", False, False)
    coarse = lab.run("export", "runs", "--coarse").json[0]
    assert (coarse["claims_total"], coarse["dropped"], coarse["agreed_r0"]) == ("4+", "2-3", None)


def test_no_text_of_a_retro_reaches_the_export(lab):
    chance = random.Random(3)
    ours = {*retro.MODES, *retro.HELD, *retro.ROUNDS, "other", "codex", "grok", "claude", "gemini", "local"}
    pieces = [
        *sorted(ours),
        *string.printable,
        "5551234567",
        "١٢٣",
        "<!--",
        "-->",
        "秘密",
        "secret",
        "\ufeff",
        ", ",
        "3",
    ]
    for number in range(300):
        fields = (
            f"{name}: {''.join(chance.choices(pieces, k=chance.choice([1, 1, 2, 9])))}" for name in sorted(retro.FIELDS)
        )
        lab.write(f"runs/secret-{number}/retro.md", "\n".join(fields))
    rows = lab.run("export", "runs").json
    assert len(rows) == 300 and len({tuple(row) for row in rows}) == 1 and len(rows[0]) == 21
    values = [
        each for row in rows for value in row.values() for each in (value if isinstance(value, list) else [value])
    ]
    assert {value for value in values if isinstance(value, str)} <= ours
    assert {type(value) for value in values} == {str, int, bool, type(None)}
    assert max(value for value in values if isinstance(value, int)) < 10_000


def test_show_opens_a_page_made_from_the_journal_and_not_one_that_was_changed(lab, run, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or True)
    lab.run("show", "--open")
    (run / "report.html").write_text("<script>planted</script>")
    lab.run("show", "--open")
    assert opened == [(run / "report.html").as_uri(), (lab.home / ".cache/tribunal/report.html").as_uri()]


@pytest.mark.parametrize("journal", EXAMPLES, ids=lambda path: path.parts[-3])
def test_each_example_still_verifies_and_shows(lab, journal):
    assert lab.run("verify", journal.parent).code == 0
    assert lab.run("show", journal.parent, "--json").json["state"] == "done"
