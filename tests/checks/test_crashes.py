"""What in a script's output makes it no result."""

import time

import pytest

from tribunal.checks.crashes import CRASH, MISSING, NO_TESTS, NOT_BUILT, SIGNAL, TOOL, why_no_result

TRACEBACK = 'Traceback (most recent call last):\n  File "<string>", line 1, in <module>\n'
RUST_FAILED = "test result: FAILED. 0 passed; 1 failed\nerror: test failed, to rerun pass `--lib`"

NO_RESULT = [
    (TRACEBACK + "KeyError: 'DATABASE_URL'", CRASH),
    (TRACEBACK + "ImportError: cannot import name 'atempts' from 'retry'", CRASH),
    (TRACEBACK + "AssertionError", CRASH),
    (TRACEBACK + "shop.Declined", CRASH),
    ('  File "a.py", line 1\n    def\n       ^\nSyntaxError: invalid syntax', CRASH),
    ("ACTUAL: " + TRACEBACK + "KeyError: 'x'", CRASH),
    ("E       KeyError: 'URL'\n1 failed in 0.01s", CRASH),
    ("tests/test_a.py:3: Declined\n1 failed in 0.01s", CRASH),
    ("ERROR tests/test_a.py::test_a\n1 error in 0.01s", CRASH),
    ("Ran 1 test in 0.001s\n\nFAILED (errors=1)", CRASH),
    ("[eval]:1\nthrow 3\n^\n3\n\nNode.js v20.1.0", CRASH),
    ("not ok 1 - adds\n  ---\n  name: 'TypeError'", CRASH),
    ("✖ adds\n  TypeError [Error]: x is not a function\n      at Test.run (a.js:1:2)", CRASH),
    ("panic: runtime error: index out of range [3]\n\ngoroutine 1 [running]:", CRASH),
    ("thread 'main' panicked at src/main.rs:2:5:\nassertion failed: false", CRASH),
    (f"thread 'a' panicked at tests/a.rs:2:5:\ncalled `Option::unwrap()` on a `None` value\n{RUST_FAILED}", CRASH),
    ("./a.go:3:9: undefined: x\nFAIL\tshop [build failed]", NOT_BUILT),
    ("error[E0425]: cannot find value `x` in this scope", NOT_BUILT),
    ("___ ERROR collecting tests/test_a.py ___", NOT_BUILT),
    ("a.ts(1,1): error TS2304: Cannot find name 'x'.", NOT_BUILT),
    ("error: no default toolchain is configured", TOOL),
    ("\x1b[31merror\x1b[0m: no such command", TOOL),
    ("fatal: bad revision 'main'", TOOL),
    ("a.c:1:1: error: expected ';'", TOOL),
    ("pytest: error: unrecognized arguments: --cov", TOOL),
    ("ERROR: file or directory not found: tests/test_b.py", TOOL),
    ("usage: tool [-h] name", TOOL),
    ("node: bad option: --tests", TOOL),
    ("grep: Unmatched ( or \\(", TOOL),
    ('npm error Missing script: "test"', TOOL),
    ("npm ERR! code ENOTCACHED", TOOL),
    ("go: cannot find main module", TOOL),
    ("check: line 1: ./run: Permission denied", TOOL),
    ("no tests ran in 0.01s", NO_TESTS),
    ("3 deselected in 0.01s", NO_TESTS),
    ("Ran 0 tests in 0.000s\n\nOK", NO_TESTS),
    ("# tests 0\n# pass 0", NO_TESTS),
    ("running 0 tests\n\ntest result: ok. 0 passed", NO_TESTS),
    ("ok  \tshop\t0.002s [no tests to run]", NO_TESTS),
    ("grep: config/app.yaml: No such file or directory", MISSING),
    ("sh: 1: jest: not found", MISSING),
    ("ACTUAL: check: line 1: tool: command not found", MISSING),
    ("ACTUAL: ModuleNotFoundError(\"No module named 'yaml'\")", MISSING),
    ("ACTUAL: Error: Cannot find module 'left-pad'", MISSING),
    ("check: line 1:     7 Segmentation fault      ./a.out", SIGNAL),
    ("check: line 1:     7 Killed                  ./a.out", SIGNAL),
    ("signal: killed", SIGNAL),
]
RESULTS = [
    "",
    "INPUT: error: x\nEXPECTED: no error\nACTUAL: TypeError: '<=' not supported",
    "ACTUAL: FileNotFoundError: [Errno 2] No such file or directory: 'out.txt'",
    "1 'a\\nb\\n\\nAborted!\\n'\nAborted!\nUnsupportedOperation('telling position disabled')",
    "'<=' not supported between instances of 'L' and 'L'",
    "ERROR:root:the payment was declined\na.py:1: DeprecationWarning: old",
    "E       assert 4 == 3\n\ntests/test_a.py:3: AssertionError\nFAILED tests/test_a.py::test_a - assert 4 == 3",
    "E       Failed: DID NOT RAISE <class 'ValueError'>\n\ntests/test_a.py:3: Failed\n1 failed in 0.01s",
    f"FAIL: test_a (a.T.test_a)\n-----\n{TRACEBACK}AssertionError: 4 != 3\n\nFAILED (failures=1)",
    "not ok 1 - adds\n  failureType: 'testCodeFailure'\n  error: |-\n  name: 'AssertionError'",
    "✖ adds\n  AssertionError [ERR_ASSERTION]: 4 == 3\n      at Test.run (a.js:1:2)",
    f"running 1 test\nthread 'a' panicked at src/lib.rs:2:5:\nassertion `left == right` failed\n{RUST_FAILED}",
    f"running 0 tests\nrunning 1 test\nthread 'a' (12) panicked at tests/a.rs:2:5:\ntoo many\n{RUST_FAILED}",
    "--- FAIL: TestA (0.00s)\n    a_test.go:6: user: not found\nFAIL\nexit status 1\n?   \tshop/b\t[no test files]",
    "ok  \tshop\t0.002s\n?   \tshop/b\t[no test files]",
]


@pytest.mark.parametrize(("output", "why"), NO_RESULT)
def test_a_crash_or_a_failed_tool_on_either_stream_is_no_result(output, why):
    assert why_no_result(f"{output}\nHOLDS\n", "") == why_no_result("REFUTED\n", output) == why


@pytest.mark.parametrize("output", RESULTS)
def test_a_failed_assertion_or_a_reported_exception_is_a_result(output):
    assert why_no_result(f"{output}\nHOLDS\n", "") == why_no_result("REFUTED\n", output) == ""


@pytest.mark.parametrize("piece", ["a.", " ", "Traceback (most recent call last):\n"])
def test_long_repetitive_output_is_read_quickly(piece):
    start = time.process_time()
    why_no_result(((piece * 3000)[:3000] + "\n") * 50, "")
    assert time.process_time() - start < 3
