# Dataclasses as keys and items behave as their __hash__ and __eq__ say, however fields are stored.
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Point:
    x: object
    y: object = 0


@dataclass(frozen=True, slots=True)
class Slotted:
    x: object
    note: str = field(default="", compare=False)
    weight: int = field(default=0, hash=False)


class Child(Point):
    pass


def attempt(action):
    try:
        print(action())
    except (TypeError, AttributeError) as error:
        print(type(error).__name__, error)


for value in (1, -1, 2.5, 1e300, 2**70, True, None, (1, 2), Point(3)):
    assert hash((Point(value),)) == hash(((value, 0),))
    assert Point(value) in {Point(value)}
print(len({Point(1), Point(1.0), Point(True), Point("1"), Point(b"1"), Child(1), Point(1, 1)}))
print(Point(-1) in {Point(-2)}, Point(1) in [Child(1)], [Point("ab")] == [Point("a" + chr(98))])
print(Slotted(1, "a") in {Slotted(1, "b")}, Slotted(1, weight=1) in {Slotted(1, weight=2)})
print(hash((Slotted(1, "a", 5),)) == hash(((1,),)))
attempt(lambda: {Point([])})

nan = float("nan")
lonely = Point(nan)
print(lonely in {lonely}, Point(nan) in {lonely}, Point(nan) in [lonely])

bare = Point(1)
del vars(bare)["x"], vars(bare)["y"]
attempt(lambda: {bare})
vars(bare)["x"] = 1
print(bare in {Point(1)}, bare in [Point(1)])


class Hooked(Point):
    def __getattribute__(self, name):
        return 7 if name == "x" else super().__getattribute__(name)


class Masked(Point):
    __class__ = property(lambda self: object())


print(len({Hooked(1), Hooked(2)}), len({Masked(1), Masked(1)}))

first, second = Child(1), Child(2)
print(len({first, second}))
Child.x = property(lambda self: 0)
print(len({first, second}), first in [second])


@dataclass(unsafe_hash=True)
class Loose:
    x: int

    def __eq__(self, other):
        return True


print(Loose(-1) in {Loose(-2)}, Loose(1) in {Loose(2)}, Loose(1) in [Loose(2)])
Loose.__eq__ = Loose.__hash__
attempt(lambda: Loose(1) in [Loose(1)])
