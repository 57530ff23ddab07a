"""A cell's waits: for tools that run as tasks of an event loop, or for time to pass."""

import asyncio
import contextlib
import contextvars
import inspect
import math
from collections import deque
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cloche._cell import Cell, Request

# How long a cancelled tool may take over its clean-up before the cell's result is given anyway.
_CLEAN_UP_SECONDS = 1.0

Reply = tuple[Any, BaseException | None]


def _call_in_thread(request: Request) -> Reply:
    # A future refuses to carry StopIteration.
    try:
        return request.function(*request.args, **request.keywords), None
    except StopIteration as error:
        return None, error


async def _call(request: Request) -> Reply:
    try:
        if request.awaitable is not None:
            return await request.awaitable, None
        if request.tool._is_async:
            result = request.function(*request.args, **request.keywords)
        else:
            result, error = await asyncio.to_thread(_call_in_thread, request)
            if error is not None:
                return None, error
        return (await result if inspect.isawaitable(result) else result), None
    except asyncio.CancelledError:
        raise
    except BaseException as error:  # noqa: BLE001 - a task would throw some out of the loop itself
        return None, error


class Waiter:
    """The running calls of one cell. Given no loop it makes its own, which runs only in waits."""

    def __init__(self, cell: Cell, loop: asyncio.AbstractEventLoop | None) -> None:
        self._cell = cell
        self._loop = loop or asyncio.new_event_loop()
        # A thread can run only one loop at a time.
        needs_helper = loop is None and asyncio._get_running_loop() is not None
        self._helper = ThreadPoolExecutor(1) if needs_helper else None
        self._tasks: dict[int, asyncio.Task[Reply]] = {}
        self._unwanted: set[int] = set()
        self._finished: deque[Request] = deque()
        self._news = asyncio.Event()

    def is_busy(self) -> bool:
        """Whether a call is running, if only to clean up after it was cancelled."""
        return bool(self._tasks)

    def wake(self) -> None:
        """Ends the wait under way. Safe from any thread."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._news.set)

    def start(self, request: Request) -> None:
        def finished(_: object) -> None:
            self._finished.append(request)
            self._news.set()

        self._cell.sandbox.mark_started(request.counter)
        self._tasks[request.counter] = self._loop.create_task(_call(request))
        self._tasks[request.counter].add_done_callback(finished)

    def cancel(self, counter: int) -> None:
        if counter in self._tasks and counter not in self._unwanted:
            self._unwanted.add(counter)
            self._tasks[counter].cancel()

    async def wait(self) -> None:
        """Waits for news or for the script's timeout, and passes on the replies."""
        await self._wait_for_news()
        self._settle()

    def wait_blocking(self) -> None:
        self._complete(self._wait_for_news())
        self._settle()

    async def close(self) -> None:
        for counter in self._tasks:
            self.cancel(counter)
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=_CLEAN_UP_SECONDS)

    def close_blocking(self) -> None:
        self.wake()
        try:
            self._complete(self.close())
            self._complete(self._loop.shutdown_asyncgens())
            self._loop.close()
        finally:
            if self._helper is not None:
                self._helper.shutdown(wait=False)

    def _complete(self, step: Coroutine[Any, Any, None]) -> None:
        if self._helper is None:
            self._loop.run_until_complete(step)
        else:
            context = contextvars.copy_context()
            self._helper.submit(context.run, self._loop.run_until_complete, step).result()

    async def _wait_for_news(self) -> None:
        self._news.clear()
        timeout = 0 if self._finished else self._cell.sandbox.timeout()
        timer = None if timeout == math.inf else self._loop.call_later(timeout, self._news.set)
        try:
            await self._news.wait()
        finally:
            if timer is not None:
                timer.cancel()

    def _settle(self) -> None:
        while self._finished:
            request = self._finished.popleft()
            task = self._tasks.pop(request.counter)
            if request.counter in self._unwanted:
                self._unwanted.remove(request.counter)
            elif task.cancelled():
                cancelled = RuntimeError("the tool was cancelled in the host")
                self._cell.sandbox.fail(request.counter, cancelled)
            elif (error := task.result()[1]) is not None:
                self._cell.sandbox.fail(request.counter, error)
            else:
                self._cell.returned(request, task.result()[0])
