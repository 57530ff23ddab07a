"""Closing generators, and driving async generators."""

from _generators import is_awaiting, is_finished, make_awaitable, send, throw


def throw_parts(generator, kind, value, traceback):
    return throw(generator, _assemble(kind, value, traceback))


def _assemble(kind, value, traceback) -> BaseException:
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


def close(generator):
    try:
        throw(generator, GeneratorExit())
    except GeneratorExit:
        return None
    except StopIteration as stop:
        return stop.value
    raise RuntimeError(f"{type(generator).__name__} ignored GeneratorExit")


def _pass_outward(request):
    return (yield request)


async def _advance(generator, resume, value, method: str):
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


def async_send(generator, value):
    return _advance(generator, send, value, "anext")


async def async_throw(generator, kind, value, traceback):
    if is_finished(generator):
        return None
    return await _advance(generator, throw, _assemble(kind, value, traceback), "athrow")


async def async_close(generator) -> None:
    try:
        await _advance(generator, throw, GeneratorExit(), "aclose")
    except GeneratorExit, StopAsyncIteration:
        return
    raise RuntimeError("async generator ignored GeneratorExit")
