from __future__ import annotations

import typing
from dataclasses import dataclass, fields
from enum import Enum

limit: int = 3
names: list[str]
print(__annotations__)


class Record:
    key: str
    __hidden: Unknown | None = None  # noqa: F821
    if limit > 5:
        skipped: int
    print(__annotations__)

    def method(self):
        local: int = 1
        return local


class Bare(Record):
    pass


class Meta(type):
    def __new__(cls, name, bases, namespace):
        print(namespace["__annotations__"])
        return super().__new__(cls, name, bases, namespace)


class Model(metaclass=Meta):
    size: float = 1.0


@dataclass(slots=True)
class Point:
    count: typing.ClassVar[int] = 0
    x: int = 0


class Row(typing.NamedTuple):
    a: int
    b: str = ""


class Options(typing.TypedDict):
    a: int


class Shape(typing.Protocol):
    sides: int


class Colour(Enum):
    label: str
    RED = 1


print("__annotations__" in vars(Record), Bare.__annotations__, Record().__annotations__)
print([(field.name, field.type) for field in fields(Point)], Point(1), Row(1), list(Colour))
print(typing.get_type_hints(Row), typing.get_type_hints(Options), Shape.__protocol_attrs__)
