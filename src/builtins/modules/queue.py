"""Queues with the interface of the threaded ones.

There are no threads, so nothing can change a queue while a call waits: a wait with a timeout runs
out, and one without is an error.
"""

from collections import deque
from heapq import heappop, heappush

from _classes import generic_alias
from _core import hint

__all__ = ["Empty", "Full", "LifoQueue", "PriorityQueue", "Queue", "ShutDown", "SimpleQueue"]


class Empty(Exception):
    """There is no item to get."""


class Full(Exception):
    """There is no room for the item."""


class ShutDown(Exception):
    """The queue has been shut down."""


def _check_timeout(block: bool, timeout: float | None) -> None:
    if block and timeout is not None and timeout < 0:
        raise ValueError("'timeout' must be a non-negative number")


def _deadlock(call: str) -> RuntimeError:
    error = RuntimeError(f"{call} would wait for ever")
    return hint(error, "There are no threads. Use asyncio.Queue between tasks.")


def _wait_in_vain(call: str, block: bool, timeout: float | None) -> None:
    if not block:
        return
    if timeout is None:
        raise _deadlock(call)
    from _host import sleep

    sleep(timeout)


class Queue:
    """First in, first out. A subclass sets the order with _init, _qsize, _put and _get."""

    __class_getitem__ = classmethod(generic_alias)

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self.unfinished_tasks = 0
        self.is_shutdown = False
        self._init(maxsize)

    def qsize(self) -> int:
        return self._qsize()

    def empty(self) -> bool:
        return self._qsize() == 0

    def full(self) -> bool:
        return 0 < self.maxsize <= self._qsize()

    def put(self, item: object, block: bool = True, timeout: float | None = None) -> None:
        if self.is_shutdown:
            raise ShutDown
        if self.maxsize > 0:
            _check_timeout(block, timeout)
            if self._qsize() >= self.maxsize:
                _wait_in_vain("put() on a full queue", block, timeout)
                raise Full
        self._put(item)
        self.unfinished_tasks += 1

    def get(self, block: bool = True, timeout: float | None = None) -> object:
        _check_timeout(block, timeout)
        if self._qsize() > 0:
            return self._get()
        if self.is_shutdown:
            raise ShutDown
        _wait_in_vain("get() on an empty queue", block, timeout)
        raise Empty

    def put_nowait(self, item: object) -> None:
        self.put(item, block=False)

    def get_nowait(self) -> object:
        return self.get(block=False)

    def task_done(self) -> None:
        if self.unfinished_tasks <= 0:
            raise ValueError("task_done() called too many times")
        self.unfinished_tasks -= 1

    def join(self) -> None:
        if self.unfinished_tasks > 0:
            raise _deadlock("join() with unfinished tasks")

    def shutdown(self, immediate: bool = False) -> None:
        self.is_shutdown = True
        while immediate and self._qsize() > 0:
            self._get()
            self.unfinished_tasks = max(self.unfinished_tasks - 1, 0)

    def _init(self, maxsize: int) -> None:
        self.queue = deque()

    def _qsize(self) -> int:
        return len(self.queue)

    def _put(self, item: object) -> None:
        self.queue.append(item)

    def _get(self) -> object:
        return self.queue.popleft()


class LifoQueue(Queue):
    """Last in, first out."""

    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _get(self) -> object:
        return self.queue.pop()


class PriorityQueue(Queue):
    """Least item first."""

    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _put(self, item: object) -> None:
        heappush(self.queue, item)

    def _get(self) -> object:
        return heappop(self.queue)


class SimpleQueue:
    """First in, first out, with no bound and no count of tasks."""

    __class_getitem__ = classmethod(generic_alias)

    def __init__(self) -> None:
        self._items = Queue()

    def qsize(self) -> int:
        return self._items.qsize()

    def empty(self) -> bool:
        return self._items.empty()

    def put(self, item: object, block: bool = True, timeout: float | None = None) -> None:
        self._items.put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> object:
        return self._items.get(block, timeout)

    def put_nowait(self, item: object) -> None:
        self._items.put(item)

    def get_nowait(self) -> object:
        return self._items.get(block=False)
