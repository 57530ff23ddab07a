import dataclasses
import datetime as dt
import decimal
import enum
import fractions
import ipaddress
import json
import re
import string
import typing
import urllib.parse
import uuid


@dataclasses.dataclass(frozen=True)
class Point:
    x: int


class Colour(enum.Enum):
    RED = 1


class Link(urllib.parse.ParseResult):
    pass


def keys():
    return [
        *(None, True, ..., -5, 2**80, 2.5, 3j, "a long text, é", b"bytes", (1, "a"), frozenset("ab")),
        *(range(3), dt.date(2026, 1, 2), dt.time(3), dt.datetime(2026, 1, 2, tzinfo=dt.UTC), dt.UTC),
        *(dt.timedelta(4), decimal.Decimal("0.1"), fractions.Fraction(1, 3), uuid.UUID(int=9)),
        *(ipaddress.ip_address("::1"), ipaddress.ip_network("10.0.0.0/8"), re.compile("a+"), re.I),
        *(Point(1), Colour.RED, list[int], int | str, typing.Literal[1], typing.Any, json.loads),
    ]


table = dict.fromkeys(keys())
ids = id(decimal.Inexact), id(json.dumps)
match = string.Template.pattern.match("$name")
# After loading:
print([key for key in keys() if key not in table], len(table), match["named"])
print(ids == (id(decimal.Inexact), id(json.dumps)), decimal.DefaultContext.traps[decimal.Overflow])
print(Link.__mro__[1:] == urllib.parse.ParseResult.__mro__)
