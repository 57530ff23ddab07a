"""Measures each job at its usual size and at ten times that: scaling.py [WORD...].

Prints a Markdown table of the cases whose names have one of the words, or of all. Each figure comes
from a process of its own. Times are CPU time, and memory is the growth of the resident set, so
both include RE2 and the host's copies. The exit code is 1 if anything grows far more than tenfold.
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cloche

# Caches and tables that double can make an item cost two or three times as much at the larger size.
# In a quadratic job it costs ten times as much.
STEEPEST = 35
# Below this, the resident set says more about the allocator than about the job.
SMALLEST_MEGABYTES = 2
RUNS = 3


@dataclass
class Case:
    name: str
    size: int
    # Both may use `n`, the size. Only `work` is measured.
    work: str | Callable[[int], str]
    setup: str = ""


def repeated(piece: str, start: str = "", end: str = "") -> Callable[[int], str]:
    """Source of n pieces, each with its own number in the place of #."""
    return lambda count: start + "".join(piece.replace("#", str(i)) for i in range(count)) + end


def records(count: int) -> list[dict[str, object]]:
    return [
        {"id": i, "name": f"user {i}", "score": i / 7, "tags": ["a", str(i)]} for i in range(count)
    ]


ROWS = "rows = [{'id': i, 'name': f'user {i}', 'tags': ['é', i / 7]} for i in range(n)]\n"
LOG = (
    "import re\nlog = ''.join(f'{i} é WARN user{i}@mail.example took {i}ms\\n' for i in range(n))\n"
)
WORDS = "import re\nwords = [f'w{i * 7919}x' for i in range(n)]\n"
ORDERED = "from collections import OrderedDict\ntable = OrderedDict.fromkeys(range(n))"

CASES = [
    Case("Source: functions", 2_000, repeated("def f#(a, b=#):\n return [a + x for x in b]\n")),
    Case("Source: a literal of records", 5_000, repeated("{'id': #, 'v': 'x#'},", "x = [", "]")),
    Case("Source: variables of a function", 10_000, repeated(" v# = #\n", "def f():\n", "f()")),
    Case("Source: `elif` branches", 5_000, repeated("elif n == -#: 0\n", "if not n: 0\n")),
    Case("Source: a chain of calls", 10_000, repeated(".strip('#')", "x = ''")),
    Case(
        "JSON: `loads` of records", 10_000, "x = json.loads(text)", ROWS + "text = json.dumps(rows)"
    ),
    Case(
        "JSON: `dumps`, indented and sorted",
        10_000,
        "x = json.dumps(rows, indent=2, sort_keys=True)",
        ROWS,
    ),
    Case(
        "JSON: one object's keys",
        20_000,
        "x = json.loads(text)",
        "text = json.dumps({i: i for i in range(n)})",
    ),
    Case(
        "JSON: `default` for each item",
        20_000,
        "x = json.dumps(items, default=str)",
        "items = [1j] * n",
    ),
    Case("Tools: records in a result", 10_000, "x = fetch()"),
    Case("Tools: records in an argument", 10_000, "count(rows)", ROWS),
    Case("Tools: calls", 10_000, "for i in range(n): count('ab')"),
    Case(
        "Containers: a list is built and sorted",
        100_000,
        "x = sorted(str(i * 7919 % n) for i in range(n))",
    ),
    Case("Containers: a dict of tuples", 50_000, "x = {(i, i): i for i in range(n)}"),
    Case("Containers: a set is filled and emptied", 100_000, "x = set(range(n))\nwhile x: x.pop()"),
    Case(
        "Containers: one key comes and goes",
        50_000,
        "for i in range(n): table[-1] = i; del table[-1]",
        "table = dict.fromkeys(range(n))",
    ),
    Case(
        "Containers: a dict as a queue",
        50_000,
        "while table: del table[next(iter(table))]",
        "table = dict.fromkeys(range(n))",
    ),
    Case(
        "Containers: `move_to_end`, both ways",
        50_000,
        "for i in range(n): table.move_to_end(i, last=i % 2)",
        ORDERED,
    ),
    Case(
        "Containers: a str grows and is indexed",
        100_000,
        "x = ''\nfor i in range(n): x += 'é'\nfor i in range(n): x[i]",
    ),
    Case(
        "Regex: `findall` in lines",
        10_000,
        r"x = re.findall(r'(\w+)@([\w.]+) took (\d+)', log)",
        LOG,
    ),
    Case(
        "Regex: `sub` with a function",
        10_000,
        r"x = re.sub(r'\d+', lambda m: str(m.start()), log)",
        LOG,
    ),
    Case(
        "Regex: RE2 on `(a+)+$`, by characters",
        100_000,
        "assert not re.match(r'(a+)+$', 'a' * n + '!')",
        "import re",
    ),
    Case("Regex: words in one pattern", 2_000, "x = re.compile('|'.join(words))", WORDS),
    Case(
        "Regex: two such patterns take turns",
        1_000,
        "for i in range(1000): one.match('-'), two.match('-')",
        WORDS + "one, two = re.compile('|'.join(words)), re.compile('|'.join(words[1:]))",
    ),
]


def resident_megabytes(field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) / 1024


def measure_here(case: Case, size: int) -> tuple[float, float]:
    """Milliseconds and megabytes."""
    result = records(size) if "fetch" in str(case.work) else []

    def fetch() -> list[dict[str, object]]:
        return result

    def count(items: object) -> int:
        return 1

    limits = cloche.Limits(time=60, tool_calls=size)
    session = cloche.Session([fetch, count], limits=limits)
    work = case.work if isinstance(case.work, str) else case.work(size)

    def run(source: str) -> None:
        outcome = session.run(source)
        if not outcome.ok:
            sys.exit(f"{case.name}: {outcome.text}")

    run(f"import json\nn = {size}\n{case.setup}")
    # This has Linux count the peak afresh.
    Path("/proc/self/clear_refs").write_text("5")
    before, start = resident_megabytes("VmRSS"), time.process_time()
    run(work)
    return (time.process_time() - start) * 1e3, resident_megabytes("VmHWM") - before


def measure(index: int, size: int) -> list[float]:
    command = [sys.executable, __file__, "--one", str(index), str(size)]
    runs: list[list[float]] = [json.loads(subprocess.check_output(command)) for _ in range(RUNS)]
    return min(runs)


def main(words: list[str]) -> int:
    if words[:1] == ["--one"]:
        print(json.dumps(measure_here(CASES[int(words[1])], int(words[2]))))
        return 0
    print("| Job | Usual size | ms | At ten times | MB | At ten times |")
    print("|---|--:|--:|--:|--:|--:|")
    steep = []
    for index, case in enumerate(CASES):
        if words and not any(word in case.name for word in words):
            continue
        ms, mb = measure(index, case.size)
        more_ms, more_mb = measure(index, 10 * case.size)
        print(
            f"| {case.name} | {case.size:,} | {ms:.1f} | {more_ms:.1f} | {mb:.1f} | {more_mb:.1f} |",
            flush=True,
        )
        if more_ms > STEEPEST * ms or more_mb > STEEPEST * max(mb, SMALLEST_MEGABYTES):
            steep.append(case.name)
    for name in steep:
        print(f"Grows too fast: {name}", file=sys.stderr)
    return 1 if steep else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
