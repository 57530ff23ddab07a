"""The event loop on which cells and their tools run."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

_T = TypeVar("_T")


class _ThreadPerCall(ThreadPoolExecutor):
    """A sync tool that hangs past its cell's end must neither fill a pool nor delay the exit."""

    def submit(self, function: Callable[..., _T], /, *args: Any, **keywords: Any) -> "Future[_T]":
        future: Future[_T] = Future()

        def work() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function(*args, **keywords))
                except BaseException as error:  # noqa: BLE001 - the awaiting task raises it
                    future.set_exception(error)

        threading.Thread(target=work, name="cloche call", daemon=True).start()
        return future


def new_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_ThreadPerCall())
    return loop
