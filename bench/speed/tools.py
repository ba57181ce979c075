"""How each tool is pointed at the mock and asked the question. Each function sets up, and returns what is timed."""

import json
from collections.abc import Callable
from pathlib import Path

from lab import Lab, Timed, require
from replies import QUESTION

Ask = Callable[[], Timed]

# Its command line has no way to ask a question of one's own.
_CONSULT = """
import asyncio, sys
from llm_council import consult_council
result = asyncio.run(consult_council(sys.argv[1], models=sys.argv[2:]))
print(result.metadata["status"], result.synthesis)
"""


def endpoints(lab: Lab, seats: int) -> Path:
    """A config for Tribunal."""
    listed = {name: {"url": lab.mock.url, "model": name, "family": name, "context": 10**6} for name in _models(seats)}
    return _write(lab.empty() / "seats.yaml", {"seats": listed})


def commands(lab: Lab, argv: list[object]) -> Path:
    """A config with two seats that have file tools."""
    listed = {name: {"command": list(map(str, argv)), "family": name, "scripted": True} for name in _models(2)}
    return _write(lab.empty() / "seats.yaml", {"seats": listed})


def tribunal(lab: Lab, seats: int) -> Ask:
    config = endpoints(lab, seats)
    return lambda: panel(lab, "-q", QUESTION, "--config", config, cwd=lab.empty())


def panel(lab: Lab, *args: object, cwd: Path, **env: str) -> Timed:
    return to_a_verdict(lab, "panel", *args, cwd=cwd, **env)


def to_a_verdict(lab: Lab, *args: object, cwd: Path, **env: str) -> Timed:
    done = lab.tribunal(*args, "--json", cwd=cwd, **env)
    require(json.loads(done.stdout)["state"] == "done", "a panel did not reach its verdict.")
    return done


def crossexam(lab: Lab, seats: int) -> Ask:
    apis = [f"--api={name}={lab.mock.url}|{name}" for name in _models(seats)]
    argv = [lab.program("crossexam", "cxam"), "run", QUESTION, *apis]
    return lambda: _answered(lab.run(argv, lab.empty(), CX_API_KEY="dummy"), "Consensus")


def council(lab: Lab, seats: int) -> Ask:
    models = [f"mock/{name}" for name in _models(seats)]
    gateway = {"enabled": True, "base_url": f"{lab.mock.url}/chat/completions"}
    config = {
        "council": {"models": models, "chairman": "mock/chair"},
        "gateways": {"default": "openrouter", "providers": {"openrouter": gateway}},
    }
    env = {
        "LLM_COUNCIL_CONFIG": str(_write(lab.empty() / "council.yaml", config)),
        "LLM_COUNCIL_OFFLINE": "true",
        "LLM_COUNCIL_TELEMETRY": "off",
        "OPENROUTER_API_KEY": "dummy",
    }
    argv = [lab.program("llm-council-core", "python"), "-c", _CONSULT, QUESTION, *models]
    return lambda: _answered(lab.run(argv, lab.empty(), **env), "complete")


def consortium(lab: Lab, seats: int) -> Ask:
    llm, home = lab.program("llm-consortium", "llm"), lab.empty()
    env = {"HOME": str(home), "OPENAI_API_KEY": "dummy"}
    known = [{"model_id": name, "model_name": name, "api_base": lab.mock.url} for name in (*_models(seats), "chair")]
    _write(home / ".config/io.datasette.llm/extra-openai-models.yaml", known)
    members = [f"--model={name}" for name in _models(seats)]
    lab.run([llm, "consortium", "save", "all", *members, "-n", 1, "--arbiter", "chair"], home, **env)
    return lambda: _answered(lab.run([llm, "-m", "all", QUESTION], lab.empty(), **env), "queue")


ALL = {"Tribunal": tribunal, "crossexam": crossexam, "llm-council-core": council, "llm-consortium": consortium}


def _models(seats: int) -> list[str]:
    return [f"m{number}" for number in range(1, seats + 1)]


def _write(path: Path, config: object) -> Path:
    """JSON is YAML too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(config))
    return path


def _answered(done: Timed, sign: str) -> Timed:
    require(sign in done.stdout, f'a peer did not say "{sign}":\n{done.stdout[-2000:]}')
    return done
