# Each run starts with what a stop inside these blocks, in the run before, has left.
import asyncio
import contextlib
import contextvars
import decimal
import io
import logging
import reprlib
import traceback
import warnings

if "shared" not in globals():

    class Node:
        @reprlib.recursive_repr()
        def __repr__(self):
            return f"Node({self!r})"

    try:
        raise KeyError
    except KeyError as caught:
        error = caught
    guards = asyncio.Lock(), asyncio.Semaphore(1), asyncio.Condition()
    shared = Node(), contextvars.Context(), contextvars.ContextVar("level", default=0)
node, context, level = shared
print(
    node, level.get(), decimal.getcontext().prec, "error" in [each[0] for each in warnings.filters]
)

with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
    print("hidden")
with decimal.localcontext(prec=3), warnings.catch_warnings(action="error"):
    context.run(lambda: [level.set(1), level.get()])
print(traceback.format_exception(None, error, None), error.__traceback__ is None)
loggers = [logging.getLogger(name) for name in ("a.b.c", "a", "a.b")]
print(loggers[0].parent is loggers[2], loggers[2].parent is loggers[1])


async def use():
    async with guards[0], guards[1], guards[2]:
        await asyncio.sleep(0)


async def main():
    await asyncio.gather(use(), use())


asyncio.run(main())
print([guard.locked() for guard in guards])
