"""The iterators of itertools that run guest code, or whose sources do.

The generators are adapters: one that an exception passes through starts again from its first
line, so whatever must outlast that is kept in a parameter. From `accumulate` on, each has a last
parameter for that purpose, which starts as None.
"""

import itertools
from operator import index

from _core import MISSING, adapt, source
from _itertools import Grouper


def count(current, step):
    while True:
        yield current
        current = current + step


def describe_repeat(item, left):
    return f"repeat({item!r})" if left < 0 else f"repeat({item!r}, {left})"


def chain(iterables, current):
    for item in current:
        yield item
    for iterable in iterables:
        remaining, iterables = iterables, ()  # one that is not iterable ends the chain
        current = iter(iterable)
        iterables = remaining
        for item in current:
            yield item


def islice(items, skip, gap, left):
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


def zip_longest_guests(iterables, filler):
    return itertools.zip_longest(*[source(iterable) for iterable in iterables], fillvalue=filler)


def zip_longest(sources, active, filler):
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


def product_of_guests(iterables, repeat):
    return itertools.product(*[tuple(iterable) for iterable in iterables], repeat=index(repeat))


def accumulate(items, function, total, started):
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


def batched(items, size, strict, _):
    while batch := tuple(itertools.islice(items, size)):
        if strict and len(batch) < size:
            raise ValueError("batched(): incomplete batch")
        yield batch


def compress(items, selectors, _):
    for item, selected in zip(items, selectors):
        if selected:
            yield item


def cycle(items, saved):
    if saved is None:
        saved = []
    for item in items:
        saved.append(item)
        yield item
    while saved:
        for item in saved:
            yield item


def dropwhile(predicate, items, started):
    if not started:
        for item in items:
            if not predicate(item):
                started = True
                yield item
                break
    for item in items:
        yield item


def filterfalse(function, items, _):
    for item in items:
        if not (item if function is None else function(item)):
            yield item


def pairwise(items, _):
    for previous in items:
        for item in items:
            yield previous, item
            previous = item
        return


def starmap(function, rows, _):
    for row in rows:
        yield function(*(row if type(row) is tuple else tuple(row)))


def takewhile(predicate, items, _):
    for item in items:
        if not predicate(item):
            return
        yield item


class _Grouping:
    """What a groupby and its groups share."""

    __slots__ = ("group", "item", "item_key", "key")

    def __init__(self):
        self.item_key = MISSING  # of `item`, which has been read but not yet given out
        self.key = MISSING  # of the latest group
        self.group = 0  # the number of the one group that may still be read


def groupby(items, key_of, state):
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


def _group(items, key_of, state, number):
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

    def __init__(self, items, link):
        self._items = items
        self._link = link

    def __iter__(self):
        return self

    def __next__(self):
        link = self._link
        if not link:
            link += next(self._items), []
        item, self._link = link
        return item

    def __copy__(self):
        return _tee(self._items, self._link)


def tee(iterable, copies):
    copies = index(copies)
    if copies < 0:
        raise ValueError("n must be >= 0")
    if not copies:
        return ()
    items = iter(iterable)
    first = items if type(items) is _tee else _tee(items, [])
    return tuple([first.__copy__() for _ in range(copies)])
