"""Values across the boundary."""

import collections
import dataclasses
import enum
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from fractions import Fraction
from uuid import UUID
from zoneinfo import ZoneInfo

import cloche
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytestmark = pytest.mark.usefixtures("isolation")

KEYS = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**130), 2**130)
    | st.floats(allow_nan=False)
    | st.complex_numbers(allow_nan=False)
    | st.text(st.characters())
    | st.binary(),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=3),
    max_leaves=4,
)
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=3),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


def round_trip(value):
    return cloche.run("echo(x)", tools={"echo": lambda x: x}, inputs={"x": value}).unwrap()


@settings(max_examples=100, deadline=None, derandomize=True)
@given(VALUES)
def test_plain_data_comes_back_equal(value):
    copy = round_trip(value)
    assert (type(copy), copy) == (type(value), value)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.dates()
    | st.times()
    | st.datetimes(timezones=st.none() | st.just(timezone.utc))
    | st.timedeltas()
    | st.decimals(allow_nan=False)
    | st.fractions()
    | st.uuids()
)
def test_library_values_come_back_the_same(value):
    assert repr(round_trip(value)) == repr(value)


@pytest.mark.parametrize("value", [2**62, -(2**63), 2**63, -(2**64), "\ud800a", 1e-300])
def test_edges(value):
    assert round_trip(value) == value


@pytest.mark.parametrize("value", [Fraction(-1, 3), Decimal("-1.50E+7"), UUID(int=7)])
def test_values_that_cross_as_text_work_as_keys(value):
    data = {"first": value, value: 1, "last": {value, 2}, frozenset([value]): (value,)}
    code = "d = echo(x)\nd[x['first']], repr(d['first']), d"
    found, seen, copy = cloche.run(code, tools={"echo": lambda x: x}, inputs={"x": data}).unwrap()
    assert (found, seen) == (1, repr(value))
    assert list(copy.items()) == list(data.items())


def test_a_fraction_that_a_script_has_spoilt_is_opaque():
    code = "from fractions import Fraction\nf = Fraction(1)\nf._numerator = '1e999999999'\nf"
    assert cloche.run(code).value.type == "Fraction"


@pytest.mark.parametrize(
    "value",
    [
        date(2030, 1, 31),
        time(1, 2, 3, 4, timezone(timedelta(hours=-5.5), "Far")),
        datetime(2030, 1, 31, 12, tzinfo=timezone.utc),
        datetime(2030, 10, 27, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Paris")),
        timedelta(days=-1, microseconds=7),
        timezone(timedelta(microseconds=-1)),
        ZoneInfo("Asia/Tokyo"),
    ],
    ids=repr,
)
def test_dates(value):
    seen, copy = cloche.run("repr(x), {x: x}", inputs={"x": value}).unwrap()
    assert seen == repr(value)
    assert repr(copy) == repr({value: value})


def test_a_zone_is_the_scripts_own_object():
    code = "from zoneinfo import ZoneInfo\nzone is ZoneInfo('Europe/Paris')"
    assert cloche.run(code, inputs={"zone": ZoneInfo("Europe/Paris")}).value is True


def test_any_other_zone_crosses_as_its_offset():
    class East(tzinfo):
        def utcoffset(self, moment):
            return timedelta(hours=3)

    code = """
from datetime import tzinfo
class West(tzinfo):
    def utcoffset(self, moment): return -x.utcoffset()
x.replace(tzinfo=West())
"""
    moved = cloche.run(code, inputs={"x": datetime(2030, 1, 1, tzinfo=East())}).unwrap()
    assert moved.isoformat() == "2030-01-01T00:00:00-03:00"


def test_a_guest_dataclass_leaves_as_a_dict():
    code = """
from dataclasses import dataclass
@dataclass(slots=True)
class Node:
    name: str
    next: object = None
first = Node('a')
first.next = Node('b', first)
first
"""
    first = cloche.run(code).unwrap()
    assert (first["name"], first["next"]["name"]) == ("a", "b")
    assert first["next"]["next"] is first


def test_sharing_and_cycles():
    shared = {"a": 1}
    loop = ([], shared, shared)
    loop[0].append(loop)
    copy = round_trip(loop)
    assert copy[0][0] is copy
    assert copy[1] is copy[2] is not shared


def test_depth_and_doubling_cost_no_more_than_size():
    result = cloche.run("x = []\nfor _ in range(20_000): x = [x, x]\nx")
    assert len(result.for_model(500)) <= 500
    value, depth = round_trip(result.value), 0
    while value:
        assert value[0] is value[1]
        value, depth = value[0], depth + 1
    assert depth == 20_000


def test_strings_that_share_their_bytes_are_counted_whole():
    code = (
        "s, every = '', []\nfor _ in range(3000):\n    s += 'x' * 100\n    every.append(s)\nevery"
    )
    assert cloche.run(code, limits=cloche.Limits(memory="8MB")).stopped_by == "memory"


def test_subclasses_cross_as_their_base():
    class Level(enum.IntEnum):
        HIGH = 3

    ordered = collections.OrderedDict(a=1, b=Level.HIGH)
    ordered.move_to_end("a")
    assert cloche.run("repr(x)", inputs={"x": ordered}).value == "{'b': 3, 'a': 1}"
    code = """
from collections import Counter, OrderedDict, defaultdict, namedtuple
ordered = OrderedDict(a=1, b=2)
ordered.move_to_end('a')
Counter('aa'), defaultdict(list, k=[]), namedtuple('P', 'x')(1), ordered, bytearray(b'b')
"""
    assert repr(cloche.run(code).unwrap()) == "({'a': 2}, {'k': []}, (1,), {'b': 2, 'a': 1}, b'b')"


def test_a_dataclass_arrives_as_a_record():
    @dataclasses.dataclass
    class Order:
        id: int
        items: list

    result = cloche.run("o.id, o['id'], o.items, o.get('no'), o", inputs={"o": Order(7, ["pump"])})
    assert result.unwrap() == (7, 7, ["pump"], None, {"id": 7, "items": ["pump"]})


def test_any_other_object_is_a_handle():
    secret = object()
    assert round_trip({secret: [secret]}) == {secret: [secret]}
    error = cloche.run("stream.close()", inputs={"stream": (n for n in ())}).error
    assert error.type == "AttributeError"
    assert "only pass it back" in error.hint


def test_a_guest_object_leaves_as_opaque():
    code = "class Point:\n def __repr__(self): return name()\necho([Point()])[0], Point(), ..."
    tools = {"name": lambda: "Point(1)", "echo": lambda items: [repr(item) for item in items]}
    seen, point, dots = cloche.run(code, tools=tools).unwrap()
    assert (seen, point.type, point.repr, dots.repr) == (
        "Point(1)",
        "Point",
        "Point(1)",
        "Ellipsis",
    )


def test_a_key_with_no_hash_in_the_host_becomes_opaque():
    (key,) = cloche.run("class L(list):\n __hash__ = lambda self: 1\n{L(): 1}").unwrap()
    assert key.type == "L"


def test_an_enum_member_arrives_as_its_value():
    class Status(enum.Enum):
        OPEN = "open"
        PAIR = (1, 2)
        UNKNOWN = None

    class Access(enum.Flag):
        READ = 1
        WRITE = 2

    @dataclasses.dataclass
    class Ticket:
        status: Status

    def ticket() -> Ticket:
        return Ticket(Status.OPEN)

    def same(status: Status) -> Status:
        assert isinstance(status, Status)
        return status

    inputs = {"by_status": {status: status for status in Status}, "both": Access(3)}
    code = "ticket().status == 'open', [same(each) for each in by_status], by_status, both"
    values = ["open", (1, 2), None]
    result = cloche.run(code, tools=[ticket, same], inputs=inputs)
    assert result.unwrap() == (True, values, dict(zip(values, values)), 3)
    assert "-> Status" not in cloche.Tools(same).stubs()
