# ruff: noqa: UP006, UP035, UP046
from typing import Dict, Generic, List, ParamSpec, TypeVar, TypeVarTuple


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


T = TypeVar("T")
U = TypeVar("U", default=int)
P = ParamSpec("P")
Ts = TypeVarTuple("Ts")


class Box(Generic[T]):
    kind = "box"

    def __init__(self, item):
        self.item = item


class Pair(Box[T], Generic[T, U]):
    pass


class Ints(Box[int]):
    pass


class Table(Dict[str, T]):
    pass


class Handler(Generic[P, T]):
    pass


class Row(Generic[T, *Ts]):
    pass


class Modern[K, V](Box[V]):
    pass


show("Box[int], Box[List[T]][str], Box[int](1).item, Box[int](1).__orig_class__, Box[int].kind")
show("Pair.__parameters__, Pair[str], Pair.__mro__, Ints.__parameters__, Ints.__orig_bases__")
show(
    "Table.__mro__, Table[int](a=1), Handler[[int], str], Row[int, str, float], Row.__parameters__"
)
show("Modern.__parameters__, Modern[int, str], Modern.__mro__, Modern.__type_params__")
show("Box[int, str]")
show("Modern[int]")
show("Ints[int]")
show("Generic[int]")
show("Generic[T, T]")
show("type('X', (Generic,), {})")
show("isinstance(Box(1), Box[int])")
