"""The methods of deque that may run guest code."""

from _collections import deque

from _core import unwrap
from _prelude.sequences import compare as compare_items
from _prelude.wording import join_reprs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def extend_left(items: deque, source: Iterable, result: object) -> object:
    for item in source:
        items.appendleft(item)
    return result


def extend_with_itself(self: deque, at_left: bool, result: object) -> object:
    """For an instance of a subclass, which may have its own `__iter__`."""
    (deque.extendleft if at_left else deque.extend)(self, list(self))
    return result


def add(self: deque, other: deque) -> deque:
    return deque.__iadd__(deque.copy(self), other)


def multiply_in_place(self: deque, count: int) -> deque:
    items = unwrap(self)
    once = list(items)
    if items.maxlen is not None:
        count = min(count, items.maxlen)
    items.clear()
    items.extend(once * count)
    return self


def multiply(self: deque, count: int) -> deque:
    return multiply_in_place(deque.copy(self), count)


def represent(self: deque) -> str:
    items = unwrap(self)
    closing = "])" if items.maxlen is None else f"], maxlen={items.maxlen})"
    return join_reprs(items, list(self), type(self).__name__ + "([", closing, "[...]")


def compare(left: deque, right: deque, op: int) -> object:
    """For an instance of a subclass, which may have its own `__iter__`."""
    return compare_items([item for item in left], [item for item in right], op)


def reduce(self: deque) -> tuple:
    limit = unwrap(self).maxlen
    return type(self), () if limit is None else ((), limit), self.__getstate__(), iter(self)
