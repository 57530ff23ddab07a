"""Runs a cell's engine in a thread, so that an event loop stays free."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue

from cloche._native import Sandbox

Step = Callable[[], int]


class Engine:
    """One cell's thread. It is in no pool, so it never queues behind a tool or another cell.

    `on_print` still runs in the task that awaits the cell, while the engine waits for it.
    """

    def __init__(self, sandbox: Sandbox, interrupt: Callable[[], None]) -> None:
        self._sandbox = sandbox
        self._interrupt = interrupt
        self._loop = asyncio.get_running_loop()
        self._news = asyncio.Event()
        self._steps: SimpleQueue[tuple[Step, Future[int]] | None] = SimpleQueue()
        self._printed: tuple[str, str] | None = None
        self._print_errors: SimpleQueue[BaseException | None] = SimpleQueue()
        context = contextvars.copy_context()
        threading.Thread(target=context.run, args=[self._work], name="cloche", daemon=True).start()
        self._on_print = sandbox.on_print
        # The relay costs two switches of thread for each print.
        if self._on_print is not None and not getattr(self._on_print, "_any_thread", False):
            sandbox.on_print = self._relay_print

    def close(self) -> None:
        self._steps.put(None)
        self._sandbox.on_print = self._on_print

    async def run(self, step: Step) -> int:
        """Gives what `step` gives. However this ends, the thread has left the sandbox by then."""
        outcome: Future[int] = Future()
        try:
            self._steps.put((step, outcome))
            while not outcome.done():
                await self._wait_for_news()
                self._pass_on_print()
        except BaseException as error:
            self._interrupt()
            self._print_errors.put(asyncio.CancelledError())
            while isinstance(error, asyncio.CancelledError) and not outcome.done():
                with contextlib.suppress(asyncio.CancelledError):
                    await self._wait_for_news()
            # A coroutine that is being closed cannot await.
            if not outcome.cancel():
                outcome.exception()
            raise
        return outcome.result()

    async def _wait_for_news(self) -> None:
        await self._news.wait()
        self._news.clear()

    def _pass_on_print(self) -> None:
        if self._printed is None or self._on_print is None:
            return
        printed, self._printed = self._printed, None
        try:
            self._on_print(*printed)
        except BaseException as error:  # noqa: BLE001 - it comes back out of the step
            self._print_errors.put(error)
        else:
            self._print_errors.put(None)

    # The rest runs in the thread.

    def _work(self) -> None:
        for step, outcome in iter(self._steps.get, None):
            if not outcome.set_running_or_notify_cancel():
                continue
            try:
                outcome.set_result(step())
            except BaseException as error:  # noqa: BLE001 - the task raises it
                outcome.set_exception(error)
            with contextlib.suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._news.set)

    def _relay_print(self, stream: str, text: str) -> None:
        self._printed = stream, text
        self._loop.call_soon_threadsafe(self._news.set)
        if (error := self._print_errors.get()) is not None:
            raise error
