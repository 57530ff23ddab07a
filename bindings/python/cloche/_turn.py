"""One use of a stored session: it is loaded under a claim, changed and saved."""

import asyncio
import contextlib
import contextvars
import inspect
import math
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from cloche._claim import Claim
from cloche._live import LiveSessions
from cloche._lost import lost, rolled_back, too_large
from cloche._options import OnPrint
from cloche._records import Call
from cloche._result import Result
from cloche._session import Session
from cloche._states import NotPausedError
from cloche._stored import Saved
from cloche._tools import Tool

if TYPE_CHECKING:
    from typing_extensions import Self

_T = TypeVar("_T")


class _Unrecorded(BaseException):
    """Carries a failure of the store past the script, which must not catch it."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def missing(id: str) -> KeyError:
    return KeyError(f"there is no session {id!r}")


def _snapshot_of(session: Session) -> bytes:
    """Gives no warning about handles, since here they always end with their cell."""
    return session._dump()[0]


def renewed_copy(session: Session) -> bytes:
    """A snapshot whose call ids differ from any that `session`, or a copy of it, has given."""
    with session.fork() as fork:
        return _snapshot_of(fork)


def _without_cell(session: Session) -> tuple[bytes, dict[str, str]]:
    session.abandon()
    return renewed_copy(session), session.variables()


def _stopped(session: Session) -> Result:
    """The cell so far, ended before it can do more."""
    if not session.pending:
        return session._run("")
    session.interrupt()
    return session.resume({})


class Turn:
    """Use it in `with`, or in `async with`, where what blocks runs in a thread of its own."""

    def __init__(self, claim: Claim, sessions: LiveSessions) -> None:
        self.claim = claim
        self._sessions = sessions
        self._live: Session | None = None
        self._fallback: bytes | None = None  # what a cell on a fork leaves, unless it succeeds
        self._reported: tuple[list[Call], int] | None = None
        self._thread: ThreadPoolExecutor | None = None

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if raised and self._reported:  # the caller was cancelled, and has not seen the report
            self.claim.put_back(*self._reported)
        self.claim.release()
        if self._live is not None:  # it is not what the store has
            self._live.close()

    async def __aenter__(self) -> "Self":
        # The loop's own executor may be full of tools, or of turns that wait for this one.
        self._thread = ThreadPoolExecutor(1, "cloche store")
        return self

    async def __aexit__(self, raised: object, *_: object) -> None:
        assert self._thread
        self.claim.give_up()
        ending = self.in_thread(self.__exit__, raised)
        self._thread.shutdown(wait=False)
        await asyncio.shield(ending)

    def in_thread(self, step: Callable[..., _T], *args: Any) -> "asyncio.Future[_T]":
        """Steps run in order, also after the task that awaited one was cancelled."""
        assert self._thread
        context = contextvars.copy_context()
        return asyncio.wrap_future(self._thread.submit(lambda: context.run(step, *args)))

    def begin(self, on_print: OnPrint | None, resumes: bool, fork: bool) -> Session | Result:
        """The session to run a cell in, or the report that must come first."""
        self.claim.acquire()
        saved = self.claim.saved
        if self.claim.lease.calls:
            return self._report(saved)
        if resumes and self.claim.version is None:
            raise missing(self.claim.id)
        session = self._take(saved, on_print)
        if resumes and not session.pending:
            self._keep()
            raise NotPausedError("this session is not paused: there is nothing to resume")
        self._fallback = saved.snapshot if fork else saved.before_fork
        session._intercept = self._recorded
        self.claim.on_interrupt(session.interrupt)
        return session

    def finish(self, result: Result) -> Result:
        """Saves what the cell has left."""
        session = self._end_cell()
        fallback = None if result.ok else self._fallback
        if result.stopped_by == "crash" or (fallback is not None and not result.pending):
            return rolled_back(result, self._undo_cell())
        snapshot = _snapshot_of(session)
        if not self._sessions.can_load(snapshot, result.usage.peak_memory):
            return too_large(_stopped(session) if result.pending else result, self._undo_cell())
        self.claim.save(snapshot, fallback)
        self._keep()
        return result

    def finish_after_error(self) -> None:
        """The same for a cell that raised to the caller."""
        session = self._end_cell()
        if session.pending:  # the request was refused, and nothing has changed
            self._keep()
        elif self._fallback is None and self._sessions.can_load(
            blob := _snapshot_of(session), math.inf
        ):
            self.claim.save(blob)
            self._keep()
        else:
            self._undo_cell()

    def abandon(self) -> None:
        self.claim.acquire()
        saved = self.claim.saved
        if self.claim.version is None:
            raise missing(self.claim.id)
        if self.claim.lease.calls:  # the pause is over, and the report is yet to be given
            return
        if saved.before_fork is not None:
            self._roll_back(saved.before_fork)
            return
        session = self._take(saved, None)
        if session.pending:
            session.abandon()
            self.claim.save(_snapshot_of(session))
        self._keep()

    def _take(self, saved: Saved, on_print: OnPrint | None) -> Session:
        claim = self.claim
        self._live = self._sessions.take(claim.id, claim.version, saved.snapshot, on_print)
        return self._live

    def _keep(self) -> None:
        # An interrupt that came too late for this cell would stop it when it is resumed.
        if self._live is not None and not self.claim.lease.interrupt:
            live, self._live = self._live, None
            self._sessions.keep(self.claim.id, self.claim.version, live)

    def _end_cell(self) -> Session:
        assert self._live
        self.claim.on_interrupt(None)
        self._live._intercept = None
        return self._live

    def _undo_cell(self) -> dict[str, str]:
        return self._roll_back(self.claim.saved.settled)

    def _roll_back(self, snapshot: bytes) -> dict[str, str]:
        """The call counter goes back too, so the session needs new call ids."""
        snapshot, variables = self._sessions.look(snapshot, _without_cell)
        self.claim.save(snapshot)
        return variables

    def _report(self, saved: Saved) -> Result:
        calls, unlisted = self.claim.lease.calls, self.claim.lease.unlisted
        so_far = self._sessions.look(saved.snapshot, _stopped)
        variables = self._undo_cell()
        self._reported = calls, unlisted
        return lost(so_far, variables, calls, unlisted)

    def _recorded(self, call: Call, tool: Tool) -> Callable[..., Any]:
        """The tool's function, which first writes the call to the store."""

        def write_note() -> None:
            try:
                self.claim.write_note(call)
            except Exception as error:  # noqa: BLE001 - `unwrapped` raises it again
                raise _Unrecorded(error) from None

        async def until_done(result: Awaitable[Any]) -> Any:
            try:
                return await result
            finally:
                self.claim.note_end(call)

        def call_sync(*args: Any, **keywords: Any) -> Any:
            self.claim.note(call)
            try:
                write_note()
                result = tool.function(*args, **keywords)
            except BaseException:
                self.claim.note_end(call)
                raise
            if inspect.isawaitable(result):
                return until_done(result)
            self.claim.note_end(call)
            return result

        async def call_async(*args: Any, **keywords: Any) -> Any:
            self.claim.note(call)
            try:
                await asyncio.sleep(0)  # calls that start together share a write
                if self._thread is None:
                    write_note()
                else:
                    await self.in_thread(write_note)
                result = tool.function(*args, **keywords)
                return await result if inspect.isawaitable(result) else result
            finally:
                self.claim.note_end(call)

        return call_async if tool._is_async else call_sync


@contextlib.contextmanager
def unwrapped() -> Iterator[None]:
    """Raises the store's own error for a call that could not be recorded."""
    try:
        yield
    except _Unrecorded as carrier:
        raise carrier.error from carrier.error.__cause__
