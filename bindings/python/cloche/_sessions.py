"""Sessions that live in a store, by id."""

import asyncio
import builtins
import contextvars
import dataclasses
import operator
import os
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from cloche._claim import Claim, Claims
from cloche._limits import Limits
from cloche._live import LiveSessions
from cloche._options import Code, OnPrint, source_of, variables_of
from cloche._records import Call, Decision
from cloche._result import Result
from cloche._session import Session
from cloche._snapshots import key_bytes
from cloche._stored import LEASE, SESSION, Codec, Lease, Saved
from cloche._tools import Tools, ToolsLike, to_tools
from cloche._turn import Turn, missing, renewed_copy, unwrapped
from cloche._values import check_callback
from cloche.stores import SessionStore, open_store
from cloche.stores._protocol import check_seconds

OnStart = Callable[[], object]

_T = TypeVar("_T")
_LONGEST_ID = 256


def check_id(id: str) -> None:
    if not isinstance(id, str):
        raise TypeError(f"a session's id must be str, not {type(id).__name__}")
    if not 0 < len(id) <= _LONGEST_ID or not id.isprintable():
        raise ValueError(
            f"a session's id must be 1 to {_LONGEST_ID} printable characters, not {id[:300]!r}"
        )


def _check_cell(code: Code, inputs: Mapping[str, Any] | None) -> None:
    """A mistake must raise before it has made a new session."""
    source_of(code)
    if inputs is not None:
        variables_of(inputs)


def _check_callbacks(**callbacks: object) -> None:
    for name, callback in callbacks.items():
        if callback is not None:
            check_callback(name, callback)


async def _in_own_thread(step: Callable[..., _T], *args: Any) -> _T:
    """The loop's own executor may be full of tools."""
    thread, context = ThreadPoolExecutor(1, "cloche store"), contextvars.copy_context()
    future = thread.submit(lambda: context.run(step, *args))
    thread.shutdown(wait=False)
    return await asyncio.wrap_future(future)


class Sessions:
    """Runs cells by session id, and saves each session to `store` before it gives a result.

    `store` is a `SessionStore`, a path or a URL; by default, a folder of the user's own. Threads,
    processes and machines may share it. The cells of one id run one at a time: each waits for at
    most `wait` seconds, or for ever with None, and then raises `cloche.stores.BusyError`. A process
    that shows no sign of life for `lease` seconds is presumed dead.

    `key` authenticates what is stored. A session expires `ttl` seconds after it was last saved. Up
    to `max_idle` sessions stay in memory between their cells. The other options are `Session`'s.
    """

    def __init__(
        self,
        store: SessionStore | str | os.PathLike[str] | None = None,
        tools: ToolsLike = (),
        *,
        key: bytes | str | None = None,
        ttl: float | None = None,
        wait: float | None = 60,
        lease: float = 15,
        max_idle: int = 32,
        **options: Any,
    ) -> None:
        check_seconds("ttl", ttl)
        check_seconds("wait", None if wait == 0 else wait)
        if lease is None:
            raise TypeError("lease must be a number of seconds, not None")
        check_seconds("lease", lease)
        if operator.index(max_idle) < 0:
            raise ValueError(f"max_idle must not be negative, and is {max_idle}")
        modules = options.get("modules")
        if isinstance(modules, Iterable) and not isinstance(modules, str):
            options["modules"] = [*modules]  # each load reads them again
        self._tools = to_tools(tools)
        self._live = LiveSessions(self._tools, options, max_idle)
        key = key_bytes(key)
        if store is None or isinstance(store, (str, os.PathLike)):
            store = open_store(store)
        elif isinstance(store, type) or not isinstance(store, SessionStore):
            kind = (
                f"the class {store.__name__}" if isinstance(store, type) else type(store).__name__
            )
            raise TypeError(f"store must be a SessionStore, a path or a URL, not {kind}")
        self._claims = Claims(store, key, ttl, wait, lease)

    @property
    def tools(self) -> Tools:
        """Every session's tools. What is added to them is there from the next cell on."""
        return self._tools

    def run(
        self,
        id: str,
        code: Code,
        inputs: Mapping[str, Any] | None = None,
        *,
        limits: Limits | None = None,
        on_print: OnPrint | None = None,
        on_start: OnStart | None = None,
        fork: bool = False,
    ) -> Result:
        """Runs one cell, in a new session if there is none with this id.

        `on_start()` is called once the cell's turn has come, and `on_print` sees its output. With
        `fork`, it runs on a copy that is kept only if it ends "ok". If a host died in this session
        after starting calls, nothing runs, and the result reports them in `unknown_calls`.
        """
        _check_cell(code, inputs)
        return self._cell(
            id, lambda s: s.run(code, inputs, limits=limits), on_print, on_start, fork=fork
        )

    async def arun(
        self,
        id: str,
        code: Code,
        inputs: Mapping[str, Any] | None = None,
        *,
        limits: Limits | None = None,
        on_print: OnPrint | None = None,
        on_start: OnStart | None = None,
        fork: bool = False,
    ) -> Result:
        """Like `run`, but leaves the event loop free, as do all the async forms."""
        _check_cell(code, inputs)
        return await self._acell(
            id, lambda s: s.arun(code, inputs, limits=limits), on_print, on_start, fork=fork
        )

    def resume(
        self,
        id: str,
        decisions: Mapping[str, Decision],
        *,
        on_print: OnPrint | None = None,
        on_start: OnStart | None = None,
    ) -> Result:
        """Goes on with a paused cell. Of several callers that decide on one call, all but one raise."""
        return self._cell(id, lambda s: s.resume(decisions), on_print, on_start, resumes=True)

    async def aresume(
        self,
        id: str,
        decisions: Mapping[str, Decision],
        *,
        on_print: OnPrint | None = None,
        on_start: OnStart | None = None,
    ) -> Result:
        return await self._acell(
            id, lambda s: s.aresume(decisions), on_print, on_start, resumes=True
        )

    def abandon(self, id: str) -> None:
        """Drops the paused cell, if there is one."""
        with self._turn(id) as turn:
            turn.abandon()

    async def aabandon(self, id: str) -> None:
        async with self._turn(id) as turn:
            await turn.in_thread(turn.abandon)

    def interrupt(self, id: str) -> bool:
        """Stops the cell that is running, in any process. Gives whether there is one."""
        check_id(id)
        return self._claims.interrupt(id)

    async def ainterrupt(self, id: str) -> bool:
        return await _in_own_thread(self.interrupt, id)

    def pending(self, id: str) -> builtins.list[Call]:
        """The calls that wait for `resume`. There are none once a resumed cell has started a call."""
        saved, version, unsaved = self._peek(id)
        return [] if unsaved else self._read(id, saved, version, lambda s: s.pending)

    async def apending(self, id: str) -> builtins.list[Call]:
        return await _in_own_thread(self.pending, id)

    def variables(self, id: str) -> dict[str, str]:
        """The variables as they were last saved, each with a summary such as "list of 40"."""
        saved, version, unsaved = self._peek(id)
        if unsaved:
            return self._live.look(saved.settled, Session.variables)
        return self._read(id, saved, version, Session.variables)

    async def avariables(self, id: str) -> dict[str, str]:
        return await _in_own_thread(self.variables, id)

    def complete(self, id: str, text: str) -> builtins.list[str]:
        """`Session.complete`, on a copy of the session as it was last saved."""

        def complete(copy: Session) -> builtins.list[str]:
            copy.abandon()
            return copy.complete(text)

        return self._live.look(self._peek(id)[0].snapshot, complete)

    async def acomplete(self, id: str, text: str) -> builtins.list[str]:
        return await _in_own_thread(self.complete, id, text)

    def fork(self, id: str, new_id: str) -> None:
        """Copies a session as it was last saved. Raises ValueError if `new_id` is taken."""
        with self._turn(new_id) as turn:
            self._fork(id, turn.claim)

    async def afork(self, id: str, new_id: str) -> None:
        async with self._turn(new_id) as turn:
            await turn.in_thread(self._fork, id, turn.claim)

    def delete(self, id: str) -> bool:
        """Removes a session, also one that cannot be read. Gives whether there was one."""
        with self._turn(id) as turn:
            return self._delete(turn.claim)

    async def adelete(self, id: str) -> bool:
        async with self._turn(id) as turn:
            return await turn.in_thread(self._delete, turn.claim)

    def list(self) -> builtins.list[str]:
        """The ids of the stored sessions, sorted."""
        names = self._claims.store.list()
        return sorted(name.removeprefix(SESSION) for name in names if name.startswith(SESSION))

    async def alist(self) -> builtins.list[str]:
        return await _in_own_thread(self.list)

    def close(self) -> None:
        """Frees the idle sessions that are in memory. They stay in the store."""
        self._live.drop()

    def _turn(self, id: str) -> Turn:
        check_id(id)
        return Turn(Claim(self._claims, id), self._live)

    def _cell(
        self,
        id: str,
        drive: Callable[[Session], Result],
        on_print: OnPrint | None,
        on_start: OnStart | None,
        resumes: bool = False,
        fork: bool = False,
    ) -> Result:
        _check_callbacks(on_print=on_print, on_start=on_start)
        with self._turn(id) as turn, unwrapped():
            session = turn.begin(on_print, resumes, fork)
            if isinstance(session, Result):
                return session
            if on_start is not None:
                on_start()
            try:
                result = drive(session)
            except Exception:
                turn.finish_after_error()
                raise
            return turn.finish(result)

    async def _acell(
        self,
        id: str,
        drive: Callable[[Session], Awaitable[Result]],
        on_print: OnPrint | None,
        on_start: OnStart | None,
        resumes: bool = False,
        fork: bool = False,
    ) -> Result:
        _check_callbacks(on_print=on_print, on_start=on_start)
        async with self._turn(id) as turn:
            session = await turn.in_thread(turn.begin, on_print, resumes, fork)
            if isinstance(session, Result):
                return session
            if on_start is not None:
                on_start()
            with unwrapped():
                try:
                    result = await drive(session)
                except Exception:
                    await turn.in_thread(turn.finish_after_error)
                    raise
            return await turn.in_thread(turn.finish, result)

    def _peek(self, id: str) -> tuple[Saved, str, Lease | None]:
        """The stored session and its version, and the lease if it has calls that came after."""
        check_id(id)
        store, codec = self._claims.store, Codec(id, self._claims.key)
        found = store.load(SESSION + id)
        if found is None:
            raise missing(id)
        saved, leased = codec.read_session(found[0]), store.load(LEASE + id)
        lease = codec.read_lease(leased[0]) if leased else None
        return (
            saved,
            found[1],
            lease if lease and lease.calls and lease.cell != saved.cell else None,
        )

    def _read(self, id: str, saved: Saved, version: str, action: Callable[[Session], _T]) -> _T:
        session = self._live.take(id, version, saved.snapshot)
        value = action(session)
        self._live.keep(id, version, session)
        return value

    def _fork(self, id: str, target: Claim) -> None:
        saved, _, unsaved = self._peek(id)
        snapshot, is_paused = self._live.look(
            saved.snapshot, lambda session: (renewed_copy(session), bool(session.pending))
        )
        target.acquire()
        if target.saved.snapshot or target.lease.calls:
            raise ValueError(f"there is a session {target.id!r} already")
        # A cell that is still running has yet to happen, but its pause has been spent.
        is_lost = unsaved and (is_paused or unsaved.until < time.time())
        calls, unlisted = (unsaved.calls, unsaved.unlisted) if unsaved and is_lost else ([], 0)
        target.save_copy(dataclasses.replace(saved, snapshot=snapshot), calls, unlisted)

    def _delete(self, claim: Claim) -> bool:
        existed = claim.delete()
        self._live.drop(claim.id)
        return existed
