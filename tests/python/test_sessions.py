"""Cells by session id, in one process. Two `Sessions` on one store stand for two hosts."""

import asyncio
import contextlib
import contextvars
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cloche
import pytest
from cloche import Approve, Deny, Limits, Sessions, SnapshotError
from cloche.stores import BusyError, MemoryStore
from store_faults import PATIENCE, Intercepted, wait_until


class Awaited:
    """Calls the async twin of each method."""

    def __init__(self, sessions):
        self._sessions = sessions

    def __getattr__(self, name):
        method = getattr(self._sessions, f"a{name}")
        return lambda *args, **keywords: asyncio.run(method(*args, **keywords))


class Escape(Exception):
    pass


@pytest.fixture
def store():
    return MemoryStore()


@pytest.fixture
def paid():
    return []


@pytest.fixture
def tools(paid):
    def pay(amount: int) -> int:
        paid.append(amount)
        return amount

    async def double(number: int) -> int:
        return 2 * number

    def escape():
        raise Escape

    gated = cloche.tool(pay, pause=lambda call: call.args["amount"] > 100)
    return cloche.Tools(gated, double, escape, propagate=[Escape])


@pytest.fixture(params=["sync", "async"])
def host(request, store, tools):
    """Makes a `Sessions` with nothing in memory."""
    wrap = Awaited if request.param == "async" else lambda sessions: sessions
    return lambda **options: wrap(Sessions(store, tools, **options))


def approve(calls):
    return {call.id: Approve() for call in calls}


def test_a_session_goes_from_host_to_host(host):
    first, second = host(), host()
    assert first.run("a", "numbers = iter(range(n))\nnext(numbers)", {"n": 5}).value == 0
    assert second.run("a", "await double(next(numbers))").value == 2
    assert first.run("a", "next(numbers)").value == 2
    assert second.run("b", "numbers").error.type == "NameError"
    assert list(second.variables("a")) == ["n", "numbers"]
    assert second.complete("a", "print(numb") == ["numbers"]
    assert first.list() == ["a", "b"]


def test_variables_are_saved_however_a_cell_ends(host):
    assert host().run("a", "x = 1\n1 / 0").status == "error"
    assert host().run("a", "y = 2\nwhile True: pass", limits=Limits(steps=999)).status == "stopped"
    with pytest.raises(Escape):
        host().run("a", "z = 3\nescape()")
    assert host().run("a", "x, y, z").value == (1, 2, 3)


def test_a_pause_is_resumed_elsewhere_and_only_once(host, paid):
    first = host()
    calls = first.run("a", "print('before')\npay(1) + pay(500)").pending
    assert host().pending("a") == calls != []
    result = host().resume("a", approve(calls))
    assert (result.value, result.stdout) == (501, "before\n")
    with pytest.raises(RuntimeError, match="not paused"):
        first.resume("a", approve(calls))
    assert (paid, first.pending("a")) == ([1, 500], [])


def test_a_refused_request_leaves_the_pause(host, paid):
    sessions = host()
    calls = sessions.run("a", "pay(500)", fork=True).pending
    with pytest.raises(RuntimeError, match="is paused"):
        sessions.run("a", "1", fork=True)
    with pytest.raises(ValueError, match="no pending call"):
        sessions.resume("a", {"other": Approve()})
    assert host().resume("a", {calls[0].id: Deny("no")}).error.type == "PermissionError"
    assert paid == []


def test_abandon_keeps_the_variables(host, paid):
    host().run("a", "x = 1\npay(500)")
    host().abandon("a")
    host().abandon("a")
    assert (host().run("a", "x").value, paid) == (1, [])


def test_a_fork_goes_its_own_way_with_its_own_call_ids(host):
    sessions = host()
    (call,) = sessions.run("a", "xs = []\nxs.append(pay(500))").pending
    sessions.fork("a", "b")
    (copy,) = sessions.pending("b")
    assert copy.id != call.id and copy.args == call.args
    sessions.resume("a", {call.id: cloche.Return(1)})
    sessions.resume("b", {copy.id: cloche.Return(2)})
    for taken in ("a", "b"):
        with pytest.raises(ValueError, match=f"session '{taken}' already"):
            sessions.fork("a", taken)
    assert [sessions.run(id, "xs").value for id in "ab"] == [[1], [2]]


def test_a_cell_on_a_fork_is_kept_only_if_it_succeeds(host):
    sessions = host()
    first = sessions.run("a", "xs = [pay(1)]")
    failed = sessions.run("a", "xs.append(pay(2))\nlost = 1\n1 / 0", fork=True)
    assert failed.text.splitlines()[1:] == [
        "Already done, do not repeat: pay(amount=2) at line 1.",
        "Still defined: xs (list of 1).",
    ]
    with pytest.raises(Escape):
        sessions.run("a", "xs.append(0)\nescape()", fork=True)
    kept = sessions.run("a", "xs.append(pay(3))", fork=True)
    assert host().run("a", "xs").value == [1, 3]
    assert len({result.calls[0].id for result in (first, failed, kept)}) == 3


def test_an_interrupted_cell_on_a_fork_does_not_claim_to_have_kept_anything(store):
    sessions = Sessions(store, {"stop": lambda: sessions.interrupt("a")})
    result = sessions.run("a", "x = 1\nstop()\nwhile True: pass", fork=True)
    assert (result.stopped_by, sessions.variables("a")) == ("interrupt", {})
    assert result.text.splitlines()[1] == "The variables are back as they were last saved."


@pytest.mark.parametrize(
    "decision, left", [(Approve(), [0, 500, 600]), (Deny(), []), (None, [])], ids=repr
)
def test_a_cell_on_a_fork_may_pause(host, decision, left):
    host().run("a", "xs = []")
    result = host().run("a", "xs.append(0)\nxs.append(pay(500))\nxs.append(pay(600))", fork=True)
    (call,) = host().resume("a", approve(result.pending)).pending
    if decision is None:
        host().abandon("a")
    else:
        host().resume("a", {call.id: decision})
    assert host().run("a", "xs").value == left


def test_delete_leaves_nothing(host, store):
    first = host()
    first.run("a", "x = 1")
    assert (host().delete("a"), host().delete("a"), store.list()) == (True, False, [])
    assert first.run("a", "x").error.type == "NameError"


def test_only_run_makes_a_session(host, store):
    sessions = host()
    requests = {"resume": [{}], "fork": ["b"], "complete": ["x"]}
    for name in ("resume", "pending", "abandon", "variables", "fork", "complete"):
        with pytest.raises(KeyError, match="there is no session 'a'"):
            getattr(sessions, name)("a", *requests.get(name, []))
    assert (sessions.interrupt("a"), store.list()) == (False, [])


def test_each_cell_streams_to_its_own_callback(host):
    default, own = [], []
    sessions, quiet = host(on_print=lambda _, text: default.append(text)), host()
    sessions.run("a", "print(1)")
    sessions.run("a", "print(2)", on_print=lambda _, text: own.append(text))
    sessions.run("a", "print(3)")
    quiet.run("a", "print(4)")
    calls = quiet.run("a", "print(5)\npay(500)\nprint(6)").pending
    quiet.resume("a", approve(calls), on_print=lambda _, text: own.append(text))
    quiet.run("a", "print(7)")
    assert ("".join(default), "".join(own)) == ("1\n3\n", "2\n6\n")


def test_the_options_hold_after_a_load(host):
    seen = []
    options = {"limits": Limits(steps=9999), "on_call": seen.append, "now": 86400}
    host(**options).run("a", "x = 1")
    sessions = host(modules=iter(["time"]), max_idle=0, **options)
    assert sessions.run("a", "import time\npay(1), time.time()").value == (1, 86400)
    assert sessions.run("a", "import json").error.type == "ModuleNotFoundError"
    assert sessions.run("a", "while True: pass").stopped_by == "steps"
    assert [call.name for call in seen] == ["pay"]


def test_a_seeded_session_draws_the_same_numbers_in_memory_or_loaded(host):
    code = "import random\nrandom.random()"
    plain, sessions = cloche.Session(seed=7), host(seed=7, max_idle=0)
    expected = [plain.run(code).value for _ in range(3)]
    assert [sessions.run("a", code).value for _ in range(3)] == expected


def test_a_session_that_filled_its_memory_can_still_be_freed(host):
    sessions = host(limits=Limits(memory="2MB"), max_idle=0)
    code = "big = []\nwhile True: big.append(str(len(big)) * 1000)"
    assert sessions.run("a", code).stopped_by == "memory"
    assert sessions.run("a", "del big").ok


def test_filling_the_memory_again_and_again_leaves_a_session_that_loads(host):
    sessions = host(limits=Limits(memory="1MB"), max_idle=0)
    sessions.run("a", "x = 1")
    for n in range(10):
        result = sessions.run("a", f"b{n} = []\nwhile True: b{n}.append(str(len(b{n})) * 99)")
        assert result.stopped_by == "memory"
    assert sessions.run("a", "del b0\nx, len(b9) > 0").value == (1, True)


@pytest.mark.parametrize("end", ["1", "pay(500)", "escape()"])
def test_what_only_a_cells_own_limit_had_room_for_is_not_saved(host, paid, end):
    sessions, small = host(limits=Limits(memory="1MB")), Limits(memory="1MB")
    sessions.run("a", "x = 1")
    with pytest.raises(Escape) if end == "escape()" else contextlib.nullcontext():
        code = f"x = 'a' * 5_000_000\npay(5)\n{end}"
        result = sessions.run("a", code, limits=Limits(memory="32MB"))
        assert (result.stopped_by, result.value, result.pending) == ("memory", None, [])
        assert "too large to be loaded" in result.text
        assert "do not repeat: pay(amount=5) at line 2." in result.text
    assert sessions.run("a", "x").value == host(limits=small).run("a", "x").value == 1
    assert paid == [5]


def test_names_complete_in_a_paused_session(host):
    sessions = host()
    (call,) = sessions.run("a", "amount = 500\npay(amount)").pending
    assert sessions.complete("a", "amo") == ["amount"]
    assert sessions.pending("a") == [call]


def test_a_stores_class_is_not_a_store():
    with pytest.raises(TypeError, match="not the class MemoryStore"):
        Sessions(MemoryStore)


def test_tools_see_the_callers_context(host, tools):
    user = contextvars.ContextVar("user")
    tools.add(cloche.tool(lambda: user.get(), name="who"))
    user.set("amber")
    assert host().run("a", "who()").value == "amber"


def test_a_key_is_needed_to_read_and_binds_the_id(host, store):
    host(key=b"right").run("a", "x = 1")
    host().run("plain", "x = 2")
    store.save("session:b", store.load("session:a")[0], None)
    for key, id, cause in [
        (None, "a", "saved with a key"),
        (b"wrong", "a", "another key"),
        (b"right", "plain", "without a key"),
        (b"right", "b", "altered"),
    ]:
        with pytest.raises(SnapshotError, match=cause):
            host(key=key).run(id, "x = 3")
    assert host(key="right").run("a", "x").value == 1


def test_a_session_expires(host):
    sessions = host(ttl=0.01)
    sessions.run("a", "x = 1")
    wait_until(lambda: sessions.list() == [])
    assert sessions.run("a", "x").error.type == "NameError"


def test_a_session_that_expires_under_its_cell_is_saved_all_the_same(store):
    def expire():
        store.delete("session:a", store.load("session:a")[1])

    sessions = Sessions(store, [expire], ttl=3600)
    sessions.run("a", "x = 1")
    sessions.run("a", "expire()\nx += 1")
    assert Sessions(store).run("a", "x").value == 2


def test_only_the_latest_idle_sessions_stay_in_memory(store, monkeypatch):
    loads, load = [], cloche.Session.load

    def counted(*args, **options):
        loads.append(args)
        return load(*args, **options)

    def is_loaded(id):
        loads.clear()
        assert sessions.run(id, "name").value == id
        return bool(loads)

    monkeypatch.setattr(cloche.Session, "load", counted)
    sessions = Sessions(store, max_idle=2)
    for id in "abc":
        sessions.run(id, "", {"name": id})
    assert [is_loaded(id) for id in "cbabc"] == [False, False, True, False, True]
    Sessions(store).run("c", "1")
    assert [is_loaded(id) for id in "cc"] == [True, False]
    sessions.close()
    assert is_loaded("c")


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_a_running_cell_is_seen_as_last_saved_and_can_be_interrupted(host, store, where):
    sessions, started = host(lease=PATIENCE, wait=0), threading.Event()
    other = sessions if where == "here" else host(wait=0)
    sessions.run("a", "x = 1")
    with ThreadPoolExecutor(1) as pool:
        code, limits = "x = 2\nprint()\nwhile True: pass", Limits(time=PATIENCE)
        cell = pool.submit(
            sessions.run, "a", code, limits=limits, on_print=lambda *_: started.set()
        )
        assert started.wait(PATIENCE)
        with pytest.raises(BusyError, match="'a' is in use"):
            other.run("a", "x = 3")
        other.fork("a", "b")
        assert (other.run("b", "x").value, other.pending("a")) == (1, [])
        assert other.interrupt("a")
        assert cell.result().stopped_by == "interrupt"
    assert not other.interrupt("a")
    assert other.run("a", "x").value == 2


def test_an_interrupt_while_the_session_loads_is_not_forgotten(store):
    def interrupt_early(method, id):
        if (method, id) == ("load", "session:a"):
            assert sessions.interrupt("a")

    sessions = Sessions(Intercepted(store, interrupt_early), limits=Limits(time=PATIENCE))
    assert sessions.run("a", "while True: pass").stopped_by == "interrupt"


def test_on_start_comes_once_the_cell_can_be_interrupted(store, tools):
    def interrupt():
        assert sessions.interrupt("a")

    sessions = Sessions(store, tools, limits=Limits(time=PATIENCE))
    assert sessions.run("a", "while True: pass", on_start=interrupt).stopped_by == "interrupt"
    calls = sessions.run("a", "pay(500)").pending
    result = asyncio.run(sessions.aresume("a", approve(calls), on_start=interrupt))
    assert (result.stopped_by, result.unknown_calls) == ("interrupt", [])


def test_async_cells_of_one_id_run_in_order_and_leave_the_loop_free(store):
    def off_the_loop(method, id):
        assert threading.current_thread() is not threading.main_thread()

    async def echo(value):
        assert threading.current_thread() is threading.main_thread()
        return value

    async def main():
        sessions = Sessions(Intercepted(store, off_the_loop), [echo], wait=None)
        cells = ["xs = []", *(f"xs.append(await echo({n}))" for n in range(20)), "xs"]
        return await asyncio.gather(*(sessions.arun("a", code) for code in cells))

    assert asyncio.run(main())[-1].value == list(range(20))


def test_a_cancelled_waiter_never_runs(store):
    async def main():
        go_on = asyncio.Event()
        sessions = Sessions(store, {"hold": go_on.wait}, wait=None)
        first = asyncio.ensure_future(sessions.arun("a", "x = 1\nawait hold()"))
        waiters = [
            asyncio.ensure_future(each)
            for each in (sessions.arun("a", "x = 2"), sessions.adelete("a"))
        ]
        await asyncio.sleep(0)
        for waiter in waiters:
            waiter.cancel()
        await asyncio.wait(waiters)
        go_on.set()
        await first
        return await sessions.arun("a", "x")

    assert asyncio.run(main()).value == 1


def test_isolated_sessions_keep_their_state_through_eviction(store, tools, paid):
    async def client(sessions, id):
        await sessions.arun(id, "", {"name": id})
        calls = (await sessions.arun(id, "pay(500), name")).pending
        return (await sessions.aresume(id, approve(calls))).value

    async def main():
        sessions = Sessions(store, tools, isolation="process", max_idle=1)
        try:
            return await asyncio.gather(*(client(sessions, id) for id in "abc"))
        finally:
            sessions.close()

    assert asyncio.run(main()) == [(500, id) for id in "abc"]
    assert paid == [500] * 3


def test_the_death_of_a_worker_loses_no_more_than_its_cell(store, tools, monkeypatch):
    def remembered(*args, **options):
        loaded.append(load(*args, **options))
        return loaded[-1]

    def kill_worker():
        pid = loaded[-1]._sandbox.worker_pid()
        assert pid > 0
        os.kill(pid, signal.SIGKILL)

    loaded, load = [], cloche.Session.load
    monkeypatch.setattr(cloche.Session, "load", remembered)
    tools.add(kill_worker)
    calls = Sessions(store, tools).run("a", "x = pay(500)").pending
    sessions = Sessions(store, tools, isolation="process")
    assert sessions.pending("a") == calls
    kill_worker()
    assert sessions.resume("a", approve(calls)).ok
    result = sessions.run("a", "x = y = 0\nkill_worker()")
    assert result.stopped_by == "crash"
    assert "back as they were" in result.text and "Still defined: x (int)." in result.text
    assert sessions.run("a", "x").value == 500
    sessions.close()


@pytest.mark.parametrize("id", ["", "a\nb", "a\0", "\ud800", "x" * 257, 7, None, b"a"], ids=ascii)
def test_a_bad_id_is_refused(host, store, id):
    with pytest.raises((TypeError, ValueError), match="a session's id must be"):
        host().run(id, "1")
    assert store.list() == []


@pytest.mark.parametrize(
    "options",
    [{"ttl": 0}, {"wait": -1}, {"lease": None}, {"max_idle": -1}, {"key": b""}, {"key": 7}]
    + [{"store": {}}, {"limits": 3}, {"modules": "json"}, {"limit": None}],
    ids=repr,
)
def test_a_bad_option_is_refused_at_once(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        Sessions(**{"store": "memory:", **options})


def test_the_default_store_is_the_users_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    Sessions().run("../Work", "x = 1")
    assert Sessions(tmp_path / "cloche" / "sessions").list() == ["../Work"]


def test_importing_cloche_imports_no_store():
    code = """
import sys, cloche
assert "cloche.stores" not in sys.modules
assert cloche.SessionStore is cloche.stores.SessionStore and cloche.Sessions("memory:").list() == []
assert "redis" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.filterwarnings("error")
def test_a_handle_ends_with_its_cell_also_where_the_session_stays_in_memory(store):
    used = []
    tools = {"lock": lambda: threading.Lock(), "use": used.append}
    sessions = Sessions(store, tools | {"ask": cloche.tool(abs, pause=True)})
    assert sessions.run("a", "held = lock()\nuse(held)").ok
    assert "dropped its object" in sessions.run("a", "use(held)").error.message
    (call,) = sessions.run("a", "(lambda local: (ask(1), use(local)))(lock())").pending
    assert "dropped its object" in sessions.resume("a", {call.id: Approve()}).error.message
    assert len(used) == 1


def test_a_wrong_argument_leaves_no_session(store):
    sessions = Sessions(store)
    with pytest.raises(TypeError, match="code must be str"):
        sessions.run("a", None)
    with pytest.raises(ValueError, match="cannot be the name"):
        sessions.run("a", "1", {"a b": 1})
    with pytest.raises(TypeError, match="on_start must be a plain function"):
        asyncio.run(sessions.arun("a", "1", on_start=asyncio.Event().wait))
    assert sessions.list() == []
