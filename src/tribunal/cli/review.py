"""`tribunal review`."""

import sys
from pathlib import Path
from typing import Any

import click

import tribunal
from tribunal.cli import options, pull_request
from tribunal.cli.run import run_and_print
from tribunal.errors import BadInput


@click.command()
@click.argument("words", nargs=-1, metavar="[BASE] [PATH]...")
@options.context
@options.of_a_change
@pull_request.options
@options.checks
@click.option("--gate", is_flag=True, help="Exit 1 unless the verdict is ship.")
@click.option(
    "--dismissed", type=options.PATH, metavar="FILE", help="Trust this list of dismissed findings, merged or not."
)
@click.option("--fresh", is_flag=True, help="Call the models even if nothing has changed since the last review.")
@click.option("--keep", is_flag=True, help="Keep the run in the project's .tribunal folder, and not in your cache.")
@click.option("--pre-push", is_flag=True, hidden=True)
@options.of_a_protocol
def review(words: tuple[str, ...], pre_push: bool, pr: int | None, post: bool, **given: Any) -> int:
    """Review this branch: its commits, and what is not yet committed.

    BASE is a branch, a commit or a range A..B. By default it is where this branch left the default branch. PATHs limit
    the review to those files and folders. The team's rules and tribunal.yaml are read from the base commit.
    """
    from tribunal.evidence import branch

    if "-" in words:
        raise BadInput(
            "a review reads the change from git. For a patch on stdin: tribunal panel -q QUESTION --approve -"
        )
    root = branch.work_tree(given["project"] or Path.cwd())
    if pre_push:
        from tribunal.hosts import pre_push as hook

        reviews = hook.reviews(root, sys.stdin.read(), given["fail_on"])
        return max((run_and_print(tribunal.review, **given | each) for each in reviews), default=0)
    # A pull request's files need not be checked out.
    only_paths = pr and words and words[0] and not branch.is_ref(root, words[0])
    base, paths = (None, words) if only_paths else _base_and_paths(root, words)
    if pull := pull_request.target(pr, post, root, base, given["staged"]):
        base, given["intent"] = pull.range, pull.intent(given["intent"])
    return run_and_print(tribunal.review, pull, base=base, paths=paths, **given)


def _base_and_paths(root: Path, words: tuple[str, ...]) -> tuple[str | None, tuple[str, ...]]:
    from tribunal.evidence import branch, git

    if not words or not words[0]:
        return (words[0] if words else None), words[1:]
    first = words[0]
    is_path = Path(first).exists() or (not Path.cwd().is_relative_to(root) and (root / first).exists())
    if branch.is_ref(root, first):
        if is_path:
            raise BadInput(f'"{first}" is both a commit and a path. Write "{first}^0" for one, or "./{first}".')
        return first, words[1:]
    # A path may be one that the change deletes, or a pattern.
    if is_path or git.ask(Path.cwd(), "log", "-1", "--format=%h", "--", first) or "*" in first:
        return None, words
    raise BadInput(f"{branch.unknown(root, first)} Nor is it a path here.")
