import abc
import copy
import dataclasses as dc
from typing import ClassVar


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


@dc.dataclass
class Base:
    a: int
    scale: dc.InitVar[int] = 1
    _: dc.KW_ONLY
    b: str = "b"
    total: int = dc.field(init=False, metadata={"unit": "m"})

    def __post_init__(self, scale):
        self.total = self.a * scale

@dc.dataclass
class Child(Base):
    c: int = 3
    shared: ClassVar[int] = 1

@dc.dataclass(slots=True)
class Slotted:
    x: int = 1

    def show(self):
        return "base"

@dc.dataclass(slots=True)
class Sub(Slotted):
    y: int = dc.field(default=2, init=False)

    def show(self):
        return super().show() + "!"

@dc.dataclass(slots=True, frozen=True, kw_only=True)
class Fixed:
    x: int

@dc.dataclass(unsafe_hash=True)
class Box[T](abc.ABC):
    item: T

    def __repr__(self):
        return "box"

print(Base(2, 3, b="x"), Child(1, 2, 4).total, Base.__doc__)
print(dc.fields(Base)[-1].metadata, Sub(), Sub.__slots__, Sub().show(), copy.copy(Fixed(x=1)))
print(Box[int](1), len({Box(1), Box(1)}), Fixed.__dataclass_params__)
attempt(lambda: Base(1, 2, "x"))
attempt(lambda: Fixed(1))
attempt(lambda: setattr(Slotted(), "z", 1))
attempt(lambda: dc.replace(Base(1), total=2))
attempt(lambda: dc.replace(Base(1), a=5))
