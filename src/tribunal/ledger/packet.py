"""What each seat is shown of the others: chosen by rule, shuffled per reader, and without authors."""

import random
import re
from collections.abc import Sequence

from tribunal.ledger import repeats, results
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger
from tribunal.records.value import Value

MASK = "[a seat]"
MATCHES = ("match", "rematch", "fair")


class Packet(Value, frozen=True):
    reader: str = ""
    theirs: dict[str, str] = {}
    """From the id that the reader sees (`P1`) to the ledger's."""
    mine: dict[str, str] = {}
    withdrawn: tuple[str, ...] = ()
    settled: dict[str, str] = {}
    hints: dict[str, str] = {}
    """For a claim that is to be checked again: "steps" or "stale"."""
    remarks: dict[str, str] = {}
    """Those that the match is to judge, from the id that the reader sees (`X1`) to the ledger's."""
    results: dict[str, int] = {}
    """One-sided results, from the id that the reader sees (`V2`) to their place among the ledger's checks."""
    dismissed: dict[str, int] = {}
    """In the match, findings that a claim may repeat, from the id that the reader sees to their place in the terms."""


def deal(ledger: Ledger, step: str, readers: Sequence[str], seed: str) -> dict[str, Packet]:
    packets: dict[str, Packet] = {}
    for reader in readers:
        ids = [claim.id for claim in _shown(ledger, step, reader)]
        shuffler = random.Random(f"{seed}/{step}/{reader}")
        taken = [list(packet.theirs.values()) for packet in packets.values()]
        # A short packet would often come out in the same order for two readers by chance.
        for _ in range(20):
            shuffler.shuffle(ids)
            if ids not in taken:
                break
        theirs = {f"P{number}": id for number, id in enumerate(ids, 1)}
        if step in MATCHES:
            asked = [
                r.id for r in ledger.remarks.values() if step == "match" and r.hold in ("if-flagged", "until-cleared")
            ]
            shuffler.shuffle(asked)
            old = repeats.to_compare(ledger) if step == "match" else []
            packets[reader] = Packet(
                reader,
                theirs,
                remarks={f"X{n}": id for n, id in enumerate(asked, 1)},
                dismissed={f"P{n}": at for n, at in enumerate(old, len(theirs) + 1)},
            )
            continue
        mine = {f"M{ledger.terms.nth(c.id)}": c.id for c in ledger.assertions() if c.seat == reader and c.standing}
        withdrawn = tuple(c.id for c in ledger.assertions() if c.seat != reader and c.status == "overturned")
        ruled = [claim.id for claim in ledger.assertions() if claim.ruling]
        shuffler.shuffle(ruled)
        waiting = list(results.to_show(ledger)) if step in ("r1", "r2") else []
        # What waits for an answer comes first.
        shown = {f"V{n}": at for n, at in enumerate(waiting, 1)}
        settled = {f"V{n}": id for n, id in enumerate(ruled, len(shown) + 1)}
        packets[reader] = Packet(reader, theirs, mine, withdrawn, settled, results=shown)
    return packets


def _shown(ledger: Ledger, step: str, reader: str) -> list[Claim]:
    if step == "match":
        return [claim for claim in ledger.claims.values() if claim.standing]
    if step == "rematch":
        return ledger.positions()
    if step == "fair":
        return [claim for claim in ledger.assertions() if claim.assigned and claim.check and claim.standing]
    others = [claim for claim in ledger.claims.values() if claim.seat != reader and claim.standing and not claim.ruling]
    if step == "r1":
        return [c for c in others if c.status == "disputed" or _news_to(ledger, c, reader)]
    if step == "r2":
        return [c for c in others if c.status == "disputed" or (c.earlier and c.round == "r1")]
    return []


def _news_to(ledger: Ledger, claim: Claim, reader: str) -> bool:
    if claim.position:
        return claim.status == "no-stable-position"
    return claim.relevant and not any(ledger.claims[id].seat == reader for id in claim.same)


def mask(text: str, names: Sequence[str]) -> str:
    """Hide a name where the author calls itself by it. Anywhere else it may be a word of the claim, and stays."""
    spelled = "|".join(re.escape(name) for name in sorted(names, key=len, reverse=True) if len(name) > 2)
    if not spelled:
        return text
    name = rf"(?i:{spelled})(?:[ -]?\d[\w.-]*\w|[ -]?\d)?"
    role = r"(?: (?:model|seat|assistant))?"
    leads = (
        rf"\b(?:I am|I['’]m|[Mm]y name is|[Ss]peaking as) (?:an? |the )?(?={name}{role}(?:[,.;:](?!\w)|$| and I\b))",
        rf"(?:\bAs|(?:^|(?<=[;:] ))as) (?:an? |the )?(?={name}{role},? I\b)",
        rf"\bI(?:, (?={name},)| \((?={name}\)))",
        rf"(?:^|(?<=[.!?] ))(?={name} here[,:.])",
        rf"(?:(?<=[.!?])\s+[–—-]{{1,2}} ?|, says |\b(?:[Ss]igned,?|(?:Written|Revised|Reviewed) by) )(?={name}\.?$)",
    )
    kept = r"(\"[^\"\n]*\"|`[^`\n]*`)"
    return re.sub(f"(?m){kept}|({'|'.join(leads)}){name}", lambda found: found[1] or found[2] + MASK, text)


def inert(text: str) -> str:
    """One line that cannot pass for an entry of a packet."""
    return unforged(" ".join(text.split()))


def unforged(text: str) -> str:
    return re.sub(r"\[([PMVDX]\d+)\]", r"(\1)", text)
