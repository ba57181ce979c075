"""What is done for speed changes no result."""

import json
import shutil
import subprocess
import sys

from saying import ships

from tribunal.evidence import freeze
from tribunal.evidence.copies import Copy


def test_a_panel_runs_though_its_compiled_templates_are_torn_or_cannot_be_kept(lab):
    def mode():
        # A process of its own, since this one keeps the templates that it has loaded.
        return json.loads(lab.spawn("panel", "brief.md", "--json").communicate()[0])["mode"]

    lab.seat(ann=ships(), bob=ships())
    assert mode() == "ship"
    folder = next(lab.home.rglob("tribunal/templates"))
    compiled = list(folder.iterdir())
    assert compiled
    for number, path in enumerate(compiled):
        path.write_bytes(path.read_bytes()[: number * 10])
    assert mode() == "ship"
    shutil.rmtree(folder)
    folder.touch()
    assert mode() == "ship"


def test_scout_does_not_load_click(lab):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tribunal", "scout"], capture_output=True, text=True
    )
    assert done.returncode == 0 and done.stdout and "click" not in done.stderr


def test_a_copy_has_small_and_large_files_whole_and_tells_what_was_done_to_them(lab, tmp_path):
    files = {"a/small": b"one", "a/b/large": b"two" * 500_000, "gone": b"three", "a/CLAUDE.md": b"four"}
    for name, content in files.items():
        (path := tmp_path / "many" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    snapshot = freeze.freeze(tmp_path / "many", ["."], [])
    copy = Copy(snapshot)
    try:
        assert {name: (copy.project / snapshot.stored_as(name)).read_bytes() for name in files} == files
        assert copy.changes() == []
        (copy.project / "gone").rename(copy.project / "a/b/new")
        (copy.project / "a/small").write_text("longer")
        assert copy.changes() == ["a/b/new", "a/small", "gone"]
    finally:
        copy.remove()
