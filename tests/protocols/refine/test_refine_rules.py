"""The rules and readers of refine, by tables."""

import pytest
from refining import review, scores, written

from tribunal.errors import MalformedReply
from tribunal.protocols.refine import prose, replies
from tribunal.protocols.refine.course import Round
from tribunal.protocols.refine.replies import read
from tribunal.protocols.refine.rules import stop
from tribunal.protocols.refine.types import Addition, Comparison, Fusion, Ranking, RefinePlan, Review, Scores, Writing

PLAN = RefinePlan("One line.", "essay.md", ("ann", "bob"))


@pytest.mark.parametrize(
    ("number", "mean", "before", "now", "expected"),
    [
        (3, 8.0, 10, 1, "score"),
        (3, 8.0, 0, 0, "score"),
        (3, 7.9, 10, 0, None),
        (3, 10.0, 9, 1, None),
        (3, 10.0, 0, 1, None),
        (3, 10.0, 10, None, None),
        (3, 10.0, None, 0, None),
        (3, None, 10, 0, None),
        (5, 8.0, 10, 1, "score"),
        (5, 7.9, 10, 1, "cap"),
        (6, 9.0, 1, 1, "cap"),
    ],
)
def test_the_bar_is_a_mean_of_eight_and_a_tenth_of_the_critiques_all_heard(number, mean, before, now, expected):
    earlier, last = ({} if count is None else {"bob": ["A fault."] * count} for count in (before, now))
    assert stop(PLAN, Round(number - 1, critiques=earlier), Round(number, critiques=last, mean=mean)) == expected


@pytest.mark.parametrize(
    ("kind", "raw"),
    [
        (Review, "Looks good to me."),
        (Review, "{}"),
        (Review, review(0, "")),
        (Review, review(0, "One line") + "\nBut the figure is wrong."),
        (Review, '{"weakest": "One line", "critiques": [], "errors": ["The figure."]}'),
        (Review, '{"weakest": "One line", "critiques": ["The fig'),
        (Comparison, '{"why": "Best.", "best": 3}'),
        (Comparison, '{"best": 1}'),
        (Scores, scores(11)),
        (Scores, scores(9, depth=None)),
        (Scores, scores(True)),
        (Ranking, '{"order": [1, 1]}'),
        (Ranking, '{"order": [2]}'),
        (Writing, '{"notes": []}\nBEGIN TEXT\nIt was cut o'),
        (Writing, written("...")),
        (Writing, written("<the whole revised text>")),
        (Fusion, written("No reason is given.", reasons=[])),
        (Addition, written("More.", section=2)),
    ],
)
def test_an_answer_that_is_not_whole_is_out_of_shape(kind, raw):
    with pytest.raises(MalformedReply):
        replies.refuse(PLAN, PLAN.original, read(raw, kind), 2)


@pytest.mark.parametrize(
    "form",
    [
        '{"notes": []}\nBEGIN TEXT\n@\nEND TEXT',
        '\ufeffHere it is.\r\n```json\r\n{"notes": []}\r\n```\r\n**BEGIN TEXT**\r\n@\r\n**END TEXT**\r\n',
        '# BEGIN ANSWER\nBEGIN TEXT\n````markdown\n@\n````\nEND TEXT\n{"notes": []}\n# END ANSWER',
    ],
)
def test_a_text_comes_through_its_wrapping_as_it_was_written(form):
    text = 'Let $x = \\frac{1}{2}$, "or so".\n\nEND TEXT\n\n```json\n{"notes": 1}\n```'
    assert read(form.replace("@", text), Writing) == Writing(text, ())


@pytest.mark.parametrize(
    "sections",
    [
        ["One paragraph."],
        ["# Title\n\nFirst.\n\n", "```\ncode\n\n# no heading\n```\n\n", "- a\n- b"],
        ["Lead.\n\n## One\n\nFirst.\n\nSecond.\n\n", "## Two\n\nThird."],
    ],
)
def test_sections_go_by_headings_or_else_by_blocks(sections):
    assert prose.sections("".join(sections)) == sections


def test_words_are_counted_and_compared_in_scripts_without_spaces_too():
    assert prose.count("周日封路 on Sundays") == 6
    assert list(prose.changes("周日封路", "周六封路"))[1:3] == [("removed", "日"), ("added", "六")]


def test_readability_is_of_the_prose_alone_and_of_no_other_script():
    easy, hard = (
        "The cat sat on the mat. It was warm.",
        "Notwithstanding considerable apprehension, negotiations continued.",
    )
    assert prose.readability(easy).grade < 5 < prose.readability(hard).grade
    assert prose.readability(f"# {hard}\n\n{easy}\n\n```\n{hard}\n```") == prose.readability(easy)
    assert prose.readability("- It is one thing\n- It is one more").words_per_sentence == 4
    assert prose.readability("周日封路。") is prose.readability("```\ncode\n```") is None
