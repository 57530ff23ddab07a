"""What ill-behaved programs find in place, besides setting.py."""

import asyncio
import builtins
import sys

MODULES = """
abc array ast asyncio base64 binascii bisect builtins calendar cmath codecs collections contextlib
contextvars copy csv dataclasses datetime decimal difflib enum fnmatch fractions functools graphlib
hashlib heapq hmac html inspect io ipaddress itertools json logging math operator pprint queue random
re reprlib shlex statistics string struct sys textwrap time tomllib traceback types typing
unicodedata uuid warnings zoneinfo
""".split()
VICTIMS = (xs, ys, zs, words, d, p, q, ba, dq)


def module(number):
    return __import__(MODULES[number % len(MODULES)])


def name_in(owner, number):
    names = dir(owner)
    return names[-1 - number % len(names)]


def member(owner, number):
    return getattr(owner, name_in(owner, number))


def vandalize(answer):
    """Moves or frees the storage of the containers that a builtin may be in the middle of."""
    global fuel
    fuel -= 1
    for victim in VICTIMS:
        if fuel % 2:
            victim.clear()
        elif hasattr(victim, "extend"):
            victim.extend(range(20))
        else:
            victim.update(dict.fromkeys(range(20), 0))
    return answer


class Vandal:
    def __init__(self, answer):
        self.answer = answer

    def meddle(self, *args, **keywords):
        return vandalize(self.answer)

    __index__ = __float__ = __bool__ = __len__ = __hash__ = __eq__ = __lt__ = meddle
    __repr__ = __format__ = __call__ = __getitem__ = __add__ = __radd__ = meddle

    def __iter__(self):
        yield vandalize(self.answer)
        yield vandalize(self.answer)


def nested(wrap, depth):
    value = 0
    for _ in range(depth):
        value = wrap(value)
    return value
