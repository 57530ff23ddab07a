# ruff: noqa: UP014, UP045, UP046
from typing import Generic, NamedTuple, Optional, TypeVar


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


T = TypeVar("T")


class Point(NamedTuple):
    """A place."""

    x: int
    y: int = 0
    after: Optional["Point"] = None

    def total(self):
        return self.x + self.y

    @property
    def double(self):
        return self.x * 2


class Held(NamedTuple, Generic[T]):
    item: T


Pair = NamedTuple("Pair", [("a", int), ("b", str)])
show(
    "Point(1), Point(1, 2).total(), Point(3).double, Point(1)._replace(y=5), Point._field_defaults"
)
show("Point.__annotations__, Point.__doc__, Point.__bases__, Point, isinstance(Point(1), tuple)")
show("Pair(1, 'a'), Pair.__annotations__, Pair, Held[int](1), Held[int]")
try:

    class Wrong(NamedTuple):
        a: int = 1
        b: int
except TypeError as error:
    print(error)
