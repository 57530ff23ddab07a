"""Dumping, loading, forking and pickling sessions."""

import asyncio
import dataclasses
import datetime
import json
import pickle
import subprocess
import sys
import time
import warnings
from copy import copy as shallow_copy
from copy import deepcopy

import cloche
import pytest
from cloche import Approve, Deny, Return, Session, SnapshotError
from hypothesis import given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.usefixtures("isolation")


class Refused(Exception):
    pass


class Connection:
    pass


@dataclasses.dataclass
class Parcel:
    kilos: float


def echo(value: object = None) -> object:
    return value


def refuse() -> None:
    raise Refused("no")


def ship(parcel: Parcel) -> float:
    return parcel.kilos


async def fetch(number: int) -> int:
    return 2 * number


def is_large(call):
    return call.args["number"] > 10


def make_tools():
    gated = [cloche.tool(echo, name="ask", pause=True), cloche.tool(ship, pause=True)]
    return cloche.Tools(echo, refuse, *gated, cloche.tool(fetch, pause=is_large), errors=[Refused])


TOOLS = make_tools()


def approve(session):
    return session.resume({call.id: Approve() for call in session.pending})


def paused(code="ask(1)", inputs=None, **options):
    session = Session(TOOLS, **options)
    assert session.run(code, inputs).status == "paused"
    return session


def reloaded(session, **options):
    return Session.load(session.dump(), tools=TOOLS, **options)


@pytest.fixture(params=["load", "load in the other mode", "fork", "pickle"])
def copy(request, isolation):
    """Each way to get another session in the same state."""
    return {
        "load": reloaded,
        "load in the other mode": lambda s: reloaded(s, isolation=None if isolation else "process"),
        "fork": Session.fork,
        "pickle": lambda session: pickle.loads(pickle.dumps(session)),
    }[request.param]


def test_an_idle_copy_has_the_state_and_is_independent(copy):
    session = Session(TOOLS)
    session.run(
        "import itertools\nrows, ids = [1], itertools.count()\ndef add(): rows.append(next(ids))"
    )
    twin = copy(session)
    assert twin.pending == [] and twin.variables() == session.variables()
    assert twin.run("add(); add(); echo(rows)").value == [1, 0, 1]
    assert session.run("add(); rows").value == [1, 0]


def test_a_result_covers_the_whole_cell_across_copies(copy):
    code = """
import sys
print("one é 🙂")
print("warned", file=sys.stderr)
for _ in range(2000): pass
echo([1, (2, b"x")])
try:
    refuse()
except Refused:
    print(sorted([3, 1], key=ask))
try:
    refuse()
except Refused:
    1 / 0
"""
    plain = paused(code)
    session = paused(code)
    for _ in range(2):
        session = copy(session)
        expected, result = approve(plain), approve(session)
        assert (result.status, result.text) == (expected.status, expected.text)
        assert (result.stdout, result.stderr) == (expected.stdout, expected.stderr)
        assert [(call.name, call.args, call.line) for call in result.calls] == [
            (call.name, call.args, call.line) for call in expected.calls
        ]
        assert result.usage.steps >= 2000 and result.usage.time > 0
    assert result.error.type == "ZeroDivisionError" and len(result.calls) == 5
    after = session.run("echo(1)")
    assert (after.stdout, len(after.calls)) == ("", 1)


def test_calls_that_are_awaited_together_stay_pending_together(copy):
    code = "import asyncio\nawait asyncio.gather(fetch(1), fetch(20), fetch(30))"
    session = copy(paused(code))
    assert [(call.name, call.args, call.line) for call in session.pending] == [
        ("fetch", {"number": 20}, 2),
        ("fetch", {"number": 30}, 2),
    ]
    assert session.resume({session.pending[1].id: Return(-1)}).status == "paused"
    session = copy(session)
    result = asyncio.run(session.aresume({session.pending[0].id: Approve()}))
    assert result.value == [2, 40, -1] and len(result.calls) == 3


def test_pending_arguments_are_built_for_the_tool_again(copy):
    session = copy(paused("ship({'kilos': 2})"))
    assert session.pending[0].args == {"parcel": Parcel(2)}
    assert approve(session).value == 2


def test_a_copy_can_be_abandoned_or_interrupted(copy):
    session = paused("x = 1\nask(x)")
    twin = copy(session)
    with pytest.raises(RuntimeError, match="paused"):
        twin.run("x")
    twin.abandon()
    assert twin.run("x").value == 1
    twin = copy(session)
    twin.interrupt()
    assert twin.resume({}).stopped_by == "interrupt"
    assert approve(session).value == 1


def test_time_as_bytes_counts_toward_nothing():
    code = "import asyncio\nawait asyncio.wait_for(fetch(20), 1)"
    limits = cloche.Limits(wall=1)
    blob = paused(code, limits=limits).dump()
    time.sleep(0.55)
    session = Session.load(blob, tools=TOOLS, limits=limits)
    time.sleep(0.55)
    assert session.resume({session.pending[0].id: Return(7)}).value == 7


def test_load_keeps_the_ids_and_fork_draws_new_ones():
    session = paused("echo(0)\nask(1)\nask(2)")
    (pending,) = session.pending
    nonce = pending.id.partition("-")[0]
    assert [call.id for call in approve(reloaded(session)).calls] == [
        f"{nonce}-{counter}" for counter in (1, 2, 3)
    ]
    twin = reloaded(session.fork())
    made, *others = approve(twin).calls
    assert made.id == f"{nonce}-1" and not any(call.id.startswith(nonce) for call in others)
    session.abandon()
    assert reloaded(session).run("echo()").calls[0].id == f"{nonce}-3"


@pytest.mark.parametrize("how", [shallow_copy, deepcopy])
def test_a_copy_is_a_fork(how):
    session = paused("ask(1)")
    twin = how(session)
    assert twin.pending[0].id != session.pending[0].id
    assert approve(twin).ok and session.pending


def test_on_call_sees_a_pending_call_only_once():
    seen = []
    session = reloaded(paused("ask(1)\necho(2)", on_call=seen.append), on_call=seen.append)
    approve(session)
    assert [call.name for call in seen] == ["ask", "echo"]


def test_a_pinned_clock_and_seed_go_on(copy):
    code = "import random, time, uuid\nrandom.random(), time.time(), uuid.uuid4()"
    session = Session(TOOLS, now=1e9, seed=3)
    session.run(code)
    assert copy(session).run(code).unwrap() == session.run(code).unwrap()


def test_a_loaded_session_has_the_options_of_its_loader():
    session = Session(TOOLS, modules=[], limits=cloche.Limits(tool_calls=0))
    assert reloaded(session).run("import math\necho(1)").ok
    assert reloaded(Session(TOOLS), modules=[]).run("import math").status == "error"
    narrow = reloaded(paused("ask(1)\nprint('x' * 99)"), limits=cloche.Limits(output=10))
    assert approve(narrow).stopped_by == "output"


@pytest.mark.parametrize("how", [Session.fork, lambda session: pickle.loads(pickle.dumps(session))])
def test_forks_and_pickles_keep_the_options(how):
    session = Session(TOOLS, modules=iter(["math"]), limits=cloche.Limits(tool_calls=1))
    twin = how(session)
    assert twin.run("import json").status == "error"
    assert twin.run("echo(), echo()").stopped_by == "tool_calls"
    assert type(twin._sandbox) is type(session._sandbox)


def test_a_fork_keeps_the_limits_of_its_cell_and_then_those_of_its_session():
    session = Session(TOOLS)
    session.run("ask(1)\nprint('x' * 99)", limits=cloche.Limits(output=10))
    twin = session.fork()
    assert approve(twin).stopped_by == "output"
    assert twin.run("print('x' * 99)").ok


def test_tools_are_matched_by_name():
    blob = paused("[ask(1), echo(2)]").dump()
    tools = {"extra": lambda: 5, "echo": lambda value: -value, "ask": lambda value: "new"}
    session = Session.load(blob, tools=tools)
    assert approve(session).value == ["new", -2]
    assert session.run("extra()").value == 5
    assert session.run("refuse()").status == "error"


def test_a_fork_sees_tools_that_were_added_since_the_last_cell():
    session = Session(make_tools())
    session.run("1")
    session.tools.add(cloche.tool(lambda: 5, name="late"))
    assert session.fork().run("late(), echo(1)").value == (5, 1)


def test_loading_without_a_pending_tool_is_an_error():
    with pytest.raises(SnapshotError, match="ask"):
        Session.load(paused().dump(), tools=[echo])


def test_a_finished_call_of_a_tool_that_is_gone_is_still_reported():
    blob = paused("echo(5)\nask(1)\n1 / 0").dump()
    result = approve(Session.load(blob, tools={"ask": echo}))
    assert "Already done, do not repeat: echo(value=5) at line 1, ask(value=1)" in result.text


def test_a_pending_call_that_no_longer_fits_its_tool_can_still_be_answered():
    def ask(value: str) -> None:
        raise AssertionError("it must not run")

    blob = paused().dump()
    assert "must be str, not int" in approve(Session.load(blob, tools=[ask])).error.message
    session = Session.load(blob, tools=[ask])
    assert session.resume({session.pending[0].id: Return(4)}).value == 4


def test_keys():
    session = paused()
    blob = session.dump(key="sécret")
    assert approve(Session.load(blob, tools=TOOLS, key="sécret".encode())).value == 1
    for bad, key in [(blob, None), (blob, b"other"), (session.dump(), "sécret")]:
        with pytest.raises(SnapshotError, match="key"):
            Session.load(bad, tools=TOOLS, key=key)
    with pytest.raises(ValueError, match="key is empty"):
        session.dump(key="")
    with pytest.raises(TypeError, match="key must be bytes or str, not int"):
        session.dump(key=5)


def test_damaged_blobs_are_refused():
    blob = paused().dump()
    step = len(blob) // 40
    flipped = [
        blob[:at] + bytes([blob[at] ^ 1]) + blob[at + 1 :] for at in range(0, len(blob), step)
    ]
    for bad in [*flipped, *(blob[:at] for at in range(0, len(blob), step)), blob + b"\0"]:
        with pytest.raises(SnapshotError):
            Session.load(bad, tools=TOOLS)
    with pytest.raises(TypeError, match="blob must be bytes, not str"):
        Session.load("text")
    assert Session.load(memoryview(blob), tools=TOOLS).pending


def test_loading_is_bounded_by_the_memory_limit():
    session = Session()
    session.run("text = [str(n) * 1000 for n in range(3000)]")
    with pytest.raises(SnapshotError, match="memory"):
        Session.load(session.dump(), limits=cloche.Limits(memory="1MB"))


def with_annex(annex):
    return Session.load(paused()._sandbox.dump(None, annex)[0], tools=TOOLS)


def test_the_annex_of_another_host_is_read():
    call = {"counter": 0, "name": "f", "args": {"a": [1]}, "line": 3, "more": None}
    session = with_annex(
        json.dumps({"nonce": "ab", "stdout": "é", "calls": [call], "x": 1}).encode()
    )
    assert session.pending[0].id == "ab-1"
    result = approve(session)
    assert (result.stdout, result.calls[0]) == ("é", cloche.Call("ab-0", "f", {"a": [1]}, 3))
    assert approve(with_annex(b"")).value == 1


@pytest.mark.parametrize(
    "annex",
    [
        b"\xff",
        b"[]",
        b"[" * 100_000,
        b'{"nonce": "../x"}',
        b'{"stdout": 1}',
        b'{"calls": [1]}',
        b'{"calls": [{"counter": "1"}]}',
        b'{"calls": [{"reprs": {"a": 1}}]}',
        b'{"unlisted": -1}',
    ],
    ids=lambda annex: repr(annex[:30]),
)
def test_a_damaged_annex_is_refused(annex):
    with pytest.raises(SnapshotError, match="annex"):
        with_annex(annex)


LEAVES = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
)
LEAVES |= st.text(st.characters(exclude_characters="."), max_size=5) | st.binary(max_size=2)
LITERALS = st.recursive(
    LEAVES,
    lambda items: st.lists(items) | st.tuples(items, items) | st.dictionaries(LEAVES, items),
    max_leaves=8,
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(LITERALS)
def test_the_arguments_of_earlier_calls_survive(value):
    result = approve(reloaded(paused("echo(value)\nask()", {"value": value})))
    assert result.calls[0].args == {"value": value}


def test_other_earlier_arguments_keep_their_text():
    code = "cycle = []; cycle.append(cycle)\necho(day), echo(cycle), echo('x' * 9999), echo(1e999)\nask()"
    session = paused(code, {"day": datetime.date(2020, 1, 2)})
    shown = [repr(call.args) for call in approve(reloaded(reloaded(session))).calls]
    assert shown == [repr(call.args) for call in approve(session).calls]


def test_the_log_stays_bounded_across_loads():
    limits = cloche.Limits(tool_calls=None, time=100)
    session = paused("for n in range(10_050): echo(n)\nask()\n1 / 0", limits=limits)
    result = approve(reloaded(session, limits=limits))
    assert len(result.calls) == 10_000
    assert "do not repeat: 10041 earlier calls" in result.text


def test_dump_drops_handles_and_names_their_variables():
    session = Session(TOOLS)
    session.run("nested, plain = {'a': [db]}, 1", {"db": Connection()})
    with pytest.warns(cloche.DroppedHandleWarning, match="db, nested") as caught:
        twin = reloaded(session)
    assert caught[0].message.variables == ["db", "nested"] and caught[0].filename == __file__
    twin.set("other", Connection())
    result = twin.run("echo(nested)")
    assert result.status == "error" and "handle" in result.error.message and not result.calls
    assert twin.run("plain, db == other").value == (1, False)
    assert isinstance(session.run("echo(db)").value, Connection)


def test_a_pending_call_that_lost_a_handle_does_not_run():
    session = Session([cloche.tool(echo, name="ask", pause=True), Connection])
    (call,) = session.run("ask([Connection()])").pending
    with pytest.warns(cloche.DroppedHandleWarning) as caught:
        twin = reloaded(session)
    assert caught[0].message.calls == [call.id]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cloche.DroppedHandleWarning)
        twin = reloaded(twin).fork()
    assert twin.fork().pending[0].name == "ask"
    assert "ask() was not called: an argument held a handle" in approve(twin).error.message


def test_a_fork_shares_handles():
    db = Connection()
    twin = paused("ask(db), db", {"db": db}).fork()
    assert approve(twin).value == (db, db)


def test_a_running_session_cannot_be_dumped():
    session = Session({"save": lambda: session.dump()})
    assert "running a cell already" in session.run("save()").error.message


def test_a_pickle_has_the_tools_and_crosses_processes():
    tools = make_tools()
    schema = {"properties": {"value": {"type": "integer"}, "unit": {}}}
    tools.add_schema("via-schema", schema, dict)
    tools.prompt(max_tokens=50)
    tools.add(cloche.tool(echo, name="last", ends_run=True))
    session = Session(tools)
    session.run("via_schema(0), ask(1)")
    twin = pickle.loads(pickle.dumps(session))
    assert twin.tools.stubs() == tools.stubs()
    assert twin.resume({twin.pending[0].id: Deny()}).error.type == "PermissionError"
    assert twin.run("last(search_tools('ship', 1))").value[0].startswith("ship(")

    session = Session([cloche.tool(abs, pause=True)])
    session.run("abs(-4)")
    script = """
import pickle, sys, cloche
session, program = pickle.load(sys.stdin.buffer)
print(session.resume({session.pending[0].id: cloche.Approve()}).value, session.run(program).value)
"""
    data = pickle.dumps((session, cloche.compile("1 + 2")))
    assert subprocess.check_output([sys.executable, "-c", script], input=data).split() == [
        b"4",
        b"3",
    ]


@pytest.mark.parametrize("options", [{"tools": {"f": lambda: 1}}, {"on_call": lambda call: None}])
def test_pickling_fails_rather_than_lose_a_tool_or_a_callback(options):
    with pytest.raises((pickle.PicklingError, AttributeError), match="lambda"):
        pickle.dumps(Session(**options))


def test_loading_may_take_longer_than_a_cell():
    session = Session(TOOLS)
    session.run("big = [[str(n)] for n in range(20_000)]\nask(big)")
    twin = Session.load(session.dump(), tools=TOOLS, limits=cloche.Limits(time=0, wall=0))
    assert len(twin.pending[0].args["value"]) == 20_000
    twin.abandon()
    assert twin.run("len(big)", limits=cloche.Limits(time=60, wall=60)).value == 20_000


def test_forking_is_bound_by_no_limit_of_the_script():
    session = Session(TOOLS, limits=cloche.Limits(memory="1MB", time=0))
    roomy = cloche.Limits(memory="64MB", time=60)
    session.run("big = [str(n) * 99 for n in range(9999)]", limits=roomy)
    session.run("ask(len(big))", limits=roomy)
    twin = session.fork()
    assert approve(twin).value == 9999
    assert twin.fork().run("len(big)", limits=roomy).value == 9999
