"""Measure Tribunal against its targets and its peers. Start it with `make bench`; docs/speed.md has the method."""

import argparse
import os
import platform
import socket
import sys
import tempfile
import time
from pathlib import Path

import archive
import claims
import files
import panels
import repository
import reviews
import startup
import table
from endpoint import Mock
from lab import Lab

SECTIONS = {
    "peers": panels.beside_peers,
    "disputes": panels.disputes,
    "reviews": reviews.rows,
    "repository": repository.rows,
    "startup": startup.rows,
    "files": files.rows,
    "claims": claims.rows,
    "archive": archive.rows,
}
# A disk can take far longer to delete these sections' files than any command takes to read them.
MANY_FILES = {"repository", "startup", "files", "archive"}
MEMORY = "/dev/shm"


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("environments", type=Path, help="the folder with one virtual environment for each tool")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="one repeat and a tenth of the sizes, to try a change")
    parser.add_argument("--disk", action="store_true", help=f"keep the large trees on disk, and not in {MEMORY}")
    args = parser.parse_intermixed_args()
    if unknown := set(args.sections) - SECTIONS.keys():
        parser.error(f"there is no section {min(unknown)}. There are: {', '.join(SECTIONS)}.")
    # A peer that misreads its config falls back to a hosted gateway.
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        parser.error("this has a network besides loopback. Run it under .ci/offline.")

    began, rows, loads = time.monotonic(), [], [os.getloadavg()[0]]
    with Mock() as mock:
        for name in args.sections or SECTIONS:
            print(f"{time.monotonic() - began:4.0f} s  {name}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=MEMORY if name in MANY_FILES and not args.disk else None) as folder:
                rows += SECTIONS[name](Lab(args.environments.resolve(), Path(folder), mock, args.quick))
            loads.append(os.getloadavg()[0])
    print(table.markdown(rows))
    print(
        f"CPython {platform.python_version()}, {platform.system()} on {platform.machine()}, {os.cpu_count()} cores. "
        f"Load average {min(loads):.1f} to {max(loads):.1f}. The benchmark took {time.monotonic() - began:.0f} s."
    )


if __name__ == "__main__":
    main()
