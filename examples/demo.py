"""`make demo`: a live panel on examples/login, whose one function has a planted SQL injection."""

import os
import sys
from pathlib import Path

from tribunal.seats import config, select
from tribunal.seats.config import Config
from tribunal.seats.local import weights

HERE = Path(os.path.relpath(Path(__file__).parent))
LOCAL = HERE / "local-seats.yaml"
DOWNLOAD_GB = {"granite": 5.1, "smollm": 3.4}


def seating() -> list[str]:
    ready = {seat.family: seat.name for seat in select.installed(Config()) if seat.logged_in()}
    if len(ready) >= 2:
        names = list(ready.values())[:2]
        print(f"Seating your CLIs, {' and '.join(names)}. This makes 4 to 8 calls on your plans.")
        return [word for name in names for word in ("--seat", name)]

    print("Two vendor CLIs that are logged in were not found, so two small open models will sit, on this machine.")
    print("They show the method and are poor reviewers: expect muddled claims. On two cores it takes some minutes.")
    for name, seat in config.load(LOCAL).seats.items():
        if not weights.cached(seat.local or "").exists():
            print(f"  To download from Hugging Face: {seat.local}, {DOWNLOAD_GB[name]} GB (a third of that is kept)")
    return ["--config", str(LOCAL)]


if __name__ == "__main__":
    command = ["panel", str(HERE / "login/brief.md"), *seating(), *sys.argv[1:]]
    print(f"\n$ tribunal {' '.join(command)}\n", flush=True)
    os.execv(sys.executable, [sys.executable, "-m", "tribunal", *command])
