import re

import pytest
from conftest import APPROVAL, CHOICE, REPO
from saying import ships

from tribunal.records.brief_reader import read_brief

FULL = (
    CHOICE
    + "\n## Context\n\nWe run four servers.\n\n- `docs/` (the design)\n"
    + "\n## Output contract\n\nMax 3 claims, 1,200 words.\n"
)
SAVED = {
    "crlf": FULL.replace("\n", "\r\n"),
    "no-break spaces": FULL.replace(" ", "\xa0"),
    "bom": "\ufeff" + FULL,
    "upper case": re.sub("## .*", lambda found: found[0].upper(), FULL),
    "star bullets": FULL.replace("\n- ", "\n* "),
    "numbered headings with colons": re.sub("## (.*)", r"### 1. \1:", FULL),
    "bold labels": re.sub("## (.*)", r"**\1**", FULL),
    "underlined headings": re.sub("## (.*)", r"\1\n-----", FULL),
    "no blank lines": FULL.replace("\n\n", "\n"),
    "other names": FULL.replace("## Question", "## Question under review").replace("## Artifacts", "## Artifact(s)"),
    "comments": FULL.replace("- limiter.py", "- limiter.py <!-- and\n- secret.txt -->"),
    "a described path": FULL.replace("- limiter.py", "1. [the limiter](./limiter.py) - the new one"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_brief_gives_the_same_panel_however_it_was_saved(lab, how):
    lab.write("docs/design.md", "Design.\n")
    plan = lab.panel("--dry-run", brief=SAVED[how], ann=ships(), bob=ships()).json
    prompt = plan["seats"][0]["prompt"]
    assert (plan["artifacts"], plan["context"]) == (["limiter.py"], ["docs/design.md"])
    assert "A = Keep it in memory; B = Move it to Redis" in prompt and "at most 3 claims, in 1200 words" in prompt
    assert not re.search("\r|\ufeff|secret", prompt)


def test_text_with_no_known_section_is_the_question():
    brief = read_brief("Should we move to Postgres?\n\n## Background\n\nWe use SQLite.\n")
    assert (brief.kind, brief.artifacts) == ("open", ())
    assert "We use SQLite." in brief.questions[0]


def test_a_heading_in_a_code_block_is_no_section():
    brief = read_brief("## Question\nIs this right?\n```\n## Artifacts\n- a.py\n<!-- kept -->\n```\n")
    assert brief.artifacts == () and "<!-- kept -->" in brief.text


def test_a_file_named_in_a_sentence_is_still_an_artifact():
    assert read_brief("## Question\nOk?\n## Artifacts\nPlease look at src/a.py and b.py.\n").artifacts == (
        "src/a.py",
        "b.py",
    )


@pytest.mark.parametrize(
    ("brief", "cause"),
    [
        ((REPO / "core/templates/brief.md").read_text(), "no question"),
        ("  \n", "no question"),
        (APPROVAL.replace("Can it ship?", "<what you want decided>"), "line 5 is still the form's blank"),
        (APPROVAL.replace("approval", "vote"), "approval, choice or open"),
        (APPROVAL.replace("approval", "choice"), "at least two"),
        (APPROVAL.replace("limiter.py", "missing.py"), '"missing.py" does not exist'),
        (APPROVAL.replace("limiter.py", "*.rs"), '"*.rs" does not exist'),
        (APPROVAL.replace("limiter.py", "empty.py"), '"empty.py" is empty'),
        (APPROVAL.replace("limiter.py", "blank.py"), '"blank.py" is empty'),
        (APPROVAL.replace("limiter.py", "ignored.log"), "ignored by git"),
        (APPROVAL.replace("limiter.py", "../home"), "outside the project"),
        (APPROVAL.replace("limiter.py", "the whole billing module"), "name no file"),
        (APPROVAL + "<!-- oops\n## Context\n", "never closed"),
        (APPROVAL.encode("utf-16"), "not UTF-8"),
        ("x" * (2 * 1024 * 1024 + 1), "limit of 2 MiB"),
    ],
    ids=lambda value: value if len(value) < 40 and isinstance(value, str) else "",
)
def test_a_bad_brief_is_refused_before_any_call(lab, brief, cause):
    for name, content in {"empty.py": "", "blank.py": " \n\n", "ignored.log": "x", ".gitignore": "*.log"}.items():
        lab.write(name, content)
    assert lab.panel(brief=brief, ann=ships(), bob=ships()).refused(cause)
    assert not lab.calls("ann") and not (lab.project / ".tribunal").exists()


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "give a brief"),
        (["nowhere.md"], "No such file"),
        (["brief.md", "--approve"], "go with -q"),
        (["brief.md", "--frobnicate"], "No such option"),
        (["-q", " "], "empty"),
        (["-q", "Which?", "--option", "One"], "2 to 26"),
        (["-q", "How?", "--gate"], "--gate is for approvals"),
        (["brief.md", "--out", "."], "not an empty folder"),
        (["brief.md", "--seat", "ann", "--seat", "zed"], 'no seat "zed"'),
        (["brief.md", "--seat", "ann"], "needs 2 seats"),
        (["brief.md", "--config", "nowhere.yaml"], "No such file"),
    ],
)
def test_bad_usage_is_refused_in_one_line(lab, args, cause):
    lab.seat(ann=ships(), bob=ships())
    assert lab.run("panel", *args).refused(cause)


TWO = "seats:\n  one: {command: [cat], family: a}\n  two: "


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (TWO + "{command: [cat], family: A}", "both of the family a"),
        (TWO + "{command: [cat]}", "needs a family"),
        (TWO + "{comand: [cat], family: b}", "unknown setting `comand`"),
        (TWO + "{command: [cat], url: 'http://x', family: b}", "exactly one of"),
        (TWO + "{command: [cat], family: b, timeout: soon}", "timeout"),
        (TWO + "{command: [no-such-program], family: b}", "not installed"),
        (TWO + "{adapter: codex-cli}", "npm install"),
        (TWO + "{adapter: hal}", 'no adapter "hal"'),
        (TWO + "{url: 'ftp://x', model: m, family: b}", "http://"),
        (TWO + "{url: 'http://127.0.0.1:1', model: m, family: b, key_env: UNSET_KEY}", "not set"),
        (TWO + "{command: [cat", "line 3"),
        (TWO + "{}\n  one: {}", "duplicate key"),
        ("- a list", "key: value"),
        ("", "none is installed"),
        ("seats:\n" + "".join(f"  s{n}: {{command: [cat], family: f{n}}}\n" for n in range(10)), "limit is 9"),
    ],
)
def test_a_bad_config_is_refused_in_one_line(lab, config, cause):
    assert lab.run("panel", "brief.md", "--config", lab.write("seats.yaml", config)).refused(cause)


@pytest.mark.parametrize(
    "section",
    [
        "## Artifacts\n```\na.py\nsrc/b.py\n```",
        "\nArtifacts:\n- a.py\n- src/b.py",
        "## 📁 Files to review\n- `a.py` (new), `src/b.py` (changed)",
        "## Artifacts\n- Code: a.py\n- **src/b.py**: the caller",
    ],
)
def test_artifacts_are_found_however_they_are_listed(section):
    assert read_brief(f"## Question\nOk?\n{section}\n").artifacts == ("a.py", "src/b.py")


@pytest.mark.parametrize(
    "listed",
    [
        "A) Redis\n  - fast\n  - costly\nB) Memory\n  - simple",
        "**Option A: Redis**\n- fast\n\n**Option B: Memory**\n- simple",
        "| Option | What |\n|---|---|\n| A | Redis |\n| B | Memory |",
        "### Redis\n- fast\n### Memory\n- simple",
    ],
)
def test_a_description_of_an_option_is_not_another_option(listed):
    options = read_brief(f"## Question\nWhich?\n## Options\n{listed}\n").options
    assert [(option.label, option.text) for option in options] == [("A", "Redis"), ("B", "Memory")]


def test_prose_under_context_is_not_taken_for_paths():
    prose = (
        "- Traffic: 50 a second\n- `allow()` is hot.\n- Uses Node.js\n- https://example.com/a\n- Design: docs/a.md\n"
    )
    assert read_brief(f"## Question\nOk?\n## Context\n{prose}").context == ("docs/a.md",)


@pytest.mark.parametrize(
    ("brief", "cause"),
    [
        (APPROVAL.replace("limiter.py", "limiter\0.py"), "line 13 has a NUL"),
        (APPROVAL.encode("utf-16-le").decode(), "Save it as UTF-8"),
        (APPROVAL.replace("Can it ship?", "Q1: Can it ship?\nQ2:"), "Q2 is empty"),
        (APPROVAL + "\n## Checks\n\n- tests: ` `\n", "has no command"),
    ],
    ids=["nul", "utf-16 with no mark", "empty question", "empty command"],
)
def test_a_part_that_is_there_in_name_only_is_refused(lab, brief, cause):
    lab.write("brief.md", brief)
    assert lab.run("freeze", "brief.md").refused(cause)


def test_thousands_of_digits_number_no_question():
    assert len(read_brief(APPROVAL.replace("Can it ship?", f"Q1: Can it?\nQ{'9' * 5000}: Why?")).questions) == 1
