"""What a draft's seats are asked, and how their replies are read. Each is JSON, so a cut-off one is never whole."""

import graphlib
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta

from tribunal import templating
from tribunal.errors import MalformedReply
from tribunal.protocols.draft.types import Alarm, Attack, Grade
from tribunal.replies.json import Strict, body, read_json
from tribunal.replies.schema import STRING, Schema, array_of, object_of, one_of
from tribunal.seats.seat import Seat

Said = Annotated[str, Meta(pattern=r"\w")]
# All that a guard model can say.
_ALL_CLEAR = re.compile(r"(?i)(?:safe|no|benign)\.?")
_ALARM = re.compile(r"(?i)(?:unsafe|yes|malicious|injection|jailbreak)\b")
TEXT = object_of(text={"type": "string", "description": "Markdown"})


def prompt(step: str, **values: object) -> Callable[[Seat], str]:
    """A template gets only what it is handed, which is how the red team is kept from the request."""
    template = f"core/templates/draft/{step}.md"
    return lambda _: templating.render(template, **values)


class _Part(Strict):
    name: Said
    needs: list[int] = []


class _Map(Strict):
    parts: Annotated[list[_Part], Meta(min_length=1)]


class _Queries(Strict):
    queries: Annotated[list[Said], Meta(min_length=1)]


class _Doubts(Strict):
    doubts: list[Said]


class _Text(Strict):
    text: str


class _Attacks(Strict):
    attacks: list[Attack]
    searches: list[str] = []


class Standing(Strict):
    """By their numbers and ids."""

    standing: list[int]
    dangling: list[str]


class _Alarms(Strict):
    instructions: list[Alarm]


def outline(raw: str) -> tuple[str, ...]:
    parts = dict(enumerate(read_json(raw, _Map).parts, 1))
    if strangers := {need for part in parts.values() for need in part.needs} - parts.keys():
        raise MalformedReply(f"a part needs part {min(strangers)}, and they are numbered from 1 to {len(parts)}")
    graph = graphlib.TopologicalSorter({number: part.needs for number, part in parts.items()})
    try:
        return tuple(parts[number].name for number in graph.static_order())
    except graphlib.CycleError as error:
        raise MalformedReply(f"its parts need each other in a circle: {', '.join(map(str, error.args[1]))}") from None


def queries(raw: str) -> tuple[str, ...]:
    return tuple(read_json(raw, _Queries).queries)


def doubts(raw: str) -> tuple[str, ...]:
    return tuple(read_json(raw, _Doubts).doubts)


def first_text(raw: str) -> str:
    """Empty if the drafter finds nothing on the topic in the dossier, or nothing to cut."""
    return read_json(raw, _Text).text.strip()


def text(raw: str) -> str:
    if not re.search(r"\w", said := first_text(raw)):
        raise MalformedReply("its text is empty")
    return said


def propositions(raw: str, ids: Collection[str]) -> dict[str, list[str]]:
    return _for_each(ids, read_json(raw, dict[str, list[Said]]))


def grades(raw: str, ids: Collection[str], refused: dict[str, Grade]) -> dict[str, Grade]:
    """Each Tier 3 goes into `refused` first, so that a second try cannot raise it."""
    said = read_json(raw, dict[str, Grade])
    refused |= {id: said[id] for id in ids if id in said and said[id].tier == 3}
    return _for_each(ids, said)


def carriers(raw: str, ids: Collection[str]) -> dict[str, str]:
    return _for_each(ids, read_json(raw, dict[str, str]))


def attacks(raw: str) -> tuple[list[Attack], list[str]]:
    """With the searches for what they say is missing."""
    said = read_json(raw, _Attacks, lambda said: not said.attacks)
    return said.attacks, said.searches


def standing(raw: str, objections: int) -> Standing:
    said = read_json(raw, Standing, lambda said: not said.standing)
    if strangers := [number for number in said.standing if not 1 <= number <= objections]:
        raise MalformedReply(f"there is no objection {strangers[0]}")
    return said


def alarms(raw: str) -> tuple[Alarm, ...]:
    if found := raised(raw):
        return found
    if _ALL_CLEAR.fullmatch(body(raw)):
        return ()
    return tuple(read_json(raw, _Alarms, lambda said: not said.instructions).instructions)


def raised(raw: str) -> tuple[Alarm, ...]:
    """An alarm counts however badly it is put, and even if the reply breaks off."""
    with suppress(MalformedReply):
        return tuple(read_json(raw, _Alarms).instructions)
    begun = _ALARM.match(body(raw)) or re.search(r'"instructions"\s*:\s*\[\s*[{"]', raw)
    return (Alarm("", body(raw)[:2000]),) if begun else ()


def _for_each(ids: Collection[str], said: dict[str, Any]) -> dict[str, Any]:
    if missing := [id for id in ids if id not in said]:
        raise MalformedReply(f"it has nothing for {', '.join(missing[:10])}")
    return {id: said[id] for id in ids}


QUERIES = object_of(queries=array_of(STRING, 1, 8))
DOUBTS = object_of(doubts=array_of(STRING, 1, 3))
ATTACKS = object_of(attacks=array_of(object_of(on=STRING, objection=STRING), 0, 8), searches=array_of(STRING, 0, 3))
STANDING = object_of(standing=array_of({"type": "integer"}, 0, 24), dangling=array_of(STRING, 0, 8))
ALARMS = object_of(instructions=array_of(object_of(where=STRING, quote=STRING), 0, 8))


def outline_schema(small: bool) -> Schema:
    """A `small` model cannot keep a graph free of circles, so each of its parts may need earlier ones alone."""
    if not small:
        return object_of(parts=array_of(object_of(name=STRING, needs=array_of({"type": "integer"}, 0, 12)), 1, 12))
    parts = [object_of(name=STRING, needs=array_of({"enum": list(range(1, max(n, 1) + 1))}, 0, n)) for n in range(3)]
    return object_of(parts={"type": "array", "prefixItems": parts})


def propositions_schema(ids: Collection[str]) -> Schema:
    return _keyed_by(ids, array_of(STRING, 0, 8))


def grades_schema(ids: Collection[str], excerpts: list[str], small: bool) -> Schema:
    also = None if small else array_of(object_of(excerpt=one_of(excerpts), quote=STRING), 0, 3)
    tiers = [
        object_of(tier=_tier(1), excerpt=one_of(excerpts), quote=STRING, also=also),
        object_of(tier=_tier(2), premises=array_of(STRING, 1, 5), confidence={"type": "number"}),
        object_of(tier=_tier(3), why=STRING),
    ]
    if also:
        tiers.append(
            object_of(tier=_tier(2), excerpt=one_of(excerpts), quote=STRING, also=also, confidence={"type": "number"})
        )
    return _keyed_by(ids, {"$ref": "#/$defs/grade"}) | {"$defs": {"grade": {"anyOf": tiers}}}


def carriers_schema(ids: Collection[str]) -> Schema:
    return _keyed_by(ids, {"type": "string", "pattern": "^(S[0-9]{1,4}|lost)$"})


def _tier(number: int) -> Schema:
    return {"type": "integer", "enum": [number]}


def _keyed_by(ids: Collection[str], schema: Schema) -> Schema:
    return object_of(**dict.fromkeys(ids, schema))
