"""The formats that CI systems read."""

import json
import re

import pytest
from github_change import HOSTILE, approve, fault, find, push
from saying import COMPARISON, CONSTANT, LIMITER, accepting, claim, closing, holding, ships

from tribunal import text
from tribunal.cli import output
from tribunal.records.result import Coverage, LeftOut, Result

pytestmark = pytest.mark.usefixtures("limiter_branch")
MOVED = 'limiter.py:10 "if len(recent) > LIMIT:"'


def listed(format, out):
    """Each entry's level, path, line and words, whatever the format."""
    if format == "github":
        commands = (
            re.fullmatch(r"::(\w+) (?:file=(.*?),)?(?:line=(\d+),)?title=.*?::(.*)", x) for x in out.splitlines()
        )
        return [(each[1], each[2], each[3] and int(each[3]), each[4]) for each in commands]
    if format == "gitlab":
        levels = {"blocker": "error", "major": "warning", "minor": "note"}
        rows = ((e, e["location"]) for e in json.loads(out))
        return [(levels[e["severity"]], at["path"], at["lines"]["begin"], e["description"]) for e, at in rows]
    if format == "rdjson":
        rows = ((e, e["location"]) for e in json.loads(out)["diagnostics"])
        return [(e["severity"].lower(), at["path"], at["range"]["start"]["line"], e["message"]) for e, at in rows]
    rows = ((e, e["locations"][0]["physicalLocation"]) for e in json.loads(out)["runs"][0]["results"])
    return [
        (e["level"], at["artifactLocation"]["uri"], at["region"]["startLine"], e["message"]["text"]) for e, at in rows
    ]


def each_format_has(lab, level, *words):
    for format in output.FOR_FINDINGS:
        entries = listed(format, lab.run("show", "--format", format).out)
        assert any(e[0] == level and all(word in e[3] for word in words) for e in entries), (format, entries)
    return True


def test_every_finding_is_listed_with_its_place_and_its_scripted_seats_even_if_it_has_no_place(lab):
    find(lab, fault(), fault("Nothing logs it.", "ASSUMPTION", "major"))
    done = lab.run("panel", "--diff", "main", "--format", "sarif", "--gate")
    assert done.code == 1 and done.out == lab.run("resume", "--format", "sarif").out
    for format in output.FOR_FINDINGS:
        scripted, placed, unplaced = listed(format, lab.run("show", "--format", format).out)
        assert placed[:3] == ("error", "limiter.py", 8) and "ann (scripted) and bob (scripted)" in placed[3]
        assert "Nothing logs it." in unplaced[3] and "It names no file." in unplaced[3]
        assert "scripted, not models: ann, bob" in scripted[3]


def test_an_approval_of_everything_is_the_only_clean_result(lab):
    approve(lab)
    seats = json.loads(lab.config.read_text())["seats"]
    lab.configure({name: seat | {"scripted": False} for name, seat in seats.items()})
    assert lab.run("panel", "--diff", "main", "--format", "gitlab").json == []
    assert lab.run("show", "--format", "github").out == "::notice title=Tribunal::The verdict is to go ahead.\n"
    run = lab.run("show", "--format", "sarif").json["runs"][0]
    assert run["results"] == [] and run["invocations"] == [
        {"executionSuccessful": True, "toolExecutionNotifications": []}
    ]


def test_an_unfinished_run_is_an_error(lab):
    approve(lab)
    done = lab.run("panel", "--diff", "main", "--max-calls", "1", "--format", "sarif")
    assert done.code == 3 and done.json["runs"][0]["invocations"][0]["executionSuccessful"] is False
    assert each_format_has(lab, "error", "did not finish")


@pytest.mark.parametrize(("stance", "words"), [("ship", "a person must decide"), ("dont", "not to go ahead")])
def test_a_verdict_that_is_no_approval_is_an_error_though_there_is_no_finding(lab, stance, words):
    said = holding(claim("So it is.", "ASSUMPTION" if stance == "ship" else COMPARISON) + closing(stance), stance)
    lab.seat(ann=said, bob=said)
    assert lab.run("panel", "--diff", "main", "--json").json["findings"] == []
    assert each_format_has(lab, "error", words)


def test_files_that_were_not_reviewed_are_named(lab):
    push(lab, "logo.png", b"\x89PNG\r\n\x1a\n\0\0")
    approve(lab)
    lab.run("panel", "--diff", "main")
    assert each_format_has(lab, "warning", "1 file not reviewed", "logo.png")


def levels(lab, *command):
    """Of the entries that are no findings, by rule. Each format must have as many entries, at the same levels."""
    outs = {format: lab.run(*(command or ["show"]), "--format", format).out for format in output.FOR_FINDINGS}
    found = [
        [
            e[0].replace("info", "note").replace("notice", "note")
            for e in listed(format, out)
            if "verdict is to" not in e[3]
        ]
        for format, out in outs.items()
        if format != "github" or not command
    ]
    assert all(each == found[0] for each in found), found
    results = json.loads(outs["sarif"])["runs"][0]["results"]
    return {each["ruleId"]: each["level"] for each in results if each["ruleId"] != "scripted"}


def test_a_dismissed_finding_is_listed_neither_in_its_run_nor_in_the_next(lab):
    find(lab, fault(), fault("It reads badly.", CONSTANT, "minor"))
    assert lab.run("review", "--fail-on", "major").code == 1
    assert levels(lab) == {"blocker": "error", "minor": "note"}
    lab.run("settle", "--dismiss", "A1", "--dismiss", "B1", "--how", "Support wants it.")
    assert levels(lab) == {"not-approved": "warning", "minor": "note"}
    push(lab, "other.py", "x = 1\n")
    assert lab.run("review", "--fail-on", "major").code == 0
    assert levels(lab) == {"not-approved": "warning", "not-reviewed": "note", "minor": "note"}
    assert not any("sixth" in lab.run("show", "--format", format).out for format in output.FOR_FINDINGS)


@pytest.mark.parametrize("has_blocker", [True, False])
def test_a_review_that_is_not_whole_is_an_error_whatever_it_found(lab, has_blocker):
    stance, said = ("dont", fault()) if has_blocker else ("ship", claim("It is right.", COMPARISON))
    lab.seat(
        ann=accepting(said + closing(stance), stance),
        bob=accepting(said + closing(stance, unread="limiter.py"), stance),
    )
    lab.run("review")
    assert each_format_has(lab, "error", "did not read limiter.py")


def test_an_approval_that_the_gate_or_a_person_stops_is_an_error(lab):
    said = accepting(claim("It is right.", COMPARISON) + fault(severity="minor") + closing("ship"), "ship")
    lab.seat(ann=said, bob=said)
    assert lab.run("review", "--fail-on", "minor", "--json").mode == "ship"
    assert levels(lab) == {"gate": "error", "minor": "note"}
    lab.run("review")
    assert levels(lab) == {"minor": "note"}
    lab.run("settle", "--decide", "dont", "--how", "Not this week.")
    assert levels(lab) == {"decided": "error", "minor": "note"}
    assert "go ahead" not in lab.run("show", "--format", "github").out


def test_a_file_left_out_on_purpose_is_a_note_unless_it_is_all_of_the_change(lab):
    push(lab, "uv.lock", "version = 1\n")
    approve(lab)
    lab.run("review")
    assert levels(lab) == {"not-reviewed": "note"}
    assert levels(lab, "review", "HEAD~1") == {"not-reviewed": "warning"}
    push(lab, ".env", "KEY=1\n")
    assert levels(lab, "review", "HEAD~2") == {"not-reviewed": "error"}


def test_a_fingerprint_outlives_new_words_a_new_severity_and_moved_lines_and_is_unique(lab):
    def prints():
        found = lab.run("panel", "--diff", "main", "--format", "gitlab").json
        return [each["fingerprint"] for each in found if "Raised by" in each["description"]]

    find(lab, fault())
    (first,) = prints()
    push(lab, "limiter.py", f"\n\n{LIMITER}")
    find(lab, fault("It is off by one.", MOVED, "major"), fault("It reads badly.", MOVED, "minor"))
    again, other = prints()
    assert first == again != other


@pytest.mark.parametrize("command", [("ask", "Why?"), ("audit", "Why?"), ("debate", "Why?"), ("refine", "brief.md")])
def test_another_protocol_refuses_before_any_call(lab, command):
    lab.seat(ann=ships(), bob=ships())
    assert lab.run(*command, "--format", "sarif").refused("--format sarif", command[0])
    assert not lab.calls("ann")


def test_a_run_of_another_protocol_is_not_resumed_or_shown_as_findings(lab):
    lab.seat(ann=ships(), bob=ships())
    assert lab.run("ask", "Why?", "--max-calls", "0").code == 3
    assert all(lab.run(command, "--format", "github").refused("ask") for command in ("resume", "show"))
    assert not lab.calls("ann")


@pytest.mark.parametrize("format", output.FORMATS)
def test_a_result_with_no_run_says_what_was_not_reviewed(format, capsys):
    coverage = Coverage([], [LeftOut("a,b.lock", "it is a lock file")], [])
    bare = {"protocol": "panel", "run": "", "state": "done", "calls": 0, "cost_usd": None, "seats": []}
    output.without_run(Result(**bare, message="Only a lock file changed.", coverage=coverage), format)
    out, err = capsys.readouterr()
    # A decision record is redirected to a file, which must not hold anything else.
    assert "it is a lock file" in (err if format == "adr" else out) and "Only a lock file changed." in out + err
    if format in output.FOR_FINDINGS:
        path = "a%2Cb.lock" if format in ("sarif", "github") else "a,b.lock"
        assert ("warning", path) in [entry[:2] for entry in listed(format, out)]
    output.without_run(Result(**bare, message="Nothing has changed."), format)
    out, err = capsys.readouterr()
    assert "Nothing has changed." in out + err and "error" not in out.lower()


@pytest.mark.parametrize("format", output.FORMATS)
def test_a_seats_words_are_no_command_in_a_log(lab, format):
    find(lab, fault(f"::add-mask::x {HOSTILE} 100%0A", title="a::b,line=1 ##[error]"))
    done = lab.run("panel", "--diff", "main", "--format", format)
    log = (done.out + done.err).replace("\u200b", "")
    assert "add-mask" in log and "##[" not in log
    assert re.findall(r"(?m)^\s*::([\w-]+)", log) == (["warning", "error"] if format == "github" else [])
    if format == "github":
        assert "100%250A" in log and "a%3A%3Ab%2Cline=1" in log
    if format == "json":
        assert done.json == json.loads(lab.read("verdict.json"))


def test_a_seats_error_is_no_command_in_a_log(lab):
    lab.seat(ann={"r0": {"stderr": "##[error]boom", "exit": 1}}, bob=ships())
    done = lab.run("panel", "--diff", "main")
    assert done.code == 3 and "boom" in done.err and "##[" not in done.err


@pytest.mark.parametrize("line", ["std::vector", "a ::b", "## [x]", "x[##]", "語::語"])
def test_other_colons_and_hashes_stay_as_they_are(line):
    assert text.for_log(line) == line
