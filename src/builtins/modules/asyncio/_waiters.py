"""The line in which tasks wait for a lock, a queue or the like."""

from _collections import deque
from asyncio._futures import FINISHED, PENDING, Future, get_running_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Waiters:
    """Tasks that wait their turn, first come first served."""

    def __init__(self) -> None:
        self._line = deque()

    def __len__(self) -> int:
        return sum([_can_wake(turn) for turn in self._line])

    async def wait(self, pass_on: Callable[[], object] | None = None) -> None:
        """If the task is cancelled after it was woken, calls `pass_on`, or wakes the next."""
        turn = Future(loop=get_running_loop())
        self._line.append(turn)
        try:
            await turn
        except BaseException:
            if turn._state is FINISHED:
                (pass_on or self.wake_one)()
            elif turn in self._line:
                self._line.remove(turn)
            raise

    def wake_one(self) -> bool:
        line = self._line
        while line:
            turn = line.popleft()
            if _can_wake(turn):
                turn.set_result(None)
                return True
        return False

    def wake_all(self) -> None:
        while self.wake_one():
            pass


def _can_wake(turn: Future) -> bool:
    return turn._state is PENDING and not turn._loop._is_abandoned()
