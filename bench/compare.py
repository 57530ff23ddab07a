#!/usr/bin/env python3
"""Runs cloche beside CPython, pydantic-monty and MicroPython, and prints Markdown tables."""

import argparse
import json
import os
import platform
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import chart
import embedded
from peers import CLOCHE, CPYTHON, ROOT, Peer, find_peers, install_peers

WORKLOADS = ROOT / "bench" / "workloads"
CORE = frozenset(
    {"allocation", "calls", "floats", "generators", "grid_search", "group_records"}
    | {"json_round_trip", "objects", "regex_logs", "sort_keys", "text", "top_level_loop"}
)
GNU_TIME = Path("/usr/bin/time")
STARTS_PER_RUN = 10
# An embedding case also makes its data and runs more than once, so it gets this many time-outs.
EMBEDDED_PATIENCE = 4
# A peer other than cloche and CPython does not repeat a workload that has had this many seconds.
REPEAT_BUDGET = 1.5


@dataclass
class Figure:
    """The best of one peer's runs of one case, or why there is none."""

    seconds: float = float("inf")
    peak_bytes: int | None = None
    spent: float = 0.0
    failure: str | None = None

    def add(self, seconds: float, peak_bytes: int | None = None) -> None:
        self.seconds = min(self.seconds, seconds)
        self.spent += seconds
        if peak_bytes is not None:
            self.peak_bytes = max(self.peak_bytes or 0, peak_bytes)


Row = dict[str, Figure]  # by peer
Rows = dict[str, Row]  # by case


class Failure(Exception):
    """A peer gave no right answer. The message goes into the table."""


def execute(command: Sequence[str], timeout: float) -> tuple[float, str]:
    """The seconds that a command takes, and what it prints."""
    # A pipe's end wakes us at once, where waiting for the exit with a time-out would poll.
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        assert process.stdout is not None
        signal.setitimer(signal.ITIMER_REAL, timeout)
        try:
            output = process.stdout.read()
            process.wait()
        except TimeoutError:
            raise Failure(f"over {timeout:g} s") from None
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        raise Failure("cannot run it")
    return time.perf_counter() - start, output.decode(errors="replace")


def on_alarm(*_: object) -> None:
    raise TimeoutError


def run_program(peer: Peer, file: Path, figure: Figure, timeout: float, weigh: bool) -> None:
    """Adds a run of `file` to `figure`, if it prints what the .out file beside it holds."""
    if peer.command is None:
        figure.failure = "not installed"
    if peer.command is None or figure.failure:
        return
    # A child of this process would start from our own peak. One of GNU time starts from little.
    weigh = weigh and sys.platform == "linux" and GNU_TIME.exists()
    with tempfile.NamedTemporaryFile("r") as peak:
        wrapper = [str(GNU_TIME), "-f", "%M", "-o", peak.name] if weigh else []
        try:
            seconds, output = execute([*wrapper, *peer.command, str(file)], timeout)
            if output != file.with_suffix(".out").read_text("utf-8"):
                raise Failure("other output")
            figure.add(seconds, int(peak.read()) * 1024 if weigh else None)
        except Failure as failure:
            figure.failure = str(failure)


def measure_workloads(peers: list[Peer], files: list[Path], runs: int, timeout: float) -> Rows:
    rows: Rows = {}
    for file in files:
        print(file.stem, file=sys.stderr)
        row = rows[file.stem] = {peer.name: Figure() for peer in peers}
        for _ in range(runs):
            for peer in peers:
                if peer.name in (CLOCHE, CPYTHON) or row[peer.name].spent < REPEAT_BUDGET:
                    run_program(peer, file, row[peer.name], timeout, weigh=True)
    return rows


def measure_process_start(
    peers: list[Peer], source_for: Callable[[Peer], str], printed: str, runs: int, timeout: float
) -> Row:
    row = {peer.name: Figure() for peer in peers}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "start.py")
        file.with_suffix(".out").write_text(printed)
        for _ in range(runs * STARTS_PER_RUN):
            for peer in peers:
                file.write_text(source_for(peer))
                run_program(peer, file, row[peer.name], timeout, weigh=False)
    return row


def imports_or_nothing(peer: Peer) -> str:
    return "import asyncio, dataclasses\n" if peer.name == CLOCHE else "pass\n"


def measure_embedded(peers: list[Peer], programs: Path, runs: int, timeout: float) -> Rows:
    rows: Rows = {}
    for case, title in embedded.TITLES.items():
        print(title, file=sys.stderr)
        row = rows[title] = {peer.name: Figure(failure=peer.why_not_embedded) for peer in peers}
        for _ in range(runs):
            for peer in peers:
                figure = row[peer.name]
                if figure.failure:
                    continue
                command = [str(peer.host), embedded.__file__, peer.name, case, str(programs)]
                try:
                    seconds = json.loads(execute(command, timeout * EMBEDDED_PATIENCE)[1])
                    if isinstance(seconds, str):
                        raise Failure(seconds)
                    figure.add(seconds)
                except Failure as failure:
                    figure.failure = str(failure)
    return rows


def speedup(row: Row, peer: str) -> float | None:
    if row[peer].failure or row[CPYTHON].failure:
        return None
    return row[CPYTHON].seconds / row[peer].seconds


def memory_ratio(row: Row, peer: str) -> float | None:
    ours, base = row[peer].peak_bytes, row[CPYTHON].peak_bytes
    return ours / base if ours and base and not row[peer].failure else None


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def times(ratio: float) -> str:
    return f"{ratio:.2f}×" if ratio >= 0.1 else f"{ratio:.2g}×"


def time_cell(row: Row, peer: str) -> str:
    ratio = None if peer == CPYTHON else speedup(row, peer)
    suffix = f" ({times(ratio)})" if ratio else ""
    return row[peer].failure or duration(row[peer].seconds) + suffix


def memory_cell(row: Row, peer: str) -> str:
    peak = row[peer].peak_bytes
    return row[peer].failure or (f"{peak / 2**20:.1f} MB" if peak else "not measured")


def mean_cell(ratios: list[float | None]) -> str:
    known = [ratio for ratio in ratios if ratio]
    if not known:
        return "none"
    share = "" if len(known) == len(ratios) else f" ({len(known)} of {len(ratios)})"
    return f"**{times(statistics.geometric_mean(known))}**{share}"


def print_table(
    title: str,
    rows: Rows,
    cell: Callable[[Row, str], str],
    ratio: Callable[[Row, str], float | None] | None = None,
) -> None:
    def line(head: str, cells: Iterable[str]) -> None:
        print("|", " | ".join([head, *cells]), "|")

    names = list(next(iter(rows.values())))
    print(f"\n### {title}\n")
    line("", names)
    line("---", ["--:"] * len(names))
    for case, row in rows.items():
        line(case, (cell(row, name) for name in names))
    if ratio:
        means = (mean_cell([ratio(row, name) for row in rows.values()]) for name in names)
        line("**Geometric mean**", means)


def processor() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else ():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def chart_of(groups: dict[str, Rows], peers: list[Peer]) -> str:
    names = [peer.name for peer in peers if peer.command and peer.name != CPYTHON]

    def bars(row: Row) -> list[float | str]:
        return [speedup(row, name) or row[name].failure or "no baseline" for name in names]

    panels = {
        title: {case: bars(row) for case, row in rows.items()} for title, rows in groups.items()
    }
    return chart.draw("Speed as a multiple of CPython's: longer is faster", names, panels)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", help="names in bench/workloads (default: all)")
    add("--install", action="store_true", help="first install the peers under .tools/")
    add("--runs", type=int, default=3, help="runs of each case, of which the best counts (3)")
    add("--timeout", type=float, default=6.0, help="seconds for one run (6)")
    add("--only", choices=["workloads", "embedding"], help="leave the other part out")
    add("--cloche", default=str(ROOT / "build" / "cloche"), help="the command (build/cloche)")
    add("--python", default=sys.executable, help="a Python with the cloche package (this one)")
    add("--cpython", help="CPython 3.14")
    add("--monty-python", help="a Python with the pydantic-monty package")
    add("--micropython", help="the micropython command")
    add("--programs", type=Path, default=ROOT / "bench" / "codemode", help="what to compile")
    add("--chart", type=Path, help="where the chart goes (docs/speed.svg, if all workloads run)")
    arguments = parser.parse_args()
    if arguments.runs < 1 or not arguments.timeout > 0:
        parser.error("--runs and --timeout must be positive")
    if not any(arguments.programs.glob("*.py")):
        parser.error(f"there are no programs in {arguments.programs}")
    for name in arguments.workloads:
        if not (WORKLOADS / f"{name}.py").exists():
            parser.error(f"there is no workload {name!r} in {WORKLOADS}")
    return arguments


def compare_workloads(peers: list[Peer], arguments: argparse.Namespace) -> Rows:
    files = [WORKLOADS / f"{name}.py" for name in arguments.workloads]
    rows = measure_workloads(
        peers, files or sorted(WORKLOADS.glob("*.py")), arguments.runs, arguments.timeout
    )
    groups: dict[str, Rows] = {}
    for name in sorted(rows, key=lambda name: name not in CORE):
        title = "Core workloads" if name in CORE else "Workloads in other styles"
        groups.setdefault(title, {})[name] = rows[name]
    for title, group in groups.items():
        print_table(title, group, time_cell, speedup)
    print_table("Peak memory of the process", rows, memory_cell, memory_ratio)
    if arguments.chart or not files:
        path = arguments.chart or ROOT / "docs" / "speed.svg"
        path.write_text(chart_of(groups, peers), "utf-8")
    return rows


def compare_embedding(peers: list[Peer], arguments: argparse.Namespace) -> Rows:
    runs, timeout = arguments.runs, arguments.timeout
    rows = {
        "A new process prints `1 + 2`": measure_process_start(
            peers, lambda _: "print(1 + 2)\n", "3\n", runs, timeout
        ),
        "A new process imports `asyncio` and `dataclasses` (the others: `pass`)": measure_process_start(
            peers, imports_or_nothing, "", runs, timeout
        ),
    }
    rows |= measure_embedded(peers, arguments.programs, runs, timeout)
    print_table("Start-up, tool calls, data and compiling", rows, time_cell)
    return rows


def main() -> int:
    arguments = parse_arguments()
    if arguments.install:
        install_peers()
    peers = find_peers(
        arguments.cloche,
        arguments.python,
        arguments.cpython,
        arguments.monty_python,
        arguments.micropython,
    )
    signal.signal(signal.SIGALRM, on_alarm)
    print(f"{processor()}, {os.cpu_count()} cores, {platform.system()}.")
    print(", ".join(f"{peer.name} {peer.version}" for peer in peers) + ".")
    print(f"Best of {arguments.runs}. In brackets, speed as a multiple of CPython's.")
    rows: Rows = {}
    if arguments.only != "embedding":
        rows |= compare_workloads(peers, arguments)
    if arguments.only != "workloads":
        rows |= compare_embedding(peers, arguments)
    return 1 if any(row[CLOCHE].failure for row in rows.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
