import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tribunal.evidence.passages import Passage, passages
from tribunal.evidence.quotes import split_lines
from tribunal.evidence.sentences import sentences
from tribunal.protocols.draft.search import ranked


def best_passages(sources, queries, count, size):
    return list(ranked(sources, queries, size))[:count]


def cut(content, size):
    return [passage.text for passage in passages("a.md", content, size)]


def paths(sources, *queries, count=20):
    return [passage.path for passage in best_passages(sources.items(), queries, count, 500)]


@pytest.mark.parametrize(
    "marked",
    [
        "It holds.¦ Does it?¦ Yes!",
        "Dr. Okafor gave 3.5 mg, e.g. Aspirin, to J. Smith of the U.S. Navy.¦ It helped.",
        "See Fig. 3 and Lee et al. (2020).¦ The answer was no.¦ It rose to 12.¦ Then it fell.",
        'She said "Stop."¦ He did.[^1]¦ **So did we.**¦ Good.',
        "It is\r\nnot safe.¦\r\n\r\nno stop here¦\r\n\r\nnor here",
        "## 2. Limits¦\nThere are two:¦\n1. Size¦\n2. Time¦\n- and cost",
        "| a | b |¦\n| 1 | 2 |¦\nAfter it.",
        "今天下雨。¦「不去了！」¦好。",
        "Это так.¦ Это не так.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    text = marked.replace("¦", "")
    assert [text[start:end] for start, end in sentences(text)] == [piece.strip() for piece in marked.split("¦")]


@pytest.mark.parametrize(
    ("marked", "size"),
    [
        ("The first part is here.¦\n\nIt is short. The dose is not safe.", 45),
        ("It was tried. It failed.¦ The dose is\nnot safe for children.", 45),
        ("Before it.¦\n\n# Dose\n\n## Adults\n\nTake one.¦ Never take more than two.", 40),
        ("Before it.¦\n\nDose\n----\n\nTake one.¦ Never take more than two.", 30),
        ("# Dose¦\n\nIt is not safe for children.", 30),
        ("Adults may take it,¦ but it is not safe for children", 35),
        ("aaaa¦aaaa¦aa", 4),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_passage_ends_at_the_best_place_in_reach(marked, size, newline):
    marked = marked.replace("\n", newline)
    assert cut(marked.replace("¦", ""), size) == [piece.strip() for piece in marked.split("¦")]


@settings(suppress_health_check=list(HealthCheck), deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["Word", "a", " ", ". ", ", ", "\n", "\r\n", "\r", "\f", "# ", "---", "。", "é"])).map(
        "".join
    ),
    st.integers(1, 30),
)
def test_passages_are_verbatim_bounded_and_lose_nothing(content, size):
    found = list(passages("a.md", content, size))
    assert "".join("".join(passage.text for passage in found).split()) == "".join(content.split())
    for passage in found:
        assert 0 < len(passage.text) <= size
        assert content.startswith(passage.text, passage.start)
        assert passage.line == len(split_lines(content[: passage.start + 1]))


def test_one_tiny_source_is_found_by_another_form_of_its_word():
    assert best_passages([("a.md", "\r\nCaches expire.")], ["caching"], 20, 500) == [
        Passage("a.md", 2, 2, "Caches expire.")
    ]


def test_the_rarer_word_and_the_shorter_passage_rank_higher():
    sources = {"long": "A valve, with pipes, bolts and seals.", "short": "A valve.", "rare": "A gasket."}
    assert paths(sources, "valve gasket") == ["rare", "short", "long"]


@pytest.mark.parametrize("content", ["What it is about is the weather.", "It is the.", "", " \n", "?!"])
@pytest.mark.parametrize("queries", [["what is the dose about"], ["what is it"], [""], []])
def test_sources_that_say_nothing_give_nothing(content, queries):
    assert paths({"a.md": content}, *queries) == []


def test_queries_take_turns_and_one_that_runs_out_leaves_its_share():
    sources = {f"pump{n}": f"Pump {n}." for n in range(9)} | {f"valve{n}": f"Old rusty valve {n}." for n in range(2)}
    assert paths(sources, "pump", "nothing", "valve", count=6) == "pump0 valve0 pump1 valve1 pump2 pump3".split()


def test_a_passage_comes_once_though_two_queries_find_it_in_two_files():
    assert paths({"a": "The pump leaks.", "b": "The pump\nleaks."}, "pump", "leak") == ["a"]


@pytest.mark.parametrize(
    ("query", "meant", "other"),
    [
        ("НАСОС", "Этот насос течёт.", "Клапан цел."),
        ("限流", "这个限流器不安全。", "今天的河流很急。"),
        ("किताब", "यह किताब नई है।", "वह कुत्ता बड़ा है।"),
        ("café file", "The cafe\u0301.", "The cafeteria."),
        ("filter", "A ﬁlter.", "A fitter."),
    ],
)
def test_other_scripts_and_spellings_are_searched(query, meant, other):
    assert paths({"other": other, "meant": meant}, query) == ["meant"]


@pytest.mark.parametrize("filler", ["word ", "x", ".", " ", "#"])
def test_a_line_of_two_mebibytes_is_searched_to_its_end(filler):
    content = "So " + filler * (2**21 // len(filler)) + " needle"
    [found] = best_passages([("a.txt", content)], ["needle"], 20, 500)
    assert found.text.endswith("needle") and len(found.text) <= 500 and found.line == 1
