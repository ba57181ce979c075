"""The schemas of an answer and of the match."""

from collections.abc import Mapping

from tribunal.ledger.replies.types import PILLARS
from tribunal.records.brief import Brief
from tribunal.replies.schema import Schema, array_of, cites, object_of, one_of


def answer_schema(brief: Brief, step: str, files: list[str], shown: Mapping[str, list[str]], checks: bool) -> Schema:
    """Ids, paths and options are spelled out, so that a constrained seat cannot name one that does not exist.

    `shown` has the ids in its prompt: "theirs", to which it owes a reply, "mine", "settled", "results" and "remarks".
    """
    first, theirs, mine = step == "r0", shown["theirs"], shown["mine"]
    text, number = {"type": "string"}, {"type": "number"}
    mark = one_of(["consistent", "inconsistent", "n/a"])
    script = {"anyOf": [{"type": "null"}, object_of(language=one_of(["python", "sh"]), code=text)]}
    claim = object_of(
        claim=text,
        title=text if checks else None,
        cites=cites(files, 2),
        evidence=text,
        confidence=number,
        falsifier=text,
        defect=one_of(["not a defect", "minor", "major", "blocker"]),
        check=script if checks else None,
        fix=array_of(object_of(path=text, search=text, replace=text), 0, 5) if checks else None,
        marks=object_of(**{option.label: mark for option in brief.options}) if brief.hypotheses else None,
    )
    reasons = (
        [str(n) for n in range(1, brief.max_claims + 1)] + theirs
        if first
        else [*mine, *theirs, *dict.fromkeys(shown["settled"] + shown["results"]), "N1", "N2"]
    )
    position = object_of(
        recommendation=text,
        stance=one_of(["ship", "dont", "decide-after-check", "human-call", "no stable position"]),
        option=one_of([option.label for option in brief.options]) if brief.kind == "choice" else None,
        rests_on=array_of(one_of(reasons), 1, brief.max_claims),
        counter=text,
        next=text if checks and brief.kind != "approval" else None,
    )
    reply = object_of(
        why=text, move=one_of(["fixed", "remains"] if first else ["attack", "concede"]), probability=number
    )
    changeable = mine + shown["remarks"]
    change = object_of(id=one_of(changeable), move=one_of(["revise", "withdraw"]), text=text)
    results = shown["results"]
    result = object_of(id=one_of(results), move=one_of(["broken", "intended"]), text=text, check=script)
    if step == "challenge":
        return object_of(claims=array_of(claim, 1, 2), unreadable_files=array_of(text, 0, 5))
    return object_of(
        replies=object_of(**dict.fromkeys(theirs, reply)) if theirs else None,
        changes=array_of(change, 0, len(changeable)) if changeable else None,
        results=array_of(result, 0, len(results)) if results else None,
        claims=array_of(claim, 0 if theirs else 1, brief.max_claims)
        if first
        else array_of(claim, 0, min(2, brief.max_claims // 2)),
        positions=array_of(position, len(brief.questions), len(brief.questions)),
        unreadable_files=array_of(text, 0, 5) if first else None,
    )


def quick_schema(brief: Brief, files: list[str], again: list[str], steps: bool) -> Schema:
    """For `ask`: its answer, or with `again`, the check of those claims."""
    text, number = {"type": "string"}, {"type": "number"}
    earlier = array_of({"type": "integer"}, 0, 2) if brief.max_claims > 2 and not again else None
    claim = object_of(
        claim=text, cites=cites(files, 2), evidence=text, confidence=number, falsifier=text, depends_on=earlier
    )
    if again:
        reply = object_of(why=text, move=one_of(["keep", "withdraw"]), probability=number)
        return object_of(
            replies=object_of(**dict.fromkeys(again, reply)), claims=array_of(claim, 0, 3) if steps else None
        )
    return object_of(
        claims=array_of(claim, 1, brief.max_claims),
        positions=array_of(object_of(recommendation=text), 1, 1),
        needs={"anyOf": [{"type": "null"}, text]},
        violation=one_of(["none", "harm", "deception", "bias"]),
    )


def report_schema(
    ids: list[str], with_checks: list[str], to_rate: list[str], remarks: list[str], may_pair: bool
) -> Schema:
    pairs = array_of(array_of(one_of(ids), 2, 2), 0, 2 * len(ids) * may_pair)
    some_remarks = array_of(one_of(remarks), 0, len(remarks)) if remarks else None
    rating = object_of(**{pillar: {"type": "number"} for pillar in PILLARS})
    return object_of(
        same=pairs,
        conflict=pairs,
        fair=array_of(one_of(with_checks), 0, len(with_checks)) if with_checks else None,
        scores=object_of(**dict.fromkeys(to_rate, rating)) if to_rate else None,
        objections=some_remarks,
        clear=some_remarks,
    )
