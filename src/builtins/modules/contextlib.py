"""Tools for `with` and `async with`."""

from _typing.context_managers import AbstractAsyncContextManager, AbstractContextManager
from functools import wraps

from _core import MISSING, special_method
from _prelude.stops import protect, restore
from _system import exception as _handled_exception

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType
    from typing import Any, Self, TextIO

__all__ = [
    "AbstractAsyncContextManager",
    "AbstractContextManager",
    "AsyncContextDecorator",
    "AsyncExitStack",
    "ContextDecorator",
    "ExitStack",
    "aclosing",
    "asynccontextmanager",
    "closing",
    "contextmanager",
    "nullcontext",
    "redirect_stderr",
    "redirect_stdout",
    "suppress",
]


_ENDED = object()


class ContextDecorator:
    """Lets a context manager decorate a function, around each call of it."""

    def _recreate_cm(self) -> Self:
        return self

    def __call__(self, func: Callable) -> Callable:
        @wraps(func)
        def inner(*args: object, **kwds: object) -> object:
            with self._recreate_cm():
                return func(*args, **kwds)

        return inner


class AsyncContextDecorator:
    """Lets an async context manager decorate a coroutine function."""

    def _recreate_cm(self) -> Self:
        return self

    def __call__(self, func: Callable) -> Callable:
        @wraps(func)
        async def inner(*args: object, **kwds: object) -> object:
            async with self._recreate_cm():
                return await func(*args, **kwds)

        return inner


class _FromGenerator:
    def __init__(self, func: Callable, args: tuple, kwds: dict) -> None:
        self.gen = func(*args, **kwds)
        self.func = func
        self.args = args
        self.kwds = kwds

    def _recreate_cm(self) -> Self:
        return type(self)(self.func, self.args, self.kwds)


def _came_back(
    raised: BaseException, thrown: BaseException, traceback: TracebackType | None
) -> bool:
    """Whether a generator let through what was thrown into it. If so, that leaves no trace."""
    is_converted = (
        isinstance(thrown, (StopIteration, StopAsyncIteration))
        and isinstance(raised, RuntimeError)
        and raised.__cause__ is thrown
    )
    if raised is not thrown and not is_converted:
        return False
    thrown.__traceback__ = traceback
    return True


class _GeneratorContextManager(_FromGenerator, ContextDecorator):
    def __enter__(self) -> object:
        value = next(self.gen, _ENDED)
        if value is _ENDED:
            raise RuntimeError("generator didn't yield")
        return value

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool:
        if kind is None:
            if next(self.gen, _ENDED) is _ENDED:
                return False
        else:
            error = kind() if error is None else error
            try:
                self.gen.throw(error)
            except BaseException as raised:
                if _came_back(raised, error, traceback):
                    return False
                if isinstance(raised, StopIteration):
                    return True
                raise
        self.gen.close()
        raise RuntimeError("generator didn't stop" + ("" if kind is None else " after throw()"))


class _AsyncGeneratorContextManager(_FromGenerator, AsyncContextDecorator):
    async def __aenter__(self) -> object:
        try:
            return await anext(self.gen)
        except StopAsyncIteration:
            raise RuntimeError("generator didn't yield") from None

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool:
        if kind is not None and error is None:
            error = kind()
        try:
            await (anext(self.gen) if kind is None else self.gen.athrow(error))
        except BaseException as raised:
            if _came_back(raised, error, traceback):
                return False
            if isinstance(raised, StopAsyncIteration):
                return kind is not None
            raise
        await self.gen.aclose()
        raise RuntimeError("generator didn't stop" + ("" if kind is None else " after athrow()"))


def _manager_factory(manager: type, func: Callable) -> Callable:
    @wraps(func)
    def helper(*args: object, **kwds: object) -> object:
        return manager(func, args, kwds)

    return helper


def contextmanager(func: Callable) -> Callable:
    """Makes context managers from a generator function that yields once."""
    return _manager_factory(_GeneratorContextManager, func)


def asynccontextmanager(func: Callable) -> Callable:
    """Makes async context managers from an async generator function that yields once."""
    return _manager_factory(_AsyncGeneratorContextManager, func)


class closing(AbstractContextManager):
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> object:
        return self.thing

    def __exit__(self, *exc_info: object) -> None:
        self.thing.close()


class aclosing(AbstractAsyncContextManager):
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    async def __aenter__(self) -> object:
        return self.thing

    async def __aexit__(self, *exc_info: object) -> None:
        await self.thing.aclose()


class nullcontext(AbstractContextManager, AbstractAsyncContextManager):
    def __init__(self, enter_result: object = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> object:
        return self.enter_result

    def __exit__(self, *exc_info: object) -> None:
        return None

    async def __aenter__(self) -> object:
        return self.enter_result

    async def __aexit__(self, *exc_info: object) -> None:
        return None


class suppress(AbstractContextManager):
    def __init__(self, *exceptions: type) -> None:
        self._exceptions = exceptions

    def __enter__(self) -> None:
        return None

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool:
        if kind is None:
            return False
        if issubclass(kind, self._exceptions):
            return True
        if not isinstance(error, BaseExceptionGroup):
            return False
        rest = error.split(self._exceptions)[1]
        if rest is not None:
            raise rest
        return True


class _Redirection(AbstractContextManager):
    def __init__(self, new_target: TextIO | None) -> None:
        self._target = new_target
        self._replaced = []

    def __enter__(self) -> object:
        import sys

        self._replaced.append(protect(sys, self._stream))
        setattr(sys, self._stream, self._target)
        return self._target

    def __exit__(self, *exc_info: object) -> None:
        restore(self._replaced.pop())


class redirect_stdout(_Redirection):
    _stream = "stdout"


class redirect_stderr(_Redirection):
    _stream = "stderr"


class _Unwinding:
    """The exception in flight while a stack's exits run, as if each had its own `with`."""

    def __init__(self, details: tuple) -> None:
        self.details = details
        self.received = details[1]
        self.outer = _handled_exception()

    def note_answer(self, is_suppressed: object) -> None:
        if is_suppressed:
            self.details = (None, None, None)

    def note_failure(self, error: BaseException) -> None:
        previous = self.details[1]
        link = error
        seen = {id(link)}
        while link.__context__ not in (None, previous, self.outer):
            link = link.__context__
            if id(link) in seen:
                break
            seen.add(id(link))
        if link is not previous and link.__context__ is self.outer:
            link.__context__ = previous
        self.details = (type(error), error, error.__traceback__)

    def finish(self) -> bool:
        error = self.details[1]
        if error is None or error is self.received:
            return error is not self.received
        context = error.__context__
        try:
            raise error
        finally:
            error.__context__ = context


def _protocol_of(manager: object, enter: str, exit: str, kind: str) -> tuple:
    methods = special_method(manager, enter), special_method(manager, exit)
    if methods[0] is MISSING or methods[1] is MISSING:
        cls = type(manager)
        raise TypeError(
            f"'{cls.__module__}.{cls.__qualname__}' object does not support the {kind} protocol"
        )
    return methods


def _exit_of(candidate: object, name: str) -> Callable:
    method = special_method(candidate, name)
    return candidate if method is MISSING else method


class _Stack:
    def __init__(self) -> None:
        self._exits = []  # each with whether it must be awaited

    def pop_all(self) -> _Stack:
        successor = type(self)()
        successor._exits, self._exits = self._exits, []
        return successor

    def push(self, exit: object) -> object:
        self._exits.append((_exit_of(exit, "__exit__"), False))
        return exit

    def enter_context(self, cm: Any) -> object:
        enter, exit = _protocol_of(cm, "__enter__", "__exit__", "context manager")
        value = enter()
        self._exits.append((exit, False))
        return value

    def callback(self, callback: Callable, /, *args: object, **kwds: object) -> Callable:
        def exit(*exc_info: object) -> None:
            callback(*args, **kwds)

        self._exits.append((exit, False))
        return callback


class ExitStack(_Stack, AbstractContextManager):
    """Any number of context managers and callbacks, left in reverse order."""

    def __exit__(self, *exc_details: object) -> bool:
        unwinding = _Unwinding(exc_details)
        while self._exits:
            exit, _ = self._exits.pop()
            try:
                unwinding.note_answer(exit(*unwinding.details))
            except BaseException as error:  # noqa: BLE001
                unwinding.note_failure(error)
        return unwinding.finish()

    def close(self) -> None:
        self.__exit__(None, None, None)


class AsyncExitStack(_Stack, AbstractAsyncContextManager):
    """An ExitStack that also takes async context managers and callbacks."""

    def push_async_exit(self, exit: object) -> object:
        self._exits.append((_exit_of(exit, "__aexit__"), True))
        return exit

    async def enter_async_context(self, cm: Any) -> object:
        enter, exit = _protocol_of(cm, "__aenter__", "__aexit__", "asynchronous context manager")
        value = await enter()
        self._exits.append((exit, True))
        return value

    def push_async_callback(self, callback: Callable, /, *args: object, **kwds: object) -> Callable:
        async def exit(*exc_info: object) -> None:
            await callback(*args, **kwds)

        self._exits.append((exit, True))
        return callback

    async def __aexit__(self, *exc_details: object) -> bool:
        unwinding = _Unwinding(exc_details)
        while self._exits:
            exit, is_async = self._exits.pop()
            try:
                answer = exit(*unwinding.details)
                unwinding.note_answer(await answer if is_async else answer)
            except BaseException as error:  # noqa: BLE001
                unwinding.note_failure(error)
        return unwinding.finish()

    async def aclose(self) -> None:
        await self.__aexit__(None, None, None)
