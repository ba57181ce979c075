"""Every file under review is reviewed, or is left out by name. Secrets stay home."""

import json
import sys

import pytest
from conftest import APPROVAL
from saying import LIMITER, claim, closing, ships

EDITED = 'limiter.py:4 "WINDOW = 90"'
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40)
ELF = b"\x7fELF\x02\x01\x01" + bytes(90)
KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nHUSH\n-----END OPENSSH PRIVATE KEY-----\n"


@pytest.fixture
def repo(lab):
    lab.commit()
    lab.write("limiter.py", LIMITER.replace("60", "90"))
    return lab


def review(lab, *args, evidence=EDITED, stance="ship", unread="none", severity=None):
    """One seat has file tools, and the other is shown the artifacts in its prompt."""
    answer = claim("A point.", evidence, severity=severity) + closing(stance, unread=unread)
    looker = {"r0": {"say": answer, "sh": f"find . -type f -exec cat {{}} + > {lab.folder}/copy"}}
    lab.configure({"ann": lab.script("ann", looker), "bob": lab.script("bob", answer) | {"files": False}})
    done = lab.run("panel", *(args or ["--diff"]), "--json")
    if done.code == 0:
        assert lab.run("verify").code == 0
        done.copy, done.prompt = (lab.folder / "copy").read_bytes(), lab.prompt("bob", "r0")
        done.reviewed = done.json["coverage"]["reviewed"]
        done.left_out = {each["path"]: each["why"] for each in done.json["coverage"]["left_out"]}
    return done


@pytest.mark.parametrize(
    "unread",
    [
        "the remaining 59 changed files (output was truncated)",
        "everything other than limiter.py",
        "None. I only looked at the first hunk.",
        "shot.png (and most of the others)",
        "I could only read shot.png",
        "le reste",
        "<most of it>",
        "src/m*.py",
        "src",
        "- shot.png\n- `src/m1.py`",
        ".review/change.diff",
    ],
)
def test_a_seat_that_did_not_read_every_file_approves_nothing(repo, unread):
    for name, content in {"src/m1.py": "a = 1\n", "src/m2.py": "b = 2\n", "shot.png": PNG}.items():
        repo.write(name, content)
    done = review(repo, unread=unread)
    assert done.mode == "human-call" and "did not read" in done.bars and "did not read" in done.left_out["src/m1.py"]


@pytest.mark.parametrize(
    "unread",
    [
        "none",
        "docs/a shot.png",
        "`docs/a shot.png` (binary, not shown)",
        "None, except docs/a shot.png — my tools cannot render it",
        "I could not view docs/a shot.png",
        "docs/*.png, brief.md and .env",
    ],
)
def test_an_image_is_named_and_a_seat_that_lists_it_is_not_punished(repo, unread):
    repo.write("docs/a shot.png", PNG)
    repo.write(".env", "KEY=1")
    done = review(repo, unread=unread)
    assert (done.mode, done.json["calls"], done.reviewed) == ("ship", 4, ["limiter.py"])
    assert "image" in done.left_out["docs/a shot.png"] and "Not reviewed: docs/a shot.png" in repo.read("verdict.md")
    assert "1 of 3 files reviewed" in repo.run("show").out and "docs/a shot.png" in repo.read("report.html")


SAVED_AS = {
    "utf-16": "purge all",
    "utf-16-be": "purge all",
    "utf-32": "purge all",
    "gbk": "余额不足",
    "shift_jis": "残高不足",
    "euc_kr": "잔액 부족",
    "cp1252": "Zahlung überfällig",
    "cp1251": "Недостаточно средств",
}


@pytest.mark.parametrize("how", [["--diff"], ["-q", "Safe?", "db", "--approve"]], ids=["diff", "folder"])
@pytest.mark.parametrize("encoding", SAVED_AS)
def test_source_in_any_encoding_is_shown_as_text_and_can_be_quoted(repo, encoding, how):
    line = f"DROP TABLE customers; -- {SAVED_AS[encoding]}"
    repo.write("db/1.sql", f"BEGIN;\r\n{line}\r\n{'SELECT name FROM users; ' * 300}COMMIT;\r\n".encode(encoding))
    done = review(repo, *how, evidence=f'db/1.sql:2 "{line}"', stance="dont", severity="blocker")
    assert (done.mode, done.claims["A1"]["citation"], done.left_out) == ("dont", "confirmed", {})
    assert line in done.prompt and done.copy.decode().count(line) == 1 + (how == ["--diff"])


@pytest.mark.parametrize("hider", ["a NUL", ".git/info/attributes", "the user's attributes", "the user's config"])
def test_nothing_passes_text_off_as_binary(repo, hider):
    repo.write("1.sql", "SELECT 1;\n" * 30 + "DROP TABLE customers;" + "\0" * (hider == "a NUL"))
    if hider == "the user's config":
        repo.git("config", "--global", "core.bigFileThreshold", "10")
    elif hider != "a NUL":
        repo.write(hider if hider[0] == "." else "../home/.config/git/attributes", "*.sql -diff\n")
    done = review(repo)
    assert "+DROP TABLE customers;" in done.prompt and done.reviewed == ["1.sql", "limiter.py"]


@pytest.mark.parametrize("how", [["--diff"], ["-q", "Safe?", ".", "--approve"]], ids=["diff", "folder"])
@pytest.mark.parametrize(
    ("name", "content"), [("tool", ELF), ("a.ts", b"\0\1\2\3"), ("a.php", b"GIF89a\xe9<?php evil();")]
)
def test_a_file_that_may_be_code_and_cannot_be_shown_bars_ship(repo, how, name, content):
    repo.write(name, content)
    done = review(repo, *how)
    assert done.mode == "human-call" and f"{name} could not be shown as text" in done.bars and name in done.left_out


def test_a_binary_that_is_only_moved_or_deleted_bars_nothing(repo):
    repo.git("stash")
    repo.write("one", ELF)
    repo.write("two", ELF + b"2")
    repo.commit()
    repo.git("stash", "pop")
    repo.git("mv", "one", "uno")
    repo.git("rm", "two")
    done = review(repo)
    assert (done.mode, done.reviewed) == ("ship", ["limiter.py"]) and {"uno", "two"} <= done.left_out.keys()


def test_a_change_of_which_nothing_can_be_shown_is_not_approved(lab):
    lab.commit()
    lab.write("shot.png", PNG)
    done = review(lab, evidence='.review/change.diff "Binary files /dev/null and b/shot.png differ"')
    assert (done.mode, done.reviewed) == ("human-call", []) and "no file under review could be shown" in done.bars


@pytest.mark.parametrize(
    ("old", "new", "seen"),
    [
        (b"# old\rrm -rf data", b"# old\nrm -rf data", "+rm -rf data"),
        (b"a\n# old\rrm -rf data\n", b"a\n# old\nrm -rf data\n", "-# old␍"),
        (b"rm -rf data\n", "rm -rf data\n".encode("utf-16"), "+rm -rf data"),
        (
            b"x = 1\n" * 50_000 + "c = '允许访问'".encode("gbk"),
            b"x = 1\n" * 50_000 + "c = '禁止访问'".encode("gbk"),
            "+c = '禁止访问'",
        ),
    ],
    ids=["line ends", "one line end", "encoding", "the end of a long file"],
)
def test_no_change_is_lost_in_decoding(lab, old, new, seen):
    lab.write("a.sh", old)
    lab.commit()
    lab.write("a.sh", new)
    assert seen in review(lab).prompt


def test_ascii_that_is_appended_to_utf_16_is_not_passed_off_as_read(repo):
    repo.write("m.sql", "SELECT 1;\r\n".encode("utf-16") + b"DROP TABLE customers;\n")
    assert "m.sql could not be shown" in review(repo).bars


def test_that_a_secret_file_was_withheld_does_not_show_it_absent(repo):
    repo.write("src/.npmrc", "registry=x")
    repo.write("src/a.py", "a = 1\n")
    assert review(repo, evidence='ABSENT "registry" in src').claims["A1"]["citation"] == "located"


def test_a_folder_that_looks_like_a_run_is_named(repo):
    for name in ("journal.jsonl", "brief.md", "config.json"):
        repo.write(f"app/{name}", "{}")
    assert "earlier Tribunal run" in review(repo, "-q", "Safe?", ".", "--approve").left_out["app/config.json"]


def test_a_submodule_bump_is_named(repo):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/lib")
    repo.git("commit", "-m", "lib")
    repo.git("update-index", "--cacheinfo", f"160000,{'2' * 40},vendor/lib")
    repo.git("add", "limiter.py")
    done = review(repo, "--staged", unread="vendor/lib (a submodule)")
    assert (
        done.mode == "ship" and "submodule" in done.left_out["vendor/lib"] and "vendor/lib" in repo.read("verdict.md")
    )


SECRETS = {
    **dict.fromkeys([".env", "api/.env.local", "prod.env", "id_rsa", "tls/server.pem", ".npmrc", ".netrc"], "K=HUSH\n"),
    **dict.fromkeys([".aws/credentials", "config/secrets.yml", "terraform.tfstate", "App.KEY"], "HUSH\n"),
    **dict.fromkeys([".env~", ".npmrc.bak", "db-credentials.json", "secrets/db.txt", "env.production"], "HUSH\n"),
    "deploy": KEY,
    "bundle": f"subject=CN = x\n{KEY}",
    "gcp.json": json.dumps({"type": "service_account", "private_key": KEY}),
}


@pytest.mark.parametrize("state", ["untracked", "staged", "edited", "deleted", "renamed", "untouched", "in a folder"])
def test_secrets_reach_no_prompt_no_copy_and_no_run_folder(repo, state):
    for number, (name, content) in enumerate(SECRETS.items()):
        repo.write(name, content + "\n" * number)
    if state != "untracked":
        repo.git("add", "-f", "limiter.py" if state == "staged" else ".env", *SECRETS)
    if state not in ("untracked", "staged"):
        repo.git("commit", "-m", "secrets")
    for number, name in enumerate(SECRETS):
        if state == "edited":
            repo.write(name, SECRETS[name] + "# more\n")
        elif state in ("deleted", "renamed"):
            repo.git("rm", name) if state == "deleted" else repo.git("mv", name, f"moved{number}.txt")
    how = {"staged": ["--staged"], "in a folder": ["-q", "Safe?", ".", "--approve"]}.get(state, ["--diff"])
    done = review(repo, *how)
    record = b"".join(path.read_bytes() for path in repo.latest.rglob("*") if path.is_file())
    assert done.mode == "ship" and b"HUSH" not in record + done.copy
    assert state == "untouched" or all("secret" in done.left_out[name] for name in SECRETS)


def test_a_secret_that_the_user_names_is_sent_and_its_lookalikes_are_reviewed(repo):
    lookalikes = [".env.example", "id_rsa.pub", "secrets.py", "chart/templates/secret.yaml", "keys.py", "src/.env.ts"]
    for name in lookalikes:
        repo.write(name, f'SAMPLE = """{KEY}"""\n')
    repo.write(".env", "K=HUSH\n")
    assert review(repo).reviewed == sorted([*lookalikes, "limiter.py"])
    assert "K=HUSH" in review(repo, "-q", "Safe?", ".env", "limiter.py", "--approve").prompt


def test_a_change_to_secrets_alone_is_refused_by_name(lab):
    lab.commit()
    lab.write("conf/prod.env", "K=HUSH\n")
    assert review(lab).refused("conf/prod.env", "secrets")
    assert review(lab, "-q", "Safe?", "conf").refused("conf/prod.env", "secrets")


def test_context_that_the_user_names_is_given_or_refused_by_name(repo):
    for name in ("notes/plan.md", "notes/.env", "AGENTS.md"):
        repo.write(name, f"In {name}.\n")
    repo.write(".gitignore", "notes/\n")
    (repo.project / "link.md").symlink_to("notes/plan.md")

    def given(*names):
        repo.write("b.md", APPROVAL + "\n## Context\n\n" + "".join(f"- {name}\n" for name in names))
        return review(repo, "b.md")

    done = given("notes/plan.md", "AGENTS.md")
    assert b"In notes/plan.md." in done.copy and b"In AGENTS.md." in done.copy
    assert "AGENTS.md is stored as AGENTS.md.inert" in repo.prompt("ann", "r0")
    assert "1|In notes/plan.md." in repo.prompt("bob", "r0") and not done.json["notes"]
    repo.write("notes/large.md", "x" * 300_000)
    assert "bob cannot open files, so it was not given the context: notes/large.md." in given("notes/large.md").out
    assert all(given(name).refused(name) for name in ("notes/.env", "notes/", "link.md"))


@pytest.mark.parametrize(
    ("quotation", "found"),
    [
        ('"+WINDOW = 90"', True),
        ('"-WINDOW = 60\n+WINDOW = 90"', True),
        ('" LIMIT = 5\\n+WINDOW = 90"', True),
        ('"-WINDOW = 60"', True),
        ('"-WINDOW = 90"', False),
        ('"+LIMIT = 5"', False),
        *(
            (f'"WINDOW = 90\n{dots}\nreturn True"', True)
            for dots in ("# ...", "  // … rest unchanged", "/* ... */", "<!-- ... -->")
        ),
        ('"WINDOW = 90\n# takes the lock\nreturn True"', False),
        ('"WINDOW = 90\n/// ... existing code ...\nreturn True"', True),
        ('"@@ -1,7 +1,7 @@\n-WINDOW = 60\n+WINDOW = 90"', True),
        ('"LIMIT = 5\rWINDOW = 90"', True),
        *(
            (marks.replace("@", "WINDOW = 90"), True)
            for marks in ("„@“", "« @ »", "»@«", "「@」", "『@』", "”@”", "‘@’")
        ),
        ("«WINDOW = 99»", False),
    ],
)
def test_a_true_quotation_is_found_however_it_was_copied_and_a_false_one_is_not(repo, quotation, found):
    done = review(repo, evidence=f"limiter.py:4 {quotation}", stance="dont")
    assert done.claims["A1"]["citation"] == ("confirmed" if found else "failed")


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_a_changed_line_is_found_under_any_line_ends(repo, end):
    repo.write("a.py", end.join(["one = 1"] * 30 + ["two = 2", ""]))
    for evidence in ('a.py:31 "two = 2"', '.review/change.diff "+WINDOW = 90"'):
        assert review(repo, evidence=evidence).mode == "ship"


def hook(lab, command):
    lab.seat(
        ann=ships().replace('3 "LIMIT = 5"', '4 "WINDOW = 90"'), bob=ships().replace('3 "LIMIT = 5"', '4 "WINDOW = 90"')
    )
    line = command.replace("tribunal", f"{sys.executable} -m tribunal")
    lab.write(".git/hooks/pre-commit", f"#!/bin/sh\n{line} --gate --json > {lab.folder}/said\n").chmod(0o755)
    return lambda: json.loads((lab.folder / "said").read_text())


def test_in_a_hook_staged_is_what_is_being_committed(repo):
    said = hook(repo, "tribunal panel --staged")
    repo.git("commit", "-a", "-m", "work")
    assert said()["coverage"]["reviewed"] == ["limiter.py"]


def test_a_hooks_variables_reach_neither_a_nested_repository_nor_the_owners_checks(repo):
    repo.git("init", "lib")
    repo.write("lib/a.py", "a = 1\n")
    repo.git("-C", "lib", "add", ".")
    repo.write("b.md", APPROVAL + '- lib\n\n## Checks\n\n- clean: `test -z "$GIT_INDEX_FILE"`\n')
    said = hook(repo, "tribunal panel b.md")
    repo.git("commit", "-a", "-m", "work")
    assert said()["coverage"]["reviewed"] == ["limiter.py", "lib/a.py"]


def test_a_hook_in_a_linked_worktree_may_run_from_a_subfolder(repo):
    said = hook(repo, "mkdir -p sub; cd sub; tribunal panel --diff")
    repo.git("worktree", "add", "../linked")
    repo.write("../linked/limiter.py", LIMITER.replace("60", "90"))
    repo.git("-C", "../linked", "commit", "-a", "-m", "work")
    assert said()["coverage"]["reviewed"] == ["limiter.py"]


def test_an_empty_ref_is_refused_and_not_taken_for_no_ref(repo):
    assert review(repo, "--diff", "").refused("empty ref") and review(repo, "--diff=").refused("empty ref")


def test_the_recorded_reviews_of_real_commits_reach_their_modes_in_four_calls(lab, data, monkeypatch):
    from tribunal.ledger.replies.plain import read_answer

    for folder in sorted((data / "real-reviews").iterdir()):
        expected = json.loads((folder / "expected.json").read_text())
        answers = {seat: (folder / f"seat-{seat.lower()}.md").read_text() for seat in "AB"}
        rows = {f"{s}{n}": b for s in "AB" for n, b in enumerate(read_answer(answers[s]).blocks, 1)}
        rows |= {f"{seat}Q1": read_answer(answers[seat]).closings[0] for seat in "AB"}
        longest = {id: max(row.text.split("}"), key=len) for id, row in rows.items()}
        match = "\n".join("SAME: " + " ".join(f"{{P:{longest[id]}}}" for id in ids) for ids in expected["same"])
        lab.seat(ann={"r0": answers["A"], "match": match}, bob={"r0": answers["B"], "match": match})
        lab.git("clone", folder / "project.bundle", lab.folder / folder.name)
        monkeypatch.chdir(lab.folder / folder.name)
        done = lab.run("panel", "--diff", "HEAD~1", "--json")
        assert (done.mode, done.json["calls"]) == (expected["mode"], 4), (folder.name, done.bars)
