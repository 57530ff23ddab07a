"""Closing generators, and driving async generators."""

from _generators import is_awaiting, is_finished, make_awaitable, send, throw

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
    from types import TracebackType


def throw_parts(
    generator: Generator | Coroutine | AsyncGenerator,
    kind: type[BaseException] | BaseException,
    value: object,
    traceback: TracebackType | None,
) -> object:
    return throw(generator, _assemble(kind, value, traceback))


def _assemble(
    kind: type[BaseException] | BaseException, value: object, traceback: TracebackType | None
) -> BaseException:
    """The exception that the arguments of throw() describe."""
    if issubclass(type(kind), BaseException):
        if value is not None:
            raise TypeError("instance exception may not have a separate value")
        exception = kind
    elif not (isinstance(kind, type) and issubclass(kind, BaseException)):
        raise TypeError(
            "exceptions must be classes or instances deriving from BaseException, "
            f"not {type(kind).__name__}"
        )
    elif isinstance(value, kind):
        exception = value
    elif value is None:
        exception = kind()
    else:
        exception = kind(*value) if isinstance(value, tuple) else kind(value)
    if not issubclass(type(exception), BaseException):
        raise TypeError(
            f"calling {kind!r} should have returned an instance of BaseException, "
            f"not {type(exception).__name__}"
        )
    return exception if traceback is None else exception.with_traceback(traceback)


def close(generator: Generator | Coroutine) -> object:
    try:
        throw(generator, GeneratorExit())
    except GeneratorExit:
        return None
    except StopIteration as stop:
        return stop.value
    raise RuntimeError(f"{type(generator).__name__} ignored GeneratorExit")


def _pass_outward(request: object) -> Generator:
    return (yield request)


async def _advance(
    generator: AsyncGenerator, resume: Callable, value: object, method: str
) -> object:
    """Runs an async generator to its next item, relaying whatever it awaits on the way."""
    if generator.ag_running:
        raise RuntimeError(f"{method}(): asynchronous generator is already running")
    while not is_finished(generator):
        try:
            produced = resume(generator, value)
        except StopIteration:
            break
        if not is_awaiting(generator):
            return produced
        try:
            value = await make_awaitable(_pass_outward(produced))
            resume = send
        except BaseException as error:  # noqa: BLE001
            value = error
            resume = throw
    raise StopAsyncIteration


def async_send(generator: AsyncGenerator, value: object) -> Coroutine:
    return _advance(generator, send, value, "anext")


async def async_throw(
    generator: AsyncGenerator,
    kind: type[BaseException] | BaseException,
    value: object,
    traceback: TracebackType | None,
) -> object:
    if is_finished(generator):
        return None
    return await _advance(generator, throw, _assemble(kind, value, traceback), "athrow")


async def async_close(generator: AsyncGenerator) -> None:
    try:
        await _advance(generator, throw, GeneratorExit(), "aclose")
    except GeneratorExit, StopAsyncIteration:
        return
    raise RuntimeError("async generator ignored GeneratorExit")
