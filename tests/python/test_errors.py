"""What a model is told when its script fails."""

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")


def test_text_is_made_for_one_retry():
    code = """orders = [{'id': 1, 'customer_id': 2, 'total': 3}]
totals = {}
send_email('amber@example.com')
for order in orders:
    totals[order["customerId"]] += order["total"]
"""
    assert cloche.run(code, tools={"send_email": lambda to: None}).text.splitlines() == [
        """KeyError: 'customerId' at line 5: totals[order["customerId"]] += order["total"]""",
        "That dict has the keys id, customer_id, total. Did you mean 'customer_id'?",
        "Already done, do not repeat: send_email(to='amber@example.com') at line 3.",
        "Still defined: orders (list of 1), totals (dict of 0), order (dict of 3).",
    ]


def test_a_call_that_raised_is_not_listed_as_done():
    result = cloche.run("parse('1')\nparse('x')", tools={"parse": lambda text: int(text)})
    assert len(result.calls) == 2
    assert result.text.endswith("do not repeat: parse(text='1') at line 1.")


def test_for_model_cuts_the_middle():
    text = cloche.run("print('start' + 'x' * 9000)\n1 / 0").for_model(300)
    assert len(text) <= 300
    assert text.startswith("start") and text.endswith("at line 2: 1 / 0")


def test_text_shows_a_value_as_the_script_would():
    assert (
        cloche.run("[len, (1,), frozenset(), {1: b''}]").text
        == "[<built-in function len>, (1,), frozenset(), {1: b''}]"
    )


def test_unwrap():
    with pytest.raises(cloche.ScriptError, match="ZeroDivisionError: division by zero at line 1"):
        cloche.run("1 / 0").unwrap()


def test_a_traceback_shows_the_lines_of_earlier_cells_and_no_library_frame():
    session = cloche.Session()
    session.run("def key(item):\n    raise ValueError(item)")
    assert session.run("sorted([1], key=key)").error.traceback == (
        "Traceback (most recent call last):\n"
        '  File "<cell>", line 1, in <module>\n'
        "    sorted([1], key=key)\n"
        '  File "<cell>", line 2, in key\n'
        "    raise ValueError(item)\n"
        "ValueError: 1\n"
    )


def test_causes_groups_and_notes():
    code = """inner = ValueError('x')
inner.__cause__ = KeyError(1)
inner.add_note('a note')
raise ExceptionGroup('g', [inner, ExceptionGroup('h', [TypeError()])])"""
    assert [line.rstrip() for line in cloche.run(code).error.traceback.splitlines()] == [
        "  + Exception Group Traceback (most recent call last):",
        '  |   File "<cell>", line 4, in <module>',
        "  |     raise ExceptionGroup('g', [inner, ExceptionGroup('h', [TypeError()])])",
        "  | ExceptionGroup: g (2 sub-exceptions)",
        "  +-+---------------- 1 ----------------",
        "    | KeyError: 1",
        "    |",
        "    | The above exception was the direct cause of the following exception:",
        "    |",
        "    | ValueError: x",
        "    | a note",
        "    +---------------- 2 ----------------",
        "    | ExceptionGroup: h (1 sub-exception)",
        "    +-+---------------- 1 ----------------",
        "      | TypeError",
        "      +------------------------------------",
    ]


def test_a_syntax_error_has_carets():
    error = cloche.run("x = 1\nif x:\n    y = (1 2)").error
    assert (error.type, error.line) == ("SyntaxError", 3)
    assert error.traceback == (
        '  File "<cell>", line 3\n'
        "    y = (1 2)\n"
        "         ^^^\n"
        "SyntaxError: invalid syntax. Perhaps you forgot a comma?\n"
    )


def test_the_message_may_take_guest_code():
    code = "class E(Exception):\n def __str__(self): return {}\nraise E"
    result = cloche.run(code.format("words()"), tools={"words": lambda: "from a tool"})
    assert (result.error.message, len(result.calls)) == ("from a tool", 1)
    assert cloche.run(code.format("1 / 0")).error.message == "<exception str() failed>"
    endless = cloche.run(code.format("all(iter(lambda: 1, 0))"), limits=cloche.Limits(time=0.1))
    assert endless.stopped_by == "time"


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("total = 1\ntotl", "Did you mean 'total'?"),
        ("def f(count): return cuont\nf(1)", "Did you mean 'count'?"),
        ("true", "Did you mean 'True'?"),
        ("math.pi", "Did you forget to import 'math'?"),
        ("[].apend", "Did you mean 'append'?"),
        ("import math\nmath.sqr", "Did you mean 'sqrt'?"),
        ("from math import flor", "Did you mean 'floor'?"),
        ("{'id': 1}.id", "write ['id']"),
        ("{'7': 1}[7]", "Did you mean '7'?"),
        ("async def f(): pass\nf()['x']", "forget to await"),
        ("import json\nasync def f(): pass\njson.dumps(f())", "forget to await"),
        ("async def f(): pass\nf'{f():.2f}'", "forget to await"),
        ("import asyncio\nawait asyncio.gather(len('x'))", "a result already"),
        ("await len('x')", "drop the await"),
        ("open('x')", "no files"),
        ("input()", "keyboard"),
        ("memoryview(b'')", "left out"),
        ("(lambda: 1).__globals__", "left out"),
        ("(lambda: 1).__code__", "left out"),
        ("object.__subclasses__()", "no list of subclasses"),
        ("import threading", "no threads"),
        ("import weakref", "no weak references"),
        ("import atexit", "no finalizers"),
        ("import requests", "use the tools"),
        ("import numpy as np", "Modules here: "),
        ("import maths", "Did you mean 'math'?"),
    ],
)
def test_hints(code, hint):
    error = cloche.run(code).error
    assert hint in error.hint
    assert hint not in error.message


def test_no_hint_where_nothing_is_near():
    assert cloche.run("zebra").error.hint is None


@pytest.mark.parametrize(
    "call", ["(lambda reverse: 0)(revers=1)", "sorted([], revers=1)", "f(revers=1)"]
)
def test_a_near_miss_keyword_is_named(call):
    def f(items: dict[str, int], *, reverse=False): ...

    assert "Did you mean 'reverse'?" in cloche.run(call, tools=[f]).text


@pytest.mark.parametrize(
    "code", ["fetch()", "store(fetch())", "print(fetch())", "fetch()\nawait fetch()"]
)
def test_a_tool_that_was_not_awaited(code):
    async def fetch(): ...
    def store(page: str): ...

    session = cloche.Session([fetch, store])
    assert "did you forget to await it?" in session.run(code).text
    assert (
        session.run("import asyncio\nawait asyncio.gather(fetch(), fetch())").text == "[None, None]"
    )


@pytest.mark.parametrize(
    ("code", "limits", "hint"),
    [
        ("while True: pass", cloche.Limits(time=0.02), "loop that never ends"),
        ("while True: pass", cloche.Limits(steps=1000), "loop that never ends"),
        ("import time; time.sleep(60)", cloche.Limits(wall=0.3), "Sleep less"),
        ("'x' * 10**12", None, "in pieces"),
        ("print('xyz')", cloche.Limits(output=0), "Print a summary"),
        ("stop()", cloche.Limits(tool_calls=0), "Keep results in variables"),
        ("stop()", None, "before the interrupt"),
    ],
)
def test_each_stop_has_its_line_and_a_hint(code, limits, hint):
    session = cloche.Session({"stop": lambda: session.interrupt()})
    headline, advice, *_ = session.run(code, limits=limits).text.splitlines()
    assert headline.startswith("Stopped: ") and headline.endswith(f"at line 1: {code}")
    assert hint in advice


@pytest.mark.parametrize(
    "code",
    [
        "raise ValueError('é\\ud800')",
        "print('é\\ud800')",
        "import sys\nprint('é\\ud800', file=sys.stderr)",
        "class A:\n    def __repr__(self): return 'é\\ud800'\nA()",
    ],
)
def test_the_text_for_the_model_is_always_utf8(code):
    result = cloche.run(code)
    assert "é\\ud800".encode() in result.text.encode()
    assert result.for_model().encode() == result.text.encode()
