"""Compares cloche with the CPython that runs pytest.

The tests drive tests/comparison_server, in the build folder of the command that $CLOCHE names or
else in build/. $CLOCHE_EXAMPLES multiplies the number of examples, for a longer search.
"""

import ast
import os
import subprocess
import sys
import warnings
from contextlib import contextmanager
from pathlib import Path

import probe
import pytest
from hypothesis import HealthCheck, settings

COMMAND = Path(os.environ.get("CLOCHE", Path(__file__).parents[2] / "build" / "cloche"))
SERVER = COMMAND.parent / "tests" / "comparison_server"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=round(100 * float(os.environ.get("CLOCHE_EXAMPLES", "1"))),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


class Comparison:
    """Call it to check that expressions end alike on both sides, in a value or an exception."""

    def __init__(self, server):
        self.server = server
        self.steps = 0
        assert self.run(f"exec({Path(probe.__file__).read_text()!a})") == ""

    def run(self, line):
        print(line, file=self.server.stdin, flush=True)
        reply = self.server.stdout.readline()
        assert reply, f"the server ended with status {self.server.wait()}"
        steps, _, printed = reply.partition(" ")
        self.steps = int(steps)
        return printed.strip()

    def __call__(self, *expressions, **variables):
        source = ascii(variables)
        printed = self.run(f"print(outcomes({expressions!a}, {source!a}))")
        assert printed.startswith("["), printed
        with warnings.catch_warnings(action="ignore"):
            expected = probe.outcomes(expressions, source)
        for expression, ours, theirs in zip(
            expressions, ast.literal_eval(printed), expected, strict=True
        ):
            assert not theirs.startswith(("raises NameError", "raises SyntaxError")), expression
            assert ours == theirs, f"{expression} with {source}"

    def __repr__(self):
        return "same"


@contextmanager
def serve(regex_engine):
    if sys.implementation.name != "cpython" or sys.version_info[:2] != (3, 14):
        pytest.skip("cloche is compared with CPython 3.14: run pytest under that version")
    if not SERVER.exists():
        pytest.fail(f"{SERVER} is missing: build with -DCLOCHE_BUILD_TESTS=ON")
    with subprocess.Popen(
        [SERVER, regex_engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        yield Comparison(server)


@pytest.fixture(scope="session")
def same():
    with serve("automatic") as comparison:
        yield comparison


@pytest.fixture(scope="session")
def backtracker():
    with serve("backtracker") as comparison:
        yield comparison


@pytest.fixture(scope="session")
def automaton():
    with serve("automaton") as comparison:
        yield comparison
