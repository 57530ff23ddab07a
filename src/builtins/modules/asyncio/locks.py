"""Locks, semaphores, events, conditions and barriers."""

from asyncio._waiters import Waiters
from asyncio.exceptions import BrokenBarrierError, CancelledError

from _prelude.stops import protect, unprotect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = ["Barrier", "BoundedSemaphore", "Condition", "Event", "Lock", "Semaphore"]


class _Primitive:
    def __init__(self) -> None:
        self._waiters = Waiters()

    def __repr__(self) -> str:
        waiting = f", waiters:{len(self._waiters)}" if self._waiters else ""
        return f"{object.__repr__(self)[:-1]} [{self._status()}{waiting}]>"


class _Guard(_Primitive):
    """A stop undoes `async with`, since the tasks that were inside or waiting never run again."""

    _block_count = 0  # the tasks that are inside, or waiting to get in
    _block_state = None
    _PROTECTED = ()

    def _status(self) -> str:
        return "locked" if self.locked() else "unlocked"

    async def __aenter__(self) -> None:
        self._begin_block()
        try:
            await self.acquire()
        except BaseException:
            self._end_block()
            raise

    async def __aexit__(self, *exc_info: object) -> None:
        try:
            self.release()
        finally:
            self._end_block()

    def _begin_block(self) -> None:
        if not self._block_count:
            self._block_state = protect(self, "_block_count", *self._PROTECTED)
        self._block_count += 1

    def _end_block(self) -> None:
        self._block_count -= 1
        if not self._block_count:
            unprotect(self._block_state)


class Lock(_Guard):
    _PROTECTED = ("_is_held", "_is_promised")

    def __init__(self) -> None:
        super().__init__()
        self._is_held = False
        self._is_promised = False  # to a task that has been woken and has yet to run

    def locked(self) -> bool:
        return self._is_held

    async def acquire(self) -> bool:
        if self._is_held or self._is_promised:
            await self._waiters.wait(self._hand_on)
            self._is_promised = False
        self._is_held = True
        return True

    def _hand_on(self) -> None:
        self._is_promised = self._waiters.wake_one()

    def release(self) -> None:
        if not self._is_held:
            raise RuntimeError("Lock is not acquired.")
        self._is_held = False
        self._hand_on()


class Semaphore(_Guard):
    _PROTECTED = ("_value", "_promised")

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("Semaphore initial value must be >= 0")
        super().__init__()
        self._value = value
        self._promised = 0  # permits of tasks that have been woken and have yet to run

    def _status(self) -> str:
        return "locked" if self.locked() else f"unlocked, value:{self._value}"

    def locked(self) -> bool:
        return self._value == 0 or self._promised > 0

    async def acquire(self) -> bool:
        if not self.locked():
            self._value -= 1
            return True
        await self._waiters.wait(self._take_back)
        self._promised -= 1
        self._hand_out()
        return True

    def _take_back(self) -> None:
        self._promised -= 1
        self._value += 1
        self._hand_out()

    def _hand_out(self) -> None:
        while self._value > 0 and self._waiters.wake_one():
            self._value -= 1
            self._promised += 1

    def release(self) -> None:
        self._value += 1
        self._hand_out()


class BoundedSemaphore(Semaphore):
    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._bound = value

    def release(self) -> None:
        if self._value >= self._bound:
            raise ValueError("BoundedSemaphore released too many times")
        super().release()


class Event(_Primitive):
    _is_set = False

    def _status(self) -> str:
        return "set" if self._is_set else "unset"

    def is_set(self) -> bool:
        return self._is_set

    def set(self) -> None:
        self._is_set = True
        self._waiters.wake_all()

    def clear(self) -> None:
        self._is_set = False

    async def wait(self) -> bool:
        if not self._is_set:
            await self._waiters.wait(lambda: None)
        return True


class Condition(_Guard):
    def __init__(self, lock: Lock | None = None) -> None:
        super().__init__()
        lock = Lock() if lock is None else lock
        self.locked = lock.locked
        self.acquire = lock.acquire
        self.release = lock.release
        if isinstance(lock, _Guard):
            self._begin_block, self._end_block = lock._begin_block, lock._end_block

    def _require_lock(self, action: str) -> None:
        if not self.locked():
            raise RuntimeError(f"cannot {action} on un-acquired lock")

    async def wait(self) -> bool:
        self._require_lock("wait")
        self.release()
        try:
            await self._waiters.wait()
        finally:
            await self._insist_on_lock()
        return True

    async def _insist_on_lock(self) -> None:
        """The caller will release the lock, so a cancellation has to wait until it is held."""
        put_off = None
        is_held = False
        while not is_held:
            try:
                is_held = await self.acquire()
            except CancelledError as error:
                put_off = error
        if put_off is not None:
            self._waiters.wake_one()
            raise put_off

    async def wait_for(self, predicate: Callable[[], object]) -> object:
        while not (answer := predicate()):
            await self.wait()
        return answer

    def notify(self, n: int = 1) -> None:
        self._require_lock("notify")
        while n > 0 and self._waiters.wake_one():
            n -= 1

    def notify_all(self) -> None:
        self._require_lock("notify")
        self._waiters.wake_all()


class _Party:
    """The tasks that will pass a barrier together."""

    def __init__(self) -> None:
        self.size = 0
        self.is_broken = False
        self.state = None  # what a stop puts back, since the tasks that wait never run again


class Barrier(_Primitive):
    def __init__(self, parties: int) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        super().__init__()
        self._parties = parties
        self._party = _Party()

    def _status(self) -> str:
        return "broken" if self.broken else "filling"

    @property
    def parties(self) -> int:
        return self._parties

    @property
    def n_waiting(self) -> int:
        return 0 if self.broken else self._party.size

    @property
    def broken(self) -> bool:
        return self._party.is_broken

    async def __aenter__(self) -> int:
        return await self.wait()

    async def __aexit__(self, *exc_info: object) -> None:
        return None

    async def wait(self) -> int:
        party = self._party
        if party.is_broken:
            raise BrokenBarrierError("Barrier aborted")
        position = party.size
        if not position:
            party.state = protect(party, "size")
        party.size += 1
        if party.size == self._parties:
            unprotect(party.state)
            self._party = _Party()
            self._waiters.wake_all()
            return position
        try:
            await self._waiters.wait(lambda: None)
        finally:
            party.size -= 1
            if not party.size:
                unprotect(party.state)
        if party.is_broken:
            raise BrokenBarrierError("Abort or reset of barrier")
        return position

    async def abort(self) -> None:
        self._party.is_broken = True
        self._waiters.wake_all()

    async def reset(self) -> None:
        await self.abort()
        self._party = _Party()
