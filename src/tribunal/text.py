"""Keep text from users and models as text, in terminals and in Markdown."""

import re
from itertools import zip_longest
from pathlib import Path

UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts in which spaces are no guide to where a word ends, for use in a character class."""
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(
    r"""(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`)
      | (?<![\w*])(\*\*)(?=[\w`])(?:[^\\`*<>\[\]~&\n]|`[^`*\n]{1,80}`(?!`)){1,200}(?<![\ (])\*\*(?![\w*({\[])
      | [\\`*<\[\]~] | &(?=\#?\w+;) | (?<![^\W_])_ | _(?![^\W_])""",
    re.X,
)
_UNSEEN = r"[^\w -~\n]*"
"""The runner of GitHub Actions compares text by culture, which passes over characters that have no width."""
LOG_COMMAND = re.compile(rf"(#{_UNSEEN}#{_UNSEEN}(?:vso)?)\[")
_LOG_LINE = re.compile(rf"(?m)^([^\w!-~\n]*:{_UNSEEN}):")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def line(text: object) -> str:
    return printable(" ".join(str(text).split()))


def for_log(text: str) -> str:
    """With a space in whatever a CI system would obey as a command."""
    return _LOG_LINE.sub(r"\1 :", LOG_COMMAND.sub(r"\1 [", text))


def markdown(text: object) -> str:
    """One line in which only code spans and plain bold words keep their meaning."""
    escaped = _MARKUP.sub(lambda found: found[0] if found[1] or found[2] else f"\\{found[0]}", line(text))
    return re.sub(r"^(\d*)((?<!\d)[#>+=-]|(?<=\d)[.)](?= ))", r"\1\\\2", escaped)


def cell(text: object) -> str:
    return markdown(text).replace("|", "\\|")


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_difference(expected: str, actual: str) -> int | None:
    """The number of the first line that differs."""
    pairs = zip_longest(expected.split("\n"), actual.split("\n"))
    return next((number for number, (one, other) in enumerate(pairs, 1) if one != other), None)


def without_paths(output: str, root: Path) -> str:
    """For a record that may be committed: a program's output, without where the project and the home folder are."""
    for place, short in ((root, "."), (Path.home(), "~")):
        output = output.replace(str(place), short) if len(str(place)) > 1 else output
    return output
