"""The set operations of a dict's keys and items."""

from _containers import empty_set_for
from _core import MISSING
from _prelude.sets import none_in
from _prelude.wording import join_reprs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import ItemsView, Iterable, KeysView

KEYS = type({}.keys())
ITEMS = type({}.items())


def represent(self: Iterable) -> str:
    return join_reprs(self, list(self), type(self).__name__ + "([", "])", "...")


def items_contain(self: ItemsView, item: tuple) -> bool:
    key, wanted = item
    found = self.mapping.get(key, MISSING)
    return found is not MISSING and (found is wanted or bool(found == wanted))


def as_set(iterable: Iterable) -> set:
    result = empty_set_for(iterable)
    result.update(iterable)
    return result


def intersect(self: KeysView | ItemsView, other: Iterable) -> set:
    if type(other) is set and len(self) <= len(other):
        return other.intersection(self)
    if isinstance(other, (KEYS, ITEMS)) and len(other) > len(self):
        self, other = other, self
    return {key for key in other if key in self}


def unite(left: Iterable, right: Iterable) -> set:
    result = as_set(left)
    result.update(right)
    return result


def subtract(left: Iterable, right: Iterable) -> set:
    result = as_set(left)
    result.difference_update(right)
    return result


def toggle(left: Iterable, right: Iterable) -> set:
    if isinstance(left, ITEMS) and isinstance(right, ITEMS):
        # Items that both have need not be hashable.
        result = {item for item in right if item not in left}
        result.update([item for item in left if item not in right])
        return result
    result = as_set(left)
    result.symmetric_difference_update(right)
    return result


def unite_reflected(right: Iterable, left: Iterable) -> set:
    return unite(left, right)


def subtract_reflected(right: Iterable, left: Iterable) -> set:
    return subtract(left, right)


def toggle_reflected(right: Iterable, left: Iterable) -> set:
    return toggle(left, right)


def is_disjoint(self: KeysView | ItemsView, other: Iterable) -> bool:
    if isinstance(other, (set, frozenset, KEYS, ITEMS)) and len(other) > len(self):
        return none_in(self, other)
    return none_in(other, self)
