"""Tell from a script's output that something crashed or failed to start.

`tool && echo HOLDS || echo REFUTED` ends in a clean word whatever became of the tool, so the word is not enough.
"""

import re

MISSING = "something that it needs is not in the sandbox"
NO_TESTS = "its test runner ran no tests"
NOT_BUILT = "the code or its tests could not be built or loaded"
SIGNAL = "a program that it ran was ended by a signal"
CRASH = "its output shows a crash"
TOOL = "a tool that it ran reported an error"

_LONGEST_LINE = 1000
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_REPORT = re.compile(r"(?m)^(?:INPUT|EXPECTED|ACTUAL):.*")


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.M)


_NOT_INSTALLED = _any(
    r"ModuleNotFoundError|No module named|PackageNotFoundError|No package metadata was found",
    r"Cannot find (?:module|package)|MODULE_NOT_FOUND|cannot open shared object file",
    r"command not found|sh: (?:line )?(?:\d+: )?\S+: not found$|: \d+: \S+: not found$",
)
_OUT_OF_REACH = _any(
    r"(?i:no such file or directory)|\bENOENT\b|not a git repository|^Could not find '",
    r"Network is unreachable|resolve host|failure in name resolution|\bEAI_AGAIN\b",
)
_NO_TESTS = _any(r"\bno tests ran\b|^Ran 0 tests|^[#ℹ] tests 0$|^No tests? (?:files )?found|^[= ]*\d+ deselected in ")
# Cargo and go say this of each target that has no tests, beside those that have some.
_EMPTY_TARGET = _any(r"^running 0 tests|\[no test files\]|no tests to run")
_FULL_TARGET = _any(r"^running [1-9]|^ok[ \t]+\S+\t[^[\n]*$|^--- (?:PASS|FAIL)")
_NOT_BUILT = _any(
    r"ERROR collecting |errors? during collection|^ImportError while |Test suite failed to run",
    r"\[(?:build|setup) failed\]|^\S+\.go:\d+:\d+: |^error\[E\d+\]|could not compile|\berror TS\d+:",
)
_SIGNAL = _any(
    r"(?:^|: line \d+: +\d+ )(?:Killed|Terminated|Aborted|Abort trap|Bus error|Illegal instruction)(?:$|  |: \d)",
    r"Segmentation fault|\(core dumped\)|Floating point exception|File size limit exceeded",
    r"\bsignal: (?:killed|aborted|terminated|segmentation|\d+, SIG|'SIG)|^SIG[A-Z]+: ",
)
_EXCEPTION = r"(?!AssertionError)(?:\w+\.)*(?:[A-Z]\w*)?(?:Error|Exception)"
_CRASH = _any(
    rf"^(?!Error: ){_EXCEPTION}(?: \[\w+\])?: |^Fatal Python error|^Exception in thread ",
    # In a test runner's report: a test that ended in anything but an assertion.
    rf"^E +{_EXCEPTION}(?::|$)|^\S+:\d+: {_EXCEPTION}(?::|$)|^FAILED .* - {_EXCEPTION}\b",
    r"^\S+\.py:\d+: (?!AssertionError|Failed)[A-Z]\w+$|^ERROR \S+\.py\b|\b\d+ errors? in [\d.]+s|^INTERNALERROR>",
    r"^FAILED \(.*errors=\d",
    rf"^ +name: '{_EXCEPTION}'$|^ +exitCode: [1-9]\d*$",
    r"^ +failureType: '(?!testCodeFailure|subtestsFailed)",
    rf"^[# ]*{_EXCEPTION}(?: \[\w+\])?: (?!expect\().*\n(?:.*\n){{0,8}}?[# ]+at .*:\d+",
    r"^[# ]*Node\.js v\d+\.\d+\.\d+$",
    r"^panic: |^goroutine \d+ \[|has overflowed its stack",
)
_TOOL = _any(
    r"^(?:\S+: )?(?i:error|fatal|fatal error): (?!test failed, to rerun|doctest failed, to rerun|\d+ targets? failed)",
    r"^(?i:usage): |^Try '.* --help'|^\S+: (?:unrecognized|invalid|illegal|unknown|bad) (?:option|flag|argument)",
    r"^flag provided but not defined|^go: (?!downloading|warning|finding)|^make(?:\[\d+\])?: \*\*\* No ",
    # When a test script fails in a workspace, npm says so. That is the test's result, and no fault of npm's.
    r"^npm (?:ERR!|error) (?!Lifecycle script|Error: command failed|code 1$| *(?:path|workspace|location|command) "
    r"| *(?:in workspace|at location): |Test failed)\S|^ ?ERR_PNPM_",
    r"^\S+: line \d+: |^(?:\S*/)?(?:ba|da)?sh: |^\S+: .*(?:Permission denied|Read-only file system|Is a directory)$",
    r"^(?:[ef]?grep|sed|[gm]?awk|cat|ls|find|cp|mv|cut|sort|head|tail|diff|xargs|jq|env|timeout|bwrap): ",
)
_TRACEBACK = re.compile(r"Traceback \(most recent call last\):\n(?:[ \t].*\n|\n)*(.*)")
_PYTHON_RUNNER = _any(r"^FAIL: \w+ \(|^FAILED \(failures=|^=+ FAILURES =+$|\b\d+ failed\b.* in [\d.]+s")
_PANIC = re.compile(r"(?m)^thread '.*' (?:\(\d+\) )?panicked at (.*)\n?(.*)")
_RUST_FAULT = re.compile(r"called `|out of (?:bounds|range)|^attempt to |not (?:yet )?implemented|unreachable|: \w+ \{")


def why_no_result(stdout: str, stderr: str) -> str:
    """Empty if the script's last word can be believed. A failed assertion in a test runner is a result."""
    lines = _COLOUR.sub("", f"{stderr}\n{stdout}").splitlines()
    # Cut in the middle, to bound the time that the patterns take: an error is named at a line's start or its end.
    whole = "".join(
        f"{line if len(line) <= 2 * _LONGEST_LINE else line[:_LONGEST_LINE] + line[-_LONGEST_LINE:]}\n"
        for line in lines
    )
    # What a script reports on purpose may well be an exception.
    rest = _REPORT.sub("", whole)
    signs = {
        MISSING: _NOT_INSTALLED.search(whole) or _OUT_OF_REACH.search(rest),
        NOT_BUILT: _NOT_BUILT.search(rest),
        SIGNAL: _SIGNAL.search(rest),
        CRASH: _CRASH.search(rest) or _python_crashed(rest) or _rust_crashed(rest),
        TOOL: _TOOL.search(rest),
        NO_TESTS: _NO_TESTS.search(rest) or (_EMPTY_TARGET.search(rest) and not _FULL_TARGET.search(rest)),
    }
    return next((why for why, found in signs.items() if found), "")


def _python_crashed(output: str) -> bool:
    endings = _TRACEBACK.findall(output)
    is_assertion = all(ending.startswith("AssertionError") for ending in endings)
    return bool(endings) and not (is_assertion and _PYTHON_RUNNER.search(output))


def _rust_crashed(output: str) -> bool:
    """An assertion is a panic too. One with a message of its own is known only by being in a file of tests."""
    panics = _PANIC.findall(output)
    return bool(panics) and not (
        "test result: FAILED" in output
        and all(
            message.startswith("assertion ")
            or place.startswith("'assertion ")
            or (re.search(r"\btests(?:/|\.rs)", place) and not _RUST_FAULT.search(message))
            for place, message in panics
        )
    )
