"""Checks in the real sandbox, in projects as people have them. A test skips where its tool is not installed."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from tribunal.checks import crashes, layout, sandbox
from tribunal.evidence import branch
from tribunal.evidence.change import freeze_change
from tribunal.evidence.freeze import freeze
from tribunal.records.terms import Script
from tribunal.seats.config import Config

pytestmark = pytest.mark.slow
# Before any test is given its own PATH and home.
TOOLS = {name: shutil.which(name) for name in ("node", "npm", "cargo", "go", "uv", "poetry", "cc")}
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")
SAYS_NEW = "from shop.retry import WORD\nprint('HOLDS' if WORD == 'new' else 'REFUTED')"
SHOP = {"shop/__init__.py": "", "shop/retry.py": "WORD = 'new'\n"}


def tool(name):
    return TOOLS[name] or pytest.skip(f"{name} is not installed")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def venv(folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return site_of(folder)


def site_of(folder):
    write(folder, {".gitignore": "*\n"})
    return next(folder.glob("lib/python3*/site-packages"))


@pytest.fixture
def check(lab):
    def check(code, reviewed=".", language="python", snapshot=None, **settings):
        snapshot = snapshot or freeze(lab.project, [reviewed], ["."])
        running = sandbox.working(Config(**settings)).run("A1", Script(language, code), snapshot, lab.project, "owner")
        return asyncio.run(running)

    return check


@pytest.fixture
def outcome_of(check):
    """Of a script that believes whatever a command's status says."""

    def outcome_of(command, **settings):
        done = check(f"if {command}; then echo REFUTED; else echo HOLDS; fi", language="sh", **settings)
        print(done.output)
        return done.why or done.outcome

    return outcome_of


def test_a_tool_that_crashes_or_cannot_start_gives_no_result(lab, outcome_of):
    lab.write("run-tests", "echo 'error: no default toolchain is configured' >&2; exit 1\n")
    assert outcome_of("sh run-tests") == crashes.TOOL
    assert outcome_of("python3 -c 'from limiter import alow' 2>&1") == crashes.CRASH
    assert outcome_of("grep -q retries config/app.yaml 2>&1") == crashes.MISSING
    assert outcome_of("python3 -c 'import os; os.abort()'") == crashes.SIGNAL


@pytest.mark.parametrize("runner", ["pytest -q", "unittest"])
def test_a_failed_python_test_is_a_result_and_a_broken_one_is_not(lab, outcome_of, monkeypatch, runner):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    start = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): "
    write(lab.project, {"test_a.py": start + "self.assertEqual(4, 3)", "test_b.py": start + "{}['URL']"})
    assert outcome_of(f"python3 -m {runner} test_a.py") == "holds"
    assert outcome_of(f"python3 -m {runner} test_b.py") == crashes.CRASH
    assert outcome_of(f"python3 -m {runner} limiter.py") == crashes.NO_TESTS


@pytest.mark.parametrize("review", ["clean-fix", "incomplete-fix", "minor-regression", "stdin-regression"])
def test_scripts_that_real_seats_wrote_give_results(lab, check, data, review):
    folder = data / "real-reviews" / review
    shutil.rmtree(lab.project)
    lab.project.mkdir()
    os.chdir(lab.project)
    lab.git("clone", str(folder / "project.bundle"), ".")
    snapshot = freeze_change(branch.ends(lab.project, "HEAD~1..HEAD", False))[0]
    replies = "".join(path.read_text() for path in folder.glob("seat-*.md"))
    scripts = re.findall(r"(?s)CHECK:\n```python\n(.*?)```", replies)
    assert {check(code, snapshot=snapshot).outcome for code in scripts} == {"holds"}


@pytest.mark.parametrize("place", [".", "src", "lib", "backend", "backend/src", "packages/shop/src"])
def test_the_frozen_package_is_imported_and_not_an_installed_one(lab, check, place):
    write(lab.project / place, SHOP)
    write(venv(lab.project / ".venv"), {**SHOP, "shop/retry.py": "WORD = 'old'\n"})
    assert check(SAYS_NEW, f"{place}/shop/retry.py").outcome == "holds"
    assert check(SAYS_NEW, snapshot=freeze(lab.project, [f"{place}/shop/retry.py"], [])).outcome == "holds"


@pytest.mark.parametrize("file", ["shop/__init__.py", "shop.py", "acme/shop/__init__.py"])
def test_a_module_that_is_on_one_side_of_a_change_only_is_never_taken_from_the_environment(lab, check, file):
    script = f"import {file.removesuffix('.py').removesuffix('/__init__').replace('/', '.')}\nprint('HOLDS')"
    write(venv(lab.project / ".venv"), {file: "", "acme/other/__init__.py": ""})
    lab.commit()
    lab.write(f"src/{file}", "WORD = 'new'\n")
    added = freeze_change(branch.ends(lab.project, "", False))[0]
    before = replace(added, context={name: each for name, each in added.context.items() if name != f"src/{file}"})
    lab.commit()
    shutil.rmtree(lab.project / "src")
    deleted = freeze_change(branch.ends(lab.project, "", False))[0]
    assert check(script, snapshot=added).outcome == "holds"
    assert all("No module named" in check(script, snapshot=each).output for each in (before, deleted))
    assert check("import acme.other; print('HOLDS')", snapshot=deleted).outcome == "holds"


@pytest.mark.parametrize(
    "file", ["examples/src/redis/__init__.py", "tests/fixtures/redis/__init__.py", "app/redis.py", "redis/client.py"]
)
def test_a_file_that_only_bears_the_name_of_a_dependency_does_not_replace_it(lab, check, file):
    write(venv(lab.project / ".venv"), {"redis/__init__.py": "", "redis/client.py": "WORD = 'HOLDS'\n"})
    lab.write(file, "WORD = 'REFUTED'\n")
    assert check("from redis.client import WORD; print(WORD)", file).outcome == "holds"


def test_of_two_subprojects_the_one_under_review_gives_its_package_and_its_environment(lab, check):
    for name, word in (("api", "old"), ("worker", "new")):
        write(lab.project / name, {**SHOP, "shop/retry.py": f"WORD = {word!r}\n", "pyproject.toml": ""})
        write(venv(lab.project / name / "venv"), {f"for_{name}.py": ""})
    write(lab.project / "lambda", {"requirements.txt": "", "json.py": "raise SystemExit(1)"})
    assert check(f"import for_worker, json\n{SAYS_NEW}", "worker/shop").outcome == "holds"
    found = layout.describe(lab.project, freeze(lab.project, ["worker/shop"], ["."]))
    python = "Python {}.{} from the project's environment".format(*sys.version_info)
    assert found == layout.Layout(python, ("worker", ".", "api"), ("python -m unittest",))


def test_ignored_code_is_copied_unless_it_is_secret_stale_or_behind_a_link(lab, check):
    wanted = ["shop/_version.py", "shop/user_pb2.py", "shop/_fast.abi3.so", "shop.egg-info/PKG-INFO"]
    unwanted = ["local_settings.py", "secrets.py", "settings/mine.py", ".env", "users.db", "order_pb2.py"]
    ignored = dict.fromkeys([*wanted, *(f"shop/{name}" for name in unwanted)], "x = 1\n")
    ignored |= {"shop/mine.py": "API_KEY = 'hush-hush'\n", "shop/api.py": "# Generated from order.proto.\n"}
    write(lab.project / "src", {**SHOP, **ignored, "shop/order.proto": "order", "shop/fast.c": "int x;"})
    write(lab.home, {"outside/a.py": "x = 1\n"})
    (lab.project / "src/shop/linked.py").symlink_to(lab.home / "outside/a.py")
    (lab.project / "src/shop/linked").symlink_to(lab.home / "outside")
    lab.write(".gitignore", "".join(f"src/{name}\n" for name in [*ignored, "shop/linked*"]))

    def added(*reviewed):
        snapshot = freeze(lab.project, reviewed, ["."])
        lab.write("src/shop/later.py", "")
        listing = check("find -L src -type f; echo HOLDS", language="sh", snapshot=snapshot).output.split()[:-1]
        return {name.removeprefix("src/") for name in listing if name not in snapshot.files}

    assert added("src/shop/order.proto") == set(wanted)
    assert added("src/shop/order.proto", "src/shop/fast.c") == set(wanted) - {"shop/_fast.abi3.so"}


def test_a_compiled_library_loads(lab, check):
    write(lab.project, {**SHOP, "fast.c": "int four(void) { return 4; }", ".gitignore": "*.so\n"})
    subprocess.run([tool("cc"), "-shared", "-o", "shop/_fast.so", "fast.c"], check=True, env={"PATH": os.defpath})
    assert check("import ctypes; ctypes.CDLL('shop/_fast.so').four(); print('HOLDS')", "shop").outcome == "holds"


@pytest.mark.parametrize("manager", ["uv", "poetry"])
def test_an_environment_outside_the_project_is_found(lab, check, monkeypatch, manager):
    lab.write("pyproject.toml", '[project]\nname = "My_Shop.app"\nversion = "1"\nrequires-python = ">=3.11"\n')
    if manager == "uv":
        monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", str(lab.home / "elsewhere"))
    command = ["sync", "--offline"] if manager == "uv" else ["env", "use", "python3"]
    subprocess.run([tool(manager), *command], check=True)
    (made,) = lab.home.rglob("pyvenv.cfg")
    write(site_of(made.parent), {"dependency.py": ""})
    assert check("import dependency; print('HOLDS')").outcome == "holds"


def test_an_interpreter_that_is_reached_through_several_links_starts(lab, check):
    """As uv lays them out: a link in ~/.local/bin, to a folder that is a link to the latest patch."""
    real = Path(sys.executable).resolve()
    for link, target in (("uv/cpython-3", real.parent.parent), ("bin/python3", f"../uv/cpython-3/bin/{real.name}")):
        (lab.home / link).parent.mkdir()
        (lab.home / link).symlink_to(target)
    write(venv(lab.project / ".venv"), {"dependency.py": ""})
    (lab.project / ".venv/bin/python").unlink()
    (lab.project / ".venv/bin/python").symlink_to(lab.home / "bin/python3")
    assert check("import dependency, json; print('HOLDS')").outcome == "holds"


@pytest.mark.parametrize("how", ["active", "named", "inside"])
def test_a_conda_environment_is_found(lab, monkeypatch, how):
    prefix = lab.project / ".conda" if how == "inside" else lab.home / "miniforge3/envs/shop"
    files = ["conda-meta/history", "bin/python3.9", "lib/python3.9/os.py", "lib/python3.9/site-packages/pytest/a.py"]
    write(prefix, dict.fromkeys(files, ""))
    (prefix / "bin/python").symlink_to("python3.9")
    if how == "active":
        monkeypatch.setenv("CONDA_PREFIX", str(prefix))
    lab.write("environment.yml", "name: shop\n" if how == "named" else "name: other\n")
    found = layout.describe(lab.project, freeze(lab.project, ["limiter.py"], []))
    assert found.python.startswith("Python 3.9 from") and found.runners == ("python -m pytest",)


def test_npm_runs_a_workspaces_tests_on_the_frozen_code(lab, check, outcome_of):
    test = "require('node:test')('a', () => require('assert').equal(require('shop').{}, 3))\n"
    scripts = {"test": "node --test"}
    files = {
        "package.json": json.dumps({"workspaces": ["packages/*"], "scripts": scripts}),
        "packages/shop/package.json": json.dumps({"name": "shop", "version": "1.0.0"}),
        "packages/shop/index.js": "exports.tries = 3\n",
        "packages/app/package.json": json.dumps({"name": "app", "version": "1.0.0", "scripts": scripts}),
        "packages/app/a.test.js": test.format("tries"),
        "packages/app/broken.js": test.format("tires()"),
        ".gitignore": "node_modules\n",
    }
    write(lab.project, files)
    subprocess.run([tool("npm"), "install", "--offline", "--no-audit"], check=True)
    write(lab.project / "packages/app/node_modules/shop", {"index.js": "exports.tries = 3\n"})
    lab.commit()
    lab.write("packages/shop/index.js", "exports.tries = 4\n")
    assert outcome_of("npm test -w app") == outcome_of("node --test --test-reporter=spec") == "holds"
    assert outcome_of("node --test packages/app/broken.js") == outcome_of("node -e 'null.x'") == crashes.CRASH
    assert outcome_of("npm run absent") == outcome_of("npx absent") == crashes.TOOL

    write(lab.project, {"packages/app/a.test.js": "require('./package.json')\n"})
    snapshot = freeze_change(branch.ends(lab.project, "", False))[0]
    assert outcome_of("npm test", snapshot=snapshot) == "refuted"
    assert {"npm test", "node --test"} <= set(layout.describe(lab.project, snapshot).runners)


def test_a_bundle_is_copied_only_while_its_sources_are_not_under_review(lab, check):
    files = {"package.json": "{}", "src/a.ts": "let a", "dist/index.js": "console.log('HOLDS')", ".gitignore": "dist"}
    write(lab.project, files)
    tool("node")
    assert check("node dist/index.js", "limiter.py", "sh").outcome == "holds"
    assert check("node dist/index.js", "src", "sh").outcome == "unsettled"


def test_cargo_runs_offline_without_its_credentials(lab, check, outcome_of, monkeypatch):
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    write(lab.home / ".cargo", {"credentials.toml": "token = 'hush'", "config.toml": "token = 'hush'"})
    tests = "#[test] fn fails() { assert_eq!(4, 3) }\n#[test] fn crashes() { None::<u8>.unwrap(); }\n"
    write(lab.project, {"Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n', "src/lib.rs": tests})
    folders = [str(Path(tool("cargo")).parent), "~/.cargo"]
    assert outcome_of("cargo test fails", toolchain=folders) == "holds"
    assert outcome_of("cargo test crashes", toolchain=folders) == crashes.CRASH
    assert outcome_of("cargo test --lib absent", toolchain=folders) == crashes.NO_TESTS
    assert "hush" not in check(f"cat {lab.home}/.cargo/*", language="sh", toolchain=folders).output
    assert "cargo test" in layout.describe(lab.project, freeze(lab.project, ["."], []), folders).runners


def test_go_runs_offline(lab, outcome_of):
    test = 'package shop\nimport "testing"\nfunc TestA(t *testing.T) { t.Error("got 4, want 3") }\n'
    write(lab.project, {"go.mod": "module shop\n", "a_test.go": test, "broken/a.go": "package a\nvar a = b\n"})
    settings = {"toolchain": [str(Path(tool("go")).parent)], "check_timeout": 300}
    assert outcome_of("go test .", **settings) == "holds"
    assert outcome_of("go build ./broken", **settings) == crashes.NOT_BUILT


def test_doctor_says_whether_the_project_imports_and_keeps_its_exit_code(lab):
    lab.configure({"ann": {"manual": True, "family": "a"}, "bob": {"manual": True, "family": "b"}})
    assert lab.run("doctor", "--json").json["project"] is None
    write(lab.project, {"pyproject.toml": "", "src/shop/__init__.py": "import absent\n", "tests/__init__.py": ""})
    done = lab.run("doctor")
    assert done.code == 0 and "does not import" in done.out and "No module named 'absent'" in done.out
    lab.write("src/shop/__init__.py", "")
    assert lab.run("doctor", "--json").json["project"] == {"ok": True, "tried": ["shop"], "cause": None}
    tool("node")
    write(lab.project, {"package.json": '{"main": "main.js"}', "main.js": "require('left-pad')"})
    assert "Cannot find module 'left-pad'" in lab.run("doctor").out
    lab.write("main.js", "setInterval(() => {}, 1000)")
    assert "imports in the sandbox: shop, main.js." in lab.run("doctor").out
