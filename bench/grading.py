"""How well one seat grades: `grading.py PAIRS.jsonl SEAT --config FILE`.

Each line of PAIRS has a `claim`, its `evidence`, and a `stance`. The sample is seeded, with as many of each stance
and no claim twice. It goes through the prompt, the schema and the rules of `tribunal draft`.
"""

import argparse
import asyncio
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from tribunal.errors import MalformedReply
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import Snapshot
from tribunal.protocols.draft import grading, replies
from tribunal.protocols.draft.replies import prompt
from tribunal.protocols.draft.types import Excerpt
from tribunal.seats import config, select
from tribunal.seats.seat import Seat, SeatRequest

BATCH = 4


def sample(pairs: list[dict[str, str]], each: int) -> list[dict[str, str]]:
    shuffle = random.Random(1).shuffle
    shuffle(pairs)
    chosen: dict[str, dict[str, str]] = {}
    for pair in pairs:
        if sum(other["stance"] == pair["stance"] for other in chosen.values()) < each:
            chosen.setdefault(pair["claim"], pair)
    shuffle(pairs := list(chosen.values()))
    return pairs


def grade(seat: Seat, pairs: list[dict[str, str]], copy: Copy) -> list[str]:
    dossier = [Excerpt(f"E{n}", "web", 1, pair["evidence"]) for n, pair in enumerate(pairs, 1)]
    claims = {f"P{n}": pair["claim"] for n, pair in enumerate(pairs, 1)}
    asked = seat.wrap_prompt(prompt("grade", dossier=dossier, propositions=claims, others={}, failed=())(seat))
    schema = (
        replies.grades_schema(claims, [excerpt.id for excerpt in dossier], seat.small) if seat.takes_schema else None
    )
    reply = asyncio.run(seat.call(SeatRequest("grade", asked, schema, copy, copy.scratch)))
    try:
        grades = replies.grades(reply.text.decode(errors="replace"), claims, {})
    except MalformedReply:
        return ["no usable reply"] * len(pairs)
    judged = grading.judge({id: (claims[id], grades[id]) for id in claims}, dossier, {})
    return [f"said {each.grade.tier}, held {each.tier}" for each in judged.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("seat")
    parser.add_argument("--config", type=Path)
    parser.add_argument("--each", type=int, default=10, help="pairs of each stance")
    args = parser.parse_args()
    seat, copy = select.build(args.seat, config.load(args.config)), Copy(Snapshot())
    seat.prepare(print)
    pairs = sample([json.loads(line) for line in args.pairs.read_text("utf-8").splitlines()], args.each)
    table: dict[str, Counter[str]] = defaultdict(Counter)
    try:
        for at in range(0, len(pairs), BATCH):
            batch = pairs[at : at + BATCH]
            for pair, result in zip(batch, grade(seat, batch, copy), strict=True):
                table[pair["stance"]][result] += 1
                print(f"{pair['stance']}: {result}", flush=True)
    finally:
        copy.remove()
    print(json.dumps(table, indent=2, sort_keys=True))


if __name__ == "__main__":
    main()
