"""Methods of list, tuple, range and deque for items that run guest code.

That code may change the sequence, so these hold nothing but iterators and checked indices.
"""

from _containers import EQUAL, NOT_EQUAL, combine_hashes, compare_by
from _core import MISSING, unwrap
from _prelude.wording import join_reprs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def compare(left: list, right: list, op: int) -> object:
    for mine, theirs in zip(left, right):
        if mine is not theirs and not mine == theirs:  # noqa: SIM201
            if op == EQUAL or op == NOT_EQUAL:
                return op == NOT_EQUAL
            return compare_by(mine, theirs, op)
    return compare_by(len(left), len(right), op)


def hash_tuple(self: tuple) -> int:
    return combine_hashes([hash(item) for item in unwrap(self)])


def represent(self: list | tuple) -> str:
    items = unwrap(self)
    if type(items) is list:
        return join_reprs(items, items, "[", "]", "[...]")
    return join_reprs(items, items, "(", ",)" if len(items) == 1 else ")", "(...)")


def represent_slice(self: slice) -> str:
    return f"slice({self.start!r}, {self.stop!r}, {self.step!r})"


def contains(self: list, value: object) -> bool:
    for item in unwrap(self):
        if item is value or item == value:
            return True
    return False


def count(self: list, value: object) -> int:
    total = 0
    for item in unwrap(self):
        if item is value or item == value:
            total += 1
    return total


def find(items: list, value: object, start: int, stop: int | None) -> int:
    """The position of `value`, or -1."""
    position = start
    while position < len(items) and (stop is None or position < stop):
        item = items[position]
        if item is value or item == value:
            return position
        position += 1
    return -1


def index(self: list, value: object, start: int = 0, stop: int = MISSING) -> int:
    items = unwrap(self)
    start, end, _ = slice(start, None if stop is MISSING else stop).indices(len(items))
    position = find(items, value, start, None if stop is MISSING else end)
    if position < 0:
        name = "sequence" if type(items) is range else type(items).__name__
        raise ValueError(f"{name}.index(x): x not in {name}")
    return position


def remove(self: list, value: object) -> None:
    items = unwrap(self)
    position = find(items, value, 0, None)
    if position < 0:
        name = type(items).__name__
        raise ValueError(f"{name}.remove(x): x not in {name}")
    if position < len(items):
        del items[position]


def extend(items: list, source: Iterable, result: object) -> object:
    # The source may look at the items that it has given so far.
    for item in source:
        items.append(item)  # noqa: PERF402
    return result
