"""What a cell does in its session: it runs code, or goes on from a pause."""

import asyncio
import contextlib
import dataclasses
from collections import deque
from collections.abc import Callable

from cloche import Approve, Deny, Limits, Result, Sessions, SnapshotError
from cloche._daemon.cell import LiveCell
from cloche._daemon.pauses import Pauses, current_cell
from cloche._daemon.refusals import Refusal, no_session, refusal_of
from cloche._daemon.reports import Raised, raised_by_tools, result_report
from cloche._states import NoSuchCallError, NotPausedError, PausedError
from cloche.client._protocol import Json

_MOST_RAISED = 100


@dataclasses.dataclass(frozen=True)
class Run:
    code: str
    inputs: Json
    limits: Limits
    fork: bool


@dataclasses.dataclass(frozen=True)
class Resume:
    decisions: dict[str, Approve | Deny]


def _paused(session: str) -> Refusal:
    return Refusal("paused", f"the session {session!r} is paused, and waits for a decision")


def _not_paused(session: str) -> Refusal:
    return Refusal("not_paused", f"the session {session!r} is not paused: nothing waits")


class Jobs:
    def __init__(self, sessions: Sessions, pauses: Pauses) -> None:
        self._sessions = sessions
        self._pauses = pauses

    async def drop_pause(self, session: str, call: str | None) -> bool:
        """Gives whether the session was paused, and on `call` if that is given."""
        calls = [each.id for each in await self._sessions.apending(session)]
        if not calls or call not in (None, *calls):
            return False
        author = await asyncio.to_thread(self._pauses.author, session)
        await self._sessions.aabandon(session)
        await asyncio.to_thread(self._pauses.end, session, calls, None, author)
        return True

    async def carry_out(self, cell: LiveCell, job: Run | Resume, turn: asyncio.Lock) -> Json:
        """The `report` or the `refusal` for the cell's record. It needs a task of its own."""
        raised: Raised = deque(maxlen=_MOST_RAISED)
        raised_by_tools.set(raised)
        current_cell.set(cell)
        try:
            if cell.is_stopping:
                raise asyncio.CancelledError
            async with turn:
                result = await self._perform(cell, job)
                variables = await self._aftermath(cell, result)
            report = await asyncio.to_thread(
                result_report, cell.id, cell.session, result, variables, raised
            )
        except asyncio.CancelledError:
            raise
        except BaseException as error:  # noqa: BLE001 - a tool's SystemExit must not end the daemon
            return {"refusal": refusal_of(error).json()["error"]}
        return {"report": report}

    async def _perform(self, cell: LiveCell, job: Run | Resume) -> Result:
        def on_start() -> None:
            cell.status, cell.holds_session = "running", True

        try:
            if isinstance(job, Resume):
                return await self._resume(cell, job, on_start)
            return await self._sessions.arun(
                cell.session,
                job.code,
                job.inputs,
                limits=job.limits,
                fork=job.fork,
                on_print=cell,
                on_start=on_start,
            )
        except PausedError:
            raise _paused(cell.session) from None
        except NotPausedError:
            raise _not_paused(cell.session) from None
        except SnapshotError:
            # A paused session does not load without the tool that it waits for.
            author = await asyncio.to_thread(self._pauses.author, cell.session)
            if isinstance(job, Run) and author is not None:
                raise _paused(cell.session) from None
            raise
        finally:
            cell.holds_session = False

    async def _resume(self, cell: LiveCell, job: Resume, on_start: Callable[[], None]) -> Result:
        try:
            pending = [call.id for call in await self._sessions.apending(cell.session)]
        except KeyError:
            raise no_session(cell.session) from None
        if pending and not job.decisions:
            raise Refusal("bad_request", "there must be at least one decision")
        earlier = await asyncio.to_thread(self._pauses.author, cell.session)

        def on_resume() -> None:
            if pending and job.decisions.keys() <= {*pending}:
                self._pauses.begin_sequel(cell.session, pending, cell.id)
            on_start()

        try:
            # Also with nothing pending: if a host died in an approved call, this reports it.
            result = await self._sessions.aresume(
                cell.session, job.decisions, on_print=cell, on_start=on_resume
            )
        except NoSuchCallError as error:
            raise Refusal("no_call", f"{str(error)[:200]}, only {', '.join(pending)}") from None
        cell.holds_session = False
        author = None if result.pending else earlier
        await asyncio.to_thread(self._pauses.end, cell.session, pending, cell.id, author)
        return result

    async def _aftermath(self, cell: LiveCell, result: Result) -> dict[str, str] | None:
        """Gives the variables. The cell has been saved, so no failure here may hide its result."""
        if cell.has_kept_flags and not result.pending:
            await asyncio.to_thread(self._pauses.drop_flags, cell.session, cell.id)
        with contextlib.suppress(OSError, KeyError, SnapshotError):
            return await self._sessions.avariables(cell.session)
        return None
