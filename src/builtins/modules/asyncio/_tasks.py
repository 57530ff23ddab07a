"""Tasks, which step coroutines, and the commonest ways to wait for them."""

from asyncio._futures import (
    CANCELLED,
    FINISHED,
    PENDING,
    Future,
    cancellation,
    get_event_loop,
    get_running_loop,
    release,
)
from asyncio.exceptions import CancelledError

from _classes import CoroutineType
from _core import state
from _host import Call
from _prelude.contexts import holder_for, inherited

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio._loop import EventLoop
    from collections.abc import Awaitable, Coroutine, Generator

__name__ = "_asyncio"


def iscoroutine(obj: object) -> bool:
    cls = type(obj)
    if cls is CoroutineType:
        return True
    return hasattr(cls, "__await__") and hasattr(cls, "send") and hasattr(cls, "throw")


class Task(Future):
    """Runs a coroutine, one step for each thing that it waits for."""

    _cancel_requests = 0
    _is_passing_cancel_on = False

    def __init__(
        self,
        coro: Coroutine,
        *,
        loop: EventLoop | None = None,
        name: object = None,
        context: object = None,
        eager_start: bool = False,
    ) -> None:
        if type(coro) is not CoroutineType and not iscoroutine(coro):
            raise TypeError(f"a coroutine was expected, got {coro!r}")
        self._loop = loop = get_event_loop() if loop is None else loop
        self._state = PENDING
        self._callbacks = []
        self._coro = coro
        self._context = inherited() if context is None else context
        self._waiter = None  # a future or a tool's call
        self._interruption = None  # to be raised in the coroutine at its next step
        if name is None:
            counter = state(Task)
            self._name = counter["count"] = counter.get("count", 0) + 1
        else:
            self._name = str(name)
        loop._tasks[self] = None
        if eager_start and loop.is_running():
            self._step(None)
        else:
            loop._ready.append((self._step, None))

    def _describe(self) -> list[str]:
        stage, *outcome = super()._describe()
        if stage is PENDING and self._cancel_requests:
            stage = "cancelling"
        function = getattr(self._coro, "__qualname__", type(self._coro).__name__)
        progress = " done" if self.done() else ""
        return [stage, f"name={self.get_name()!r}", f"coro=<{function}(){progress}>", *outcome]

    def get_coro(self) -> Coroutine:
        return self._coro

    def get_context(self) -> object:
        from contextvars import Context

        owner = holder_for(self)
        if owner._context is None:
            owner._context = Context()
        return owner._context

    def get_name(self) -> str:
        return self._name if type(self._name) is str else f"Task-{self._name}"

    def set_name(self, value: object, /) -> None:
        self._name = str(value)

    def set_result(self, result: object, /) -> None:
        raise RuntimeError("Task does not support set_result operation")

    def set_exception(self, exception: object, /) -> None:
        raise RuntimeError("Task does not support set_exception operation")

    def cancelling(self) -> int:
        return self._cancel_requests

    def uncancel(self) -> int:
        if self._cancel_requests:
            self._cancel_requests -= 1
            if not self._cancel_requests and isinstance(self._interruption, CancelledError):
                self._interruption = None
        return self._cancel_requests

    def cancel(self, msg: object = None) -> bool:
        if self._state is not PENDING:
            return super().cancel()
        self._cancel_requests += 1
        waiter = self._waiter
        if type(waiter) is Call:
            # By way of a future, so that uncancel() cannot leave the task waiting for nothing.
            del self._loop._parked[waiter]
            waiter = self._waiter = Future(loop=self._loop)
            waiter.add_done_callback(self._abandon_call)
        # Tasks that wait for each other would pass the request round for ever.
        if waiter is not None and not self._is_passing_cancel_on:
            self._is_passing_cancel_on = True
            try:
                if waiter.cancel(msg):
                    return True
            finally:
                self._is_passing_cancel_on = False
        self._interrupt(cancellation(msg))
        return True

    def _abandon_call(self, stand_in: Future) -> None:
        self._interruption = stand_in._exception
        self._step(None)

    def _interrupt(self, error: BaseException) -> None:
        """Raises `error` at the next step, which is soon even if the awaited future is not done."""
        self._interruption = error
        waiter, self._waiter = self._waiter, None
        if waiter is not None and waiter.remove_done_callback(self._step):
            self._loop._ready.append((self._step, None))

    def _step(self, _: object) -> None:
        loop = self._loop
        outer, loop._current = loop._current, self
        self._waiter = None
        try:
            if self._interruption is None:
                awaited = self._coro.send(None)
            else:
                error, self._interruption = self._interruption, None
                awaited = self._coro.throw(error)
        except StopIteration as stop:
            del loop._tasks[self]
            if self._interruption is None:
                self._result = stop.value
                self._settle(FINISHED)
            else:
                self._fail(CANCELLED, self._interruption)
        except BaseException as error:
            del loop._tasks[self]
            self._fail(CANCELLED if isinstance(error, CancelledError) else FINISHED, error)
            if isinstance(error, (KeyboardInterrupt, SystemExit)):
                self._take_exception()
                raise
        else:
            if awaited is None:
                loop._ready.append((self._step, None))
            else:
                self._wait_for(awaited)
        finally:
            loop._current = outer

    def _wait_for(self, awaited: object) -> None:
        loop = self._loop
        if type(awaited) is Call:
            if self._interruption is None:
                self._waiter = awaited
                loop._parked[awaited] = self
                return
        elif not isinstance(awaited, Future):
            self._interruption = RuntimeError(f"Task got bad yield: {awaited!r}")
        elif awaited._loop is not loop:
            self._interruption = RuntimeError(
                f"Task {self!r} got Future {awaited!r} attached to a different loop"
            )
        elif awaited is self:
            self._interruption = RuntimeError(f"Task cannot await on itself: {self!r}")
        else:
            self._waiter = awaited
            awaited.add_done_callback(self._step)
            if self._interruption is not None and awaited.cancel(*self._interruption.args[:1]):
                self._interruption = None
            return
        loop._ready.append((self._step, None))


def create_task(coro: Coroutine, **options: object) -> Task:
    return get_running_loop().create_task(coro, **options)


def current_task(loop: EventLoop | None = None) -> Task | None:
    return (loop or get_running_loop())._current


def all_tasks(loop: EventLoop | None = None) -> set[Task]:
    return set((loop or get_running_loop())._tasks)


async def _wrap_awaitable(awaitable: Awaitable) -> object:
    return await awaitable


def ensure_future(coro_or_future: Awaitable, *, loop: EventLoop | None = None) -> Future:
    if type(coro_or_future) is not CoroutineType:
        if isinstance(coro_or_future, Future):
            if loop is not None and loop is not coro_or_future._loop:
                raise ValueError(
                    "The future belongs to a different loop than the one specified as the "
                    "loop argument"
                )
            return coro_or_future
        if not hasattr(type(coro_or_future), "__await__"):
            raise TypeError("An asyncio.Future, a coroutine or an awaitable is required")
        coro_or_future = _wrap_awaitable(coro_or_future)
    return (loop or get_event_loop()).create_task(coro_or_future)


class _NextRound:
    def __await__(self) -> Generator:
        yield


_NEXT_ROUND = _NextRound()


async def sleep(delay: float, result: object = None) -> object:
    if delay <= 0:
        await _NEXT_ROUND
        return result
    loop = get_running_loop()
    alarm = Future(loop=loop)
    timer = loop.call_later(delay, release, alarm)
    try:
        await alarm
    finally:
        timer.cancel()
    return result


class _GatheringFuture(Future):
    _cancellation = None

    def __init__(self, children: list[Future], keeps_errors: bool, loop: EventLoop | None) -> None:
        super().__init__(loop=loop)
        self._children = children
        self._keeps_errors = keeps_errors
        distinct = dict.fromkeys(children)
        self._unfinished = len(distinct)
        note = self._note
        finished = [child for child in distinct if child._state is not PENDING]
        for child in distinct:
            if child._state is PENDING:
                child._callbacks.append(note)
        for child in finished:
            note(child)
        if not children:
            self.set_result([])

    def cancel(self, msg: object = None) -> bool:
        if self._state is not PENDING:
            return False
        answers = [child.cancel(msg) for child in self._children]
        if True in answers:
            self._cancellation = cancellation(msg)
        return True in answers

    def _note(self, child: Future) -> None:
        self._unfinished -= 1
        error = child._take_exception()
        if self._state is not PENDING:
            return
        if error is not None and not self._keeps_errors:
            self._give_up(error)
        elif self._unfinished == 0:
            if self._cancellation is not None:
                self._give_up(self._cancellation)
            else:
                self.set_result([_outcome_of(each) for each in self._children])

    def _give_up(self, error: BaseException) -> None:
        self.set_exception(error)
        if isinstance(error, CancelledError):
            self._take_exception()


def _outcome_of(child: Future) -> object:
    if child._exception is None:
        return child._result
    is_wordless = child._state is CANCELLED and not child._exception.args
    return CancelledError("") if is_wordless else child._exception


def gather(*coros_or_futures: Awaitable, return_exceptions: bool = False) -> Future:
    """A future of all the results, in the order given."""
    loop = None
    futures = {}
    for awaitable in coros_or_futures:
        if awaitable not in futures:
            future = futures[awaitable] = ensure_future(awaitable, loop=loop)
            loop = future._loop
    return _GatheringFuture([futures[each] for each in coros_or_futures], return_exceptions, loop)
