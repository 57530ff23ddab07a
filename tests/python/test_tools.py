"""Calls from scripts to the host."""

import asyncio
import builtins
import contextvars
import types

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")


def echo(value, note=None):
    return value


async def slow_echo(value):
    await asyncio.sleep(0.001)
    return value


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
    run(code, tools=[hang, slow_echo])
    assert cancelled == [True]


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


@pytest.mark.parametrize(
    "code",
    [
        "await echo(3)",
        "await echo(value=3)",
        "await echo(*[3])",
        "await ns.echo(3)",
        "async def main(): return await echo(1) + await echo(2)\nawait main()",
        "sum([await echo(n % 100 == 0) for n in range(300)])",
    ],
)
def test_a_direct_call_of_a_sync_tool_may_be_awaited(run, code):
    assert run(code, tools={"echo": echo, "ns.echo": echo}).unwrap() == 3


def test_a_stored_result_may_not_be_awaited():
    assert "drop the await" in cloche.run("n = echo(1)\nawait n", tools=[echo]).error.hint


def module_of(source):
    module = types.ModuleType("company.files")
    exec(source, vars(module))  # noqa: S102
    return module


def test_add_module_takes_a_modules_own_public_functions():
    source = """
import cloche
from os import getcwd
def load(): return 1
async def fetch(): return 2
def _secret(): pass
class Client: pass
delete = cloche.tool(lambda: 0, name="remove", pause=True)
"""
    tools = cloche.Tools()
    tools.add_module(module_of(source))
    assert [tool.name for tool in tools] == ["files.load", "files.fetch", "files.delete"]
    assert cloche.run("files.load() + await files.fetch()", tools=tools).value == 3
    assert cloche.run("files.delete()", tools=tools).status == "paused"


def test_add_module_honours_all():
    tools = cloche.Tools()
    tools.add_module(module_of("from math import floor\n__all__ = ['floor']\ndef no(): 0"), "mt")
    assert cloche.run("import mt\nmt.floor(1.5), hasattr(mt, 'no')", tools=tools).value == (
        1,
        False,
    )


def test_a_clash_of_names_adds_nothing():
    tools = cloche.Tools(cloche.tool(echo, name="crm.find"))
    for name in ("crm", "crm.find", "crm.find.all"):
        with pytest.raises(ValueError, match="given twice"):
            tools.add(slow_echo, cloche.tool(echo, name=name))
    tools.add(slow_echo)
    assert repr(tools) == "Tools(crm.find, slow_echo)"


def test_tools_added_between_cells():
    session, other = cloche.Session(), cloche.Session()
    assert session.run("def later(): return echo(1)\nlater()").error.type == "NameError"
    session.tools.add(echo)
    assert session.run("later()").value == 1
    assert other.run("echo").error.type == "NameError"


class Handoff(ValueError):
    pass


def hand_off():
    raise Handoff("to a person")


async def hand_off_later():
    raise Handoff("to a person")


@pytest.mark.parametrize("call", ["hand_off()", "await hand_off_later()"])
def test_propagate_passes_every_handler(run, call):
    seen = []
    tools = cloche.Tools(
        hand_off, hand_off_later, cloche.tool(seen.append, name="note"), propagate=[Handoff]
    )
    for _ in range(2):
        with pytest.raises(Handoff, match="to a person") as raised:
            run(f"try: {call}\nexcept BaseException: note(1)\nfinally: note(2)", tools=tools)
        assert raised.traceback[-1].name.startswith("hand_off")
    assert seen == []


def test_a_session_outlives_what_propagates():
    session = cloche.Session(cloche.Tools(hand_off, propagate=[Handoff]))
    with pytest.raises(Handoff):
        session.run("kept = 1\nprint('lost')\nhand_off()")
    assert session.run("kept").text == "1"


@pytest.mark.parametrize("answer", [echo, slow_echo])
def test_ends_run_finishes_the_cell_with_the_tools_value(run, answer):
    tools = [cloche.tool(answer, name="answer", ends_run=True)]
    code = "print('a')\ntry: await answer([1])\nexcept BaseException: pass\nfinally: print('b')"
    result = run(code, tools=tools)
    assert (result.status, result.value, result.stdout) == ("ok", [1], "a\n")


def test_ends_run_ends_nothing_when_the_tool_fails():
    session = cloche.Session([cloche.tool(lambda text: int(text), name="answer", ends_run=True)])
    code = "try: answer('x')\nexcept ValueError: tries = 2\nanswer('7')\ntries = 3"
    assert (session.run(code).value, session.get("tries")) == (7, 2)


@pytest.mark.parametrize("option", ["ends_run", "pause"])
def test_a_cell_that_is_ended_at_a_call_leaves_no_library_block_open(option):
    session = cloche.Session([cloche.tool(echo, **{option: True})])
    session.run(
        "import asyncio, contextlib, decimal, io\n"
        "async with (lock := asyncio.Lock()):\n"
        "    with contextlib.redirect_stdout(io.StringIO()), decimal.localcontext(prec=3):\n"
        "        echo(1)"
    )
    session.abandon()
    assert session.run("print(lock.locked(), decimal.getcontext().prec)").stdout == "False 28\n"


def test_on_call_sees_each_call_before_it_runs(run):
    events = []
    tools = {"note": lambda text: events.append(text)}
    result = run("note('a')\nnote('b')", tools=tools, on_call=events.append)
    assert events == [result.calls[0], "a", result.calls[1], "b"]


def test_what_on_call_raises_reaches_the_caller_and_the_tool_does_not_run(run):
    seen = []
    with pytest.raises(ZeroDivisionError):
        run("note(1)", tools={"note": seen.append}, on_call=lambda call: 1 / 0)
    assert seen == []


def test_the_log_keeps_the_latest_calls():
    code = "for n in range(20_005): echo(n)\n1 / 0"
    result = cloche.run(code, tools=[echo], limits=cloche.Limits(tool_calls=None))
    assert 10_000 <= len(result.calls) <= 20_000
    assert result.calls[-1].args == {"value": 20_004}
    assert "do not repeat: 19995 earlier calls, echo(value=19995)" in result.text


def test_a_call_that_was_cut_short_is_not_listed_as_done(run):
    code = "import asyncio\nawait sleep(0)\nawait asyncio.wait_for(sleep(60), 0.2)"
    assert run(code, tools=[asyncio.sleep]).text.splitlines()[1:] == [
        "Already done, do not repeat: sleep(delay=0) at line 2.",
        "Cut short, and may have taken effect: sleep(delay=60) at line 3.",
    ]


class Busy(TimeoutError):
    pass


@pytest.fixture
def group():
    """Before Python 3.11, it comes with pytest."""
    return getattr(builtins, "ExceptionGroup", None) or __import__("exceptiongroup").ExceptionGroup


def raising(error):
    def fail():
        raise error

    return fail


def test_a_group_arrives_with_its_members(run, group):
    class Secret(KeyError):
        pass

    error = group("outer", [Busy("later"), group("inner", [Secret("k"), ValueError(1, 2)])])
    code = """
try:
    fail()
except* Busy as e:
    busy = repr(e)
except* (KeyError, ValueError) as e:
    rest = repr(e)
busy, rest
"""
    tools = cloche.Tools(raising(error), errors=[Busy])
    assert run(code, tools=tools).value == (
        "ExceptionGroup('outer', [Busy('later')])",
        "ExceptionGroup('outer', [ExceptionGroup('inner', [KeyError('k'), ValueError(1, 2)])])",
    )
    result = run("fail()", tools=tools)
    assert result.error.type == "ExceptionGroup" and "Busy: later" in result.error.traceback
    assert __file__ not in result.error.traceback


def test_a_group_of_the_hosts_own_class_can_be_caught_by_name_after_a_load(group):
    class Batch(group):
        pass

    tools = cloche.Tools(raising(Batch("all", [OSError("disk")])), errors=[Batch, group])
    session = cloche.Session(tools)
    assert session.run("try: fail()\nexcept Batch as e: kept = e").ok
    session = cloche.Session.load(session.dump(), tools=tools)
    assert session.run("kept.message, str(kept.exceptions[0])").value == ("all", "disk")


def test_a_group_whose_first_base_is_another_class_arrives_as_a_group(run, group):
    class Trouble(Exception):
        pass

    class Batch(Trouble, group):
        pass

    error = Batch("all", [KeyError("k")])
    code = "try: fail()\nexcept Batch as e: members = repr(e.exceptions)\nmembers"
    assert run(code, tools=cloche.Tools(raising(error), errors=[Batch])).value == "(KeyError('k'),)"


def test_a_group_that_is_too_deep_ends_in_a_plain_exception(group):
    error = ValueError()
    for _ in range(40):
        error = group("level", [error])
    code = """
try:
    fail()
except Exception as error:
    depth = 0
    while isinstance(error, ExceptionGroup):
        error, depth = error.exceptions[0], depth + 1
    last = repr(error)
depth, last
"""
    result = cloche.run(code, tools=[raising(error)])
    assert result.value == (32, "Exception('level (1 sub-exception)')")


def test_mistakes_in_describing_tools_are_named():
    with pytest.raises(TypeError, match="pause must be a plain function"):
        cloche.tool(echo, pause=slow_echo)
    with pytest.raises(TypeError, match=r"write \[Busy\]"):
        cloche.Tools(errors=Busy)
    with pytest.raises(TypeError, match="takes a module, not str"):
        cloche.Tools().add_module("json")
    with pytest.raises(ValueError, match="its schema is in 'parameters'"):
        cloche.Tools().add_schema("f", {"name": "f", "parameters": {"properties": {}}}, echo)
