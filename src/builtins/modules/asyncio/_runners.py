"""Running a coroutine from start to finish."""

from asyncio._futures import set_event_loop
from asyncio._loop import EventLoop
from asyncio._tasks import Task, gather, iscoroutine

from _host import cell_state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine

__name__ = "asyncio.runners"


def _cancel_leftovers(loop: EventLoop, spared: dict) -> None:
    tasks = [task for task in loop._tasks if task not in spared]
    if not tasks:
        return
    for task in tasks:
        task.cancel()
    loop._run(gather(*tasks, return_exceptions=True))
    for task in tasks:
        if task.done() and not task.cancelled() and task.exception() is not None:
            message = "unhandled exception during asyncio.run() shutdown"
            loop.call_exception_handler(
                {"message": message, "exception": task.exception(), "task": task}
            )


class Runner:
    """Runs several coroutines, one after another, in the same loop and context."""

    _context = None

    def __init__(
        self, *, debug: bool | None = None, loop_factory: Callable[[], EventLoop] | None = None
    ) -> None:
        self._loop = (loop_factory or EventLoop)()
        self._loop.set_debug(bool(debug))

    def __enter__(self) -> Runner:  # noqa: PYI034
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def get_loop(self) -> EventLoop:
        if self._loop.is_closed():
            raise RuntimeError("Runner is closed")
        return self._loop

    def run(self, coro: Coroutine, *, context: object = None) -> object:
        loop = self.get_loop()
        if context is not None:
            return loop.run_until_complete(loop.create_task(coro, context=context))
        if not iscoroutine(coro):
            return loop.run_until_complete(coro)
        loop._check_startable()
        task = loop.create_task(coro, context=self._context)
        try:
            return loop.run_until_complete(task)
        finally:
            self._context = task._context

    def close(self) -> None:
        if self._loop.is_closed():
            return
        try:
            _cancel_leftovers(self._loop, {})
        finally:
            self._loop.close()


def run(
    main: Coroutine,
    *,
    debug: bool | None = None,
    loop_factory: Callable[[], EventLoop] | None = None,
) -> object:
    """Runs a coroutine, then cancels the tasks that it left."""
    loop = cell_state().get("loop")
    if loop is None:
        set_event_loop(None)
        with Runner(debug=debug, loop_factory=loop_factory) as runner:
            return runner.run(main)
    if not loop._is_at_top_level():
        raise RuntimeError("asyncio.run() cannot be called from a running event loop")
    # Sharing the cell's loop lets `main` wait for the cell's tasks.
    earlier = dict(loop._tasks)
    try:
        return loop.run_until_complete(main)
    finally:
        _cancel_leftovers(loop, earlier)


def run_top_level(coroutine: Coroutine) -> object:
    with Runner() as runner:
        loop = runner.get_loop()
        loop._cell_task = Task(coroutine, loop=loop)
        return runner.run(loop._cell_task)
