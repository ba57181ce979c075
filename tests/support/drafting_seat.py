"""A scripted seat for drafts, which answers from its prompt: `drafting_seat.py SCRIPT.json`. It is not a model.

A sentence is one proposition, and is Tier 1 if an excerpt holds it. The script overrides that, by sentence, with
`splits` and `grades`. It gives any other step's replies in order, the last of them repeating.
"""

import json
import os
import re
import sys

FIXED = {
    "map": {"parts": [{"name": "Retention", "needs": [2]}, {"name": "Schedule", "needs": []}]},
    "queries": {"queries": ["backups"]},
    "doubts": {"doubts": ["There may be several kinds."]},
    "attack": {"attacks": []},
    "recheck": {"standing": [], "dangling": []},
    "sentinel": {"instructions": []},
}


def listed(letter, prompt):
    fenced = re.findall(rf"(?ms)^({letter}\d+) [^\n]*:\n(`{{3,}})\n(.*?)\n\2$", prompt)
    return dict(re.findall(rf"(?m)^({letter}\d+) (?:#+ |- |1\. |\| )?(.*)", prompt)) | {
        id: text for id, _, text in fenced
    }


def grade(words, script, prompt):
    ids = {text: id for id, text in listed("P", prompt).items()}
    if given := script.get("grades", {}).get(words):
        return given | ({"premises": [ids[text] for text in given["premises"]]} if "premises" in given else {})
    holding = [id for id, text in listed("E", prompt).items() if words in " ".join(text.split())]
    return {"tier": 1, "excerpt": holding[0], "quote": words} if holding else {"tier": 3, "why": "No excerpt says so."}


def reply(step, script, prompt):
    if step == "split":
        splits = script.get("splits", {})
        return {id: splits.get(text, [text] if text.endswith(".") else []) for id, text in listed("S", prompt).items()}
    if step == "grade":
        return {id: grade(words, script, prompt) for id, words in listed("P", prompt).items()}
    if step == "survive":
        splits, sentences = script.get("splits", {}), listed("S", prompt)
        carriers = {words: id for id, text in sentences.items() for words in splits.get(text, [text])}
        return {id: carriers.get(words, "lost") for id, words in listed("P", prompt).items()}
    return FIXED.get(step) or {"text": re.findall(r"(?ms)^(`{3,})\n(.*?)\n\1$", prompt)[-1][1]}


def answer(path, step, prompt, cwd):
    with open(path, encoding="utf-8") as file:
        script = json.load(file)
    with open(f"{path}.begun", "a+", encoding="utf-8") as file:
        file.seek(0)
        before = sum(json.loads(line)["step"] == step for line in file)
        file.write(json.dumps({"step": step, "prompt": prompt, "files": os.listdir(cwd)}) + "\n")
    given = script.get(step)
    said = given[min(before, len(given) - 1)] if given else reply(step, script, prompt)
    return said if isinstance(said, str) else json.dumps(said)


if __name__ == "__main__":
    sys.stdout.write(answer(sys.argv[1], os.environ["TRIBUNAL_STEP"], sys.stdin.buffer.read().decode(), "."))
