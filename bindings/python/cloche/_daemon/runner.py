"""Runs each cell at most once, apart from the request that brought it."""

import asyncio
import contextlib
import dataclasses
import time
from collections import deque

from cloche import Sessions, SnapshotError
from cloche._daemon.cell import LiveCell, report_in
from cloche._daemon.census import Census
from cloche._daemon.jobs import Jobs, Resume, Run
from cloche._daemon.journal import Journal
from cloche._daemon.pauses import Pauses
from cloche._daemon.refusals import Refusal, refusal_of
from cloche._daemon.reports import blank_report, stopped_report
from cloche.client._protocol import Json, is_done
from cloche.stores import ConflictError

_LONGEST_QUEUE = 64
_LONGEST_SHARED_OUTPUT = 100_000  # of a running cell, in the record that other processes read
_LONGEST_TICK = 1.0
_FOREIGN_POLL_GAP = 0.1
_MOST_UNRECORDED = 100


@dataclasses.dataclass(frozen=True)
class Bounds:
    max_sessions: int | None = None
    max_cells: int = 64
    """How many sessions may have a cell under way."""
    lease: float = 15
    keep_results: float = 86400


@dataclasses.dataclass
class _Queue:
    cells: list[LiveCell] = dataclasses.field(default_factory=list)
    lock: asyncio.Lock = dataclasses.field(default_factory=asyncio.Lock)


def _check_repeat(id: str, digest: str, earlier: str) -> None:
    if digest != earlier:
        raise Refusal("taken", f"the cell id {id!r} belongs to another request")


class Runner:
    def __init__(
        self, sessions: Sessions, journal: Journal, bounds: Bounds, pauses: Pauses
    ) -> None:
        self._sessions = sessions
        self._journal = journal
        self._bounds = bounds
        self._pauses = pauses
        self._cells: dict[str, LiveCell] = {}
        self._queues: dict[str, _Queue] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._unrecorded: deque[str] = deque()
        self._is_closing = False
        self.census = Census(sessions, bounds.max_sessions, self._queues.keys)
        self.jobs = Jobs(sessions, pauses)

    def under_way(self) -> dict[str, list[str]]:
        """The ids of the cells that this process has not finished, by session."""
        return {id: [cell.id for cell in queue.cells] for id, queue in self._queues.items()}

    async def submit(self, id: str, session: str, digest: str, job: Run | Resume) -> None:
        """Returns once the id is this request's for good, be it new or a repeat."""
        if id not in self._cells:
            try:
                self._check_room(session)
            except Refusal:
                if not await self._is_repeat(id, digest):
                    raise
                return
            cell = self._cells[id] = LiveCell(id, session, digest)
            self._queues.setdefault(session, _Queue()).cells.append(cell)
            task = asyncio.create_task(self._live(cell, job))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        cell = self._cells[id]
        _check_repeat(id, digest, cell.digest)
        while not (cell.is_accepted or cell.is_released):
            await cell.changed()
        if not cell.is_accepted and cell.final:
            cell.report(None)  # raises the refusal

    async def report(self, id: str, wait: float, since: int | None) -> Json:
        deadline = time.monotonic() + wait
        while True:
            if cell := self._cells.get(id):
                await cell.wait(deadline - time.monotonic(), since)
            if cell and (cell.final or not cell.is_released):
                return cell.report(since)
            report = report_in(await self._record(id), since)
            if is_done(report) or report.get("output") or time.monotonic() >= deadline:
                return report
            await asyncio.sleep(_FOREIGN_POLL_GAP)

    async def latest_report(self, id: str, wait: float) -> Json:
        """Follows a cell through the pauses that have been decided on."""
        report = await self.report(id, wait, None)
        while report["status"] == "paused":
            session, calls = report["session"], [call["id"] for call in report["pending"]]
            after = await asyncio.to_thread(self._pauses.sequel, session, calls)
            if after is None and await self._exists(session):
                break
            if after is None or after["cell"] is None:
                return stopped_report(report, "interrupt", "the paused cell was dropped")
            report = await self.report(after["cell"], wait, None)
        return report

    async def stop(self, id: str) -> bool:
        """Stops a cell, in any process. Gives whether it was still under way."""
        if (cell := self._cells.get(id)) and cell.is_accepted:
            return self._stop(cell)
        record = await self._record(id)
        if "refusal" in record or is_done(report_in(record, None)):
            return False
        await asyncio.to_thread(self._journal.write, f"stop:{id}", {}, self._bounds.lease)
        return True

    def forget_session(self, session: str) -> None:
        """Drops what is in memory of a session that has been removed."""
        self.census.count_out(session)
        for id in [id for id in self._unrecorded if self._cells[id].session == session]:
            self._unrecorded.remove(id)
            del self._cells[id]

    async def close(self) -> None:
        """Refuses new cells, stops the others, and waits until all is saved."""
        self._is_closing = True
        for cell in self._cells.values():
            self._stop(cell)
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _check_room(self, session: str) -> None:
        if self._is_closing:
            raise Refusal("closing", "the daemon is shutting down")
        queue, most = self._queues.get(session), self._bounds.max_cells
        if queue is None and len(self._queues) >= most:
            message = f"the daemon runs at most {most} cells at once: try again later"
            raise Refusal("too_many_cells", message)
        if queue is not None and len(queue.cells) > _LONGEST_QUEUE:
            message = f"{_LONGEST_QUEUE} cells wait for the session {session!r}: try again later"
            raise Refusal("too_many_cells", message)

    async def _exists(self, session: str) -> bool:
        try:
            with contextlib.suppress(SnapshotError):
                await self._sessions.apending(session)
        except KeyError:
            return False
        return True

    async def _record(self, id: str) -> Json:
        record = await asyncio.to_thread(self._journal.read, f"cell:{id}")
        if record is None:
            raise Refusal("no_cell", f"there is no cell {id!r}, or its result has expired")
        return record

    async def _is_repeat(self, id: str, digest: str) -> bool:
        record = await asyncio.to_thread(self._journal.read, f"cell:{id}")
        if record is not None:
            _check_repeat(id, digest, record["digest"])
        return record is not None

    def _stop(self, cell: LiveCell) -> bool:
        if cell.final is not None or (cell.work is not None and cell.work.done()):
            return False
        cell.is_stopping = True
        if cell.status == "running":
            # This does not block while the session is held here.
            return cell.holds_session and self._sessions.interrupt(cell.session)
        if cell.work is not None:
            cell.work.cancel()
        return True

    async def _live(self, cell: LiveCell, job: Run | Resume) -> None:
        """A cell's life, from the claim on its id to the record of its end."""
        is_recorded = True
        try:
            version = await self._claim(cell, job)
            if version is not None:
                cell.is_accepted = True
                cell.announce()
                turn = self._queues[cell.session].lock
                cell.work = asyncio.create_task(self.jobs.carry_out(cell, job, turn))
                version = await self._keep_alive(cell, cell.work, version)
                is_recorded = await self._conclude(cell, cell.work, version)
        except Exception as error:  # noqa: BLE001 - the client is told
            cell.final = {"refusal": refusal_of(error).json()["error"]}
        finally:
            queue = self._queues[cell.session]
            queue.cells.remove(cell)
            if not queue.cells:
                del self._queues[cell.session]
            self._forget(cell.id, is_recorded)
            cell.is_released = True
            cell.announce()

    def _forget(self, id: str, is_recorded: bool) -> None:
        if not is_recorded:
            self._unrecorded.append(id)
            if len(self._unrecorded) <= _MOST_UNRECORDED:
                return
            id = self._unrecorded.popleft()
        del self._cells[id]

    async def _claim(self, cell: LiveCell, job: Run | Resume) -> str | None:
        """The version of the new record, or None if this request has one already."""
        try:
            if isinstance(job, Run):
                await self.census.count_in(cell.session)
            return await self._share(cell, None)
        except (ConflictError, Refusal):
            if await self._is_repeat(cell.id, cell.digest):
                return None
            raise

    async def _share(self, cell: LiveCell, version: str | None) -> str:
        record = cell.record(_LONGEST_SHARED_OUTPUT) | {"until": time.time() + self._bounds.lease}
        ttl = self._bounds.keep_results + self._bounds.lease
        return await asyncio.to_thread(self._journal.swap, f"cell:{cell.id}", record, version, ttl)

    async def _keep_alive(self, cell: LiveCell, work: "asyncio.Task[Json]", version: str) -> str:
        """Until the work is done, shows other processes how it goes and heeds their stops."""
        renewal = self._bounds.lease / 4
        shared, due = ("queued", 0), time.monotonic() + renewal
        while not (await asyncio.wait([work], timeout=min(renewal, _LONGEST_TICK)))[0]:
            # A store that fails now may work next time. If not, the cell's own save tells.
            with contextlib.suppress(OSError, ConflictError, Refusal):
                state = cell.status, min(cell.printed, _LONGEST_SHARED_OUTPUT)
                if state != shared or time.monotonic() >= due:
                    version = await self._share(cell, version)
                    shared, due = state, time.monotonic() + renewal
                if await asyncio.to_thread(self._journal.read, f"stop:{cell.id}") is not None:
                    self._stop(cell)
        return version

    async def _conclude(self, cell: LiveCell, work: "asyncio.Task[Json]", version: str) -> bool:
        """Gives whether the record was stored. Clients see it only after the attempt."""
        record = cell.record()
        if work.cancelled():
            why = "it was interrupted before it started, and nothing ran"
            blank = blank_report(cell.id, cell.session, "stopped")
            record["report"] = stopped_report(blank, "interrupt", why)
        else:
            record |= work.result()

        def store() -> None:
            name, ttl = f"cell:{cell.id}", self._bounds.keep_results
            try:
                self._journal.swap(name, record, version, ttl)
            except ConflictError:
                self._journal.write(name, record, ttl)

        try:
            await asyncio.to_thread(store)
        except OSError:
            return False
        finally:
            cell.final = record
        return True
