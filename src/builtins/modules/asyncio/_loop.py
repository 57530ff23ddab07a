"""The event loop. docs/internals.md describes its dealings with the host."""

from _collections import deque
from asyncio._futures import PENDING, Future
from asyncio._tasks import Task, ensure_future
from heapq import heapify, heappop, heappush

from _core import hint
from _host import cell_state, monotonic, open_calls, wait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Coroutine

__name__ = "asyncio.events"

# Calls that tasks open within this many rounds of each other reach the host together.
_ROUNDS_PER_POLL = 64
# A task that keeps catching the error of a deadlock is told only so many times.
_MOST_DEADLOCKS = 10
_FEWEST_TIMERS_TO_SWEEP = 100
_NEVER = 1e10  # seconds


class Handle:
    """A callback that is due to run."""

    def __init__(self, callback: Callable, args: tuple) -> None:
        self._callback = callback
        self._args = args

    def cancel(self) -> None:
        self._callback = self._args = None

    def cancelled(self) -> bool:
        return self._args is None

    def _run(self) -> None:
        if self._args is not None:
            self._callback(*self._args)


class TimerHandle(Handle):
    def when(self) -> float:
        return self._when


class EventLoop:
    """Runs callbacks in rounds. A round is all that was ready when it began."""

    def __init__(self) -> None:
        self._ready = deque()  # (function, its one argument)
        self._timers = []  # a heap of (nanoseconds, serial number, handle)
        self._timer_count = 0
        self._sweep_at = _FEWEST_TIMERS_TO_SWEEP
        self._parked = {}  # tasks, by the tool call that each waits for
        self._tasks = {}  # those not done, oldest first
        self._unretrieved = {}  # futures with an exception that nobody has asked for
        self._cell = None  # while it runs, the state of the cell that runs it
        self._cell_task = None  # the task of a cell that awaits at its top level
        self._is_stopping = False
        self._is_closed = False
        self._debug = False
        self._task_factory = None
        self._exception_handler = None
        self._current = None  # set last, where decimal's arithmetic finds it soonest

    def __repr__(self) -> str:
        return (
            f"<EventLoop running={self.is_running()} closed={self._is_closed} debug={self._debug}>"
        )

    def time(self) -> float:
        return monotonic() / 1e9

    def is_running(self) -> bool:
        return cell_state().get("loop") is self

    def is_closed(self) -> bool:
        return self._is_closed

    def _is_abandoned(self) -> bool:
        """Whether it is closed, or was running when its cell was stopped."""
        return self._is_closed or (self._cell is not None and self._cell is not cell_state())

    def _check_open(self) -> None:
        if self._is_closed:
            raise RuntimeError("Event loop is closed")

    def create_future(self) -> Future:
        return Future(loop=self)

    def create_task(self, coro: Coroutine, **options: object) -> Task:
        self._check_open()
        if self._task_factory is not None:
            return self._task_factory(self, coro, **options)
        return Task(coro, loop=self, **options) if options else Task(coro, loop=self)

    def call_soon(self, callback: Callable, *args: object, context: object = None) -> Handle:
        self._check_open()
        handle = Handle(callback, args)
        self._ready.append((Handle._run, handle))
        return handle

    call_soon_threadsafe = call_soon

    def call_later(
        self, delay: float, callback: Callable, *args: object, context: object = None
    ) -> TimerHandle:
        if delay is None:
            raise TypeError("delay must not be None")
        return self._add_timer(monotonic(), delay, TimerHandle(callback, args))

    def call_at(
        self, when: float, callback: Callable, *args: object, context: object = None
    ) -> TimerHandle:
        if when is None:
            raise TypeError("when cannot be None")
        return self._add_timer(0, when, TimerHandle(callback, args))

    def _add_timer(self, origin: int, seconds: float, handle: TimerHandle) -> TimerHandle:
        self._check_open()
        handle._when = origin / 1e9 + seconds
        if seconds >= _NEVER:
            return handle
        if seconds != seconds:  # noqa: PLR0124
            raise ValueError("Invalid delay: NaN (not a number)")
        timers = self._timers
        if len(timers) >= self._sweep_at:
            timers[:] = [timer for timer in timers if timer[2]._args is not None]
            heapify(timers)
            self._sweep_at = 2 * len(timers) + _FEWEST_TIMERS_TO_SWEEP
        self._timer_count += 1
        # Whole nanoseconds make equal sums of delays equal under a pinned clock.
        heappush(timers, (origin + round(max(seconds, -_NEVER) * 1e9), self._timer_count, handle))
        return handle

    def run_in_executor(self, executor: object, func: Callable, *args: object) -> Future:
        """There are no threads, so `func` runs in the next round."""
        future = Future(loop=self)

        def work() -> None:
            if not future.done():
                try:
                    future.set_result(func(*args))
                except Exception as error:  # noqa: BLE001
                    future.set_exception(error)

        self.call_soon(work)
        return future

    def stop(self) -> None:
        self._is_stopping = True

    def run_forever(self) -> None:
        self._check_startable()
        self._run(None)

    def run_until_complete(self, future: Awaitable) -> object:
        self._check_startable()
        future = ensure_future(future, loop=self)
        self._run(future)
        if not future.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        return future.result()

    def _check_startable(self) -> None:
        self._check_open()
        running = cell_state().get("loop")
        if running is None or running._is_at_top_level():
            return
        if running is self:
            raise RuntimeError("This event loop is already running")
        raise RuntimeError("Cannot run the event loop while another loop is running")

    def _is_at_top_level(self) -> bool:
        """Whether a cell's own code is running, which may start a loop as plain code can."""
        return self._current is not None and self._current is self._cell_task

    def _run(self, goal: Future | None) -> None:
        """Runs until stop(), or for one round after `goal` is done."""
        cell = cell_state()
        if self._cell is not cell:
            self._cell = self._current = None
        outer = cell.get("loop"), self._cell, self._current
        cell["loop"], self._cell, self._current = self, cell, None
        cell["decimal"] = None  # what decimal remembers holds for one loop
        ready = self._ready
        busy_rounds = deadlocks = 0
        try:
            while True:
                is_last = self._is_stopping or (goal is not None and goal._state is not PENDING)
                if not ready and not is_last:
                    if not self._wait_for_events():
                        deadlocks += 1
                        self._report_deadlock(goal if deadlocks <= _MOST_DEADLOCKS else None)
                elif self._parked:
                    busy_rounds += 1
                    if busy_rounds % _ROUNDS_PER_POLL == 0:
                        self._take_replies(0)
                if self._timers:
                    self._take_due_timers()
                self._run_round()
                if is_last or self._is_stopping:
                    return
        finally:
            self._is_stopping = False
            cell["loop"], self._cell, self._current = outer
            cell["decimal"] = None

    def _run_round(self) -> None:
        ready = self._ready
        left = len(ready)
        # A nested run may take some of this round.
        while left and ready:
            left -= 1
            function, argument = ready.popleft()
            try:
                function(argument)
            except KeyboardInterrupt, SystemExit:
                raise
            except BaseException as error:  # noqa: BLE001
                callback = argument._callback if function is Handle._run else function
                message = f"Exception in callback {getattr(callback, '__qualname__', callback)}()"
                self.call_exception_handler({"message": message, "exception": error})

    def _wait_for_events(self) -> bool:
        """Blocks until a reply comes or a timer is due. False if neither can ever happen."""
        timers = self._timers
        while timers and timers[0][2]._args is None:
            heappop(timers)
        if not timers and not self._parked:
            return False
        self._take_replies(max(timers[0][0] - monotonic(), 0) / 1e9 if timers else None)
        return True

    def _take_replies(self, timeout: float | None) -> None:
        parked = self._parked
        if parked and not open_calls():
            # Another loop may have been told of these, or an earlier cell abandoned them.
            calls = [*wait(0), *parked]
        else:
            calls = wait(timeout)
        for call in calls:
            task = parked.pop(call, None)
            if task is not None:
                task._waiter = None
                self._ready.append((task._step, None))

    def _take_due_timers(self) -> None:
        timers, now = self._timers, monotonic()
        while timers and timers[0][0] <= now:
            self._ready.append((Handle._run, heappop(timers)[2]))

    def _report_deadlock(self, victim: Future | None) -> None:
        """Raises the error where `victim` waits, so that the traceback shows that line."""
        error = hint(
            RuntimeError("deadlock: every task is waiting, and nothing is left to wake one"),
            "Look for a Queue, Event, Lock or Future that no running task will fill or release.",
        )
        if not isinstance(victim, Task):
            raise error
        victim._interrupt(error)

    def close(self) -> None:
        if self.is_running():
            raise RuntimeError("Cannot close a running event loop")
        self._is_closed = True
        self._ready.clear()
        self._timers.clear()
        # Nothing is finalized, so this is the moment at which an exception is known to be lost.
        for future in list(self._unretrieved):
            message = f"{type(future).__name__} exception was never retrieved"
            self.call_exception_handler(
                {"message": message, "exception": future._take_exception(), "future": future}
            )

    async def shutdown_asyncgens(self) -> None:
        """The loop does not track async generators, so there are none to close."""

    async def shutdown_default_executor(self, timeout: float | None = None) -> None:
        """There are no threads to join."""

    def get_debug(self) -> bool:
        return self._debug

    def set_debug(self, enabled: bool) -> None:
        self._debug = enabled

    def get_task_factory(self) -> Callable | None:
        return self._task_factory

    def set_task_factory(self, factory: Callable | None) -> None:
        if factory is not None and not callable(factory):
            raise TypeError("task factory must be a callable or None")
        self._task_factory = factory

    def get_exception_handler(self) -> Callable | None:
        return self._exception_handler

    def set_exception_handler(self, handler: Callable | None) -> None:
        if handler is not None and not callable(handler):
            raise TypeError(f"A callable object or None is expected, got {handler!r}")
        self._exception_handler = handler

    def default_exception_handler(self, context: dict) -> None:
        from logging import getLogger

        details = sorted(context.keys() - {"message", "exception"})
        lines = [context.get("message") or "Unhandled exception in event loop"]
        lines += [f"{key}: {context[key]!r}" for key in details]
        getLogger("asyncio").error("\n".join(lines), exc_info=context.get("exception"))

    def call_exception_handler(self, context: dict) -> None:
        if self._exception_handler is None:
            self.default_exception_handler(context)
            return
        try:
            self._exception_handler(self, context)
        except Exception as error:  # noqa: BLE001
            self.default_exception_handler(
                {"message": "Unhandled error in exception handler", "exception": error}
            )


def new_event_loop() -> EventLoop:
    return EventLoop()


AbstractEventLoop = BaseEventLoop = EventLoop
