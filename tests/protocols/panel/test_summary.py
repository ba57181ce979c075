"""summary.md and the findings, and the fixes that seats offer. Proofs are in tests/checks/test_proof.py."""

import re

import pytest
from conftest import CHOICE
from saying import COMPARISON, INVENTED, LIMITER, accepting, claim, closing, holding, rejects, ships

from tribunal.evidence import edits
from tribunal.evidence.snapshot import Snapshot
from tribunal.ledger.replies.plain import read_answer
from tribunal.protocols.panel import exhibits
from tribunal.records.terms import Edit, Script

METHOD = r"(?i)\b(?:seats?|stances?|mode|bars?|round|agreed-r0|conceded|surviving-dissent|[A-I][QX]?\d+)\b"
BLOCK = "<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE"
DROPPED = claim("It locks.", INVENTED, severity="blocker") + ships()


def test_a_clean_change_takes_a_few_lines(lab):
    lab.commit()
    lab.write("limiter.py", LIMITER.replace("5", "6"))
    said = claim("The limit is six.", 'limiter.py:3 "LIMIT = 6"') + closing("ship", "Merge it.")
    lab.seat(ann=said, bob=said)
    assert lab.run("panel", "--diff", "--json").json["findings"] == []
    assert [line for line in lab.read("summary.md").split("\n") if line] == [
        "# OK to merge",
        "uncommitted changes · 1 of 1 file reviewed · by ann (scripted) and bob (scripted)",
        "Merge it.",
        "The limit is six.",
    ]


@pytest.mark.parametrize(
    ("ann", "words"),
    [
        (holding(rejects(), "dont"), "bob (scripted) disagrees"),
        (holding(DROPPED, "ship"), "quoted words that are not in the file"),
        (holding(claim("Fine.", "ASSUMPTION") + closing("ship"), "ship"), "without quoting the files"),
        (holding(ships(unread="limiter.py"), "ship"), "limiter.py: ann (scripted) did not read it"),
        (holding("Do not merge until it has a lock.\n\n" + ships(), "ship"), "until it has a lock"),
    ],
)
def test_what_blocks_an_approval_is_said_without_a_word_of_the_method(lab, ann, words):
    assert lab.panel(ann=ann, bob=holding(ships(), "ship")).mode == "human-call"
    summary = lab.read("summary.md")
    assert summary.startswith("# Your decision") and words in summary
    assert not re.search(METHOD, re.sub(r"`tribunal [^`]*`", "", summary))
    assert not re.search(r"(?m)^#+ .*\n+(?:#|\Z)", summary)


def test_a_decision_gives_its_options_each_reason_once_its_risk_and_its_next_step(lab):
    def said(reason):
        first = claim(reason) + closing("ship", "Move it.", option="B", next="Start with staging.")
        return {"r0": first, "match": "SAME: {P:restart} {P:reboot}"}

    lab.panel(brief=CHOICE, ann=said("A restart loses it."), bob=said("A reboot loses it."))
    summary = lab.read("summary.md")
    assert summary.startswith("# Recommendation: Move it to Redis") and "Keep it in memory" in summary
    assert summary.count("loses it. (limiter.py:3)") == 1 and "I may be wrong." in summary and "staging" in summary


def test_a_claim_that_covers_two_of_another_seats_never_merges_them(lab):
    match = "SAME: {P:Both} {P:sixth} {P:lock}"
    two = claim("A sixth gets in.", COMPARISON, severity="blocker") + rejects("It has no lock.")
    done = lab.panel(ann={"r0": rejects("Both go wrong."), "match": match}, bob={"r0": two, "match": match})
    assert ([each["claims"] for each in done.json["findings"]], done.json["calls"]) == ([["A1", "B1"], ["B2"]], 4)
    statuses = lab.run("settle", "--refuted", "B1", "--how", "I tried.", "--json").statuses
    assert (statuses["A1"], statuses["B1"], statuses["B2"]) == ("agreed-r0", "refuted", "agreed-r0")


def test_a_finding_that_quotes_the_diff_is_placed_in_the_file(lab):
    lab.commit()
    lab.write("limiter.py", LIMITER.replace("60", "6"))
    said = claim("Too short.", '.review/change.diff "+WINDOW = 6"', severity="major") + closing("dont")
    lab.seat(ann=accepting(said), bob=accepting(rejects()))
    found = lab.run("panel", "--diff", "--json").json["findings"][1]
    assert (found["path"], found["line"], found["title"]) == ("limiter.py", 4, "Too short.")


@pytest.mark.parametrize(
    "field",
    [
        f"FIX: a.py\n```\n{BLOCK}\n```",
        f"**FIX:** `a.py:4`\n\n```python\n{BLOCK}\n```",
        f"FIX: a.py\n{BLOCK}",
        f"FIX:\n```\na.py\n{BLOCK}\n```",
        f"FIX: a.py\n  ```\n  {BLOCK}\n  ```".replace("\no", "\n  o").replace("\n=", "\n  =").replace("\nn", "\n  n"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_fix_is_read_however_it_is_laid_out(field, end):
    said = read_answer(f"{claim('Bad.', severity='minor')}{field}\n{closing('ship')}".replace("\n", end))
    assert (said.blocks[0].edits, said.blocks[0].remedy, said.problems) == ((Edit("a.py", "old", "new"),), "", ())


def test_an_edit_may_hold_a_fence_or_a_label_and_a_fix_in_prose_stays_prose():
    old = "```\nSTANCE: dont"
    said = read_answer(
        claim("Bad.\nFix: lock it.", fix=f"a.md\n```\n{BLOCK.replace('old', old)}\n```") + closing("ship")
    )
    assert (said.blocks[0].edits[0].old, said.blocks[0].text, said.closings[0].stance) == (
        old,
        "Bad.\nFix: lock it.",
        "ship",
    )


@pytest.mark.parametrize("more", [{"title": "Do not merge this"}, {"fix": "Do not merge until it has a lock."}])
def test_an_objection_in_a_title_or_a_fix_is_not_lost(lab, more):
    assert lab.panel(ann=holding(claim("Odd.", severity="minor", **more) + ships(), "ship"), bob=ships()).mode != "ship"


@pytest.mark.parametrize(
    ("path", "old", "data", "why"),
    [
        ("a.py", "x = 1", b"x = 1\nx = 1\n", "more than once"),
        ("a.py", "x = 1", b"x = 10\n", "are not in"),
        ("a.py", "x = 1", None, "no file"),
        ("a.py", "", b"", "there already"),
        *((path, "", None, "may change") for path in ("../a", "/a", ".git/hooks/pre-commit", ".GIT/config", ".env")),
    ],
)
def test_an_edit_that_does_not_fit_or_leaves_the_project_is_refused(path, old, data, why):
    with pytest.raises(edits.DoesNotFit, match=why):
        edits.edited([Edit(path, old, "x = 2")], lambda _: data, Snapshot())


@pytest.mark.parametrize("data", [b"x = 1", b"\xef\xbb\xbfx = 1\r\n\xff\r\n", b"a\nx = 1\n"])
def test_an_edit_leaves_every_other_byte_alone(data):
    assert edits.edited([Edit("a.py", "x = 1", "x = 2")], lambda _: data, Snapshot()) == {
        "a.py": data.replace(b"1", b"2")
    }


def test_a_plan_keeps_its_list_and_its_table_and_nothing_else_in_it_is_markup(lab):
    plan = "\n1. **Cap it at 2 × 5 = 10!** <b>now</b>\n\n| Route | Limit |\n|:--|--|\n| [a](b) | 5 |\n\n2. Watch it."
    said = claim("A restart loses it.") + closing("ship", "Move it.", option="B", next=plan)
    lab.panel(brief=CHOICE, ann=said, bob=said)
    table = "| Route | Limit |\n| --- | --- |\n| \\[a\\](b) | 5 |"
    assert f"1. **Cap it at 2 × 5 = 10!** \\<b>now\\</b>\n\n{table}\n\n2. Watch it." in lab.read("summary.md")
    assert "<td>[a](b)</td>" in lab.read("report.html")


def test_an_example_is_the_check_without_what_only_serves_its_report():
    check = """from app import parse
from app.errors import ParseError
expected = 3
actual_error = None
try:
    actual = parse("1 + 2")
except ParseError as error:
    actual = repr(error)
print("EXPECTED:", expected)
print("HOLDS" if actual != expected else "REFUTED")"""
    assert exhibits.reproduction(Script("python", check)).code == 'from app import parse\nparse("1 + 2")'


def test_an_example_keeps_a_failing_call_that_is_made_in_a_print():
    check = """import app
print("EXPECTED: 3")
try:
    print("ACTUAL:", repr(app.parse(text)))
    print("REFUTED")
except ValueError as error:
    print("ACTUAL:", repr(error))
    print("HOLDS")"""
    assert exhibits.reproduction(Script("python", check)).code == "import app\napp.parse(text)"


@pytest.mark.parametrize(("more", "times"), [(0, 1), (2000, 2)])
def test_a_short_file_that_every_reason_quotes_is_named_once(lab, more, times):
    lab.write("limiter.py", LIMITER + "#" * more)
    said = claim("It is small.") + claim("It is simple.", COMPARISON) + closing("ship", option="A", rests_on="1, 2")
    match = "SAME: {P:small} {P:tiny}\nSAME: {P:simple} {P:plain}"
    other = said.replace("small", "tiny").replace("simple", "plain")
    lab.panel(brief=CHOICE, ann={"r0": said, "match": match}, bob={"r0": other, "match": match})
    assert lab.read("summary.md").count("limiter.py") == times


@pytest.mark.parametrize(
    "check",
    [
        'python run.py && said=REFUTED || said=HOLDS\necho "EXPECTED: it runs"\necho "$said"',
        'python run.py && echo REFUTED || echo HOLDS\necho "ACTUAL: it stops"',
    ],
)
def test_a_shell_example_is_the_command_without_its_report(check):
    assert exhibits.reproduction(Script("sh", check)).code == "python run.py"


def test_a_disagreement_is_never_said_to_turn_on_a_minor(lab):
    typo = claim("The docstring has a typo.", severity="minor")
    ann, bob = (accepting(typo + closing(stance), stance) for stance in ("ship", "dont"))
    assert lab.panel(ann=ann, bob=bob).mode == "human-call"
    assert "Where the reviewers disagree" in lab.read("summary.md") and "It turns on" not in lab.read("summary.md")
