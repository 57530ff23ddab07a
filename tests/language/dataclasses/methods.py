import copy
import dataclasses as dc
import pprint
import typing


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


@dc.dataclass(order=True)
class Point:
    x: int
    y: float = 0.5
    tags: list[str] = dc.field(default_factory=list, compare=False)
    secret: str = dc.field(default="s", repr=False)
    count: typing.ClassVar[int] = 0

@dc.dataclass(frozen=True)
class Key:
    name: str
    self: int = 0

@dc.dataclass
class Node:
    next: Node | None = None
    total: typing.ClassVar[Node]

print(Point(1), Point(1) == Point(1, tags=["a"]), Point(1) < Point(2), Point(1) >= Point(1, 0))
print(Point.__doc__, Point.__match_args__, Point.__hash__, Point.y, hasattr(Point, "tags"))
print({Key("a"): 1}[Key("a")], hash(Key("", 1)) == hash(("", 1)), copy.replace(Key("a"), self=2))
loop = Node()
loop.next = loop
print(loop, copy.deepcopy(Key("k")), [field.name for field in dc.fields(Node)])
attempt(lambda: Point())
attempt(lambda: Point(1, z=2))
attempt(lambda: Point(1) < 2)
attempt(lambda: hash(Point(1)))
attempt(lambda: setattr(Key("a"), "name", 1))
attempt(lambda: delattr(Key("a"), "other"))
pprint.pprint(Point(1, 2, ["long text " * 3] * 3))
match Point(3, 4):
    case Point(x, y):
        print(x, y)
