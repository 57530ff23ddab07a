"""The iterators of itertools that run guest code, or whose sources do.

The generators are adapters: one that an exception passes through starts again from its first
line, so whatever must outlast that is kept in a parameter. From `accumulate` on, each has a last
parameter for that purpose, which starts as None.
"""

import itertools

from _core import MISSING, adapt, index_of, source
from _itertools import Grouper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Self


def count(current: complex, step: complex) -> Iterator:
    while True:
        yield current
        current = current + step


def describe_repeat(item: object, left: int) -> str:
    return f"repeat({item!r})" if left < 0 else f"repeat({item!r}, {left})"


def chain(iterables: Iterable[Iterable], current: Iterator) -> Iterator:
    for item in current:
        yield item
    for iterable in iterables:
        remaining, iterables = iterables, ()  # one that is not iterable ends the chain
        current = iter(iterable)
        iterables = remaining
        for item in current:
            yield item


def islice(items: Iterator, skip: int, gap: int, left: int) -> Iterator:
    """Takes at most `left` items, of which it drops `skip` at first and then `gap` at a time."""
    if not left:
        return
    try:
        for item in items:
            left -= 1
            if skip:
                skip -= 1
            else:
                yield item
                skip = gap
            if not left:
                return
    finally:
        left = 0


def zip_longest_guests(iterables: tuple[Iterable, ...], filler: object) -> Iterator[tuple]:
    return itertools.zip_longest(*[source(iterable) for iterable in iterables], fillvalue=filler)


def zip_longest(sources: list[Iterator | None], active: int, filler: object) -> Iterator[tuple]:
    while active:
        row = []
        for items in sources:
            for item in () if items is None else items:
                row.append(item)
                break
            else:
                if items is not None:
                    sources[len(row)] = None
                    active -= 1
                    if not active:
                        return
                row.append(filler)
        yield tuple(row)


def product_of_guests(iterables: tuple[Iterable, ...], repeat: int) -> Iterator[tuple]:
    return itertools.product(*[tuple(iterable) for iterable in iterables], repeat=index_of(repeat))


def accumulate(
    items: Iterator, function: Callable | None, total: object, started: bool | None
) -> Iterator:
    if not started:
        if total is None:
            total = next(items)
        started = True
        yield total
    if function is None:
        for item in items:
            total = total + item
            yield total
    else:
        for item in items:
            total = function(total, item)
            yield total


def batched(items: Iterator, size: int, strict: bool, _: None) -> Iterator[tuple]:
    while batch := tuple(itertools.islice(items, size)):
        if strict and len(batch) < size:
            raise ValueError("batched(): incomplete batch")
        yield batch


def compress(items: Iterator, selectors: Iterator, _: None) -> Iterator:
    for item, selected in zip(items, selectors):
        if selected:
            yield item


def cycle(items: Iterator, saved: list | None) -> Iterator:
    if saved is None:
        saved = []
    for item in items:
        saved.append(item)
        yield item
    while saved:
        for item in saved:
            yield item


def dropwhile(predicate: Callable, items: Iterator, started: bool | None) -> Iterator:
    if not started:
        for item in items:
            if not predicate(item):
                started = True
                yield item
                break
    for item in items:
        yield item


def filterfalse(function: Callable | None, items: Iterator, _: None) -> Iterator:
    for item in items:
        if not (item if function is None else function(item)):
            yield item


def pairwise(items: Iterator, _: None) -> Iterator[tuple]:
    for previous in items:
        for item in items:
            yield previous, item
            previous = item
        return


def starmap(function: Callable, rows: Iterator[Iterable], _: None) -> Iterator:
    for row in rows:
        yield function(*(row if type(row) is tuple else tuple(row)))


def takewhile(predicate: Callable, items: Iterator, _: None) -> Iterator:
    for item in items:
        if not predicate(item):
            return
        yield item


class _Grouping:
    """What a groupby and its groups share."""

    __slots__ = ("group", "item", "item_key", "key")

    def __init__(self) -> None:
        self.item_key = MISSING  # of `item`, which has been read but not yet given out
        self.key = MISSING  # of the latest group
        self.group = 0  # the number of the one group that may still be read


def groupby(items: Iterator, key_of: Callable | None, state: _Grouping | None) -> Iterator[tuple]:
    if state is None:
        state = _Grouping()
    while True:
        state.group += 1
        key = state.key
        found = state.item_key
        while found is MISSING or (key is not MISSING and (key is found or key == found)):
            for item in items:
                found = state.item_key = item if key_of is None else key_of(item)
                state.item = item
                break
            else:
                return
        state.key = found
        yield found, adapt(_group(items, key_of, state, state.group), Grouper)


def _group(items: Iterator, key_of: Callable | None, state: _Grouping, number: int) -> Iterator:
    if state.group != number:
        return
    key = state.key
    found = state.item_key
    if found is not MISSING:
        if not (key is found or key == found):
            return
        state.item_key = MISSING
        yield state.item
        if state.group != number:
            return
    for item in items:
        found = item if key_of is None else key_of(item)
        if not (key is found or key == found):
            state.item = item
            state.item_key = found
            return
        yield item
        if state.group != number:
            return


class _tee:
    """A position in a linked list of [item, next link] that grows at its empty last link."""

    __module__ = "itertools"
    __slots__ = ("_items", "_link")

    def __init__(self, items: Iterator, link: list) -> None:
        self._items = items
        self._link = link

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> object:
        link = self._link
        if not link:
            link += next(self._items), []
        item, self._link = link
        return item

    def __copy__(self) -> Self:
        return _tee(self._items, self._link)


def tee(iterable: Iterable, copies: int) -> tuple[_tee, ...]:
    copies = index_of(copies)
    if copies < 0:
        raise ValueError("n must be >= 0")
    if not copies:
        return ()
    items = iter(iterable)
    first = items if type(items) is _tee else _tee(items, [])
    return tuple([first.__copy__() for _ in range(copies)])
