"""Plans and items as people write them, and as they get them wrong."""

from pathlib import Path

import pytest
from studying import design, reviews, study

from tribunal.study import items, plan

(ITEM,) = reviews(1)
GATE = {"arm": "panel", "metric": "accuracy"}


def chosen():
    return items.read(plan.read(Path("plan.yaml")), Path())


def hashes(lab):
    done = study(lab, "--register")
    assert done.code == 0, done.err
    return Path("plan.registration.json").read_text()


def test_line_ends_marks_blank_lines_and_letter_case_change_nothing(lab):
    design(lab, reviews(2))
    clean = hashes(lab)
    lab.write(
        "plan.yaml",
        "\ufeffTitle: A trial\r\n\r\nSUITE: Review\r\nItems:\r\n  - Path: items.jsonl\r\nSeats: [ann, bob]\r\n"
        "Arms: [Panel, ALONE, vote]\r\nGates:\r\n  - {Arm: Panel, Metric: Accuracy, At-Least: 0.75}\r\n"
        "  - {arm: panel, metric: Wrong ship, at most: 0.25}\r\n",
    )
    rows = Path("items.jsonl").read_text().replace('"dont"', '"Don\'t"').replace('"ship"', '"SHIP"')
    for key in ("question", "sealed", "answer", "id"):
        rows = rows.replace(f'"{key}"', f'"{key.title()}"')
    lab.write("items.jsonl", "\ufeff\r\n" + rows.replace("\n", "\r\n \r\n"))
    assert hashes(lab) == clean


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"repeat": 3}, "unknown setting `repeat`"),
        ({"gates": []}, "gates"),
        ({"gates": [GATE]}, "tests nothing"),
        ({"gates": [GATE | {"at_least": 0}]}, "tests nothing"),
        ({"gates": [GATE | {"over": "vote", "at_least": -1}]}, "tests nothing"),
        ({"gates": [GATE | {"at_least": 90}]}, "runs from 0 to 1"),
        ({"gates": [GATE | {"over": "alone:cy", "above": 0}]}, 'no arm "alone:cy"'),
        ({"metrics": ["detection"]}, 'no metric "detection"'),
        ({"arms": ["sampled"]}, "Add the arm panel"),
        ({"suite": "open"}, "need a judge"),
        ({"judge": "cy"}, "takes no judge"),
        ({"seats": [{"command": ["sh"]}]}, "seats"),
        ({"sampling_temperature": 0}, "sampling_temperature"),
        ({"items": "none.jsonl"}, "cannot read items none.jsonl"),
        ({"only": ["c9"]}, '"c9"'),
        ({"sample": 3}, "needs 3 items"),
        ({"items": [{"path": "items.jsonl", "fields": {"question": "{{ prompt }}"}}]}, "'prompt' is undefined"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(lab, changes, words):
    design(lab, reviews(2), **changes)
    assert study(lab).refused(words)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([], "its files have 0"),
        ([ITEM, ITEM], 'line 2: the id "c0" is used twice'),
        ([ITEM, "a row"], "line 2 is not one JSON object"),
        ([ITEM | {"sealed": {}}], "needs a sealed answer"),
        ([ITEM | {"sealed": {"answer": "maybe"}}], "'maybe'"),
        ([ITEM | {"answer": "ship"}], 'belongs under "sealed"'),
        ([ITEM | {"id": "../up"}], "must be letters"),
        ([ITEM | {"files": {"../up.py": "x"}}], "inside the item"),
        ([ITEM | {"files": {"a": "x", "a/b": "y"}}], "inside another file"),
        ([ITEM | {"files": {}, "project": "gone", "artifacts": ["x.py"]}], "is not a folder"),
    ],
)
def test_a_bad_item_is_refused_with_its_cause(lab, rows, words):
    design(lab, rows)
    assert study(lab).refused(words)


@pytest.mark.parametrize("shard", ["0/2", "3/2", "half"])
def test_a_bad_shard_is_refused(lab, shard):
    design(lab, reviews(2))
    assert study(lab, "--shard", shard).refused("--shard")


def test_a_sample_is_balanced_and_follows_its_seed(lab):
    rows = [row | {"sealed": row["sealed"] | {"category": f"k{n % 3}"}} for n, row in enumerate(reviews(60))]
    design(lab, rows, sample=6)
    first = chosen()
    assert len({(entry.truth.answer, entry.truth.category) for entry in first}) == 6
    design(lab, rows[::-1], sample=6)
    assert chosen() == first
    design(lab, rows, sample=6, seed=1)
    assert chosen() != first


def test_a_set_in_another_format_is_mapped_and_its_text_stays_text(lab):
    fields = {"question": "Is it so? {{ claim }}", "sealed": {"answer": "{{ 'ship' if label else 'dont' }}"}}
    design(lab, [{"claim": "{{ label }}", "label": False}], items=[{"path": "items.jsonl", "fields": fields}])
    (entry,) = chosen()
    assert (entry.item.id, entry.item.question, entry.truth.answer) == ("items-1", "Is it so? {{ label }}", "dont")


@pytest.mark.parametrize(
    ("name", "suite", "fields", "trials"),
    [
        ("false-premise", "audit", {"query": "{{ question }}", "sealed": {"tags": ["HALLUCINATION"]}}, 50),
        (
            "factcheck-stance",
            "review",
            {
                "question": "Does the evidence bear this out? {{ claim }}",
                "files": {"evidence.md": "{{ evidence }}"},
                "sealed": {"answer": "{{ 'ship' if stance == 'completely-support' else 'dont' }}"},
            },
            10,
        ),
    ],
)
def test_public_sets_are_read_where_they_are(lab, data, name, suite, fields, trials):
    gate = (
        {"arm": "panel", "metric": "accuracy", "at_least": 0.5}
        if suite == "review"
        else {"arm": "audit", "metric": "detection", "at_least": 0.5}
    )
    source = {"path": str(data / "public" / f"{name}.jsonl"), "fields": fields}
    design(lab, [], suite=suite, items=[source], gates=[gate], sample=trials)
    assert study(lab, "--dry-run").json["trials"] == trials
