"""Cells, sessions and limits."""

import asyncio
import functools
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")


def test_value_and_output():
    result = cloche.run("import sys\nprint(n)\nprint('e', file=sys.stderr)\nn + 1", inputs={"n": 2})
    assert (result.status, result.value, result.stdout, result.stderr) == ("ok", 3, "2\n", "e\n")
    assert (result.error, result.stopped_by, result.calls) == (None, None, [])
    assert result.text == "2\ne\n3"
    assert result.usage.peak_memory > 0


def test_namespace():
    session = cloche.Session([len])
    session.set("orders", [1, 2])
    assert not session.run("import math\ntotal = sum(orders)\n1 / 0").ok
    assert session.variables() == {"orders": "list of 2", "total": "int"}
    assert session.get("total") == 3
    with pytest.raises(KeyError):
        session.get("sum")


@pytest.mark.parametrize(
    ("code", "limits", "stop"),
    [
        ("while True: pass", cloche.Limits(time=0.05), "time"),
        ("while True: pass", cloche.Limits(steps=1000), "steps"),
        ("'x' * 10**12", None, "memory"),
        ("while True: print('x' * 100)", cloche.Limits(output="1KB"), "output"),
        ("while True: nap(0)", cloche.Limits(tool_calls=5), "tool_calls"),
        ("nap(0.05)", cloche.Limits(wall=0.02), "wall"),
        ("import time\ntime.sleep(60)", cloche.Limits(wall=0.2), "wall"),
        ("def f(): f()\nf()", None, None),
    ],
)
def test_the_session_outlives_a_runaway(code, limits, stop):
    session = cloche.Session({"nap": time.sleep})
    result = session.run("kept = 1\n" + code, limits=limits)
    assert (result.status, result.stopped_by) == ("stopped" if stop else "error", stop)
    assert "Still defined: kept (int)" in result.text
    assert session.run("kept + 1").value == 2


def test_a_cell_overrides_only_the_limits_that_it_names():
    session = cloche.Session(limits=cloche.Limits(output=4, steps=100))
    result = session.run(
        "for _ in range(999): pass\nprint('ééé')", limits=cloche.Limits(steps=None)
    )
    assert (result.stopped_by, result.stdout) == ("output", "éé")


def test_large_inputs_count_against_the_limits():
    result = cloche.run("1", inputs={"x": "x" * 2**21}, limits=cloche.Limits(memory="1MB"))
    assert result.stopped_by == "memory"


def test_limits_are_values():
    limits = cloche.Limits(memory="1.5 mb", time=None)
    assert (limits.memory, limits.time, limits.wall) == (1536 * 1024, None, 300)
    assert pickle.loads(pickle.dumps(limits)) == limits


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda: cloche.Limits(memory="lots"), ValueError),
        (lambda: cloche.Limits(time=-1), ValueError),
        (lambda: cloche.Limits(steps="9"), TypeError),
        (lambda: cloche.run(None), TypeError),
        (lambda: cloche.run("1", limits={"time": 1}), TypeError),
        (lambda: cloche.run("1", inputs={"a b": 1}), ValueError),
        (lambda: cloche.run("1", modules="json"), TypeError),
        (lambda: cloche.run("1", tools=[lambda: 1]), ValueError),
        (lambda: cloche.Tools(len, len), ValueError),
        (lambda: cloche.Tools(errors=[int]), TypeError),
    ],
)
def test_the_callers_mistakes_raise(mistake, error):
    with pytest.raises(error):
        mistake()


def test_programs():
    program = pickle.loads(pickle.dumps(cloche.compile("n * 2")))
    assert [cloche.run(program, inputs={"n": n}).value for n in (1, "a")] == [2, "aa"]
    with pytest.raises(IndentationError) as raised:
        cloche.compile("if 1:\npass")
    assert raised.value.lineno == 2


def test_exit():
    assert cloche.run("import sys\nsys.exit(0)\n1 / 0").ok
    error = cloche.run("import sys\nsys.exit(3)").error
    assert (error.type, error.message) == ("SystemExit", "3")


def test_modules_narrow_imports():
    assert cloche.run("import math, collections.abc", modules=["math", "collections"]).ok
    error = cloche.run("import json", modules=["math"]).error
    assert error.type == "ModuleNotFoundError"
    assert error.hint == "The host does not allow 'json'. Modules here: math."


def test_now_and_seed_make_a_run_reproducible():
    code = "import random, time\ntime.sleep(0.01)\ntime.time(), random.random()"
    first, second, other = (cloche.run(code, now=1000, seed=seed).unwrap() for seed in (1, 1, 2))
    assert first == second != other
    assert first[0] == 1000.01


def test_on_print_streams_and_may_raise():
    seen = []
    cloche.run(
        "print('a')\nnote()",
        tools={"note": lambda: seen.append("note")},
        on_print=lambda *piece: seen.append(piece),
    )
    assert seen == [("stdout", "a\n"), "note"]
    session = cloche.Session(on_print=lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        session.run("while True: print(1)")
    assert session.run("2").value == 2


@pytest.fixture
def ctrl_c_raises():
    """A shell starts a background job with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("code", ["while True: pass", "import time\ntime.sleep(60)"])
def test_interrupt_and_ctrl_c(code, ctrl_c_raises):
    session = cloche.Session()
    threading.Timer(0.3, session.interrupt).start()
    assert session.run(code).stopped_by == "interrupt"
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        session.run(code)
    assert session.run("1").ok


def test_arun_shares_the_loop_and_can_be_cancelled():
    async def main():
        session = cloche.Session()
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(session.arun("n = 0\nwhile True: n += 1"), 0.05)
        return await session.arun("n > 0")

    assert asyncio.run(main()).value is True


def test_a_session_does_one_thing_at_a_time():
    session = cloche.Session({"again": lambda: session.run("1")})
    assert "running a cell already" in session.run("again()").error.message


def test_a_session_in_a_cycle_is_freed():
    class Agent:
        def __init__(self):
            self.session = cloche.Session([self.act], on_print=self.act)

        def act(self, *_):
            return self

    agent = Agent()
    assert agent.session.run("me = act()").ok
    watched = weakref.ref(agent)
    del agent
    gc.collect()
    assert watched() is None


def test_what_a_cell_frees_in_a_full_heap_is_there_for_the_next():
    session = cloche.Session(limits=cloche.Limits(memory="1MB"))
    session.run("rows = []")
    for _ in range(12):
        assert session.run("while True: rows = [rows, 'x' * 5000]").stopped_by == "memory"
    assert session.run("del rows").ok
    assert session.run("len([*range(20000)])").value == 20000


def test_other_threads_run_while_a_cell_does():
    began = threading.Event()
    session = cloche.Session({"begin": lambda: began.set()}, limits=cloche.Limits(time=60))
    results = []
    worker = threading.Thread(target=lambda: results.append(session.run("begin()\nwhile 1: pass")))
    worker.start()
    began.wait()
    assert cloche.run("sum(n for n in range(10_000))").value == 49_995_000
    with pytest.raises(RuntimeError, match="running a cell already"):
        session.run("1")
    assert repr(session) == "<Session running, 1 tool>"
    session.interrupt()
    worker.join()
    assert results[0].stopped_by == "interrupt"


def test_a_slow_sync_tool_leaves_the_loop_free_and_does_not_delay_an_interrupt():
    entered, release = threading.Event(), threading.Event()
    session = cloche.Session({"block": lambda: (entered.set(), release.wait(60))})

    async def main():
        cell = asyncio.create_task(session.arun("block()"))
        await asyncio.to_thread(entered.wait)
        session.interrupt()
        try:
            return await cell
        finally:
            release.set()

    result = asyncio.run(main())
    assert (result.stopped_by, "Cut short" in result.text) == ("interrupt", True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ord", ["ord", "orders"]),
        ("x = 1 + orders.ap", ["orders.append"]),
        ("print(math.sq", ["math.sqrt"]),
        ("crm.", ["crm.find"]),
        ("whi", ["while"]),
        ("import jso", ["json"]),
        ("import collections.a", ["collections.abc"]),
        ("missing.", []),
        ("lazy.value.", []),
        ("lazy.slow.", []),
    ],
)
def test_complete(text, expected):
    seen = []
    session = cloche.Session({"crm.find": seen.append}, on_print=lambda *piece: seen.append(piece))
    code = """
import math, time
orders, dir = [], 'shadowed'
class Lazy:
    value = property(lambda self: crm.find(1))
    slow = property(lambda self: time.sleep(60))
lazy = Lazy()
"""
    session.run(code).unwrap()
    assert (session.complete(text), seen) == (expected, [])
    assert session.run("len(orders)").value == 0


def test_the_import_is_light():
    code = """
import sys
before = set(sys.modules)
import cloche
assert cloche.run("[1 + 2]").value == [3]
print(*{"asyncio", "dataclasses", "decimal", "inspect", "uuid"} & (set(sys.modules) - before))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


def test_every_public_name_has_a_docstring():
    for name in cloche.__all__:
        assert getattr(cloche, name).__doc__, name
    for cls in (cloche.Session, cloche.Tools, cloche.Result):
        assert [
            name for name in vars(cls) if name[0] != "_" and not getattr(cls, name).__doc__
        ] == []


@pytest.mark.parametrize("key", ["lambda n: -n", "Backwards"])
def test_a_stop_during_a_sort_loses_no_items(key):
    session = cloche.Session()
    session.run(
        "class Backwards:\n"
        "    def __init__(self, n): self.n = n\n"
        "    def __lt__(self, other): return self.n > other.n"
    )
    numbers = [n * 37 % 101 for n in range(101)]
    stops = 0
    for steps in range(1, 3000, 7):
        limits = cloche.Limits(steps=steps)
        session.set("numbers", numbers)
        stops += session.run(f"numbers.sort(key={key})", limits=limits).status == "stopped"
        assert sorted(session.get("numbers")) == list(range(101))
    assert stops > 10


def test_a_closed_session_says_so():
    with cloche.Session([cloche.tool(abs, pause=True)]) as session:
        assert session.run("abs(1)").pending
    session.close()
    session.interrupt()
    assert session.pending == [] and "closed" in repr(session)
    for use in (lambda: session.run("1"), lambda: session.resume({}), session.variables):
        with pytest.raises(RuntimeError, match="this session is closed"):
            use()


def test_a_result_and_its_error_are_pickled_without_the_tools():
    result = cloche.run("print(send(to='a'))\n1 / 0", tools={"send": lambda to, cc=None: "sent"})
    with pytest.raises(cloche.ScriptError) as raised:
        result.unwrap()
    twin = pickle.loads(pickle.dumps(raised.value)).result
    assert (twin.text, twin.calls, twin.error) == (result.text, result.calls, result.error)
    assert "do not repeat: send(to='a')" in twin.text


def test_a_paused_result_is_pickled_without_its_tools_defaults():
    send = cloche.tool(lambda to, check=lambda: True: None, name="send", pause=True)
    result = cloche.Session([send]).run("send('a')")
    twin = pickle.loads(pickle.dumps(result))
    assert (twin.status, twin.pending, twin.text) == ("paused", result.pending, result.text)


async def never_awaited(*_):
    pass


@pytest.mark.parametrize(
    "options, message",
    [
        ({"on_print": True}, "on_print must be a function"),
        ({"on_print": never_awaited}, "on_print must be a plain function"),
        ({"on_call": functools.partial(never_awaited)}, "on_call must be a plain function"),
        ({"inputs": ["ab"]}, "inputs must be a dict by name, not list"),
        ({"modules": [os]}, "modules must be a list of names, and holds <module 'os'"),
        ({"now": "2030-01-01"}, "now must be a datetime"),
        ({"seed": "a"}, "seed must be an int"),
        ({"tools": [os]}, "not module: use Tools.add_module"),
        ({"tools": [[abs]]}, "not list: unpack it"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(TypeError, match=message):
        cloche.run("1", **options)


def test_names_are_read_as_in_source():
    micro = "\N{MICRO SIGN}"
    session = cloche.Session({f"to_{micro}s": lambda seconds: seconds * 10**6})
    assert session.run(f"to_{micro}s({micro})", {micro: 2}).value == 2_000_000
    assert session.get(micro) == 2
