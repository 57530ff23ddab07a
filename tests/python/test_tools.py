"""Calls from scripts to the host."""

import asyncio
import contextvars
import time

import cloche
import pytest


def echo(value, note=None):
    return value


async def slow_echo(value):
    await asyncio.sleep(0.001)
    return value


@pytest.fixture(params=["run", "arun", "run inside a loop"])
def run(request):
    async def inside_a_loop(code, **options):
        return cloche.run(code, **options)

    if request.param == "run":
        return cloche.run
    start = cloche.arun if request.param == "arun" else inside_a_loop
    return lambda code, **options: asyncio.run(start(code, **options))


def test_calls_are_logged_by_parameter_name(run):
    result = run("echo(1)\necho('x' * 10_000, note=2)", tools=[echo])
    first, second = result.calls
    assert (first.name, first.args, first.line) == ("echo", {"value": 1}, 1)
    assert first.id != second.id
    assert second.args["note"] == 2
    assert len(second.args["value"].repr) < 300
    assert result.value == "x" * 10_000


def test_a_tool_works_inside_a_sort_key(run):
    assert run("sorted('bca', key=echo)", tools=[echo]).value == ["a", "b", "c"]


def test_namespaces(run):
    tools = {"crm.contacts.find": echo}
    code = "from crm.contacts import find\nfind(1) + crm.contacts.find(2)"
    assert run(code, tools=tools).value == 3


def test_a_tool_may_run_another_sandbox(run):
    assert run("nested('1 + 2')", tools={"nested": lambda c: cloche.run(c).value}).value == 3


class RateLimitError(TimeoutError):
    pass


class WordyError(ValueError):
    def __str__(self):
        return "in its own words"


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (KeyError("id", 7), ("KeyError", "('id', 7)")),
        (StopIteration(1), ("StopIteration", "1")),
        (RateLimitError("slow down"), ("RateLimitError", "slow down")),
        (WordyError(1, 2), ("ValueError", "in its own words")),
        (FileNotFoundError(2, "Gone", "a.txt"), ("FileNotFoundError", "[Errno 2] Gone: 'a.txt'")),
    ],
)
def test_exceptions_keep_their_class_and_arguments(run, error, expected):
    def broken():
        raise error

    tools = cloche.Tools(broken, errors=[RateLimitError])
    code = f"try: broken()\nexcept {expected[0]} as e: seen = type(e).__name__, str(e)\nseen"
    assert run(code, tools=tools).value == expected
    assert __file__ not in run("broken()", tools=tools).error.traceback


def test_a_base_exception_reaches_the_caller():
    class Abort(BaseException):
        pass

    def abort():
        raise Abort

    session = cloche.Session([abort])
    with pytest.raises(Abort):
        session.run("try: abort()\nexcept BaseException: pass")
    assert session.run("1").calls == []


# Steps coroutines by hand, which shows the calls' behaviour apart from any scheduler.
STEPPING = """
def begin(coroutine):
    coroutine.send(None)
    return coroutine

def finish(coroutine):
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value
"""


def test_async_calls_run_concurrently(run):
    arrived = []

    async def meet(name):
        arrived.append(name)
        while len(arrived) < 3:
            await asyncio.sleep(0.001)
        return name

    code = STEPPING + "[finish(call) for call in [begin(meet(name)) for name in 'abc']]"
    assert run(code, tools=[meet], limits=cloche.Limits(wall=5)).value == ["a", "b", "c"]


@pytest.mark.parametrize("ending", ["call.close()\nfinish(begin(slow_echo(1)))", "1 / 0"])
def test_cancellation_reaches_the_tool(run, ending):
    cancelled = []

    async def hang():
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            cancelled.append(True)
            raise

    code = STEPPING + "call = begin(hang())\nfinish(begin(slow_echo(1)))\n" + ending
    started = time.monotonic()
    run(code, tools=[hang, slow_echo])
    assert cancelled == [True]
    assert time.monotonic() - started < 5


def test_an_async_tool_that_hangs_meets_the_wall(run):
    code = STEPPING + "finish(begin(sleep(60)))"
    result = run(code, tools=[asyncio.sleep], limits=cloche.Limits(wall=0.2))
    assert result.stopped_by == "wall"


def test_an_async_tools_exception_is_raised_in_the_script(run):
    async def broken():
        raise LookupError("nothing")

    error = run(STEPPING + "finish(begin(broken()))", tools=[broken]).error
    assert (error.type, error.message) == ("LookupError", "nothing")


def test_context_variables_reach_tools(run):
    user = contextvars.ContextVar("user")
    user.set("amber")

    async def later():
        return user.get()

    tools = {"now": lambda: user.get(), "later": later, "wrapped": lambda: later()}
    code = STEPPING + "now(), finish(begin(later())), wrapped()"
    assert run(code, tools=tools).value == ("amber",) * 3


def test_gathered_calls_run_together_and_a_timeout_cancels_one(run):
    running, most, cancelled = set(), [], []

    async def fetch(name, seconds):
        running.add(name)
        most.append(len(running))
        try:
            await asyncio.sleep(seconds)
        except asyncio.CancelledError:
            cancelled.append(name)
            raise
        finally:
            running.remove(name)
        return name

    code = """
import asyncio
pages = await asyncio.gather(*[fetch(name, 0.01) for name in 'abc'])
try:
    await asyncio.wait_for(fetch('slow', 60), 0.05)
except TimeoutError:
    pages.append(await fetch('last', 0))
pages
"""
    assert run(code, tools=[fetch]).unwrap() == ["a", "b", "c", "last"]
    assert (max(most), cancelled) == (3, ["slow"])
