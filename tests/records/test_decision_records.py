"""An ADR or an RFC as a brief, and a decision as an ADR."""

import pytest
from conftest import CHOICE
from saying import holding, rejects, ships

from tribunal.records.brief_reader import read_brief
from tribunal.seats.config import parse_yaml

CONTEXT = (
    "Sessions vanish.\n\nOperators (mostly at night) have asked for a cure.\n\n- Node.js\n- [an old one](../0001.md)\n"
)
NYGARD = f"Date: 2026-01-05\n\n## Status\n\nProposed\n\n## Context\n\n{CONTEXT}\n## Decision\n\nKeep them there.\n"
PROBLEM = "## Context and Problem Statement\n\nSee <http://a.b/2>\n\nToo many. How are they\nnamed in v1.2?\n"
OPTIONS = (
    "\n## Considered Options\n\n* By team\n* By task\n\n## Pros and Cons of the Options\n\n### By team\n\n* Good\n"
)
RFC = "## Summary\n\nDrop plurals.\n\n## Motivation\n\nWhy keep them?\n\n## Unresolved questions\n\nNone.\n"
FRONT = "---\n# Optional.\nstatus: proposed\norder: 5\n---\n"
ACCEPT, NAMED = 'Should we accept the decision "Keep sessions"?', "How are they named in v1.2?"


@pytest.mark.parametrize(
    ("source", "title", "question", "kind"),
    [
        (f"# 4. Keep sessions\n\n{NYGARD}", "Keep sessions", ACCEPT, "approval"),
        (f"{FRONT}# ADR-0004: Keep sessions\n\n{NYGARD.upper()}", "Keep sessions", ACCEPT, "approval"),
        (f'---\ntitle: "Keep sessions"\n---\n{NYGARD}', "Keep sessions", ACCEPT, "approval"),
        (f'+++\ntitle = "Keep sessions"\n+++\n{NYGARD}', "Keep sessions", ACCEPT, "approval"),
        (f"{FRONT}# Queues\n\n{PROBLEM}", "Queues", NAMED, "open"),
        (f"{FRONT}# Queues\n\n{PROBLEM}{OPTIONS}", "Queues", NAMED, "choice"),
        (f"# Queues\n{OPTIONS}", "Queues", "Which of the options should we choose? Queues", "choice"),
        (
            f"- Feature Name: N/A\n- RFC PR: 93\n\n{RFC.replace('Motivation', 'Why')}",
            "No plurals",
            'Should we accept the proposal "No plurals"?',
            "approval",
        ),
        (
            f"- Feature Name: `lean`\n\n{RFC.replace('## ', '# ')}",
            "lean",
            'Should we accept the proposal "lean"?',
            "approval",
        ),
        (f"{FRONT}# Limits\n\n## Question\n\nIs five enough?\n", "Limits", "Is five enough?", "open"),
        (f"{FRONT}Is five enough?\n", "Is five enough?", "Is five enough?", "open"),
        ("---\nkind: approval\n---\n# Limits\n\n## Question\n\nMay it ship?", "Limits", "May it ship?", "approval"),
        (
            "# Is five enough?\n\nDate: 2026-01-05\n\n## Constraints\n\nNone.",
            "Is five enough?",
            "Is five enough?",
            "open",
        ),
    ],
)
def test_a_record_has_its_own_title_and_question(source, title, question, kind):
    brief = read_brief(source, "0093-no-plurals")
    assert (brief.title, brief.questions, brief.kind, brief.context) == (title, (question,), kind, ())
    assert [each.text for each in brief.options] == ["By team", "By task"] * (kind == "choice")
    assert brief.text == source.strip()


def test_prose_under_context_is_no_path_in_any_brief():
    said = "Operators (at night) want it.\nsrc (the code)\nMakefile (ours): how to build\n"
    assert read_brief(f"## Question\n\nWhy?\n\n## Context\n\n{said}").context == ("src", "Makefile")


def test_a_record_saved_on_windows_is_put_to_a_panel_with_the_files_that_it_names(lab):
    source = f"\ufeff{FRONT}# 4. Keep sessions\n\n{NYGARD.replace('- Node.js', '- Node.js, limiter.py')}"
    lab.write("brief.md", source.replace("\n", "\r\n"))
    done = lab.panel(ann=ships(), bob=ships())
    assert (done.mode, done.json["questions"][0]["text"]) == ("ship", ACCEPT)
    assert "Keep sessions" in lab.read("verdict.md").split("\n")[0]


def written(lab):
    done = lab.run("show", "--format", "adr")
    assert done.code == 0, done.err
    return done.out, parse_yaml(done.out.split("---\n")[1], "its front matter")


def test_a_decision_is_written_as_a_record_that_is_only_proposed_and_reads_back(lab):
    lab.write("brief.md", CHOICE)
    lab.panel(ann=ships("Five <b>is\n# it.", option="B"), bob=ships(option="B"))
    page, front = written(lab)
    brief, again = read_brief(CHOICE), read_brief(page)
    assert (front["status"], again.title, again.options) == ("proposed", brief.title, brief.options)
    assert f'Chosen option: "{brief.options[1].text}", because' in page and " <b>" not in page and "\n# it" not in page


def test_a_split_panel_chooses_nothing_and_keeps_both_sides_until_a_person_decides(lab):
    lab.panel(ann=holding(rejects(), "dont"), bob=holding(ships(), "ship"))
    page, _ = written(lab)
    assert "Chosen option" not in page and all(
        words in page for words in ("disagree", "I say ship", "I say dont", "sixth")
    )
    lab.run("settle", "--decide", "dont", "--how", "Too risky.")
    page, front = written(lab)
    assert front["status"] == "rejected" and "Too risky." in page


def test_a_run_with_no_decision_gives_no_record(lab):
    lab.panel("--max-calls", 1, ann=ships(), bob=ships())
    assert lab.run("show", "--format", "adr").refused("no decision yet")
    assert lab.run("ask", "Why?", "--format", "adr").refused("a panel or a review")
