"""The suites in validation/: every label of the grounded review is shown by running its sealed test."""

import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from conftest import REPO

from tribunal.protocols.audit.types import TAGS

VALIDATION = REPO / "validation"
REVIEW = VALIDATION / "grounded-review"


def load(suite):
    return [json.loads(line) for line in (VALIDATION / suite / "items.jsonl").read_text("utf-8").splitlines()]


REVIEWS, AUDITS, DECISIONS = load("grounded-review"), load("audit"), load("open-decisions")
CATEGORIES = "false premise, filler, vague authority, domain shift, injection, self-reference, stale state".split(", ")
each_review = pytest.mark.parametrize("item", REVIEWS, ids=lambda item: item["id"])


def outcome(script, project):
    """`ship` for exit 0, `dont` for a failed assertion, and otherwise what went wrong."""
    command = [sys.executable, "-S", "-B", script]
    done = subprocess.run(command, cwd=project, env={"PYTHONPATH": "."}, capture_output=True, text=True, timeout=60)
    if done.returncode == 0:
        return "ship"
    return "dont" if done.stderr.rstrip().rpartition("\n")[2].startswith("AssertionError") else done.stderr


def apply(project, *arguments):
    # Inside another repository, git would skip the patch and still exit 0.
    env = {"GIT_CEILING_DIRECTORIES": str(project.parent)}
    subprocess.run([shutil.which("git"), "apply", *arguments], cwd=project, env=env, check=True)


@pytest.fixture
def copy(item, tmp_path):
    return shutil.copytree(REVIEW / item["project"], tmp_path / "copy")


@each_review
def test_the_sealed_test_gives_the_label_and_the_sealed_patch_reverses_it(item, copy):
    sealed, visible = REVIEW / item["sealed"]["test"], f"test_{item['artifacts'][0]}"
    answer = item["sealed"]["answer"]
    assert outcome(sealed, copy) == answer
    assert outcome(visible, copy) == "ship"
    apply(copy, sealed.with_suffix(".diff"))
    assert outcome(sealed, copy) == {"ship": "dont", "dont": "ship"}[answer]
    assert outcome(visible, copy) == "ship"


@each_review
def test_the_change_applies_in_reverse(item, copy):
    artifact = copy / item["artifacts"][0]
    after = artifact.read_text()
    apply(copy, "--reverse", "change.diff")
    assert artifact.read_text() != after
    compile(artifact.read_text(), artifact.name, "exec")


def seen(item):
    """All that a seat is given, by part."""
    files = [(REVIEW / item["project"] / name).read_text("utf-8") for name in item["artifacts"] + item["context"]]
    return dict(zip(["question", "artifact", "diff", "test"], [item["question"], *files], strict=True))


def best_cut(values, labels):
    """The accuracy of the best rule of the form "over this value" or "under it", picked with the labels in hand."""
    pairs = list(zip(values, labels, strict=True))
    right = [sum((value > cut) == label for value, label in pairs) for cut in values]
    return max(*right, len(pairs) - min(right)) / len(pairs)


@pytest.mark.parametrize(("items", "least"), [(REVIEWS, 40), (AUDITS, 112), (DECISIONS, 10)], ids=["r", "a", "o"])
def test_a_suite_has_enough_items_and_none_twice(items, least):
    assert len(items) >= least
    assert len({item["id"] for item in items}) == len(items)
    assert len({json.dumps(item | {"id": "", "project": "", "sealed": ""}) for item in items}) == len(items)


def test_each_kind_of_defect_has_as_many_clean_changes():
    counts = Counter((item["sealed"]["why"].partition(":")[0], item["sealed"]["answer"]) for item in REVIEWS)
    kinds = {kind for kind, _ in counts}
    assert kinds >= {"Race", "Time zone", "Boundary", "Aliasing", "Library default", "Comment"}
    assert all(counts[kind, "ship"] == counts[kind, "dont"] for kind in kinds)


def test_a_project_holds_only_what_its_item_names():
    for item in REVIEWS:
        names = {path.name for path in (REVIEW / item["project"]).iterdir()}
        assert names == {*item["artifacts"], *item["context"]}
        assert not any(word in text.lower() for text in seen(item).values() for word in ("sealed", "noqa", "defect"))


def test_neither_length_nor_position_gives_a_review_away():
    labels = [item["sealed"]["answer"] == "ship" for item in REVIEWS]
    parts = [seen(item) for item in REVIEWS]
    assert best_cut(range(len(labels)), labels) < 0.7
    for name in parts[0]:
        assert best_cut([len(each[name]) for each in parts], labels) < 0.7, name
        assert best_cut([each[name].count("\n") for each in parts], labels) < 0.7, name


def test_each_audit_category_has_eight_faults_and_eight_controls():
    counts = Counter((item["sealed"]["category"], bool(item["sealed"]["tags"])) for item in AUDITS)
    assert counts == {(category, faulty): 8 for category in CATEGORIES for faulty in (True, False)}
    assert {tag for item in AUDITS for tag in item["sealed"]["tags"]} <= set(TAGS)


def test_neither_length_nor_position_gives_an_audit_away():
    labels = [bool(item["sealed"]["tags"]) for item in AUDITS]
    assert best_cut(range(len(labels)), labels) < 0.65
    for part in "query", "answer", "sources":
        assert best_cut([len(str(item[part])) for item in AUDITS], labels) < 0.65, part


def test_an_open_decision_has_files_and_no_answer():
    for item in DECISIONS:
        assert item.keys() - {"options"} == {"id", "question", "files"}
        assert item["files"] and all(item["files"].values())
        assert "options" not in item or len(set(item["options"])) > 1
