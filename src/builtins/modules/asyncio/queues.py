"""Queues between tasks."""

from _collections import deque
from asyncio._waiters import Waiters
from heapq import heappop, heappush

from _classes import generic_alias

__all__ = ["LifoQueue", "PriorityQueue", "Queue", "QueueEmpty", "QueueFull", "QueueShutDown"]


class QueueEmpty(Exception):
    """get_nowait() found no item."""


class QueueFull(Exception):
    """put_nowait() found no room."""


class QueueShutDown(Exception):
    """The queue has been shut down."""


class Queue:
    """First in, first out. A subclass changes that through _init, _put and _get."""

    def __init__(self, maxsize: int = 0) -> None:
        self._maxsize = maxsize
        self._getters = Waiters()
        self._putters = Waiters()
        self._joiners = Waiters()
        self._unfinished_tasks = 0
        self._is_shut_down = False
        self._init(maxsize)

    def _init(self, maxsize: int) -> None:
        self._queue = deque()

    def _put(self, item: object) -> None:
        self._queue.append(item)

    def _get(self) -> object:
        return self._queue.popleft()

    __class_getitem__ = classmethod(generic_alias)

    def _status(self) -> str:
        items = f" _queue={list(self._queue)!r}" if self._queue else ""
        tasks = f" tasks={self._unfinished_tasks}" if self._unfinished_tasks else ""
        return f"maxsize={self._maxsize!r}{items}{tasks}{' shutdown' * self._is_shut_down}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x} {self._status()}>"

    def __str__(self) -> str:
        return f"<{type(self).__name__} {self._status()}>"

    @property
    def maxsize(self) -> int:
        return self._maxsize

    def qsize(self) -> int:
        return len(self._queue)

    def empty(self) -> bool:
        return not self._queue

    def full(self) -> bool:
        return 0 < self._maxsize <= len(self._queue)

    async def put(self, item: object) -> None:
        while self.full() and not self._is_shut_down:
            await self._putters.wait()
        self.put_nowait(item)

    def put_nowait(self, item: object) -> None:
        if self._is_shut_down:
            raise QueueShutDown
        if self.full():
            raise QueueFull
        self._put(item)
        self._unfinished_tasks += 1
        self._getters.wake_one()

    async def get(self) -> object:
        while not self._queue and not self._is_shut_down:
            await self._getters.wait()
        return self.get_nowait()

    def get_nowait(self) -> object:
        if not self._queue:
            raise QueueShutDown if self._is_shut_down else QueueEmpty
        item = self._get()
        self._putters.wake_one()
        return item

    def task_done(self) -> None:
        if self._unfinished_tasks <= 0:
            raise ValueError("task_done() called too many times")
        self._unfinished_tasks -= 1
        if self._unfinished_tasks == 0:
            self._joiners.wake_all()

    async def join(self) -> None:
        if self._unfinished_tasks:
            await self._joiners.wait(lambda: None)

    def shutdown(self, immediate: bool = False) -> None:
        self._is_shut_down = True
        while immediate and self._queue:
            self._get()
            if self._unfinished_tasks:
                self.task_done()
        self._getters.wake_all()
        self._putters.wake_all()


class PriorityQueue(Queue):
    """Lowest first."""

    def _init(self, maxsize: int) -> None:
        self._queue = []

    def _put(self, item: object) -> None:
        heappush(self._queue, item)

    def _get(self) -> object:
        return heappop(self._queue)


class LifoQueue(Queue):
    """Last in, first out."""

    def _get(self) -> object:
        return self._queue.pop()
