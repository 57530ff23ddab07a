"""Runs leave nothing behind. CLOCHE_TEST_RUNS sets how many there are."""

import asyncio
import gc
import os
import sys
from pathlib import Path

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")

RUNS = int(os.environ.get("CLOCHE_TEST_RUNS", "2000"))
STATM = Path("/proc/self/statm")
PAYLOAD = "x" * 20_000


class Escalate(Exception):
    pass


def echo(value: object) -> object:
    return value


def broken(reason: str) -> None:
    raise (Escalate if reason == "escalate" else ValueError)(PAYLOAD)


async def later(value: list[str]) -> list[str]:
    await asyncio.sleep(0)
    return value


TOOLS = cloche.Tools(
    echo,
    broken,
    later,
    cloche.tool(echo, name="gated", pause=True),
    cloche.tool(echo, name="answer", ends_run=True),
    propagate=[Escalate],
)
CELLS = [
    ("print(text)\necho([text, echo(handle), echo(1)])", "ok"),
    ("broken('fail')", "error"),
    ("broken(text, 2)", "error"),
    ("while True: echo(text)", "stopped"),
    ("text * 10**9", "stopped"),
    ("await later([text])", "ok"),
    ("gated(text)", "paused"),
    ("answer(text)", "ok"),
    ("broken('escalate')", "raised"),
]


def run_many(count):
    for number in range(count):
        code, expected = CELLS[number % len(CELLS)]
        session = cloche.Session(TOOLS, limits=cloche.Limits(tool_calls=3))
        try:
            result = session.run(code, {"text": PAYLOAD, "handle": object()})
        except Escalate:
            assert expected == "raised"
            continue
        assert (result.status, bool(result.text)) == (expected, True)
        if result.pending and number % 2:
            assert session.resume({result.pending[0].id: cloche.Approve()}).ok


def footprint():
    gc.collect()
    # Python's attribute cache holds on to a varying number of names.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    return int(STATM.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE"), sys.getallocatedblocks()


@pytest.mark.skipif(not STATM.exists(), reason="reads the resident size from /proc")
def test_many_runs_leave_memory_flat():
    run_many(1000)
    resident, blocks = footprint()
    run_many(RUNS)
    resident_after, blocks_after = footprint()
    assert resident_after - resident < 4 << 20
    # Python itself allocates some blocks for each function that turns hot.
    assert blocks_after - blocks < 1000
