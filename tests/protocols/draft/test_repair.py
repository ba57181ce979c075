"""A sentence that fails is mended or goes, with what points at it. An expert can put it back."""

import pytest
from drafting import FALSE, KEPT, NIGHTLY, OBJECTION, SITE, removed, sentences, text

HOW = "Make a runner first."


def quoting(quote, **more):
    return {"tier": 1, "excerpt": "E1", "quote": quote, **more}


def item(lab, words):
    return next(each["id"] for each in lab.run("inbox", "--all", "--json").json["items"] if words in each["title"])


@pytest.mark.parametrize(
    ("line", "quote", "stays"),
    [
        ("runner = CliRunner()", "runner = CliRunner()", True),
        ("make --all", "make --all", True),
        ("timeout: 30", "timeout: 30", True),
        ("runner = CliRunner(safe)", "runner = CliRunner", False),
        ("Backups matter", "Backups matter", False),
    ],
)
def test_a_whole_line_of_code_is_a_quotation_however_few_its_words(lab, draft, line, quote, stays):
    lab.write("docs/policy.md", f"{NIGHTLY}\n\n    {line}\n")
    assert (HOW in sentences(draft(text(NIGHTLY, HOW), grades={HOW: quoting(quote)}))) == stays


def test_the_verifier_is_told_why_its_quotation_was_refused_and_may_give_another(lab, draft):
    tries = [{"P1": quoting(NIGHTLY), "P2": quoting("kept")}, {"P2": quoting(KEPT)}]
    done = draft(text(NIGHTLY, "They stay a month."), grade=tries)
    assert not removed(done) and not lab.calls("ann", "repair")
    assert '- P2: its quotation is under 3 words ("kept")' in lab.prompt("bob", "grade")


@pytest.mark.parametrize("grade", [{"tier": 3, "why": "No."}, quoting(KEPT, confidence=0.5)])
def test_a_doubt_of_the_verifiers_own_is_not_put_to_it_again(lab, draft, grade):
    assert FALSE in removed(draft(text(NIGHTLY, FALSE), grades={FALSE: grade})) and len(lab.calls("bob", "grade")) == 1


@pytest.mark.parametrize(("other", "stays"), [(SITE, True), ("Backups go to the moon", False)])
def test_a_statement_may_rest_on_several_quotations_and_each_must_be_there(draft, other, stays):
    said = "Nightly copies leave the building."
    grades = {said: quoting(NIGHTLY, also=[{"excerpt": "E1", "quote": other}])}
    assert (said in sentences(draft(text(KEPT, said), grades=grades))) == stays


@pytest.mark.parametrize(("quote", "stays"), [(KEPT, True), ("Backups are kept for ever", False)])
def test_an_inference_may_rest_on_quotations_and_is_hedged_once_it_is_accepted(lab, draft, quote, stays):
    done = draft(text(NIGHTLY, HOW), grades={HOW: quoting(quote, tier=2, confidence=0.9)})
    assert [each["standing"] for each in done.json["sentences"]] == ["verified", *["review"] * stays]
    if stays:
        lab.run("inbox", done.json["sentences"][-1]["item"], "accept")
        assert f"{HOW} (Inferred.)[^1]\n" in lab.read("document.md")


def test_the_drafter_is_told_why_and_what_it_mends_is_verified(lab, draft):
    done = draft(text(NIGHTLY, FALSE), repair=[text(NIGHTLY, KEPT, "They are free.")])
    assert f"- {FALSE}\n  - No excerpt says so" in lab.prompt("ann", "repair") and len(lab.calls("ann", "repair")) == 1
    assert sentences(done) == [NIGHTLY, KEPT]
    assert [stage for stage, _ in removed(done).values()] == ["draft", "repair"]


@pytest.mark.parametrize(
    "rest",
    [
        f"{FALSE} They last 7 years.",
        f"{FALSE} They last 7 years. This is the law.",
        f"For example:\n\n- {FALSE}\n- Tapes are free.",
        "Like this:\n\n```sh\nbackup --forever\n```\n\nThis is the law.",
        "The plans are:\n\n| Plan | Price |\n|---|---|\n| Gold | 9 |",
        f"## Retention\n\n{FALSE}",
    ],
)
def test_nothing_is_left_pointing_at_what_was_removed(lab, draft, rest):
    lab.write("docs/law.md", "Logs last 7 years. This is the law.")
    done = draft({"text": f"{NIGHTLY}\n\n{rest}"}, splits={"They last 7 years.": ["Logs last 7 years."]})
    assert sentences(done) == [NIGHTLY]
    assert all(each in removed(done) for each in ("They last 7 years.", "This is the law.") if each in rest)


def test_a_far_pointer_that_the_red_team_sees_and_one_to_a_rejected_sentence_are_put_to_the_expert(lab, draft):
    done = draft(text(FALSE, NIGHTLY, KEPT), recheck=[{"standing": [], "dangling": ["S2"]}])
    assert [each["standing"] for each in done.json["sentences"]] == ["verified", "review"]

    lab.write("docs/law.md", "This is the law.")
    draft(text(NIGHTLY, "What a relief!", "This is the law."))
    assert lab.run("inbox", item(lab, "relief"), "reject").code == 0
    assert "This is the law.[^1] [SME_REVIEW]" in lab.read("document.md")


@pytest.mark.parametrize(
    "written",
    [
        f"{NIGHTLY} @ {KEPT}",
        f"@ {NIGHTLY}\n\n{KEPT}",
        f"{NIGHTLY} {SITE}\n\n@\n\n{KEPT}",
        f"1. {NIGHTLY}\n2. @\n3. {KEPT}",
    ],
)
def test_the_expert_puts_a_removed_sentence_back_where_it_stood(lab, draft, written):
    said = "One goes each morning."
    draft({"text": (written := written.replace("@", said))})
    id = item(lab, f"Removed: {said}")
    assert id in lab.run("inbox", item(lab, "Sign off")).out and id in lab.read("report.md")
    assert lab.run("inbox", id, "restore", 'policy.md:7 "one goes each morning"').refused("not in the file")
    assert lab.run("inbox", id, "restore", 'policy.md:7 "is deleted each morning"').code == 0
    assert written in lab.read("document.md").replace("[^1]", "").replace("[^2]", "").replace("[^3]", "")
    assert lab.run("inbox", item(lab, "Sign off"), "sign", "QA").code == lab.run("verify").code == 0
    done = lab.run("show", "--json")
    assert (done.mode, done.json["removed"]) == ("signed-off", []) and lab.run("inbox", id).refused("no item")


def test_an_objection_is_unmet_only_if_the_red_team_still_finds_it_so(lab, draft):
    two = {"attacks": [{"on": "S1", "objection": words} for words in ("For how long?", "Where to?")]}
    script = {"attack": [two, {"attacks": []}], "revise": [text(NIGHTLY, KEPT)]}
    done = draft(text(NIGHTLY), recheck=[{"standing": [2], "dangling": []}], **script)
    assert [each["objection"] for each in done.json["unmet"]] == ["Where to?"]
    assert f'S2 {KEPT} [cites docs/policy.md:4 "' in lab.prompt("bob", "attack")


@pytest.mark.parametrize("said", ["", "{}", '{"standing": [7], "dangling": []}'])
def test_a_recheck_that_fails_meets_no_objection(draft, said):
    done = draft(text(NIGHTLY), attack=[OBJECTION], revise=[text(NIGHTLY, KEPT)], recheck=[said])
    assert (done.code, done.json["document"]) == (3, None)
