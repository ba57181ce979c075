"""The `tribunal` command, with a fault at one point: `chaos_victim.py ORDERS ARGUMENT...`.

A point is the moment before an operation, named by what that is done to and by how often it has been:
"rename calls/r0-A.answer.md #1". So it is the same point however the seats' calls interleave.
Only the standard library is hooked.
"""

import asyncio.base_subprocess
import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

DISK_BYTES = 32 << 20
PLACES = ("project/.tribunal", "tmp", "home/.cache/tribunal/frozen")
OF_FILES = ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate")
VARYING = {r"\.tribunal/[^/]+": "RUN", r"(tribunal-seat-|tmp/tmp)\w+": r"\1", r"frozen/.+": "frozen/FILE"}


def same_id(_=None):
    """A run's id seeds its shuffles, and so its prompts."""
    return "0123456789abcdef"


class Victim:
    def __init__(self, lab, fault=None, at=None, places=PLACES, mount=None):
        self.lab, self.fault, self.at, self.places, self.mount = Path(lab), fault, at, places, mount
        self.counts, self.points, self.heard = Counter(), [], set()
        self.watching = False

    def audit(self, event, args):
        if not self.watching:
            return
        if event in OF_FILES and not isinstance(args[0], int):
            if event != "open" or args[2] & (os.O_WRONLY | os.O_RDWR):
                self.touch(event.removeprefix("os."), os.fsdecode(args[event == "os.rename"]))
        elif event == "subprocess.Popen":
            env = args[3] or {}
            self.reach(f"start {env.get('TRIBUNAL_SEAT') or os.path.basename(args[0])} {env.get('TRIBUNAL_STEP', '')}")
        elif event == "os.killpg":
            self.heard.add(args[0])
            self.reach("killpg")
        elif event == "fcntl.flock":
            self.reach("flock")

    def touch(self, operation, path):
        # A relative name is one within a folder that is being removed. Compiled templates are kept between points.
        if path.startswith(tuple(f"{self.lab}/{place}" for place in PLACES)) or not os.path.isabs(path):
            name = path.removeprefix(f"{self.lab}/")
            for pattern, word in VARYING.items():
                name = re.sub(pattern, word, name)
            self.reach(f"{operation} {name}")

    def fsync(self, fd, real=os.fsync):
        path = Path(os.readlink(f"/proc/self/fd/{fd}"))
        if path.name == "journal.jsonl":
            last = json.loads(path.read_bytes().splitlines()[-1])
            self.reach(f"journal {last['kind']} {last.get('name', '')}")
        else:
            self.touch("fsync", str(path))
        real(fd)

    def reach(self, what):
        if self.watching and self.fault == "fill" and self.at in self.points[-1:]:
            self.fill()
        elif self.watching:
            self.count(what)

    def count(self, what):
        self.counts[what] += 1
        self.points.append(point := f"{what.strip()} #{self.counts[what]}")
        if point == self.at:
            self.watching = False
            self.report()
            getattr(self, self.fault)()

    def report(self):
        (self.lab / "victim.json").write_text(json.dumps({"points": self.points, "heard": list(self.heard)}))

    def kill(self):
        os.kill(os.getpid(), signal.SIGKILL)

    def tear(self):
        (journal,) = self.lab.glob("project/.tribunal/*/journal.jsonl")
        *earlier, last = journal.read_bytes().splitlines(keepends=True)
        # One byte of the line, half of it, all but its last byte, or all of it without its line end.
        kept = (1, len(last) // 2, len(last) - 2, len(last) - 1)[len(self.at) % 4]
        journal.write_bytes(b"".join(earlier) + last[:kept])
        self.kill()

    def freeze(self):
        os.kill(os.getpid(), signal.SIGSTOP)

    def fill(self):
        """Again before each later operation, like a program that takes whatever space is freed."""
        self.watching = False
        disk = os.statvfs(self.lab / "disk")
        assert disk.f_blocks * disk.f_frsize == DISK_BYTES, "this is not the test's own small disk"
        if disk.f_bavail:
            with open(self.lab / "disk/ballast", "ab") as ballast:
                os.posix_fallocate(ballast.fileno(), ballast.tell(), disk.f_bavail * disk.f_frsize)
        self.watching = True

    def protect(self):
        for place in self.places:
            subprocess.run([self.mount, "--bind", "-o", "ro", self.lab / place, self.lab / place], check=True)

    def move_to_a_small_disk(self):
        """The mounts are in this process's own namespace, and end with it. So keep a way to what they hide."""
        (self.lab / "disk").mkdir(exist_ok=True)
        subprocess.run([self.mount, "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "none", self.lab / "disk"], check=True)
        hidden = {}
        for place in self.places:
            small = shutil.copytree(self.lab / place, self.lab / "disk" / place)
            hidden[small] = f"/proc/self/fd/{os.open(self.lab / place, os.O_RDONLY)}"
            subprocess.run([self.mount, "--bind", small, self.lab / place], check=True)
        return hidden

    def run(self):
        from tribunal import cli

        # Asked later, it would pass over a full TMPDIR for the machine's own.
        tempfile.gettempdir()
        hidden = self.move_to_a_small_disk() if self.fault == "fill" else {}
        transports = asyncio.base_subprocess.BaseSubprocessTransport
        close = transports.close
        # Once the engine lets go of a process, here or by ending its group, it has that process's answer.
        transports.close = lambda transport: (self.heard.add(transport.get_pid()), close(transport))[1]
        os.fsync, secrets.token_hex = self.fsync, same_id
        sys.addaudithook(self.audit)
        self.watching = True
        try:
            cli.main()
        finally:
            self.watching = False
            self.report()
            for small, real in hidden.items():
                shutil.copytree(small, real, dirs_exist_ok=True)


if __name__ == "__main__":
    Victim(**json.loads(sys.argv.pop(1))).run()
