"""Groups of tasks that end together."""

from asyncio._futures import Future, release
from asyncio._tasks import Task, current_task
from asyncio.exceptions import CancelledError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Coroutine

__all__ = ["TaskGroup"]


class TaskGroup:
    """Waits for its tasks on exit. The first failure cancels the rest, and the body."""

    def __init__(self) -> None:
        self._parent = None
        self._tasks = {}
        self._errors = []
        self._all_done = None
        self._is_exiting = False
        self._is_aborting = False
        self._has_cancelled_parent = False

    def __repr__(self) -> str:
        counts = {"tasks": len(self._tasks), "errors": len(self._errors)}
        parts = ["TaskGroup", *[f"{name}={count}" for name, count in counts.items() if count]]
        if self._parent is not None:
            parts.append("cancelling" if self._is_aborting else "entered")
        return f"<{' '.join(parts)}>"

    async def __aenter__(self) -> TaskGroup:  # noqa: PYI034
        if self._parent is not None:
            raise RuntimeError(f"TaskGroup {self!r} has already been entered")
        self._parent = current_task()
        if self._parent is None:
            raise RuntimeError(f"TaskGroup {self!r} cannot determine the parent task")
        return self

    def create_task(self, coro: Coroutine, **options: object) -> Task:
        if self._parent is None:
            obstacle = "has not been entered"
        elif self._is_exiting and not self._tasks:
            obstacle = "is finished"
        elif self._is_aborting:
            obstacle = "is shutting down"
        else:
            task = self._parent._loop.create_task(coro, **options)
            self._tasks[task] = None
            task.add_done_callback(self._note)
            return task
        coro.close()
        raise RuntimeError(f"TaskGroup {self!r} {obstacle}")

    def _abort(self) -> None:
        if not self._is_aborting:
            self._is_aborting = True
            for task in list(self._tasks):
                if not task.done():
                    task.cancel()

    def _note(self, task: Task) -> None:
        del self._tasks[task]
        if not self._tasks and self._all_done is not None:
            release(self._all_done)
        if task.cancelled() or task.exception() is None:
            return
        self._errors.append(task.exception())
        if not self._is_aborting:
            self._abort()
            self._has_cancelled_parent = True
            self._parent.cancel()

    async def _wait_for_tasks(self) -> BaseException | None:
        """Gives what interrupted the wait, if that was not the group's own doing."""
        interruption = None
        while self._tasks:
            self._all_done = Future(loop=self._parent._loop)
            try:
                await self._all_done
            except (CancelledError, RuntimeError) as error:
                # The RuntimeError is that of a deadlock.
                if not self._is_aborting or isinstance(error, RuntimeError):
                    interruption = error
                self._abort()
        return interruption

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: object
    ) -> None:
        self._is_exiting = True
        if error is not None:
            self._abort()
        interruption = await self._wait_for_tasks()
        errors, self._errors = self._errors, []
        if error is not None and not isinstance(error, CancelledError):
            errors.append(error)
        for each in errors:
            if isinstance(each, (KeyboardInterrupt, SystemExit)):
                raise each
        if self._has_cancelled_parent:
            self._parent.uncancel()
        if errors:
            if self._parent.cancelling() and isinstance(interruption or error, CancelledError):
                # The group takes the place of someone else's cancellation, which must come again.
                self._parent.uncancel()
                self._parent.cancel()
            raise BaseExceptionGroup("unhandled errors in a TaskGroup", errors) from None
        if interruption is not None:
            raise interruption
