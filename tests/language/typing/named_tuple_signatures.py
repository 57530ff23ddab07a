import inspect
import typing


class Point(typing.NamedTuple):
    x: int
    rest: list[Point] | None = None


print(inspect.signature(Point))
print(inspect.signature(typing.NamedTuple("Pair", [("left", int), ("right", str)])))
for values in (1, True, 1, "a"), ([1], 2):
    print(typing.Literal[values])
