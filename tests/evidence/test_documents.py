"""The files in documents/ were written by Chromium, python-docx, openpyxl, Pillow and pypdf."""

import importlib.util
import shutil
from pathlib import Path

import pytest
from conftest import APPROVAL
from debating import challenge, debate, defence
from saying import claim, closing

FILES = Path(__file__).with_name("documents")
QUOTES = {
    "annual.pdf": 'annual.pdf:3 "Revenue grew 12 percent to 4.2 million"',
    "lease.docx": 'lease.docx:3 "cannot be renewed"',
    "forecast.xlsx": 'forecast.xlsx:5 "2028 | 5 | 310000"',
}
PAGE = "<html><script>hidden()</script><p>Sales <b>doubled</b> in May.</p></html>\r\n"


def bring(lab, *names):
    for name in names:
        shutil.copy(FILES / name, lab.project)
    return names


def first_pointers(done):
    return done.json["dimensions"][0]["arguments"][0]["pointers"]


@pytest.mark.slow
def test_quotations_from_a_pdf_a_word_file_and_a_workbook_are_confirmed(lab):
    evidence = "\n".join([*QUOTES.values(), 'lease.docx.txt:3 "The lease ends"', 'annual.pdf:3 "Revenue fell"'])
    reads = {"say": defence(evidence=evidence), "sh": f"cat annual.pdf.txt > {lab.folder}/seen"}
    done = debate(lab, documents=bring(lab, *QUOTES), steps={"d1-t1-defence": reads})
    assert [(each["place"], each["result"]) for each in first_pointers(done)] == [
        ("annual.pdf:3", "confirmed"),
        ("lease.docx:3", "confirmed"),
        ("forecast.xlsx:5", "confirmed"),
        ("lease.docx:3", "confirmed"),
        ("annual.pdf:3", "failed"),
    ]
    assert "Two customers" in (lab.folder / "seen").read_text()
    assert "annual.pdf (its text is in annual.pdf.txt)" in lab.prompt("bob", "d1-t1-challenge")


@pytest.mark.slow
def test_a_panel_reads_documents_too(lab):
    bring(lab, "annual.pdf")
    says = claim("Revenue is up.", QUOTES["annual.pdf"]) + closing("ship")
    done = lab.panel(brief=APPROVAL.replace("limiter.py", "annual.pdf"), ann=says, bob=says)
    assert done.claims["A1"]["citation"] == "confirmed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "why"), [("scanned.pdf", "OCR"), ("locked.pdf", "encrypted"), ("empty.xlsx", "yields no text")]
)
def test_a_document_that_cannot_be_read_is_refused_by_name(lab, name, why):
    assert debate(lab, documents=bring(lab, "lease.docx", name)).refused(name, why)
    assert lab.run("panel", "-q", "Is it sound?", name).refused(name, why)
    assert not lab.calls("cy")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["broken.pdf", "broken.docx", "broken.xlsx"])
def test_a_damaged_document_is_not_read_as_plain_text(lab, name):
    lab.write(name, "These are words, but not in that format.")
    assert debate(lab, documents=[name]).refused(name, "cannot be read")


@pytest.mark.slow
def test_a_scan_that_comes_with_its_folder_does_not_stop_a_panel(lab):
    lab.seat(ann="", bob="")
    lab.write("papers/scanned.pdf", (FILES / "scanned.pdf").read_bytes())
    done = lab.run("panel", "-q", "Is it sound?", "papers", "--dry-run", "--json")
    assert done.json["artifacts"] == ["papers/scanned.pdf"]
    assert debate(lab, documents=["papers"]).refused("papers/scanned.pdf")


@pytest.mark.slow
def test_a_pruned_text_is_made_again_and_only_a_changed_original_is_drift(lab):
    steps = {"d1-t1-defence": defence(evidence=QUOTES["annual.pdf"])}
    steps["d1-t1-challenge"] = challenge("Few buyers.", "No lease.", evidence='annual.pdf "half of sales"')
    assert debate(lab, "--max-calls", 1, documents=bring(lab, "annual.pdf"), steps=steps).code == 3
    shutil.rmtree(lab.home / ".cache/tribunal/frozen")
    assert first_pointers(lab.run("resume", "--json"))[0]["result"] == "confirmed"
    assert lab.run("verify", "--json").json["drift"] == []
    lab.write("annual.pdf", "changed")
    assert lab.run("verify", "--json").json["drift"] == ["annual.pdf"]


@pytest.mark.slow
def test_a_debate_reads_the_words_of_a_web_page(lab):
    lab.write("news.html", PAGE)
    reads = {"say": defence(evidence='news.html:1 "Sales doubled in May"'), "sh": f"cat news.* > {lab.folder}/seen"}
    done = debate(lab, documents=["news.html"], steps={"d1-t1-defence": reads})
    assert first_pointers(done)[0]["result"] == "confirmed" and "hidden" not in (lab.folder / "seen").read_text()


@pytest.mark.parametrize("name", ["page.html", "table.csv", "notes.md", "code.py"])
def test_text_under_a_panels_review_stays_byte_for_byte(lab, name):
    lab.write(name, PAGE)
    reads = {"r0": {"sh": f"cp {name} {lab.folder}/seen"}}
    lab.panel(brief=APPROVAL.replace("limiter.py", name), ann=reads, bob="")
    assert (lab.folder / "seen").read_bytes() == PAGE.encode()


@pytest.mark.parametrize("content", [b"\x89PNG\0\0", b" \n"])
def test_a_picture_or_a_blank_file_is_no_document(lab, content):
    lab.write("chart.png", content)
    assert debate(lab, documents=["memo.md", "chart.png"]).refused("chart.png", "yields no text")


def test_without_the_extra_the_refusal_says_how_to_install_it(lab, monkeypatch):
    real = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "markitdown" else real(name))
    assert debate(lab, documents=bring(lab, "lease.docx")).refused("lease.docx", "pip install", "[documents]")
