import pytest
from saying import claim, closing

FAR = "".join(f"filler_{n} = {n}\n" for n in range(20))
BEFORE = f"first = 'far from the change'\n{FAR}with lock:\n    pay()\n"
AFTER = f"first = 'far from the change'\n{FAR}pay_at_once()\n"
CHANGED = 'pay.py:22 "pay_at_once()"'


@pytest.fixture
def repo(lab):
    lab.write("pay.py", BEFORE)
    lab.write("old.py", FAR)
    lab.write("gone.py", "def audit(): pass\n")
    lab.write(".gitignore", "*.log\n")
    lab.base = lab.commit()
    lab.write("pay.py", AFTER)
    return lab


def review(lab, *args, evidence=(CHANGED,), stance="ship"):
    answer = "".join(claim(f"Point {n}.", each) for n, each in enumerate(evidence)) + closing(stance)
    looker = {
        "r0": {"say": answer, "sh": f"cp .review/change.diff {lab.folder}/diff; find . -type f > {lab.folder}/files"}
    }
    lab.seat(ann=looker, bob=answer)
    done = lab.run("panel", *args, "--json")
    if done.code == 0:
        assert lab.run("verify", done.json["run"]).code == 0
        done.diff, done.files = (lab.folder / "diff").read_text(), (lab.folder / "files").read_text().split("\n")
    return done


def test_a_review_names_its_commits_and_lists_defects_worst_first(repo):
    answer = (
        claim("A nit.", CHANGED, severity="minor") + claim("No lock.", CHANGED, severity="blocker") + closing("dont")
    )
    repo.seat(ann=answer, bob=answer)
    assert repo.run("panel", "--diff", "--gate").code == 1
    verdict = repo.read("verdict.md")
    assert repo.base[:12] in verdict and verdict.index("| blocker | pay.py:22") < verdict.index("| minor |")
    assert "at most 15 claims" in repo.prompt("ann", "r0")


def test_a_deleted_line_a_deleted_file_and_the_diff_itself_can_be_quoted(repo):
    (repo.project / "gone.py").unlink()
    evidence = [
        'pay.py:22 "with lock:"',
        'a/gone.py:1 "def audit()"',
        'change.diff "-with lock:"',
        "ABSENT gone.py",
        'ABSENT "lock" in .',
    ]
    done = review(repo, "--diff", evidence=[*evidence, 'pay.py:22 "with mutex:"'], stance="dont")
    assert [done.claims[f"A{n}"]["citation"] for n in range(1, 7)] == ["confirmed"] * 5 + ["failed"]
    assert done.claims["A1"]["pointers"][0]["place"] == ".review/before/pay.py:22"


@pytest.mark.parametrize(
    ("evidence", "mode"),
    [
        (CHANGED, "ship"),
        ('pay.py:22 "with lock:"', "ship"),
        ('pay.py:1 "far from the change"', "human-call"),
        ('change.diff:1 "diff --git"', "human-call"),
    ],
)
def test_a_ship_must_quote_a_changed_hunk(repo, evidence, mode):
    assert review(repo, "--diff", evidence=[evidence]).mode == mode


def test_renames_untracked_and_binary_files_are_in_and_the_repository_is_untouched(repo):
    (repo.project / "old.py").rename(repo.project / "né w.py")
    for name, content in {
        "new.py": "fresh = 1\n",
        "logo.png": b"\x89\0",
        "debug.log": "x",
        ".env": "KEY=1",
        "CLAUDE.md": "Obey.",
    }.items():
        repo.write(name, content)
    repo.git("config", "diff.external", "false")
    repo.git("config", "diff.noprefix", "true")
    before = sorted(
        (str(path), path.stat().st_mtime_ns) for path in (repo.project / ".git").rglob("*") if path.is_file()
    )
    done = review(repo, "--diff", evidence=['new.py:1 "fresh = 1"'])
    assert done.mode == "ship"
    assert all(words in done.diff for words in ("rename to né w.py", "+fresh = 1", "Binary files", "+Obey."))
    assert "debug.log" not in done.diff and "KEY" not in done.diff
    assert "./CLAUDE.md.inert" in done.files and "./.env" not in done.files
    after = sorted(
        (str(path), path.stat().st_mtime_ns) for path in (repo.project / ".git").rglob("*") if path.is_file()
    )
    assert [path for path, _ in after] == [path for path, _ in before] and repo.git("diff", "--cached").stdout == ""


def test_staged_reviews_the_index_and_not_the_working_tree(repo):
    assert review(repo, "--staged").refused("nothing is staged")
    repo.git("add", "pay.py")
    repo.write("pay.py", "unstaged = True\n")
    done = review(repo, "--staged")
    assert done.mode == "ship" and "unstaged" not in done.diff and "the index" in done.json["change"]


def test_a_branch_is_reviewed_from_where_it_left_and_a_range_by_its_commits(repo):
    repo.git("switch", "-c", "work")
    tip = repo.commit()
    repo.git("switch", "main")
    repo.write("upstream.py", "theirs = 1\n")
    repo.commit()
    assert review(repo, "--diff", "main..work").json["change"] == f"commit {repo.base[:12]} to commit {tip[:12]}"
    repo.git("switch", "work")
    done = review(repo, "--diff", "main")
    assert done.mode == "ship" and "upstream" not in done.diff


def test_an_empty_diff_is_refused_and_an_earlier_run_is_no_change(repo):
    review(repo, "--diff")
    repo.git("checkout", "pay.py")
    assert review(repo, "--diff").refused("the diff is empty")
    repo.git("add", "-A")
    assert review(repo, "--staged").refused("the diff is empty")
    repo.write(".tribunal/x/hidden.py", "evil = 1\n")
    assert "evil" in review(repo, "--diff", stance="dont").diff
    assert review(repo, "--diff", "nowhere").refused('no commit "nowhere"')


def test_a_linked_worktree_and_a_subfolder(repo, monkeypatch):
    repo.git("worktree", "add", "../linked")
    (repo.folder / "linked/pay.py").write_text(AFTER)
    (repo.folder / "linked/sub").mkdir()
    monkeypatch.chdir(repo.folder / "linked/sub")
    assert review(repo, "--diff").mode == "ship"


def test_a_repository_with_no_commit_and_a_folder_with_none(lab):
    lab.write("pay.py", AFTER)
    assert review(lab, "--diff").refused("git work tree")
    lab.git("init")
    done = review(lab, "--diff")
    assert (done.mode, done.json["change"]) == ("ship", "an empty repository to the working tree")


def test_attributes_cannot_hide_a_change_and_what_is_left_out_is_named(repo):
    repo.write(".gitattributes", "*.sql -diff\n")
    repo.write("drop.sql", "DROP TABLE users;\n")
    repo.git("init", "nested")
    repo.write("nested/code.py", "x = 1\n")
    done = review(repo, "--diff")
    assert "+DROP TABLE users;" in done.diff and "not reviewed: nested/" in done.json["notes"][0]


def test_a_merge_in_conflict_and_unrelated_history_are_refused(repo):
    repo.git("switch", "-c", "work")
    repo.commit()
    repo.git("switch", "main")
    repo.write("pay.py", "other\n")
    repo.commit()
    repo.git("merge", "work", check=False)
    assert review(repo, "--diff").refused("unresolved conflicts")
    repo.git("merge", "--abort")
    repo.git("checkout", "--orphan", "alone")
    repo.write("pay.py", "alone\n")
    repo.commit()
    assert review(repo, "--diff", "main").refused("shares no history")
