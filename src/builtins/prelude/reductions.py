"""What is left of sum, min, max, any and all when guest code or the collector must run.

The loops for min and max mirror each other, since a comparison passed as a function would cost a
call for each item.
"""

# ruff: noqa: FURB136, PLR1730

from _core import MISSING, source
from _reductions import absorb, start_real_sum, total_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any


def add_numbers(items: Iterator, summation: object) -> Any:
    for item in items:
        if not absorb(summation, item):
            return add_other(items, total_of(summation), item)
    return total_of(summation)


def add_other(items: Iterator, before: Any, item: Any) -> Any:
    """Goes on from an item that the native total `before` could not absorb."""
    total = before + item
    if type(before) is int and type(total) is float:
        return sum(items, total)
    return add_all(items, total)


def add_all(items: Iterator, total: Any) -> Any:
    if type(total) is complex:
        total = _add_complex(items, total)
    for item in items:
        total = total + item
    return total


def _add_complex(items: Iterator, total: complex) -> Any:
    """Compensates both parts, up to and including the first item that is no builtin number."""
    real, imaginary = start_real_sum(total.real), start_real_sum(total.imag)
    for item in items:
        if type(item) is complex:
            absorb(real, item.real)
            absorb(imaginary, item.imag)
        elif not absorb(real, item):
            return complex(total_of(real), total_of(imaginary)) + item
    return complex(total_of(real), total_of(imaginary))


def _default_of(function: str, default: Any) -> Any:
    if default is MISSING:
        raise ValueError(f"{function}() iterable argument is empty")
    return default


def least_of_guest(iterable: Iterable, default: Any, key: Callable | None) -> Any:
    items = source(iterable)
    return least(items, default) if key is None else least_by(items, default, key)


def least(items: Iterator, default: Any) -> Any:
    for best in items:
        return _least_from(items, best)
    return _default_of("min", default)


def least_after(items: Iterator, best: Any, item: Any) -> Any:
    return _least_from(items, item if item < best else best)


def _least_from(items: Iterator, best: Any) -> Any:
    for item in items:
        if item < best:
            best = item
    return best


def least_by(items: Iterator, default: Any, key: Callable) -> Any:
    for best in items:
        best_key = key(best)
        for item in items:
            item_key = key(item)
            if item_key < best_key:
                best = item
                best_key = item_key
        return best
    return _default_of("min", default)


def greatest_of_guest(iterable: Iterable, default: Any, key: Callable | None) -> Any:
    items = source(iterable)
    return greatest(items, default) if key is None else greatest_by(items, default, key)


def greatest(items: Iterator, default: Any) -> Any:
    for best in items:
        return _greatest_from(items, best)
    return _default_of("max", default)


def greatest_after(items: Iterator, best: Any, item: Any) -> Any:
    return _greatest_from(items, item if item > best else best)


def _greatest_from(items: Iterator, best: Any) -> Any:
    for item in items:
        if item > best:
            best = item
    return best


def greatest_by(items: Iterator, default: Any, key: Callable) -> Any:
    for best in items:
        best_key = key(best)
        for item in items:
            item_key = key(item)
            if item_key > best_key:
                best = item
                best_key = item_key
        return best
    return _default_of("max", default)


def any_true(items: Iterator) -> bool:
    for item in items:
        if item:
            return True
    return False


def any_after(items: Iterator, item: Any) -> bool:
    return True if item else any_true(items)


def all_true(items: Iterator) -> bool:
    for item in items:
        if not item:
            return False
    return True


def all_after(items: Iterator, item: Any) -> bool:
    return all_true(items) if item else False


def fold(function: Callable, iterable: Iterable, total: Any) -> Any:
    """functools.reduce"""
    try:
        items = source(iterable)
    except TypeError:
        raise TypeError("reduce() arg 2 must support iteration") from None
    if total is MISSING:
        for first in items:
            total = first
            break
        else:
            raise TypeError("reduce() of empty iterable with no initial value")
    for item in items:
        total = function(total, item)
    return total
