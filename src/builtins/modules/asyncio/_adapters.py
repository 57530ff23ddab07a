"""Between plain functions, coroutine functions and tasks."""

from asyncio._futures import get_running_loop
from asyncio._tasks import Task

from _prelude.callables import kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio._loop import EventLoop
    from collections.abc import Callable, Coroutine

__name__ = "asyncio"


async def to_thread(func: Callable, /, *args: object, **kwargs: object) -> object:
    """There are no threads: `func` runs in line, once the other ready tasks have had a turn."""
    from contextvars import copy_context

    run = copy_context().run
    return await get_running_loop().run_in_executor(None, lambda: run(func, *args, **kwargs))


def iscoroutinefunction(func: object) -> bool:
    return kind_of(func) == "coroutine"


def eager_task_factory(loop: EventLoop, coro: Coroutine, **options: object) -> Task:
    return Task(coro, loop=loop, **{"eager_start": True, **options})
