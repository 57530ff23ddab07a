"""Drives a cell that waits: for async tools, or for time to pass."""

import asyncio
import contextlib
import contextvars
import inspect
import math
from collections import deque
from collections.abc import Awaitable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cloche._native import WAITING, YIELDED, Sandbox
from cloche._tools import ToolRow

# How long a cancelled tool may take over its clean-up before the cell's result is given anyway.
_CLEAN_UP_SECONDS = 1.0


async def _call(
    target: ToolRow | Awaitable[Any], args: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Any, Exception | None]:
    try:
        if not isinstance(target, tuple):
            return await target, None
        _, is_async, function = target
        if is_async:
            result = function(*args, **keywords)
        else:
            result, error = await asyncio.to_thread(_call_in_thread, target, args, keywords)
            if error is not None:
                return None, error
        return (await result if inspect.isawaitable(result) else result), None
    except Exception as error:  # noqa: BLE001 - it is the script's to handle
        return None, error


def _call_in_thread(
    row: ToolRow, args: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Any, Exception | None]:
    # A future refuses to carry StopIteration.
    try:
        return row[2](*args, **keywords), None
    except StopIteration as error:
        return None, error


class Waiter:
    """The open calls of one cell, as tasks of an event loop."""

    def __init__(self, sandbox: Sandbox, loop: asyncio.AbstractEventLoop) -> None:
        self._sandbox = sandbox
        self._loop = loop
        self._tasks: dict[int, asyncio.Task[tuple[Any, Exception | None]]] = {}
        self._unwanted: set[int] = set()
        self._finished: deque[int] = deque()
        self._news = asyncio.Event()

    def wake(self) -> None:
        """Ends the wait under way. Safe from any thread."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._news.set)

    async def drive(self) -> None:
        """Runs the cell to its end without blocking the loop."""
        try:
            while (progress := self._sandbox.advance(False)) in (WAITING, YIELDED):
                await (self._exchange() if progress == WAITING else asyncio.sleep(0))
        finally:
            await self._close()

    def drive_blocking(self) -> None:
        """Runs a waiting cell to its end. The loop is this waiter's own, and runs only in waits."""
        # A thread can run only one loop at a time.
        helper = ThreadPoolExecutor(1) if asyncio._get_running_loop() else None

        def complete(step: Coroutine[Any, Any, None]) -> None:
            if helper is None:
                self._loop.run_until_complete(step)
            else:
                context = contextvars.copy_context()
                helper.submit(context.run, self._loop.run_until_complete, step).result()

        try:
            complete(self._exchange())
            while self._sandbox.advance(True) == WAITING:
                complete(self._exchange())
        finally:
            self.wake()
            complete(self._close())
            complete(self._loop.shutdown_asyncgens())
            self._loop.close()
            if helper is not None:
                helper.shutdown()

    async def _exchange(self) -> None:
        """Starts and cancels calls as the script asked, waits for news, and passes on replies."""
        for call, target, args, keywords in self._sandbox.take_calls():
            self._start(call, _call(target, args, keywords or {}))
        for call in self._sandbox.cancelled():
            if call in self._tasks:
                self._unwanted.add(call)
                self._tasks[call].cancel()
        self._news.clear()
        timeout = 0 if self._finished else self._sandbox.timeout()
        timer = None if timeout == math.inf else self._loop.call_later(timeout, self._news.set)
        try:
            await self._news.wait()
        finally:
            if timer is not None:
                timer.cancel()
        while self._finished:
            self._settle(self._finished.popleft())

    def _start(self, call: int, work: Coroutine[Any, Any, tuple[Any, Exception | None]]) -> None:
        def finished(_: object) -> None:
            self._finished.append(call)
            self._news.set()

        self._tasks[call] = self._loop.create_task(work)
        self._tasks[call].add_done_callback(finished)

    def _settle(self, call: int) -> None:
        task = self._tasks.pop(call)
        if call in self._unwanted:
            self._unwanted.remove(call)
        elif task.cancelled():
            self._sandbox.fail(call, RuntimeError("the tool was cancelled in the host"))
        elif (error := task.result()[1]) is not None:
            self._sandbox.fail(call, error)
        else:
            self._sandbox.reply(call, task.result()[0])

    async def _close(self) -> None:
        for call, task in self._tasks.items():
            if call not in self._unwanted:
                task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=_CLEAN_UP_SECONDS)


def on_running_loop(sandbox: Sandbox) -> Waiter:
    return Waiter(sandbox, asyncio.get_running_loop())


def on_own_loop(sandbox: Sandbox) -> Waiter:
    return Waiter(sandbox, asyncio.new_event_loop())
