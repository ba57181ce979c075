"""The one reader of JSON replies. It forgives what loses nothing, and never repairs a reply that was cut off."""

import json
import re
from collections.abc import Callable, Iterable
from string import punctuation, whitespace
from typing import TypeVar

import msgspec

from tribunal.errors import MalformedReply
from tribunal.replies import tone
from tribunal.replies.cleaning import clean

T = TypeVar("T")
_FENCE = re.compile(r"(?i)```(?:json)?")
_LABEL = re.compile(r"(?m)^\W{0,8}[A-Z]{3}[A-Z \d]*\W{0,3}(?::|$)")


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    """A key of the seat's own invention may hold a blocker, so it is not passed over."""


class Cite(Strict):
    path: str
    line: int
    quote: str


def as_evidence(cites: Iterable[Cite], words: str = "") -> str:
    """As the plain form would have it."""
    return "\n".join(filter(None, [*(f'{cite.path}:{cite.line} "{cite.quote}"' for cite in cites), words]))


def read_json(raw: str, kind: type[T], is_all_clear: Callable[[T], object] = lambda _: False) -> T:
    """Forgives a null for a key that does not apply, a real line break in a string, and words around the JSON.

    Only small talk goes with an all-clear, since other words could be the objection.
    """
    try:
        said = msgspec.json.decode(msgspec.json.encode(parsed(raw)), type=kind)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise MalformedReply(f"its JSON is not as asked: {error}") from None
    if (words := stray_words(raw)) and is_all_clear(said) and not tone.is_small_talk(words):
        raise MalformedReply("it has words outside its JSON. Put any objection in the JSON, and leave out the rest")
    return said


def is_json(raw: str) -> bool:
    """Whether to read it as JSON, where a plain form is allowed too. That may quote JSON, and has many lines."""
    if body(raw).startswith("{"):
        return True
    before, _, after = _split(raw)
    if "\n" in before or "\n" in after or _LABEL.search(f"{before}\n{after}"):
        return False
    try:
        return bool(parsed(raw))
    except (ValueError, RecursionError):
        return False


def stray_words(raw: str) -> str:
    """What stands before and after the JSON, a code fence or a rule aside."""
    before, _, after = _split(raw)
    words = f"{before}\n{after}".strip()
    return words if words.strip(punctuation + whitespace) else ""


def body(raw: str) -> str:
    return clean(raw).strip().removeprefix("```json").removeprefix("```").removesuffix("```").strip()


def parsed(raw: str) -> object:
    return json.loads(_split(raw)[1], strict=False, object_pairs_hook=_each_key_once)


def _split(raw: str) -> tuple[str, str, str]:
    text = clean(raw)
    begin = max(text.find("{"), 0)
    end = max(text.rfind("}") + 1, begin) if "}" in text else len(text)
    return _FENCE.sub("", text[:begin]).strip(), text[begin:end], _FENCE.sub("", text[end:]).strip()


def _each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A decoder keeps the last value of a key, and the first may be the one with the blocker."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if value is not None and found.setdefault(key, value) != value:
            raise ValueError(f"the key {key[:40]!r} is there twice")
    return found
