"""A scripted seat, for tests: `scripted_seat.py SCRIPT.json`. It is not a model.

A script maps a step to its replies, one for each call, the last of them repeating. A reply is text, or an object
with `say` and any of `sh`, `sleep`, `stderr` and `exit`. In text, `{P:words}` stands for the id of the entry that
holds those words, and `{others:LINE}` repeats LINE for each P claim not yet named, with `@` for its id.
`{version:A¦B}` stands for the number of the first of those texts that is shown as a version, or 0.
In a change that is split, `p2-r0` is Round 0 of part 2.
"""

import json
import os
import re
import sys
import time


def fill(text, prompt):
    entries = re.findall(r"^\[([PM]\d+)\] (CLAIM|VERDICT INPUT): (.*)", prompt, re.M)

    def find(found):
        # Entries are shuffled, so words that fit two would make a test pass by chance.
        (id,) = {id for id, _, words in entries if id[0] == found[1] and found[2] in words}
        return id

    shown = {words: number for number, _, words in re.findall(r"(?ms)^Version (\d):\n(`+)\n(.*?)\n\2$", prompt)}
    text = re.sub(
        r"\{version:([^}]*)\}", lambda found: next(filter(None, map(shown.get, found[1].split("¦"))), "0"), text
    )
    text = re.sub(r"\{([PM]):([^}]*)\}", find, text)
    left = [id for id, label, _ in entries if id[0] == "P" and label == "CLAIM" and not re.search(rf"\b{id}\b", text)]
    return re.sub(r"\{others:([^}]*)\}", lambda found: "\n".join(found[1].replace("@", id) for id in left), text)


def log(path, **fields):
    with open(path, "a", encoding="utf-8") as file:
        file.write(json.dumps(fields) + "\n")


def next_reply(path, step):
    with open(path, encoding="utf-8") as file:
        script = json.load(file)
    usual = script.get(re.sub(r"^p\d+-", "", step), "NONE" if step == "match" else f"no script for {step}")
    replies = script.get(step, usual)
    with open(f"{path}.done", "a+", encoding="utf-8") as file:
        file.seek(0)
        before = sum(json.loads(line)["step"] == step for line in file)
    replies = replies if isinstance(replies, list) else [replies]
    return replies[min(before, len(replies) - 1)]


def with_part(step, prompt):
    part = re.search(r"yours is part (\d+)", prompt)
    return f"p{part[1]}-{step}" if part and step != "match" else step


def answer(path, step, prompt, cwd):
    """What `main` would print, or None if the reply needs a process of its own."""
    step = with_part(step, prompt)
    if not isinstance(reply := next_reply(path, step), str):
        return None
    log(f"{path}.begun", step=step, prompt=prompt, cwd=cwd)
    log(f"{path}.done", step=step)
    return fill(reply, prompt)


def main(path):
    prompt = sys.stdin.buffer.read().decode()
    step = with_part(os.environ["TRIBUNAL_STEP"], prompt)
    reply = next_reply(path, step)
    reply = {"say": reply} if isinstance(reply, str) else reply
    log(f"{path}.begun", step=step, prompt=prompt, cwd=os.getcwd(), env=dict(os.environ), pid=os.getpid())
    if "sh" in reply:
        os.system(reply["sh"])
    time.sleep(reply.get("sleep", 0))
    sys.stderr.write(reply.get("stderr", ""))
    sys.stdout.buffer.write(fill(reply.get("say", ""), prompt).encode(errors="surrogateescape"))
    log(f"{path}.done", step=step)
    sys.exit(reply.get("exit", 0))


if __name__ == "__main__":
    main(sys.argv[1])
