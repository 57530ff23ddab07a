"""Coroutines, tasks and the loop that schedules them."""

from asyncio._futures import Future, get_event_loop, get_running_loop, isfuture, set_event_loop
from asyncio._tasks import (
    Task,
    all_tasks,
    create_task,
    current_task,
    ensure_future,
    gather,
    iscoroutine,
    sleep,
)
from asyncio.exceptions import BrokenBarrierError, CancelledError, InvalidStateError, TimeoutError

from _core import hint, import_module, no_attribute

# These names are loaded on first use, from the module that stands before them.
_LATE_NAMES = {
    name: f"asyncio.{module}"
    for module, names in {
        "_adapters": "eager_task_factory iscoroutinefunction to_thread",
        "_loop": "AbstractEventLoop BaseEventLoop EventLoop Handle TimerHandle new_event_loop",
        "_runners": "Runner run",
        "_waiting": "ALL_COMPLETED FIRST_COMPLETED FIRST_EXCEPTION as_completed shield wait",
        "locks": "Barrier BoundedSemaphore Condition Event Lock Semaphore",
        "queues": "LifoQueue PriorityQueue Queue QueueEmpty QueueFull QueueShutDown",
        "taskgroups": "TaskGroup",
        "timeouts": "Timeout timeout timeout_at wait_for",
    }.items()
    for name in names.split()
}

__all__ = [  # noqa: PLE0604
    "BrokenBarrierError",
    "CancelledError",
    "Future",
    "InvalidStateError",
    "Task",
    "TimeoutError",
    "all_tasks",
    "create_task",
    "current_task",
    "ensure_future",
    "gather",
    "get_event_loop",
    "get_running_loop",
    "iscoroutine",
    "isfuture",
    "set_event_loop",
    "sleep",
    *_LATE_NAMES,
]

_LEFT_OUT = ("connection", "policy", "protocol", "server", "stream", "subprocess", "threadsafe")
_WHY_LEFT_OUT = "asyncio has no sockets, processes, threads or policies here. Use the host's tools."


def __getattr__(name: str) -> object:
    if name not in _LATE_NAMES:
        error = no_attribute("asyncio", name)
        is_left_out = any(word in name.lower() for word in _LEFT_OUT)
        raise hint(error, _WHY_LEFT_OUT) if is_left_out else error
    return getattr(import_module(_LATE_NAMES[name]), name)
