"""What is posted stays text, and a suggestion is exactly the fix that was tested."""

import difflib
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tribunal.pulls import patches, plain

PIECES = [
    "`",
    "``",
    "\\",
    "<b>",
    "<img src=x>",
    "![a](b)",
    "[a](b)",
    "[a]: b",
    "@",
    "#",
    "1",
    "a",
    " ",
    "\n",
    "&#64;",
    "```",
]


def patch(old, new):
    return "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), "a/f", "b/f"))


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_markdown_keeps_a_link_an_image_html_or_a_mention(markdown):
    blocks = MarkdownIt("commonmark").parse(plain.inert(markdown))
    tokens = [*blocks, *(child for block in blocks for child in block.children or ())]
    assert not {token.type for token in tokens} & {"link_open", "image", "html_inline", "html_block"}
    assert not any("@a" in token.content or "#1" in token.content for token in tokens if token.type == "text")


def test_code_stays_as_it_was_written():
    page = "Use `List<int>` and `a[#1]`.\n\n- Like this:\n\n  ```python\n  @cache  # see #1\n  ```"
    assert plain.inert(page) == page


def test_no_local_folder_is_named(lab):
    copy = f"{tempfile.gettempdir()}/tribunal-seat-x1/project"
    said = f"{lab.project}/a.py, {copy}/b.py, {lab.home}/.venv/c.py, ../..{lab.home}/d and {lab.project}."
    cleaned = plain.without_folders(said.replace("_", "\\_"), lab.project)
    assert cleaned == "a.py, b.py, ~/.venv/c.py, ~/d and .."
    assert plain.without_folders("src/app/a.py, /apple", Path("/app")) == "src/app/a.py, /apple"


def test_a_long_page_is_never_cut_inside_code():
    page = "First.\n\n```\n" + "é\n" * 100 + "```\n\nLast."
    assert plain.shortened(page, 100, "Cut.").split() == ["First.", "Cut."]


@given(*[st.lists(st.sampled_from(["a\n", "b\n", "\n", "-- c \n", "```\n"]), min_size=1, max_size=9).map("".join)] * 2)
def test_a_suggestion_makes_the_file_that_the_fix_makes(old, new):
    if fix := patches.suggestion(patch(old, new), "f"):
        lines = old.splitlines()
        assert 1 <= fix.first <= fix.last <= len(lines)
        assert [*lines[: fix.first - 1], *fix.lines, *lines[fix.last :]] == new.splitlines()


@pytest.mark.parametrize(
    ("diff", "expected"),
    [
        (patch("a\nb\n", "a\nc\n"), patches.Suggestion(2, 2, ("c",))),
        (patch("a\nb\n", "a\n"), patches.Suggestion(2, 2, ())),
        (patch("a\nb\n", "c\na\nb\n"), patches.Suggestion(1, 1, ("c", "a"))),
        (patch("a\r\nb\r\n", "a\r\nc\r\n"), None),
        (patch("a\n" + "x\n" * 9 + "b\n", "c\n" + "x\n" * 9 + "d\n"), None),
        (patch("a\n", "b\n").replace("/f", "/other"), None),
        (patch("a\n", "b\n") + patch("a\n", "b\n").replace("/f", "/other"), None),
    ],
)
def test_only_a_fix_in_one_place_of_the_findings_file_is_suggested(diff, expected):
    assert patches.suggestion(diff, "f") == expected
