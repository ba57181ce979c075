"""A study's folder. Each trial has one of its own in it, so shards are merged by copying them together."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from tribunal import disk
from tribunal.errors import BadInput
from tribunal.records.result import to_json
from tribunal.runs import journal
from tribunal.runs.run import Run
from tribunal.study.result import StudyResult
from tribunal.study.trial import LENT, Stamp, Trial

T = TypeVar("T")
RESULT, TRIALS = "result.json", "trials"


@dataclass(frozen=True)
class Folder:
    path: Path

    def of(self, item: str, repeat: int) -> Path:
        return self.path / TRIALS / f"{Path(item).name}-{repeat}"

    def trial(self, item: str, repeat: int) -> Trial | None:
        return _load(self.of(item, repeat) / "trial.json", Trial)

    def keep(self, trial: Trial) -> None:
        disk.write(self.of(trial.item, trial.repeat) / "trial.json", to_json(trial))

    def stamp(self, item: str, repeat: int, stamp: Stamp) -> None:
        """Stamps are only ever added, so that to put a prompt back does not make a study official again."""
        encoded = to_json(stamp)
        disk.write(self.of(item, repeat) / f"stamp-{disk.digest(encoded)[:12]}.json", encoded)

    def stamps(self) -> list[Stamp]:
        distinct = {path.name: path for path in sorted(self.path.glob(f"{TRIALS}/*/stamp-*.json"))}
        return [stamp for path in distinct.values() if (stamp := _load(path, Stamp))]

    def calls_made(self) -> int:
        """Each once, though one run may have lent it to another."""
        runs = [Run.read(path.parent) for path in self.path.glob(f"{TRIALS}/*/*/{journal.FILE}")]
        return sum(LENT.format(call.step) not in " ".join(run.notes) for run in runs for call in run.calls)

    def result(self) -> StudyResult | None:
        return _load(self.path / RESULT, StudyResult)

    def refuse_another(self, now: Stamp) -> None:
        if self.path.exists() and not (self.path / TRIALS).is_dir() and any(self.path.iterdir()):
            raise BadInput(f"--out {self.path} is not empty, and holds no study. Choose another.")
        for stamp in self.stamps():
            differs = [name for name in ("plan", "items") if stamp.hashes.get(name) != now.hashes[name]]
            if differs := differs + (["seats"] if stamp.seats != now.seats else []):
                raise BadInput(
                    f"the {' and '.join(differs)} changed since the study in {self.path} began. Choose another --out."
                )


def _load(path: Path, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind) if path.is_file() else None
    except msgspec.DecodeError as error:
        raise BadInput(f"{path} cannot be read: {error}. Restore it.") from None
