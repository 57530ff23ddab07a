"""Times one engine on one case inside a Python host: embedded.py ENGINE CASE PROGRAMS.

Prints JSON: the seconds for one operation, or a string that says why there is no figure.
CPython stands for having no sandbox: exec() runs the code, and data goes through JSON text.
"""

import ast
import contextlib
import functools
import importlib
import itertools
import json
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers import CLOCHE, CPYTHON, MONTY

TITLES = {
    "start": "A fresh sandbox runs `1 + 2` (CPython: `exec`)",
    "call": "A tool call and its return, in a loop (CPython: `exec`)",
    "data_in": "A 10 MB list of dicts goes in (CPython: `json.loads`)",
    "data_both": "The same goes in and comes out (CPython: `json.loads`, `json.dumps`)",
    "compile": "Compiling a program (CPython: `compile`)",
    "isolated_start": "In a warm worker process, a fresh sandbox runs `1 + 2`",
    "isolated_call": "The same for a tool call and its return",
    "isolated_data_both": "The same for 10 MB that go in and come out",
}
CALLS = 1000
DATA_BYTES = 10 * 2**20
SECONDS = 0.25

Tool = Callable[..., object]
Runner = Callable[[str], object]  # runs source in a fresh sandbox, and gives its last value


@dataclass
class Engine:
    with_tool: Callable[[Tool], Runner]
    compile: Callable[[str], object] | None
    isolated: "Engine | None" = None  # the same with scripts in worker processes


@dataclass
class Case:
    action: Callable[[], object]
    expected: object
    operations: int = 1


@contextlib.contextmanager
def open_cloche() -> Iterator[Engine]:
    cloche = importlib.import_module("cloche")

    def with_tool(tool: Tool, isolation: str | None = None) -> Runner:
        tools = cloche.Tools(tool)
        return lambda source: cloche.run(source, tools=tools, isolation=isolation).value

    isolated = Engine(functools.partial(with_tool, isolation="process"), None)
    yield Engine(with_tool, cloche.compile, isolated)


@contextlib.contextmanager
def open_monty() -> Iterator[Engine]:
    # The pool of workers is started once, outside the timing.
    with importlib.import_module("pydantic_monty").Monty() as pool:

        def with_tool(tool: Tool) -> Runner:
            def run(source: str) -> object:
                with pool.checkout(limits={"max_suspensions": 10 * CALLS}) as session:
                    return session.feed_run(source, external_lookup={tool.__name__: tool})

            return run

        yield Engine(with_tool, None, Engine(with_tool, None))


@contextlib.contextmanager
def open_cpython() -> Iterator[Engine]:
    def with_tool(tool: Tool) -> Runner:
        def run(source: str) -> object:
            names: dict[str, object] = {tool.__name__: tool}
            exec(source, names)  # noqa: S102
            return names["value"]

        return run

    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    yield Engine(with_tool, lambda source: compile(source, "<cell>", "exec", flags))


def echo(value: int) -> int:
    return value


def script(name: str, engine: Engine, tool: Tool, setup: str, last: str) -> Callable[[], object]:
    """Each run has a new text, so that compiling is always part of the figure."""
    run, serial = engine.with_tool(tool), itertools.count()
    source = setup + (f"value = {last}" if name == CPYTHON else last)
    return lambda: run(f"{source} # {next(serial)}")


def make_rows() -> list[dict[str, Any]]:
    """Records that come to about DATA_BYTES as JSON."""

    def row(i: int) -> dict[str, Any]:
        return {
            "id": i,
            "customer": f"customer-{i * 7919 % 100_000}",
            "total": i * 37 % 100_000 / 100,
            "paid": i % 3 != 0,
            "tags": ["online", f"region-{i % 12}"],
        }

    count = DATA_BYTES // len(json.dumps(row(50_001)) + ", ")
    return [row(i) for i in range(count)]


def data_case(name: str, engine: Engine, comes_out: bool) -> Case:
    rows = make_rows()
    if name == CPYTHON:
        text = json.dumps(rows)
        if comes_out:
            return Case(lambda: json.dumps(json.loads(text)), text)
        return Case(lambda: len(json.loads(text)), len(rows))

    def load() -> list[dict[str, Any]]:
        return rows

    if comes_out:
        return Case(script(name, engine, load, "", "load()"), rows)
    return Case(script(name, engine, load, "", "len(load())"), len(rows))


def make_case(name: str, engine: Engine, case: str, programs: Path) -> Case | None:
    if case.startswith("isolated_"):
        inner = case.removeprefix("isolated_")
        return make_case(name, engine.isolated, inner, programs) if engine.isolated else None
    if case == "start":
        return Case(script(name, engine, echo, "", "1 + 2"), 3)
    if case == "call":
        loop = f"n = 0\nfor i in range({CALLS}):\n    n += echo(i)\n"
        return Case(script(name, engine, echo, loop, "n"), sum(range(CALLS)), CALLS)
    if case != "compile":
        return data_case(name, engine, comes_out=case == "data_both")
    translate = engine.compile
    if translate is None:
        return None
    sources = [file.read_text("utf-8") for file in sorted(programs.glob("*.py"))]
    return Case(lambda: len([translate(text) for text in sources]), len(sources), len(sources))


def measure(case: Case) -> float | str:
    """The best of the batches that fit in SECONDS, after a first run that is checked."""
    start = time.perf_counter()
    value = case.action()
    best = time.perf_counter() - start
    if value != case.expected:
        return "other output"
    del value
    batch = max(1, int(SECONDS / 20 / best))
    end = time.perf_counter() + SECONDS
    while (start := time.perf_counter()) < end:
        for _ in range(batch):
            case.action()
        best = min(best, (time.perf_counter() - start) / batch)
    return best / case.operations


def main() -> None:
    name, case_name, programs = sys.argv[1:]
    with {CLOCHE: open_cloche, CPYTHON: open_cpython, MONTY: open_monty}[name]() as engine:
        case = make_case(name, engine, case_name, Path(programs))
        print(json.dumps(measure(case) if case else "no such call"))


if __name__ == "__main__":
    main()
