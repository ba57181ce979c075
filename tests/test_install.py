"""Tribunal as a user gets it: installed by pip into an empty environment, away from this checkout."""

import json
import os
import shutil
import subprocess
import sys

import drafting
import pytest
from conftest import REPO
from saying import ships

pytestmark = pytest.mark.slow
ENVIRONMENT = dict(os.environ)  # From before the lab hides pip's settings.
SHIPPED = ("src", "core", "templates", "adapters", "examples/review", "pyproject.toml", "README.md", "LICENSE")


def pip(*args):
    done = subprocess.run([sys.executable, "-m", "pip", *args], env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def source(lab):
    folder = lab.folder / "source"
    folder.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (REPO / name).is_dir() else shutil.copy)(REPO / name, folder / name)
    return folder


@pytest.fixture
def install(lab, source):
    """With no constraints, as a user has none. The source is then deleted, so nothing can be read from it."""

    def install(extra="", git=False):
        if git:
            for args in (["init"], ["add", "-A"], ["commit", "-m", "kit"]):
                lab.git("-C", source, *args)
            target = f"git+{source.as_uri()}"
        else:
            pip("wheel", "--no-deps", "--wheel-dir", source, source)
            target = f"{next(source.glob('*.whl'))}{extra and f'[{extra}]'}"
        programs = lab.folder / "env/bin"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", programs.parent], check=True)
        pip("--python", programs / "python", "install", "--no-compile", target)
        shutil.rmtree(source)
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        env["PATH"] = f"{programs}:{env['PATH']}"
        return lambda *argv: subprocess.run(argv, env=env, capture_output=True, text=True)

    yield install
    shutil.rmtree(lab.folder / "env", ignore_errors=True)


@pytest.mark.parametrize("git", [False, True], ids=["wheel", "git"])
def test_a_plain_install_holds_a_panel_scouts_lints_and_completes(lab, install, git):
    run = install(git=git)
    lab.seat(ann=ships(), bob=ships())
    done = run("tribunal", "panel", "brief.md", "--json")
    assert json.loads(done.stdout)["mode"] == "ship", done.stderr
    assert run("tribunal", "scout").stdout == (REPO / "core/templates/scout.md").read_text()
    assert run("tribunal", "lint", lab.latest).returncode == run("tribunal", "verify").returncode == 0
    assert run("tribunal", "install", "skill").returncode == 0
    assert (lab.home / ".claude/skills/tribunal/SKILL.md").is_file()
    replayed = run("tribunal", "demo", "--replay")
    assert replayed.returncode == 0 and "With this fix the test passes" in replayed.stdout, replayed.stderr

    for extra, command in {"draft": ["draft", "A topic", "--web"], "web": ["inbox", "--web"], "mcp": ["mcp"]}.items():
        lacking = run("tribunal", *command)
        assert lacking.returncode == 2 and f"[{extra}]" in lacking.stderr
    completing = """eval "$(_TRIBUNAL_COMPLETE=bash_source tribunal)"
    for line in "tribunal dra" "tribunal panel --dr" "tribunal panel --checks sa"; do
      COMP_WORDS=($line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _tribunal_completion tribunal
    done; echo "${COMPREPLY[@]}" """
    assert run("bash", "-c", completing).stdout.split() == ["draft", "--dry-run", "sandbox"]


@pytest.mark.parametrize(
    ("extra", "modules"),
    [
        ("local", "xllamacpp, huggingface_hub, tribunal.seats.local.convert"),
        ("mcp", "tribunal.hosts.server"),
        ("web", "tribunal.inbox.web"),
    ],
)
def test_an_extra_installs_alone(install, extra, modules):
    done = install(extra)(
        "python", "-c", f"import {modules}; from tribunal import extras; extras.require({extra!r}, '')"
    )
    assert done.returncode == 0, done.stderr


def test_the_documents_extra_alone_reads_each_kind(lab, install):
    run = install("documents")
    names = [
        shutil.copy(REPO / "tests/evidence/documents" / name, name)
        for name in ("annual.pdf", "lease.docx", "forecast.xlsx")
    ]
    lab.seat(ann=ships(), bob=ships())
    done = run("tribunal", "ask", "What do they say?", *names, "--dry-run")
    assert done.returncode == 0, done.stderr


def test_the_draft_extra_alone_writes_a_draft(lab, install, draft):
    run, first = install("draft"), drafting.text(drafting.NIGHTLY)
    draft(first, "--dry-run", attack=[drafting.OBJECTION], revise=[drafting.text(drafting.KEPT)])
    done = run("tribunal", "draft", "Backups", "--sources", "docs")
    assert done.returncode == 0 and drafting.KEPT in lab.read("document.md"), done.stderr
    assert run("python", "-c", "import onnxruntime, tokenizers, tribunal.seats.encoder").returncode == 0
