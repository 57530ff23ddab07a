"""Futures, and the loop that they belong to."""

from asyncio.exceptions import CancelledError, InvalidStateError

from _classes import generic_alias
from _core import hint, state
from _host import cell_state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio._loop import EventLoop
    from collections.abc import Callable, Generator

__name__ = "_asyncio"

PENDING, CANCELLED, FINISHED = "pending", "cancelled", "finished"


def get_running_loop() -> EventLoop:
    # The cell's state ends with the cell, so a stop leaves no loop running.
    loop = cell_state().get("loop")
    if loop is None:
        advice = "Start with asyncio.run(main()), or use `await` at the top level."
        raise hint(RuntimeError("no running event loop"), advice)
    return loop


def get_event_loop() -> EventLoop:
    loop = cell_state().get("loop") or state(get_event_loop).get("loop")
    if loop is None:
        error = RuntimeError("There is no current event loop in thread 'MainThread'.")
        raise hint(error, "Use asyncio.run(main()), or `await` at the top level.")
    return loop


def set_event_loop(loop: EventLoop | None) -> None:
    state(get_event_loop)["loop"] = loop


def cancellation(message: object) -> CancelledError:
    return CancelledError() if message is None else CancelledError(message)


def release(waiter: Future, result: object = None) -> None:
    """Finishes a future unless something else has."""
    if waiter._state is PENDING:
        waiter.set_result(result)


class Future:
    """A result that is not there yet."""

    _result = None
    _exception = None  # also the CancelledError of a cancelled future
    _traceback = None

    def __init__(self, *, loop: EventLoop | None = None) -> None:
        self._loop = get_event_loop() if loop is None else loop
        self._state = PENDING
        self._callbacks = []

    __class_getitem__ = classmethod(generic_alias)

    def _describe(self) -> list[str]:
        if self._state is not FINISHED:
            return [self._state]
        if self._exception is not None:
            return [FINISHED, f"exception={self._exception!r}"]
        text = repr(self._result)
        return [FINISHED, f"result={text if len(text) <= 30 else f'{text[:13]}...{text[-14:]}'}"]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {' '.join(self._describe())}>"

    def get_loop(self) -> EventLoop:
        return self._loop

    def done(self) -> bool:
        return self._state is not PENDING

    def cancelled(self) -> bool:
        return self._state is CANCELLED

    def result(self) -> object:
        if self._state is PENDING:
            raise InvalidStateError("Result is not set.")
        if self._exception is not None:
            self._loop._unretrieved.pop(self, None)
            raise self._exception.with_traceback(self._traceback)
        return self._result

    def exception(self) -> BaseException | None:
        if self._state is PENDING:
            raise InvalidStateError("Exception is not set.")
        if self._state is CANCELLED:
            raise self._exception.with_traceback(self._traceback)
        return self._take_exception()

    def _take_exception(self) -> BaseException | None:
        """What ended this future, cancellation included."""
        if self._exception is not None:
            self._loop._unretrieved.pop(self, None)
        return self._exception

    def add_done_callback(
        self, fn: Callable[[Future], object], /, *, context: object = None
    ) -> None:
        if self._state is PENDING:
            self._callbacks.append(fn)
        else:
            self._loop._ready.append((fn, self))

    def remove_done_callback(self, fn: Callable[[Future], object], /) -> int:
        before = len(self._callbacks)
        self._callbacks = [callback for callback in self._callbacks if callback != fn]
        return before - len(self._callbacks)

    def _settle(self, outcome: str) -> None:
        self._state = outcome
        ready = self._loop._ready
        for callback in self._callbacks:
            ready.append((callback, self))
        self._callbacks = ()

    def _fail(self, outcome: str, error: BaseException) -> None:
        self._exception = error
        self._traceback = error.__traceback__
        if outcome is FINISHED:
            self._loop._unretrieved[self] = None
        self._settle(outcome)

    def cancel(self, msg: object = None) -> bool:
        if self._state is not PENDING:
            self._take_exception()
            return False
        self._fail(CANCELLED, cancellation(msg))
        return True

    def set_result(self, result: object, /) -> None:
        if self._state is not PENDING:
            raise InvalidStateError("invalid state")
        self._result = result
        self._settle(FINISHED)

    def set_exception(self, exception: type[BaseException] | BaseException, /) -> None:
        if self._state is not PENDING:
            raise InvalidStateError("invalid state")
        if isinstance(exception, type):
            exception = exception()
        if not isinstance(exception, BaseException):
            raise TypeError("invalid exception object")
        if isinstance(exception, StopIteration):
            cause = exception
            exception = RuntimeError(
                "StopIteration interacts badly with generators and cannot be raised into a Future"
            )
            exception.__cause__ = cause
        self._fail(FINISHED, exception)

    def __await__(self) -> Generator:
        if self._state is PENDING:
            yield self
            if self._state is PENDING:
                raise RuntimeError("await wasn't used with future")
        return self._result if self._exception is None else self.result()

    __iter__ = __await__


def isfuture(obj: object) -> bool:
    return isinstance(obj, Future)
