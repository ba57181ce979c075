"""What was written against a release, or stored by one, goes on working. See format-1/README.md."""

import importlib
import inspect
import json
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).with_name("support")))  # For when this is run as a script.

import click
import msgspec
import pytest
from conftest import REPO, SEAT

import tribunal
from tribunal import errors, protocols
from tribunal.api import study
from tribunal.cli.group import tribunal as group
from tribunal.seats import config

PROMISED = Path(__file__).with_name("promised.txt")
FIXTURES = Path(__file__).with_name("format-1")
STUDY = (study.study, study.stored, study.judge_again)
PRINTED = {
    "panel": "records.result.Result",
    "ask": "protocols.ask.report.AskResult",
    "debate": "protocols.debate.report.DebateResult",
    "audit": "protocols.audit.report.AuditResult",
    "draft": "protocols.draft.report.DraftResult",
    "refine": "protocols.refine.report.RefineResult",
    "--dry-run": "records.result.DryRun",
    "list runs[]": "archive.listing.Listed",
    "verify": "archive.verify.Verification",
    "lint findings[]": "lint.rule.Finding",
    "calibration seats[]": "archive.outcomes.Calibration",
    "doctor": "doctor.Diagnosis",
    "freeze": "evidence.seal.Seal",
}


def commands(command, path):
    yield path
    for place, each in enumerate(each for each in command.params if isinstance(each, click.Argument)):
        argument = f"{path} argument {place + 1}{' many' * (each.nargs == -1)}"
        # To stop requiring an argument breaks no program, and to start does.
        yield from (argument, *[f"{argument} optional"] * (not each.required))
    for each in command.params:
        names = each.opts + each.secondary_opts if isinstance(each, click.Option) else [each.name]
        if isinstance(each, click.Option):
            yield from (f"{path} {name}{' VALUE' * (not each.is_flag)}{' many' * each.multiple}" for name in names)
        yield from (f"{path} {names[0]} {choice}" for choice in getattr(each.type, "choices", ()))
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def keys(kind, path):
    """Each key at the deepest level, with the words that it may hold."""
    match kind:
        case msgspec.inspect.StructType():
            for field in kind.fields:
                yield from keys(field.type, f"{path}.{field.encode_name}")
        case msgspec.inspect.UnionType():
            for each in kind.types:
                yield from () if isinstance(each, msgspec.inspect.NoneType) else keys(each, path)
        case msgspec.inspect.ListType() | msgspec.inspect.VarTupleType():
            yield from keys(kind.item_type, f"{path}[]")
        case msgspec.inspect.LiteralType():
            yield from (f"{path} = {value}" for value in kind.values)
        case _:
            yield f"{path}: {type(kind).__name__.removesuffix('Type').lower()}"


def functions():
    public = {name: getattr(tribunal, name) for name in tribunal.__all__}
    for name, function in (public | {f"api.study.{each.__name__}": each for each in STUDY}).items():
        yield f"python {name}"
        if inspect.isfunction(function):
            for place, each in enumerate(inspect.signature(function).parameters.values(), 1):
                shown = each.replace(annotation=each.empty)
                yield f"python {name}({'*' if each.kind == each.KEYWORD_ONLY else place}, {shown})"


def interface():
    yield from commands(group, "tribunal")
    yield from functions()
    yield from (f"exit {kind.exit_code} {kind.__name__}" for kind in errors.TribunalError.__subclasses__())
    for name, kind in (("config ", config._File), ("config .seats.NAME", config.SeatConfig)):
        yield from keys(msgspec.inspect.type_info(kind), name)
    base = set()
    for command, place in PRINTED.items():
        module, _, name = place.rpartition(".")
        own = set(keys(msgspec.inspect.type_info(getattr(importlib.import_module(f"tribunal.{module}"), name)), ""))
        # Every protocol has the panel's keys, which are listed once.
        base = base or own
        yield from (f"json {command} {key}" for key in (own - base if command in protocols.NAMES[1:] else own))


def test_no_command_flag_key_setting_or_function_is_taken_away():
    promised, offered = set(PROMISED.read_text().splitlines()), set(interface())
    assert sorted(promised - offered) == []
    assert sorted(offered - promised) == [], "to promise these too, run: .venv/bin/python tests/test_promises.py"


def stored(lab, protocol):
    shutil.copytree(FIXTURES / protocol, lab.project, dirs_exist_ok=True)
    seats = {}
    for script in sorted(lab.project.glob("*.seat.json")):
        name, program = script.name.partition(".")[0], "drafting_seat.py" if protocol == "draft" else "scripted_seat.py"
        command = [*SEAT[:-1], str(REPO / "tests/support" / program), str(script)]
        seats[name] = {"command": command, "family": f"script-{name}", "scripted": True}
    lab.configure(seats)
    return json.loads((lab.project / "done/verdict.json").read_text())


def holds(now, then):
    """Keys may have been added since."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


@pytest.mark.parametrize("protocol", protocols.NAMES)
def test_a_finished_run_of_format_1_is_shown_whole_verified_and_left_as_it_is(lab, protocol):
    then = stored(lab, protocol)
    before = {path: path.read_bytes() for path in Path("done").rglob("*") if path.is_file()}
    assert holds(lab.run("show", "done", "--json").json, then) and holds(lab.run("resume", "done", "--json").json, then)
    assert lab.run("show", "done").code == lab.run("verify", "done").code == 0
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("protocol", protocols.NAMES)
def test_a_stopped_run_of_format_1_resumes_to_the_same_end_and_repeats_no_call(lab, protocol):
    then = stored(lab, protocol)
    stopped = lab.run("show", "stopped", "--json").json
    assert stopped["state"] == "incomplete" and stopped["calls"] > 0 and lab.run("verify", "stopped").code == 0
    done = lab.run("resume", "stopped", "--json")
    assert (done.mode, done.json["calls"], lab.run("verify", "stopped").code) == (then["mode"], then["calls"], 0)
    made = sum(len(path.read_text().splitlines()) for path in lab.project.glob("*.begun"))
    assert made == then["calls"] - stopped["calls"]


@pytest.mark.parametrize("command", ["show", "verify", "resume"])
def test_a_run_of_a_newer_format_is_refused_by_name(lab, command):
    stored(lab, "panel")
    journal = lab.project / "done/journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b'"format":1', b'"format":2', 1))
    assert lab.run(command, "done").refused("done", "format 2")


def test_the_exit_codes_and_the_keys_of_the_other_commands(lab):
    stored(lab, "panel")
    lab.write("empty.md", "")
    assert lab.run("claims", "empty.md").code == 1 and lab.run("panel", "gone.md").code == 2
    assert lab.run("resume", "stopped", "--max-calls", 0).code == 3
    for command, promised in {
        ("list", "."): {"format", "runs"},
        ("inbox", "--dir", "."): {"format", "items"},
        ("lint", "done"): {"format", "records", "findings"},
        ("calibration", "."): {"format", "seats"},
        ("claims", "done/calls/r0-A.answer.md"): {"format", "claims"},
    }.items():
        assert promised <= lab.run(*command, "--json").json.keys()
    assert {"id", "kind", "run", "title", "choices"} <= lab.run("inbox", "--dir", ".", "--json").json["items"][0].keys()
    lab.configure({name: {"manual": True, "family": name} for name in ("one", "two")})
    assert lab.run("panel", "brief.md").code == 4


if __name__ == "__main__":
    # It only ever adds. A line that has to go is a promise broken.
    lines = {*(PROMISED.read_text().splitlines() if PROMISED.exists() else ()), *interface()}
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(lines)))
