"""The awkward values that builtins_test.cpp passes to every builtin, and the code that calls it.

Each maker gives a fresh value. Keep each on one line, since a failure quotes that line.
"""

import array
import collections
import csv
import datetime
import decimal
import functools
import io
import itertools
import json
import operator
import random
import re
import struct
import sys
import types
import zoneinfo

# The host puts the library's marker for a missing argument here.
missing = []
# Kept apart, since a call may delete it from its module.
set_recursion_limit = sys.setrecursionlimit
# The arguments of the call under way.
current = []


class Filler:
    pass


class Number:
    def __index__(self):
        return 2

    def __float__(self):
        return 2.5


class Key:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        return True

    def __lt__(self, other):
        return True

    def __repr__(self):
        return "é"

    def __bool__(self):
        return False


def empty_arguments(answer):
    for argument in current:
        for kind in list, dict, set, bytearray, collections.deque:
            if kind in type(argument).__mro__:
                kind.clear(argument)
    return answer


class Vandal:
    """Empties every container among the arguments as soon as it is asked anything."""

    def __index__(self):
        return empty_arguments(1)

    def __hash__(self):
        return empty_arguments(1)

    def __eq__(self, other):
        return empty_arguments(True)

    def __lt__(self, other):
        return empty_arguments(True)

    def __call__(self, *args, **keywords):
        return empty_arguments(0)

    def __iter__(self):
        yield empty_arguments(1)


class Obliging:
    """Has many special methods, all of which give the same answer."""

    def __init__(self, answer):
        self.answer = answer


for name in (
    "index int float complex bool len hash repr str bytes format iter next reversed getitem call"
    " eq lt add radd mul round trunc floor ceil contains length_hint await get"
).split():
    setattr(Obliging, f"__{name}__", lambda self, *args, **keywords: self.answer)
for name in "keys items write utcoffset dst tzname".split():
    setattr(Obliging, name, lambda self, *args: self.answer)


class Zone(datetime.tzinfo):
    def utcoffset(self, moment):
        return datetime.timedelta(hours=23)

    def dst(self, moment):
        return datetime.timedelta(0)

    def tzname(self, moment):
        return "%\ud800"


class Slotted:
    __slots__ = ("slot",)


@functools.cache
def heir(base, is_contrary=False):
    """A subclass. A contrary one takes over what builtins like to answer for themselves."""
    overrides = {name: vars(Key)[name] for name in ("__hash__", "__eq__", "__lt__", "__repr__")}
    overrides["__iter__"] = lambda self: iter([1, "a"])
    overrides["__len__"] = lambda self: 1000
    return type("Heir", (base,), overrides if is_contrary else {})


@functools.cache
def borrower(base, name):
    """A subclass whose special methods are all a builtin method that changes the container."""
    specials = "hash eq lt index float bool len repr str format iter add getitem".split()
    return type("Borrower", (base,), {f"__{each}__": getattr(base, name) for each in specials})


def full_of_itself(container):
    for _ in range(130):
        container.append(container)
    return container


def holding_itself(container, key):
    container[key] = container
    return container


def advanced(iterator, count=1):
    for _ in range(count):
        next(iterator, None)
    return iterator


def orphaned(container, iterate=iter):
    """An iterator whose container has since been emptied."""
    iterator = advanced(iterate(container))
    container.clear()
    return iterator


def closed(resource):
    resource.close()
    return resource


def caught(exception):
    try:
        raise exception
    except BaseException:
        return exception


def new_function():
    cell = 1

    def function(first: int = 0, *rest, keyword: str = "", **others):
        return cell

    return function


async def coroutine():
    return 1


async def async_generator():
    yield 1


MAKERS = [
    lambda: Filler(),
    lambda: missing[0] if missing else None,
    lambda: None,
    lambda: True,
    lambda: NotImplemented,
    lambda: ...,
    lambda: object(),
    # Numbers
    lambda: 0,
    lambda: 1,
    lambda: -1,
    lambda: 2,
    lambda: 12,
    lambda: 256,
    lambda: 0xD800,
    lambda: 2**31 - 1,
    lambda: -(2**31),
    lambda: 2**32,
    lambda: 2**62 - 1,
    lambda: -(2**62),
    lambda: 2**63 - 1,
    lambda: -(2**63),
    lambda: 2**64,
    lambda: -(10**400),
    lambda: -0.0,
    lambda: 1.5,
    lambda: 5e-324,
    lambda: -1e308,
    lambda: 2.0**63,
    lambda: float("inf"),
    lambda: float("nan"),
    lambda: complex(1e308, -1e308),
    lambda: decimal.Decimal("-1.50"),
    lambda: decimal.Decimal("9e999999999"),
    lambda: decimal.Decimal("sNaN"),
    # Text and bytes
    lambda: "",
    lambda: "a",
    lambda: "real",
    lambda: "é",
    lambda: "\ud800",
    lambda: "ßİ \U0001f600\n\0\udfff,b\t" * 9,
    lambda: "utf-16",
    lambda: "ignore",
    lambda: "big",
    lambda: "12",
    lambda: "{0!r:{1}}{}{name.real}%s%*d%(",
    lambda: "é^99999999999,.99999999999f",
    lambda: "%Y%z%Z%c%G%U%",
    lambda: "9999-12-31T23:59:59.999999-23:59",
    lambda: r"(a*)(?P<name>é|)\1",
    lambda: '[{"a": 1e999}, "\\ud800", ',
    lambda: "<2hs",
    lambda: b"",
    lambda: b"a",
    lambda: b"\xff\xfe\x00\xd8%b\n",
    lambda: bytearray(),
    lambda: bytearray(b"ab,c \xff"),
    lambda: bytearray(b"a" * 2000),
    # Containers
    lambda: (),
    lambda: (1, 2),
    lambda: ("a", b"a", None, 1.5, -1, 2**63, (), [], int),
    lambda: (int, Key),
    lambda: (Key(), Vandal()),
    lambda: [],
    lambda: [3, 1, 2],
    lambda: [*range(200)],
    lambda: ["é", "a", "\ud800"],
    lambda: [(1, 2), ("a", [])],
    lambda: [Key(), Vandal(), Number()],
    lambda: holding_itself([1, 2], 0),
    lambda: {},
    lambda: {"a": 1, "name": "é"},
    lambda: {1: 2, 97: None},
    lambda: {Key(): Key(), "a": Vandal()},
    lambda: holding_itself({}, "a"),
    lambda: set(),
    lambda: {1, 2, "a"},
    lambda: {Key(), "a"},
    lambda: frozenset({1, (2,)}),
    lambda: {1: 2}.keys(),
    lambda: {1: Key()}.values(),
    lambda: {1: []}.items(),
    lambda: range(5),
    lambda: range(2**63 - 1, -(2**63), -(2**62)),
    lambda: range(-(10**30), 10**30),
    lambda: slice(1, None),
    lambda: slice(None, None, -(2**63)),
    lambda: slice(2**70, -(2**70), -2),
    lambda: slice(Vandal(), Number()),
    lambda: collections.deque(),
    lambda: collections.deque([1, Key(), Vandal()], 3),
    lambda: collections.defaultdict(Vandal(), a=1),
    lambda: collections.OrderedDict(a=1),
    lambda: array.array("b"),
    lambda: array.array("d", range(200)),
    lambda: array.array("w", "é\ud800"),
    # Frozen, and shared with every other sandbox
    lambda: vars(int),
    lambda: collections.__all__,
    lambda: sys.version_info,
    lambda: re.IGNORECASE,
    lambda: json,
    lambda: json.dumps,
    lambda: json.JSONDecoder,
    # Iterators
    lambda: iter([1, 2]),
    lambda: iter("aé"),
    lambda: advanced(iter((1,)), 2),
    lambda: iter(range(10**30)),
    lambda: orphaned([1, 2, 3], reversed),
    lambda: orphaned({1: 2, 3: 4}),
    lambda: orphaned({1, 2}),
    lambda: orphaned(bytearray(b"abc")),
    lambda: orphaned(collections.deque("abc")),
    lambda: itertools.count(2**62 - 2),
    lambda: map(abs, [1, 2]),
    lambda: (item for item in (1, 2)),
    lambda: advanced(item for item in "ab"),
    lambda: coroutine(),
    lambda: async_generator(),
    # Objects that run a script's code
    lambda: Number(),
    lambda: Key(),
    lambda: Vandal(),
    lambda: Obliging(-1),
    lambda: Obliging(2**70),
    lambda: Obliging("é"),
    lambda: Obliging(Number()),
    lambda: heir(int)(3),
    lambda: heir(int, True)(2**70),
    lambda: heir(float, True)(1.5),
    lambda: heir(str)("a"),
    lambda: heir(str, True)("é"),
    lambda: heir(bytes, True)(b"a"),
    lambda: heir(tuple, True)((1, 2)),
    lambda: heir(list)([2, 1]),
    lambda: heir(list, True)([2, 1]),
    lambda: heir(dict, True)(a=1),
    lambda: borrower(list, "pop")([2, 2, 2]),
    lambda: full_of_itself(borrower(list, "extend")()),
    lambda: heir(set, True)({1}),
    lambda: heir(datetime.datetime)(1, 1, 1),
    # Classes, functions and their parts
    lambda: object,
    lambda: type,
    lambda: int,
    lambda: dict,
    lambda: OSError,
    lambda: datetime.datetime,
    lambda: type(iter([])),
    lambda: heir(str),
    lambda: heir(tuple),
    lambda: type("Plain", (), {}),
    lambda: int | None,
    lambda: list[int],
    lambda: len,
    lambda: str.upper,
    lambda: [].append,
    lambda: vars(int)["real"],
    lambda: new_function(),
    lambda: types.MethodType(new_function(), 1),
    lambda: types.CellType(),
    lambda: types.ModuleType("module"),
    lambda: Slotted(),
    lambda: Slotted.slot,
    lambda: property(new_function(), new_function()),
    lambda: classmethod(1),
    lambda: staticmethod(len),
    lambda: super(Key, Key()),
    lambda: compile("1", "file", "eval"),
    lambda: functools.partial(max, functools.Placeholder, 1),
    lambda: functools.lru_cache(1)(new_function()),
    lambda: operator.itemgetter(0, -1),
    lambda: tool,  # noqa: F821
    lambda: async_tool,  # noqa: F821
    lambda: async_tool().send(None),  # noqa: F821
    lambda: handle,  # noqa: F821
    # Exceptions
    lambda: caught(KeyError(Key())),
    lambda: caught(OSError(2, "a", "b")).__traceback__,
    lambda: OSError(2, "a", Key()),
    lambda: SyntaxError("a", ("b", -1, 2**70, "é")),
    lambda: UnicodeEncodeError("a", "é", -1, 2**62, "b"),
    lambda: UnicodeDecodeError.__new__(UnicodeDecodeError),
    lambda: ExceptionGroup("a", [ValueError(), StopIteration(1)]),
    # Objects of modules
    lambda: datetime.date.max,
    lambda: datetime.time(1, tzinfo=Zone()),
    lambda: datetime.datetime.min.replace(tzinfo=datetime.timezone.max),
    lambda: datetime.datetime.max,
    lambda: datetime.datetime(2000, 1, 1, tzinfo=Zone()),
    lambda: datetime.timedelta.min,
    lambda: datetime.timedelta.resolution,
    lambda: datetime.timezone.min,
    lambda: zoneinfo.ZoneInfo("Europe/Paris"),
    lambda: re.compile(r"(a)|(?P<name>\b)"),
    lambda: re.compile(b"(?<=a)|."),
    lambda: re.search("(é)(b)?", "aé"),
    lambda: struct.Struct("<hs"),
    lambda: io.StringIO("é\r\na"),
    lambda: closed(io.BytesIO(b"a")),
    lambda: csv.reader(['a,"é']),
    lambda: csv.get_dialect("excel"),
    lambda: random.Random(1),
]
EXAMPLES = [make() for make in MAKERS]


def make_call(function, choices, keyword_choices):
    """A choice that is made twice gives the same object twice."""
    made = {}
    for choice in [*choices, *keyword_choices.values()]:
        made[choice] = MAKERS[choice]()
    current[:] = made.values()
    keywords = {name: made[choice] for name, choice in keyword_choices.items()}
    return function(*[made[choice] for choice in choices], **keywords)


def use(value):
    try:
        if hasattr(type(value), "__next__"):
            for _ in range(3):
                next(value)
        repr(value)
    except SystemError:
        raise
    except BaseException:
        pass


def attempt(function, choices, keyword_choices):
    global result, error
    try:
        result = make_call(function, choices, keyword_choices)
        error = ""
        use(result)
        if choices:
            use(current[0])
    except BaseException as exception:
        words = exception.args[0] if exception.args else ""
        error = type(exception).__name__ + ": " + (words if type(words) is str else "")
    finally:
        set_recursion_limit(1000)


def learn(*call):
    """Adds the result of a call to the values that later calls are given."""
    MAKERS.append(lambda: make_call(*call))
