import json
import subprocess
import sys

from conftest import REPO


def test_the_benchmark_counts_what_a_seat_said_and_what_was_held(lab):
    pair = {"claim": "Backups run nightly.", "evidence": "Backups run every night at two.", "stance": "supports"}
    lab.write("pairs.jsonl", json.dumps(pair))
    grade = {"tier": 1, "excerpt": "E1", "quote": "Backups run every single hour"}
    lab.seat(ann={"grade": json.dumps({"P1": grade})})
    done = subprocess.run([sys.executable, REPO / "bench/grading.py", "pairs.jsonl", "ann"], capture_output=True)
    assert done.stdout.startswith(b"supports: said 1, held 3"), done.stderr
