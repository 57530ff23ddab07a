"""Times Session.dump and Session.load beside CPython's pickle, on the same records."""

import argparse
import pickle
import time
from collections.abc import Callable

import cloche

# The same records as in snapshot_benchmark.cpp.
SOURCE = """
rows = [
    {'id': n, 'name': f'user {n}', 'score': n / 7, 'active': n % 2 == 0, 'tags': ['new', str(n % 50)]}
    for n in range(count)
]
"""
LIMITS = cloche.Limits(time=600, memory=4 << 30)


def milliseconds(work: Callable[[], object]) -> float:
    """CPU time, without that of freeing the result."""
    started = time.process_time()
    result = work()
    elapsed = time.process_time() - started
    del result
    return elapsed * 1000


def measure(count: int, runs: int) -> str:
    session = cloche.Session(limits=LIMITS)
    session.run(f"count = {count}{SOURCE}")
    variables: dict[str, object] = {"count": count}
    exec(SOURCE, variables)  # noqa: S102
    blob, pickled = session.dump(), pickle.dumps(variables["rows"], pickle.HIGHEST_PROTOCOL)
    assert cloche.Session.load(blob, limits=LIMITS).run("len(rows)").value == count
    cases: list[Callable[[], object]] = [
        session.dump,
        lambda: pickle.dumps(variables["rows"], pickle.HIGHEST_PROTOCOL),
        lambda: cloche.Session.load(blob, limits=LIMITS),
        lambda: pickle.loads(pickled),
    ]
    rounds = [[milliseconds(case) for case in cases] for _ in range(runs)]
    times = " | ".join(f"{min(column):.1f} ms" for column in zip(*rounds, strict=True))
    return f"| {count:,} | {times} | {len(blob) / 1e6:.1f} MB | {len(pickled) / 1e6:.1f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--runs", type=int, default=5, help="of which the best counts")
    arguments = parser.parse_args()
    print("| Records | `dump` | `pickle.dumps` | `load` | `pickle.loads` | Snapshot | Pickle |")
    print("|---|---|---|---|---|---|---|")
    for count in arguments.counts:
        print(measure(count, arguments.runs))


if __name__ == "__main__":
    main()
