"""Binding and checking a script's arguments."""

import collections
import dataclasses
import enum
import functools
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import PurePosixPath
from typing import Annotated, Literal, NamedTuple, NewType, TypedDict

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


@dataclasses.dataclass
class Item:
    sku: str
    colour: Colour = Colour.RED
    parts: "list[Item]" = dataclasses.field(default_factory=list)
    size: int = dataclasses.field(init=False, default=0)

    def __post_init__(self):
        if not self.sku:
            raise ValueError("sku is empty")


class Page(TypedDict):
    number: int


class Point(NamedTuple):
    x: int
    y: int


class Connection:
    pass


def received(annotation, argument):
    """What a tool with that annotation gets, or the script's error."""
    seen = []

    def take(value):
        seen.append(value)

    take.__annotations__ = {"value": annotation}
    result = cloche.run(f"take({argument})", tools=[take])
    assert bool(seen) == result.ok
    return seen[0] if seen else result.error


@pytest.mark.parametrize(
    ("annotation", "argument", "expected"),
    [
        (float, "1", 1),
        ("int | None", "None", None),
        (Annotated[int, "a note"], "1", 1),
        (NewType("UserId", int), "1", 1),
        (Literal["a", 2], "2", 2),
        (date, "__import__('datetime').date(2030, 1, 2)", date(2030, 1, 2)),
        (list[int], "(1, 2)", [1, 2]),
        (set[str], "['a']", {"a"}),
        (tuple[int, str], "[1, 'a']", (1, "a")),
        (tuple[int, ...], "[1, 2]", (1, 2)),
        (Sequence[Colour], "('red',)", (Colour.RED,)),
        (Mapping[Colour, int], "{'red': 1}", {Colour.RED: 1}),
        (Colour | None, "'blue'", Colour.BLUE),
        (Page, "{'number': 1, 'more': 2}", {"number": 1, "more": 2}),
        (Point, "(1, 2)", Point(1, 2)),
        (PurePosixPath, "'a/b'", PurePosixPath("a/b")),
        (collections.Counter, "{'a': 1}", collections.Counter("a")),
        (Item, "{'sku': 'a', 'parts': [{'sku': 'b'}]}", Item("a", parts=[Item("b")])),
        ("NotDefinedAnywhere", "1", 1),
    ],
)
def test_a_value_is_built_for_its_annotation(annotation, argument, expected):
    value = received(annotation, argument)
    assert (type(value), value) == (type(expected), expected)


@pytest.mark.parametrize(
    ("annotation", "argument", "problem"),
    [
        (int, "'1'", "'value' must be int, not str"),
        (int, "1.0", "must be int, not float"),
        (str | None, "1", "must be str | None, not int"),
        (list[int], "[1, None]", "'value'[1] must be int, not None"),
        (list[int], "(n for n in 'a')", "must be list[int], not generator"),
        (tuple[int, int], "(1,)", "must have 2 items, not 1"),
        (dict[str, int], "{1: 1}", "has a key that must be str, not int"),
        (Literal[1], "True", "must be one of 1, not True"),
        (Colour, "'green'", "must be one of 'red', 'blue', not 'green'"),
        (Page, "{}", "lacks the key 'number'"),
        (Item, "{'skew': 'a'}", "has the unknown key 'skew' (the keys are sku, colour"),
        (Item | None, "{'sku': 'a', 'parts': [{'sku': 1}]}", "['parts'][0]['sku'] must be str"),
        (Item, "{'sku': ''}", "is not a valid Item (sku is empty)"),
        (Item, "(d := {'sku': 'a', 'parts': []}, d['parts'].append(d))[0]", "holds itself"),
        (Connection, "'db'", "must be Connection, not str"),
    ],
)
def test_a_mismatch_is_a_type_error_and_the_tool_does_not_run(annotation, argument, problem):
    error = received(annotation, argument)
    assert error.type == "TypeError"
    assert problem in error.message


def refund(order_id: int, /, amount: float = 0, *, reason: str) -> dict:
    return {}


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("", "is missing the required arguments 'order_id', 'reason'"),
        ("1, 2, 3", "takes 2 positional arguments, and got 3"),
        ("1, 2, amount=2", "got multiple values for argument 'amount'"),
        ("1, why='x'", "got an unexpected keyword argument 'why'"),
        ("1, reason=2", "argument 'reason' must be str, not int"),
    ],
)
def test_the_error_shows_the_signature(run, arguments, problem):
    result = run(f"refund({arguments})", tools=[refund])
    signature = "refund(order_id: int, /, amount: float = 0, *, reason: str) -> dict"
    assert result.error.message == f"refund() {problem}. Signature: {signature}"
    assert "Already done" not in result.text


def test_calls_that_passed_do_not_let_another_through():
    def pick(size: int, colour: Literal["red"] = "red", *, note: str = "", count: int = 0):
        return size

    session = cloche.Session([pick])
    assert session.run("for _ in 'abc': pick(1), pick(1, 'red'), pick(1, note='x')").ok
    for call in ("pick('1')", "pick()", "pick(1, 'blue')", "pick(1, note=1)", "pick(1, count='x')"):
        assert session.run(call).error.type == "TypeError"


def test_variadic_parameters_partials_and_methods():
    class Maths:
        def total(self, *numbers: int, **weights: float):
            return sum(numbers) + sum(weights.values())

    tools = {"total": Maths().total, "more": functools.partial(Maths().total, 10)}
    result = cloche.run("total(1, 2, a=0.5) + more(1)", tools=tools)
    assert (result.value, result.calls[0].args) == (14.5, {"numbers": (1, 2), "a": 0.5})
    for call in ("total(1, 'x')", "total(a='x')", "more('x')"):
        assert "must be" in cloche.run(call, tools=tools).error.message


def test_what_a_tool_gave_can_be_passed_back():
    item, connection = Item("a", Colour.BLUE), Connection()

    def same(first: Item, second: Connection):
        return first == item and second is connection

    tools = {"get": lambda: (item, connection), "same": same}
    assert cloche.run("same(*get())", tools=tools).unwrap() is True


DOUBLING = "node = {'sku': 'a'}\nfor _ in range(40): node = {'sku': 'a', 'parts': [node, node]}\n"


def test_shared_parts_are_checked_once():
    def shares(item: Item):
        return item.parts[0] is item.parts[1]

    assert cloche.run(DOUBLING + "shares(node)", tools=[shares]).unwrap() is True


def test_pydantic_models():
    pydantic = pytest.importorskip("pydantic")

    class Order(pydantic.BaseModel):
        sku: str = pydantic.Field(alias="SKU", description="What to ship")
        count: int = pydantic.Field(default=1, gt=0)
        parts: "list[Order]" = pydantic.Field(default_factory=list)

    def double(order: Order) -> Order:
        return order.model_copy(update={"count": 2 * order.count})

    session = cloche.Session([double])
    assert session.run("double(double({'SKU': 'a'})).count").unwrap() == 4
    message = session.run("double({'SKU': 'a', 'count': 0})").error.message
    assert "is not a valid Order (count: Input should be greater than 0)" in message
    assert "repeats its own parts" in session.run(DOUBLING + "double(node)").error.message
    assert "    sku: str  # What to ship\n" in session.tools.stubs()


WEATHER = {
    "type": "object",
    "description": "The forecast.",
    "properties": {
        "num-days": {"type": "integer", "default": 1, "description": "How far ahead"},
        "from": {"$ref": "#/$defs/place"},
        "units": {"enum": ["metric", "imperial"]},
        "tags": {"type": ["array", "null"], "items": {"type": "string"}},
    },
    "required": ["from"],
    "$defs": {
        "place": {
            "properties": {"city": {"type": "string"}, "near": {"$ref": "#/$defs/place"}},
            "required": ["city"],
            "additionalProperties": False,
        }
    },
}


async def async_handler(**arguments):
    return arguments


@pytest.mark.parametrize("handler", [lambda **given: given, lambda given: given, async_handler])
def test_a_schemas_names_are_mapped_and_mapped_back(run, handler):
    tools = cloche.Tools()
    assert tools.add_schema("sky.get-weather", WEATHER, handler).name == "sky.get_weather"
    result = run("await sky.get_weather({'city': 'Oslo'}, num_days=2)", tools=tools)
    assert result.unwrap() == {"from": {"city": "Oslo"}, "num-days": 2}
    assert result.calls[0].args == {"from_": {"city": "Oslo"}, "num_days": 2}


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("", "is missing the required argument 'from_'"),
        ("{'city': 'a', 'near': {}}", "'from_'['near'] lacks the key 'city'"),
        ("{'city': 'a', 'zip': 1}", "has the unknown key 'zip'"),
        ("{'city': 'a'}, num_days=True", "must be int, not bool"),
        ("{'city': 'a'}, units='feet'", "must be one of 'metric', 'imperial'"),
        ("{'city': 'a'}, tags=[1]", "'tags'[0] must be str"),
        ("{'city': 'a'}, unit='metric'", "Did you mean 'units'?"),
    ],
)
def test_a_schema_is_checked(arguments, problem):
    tools = cloche.Tools()
    tools.add_schema("weather", WEATHER, lambda **_: None)
    assert problem in cloche.run(f"weather({arguments})", tools=tools).text


def test_an_open_schema_takes_other_keys_but_none_in_place_of_a_property():
    tools = cloche.Tools()
    tools.add_schema("weather", WEATHER | {"additionalProperties": True}, lambda **given: given)
    assert cloche.run("weather({'city': 'a'}, extra=1)['extra']", tools=tools).value == 1
    assert not cloche.run("weather({'city': 'a'}, **{'num-days': 'x'})", tools=tools).ok


def test_a_handles_repr_reaches_neither_the_script_nor_the_text():
    class Secret:
        def __repr__(self):
            return "hunter2"

    def paint(colour: Colour): ...

    tools = {"use": lambda thing: None, "paint": paint}
    text = cloche.run("use(key)\npaint(key)", tools=tools, inputs={"key": Secret()}).text
    assert text.count("<handle to a host Secret>") == 2
    assert "hunter2" not in text


def test_the_text_of_a_pending_call_is_bounded():
    def ship(item: Item): ...

    result = cloche.run(DOUBLING + "ship(node)", tools=[cloche.tool(ship, pause=True)])
    assert result.text.startswith(
        "Waiting for approval: ship(item=Item(sku='a', colour=<Colour.RED"
    )
    assert len(result.text) < 200
