"""The bodies of enumerate, zip, map, filter and reversed where guest code must run.

The generators are adapters: one that an exception passes through starts again from its first
line, so whatever must outlast that is kept in a parameter.
"""

from _core import MISSING, adapt, source, special_method
from _iterators import raise_unequal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import (
        AsyncIterable,
        AsyncIterator,
        Awaitable,
        Callable,
        Iterable,
        Iterator,
        Sequence,
    )


def call_until(function: Callable, sentinel: object) -> Iterator:
    while True:
        item = function()
        if sentinel is item or sentinel == item:
            return
        yield item


def number(items: Iterator, index: int) -> Iterator[tuple]:
    for item in items:
        yield index, item
        index += 1


def zip_guests(iterables: tuple[Iterable, ...], strict: object) -> Iterator[tuple]:
    return zip(*[source(iterable) for iterable in iterables], strict=bool(strict))


def zip_two(lefts: Iterator, rights: Iterator) -> Iterator[tuple]:
    for left in lefts:
        for right in rights:
            yield left, right
            break
        else:
            return


def zip_many(sources: Sequence[Iterator], strict_function: str | None) -> Iterator[tuple]:
    while True:
        row = []
        for items in sources:
            for item in items:
                row.append(item)
                break
            else:
                if strict_function:
                    _end_strictly(sources, len(row), strict_function)
                return
        yield tuple(row)


def _end_strictly(sources: Sequence[Iterator], ended: int, function: str) -> None:
    if ended:
        raise_unequal(function, ended, "shorter")
    for position in range(1, len(sources)):
        for _ in sources[position]:
            raise_unequal(function, position, "longer")


def map_guests(function: Callable, iterables: tuple[Iterable, ...], strict: object) -> Iterator:
    return map(function, *[source(iterable) for iterable in iterables], strict=bool(strict))


def map_one(function: Callable, items: Iterator) -> Iterator:
    for item in items:
        yield function(item)


def map_rows(function: Callable, rows: Iterator[tuple]) -> Iterator:
    for row in rows:
        yield function(*row)


def keep_true(items: Iterator) -> Iterator:
    for item in items:
        if item:
            yield item


def keep_accepted(function: Callable, items: Iterator) -> Iterator:
    for item in items:
        if function(item):
            yield item


def reverse_sequence(sequence: Sequence) -> Iterator:
    return adapt(_walk_backwards(sequence, len(sequence)), reversed)


def _walk_backwards(sequence: Sequence, left: int) -> Iterator:
    while left:
        index, left = left - 1, 0  # any exception ends the walk
        try:
            item = sequence[index]
        except IndexError:
            return
        left = index
        yield item


def get_async_iterator(iterable: AsyncIterable) -> AsyncIterator:
    method = special_method(iterable, "__aiter__")
    if method is MISSING:
        raise TypeError(f"'{type(iterable).__name__}' object is not an async iterable")
    iterator = method()
    if special_method(iterator, "__anext__") is MISSING:
        raise TypeError(
            f"aiter() returned not an async iterator of type '{type(iterator).__name__}'"
        )
    return iterator


def next_async_item(iterator: AsyncIterator, default: object) -> Awaitable:
    method = special_method(iterator, "__anext__")
    if method is MISSING:
        raise TypeError(f"'{type(iterator).__name__}' object is not an async iterator")
    return method() if default is MISSING else _await_or(method(), default)


async def _await_or(awaitable: Awaitable, default: object) -> object:
    try:
        return await awaitable
    except StopAsyncIteration:
        return default
