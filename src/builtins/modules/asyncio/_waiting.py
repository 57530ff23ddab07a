"""Waiting for some of a set of futures, and shielding one from cancellation."""

from _collections import deque
from asyncio._futures import FINISHED, Future, get_event_loop, get_running_loop, release
from asyncio._tasks import ensure_future, iscoroutine
from asyncio._waiters import Waiters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Coroutine, Iterable

__name__ = "asyncio.tasks"

FIRST_COMPLETED = "FIRST_COMPLETED"
FIRST_EXCEPTION = "FIRST_EXCEPTION"
ALL_COMPLETED = "ALL_COMPLETED"


def _refuse_single(futures: object, expected: str) -> None:
    if isinstance(futures, Future) or iscoroutine(futures):
        raise TypeError(f"{expected} of futures, not {type(futures).__name__}")


def _has_failed(future: Future) -> bool:
    return future._state is FINISHED and future.exception() is not None


async def wait(
    fs: Iterable[Awaitable], *, timeout: float | None = None, return_when: str = ALL_COMPLETED
) -> tuple[set, set]:
    """The futures that are done, and those that are not. It cancels none."""
    _refuse_single(fs, "expect a list")
    futures = dict.fromkeys(fs)
    if not futures:
        raise ValueError("Set of Tasks/Futures is empty.")
    if return_when not in (FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED):
        raise ValueError(f"Invalid return_when value: {return_when}")
    if any(iscoroutine(future) for future in futures):
        raise TypeError("Passing coroutines is forbidden, use tasks explicitly.")
    loop = get_running_loop()
    enough = Future(loop=loop)
    unfinished = len(futures)

    def note(future: Future) -> None:
        nonlocal unfinished
        unfinished -= 1
        if (
            unfinished == 0
            or return_when == FIRST_COMPLETED
            or (return_when == FIRST_EXCEPTION and _has_failed(future))
        ):
            release(enough)

    timer = None if timeout is None else loop.call_later(timeout, release, enough)
    try:
        for future in futures:
            future.add_done_callback(note)
        await enough
    finally:
        if timer is not None:
            timer.cancel()
        for future in futures:
            future.remove_done_callback(note)
    done = {future for future in futures if future.done()}
    return done, {future for future in futures if future not in done}


class _Completions:
    """Gives coroutines of the results to `for`, and the futures themselves to `async for`."""

    def __init__(self, awaitables: Iterable[Awaitable], timeout: float | None) -> None:
        loop = get_event_loop()
        futures = [ensure_future(each, loop=loop) for each in dict.fromkeys(awaitables)]
        self._pending = dict.fromkeys(futures)
        self._unclaimed = len(futures)
        self._finished = deque()  # None stands for one that ran out of time
        self._waiters = Waiters()
        for future in futures:
            future.add_done_callback(self._note)
        self._timer = None
        if futures and timeout is not None:
            self._timer = loop.call_later(timeout, self._expire)

    def _add(self, future: Future | None) -> None:
        self._finished.append(future)
        self._waiters.wake_one()

    def _note(self, future: Future) -> None:
        if future in self._pending:
            del self._pending[future]
            self._add(future)
            if not self._pending and self._timer is not None:
                self._timer.cancel()

    def _expire(self) -> None:
        for future in self._pending:
            future.remove_done_callback(self._note)
            self._add(None)
        self._pending.clear()

    async def _next_future(self) -> Future:
        while not self._finished:
            await self._waiters.wait()
        future = self._finished.popleft()
        if future is None:
            raise TimeoutError
        return future

    async def _next_result(self) -> object:
        return (await self._next_future()).result()

    def __iter__(self) -> _Completions:
        return self

    __aiter__ = __iter__

    def __next__(self) -> Coroutine:
        if not self._unclaimed:
            raise StopIteration
        self._unclaimed -= 1
        return self._next_result()

    async def __anext__(self) -> Future:
        if not self._unclaimed:
            raise StopAsyncIteration
        self._unclaimed -= 1
        return await self._next_future()


def as_completed(fs: Iterable[Awaitable], *, timeout: float | None = None) -> _Completions:
    _refuse_single(fs, "expects an iterable")
    return _Completions(fs, timeout)


def shield(arg: Awaitable) -> Future:
    """A future of the same outcome, whose cancellation leaves `arg` running."""
    inner = ensure_future(arg)
    if inner.done():
        return inner
    outer = Future(loop=inner._loop)

    def pass_on(_: Future) -> None:
        if outer.done():
            return
        if inner.cancelled():
            outer.cancel()
        elif inner.exception() is not None:
            outer.set_exception(inner.exception())
        else:
            outer.set_result(inner.result())

    inner.add_done_callback(pass_on)
    return outer
