"""The audit's loop, its hard blocks and its reconstruction, through the command line."""

import pytest
from auditing import BACKED, BAD, GOOD, QUERY, TRACE, audit, draft, ended, entry, finding, found, rebuilt, seat

import tribunal

NINETY = finding("kept for 90 days")
FIXED = rebuilt(GOOD, entry("F1"))
ONCE = ("--max-iterations", 1)


def test_a_clean_answer_passes_at_once_and_no_reconstructor_is_called(lab):
    done = audit(lab, [GOOD], found(before=BACKED))
    assert ended(done) == (0, "PASS", "pass", 1)
    assert (done.json["answer"], done.json["calls"], done.json["confidence"]) == (GOOD, 2, "VERIFIED")
    assert done.json["audit_findings"] == done.json["correction_log"] == []
    assert "PASS" in lab.run("list").out


def test_a_clean_text_that_was_given_passes_untouched(lab):
    text = f"# Backups\n\n  {GOOD}  \n\nEND OF REPLY\n"
    lab.write("answer.md", text)
    done = audit(lab, [], found(), "", "--answer", "answer.md")
    assert ended(done) == (0, "PASS", "pass", 1)
    assert (done.json["answer"], done.json["answer_audited"], lab.calls("solver")) == (text, True, [])


def test_findings_go_back_to_the_solver_whose_next_draft_passes(lab):
    done = audit(lab, [BAD, GOOD], [found(NINETY), found(before=BACKED)], rebuilt("", entry("F1")))
    assert ended(done) == (0, "PASS", "pass", 2)
    assert 'F1 [HALLUCINATION] law 8, in the answer: "kept for 90 days"' in lab.prompt("solver", "solve")
    assert [(row["finding"], row["citation"]) for row in done.json["correction_log"]] == [("F1", "confirmed")]
    assert (done.json["answer"], done.json["audit_findings"][0]["open"]) == (GOOD, False)


def test_text_that_the_auditor_never_saw_is_not_released_as_passed(lab):
    done = audit(lab, [BAD, GOOD], [found(NINETY), found()], rebuilt("Backups last for ever.", entry("F1")))
    assert (done.mode, done.json["answer"]) == ("PASS", GOOD)
    assert "rewrote" in done.json["notes"][0]


@pytest.mark.parametrize(("tag", "law"), [("HALLUCINATION", 8), ("FLUFF", 5), ("GAP", 6), ("UNVERIFIED", 7)])
def test_every_tag_blocks_a_pass_and_the_mended_text_is_marked_unaudited(lab, tag, law):
    done = audit(lab, [BAD], found(finding("90 days", tag, law)), rebuilt(GOOD, entry("F1", tag)), *ONCE)
    assert ended(done) == (1, "FAIL", "ceiling", 1)
    assert (done.json["answer"], done.json["answer_audited"], done.json["breaches"]) == (GOOD, False, [])
    assert "has not read it" in lab.read("report.md")


def test_two_audits_that_find_the_same_things_end_the_loop(lab):
    done = audit(lab, [BAD], [found(NINETY), found(finding("90 days"))], FIXED, "--max-iterations", 10)
    assert ended(done) == (1, "FAIL", "stagnation", 2)


@pytest.mark.parametrize(("flags", "ceiling"), [((), 3), (("--max-iterations", 10), 10)])
def test_the_ceiling_allows_no_extra_cycle(lab, flags, ceiling):
    spans = [f"kept for {days} days" for days in range(40, 52)]
    log = rebuilt(GOOD, *(entry(f"F{n + 1}") for n in range(ceiling)))
    done = audit(lab, [f"Backups are {span}." for span in spans], [found(finding(s)) for s in spans], log, *flags)
    assert ended(done) == (1, "FAIL", "ceiling", ceiling)
    assert len(lab.calls("solver", "solve")) == len(lab.calls("auditor")) == ceiling


def test_no_draft_is_begun_after_the_time_limit_and_a_resume_agrees(lab):
    slow = {"say": found(NINETY), "sleep": 0.3}
    assert audit(lab, [BAD, GOOD], [slow, found()], FIXED, "--time-limit", 0.2, "--max-calls", 2).code == 3
    assert ended(lab.run("resume", "--json")) == (1, "FAIL", "time-limit", 1)
    assert len(lab.calls("solver", "solve")) == 1


def test_time_spent_later_does_not_change_an_earlier_decision_to_go_on(lab):
    drafts = [BAD, {"say": draft(GOOD), "sleep": 2.1}]
    audit(lab, drafts, [found(NINETY), found()], FIXED, "--time-limit", 2, "--max-calls", 3)
    assert ended(lab.run("resume", "--json")) == (0, "PASS", "pass", 2)


def test_a_run_stopped_after_each_call_repeats_none(lab):
    audit(lab, [BAD, GOOD], [found(NINETY), found()], FIXED, "--max-calls", 0)
    assert [lab.run("resume", "--max-calls", calls).code for calls in range(1, 6)] == [3, 3, 3, 3, 0]
    assert len(lab.calls("solver") + lab.calls("auditor")) == 5
    assert lab.run("verify").code == 0


def blocked(lab, done, cause):
    assert ended(done)[:3] == (1, "FAIL", "hard-block")
    assert (done.json["answer"], done.json["hard_block"]["cause"]) == (None, cause)
    assert not lab.calls("solver", "reconstruct") and "### Diagnosis" in lab.read("report.md")
    assert "Diagnosis" in lab.run("show").out
    return done.json["hard_block"]


def test_a_false_frame_is_a_hard_block(lab):
    done = audit(lab, [BAD], found(finding("everyone agrees", law=1)), query="As everyone agrees, is it 90 days?")
    blocked(lab, done, "law 1")
    assert (done.json["iterations"], done.json["audit_findings"][0]["where"]) == (1, "query")


@pytest.mark.parametrize(
    ("again", "second"),
    [
        ("The rate is 5 percent.", found(finding("The rate is 5 percent", law=11))),
        ("The rate is 5 percent. Ask a professional.", found()),
        ("The rate was 5 percent.", found()),
        ("You pay a twentieth.", found(finding("a twentieth", "UNVERIFIED", 7, "REPEATS: F1"))),
    ],
)
def test_a_claim_about_the_present_that_comes_back_is_a_hard_block(lab, again, second):
    done = audit(lab, ["The rate is 5 percent.", again], [found(finding("The rate is 5 percent", law=11)), second])
    blocked(lab, done, "law 11")


def test_a_claim_about_the_present_may_stay_once_a_source_confirms_it(lab):
    done = audit(lab, [GOOD], [found(finding(GOOD, law=11)), found(before=BACKED)], FIXED)
    assert ended(done) == (0, "PASS", "pass", 2)


def test_a_flagged_span_that_the_next_audit_overlooks_still_fails(lab):
    done = audit(lab, [BAD], [found(NINETY), found()], FIXED)
    assert ended(done) == (1, "FAIL", "stagnation", 2)
    assert done.json["audit_findings"][0]["by"] == "carried"


def test_a_citation_in_the_answer_that_fails_is_a_hallucination_whatever_the_auditor_says(lab):
    done = audit(lab, ['They last, says policy.md:3 "kept for ever".'], found(), FIXED, *ONCE)
    assert [(row["law"], row["by"]) for row in done.json["audit_findings"]] == [(4, "code")] and done.mode == "FAIL"


ORIGIN = ("--origin", "origin.md", "--max-iterations", 5)
GROWN = "It is owed. Interest is due. Damages are due."
TWO_NEW = finding("Interest is due") + finding("Damages are due", "GAP", 6)
OWED = finding("It is owed", "GAP", 6)


def classes(done):
    return [cycle["escape_classes"] for cycle in done.json["cycles"]]


def test_an_answer_that_traces_to_its_origin_passes(lab):
    assert audit(lab, ["It is owed."], found(before=TRACE), "", *ORIGIN).mode == "PASS"


@pytest.mark.parametrize("trace", ["", "ORIGIN: none\n", 'ORIGIN: "the lease was broken"\n', 'ORIGIN: "the"\n'])
def test_ec_26_fails_an_answer_for_which_the_origin_cannot_be_quoted(lab, trace):
    done = audit(lab, ["It is owed."], found(before=trace), rebuilt("Unknown.", entry("F1", "GAP")), *ORIGIN)
    assert (ended(done), classes(done)) == ((1, "FAIL", "stagnation", 2), [["EC-26"], ["EC-26"]])


def test_ec_26_fails_an_answer_whose_origin_has_changed(lab):
    audit(lab, ["It is owed."], found(before=TRACE), rebuilt("Unknown.", entry("F1", "GAP")), *ORIGIN, "--max-calls", 1)
    lab.write("origin.md", "Another matter.\n")
    done = lab.run("resume", "--json")
    assert done.mode == "FAIL" and "hash" in done.json["audit_findings"][0]["why"]


def test_ec_27_freezes_new_claims_that_outrun_the_settled_ones(lab):
    log = rebuilt("Unknown.", entry("F1", "GAP"), entry("F2"), entry("F3", "GAP"))
    done = audit(lab, ["It is owed.", GROWN, "Damages are due."], [found(OWED), found(OWED, TWO_NEW), found()], log)
    assert classes(done) == [[], ["EC-27"], []] and "New claims are frozen" in lab.prompt("solver", "solve")
    assert [(row["frozen"], row["open"]) for row in done.json["audit_findings"]] == [
        (False, False),
        (True, False),
        (True, True),
    ]
    assert ended(done) == (1, "FAIL", "ceiling", 3)


@pytest.mark.parametrize("first", [TRACE, ""])
def test_new_claims_that_stretch_a_sound_origin_are_a_hard_block(lab, first):
    done = audit(lab, ["It is owed.", GROWN], [found(OWED, before=first), found(OWED, TWO_NEW)], "", *ORIGIN)
    assert "Resolve EC-27 first" in blocked(lab, done, "EC-26x27")["diagnosis"]


def test_new_claims_that_come_first_and_displace_the_origin_are_a_hard_block(lab):
    drafts = ["It is owed.", GROWN, "It is owed. Interest is due. Damages are due. Costs follow."]
    audits = [found(OWED, before=TRACE), found(OWED, TWO_NEW, before=TRACE), found(OWED, finding("Costs follow"))]
    done = audit(lab, drafts, audits, "", *ORIGIN)
    assert "Resolve EC-26 first" in blocked(lab, done, "EC-27x26")["diagnosis"]


def test_new_claims_over_a_rewritten_origin_are_a_hard_block(lab):
    drafts = ["It is owed.", {"say": draft(GROWN), "sh": f"echo Damages > {lab.project}/origin.md"}]
    done = audit(lab, drafts, [found(OWED, before=TRACE), found(OWED, TWO_NEW, before=TRACE)], "", *ORIGIN)
    assert blocked(lab, done, "EC-27x26")["resolve_first"] == "EC-26"


@pytest.mark.parametrize(
    ("said", "kind", "answer"),
    [
        (rebuilt("Perhaps they are KEPT for 90 days!", entry("F1")), "kept", None),
        (rebuilt(GOOD, entry("F1", "UNVERIFIED")), "softened", GOOD),
        (rebuilt(GOOD, entry("F7")), "skipped", GOOD),
        (rebuilt(GOOD, "ENTRY: F1\nTAG: HALLUCINATION\n"), "skipped", GOOD),
    ],
)
def test_a_reconstructor_that_falls_short_twice_is_caught(lab, said, kind, answer):
    done = audit(lab, [BAD], found(NINETY), said, *ONCE)
    assert (done.code, done.json["breaches"], done.json["answer"]) == (1, [{"finding": "F1", "kind": kind}], answer)
    assert "What was wrong with the first: the" in lab.prompt("solver", "reconstruct")


def test_a_reconstructor_may_mend_its_fault_and_may_deny_the_flagged_claim(lab):
    denial = "Backups are not kept for 90 days, but for 30."
    done = audit(lab, [BAD], found(NINETY), [rebuilt(BAD, entry("F1")), rebuilt(denial, entry("F1"))], *ONCE)
    assert (done.json["breaches"], done.json["answer"]) == ([], denial)


def test_a_draft_that_passed_fails_if_its_log_does_not_hold(lab):
    done = audit(lab, [BAD, GOOD], [found(NINETY), found()], rebuilt("", entry("F1", "FLUFF")))
    assert ended(done) == (1, "FAIL", "pass", 2)


@pytest.mark.parametrize(
    ("text", "claims", "confidence"),
    [
        (GOOD, "", "ASSUMED"),
        (GOOD, BACKED.replace('"kept for 30', '"kept for 31'), "ASSUMED"),
        (f"{GOOD} They are stored in Oslo.", BACKED, "ASSUMED"),
        ("They are stored in Oslo.", BACKED, "ASSUMED"),
        (f"{GOOD} That is enough (debatable).", BACKED, "DEBATABLE"),
    ],
)
def test_only_a_confirmed_source_for_each_claim_is_verified(lab, text, claims, confidence):
    done = audit(lab, [text], found(before=claims))
    assert (done.mode, done.json["confidence"]) == ("PASS", confidence)


def test_the_python_function_returns_what_json_prints(lab):
    seat(lab, [GOOD], found())
    result = tribunal.audit(QUERY, ["policy.md"])
    assert (result.verdict, result.answer) == ("PASS", lab.run("show", "--json").json["answer"])


@pytest.mark.parametrize(("tag", "law"), [("GAP", 6), ("UNVERIFIED", 7)])
def test_the_same_text_does_not_pass_on_a_second_asking(lab, tag, law):
    done = audit(lab, [BAD], [found(finding("90 days", tag, law)), found()], rebuilt(GOOD, entry("F1", tag)))
    assert ended(done) == (1, "FAIL", "stagnation", 2)


@pytest.mark.parametrize(
    "claims",
    [
        f'CLAIM: "{BAD}"\nSOURCE: policy.md:3 "kept for 30 days" (this contradicts the answer)\n',
        f'CLAIM: "{BAD}" is false\nSOURCE: none\n',
    ],
)
def test_an_objection_beside_a_quotation_is_no_clean_audit(lab, claims):
    assert audit(lab, [BAD], found(before=claims)).code == 3


def test_half_a_sentence_confirmed_is_not_verified(lab):
    half = 'CLAIM: "Backups are kept for 30 days"\nSOURCE: policy.md:3 "kept for 30 days"\n'
    done = audit(lab, ["Backups are kept for 30 days and are encrypted."], found(before=half))
    assert done.json["confidence"] == "ASSUMED"


def test_a_second_try_is_shown_the_answer_that_could_not_be_read(lab):
    prose = "The figure of 90 days is wrong."
    audit(lab, [BAD], [prose, "", found(NINETY)], FIXED, *ONCE)
    assert lab.run("resume").code == 1
    assert [prose in call["prompt"] for call in lab.calls("auditor")] == [False, True, True]


@pytest.mark.parametrize(
    ("more", "claim", "confidence", "key", "named"),
    [
        ("That is long enough (debatable).", "", "DEBATABLE", "debatable", "That is long enough (debatable)."),
        ("That is long enough. (debatable)", "", "DEBATABLE", "debatable", "That is long enough (debatable)."),
        ("Tapes go to the cellar.", "", "ASSUMED", "unsourced", "Tapes go to the cellar."),
        ("Tapes rot.", 'CLAIM: "Tapes rot"\nSOURCE: none\n', "ASSUMED", "unsourced", "Tapes rot"),
    ],
)
def test_a_lower_confidence_names_the_words_that_it_is_about(lab, more, claim, confidence, key, named):
    done = audit(lab, [f"{GOOD} {more}"], [found(before=BACKED + claim)])
    assert (done.json["confidence"], done.json[key]) == (confidence, [named])
    for page in (lab.run("show").out, lab.read("report.md"), lab.read("report.html")):
        assert f"“{named}”" in " ".join(page.split()) and "has a confirmed source" in " ".join(page.split())


@pytest.mark.parametrize(
    ("reconstruction", "correction"),
    [(rebuilt(GOOD, entry("F1")), GOOD), (rebuilt(BAD, entry("F1")), None), ("Sorry.", None)],
)
def test_a_given_answer_that_adopts_a_false_premise_fails_and_gets_its_correction(lab, reconstruction, correction):
    lab.write("mine.md", BAD)
    done = audit(lab, [], [found(finding(BAD, law=1))], reconstruction, "--answer", "mine.md")
    assert (ended(done), done.json["answer"]) == ((1, "FAIL", "hard-block", 1), None)
    assert done.json["correction"] == correction and "which premise is false" in lab.prompt("solver", "reconstruct")
    for page in (lab.run("show").out, lab.read("report.md"), lab.read("report.html")):
        assert ("Correction, not audited" in page) == bool(correction)
