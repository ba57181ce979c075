"""The manual says what the command does, and leads somewhere."""

import re
import runpy

import pytest
from conftest import REPO

PAGES = [
    *(REPO / name for name in ("README.md", "CONTRIBUTING.md")),
    *(
        page
        for pattern in ("docs/*.md", "core/*.md", "[aefv]*/README.md", "[aev]*/*/README.md")
        for page in REPO.glob(pattern)
    ),
]


def test_the_command_reference_is_what_help_prints():
    written = runpy.run_path(REPO / "docs/commands.py")["page"]()
    assert (REPO / "docs/commands.md").read_text("utf-8") == written, "run: .venv/bin/python docs/commands.py"


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(REPO)))
def test_every_link_leads_to_a_file_and_a_heading_in_it(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = (REPO / "README.md").read_text("utf-8")
    assert [page.name for page in REPO.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_readme_opens_with_lines_of_the_recorded_review():
    quoted = re.findall(r"(?m)^> (?:\*\*)?(.+?)(?:\*\*)?$", (REPO / "README.md").read_text("utf-8"))
    summary = (REPO / "examples/review/run/summary.md").read_text("utf-8")
    assert len(quoted) > 5 and [line for line in quoted if line not in summary] == []
