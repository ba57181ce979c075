"""What scripted seats say in a debate."""

MEMO = "Revenue grew 12 percent last year.\nThe lease ends in March.\n"
GREW, LEASE = 'memo.md:1 "Revenue grew 12 percent"', 'memo.md:2 "The lease ends in March"'
MARKS = "argument {}, evidence {}, coherence {}, engagement {}"


def frame(dimensions):
    parts = "".join(f"DIMENSION: Part {n}\nASKS: Does part {n} hold?\n" for n in range(1, dimensions + 1))
    return f"QUESTION: Should the firm expand?\n{parts}END"


def defence(*replies, argument="Demand is there.", evidence=GREW):
    answers = "".join(f"{reply}\nEVIDENCE: {evidence}\n" for reply in replies)
    return f"{answers}ARGUMENT: {argument}\nEVIDENCE: {evidence}\nEND"


def challenge(*points, evidence=LEASE):
    return "".join(f"CHALLENGE: {point}\nEVIDENCE: {evidence}\n" for point in points) + "END"


def score(advocate=(8, 7, 6, 5), opposition=(4, 5, 6, 7), unresolved="The rent is unknown."):
    sides = f"ADVOCATE: {MARKS.format(*advocate)}\nOPPOSITION: {MARKS.format(*opposition)}"
    return f"REASON: The case held.\nRESOLVED: Growth is real.\nUNRESOLVED: {unresolved}\n{sides}\nEND"


def synthesis(word="proceed", settle="SETTLE U1: Ask the landlord.\n"):
    return f"SUMMARY: The case is sound.\nREASON: Growth.\nCONDITION: none\n{settle}RECOMMENDATION: {word}\nEND"


def script(dimensions=1, turns=2, padding=""):
    """Every step of a debate in which each turn has two challenges, and each is rebutted. Any seat can play from it."""
    steps = {"frame": frame(dimensions), "synthesis": synthesis()}
    for d in range(1, dimensions + 1):
        for t in range(1, turns + 1):
            replies = [f"REBUT C{n}: Answer {d}.{n}.{padding}" for n in (2 * t - 3, 2 * t - 2) if n > 0]
            steps[f"d{d}-t{t}-defence"] = defence(*replies, argument=f"Case {d}.{t}.{padding}")
            steps[f"d{d}-t{t}-challenge"] = challenge(*(f"Doubt {d}.{n}.{padding}" for n in (2 * t - 1, 2 * t)))
        steps[f"d{d}-score"] = score()
    return steps


def debate(lab, *args, dimensions=1, turns=2, steps=None, documents=("memo.md",), proposition="We should expand."):
    """Ann advocates, Bob opposes and Cy judges. Whatever else a test is about, the run must verify."""
    lab.write("memo.md", MEMO)
    if steps is not False:
        lab.seat(**dict.fromkeys(["ann", "bob", "cy"], script(dimensions, turns) | (steps or {})))
    size = ["--dimensions", dimensions, "--turns", turns]
    done = lab.run("debate", proposition, *documents, *size, "--json", *args)
    if done.out and "run" in done.json:
        verified = lab.run("verify", done.json["run"])
        assert verified.code == 0, verified.out + verified.err
    return done
