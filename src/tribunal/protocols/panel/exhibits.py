"""What a summary shows of a finding's check and of its patch."""

import ast
import re
import textwrap

from tribunal.records.terms import CheckRun, Script

_REPORTED = re.compile(r"(?im)^[ \t]*(input|expected|actual):[ \t]*(.*)$")
_REPORTING = re.compile(r"\b(?:INPUT:|EXPECTED:|ACTUAL:|HOLDS\b|REFUTED\b)")
_CHOICE_OF_WORD = re.compile(r" +&& (?:echo |\w+=)(?:HOLDS|REFUTED) \|\| (?:echo |\w+=)(?:HOLDS|REFUTED)$")
_SCRIPT_LINES, _PATCH_LINES = 20, 30


def reported(run: CheckRun | None, *, with_input: bool) -> str:
    """The input, and the expected and actual results, as the check printed them."""
    said = _REPORTED.findall(run.output) if run and run.outcome == "holds" else []
    kept = [(label.lower(), value) for label, value in said if with_input or label.lower() != "input"]
    return "\n".join(f"{label + ':':<10}{value[:300]}" for label, value in kept[:9])


def reproduction(script: Script) -> Script | None:
    """The script without what only serves its report. None if it is too long to read in passing."""
    lines = script.code.split("\n")
    try:
        lines = _python_example(lines) if script.language == "python" else _shell_example(lines)
    except (SyntaxError, ValueError, RecursionError):
        return None
    code = "\n".join(lines).strip("\n")
    return Script(script.language, code) if code and len(lines) <= _SCRIPT_LINES else None


def _shell_example(lines: list[str]) -> list[str]:
    """Without the last lines, which report, and without the choice of the word that they end on."""
    words = "|".join(re.findall(r"(\w+)=(?:HOLDS|REFUTED)\b", "\n".join(lines)))
    reports = re.compile(rf"{_REPORTING.pattern}|\$\{{?(?:{words})\b" if words else _REPORTING.pattern)
    while lines and lines[-1].startswith("echo") and reports.search(lines[-1]):
        lines = lines[:-1]
    return [_CHOICE_OF_WORD.sub("", line) for line in lines]


def _python_example(lines: list[str]) -> list[str]:
    """Without the last prints, the `try` around the failing call, and the names that only those used."""
    lines = _without_prints(lines)
    body = ast.parse("\n".join(lines)).body

    def source(node: ast.stmt) -> list[str]:
        return lines[node.lineno - 1 : node.end_lineno]

    def is_alone(node: ast.stmt) -> bool:
        return all(other is node or other.lineno != node.lineno for other in body)

    if body and isinstance(last := body[-1], ast.Try) and last.body[0].lineno > last.lineno and not last.finalbody:
        tried = textwrap.dedent("\n".join(lines[last.lineno : last.body[-1].end_lineno]))
        lines = _without_prints([*lines[: last.lineno - 1], *tried.split("\n")])
    body = ast.parse("\n".join(lines)).body
    used = {n.id for node in body for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    for node in filter(is_alone, reversed(body)):
        is_idle_import = isinstance(node, ast.ImportFrom) and node is not body[-1] and node is not body[0]
        setting = re.match(r"(expected) *=|(\w+) *= *(?:None|False|True)$", source(node)[0])
        names = {each.asname or each.name for each in node.names} if isinstance(node, ast.ImportFrom) else set()
        names |= set(setting.groups("")) if setting else set()
        is_report = ast.unparse(node).startswith("print('EXPECTED:")
        if (is_idle_import or setting or is_report) and used.isdisjoint(names) and "*" not in names:
            del lines[node.lineno - 1 : node.end_lineno]
    if body and "actual" not in used and isinstance(body[-1], ast.Assign):
        lines = [line.removeprefix("actual = ") for line in lines]
    return lines


def _without_prints(lines: list[str]) -> list[str]:
    """Without the last ones, which report. If the failing call is made in one of them, that call stays."""
    body, calls = ast.parse("\n".join(lines)).body, list[str]()
    while body and (said := ast.unparse(body[-1])).startswith("print") and _REPORTING.search(said):
        lines = lines[: body[-1].lineno - 1]
        match body.pop():
            case ast.Expr(ast.Call(args=[ast.Constant("ACTUAL:"), value])):
                if isinstance(value, ast.Call) and ast.unparse(value.func) == "repr" and value.args:
                    value = value.args[0]
                calls = [ast.unparse(value)] if isinstance(value, ast.Call) else []
    return [*lines, *calls]


def hunks(patch: str, path: str | None) -> list[str]:
    """Each under its line and, if that is not `path`, its file. Only an insertion keeps a line of context."""
    found, name, number = [], "", 0
    for piece in re.split(r"(?m)^(--- .*\n\+\+\+ .*\n(?=@@ )|@@ .*\n)", patch):
        if header := re.fullmatch(r"--- .*\n\+\+\+ b/(.*)\n", piece):
            name = "" if header[1] == path else f"{header[1]}, "
        elif start := re.fullmatch(r"@@ -(\d+).*\n", piece):
            number = int(start[1])
        elif lines := [line.removesuffix("\r") for line in piece.split("\n") if line[:1] in (" ", "+", "-")]:
            changed = [at for at, line in enumerate(lines) if line[0] != " "] or [0]
            first = max(changed[0] - (lines[changed[0]][0] == "+"), 0)
            found.append("\n".join([f"@@ {name}line {number + first} @@", *lines[first : changed[-1] + 1]]))
    return found if sum(hunk.count("\n") for hunk in found) <= _PATCH_LINES else []
