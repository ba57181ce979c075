"""A report as SARIF, as GitHub's annotations, as GitLab's Code Quality report, and as reviewdog's rdjson."""

from importlib import metadata
from urllib.parse import quote

from tribunal import text
from tribunal.pulls import plain
from tribunal.pulls.report import Entry, Finding, Level, Report

Json = dict[str, object]
_RULES = {
    "blocker": "A defect that should stop the change",
    "major": "A serious defect",
    "minor": "A small defect",
    "unfinished": "The review did not finish",
    "not-approved": "The review did not approve the change",
    "not-whole": "The review falls short of a whole one",
    "gate": "The change does not pass --fail-on",
    "decided": "A person decided, beside the verdict",
    "not-reviewed": "Some files were not reviewed",
    "seats": "Some seats were of one model family, or one was replaced or left out",
    "scripted": "Some seats were scripts, not models",
}
_ANNOTATION_CHARACTERS = 4000


def sarif(report: Report) -> Json:
    """A caution is a result as well as a notification: a list of alerts shows only results."""

    def message(words: str) -> Json:
        # Brackets would make a link, and braces a placeholder.
        escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
        return {"text": words.translate(str.maketrans(escapes))}

    def result(entry: Entry) -> Json:
        path, line = report.place(entry)
        file = {"uri": quote(path, errors="replace")}
        found: Json = {
            "ruleId": entry.rule,
            "level": entry.level,
            "message": message(entry.text),
            "locations": [{"physicalLocation": {"artifactLocation": file, "region": {"startLine": line}}}],
            "partialFingerprints": {"citedCode/v1": entry.fingerprint},
        }
        if isinstance(entry, Finding) and (fix := entry.suggestion):
            replacement = {
                "deletedRegion": {"startLine": fix.first, "startColumn": 1, "endLine": fix.last + 1, "endColumn": 1},
                "insertedContent": {"text": "".join(f"{line}\n" for line in fix.lines)},
            }
            found["fixes"] = [{"artifactChanges": [{"artifactLocation": file, "replacements": [replacement]}]}]
        return found

    notes = [{"level": each.level, "message": message(each.text)} for each in report.cautions]
    if report.result.state == "done" and report.result.message:
        notes.append({"level": "note", "message": message(report.result.message)})
    rules = [{"id": id, "shortDescription": {"text": words}} for id, words in _RULES.items()]
    run = {
        "tool": {"driver": {"name": "Tribunal", "version": metadata.version("tribunal-kit"), "rules": rules}},
        "invocations": [{"executionSuccessful": report.result.state == "done", "toolExecutionNotifications": notes}],
        "results": [result(entry) for entry in report.entries],
        "properties": {"state": report.result.state, "mode": report.result.mode},
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def github(report: Report) -> str:
    def escaped(words: object, more: str = "") -> str:
        plain = text.for_log(text.printable(str(words)))
        return plain.translate({ord(each): f"%{ord(each):02X}" for each in f"%\n{more}"})

    def command(level: Level, words: str, **properties: object) -> str:
        named = ",".join(f"{name}={escaped(value, ':,')}" for name, value in properties.items() if value)
        cut = words if len(words) <= _ANNOTATION_CHARACTERS else f"{words[:_ANNOTATION_CHARACTERS]}…"
        return f"::{'notice' if level == 'note' else level} {named}::{escaped(cut)}\n"

    lines = [command(e.level, e.text, file=e.path, line=e.line, title=e.title) for e in report.entries]
    has_error = any(each.level == "error" for each in report.cautions)
    if report.result.state == "done" and (not report.result.mode or (report.result.mode == "ship" and not has_error)):
        lines.insert(0, command("note", report.result.message or f"{report.headline}.", title="Tribunal"))
    return "".join(lines)


def gitlab(report: Report) -> list[Json]:
    def issue(entry: Entry) -> Json:
        path, line = report.place(entry)
        return {
            "description": text.line(entry.text),
            "check_name": f"tribunal/{entry.rule}",
            "fingerprint": entry.fingerprint,
            "severity": {"error": "blocker", "warning": "major", "note": "minor"}[entry.level],
            "location": {"path": path, "lines": {"begin": line}},
        }

    return [issue(entry) for entry in report.entries]


def rdjson(report: Report) -> Json:
    def diagnostic(entry: Entry) -> Json:
        path, line = report.place(entry)
        found: Json = {
            # reviewdog posts this as Markdown.
            "message": plain.inert("\n".join(map(text.markdown, entry.text.split("\n")))),
            "location": {"path": path, "range": {"start": {"line": line}}},
            "severity": {"error": "ERROR", "warning": "WARNING", "note": "INFO"}[entry.level],
            "code": {"value": entry.rule},
        }
        if isinstance(entry, Finding) and (fix := entry.suggestion):
            lines = {"start": {"line": fix.first}, "end": {"line": fix.last}}
            # reviewdog offers a suggestion only on the lines of its comment.
            found["location"] = {"path": path, "range": lines}
            found["suggestions"] = [{"range": lines, "text": "\n".join(fix.lines)}]
        return found

    return {"source": {"name": "Tribunal"}, "diagnostics": [diagnostic(entry) for entry in report.entries]}
