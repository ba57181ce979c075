"""Print how each reader's CPU time grows on repetitive input, and exit 1 if any grows faster than the input."""

import argparse
import gc
import math
import signal
import sys
import time
from contextlib import suppress

from fuzz import samples, targets
from fuzz.samples import CLAIM, SOUND
from tribunal.ledger import hypotheses
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger, Terms
from tribunal.ledger.replies import plain
from tribunal.protocols.audit import wording

FACTOR = 4
WORST_EXPONENT = 1.5
PATIENCE = 5.0

# What comes first, what is repeated, and what then spoils the match. An @ becomes a new number each time.
RUNS = [
    *(("", unit, "") for unit in (*'\n`~9a"[', "(a", "a, ", "a.", "<!--", "{\n", "> a\nb\n")),
    *(("", unit, "x`") for unit in " -*~"),
    ("(", "a", ""),
    ("\n", " \n", "x"),
]

_LEDGER, _VERDICT = SOUND["ledgers"][0], SOUND["verdicts"][0]
_TABLE = _LEDGER[: _LEDGER.index("\n\n## Checks") + 1]
_ROW = "| {} | {} | Six get in. | stance: ship | moved | INFERENCE | 0.7 | No. | {} | {} | {} |\n".format
_DISSENT = "# Verdict\n\nMode: dont\n\n## Surviving dissent\n\n"
LISTS = {
    "answers": [
        ("", CLAIM, ""),
        (CLAIM, "EVIDENCE: more, and more again\n", ""),
        ("ATTACK P1 (0.1): No.\n", "EVIDENCE: more, and more again\n", ""),
        ("", "VERDICT INPUT Q@: Go.\n", ""),
        ("", "KEEP M1-M9 (0.5): So.\n", ""),
        ("", "SAME: P@ P1\n", ""),
    ],
    "roles": [("", "TAG: HALLUCINATION\nLAW: 1\nSPAN: s@\n", ""), ("", "REBUT C1: No.\n", "ARGUMENT: So.\nEND\n")],
    "citations": [
        ("", 'limiter.py:@ "LIMIT = 5" ', ""),
        ("", 'limiter.py:@ "x" ', ""),
        ("", 'limiter.py:@ "x ', ""),
        ("", 'limiter.py:@ " , ', ""),
        ("", 'limiter.py:@ "x\\" ', ""),
        ("", "limiter.py `a@` ", ""),
        ("", 'ABSENT "a@" in limiter.py ', ""),
        ("", "limiter.py:@\n", "```\n¶\n```"),
    ],
    "briefs": [
        ("## Question\nWhy?\n## Checks\n", "- c@: `true`\n", ""),
        ("## Question\nWhy?\n## Artifacts\n```\n", "a@.py\n", "```\n"),
        ("## Question\nWhy?\n## Lens assignments\n- One\n", "  and more of it\n", ""),
        ("## Question\n", "Q@: Why?\n", ""),
        ("## Question\nWhy?\n\n", "[a@]: b\n", ""),
        ("## Question\nWhy?\n\n[", "a\n", ""),
        ("## Question\nWhy?\n\n[a]: b '", "a\n", ""),
        ("## Question\nWhy?\n\n", "> # a\nb\n", ""),
        ("## Question\nWhy?\n", "- a\n  - b\n", ""),
    ],
    "ledgers": [
        (_TABLE, _ROW("A@", "s@", "-", "agreed-r0", "-"), ""),
        (_TABLE, _ROW("AQ@", "A", "-", "agreed-r0", "-") + _ROW("A@", "A", "-", "open", "-"), ""),
        (_TABLE, _ROW("AQ@", "A", "-", "open", "A@") + _ROW("A@", "A", "blocker", "open", "A^"), ""),
        (_TABLE, _ROW("A@", "A", "-", "verified", "-"), "\n## Checks\n\n¶"),
        ("| id | author | claim | evidence |", " c@ |", "\n|---|\n¤"),
        (_LEDGER + "\n## ¶\n\n", "Ran.\n\n", ""),
    ],
    "verdicts": [
        (_DISSENT, "- B1 says so.\n", ""),
        (_DISSENT, "- B1 says so.\n", "- B1 again.\n¤"),
        (_DISSENT + "### ¶\n\n", "- B1 says so.\n", ""),
        (_VERDICT + "## More\n\n", "Mode: ship\n", ""),
        (_DISSENT, "A@, ", ""),
        (_DISSENT + "¶ ", "The panel finds so. ", ""),
    ],
    "retros": [(SOUND["retros"][0], "outcome: It held @.\n", "")],
    "text": [("", unit, "") for unit in ("five ", "not five get in ", "# A\n", "A. ", "**a ", "&a", "six ")],
    "config": [("seats:\n", "  s@: {manual: true}\n", "")],
    "output": [("", unit, "") for unit in ("[INFO] a line of a log\n", "[\n", '{"a": 1}\n')],
}


def repeated(before, unit, after, size):
    """For inputs with two long parts, ¶ becomes as many ids, and ¤ as many nested items or rows."""
    numbers = range(1, size // len(unit) + 1)
    body = "".join(unit.replace("@", str(n)).replace("^", str(n + 1)) for n in numbers)
    ids, more = " ".join(f"A{n}" for n in numbers), "| a | b | c |\n" if "|" in before else "  - More.\n"
    return (before + body + after).replace("¶", ids).replace("¤", more * len(numbers))


def cases():
    """Each has a target's name, a label, and a function from a size to the work."""

    def case(name, label, parts):
        read = {"text": targets.prose}.get(name, targets.TARGETS[name])
        return name, label, lambda size: (read, repeated(*parts, size))

    for name, marked in samples.MARKED.items():
        for sample in marked:
            pieces = sample.split("§")
            for at in range(1, len(pieces)):
                before, after = "".join(pieces[:at]), "".join(pieces[at:])
                for head, unit, tail in RUNS:
                    label = f"{before[-16:] + head!r} + {unit!r} * n + {(tail + after)[:10]!r}"
                    yield case(name, label, (before + head, unit, tail + after))
        for parts in LISTS[name]:
            yield case(name, f"{parts[0][-16:]!r} + {parts[1][:40]!r} * n + {parts[2][:16]!r}", parts)

    for label, text, span in [("sentences", "A b. ", "a c "), ("ellipses", "a ", "a ... "), ("a period", "a ", "a ")]:
        yield (
            "roles",
            f"a long span, and a text of {label}",
            lambda size, text=text, span=span: (wording.asserts, text * (size // 4), span * (size // 16) + "z"),
        )
    yield "ledgers", "blank lines in a file beside it", lambda size: (targets.linted, {"notes.md": "\n" * size})
    yield "answers", "a matrix of many claims", lambda size: (list, hypotheses.differing_cells(_matrix(size // 16)))
    yield (
        "answers",
        "a long STANCE, then empty ones",
        lambda size: (plain.read_answer, f"STANCE: {'a' * size}\n" + "STANCE:\n" * (size // 8)),
    )


def _matrix(count):
    claims = (Claim(f"A{n}", "A", "r0", "So.", marks=(("H1", "consistent"),)) for n in range(count))
    return Ledger(Terms("choice"), {claim.id: claim for claim in claims})


class _TooSlow(BaseException):
    pass


def _give_up(*_):
    raise _TooSlow


def seconds(work, *arguments):
    gc.disable()  # Its passes over the whole heap would look like growth.
    start = time.process_time()
    with suppress(_TooSlow, Exception):  # Crashes are the fuzzer's to find.
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
        try:
            work(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    spent = time.process_time() - start
    gc.enable()
    return spent


def measure(make, size, floor):
    """The larger size, its time, and the exponent. None if it is too quick to time."""
    small = seconds(*make(size))
    if small < floor:
        return None
    if small > PATIENCE / 2:
        return size, small, math.inf
    large = seconds(*make(size * FACTOR))
    if large > small * FACTOR**WORST_EXPONENT and large < PATIENCE / 5:
        large = min(large, seconds(*make(size * FACTOR)))  # A busy machine makes single times noisy.
    return size * FACTOR, large, math.inf if large > PATIENCE * 0.9 else math.log(large / small, FACTOR)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(targets.TARGETS))
    parser.add_argument("--size", type=int, default=4000, help="the smaller size, in characters")
    parser.add_argument("--floor", type=float, default=0.015, help="seconds below which a case is not timed again")
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases whose label has this")
    args = parser.parse_args()
    signal.signal(signal.SIGVTALRM, _give_up)
    tried = steep = 0
    for name, label, make in cases():
        if (args.targets and name not in args.targets) or args.only not in label:
            continue
        tried += 1
        if found := measure(make, args.size, args.floor):
            size, spent, exponent = found
            steep += exponent > WORST_EXPONENT
            mark = "STEEP" if exponent > WORST_EXPONENT else ""
            print(f"{mark:5} n^{exponent:.1f} {spent:6.2f} s at {size:,}  {name}: {label}", flush=True)
    print(f"{steep} of {tried} cases grow faster than n^{WORST_EXPONENT}.")
    sys.exit(bool(steep))


if __name__ == "__main__":
    main()
