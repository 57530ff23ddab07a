"""Set operations for iterators, and for keys that run guest code.

They walk the same operands as the native ones, so that results print in the same order. Each
works on a plain set, which `like` turns into a frozenset at the end.
"""

from _containers import EQUAL, NOT_EQUAL, compare_by, freeze_set, move_set, reserve_set, tidy_set
from _core import unwrap
from _prelude.wording import join_reprs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable


def is_set(value: object) -> bool:
    return type(value) is set or type(value) is frozenset


def operand(value: object) -> object:
    """The builtin set inside an instance of a subclass; any other iterable as it is."""
    plain = unwrap(value)
    return plain if is_set(plain) else value


def keys_in(other: Iterable) -> Iterable:
    """Refuses a set among the items, which `in` and `discard` would take for a frozenset."""
    if is_set(other):
        return other
    return ({key} if type(key) is set else key for key in other)


def like(model: set | frozenset, result: set) -> set | frozenset:
    return result if type(unwrap(model)) is set else freeze_set(result)


def as_key(key: set, _context: None) -> frozenset:
    return frozenset(key)


def add_all(self: set, other: Iterable) -> set:
    target, other = unwrap(self), operand(other)
    if target is not other:
        reserve_set(target, other)
        for key in other:
            target.add(key)
    return self


def remove_all(self: set, other: Iterable) -> set:
    target, other = unwrap(self), operand(other)
    if target is other:
        target.clear()
    else:
        for key in keys_in(other):
            target.discard(key)
        tidy_set(target)
    return self


def toggle_all(self: set, other: Iterable) -> set:
    target, other = unwrap(self), operand(other)
    for key in other if is_set(other) or type(other) is dict else set(other):
        size = len(target)
        target.discard(key)
        if len(target) == size:
            target.add(key)
    return self


def keep_common(self: set, other: Iterable) -> set:
    move_set(intersect(self, other), self)
    return self


def new_set(iterable: Iterable) -> set:
    return add_all(set(), iterable)


def new_frozenset(iterable: Iterable) -> frozenset:
    return freeze_set(add_all(set(), iterable))


def initialize(self: set, iterable: Iterable) -> None:
    unwrap(self).clear()
    add_all(self, iterable)


def update(self: set, others: tuple) -> None:
    for other in others:
        add_all(self, other)


def difference_update(self: set, others: tuple) -> None:
    for other in others:
        remove_all(self, other)


def intersection_update(self: set, others: tuple) -> None:
    move_set(intersection(self, others), self)


def symmetric_difference_update(self: set, other: Iterable) -> None:
    toggle_all(self, other)


def union(self: set, others: tuple) -> set:
    result = set(self)
    for other in others:
        if other is not self:
            add_all(result, other)
    return like(self, result)


def unite(self: set, other: Iterable) -> set:
    return union(self, (other,))


def intersect(self: set, other: Iterable) -> set:
    probed, walked = unwrap(self), operand(other)
    if probed is walked:
        return like(self, set(probed))
    if is_set(walked) and len(walked) > len(probed):
        probed, walked = walked, probed
    common = set()
    for key in keys_in(walked):
        if key in probed:
            common.add(key)
            if len(common) >= len(probed):
                break
    return like(self, common)


def intersection(self: set, others: tuple) -> set:
    for other in others:
        self = intersect(self, other)
    return self


def difference(self: set, others: tuple) -> set:
    keys, first = unwrap(self), operand(others[0])
    if (is_set(first) or type(first) is dict) and len(keys) // 4 <= len(first):
        rest = {key for key in keys if key not in first}
        others = others[1:]
    else:
        rest = set(keys)
    rest.difference_update(*others)
    return like(self, rest)


def subtract(self: set, other: Iterable) -> set:
    return difference(self, (other,))


def symmetric_difference(self: set, other: Iterable) -> set:
    return like(self, toggle_all(set(other), self))


def all_in(keys: Iterable, container: Container) -> bool:
    for key in keys:
        if key not in container:
            return False
    return True


def none_in(keys: Iterable, container: Container) -> bool:
    for key in keys:
        if key in container:
            return False
    return True


def is_superset(self: set, other: Iterable) -> bool:
    return all_in(keys_in(operand(other)), unwrap(self))


def is_subset(self: set, other: Iterable) -> bool:
    return len(intersect(self, other)) == len(unwrap(self))


def is_disjoint(self: set, other: Iterable) -> bool:
    probed, walked = unwrap(self), operand(other)
    if is_set(walked) and len(walked) > len(probed):
        probed, walked = walked, probed
    return none_in(keys_in(walked), probed)


def compare(left: set, right: set, op: int) -> bool:
    """Also for views of a dict's keys and items."""
    if op == NOT_EQUAL:
        return not compare(left, right, EQUAL)
    if not compare_by(len(left), len(right), op):
        return False
    return all_in(right, left) if len(left) > len(right) else all_in(left, right)


def represent(self: set) -> str:
    name = type(self).__name__
    opening, closing = ("{", "}") if type(self) is set else (name + "({", "})")
    return join_reprs(self, list(unwrap(self)), opening, closing, name + "(...)")


def reduce(self: set) -> tuple:
    return type(self), (list(self),), self.__getstate__()
