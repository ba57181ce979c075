"""Record the scripted examples again. Their seats are scripts, from each folder's script.yaml, and not models."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from ruamel.yaml import YAML

import tribunal

HERE = Path(__file__).resolve().parent
SEAT = HERE.parent.parent / "tests/support/scripted_seat.py"

for path in sorted(HERE.glob("*/script.yaml")):
    example, script = path.parent, YAML(typ="safe").load(path)
    shutil.rmtree(example / "run", ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        seats = {}
        for name, replies in script["seats"].items():
            Path(scratch, name).write_text(json.dumps(replies))
            seats[name] = {
                "command": [sys.executable, str(SEAT), f"{scratch}/{name}"],
                "family": name,
                "scripted": True,
            }
        config = Path(scratch, "config.yaml")
        config.write_text(json.dumps({"seats": seats}))
        result = tribunal.panel(
            example / "brief.md", config=config, project=example, out=example / "run", **script["options"]
        )
    print(example.name, result.mode or result.message)
