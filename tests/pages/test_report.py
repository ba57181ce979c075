"""The reports, in a real browser."""

import pytest
from browsing import NASTY, PHONE, fits, stays_text
from conftest import CHOICE
from drafting import INFERRED, KEPT, NIGHTLY, inference, text
from github_change import FIX, SIXTH, fault
from saying import ATTACK_ALL, COMPARISON, CONCEDE_ALL, LIMITER, accepting, checked, claim, closing, holding, ships

pytestmark = pytest.mark.slow
FIRST_SCREEN = """() => [...document.querySelectorAll("main :is(h1, h2, p, li)")]
    .filter((each) => each.getBoundingClientRect().bottom <= innerHeight).map((each) => each.innerText).join(" ")"""


def disputed(lab, said="Bad.", evidence=COMPARISON):
    ann = claim(said, evidence, severity="blocker") + closing("dont", said.replace("Bad", "No"), counter=said)
    done = lab.panel(ann=holding(ann, "dont"), bob=holding(ships(), "ship", f"ATTACK {{P:Bad}} (0.1): {said}\n"))
    assert done.mode == "human-call"
    return lab.latest / "report.html"


def test_it_opens_its_folds_from_the_keyboard_and_runs_nothing(lab, browse):
    lab.write("limiter.py", LIMITER.replace("return False", "return '</pre><img src=x>'"))
    page = browse(disputed(lab, NASTY))
    fold = page.locator(".cite:has(mark)").first
    assert not fold.locator("mark").is_visible()
    fold.locator("summary").focus()
    page.keyboard.press("Enter")
    assert fold.locator("mark").inner_text() == "if len(recent) > LIMIT:"
    page.locator(".block summary").click()
    assert page.get_by_text("In dispute:").first.is_visible()
    assert stays_text(page, page.locator("main")) and len(page.requested) == 1


def test_the_first_screen_has_the_question_the_options_and_no_word_of_the_method(lab, browse):
    said = accepting(claim("Memory is enough.") + closing("ship", "Stay as it is.", option="A"), "ship", option="A")
    lab.panel(brief=CHOICE, ann=said, bob=said)
    page = browse(lab.latest / "report.html")
    for size in (PHONE, {"width": 1280, "height": 720}):
        page.set_viewport_size(size)
        assert all(words in page.evaluate(FIRST_SCREEN) for words in ("Can it ship?", "Keep it in memory", "Redis"))
    assert not {"ledger", "stance", "r0", "agreed-r0", "seat"} & set(page.locator(".summary").inner_text().split())


def test_a_finding_stands_beside_its_hunk_with_its_proof_and_fix(lab, limiter_branch, browse):
    in_diff = '.review/change.diff "+    if len(recent) > LIMIT:"'
    before = '.review/before/limiter.py:8 "if len(recent) >= LIMIT:"'
    agreed = fault("The bound moved.", before, "minor")
    ann = fault(evidence=in_diff, check=SIXTH, fix=FIX, title="`allow` lets six in") + agreed
    ann += fault("It is slow.", severity="major")
    match = "FAIR: {P:sixth}\nSAME: {P:bound moved} {P:bound is off}"
    bob = checked(agreed.replace("moved", "is off") + closing("ship"), "dont", match, ATTACK_ALL)
    lab.seat(ann=checked(ann + closing("dont"), "dont", match, CONCEDE_ALL), bob=bob)
    assert lab.run("review", "--keep", "--checks", "sandbox").code == 0
    page = browse(lab.latest / "report.html")

    proved = page.locator(".card.proved")
    words, code = proved.locator(".words").first.bounding_box(), proved.locator("pre.code").first.bounding_box()
    assert code["x"] > words["x"] + words["width"] and code["y"] < words["y"] + words["height"]
    assert proved.locator(".added.at").inner_text() == "8+    if len(recent) > LIMIT:"
    assert proved.locator(".proof td").all_inner_texts() == ["passes", "fails", "passes"]
    assert ">= LIMIT" in proved.locator("ins").inner_text() and "`" not in proved.locator("h2").inner_text()
    assert page.locator(".card.agreed .removed").count() == 1
    look = "(each) => ['Color', 'Style', 'Width'].map((key) => getComputedStyle(each)['borderTop' + key]).join()"
    assert len({page.locator(f".card.{each}").evaluate(look) for each in ("proved", "agreed", "disputed")}) == 3

    page.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    assert ".review/" not in printed + lab.read("verdict.md") and "quotation found" in printed
    assert "confirmed" not in printed.replace("unconfirmed", "") and "limiter.py:8, before the change" in printed

    page.emulate_media(media="screen")
    links = (
        ("A1", "first answer", "sixth"),
        ("A1", "its test", "sixth"),
        ("A2", "B1", "is off"),
        ("A3", "round 1", "ATTACK"),
    )
    for id, link, words in links:
        page.locator(f"#{id}").get_by_role("link", name=link, exact=True).click()
        assert words in page.locator(":target").inner_text()
    assert page.evaluate("[...document.links].every((link) => document.getElementById(link.hash.slice(1)))")


def test_a_long_path_loses_no_column_on_a_phone_or_in_print_where_no_fold_hides_anything(lab, browse):
    lab.write(path := "/".join(["a_rather_long_folder_name"] * 6) + "/limiter.py", LIMITER)
    lab.write("brief.md", (lab.project / "brief.md").read_text() + f"- {path}\n")
    page = browse(disputed(lab, evidence=COMPARISON.replace("limiter.py", path)))
    page.locator(".block summary").click()
    for media, size in (("screen", PHONE), ("print", {"width": 680, "height": 900})):
        page.emulate_media(media=media)
        page.set_viewport_size(size)
        assert fits(page)
    # A fold holds its label alone, so it does not matter how a browser prints a closed one.
    assert page.locator("details > :not(summary)").count() == 0
    assert all(each.is_visible() for each in page.locator(".folded:not(.raw *)").all())


def test_right_to_left_words_read_in_order(lab, browse):
    said = "אחת `Bad` שתיים."
    page = browse(disputed(lab, said))
    places = """(each) => ["אחת", "שתיים"].map((word) => {
        const walker = document.createTreeWalker(each, NodeFilter.SHOW_TEXT), range = document.createRange();
        while (walker.nextNode() && !walker.currentNode.data.includes(word));
        range.setStart(walker.currentNode, walker.currentNode.data.indexOf(word));
        range.setEnd(walker.currentNode, range.startOffset + word.length);
        return range.getBoundingClientRect().x;
    })"""
    showing = page.locator("main :is(p, li, h2):visible:not(:has(p))", has_text="שתיים").all()
    assert len(showing) > 6 and all(first > second for first, second in (each.evaluate(places) for each in showing))


@pytest.mark.parametrize("typed", ["Bad: pass **kwargs and **opts on.", "Bad: f(**a,**b) and {**a, **{}} and 2**n**2."])
def test_stars_stay_as_typed(lab, browse, typed):
    page = browse(disputed(lab, typed))
    shown = page.locator("main :is(p, li):visible:not(:has(p))", has_text=typed[5:9]).all_inner_texts()
    assert len(shown) > 4 and all(typed[5:] in each for each in shown)


def test_a_drafts_sentence_opens_its_excerpt(lab, browse, draft):
    draft(text(NIGHTLY, KEPT, INFERRED), grades=inference())
    page = browse(lab.latest / "report.html")
    assert page.locator("mark:visible").count() == 0
    page.locator(".sentence summary").locator("visible=true").nth(1).click()
    assert page.locator("mark:visible").all_inner_texts() == [KEPT.rstrip(".")]


def test_a_finding_on_an_old_line_has_the_hunk_that_holds_it_or_else_that_line(lab, browse):
    lines = [f"value_{n} = {n} + 0\n" for n in range(1, 81)]
    lab.write("big.py", "".join(lines))
    lab.commit()
    lab.git("switch", "-c", "topic")
    lab.write("big.py", "".join(lines[:5] + lines[6:60] + lines[61:]))
    lab.commit()
    said = {"Far.": 30, "Near.": 61}
    ann = "".join(
        fault(words, f'.review/before/big.py:{n} "value_{n} = {n} + 0"', "major") for words, n in said.items()
    )
    ann += fault("Invented.", 'big.py "no such words here"', "major")
    lab.seat(ann=holding(ann + closing("dont"), "dont"), bob=accepting(ships("Fine.").replace("limiter.py:3", "")))
    lab.run("review", "--keep")
    page = browse(lab.latest / "report.html")
    far, near, invented = (page.locator(".card", has_text=words) for words in (*said, "Invented."))
    assert "value_30 " in far.inner_text() and not far.locator(".removed").count()
    assert "value_61 " in near.locator(".removed").inner_text() and not invented.locator("pre.code").count()


def test_a_decision_on_a_choice_is_not_called_a_go_ahead(lab):
    lab.write("brief.md", CHOICE)
    lab.panel(ann=holding(ships(option="A"), "ship", option="A"), bob=holding(ships(option="B"), "ship", option="B"))
    [item] = [each for each in lab.run("inbox", "--all", "--json").json["items"] if each["kind"] == "decision"]
    assert lab.run("inbox", item["id"], "ship", "The second.").code == 0
    assert "**A person decided** on" in lab.read("summary.md")
