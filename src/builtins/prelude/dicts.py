"""Methods of dict and mappingproxy that run guest code."""

from _containers import EQUAL
from _core import MISSING, enter_repr, leave_repr, special_method, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping


def method_of(mapping: Mapping, name: str) -> Callable:
    """A dict's method comes from its type, since a record's field may hide it: `order.items`."""
    if issubclass(type(mapping), dict):
        return special_method(mapping, name)
    return getattr(mapping, name)


def update(
    target: dict, source: Mapping | Iterable, keywords: dict | None, result: object
) -> object:
    if type(source) is dict:
        for key, value in source.items():
            target[key] = value
    elif hasattr(source, "keys"):
        for key in list(method_of(source, "keys")()):
            target[key] = source[key]
    else:
        add_pairs(target, source, 0)
    if keywords:
        update(target, keywords, None, None)
    return result


def resume_update(
    target: dict, item: object, count: int, rest: Iterable, keywords: dict | None, result: object
) -> object:
    """Goes on from `item`, which came after `count` others."""
    add_pairs(target, (item,), count)
    add_pairs(target, rest, count + 1)
    return update(target, (), keywords, result)


def add_pairs(target: dict, pairs: Iterable, count: int) -> None:
    for item in pairs:
        if type(item) is not tuple or len(item) != 2:
            item = as_pair(item, count)
        key, value = item
        target[key] = value
        count += 1


def as_pair(item: object, count: int) -> list:
    element = f"dictionary update sequence element #{count}"
    try:
        try:
            parts = iter(item)
        except TypeError:
            parts = None
        if parts is None:
            raise TypeError("object is not iterable")
        pair = list(parts)
    except TypeError as error:
        error.add_note(f"Cannot convert {element} to a sequence")
        raise
    if len(pair) != 2:
        raise ValueError(f"{element} has length {len(pair)}; 2 is required")
    return pair


def from_keys(cls: type, keys: Iterable, value: object) -> dict:
    result = cls()
    for key in keys:
        result[key] = value
    return result


def compare(left: dict, right: dict, op: int) -> bool:
    for key, mine in list(left.items()):
        theirs = right.get(key, MISSING)
        if theirs is MISSING or not (mine is theirs or mine == theirs):
            return op != EQUAL
    return op == EQUAL


def represent(self: dict) -> str:
    items = unwrap(self)
    if not enter_repr(items):
        return "{...}"
    try:
        return "{" + ", ".join([f"{key!r}: {value!r}" for key, value in list(items.items())]) + "}"
    finally:
        leave_repr(items)


def call_method(mapping: dict, name: str, *arguments: object) -> object:
    return method_of(mapping, name)(*arguments)


def represent_proxy(mapping: dict) -> str:
    return f"mappingproxy({mapping!r})"


def count_items(counts: dict, taken: tuple, rest: Iterable) -> None:
    for items in (taken, rest):
        for item in items:
            counts[item] = counts.get(item, 0) + 1
