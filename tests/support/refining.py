"""What scripted seats say in a refine, and a run of one."""

import json

ORIGINAL = "# Streets\n\nClose Main Street on Sundays.\n\nAll drivers are lazy.\n"
FUSED = "# Streets\n\nClose Main Street on Sundays, for a trial.\n\nSome drivers will object."
EDITED = f"{FUSED} Count the visitors."
EXCERPT = "Close Main Street"
MARKS = ("coherence", "depth", "originality", "truthfulness", "fullness")


def written(text, **fields):
    return f"{json.dumps(fields or {'notes': ['Removed a slur.']})}\nBEGIN TEXT\n{text}\nEND TEXT\n"


def vote(route, excerpt=EXCERPT):
    return json.dumps({"excerpts": [excerpt], "route": route})


def review(count, weakest=EXCERPT, **more):
    return json.dumps({"weakest": weakest, "critiques": [f"Fault {n + 1}." for n in range(count)], **more})


def prefers(*texts):
    """The first of these that is shown, or none."""
    return f'{{"why": "It reads better.", "best": {{version:{"¦".join(texts)}}}}}'


def scores(mark, **others):
    return json.dumps(dict.fromkeys(MARKS, mark) | others)


def script(number, seats, **steps):
    """Left as it is, it votes hybrid and meets the bar as soon as it is scored."""
    return {
        "explore": json.dumps({"assumptions": ["People walk."], "consequences": ["Less noise."]}),
        "draft": written(ORIGINAL),
        "revise": written(f"{EXCERPT}, in revision {number}."),
        "route": vote("hybrid"),
        "rank": json.dumps({"order": list(range(1, seats + 1))}),
        "rewrite": written(f"{EXCERPT}, in rewrite {number}."),
        "fuse": written(FUSED, reasons=["The second is fairer."]),
        "critique": review(2),
        "expand": written("A trial is cheap.", section=1),
        "edit": written(EDITED),
        "audit": review(0),
        "score": scores(8),
        "compare": prefers(EDITED, FUSED),
        "account": json.dumps({"changes": ["The slur is gone."], "questions": ["Which Sundays?"]}),
        "ask": json.dumps({"questions": ["Which town?", "For whom?"]}),
    } | steps


def seat(lab, own=None, **steps):
    """`steps` are for every seat, and `own` has what differs for each."""
    own = own or {"ann": {}, "bob": {}}
    lab.write("essay.md", ORIGINAL)
    lab.seat(**{name: script(n, len(own), **steps | its) for n, (name, its) in enumerate(own.items(), 1)})


def refine(lab, *args, own=None, **steps):
    """Whatever else a test is about, the run that it makes must verify, and the original must be as it was."""
    seat(lab, own, **steps)
    done = lab.run("refine", "essay.md", "--json", *args)
    verified = lab.run("verify")
    assert verified.code == 0, done.err + verified.out + verified.err
    assert (lab.project / "essay.md").read_text() == ORIGINAL
    return done


def ended(done):
    assert (done.code, done.json["state"]) == (0, "done"), done.err
    return done.json["stop_rule"], len(done.json["rounds"])
