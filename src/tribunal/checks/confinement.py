"""The command line that confines a script: bubblewrap on Linux, and sandbox-exec, untested, on macOS."""

import glob
import json
import os
import sys
from pathlib import Path

from tribunal.checks.toolchain import Toolchain
from tribunal.evidence.copies import Copy
from tribunal.records.terms import Script
from tribunal.seats.launcher import MARK

_LINUX = (
    "/usr",
    "/bin",
    "/sbin",
    "/lib*",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.*",
    "/etc/localtime",
    "/etc/python3*",
    "/etc/java*",
)
_MACOS = (
    "/usr",
    "/bin",
    "/sbin",
    "/System",
    "/Library",
    "/opt/homebrew",
    "/Applications/Xcode.app",
    "/private/etc",
    "/private/var/db",
    "/private/var/select",
    "/dev",
)
_FILE_BLOCKS = 500_000


def command(
    program: str, script: Script, copy: Copy, root: Path, tools: Toolchain, covers: dict[Path, Path]
) -> list[str]:
    """`covers` has what to hide in the readable folders, and what to show in its place."""
    (copy.scratch / "tmp").mkdir()
    for name, cache in tools.in_home.items():
        (link := copy.scratch / "tmp" / name).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(cache)
    source = copy.scratch / "check"
    source.write_text(f"{script.code}\n", "utf-8")
    if sys.platform == "darwin":
        prefix, project, scratch = _seatbelt(program, copy, root, tools, covers), copy.project, copy.scratch
    else:
        prefix, project, scratch = _bubblewrap(program, copy, root, tools, covers), root, Path("/run/check")
    variables = {
        "PATH": os.pathsep.join(map(str, tools.path)),
        "HOME": scratch / "tmp",
        "TMPDIR": scratch / "tmp",
        "LANG": "C.UTF-8",
        "PYTHONPATH": os.pathsep.join(str(project / place) for place in tools.import_path),
        **tools.variables,
        # With no bubblewrap around it, this is the very process that the watcher of memory looks for.
        **({MARK: copy.folder} if sys.platform == "darwin" else {}),
    }
    shell = "/bin/bash" if os.path.exists("/bin/bash") else "/bin/sh"
    return [
        *prefix,
        *("/usr/bin/env", "-i", *(f"{name}={value}" for name, value in variables.items())),
        *("/bin/sh", "-c", f'ulimit -f {_FILE_BLOCKS}; ulimit -c 0; exec "$@"', "check"),
        *(str(tools.python.program) if script.language == "python" else shell, str(scratch / source.name)),
    ]


def _bubblewrap(program: str, copy: Copy, root: Path, tools: Toolchain, covers: dict[Path, Path]) -> list[str]:
    """It starts from an empty file system. The copy is put where the project is, so that editable installs find it."""
    system = [path for pattern in _LINUX for path in sorted(glob.glob(pattern))]
    argv = [program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    argv += ["--proc", "/proc", "--dev", "/dev", "--bind", str(copy.scratch / "tmp"), "/tmp"]
    argv += [word for path in system for word in ("--ro-bind", path, path)]
    if any(Path.home().is_relative_to(path) for path in system) and Path.home().is_dir():
        argv += ["--tmpfs", str(Path.home())]
    argv += ["--bind", str(copy.scratch), "/run/check", "--bind", str(copy.project), str(root)]
    bound = [Path(path) for path in system if not root.is_relative_to(path)]
    for path in tools.readable:
        if not any(path.is_relative_to(parent) for parent in bound):
            argv += ["--ro-bind", str(path), str(path)]
            bound.append(path)
    for link, target in tools.links.items():
        if not any(map(link.is_relative_to, [*bound, root])):
            argv += ["--symlink", str(target), str(link)]
    # A folder may be there under several names, as /lib and /usr/lib are.
    real = {path: path.resolve() for path in bound}
    for hidden, cover in ((path.resolve(), cover) for path, cover in covers.items()):
        for path in (path for path in bound if hidden.is_relative_to(real[path]) and hidden.exists()):
            argv += ["--ro-bind", str(cover), str(path / hidden.relative_to(real[path]))]
    return [*argv, "--chdir", str(root), "--"]


def _seatbelt(program: str, copy: Copy, root: Path, tools: Toolchain, covers: dict[Path, Path]) -> list[str]:
    for path in (path for path in tools.readable if path.is_relative_to(root)):
        link = copy.project / path.relative_to(root)
        if link.parent.is_dir() and not link.exists():
            link.symlink_to(path)

    def under(*paths: str | Path) -> str:
        return " ".join(f"(subpath {json.dumps(os.path.realpath(path), ensure_ascii=False)})" for path in paths)

    profile = f"""(version 1) (deny default)
        (allow process-fork process-exec sysctl-read file-read-metadata) (allow signal (target same-sandbox))
        (allow ipc-posix-sem) (allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
        (allow file-read* (literal "/") {under(*_MACOS, *tools.readable)})
        (allow file-read* file-write* (literal "/dev/null") {under(copy.folder)})"""
    profile += f"(deny file-read* {under(*covers)})" if covers else ""
    return [program, "-p", profile]
