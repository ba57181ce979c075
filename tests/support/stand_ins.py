"""Scripts that stand in for a vendor's program. None of them is one."""

import json

from saying import rejects

STAND_IN = """#!/usr/bin/env python3
import json, os, sys, time
args = sys.argv[1:]
if args == ["--version"]:
    sys.exit(print("stand-in 1.10.2"))
def log(prompt):
    with open({log!r}, "a") as file:
        print(json.dumps(dict(step=step, prompt=prompt, args=args, cwd=os.getcwd(), pid=os.getpid())), file=file)
step = os.environ.get("TRIBUNAL_STEP")
answer = {answer!r} if step == "r0" else "NONE"
"""

PLAIN = "log(sys.stdin.read()); print(answer)"


def stand_in(lab, name, body=PLAIN, answer=None):
    path = lab.folder / "bin" / name
    path.write_text(STAND_IN.format(log=str(lab.folder / f"{name}.json.begun"), answer=answer or rejects()) + body)
    path.chmod(0o755)


def own_adapter(lab, name="acme", **fields):
    path = lab.config.parent / f"adapters/{name}/seat.yaml"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"seat": name, "program": name, "family": "acme", **fields}))


def sit(lab, brief=None, **seat):
    lab.configure({"one": seat, "bob": lab.script("bob", rejects())})
    return lab.panel(brief=brief)
