"""Hosts that die or freeze, and stores that fail, each at a chosen moment."""

import asyncio
import contextlib
import datetime
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import cloche
import pytest
from cloche import Approve, Opaque, Sessions
from cloche.stores import BusyError, ConflictError, MemoryStore
from store_faults import PATIENCE, Intercepted, Mortal, dies, is_renewal, wait_until

BRIEF = 0.02


@pytest.fixture
def store():
    return MemoryStore()


@pytest.fixture
def sent():
    return []


@pytest.fixture
def host(store, sent):
    """Makes a host, which dies inside the call `send("die")`."""

    def make(view=None, **options):
        mortal = Mortal(view or store)

        def send(what, *more):
            sent.append(what)
            if what == "die":
                mortal.die()

        async def fetch(what):
            send(what)

        tools = [send, fetch, cloche.tool(send, name="gated", pause=True)]
        tools.append(cloche.tool(fetch, name="held", pause=True))
        return Sessions(mortal, tools, **{"lease": BRIEF, "wait": PATIENCE, **options})

    return make


def approve(calls):
    return {call.id: Approve() for call in calls}


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("last", ["send('die')", "await fetch('die')"])
def test_a_dead_hosts_calls_are_reported_and_not_run_again(host, sent, last, is_async):
    seen, code = [], f"x = 2\nsend('first')\n{last}"
    host().run("a", "x = 1\nsend('saved')")
    doomed = host(on_call=seen.append)
    with dies():
        asyncio.run(doomed.arun("a", code)) if is_async else doomed.run("a", code)

    report = host().run("a", code)
    assert (report.status, report.stopped_by) == ("stopped", "crash")
    assert report.unknown_calls == report.calls == seen
    assert report.text.splitlines() == [
        (
            "Stopped: an earlier cell lost its host before it was saved, so this request was not"
            " carried out"
        ),
        "Started, with unknown outcome. Check whether each took effect before repeating it:",
        f"- send(what='first') at line 2, call id {seen[0].id}",
        f"- {seen[1].name}(what='die') at line 3, call id {seen[1].id}",
        "Still defined: x (int).",
    ]
    assert sent == ["saved", "first", "die"]

    result = host().run("a", "send('new')\nx")
    assert result.value == 1
    assert result.calls[0].id not in [call.id for call in seen]


@pytest.mark.parametrize("fork, left", [(False, 2), (True, 1)])
def test_an_approved_call_cannot_be_approved_again_after_a_death(host, sent, fork, left):
    host().run("a", "x = 1")
    calls = host().run("a", "x = 2\nprint('hi')\nsend('first')\ngated('die')", fork=fork).pending
    with dies():
        host().resume("a", approve(calls))
    assert host().pending("a") == []
    host().abandon("a")
    host().fork("a", "copy")
    for id in ("a", "copy"):
        report = host().resume(id, approve(calls))
        assert (report.unknown_calls, report.stdout, report.pending) == (calls, "hi\n", [])
        assert "Already done, do not repeat: send(what='first') at line 3." in report.text
        assert "interrupt" not in report.text
        assert host().run(id, "x").value == left
    assert sent == ["first", "die"]


def test_a_call_that_only_waited_for_approval_is_not_reported(host):
    with dies():
        host().run("a", "import asyncio\nawait asyncio.gather(held('x'), fetch('die'))")
    assert [call.name for call in host().run("a", "").unknown_calls] == ["fetch"]


def test_reported_arguments_are_bounded_and_hide_handles(host):
    code = "loop = []\nloop.append(loop)\nsend('x' * 10**6)\nsend(loop)\nsend(day)\nsend(secret)"
    code += "\nsend({'a': [1.5, None]})\nsend((1, 2))\nsend(10**400)\nsend('\\ud800')\nsend('die')"
    with dies():
        host().run("a", code, {"day": datetime.date(2030, 1, 2), "secret": threading.Lock()})
    report = host().run("a", "")
    large, loop, day, secret, plain, pair, number, surrogate, _ = (
        call.args["what"] for call in report.unknown_calls
    )
    assert isinstance(large, Opaque) and len(large.repr) < 600
    assert [repr(each) for each in (loop, day, pair, number)] == [
        *("[[...]]", "datetime.date(2030, 1, 2)", "(1, 2)", str(10**400))
    ]
    assert repr(secret) == "<handle to a host lock>"
    assert (plain, surrogate) == ({"a": [1.5, None]}, "\ud800")
    assert report.text.encode()


def test_of_many_calls_the_running_and_the_latest_are_listed(store):
    mortal = Mortal(store)

    async def slow():
        await asyncio.Event().wait()

    async def step(number):
        if number == 79:
            mortal.die()

    code = "import asyncio\ntask = asyncio.ensure_future(slow())\nfor n in range(80): await step(n)"
    with dies():
        Sessions(mortal, [slow, step], lease=BRIEF).run("a", code)
    report = Sessions(store).run("a", "")
    assert [call.args for call in report.unknown_calls if call.name == "step"] == [
        {"number": number} for number in range(29, 80)
    ]
    assert "- 29 earlier calls\n- slow() at line" in report.text


def test_cancelling_a_cell_counts_as_a_death_but_frees_the_id_at_once(store):
    async def main():
        async def hang():
            cell.cancel()
            await asyncio.Event().wait()

        sessions = Sessions(store, [hang], lease=PATIENCE, wait=0)
        await sessions.arun("a", "x = 1")
        cell = asyncio.ensure_future(sessions.arun("a", "x = 2\nawait hang()"))
        await asyncio.wait([cell])
        return await sessions.arun("a", "x"), await sessions.arun("a", "x")

    report, result = asyncio.run(main())
    assert ([call.name for call in report.unknown_calls], result.value) == (["hang"], 1)


def test_a_report_that_a_cancelled_caller_never_saw_is_given_to_the_next(host, store, sent):
    async def main():
        def cancel_at_the_rollback(method, id):
            # The first save only shuts the dead host out.
            if (method, id) == ("save", "session:a") and next(saves) == 2:
                loop.call_soon_threadsafe(lambda: cancelled.append(cell.cancel()))
                wait_until(lambda: cancelled)

        loop, saves, cancelled = asyncio.get_running_loop(), itertools.count(1), []
        cell = asyncio.ensure_future(host(Intercepted(store, cancel_at_the_rollback)).arun("a", ""))
        await asyncio.wait([cell])
        assert cell.cancelled()

    with dies():
        host().run("a", "send('die')")
    asyncio.run(main())
    assert [call.name for call in host().run("a", "send('again')").unknown_calls] == ["send"]
    assert host().run("a", "1").ok and sent == ["die"]


@pytest.mark.parametrize("call", ["send('x')", "await fetch('x')"])
def test_a_call_that_cannot_be_recorded_does_not_start(host, store, sent, call):
    def fail_once_running(method, id):
        if seen:
            raise OSError("the disk is full")

    seen = []
    sessions = host(Intercepted(store, fail_once_running), on_call=seen.append, lease=PATIENCE)
    with pytest.raises(OSError, match="the disk is full"):
        sessions.run("a", f"try: {call}\nexcept BaseException: pass")
    assert sent == []


def test_a_live_host_keeps_its_lease_and_a_wrong_clock_does_not(store, monkeypatch):
    def outlast():
        first = store.load("lease:a")[1]
        wait_until(lambda: store.load("lease:a")[1] != first)
        with pytest.raises(BusyError):
            Sessions(store, wait=0.05).run("a", "")

    assert Sessions(store, [outlast], lease=PATIENCE).run("a", "outlast()").ok
    mortal, now = Mortal(store), time.time()
    with monkeypatch.context() as patch, dies():
        patch.setattr(time, "time", lambda: now + 10**8)
        Sessions(mortal, [mortal.die], lease=BRIEF).run("a", "die()")
    assert Sessions(store, wait=PATIENCE).run("a", "").stopped_by == "crash"


def test_a_dead_hosts_lease_outlasts_its_session(host, store):
    calls = host().run("a", "gated('die')").pending
    with dies():
        host(ttl=BRIEF).resume("a", approve(calls))
    store.save("clock", b"", None, ttl=5 * BRIEF)
    wait_until(lambda: store.load("clock") is None)
    assert host().resume("a", approve(calls)).unknown_calls == calls


def test_a_cell_that_was_taken_over_is_stopped(host, store):
    def freeze(method, id):
        if started.is_set():
            assert thawed.wait(PATIENCE)

    started, thawed = threading.Event(), threading.Event()
    sessions = host(Intercepted(store, freeze), on_print=lambda *_: started.set())
    with ThreadPoolExecutor(1) as pool:
        cell = pool.submit(sessions.run, "a", "import time\nprint()\ntime.sleep(299)")
        assert started.wait(PATIENCE)
        host().run("a", "x = 1")
        thawed.set()
        with pytest.raises(ConflictError, match="taken over"):
            cell.result(PATIENCE)
    assert host().run("a", "x").value == 1


class Freezer:
    """Suspends a host, with its renewals, just before its use of the store number `at`."""

    def __init__(self, at):
        self.left = at
        self.frozen, self.thawed = threading.Event(), threading.Event()

    def __call__(self, method, id):
        if not is_renewal():
            self.left -= 1
        if self.left < 0:
            self.frozen.set()
            assert self.thawed.wait(PATIENCE)


@pytest.mark.parametrize("start", ["new", "saved", "after a death"])
@pytest.mark.parametrize("wakes, calls", [("during", 0), ("during", 2), ("after", 2)])
def test_a_host_that_freezes_at_any_step_cannot_harm_its_successor(
    host, store, sent, start, wakes, calls
):
    add = "log = globals().get('log', []) + [who]\nprint()\n"
    add += "for n in range(calls): send(f'{who}{n + 1}')"
    inputs = {"who": "old", "calls": calls}
    for at in itertools.count():
        id, freezer = f"s{at}", Freezer(at)
        if start != "new":
            host().run(id, "log = []")
        if start == "after a death":  # so the host that freezes is itself taking over
            mortal = Mortal(store)
            with dies():
                Sessions(mortal, lease=BRIEF).run(id, "print()", on_print=lambda *_: mortal.die())  # noqa: B023
        sent.clear()
        with ThreadPoolExecutor(1) as pool:
            old = pool.submit(host(Intercepted(store, freezer)).run, id, add, inputs)
            wait_until(lambda: old.done() or freezer.frozen.is_set())  # noqa: B023
            if old.done():
                break
            started = list(sent)
            new = overtake(host(lease=PATIENCE), id, add, freezer, old, wakes, started)
        is_old_kept = old.exception() is None
        assert is_old_kept or isinstance(old.exception(), ConflictError)
        assert new.ok and sent.count("new1") == sent.count("new2") == 1
        assert [each for each in sent if "old" in each] == (
            ["old1", "old2"][:calls] if is_old_kept else started
        )
        assert sorted(host().run(id, "log").value) == ["new"] + ["old"] * is_old_kept
    assert at >= 7 + calls


def overtake(sessions, id, code, freezer, old, wakes, started):
    def wake(*_):
        freezer.thawed.set()
        with contextlib.suppress(Exception):  # it may be waiting for this very cell
            old.result(0.1)

    options = {"on_print": wake} if wakes == "during" else {}
    try:
        result = sessions.run(id, code, {"who": "new", "calls": 2}, **options)
        if result.unknown_calls:
            assert [call.args["what"] for call in result.unknown_calls] == started
            return sessions.run(id, code, {"who": "new", "calls": 2}, **options)
        assert started == [] or sessions.run(id, "'old' in log").value
        return result
    finally:
        freezer.thawed.set()
