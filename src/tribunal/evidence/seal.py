"""The seal of a panel that is run by hand: a file beside the brief that says what was frozen."""

from pathlib import Path

import msgspec

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.result import FORMAT

SUFFIX = ".seal.json"


class Seal(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    date: str
    brief: str
    """Its text, with any amendments, so that a change can be shown by its line."""
    digest: str
    amendments: int = 0
    project: str
    snapshot: Snapshot


def beside(brief: Path) -> Path:
    return brief.with_name(brief.stem + SUFFIX)


def parse(data: bytes, where: object) -> Seal:
    try:
        seal = msgspec.json.decode(data.decode("utf-8-sig", "replace"), type=Seal)
    except msgspec.DecodeError as error:
        raise BadInput(f'{where} is not a file that "tribunal freeze" wrote: {error}.') from None
    if seal.format > FORMAT:
        raise BadInput(f"{where} is of format {seal.format}, and this Tribunal reads up to {FORMAT}. Update it.")
    if disk.digest(seal.brief) != seal.digest:
        raise BadInput(f"{where} was changed: its brief does not have its hash.")
    return seal


def read(brief: Path) -> Seal | None:
    return parse(beside(brief).read_bytes(), beside(brief)) if beside(brief).exists() else None


def write(brief: Path, seal: Seal) -> None:
    disk.write(beside(brief), msgspec.json.format(msgspec.json.encode(seal), indent=1) + b"\n")
