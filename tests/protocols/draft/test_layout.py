"""Code, tables and footnotes in a draft, and the excerpts that it is written from."""

import pytest
from drafting import KEPT, NIGHTLY, OBJECTION, SITE, removed, sentences, text

from tribunal.evidence.structure import Structure, has_substance
from tribunal.protocols.draft import prose

CODE = "def test_backup():\n    if ready():\n        run()\n\n    check()"
INDENTED = "".join(f"    {line}\n" for line in CODE.split("\n"))
FILLER = "".join(f"## Part {n}\n\n{f'The pump number {n} is oiled by hand. ' * 12}\n\n" for n in range(160))


def standings(done):
    return [each["standing"] for each in done.json["sentences"]]


@pytest.mark.parametrize(
    "markdown",
    [
        f"# Title\n\nFor example:\n\n```python\n{CODE}\n```",
        "````md\n```\n# inner\n```\n````",
        "| Flag | Does |\n| --- | --- |\n| `a \\| b` | Joins. Twice. |",
        "1. One:\n\n    ```sh\n    make\n    ```\n\n2. Two.\n    - In.\n    - Next.\n3. Three.\n\nAfter.\n\n1. Again.",
    ],
)
def test_markdown_is_written_back_with_its_lines(markdown):
    assert prose.write(prose.read(markdown)) == markdown


@pytest.mark.parametrize("source", [f"```\n{CODE}\n```", f"Test it::\n\n{INDENTED}", CODE.replace("\n", "\r\n")])
def test_code_that_a_source_has_keeps_its_lines_and_needs_no_model(lab, draft, source):
    lab.write("docs/test.md", source)
    written = f"# How to check that the backups work\n\n{NIGHTLY} For example:@\n\n```python\n{CODE}\n```"
    done = draft({"text": written.replace("@", "")})
    assert written.replace("@", "[^1]") in done.json["document"] and "SME_REVIEW" not in done.json["document"]
    assert "ready()" not in lab.prompt("bob", "grade").split("To grade:")[1].split("Graded elsewhere")[0]
    assert done.json["sentences"][-1]["sources"][0]["place"].startswith("docs/test.md:")


@pytest.mark.parametrize(
    "code", [CODE.replace("    if ready():\n    ", ""), CODE.replace("    check", "        check")]
)
def test_code_with_a_line_left_out_or_indented_otherwise_is_graded_and_tagged(lab, draft, code):
    lab.write("docs/test.md", CODE)
    written = {"text": f"{NIGHTLY}\n\n```\n{code}\n```"}
    done = draft(written, splits={code: [KEPT]})
    assert "```\n\n[SME_REVIEW]" in done.json["document"]
    lab.run("inbox", done.json["sentences"][-1]["item"], "accept")
    assert "```\n\n(Adapted from the sources, and not run.)\n" in lab.read("document.md")
    assert list(removed(draft(written, splits={code: ["There is a function that mends tapes."]}))) == [code]


def test_a_table_is_checked_row_by_row(lab, draft):
    written = {"text": "| What | When |\n|---|---|\n| Backups | every night |\n| <b>Logs | never |"}
    done = draft(written, splits={"Backups | every night": [NIGHTLY], "<b>Logs | never": ["Logs never run."]})
    assert "| What | When |\n| --- | --- |\n| Backups | every night[^1] |\n\n" in done.json["document"]
    assert list(removed(done)) == ["<b>Logs | never"] and "<th>When</th>" in lab.read("report.html")


@pytest.mark.parametrize(
    ("label", "tagged"),
    [
        ("# How we back up and restore the data", False),
        ("## What is not covered by them", False),
        ("## Step 2: check the tapes", False),
        ("For example,", False),
        ("Mind these points:", False),
        ("# The backups are entirely safe", True),
        ("Nothing that we have ever done to the data in all these years could fail, since:", True),
    ],
)
def test_a_title_or_a_lead_in_is_not_tagged_unless_it_asserts(draft, label, tagged):
    assert standings(draft({"text": f"{label}\n\n- {NIGHTLY}"})) == ["review" if tagged else "heading", "verified"]


def test_a_section_has_one_footnote_and_the_report_has_each_quotation(lab, draft):
    document = draft(
        {"text": f"**Now,** {NIGHTLY} {KEPT}\n\n{SITE}\n\n## Again\n\n{SITE} {NIGHTLY}"},
        splits={f"**Now,** {NIGHTLY}": [NIGHTLY]},
    ).json["document"]
    assert f"**Now,** {NIGHTLY} {KEPT}\n\n{SITE}[^1]" in document
    assert document.count("[^") == 3 and document.endswith("[^1]: docs/policy.md:3-5\n")
    assert "| docs/policy.md:4 | Backups are kept for 30 days |" in lab.read("report.md")


@pytest.mark.parametrize(
    "example",
    [
        f"Run it:\n\n```python\n# A comment\n\n{CODE}\n```\n",
        f"Run it:\n\n.. code-block:: python\n\n{INDENTED}",
        f"Run it::\n\n{INDENTED}",
        f"@fixture\n{CODE}\n",
        "The flags:\n\n| a | b |\n|---|---|\n| run() | 2 |\n| 3 | 4 |\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_passage_is_widened_to_its_whole_example_and_then_to_its_section(example, newline):
    section = f"# Two\n\nBefore.\n\n{example}\nAfter.\n\n".replace("\n", newline)
    content = f"# One{newline * 2}First.{newline * 2}{section}Three{newline}====={newline}Last."
    span, structure = (content.index("run()"), content.index("run()") + 3), Structure(content)
    assert content[slice(*structure.examples(span))].split() == example.split()
    assert content[slice(*structure.section(span))] == section


@pytest.mark.parametrize("text", [".. _backups:", "[backups]: https://example.org/b", "Backups\n=======\n\n.. _x:"])
def test_a_link_target_is_no_excerpt(lab, draft, text):
    lab.write("docs/a.rst", text)
    done = draft({"text": NIGHTLY}, "--excerpts", 5)
    assert [each["source"] for each in done.json["dossier"]] == ["docs/policy.md"] and has_substance(
        f"{text}\n\nSee it."
    )


def test_small_sources_are_given_whole_and_of_large_ones_the_sections_that_match(lab, draft):
    lab.write("docs/other.md", "Nothing here matches a query.")
    assert len(draft(text(NIGHTLY)).json["dossier"]) == 2 and not lab.calls("ann", "queries")
    section = f"## Tapes\n\n{'A tape is wound slowly. ' * 40}\n\nThe backups go on them."
    lab.write("docs/other.md", f"{FILLER}{section}\n\n{FILLER}")
    found = {each["source"]: each["text"] for each in draft(text(NIGHTLY)).json["dossier"]}
    assert found == {"docs/other.md": section, "docs/policy.md": (lab.project / "docs/policy.md").read_text().strip()}


def test_limits_that_the_user_sets_hold_but_for_an_example(lab, draft):
    example = f"Backups are tested:\n\n```\n{CODE}\n{'check()' * 20}\n```"
    lab.write("docs/policy.md", f"{FILLER}{example}\n\n{FILLER}{NIGHTLY}")
    found = [each["text"] for each in draft(text(NIGHTLY), "--excerpts", 4, "--excerpt-size", 100).json["dossier"]]
    assert example in "".join(found) and all(len(each) <= 100 for each in found if example not in each)


def test_a_gap_that_the_red_team_names_is_searched_for(lab, draft):
    said = "Restoring takes two hours."
    lab.write("docs/other.md", f"{FILLER}## Time\n\n{said}")
    attack = [OBJECTION | {"searches": ["restore hours"]}, {"attacks": []}]
    done = draft(text(NIGHTLY, said), attack=attack, revise=[text(NIGHTLY, said)])
    assert said not in lab.prompt("ann", "write") and said in lab.prompt("ann", "revise")
    assert (sentences(done), removed(done), len(done.json["dossier"])) == ([NIGHTLY, said], {}, 2)
