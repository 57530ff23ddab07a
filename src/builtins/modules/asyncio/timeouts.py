"""Deadlines, which cancel a task and turn that into TimeoutError."""

from asyncio._futures import get_running_loop
from asyncio._tasks import current_task, ensure_future
from asyncio.exceptions import CancelledError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable

__all__ = ["Timeout", "timeout", "timeout_at", "wait_for"]


class Timeout:
    def __init__(self, when: float | None) -> None:
        self._when = when
        self._stage = "created"
        self._timer = None

    def __repr__(self) -> str:
        when = None if self._when is None else round(self._when, 3)
        return f"<Timeout [{self._stage}]{f' when={when}' if self._stage == 'active' else ''}>"

    def when(self) -> float | None:
        return self._when

    def expired(self) -> bool:
        return self._stage in ("expiring", "expired")

    def reschedule(self, when: float | None) -> None:
        if self._stage == "created":
            raise RuntimeError("Timeout has not been entered")
        if self._stage != "active":
            raise RuntimeError(f"Cannot change state of {self._stage} Timeout")
        self._when = when
        self._disarm()
        loop = self._task._loop
        if when is not None and when <= loop.time():
            self._timer = loop.call_soon(self._expire)
        elif when is not None:
            self._timer = loop.call_at(when, self._expire)

    def _disarm(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _expire(self) -> None:
        self._stage = "expiring"
        self._task.cancel()

    async def __aenter__(self) -> Timeout:  # noqa: PYI034
        if self._stage != "created":
            raise RuntimeError("Timeout has already been entered")
        self._task = current_task()
        if self._task is None:
            raise RuntimeError("Timeout should be used inside a task")
        self._earlier_requests = self._task.cancelling()
        self._stage = "active"
        self.reschedule(self._when)
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: object
    ) -> None:
        self._disarm()
        if self._stage == "active":
            self._stage = "finished"
            return
        self._stage = "expired"
        is_only_request = self._task.uncancel() <= self._earlier_requests
        if is_only_request and isinstance(error, CancelledError):
            raise TimeoutError from error


def timeout(delay: float | None) -> Timeout:
    now = get_running_loop().time()
    return Timeout(None if delay is None else now + delay)


def timeout_at(when: float | None) -> Timeout:
    return Timeout(when)


async def wait_for(fut: Awaitable, timeout: float | None) -> object:
    if timeout is None:
        return await fut
    if timeout > 0:
        async with Timeout(get_running_loop().time() + timeout):
            return await fut
    # With no time at all, a coroutine does not get to start.
    future = ensure_future(fut)
    if future.cancel():
        from asyncio._waiting import wait

        await wait([future])
        if future.cancelled():
            raise TimeoutError from future._exception
    return future.result()
