"""Session.check, and refusing a cell before it runs."""

import asyncio
import sys
from pathlib import Path
from typing import Literal

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")

ROOT = Path(__file__).parents[2]


@pytest.fixture
def sent():
    return []


@pytest.fixture
def tools(sent):
    def send(to: str, *, urgency: Literal["low", "high"] = "low") -> int:
        sent.append(to)
        return len(sent)

    async def find(name: str) -> list[str]:
        return [name]

    return cloche.Tools(send, cloche.tool(find, name="crm.find"))


def found(problems):
    return [(problem.line, problem.type) for problem in problems]


def test_check_lists_everything_and_runs_nothing(tools, sent):
    session = cloche.Session(tools)
    problems = session.check("total = send('a')\nimport jsn, math\nmath.sqr(totl)\nsend()")
    assert found(problems) == [
        (2, "ModuleNotFoundError"),
        (3, "AttributeError"),
        (3, "NameError"),
        (4, "TypeError"),
    ]
    name = "NameError: name 'totl' is not defined at line 3\nDid you mean 'total'?"
    assert str(problems[2]) == name
    assert isinstance(problems[0], cloche.Problem)
    assert sent == [] and session.variables() == {}


@pytest.mark.parametrize(
    "code",
    [
        "send()",
        "send('a', 'b')",
        "send(7)",
        "send('a', urgncy='low')",
        "send(str(1), urgency='soon')",
        "await crm.find(None)",
        "import jsn",
        "from . import x",
        "from collections import Countr",
        "import asyncio\nasyncio.gathr",
        "math.pi",
        "x = (",
    ],
)
def test_a_problem_is_the_error_that_running_gives(tools, code):
    [problem] = cloche.Session(tools).check(code)
    error = cloche.run(code, tools=tools, preflight=None).error
    assert problem == cloche.Problem(error.type, error.message, error.line, error.hint)


def test_arguments_that_are_not_literals_are_not_judged(tools):
    code = "to = 7\nsend(to, urgency=to)\nsend(*[], **{})\nsend('a' if to else 7)"
    assert cloche.Session(tools).check(code) == []


def test_check_sees_variables_programs_and_later_tools(tools):
    session = cloche.Session(tools)
    program = cloche.compile("double(rows)")
    assert found(session.check(program)) == [(1, "NameError"), (1, "NameError")]
    session.set("rows", [1])
    tools.add(cloche.tool(lambda x: x * 2, name="double"))
    assert session.check(program) == session.check(b"rows") == []
    assert session.run(program).value == [1, 1]


def test_check_leaves_a_paused_cell_alone():
    session = cloche.Session([cloche.tool(lambda: 1, name="ask", pause=True)])
    session.run("ask()")
    with pytest.raises(RuntimeError, match="paused"):
        session.check("1")
    assert session.resume({session.pending[0].id: cloche.Approve()}).value == 1


def test_a_limit_that_stops_the_check_is_a_problem():
    session = cloche.Session(limits=cloche.Limits(steps=100))
    assert found(session.check("x = 1\n" * 1000)) == [(None, "Stopped")]


def test_working_programs_have_no_problem():
    session = cloche.Session()
    programs = sorted((ROOT / "bench" / "workloads").glob("*.py"))
    assert programs
    assert [problem for path in programs for problem in session.check(path.read_bytes())] == []


@pytest.mark.parametrize("prepare", [str, cloche.compile])
def test_with_tools_a_missing_import_is_refused(tools, sent, prepare):
    code = prepare("send('a')\nimport pandas")
    for result in cloche.run(code, tools=tools), asyncio.run(cloche.arun(code, tools=tools)):
        assert result.status == "error" and result.calls == [] and sent == []
        assert (result.error.type, result.error.line) == ("ModuleNotFoundError", 2)
        assert "cannot be installed" in result.error.hint
        assert (
            "at line 2: import pandas" in result.text and "No part of the cell ran" in result.text
        )


def test_what_each_level_refuses(tools):
    def printed(code, **options):
        return cloche.run(f"print(1)\n{code}", **options).stdout == "1\n"

    assert printed("import pandas")
    assert not printed("import pandas", preflight="imports")
    assert printed("import pandas", tools=tools, preflight=None)
    assert printed("try: import pandas\nexcept ImportError: pass", tools=tools)
    assert printed("unknown", tools=tools)
    assert not printed("unknown", tools=tools, preflight="names")
    assert not printed("send(1)", tools=tools, preflight="names")
    assert printed("given", inputs={"given": 1}, preflight="names")
    assert not printed("import re", tools=tools, modules=["json"])


def test_a_refusal_lists_every_problem_and_the_session_goes_on(tools):
    session = cloche.Session(tools, preflight="names")
    result = session.run("a\nsend()")
    assert result.error.type == "NameError"
    assert "Also at line 2, TypeError: send() is missing" in result.text
    assert session.run("x = (").error.type == "SyntaxError"
    assert session.run("send('a')").value == 1


def test_an_unknown_level_is_the_callers_mistake():
    with pytest.raises(ValueError, match="preflight must be"):
        cloche.Session(preflight="all")


def test_types_needs_ty(monkeypatch):
    monkeypatch.setitem(sys.modules, "ty", None)
    with pytest.raises(ImportError, match=r"cloche\[typecheck\]"):
        cloche.Session(preflight="types")


def test_types_adds_what_ty_finds(tools, sent):
    pytest.importorskip("ty")
    session = cloche.Session(tools, preflight="types")
    result = asyncio.run(session.arun("send('a')\nnames = await crm.find('a')\nsend(names)"))
    assert (result.error.type, result.error.line) == ("TypeError", 3)
    assert "list[str]" in result.error.message and sent == []

    code = "from crm import find\n(await find('a')).upper()\nsend(1)\nunknown"
    assert found(session.check(code)) == [(2, "TypeError"), (3, "TypeError"), (4, "NameError")]
    assert found(session.check("send([])\nx = (")) == [(2, "SyntaxError")]


def test_types_accepts_what_the_sandbox_allows(tools):
    pytest.importorskip("ty")
    session = cloche.Session(tools, preflight="types")
    session.set("id", "a")
    assert session.run("await send(id.upper() + input)", {"input": "b"}).value == 1


def test_get_and_set_are_not_type_checked():
    session = cloche.Session(preflight="types")
    session.set("__hidden", 1)  # ty is told only of the variables that a model sees
    assert session.get("__hidden") == 1
