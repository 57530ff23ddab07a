"""The modules, helpers and variables that generated programs find in place."""

import array
import base64
import bisect
import cmath
import collections
import contextlib
import copy
import csv
import dataclasses
import datetime
import enum
import functools
import hashlib
import heapq
import io
import itertools
import json
import math
import operator
import pprint
import random
import re
import statistics
import struct
import textwrap
import typing
import unicodedata
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from fractions import Fraction
from itertools import islice

# A TypeError about a builtin's arguments may be worded otherwise, but not one of these.
SAME_WORDS = ("unsupported operand", "not supported between", "bad operand", "not subscriptable")
# Messages that docs/differences.md lets differ: an array's C type, and which fault complex() finds in a
# text.
OTHER_WORDS = ["signed", "to C long", "string to complex", "complex() arg is a malformed"]
kept = []
fuel = 150


class Exhausted(Exception):
    pass


def tick():
    """Ends loops and recursion at the same point on any interpreter."""
    global fuel
    fuel -= 1
    if fuel < 0:
        raise Exhausted
    return True


def keep(generator):
    """CPython would run the `finally` of a generator that is dropped."""
    kept.append(generator)
    return generator


def without_iterator_kinds(text):
    return text.replace("str_ascii_iterator", "str_iterator").replace("longrange_", "range_")


def show(value):
    if type(value) in (set, frozenset) and not all(type(each) is int for each in value):
        print(sorted(map(ascii, value)))
    else:
        print(without_iterator_kinds(ascii(value)))


def printable(value):
    """For text that a program can go on to use, which must not depend on an address."""
    return None if " at 0x" in ascii(value) else value


def log(value):
    show(value)
    return value


def report(error):
    if type(error) in (SystemError, MemoryError):
        raise error
    try:
        words = re.sub(r"cannot fit '\w+'", "cannot fit", without_iterator_kinds(str(error)))
    except ValueError:
        words = "an integer that is too long to print"
    if isinstance(error, TypeError):
        is_comparable = any(each in words for each in SAME_WORDS)
        words = words.replace("collections.", "").replace("datetime.", "") if is_comparable else ""
    if isinstance(error, RecursionError) or any(each in words for each in OTHER_WORDS):
        words = ""
    earlier = error.__cause__ if error.__suppress_context__ else error.__context__
    print(type(error).__name__, ascii(words), type(earlier))


def drive(coroutine):
    try:
        while tick():
            show(keep(coroutine).send(None))
    except StopIteration as end:
        return end.value


class Pause:
    def __await__(self):
        yield "paused"
        return 7


class Box:
    """Compares, hashes and prints through a script's code."""

    __match_args__ = ("value",)

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == other.value if type(other) is Box else NotImplemented

    def __lt__(self, other):
        return self.value < other.value if type(other) is Box else NotImplemented

    def __hash__(self):
        return hash(self.value)

    def __repr__(self):
        return f"Box({self.value!r})"


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


class Manager:
    def __init__(self, swallows):
        self.swallows = swallows

    def __enter__(self):
        return log(1)

    def __exit__(self, kind, error, traceback):
        show(kind)
        return self.swallows

    async def __aenter__(self):
        return await Pause()

    async def __aexit__(self, kind, error, traceback):
        await Pause()
        return self.__exit__(kind, error, traceback)


def heir(base):
    return type("Heir", (base,), {})


def f(*args, **keywords):
    return args, keywords


def g(*args):
    yield from args


async def co(*args):
    return await Pause()


async def ag(*args):
    for each in args:
        yield each


class A:
    u = 1

    def method(self, *args):
        return args


class B(A):
    pass


i, j, k, x, y, s, t = 3, -7, 2**61, 2.5, -0.1, "Hello, wörld", "a b,c"
xs, ys, zs, words = [3, 1, 2], [*range(9)], [1, "a", (2.5, None)], ["pear", "Fig", "é"]
d, p, q, ba, dq = {1: 2, 3: 4}, {1, 8, 16}, {8, 3}, bytearray(b"ab c"), deque([1, 2], 5)
a, o = None, B()
# For a generic class, since an unbound `A` among its bases would raise another kind of NameError.
FirstA = A
