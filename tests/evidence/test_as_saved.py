"""Files as people, Windows and editors save them. Briefs and ledgers have more cases beside their own tests."""

import pytest
from conftest import REPO
from saying import ships

from tribunal.errors import BadInput
from tribunal.records import retro
from tribunal.seats import config
from tribunal.study import items, plan

CONFIG = """seats:
  codex:
    adapter: codex-cli
    timeout: 600
  mine:
    command: [python3, "café.py", "007"]
    family: acme
    files: true
"""
PLAN = """title: A small audit
suite: audit
items: items.jsonl
seats: [one, two]
repeats: 3
gates:
  - {arm: audit, metric: detection, at_least: 0.9}
"""
ITEMS = """{"id": "a1", "query": "Is the café open?", "answer": "Yes.", "sealed": {"tags": []}}
{"id": "a2", "query": "Since when?", "answer": "1066.", "sealed": {"tags": ["HALLUCINATION"]}}
"""
RETRO = (REPO / "examples/scripted/early-agreement/run/retro.md").read_text()
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1),
    "bom": lambda text: "\ufeff" + text,
    "no last line end": str.rstrip,
    "spaces and blank lines": lambda text: text.replace("\n", "  \n \n"),
}


def study(lab, saved=str):
    lab.write("items.jsonl", saved(ITEMS))
    read = plan.read(lab.write("plan.yaml", saved(PLAN)))
    return read, items.read(read, lab.project)


@pytest.mark.parametrize("how", SAVED)
def test_a_config_a_study_and_a_retro_read_the_same_however_they_were_saved(lab, how):
    def read(saved):
        lab.write("past/retro.md", saved(RETRO))
        return config.load(lab.write("seats.yaml", saved(CONFIG))), study(lab, saved), lab.run("export", "past").json

    settings, (_, entries), (row,) = clean = read(str)
    assert (settings.seats["codex"].timeout, len(entries), row["claims_total"]) == (600, 2, 6)
    assert read(SAVED[how]) == clean


def test_a_number_may_be_in_quotes_and_a_word_stays_one(lab):
    seats = config.load(lab.write("seats.yaml", CONFIG.replace("600", '"600"'))).seats
    assert (seats["codex"].timeout, seats["mine"].command[2]) == (600, "007")
    assert study(lab, lambda text: text.replace("repeats: 3", "repeats: '3'"))[0].repeats == 3


def test_a_retro_copied_from_a_web_page_keeps_its_fields():
    assert retro.values("-\xa0Verdict\xa0mode\xa0:\xa0dont\n") == {"verdict_mode": "dont"}


def test_setting_a_field_leaves_a_comment_of_several_lines_whole():
    typed = "outcome: <!-- what happened, as in\nverdict_held: no\n-->template_delta: Old.\n"
    updated = retro.with_fields(typed, {"outcome": "It held.", "template_delta": "New."})
    assert updated == "outcome: It held. <!-- what happened, as in\nverdict_held: no\n-->template_delta: New.\n"


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CONFIG.encode("utf-16"), "Save it as UTF-8"),
        (CONFIG.encode("cp1252"), "Save it as UTF-8"),
        (CONFIG.replace("    timeout", "\ttimeout"), "Indent with spaces"),
        (f"```yaml\n{CONFIG}```\n", "line 1: .* Remove the code fence"),
        (CONFIG.replace("adapter: ", "adapter:\xa0"), "line 3: it has a no-break space"),
        (CONFIG.replace("    family", "\xa0 \xa0 family"), "line 7: it has a no-break space"),
        (CONFIG.replace("café.py", r"C:\Users\me\seat.py"), "line 6: .* single quotes"),
        (CONFIG + "    Family: other\n", "`family` is set twice"),
        (CONFIG.replace("true", "!!bool perhaps"), "is not YAML"),
        (CONFIG.replace("acme", "{[[a]]: b}"), "is not YAML"),
    ],
    ids=lambda value: value[-24:] if len(value) < 50 else "",
)
def test_a_config_that_cannot_be_read_as_meant_names_the_cause(lab, saved, cause):
    with pytest.raises(BadInput, match=cause):
        config.load(lab.write("seats.yaml", saved))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_items_in_another_encoding_are_refused_and_not_guessed_at(lab, encoding):
    with pytest.raises(BadInput, match=r"items\.jsonl is not UTF-8"):
        study(lab, lambda text: text.encode(encoding) if text is ITEMS else text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "utf-16-be"])
def test_a_pasted_answer_reads_the_same_however_it_was_saved(lab, encoding):
    lab.configure({"ann": lab.script("ann", ships()), "chat": {"manual": True, "family": "other"}})
    assert lab.run("panel", "brief.md").code == 4
    pasted = "\ufeff" * ("16" in encoding) + ships().replace("\n", "\r\n")
    (lab.latest / "waiting/r0-B.answer.md").write_bytes(pasted.encode(encoding))
    assert "match-B.prompt.md" in lab.run("resume").err
