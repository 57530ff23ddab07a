# ruff: noqa: F821, UP006, UP035, UP045
from typing import (
    Annotated,
    List,
    NewType,
    Optional,
    assert_never,
    cast,
    final,
    get_overloads,
    get_type_hints,
    overload,
)


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Base:
    a: "int"


class Node(Base):
    children: List["Node"]
    weight: Annotated[float, "kg"] = 0.0


def walk(node: "Optional[Node]", path: list["Node"], depth=0) -> None: ...
def broken(a: Absent): ...
@overload
def double(x: int) -> int: ...
@overload
def double(x: str) -> str: ...


show("double(1)")


def double(x):
    return x * 2


@final
class Leaf:
    pass


UserId = NewType("UserId", int)
show("Node.__annotations__, Base.__annotations__, Leaf.__annotations__, walk.__annotations__")
show(
    "get_type_hints(Node), get_type_hints(Node, include_extras=True)['weight'], get_type_hints(walk)"
)
show("broken.__annotations__")
show("Node().__annotations__")
show("int.__annotations__")
show("double(2), len(get_overloads(double)), cast(int, 'a'), Leaf.__final__")
show("UserId, UserId(3), UserId.__supertype__, UserId | None")
show("assert_never(1)")
