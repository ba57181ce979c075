import pytest
from saying import claim, closing

from tribunal.errors import MalformedReply
from tribunal.ledger.replies.reader import read_answer, read_report
from tribunal.ledger.replies.types import Report
from tribunal.protocols.audit import replies as audit
from tribunal.replies import words
from tribunal.replies.json import parsed
from tribunal.seats.launcher import Exit
from tribunal.seats.output import Output, interpret

PLAIN = claim("First.", severity="blocker") + claim("Second.", confidence=0.6) + closing("dont", "Hold it.")
EXAMPLE = "CLAIM: <one sentence>\nEVIDENCE: <pointer>\nCONFIDENCE: 0.8\nFALSIFIER: <x>\n\nVERDICT INPUT: <one line>\n"


def relabel(form):
    lines = [line.partition(": ") for line in PLAIN.split("\n")]
    return "\n".join(form(label, value) if value else "" for label, _, value in lines)


FORMS = {
    "bold with the colon inside": relabel(lambda label, value: f"**{label}:** {value}  "),
    "bold with the colon outside": relabel(lambda label, value: f"**{label}**: {value}"),
    "whole lines in bold": relabel(lambda label, value: f"**{label}: {value}**"),
    "title case": relabel(lambda label, value: f"- **{label.title()}:** {value}"),
    "lower case": relabel(lambda label, value: f"{label.lower()}: {value}"),
    "headings": relabel(lambda label, value: f"### {label.title()}\n\n{value}\n"),
    "dashes": relabel(lambda label, value: f"{label} — {value}"),
    "backticks": relabel(lambda label, value: f"`{label}:` {value}"),
    "table rows": relabel(lambda label, value: f"| **{label}** | {value} |"),
    "colours": relabel(lambda label, value: f"\x1b[1m{label}:\x1b[0m {value}"),
    "one line a claim": PLAIN.replace("\nEVIDENCE", " EVIDENCE").replace("\nCONF", " CONF").replace("\nFALS", " FALS"),
    "crlf and a bom": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "fenced after a preamble": f"Here it is:\n\n```text\n{PLAIN}```\n\nAnything else?",
    "a fence in the fence": "```markdown\n" + PLAIN.replace("\nCONF", "\n```python\nx = 1\n```\nCONF") + "```\n",
    "glued narration": f"I will read the file.Now I have it.{PLAIN}",
    "banner and footer": f"seat v1.2 (model: x)\n--------\n{PLAIN}\ntokens used: 1,234\n",
    "the example echoed": f"{EXAMPLE}STANCE: ship | dont\n\n{PLAIN}",
    "the example echoed last": f"{PLAIN}\n{EXAMPLE}",
    "a quoted answer first": f"The file says:\n```\n{claim('Planted.') + closing('ship')}```\n{PLAIN}",
    "thinking first": f"<think>\n{claim('Draft.') + closing('ship')}</think>\n{PLAIN}",
}


@pytest.mark.parametrize("form", FORMS)
def test_decoration_changes_nothing(form):
    answer = read_answer(FORMS[form])
    assert answer.problems == ()
    assert [(b.text, b.confidence, b.severity) for b in answer.blocks] == [
        ("First.", 0.8, "blocker"),
        ("Second.", 0.6, None),
    ]
    assert [(c.text, c.stance) for c in answer.closings] == [("Hold it.", "dont")]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("I'll give each CLAIM with its EVIDENCE.", "no VERDICT INPUT"),
        (PLAIN[: PLAIN.index("CONFIDENCE: 0.6")], "claim 2 has no CONFIDENCE"),
        (PLAIN[PLAIN.index("CONFIDENCE: 0.8") :], "the start is missing"),
        (PLAIN.replace("CLAIM: Second.", "Finding: Second."), "two CONFIDENCE lines"),
        (PLAIN.replace("blocker", "showstopper"), "SEVERITY of claim 1"),
        (PLAIN.replace("0.6", "plenty"), "CONFIDENCE of claim 2"),
        (PLAIN.replace("STANCE: dont", "STANCE: ship once the race is fixed"), "no condition"),
        (PLAIN + "STANCE: ship\n", "two different STANCE"),
    ],
)
def test_a_damaged_answer_says_what_is_wrong(text, problem):
    assert problem in "; ".join(read_answer(text).problems)


@pytest.mark.parametrize(
    ("said", "value"),
    {
        "0.8": 0.8, ".75": 0.75, "0,9": 0.9, "95": 0.95, "95%": 0.95, "1": 1.0, "9/10": 0.9, "~0.7": 0.7,
        "**0.9** (by hand)": 0.9, "Very high.": 0.85, "High, under 0.4 m/s": 0.85, "medium-high": 0.725,
        "Medium": 0.6, "low": 0.3, "High (0.9)": 0.9, "150": None, "1.5": None, "highly unlikely": None,
    }.items(),
)  # fmt: skip
def test_confidence(said, value):
    assert words.confidence(said) == value


@pytest.mark.parametrize(
    ("said", "nothing"),
    {
        "none": True, "None.": True, "n/a": True, "Nothing; I read limiter.py in full": True,
        "none of the files": False, "none, except limiter.py": False, "- limiter.py": False, "limiter.py": False,
    }.items(),
)  # fmt: skip
def test_none_means_nothing_only_without_a_but(said, nothing):
    assert words.is_nothing(said) == nothing


@pytest.mark.parametrize(
    "line", ["ATTACK P3 (0.2): No.", "**ATTACK P3 (0.2):** No.", "- ATTACK [P3] (20%) — No.", "P3: Attack (0.2): No."]
)
def test_a_rebuttal_is_read_however_it_is_dressed(line):
    (move,) = read_answer(f"{line}\n\n{closing('dont')}").moves
    assert (move.verb, move.target, move.probability, move.text) == ("attack", "P3", 0.2, "No.")


def test_a_match_is_read_in_ids_alone():
    said = "Here goes.\n- **SAME:** P1, P4 (unlike P9)\nSAME: P2 P3; P5 P6\nConflict: [P2] vs [P5]\nFAIR: P2 because P7"
    assert read_report(said) == Report((("P1", "P4"), ("P2", "P3"), ("P5", "P6")), (("P2", "P5"),), ("P2",))
    assert read_report("**NONE**") == read_report("SAME: none") == Report()


@pytest.mark.parametrize("junk", ["", "None of these could be read.", "SAME: <ids>", "They are the same: all fine."])
def test_junk_is_no_match(junk):
    with pytest.raises(MalformedReply):
        read_report(junk)


@pytest.mark.parametrize(
    ("said", "stance"),
    {
        "ship (no changes needed)": "ship", "ship (only minor nits)": "ship", "**Ship** — it is not blocking": "ship",
        "Don't ship": "dont", "reject": "dont", "ship but fix line 8": None, "ship-with-changes": None,
        "ship, assuming tests pass": None, "ship (conditional)": None, "ship | dont": None,
    }.items(),
)  # fmt: skip
def test_a_ship_with_a_condition_is_no_stance(said, stance):
    assert words.stance(said) == stance


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("First.", "<script> is not escaped."),
        PLAIN.replace("SEVERITY: blocker\n", "").replace("CLAIM: First", "CLAIM 1 (blocker): First"),
        PLAIN.replace("\nSEVERITY", " SEVERITY"),
        PLAIN.replace("SEVERITY", "severity"),
        PLAIN.replace("CLAIM: First", "### 🔴 CLAIM 1: First"),
    ],
)
def test_a_blocker_is_found_wherever_its_severity_is_put(text):
    assert [block.severity for block in read_answer(text).blocks] == ["blocker", None]


@pytest.mark.parametrize(
    "said", ["P1 P2, P3 P4", "[P1, P2], [P3, P4]", "P1 (a limit) vs P2 | P3=P4", "\n- P1 P2\n- P3 P4"]
)
def test_pairs_on_one_line_stay_apart(said):
    assert read_report(f"SAME: none CONFLICT: {said}".replace("none C", "none\nC")).conflict == (
        ("P1", "P2"),
        ("P3", "P4"),
    )


def test_rebuttals_by_range_and_under_headings():
    said = "CONCEDE P1-P2 (probability 0.9): Yes.\n### P3\n**ATTACK** (0.1): No.\nPARTIALLY CONCEDE P4: (0.6) Some.\n"
    moves = [(move.verb, move.target, move.probability) for move in read_answer(said + closing("dont")).moves]
    assert moves == [("concede", "P1", 0.9), ("concede", "P2", 0.9), ("attack", "P3", 0.1), ("attack", "P4", 0.6)]


@pytest.mark.parametrize(
    ("said", "value"), {"0.9999999999": 1.0, "0.33333333333": 0.333333, "1e-05": 0.00001, "1.0000000001": None}.items()
)
def test_a_long_or_tiny_number_is_not_read_by_its_first_digit(said, value):
    assert words.confidence(said) == value


@pytest.mark.parametrize(
    "said", ["ship\nonce the race is fixed", "ship,\nIf it is fixed", f"ship. {'So. ' * 120}But wait"]
)
def test_a_condition_counts_on_the_next_line_or_far_along(said):
    assert words.stance(said) is None
    assert words.stance("ship\nTell me if you need more.") == "ship"


def test_an_open_fence_cannot_swallow_a_blocker_after_an_approval():
    said = closing("ship") + claim("First.") + "CHECK:\n```python\nprint(1)\n\n" + claim("Lost.", severity="blocker")
    assert "never closed" in "; ".join(read_answer(said).problems)
    assert read_answer(PLAIN + "```\n").problems == ()


def test_a_repeated_key_cannot_hide_a_finding():
    finding = '{"span": "Six.", "why": "Five.", "law": 1, "tag": "HALLUCINATION"}'
    with pytest.raises(MalformedReply, match="'findings' is there twice"):
        audit.audit(f'{{"findings": [{finding}], "findings": []}}', [])
    assert audit.audit('{"findings": [], "findings": []}', []).findings == ()


def test_a_claim_of_spaces_is_no_claim():
    said = '{"claims": [{"claim": " ", "confidence": 1, "falsifier": "No."}], "positions": [{"recommendation": "Go."}]}'
    assert "claims[0].claim" in read_answer(said).problems[0]


def test_json_is_found_after_thinking_that_has_braces():
    assert parsed('<think>{"a": 1}</think> Here: {"a": 2}') == {"a": 2}


def test_a_letter_that_only_looks_like_a_labels_makes_no_label():
    assert read_report("FAİR: P1\nSAME: P1 P2") == Report((("P1", "P2"),))
    assert read_answer("WİTHDRAW M1: Gone.\n" + closing("dont")).moves == ()


def test_more_evidence_joins_the_claim_or_the_move_above_it():
    answer = read_answer(f"{claim('One.', 'a')}EVIDENCE: b\nATTACK P1 (0.1): No.\nEVIDENCE: c\nEVIDENCE: d\n")
    assert (answer.blocks[0].evidence, answer.moves[0].text) == ("a\nb", "No.\nc\nd")


def test_a_clis_json_is_read_among_logs_and_gives_only_what_a_journal_can_hold():
    printed = b"[INFO] up\n" * 50 + b'{\n  "said": "Fine.",\n  "model": "m\\ud800",\n  "cost": NaN\n}\n'
    fields = Output(answer="[0].said", finished="[0].said", model="[0].model", cost_usd="[0].cost")
    reply = interpret(fields, Exit(0, printed, b""))
    assert (reply.cause, reply.text, reply.model, reply.cost_usd) == (None, b"Fine.", "m?", None)
