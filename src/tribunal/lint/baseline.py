"""Findings that a team has chosen to live with: whole rules, or those that its old records had on one day."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.lint.rule import RULES, Finding
from tribunal.records.value import Value

FILE = "tribunal-baseline.json"


class Known(Value, frozen=True, order=True):
    """With no line, so that it outlasts an edit elsewhere in the record."""

    path: str
    code: str
    message: str


class _File(Value, frozen=True):
    findings: list[Known]


def codes(given: Iterable[str], where: str) -> set[str]:
    named = {code for each in given for code in re.split(r"[\s,]+", each.upper()) if code}
    if unknown := sorted(named - RULES.keys()):
        raise BadInput(f'{where} names "{unknown[0]}", which is no rule. A code is like L001, as lint prints it.')
    return named


def new(findings: Sequence[Finding], file: Path) -> list[Finding]:
    """Each entry excuses one finding."""
    left, kept = Counter(_read(file)), []
    for finding in findings:
        left[known := _known(finding, file)] -= 1
        kept += [finding] * (left[known] < 0)
    return kept


def write(findings: Sequence[Finding], file: Path, linted: Sequence[Path]) -> None:
    """What it had for records that were not linted now stays."""
    paths = [path.resolve() for path in linted]
    earlier = _read(file) if file.exists() else []
    others = [each for each in earlier if not any(map((file.parent / each.path).resolve().is_relative_to, paths))]
    listed = _File(sorted([*others, *(_known(each, file) for each in findings)]))
    disk.write(file, msgspec.json.format(msgspec.json.encode(listed)) + b"\n")


def _known(finding: Finding, file: Path) -> Known:
    path = Path(os.path.relpath(os.path.realpath(finding.path), file.parent.resolve())).as_posix()
    return Known(path, finding.code, re.sub(r"\bline \d+", "line N", finding.message))


def _read(file: Path) -> list[Known]:
    try:
        return msgspec.json.decode(disk.read_text(file, "baseline"), type=_File).findings
    except msgspec.MsgspecError as error:
        raise BadInput(f"{file} is not a baseline that lint wrote: {error}.") from None
