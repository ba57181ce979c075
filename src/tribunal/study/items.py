"""Read a study's items, part each from its truth, and choose those that the plan asks for."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path, PurePosixPath
from typing import Any

import jinja2
import msgspec
from jinja2.sandbox import ImmutableSandboxedEnvironment
from msgspec.structs import replace

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.records.value import Value
from tribunal.seats.config import Word, convert
from tribunal.study.metrics import Suite
from tribunal.study.plan import Source, StudyPlan, lowered
from tribunal.study.trial import Truth

_ALIASES = {"query": "question", "sources": "files"}
_MAPPER = ImmutableSandboxedEnvironment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True)


class Item(Value, frozen=True, forbid_unknown_fields=True):
    """All that a seat may see. The code that calls seats is given nothing else."""

    id: str
    question: Word
    project: str = ""
    artifacts: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    files: dict[str, str] = {}
    options: tuple[str, ...] = ()
    answer: str | None = None
    """A text to audit."""
    commit: str = ""
    """One of the project's, to be reviewed as a change."""


class Entry(msgspec.Struct, frozen=True):
    item: Item
    truth: Truth
    source: Path


def read(plan: StudyPlan, beside: Path) -> list[Entry]:
    found: dict[str, Entry] = {}
    for source in plan.items:
        for where, entry in _entries(source, beside, plan.suite):
            if found.setdefault(entry.item.id.lower(), entry) is not entry:
                raise BadInput(f'{where}: the id "{entry.item.id}" is used twice.')
    if missing := [id for id in plan.only if id.lower() not in found]:
        raise BadInput(f'the plan asks for the item "{missing[0]}", which its items do not have.')
    entries = [found[id] for id in dict.fromkeys(map(str.lower, plan.only)) or found]
    if len(entries) < (plan.sample or 1):
        raise BadInput(f"the plan needs {plan.sample or 'some'} items, and its files have {len(entries)}.")
    return _balanced(entries, plan.seed)[: plan.sample] if plan.sample else entries


def _balanced(entries: list[Entry], seed: int) -> list[Entry]:
    """Shuffled, with faults and controls taking turns, and within each the categories."""

    def in_turns(piles: Iterable[list[Entry]]) -> list[Entry]:
        return [entry for entry in chain.from_iterable(zip_longest(*piles)) if entry]

    piles: dict[bool, dict[str, list[Entry]]] = {True: defaultdict(list), False: defaultdict(list)}
    for entry in sorted(entries, key=lambda entry: disk.digest(f"{seed}/{entry.item.id}")):
        piles[entry.truth.faulty][entry.truth.category].append(entry)
    return in_turns(in_turns(by_category.values()) for by_category in piles.values())


def _entries(source: Source, beside: Path, suite: Suite) -> Iterator[tuple[str, Entry]]:
    path = Path(os.path.normpath(beside / os.path.expanduser(source.path)))
    try:
        # Not disk.read_text: a public set may well be past the limit of a brief.
        lines = path.read_text("utf-8-sig").split("\n")
    except OSError as error:
        raise BadInput(f"cannot read items {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"items {path} is not UTF-8. Save it as UTF-8.") from None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        where = f"items {path}, line {number}"
        try:
            row = msgspec.json.decode(line, type=dict[str, Any])
            row = _mapped(source.fields, row) if source.fields else row
        except msgspec.DecodeError as error:
            raise BadInput(f"{where} is not one JSON object: {error}.") from None
        except (jinja2.TemplateError, TypeError) as error:
            raise BadInput(f"{where} does not fit the plan's fields: {error}.") from None
        row = {_ALIASES.get(key, key): value for key, value in lowered(row).items()}
        truth = _truth(lowered(row.pop("sealed", None) or {}), suite, where)
        row = ({"question": "Should this change be merged as it is?"} if suite == "history" else {}) | row
        item = convert(row | {"id": str(row.get("id", f"{path.stem}-{number}"))}, Item, where)
        yield where, Entry(_checked(item, suite, where), truth, path)


def _mapped(template: Any, row: dict[str, Any]) -> Any:
    if isinstance(template, dict):
        return {key: _mapped(value, row) for key, value in template.items()}
    if isinstance(template, list):
        return [value for each in template if (value := _mapped(each, row)) != ""]
    return _MAPPER.from_string(template).render(row) if isinstance(template, str) else template


def _truth(sealed: Any, suite: Suite, where: str) -> Truth:
    if isinstance(sealed, dict) and isinstance(answer := sealed.get("answer"), str):
        sealed["answer"] = re.sub(r"[\s'’]", "", answer.lower())
    if isinstance(sealed, dict) and isinstance(tags := sealed.get("tags"), list):
        sealed["tags"] = [str(tag).strip().upper() for tag in tags]
    truth = convert(sealed, Truth, f"{where}, sealed")
    if suite == "history" and (truth.answer == "dont") != bool(truth.fix):
        raise BadInput(f'{where}: a regression, and nothing else, has a sealed fix. Make items with "study --mine".')
    if suite in ("review", "history") and not truth.answer:
        raise BadInput(f'{where}: a review needs a sealed answer, "ship" or "dont".')
    if suite == "audit" and truth.tags is None:
        raise BadInput(f"{where}: an audit needs sealed tags, which are [] for a clean control.")
    return replace(truth, answer=truth.answer if suite in ("review", "history") else None)


def _checked(item: Item, suite: Suite, where: str) -> Item:
    if not re.fullmatch(r"\w[\w.-]{0,63}", item.id):
        raise BadInput(f'{where}: the id "{item.id}" must be letters, digits, dots and dashes, 64 at most.')
    if (suite == "history") != bool(item.commit) or (item.commit and not item.project):
        raise BadInput(f"{where}: an item of the suite history, and of no other, has a project and a commit.")
    if bool(item.project) != bool(item.artifacts or item.commit) or (item.files if item.project else item.context):
        raise BadInput(f"{where}: give a project with its artifacts and context, or else files.")
    if item.answer is not None and (suite != "audit" or not item.answer.strip()):
        raise BadInput(f'{where}: "answer" is a text for an audit to read. The truth belongs under "sealed".')
    if item.options and suite != "open":
        raise BadInput(f"{where}: options are for open decisions.")
    for name in item.files:
        if not (path := PurePosixPath(name)).parts or path.is_absolute() or ".." in path.parts or "\0" in name:
            raise BadInput(f'{where}: the file name "{name}" must be a path inside the item.')
        if any(str(parent) in item.files for parent in path.parents):
            raise BadInput(f'{where}: the file "{name}" is inside another file.')
    return item
