"""What a model is told about its tools."""

import ast
import dataclasses
import enum
from datetime import date
from typing import TypedDict

import cloche
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.usefixtures("isolation")


class Tier(enum.Enum):
    FREE = "free"
    PAID = "paid"


class Address(TypedDict):
    city: str


@dataclasses.dataclass
class Customer:
    """Someone who buys."""

    address: Address
    since: date | None = None


class Connection:
    pass


class RateLimitError(TimeoutError):
    pass


def find(tier: Tier = Tier.FREE, *, via: Connection = Connection()) -> list[Customer]:  # noqa: B008
    """Customers of one tier.

    The newest come first.
    """


async def save(customer: Customer, notify=True) -> None: ...


def test_stubs():
    tools = cloche.Tools(cloche.tool(find, name="crm.find"), save, errors=[RateLimitError])
    window = {"properties": {"from": {"type": "string"}}}
    schema = {"properties": {"window": window, "top": {"type": "integer", "description": "Rows"}}}
    tools.add_schema("report", schema, print, description="Sales.")
    assert (
        tools.stubs()
        == '''\
from datetime import date
from typing import Any, Literal, NotRequired, TypedDict

class RateLimitError(TimeoutError): ...

class Address(TypedDict):
    city: str

class Connection:
    """An object of the host. A script can only pass it back to a tool."""

class Customer(dict[str, Any]):
    """Someone who buys."""
    address: Address
    since: date | None = ...

ReportWindow = TypedDict('ReportWindow', {
    'from': NotRequired[str],
})

class crm:
    @staticmethod
    def find(tier: Literal['free', 'paid'] = 'free', *, via: Connection = ...) -> list[Customer]:
        """Customers of one tier.

        The newest come first.
        """

async def save(customer: Customer | dict[str, Any], notify=True) -> None: ...

def report(window: ReportWindow = ..., top: int = ...):
    """Sales.

    top: Rows
    """
'''
    )


TEXT = st.lists(st.sampled_from([*"\"'\\\n\r\x00 a#`-é\u2028\ud800", '"""', "class"])).map("".join)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(TEXT, TEXT, TEXT)
def test_a_schemas_text_never_becomes_code(name, key, words):
    leaf = {"enum": [words], "default": words, "description": words}
    inner = {"properties": {key: leaf}, "description": words}
    tools = cloche.Tools()
    schema = {"properties": {key: inner, f"{key}!": leaf}, "description": words}
    tools.add_schema(name, schema, print)
    imports, _, function = ast.parse(tools.stubs()).body
    assert [alias.name for alias in imports.names] == ["Literal", "NotRequired", "TypedDict"]
    assert (len(function.body), len(function.args.args)) == (1, 2)
    assert (
        words.strip().split() == (ast.get_docstring(function) or "").split()[: len(words.split())]
    )


def test_a_prompt_has_the_tools_the_modules_and_the_limits():
    tools = cloche.Tools(find)
    prompt = tools.prompt(2000, limits=cloche.Limits(time=2, wall=None), modules=["re", "json"])
    assert f"```python\n{tools.stubs()}```" in prompt
    assert "Modules: json, re." in prompt
    assert "2 s of running, 256 MB of memory" in prompt
    assert "asyncio" in tools.prompt()
    assert len(tools) == 1


def test_a_docstring_cannot_close_the_prompts_fence():
    def show():
        "```"

    assert "\n````python\n" in cloche.Tools(show).prompt()


def many_tools():
    tools = cloche.Tools(cloche.tool(find, name="crm.find"))
    for number in range(200):
        tools.add_schema(f"area{number % 10}.action{number}", {}, print, description="Does a job.")
    return tools


@pytest.mark.parametrize("budget", [60, 150, 500, 1500])
def test_over_budget_a_prompt_lists_namespaces(budget):
    tools = many_tools()
    prompt = tools.prompt(max_tokens=budget)
    assert len(prompt) <= 3 * budget
    assert "crm" in prompt and "search_tools" in prompt and "def " not in prompt
    assert tools.prompt(max_tokens=budget) == prompt


def test_over_budget_scripts_can_look_tools_up():
    session = cloche.Session(many_tools())
    session.tools.prompt(max_tokens=500)
    (found,) = session.run("search_tools('newest customers')").unwrap()
    assert found.startswith("crm.find(tier: ") and found.endswith(": Customers of one tier.")
    assert "class Address(TypedDict)" in session.run("describe_tool('crm.find')").value
    text = session.run("search_tools('x')\ndescribe_tool('find')").text
    assert "Nearest: crm.find" in text and "Already done" not in text


def test_help(run):
    tools = {"crm.find": find}
    result = run("help(crm.find)", tools=tools)
    assert result.stdout.startswith("def crm.find(tier: Literal['free', 'paid']")
    assert "The newest come first." in result.stdout
    assert result.calls == []
    assert run("help(crm)", tools=tools).stdout == f"module crm: find\n\n{result.stdout}"
    assert run("def f():\n 'Words.'\nhelp(f)").stdout == "f\nWords.\n"


def test_a_tool_or_field_hides_no_class_of_its_name():
    @dataclasses.dataclass
    class Event:
        date: "date"

    def events() -> list[Event]: ...

    stubs = cloche.Tools(cloche.tool(events, name="crm.list")).stubs()
    assert "from builtins import list as list_\n" in stubs
    assert "def list() -> list_[Event]: ..." in stubs
    assert "    date: date_\n" in stubs
