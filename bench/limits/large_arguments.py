"""Chooses calls of the library with arguments of about 4 MB, for large_arguments.cpp to time."""
# ruff: noqa: F821

import array
import collections.abc
import datetime
import decimal
import functools
import io
import itertools
import random
import re
import struct

SIZE = 4 << 20
SMALL = 4
CALLS_PER_FUNCTION = 60
MODULES = """
    builtins array ast base64 binascii bisect cmath codecs collections copy csv datetime decimal
    difflib fnmatch fractions functools hashlib heapq hmac html io ipaddress itertools json math
    operator random re shlex statistics string struct textwrap time tomllib unicodedata urllib.parse
    uuid zoneinfo
""".split()
# These change the session itself.
SKIPPED = {"register", "register_error", "field_size_limit", "setcontext", "exec", "help", "sleep"}


def sparse(table, remove):
    """Leaves only the first and last items in a table that has room for all."""
    for key in list(table)[1:-1]:
        remove(table, key)
    return table


# Each takes a size in bytes. A small value of each kind shows which calls get past the type checks.
MAKERS = {
    "0": lambda size: 0,
    "1.5": lambda size: 1.5,
    "'a'": lambda size: "a",
    "b'a'": lambda size: b"a",
    "count": lambda size: size // 8 + 1,
    "big": lambda size: (3 << size * 8) + (1 << size * 8 - 52) if size == SIZE else 5,
    "letters": lambda size: "a" * size,
    "wide": lambda size: "é" * (size // 2),
    "late_wide": lambda size: "a" * size + "é",
    "digits": lambda size: "1" * size,
    "zeros": lambda size: "0" * size + "1",
    "spaces": lambda size: " " * size,
    "flags": lambda size: "%" + "0" * size + "d",
    "field": lambda size: "{" + "a" * size + "}",
    "dots": lambda size: "." * size,
    "underscores": lambda size: "_" * size,
    "data": lambda size: b"a" * size,
    "late_binary": lambda size: b"0" * size + b"\xff",
    "bytearray": lambda size: bytearray(size),
    "array": lambda size: array.array("b", bytes(size)),
    "ints": lambda size: [1] * (size // 8 + 1),
    "empties": lambda size: ((),) * (size // 8 + 1),
    "texts": lambda size: ("",) * (size // 8 + 1),
    "floats": lambda size: [0.5] * (size // 8 + 1),
    "deque": lambda size: collections.deque([1] * (size // 8 + 1)),
    "dict": lambda size: dict.fromkeys(range(size // 32 + 1)),
    "set": lambda size: set(range(size // 64 + 1)),
    "sparse_dict": lambda size: sparse(dict.fromkeys(map(str, range(size // 32 + 2))), dict.pop),
    "sparse_set": lambda size: sparse(set(range(size // 64 + 2)), set.remove),
    "decimal": lambda size: decimal.Decimal(MAKERS["big"](size)),
    "long_name": lambda size: type("_" * size, (), {}),
}
# What only `self` may be.
RECEIVERS = {
    "pattern": lambda size: re.compile("(?P<name>a)*"),
    "match": lambda size: re.match("(.*)", "é" * (size // 2)),
    "text_stream": lambda size: io.StringIO("é" * (size // 2)),
    "byte_stream": lambda size: io.BytesIO(bytes(size)),
    "struct": lambda size: struct.Struct("x" * size),
    "moment": lambda size: datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC),
    "context": lambda size: decimal.Context(),
    "random": lambda size: random.Random(1),
    "range": lambda size: range(MAKERS["big"](size)),
    "ordered": lambda size: collections.OrderedDict(MAKERS["sparse_dict"](size)),
    "keys": lambda size: MAKERS["sparse_dict"](size).keys(),
}
EVERY_MAKER = MAKERS | RECEIVERS
large_values = {}


def extent(value):
    """Differs once a call has used the value up."""
    if isinstance(value, io.IOBase):
        return value.closed or value.tell()
    return (
        len(value) if isinstance(value, collections.abc.Sized) and type(value) is not range else 0
    )


def large(name):
    value, first_extent = large_values.get(name, (None, None))
    if value is None or extent(value) != first_extent:
        value = EVERY_MAKER[name](SIZE)
        large_values[name] = value, extent(value)
    return value


def functions():
    """The name of each, the function, and the names of the arguments that it starts with."""
    for module_name in CHOSEN or MODULES:
        if module_name in MODULES:
            module = __import__(module_name, fromlist=["*"])
            for name in dir(module):
                function = getattr(module, name)
                is_exception = isinstance(function, type) and issubclass(function, BaseException)
                if callable(function) and name not in SKIPPED and not is_exception:
                    yield f"{module_name}.{name}", function, ()
    if CHOSEN and "methods" not in CHOSEN:
        return
    for receiver, make in EVERY_MAKER.items():
        kind = type(make(SMALL))
        for name in dir(kind):
            function = getattr(kind, name, None)
            if callable(function) and function is not getattr(object, name, None):
                is_bound = getattr(function, "__self__", None) is kind
                yield f"{kind.__name__}.{name}", function, () if is_bound else (receiver,)


def fits(function, names):
    try:
        function(*[EVERY_MAKER[name](SMALL) for name in names])
    except TypeError:
        return False
    except BaseException:
        pass
    return True


def calls():
    draw = random.Random(0)
    rests = [rest for count in range(3) for rest in itertools.product(MAKERS, repeat=count)]
    for name, function, first in functions():
        fitting = [first + rest for rest in rests if fits(function, first + rest)]
        short = [names for names in fitting if len(names) <= len(first) + 1]
        longer = fitting[len(short) :]
        for names in short + draw.sample(longer, min(len(longer), CALLS_PER_FUNCTION - len(short))):
            yield name, function, names


upcoming = calls()


def choose():
    """Describes the next call, or gives None at the end."""
    global function, names
    name, function, names = next(upcoming, (None, None, None))
    return name and f"{name}({', '.join(names)})"


def prepare():
    global call
    call = functools.partial(function, *map(large, names))


def attempt():
    try:
        call()
    except BaseException:
        pass
