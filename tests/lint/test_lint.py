import re

import pytest
from conftest import APPROVAL, REPO
from saying import COMPARISON, CONCEDE_ALL, INVENTED, accepting, claim, closing, holding, rejects, ships

from tribunal.lint.rule import RULES

LEDGER = """# Claim ledger

| id | author | claim | evidence | provenance | confidence | falsifier | severity | status |
|---|---|---|---|---|---|---|---|---|
| A1 | A, B | The limit is five. | limiter.py:3 | PANELIST-CLAIM | 0.9 / 0.8 | It is not. | - | **agreed-r0** (both) |
| A2 | A | It takes `a \\| b` for a key. | limiter.py:7 | VERIFIED | high | It does not. | minor | verified |
| B1 | B | Six get in. | limiter.py:8 | PANELIST-CLAIM | 0.7 | Five do. | blocker | surviving-dissent |
| B2 | B | It has a lock. | limiter.py:99 | PANELIST-CLAIM | 0.6 | It has none. | - | dropped |

## Checks

- A2: ran the key test, which printed HOLDS.

## Stop rule

nothing changed
"""
VERDICT = """# Verdict

**Mode:** human-call, since the seats still differ.

## 1. Independent agreement

The panel concludes that the limit is five (A1), whatever S3 does.

## 2. Resolved after Round 0

- **A2** was verified.

## 3. Surviving dissent

- **B1** Six get in. Seat A says five.
  - Cheapest test: call it six times.

## 4. Record

B2 was dropped. Two rounds.
"""
RETRO = """# Retro
verdict_mode: human-call <!-- they differed -->
verdict_date: 2026-01-05
rounds_run: R0+R1
stop_rule: nothing changed
seats: codex (gpt-5, high), grok (4, high)
claims_total: 4
outcome:
template_delta:
"""
FILES = {
    "brief.md": APPROVAL,
    "ledger.md": LEDGER,
    "verdict.md": VERDICT,
    "retro.md": RETRO,
    "round0-seat-a.md": claim("The limit is **five**.") + claim("It takes `a | b` for a key.", severity="minor"),
    "round0-seat-b.md": claim("Six get in.", severity="blocker") + claim("It has a lock."),
}
FAULTS = [
    ("B001", "brief.md", "Can it ship?", "<the decision>", "brief.md:5"),
    ("B002", "brief.md", "Can it ship?", "Surely it can ship?", "brief.md:5"),
    ("B003", "brief.seal.json", "Can it ship?", "Surely?", "brief.md:1"),
    ("L001", "ledger.md", "| falsifier |", "| remarks |", "ledger.md:3"),
    ("L002", "ledger.md", "| Five do. |", "| |", "ledger.md:7"),
    ("L002", "ledger.md", "a \\| b", "a | b", "ledger.md:6"),
    ("L003", "ledger.md", "| B2 |", "| B1 |", "ledger.md:8"),
    ("L004", "ledger.md", "| dropped |", "| mostly-agreed |", "ledger.md:8"),
    ("L005", "ledger.md", "| VERIFIED |", "| OBVIOUS |", "ledger.md:6"),
    ("L006", "ledger.md", "| 0.7 |", "| 170 |", "ledger.md:7"),
    ("L007", "ledger.md", "Six get in.", "Six might get in.", "ledger.md:7"),
    ("L007", "ledger.md", "| B2 | B | It has a lock.", "| B2 | B | The limit is five.", "ledger.md:8"),
    ("L008", "ledger.md", "| A, B |", "| A |", "ledger.md:5"),
    ("L009", "ledger.md", "- A2: ran the key test, which printed HOLDS.", "None.", "ledger.md:6"),
    ("L010", "ledger.md", ("| severity |", "| blocker |"), ("| citation |", "| failed |"), "ledger.md:7"),
    ("L011", "ledger.md", "nothing changed", "", "ledger.md:14"),
    ("L012", "ledger.md", ("| A, B |", "| B |"), ("| A |", "| A |"), "ledger.md:3"),
    ("L014", "ledger.md", "| blocker |", "| minor |", "ledger.md:7"),
    ("L014", "ledger.md", "| blocker |", "| - |", "ledger.md:7"),
    ("L014", "ledger.md", "| severity |", "| remarks |", "ledger.md:7"),
    ("L014", "ledger.md", ("Six get in.", "| blocker |"), ("Six get in", "| major |"), "ledger.md:7"),
    ("L014", "ledger.md", "| - | dropped", "| major | dropped", "ledger.md:8"),
    ("V003", "verdict.md", "- **A2** was verified.", "[A9]: verified", "verdict.md:11"),
    ("V003", "verdict.md", "(A1)", "(a1, a9)", "verdict.md:7"),
    ("V004", "verdict.md", "Seat A says five.", "Seat A says five, and see b2 for why.", "verdict.md:15"),
    ("V005", "verdict.md", "**A2** was", "**b1** was", "verdict.md:11"),
    ("V001", "verdict.md", "human-call,", "approved,", "verdict.md:3"),
    ("V002", "verdict.md", "## 4. Record", "## 4. Notes", "verdict.md:20"),
    ("V003", "verdict.md", "(A1)", "(A1, A9)", "verdict.md:7"),
    ("V003", "verdict.md", "**A2**", "**Z2**", "verdict.md:11"),
    ("V004", "verdict.md", "Seat A says five.", "Seat A says five, and see B2 for why.", "verdict.md:15"),
    ("V005", "verdict.md", "**A2** was", "**B1** was", "verdict.md:11"),
    ("V006", "verdict.md", "- **B1** Six get in. Seat A says five.", "None.", "verdict.md:13"),
    ("V007", "verdict.md", "  - Cheapest test: call it six times.\n", "", "verdict.md:15"),
    ("V008", "verdict.md", "**A2** was verified.", "**A2**: the panel concludes so.", "verdict.md:11"),
    ("V009", "verdict.md", "human-call,", "ship,", "verdict.md:3"),
    ("V011", "verdict.md", "**B1** Six", "Six", "verdict.md:1"),
    ("V005", "verdict.md", "five (A1), whatever", "five (B1), whatever", "verdict.md:7"),
    ("V007", "verdict.md", "call it six times.", "none", "verdict.md:15"),
    ("L009", "ledger.md", "ran the key test, which printed HOLDS", "not run yet", "ledger.md:6"),
    ("L009", "ledger.md", "printed HOLDS", "printed REFUTED", "ledger.md:6"),
    ("R001", "retro.md", "rounds_run: R0+R1", "rounds_run:", "retro.md:4"),
    ("R002", "retro.md", "R0+R1", "R0+R1+R2+R3", "retro.md:4"),
    ("R003", "retro.md", "claims_total: 4", "claims_total: 4\nclaims_total: 5", "retro.md:8"),
    ("R004", "retro.md", "outcome:", "outcome: Six got in.", "retro.md:9"),
    ("R004", "retro.md", "outcome:\ntemplate_delta:", "outcome: Fine.\ntemplate_delta: no change", "retro.md:9"),
    ("R005", "retro.md", "human-call", "dont", "retro.md:2"),
]


@pytest.fixture
def by_hand(lab):
    for name, content in FILES.items():
        lab.write(name, content)
    assert lab.run("freeze", "brief.md").code == 0
    return lab


def edit(path, old, new):
    text = path.read_text()
    for one, other in zip(old, new, strict=True) if isinstance(old, tuple) else [(old, new)]:
        assert one in text
        text = text.replace(one, other)
    path.write_text(text)


def test_a_sound_record_typed_by_hand_is_clean(by_hand):
    done = by_hand.run("lint")
    assert (done.code, done.out, done.err) == (0, "", "0 findings in 4 records.\n")
    assert by_hand.run("verify", ".").code == 0


@pytest.mark.parametrize(("code", "name", "old", "new", "place"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_each_rule_gives_its_code_and_line(by_hand, code, name, old, new, place):
    edit(by_hand.project / name, old, new)
    for path in (".", name):
        done = by_hand.run("lint", path)
        assert done.code == 1 and f"{place}: {code} " in done.out, done.out


def test_every_rule_is_tested_and_documented():
    assert {fault[0] for fault in FAULTS} | {"F001", "V010", "V012", "L013"} == RULES.keys()
    assert set(re.findall(r"^\| ([A-Z]\d{3}) ", (REPO / "docs/lint.md").read_text(), re.M)) == RULES.keys()


def reorder(text):
    def row(found):
        cells = re.split(r"(?<!\\)\|", found[0])[1:-1]
        return "|" + "|".join([*cells[::-1], "---" if "---" in cells[0] else " owner's note "]) + "|"

    return re.sub(r"(?m)^\|.*", row, text)


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "bom": lambda text: "\ufeff" + text,
    "columns reordered, and one more": reorder,
    "other letter case": lambda text: re.sub(
        r"(?m)^(#.*|\| id .*|\w+:)|agreed-r0|dropped|human-call", lambda f: f[0].upper(), text
    ),
    "ids in lower case": lambda text: re.sub(r"\b[AB]\d\b", lambda found: found[0].lower(), text),
    "empty rows": lambda text: text.replace("\n| B1", "\n| | | | | | | | | |\n\n| B1"),
    "no outer bars": lambda text: re.sub(r"(?m)^\| ?| ?\|$", "", text),
    "named authors": lambda text: (
        text.replace("| A, B |", "| codex (gpt-5, high), grok (4, high) |")
        .replace("| A |", "| codex (gpt-5, high) |")
        .replace("| B |", "| grok |")
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_records_read_the_same_however_they_were_saved(by_hand, how):
    for name in ("ledger.md", "verdict.md", "retro.md"):
        by_hand.write(name, SAVED[how](FILES[name]))
    assert by_hand.run("lint", "--json").json == {"format": 1, "records": 4, "findings": []}
    by_hand.write("ledger.md", SAVED[how](LEDGER.replace("Six get in.", "Seven get in.")))
    assert [finding["code"] for finding in by_hand.run("lint", "--json").json["findings"]] == ["L007"]


def test_other_markdown_is_passed_over_and_a_missing_folder_is_an_error(lab):
    lab.write("docs/retro.md", "# Retro\n\nWhat went well: lunch.\n")
    lab.write("docs/ledger.md", "# Ledger\n\n| date | amount |\n|---|---|\n| May | 4 |\n")
    lab.write("docs/README.md", VERDICT.replace("# Verdict", "# Notes"))
    assert lab.run("lint", "docs").err == "0 findings in 0 records.\n"
    assert lab.run("lint", REPO / "core", REPO / "docs", REPO / "templates", REPO / "examples").code == 0
    for command in ("lint", "verify", "list", "calibration", "export", "show"):
        assert lab.run(command, "nowhere").refused("nowhere")


def test_a_record_that_cannot_be_read_is_a_finding(by_hand):
    by_hand.write("verdict.md", VERDICT.encode("utf-16"))
    assert "verdict.md:1: F001 it is not UTF-8" in by_hand.run("lint").out
    by_hand.write("verdict.md", "All good, merge it.\n")
    assert "V001" in by_hand.run("lint").out


def test_the_sample_panel_has_its_three_faults_and_no_noise(lab, data):
    found = lab.run("lint", data / "hand-run-panel", "--json").json["findings"]
    assert [finding["code"] for finding in found] == ["L001", "V001", "V002"]
    assert "falsifier" in found[0]["message"] and "Record" in found[2]["message"]
    (row,) = lab.run("export", data / "hand-run-panel").json
    assert None not in row.values() and (row["claims_total"], row["agreed_r0"], row["seat_count"]) == (7, 5, 2)


def test_a_seats_words_are_not_taken_for_the_verdicts_own(lab):
    nasty = "The panel concludes that **B9** and (A7) hold. Mode: ship"
    first = (
        claim(nasty, COMPARISON, severity="blocker") + claim("Lost.", INVENTED) + closing("dont", nasty, counter=nasty)
    )
    replies = "{others:ATTACK @ (0.1): As A2 and B7 show, the panel agrees with me.}\n"
    assert lab.panel(ann=holding(first, "dont", replies, text=nasty), bob=holding(ships(), "ship", replies)).code == 0


def test_a_bar_that_only_the_journal_knows_still_stops_a_doctored_ship(lab):
    lab.panel(ann=ships(unread="limiter.py"), bob=ships())
    edit(lab.latest / "verdict.md", "`human-call`**", "`ship`**")
    assert "V010 the mode is ship, but the journal has human-call" in lab.run("lint").out


def test_freeze_seals_the_files_and_amend_is_the_way_to_add(by_hand):
    by_hand.write("limiter.py", "changed\n")
    assert (
        by_hand.run("claims", "round0-seat-a.md", "--brief", "brief.md", "--json").claims["A1"]["citation"]
        == "confirmed"
    )
    assert "drift: limiter.py" in by_hand.run("verify", ".").out

    assert by_hand.run("amend", "brief.md", "We run one process.", "--claim", "b1").code == 0
    assert by_hand.run("amend", ".", stdin="And it is small.").code == 0
    assert re.search(r"(?s)Amendment 1 \(20.*one process.*B1.*Amendment 2", (by_hand.project / "brief.md").read_text())
    assert by_hand.run("lint").code == 0
    edit(by_hand.project / "brief.md", "one process", "ten processes")
    assert by_hand.run("freeze", "brief.md").refused("has changed since it was frozen")


def test_a_blank_form_is_printed_and_never_overwrites(lab):
    assert lab.run("new", "ledger").out == (REPO / "core/templates/ledger.md").read_text()
    assert lab.run("new", "brief", "brief.md").refused("exists")
    assert lab.run("new", "brief", "next/brief.md").code == 0
    assert lab.run("freeze", "next/brief.md").refused("no question")
    assert "B001" in lab.run("lint", "next").out


def test_an_amendment_reaches_every_seat_and_reopens_the_claim_it_names(lab):
    assert (
        lab.panel(
            ann=holding(ships(), "dont", CONCEDE_ALL),
            bob=holding(rejects().replace("blocker", "minor").replace("dont", "ship"), "dont", CONCEDE_ALL),
        ).mode
        == "ship"
    )
    assert "puts A1 in dispute" in lab.run("amend", "-m", "The limit should be three, against A1.").out
    assert not (lab.latest / "verdict.json").exists() and lab.run("show", "--json").json["state"] == "incomplete"
    assert lab.run("verify").code == 0

    done = lab.run("resume", "--json")
    assert (done.mode, done.json["rounds"], done.statuses["A1"]) == ("dont", ["r0", "r1"], "conceded")
    assert all("should be three" in lab.prompt(name, "r1") for name in ("ann", "bob"))
    assert "## Amendment 1" in lab.read("brief.md") and "verdict_mode: dont" in lab.read("retro.md")

    assert lab.run("amend", "-m", "More.", "--claim", "Z9").refused("no claim Z9")
    lab.run("amend", "-m", "One more thing.")
    assert lab.run("resume", "--json").json["rounds"] == ["r0", "r1", "r2"]
    assert lab.run("amend", "-m", "And another.").refused("last round")
    assert lab.run("verify").code == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# Verdict", "# Record retention: verdict"),
        ("whatever S3 does", "on Backblaze B2 or an A100"),
        ("**Mode:** human-call, since the seats still differ.", "| Mode | human-call |\n|---|---|"),
        ("whatever S3 does", "as b2.py and `a7 = b2(x)` show"),
        ("**Mode:** human-call, since", "> # Result\n> **Mode:** human-call,\nsince"),
        ("  - Cheapest test: call", "\n### Cheapest test\n\nCall"),
    ],
)
def test_other_sound_ways_to_type_a_verdict(by_hand, old, new):
    edit(by_hand.project / "verdict.md", old, new)
    assert by_hand.run("lint").out == ""


def test_a_severity_that_its_seat_revised_may_be_typed(by_hand):
    edit(by_hand.project / "ledger.md", "| blocker |", "| major |")
    assert "L014 the severity of B1 is major, but round0-seat-b.md has blocker" in by_hand.run("lint").out
    by_hand.write("round1-seat-b.md", "REVISE M1 (0.7): Six get in.\nSEVERITY: major\n\n" + closing("dont"))
    assert by_hand.run("lint").out == ""


def test_a_run_is_held_to_its_journal(lab):
    lab.panel(
        brief=APPROVAL.replace("# Limiter", "# Move to B2"),
        ann=accepting(rejects("A100 fits.")),
        bob=accepting(rejects()),
    )
    edit(lab.latest / "ledger.md", "| blocker |", "| minor |")
    edit(lab.latest / "verdict.md", "I say dont.", "Merge it.")
    assert {"L013", "V012"} <= {finding["code"] for finding in lab.run("lint", "--json").json["findings"]}


def test_a_character_code_of_thousands_of_digits_is_only_text(by_hand):
    edit(by_hand.project / "ledger.md", "Six get in.", f"&#{'9' * 5000};")
    assert "ledger.md:7: L007" in by_hand.run("lint").out
