"""A scripted seat, for tests: `scripted_seat.py SCRIPT.json`. It is not a model.

A script maps a step to its replies, one for each call, the last of them repeating. A reply is text, or an object
with `say` and any of `sh`, `sleep`, `stderr` and `exit`. In text, `{P:words}` stands for the id of the entry that
holds those words, and `{others:LINE}` repeats LINE for each P claim not yet named, with `@` for its id.
"""

import os
import sys
import time
from _json import encode_basestring_ascii, make_scanner


class Plain:
    """Importing `json` or `re` doubles the time that this takes to start, and the tests start it thousands of times."""

    strict, object_hook, object_pairs_hook, parse_float, parse_int, parse_constant = True, None, None, float, int, None


def dumps(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dumps(key)}: {dumps(each)}" for key, each in value.items()) + "}"
    return encode_basestring_ascii(value) if isinstance(value, str) else str(value)


def fill(text, prompt):
    if not any(mark in text for mark in ("{P:", "{M:", "{others:")):
        return text
    import re

    entries = re.findall(r"^\[([PM]\d+)\] (CLAIM|VERDICT INPUT): (.*)", prompt, re.M)

    def find(found):
        # Entries are shuffled, so words that fit two would make a test pass by chance.
        (id,) = {id for id, _, words in entries if id[0] == found[1] and found[2] in words}
        return id

    text = re.sub(r"\{([PM]):([^}]*)\}", find, text)
    left = [id for id, label, _ in entries if id[0] == "P" and label == "CLAIM" and not re.search(rf"\b{id}\b", text)]
    return re.sub(r"\{others:([^}]*)\}", lambda found: "\n".join(found[1].replace("@", id) for id in left), text)


def log(path, **fields):
    with open(path, "a", encoding="utf-8") as file:
        file.write(dumps(fields) + "\n")


def main(path):
    step, prompt = os.environ["TRIBUNAL_STEP"], sys.stdin.buffer.read().decode()
    with open(path, encoding="utf-8") as file:
        replies = make_scanner(Plain)(file.read().strip(), 0)[0].get(
            step, "NONE" if step == "match" else f"no script for {step}"
        )
    with open(f"{path}.done", "a+", encoding="utf-8") as file:
        file.seek(0)
        before = sum(line.strip() == dumps({"step": step}) for line in file)
    replies = replies if isinstance(replies, list) else [replies]
    reply = replies[min(before, len(replies) - 1)]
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
